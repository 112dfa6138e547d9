/* Playing a recording's entries in an engine, and comparing the checksums.
 *
 * A world in the middle of a recording follows an edit or a reload, which may have changed files
 * that the earlier ticks used. So only a difference after the last world counts. */
#include "files/replay.h"

#include "core/engine.h"
#include "files/save_game.h"
#include "sim/sim.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_SCRIPTS_NAMED = 8,
};

static bool is_named(const char *name, instar_text text) {
    return strlen(name) == text.length && memcmp(name, text.data, text.length) == 0;
}

static const char *input_name(const instar_engine *engine, bool is_axis, size_t index) {
    return is_axis ? instar_input_axis_at(engine, index).name
                   : instar_input_button_at(engine, index).name;
}

static uint8_t find_input(const instar_replay *replay, bool is_axis, instar_text name) {
    for (uint8_t i = 0; input_name(replay->engine, is_axis, i); i++) {
        if (is_named(input_name(replay->engine, is_axis, i), name)) {
            return i;
        }
    }
    engine_log(replay->engine, INSTAR_LOG_WARNING,
               "%s: the game has no %s \"%.*s\" any more, so its input is left out", replay->name,
               is_axis ? "axis" : "button", QUOTED_TEXT(name));
    return NO_INPUT;
}

static void map_inputs(instar_replay *replay, const recording_entry *entry) {
    for (size_t i = 0; i < entry->as.names.button_count; i++) {
        replay->inputs.buttons[i] = find_input(replay, false, entry->as.names.buttons[i]);
    }
    for (size_t i = 0; i < entry->as.names.axis_count; i++) {
        replay->inputs.axes[i] = find_input(replay, true, entry->as.names.axes[i]);
    }
}

static uint64_t map_buttons(const input_map *inputs, uint64_t recorded) {
    uint64_t mapped = 0;
    for (size_t i = 0; recorded != 0; i++, recorded >>= 1) {
        mapped |= inputs->buttons[i] != NO_INPUT ? (recorded & 1) << inputs->buttons[i] : 0;
    }
    return mapped;
}

static instar_input_command map_command(const instar_replay *replay,
                                        const instar_input_command *recorded) {
    instar_input_command mapped = {.held = map_buttons(&replay->inputs, recorded->held),
                                   .pressed = map_buttons(&replay->inputs, recorded->pressed),
                                   .released = map_buttons(&replay->inputs, recorded->released),
                                   .is_present = recorded->is_present};
    for (size_t i = 0; i < INSTAR_MAX_AXES; i++) {
        uint8_t axis = replay->inputs.axes[i];
        if (axis != NO_INPUT) {
            float range = instar_input_axis_at(replay->engine, axis).range;
            mapped.axes[axis] = fminf(fmaxf(recorded->axes[i], -range), range);
        }
    }
    return mapped;
}

static void compare(instar_replay *replay, uint64_t recorded) {
    uint64_t tick = instar_engine_time(replay->engine).tick;
    if (!replay->is_comparing || instar_engine_checksum(replay->engine) == recorded) {
        replay->unverified_tick = tick + 1;
        return;
    }
    replay->is_comparing = false;
    if (replay->worlds_passed < replay->world_count && !replay->status.are_scripts_changed) {
        engine_log(replay->engine, INSTAR_LOG_WARNING,
                   "%s: tick %" PRIu64 " differs, as it may if a file was edited later in the run; "
                   "the replay takes up the recorded world at that edit",
                   replay->name, tick);
        return;
    }
    replay->status.has_differed = true;
    replay->status.differing_tick = tick;
    replay->status.earliest_tick = replay->unverified_tick < tick ? replay->unverified_tick : tick;
}

/* Under other scripts the recorded world would undo all that they have done. */
static bool take_world(instar_replay *replay, instar_text world, reason *why) {
    instar_engine *engine = replay->engine;
    bool is_start = replay->worlds_passed++ == 0 && !replay->info.omits_world;
    if (!is_start && replay->status.are_scripts_changed) {
        engine_log(engine, INSTAR_LOG_INFO,
                   "%s: the run had an edit or a reload after tick %" PRIu64 ", which is left out",
                   replay->name, instar_engine_time(engine).tick);
        return true;
    }
    if (!save_game_load(engine, replay->name, world.data, world.length, why)) {
        return refuse(why, why->code, "the world that it holds: %s", why->text);
    }
    replay->is_comparing = true;
    replay->unverified_tick = instar_engine_time(engine).tick;
    return true;
}

