#include "edit/edit_batch.h"

#include "edit/editor_state.h"

bool edit_batch_begin(instar_editor *editor) {
    if (!editor_enter(editor, "make an edit")) {
        return false;
    }
    editor->batch = (open_batch){.is_open = true};
    transaction_begin(&editor->batch.work, editor->engine);
    return true;
}

void edit_batch_cancel(instar_editor *editor) {
    if (editor && editor->batch.is_open) {
        editor->batch.is_open = false;
        transaction_cancel(&editor->batch.work);
    }
}

static bool check_open(const instar_editor *editor) {
    return editor &&
           (editor->batch.is_open || engine_fail(editor->engine, INSTAR_ERROR_REFUSED,
                                                 "cannot make an edit: no batch is open"));
}

static bool refuse_too_many(reason *why) {
    return refuse(why, INSTAR_ERROR_LIMIT, "a batch has at most %d edits", INSTAR_MAX_BATCH_EDITS);
}

static bool comes_alone(instar_edit_action action) {
    return action == INSTAR_EDIT_REVERT || action == INSTAR_EDIT_APPLY;
}

static bool check_joins(open_batch *batch, const instar_edit *edit) {
    if (batch->count > 1 && (comes_alone(edit->action) || comes_alone(batch->action))) {
        return refuse(&batch->work.why, INSTAR_ERROR_REFUSED,
                      "reverting or applying an override has to be the only edit of its batch");
    }
    return batch->count <= INSTAR_MAX_BATCH_EDITS || refuse_too_many(&batch->work.why);
}

instar_uuid edit_batch_apply(instar_editor *editor, const instar_edit *edit) {
    if (!check_open(editor)) {
        return (instar_uuid){{0}};
    }
    open_batch *batch = &editor->batch;
    edit_context context = {.work = &batch->work, .ids = &editor->ids, .choice = &batch->choice};
    batch->work.edit = ++batch->count;
    if (!CHECK_RESERVED(edit, &batch->work.why) || !check_joins(batch, edit) ||
        !edit_perform(&context, edit)) {
        edit_batch_cancel(editor);
        if (!context.has_reported) {
            editor_fail(editor, edit_action_phrase(edit->action), &batch->work.why);
        }
        return (instar_uuid){{0}};
    }
    if (batch->count == 1) {
        batch->action = edit->action;
        edit_label_format(batch->label, "%s %s", edit_action_verb(edit->action), context.subject);
    }
    return context.result;
}

static bool commit(instar_editor *editor, const char *label, uint64_t merge_key) {
    open_batch *batch = &editor->batch;
    if (comes_alone(batch->action)) {
        transaction_cancel(&batch->work);
        return edit_end_override(editor, batch->action, &batch->choice, label);
    }
    return undo_stack_commit(editor_current_edits(editor), &batch->work, label, merge_key) ||
           editor_fail(editor,
                       batch->count == 1 ? edit_action_phrase(batch->action) : "make the edits",
                       &batch->work.why);
}

bool edit_batch_commit(instar_editor *editor, const char *label, uint64_t merge_key,
                       size_t *failed) {
    if (failed) {
        *failed = SIZE_MAX;
    }
    if (!check_open(editor)) {
        return false;
    }
    open_batch *batch = &editor->batch;
    char summary[EDIT_LABEL_SIZE];
    edit_label_format(summary, "%s and %u more", batch->label, batch->count - 1);
    bool is_committed =
        commit(editor, label ? label : (batch->count > 1 ? summary : batch->label), merge_key);
    batch->is_open = false;
    editor->revision += is_committed;
    if (!is_committed && failed && batch->work.edit > 0) {
        *failed = batch->work.edit - 1;
    }
    return is_committed;
}

bool instar_editor_apply_batch(instar_editor *editor, const instar_batch_desc *batch) {
    static const char action[] = "make the edits";
    if (batch && batch->failed) {
        *batch->failed = SIZE_MAX;
    }
    if (!editor || !ENGINE_CHECK_DESC(editor->engine, batch, action) ||
        (batch->count > 0 &&
         !engine_check_pointer(editor->engine, batch->edits, action, "edits"))) {
        return false;
    }
    reason why;
    if (batch->count > INSTAR_MAX_BATCH_EDITS) {
        return refuse_too_many(&why) || editor_fail(editor, action, &why);
    }
    if (!edit_batch_begin(editor)) {
        return false;
    }
    for (size_t i = 0; i < batch->count; i++) {
        instar_uuid id = edit_batch_apply(editor, &batch->edits[i]);
        if (batch->ids) {
            batch->ids[i] = id;
        }
        if (!editor->batch.is_open) {
            if (batch->failed) {
                *batch->failed = i;
            }
            return false;
        }
    }
    return edit_batch_commit(editor, batch->label, batch->merge_key, batch->failed);
}

instar_uuid instar_editor_apply(instar_editor *editor, const instar_edit *edit) {
    instar_uuid id = {{0}};
    bool is_applied =
        editor && engine_check_pointer(editor->engine, edit, "make an edit", "edit") &&
        instar_editor_apply_batch(editor,
                                  &(instar_batch_desc){.edits = edit, .count = 1, .ids = &id});
    return is_applied ? id : (instar_uuid){{0}};
}

static bool take_step(instar_editor *editor, undo_direction direction, const char *action) {
    if (!editor_enter(editor, action)) {
        return false;
    }
    undo_stack *edits = editor_current_edits(editor);
    const undo_entry *next = undo_stack_next(edits, direction);
    if (!next) {
        return engine_fail(editor->engine, INSTAR_ERROR_REFUSED, "cannot %s: %s", action,
                           undo_stack_next(&editor->edits, direction)
                               ? "the next step is from before play began; stop first"
                               : "there is no step left");
    }
    const char *changed_prefab = next->instance ? next->instance->prefab_name : NULL;
    if (changed_prefab && !edit_check_prefab_file(editor, "put back", changed_prefab)) {
        return false;
    }
    editor->revision++;
    if (!undo_stack_take(edits, direction)) {
        return false;
    }
    /* An instance that has come back may be of an earlier version. If this fails, it stays so. */
    instar_prefab_update_instances(editor->engine);
    return true;
}

bool instar_editor_undo(instar_editor *editor) {
    return take_step(editor, UNDO_BACK, "undo");
}

bool instar_editor_redo(instar_editor *editor) {
    return take_step(editor, UNDO_FORWARD, "redo");
}
