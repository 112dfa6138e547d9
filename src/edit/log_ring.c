#include "edit/log_ring.h"

#include "base/utf8.h"
#include "core/engine.h"

#include <instar/sim.h>

enum {
    TEXT_BYTES_FOR_A_RECORD = 64,
};

static bool tells_of_migration(log_ring *ring, const char *message) {
    const registry *types = &ring->engine->types;
    for (size_t i = 0; ring->types_version != types->version && i < types->by_tag.count; i++) {
        const instar_migration_report *report = types->by_tag.items[i]->last_migration;
        if (report && strstr(message, report->summary)) {
            ring->types_version = types->version;
            return true;
        }
    }
    return false;
}

static bool tells_of_script(const instar_engine *engine, const char *message) {
    return strstr(message, ".luau:") || strstr(message, ".lua:") ||
           (engine->last_error_code == INSTAR_ERROR_SCRIPT &&
            strcmp(message, engine->last_error) == 0);
}

static instar_log_topic topic_of(log_ring *ring, instar_log_level level, const char *message) {
    if (level == INSTAR_LOG_ERROR) {
        return tells_of_script(ring->engine, message) ? INSTAR_TOPIC_SCRIPT_ERROR
                                                      : INSTAR_TOPIC_GENERAL;
    }
    return tells_of_migration(ring, message) ? INSTAR_TOPIC_MIGRATION : INSTAR_TOPIC_GENERAL;
}

/* Returns where the text starts. It never wraps around. */
static uint64_t make_room(log_ring *ring, size_t size) {
    size_t left = ring->text_size - (size_t)(ring->text_end % ring->text_size);
    uint64_t start = ring->text_end + (size > left ? left : 0);
    ring->text_end = start + size;
    while (ring->dropped < ring->written &&
           (ring->written - ring->dropped == ring->record_count ||
            ring->text_end - ring->records[ring->dropped % ring->record_count].start >
                ring->text_size)) {
        ring->dropped++;
    }
    return start;
}

static void keep(void *user, instar_log_level level, const char *message) {
    log_ring *ring = user;
    log_write(&ring->next, level, message);
    size_t length = strlen(message);
    if (length > INSTAR_MAX_LOG_ENTRY_BYTES) {
        length = utf8_valid_length(message, INSTAR_MAX_LOG_ENTRY_BYTES);
    }
    log_record record = {.topic = topic_of(ring, level, message),
                         .tick = instar_engine_time(ring->engine).tick,
                         .level = level,
                         .start = make_room(ring, length + 1)};
    char *text = memmove(ring->text + record.start % ring->text_size, message, length);
    text[length] = '\0';
    ring->records[ring->written++ % ring->record_count] = record;
}

bool log_ring_is_attached(const instar_engine *engine) {
    return engine->logger.write == keep;
}

bool log_ring_attach(log_ring *ring, instar_engine *engine, size_t bytes) {
    size_t size = bytes > INSTAR_MAX_LOG_ENTRY_BYTES ? bytes : INSTAR_MAX_LOG_ENTRY_BYTES + 1;
    size_t count = size / TEXT_BYTES_FOR_A_RECORD;
    *ring = (log_ring){
        .engine = engine,
        .next = engine->logger,
        .text = memory_allocate(&engine->allocator, size),
        .records = memory_allocate_zeroed(&engine->allocator, count, sizeof(log_record)),
        .text_size = size,
        .record_count = count,
        .types_version = engine->types.version,
    };
    if (!ring->text || !ring->records) {
        log_ring_detach(ring);
        return false;
    }
    engine->logger = (instar_logger){keep, ring};
    return true;
}

void log_ring_detach(log_ring *ring) {
    ring->engine->logger = ring->next;
    memory_free(&ring->engine->allocator, ring->text);
    memory_free(&ring->engine->allocator, ring->records);
}

bool log_ring_next(const log_ring *ring, uint64_t after, instar_log_entry *entry) {
    uint64_t position = after > ring->dropped ? after : ring->dropped;
    if (position >= ring->written) {
        return false;
    }
    const log_record *record = &ring->records[position % ring->record_count];
    *entry = (instar_log_entry){
        .number = position + 1,
        .tick = record->tick,
        .level = record->level,
        .topic = record->topic,
        .text = ring->text + record->start % ring->text_size,
    };
    return true;
}