static void advance(instar_replay *replay) {
    replay->has_entry = entry_read(&replay->blocks, &replay->entry);
}

static bool is_at(const instar_replay *replay, entry_kind kind) {
    return replay->has_entry && replay->entry.kind == kind;
}

/* Takes the entries up to the next frame. */
static bool play_between_frames(instar_replay *replay, reason *why) {
    for (; replay->has_entry && !is_at(replay, ENTRY_FRAME); advance(replay)) {
        const recording_entry *entry = &replay->entry;
        if (entry->kind == ENTRY_NAMES) {
            map_inputs(replay, entry);
        } else if (entry->kind == ENTRY_CHECK) {
            compare(replay, entry->as.checksum);
        } else if (entry->kind == ENTRY_WORLD && !take_world(replay, entry->as.world, why)) {
            return false;
        }
    }
    bool is_sound = block_reader_check(&replay->blocks, why);
    replay->status.is_finished = is_sound && !replay->has_entry;
    return is_sound;
}

static bool gather_commands(instar_replay *replay, uint32_t tick) {
    for (size_t i = 0; i < replay->entry.as.tick.count; i++) {
        const player_command *recorded = &replay->entry.as.tick.commands[i];
        player_command mapped = {tick, recorded->player, map_command(replay, &recorded->command)};
        if (!ARRAY_PUSH(&replay->allocator, &replay->commands, mapped)) {
            return false;
        }
    }
    return true;
}

/* In a recording that was cut short, the last frame has only the ticks that began. */
static bool gather_frame(instar_replay *replay, frame_record *frame, reason *why) {
    *frame = replay->entry.as.frame;
    replay->commands.count = replay->checks.count = replay->next_check = 0;
    uint32_t ticks = 0;
    uint32_t wanted = frame->tick_count > 0 ? frame->tick_count : 1;
    for (advance(replay); ticks < wanted && replay->has_entry; advance(replay)) {
        bool is_kept =
            is_at(replay, ENTRY_TICK)
                ? gather_commands(replay, ticks++)
                : ticks == 0 || ARRAY_PUSH(&replay->allocator, &replay->checks,
                                           ((tick_check){ticks - 1, replay->entry.as.checksum}));
        if (!is_kept) {
            return refuse_out_of_memory(why);
        }
    }
    frame->tick_count = ticks < frame->tick_count ? ticks : frame->tick_count;
    frame->commands = replay->commands.items;
    frame->command_count = replay->commands.count;
    return block_reader_check(&replay->blocks, why);
}

static void after_tick(instar_engine *engine, const frame_record *frame, uint32_t tick,
                       void *user) {
    (void)engine;
    instar_replay *replay = user;
    for (; replay->next_check < replay->checks.count &&
           replay->checks.items[replay->next_check].tick == tick && tick + 1 < frame->tick_count;
         replay->next_check++) {
        compare(replay, replay->checks.items[replay->next_check].checksum);
    }
}

static bool play_frame(instar_replay *replay, reason *why) {
    frame_record frame;
    if (!gather_frame(replay, &frame, why)) {
        return false;
    }
    frames_listen(replay->engine, LISTENER_RECORDER,
                  (frame_listener){.after_tick = after_tick, .user = replay});
    frames_run_recorded(replay->engine, &frame, 0);
    frames_listen(replay->engine, LISTENER_RECORDER, (frame_listener){0});
    replay->status.frames_played++;
    replay->status.ticks_played += frame.tick_count;
    return play_between_frames(replay, why);
}

static void name_script(text_buffer *list, size_t *count, const char *name, const char *remark) {
    if (++*count <= MOST_SCRIPTS_NAMED) {
        text_append_format(list, "%s%s%s", *count > 1 ? ", " : "", name, remark);
    }
}

