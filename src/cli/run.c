/* `instar run`: plays a project, in real time with hot reload, or flat out for some ticks. */
#include "cli/frame_meter.h"
#include "cli/game.h"
#include "cli/inspection.h"
#include "cli/profile.h"
#include "cli/real_time.h"
#include "cli/saving.h"
#include "edit/paths.h"

#include <instar/recording.h>
#include <instar/save.h>
#include <instar/sim.h>
#include <inttypes.h>

#define PAUSED_POLL_SECONDS 0.005

typedef struct run {
    const arguments *given;
    console *output;
    game opened;
    inspection inspected;
    profile measured;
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
    uint64_t left = current->given->ticks.value;
    while (left > 0 && !current->output->is_stop_requested) {
        if (current->inspected.inspector &&
            !inspection_poll(&current->inspected, &current->opened)) {
            platform_sleep(PAUSED_POLL_SECONDS);
            continue;
        }
        left--;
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
        bool plays = inspection_poll(&current->inspected, &current->opened);
        double seconds = real_time_begin_frame(&clock);
        if (plays && has_scene(current) && !instar_engine_advance(engine, seconds)) {
            return false;
        }
        double end = platform_clock();
        frame_meter_add(&current->meter, engine, end - clock.frame_began_at);
        show_status(current, end);
        platform_sleep(real_time_until_next_frame(&clock));
    }
    return true;
}

/* A scene in the project goes by its path there, so that the recording plays from anywhere. */
static const char *name_scene(const arguments *given, char real[PLATFORM_PATH_SIZE]) {
    char root[PLATFORM_PATH_SIZE];
    if (!given->scene || !platform_real_path(given->scene, real, NULL) ||
        !platform_real_path(given->operand, root, NULL)) {
        return given->scene;
    }
    const char *within = path_within(root, real);
    return within ? within : real;
}

static bool start_recording(const run *current) {
    const arguments *given = current->given;
    char scene[PLATFORM_PATH_SIZE];
    return !given->record ||
           instar_recording_start(current->opened.engine,
                                  &(instar_recording_desc){
                                      .path = given->record,
                                      .omits_world = !given->resume,
                                      .seed = current->opened.seed,
                                      .scene = given->resume ? NULL : name_scene(given, scene),
                                      /* Flat out there is no frame rate to keep. */
                                      .check_interval = given->ticks.is_given ? 1 : 0,
                                  });
}

static bool stop_recording(const run *current) {
    const char *path = current->given->record;
    bool is_whole = !path || instar_recording_stop(current->opened.engine);
    if (path && is_whole) {
        console_log(current->output, INSTAR_LOG_INFO, "recorded %s", path);
    }
    return is_whole;
}

/* An editor begins its play after the load, so that a stop returns to the saved world. */
static bool resume(run *current) {
    instar_engine *engine = current->opened.engine;
    instar_editor *editor = current->opened.editor;
    const char *path = current->given->resume;
    if (!path) {
        return true;
    }
    if ((editor && !instar_editor_stop(editor)) || !instar_game_load_file(engine, path) ||
        (editor && !instar_editor_play(editor))) {
        return false;
    }
    current->meter.first_tick = instar_engine_time(engine).tick;
    console_log(current->output, INSTAR_LOG_INFO, "resumed %s at tick %" PRIu64, path,
                current->meter.first_tick);
    return true;
}

static bool fail_without_scene(const run *current) {
    console_log(current->output, INSTAR_LOG_ERROR, "the scene did not load, so nothing was %s",
                current->given->save ? "run or saved" : "run");
    return false;
}

static bool play(run *current) {
    bool is_flat_out = current->given->ticks.is_given;
    if (is_flat_out && !has_scene(current)) {
        return fail_without_scene(current);
    }
    if (!resume(current) ||
        !inspection_start(&current->inspected, &current->opened, current->given, 0) ||
        !start_recording(current)) {
        return false;
    }
    profile_start(&current->measured, &current->opened, current->given);
    bool has_run = is_flat_out ? run_flat_out(current) : run_in_real_time(current);
    profile_finish(&current->measured, current->given);
    has_run &= stop_recording(current);
    if (!has_scene(current)) {
        return fail_without_scene(current);
    }
    bool is_saved = saving_write(current->opened.engine, current->given->save, current->output);
    uint64_t sounds = current->opened.sounds_played;
    if (sounds > 0) {
        console_print(current->output, "played %" PRIu64 " sound%s", sounds,
                      sounds == 1 ? "" : "s");
    }
    frame_meter_summarise(&current->meter, current->opened.engine, current->output);
    /* In real time, mistakes come and go while the game is being written. */
    return (!is_flat_out || game_check_scripts(&current->opened)) && has_run && is_saved;
}

static bool check_usage(const arguments *given, console *output) {
    if (given->resume && (given->scene || given->seed.is_given)) {
        console_log(output, INSTAR_LOG_WARNING,
                    "a resumed game has its own scenes and random numbers, whatever %s says",
                    given->scene ? "--scene" : "--seed");
    }
    return saving_check_apart(given->record, given->resume, "the save game to resume", output) &&
           saving_check_apart(given->save, given->record, "the recording", output);
}

static exit_code run_project(const arguments *given, console *output) {
    if (!check_usage(given, output)) {
        return EXIT_CODE_USAGE;
    }
    if (!saving_check_path(given->save, output)) {
        return EXIT_CODE_FAILURE;
    }
    instar_project_desc desc = {
        .folder = given->operand,
        .content = given->resume ? INSTAR_PROJECT_SCRIPTS : INSTAR_PROJECT_EVERYTHING,
    };
    run current = {.given = given, .output = output};
    platform_catch_stop_requests(&output->is_stop_requested);
    if (!game_open(&current.opened, &desc, given, output)) {
        return EXIT_CODE_FAILURE;
    }
    bool has_succeeded = play(&current);
    inspection_stop(&current.inspected);
    has_succeeded &= game_close(&current.opened) || !given->ticks.is_given;
    return has_succeeded ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    SCENE_FLAG,
    {"--ticks", "N", "run N ticks flat out, and exit with 1 if a script failed", FLAG_NUMBER,
     offsetof(arguments, ticks)},
    SEED_FLAG,
    SAVE_FLAG,
    {"--resume", "FILE", "go on from a save game, in place of the scene", FLAG_TEXT,
     offsetof(arguments, resume)},
    {"--record", "FILE", "record the run, for `instar replay`", FLAG_TEXT,
     offsetof(arguments, record)},
    INSPECT_FLAG,
    PROFILE_FLAG,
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
