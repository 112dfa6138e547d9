/* Time, systems, random numbers and snapshots. */
#ifndef INSTAR_SIM_H
#define INSTAR_SIM_H

#include <instar/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A frame is zero or more ticks of FIXED_UPDATE, then UPDATE, then LATE_UPDATE. */
typedef enum instar_phase {
    INSTAR_PHASE_FIXED_UPDATE,
    INSTAR_PHASE_UPDATE,
    INSTAR_PHASE_LATE_UPDATE,
} instar_phase;

typedef struct instar_system {
    uint64_t id;
} instar_system;

/* Within a phase, script classes and systems run by `order`, lowest first. At the same order the
 * classes run first, and then the systems, each by name. */
typedef struct instar_system_desc {
    const char *name; /* unique; copied */
    instar_phase phase;
    int32_t order;
    void (*run)(instar_engine *engine, double seconds, void *user);
    void *user;

    /* A system that keeps state outside the components gives `save`, `restore` and `checksum`, and
     * is then part of snapshots. None of these may change the engine.
     *
     * `save` returns the size of the state, and writes it if `capacity` is enough. */
    size_t (*save)(instar_engine *engine, void *bytes, size_t capacity, void *user);
    /* Optional: does whatever can fail in a restore, and changes no state. Anything but INSTAR_OK
     * stops the restore. So may another system, and then no `restore` follows this call. */
    instar_error (*prepare_restore)(instar_engine *engine, const void *bytes, size_t size,
                                    void *user);
    /* Cannot fail. The components have been restored by now. `size` is zero if the system saved
     * nothing, or had not been added, when the snapshot was taken. */
    void (*restore)(instar_engine *engine, const void *bytes, size_t size, void *user);
    /* A hash of the state, without addresses or padding. Zero means that there is none. */
    uint64_t (*checksum)(const instar_engine *engine, void *user);
    uint64_t reserved[8];
} instar_system_desc;

typedef struct instar_time {
    uint64_t tick;        /* ticks begun so far: 1 during the first */
    uint64_t frame;       /* frames begun so far */
    double tick_seconds;  /* the length of a tick */
    double frame_seconds; /* the length of the latest frame */
    double unspent;       /* seconds that have not yet made a whole tick */
} instar_time;

/* Both are refused inside a callback. */
INSTAR_API instar_system instar_system_add(instar_engine *engine, const instar_system_desc *desc);
INSTAR_API bool instar_system_remove(instar_engine *engine, instar_system system);

/* One frame of exactly one tick. Refused inside a callback. */
INSTAR_API bool instar_engine_step(instar_engine *engine);

/* One frame of real time, with as many ticks as are due, up to the engine's limit. */
INSTAR_API bool instar_engine_advance(instar_engine *engine, double seconds);

INSTAR_API instar_time instar_engine_time(const instar_engine *engine);

/* The engine's generator, which scripts share and snapshots hold. */
INSTAR_API void instar_random_seed(instar_engine *engine, uint64_t seed);
INSTAR_API uint64_t instar_random_bits(instar_engine *engine);
INSTAR_API double instar_random_unit(instar_engine *engine); /* at least 0, below 1 */
/* From `low` to `high`, both included. */
INSTAR_API int64_t instar_random_between(instar_engine *engine, int64_t low, int64_t high);

/* All scenes, the clock, the generators and the systems' states at one moment. It belongs to the
 * engine that took it, and shares with that engine's other snapshots what has not changed.
 *
 * A data pointer counts as a write when it is handed out. Do not write through one after a snapshot
 * has been taken or restored, which the history does in every tick: ask for it again. */
typedef struct instar_snapshot instar_snapshot;

/* Taking and restoring are refused inside a callback or a loop. NULL on failure. */
INSTAR_API instar_snapshot *instar_snapshot_take(instar_engine *engine);

/* Runs no callback, and on failure changes nothing. Rows of a schema that has been replaced since
 * are migrated. Handles made after the snapshot will be made again, perhaps for something else. */
INSTAR_API bool instar_snapshot_restore(instar_engine *engine, const instar_snapshot *snapshot);

/* NULL is allowed. The engine destroys those that are left. */
INSTAR_API void instar_snapshot_destroy(instar_engine *engine, instar_snapshot *snapshot);

/* For debugging: false, with an error that names the component, if a row has been written through a
 * pointer from before the latest snapshot or restore. It reads every row. */
INSTAR_API bool instar_snapshot_check_writes(instar_engine *engine);

/* Goes up with each restore, so that a host can tell when to drop the handles that it keeps. */
INSTAR_API uint64_t instar_engine_restore_count(const instar_engine *engine);

/* A hash of the state. It does not depend on addresses, padding or the order of registration. */
INSTAR_API uint64_t instar_engine_checksum(const instar_engine *engine);

#ifdef __cplusplus
}
#endif

#endif
