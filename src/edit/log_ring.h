/* The latest messages of an engine's log. Logging into it allocates nothing. */
#ifndef INSTAR_EDIT_LOG_RING_H
#define INSTAR_EDIT_LOG_RING_H

#include <instar/editor.h>

typedef struct log_record {
    uint64_t start; /* counted over all the text that was ever written */
    uint64_t tick;
    instar_log_level level;
    instar_log_topic topic;
} log_record;

typedef struct log_ring {
    instar_engine *engine;
    instar_logger next; /* the host's */
    char *text;
    log_record *records;
    size_t text_size, record_count;
    uint64_t text_end;
    uint64_t dropped, written; /* how many entries */
    uint64_t types_version;    /* of the registry, at the latest report of a migration */
} log_ring;

bool log_ring_is_attached(const instar_engine *engine);

/* Stands in front of the engine's logger, so it may not move. False if there was no memory. */
bool log_ring_attach(log_ring *ring, instar_engine *engine, size_t bytes);
void log_ring_detach(log_ring *ring);

bool log_ring_next(const log_ring *ring, uint64_t after, instar_log_entry *entry);

#endif
