/* A scene's content, gathered outside the world and then put in all at once. A reader fills a
 * draft in any order; nothing that can be seen changes before the commit. */
#ifndef INSTAR_CORE_SCENE_DRAFT_H
#define INSTAR_CORE_SCENE_DRAFT_H

#include "core/errors.h"

#include <instar/schema.h>

typedef struct scene_draft scene_draft;

typedef struct draft_object {
    instar_uuid id;     /* none: the engine makes one */
    instar_uuid parent; /* none, or an object of the same draft */
    instar_string name;
    bool inactive;
} draft_object;

/* What a commit refused. Objects are counted from zero, in the order that they were added. */
typedef struct draft_problem {
    reason why;
    size_t object;    /* SIZE_MAX if it is about no one object */
    instar_type type; /* none if it is about no one component */
} draft_problem;

/* Functions that return NULL or false without a `draft_problem` have run out of memory. None of
 * them logs. */
scene_draft *scene_draft_create(instar_engine *engine);
void scene_draft_destroy(scene_draft *draft);

/* Makes the commit rename the scene, between its old objects and the new. */
bool scene_draft_set_scene_name(scene_draft *draft, const char *name);

/* Returns a zeroed object to fill in, valid until the next one is added. */
draft_object *scene_draft_add_object(scene_draft *draft);

/* Adds a component to the latest object, and returns its bytes, holding the defaults and valid
 * until the next component is added. Write fields with field_encode. */
void *scene_draft_add_component(scene_draft *draft, instar_type type);

/* These apply to the latest component. The target of a reference or an edge may be anywhere, or
 * absent. */
void scene_draft_set_target(scene_draft *draft, instar_uuid target);
bool scene_draft_set_component_id(scene_draft *draft, instar_uuid id);
bool scene_draft_set_reference(scene_draft *draft, const instar_field_info *field, size_t element,
                               instar_uuid target);
/* Says that a field of kind ANY holds this value, whose references may need placeholders. */
bool scene_draft_note_references(scene_draft *draft, const struct instar_any_item *value);

/* Replaces the scene's objects with the draft's, in order, adds what they require, and runs their
 * hooks. Refuses duplicate ids and components, missing parents, cycles and what `validate` does. */
bool scene_draft_commit(scene_draft *draft, instar_scene scene, draft_problem *problem);

/* Returns whether to go on to the next problem. */
typedef bool draft_problem_handler(void *user, const draft_problem *problem);

/* Hands over what a commit would refuse if no other scene were loaded. Objects without an id get
 * one. */
void scene_draft_list_problems(scene_draft *draft, draft_problem_handler *handle, void *user);

#endif
