/* Between flat content and a draft. Functions here that return false have run out of memory. */
#ifndef INSTAR_FILES_CONTENT_DRAFT_H
#define INSTAR_FILES_CONTENT_DRAFT_H

#include "core/scene_draft.h"
#include "files/content.h"

/* How far a finished draft has been gone through. Start it zeroed. */
typedef struct draft_cursor {
    size_t component, reference, edge;
} draft_cursor;

/* Adds the next component to the latest object of `all`, or passes over it if that is NULL. */
bool content_take_from_draft(content *all, const scene_draft *draft, draft_cursor *cursor);

/* Start it as `{.draft = draft}`, and free `origins`. */
typedef struct draft_filling {
    scene_draft *draft;
    ARRAY(uint32_t) origins;
} draft_filling;

bool content_add_to_draft(const content *flat, draft_filling *filling);

/* Lets limited references point at the empty objects that stand in for a missing prefab. */
void draft_spare_stand_ins(scene_draft *draft);

#endif
