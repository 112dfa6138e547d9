#include "files/busy_game.h"

#include "base/array.h"
#include "base/hash.h"
#include "files/blocks.h"
#include "support/scratch_folder.h"

#define PATH "run.recording"

/* Frames of no, one and several ticks, with input from two players. */
static void play_live(const busy_game *game, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        uint64_t chance = hash_mix(instar_engine_time(game->engine).frame + 1);
        assert_true(instar_input_set_button(game->engine, 1, "jump", chance % 3 == 0));
        assert_true(instar_input_set_axis(game->engine, 2, "steer", (double)(chance % 7) / 3 - 1));
        assert_true(instar_engine_advance(game->engine, (double)(chance % 11) / 200));
    }
}

static void start(const busy_game *game, instar_recording_desc desc) {
    desc.path = PATH;
    assert_true(instar_recording_start(game->engine, &desc));
}

static instar_replay *open_recording(void) {
    instar_replay *replay = instar_replay_open(&(instar_replay_desc){.path = PATH});
    assert_non_null(replay);
    return replay;
}

/* Closes the replay. */
static instar_replay_status play_to_end(const busy_game *game, instar_replay *replay) {
    while (instar_replay_next_frame(game->engine, replay)) {
    }
    instar_replay_status status = instar_replay_get_status(replay);
    instar_replay_info info = instar_replay_get_info(replay);
    assert_true(status.is_finished);
    assert_int_equal(status.frames_played, info.frame_count);
    assert_int_equal(status.ticks_played, info.tick_count);
    instar_replay_close(replay);
    return status;
}

static void assert_replays_to(const busy_game *recorded, instar_replay *replay, uint64_t seed) {
    busy_game *game = busy_game_create(seed, true);
    assert_true(instar_replay_begin(game->engine, replay));
    assert_false(play_to_end(game, replay).has_differed);
    assert_same_world(recorded->engine, game->engine);
    assert_string_equal(game->fixture->log, "");
    busy_game_destroy(game);
}

static uint64_t file_size(void) {
    file_status status;
    assert_true(platform_file_status(PATH, &status, NULL));
    return status.size;
}

static void replay_reproduces_frames_and_input_from_the_recorded_world(void **state) {
    (void)state;
    busy_game *game = busy_game_create(1, false);
    play_live(game, 30);
    start(game, (instar_recording_desc){0});
    play_live(game, 200);
    uint64_t journal_size = file_size();
    assert_true(instar_recording_stop(game->engine));
    assert_true(game->tally.jumps > 0 && game->tally.steering > 0);
    assert_true(file_size() < journal_size / 2);
    assert_replays_to(game, open_recording(), 99);
    busy_game_destroy(game);
}

static void replay_without_a_world_starts_from_the_seed(void **state) {
    (void)state;
    busy_game *game = busy_game_create(42, false);
    start(game, (instar_recording_desc){.omits_world = true, .seed = 42, .scene = "a.json"});
    play_live(game, 50);
    assert_true(instar_recording_stop(game->engine));
    instar_replay *replay = open_recording();
    instar_replay_info info = instar_replay_get_info(replay);
    assert_true(info.omits_world && !info.is_cut_short);
    assert_string_equal(info.scene, "a.json");
    assert_int_equal(info.frame_count, 50);
    assert_replays_to(game, replay, info.seed);
    busy_game_destroy(game);
}

static void spoil_tick_25(instar_engine *engine, double seconds, void *game) {
    (void)seconds;
    ((busy_game *)game)->tally.alarms += instar_engine_time(engine).tick == 25;
}

static void replay_reports_the_first_tick_that_differs(void **state) {
    (void)state;
    static const uint64_t cases[][3] = {{0, 25, 25}, {10, 21, 30}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        busy_game *game = busy_game_create(1, false);
        start(game, (instar_recording_desc){.check_interval = (uint32_t)cases[i][0]});
        for (size_t frame = 0; frame < 20; frame++) {
            assert_true(instar_engine_advance(game->engine, 3.0 / 60));
        }
        assert_true(instar_recording_stop(game->engine));
        instar_system_desc spoiler = {.name = "spoiler", .run = spoil_tick_25, .user = game};
        assert_true(instar_system_add(game->engine, &spoiler).id);
        instar_replay *replay = open_recording();
        assert_true(instar_replay_begin(game->engine, replay));
        instar_replay_status status = play_to_end(game, replay);
        assert_true(status.has_differed && !status.are_scripts_changed);
        assert_int_equal(status.earliest_tick, cases[i][1]);
        assert_int_equal(status.differing_tick, cases[i][2]);
        busy_game_destroy(game);
    }
}

static void changes_between_frames_are_recorded(void **state) {
    (void)state;
    busy_game *game = busy_game_create(2, false);
    instar_engine *engine = game->engine;
    start(game, (instar_recording_desc){.omits_world = true});
    play_live(game, 20);
    instar_snapshot *snapshot = instar_snapshot_take(engine);
    instar_component hero = fixture_spawn(game->fixture, "hero", game->tag);
    play_live(game, 20);
    assert_true(instar_object_set_name(engine, instar_component_object(engine, hero), "heroine"));
    play_live(game, 20);
    instar_random_bits(engine);
    play_live(game, 20);
    assert_true(instar_snapshot_restore(engine, snapshot));
    play_live(game, 20);
    assert_true(instar_scene_create(engine, "last").id);
    assert_true(instar_recording_stop(engine));
    assert_replays_to(game, open_recording(), 2);
    busy_game_destroy(game);
}

