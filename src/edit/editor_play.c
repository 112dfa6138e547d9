/* Play mode: from the snapshot at its start to the return to it, and the history in between. */
#include "edit/editor_state.h"

#include "edit/edit_address.h"
#include "edit/project.h"

#include <instar/history.h>

#include <inttypes.h>

enum {
    HISTORY_BYTES_PER_TICK = 128 << 10, /* a large world is then copied only every few ticks */
};

static bool begin_session(instar_editor *editor) {
    instar_engine *engine = editor->engine;
    play_session *play = &editor->play;
    play->snapshot = instar_snapshot_take(engine);
    if (!play->snapshot) {
        return false;
    }
    play->began_unseen = engine->mode == INSTAR_MODE_PLAY;
    if (editor->desc.project) {
        project_mark(editor->desc.project);
    }
    editor->edits.merge_key = 0;
    editor->revision++;
    instar_engine_set_mode(engine, INSTAR_MODE_PLAY);
    /* Without memory for a history the game still plays, and the log says why it has none. */
    play->owns_history =
        !editor->desc.no_history && !instar_history_get_range(engine).is_on &&
        instar_history_start(engine,
                             &(instar_history_desc){.ticks = editor->desc.history_ticks,
                                                    .bytes_per_tick = HISTORY_BYTES_PER_TICK});
    return true;
}

void editor_end_session(instar_editor *editor) {
    play_session *play = &editor->play;
    if (play->owns_history) {
        instar_history_stop(editor->engine);
    }
    instar_snapshot_destroy(editor->engine, play->snapshot);
    undo_stack_clear(&play->edits);
    kept_values_clear(&play->kept);
    *play = (play_session){.edits = play->edits, .kept = play->kept};
    editor->revision++;
}

bool editor_follow_mode(instar_editor *editor) {
    bool is_playing = editor->engine->mode == INSTAR_MODE_PLAY;
    if (!is_playing && editor->play.snapshot) {
        editor_end_session(editor);
    }
    return !is_playing || editor->play.snapshot || begin_session(editor);
}

bool editor_check_editing(const instar_editor *editor, const char *action) {
    return !editor->play.snapshot ||
           engine_fail(editor->engine, INSTAR_ERROR_BUSY,
                       "cannot %s: the game is playing; stop it first", action);
}

static bool enter_play(instar_editor *editor, const char *action, bool is_paused) {
    if (!editor || !editor_enter(editor, action) ||
        (!editor->play.snapshot && !begin_session(editor))) {
        return false;
    }
    editor->play.is_paused = is_paused;
    return true;
}

bool instar_editor_play(instar_editor *editor) {
    return enter_play(editor, "play", false);
}

bool instar_editor_pause(instar_editor *editor) {
    return enter_play(editor, "pause", true);
}

bool instar_editor_step(instar_editor *editor, uint32_t ticks) {
    if (editor && ticks > INSTAR_MAX_STEP_TICKS) {
        return engine_fail(editor->engine, INSTAR_ERROR_LIMIT,
                           "cannot step: one call runs at most %d ticks", INSTAR_MAX_STEP_TICKS);
    }
    bool is_stepped = enter_play(editor, "step", true);
    for (uint32_t i = 0; is_stepped && i < ticks; i++) {
        is_stepped = instar_engine_step(editor->engine);
    }
    return is_stepped;
}

/* A snapshot that was taken too late is no use for the scene, but its file is. What fails here has
 * been logged, and leaves the snapshot's world. */
static void bring_in_files(instar_editor *editor, bool began_unseen) {
    if (!editor->desc.project) {
        return;
    }
    project_catch_up(editor->desc.project);
    if (began_unseen && editor->edits.state == editor->saved_state) {
        editor_reload_scene(editor);
    }
}

bool instar_editor_stop(instar_editor *editor) {
    if (!editor_enter(editor, "stop")) {
        return false;
    }
    if (!editor->play.snapshot) {
        return true;
    }
    if (!instar_snapshot_restore(editor->engine, editor->play.snapshot)) {
        return false;
    }
    instar_engine_set_mode(editor->engine, INSTAR_MODE_EDIT);
    bring_in_files(editor, editor->play.began_unseen);
    kept_values_apply(&editor->play.kept, &editor->edits);
    editor_end_session(editor);
    return true;
}

static bool keep(instar_editor *editor, transaction *work, const instar_edit *edit) {
    if (!editor->play.snapshot) {
        return refuse(&work->why, INSTAR_ERROR_REFUSED,
                      "the game is not playing, so every value stays anyway");
    }
    component_place place = component_lookup(editor->engine, address_component(work, edit));
    const instar_field_info *field =
        place.type && edit->field ? address_field(work, place.type, edit->field) : NULL;
    if (!place.type || (edit->field && !field)) {
        return false;
    }
    if (field && (field->flags & INSTAR_FIELD_READONLY)) {
        return refuse(&work->why, INSTAR_ERROR_REFUSED, "%s.%s: the field is read-only",
                      type_name(place.type), field->name);
    }
    return kept_values_add(&editor->play.kept, place, field, &work->why);
}

bool instar_editor_keep(instar_editor *editor, const instar_edit *field) {
    static const char action[] = "keep a value";
    if (!editor_enter(editor, action) ||
        !engine_check_pointer(editor->engine, field, action, "field")) {
        return false;
    }
    transaction look = {.engine = editor->engine};
    return keep(editor, &look, field) || editor_fail(editor, action, &look.why);
}

static bool enter_history(instar_editor *editor, const char *action) {
    return editor_enter(editor, action) &&
           ((editor->play.snapshot && instar_history_get_range(editor->engine).is_on) ||
            engine_fail(editor->engine, INSTAR_ERROR_REFUSED, "cannot %s: %s", action,
                        editor->play.snapshot ? "no history is kept"
                                              : "there is a history only during play"));
}

bool instar_editor_seek(instar_editor *editor, uint64_t tick) {
    if (!enter_history(editor, "seek") || !instar_history_seek(editor->engine, tick)) {
        return false;
    }
    editor->play.is_paused = true;
    editor->revision++;
    undo_stack_clear(&editor->play.edits);
    return true;
}

bool instar_editor_replay(instar_editor *editor, uint64_t tick,
                          void (*visit)(instar_engine *engine, void *user), void *user) {
    if (!enter_history(editor, "replay")) {
        return false;
    }
    instar_engine *engine = editor->engine;
    instar_history_range range = instar_history_get_range(engine);
    if (tick < range.current_tick || tick > range.last_tick) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot replay up to tick %" PRIu64 ": the recorded input leads from "
                           "tick %" PRIu64 " to %" PRIu64 "; seek back first",
                           tick, range.current_tick, range.last_tick);
    }
    editor->play.is_paused = true;
    editor->revision++;
    if (editor->desc.project && tick > range.current_tick) {
        project_catch_up(editor->desc.project);
    }
    for (uint64_t next = range.current_tick + 1; next <= tick; next++) {
        if (!instar_history_replay(engine, next)) {
            return false;
        }
        if (visit) {
            engine->seal_depth++;
            visit(engine, user);
            engine->seal_depth--;
        }
    }
    return true;
}
