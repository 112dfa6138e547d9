/* While a game runs, its recording is a journal: a small block for each tick, appended before the
 * tick runs. Stopping rewrites it with large compressed blocks. */
#include "core/engine.h"
#include "files/recording_compress.h"
#include "files/recording_entries.h"
#include "files/save_game.h"
#include "sim/change_watch.h"
#include "sim/sim.h"

#include <instar/save.h>
#include <instar/scene_request.h>

enum {
    COMPONENTS_CHECKED_IN_A_TICK = 65536, /* on average, at the default interval */
    WORLDS_BEFORE_WARNING = 600,
};

typedef struct recorder {
    char *path;
    instar_recording_desc desc; /* without its texts */
    growing_file file;
    block_writer blocks;
    uint64_t size;
    reason failure; /* its code is INSTAR_OK while the recording goes on */

    uint64_t registrations, scripts_hash;
    size_t name_count;
    uint64_t world_count;

    uint64_t unchecked_ticks;
    uint64_t signature; /* see change_watch.h */
    size_t scene_requests;
    uint64_t checksum; /* of the world as the latest frame left it */
    uint64_t frame;    /* its number, which no checksum covers */
    bool has_file, has_checksum, is_in_frame;
    bool expects_access; /* the world was touched before this frame, so it may well be after it */
} recorder;

static recorder *recorder_of(const instar_engine *engine) {
    return engine->modules[MODULE_RECORDER].state;
}

static bool append(recorder *current) {
    byte_writer *bytes = &current->blocks.file;
    platform_error error;
    if (!block_writer_flush(&current->blocks, &current->failure)) {
        return false;
    }
    current->size += bytes->length;
    if (current->size > INSTAR_MAX_SAVE_BYTES) {
        return refuse(&current->failure, INSTAR_ERROR_LIMIT, "it has reached the limit, %d bytes",
                      INSTAR_MAX_SAVE_BYTES);
    }
    bool is_written = platform_append_to_file(current->file, bytes->data, bytes->length, &error) ||
                      refuse_for_disk(&current->failure, &error);
    byte_writer_clear(bytes);
    return is_written;
}

static void give_up(instar_engine *engine, const recorder *current) {
    frames_listen(engine, LISTENER_RECORDER, (frame_listener){0});
    engine_log(engine, INSTAR_LOG_ERROR, "the recording %s ends here: %s", current->path,
               current->failure.text);
}

static bool write_scripts(instar_engine *engine, recorder *current) {
    script_prints prints = {0};
    bool is_taken = script_prints_take(engine, &prints);
    if (is_taken && script_prints_hash(&prints) != current->scripts_hash) {
        current->scripts_hash = script_prints_hash(&prints);
        current->has_checksum = false; /* so a world follows, from which the new scripts go on */
        entry_write_scripts(&current->blocks, &prints);
    }
    script_prints_free(&engine->allocator, &prints);
    current->registrations = engine->types.version;
    return is_taken || refuse_out_of_memory(&current->failure);
}

static void write_names(const instar_engine *engine, recorder *current) {
    const input_names *names = &sim_of(engine)->input.names;
    size_t count = names->button_count + names->axis_count;
    if (count != current->name_count) {
        current->name_count = count;
        entry_write_names(&current->blocks, names);
    }
}

static bool write_world(instar_engine *engine, recorder *current) {
    byte_writer save_game;
    if (!save_game_write(engine, BLOCKS_PACKED, &save_game, &current->failure)) {
        return false;
    }
    entry_write_world(&current->blocks, &save_game);
    byte_writer_free(&save_game);
    if (++current->world_count == WORLDS_BEFORE_WARNING) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   "%s holds %d whole worlds, one for each change between two frames; make such "
                   "changes in a system, or set `ignores_changes_between_frames`",
                   current->path, WORLDS_BEFORE_WARNING);
    }
    return true;
}

static void write_check(const instar_engine *engine, recorder *current) {
    current->checksum = instar_engine_checksum(engine);
    current->has_checksum = true;
    current->unchecked_ticks = 0;
    entry_write_check(&current->blocks, current->checksum);
}

