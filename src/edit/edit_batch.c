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

instar_uuid edit_batch_apply(instar_editor *editor, const instar_edit *edit) {
    if (!check_open(editor)) {
        return (instar_uuid){{0}};
    }
    open_batch *batch = &editor->batch;
    edit_context context = {.work = &batch->work, .ids = &editor->ids};
    batch->work.edit = ++batch->count;
    if (!(batch->count <= INSTAR_MAX_BATCH_EDITS ? edit_perform(&context, edit)
                                                 : refuse_too_many(&batch->work.why))) {
        edit_batch_cancel(editor);
        editor_fail(editor, edit_action_phrase(edit->action), &batch->work.why);
        return (instar_uuid){{0}};
    }
    if (batch->count == 1) {
        batch->action = edit->action;
        edit_label_format(batch->label, "%s %s", edit_action_verb(edit->action), context.subject);
    }
    return context.result;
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
        undo_stack_commit(editor_current_edits(editor), &batch->work,
                          label ? label : (batch->count > 1 ? summary : batch->label), merge_key);
    batch->is_open = false;
    editor->revision += is_committed;
    if (!is_committed && failed && batch->work.edit > 0) {
        *failed = batch->work.edit - 1;
    }
    return is_committed ||
           editor_fail(editor,
                       batch->count == 1 ? edit_action_phrase(batch->action) : "make the edits",
                       &batch->work.why);
}

bool instar_editor_apply_batch(instar_editor *editor, const instar_batch_desc *batch) {
    static const char action[] = "make the edits";
    if (batch && batch->failed) {
        *batch->failed = SIZE_MAX;
    }
    if (!editor || !engine_check_pointer(editor->engine, batch, action, "batch") ||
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
    if (!undo_stack_label(edits, direction)) {
        bool waits_for_stop =
            edits != &editor->edits && undo_stack_label(&editor->edits, direction);
        return engine_fail(editor->engine, INSTAR_ERROR_REFUSED, "cannot %s: %s", action,
                           waits_for_stop ? "the next step is from before play began; stop first"
                                          : "there is no step left");
    }
    char label[EDIT_LABEL_SIZE];
    edit_label_format(label, "%s", undo_stack_label(edits, direction));
    reason why;
    editor->revision++;
    return undo_stack_take(edits, direction, &why) ||
           engine_fail(editor->engine, why.code, "cannot %s '%s': %s", action, label, why.text);
}

bool instar_editor_undo(instar_editor *editor) {
    return take_step(editor, UNDO_BACK, "undo");
}

bool instar_editor_redo(instar_editor *editor) {
    return take_step(editor, UNDO_FORWARD, "redo");
}
