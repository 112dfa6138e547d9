#include "support/engine_fixture.h"

#include <stdio.h>

enum {
    MOST_TICKS = 64,
    CROWD = 5000,
};

static const double tick_seconds = 1.0 / 60;

typedef struct pilot {
    double position, updates;
} pilot;

typedef struct game {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_type type;
    instar_component pilot;
    double gain; /* stands for the code */
    int resimulated;
    size_t state_size;
    uint64_t checksums[MOST_TICKS];
} game;

static pilot *pilot_of(const game *test) {
    return instar_component_data(test->engine, test->pilot);
}

static void fly(instar_engine *engine, double seconds, void *user) {
    (void)seconds;
    game *test = user;
    pilot_of(test)->position += test->gain * instar_input_axis(engine, 1, "move");
    test->resimulated += instar_engine_is_resimulating(engine);
    instar_random_bits(engine);
}

static void update(instar_engine *engine, double seconds, void *user) {
    pilot_of(user)->updates += seconds * (1 + instar_input_axis(engine, 1, "move"));
}

static int set_up(void **state) {
    static game test;
    memset(&test, 0, sizeof test);
    test.fixture = fixture_create((instar_engine_desc){0});
    test.gain = 1;
    test.engine = test.fixture->engine;
    test.type =
        DEFINE(test.fixture, .name = "pilot", .size = sizeof(pilot), .align = _Alignof(pilot),
               FIELDS({INSTAR_FIELD(pilot, position)}, {INSTAR_FIELD(pilot, updates)}));
    test.pilot = fixture_spawn(test.fixture, "ship", test.type);
    instar_input_register_axis(test.engine, &(instar_axis_desc){.name = "move", .range = 100});
    instar_system_add(test.engine, &(instar_system_desc){.name = "fly", .run = fly, .user = &test});
    instar_system_add(test.engine, &(instar_system_desc){.name = "update",
                                                         .phase = INSTAR_PHASE_UPDATE,
                                                         .run = update,
                                                         .user = &test});
    assert_true(instar_history_start(test.engine, NULL));
    *state = &test;
    return 0;
}

static int tear_down(void **state) {
    fixture_destroy(((game *)*state)->fixture);
    return 0;
}

static uint64_t now(const game *test) {
    return instar_engine_time(test->engine).tick;
}

/* The input of tick N is N. */
static void play(game *test, int ticks) {
    for (; ticks > 0; ticks--) {
        instar_input_set_axis(test->engine, 1, "move", (double)(now(test) + 1));
        assert_true(instar_engine_step(test->engine));
        test->checksums[now(test) % MOST_TICKS] = instar_engine_checksum(test->engine);
    }
}

#define assert_range(test, first, current, last)                                                   \
    do {                                                                                           \
        instar_history_range range = instar_history_get_range((test)->engine);                     \
        assert_int_equal(range.first_tick, (first));                                               \
        assert_int_equal(range.current_tick, (current));                                           \
        assert_int_equal(range.last_tick, (last));                                                 \
        assert_int_equal(now(test), (current));                                                    \
    } while (0)

static void seeks_to_any_tick_and_back(void **state) {
    game *test = *state;
    test->checksums[0] = instar_engine_checksum(test->engine);
    play(test, 10);
    static const uint64_t ticks[] = {3, 9, 0, 10, 5};
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++) {
        assert_true(instar_history_seek(test->engine, ticks[i]));
        assert_range(test, 0, ticks[i], 10);
        assert_int_equal(instar_engine_checksum(test->engine), test->checksums[ticks[i]]);
    }
    assert_int_equal(test->resimulated, 0);
}

static void an_edit_after_the_last_tick_survives_a_look_back(void **state) {
    game *test = *state;
    play(test, 3);
    pilot_of(test)->position = 77;
    assert_true(instar_history_seek(test->engine, 1) && instar_history_seek(test->engine, 3));
    assert_true(pilot_of(test)->position == 77);
}

