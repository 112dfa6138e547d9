/* `instar replay`: plays a recording flat out, and tells whether the game went as it did. */
#include "cli/frame_meter.h"
#include "cli/game.h"
#include "cli/saving.h"
#include "edit/paths.h"

#include <instar/recording.h>
#include <instar/sim.h>
#include <inttypes.h>
#include <string.h>

/* With other scripts a difference is what the user is after, and in another release it proves
 * nothing. Otherwise it is where to look. */
static bool must_stop(const instar_replay *replay) {
    instar_replay_status status = instar_replay_get_status(replay);
    return status.has_differed && !status.are_scripts_changed &&
           strcmp(instar_replay_get_info(replay).release, instar_version()) == 0;
}

static bool play(const game *opened, instar_replay *replay, frame_meter *meter) {
    for (;;) {
        instar_replay_status status = instar_replay_get_status(replay);
        if (status.is_finished || must_stop(replay) || opened->output->is_stop_requested) {
            return true;
        }
        double start = platform_clock();
        if (!instar_replay_next_frame(opened->engine, replay)) {
            return false;
        }
        double end = platform_clock();
        frame_meter_add(meter, opened->engine, end - start);
        console_show_status(opened->output, frame_meter_figures(meter, opened->engine, end));
    }
}

static void report_difference(const instar_replay *replay, console *output) {
    instar_replay_status status = instar_replay_get_status(replay);
    if (status.earliest_tick == status.differing_tick) {
        console_print(output, "the replay first differs from the recording at tick %" PRIu64,
                      status.differing_tick);
    } else {
        console_print(output,
                      "the replay first differs from the recording at a tick from %" PRIu64
                      " to %" PRIu64,
                      status.earliest_tick, status.differing_tick);
    }
    if (must_stop(replay)) {
        console_log(output, INSTAR_LOG_ERROR, "the scripts are the same, so %s",
                    status.frames_played == 0
                        ? "a scene, a prefab, instar.json or Instar itself has changed"
                        : "either a scene, a prefab, instar.json or Instar itself has changed, or "
                          "a script keeps state outside its components; `instar synctest` finds "
                          "that");
    }
}

static bool replay_in(const game *opened, instar_replay *replay, const arguments *given) {
    console *output = opened->output;
    if (!game_check_scene(opened) || !instar_replay_begin(opened->engine, replay)) {
        return false;
    }
    frame_meter meter = {.first_tick = instar_engine_time(opened->engine).tick};
    if (!play(opened, replay, &meter)) {
        return false;
    }
    bool is_saved = saving_write(opened->engine, given->save, output);
    instar_replay_status status = instar_replay_get_status(replay);
    frame_meter_summarise(&meter, opened->engine, output);
    if (status.has_differed) {
        report_difference(replay, output);
    } else {
        console_print(output, "the replay matches the recording%s",
                      status.is_finished ? "" : ", as far as it was played");
    }
    /* An error under the recorded scripts was part of the run. */
    return is_saved && (status.are_scripts_changed ? game_check_scripts(opened)
                                                   : !must_stop(replay) && status.is_finished);
}

static bool open_and_replay(instar_replay *replay, const arguments *given, console *output) {
    instar_replay_info info = instar_replay_get_info(replay);
    if (info.is_cut_short) {
        console_log(output, INSTAR_LOG_WARNING,
                    "%s was cut short, as by a crash or a kill, after %" PRIu64 " tick%s",
                    given->second_operand, info.tick_count, info.tick_count == 1 ? "" : "s");
    }
    arguments as_recorded = *given;
    as_recorded.seed = (optional_number){true, info.seed};
    char scene[PLATFORM_PATH_SIZE];
    bool is_in_project =
        info.scene && info.scene[0] != '/' && path_join(scene, given->operand, info.scene);
    instar_project_desc desc = {
        .folder = given->operand,
        .scene = is_in_project ? scene : info.scene,
        .content = info.omits_world ? INSTAR_PROJECT_EVERYTHING : INSTAR_PROJECT_SCRIPTS,
    };
    game opened;
    if (!game_open(&opened, &desc, &as_recorded, output)) {
        return false;
    }
    bool has_succeeded = replay_in(&opened, replay, given);
    game_close(&opened);
    return has_succeeded;
}

static exit_code replay_project(const arguments *given, console *output) {
    if (!saving_check_apart(given->save, given->second_operand, "the recording", output)) {
        return EXIT_CODE_USAGE;
    }
    if (!saving_check_path(given->save, output)) {
        return EXIT_CODE_FAILURE;
    }
    instar_replay *replay = instar_replay_open(
        &(instar_replay_desc){.path = given->second_operand, .logger = console_logger(output)});
    platform_catch_stop_requests(&output->is_stop_requested);
    bool has_succeeded = replay && open_and_replay(replay, given, output);
    instar_replay_close(replay);
    return has_succeeded ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {SAVE_FLAG, NO_JIT_FLAG};

const command replay_command = {
    .name = "replay",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .second_operand_name = "FILE",
    .second_operand_meaning = "a recording from `instar run --record`",
    .summary = "play a recording again, and find the first tick that differs",
    .details = "Plays a recording flat out and compares its checksums. At the first tick that\n"
               "differs it stops, and exits with 1. If the scripts have changed since, it says\n"
               "so and plays the recorded input to the end.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = replay_project,
};
