/* A player's buttons, axes and keys. */
#include "sim/sim.h"
#include "tools/builtin_tools.h"

#include <instar/input.h>

void tool_put_input_names(tool_call *call) {
    json_writer *json = call->result;
    json_put_object(json, "input");
    json_put_array(json, "buttons");
    instar_button_desc button;
    for (size_t i = 0; (button = instar_input_button_at(call->engine, i)).name; i++) {
        json_begin_object(json);
        json_put_string(json, "name", button.name);
        json_put_text(json, "keys", button.keys);
        json_end_object(json);
    }
    json_end_array(json);
    json_put_array(json, "axes");
    instar_axis_desc axis;
    for (size_t i = 0; (axis = instar_input_axis_at(call->engine, i)).name; i++) {
        json_begin_object(json);
        json_put_string(json, "name", axis.name);
        json_put_float(json, "range", axis.range);
        json_put_text(json, "negative_keys", axis.negative_keys);
        json_put_text(json, "positive_keys", axis.positive_keys);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static bool check_names(tool_call *call, const char *argument, input_kind kind) {
    for (const json_node *given = json_first(tool_argument(call, argument)); given;
         given = json_following(given)) {
        uint32_t index = 0;
        reason why;
        if (!input_names_find(&sim_of(call->engine)->input.names, kind, given->key, &index, &why)) {
            return tool_fail(call, "%s (editor_status lists them, and settings_write defines more)",
                             why.text);
        }
    }
    return true;
}

static bool is_bound(const input_names *names, const char *key) {
    bool is_found = false;
    for (size_t i = 0; i < names->button_count; i++) {
        is_found |= key_list_match(names->buttons[i].keys, key) != 0;
    }
    for (size_t i = 0; i < names->axis_count; i++) {
        is_found |= key_list_match(names->axes[i].keys, key) != 0 ||
                    key_list_match(names->axes[i].negative_keys, key) != 0;
    }
    return is_found;
}

/* Without ticks it is no failure, since the page passes on whatever is pressed. */
static bool check_keys(tool_call *call) {
    const json_node *key = json_first(tool_argument(call, "keys"));
    while (key && is_bound(&sim_of(call->engine)->input.names, key->key)) {
        key = json_following(key);
    }
    json_put_text(call->result, "unbound_key", key ? key->key : NULL);
    return !key || !tool_argument(call, "ticks") ||
           tool_fail(call,
                     "no button or axis has the key \"%.64s\" (editor_status lists them, and "
                     "settings_write defines more)",
                     key->key);
}

/* Reports what the call gives, or with `is_over` lets go of the same. */
static bool report(tool_call *call, uint32_t player, bool is_over) {
    instar_engine *engine = call->engine;
    bool is_good = true;
    for (const json_node *key = json_first(tool_argument(call, "keys")); is_good && key;
         key = json_following(key)) {
        is_good =
            instar_input_set_key(engine, player, key->key, !is_over && key->kind == JSON_TRUE);
    }
    for (const json_node *button = json_first(tool_argument(call, "buttons")); is_good && button;
         button = json_following(button)) {
        is_good = instar_input_set_button(engine, player, button->key,
                                          !is_over && button->kind == JSON_TRUE);
    }
    for (const json_node *axis = json_first(tool_argument(call, "axes")); is_good && axis;
         axis = json_following(axis)) {
        is_good =
            instar_input_set_axis(engine, player, axis->key, is_over ? 0 : json_number_or(axis, 0));
    }
    return is_good;
}

static bool input_send(tool_call *call) {
    uint32_t player = (uint32_t)tool_count(call, "player", 1);
    uint32_t ticks = (uint32_t)tool_count(call, "ticks", 0);
    if (ticks > 0 && call->is_read_only) {
        return tool_fail(call, "the game is read-only here, so leave out \"ticks\"");
    }
    if (!check_names(call, "buttons", INPUT_BUTTON) || !check_names(call, "axes", INPUT_AXIS) ||
        !check_keys(call)) {
        return false;
    }
    if ((ticks > 0 && !instar_editor_pause(call->editor)) ||
        (tool_flag(call, "release_all") && !instar_input_leave(call->engine, player)) ||
        !report(call, player, false)) {
        return tool_fail_as_engine(call);
    }
    bool has_run = tool_run_ticks(call, ticks);
    return (ticks == 0 || report(call, player, true) || tool_fail_as_engine(call)) && has_run &&
           tool_put_play_state(call);
}

const builtin_tool input_tools[] = {
    {"input_send", input_send},
    {NULL, NULL},
};
