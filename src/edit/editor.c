#include "edit/editor_state.h"

#include "edit/edit_batch.h"
#include "edit/project.h"

#include <instar/history.h>

enum {
    DEFAULT_UNDO_BYTES = 256 << 20,
    DEFAULT_LOG_BYTES = 1 << 20,
};

bool editor_fail(const instar_editor *editor, const char *action, const reason *why) {
    return engine_fail(editor->engine, why->code, "cannot %s: %s", action, why->text);
}

/* At once, and not when a step is undone: `was` and `migrate` need only reach one version back. */
void editor_catch_up(instar_editor *editor) {
    uint64_t reload_count = editor->desc.project ? project_reload_count(editor->desc.project) : 0;
    editor->revision += reload_count != editor->reload_count;
    editor->reload_count = reload_count;
    if (editor->types_version != editor->engine->types.version) {
        editor->types_version = editor->engine->types.version;
        editor->revision++;
        undo_stack_migrate(&editor->edits);
        undo_stack_migrate(&editor->play.edits);
        kept_values_migrate(&editor->play.kept);
    }
}

bool editor_enter(instar_editor *editor, const char *action) {
    if (!editor) {
        return false;
    }
    if (editor->batch.is_open) {
        return engine_fail(editor->engine, INSTAR_ERROR_BUSY, "cannot %s: a batch of edits is open",
                           action);
    }
    if (!engine_check_idle(editor->engine, action) || !editor_follow_mode(editor)) {
        return false;
    }
    editor_catch_up(editor);
    return true;
}

/* Two people who edit copies of a scene must not make the same ids, whatever the engine's seed. */
static id_source random_id_source(void) {
    id_source source = {0};
    if (!platform_random_bytes(&source, sizeof source)) {
        double now = platform_clock();
        id_source_stir(&source, &now, sizeof now);
    }
    return source;
}

instar_editor *instar_editor_create(instar_engine *engine, const instar_editor_desc *desc) {
    static const char action[] = "create an editor";
    if (!engine_check_idle(engine, action) || (desc && !ENGINE_CHECK_DESC(engine, desc, action))) {
        return NULL;
    }
    if (log_ring_is_attached(engine)) {
        engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s: the engine has one already", action);
        return NULL;
    }
    if (desc && desc->project && project_engine(desc->project) != engine) {
        engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: the project is another engine's",
                    action);
        return NULL;
    }
    instar_editor_desc filled = desc ? *desc : (instar_editor_desc){0};
    undo_stack edits = {.engine = engine,
                        .budget = filled.undo_bytes != 0 ? filled.undo_bytes : DEFAULT_UNDO_BYTES};
    instar_editor *editor = memory_allocate_zeroed(&engine->allocator, 1, sizeof *editor);
    if (!editor || !log_ring_attach(&editor->log, engine,
                                    filled.log_bytes != 0 ? filled.log_bytes : DEFAULT_LOG_BYTES)) {
        memory_free(&engine->allocator, editor);
        engine_out_of_memory(engine, action);
        return NULL;
    }
    editor->engine = editor->timings.engine = editor->play.kept.engine = engine;
    editor->desc = filled;
    editor->ids = random_id_source();
    editor->edits = editor->play.edits = edits;
    editor_name_scene(editor);
    if (!editor_enter(editor, action)) {
        instar_editor_destroy(editor);
        return NULL;
    }
    return editor;
}

void instar_editor_destroy(instar_editor *editor) {
    if (!editor) {
        return;
    }
    instar_engine *engine = editor->engine;
    if (!engine_check_no_callback(engine, "destroy an editor")) {
        return;
    }
    edit_batch_cancel(editor);
    editor_end_session(editor);
    undo_stack_clear(&editor->edits);
    timings_set(&editor->timings, false);
    if (editor->owns_project) {
        instar_project_close(editor->desc.project);
    }
    log_ring_detach(&editor->log);
    ARRAY_FREE(&engine->allocator, &editor->script_names);
    ARRAY_FREE(&engine->allocator, &editor->migrated);
    memory_free(&engine->allocator, editor);
}

