/* `instar check`: lists every problem in a project. */
#include "cli/survey.h"

#include <instar/check.h>

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_summary(const survey *work, console *output) {
    instar_project_status status = instar_project_get_status(work->opened.project);
    size_t scripts = status.loaded_scripts + status.failed_scripts;
    size_t scenes = work->files.count - work->prefab_count;
    size_t errors = output->logged[INSTAR_LOG_ERROR];
    size_t warnings = output->logged[INSTAR_LOG_WARNING];
    char verdict[CONSOLE_STATUS_SIZE] = "no problems";
    if (errors + warnings > 0) {
        (void)snprintf(verdict, sizeof verdict, "%zu error%s, %zu warning%s", errors,
                       plural(errors), warnings, plural(warnings));
    }
    console_print(output, "checked %zu script%s, %zu scene%s and %zu prefab%s: %s", scripts,
                  plural(scripts), scenes, plural(scenes), work->prefab_count,
                  plural(work->prefab_count), verdict);
}

static exit_code check(const arguments *given, console *output) {
    survey work;
    if (!survey_open(&work, given, output)) {
        return EXIT_CODE_FAILURE;
    }
    instar_engine_check(work.opened.engine, &(instar_check_desc){.is_strict = given->strict});
    for (size_t i = 0; i < work.files.count; i++) {
        (work.files.items[i].is_prefab ? survey_load_prefab : survey_load)(&work, i);
    }
    print_summary(&work, output);
    survey_close(&work);
    return output->logged[INSTAR_LOG_ERROR] == 0 ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    {"--strict", NULL, "fail on an unknown component, or a field with no description", FLAG_SWITCH,
     offsetof(arguments, strict)},
};

const command check_command = {
    .name = "check",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .summary = "list every problem in a project",
    .details =
        "Reads instar.json, the scripts, the prefabs and the scenes, and logs every problem\n"
        "with its place. Checks each component's descriptions, defaults and limits, and that\n"
        "it comes back from a scene and a snapshot. Runs no callback and changes no file.\n"
        "Exits with 1 if there was an error; warnings alone give 0.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = check,
};
