/* Opening a recording reads all of it, so that a damaged one is refused before anything plays. */
#include "files/replay.h"

#include <instar/save.h>

/* How far the entries have come. */
typedef struct survey {
    bool has_started, has_ended;
    bool has_check; /* a world before the first one is where the run began */
    bool has_ticks;
    uint32_t ticks_left; /* entries that the open frame still needs */
} survey;

static bool may_come_next(const survey *seen, entry_kind kind) {
    if (seen->has_ended || seen->has_started == (kind == ENTRY_START)) {
        return false;
    }
    return kind == ENTRY_CHECK || (kind == ENTRY_TICK) == (seen->ticks_left > 0);
}

static bool keep_start(instar_replay *replay, const recording_entry *entry) {
    instar_text scene = entry->as.start.scene;
    replay->info.seed = entry->as.start.seed;
    replay->info.ticks_per_second = 1 / entry->as.start.tick_seconds;
    if (scene.length > 0) {
        replay->info.scene = memory_duplicate_text(&replay->allocator, scene.data, scene.length);
    }
    instar_text release = entry->as.start.release;
    replay->info.release = memory_duplicate_text(&replay->allocator, release.data, release.length);
    return (scene.length == 0 || replay->info.scene) && replay->info.release;
}

static bool keep_scripts(instar_replay *replay, recording_entry *entry) {
    script_prints_free(&replay->allocator, &replay->last_scripts);
    byte_reader *list = &entry->as.scripts.list;
    for (size_t i = 0; i < entry->as.scripts.count; i++) {
        instar_text name = read_text(list);
        if (!script_prints_add(&replay->allocator, &replay->last_scripts, name, read_u64(list))) {
            return false;
        }
    }
    return true;
}

/* False if there was no memory. */
static bool take_note(instar_replay *replay, survey *seen) {
    recording_entry *entry = &replay->entry;
    switch (entry->kind) {
    case ENTRY_START:
        seen->has_started = true;
        return keep_start(replay, entry);
    case ENTRY_SCRIPTS:
        return keep_scripts(replay, entry);
    case ENTRY_WORLD:
        replay->info.omits_world &= seen->has_check;
        replay->world_count++;
        break;
    case ENTRY_FRAME:
        seen->has_ticks = entry->as.frame.tick_count > 0;
        seen->ticks_left = seen->has_ticks ? entry->as.frame.tick_count : 1;
        break;
    case ENTRY_TICK:
        replay->info.frame_count += --seen->ticks_left == 0;
        replay->info.tick_count += seen->has_ticks;
        break;
    case ENTRY_CHECK:
        seen->has_check = true;
        break;
    case ENTRY_END:
        seen->has_ended = true;
        break;
    case ENTRY_NAMES:
        break;
    }
    return true;
}

static bool read_through(instar_replay *replay, reason *why) {
    block_reader *blocks = &replay->blocks;
    if (!block_reader_open(blocks, &replay->allocator, FORMAT_RECORDING, replay->file.data,
                           replay->file.length, why)) {
        return false;
    }
    survey seen = {0};
    replay->info.omits_world = true;
    while (entry_read(blocks, &replay->entry)) {
        if (!may_come_next(&seen, replay->entry.kind)) {
            byte_reader_fail(&blocks->block);
        } else if (!take_note(replay, &seen)) {
            return refuse_out_of_memory(why);
        }
    }
    replay->info.frame_count += seen.ticks_left > 0;
    replay->info.is_cut_short = !seen.has_ended;
    return block_reader_check(blocks, why) &&
           (seen.has_ended || (seen.has_started && blocks->is_growing) ||
            refuse(why, INSTAR_ERROR_FILE, "it is truncated: it ends after block %zu",
                   blocks->blocks_read));
}

static bool fetch(instar_replay *replay, const instar_replay_desc *desc, reason *why) {
    if (desc->bytes) {
        text_append_bytes(&replay->file, desc->bytes, desc->size);
        return !replay->file.failed || refuse_out_of_memory(why);
    }
    platform_error error;
    return platform_read_file(desc->path, INSTAR_MAX_SAVE_BYTES, &replay->file, &error) ||
           refuse_for_disk(why, &error);
}

static instar_replay *create(const instar_replay_desc *desc, const char *name, reason *why) {
    if (!desc->path && !desc->bytes) {
        refuse(why, INSTAR_ERROR_ARGUMENT, "give its `path` or its `bytes`");
        return NULL;
    }
    instar_replay *replay = memory_allocate_zeroed(&desc->allocator, 1, sizeof *replay);
    if (!replay) {
        refuse_out_of_memory(why);
        return NULL;
    }
    replay->allocator = desc->allocator;
    replay->file.allocator = &replay->allocator;
    replay->name = memory_duplicate_text(&replay->allocator, name, strlen(name));
    if (!(replay->name ? fetch(replay, desc, why) && read_through(replay, why)
                       : refuse_out_of_memory(why))) {
        instar_replay_close(replay);
        return NULL;
    }
    return replay;
}

instar_replay *instar_replay_open(const instar_replay_desc *desc) {
    static const instar_replay_desc nothing = {0};
    desc = desc ? desc : &nothing;
    const char *name = desc->path ? desc->path : "the recording";
    reason why;
    instar_replay *replay = CHECK_RESERVED(desc, &why) ? create(desc, name, &why) : NULL;
    if (!replay) {
        char line[PLATFORM_PATH_SIZE + REASON_SIZE];
        (void)snprintf(line, sizeof line, "cannot replay %s: %s", name, why.text);
        log_write(&desc->logger, INSTAR_LOG_ERROR, line);
    }
    return replay;
}

void instar_replay_close(instar_replay *replay) {
    if (!replay) {
        return;
    }
    instar_allocator allocator = replay->allocator;
    block_reader_free(&replay->blocks);
    script_prints_free(&allocator, &replay->last_scripts);
    ARRAY_FREE(&allocator, &replay->commands);
    ARRAY_FREE(&allocator, &replay->checks);
    text_buffer_free(&replay->file);
    memory_free(&allocator, (char *)replay->info.scene);
    memory_free(&allocator, (char *)replay->info.release);
    memory_free(&allocator, replay->name);
    memory_free(&allocator, replay);
}

instar_replay_info instar_replay_get_info(const instar_replay *replay) {
    return replay ? replay->info : (instar_replay_info){0};
}

instar_replay_status instar_replay_get_status(const instar_replay *replay) {
    return replay ? replay->status : (instar_replay_status){0};
}
