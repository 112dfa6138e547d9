/* `instar synctest`: finds the first tick that plays differently after a rollback. */
#include "base/array.h"
#include "base/platform.h"
#include "cli/frame_meter.h"
#include "cli/game.h"
#include "core/errors.h"
#include "script/diagnosis.h"

#include <instar/synctest.h>
#include <inttypes.h>

enum {
    DEFAULT_TICKS = 600,
    TICKS_BETWEEN_LOOKS = 36, /* at the terminal: one rollback of each length */
};

static void report(game *opened, const instar_desync *found) {
    console *output = opened->output;
    console_print(output,
                  "desync at tick %" PRIu64 ", the first run against the second:", found->tick);
    game_print_indented(opened, found->diff->text);
    text_buffer changes = {.allocator = engine_allocator(opened->engine)};
    diagnosis_list(opened->engine, DIAGNOSIS_HIDDEN_STATE, &changes);
    if (changes.length > 0) {
        console_print(output, "The likely cause is state that a script keeps outside its "
                              "components, where a rollback does not reach:");
        game_print_indented(opened, text_buffer_text(&changes));
        console_print(output, "Keep it in a field, of a singleton if it belongs to no object.");
    } else {
        console_print(output, "The likely cause is state outside the components, such as a "
                              "script's upvalue or global, or a write that depends on "
                              "Time.isResimulating.");
    }
    text_buffer_free(&changes);
}

static bool test(game *opened, uint64_t ticks) {
    instar_engine *engine = opened->engine;
    frame_meter meter = {0};
    instar_desync found = {0};
    diagnosis_watch(engine, DIAGNOSIS_HIDDEN_STATE);
    while (ticks > 0 && !found.diff && !opened->output->is_stop_requested) {
        uint64_t count = ticks < TICKS_BETWEEN_LOOKS ? ticks : TICKS_BETWEEN_LOOKS;
        double start = platform_clock();
        if (!instar_engine_synctest(engine, count, &found)) {
            return false;
        }
        double end = platform_clock();
        frame_meter_add(&meter, engine, end - start);
        console_show_status(opened->output, frame_meter_figures(&meter, engine, end));
        ticks -= count;
    }
    if (found.diff) {
        report(opened, &found);
        instar_diff_destroy(engine, found.diff);
        return false;
    }
    console_print(opened->output, "in sync for %" PRIu64 " ticks, each simulated twice",
                  instar_engine_time(engine).tick);
    return true;
}

static exit_code run_synctest(const arguments *given, console *output) {
    game opened;
    platform_catch_stop_requests(&output->is_stop_requested);
    if (!game_open(&opened, &(instar_project_desc){.folder = given->operand}, given, output)) {
        return EXIT_CODE_FAILURE;
    }
    opened.prints_once = true;
    bool has_passed = game_check_scene(&opened) && game_check_scripts(&opened) &&
                      test(&opened, given->ticks.is_given ? given->ticks.value : DEFAULT_TICKS) &&
                      game_check_scripts(&opened);
    has_passed &= game_close(&opened);
    return has_passed ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    SCENE_FLAG,
    {"--ticks", "N", "test N ticks, in place of 600", FLAG_NUMBER, offsetof(arguments, ticks)},
    SEED_FLAG,
    NO_JIT_FLAG,
};

const command synctest_command = {
    .name = "synctest",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .summary = "check that a project plays the same after a rollback",
    .details = "Plays a project flat out with made-up input. Every few ticks it rolls back and\n"
               "simulates them again. At the first difference it shows what differs, and exits\n"
               "with 1.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run_synctest,
};
