/* Applies to the world the difference between two flat contents, matched by id, all or nothing.
 * What is the same in both keeps its live value and its handle, and stays gone if it has gone. */
#ifndef INSTAR_FILES_WORLD_PATCH_H
#define INSTAR_FILES_WORLD_PATCH_H

#include "core/cascade.h"
#include "files/arrivals.h"
#include "files/content.h"

/* What becomes of one of the new content's objects. */
typedef struct patched_object {
    uint32_t old;    /* its position in the old content, or NO_INDEX */
    uint32_t record; /* NO_INDEX if it has been destroyed, or its new parent has */
    bool is_new;
    bool reorders_children;
} patched_object;

typedef struct row_change {
    instar_component component; /* not its row, which moves if its object is switched on or off */
    const char *row;            /* NULL if it stays */
    instar_uuid id;             /* none if it stays */
} row_change;

typedef struct patch_counts {
    size_t added, removed; /* objects and components */
    size_t changed;        /* values, names, parents and orders of siblings */
} patch_counts;

/* Set the first four members. Both contents are indexed, and have today's layouts. */
typedef struct world_patch {
    const content *old, *new;
    instar_scene scene;  /* of new roots */
    bool rewrites_links; /* the new content's links hold all that the live ones do */

    patch_counts counts;
    arrivals coming;
    content rows;            /* only its memory is used */
    patched_object *objects; /* the last one stands for the scene */
    uint32_t *parents, *order;
    bool *is_arriving; /* for each of the new content's components */
    ARRAY(row_change) changes;
    ARRAY(instar_component) leaving_components;
    object_list leaving_objects, cascade_room;
} world_patch;

/* Failures are reported as those to `action`. Nothing else may change the world before the end. */
bool world_patch_prepare(world_patch *patch, const char *action);

/* Frees the patch. With `commits` it first changes the world, and runs hooks and callbacks. */
void world_patch_end(world_patch *patch, bool commits);

/* world_patch_rows.c: the part of preparing that concerns one live or new object's components. */
bool patch_plan_components(world_patch *patch, uint32_t object);

#endif