static void begin_watching(instar_engine *engine, recorder *current) {
    current->signature = change_watch_begin(engine, DIRTY_FOR_RECORDING);
    current->frame = instar_engine_time(engine).frame;
    current->scene_requests = instar_scene_request_count(engine);
}

static bool may_have_changed(instar_engine *engine, const recorder *current) {
    return change_watch_saw_any(engine, DIRTY_FOR_RECORDING, current->signature) ||
           current->scene_requests != instar_scene_request_count(engine);
}

/* A host that only looks through a writable pointer has changed nothing. */
static bool is_known_to_be_the_same(const instar_engine *engine, const recorder *current) {
    return current->has_checksum && current->frame == instar_engine_time(engine).frame &&
           current->checksum == instar_engine_checksum(engine);
}

/* Puts in whatever has happened since the latest frame. */
static bool catch_up(instar_engine *engine, recorder *current) {
    write_names(engine, current);
    if (current->registrations != engine->types.version && !write_scripts(engine, current)) {
        return false;
    }
    current->expects_access =
        !current->desc.ignores_changes_between_frames && may_have_changed(engine, current);
    bool is_changed = current->expects_access && !is_known_to_be_the_same(engine, current);
    current->has_checksum &= !is_changed;
    return !is_changed || write_world(engine, current);
}

static void before_frame(instar_engine *engine, const frame_record *frame, void *user) {
    recorder *current = user;
    bool is_ready =
        frame->tick_count <= MOST_TICKS_IN_A_FRAME
            ? catch_up(engine, current)
            : refuse(&current->failure, INSTAR_ERROR_LIMIT,
                     "a frame has more ticks than the limit, %d", MOST_TICKS_IN_A_FRAME);
    if (!is_ready) {
        give_up(engine, current);
        return;
    }
    entry_write_frame(&current->blocks, frame);
    current->is_in_frame = true;
    current->has_checksum = false;
}

static void write_recorded_tick(recorder *current, const frame_record *frame, uint32_t tick) {
    size_t count = 0;
    const player_command *commands = frame_commands_of(frame, tick, &count);
    entry_write_tick(&current->blocks, commands, count);
}

static void write_reported_tick(recorder *current, const input_table *input) {
    player_command commands[INSTAR_MAX_PLAYERS];
    size_t count = 0;
    for (uint32_t i = 0; i < input->player_count; i++) {
        if (!input_command_is_empty(&input->reported[i])) {
            commands[count++] = (player_command){.player = i + 1, .command = input->reported[i]};
        }
    }
    entry_write_tick(&current->blocks, count > 0 ? commands : NULL, count);
}

/* No listener comes after this one, so what has been reported is what the tick will read. */
static void before_tick(instar_engine *engine, const frame_record *frame, uint32_t tick,
                        void *user) {
    recorder *current = user;
    if (!current->is_in_frame) {
        return;
    }
    if (frame->is_replayed) {
        write_recorded_tick(current, frame, tick);
    } else {
        write_reported_tick(current, &sim_of(engine)->input);
    }
    current->unchecked_ticks++;
    if (!append(current)) {
        give_up(engine, current);
    }
}

static bool is_check_due(const instar_engine *engine, const recorder *current) {
    size_t components = engine->objects.live_count;
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        components += engine->types.by_tag.items[i]->pool.live_count;
    }
    return current->desc.check_interval > 0
               ? current->unchecked_ticks >= current->desc.check_interval
               : current->unchecked_ticks > components / COMPONENTS_CHECKED_IN_A_TICK;
}

static void after_tick(instar_engine *engine, const frame_record *frame, uint32_t tick,
                       void *user) {
    recorder *current = user;
    if (current->is_in_frame && tick + 1 < frame->tick_count && is_check_due(engine, current)) {
        write_check(engine, current);
        current->has_checksum = false;
    }
}

