/* `instar run`: plays a project, in real time with hot reload, or flat out for some ticks. */
#include "cli/frame_meter.h"
#include "cli/game.h"
#include "cli/real_time.h"
#include "edit/paths.h"

#include <instar/object.h>
#include <instar/scene_file.h>
#include <instar/scene_request.h>
#include <instar/sim.h>
#include <inttypes.h>

typedef struct run {
    const arguments *given;
    console *output;
    game opened;
    frame_meter meter;
} run;

static void show_status(run *current, double now) {
    if (!current->output->is_terminal) {
        return;
    }
    instar_project_status project = instar_project_get_status(current->opened.project);
    const char *figures = project.is_scene_failed
                              ? "waiting until the scene can be loaded"
                              : frame_meter_figures(&current->meter, current->opened.engine, now);
    char line[CONSOLE_STATUS_SIZE];
    if (project.failed_scripts > 0) {
        (void)snprintf(line, sizeof line, "%s | %zu script%s to mend", figures,
                       project.failed_scripts, project.failed_scripts == 1 ? "" : "s");
        figures = line;
    }
    console_show_status(current->output, figures);
}

static bool has_scene(const run *current) {
    return !instar_project_get_status(current->opened.project).is_scene_failed;
}

static bool run_flat_out(run *current) {
    instar_engine *engine = current->opened.engine;
    for (uint64_t left = current->given->ticks.value;
         left > 0 && !current->output->is_stop_requested; left--) {
        double start = platform_clock();
        if (!instar_engine_step(engine)) {
            return false;
        }
        double end = platform_clock();
        frame_meter_add(&current->meter, engine, end - start);
        show_status(current, end);
    }
    return true;
}

static void announce_watching(const run *current) {
    char scripts[PLATFORM_PATH_SIZE];
    if (path_join(scripts, current->given->operand, SCRIPTS_FOLDER)) {
        console_log(current->output, INSTAR_LOG_INFO,
                    "watching %s: save a script there and it reloads; Ctrl-C stops", scripts);
    }
}

/* The clock of the game stands still until there is a scene. */
static bool run_in_real_time(run *current) {
    instar_engine *engine = current->opened.engine;
    announce_watching(current);
    real_time clock = real_time_start(engine);
    while (!current->output->is_stop_requested) {
        instar_project_poll(current->opened.project);
        double seconds = real_time_begin_frame(&clock);
        if (has_scene(current) && !instar_engine_advance(engine, seconds)) {
            return false;
        }
        double end = platform_clock();
        frame_meter_add(&current->meter, engine, end - clock.frame_began_at);
        show_status(current, end);
        platform_sleep(real_time_until_next_frame(&clock));
    }
    return true;
}

static bool save(const run *current) {
    const char *path = current->given->save;
    if (!path) {
        return true;
    }
    instar_scene scene = instar_engine_active_scene(current->opened.engine);
    bool is_saved = instar_scene_save_file(current->opened.engine, scene, path);
    if (is_saved) {
        console_log(current->output, INSTAR_LOG_INFO, "saved %s", path);
    }
    return is_saved;
}

static bool check_scripts(const run *current) {
    size_t not_loaded = instar_project_get_status(current->opened.project).failed_scripts;
    uint64_t errors = instar_script_failure_count(current->opened.engine);
    if (not_loaded > 0) {
        console_log(current->output, INSTAR_LOG_ERROR, "%zu script%s did not load", not_loaded,
                    not_loaded == 1 ? "" : "s");
    }
    if (errors > 0) {
        console_log(current->output, INSTAR_LOG_ERROR, "%" PRIu64 " callback%s raised an error",
                    errors, errors == 1 ? "" : "s");
    }
    uint64_t requests = instar_scene_request_failure_count(current->opened.engine);
    if (requests > 0) {
        console_log(current->output, INSTAR_LOG_ERROR, "%" PRIu64 " change%s of scene failed",
                    requests, requests == 1 ? "" : "s");
    }
    return not_loaded == 0 && errors == 0 && requests == 0;
}

static bool play(run *current) {
    bool is_flat_out = current->given->ticks.is_given;
    bool has_run =
        is_flat_out ? has_scene(current) && run_flat_out(current) : run_in_real_time(current);
    if (!has_scene(current)) {
        console_log(current->output, INSTAR_LOG_ERROR, "the scene did not load, so nothing was %s",
                    current->given->save ? "run or saved" : "run");
        return false;
    }
    bool is_saved = save(current);
    uint64_t sounds = current->opened.sounds_played;
    if (sounds > 0) {
        console_print(current->output, "played %" PRIu64 " sound%s", sounds,
                      sounds == 1 ? "" : "s");
    }
    frame_meter_summarise(&current->meter, current->opened.engine, current->output);
    /* In real time, mistakes come and go while the game is being written. */
    return (!is_flat_out || check_scripts(current)) && has_run && is_saved;
}

/* Finds a mistake in the path now, and not when the game that was to be saved is over. */
static bool check_save_path(const char *path, console *output) {
    char folder[PLATFORM_PATH_SIZE];
    file_status status;
    platform_error error = {.text = "it is a folder"};
    path_folder_of(path, folder);
    if (!platform_file_status(folder, &status, &error) ||
        (platform_file_status(path, &status, NULL) && status.kind == FILE_KIND_FOLDER)) {
        console_log(output, INSTAR_LOG_ERROR, "cannot save to %s: %s", path,
                    error.fault == PLATFORM_FAULT_MISSING ? "its folder does not exist"
                                                          : error.text);
        return false;
    }
    return true;
}

/* People name a scene from where they stand, or from the project. */
static const char *locate_scene(const arguments *given, char in_project[PLATFORM_PATH_SIZE]) {
    file_status status;
    bool is_in_project = given->scene && !platform_file_status(given->scene, &status, NULL) &&
                         path_join(in_project, given->operand, given->scene) &&
                         platform_file_status(in_project, &status, NULL);
    return is_in_project ? in_project : given->scene;
}

static exit_code run_project(const arguments *given, console *output) {
    if (given->save && !path_ends_with(given->save, ".json")) {
        console_log(output, INSTAR_LOG_ERROR,
                    "--save writes a scene, so the name must end in .json, which \"%s\" does not",
                    given->save);
        return EXIT_CODE_USAGE;
    }
    char scene[PLATFORM_PATH_SIZE];
    instar_project_desc desc = {.folder = given->operand, .scene = locate_scene(given, scene)};
    run current = {.given = given, .output = output};
    if (given->save && !check_save_path(given->save, output)) {
        return EXIT_CODE_FAILURE;
    }
    platform_catch_stop_requests(&output->is_stop_requested);
    if (!game_open(&current.opened, &desc, given, output)) {
        return EXIT_CODE_FAILURE;
    }
    bool has_succeeded = play(&current);
    has_succeeded &= game_close(&current.opened) || !given->ticks.is_given;
    return has_succeeded ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    {"--scene", "FILE", "play this scene, in place of the project's own", FLAG_TEXT,
     offsetof(arguments, scene)},
    {"--ticks", "N", "run N ticks flat out, and exit with 1 if a script failed", FLAG_NUMBER,
     offsetof(arguments, ticks)},
    SEED_FLAG,
    {"--save", "FILE", "write the active scene at exit; the name ends in .json", FLAG_TEXT,
     offsetof(arguments, save)},
    NO_JIT_FLAG,
};

const command run_command = {
    .name = "run",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .summary = "play a project, and reload its scripts as they are saved",
    .details = "Plays a project in real time until Ctrl-C. A script that is saved meanwhile is\n"
               "reloaded, and the game keeps its state.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run_project,
};
