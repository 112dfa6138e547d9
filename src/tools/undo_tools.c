/* Batches, undo and redo. */
#include "tools/builtin_tools.h"
#include "tools/paging.h"
#include "tools/table.h"

static bool fail_as_no_edit(tool_call *call, const char *name) {
    tool_fail(call, "%s cannot be in a batch; these can:", name);
    const char *separator = " ";
    for (size_t i = 0; i < call->tools->all.count; i++) {
        const tool *known = &call->tools->all.items[i];
        if (known->effect == EFFECT_EDIT && strcmp(known->name, "edit_batch") != 0) {
            text_append_format(&call->failure->message, "%s%s", separator, known->name);
            separator = ", ";
        }
    }
    return false;
}

static bool run_part(tool_call *call, const json_node *part) {
    const char *name = json_string_or(json_member(part, "tool"), NULL);
    tool_call inner = *call;
    inner.arguments = json_member(part, "arguments");
    if (!name || !inner.arguments || part->count != 2) {
        return tool_fail(call, "expected {\"tool\": \"object_create\", \"arguments\": {...}}");
    }
    reason why;
    const tool *chosen = tools_find(call->tools, name, false, &why);
    if (!chosen) {
        return tool_fail(call, "%s", why.text);
    }
    if (chosen->effect != EFFECT_EDIT || strcmp(name, "edit_batch") == 0) {
        return fail_as_no_edit(call, name);
    }
    return tool_check_arguments(&inner, chosen) && chosen->run(&inner);
}

static bool edit_batch(tool_call *call) {
    json_writer *json = call->result;
    size_t position = 0;
    size_t left_out = 0;
    json_put_array(json, "results");
    for (const json_node *part = json_first(tool_argument(call, "edits")); part;
         part = json_following(part), position++) {
        const json_writer before = *json;
        size_t start = json->text->length;
        json_begin_object(json);
        if (!run_part(call, part)) {
            return tool_fail_within(call, "nothing was changed, because of edits[%zu]", position);
        }
        json_end_object(json);
        if (start > PAGE_BYTES) {
            *json = before;
            json->text->length = start;
            left_out++;
        }
    }
    json_end_array(json);
    json_put_count(json, "results_left_out", left_out);
    return true;
}

static bool take_steps(tool_call *call, bool is_undo) {
    const char *verb = is_undo ? "undo" : "redo";
    instar_editor_status status = instar_editor_get_status(call->editor);
    size_t available = is_undo ? status.undo_count : status.redo_count;
    uint64_t steps = tool_count(call, "steps", 1);
    if (steps > available) {
        tool_fail(call, "there %s %zu step%s to %s", available == 1 ? "is" : "are", available,
                  available == 1 ? "" : "s", verb);
        return status.state != INSTAR_EDITOR_EDITING &&
               tool_advise(call, " since play began; for earlier edits call play_stop first, and "
                                 "to turn time back call history_seek");
    }
    json_put_array(call->result, is_undo ? "undone" : "redone");
    for (size_t done = 0; done < steps; done++) {
        const char *label = is_undo ? status.undo_label : status.redo_label;
        json_write_string(call->result, label ? label : "");
        if (!(is_undo ? instar_editor_undo(call->editor) : instar_editor_redo(call->editor))) {
            tool_fail_as_engine(call);
            return done > 0 && tool_fail_within(call, "stopped after %zu of the steps", done);
        }
        status = instar_editor_get_status(call->editor);
    }
    json_end_array(call->result);
    json_put_unsigned(call->result, "left", is_undo ? status.undo_count : status.redo_count);
    return true;
}

static bool edit_undo(tool_call *call) {
    return take_steps(call, true);
}

static bool edit_redo(tool_call *call) {
    return take_steps(call, false);
}

const builtin_tool undo_tools[] = {
    {"edit_batch", edit_batch},
    {"edit_undo", edit_undo},
    {"edit_redo", edit_redo},
    {NULL, NULL},
};
