/* The recent past: a ring of snapshots to seek in and replay from, and the diff of two snapshots.
 */
#ifndef INSTAR_HISTORY_H
#define INSTAR_HISTORY_H

#include <instar/sim.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_HISTORY_TICKS = 1 << 22,
};

/* The oldest ticks go when either limit is passed. The current one is kept whatever its size. */
typedef struct instar_history_desc {
    uint32_t ticks;       /* how far back it reaches: 600 */
    size_t memory_budget; /* in bytes: 256 MiB */
    /* Zero takes a snapshot of every tick. Otherwise one that copies N times this many bytes is the
     * only one of N ticks, up to 32, and a seek to the others replays from it. */
    size_t bytes_per_tick;
    uint64_t reserved[8];
} instar_history_desc;

/* "At tick N" is after that tick, and after the updates that followed it. */
typedef struct instar_history_range {
    bool is_on; /* if not, the rest is zero */
    uint64_t first_tick, current_tick, last_tick;
    /* Later ticks have only their input, since a replay has changed what leads to them. */
    uint64_t last_simulated_tick;
    size_t bytes;
    uint64_t reserved[4];
} instar_history_range;

/* All of these but `instar_history_get_range` are refused inside a callback or a loop. */

/* From now on each tick is kept, with its frame's time and input. NULL gives the defaults. If the
 * history is on already, only the limits change. */
INSTAR_API bool instar_history_start(instar_engine *engine, const instar_history_desc *desc);
INSTAR_API bool instar_history_stop(instar_engine *engine);

/* Forgets all but the present. So does restoring anything but one of the history's own ticks. */
INSTAR_API bool instar_history_clear(instar_engine *engine);

INSTAR_API instar_history_range instar_history_get_range(instar_engine *engine);

/* Restores the world as it was at a tick of the range. Later ticks stay, until a new frame runs or
 * they are abandoned. Past the last simulated tick, it replays to get there. */
INSTAR_API bool instar_history_seek(instar_engine *engine, uint64_t tick);

/* Runs the recorded frames from the current tick up to a later one, under today's code and from the
 * world as it is now. It is a re-simulation, and needs play mode. */
INSTAR_API bool instar_history_replay(instar_engine *engine, uint64_t tick);

/* Forgets the ticks after the current one. */
INSTAR_API bool instar_history_abandon_future(instar_engine *engine);

/* A snapshot of a simulated tick, which the caller destroys. NULL on failure. */
INSTAR_API instar_snapshot *instar_history_snapshot(instar_engine *engine, uint64_t tick);

typedef enum instar_difference_kind {
    INSTAR_DIFFERENCE_FIELD,     /* a value of a component */
    INSTAR_DIFFERENCE_COMPONENT, /* whether it exists, its id, target, progress or place */
    INSTAR_DIFFERENCE_OBJECT,    /* whether it exists, its name, parent, activation or place */
    INSTAR_DIFFERENCE_ENGINE,    /* the clock, a generator, a scene, a timer or a system's state */
} instar_difference_kind;

/* No text is NULL; what does not apply is empty. */
typedef struct instar_difference {
    instar_difference_kind kind;
    instar_uuid object_id;
    const char *object;         /* its name */
    const char *component;      /* the type's name */
    const char *field;          /* such as `hp`, `path[2]` or `bag.gold`; or else what differs */
    const char *first, *second; /* the two values, as text */
    uint64_t reserved[4];
} instar_difference;

typedef struct instar_diff {
    const instar_difference *differences;
    size_t count;     /* that are listed */
    size_t total;     /* that were found; zero if the two hold the same state */
    const char *text; /* a line for each that is listed, and one that counts the rest */
} instar_diff;

/* Compares two snapshots under today's schemas, matching objects and components by id. It lists at
 * most `limit` differences, or 100 if that is zero, and changes nothing. Order and handles are
 * compared only if the contents are the same. NULL on failure. Destroy the result before the
 * engine. */
INSTAR_API instar_diff *instar_snapshot_diff(instar_engine *engine, const instar_snapshot *first,
                                             const instar_snapshot *second, size_t limit);
INSTAR_API void instar_diff_destroy(instar_engine *engine, instar_diff *diff);

#ifdef __cplusplus
}
#endif

#endif
