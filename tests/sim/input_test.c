/* Input, and running frames from their records. */
#include "sim/frames.h"
#include "support/engine_fixture.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_READS = 64,
    FIRE = 1 << 0,
    JUMP = 1 << 1,
};

static const double tick = 1.0 / 60;

typedef struct reads {
    instar_input_command items[MOST_READS];
    size_t count;
} reads;

static reads in_ticks, in_updates;

static void note_command(instar_engine *engine, double seconds, void *user) {
    (void)seconds;
    reads *seen = user;
    assert_true(seen->count < MOST_READS);
    seen->items[seen->count++] = instar_input_get_command(engine, 1);
}

static instar_engine *prepare(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    in_ticks.count = in_updates.count = 0;
    assert_true(instar_input_register_button(
        engine, &(instar_button_desc){.name = "fire", .keys = "Space, X"}));
    assert_true(instar_input_register_button(engine, &(instar_button_desc){.name = "jump"}));
    assert_true(instar_input_register_axis(
        engine, &(instar_axis_desc){
                    .name = "move", .negative_keys = "A,Left", .positive_keys = "D", .range = 0}));
    instar_system_add(engine,
                      &(instar_system_desc){.name = "a", .run = note_command, .user = &in_ticks});
    instar_system_add(engine, &(instar_system_desc){.name = "b",
                                                    .phase = INSTAR_PHASE_UPDATE,
                                                    .run = note_command,
                                                    .user = &in_updates});
    return engine;
}

static void assert_buttons(instar_input_command command, uint64_t held, uint64_t pressed,
                           uint64_t released) {
    assert_int_equal(command.held, held);
    assert_int_equal(command.pressed, pressed);
    assert_int_equal(command.released, released);
}

static void tap_shorter_than_a_tick_shows_once(void **state) {
    instar_engine *engine = prepare(state);
    instar_input_set_button(engine, 1, "fire", true);
    instar_input_set_button(engine, 1, "fire", false);
    instar_input_set_button(engine, 1, "jump", true);
    assert_false(instar_input_held(engine, 1, "jump"));
    instar_engine_advance(engine, 2 * tick);
    assert_buttons(in_ticks.items[0], JUMP, FIRE | JUMP, FIRE);
    assert_buttons(in_ticks.items[1], JUMP, 0, 0);
    assert_buttons(in_updates.items[0], JUMP, FIRE | JUMP, FIRE);
    assert_true(instar_input_pressed(engine, 1, "fire") &&
                instar_input_released(engine, 1, "fire"));
    assert_false(instar_input_held(engine, 1, "fire") ||
                 instar_input_get_command(engine, 2).is_present);
}

static void frame_without_a_tick_keeps_presses_for_the_next(void **state) {
    instar_engine *engine = prepare(state);
    instar_input_set_button(engine, 1, "jump", true);
    instar_engine_step(engine);
    instar_input_set_button(engine, 1, "fire", true);
    instar_input_set_button(engine, 1, "jump", true); /* a key that repeats */
    instar_engine_advance(engine, tick / 2);
    assert_buttons(in_updates.items[1], JUMP, 0, 0);
    instar_engine_advance(engine, tick / 2);
    assert_buttons(in_ticks.items[1], FIRE | JUMP, FIRE, 0);
}

static void keys_work_what_lists_them(void **state) {
    instar_engine *engine = prepare(state);
    instar_input_set_key(engine, 1, "KeyX", true);
    instar_input_set_key(engine, 1, "space", true);
    instar_input_set_key(engine, 1, "X", false);
    instar_input_set_key(engine, 1, "ArrowLeft", true);
    instar_input_set_key(engine, 2, "Q", true);
    instar_engine_step(engine);
    assert_buttons(in_ticks.items[0], FIRE, FIRE, 0);
    assert_true(instar_input_axis(engine, 1, "move") == -1);
    assert_false(instar_input_get_command(engine, 2).is_present);
    instar_input_set_key(engine, 1, "d", true);
    instar_engine_step(engine);
    assert_true(instar_input_axis(engine, 1, "move") == 0);
}

static void leaving_releases_what_was_held(void **state) {
    instar_engine *engine = prepare(state);
    instar_input_set_key(engine, 1, "Space", true);
    instar_input_set_axis(engine, 1, "move", 7);
    instar_engine_step(engine);
    assert_true(in_ticks.items[0].is_present && in_ticks.items[0].axes[0] == 1);
    instar_input_leave(engine, 1);
    instar_engine_step(engine);
    assert_buttons(in_ticks.items[1], 0, 0, FIRE);
    assert_buttons(in_updates.items[1], 0, 0, FIRE);
    assert_true(!in_ticks.items[1].is_present && in_ticks.items[1].axes[0] == 0);
}

static void whole_command_keeps_only_what_is_defined(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = prepare(state);
    instar_input_command command = {.held = UINT64_MAX, .axes = {-5, NAN}, .is_present = true};
    assert_true(instar_input_set_command(engine, 1, &command));
    command.axes[0] = INFINITY;
    assert_refused(fixture, instar_input_set_command(engine, 1, &command), INSTAR_ERROR_VALUE,
                   "\"move\" is not finite");
    instar_engine_step(engine);
    assert_buttons(in_ticks.items[0], FIRE | JUMP, 0, 0);
    assert_true(in_ticks.items[0].axes[0] == -1 && in_ticks.items[0].axes[1] == 0);
}