static void host_may_make_its_changes_again_in_the_replay(void **state) {
    (void)state;
    busy_game *game = busy_game_create(2, false);
    start(game, (instar_recording_desc){.ignores_changes_between_frames = true});
    for (size_t i = 0; i < 20; i++) {
        instar_random_bits(game->engine);
        busy_game_step(game, 1);
    }
    assert_true(instar_recording_stop(game->engine));
    instar_replay *replay = open_recording();
    assert_true(instar_replay_begin(game->engine, replay));
    do {
        instar_random_bits(game->engine);
    } while (instar_replay_next_frame(game->engine, replay));
    assert_false(play_to_end(game, replay).has_differed);
    busy_game_destroy(game);
}

static void host_that_only_looks_through_a_pointer_adds_no_worlds(void **state) {
    (void)state;
    uint64_t sizes[2];
    for (size_t looks = 0; looks < 2; looks++) {
        busy_game *game = busy_game_create(2, false);
        instar_component seen = fixture_spawn(game->fixture, "seen", game->unit);
        start(game, (instar_recording_desc){0});
        uint64_t with_one_world = file_size();
        for (size_t frame = 0; frame < 40; frame++) {
            assert_true(instar_engine_advance(game->engine, 0));
            assert_true(!looks || instar_component_data(game->engine, seen));
        }
        assert_true(instar_engine_step(game->engine));
        sizes[looks] = file_size();
        assert_true(!looks || sizes[1] < sizes[0] + with_one_world + 40 * 9);
        assert_true(instar_recording_stop(game->engine));
        assert_replays_to(game, open_recording(), 0);
        busy_game_destroy(game);
    }
}

static void restore_that_changes_only_the_count_of_frames_is_recorded(void **state) {
    (void)state;
    busy_game *game = busy_game_create(2, false);
    instar_engine *engine = game->engine;
    instar_snapshot *snapshot = instar_snapshot_take(engine);
    assert_true(instar_engine_advance(engine, 0));
    start(game, (instar_recording_desc){0});
    uint64_t checksum = instar_engine_checksum(engine);
    assert_true(instar_snapshot_restore(engine, snapshot));
    assert_int_equal(instar_engine_checksum(engine), checksum);
    busy_game_step(game, 1);
    assert_true(instar_recording_stop(engine));
    assert_replays_to(game, open_recording(), 0);
    busy_game_destroy(game);
}

static text_buffer read_recording(void) {
    static const instar_allocator plain = {0};
    text_buffer file = {.allocator = &plain};
    assert_true(platform_read_file(PATH, SIZE_MAX, &file, NULL));
    return file;
}

static void keep_message(void *message, instar_log_level level, const char *text) {
    (void)level;
    (void)snprintf(message, BUFSIZ, "%s", text);
}

static instar_replay *open_bytes(const void *bytes, size_t size, char message[BUFSIZ]) {
    return instar_replay_open(
        &(instar_replay_desc){.bytes = bytes, .size = size, .logger = {keep_message, message}});
}

static void copy_file_in_tick_12(instar_engine *engine, double seconds, void *copy) {
    (void)seconds;
    if (instar_engine_time(engine).tick == 12) {
        *(text_buffer *)copy = read_recording();
    }
}

static void recording_replays_up_to_the_tick_that_crashed(void **state) {
    (void)state;
    busy_game *game = busy_game_create(4, false);
    text_buffer file = {0};
    instar_system_desc crash = {.name = "crash", .run = copy_file_in_tick_12, .user = &file};
    instar_system crashing = instar_system_add(game->engine, &crash);
    start(game, (instar_recording_desc){0});
    uint64_t first_size = file_size();
    play_live(game, 20);
    assert_true(instar_recording_stop(game->engine) &&
                instar_system_remove(game->engine, crashing));
    uint64_t ticks = 0;
    for (size_t size = first_size; size <= file.length; size++) {
        char message[BUFSIZ];
        instar_replay *replay = open_bytes(file.data, size, message);
        assert_true(instar_replay_get_info(replay).is_cut_short);
        assert_true(instar_replay_begin(game->engine, replay));
        instar_replay_status status = play_to_end(game, replay);
        assert_false(status.has_differed);
        assert_in_range(status.ticks_played, ticks, ticks + 1);
        ticks = status.ticks_played;
    }
    assert_int_equal(ticks, 12);
    text_buffer_free(&file);
    busy_game_destroy(game);
}