static void a_live_frame_abandons_the_future(void **state) {
    game *test = *state;
    play(test, 10);
    assert_true(instar_history_seek(test->engine, 6));
    play(test, 1);
    assert_range(test, 0, 7, 7);
    assert_true(instar_history_seek(test->engine, 2) &&
                instar_history_abandon_future(test->engine));
    assert_range(test, 0, 2, 2);
    assert_true(instar_history_clear(test->engine));
    assert_range(test, 2, 2, 2);
    play(test, 2);
    assert_range(test, 2, 4, 4);
}

static void replays_the_same_input_under_new_code(void **state) {
    game *test = *state;
    play(test, 10);
    assert_true(instar_history_seek(test->engine, 4));
    test->gain = 2;
    assert_true(instar_history_replay(test->engine, 6));
    assert_true(pilot_of(test)->position == 10 + 2 * (5 + 6));
    assert_range(test, 0, 6, 10);
    assert_int_equal(instar_history_get_range(test->engine).last_simulated_tick, 6);
    assert_int_equal(test->resimulated, 2);
    assert_false(instar_engine_is_resimulating(test->engine));

    assert_true(instar_history_seek(test->engine, 1) && instar_history_seek(test->engine, 10));
    assert_true(pilot_of(test)->position == 10 + 2 * 45);
    assert_int_equal(test->resimulated, 6);
}

static void a_replay_starts_from_the_world_as_edited(void **state) {
    game *test = *state;
    play(test, 4);
    assert_true(instar_history_seek(test->engine, 2));
    pilot_of(test)->position = 100;
    assert_true(instar_history_replay(test->engine, 4));
    assert_true(pilot_of(test)->position == 107);
    assert_true(instar_history_seek(test->engine, 2));
    assert_true(pilot_of(test)->position == 100);
}

static void an_edit_in_the_past_can_be_kept_across_seeks(void **state) {
    game *test = *state;
    play(test, 4);
    assert_true(instar_history_seek(test->engine, 2));
    pilot_of(test)->position = 100;
    instar_snapshot *edited = instar_snapshot_take(test->engine);
    assert_true(instar_history_seek(test->engine, 4) && instar_history_seek(test->engine, 0));
    assert_true(instar_snapshot_restore(test->engine, edited));
    assert_true(instar_history_replay(test->engine, 4));
    assert_true(pilot_of(test)->position == 107);
}

static void play_uneven_frames(game *test) {
    static const double frames[] = {0.3, 3.1, 0.2, 0.1, 1, 4.5, 0.1, 2, 0.05};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        instar_input_set_axis(test->engine, 1, "move", (double)i + 1);
        assert_true(instar_engine_advance(test->engine, frames[i] * tick_seconds));
    }
}

/* Every tick, one at a time and then all at once, against the snapshots of the first run. */
static void assert_replays_exactly(game *test) {
    uint64_t last = now(test);
    assert_true(instar_history_seek(test->engine, 0));
    instar_snapshot *originals[MOST_TICKS];
    for (uint64_t tick = 0; tick <= last; tick++) {
        originals[tick] = instar_history_snapshot(test->engine, tick);
    }
    for (uint64_t goal = 1; goal <= last + 1; goal++) {
        uint64_t tick = goal <= last ? goal : last;
        assert_true(goal <= last || instar_history_seek(test->engine, 0));
        assert_true(instar_history_replay(test->engine, tick));
        instar_snapshot *again = instar_snapshot_take(test->engine);
        instar_diff *diff = instar_snapshot_diff(test->engine, originals[tick], again, 0);
        assert_string_equal(diff->text, "");
        instar_diff_destroy(test->engine, diff);
    }
}

static void frames_of_any_length_replay_exactly(void **state) {
    game *test = *state;
    play_uneven_frames(test);
    assert_range(test, 0, 11, 11);
    assert_replays_exactly(test);
}

static void play_can_go_on_from_the_middle_of_a_frame(void **state) {
    game *test = *state;
    play_uneven_frames(test);
    assert_true(instar_history_seek(test->engine, 6));
    assert_true(pilot_of(test)->position == 3 * 2 + 5 + 2 * 6);
    play_uneven_frames(test);
    assert_replays_exactly(test);
}

