/* Playing a recording's entries in an engine, and comparing the checksums.
 *
 * A world in the middle of a recording follows an edit or a reload, which may have changed files
 * that the earlier ticks used. So only a difference after the last world counts. */
#include "files/replay.h"

#include "core/engine.h"
#include "files/save_game.h"
#include "sim/sim.h"

#include <inttypes.h>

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
            input_map_update(&replay->inputs, replay->engine, entry, replay->name);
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
        player_command mapped = {
            tick, recorded->player,
            input_map_apply(&replay->inputs, replay->engine, &recorded->command)};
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

static bool compare_scripts(instar_replay *replay, reason *why) {
    instar_engine *engine = replay->engine;
    script_prints loaded = {0};
    text_buffer list = {.allocator = &engine->allocator};
    bool is_taken = script_prints_take(engine, &loaded);
    if (is_taken && script_prints_list_changes(&replay->last_scripts, &loaded, &list) > 0) {
        replay->status.are_scripts_changed = true;
        engine_log(engine, INSTAR_LOG_WARNING,
                   "scripts have changed since %s was recorded: %s; its input plays on under them",
                   replay->name, text_buffer_text(&list));
    }
    text_buffer_free(&list);
    script_prints_free(&engine->allocator, &loaded);
    return is_taken || refuse_out_of_memory(why);
}

static void warn_of_other_conditions(const instar_replay *replay) {
    instar_time now = instar_engine_time(replay->engine);
    if (strcmp(replay->info.release, instar_version()) != 0) {
        engine_log(replay->engine, INSTAR_LOG_WARNING,
                   "%s was recorded by Instar %s, and this is %s, so its checksums may differ; its "
                   "input plays on all the same",
                   replay->name, replay->info.release, instar_version());
    }
    if (1 / now.tick_seconds != replay->info.ticks_per_second) {
        engine_log(replay->engine, INSTAR_LOG_WARNING,
                   "%s was recorded at %g ticks a second, and the game now has %g", replay->name,
                   replay->info.ticks_per_second, 1 / now.tick_seconds);
    }
}

static bool start(instar_replay *replay, reason *why) {
    warn_of_other_conditions(replay);
    replay->status = (instar_replay_status){0};
    replay->worlds_passed = 0;
    replay->unverified_tick = instar_engine_time(replay->engine).tick;
    replay->is_comparing = true;
    replay->inputs = (input_map){0};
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
