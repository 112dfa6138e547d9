/* `instar types`: teaches editors the script API and the project's components. */
#include "cli/types.h"

#include "base/embedded.h"
#include "cli/game.h"
#include "edit/paths.h"

#include <instar/definitions.h>
#include <instar/scene_file.h>

extern const embedded_file editor_settings[];

static const char *const definition_paths[] = {
    [INSTAR_DEFINITIONS_LUAU] = "types/instar.d.luau",
    [INSTAR_DEFINITIONS_LUAU_DOCUMENTATION] = "types/instar.docs.json",
    [INSTAR_DEFINITIONS_LUA] = "types/instar.lua",
};

static bool write_file(const char *project, const char *name, const char *text, console *output) {
    char path[PLATFORM_PATH_SIZE];
    char folder[PLATFORM_PATH_SIZE];
    platform_error error = {.text = "the path is too long"};
    if (path_join(path, project, name)) {
        path_folder_of(path, folder);
        if (platform_make_folders(folder, &error) &&
            platform_replace_file(path, text, strlen(text), &error)) {
            console_print(output, "  %s", name);
            return true;
        }
    }
    console_log(output, INSTAR_LOG_ERROR, "cannot write %s in %s: %s", name, project, error.text);
    return false;
}

static bool write_definitions(const game *opened, const char *project, console *output) {
    size_t failed = instar_project_get_status(opened->project).failed_scripts;
    if (failed > 0) {
        console_log(output, INSTAR_LOG_ERROR,
                    "no definitions were written, since %zu of the project's scripts did not load",
                    failed);
        return false;
    }
    bool is_written = true;
    for (size_t format = 0; is_written && format < COUNT_OF(definition_paths); format++) {
        char *text = instar_definitions_text(opened->engine, (instar_definitions_format)format);
        is_written = text && write_file(project, definition_paths[format], text, output);
        instar_free(opened->engine, text);
    }
    return is_written;
}

/* Settings that are there already are the user's. */
static bool write_missing_settings(const char *project, console *output) {
    for (const embedded_file *file = editor_settings; file->path; file++) {
        char path[PLATFORM_PATH_SIZE];
        file_status status;
        bool exists =
            path_join(path, project, file->path) && platform_file_status(path, &status, NULL);
        if (!exists && !write_file(project, file->path, file->data, output)) {
            return false;
        }
    }
    return true;
}

bool types_write(const arguments *given, console *output) {
    /* Without a scene there is no instance, so no callback runs. */
    instar_project_desc desc = {.folder = given->operand, .content = INSTAR_PROJECT_SCRIPTS};
    game opened;
    if (!game_open(&opened, &desc, given, output)) {
        return false;
    }
    bool is_written = write_definitions(&opened, given->operand, output) &&
                      write_missing_settings(given->operand, output);
    game_close(&opened);
    return is_written;
}

static exit_code write_types(const arguments *given, console *output) {
    return types_write(given, output) ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

const command types_command = {
    .name = "types",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .summary = "write definitions for luau-lsp and lua-language-server",
    .details = "Loads the project's scripts, runs no callback, and writes the script API and each\n"
               "component's fields into DIR/types. Adds the editor settings that the project\n"
               "lacks, and lists the files that it wrote.",
    .run = write_types,
};
