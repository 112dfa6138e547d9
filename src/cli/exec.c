/* `instar exec`: runs one test script. */
#include "cli/game.h"
#include "edit/paths.h"

#include <instar/object.h>

/* The script's name is its path within the project, so that `require` works from where it stands.
 * One from elsewhere stands at the project's root. */
static const char *script_name(const char *file, const char *project,
                               char real_file[PLATFORM_PATH_SIZE]) {
    char root[PLATFORM_PATH_SIZE];
    const char *within = NULL;
    if (project && platform_real_path(project, root, NULL) &&
        platform_real_path(file, real_file, NULL)) {
        within = path_within(root, real_file);
    }
    const char *slash = strrchr(file, '/');
    const char *last_part = slash ? slash + 1 : file;
    return within ? within : last_part;
}

static bool exec_in(const game *opened, const arguments *given, const text_buffer *source,
                    console *output) {
    size_t failed = instar_project_get_status(opened->project).failed_scripts;
    if (failed > 0) {
        console_log(output, INSTAR_LOG_ERROR,
                    "%s was not run, since %zu of the project's scripts did not load",
                    given->operand, failed);
        return false;
    }
    char real_file[PLATFORM_PATH_SIZE];
    return instar_scene_create(opened->engine, "main").id != 0 &&
           instar_script_exec(opened->engine,
                              script_name(given->operand, given->project, real_file),
                              text_buffer_text(source), source->length);
}

static bool exec_source(const arguments *given, const text_buffer *source, console *output) {
    char folder[PLATFORM_PATH_SIZE];
    path_folder_of(given->operand, folder);
    instar_project_desc desc = {
        .folder = given->project ? given->project : folder,
        .content = given->project ? INSTAR_PROJECT_SCRIPTS : INSTAR_PROJECT_ON_DEMAND,
    };
    game opened;
    if (!game_open(&opened, &desc, given, output)) {
        return false;
    }
    bool has_passed = exec_in(&opened, given, source, output);
    game_close(&opened); /* a test may well make callbacks fail on purpose */
    return has_passed;
}

static exit_code exec(const arguments *given, console *output) {
    text_buffer source = {.allocator = &(instar_allocator){0}};
    platform_error error;
    bool has_passed = false;
    if (platform_read_file(given->operand, INSTAR_MAX_SCRIPT_FILE_BYTES, &source, &error)) {
        has_passed = exec_source(given, &source, output);
    } else {
        console_log(output, INSTAR_LOG_ERROR, "cannot read %s: %s", given->operand, error.text);
    }
    text_buffer_free(&source);
    return has_passed ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    {"--project", "DIR", "load this project's settings and scripts first", FLAG_TEXT,
     offsetof(arguments, project)},
    SEED_FLAG,
    NO_JIT_FLAG,
};

const command exec_command = {
    .name = "exec",
    .operand_name = "FILE",
    .operand_meaning = "the script to run",
    .summary = "run one script, such as a test, in an empty scene",
    .details = "Runs one script against a fresh engine with an empty scene. The script may touch\n"
               "the scene, and drives the engine through `Host`. An uncaught error exits with 1.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = exec,
};
