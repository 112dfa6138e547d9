/* `run --save`, `--resume` and `--record`, and `replay`. */
#include "base/platform.h"
#include "cli/tool_process.h"

#include <stdlib.h>

static const char arena[] = SOURCE_ROOT "/examples/arena";

static void assert_same_files(const char *first_path, const char *second_path) {
    const instar_allocator allocator = {0};
    text_buffer first = {.allocator = &allocator};
    text_buffer second = first;
    assert_true(platform_read_file(first_path, SIZE_MAX, &first, NULL));
    assert_true(platform_read_file(second_path, SIZE_MAX, &second, NULL));
    assert_int_equal(first.length, second.length);
    assert_true(memcmp(first.data, second.data, first.length) == 0);
    text_buffer_free(&first);
    text_buffer_free(&second);
}

static uint64_t printed_checksum(tool_process *tool) {
    return strtoull(tool_await(tool, &tool->output, "checksum "), NULL, 16);
}

static void arena_resumed_halfway_ends_like_one_that_never_stopped(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "run", arena, "--ticks", "600", "--save", "whole.save");
    assert_tool_exits(tool, 0, "run", arena, "--ticks", "300", "--save", "half.save");
    assert_tool_exits(tool, 0, "run", arena, "--ticks", "300", "--resume", "half.save", "--save",
                      "half.save", "--record", "rest.recording");
    assert_contains(tool_output(tool), "ran 300 ticks, to tick 600");
    assert_same_files("whole.save", "half.save");
    assert_tool_exits(tool, 0, "replay", arena, "rest.recording", "--save", "replayed.save");
    assert_same_files("whole.save", "replayed.save");
}

static void arena_replays_in_another_process_with_the_jit_on_and_off(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "run", arena, "--ticks", "300", "--seed", "9", "--record", "a");
    uint64_t recorded = printed_checksum(tool);
    assert_tool_exits(tool, 0, "replay", arena, "a");
    assert_int_equal(printed_checksum(tool), recorded);
    assert_tool_exits(tool, 0, "replay", arena, "a", "--no-jit");
    assert_int_equal(printed_checksum(tool), recorded);
    assert_contains(tool_output(tool), "the replay matches the recording");
}

/* `body` is that of FixedUpdate. */
static void write_script(const char *body) {
    char text[BUFSIZ];
    (void)snprintf(text, sizeof text,
                   "local Counter = Component.define('counter', { n = 0, limit = 1e9,\n"
                   "    time = 0, bag = Field.table({ rolls = 0 }) })\n"
                   "function Counter:Awake() print('awake') end\n"
                   "function Counter:Start() print('start') end\n"
                   "function Counter:Update(dt) self.time += dt end\n"
                   "function Counter:FixedUpdate()\n"
                   "    self.bag.rolls += math.random(6)\n"
                   "    if Time.tick %% 5 == 0 then print('tick', Time.tick) end\n"
                   "    %s\n"
                   "end\n",
                   body);
    scratch_write("game/scripts/counter.luau", text);
}

static void write_scene(const char *path, const char *values) {
    char text[BUFSIZ];
    (void)snprintf(text, sizeof text,
                   "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"id\": "
                   "\"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01\", \"name\": \"a\", \"components\": "
                   "{\"counter\": {%s}}}]}",
                   values);
    scratch_write(path, text);
}

static void write_game(const char *body) {
    write_script(body);
    write_scene("game/scenes/main.scene.json", "");
}

static void resumed_run_has_no_awake_and_no_start(void **state) {
    tool_process *tool = *state;
    write_game("");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "5", "--save", "slot");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "5", "--resume", "slot");
    assert_ptr_equal(strstr(tool_output(tool), "tick\t10\nran 5 ticks"), tool_output(tool));
}

static void stopped_component_runs_again_once_its_script_is_mended(void **state) {
    tool_process *tool = *state;
    write_game("error('broken')");
    assert_tool_exits(tool, 1, "run", "game", "--ticks", "5", "--save", "slot");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "5", "--resume", "slot");
    assert_null(strstr(tool_output(tool), "tick\t10"));
    assert_contains(tool_log(tool), "slot: an error had stopped 1 of counter");
    write_script("");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "5", "--resume", "slot");
    assert_contains(tool_output(tool), "tick\t10");
}

static void stopped_system_runs_again_once_a_script_has_changed(void **state) {
    tool_process *tool = *state;
    write_game("");
    scratch_write("game/scripts/pump.luau", "System.define({ name = 'pump', run = function()\n"
                                            "    print('pumped') assert(Time.tick > 2) end })");
    assert_tool_exits(tool, 1, "run", "game", "--ticks", "3", "--save", "slot");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "1", "--resume", "slot");
    assert_null(strstr(tool_output(tool), "pumped"));
    write_script("-- mended");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "1", "--resume", "slot");
    assert_contains(tool_output(tool), "pumped");
}

static void component_without_its_script_waits_in_the_save(void **state) {
    tool_process *tool = *state;
    write_game("print('n', self.n) self.n += 1");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "3", "--save", "slot");
    scratch_write("game/scripts/counter.luau", "");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "9", "--resume", "slot", "--save", "slot");
    assert_contains(tool_log(tool), "nothing defines counter");
    write_script("print('n', self.n)");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "1", "--resume", "slot");
    assert_ptr_equal(strstr(tool_output(tool), "n\t3\n"), tool_output(tool));
}

