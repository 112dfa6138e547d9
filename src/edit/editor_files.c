/* The one way from a path that a tool gives to a file of the project. */
#include "edit/editor_state.h"

#include "edit/project.h"

bool editor_fail_at_file(const instar_editor *editor, const char *action, const char *name,
                         const platform_error *error) {
    return engine_fail(editor->engine,
                       error->fault == PLATFORM_FAULT_OUT_OF_MEMORY ? INSTAR_ERROR_OUT_OF_MEMORY
                                                                    : INSTAR_ERROR_FILE,
                       "cannot %s \"%.*s\": %s", action,
                       QUOTED_TEXT(instar_value_string(name).as.text), error->text);
}

static bool has_ending(const char *path, const char *const endings[2]) {
    return path_ends_with(path, endings[0]) || (endings[1] && path_ends_with(path, endings[1]));
}

bool editor_locate(instar_editor *editor, const char *action, const char *given,
                   const char *const endings[2], project_path *path) {
    instar_engine *engine = editor->engine;
    if (!editor->desc.project) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s: no project is open", action);
    }
    if (!engine_check_pointer(engine, given, action, "path")) {
        return false;
    }
    platform_error error = {0};
    if (!path_locate(&engine->allocator, project_root(editor->desc.project), given, path, &error)) {
        return editor_fail_at_file(editor, action, given, &error);
    }
    if (has_ending(path->name, endings) && has_ending(path->real, endings)) {
        return true;
    }
    error = (platform_error){0};
    (void)snprintf(error.text, sizeof error.text, "%s has to end in %s%s%s",
                   has_ending(path->name, endings) ? "what it links to" : "its name", endings[0],
                   endings[1] ? " or " : "", endings[1] ? endings[1] : "");
    return editor_fail_at_file(editor, action, given, &error);
}

bool editor_write_file(instar_editor *editor, const char *action, const project_path *path,
                       instar_text text) {
    char folder[PLATFORM_PATH_SIZE];
    platform_error error;
    path_folder_of(path->real, folder);
    return ((path->has_folder || platform_make_folders(folder, &error)) &&
            platform_replace_file(path->real, text.data, text.length, &error)) ||
           editor_fail_at_file(editor, action, path->name, &error);
}
