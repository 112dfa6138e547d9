#include "edit/held_errors.h"

#include "base/hash.h"
#include "core/engine.h"
#include "core/errors.h"

static void hold(void *user, instar_log_level level, const char *message) {
    held_errors *held = user;
    if (level == INSTAR_LOG_ERROR) {
        text_append_bytes(&held->lines, message, strlen(message) + 1);
    }
    if (level != INSTAR_LOG_ERROR || held->lines.failed) {
        log_write(&held->logger, level, message);
    }
}

void held_errors_begin(held_errors *held, instar_engine *engine) {
    text_buffer_clear(&held->lines);
    held->logger = engine->logger;
    engine->logger = (instar_logger){hold, held};
}

void held_errors_end(held_errors *held, instar_engine *engine) {
    engine->logger = held->logger;
}

void held_errors_report(held_errors *held, instar_engine *engine) {
    const text_buffer *lines = &held->lines;
    if (lines->length == 0) {
        return;
    }
    uint64_t hash = hash_bytes(lines->data, lines->length, 0);
    if (hash != held->reported_hash) {
        for (size_t at = 0; at < lines->length; at += strlen(lines->data + at) + 1) {
            engine_log_text(engine, INSTAR_LOG_ERROR, lines->data + at);
        }
    }
    held->reported_hash = hash;
    text_buffer_clear(&held->lines);
}

void held_errors_reset(held_errors *held) {
    text_buffer_clear(&held->lines);
    held->reported_hash = 0;
}
