/* Opening and saving the project's scene. */
#include "edit/editor_state.h"

#include "edit/project.h"
#include "files/scene_format.h"

#include <instar/object.h>
#include <instar/scene_file.h>

static const char *const scene_endings[] = {".scene.json", ".prefab.json"};

/* Whoever opened the project chose its scene's file, so that may have any name. */
static const char *const current_endings[] = {"", NULL};

instar_scene editor_scene(const instar_editor *editor) {
    instar_scene scene = instar_project_get_status(editor->desc.project).scene;
    return scene.id != 0 ? scene : instar_engine_active_scene(editor->engine);
}

/* The project has the path as it was given, and neither the file nor its folder need exist. */
void editor_name_scene(instar_editor *editor) {
    const char *path = editor->desc.project ? project_scene_path(editor->desc.project) : "";
    char folder[PLATFORM_PATH_SIZE];
    char real[PLATFORM_PATH_SIZE];
    editor->scene_path[0] = '\0';
    for (size_t end = strlen(path) + 1; path[0] != '\0' && end-- > 0;) {
        if (end > 0 && path[end - 1] != '/') {
            continue;
        }
        (void)snprintf(folder, sizeof folder, "%.*s.", (int)end, path);
        const char *below = platform_real_path(folder, real, NULL)
                                ? path_within(project_root(editor->desc.project), real)
                                : NULL;
        if (below) {
            path_join(editor->scene_path, below, path + end);
            return;
        }
    }
}

void editor_reload_scene(instar_editor *editor) {
    char path[PLATFORM_PATH_SIZE];
    file_status status;
    if (path_join(path, "", project_scene_path(editor->desc.project)) && path[0] != '\0' &&
        platform_file_status(path, &status, NULL)) {
        project_open_scene(editor->desc.project, path);
    }
}

static bool enter_with_file(instar_editor *editor, const char *action, const char *given,
                            project_path *file) {
    if (!editor_enter(editor, action) || !editor_check_editing(editor, action)) {
        return false;
    }
    if (!given && editor->desc.project && editor->scene_path[0] == '\0') {
        return engine_fail(editor->engine, INSTAR_ERROR_ARGUMENT,
                           "cannot %s: it has no file inside the project; give a path", action);
    }
    bool is_current = !given || strcmp(given, editor->scene_path) == 0;
    return editor_locate(
        editor, action, given ? given : editor->scene_path,
        is_current && editor->scene_path[0] != '\0' ? current_endings : scene_endings, file);
}

static void adopt(instar_editor *editor, const project_path *file) {
    memcpy(editor->scene_path, file->name, sizeof editor->scene_path);
    editor->saved_state = editor->edits.state;
    editor->revision++;
}

static bool create_empty(instar_editor *editor, const char *action, const project_path *file) {
    static const char text[] = "{\n  \"format\": \"" SCENE_FORMAT_NAME "\",\n"
                               "  \"version\": 1,\n  \"objects\": []\n}\n";
    return editor_write_file(editor, action, file, (instar_text){text, sizeof text - 1});
}

bool instar_editor_open_scene(instar_editor *editor, const char *path, uint32_t flags) {
    static const char action[] = "open the scene";
    project_path file = {0};
    if (!enter_with_file(editor, action, path, &file)) {
        return false;
    }
    if (editor->edits.state != editor->saved_state && !(flags & INSTAR_FILE_DISCARD_EDITS)) {
        return engine_fail(editor->engine, INSTAR_ERROR_REFUSED,
                           "cannot %s \"%s\": there are unsaved edits; save them, or ask to "
                           "discard them",
                           action, file.name);
    }
    if (!file.exists && !(flags & INSTAR_FILE_CREATE)) {
        return engine_fail(editor->engine, INSTAR_ERROR_FILE,
                           "cannot %s \"%s\": there is no such file", action, file.name);
    }
    if ((!file.exists && !create_empty(editor, action, &file)) ||
        !project_open_scene(editor->desc.project, file.real)) {
        return false;
    }
    undo_stack_clear(&editor->edits);
    adopt(editor, &file);
    return true;
}

static bool is_scenes_own(const instar_editor *editor, const project_path *file) {
    char real[PLATFORM_PATH_SIZE];
    return platform_real_path(project_scene_path(editor->desc.project), real, NULL) &&
           strcmp(real, file->real) == 0;
}

static bool check_nothing_is_lost(instar_editor *editor, const project_path *file) {
    bool is_own = file->exists && is_scenes_own(editor, file);
    if (!file->exists || (is_own && !project_scene_differs_on_disk(editor->desc.project))) {
        return true;
    }
    return engine_fail(editor->engine, INSTAR_ERROR_REFUSED,
                       "cannot save the scene \"%s\": %s; ask to overwrite it, or save under "
                       "another name",
                       file->name,
                       is_own ? "the file has changed on disk, and holds what has not been loaded"
                              : "there is such a file already");
}

bool instar_editor_save_scene(instar_editor *editor, const char *path, uint32_t flags) {
    static const char action[] = "save the scene";
    project_path file = {0};
    if (!enter_with_file(editor, action, path, &file)) {
        return false;
    }
    size_t length = 0;
    char *text = instar_scene_save_text(editor->engine, editor_scene(editor), &length);
    bool is_saved = text &&
                    ((flags & INSTAR_FILE_OVERWRITE) || check_nothing_is_lost(editor, &file)) &&
                    editor_write_file(editor, action, &file, (instar_text){text, length});
    if (is_saved) {
        project_note_saved(editor->desc.project, file.real, (instar_text){text, length});
        adopt(editor, &file);
    }
    instar_free(editor->engine, text);
    return is_saved;
}
