/* Objects by name, for one long batch: a search of the world for each edit would cost too much. */
#ifndef INSTAR_TOOLS_NAME_INDEX_H
#define INSTAR_TOOLS_NAME_INDEX_H

#include "core/engine.h"

/* Entries count from one, and zero ends a list. */
typedef struct name_entry {
    uint32_t object, next;
} name_entry;

/* A zeroed one is not built. */
typedef struct name_index {
    ARRAY(uint32_t) first_entries; /* by the name's string */
    ARRAY(name_entry) entries;
    ARRAY(uint32_t) current_entries; /* by object; any other entry of it is of an earlier name */
    size_t searches;                 /* that have been made without it */
    bool is_built;
} name_index;

typedef void name_visitor(void *user, uint32_t object);

/* Visits the live objects of that name. It builds the index once that pays, and does without it if
 * there is no memory. */
void name_index_visit(const instar_engine *engine, name_index *names, instar_string name,
                      name_visitor *visit, void *user);

/* Tells it of an object that has been renamed, or made along with its descendants. */
void name_index_note(const instar_engine *engine, name_index *names, uint32_t object,
                     bool with_descendants);

void name_index_free(const instar_engine *engine, name_index *names);

#endif
