/* What a level editor, the inspector and an agent work through: edits with undo, play mode, the
 * project's files, the log, and timings. Present when the library is built with INSTAR_SCRIPT.
 *
 * Call these between frames, on the engine's thread. After a failure nothing has changed, and
 * instar_last_error says why. */
#ifndef INSTAR_EDITOR_H
#define INSTAR_EDITOR_H

#include <instar/edit.h>
#include <instar/project.h>
#include <instar/schema.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_STEP_TICKS = 1000000,
    INSTAR_MAX_LOG_ENTRY_BYTES = 16384, /* a longer message is cut */
    INSTAR_TIMING_FRAMES = 240,
};

typedef struct instar_editor instar_editor;

/* Zeroed members mean the default. */
typedef struct instar_editor_desc {
    instar_project *project; /* one that is open already, and outlives the editor */
    size_t undo_bytes;       /* 256 MiB; the oldest steps go first, and the latest always stays */
    size_t log_bytes;        /* 1 MiB */
    uint32_t history_ticks;  /* 600, kept while playing */
    bool no_history;
    uint64_t reserved[16];
} instar_editor_desc;

typedef enum instar_editor_state {
    INSTAR_EDITOR_EDITING,
    INSTAR_EDITOR_PLAYING,
    INSTAR_EDITOR_PAUSED,
} instar_editor_state;

/* Its text is valid until the editor is next called to change something. */
typedef struct instar_editor_status {
    instar_editor_state state;
    size_t undo_count, redo_count;       /* in play, of the edits made since it began */
    const char *undo_label, *redo_label; /* NULL if there is no such step */
    size_t kept_count;                   /* fields that will keep their value at the next stop */
    uint64_t revision; /* goes up with each edit, undo, redo, stop, seek, reload and opening */

    instar_scene scene;     /* the one that is saved */
    const char *scene_path; /* within the project; NULL if there is no file yet */
    bool has_unsaved_edits;

    bool has_history;
    uint64_t tick, first_tick, last_tick; /* now, and how far a seek can go */
    uint64_t reserved[8];
} instar_editor_status;

/* `desc` may be NULL. An engine has one editor at most, and keeps its mode. NULL on failure. */
INSTAR_API instar_editor *instar_editor_create(instar_engine *engine,
                                               const instar_editor_desc *desc);

/* Leaves the world as it is. Call it before the engine is destroyed. NULL is allowed. */
INSTAR_API void instar_editor_destroy(instar_editor *editor);

/* Opens a project that the editor then owns, so that the log has what went wrong in loading it. If
 * the engine is in play mode, play begins once the scene has loaded, and a stop returns to that. */
INSTAR_API bool instar_editor_open_project(instar_editor *editor, const instar_project_desc *desc);

INSTAR_API instar_engine *instar_editor_engine(const instar_editor *editor);
INSTAR_API instar_project *instar_editor_project(const instar_editor *editor); /* NULL if none */
INSTAR_API instar_editor_status instar_editor_get_status(instar_editor *editor);

/* Takes the place of instar_project_poll and instar_engine_advance in the host's loop. No time
 * passes unless the game is playing. */
INSTAR_API bool instar_editor_advance(instar_editor *editor, double seconds);

/* Only looks for changed files, for a host that lets time pass by instar_editor_step alone. */
INSTAR_API void instar_editor_poll(instar_editor *editor);

/* Edits */

/* One edit as one undo step. Returns the id of the object or component that it made or changed,
 * and none on failure. */
INSTAR_API instar_uuid instar_editor_apply(instar_editor *editor, const instar_edit *edit);

/* All the edits or none, as one undo step. Each sees what those before it did. `validate` sees the
 * outcome of them all, and hooks and callbacks run only once nothing can fail. */
INSTAR_API bool instar_editor_apply_batch(instar_editor *editor, const instar_batch_desc *batch);

/* Both fail if there is no such step. */
INSTAR_API bool instar_editor_undo(instar_editor *editor);
INSTAR_API bool instar_editor_redo(instar_editor *editor);

/* A random id. The engine's own generator is left alone. */
INSTAR_API instar_uuid instar_editor_new_id(instar_editor *editor);

/* Play mode */

/* From editing it takes a snapshot, before any `Awake`, and enters play. From a pause it goes on,
 * with live input, and what a seek had left ahead is dropped. */
INSTAR_API bool instar_editor_play(instar_editor *editor);

/* From editing it enters play, and runs no tick. */
INSTAR_API bool instar_editor_pause(instar_editor *editor);

/* Pauses, and runs frames of one tick each, with live input. */
INSTAR_API bool instar_editor_step(instar_editor *editor, uint32_t ticks);

