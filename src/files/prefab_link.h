/* The internal component that ties each object of an instance to its prefab. Since it is a
 * component, snapshots, save games and undo keep it.
 *
 * It holds no overridden values. An override is a live value that differs from that of the version
 * which the link names, or that is marked. */
#ifndef INSTAR_FILES_PREFAB_LINK_H
#define INSTAR_FILES_PREFAB_LINK_H

#include "files/content.h"

#define PREFAB_LINK_TYPE "instar.prefab_link"

typedef struct prefab_link {
    instar_object instance; /* the root */
    instar_uuid part;       /* the id that the object has in the prefab */
    instar_string marks;    /* a line for each marked override */

    /* Of the root. */
    instar_string prefab;
    uint64_t version;     /* a hash of the prefab's content, or PREFAB_MISSING */
    instar_string unused; /* the overrides that match nothing in it, as the text of a scene */
} prefab_link;

enum {
    PREFAB_LATEST, /* in the entry of an instance that came from a file */
    PREFAB_MISSING,
    PREFAB_FIRST_HASH,
};

component_type *prefab_link_register(instar_engine *engine);
component_type *prefab_link_type(const instar_engine *engine);

/* These give NULL if the object has none. In content, `instance` is a reference of content's. */
const prefab_link *prefab_link_of(const instar_engine *engine, uint32_t object);
const prefab_link *prefab_link_in(const content *all, uint32_t object);

bool prefab_is_root(const instar_engine *engine, uint32_t object);

/* The root of the instance that the object is a part of, or NO_INDEX. A part stays one while its
 * parent is a part of the same instance. */
uint32_t prefab_root_of(const instar_engine *engine, uint32_t object);

/* What a mark is on. Without a type, `field` is one of the three below. */
typedef struct prefab_mark {
    const component_type *type;
    const char *field;
    instar_uuid target; /* of an edge */
} prefab_mark;

#define MARK_NAME "name"
#define MARK_ACTIVE "active"
#define MARK_PARENT "parent"

void prefab_mark_append(text_buffer *marks, prefab_mark mark);

/* Takes the next mark off `marks`, and gives it today's names. Passes over those on what is gone.
 */
bool prefab_mark_next(const instar_engine *engine, instar_text *marks, prefab_mark *mark);

bool prefab_marks_store(instar_engine *engine, const text_buffer *marks, instar_string *stored);

/* Brings the live marks in line with renamed types and fields, before those are renamed again. */
void prefab_marks_refresh(instar_engine *engine);

#endif