static void keeps_as_many_ticks_as_it_is_told(void **state) {
    game *test = *state;
    play(test, 20);
    assert_true(instar_history_start(test->engine, &(instar_history_desc){.ticks = 5}));
    assert_range(test, 15, 20, 20);
    play(test, 31);
    assert_range(test, 46, 51, 51);
    assert_true(instar_history_seek(test->engine, 46) && instar_history_replay(test->engine, 51));
    assert_int_equal(instar_engine_checksum(test->engine), test->checksums[51]);
}

static size_t bytes_held(const game *test) {
    return instar_history_get_range(test->engine).bytes;
}

static void shares_what_did_not_change_and_keeps_to_its_budget(void **state) {
    game *test = *state;
    for (int i = 0; i < CROWD; i++) {
        fixture_spawn(test->fixture, "bystander", test->type);
    }
    play(test, 1);
    size_t world = bytes_held(test);
    assert_true(world > CROWD * sizeof(pilot));
    play(test, 20);
    size_t each_tick = (bytes_held(test) - world) / 20;
    assert_in_range(each_tick, 1, world / 50);

    instar_history_desc limits = {.memory_budget = world + 10 * each_tick};
    assert_true(instar_history_start(test->engine, &limits));
    play(test, 100);
    instar_history_range held = instar_history_get_range(test->engine);
    assert_true(held.bytes <= limits.memory_budget);
    assert_in_range(held.last_tick - held.first_tick, 9, 12);

    assert_true(instar_history_start(test->engine, &(instar_history_desc){.memory_budget = 1}));
    play(test, 2);
    assert_range(test, 123, 123, 123);
}

/* Each tick changes well over 32 times that. */
static void thin_out(game *test, uint32_t ticks) {
    instar_history_desc limits = {.ticks = ticks, .bytes_per_tick = 8};
    assert_true(instar_history_start(test->engine, &limits));
}

static void a_thinned_history_holds_less_and_still_reaches_every_tick(void **state) {
    game *test = *state;
    play(test, 50);
    size_t every_tick = bytes_held(test);
    assert_true(instar_history_clear(test->engine));
    thin_out(test, 50);
    for (int round = 0; round < 4; round++) {
        play(test, 37);
        pilot_of(test)->position = round;
    }
    play(test, 20);
    assert_true(bytes_held(test) < every_tick / 4);
    instar_history_range held = instar_history_get_range(test->engine);
    assert_in_range(held.last_tick - held.first_tick, 50, 50 + 32);
    for (uint64_t tick = held.last_tick; tick >= held.last_tick - 50; tick--) {
        assert_true(instar_history_seek(test->engine, tick));
        assert_range(test, held.first_tick, tick, held.last_tick);
        assert_int_equal(instar_engine_checksum(test->engine), test->checksums[tick % MOST_TICKS]);
    }
    assert_int_equal(instar_history_get_range(test->engine).last_simulated_tick, held.last_tick);
}

static void a_thinned_history_replays_and_keeps_edits(void **state) {
    game *test = *state;
    thin_out(test, 0);
    play_uneven_frames(test);
    assert_true(instar_history_seek(test->engine, 6));
    play_uneven_frames(test);
    assert_replays_exactly(test);

    assert_true(instar_history_seek(test->engine, 4));
    pilot_of(test)->position = 100;
    instar_snapshot *edited = instar_snapshot_take(test->engine);
    assert_true(instar_history_seek(test->engine, 9) &&
                instar_snapshot_restore(test->engine, edited));
    assert_true(instar_history_replay(test->engine, 6) && instar_history_seek(test->engine, 5));
    assert_true(pilot_of(test)->position == 106);
}

static void frames_without_ticks_keep_to_the_budget(void **state) {
    game *test = *state;
    instar_history_desc limits = {.memory_budget = bytes_held(test) * 4, .bytes_per_tick = 8};
    assert_true(instar_history_start(test->engine, &limits));
    play(test, 5);
    for (int i = 0; i < 5000; i++) {
        assert_true(instar_engine_advance(test->engine, 0));
        assert_true(bytes_held(test) <= limits.memory_budget);
    }
}

