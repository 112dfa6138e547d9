/* Recording a run's frame times, input and checksums, and playing them again in any process. */
#ifndef INSTAR_RECORDING_H
#define INSTAR_RECORDING_H

#include <instar/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zeroed members mean the default. */
typedef struct instar_recording_desc {
    const char *path;

    /* A recording begins with a save game of the world, unless this is set. Then whoever replays
     * makes the world as the recorded run did, so changes to scenes and to `Awake` take effect. */
    bool omits_world;
    /* Only kept for that: the seed of the engine, and the name of a scene or NULL. */
    uint64_t seed;
    const char *scene;

    /* Ticks from one checksum to the next. The default is one, and more in a large world. */
    uint32_t check_interval;

    /* Whatever changes the world between two frames, such as an edit, a reload or a restore, puts
     * another save game in the recording. Set this if the host makes its changes in a replay too.
     */
    bool ignores_changes_between_frames;
    uint64_t reserved[8];
} instar_recording_desc;

/* Records every frame from now on, one recording at a time. Each tick's input is in the file before
 * the tick runs, so the file replays up to a crash. Refused inside a callback or a loop. */
INSTAR_API bool instar_recording_start(instar_engine *engine, const instar_recording_desc *desc);

/* Finishes and compresses the file. False if it is incomplete: a failure while recording is logged
 * at once, ends the recording there, and leaves the game running. Destroying the engine without
 * this call leaves the file as a crash would. */
INSTAR_API bool instar_recording_stop(instar_engine *engine);

/* A recording that is being played. It needs no engine until it begins. */
typedef struct instar_replay instar_replay;

typedef struct instar_replay_desc {
    const char *path;  /* the file; if `bytes` is set, only a name for messages */
    const void *bytes; /* copied */
    size_t size;
    instar_allocator allocator;
    instar_logger logger; /* hears why it cannot be opened */
    uint64_t reserved[8];
} instar_replay_desc;

typedef struct instar_replay_info {
    bool omits_world;
    uint64_t seed;
    const char *scene; /* NULL if none; valid until the replay is closed */
    double ticks_per_second;
    uint64_t frame_count, tick_count;
    bool is_cut_short; /* the run ended before the recording was stopped */
    /* The instar_version that recorded it; valid until the replay is closed. Any later release
     * plays it, but only this one is sure to get the same checksums. */
    const char *release;
    uint64_t reserved[8];
} instar_replay_info;

typedef struct instar_replay_status {
    uint64_t frames_played, ticks_played;
    bool is_finished;
    bool are_scripts_changed; /* since the end of the recorded run */
    bool has_differed;        /* from a recorded checksum; later ones are not compared */
    uint64_t differing_tick;  /* the first that is known to differ */
    uint64_t earliest_tick;   /* that may differ: the same, if each tick has a checksum */
    uint64_t reserved[8];
} instar_replay_status;

/* Reads and checks the whole recording. NULL on failure. The caller closes it. */
INSTAR_API instar_replay *instar_replay_open(const instar_replay_desc *desc);
INSTAR_API void instar_replay_close(instar_replay *replay);
INSTAR_API instar_replay_info instar_replay_get_info(const instar_replay *replay);

/* Goes to the start, in an engine in play mode that has its scripts, systems, buttons and axes.
 * Loads the recording's world, if it has one, and logs which scripts have changed. */
INSTAR_API bool instar_replay_begin(instar_engine *engine, instar_replay *replay);

/* Runs the next frame, in place of instar_engine_advance. False once the replay is finished, and
 * on failure. A difference is no failure: it shows in the status, and the replay plays on. */
INSTAR_API bool instar_replay_next_frame(instar_engine *engine, instar_replay *replay);

INSTAR_API instar_replay_status instar_replay_get_status(const instar_replay *replay);

#ifdef __cplusplus
}
#endif

#endif
