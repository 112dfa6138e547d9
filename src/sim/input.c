#include "sim/input.h"

#include "core/engine.h"
#include "sim/sim.h"

#include <math.h>

static input_table *input_of(const instar_engine *engine) {
    return &sim_of(engine)->input;
}

bool instar_input_register_button(instar_engine *engine, const instar_button_desc *desc) {
    static const char action[] = "define a button";
    reason why;
    return engine_check_no_callback(engine, action) && ENGINE_CHECK_DESC(engine, desc, action) &&
           (input_names_add_button(&input_of(engine)->names, desc, &why) ||
            engine_fail(engine, why.code, "cannot %s: %s", action, why.text));
}

bool instar_input_register_axis(instar_engine *engine, const instar_axis_desc *desc) {
    static const char action[] = "define an axis";
    reason why;
    return engine_check_no_callback(engine, action) && ENGINE_CHECK_DESC(engine, desc, action) &&
           (input_names_add_axis(&input_of(engine)->names, desc, &why) ||
            engine_fail(engine, why.code, "cannot %s: %s", action, why.text));
}

instar_button_desc instar_input_button_at(const instar_engine *engine, size_t index) {
    return engine ? input_names_button(&input_of(engine)->names, index) : (instar_button_desc){0};
}

instar_axis_desc instar_input_axis_at(const instar_engine *engine, size_t index) {
    return engine ? input_names_axis(&input_of(engine)->names, index) : (instar_axis_desc){0};
}

static bool check_player(instar_engine *engine, uint32_t player, const char *action) {
    return engine && ((player >= 1 && player <= INSTAR_MAX_PLAYERS) ||
                      engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                                  "cannot %s: players count from 1 to %d, so there is no player %u",
                                  action, INSTAR_MAX_PLAYERS, player));
}

static bool check_report(instar_engine *engine, uint32_t player, const char *action) {
    return engine_check_no_callback(engine, action) && check_player(engine, player, action);
}

static bool find(instar_engine *engine, input_kind kind, const char *name, uint32_t *index,
                 const char *action) {
    reason why;
    return input_names_find(&input_of(engine)->names, kind, name, index, &why) ||
           engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
}

static void count_player(input_table *input, uint32_t player) {
    input->player_count = player > input->player_count ? player : input->player_count;
}

static instar_input_command *begin_report(input_table *input, uint32_t player) {
    count_player(input, player);
    input->reported[player - 1].is_present = true;
    return &input->reported[player - 1];
}

static void report_button(input_table *input, uint32_t player, uint32_t index, bool is_down) {
    instar_input_command *command = begin_report(input, player);
    uint64_t bit = (uint64_t)1 << index;
    command->pressed |= is_down ? bit & ~command->held : 0;
    command->released |= is_down ? 0 : bit & command->held;
    command->held = is_down ? command->held | bit : command->held & ~bit;
}

/* Adding zero turns -0 into 0, which would otherwise differ in a checksum. */
static float clamp_axis(const input_table *input, uint32_t index, double value) {
    double range = input->names.axes[index].range;
    return (float)fmax(-range, fmin(value, range)) + 0.0F;
}

bool instar_input_set_button(instar_engine *engine, uint32_t player, const char *name,
                             bool is_down) {
    static const char action[] = "set a button";
    uint32_t index = 0;
    if (!check_report(engine, player, action) ||
        !find(engine, INPUT_BUTTON, name, &index, action)) {
        return false;
    }
    report_button(input_of(engine), player, index, is_down);
    return true;
}

static bool check_finite(instar_engine *engine, uint32_t axis, double value, const char *action) {
    return isfinite(value) ||
           engine_fail(engine, INSTAR_ERROR_VALUE, "cannot %s: the value of \"%s\" is not finite",
                       action, input_of(engine)->names.axes[axis].name);
}

bool instar_input_set_axis(instar_engine *engine, uint32_t player, const char *name, double value) {
    static const char action[] = "set an axis";
    uint32_t index = 0;
    if (!check_report(engine, player, action) || !find(engine, INPUT_AXIS, name, &index, action) ||
        !check_finite(engine, index, value, action)) {
        return false;
    }
    input_table *input = input_of(engine);
    begin_report(input, player)->axes[index] = clamp_axis(input, index, value);
    return true;
}

/* False if the key is not in the list. */
static bool note_key(uint8_t *down, const char *list, const char *key, bool is_down) {
    uint8_t places = key_list_match(list, key);
    *down = (uint8_t)(is_down ? *down | places : *down & ~places);
    return places != 0;
}