static size_t save_growing(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)user;
    uint64_t tick = instar_engine_time(engine).tick;
    size_t size = 9000 + tick % 7 * 500;
    if (size <= capacity) {
        memset(bytes, (int)tick, size);
    }
    return size;
}

static void restore_growing(instar_engine *engine, const void *bytes, size_t size, void *user) {
    uint64_t tick = instar_engine_time(engine).tick;
    assert_int_equal(((const unsigned char *)bytes)[size - 1], tick % 256);
    ((game *)user)->state_size = size;
}

static uint64_t no_checksum(const instar_engine *engine, void *user) {
    (void)engine, (void)user;
    return 0;
}

static void churn(instar_engine *engine, double seconds, void *user) {
    (void)seconds;
    game *test = user;
    instar_object last = instar_object_find(engine, "passing");
    assert_true(last.id == 0 || instar_object_destroy(engine, last));
    fixture_spawn(test->fixture, "passing", test->type);
}

static void a_steady_tick_allocates_nothing(void **state) {
    game *test = *state;
    instar_system_desc system = {.name = "churn",
                                 .run = churn,
                                 .user = test,
                                 .save = save_growing,
                                 .restore = restore_growing,
                                 .checksum = no_checksum};
    assert_true(instar_system_add(test->engine, &system).id);
    assert_true(instar_history_start(test->engine, &(instar_history_desc){.ticks = 30}));
    play(test, 100);
    size_t requests = test->fixture->memory.requests;
    play(test, 2000);
    assert_int_equal(test->fixture->memory.requests, requests);
    assert_true(instar_history_seek(test->engine, 2081));
    assert_int_equal(test->state_size, 9000 + 2081 % 7 * 500);
}

static void stopping_gives_the_memory_back(void **state) {
    game *test = *state;
    play(test, 1);
    instar_snapshot_destroy(test->engine, instar_snapshot_take(test->engine));
    assert_true(instar_history_stop(test->engine));
    size_t blocks = test->fixture->memory.live_blocks;
    assert_true(instar_history_start(test->engine, NULL));
    play(test, 50);
    assert_true(instar_history_stop(test->engine));
    assert_int_equal(test->fixture->memory.live_blocks, blocks);

    instar_snapshot_destroy(test->engine, instar_snapshot_take(test->engine));
    play(test, 1200);
    assert_int_equal(test->fixture->memory.live_blocks, blocks);
}

static void rolling_back_in_every_frame_does_not_keep_old_strings(void **state) {
    game *test = *state;
    instar_object ship = instar_component_object(test->engine, test->pilot);
    assert_true(instar_history_start(test->engine, &(instar_history_desc){.ticks = 8}));
    char name[1000];
    for (int i = 0; i < 3000; i++) {
        (void)snprintf(name, sizeof name, "%0900d", i);
        assert_true(instar_object_set_name(test->engine, ship, name));
        play(test, 2);
        assert_true(instar_history_seek(test->engine, now(test) - 1));
        assert_string_equal(instar_object_name(test->engine, ship), name);
    }
    assert_true(test->fixture->memory.live_blocks < 700);
}

static void follows_a_restore_of_its_own_past_and_forgets_at_any_other(void **state) {
    game *test = *state;
    play(test, 3);
    instar_snapshot *third = instar_snapshot_take(test->engine);
    instar_snapshot *abandoned = NULL;
    for (int round = 0; round < 3; round++) {
        play(test, 4);
        abandoned = abandoned ? abandoned : instar_snapshot_take(test->engine);
        assert_true(instar_snapshot_restore(test->engine, third));
        assert_range(test, 0, 3, 7);
    }
    assert_true(instar_snapshot_restore(test->engine, abandoned));
    assert_range(test, 7, 7, 7);
    play(test, 1);
    assert_range(test, 7, 8, 8);
}

