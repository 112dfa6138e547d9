/* From content with instances to flat content. prefab_collapse.h is the way back. */
#ifndef INSTAR_FILES_PREFAB_EXPAND_H
#define INSTAR_FILES_PREFAB_EXPAND_H

#include "files/prefab_library.h"
#include "files/scene_reader.h"

/* Fill in the first members, and end it also after a failure. Failures are reported. */
typedef struct expansion {
    const content *source; /* indexed; its components have today's layouts */
    scene_reader *file;  /* for messages; NULL if the source is the world's, and warns of nothing */
    size_t most_objects; /* zero for INSTAR_MAX_OBJECTS */
    bool is_unlinked;    /* the objects get no links */
    /* It gives what was collapsed: each instance keeps its version, and what was unused stays so.
     */
    bool is_as_live;
    bool omits_unparsed_overrides;

    const prefab_version **versions; /* for each of the source's objects that is an instance */
    hash_index children_by_parent;   /* built when first needed */
    size_t unused_count;
    reason first_unused;
} expansion;

/* Loads the prefabs, and checks the size of the whole. */
bool expansion_begin(expansion *run);

/* Adds to `flat` what the source's object stands for, which for a part's entry is nothing. */
bool expansion_add(expansion *run, content *flat, uint32_t object);

/* Warns of unused overrides. */
void expansion_end(expansion *run);

/* All three steps. It indexes `flat`. */
bool content_expand(expansion run, content *flat);

#endif
