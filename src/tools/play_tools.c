/* Play mode. */
#include "base/platform.h"
#include "tools/builtin_tools.h"
#include "tools/editing.h"

enum {
    DEFAULT_STEP_SECONDS = 20,
};

bool tool_put_play_state(tool_call *call) {
    json_writer *json = call->result;
    instar_editor_status status = instar_editor_get_status(call->editor);
    json_put_string(json, "mode", status.state == INSTAR_EDITOR_EDITING ? "edit" : "play");
    json_put_flag(json, "paused", status.state == INSTAR_EDITOR_PAUSED);
    json_put_unsigned(json, "tick", status.tick);
    if (status.has_history) {
        json_put_object(json, "history");
        json_put_unsigned(json, "first", status.first_tick);
        json_put_unsigned(json, "last", status.last_tick);
        json_end_object(json);
    }
    return true;
}

static bool conclude(tool_call *call, bool is_done) {
    return is_done ? tool_put_play_state(call) : tool_fail_as_engine(call);
}

static bool play_start(tool_call *call) {
    return conclude(call, tool_flag(call, "paused") ? instar_editor_pause(call->editor)
                                                    : instar_editor_play(call->editor));
}

static bool play_pause(tool_call *call) {
    if (instar_editor_get_status(call->editor).state == INSTAR_EDITOR_EDITING) {
        return tool_fail(call, "the game is not playing; call play_start or play_step");
    }
    return conclude(call, instar_editor_pause(call->editor));
}

static bool play_stop(tool_call *call) {
    instar_editor_status status = instar_editor_get_status(call->editor);
    json_put_count(call->result, "edits_dropped",
                   status.state != INSTAR_EDITOR_EDITING ? status.undo_count : 0);
    json_put_count(call->result, "kept", status.kept_count);
    return conclude(call, instar_editor_stop(call->editor));
}

/* The host's frames wait meanwhile, and a client waits only so long for an answer. */
bool tool_run_ticks(tool_call *call, uint32_t ticks) {
    double seconds = json_number_or(tool_argument(call, "max_seconds"), DEFAULT_STEP_SECONDS);
    double deadline = platform_clock() + seconds;
    for (uint32_t done = 0; done < ticks; done++) {
        if (done > 0 && platform_clock() >= deadline) {
            call->failure->flag = "timed_out";
            return tool_fail(call,
                             "time was up after %u of the %u ticks, and the game is paused there; "
                             "call again for the other %u, or raise \"max_seconds\"",
                             done, ticks, ticks - done);
        }
        if (!instar_editor_step(call->editor, 1)) {
            return tool_fail_as_engine(call);
        }
    }
    return true;
}

static bool play_step(tool_call *call) {
    return tool_run_ticks(call, (uint32_t)tool_count(call, "ticks", 1)) &&
           tool_put_play_state(call);
}

static bool play_keep(tool_call *call) {
    instar_component component;
    if (!lookup_component(call, &component)) {
        return false;
    }
    const instar_schema_info *info = &type_of_live(call->engine, component)->schema->info;
    const json_node *first = json_first(tool_argument(call, "fields"));
    for (const json_node *name = first; name; name = json_following(name)) {
        if (!lookup_field(call, info, instar_value_string(name->text).as.text)) {
            return false;
        }
    }
    instar_edit kept = editing_edit_of(call->engine, INSTAR_EDIT_SET, component);
    const json_node *name = first;
    do {
        kept.field = name ? name->text : NULL;
        if (!instar_editor_keep(call->editor, &kept)) {
            return tool_fail_as_engine(call);
        }
    } while ((name = json_following(name)) != NULL);
    json_put_unsigned(call->result, "kept", instar_editor_get_status(call->editor).kept_count);
    return true;
}

const builtin_tool play_tools[] = {
    {"play_start", play_start}, {"play_pause", play_pause}, {"play_step", play_step},
    {"play_stop", play_stop},   {"play_keep", play_keep},   {NULL, NULL},
};