/* A frame that was taken up in its middle is not recorded, and counts as a change from outside. */
static void after_frame(instar_engine *engine, const frame_record *frame, void *user) {
    recorder *current = user;
    if (!current->is_in_frame) {
        current->has_checksum = false;
        return;
    }
    if (frame->tick_count == 0) {
        write_recorded_tick(current, frame, 0);
    }
    if (current->expects_access || (frame->tick_count > 0 && is_check_due(engine, current))) {
        write_check(engine, current);
    }
    current->is_in_frame = false;
    begin_watching(engine, current);
}

static void destroy(instar_engine *engine, void *state) {
    recorder *current = state;
    frames_listen(engine, LISTENER_RECORDER, (frame_listener){0});
    if (current->failure.code == INSTAR_OK && current->blocks.block.length > 0) {
        append(current);
    }
    if (current->has_file) {
        platform_end_file(current->file, NULL);
    }
    block_writer_free(&current->blocks);
    memory_free(&engine->allocator, current->path);
    memory_free(&engine->allocator, current);
    engine->modules[MODULE_RECORDER] = (engine_module){0};
}

/* The file is touched last, so that an older one is lost only to a failure of the disk. */
static bool begin(instar_engine *engine, recorder *current, const instar_recording_desc *desc) {
    entry_write_start(&current->blocks, desc, instar_engine_time(engine).tick_seconds);
    write_names(engine, current);
    if (!write_scripts(engine, current) || (!desc->omits_world && !write_world(engine, current))) {
        return false;
    }
    write_check(engine, current);
    begin_watching(engine, current);
    if (!block_writer_flush(&current->blocks, &current->failure)) {
        return false;
    }
    platform_error error;
    current->has_file = platform_begin_file(current->path, &current->file, &error);
    return current->has_file ? append(current) : refuse_for_disk(&current->failure, &error);
}

bool instar_recording_start(instar_engine *engine, const instar_recording_desc *desc) {
    static const char action[] = "start a recording";
    if (!engine_check_idle(engine, action) || !ENGINE_CHECK_DESC(engine, desc, action) ||
        !engine_check_pointer(engine, desc->path, action, "path")) {
        return false;
    }
    if (recorder_of(engine)) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s: stop the one to %s first",
                           action, recorder_of(engine)->path);
    }
    const instar_allocator *allocator = &engine->allocator;
    recorder *current = memory_allocate(allocator, sizeof *current);
    if (!current) {
        return engine_out_of_memory(engine, action);
    }
    *current = (recorder){.path = memory_duplicate_text(allocator, desc->path, strlen(desc->path)),
                          .desc = *desc};
    current->desc.path = current->desc.scene = NULL;
    block_writer_start(&current->blocks, allocator, FORMAT_RECORDING, BLOCKS_GROWING);
    if (!(current->path ? begin(engine, current, desc) : refuse_out_of_memory(&current->failure))) {
        engine_fail(engine, current->failure.code, "cannot record to %s: %s", desc->path,
                    current->failure.text);
        destroy(engine, current);
        return false;
    }
    engine->modules[MODULE_RECORDER] = (engine_module){current, destroy};
    frames_listen(engine, LISTENER_RECORDER,
                  (frame_listener){before_frame, before_tick, after_tick, after_frame, current});
    return true;
}

static bool finish(instar_engine *engine, recorder *current) {
    if (current->failure.code != INSTAR_OK || !catch_up(engine, current)) {
        return false;
    }
    if (!current->has_checksum) {
        write_check(engine, current);
    }
    entry_write_end(&current->blocks);
    if (!append(current)) {
        return false;
    }
    recording_compress(engine, current->path, current->size);
    return true;
}

bool instar_recording_stop(instar_engine *engine) {
    static const char action[] = "stop a recording";
    if (!engine_check_idle(engine, action)) {
        return false;
    }
    recorder *current = recorder_of(engine);
    if (!current) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s: there is none", action);
    }
    bool is_whole = finish(engine, current) ||
                    engine_fail(engine, current->failure.code, "the recording %s is incomplete: %s",
                                current->path, current->failure.text);
    destroy(engine, current);
    return is_whole;
}
