/* The parts of an editor, and the check that its public functions begin with. */
#ifndef INSTAR_EDIT_EDITOR_STATE_H
#define INSTAR_EDIT_EDITOR_STATE_H

#include "edit/edit_prefabs.h"
#include "edit/kept_values.h"
#include "edit/log_ring.h"
#include "edit/paths.h"
#include "edit/timings.h"

#include <instar/sim.h>

typedef struct open_batch {
    bool is_open;
    transaction work;
    char label[EDIT_LABEL_SIZE]; /* of its first edit */
    instar_edit_action action;   /* likewise */
    override_choice choice;      /* if that is a revert or an apply */
    uint32_t count;
} open_batch;

typedef struct play_session {
    instar_snapshot *snapshot; /* NULL while editing */
    bool is_paused;
    bool began_unseen; /* `Awake` had run before the snapshot was taken */
    bool owns_history;
    undo_stack edits;
    kept_values kept;
} play_session;

struct instar_editor {
    instar_engine *engine;
    instar_editor_desc desc;
    bool owns_project;
    id_source ids;
    uint64_t revision;
    uint64_t types_version, reload_count; /* as they were last seen */

    undo_stack edits;
    uint64_t saved_state; /* of `edits` */
    open_batch batch;
    play_session play;
    log_ring log;
    timings timings;

    char scene_path[PLATFORM_PATH_SIZE];
    ARRAY(const char *) script_names; /* empty until they are asked for */
    uint64_t script_names_scan;
    ARRAY(instar_type) migrated;
};

/* Refuses a call inside a callback, a loop or an open batch, and catches up with what the host has
 * done meanwhile. It takes a NULL editor. */
bool editor_enter(instar_editor *editor, const char *action);

/* Follows reloads of scripts and files. */
void editor_catch_up(instar_editor *editor);

/* Reports "cannot <action>: <why>", and returns false. */
bool editor_fail(const instar_editor *editor, const char *action, const reason *why);

static inline undo_stack *editor_current_edits(instar_editor *editor) {
    return editor->play.snapshot ? &editor->play.edits : &editor->edits;
}

/* editor_play.c. Begins or ends the session if the host has changed the engine's mode. */
bool editor_follow_mode(instar_editor *editor);
void editor_end_session(instar_editor *editor);
bool editor_check_editing(const instar_editor *editor, const char *action);

/* editor_files.c. Finds a file of the project whose name has one of two endings. The
 * second may be NULL. */
bool editor_locate(instar_editor *editor, const char *action, const char *given,
                   const char *const endings[2], project_path *path);
bool editor_fail_at_file(const instar_editor *editor, const char *action, const char *name,
                         const platform_error *error);
bool editor_write_file(instar_editor *editor, const char *action, const project_path *path,
                       instar_text text);

/* editor_scene.c. Sets `scene_path` from the project. */
void editor_name_scene(instar_editor *editor);
/* Loads its file again, if it has one. */
void editor_reload_scene(instar_editor *editor);
instar_scene editor_scene(const instar_editor *editor);

#endif
