/* tests/cli/farm is a game with every sort of state. It is rolled back, saved and recorded here,
 * and holds a save game and a recording of format version 1, which every later build has to read.
 */
#include "base/array.h"
#include "base/platform.h"
#include "cli/tool_process.h"
#include "support/engine_fixture.h"

#define FARM SOURCE_ROOT "/tests/cli/farm"

static const char farm_folder[] = FARM;

typedef struct farm {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_project *project;
} farm;

static farm open_farm(instar_project_content content) {
    engine_fixture *fixture = fixture_create((instar_engine_desc){.seed = 7});
    instar_engine *engine = fixture->engine;
    assert_true(instar_scene_destroy(engine, fixture->scene));
    instar_project_desc desc = {.folder = FARM, .content = content};
    farm opened = {fixture, engine, instar_project_open(engine, &desc)};
    assert_non_null(opened.project);
    return opened;
}

static void close_farm(farm opened) {
    instar_project_close(opened.project);
    fixture_destroy(opened.fixture);
}

static uint64_t tick_of(farm game) {
    return instar_engine_time(game.engine).tick;
}

/* Frames of none, one or two ticks, none of which passes a multiple of ten. */
static void play_to(farm game, uint64_t tick) {
    while (tick_of(game) < tick) {
        instar_time now = instar_engine_time(game.engine);
        bool is_ringing = now.tick % 10 == 3;
        instar_input_command command = {
            .is_present = true, .pressed = is_ringing, .axes = {is_ringing ? -1 : 0.25F}};
        assert_true(instar_input_set_command(game.engine, 1, &command));
        uint64_t ticks = now.tick % 10 == 9 ? 1 : now.frame % 3;
        assert_true(instar_engine_advance(game.engine, (double)ticks * now.tick_seconds));
    }
}

static double number_of(farm game, const char *type, const char *field) {
    instar_type found = instar_engine_component_type(game.engine, type);
    return fixture_get(game.fixture, instar_engine_singleton(game.engine, found), field).as.number;
}

static size_t count_of(farm game, const char *type) {
    return instar_component_count(game.engine, instar_engine_component_type(game.engine, type));
}

static void game_resumed_at_any_tick_ends_like_one_that_never_stopped(void **state) {
    (void)state;
    farm steady = open_farm(INSTAR_PROJECT_EVERYTHING);
    farm resumed = open_farm(INSTAR_PROJECT_SCRIPTS);
    for (uint64_t tick = 10; tick <= 120; tick += 10) {
        size_t size = 0;
        void *bytes = instar_game_save_bytes(steady.engine, &size);
        close_farm(resumed);
        resumed = open_farm(INSTAR_PROJECT_SCRIPTS);
        assert_true(instar_game_load_bytes(resumed.engine, "slot", bytes, size));
        instar_free(steady.engine, bytes);
        play_to(steady, tick);
        play_to(resumed, tick);
        assert_int_equal(instar_engine_checksum(resumed.engine),
                         instar_engine_checksum(steady.engine));
    }
    assert_contains(resumed.fixture->log, "slot: an error had stopped the system farm.sweep");
    close_farm(steady);
    close_farm(resumed);
}

static void history_seeks_and_replays_to_the_same_worlds(void **state) {
    (void)state;
    farm game = open_farm(INSTAR_PROJECT_EVERYTHING);
    assert_true(instar_history_start(game.engine, NULL));
    uint64_t checksums[10];
    for (size_t i = 0; i < COUNT_OF(checksums); i++) {
        play_to(game, i * 10 + 10);
        checksums[i] = instar_engine_checksum(game.engine);
    }
    for (size_t turn = 0; turn < COUNT_OF(checksums); turn++) {
        size_t i = turn * 7 % COUNT_OF(checksums);
        assert_true(instar_history_seek(game.engine, i * 10 + 10));
        assert_int_equal(instar_engine_checksum(game.engine), checksums[i]);
        assert_true(instar_history_replay(game.engine, 100));
        assert_int_equal(instar_engine_checksum(game.engine), checksums[9]);
    }
    close_farm(game);
}