static void script_that_arrives_after_the_resume_runs_no_awake(void **state) {
    tool_process *tool = *state;
    write_game("");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "3", "--save", "slot");
    write_script("mistake(");
    TOOL_START(tool, "run", "game", "--resume", "slot");
    tool_await(tool, &tool->log, "watching");
    write_script("");
    tool_await(tool, &tool->output, "tick\t");
    tool_check_exit(tool, tool_interrupt(tool), 0);
    assert_ptr_equal(strstr(tool_output(tool), "tick\t"), tool_output(tool));
}

static void bad_file_is_refused_and_nothing_is_written(void **state) {
    tool_process *tool = *state;
    write_game("");
    scratch_write("kept", "old");
    assert_tool_exits(tool, 1, "run", "game", "--resume", "game/scenes/main.scene.json", "--save",
                      "kept");
    assert_contains(tool_log(tool), "it is JSON, perhaps a scene, and not a save game");
    assert_tool_exits(tool, 1, "run", "game", "--resume", "missing", "--record", "kept");
    assert_tool_exits(tool, 2, "run", "game", "--resume", "kept", "--record", "./kept");
    assert_tool_exits(tool, 2, "replay", "game", "kept", "--save", "kept");
    assert_tool_exits(tool, 1, "replay", "game", "kept");
    assert_contains(tool_log(tool), "cannot replay kept: it is not a recording");
    assert_file_holds("kept", "old");
}

static void replay_under_changed_scripts_says_so_and_plays_on(void **state) {
    tool_process *tool = *state;
    write_game("self.n += 1");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "20", "--record", "a");
    write_script("self.n += if Time.tick < 7 then 1 else 2");
    assert_tool_exits(tool, 0, "replay", "game", "a");
    assert_contains(tool_log(tool), "scripts have changed since a was recorded: scripts/counter");
    assert_contains(tool_output(tool), "ran 20 ticks");
    assert_contains(tool_output(tool), "first differs from the recording at tick 7\n");
}

static void replay_under_the_same_scripts_stops_at_a_difference(void **state) {
    tool_process *tool = *state;
    write_game("if Time.tick == 8 then Scene.load('next') end");
    write_scene("game/scenes/other.scene.json", "\"n\": 5");
    scratch_write("game/scenes/next.scene.json",
                  "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": []}");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "20", "--scene",
                      "game/scenes/other.scene.json", "--record", "a");
    assert_int_equal(rename("game", "moved"), 0);
    assert_tool_exits(tool, 0, "replay", "moved", "a");
    scratch_write("moved/scenes/next.scene.json",
                  "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"id\": "
                  "\"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e02\", \"name\": \"b\"}]}");
    assert_tool_exits(tool, 1, "replay", "moved", "a");
    assert_contains(tool_output(tool), "ran 8 ticks");
    assert_contains(tool_output(tool), "first differs from the recording at tick 8\n");
}

static void run_flat_out_has_a_checksum_for_each_tick_of_a_large_world(void **state) {
    tool_process *tool = *state;
#define CROWD "for _ = 1, if Time.tick == 1 then 70000 else 0 do GameObject.spawn('x') end "
    write_game(CROWD);
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "5", "--record", "a");
    write_script(CROWD "self.n = Time.tick // 3");
    assert_tool_exits(tool, 0, "replay", "game", "a");
    assert_contains(tool_output(tool), "first differs from the recording at tick 3\n");
}

static void run_in_real_time_with_a_reload_replays_to_the_same_end(void **state) {
    tool_process *tool = *state;
    write_game("self.n += 1");
    TOOL_START(tool, "run", "game", "--record", "a", "--save", "live");
    tool_await(tool, &tool->output, "tick\t5");
    write_script("self.n += 2 print('reloaded')");
    tool_await(tool, &tool->output, "reloaded");
    tool_await(tool, &tool->output, "tick\t");
    tool_check_exit(tool, tool_interrupt(tool), 0);
    assert_tool_exits(tool, 0, "replay", "game", "a", "--save", "replayed");
    assert_contains(tool_log(tool), "the replay takes up the recorded world");
    assert_same_files("live", "replayed");
}

static void recording_of_a_killed_run_replays(void **state) {
    tool_process *tool = *state;
    write_game("");
    TOOL_START(tool, "run", "game", "--record", "a");
    tool_await(tool, &tool->output, "tick\t10");
    assert_int_equal(kill(tool->id, SIGKILL), 0);
    tool_finish(tool);
    assert_tool_exits(tool, 0, "replay", "game", "a");
    assert_contains(tool_log(tool), "a was cut short");
    assert_contains(tool_output(tool), "tick\t10");
    assert_contains(tool_output(tool), "the replay matches the recording");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(arena_resumed_halfway_ends_like_one_that_never_stopped),
        TOOL_TEST(arena_replays_in_another_process_with_the_jit_on_and_off),
        TOOL_TEST(resumed_run_has_no_awake_and_no_start),
        TOOL_TEST(stopped_component_runs_again_once_its_script_is_mended),
        TOOL_TEST(stopped_system_runs_again_once_a_script_has_changed),
        TOOL_TEST(component_without_its_script_waits_in_the_save),
        TOOL_TEST(script_that_arrives_after_the_resume_runs_no_awake),
        TOOL_TEST(bad_file_is_refused_and_nothing_is_written),
        TOOL_TEST(replay_under_changed_scripts_says_so_and_plays_on),
        TOOL_TEST(replay_under_the_same_scripts_stops_at_a_difference),
        TOOL_TEST(run_flat_out_has_a_checksum_for_each_tick_of_a_large_world),
        TOOL_TEST(run_in_real_time_with_a_reload_replays_to_the_same_end),
        TOOL_TEST(recording_of_a_killed_run_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