static void finished_recording_is_refused_if_truncated_or_damaged(void **state) {
    (void)state;
    busy_game *game = busy_game_create(4, false);
    start(game, (instar_recording_desc){0});
    play_live(game, 20);
    assert_true(instar_recording_stop(game->engine));
    text_buffer file = read_recording();
    char message[BUFSIZ];
    for (size_t at = 1; at < file.length; at++) {
        assert_null(open_bytes(file.data, at, message));
        assert_contains(message, "cannot replay the recording: it is truncated");
        file.data[at] ^= 1;
        assert_null(open_bytes(file.data, file.length, message));
        assert_contains(message, "damaged");
        file.data[at] ^= 1;
    }
    text_buffer_free(&file);
    busy_game_destroy(game);
}

static bool record_and_replay(engine_fixture *fixture) {
    instar_engine *engine = fixture->engine;
    if (!instar_recording_start(engine, &(instar_recording_desc){.path = PATH})) {
        return false;
    }
    assert_true(instar_engine_advance(engine, 0.05));
    instar_random_bits(engine);
    assert_true(instar_engine_step(engine));
    char message[BUFSIZ];
    instar_replay_desc desc = {.path = PATH,
                               .allocator = counting_allocator_interface(&fixture->memory),
                               .logger = {keep_message, message}};
    instar_replay *replay = instar_recording_stop(engine) ? instar_replay_open(&desc) : NULL;
    for (bool plays = replay && instar_replay_begin(engine, replay); plays;) {
        plays = instar_replay_next_frame(engine, replay);
    }
    instar_replay_status status = instar_replay_get_status(replay);
    instar_replay_close(replay);
    assert_false(status.has_differed);
    return status.is_finished;
}

static void running_out_of_memory_ends_only_the_recording(void **state) {
    (void)state;
    bool has_failed = true;
    for (size_t nth = 1; has_failed; nth++) {
        engine_fixture *fixture = fixture_create((instar_engine_desc){0});
        assert_true(instar_input_set_command(fixture->engine, 1,
                                             &(instar_input_command){.is_present = true}));
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool is_done = record_and_replay(fixture);
        has_failed = counting_allocator_recover(&fixture->memory);
        assert_true(is_done || has_failed);
        fixture_destroy(fixture);
    }
}

static void mistakes_of_the_caller_are_refused(void **state) {
    (void)state;
    engine_fixture *fixture = fixture_create((instar_engine_desc){0});
    instar_engine *engine = fixture->engine;
    instar_recording_desc desc = {.path = "nowhere/" PATH};
    assert_refused(fixture, instar_recording_start(engine, &desc), INSTAR_ERROR_FILE,
                   "cannot record to nowhere/");
    assert_refused(fixture, instar_recording_stop(engine), INSTAR_ERROR_REFUSED, "there is none");
    desc.path = PATH;
    assert_true(instar_recording_start(engine, &desc));
    assert_refused(fixture, instar_recording_start(engine, &desc), INSTAR_ERROR_REFUSED,
                   "stop the one to " PATH);
    instar_replay *replay = open_recording();
    assert_refused(fixture, instar_replay_begin(engine, replay), INSTAR_ERROR_REFUSED,
                   "while the engine is recording");
    assert_true(instar_recording_stop(engine));
    assert_refused(fixture, instar_replay_next_frame(engine, replay), INSTAR_ERROR_REFUSED,
                   "call instar_replay_begin");
    assert_refused(fixture, instar_replay_begin(engine, NULL), INSTAR_ERROR_ARGUMENT, "replay");
    assert_false(instar_recording_start(NULL, &desc) || instar_replay_begin(NULL, replay));
    instar_replay_close(replay);
    assert_true(instar_recording_start(engine, &desc));
    fixture_destroy(fixture);
}

/* Every later build has to read this file. Its checksums hold only for the build that made it. */
static void format_version_1_plays(void **state) {
    (void)state;
    busy_game *game = busy_game_create(0, true);
    instar_replay *replay = instar_replay_open(
        &(instar_replay_desc){.path = SOURCE_ROOT "/tests/files/formats/version_1.recording"});
    assert_int_equal(instar_replay_get_info(replay).seed, 7);
    assert_true(instar_replay_begin(game->engine, replay));
    assert_int_equal(play_to_end(game, replay).frames_played, 60);
    assert_int_equal(instar_engine_time(game->engine).tick, 86);
    assert_int_equal(game->tally.jumps, 13);
    assert_int_equal(game->tally.steering, 41);
    busy_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_folder_test(replay_reproduces_frames_and_input_from_the_recorded_world),
        scratch_folder_test(replay_without_a_world_starts_from_the_seed),
        scratch_folder_test(replay_reports_the_first_tick_that_differs),
        scratch_folder_test(changes_between_frames_are_recorded),
        scratch_folder_test(host_may_make_its_changes_again_in_the_replay),
        scratch_folder_test(host_that_only_looks_through_a_pointer_adds_no_worlds),
        scratch_folder_test(restore_that_changes_only_the_count_of_frames_is_recorded),
        scratch_folder_test(recording_replays_up_to_the_tick_that_crashed),
        scratch_folder_test(finished_recording_is_refused_if_truncated_or_damaged),
        scratch_folder_test(running_out_of_memory_ends_only_the_recording),
        scratch_folder_test(mistakes_of_the_caller_are_refused),
        cmocka_unit_test(format_version_1_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