static void game_stays_in_sync(void **state) {
    /* It fails all the same, for the errors that the game raises on purpose. */
    assert_tool_exits(*state, 1, "synctest", farm_folder, "--ticks", "130");
    assert_contains(tool_output(*state), "in sync for 130 ticks");
}

static void assert_stones_are_whole(farm game) {
    instar_type stone = instar_engine_component_type(game.engine, "farm.stone");
    instar_query query =
        instar_query_create(game.engine, &(instar_query_desc){.terms = {{.type = stone}}});
    uint64_t count = 0;
    for (instar_loop loop = instar_query_begin(game.engine, query); instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++) {
            instar_component each = instar_loop_component(&loop, 0, i);
            instar_value face;
            assert_true(instar_component_get_element(game.engine, each, "faces", 19, &face));
            assert_int_equal(fixture_get(game.fixture, each, "number").as.integer, ++count);
            assert_true(face.as.number == (double)count);
        }
    }
    assert_int_equal(count, 1100);
}

static void version_1_save_game_loads_and_goes_on(void **state) {
    (void)state;
    farm game = open_farm(INSTAR_PROJECT_SCRIPTS);
    instar_engine *engine = game.engine;
    assert_true(instar_game_load_file(engine, FARM "/version_1.save"));
    assert_contains(game.fixture->log, "nothing defines farm.forgotten");
    assert_contains(game.fixture->log, "an error had stopped 1 of farm.clumsy");
    assert_null(strstr(game.fixture->log, "left out"));
    assert_int_equal(tick_of(game), 80);
    assert_stones_are_whole(game);
    assert_int_equal(count_of(game, "farm.animal"), 13);
    assert_int_equal(count_of(game, "farm.follows"), 4);
    assert_int_equal(instar_particle_count(engine), 156);
    assert_true(number_of(game, "farm.ledger", "met") == 2110);
    assert_true(instar_net_has_player(engine, 1));
    assert_string_equal(instar_prefab_name(engine, instar_object_find(engine, "old hen")), "hen");

    double died = number_of(game, "farm.ledger", "died");
    play_to(game, 81);
    assert_false(instar_scene_find(engine, "barn").id); /* its unloading was waiting */
    play_to(game, 100);
    assert_true(number_of(game, "farm.ledger", "died") > died + 1); /* by the saved timers */
    assert_true(number_of(game, "farm.ledger", "joined") == 1);
    assert_true(number_of(game, "farm.ledger", "sweeps") == 30);
    assert_int_equal(count_of(game, "farm.stone"), 1100);
    close_farm(game);
}

static void version_1_recording_plays_to_its_end(void **state) {
    static const char recording[] = FARM "/version_1.recording";
    assert_tool_exits(*state, 0, "replay", farm_folder, recording);
    assert_contains(tool_log(*state), "was recorded by Instar 0.1.0-pre, and this is ");
    assert_contains(tool_output(*state), "bells 10, joined 1, sweeps 30\nran 100 ticks");
}

/* A world that starts otherwise stands in for a release that plays or hashes differently. */
static void recording_of_another_release_plays_on_past_a_difference(void **state) {
    static const char recording[] = FARM "/version_1.recording";
    const instar_allocator allocator = {0};
    text_buffer script = {.allocator = &allocator};
    assert_true(platform_read_file(FARM "/scripts/farm.luau", SIZE_MAX, &script, NULL));
    scratch_write("empty/scripts/farm.luau", text_buffer_text(&script));
    text_buffer_free(&script);
    assert_tool_exits(*state, 0, "replay", "empty", recording);
    assert_contains(tool_output(*state), "ran 100 ticks");
    assert_contains(tool_output(*state), "first differs from the recording at tick 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(game_resumed_at_any_tick_ends_like_one_that_never_stopped),
        cmocka_unit_test(history_seeks_and_replays_to_the_same_worlds),
        TOOL_TEST(game_stays_in_sync),
        cmocka_unit_test(version_1_save_game_loads_and_goes_on),
        TOOL_TEST(version_1_recording_plays_to_its_end),
        TOOL_TEST(recording_of_another_release_plays_on_past_a_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
