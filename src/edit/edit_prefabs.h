/* The edits that concern prefabs. */
#ifndef INSTAR_EDIT_EDIT_PREFABS_H
#define INSTAR_EDIT_EDIT_PREFABS_H

#include "edit/edit_actions.h"

#include <instar/editor.h>
#include <instar/prefab.h>

/* What a revert or an apply is about. */
typedef struct override_choice {
    instar_object root;
    bool is_whole_instance;
    instar_override override;
} override_choice;

bool edit_instantiate(edit_context *context, const instar_edit *edit);

/* Changes nothing, and fills the context's `choice`. */
bool edit_choose_override(edit_context *context, const instar_edit *edit);

/* Outside any transaction: reverts or applies, as an undo step. These two report failures. */
bool edit_end_override(instar_editor *editor, instar_edit_action action,
                       const override_choice *choice, const char *label);

/* Refuses a prefab whose file lies outside the project, or holds what has not been loaded. */
bool edit_check_prefab_file(instar_editor *editor, const char *action, const char *name);

#endif