static void mistakes_are_named(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = prepare(state);
    assert_refused(fixture, instar_input_set_button(engine, 1, "fier", true), INSTAR_ERROR_ARGUMENT,
                   "did you mean \"fire\"");
    assert_refused(fixture, instar_input_held(engine, 1, "move"), INSTAR_ERROR_ARGUMENT,
                   "is an axis, not a button");
    assert_refused(fixture, instar_input_leave(engine, 0), INSTAR_ERROR_ARGUMENT, "no player 0");
    assert_refused(fixture, instar_input_set_axis(engine, 257, "move", 0), INSTAR_ERROR_ARGUMENT,
                   "no player 257");
    assert_refused(fixture,
                   instar_input_register_button(
                       engine, &(instar_button_desc){.name = "x", .keys = "1,2,3,4,5,6,7,8,9"}),
                   INSTAR_ERROR_LIMIT, "at most 8 keys");
    char name[16];
    for (int i = 2; i < INSTAR_MAX_BUTTONS; i++) {
        (void)snprintf(name, sizeof name, "b%d", i);
        assert_true(instar_input_register_button(engine, &(instar_button_desc){.name = name}));
    }
    assert_refused(fixture,
                   instar_input_register_button(engine, &(instar_button_desc){.name = "x"}),
                   INSTAR_ERROR_LIMIT, "at most 64 buttons");
    assert_true(
        instar_input_register_button(engine, &(instar_button_desc){.name = "fire", .keys = "Z"}));
    assert_string_equal(instar_input_button_at(engine, 0).keys, "Z");
    assert_null(instar_input_axis_at(engine, 1).name);
    assert_false(instar_input_set_key(NULL, 1, "Z", true) || instar_input_held(NULL, 1, "fire"));
}

typedef struct tape {
    frame_record frames[MOST_READS];
    player_command commands[MOST_READS];
    size_t frame_count, command_count;
} tape;

static void keep_frame(instar_engine *engine, const frame_record *frame, void *user) {
    (void)engine;
    tape *kept = user;
    kept->frames[kept->frame_count] = *frame;
    kept->frames[kept->frame_count++].commands = kept->commands + kept->command_count;
    for (size_t i = 0; i < frame->command_count; i++) {
        kept->commands[kept->command_count++] = frame->commands[i];
    }
}

static void assert_same_reads(const reads *seen, const reads *expected) {
    assert_int_equal(seen->count, expected->count);
    for (size_t i = 0; i < seen->count; i++) {
        const instar_input_command *command = &expected->items[i];
        assert_buttons(seen->items[i], command->held, command->pressed, command->released);
        assert_true(seen->items[i].axes[0] == command->axes[0]);
        assert_int_equal(seen->items[i].is_present, command->is_present);
    }
}

static void recorded_frames_read_the_same_and_leave_live_input_waiting(void **state) {
    static const double lengths[] = {0.4, 1, 0.3, 3, 0.1, 0.1, 2.2, 1, 0.2, 1.7};
    instar_engine *engine = prepare(state);
    instar_snapshot *start = instar_snapshot_take(engine);
    tape kept = {0};
    frames_listen(engine, LISTENER_RECORDER,
                  (frame_listener){.after_frame = keep_frame, .user = &kept});
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        instar_input_set_button(engine, 1, "fire", i % 3 != 0);
        instar_input_set_axis(engine, 1, "move", (double)i / 10);
        assert_true(i != 6 || instar_input_leave(engine, 1));
        instar_engine_advance(engine, lengths[i] * tick);
    }
    frames_listen(engine, LISTENER_RECORDER, (frame_listener){0});
    reads first_ticks = in_ticks;
    reads first_updates = in_updates;
    instar_time first_time = instar_engine_time(engine);

    in_ticks.count = in_updates.count = 0;
    instar_snapshot_restore(engine, start);
    instar_input_set_button(engine, 1, "jump", true);
    for (size_t i = 0; i < kept.frame_count; i++) {
        frames_run_recorded(engine, &kept.frames[i], 0);
    }
    assert_same_reads(&in_ticks, &first_ticks);
    assert_same_reads(&in_updates, &first_updates);
    instar_time time = instar_engine_time(engine);
    assert_memory_equal(&time, &first_time, sizeof time);
    instar_engine_step(engine);
    assert_true(instar_input_pressed(engine, 1, "jump"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(tap_shorter_than_a_tick_shows_once),
        ENGINE_TEST(frame_without_a_tick_keeps_presses_for_the_next),
        ENGINE_TEST(keys_work_what_lists_them),
        ENGINE_TEST(leaving_releases_what_was_held),
        ENGINE_TEST(whole_command_keeps_only_what_is_defined),
        ENGINE_TEST(mistakes_are_named),
        ENGINE_TEST(recorded_frames_read_the_same_and_leave_live_input_waiting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
