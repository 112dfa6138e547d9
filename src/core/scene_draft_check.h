/* Checking a draft without committing it. */
#ifndef INSTAR_CORE_SCENE_DRAFT_CHECK_H
#define INSTAR_CORE_SCENE_DRAFT_CHECK_H

#include "core/scene_draft.h"

/* Returns whether to go on to the next problem. */
typedef bool draft_problem_handler(void *user, const draft_problem *problem);

/* Hands over what a commit would refuse if no other scene were loaded. Objects without an id get
 * one. */
void scene_draft_list_problems(scene_draft *draft, draft_problem_handler *handle, void *user);

#endif
