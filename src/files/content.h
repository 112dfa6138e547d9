/* Objects outside the world, in durable form: what a file or a part of the world holds, as plain
 * data that can be compared and copied.
 *
 * Content is flat when it is just objects with whole components. As a file has it, it also holds
 * instances: an entry that names a prefab, and for each of its other parts that departs from that
 * prefab an entry more.
 *
 * Rows are laid out as in a pool, but a reference is a position in `ids`, plus one. Such a number
 * has no tag, so it reads as none wherever it is taken for a handle. */
#ifndef INSTAR_FILES_CONTENT_H
#define INSTAR_FILES_CONTENT_H

#include "core/engine.h"

/* Why a value is an override. */
typedef enum override_cause {
    OVERRIDE_NONE,
    OVERRIDE_DIFFERS, /* from the prefab's, for now */
    OVERRIDE_MARKED,  /* it stays one whatever the prefab has */
} override_cause;

typedef enum component_role {
    ROLE_WHOLE, /* in an instance's entry, it is added to the prefab's */
    ROLE_OVERRIDE,
    ROLE_REMOVED,
    ROLE_DROPPED, /* as if it were not there */
} component_role;

typedef struct content_row {
    schema *layout;
    char *bytes;
} content_row;

typedef struct content_component {
    component_type *type;
    content_row row;
    content_row recorded; /* what its file had, without references, if that had to migrate */
    uint8_t *causes;      /* of ROLE_OVERRIDE: an override_cause for each field */
    instar_uuid id;       /* may be none for an edge, and in an instance's entry */
    instar_uuid target;   /* of an edge */
    uint32_t object;
    component_role role;
    bool is_unused; /* the prefab has nothing that it applies to */
} content_component;

typedef enum object_role {
    OBJECT_PLAIN,
    OBJECT_INSTANCE,
    OBJECT_PART,
    OBJECT_REMOVED_PART,
    OBJECT_DROPPED,
} object_role;

typedef struct content_object {
    instar_uuid id; /* in a part's entry, none means the derived one */
    instar_uuid parent;
    instar_string name;
    bool inactive;
    object_role role;
    uint32_t first_component, component_count;
    uint32_t origin; /* the position in its file's "objects", for messages */

    /* Of instances and parts. */
    uint8_t name_cause, active_cause, parent_cause;
    bool is_unused;
    uint32_t next_part; /* a position, or zero after the last */
    instar_uuid part;   /* the id that it has in the prefab */
    instar_string prefab;
    uint64_t version; /* of the prefab that the overrides were found against; see prefab_link.h */
} content_object;

/* Start one as `{.engine = engine}`. */
typedef struct content {
    instar_engine *engine;
    ARRAY(content_object) objects;
    ARRAY(content_component) components;
    ARRAY(instar_uuid) ids;
    ARRAY(schema *) layouts;
    ARRAY(char *) blocks;
    size_t block_used, block_size;
    hash_index objects_by_id, components_by_id, components_by_key; /* see content_index */
    uint64_t pinned_era;
    bool has_stand_ins; /* for what a prefab lacks, or for a missing one */
} content;

/* Functions here that return NULL or false have run out of memory. */
void content_free(content *all);

/* Empties content that has no index, and keeps its memory. */
void content_clear(content *all);

/* Keeps the strings of content that outlives the frame. */
bool content_pin(content *all);

/* Zeroed, and valid until the content is freed. */
void *content_allocate(content *all, size_t size, size_t align);

/* A row of defaults. Its `bytes` are NULL if there was no memory. */
content_row content_new_row(content *all, schema *layout);

/* These give what they added, valid until the next of its kind is. A component goes to the latest
 * object, and holds the layout's defaults. */
content_object *content_add_object(content *all, content_object object);
content_component *content_add_component(content *all, component_type *type, schema *layout);

/* Copies what a file had, unless that is zeroed. */
bool content_keep_recorded(content *all, content_component *component, content_row recorded);

/* Adds what the latest object requires and lacks. */
bool content_add_requirements(content *all);

/* Whether a layout has been replaced since its rows were made. */
bool content_is_outdated(const content *all);

/* Prepares the look-ups below, which give a position or NO_INDEX, once all has been added. */
bool content_index(content *all);
bool content_index_component_ids(content *all);
uint32_t content_find_object(const content *all, instar_uuid id);
uint32_t content_find_component(const content *all, uint32_t object, const component_type *type,
                                instar_uuid target);
uint32_t content_find_component_id(const content *all, instar_uuid id);

/* The position of each object's parent. The caller frees it. */
uint32_t *content_parents(const content *all);

/* Lists the positions so that a parent comes before its children, and cuts each cycle by taking a
 * parent away. The caller frees it. */
uint32_t *order_parents_first(const instar_allocator *allocator, uint32_t *parents, size_t count);

static inline content_component *content_component_of(const content *all, uint32_t object,
                                                      uint32_t position) {
    return &all->components.items[all->objects.items[object].first_component + position];
}

#endif