/* Both are in order of name. */
static size_t list_changes(const script_prints *before, const script_prints *now,
                           text_buffer *list) {
    size_t count = 0;
    for (size_t i = 0, j = 0; i < before->all.count || j < now->all.count;) {
        int order = i == before->all.count ? 1
                    : j == now->all.count
                        ? -1
                        : strcmp(before->all.items[i].name, now->all.items[j].name);
        if (order < 0) {
            name_script(list, &count, before->all.items[i].name, " (not loaded)");
        } else if (order > 0 || before->all.items[i].hash != now->all.items[j].hash) {
            name_script(list, &count, now->all.items[j].name, order > 0 ? " (new)" : "");
        }
        i += order <= 0;
        j += order >= 0;
    }
    if (count > MOST_SCRIPTS_NAMED) {
        text_append_format(list, " and %zu more", count - MOST_SCRIPTS_NAMED);
    }
    return count;
}

static bool compare_scripts(instar_replay *replay, reason *why) {
    instar_engine *engine = replay->engine;
    script_prints loaded = {0};
    text_buffer list = {.allocator = &engine->allocator};
    bool is_taken = script_prints_take(engine, &loaded);
    if (is_taken && list_changes(&replay->last_scripts, &loaded, &list) > 0) {
        replay->status.are_scripts_changed = true;
        engine_log(engine, INSTAR_LOG_WARNING,
                   "scripts have changed since %s was recorded: %s; its input plays on under them",
                   replay->name, text_buffer_text(&list));
    }
    text_buffer_free(&list);
    script_prints_free(&engine->allocator, &loaded);
    return is_taken || refuse_out_of_memory(why);
}

static bool start(instar_replay *replay, reason *why) {
    instar_time now = instar_engine_time(replay->engine);
    if (1 / now.tick_seconds != replay->info.ticks_per_second) {
        engine_log(replay->engine, INSTAR_LOG_WARNING,
                   "%s was recorded at %g ticks a second, and the game now has %g", replay->name,
                   replay->info.ticks_per_second, 1 / now.tick_seconds);
    }
    replay->status = (instar_replay_status){0};
    replay->worlds_passed = 0;
    replay->unverified_tick = now.tick;
    replay->is_comparing = true;
    memset(&replay->inputs, NO_INPUT, sizeof replay->inputs);
    block_reader_free(&replay->blocks);
    if (!block_reader_open(&replay->blocks, &replay->allocator, FORMAT_RECORDING, replay->file.data,
                           replay->file.length, why) ||
        !compare_scripts(replay, why)) {
        return false;
    }
    advance(replay);
    return play_between_frames(replay, why);
}

static bool check_engine(instar_engine *engine, const instar_replay *replay) {
    static const char action[] = "replay";
    if (!engine_check_idle(engine, action) ||
        !engine_check_pointer(engine, replay, action, "replay")) {
        return false;
    }
    const char *obstacle = engine->modules[MODULE_RECORDER].state ? "is recording" : NULL;
    obstacle = engine->mode != INSTAR_MODE_PLAY ? "is in edit mode" : obstacle;
    return !obstacle || engine_fail(engine, INSTAR_ERROR_REFUSED,
                                    "cannot replay %s while the engine %s", replay->name, obstacle);
}

static bool take_step(instar_replay *replay, bool (*step)(instar_replay *, reason *)) {
    instar_engine *engine = replay->engine;
    reason why;
    if (step(replay, &why)) {
        return true;
    }
    replay->engine = NULL;
    return engine_fail(engine, why.code, "cannot replay %s: %s", replay->name, why.text);
}

bool instar_replay_begin(instar_engine *engine, instar_replay *replay) {
    if (!check_engine(engine, replay)) {
        return false;
    }
    replay->engine = engine;
    return take_step(replay, start);
}

bool instar_replay_next_frame(instar_engine *engine, instar_replay *replay) {
    if (!check_engine(engine, replay)) {
        return false;
    }
    if (replay->engine != engine) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot replay %s: call instar_replay_begin with this engine first",
                           replay->name);
    }
    return !replay->status.is_finished && take_step(replay, play_frame);
}