static void starts_again_when_memory_runs_out(void **state) {
    game *test = *state;
    play(test, 3);
    test->fixture->memory.keep_failing = true;
    counting_allocator_fail_nth(&test->fixture->memory, 1);
    play(test, 5);
    assert_true(counting_allocator_recover(&test->fixture->memory));
    assert_int_equal(test->fixture->logged[INSTAR_LOG_WARNING], 1);
    assert_contains(test->fixture->log, "starts again: out of memory");
    play(test, 3);
    assert_true(instar_history_seek(test->engine, 9) && instar_history_replay(test->engine, 11));
    assert_true(pilot_of(test)->position == 66);
}

static void refuses_what_it_cannot_do(void **state) {
    game *test = *state;
    engine_fixture *fixture = test->fixture;
    instar_engine *engine = test->engine;
    play(test, 5);
    assert_refused(fixture, instar_history_seek(engine, 6), INSTAR_ERROR_ARGUMENT,
                   "there is no tick 6 among those kept, which are 0 to 5");
    assert_refused(fixture, instar_history_replay(engine, 2), INSTAR_ERROR_ARGUMENT, "5 to 5");
    assert_refused(fixture, instar_history_snapshot(engine, 6), INSTAR_ERROR_ARGUMENT, "0 to 5");
    assert_refused(fixture,
                   instar_history_start(engine, &(instar_history_desc){.ticks = UINT32_MAX}),
                   INSTAR_ERROR_LIMIT, "the limit is 4194304");
    assert_true(instar_engine_set_mode(engine, INSTAR_MODE_EDIT) && instar_history_seek(engine, 2));
    assert_refused(fixture, instar_history_replay(engine, 3), INSTAR_ERROR_REFUSED, "edit mode");
    assert_true(instar_history_stop(engine));
    assert_refused(fixture, instar_history_seek(engine, 2), INSTAR_ERROR_REFUSED, "history is off");
    assert_false(instar_history_get_range(engine).is_on || instar_history_get_range(NULL).is_on);
    assert_false(instar_history_start(NULL, NULL) || instar_history_stop(NULL) ||
                 instar_history_clear(NULL) || instar_history_seek(NULL, 0) ||
                 instar_history_replay(NULL, 0) || instar_history_abandon_future(NULL) ||
                 instar_history_snapshot(NULL, 0) || instar_snapshot_check_writes(NULL));
}

static void a_write_through_an_old_pointer_is_found(void **state) {
    game *test = *state;
    pilot *kept = pilot_of(test);
    play(test, 1);
    assert_true(instar_snapshot_check_writes(test->engine));
    kept->position = 5;
    assert_refused(test->fixture, instar_snapshot_check_writes(test->engine), INSTAR_ERROR_REFUSED,
                   "\"ship\" pilot was written through a pointer");
}

#define HISTORY_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        HISTORY_TEST(seeks_to_any_tick_and_back),
        HISTORY_TEST(an_edit_after_the_last_tick_survives_a_look_back),
        HISTORY_TEST(a_live_frame_abandons_the_future),
        HISTORY_TEST(replays_the_same_input_under_new_code),
        HISTORY_TEST(a_replay_starts_from_the_world_as_edited),
        HISTORY_TEST(an_edit_in_the_past_can_be_kept_across_seeks),
        HISTORY_TEST(frames_of_any_length_replay_exactly),
        HISTORY_TEST(play_can_go_on_from_the_middle_of_a_frame),
        HISTORY_TEST(keeps_as_many_ticks_as_it_is_told),
        HISTORY_TEST(shares_what_did_not_change_and_keeps_to_its_budget),
        HISTORY_TEST(a_thinned_history_holds_less_and_still_reaches_every_tick),
        HISTORY_TEST(a_thinned_history_replays_and_keeps_edits),
        HISTORY_TEST(frames_without_ticks_keep_to_the_budget),
        HISTORY_TEST(a_steady_tick_allocates_nothing),
        HISTORY_TEST(stopping_gives_the_memory_back),
        HISTORY_TEST(rolling_back_in_every_frame_does_not_keep_old_strings),
        HISTORY_TEST(follows_a_restore_of_its_own_past_and_forgets_at_any_other),
        HISTORY_TEST(starts_again_when_memory_runs_out),
        HISTORY_TEST(refuses_what_it_cannot_do),
        HISTORY_TEST(a_write_through_an_old_pointer_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