bool instar_input_set_key(instar_engine *engine, uint32_t player, const char *key, bool is_down) {
    static const char action[] = "set a key";
    if (!check_report(engine, player, action) ||
        !engine_check_pointer(engine, key, action, "key")) {
        return false;
    }
    input_table *input = input_of(engine);
    keys_down *down = &input->keys[player - 1];
    for (uint32_t i = 0; i < input->names.button_count; i++) {
        if (note_key(&down->buttons[i], input->names.buttons[i].keys, key, is_down)) {
            report_button(input, player, i, down->buttons[i] != 0);
        }
    }
    for (uint32_t i = 0; i < input->names.axis_count; i++) {
        const named_input *axis = &input->names.axes[i];
        bool is_listed = note_key(&down->positive[i], axis->keys, key, is_down);
        is_listed |= note_key(&down->negative[i], axis->negative_keys, key, is_down);
        if (is_listed) {
            int direction = (down->positive[i] != 0) - (down->negative[i] != 0);
            begin_report(input, player)->axes[i] = (float)direction * axis->range;
        }
    }
    return true;
}

bool instar_input_set_command(instar_engine *engine, uint32_t player,
                              const instar_input_command *command) {
    static const char action[] = "set a command";
    if (!check_report(engine, player, action) ||
        !engine_check_pointer(engine, command, action, "command")) {
        return false;
    }
    input_table *input = input_of(engine);
    uint32_t count = input->names.button_count;
    uint64_t defined = count < INSTAR_MAX_BUTTONS ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
    instar_input_command checked = {.held = command->is_present ? command->held & defined : 0,
                                    .pressed = command->pressed & defined,
                                    .released = command->released & defined,
                                    .is_present = command->is_present};
    for (uint32_t i = 0; i < input->names.axis_count && command->is_present; i++) {
        if (!check_finite(engine, i, command->axes[i], action)) {
            return false;
        }
        checked.axes[i] = clamp_axis(input, i, command->axes[i]);
    }
    *begin_report(input, player) = checked;
    return true;
}

bool instar_input_leave(instar_engine *engine, uint32_t player) {
    if (!check_report(engine, player, "let a player leave")) {
        return false;
    }
    input_table *input = input_of(engine);
    instar_input_command *command = &input->reported[player - 1];
    *command = (instar_input_command){.pressed = command->pressed,
                                      .released = command->released | command->held};
    input->keys[player - 1] = (keys_down){0};
    return true;
}

instar_input_command input_take_reported(input_table *input, uint32_t player) {
    instar_input_command command = input->reported[player - 1];
    input->reported[player - 1].pressed = input->reported[player - 1].released = 0;
    return command;
}

void input_show(input_table *input, const player_command *commands, size_t count) {
    memset(input->current, 0, input->player_count * sizeof input->current[0]);
    for (size_t i = 0; i < count; i++) {
        count_player(input, commands[i].player);
        input->current[commands[i].player - 1] = commands[i].command;
    }
}

void input_show_sum(input_table *input, const player_command *commands, size_t count,
                    uint32_t last_tick) {
    size_t earlier = count;
    while (earlier > 0 && commands[earlier - 1].tick == last_tick) {
        earlier--;
    }
    input_show(input, count > 0 ? commands + earlier : NULL, count - earlier);
    for (size_t i = 0; i < earlier; i++) {
        count_player(input, commands[i].player);
        input->current[commands[i].player - 1].pressed |= commands[i].command.pressed;
        input->current[commands[i].player - 1].released |= commands[i].command.released;
    }
}

instar_input_command instar_input_get_command(instar_engine *engine, uint32_t player) {
    return check_player(engine, player, "read input") ? input_of(engine)->current[player - 1]
                                                      : (instar_input_command){0};
}

/* The player's command with only this button left in it. */
static instar_input_command read_button(instar_engine *engine, uint32_t player, const char *name) {
    static const char action[] = "read a button";
    uint32_t index = 0;
    if (!check_player(engine, player, action) ||
        !find(engine, INPUT_BUTTON, name, &index, action)) {
        return (instar_input_command){0};
    }
    const instar_input_command *command = &input_of(engine)->current[player - 1];
    uint64_t bit = (uint64_t)1 << index;
    return (instar_input_command){.held = command->held & bit,
                                  .pressed = command->pressed & bit,
                                  .released = command->released & bit};
}

bool instar_input_held(instar_engine *engine, uint32_t player, const char *button) {
    return read_button(engine, player, button).held != 0;
}

bool instar_input_pressed(instar_engine *engine, uint32_t player, const char *button) {
    return read_button(engine, player, button).pressed != 0;
}

bool instar_input_released(instar_engine *engine, uint32_t player, const char *button) {
    return read_button(engine, player, button).released != 0;
}

float instar_input_axis(instar_engine *engine, uint32_t player, const char *axis) {
    static const char action[] = "read an axis";
    uint32_t index = 0;
    return check_player(engine, player, action) && find(engine, INPUT_AXIS, axis, &index, action)
               ? input_of(engine)->current[player - 1].axes[index]
               : 0;
}
