/* Comparing content's values, and copying them: from other content, with its ids mapped, and from
 * the world. Functions that return NULL or false have run out of memory. */
#ifndef INSTAR_FILES_CONTENT_COPY_H
#define INSTAR_FILES_CONTENT_COPY_H

#include "core/any.h"
#include "files/content.h"

typedef struct mapped_id {
    instar_uuid id;
    bool is_absent; /* a reference to it becomes none, except in a table, as when it is destroyed */
} mapped_id;

/* New ids for what `space` holds, by position. Any other id stays as it is. */
typedef struct id_map {
    const content *space; /* with its components' ids indexed */
    mapped_id *objects, *components;
} id_map;

/* Every entry starts zeroed. Free it also after a failure. */
bool id_map_start(id_map *map, const content *space);
void id_map_free(id_map *map);

/* `map` may be NULL, here and below. */
mapped_id id_map_find(const id_map *map, instar_uuid id);

/* The id that stands to the object `to` as the component's does to `from`. So one that was derived
 * stays derived, also under the salt of a type's former name. */
instar_uuid id_moved(instar_uuid component, instar_uuid from, instar_uuid to);

/* Moves each component's id along with its object's. */
void id_map_derive_components(const id_map *map);

/* Maps the references in the table that is stored at `bytes`. */
bool id_map_table(instar_engine *engine, const id_map *map, void *bytes);

/* The id of an instance's part, from those of the instance and of the part in the prefab. */
instar_uuid id_of_part(instar_uuid instance, instar_uuid part);

instar_uuid content_reference(const content *all, const void *bytes);
bool content_set_reference(content *all, void *bytes, instar_uuid id);

/* Both rows have the field's layout. */
bool content_field_equal(const instar_field_info *field, const content *first,
                         const char *first_row, const content *second, const char *second_row);
bool content_copy_field(const instar_field_info *field, content *to, char *to_row,
                        const content *from, const char *from_row, const id_map *map);

/* Adds a copy to the latest object of `to`. */
content_component *content_copy_component(content *to, const content *from,
                                          const content_component *component, const id_map *map);

/* Adds a copy of an object with its components. It has no parts. */
bool content_copy_object(content *to, const content *from, uint32_t object, const id_map *map);

/* Adds a live object and its descendants, with the components that a file holds and their links to
 * prefabs. */
bool content_add_subtree(content *all, uint32_t root);

/* A hash of flat content that is the same in every process. */
uint64_t content_hash(const content *all);

#endif