bool instar_editor_open_project(instar_editor *editor, const instar_project_desc *desc) {
    static const char action[] = "open a project";
    if (!editor_enter(editor, action)) {
        return false;
    }
    instar_engine *engine = editor->engine;
    if (editor->desc.project) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s: the editor has one already",
                           action);
    }
    instar_mode mode = engine->mode;
    instar_engine_set_mode(engine, INSTAR_MODE_EDIT);
    editor->desc.project = instar_project_open(engine, desc);
    if (!editor->desc.project) {
        instar_engine_set_mode(engine, mode);
        return false;
    }
    editor->owns_project = true;
    editor->revision++;
    editor_name_scene(editor);
    return mode == INSTAR_MODE_EDIT || instar_editor_play(editor);
}

instar_engine *instar_editor_engine(const instar_editor *editor) {
    return editor ? editor->engine : NULL;
}

instar_project *instar_editor_project(const instar_editor *editor) {
    return editor ? editor->desc.project : NULL;
}

instar_editor_status instar_editor_get_status(instar_editor *editor) {
    if (!editor) {
        return (instar_editor_status){0};
    }
    const undo_stack *edits = editor_current_edits(editor);
    const undo_entry *undo = undo_stack_next(edits, UNDO_BACK);
    const undo_entry *redo = undo_stack_next(edits, UNDO_FORWARD);
    instar_history_range history = instar_history_get_range(editor->engine);
    instar_editor_state playing =
        editor->play.is_paused ? INSTAR_EDITOR_PAUSED : INSTAR_EDITOR_PLAYING;
    return (instar_editor_status){
        .state = editor->engine->mode == INSTAR_MODE_PLAY ? playing : INSTAR_EDITOR_EDITING,
        .undo_count = edits->piles[UNDO_BACK].count,
        .redo_count = edits->piles[UNDO_FORWARD].count,
        .undo_label = undo ? undo->label : NULL,
        .redo_label = redo ? redo->label : NULL,
        .kept_count = kept_values_count(&editor->play.kept),
        .revision = editor->revision,
        .scene = editor_scene(editor),
        .scene_path = editor->scene_path[0] != '\0' ? editor->scene_path : NULL,
        .has_unsaved_edits = editor->edits.state != editor->saved_state,
        .has_history = history.is_on,
        .tick = instar_engine_time(editor->engine).tick,
        .first_tick = history.first_tick,
        .last_tick = history.last_tick,
    };
}

static bool poll(instar_editor *editor, const char *action) {
    if (!editor_enter(editor, action)) {
        return false;
    }
    editor->revision += instar_project_poll(editor->desc.project) > 0;
    editor_catch_up(editor);
    return true;
}

void instar_editor_poll(instar_editor *editor) {
    poll(editor, "look for changed files");
}

/* In edit mode a frame still frees the strings that nothing holds. */
bool instar_editor_advance(instar_editor *editor, double seconds) {
    return poll(editor, "run a frame") &&
           (editor->play.is_paused || instar_engine_advance(editor->engine, seconds));
}

instar_uuid instar_editor_new_id(instar_editor *editor) {
    return editor ? id_source_next(&editor->ids) : (instar_uuid){{0}};
}

bool instar_editor_next_log(const instar_editor *editor, uint64_t after, instar_log_entry *entry) {
    return editor && engine_check_pointer(editor->engine, entry, "read the log", "entry") &&
           log_ring_next(&editor->log, after, entry);
}

uint64_t instar_editor_log_count(const instar_editor *editor) {
    return editor ? editor->log.written : 0;
}

bool instar_editor_set_timing(instar_editor *editor, bool is_on) {
    if (!editor || !engine_check_no_callback(editor->engine, "switch timings")) {
        return false;
    }
    timings_set(&editor->timings, is_on);
    return true;
}

bool instar_editor_timing_at(const instar_editor *editor, size_t index, instar_timing *timing) {
    return editor && engine_check_pointer(editor->engine, timing, "read a timing", "timing") &&
           timings_at(&editor->timings, index, timing);
}