/* Returns to the snapshot, then brings in what changed on disk meanwhile, and then the kept values,
 * which are one undo step. While editing it does nothing. */
INSTAR_API bool instar_editor_stop(instar_editor *editor);

/* Has the value that a field holds now outlast the stop. The component is named as in an edit, and
 * a NULL `field` keeps all that are not read-only. The action is not read. */
INSTAR_API bool instar_editor_keep(instar_editor *editor, const instar_edit *field);

/* Pauses, and goes to the end of a tick in the history. */
INSTAR_API bool instar_editor_seek(instar_editor *editor, uint64_t tick);

/* After a seek back: runs the recorded input again, under today's scripts, up to the end of `tick`,
 * and stays paused. `visit` may be NULL; it is called after each tick, and may only read. */
INSTAR_API bool instar_editor_replay(instar_editor *editor, uint64_t tick,
                                     void (*visit)(instar_engine *engine, void *user), void *user);

/* Files. A path is relative to the project, and must stay inside it with every link followed. */

enum {
    INSTAR_FILE_DISCARD_EDITS = 1 << 0, /* open, although there are unsaved edits */
    INSTAR_FILE_OVERWRITE = 1 << 1, /* save over a file that holds what the editor has not loaded */
    INSTAR_FILE_CREATE = 1 << 2,    /* open a file that does not exist, by creating an empty one */
};

/* Both need edit mode. A path ends in .scene.json or .prefab.json; NULL is the current file. What a
 * flag would have allowed fails with INSTAR_ERROR_REFUSED. Opening empties the undo history. */
INSTAR_API bool instar_editor_open_scene(instar_editor *editor, const char *path, uint32_t flags);
INSTAR_API bool instar_editor_save_scene(instar_editor *editor, const char *path, uint32_t flags);

/* Writes the object and its descendants as prefabs/NAME.prefab.json. It needs edit mode, is no undo
 * step, and leaves the object as it is. */
INSTAR_API bool instar_editor_save_prefab(instar_editor *editor, instar_uuid object,
                                          const char *name, uint32_t flags);

/* The project's script files, in order of path. NULL after the last. Valid until the next poll. */
INSTAR_API const char *instar_editor_script_at(instar_editor *editor, size_t index);

/* A path ends in .luau or .lua. Free the text with instar_free. `length` may be NULL. */
INSTAR_API char *instar_editor_read_script(instar_editor *editor, const char *path, size_t *length);

/* Valid until the editor is next called. */
typedef struct instar_script_outcome {
    const instar_type *migrated; /* see instar_schema_last_migration */
    size_t migrated_count;
    uint64_t first_log_number; /* the log has what the load said, from this entry on */
    uint64_t reserved[4];
} instar_script_outcome;

/* Loads or reloads the text, and only if that works writes the file, which may be new. `outcome`
 * may be NULL. */
INSTAR_API bool instar_editor_write_script(instar_editor *editor, const char *path,
                                           const char *source, size_t length,
                                           instar_script_outcome *outcome);

/* The log. The host's logger still gets every message. */

typedef enum instar_log_topic {
    INSTAR_TOPIC_GENERAL,
    INSTAR_TOPIC_SCRIPT_ERROR,
    INSTAR_TOPIC_MIGRATION,
} instar_log_topic;

typedef struct instar_log_entry {
    uint64_t number; /* counts from 1 */
    uint64_t tick;
    instar_log_level level;
    instar_log_topic topic;
    const char *text; /* valid until something is next logged */
    uint64_t reserved[4];
} instar_log_entry;

/* The oldest entry that is still held and whose number is above `after`. False if there is none. */
INSTAR_API bool instar_editor_next_log(const instar_editor *editor, uint64_t after,
                                       instar_log_entry *entry);

/* The number of the latest entry, or zero. */
INSTAR_API uint64_t instar_editor_log_count(const instar_editor *editor);

/* Timings. They are off at first, and then cost nothing. */

typedef struct instar_timing {
    const char *name;
    bool is_class;        /* a script class, and otherwise a system */
    const float *seconds; /* all its phases together, for each of the latest frames, oldest first */
    size_t frame_count;   /* the same for all, and at most INSTAR_TIMING_FRAMES */
    uint64_t last_frame;  /* how many frames have been timed in all */
    uint64_t reserved[4];
} instar_timing;

INSTAR_API bool instar_editor_set_timing(instar_editor *editor, bool is_on);

/* False after the last. What it points to is valid until the next frame. */
INSTAR_API bool instar_editor_timing_at(const instar_editor *editor, size_t index,
                                        instar_timing *timing);

#ifdef __cplusplus
}
#endif

#endif
