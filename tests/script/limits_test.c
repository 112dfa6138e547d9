/* The step budget, the memory cap and a failing allocator, met through loads and real callbacks. */
#include "script/script_fixture.h"

#include <stdio.h>

enum {
    STEP_BUDGET = 100 * 1000,
    MEMORY_CAP = 16 << 20,
    SOURCE_SIZE = 1024,
    MOST_FAILURES_TRIED = 60,
};

/* A guilty instance does the misdeed in its second frame. */
#define WORKER                                                                                     \
    "local Worker = Component.define('worker', { guilty = false, frames = 0 })\n"                  \
    "local function misdeed(self) %s end\n"                                                        \
    "function Worker:Update()\n"                                                                   \
    "    if self.guilty and self.frames == 1 then misdeed(self) end\n"                             \
    "    self.frames += #table.create(1000, 0) / 1000\n"                                           \
    "end"

static engine_fixture *create_limited(void **state, uint64_t step_budget) {
    return fixture_create_scripted((instar_script_desc){
        .no_jit = !fixture_has_jit(*state), .step_budget = step_budget, .memory_cap = MEMORY_CAP});
}

static void assert_only_the_guilty_stops(engine_fixture *fixture, const char *misdeed,
                                         const char *message) {
    char source[SOURCE_SIZE];
    (void)snprintf(source, sizeof source, WORKER, misdeed);
    fixture_load_script(fixture, "worker.luau", source);
    instar_component guilty = fixture_spawn(fixture, "guilty", fixture_type(fixture, "worker"));
    instar_component innocent = fixture_spawn(fixture, "innocent", fixture_type(fixture, "worker"));
    fixture_set(fixture, guilty, "guilty", instar_value_bool(true));
    fixture_step(fixture, 2);
    assert_contains(fixture->log, "Update of worker on \"guilty\"");
    assert_contains(fixture->log, message);
    if (strcmp(message, "memory") != 0) {
        assert_contains(fixture->log, "until a reload: worker.luau:");
    }
    fixture_clear_log(fixture);
    fixture_step(fixture, 2);
    assert_string_equal(fixture->log, "");
    assert_true(fixture_get(fixture, guilty, "frames").as.number == 1);
    assert_true(fixture_get(fixture, innocent, "frames").as.number == 4);
    fixture_load_script(fixture, "worker.luau", source);
    fixture_destroy(fixture);
}

static void endless_callback_is_stopped_and_the_next_tick_runs(void **state) {
    static const char *const misdeeds[] = {
        "while true do end",
        "repeat self.guilty = true until false",
        "while true do pcall(function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "while true do GameObject.spawn('more', Worker):destroy() end",
        "while true do for _ in World.query(Worker) do end end",
    };
    for (size_t i = 0; i < sizeof misdeeds / sizeof misdeeds[0]; i++) {
        assert_only_the_guilty_stops(create_limited(state, STEP_BUDGET), misdeeds[i],
                                     "step budget");
    }
}

static void endless_recursion_is_stopped_and_the_next_tick_runs(void **state) {
    assert_only_the_guilty_stops(create_limited(state, 0),
                                 "local function again() return again() end again()",
                                 "stack overflow");
}

static void callback_that_hits_the_memory_cap_leaves_the_world_usable(void **state) {
    static const char *const misdeeds[] = {
        "local all = {} while true do all[#all + 1] = {} end",
        "local text = 'x' while true do text ..= text end",
        "local all = {} while true do all[#all + 1] = buffer.create(100000) end",
    };
    for (size_t i = 0; i < sizeof misdeeds / sizeof misdeeds[0]; i++) {
        assert_only_the_guilty_stops(create_limited(state, 0), misdeeds[i], "memory");
    }
}

static void system_that_hits_the_memory_cap_leaves_the_memory_free(void **state) {
    engine_fixture *fixture = create_limited(state, 0);
    fixture_load_script(fixture, "hog.luau",
                        "System.define({ name = 'hog', run = function() coroutine.wrap(function()\n"
                        "    local all = {} while true do all[#all + 1] = buffer.create(2^20) end\n"
                        "end)() end })");
    fixture_exec(fixture, "Host.step() buffer.create(2^22)");
    assert_contains(fixture->log, "the system hog failed");
    fixture_destroy(fixture);
}

/* Freeing many strings makes the collector allocate a smaller table for them. */
static void collection_after_a_failure_may_itself_run_out_of_memory(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "hog.luau",
                        "local Hog = Component.define('hog', {})\n"
                        "function Hog:Awake()\n"
                        "    local all = table.create(100000)\n"
                        "    for i = 1, 100000 do all[i] = 'text ' .. i end\n"
                        "end");
    instar_type hog = fixture_type(fixture, "hog");
    fixture->memory.keep_failing = true;
    counting_allocator_fail_nth(&fixture->memory, 50000);
    fixture_spawn(fixture, "hog", hog);
    assert_true(counting_allocator_recover(&fixture->memory));
    assert_int_equal(instar_script_failure_count(fixture->engine), 1);
    fixture_exec(fixture, "Host.step()");
}

static void each_callback_has_a_budget_of_its_own(void **state) {
    engine_fixture *fixture = create_limited(state, STEP_BUDGET);
    static const char source[] =
        "local Busy = Component.define('busy', { calls = 0 })\n"
        "for _, name in { 'Awake', 'Start', 'Update', 'OnReload' } do\n"
        "    Busy[name] = function(self) for _ = 1, 70000 do end self.calls += 1 end\n"
        "end\n"
        "for _ = 1, 70000 do end";
    fixture_load_script(fixture, "busy.luau", source);
    fixture_exec(fixture, "for _ = 1, 5 do GameObject.spawn('one', Component.find('busy')) end\n"
                          "Host.step(2)\n"
                          "for _ = 1, 1000000 do end");
    fixture_load_script(fixture, "busy.luau", source);
    fixture_exec(fixture, "for _, busy in World.query(Component.find('busy')) do\n"
                          "    expectEqual(busy.calls, 5)\n"
                          "end");
    assert_int_equal(instar_script_failure_count(fixture->engine), 0);
    fixture_destroy(fixture);
}

static void awake_that_spawns_its_own_class_ends(void **state) {
    engine_fixture *fixture = create_limited(state, STEP_BUDGET);
    fixture_load_script(
        fixture, "cell.luau",
        "local Cell = Component.define('cell', {})\n"
        "function Cell:Awake() GameObject.spawn('a', Cell) GameObject.spawn('b', Cell) end");
    fixture_spawn(fixture, "first", fixture_type(fixture, "cell"));
    assert_true(instar_script_failure_count(fixture->engine) > 0);
    fixture_step(fixture, 1);
    fixture_destroy(fixture);
}

static void load_that_passes_a_limit_changes_nothing(void **state) {
    static const char *const sources[][2] = {
        {"Component.define('kept', {}) while true do end", "step budget"},
        {"Component.define('kept', {}, { version = 1, migrate = function() while true do end end "
         "})",
         "step budget"},
        {"Component.define('kept', {}) all = {} for i = 1, 30 do all[i] = buffer.create(1e6) end",
         "memory"},
    };
    engine_fixture *fixture = create_limited(state, (uint64_t)STEP_BUDGET * 10);
    fixture_load_script(fixture, "kept.luau", "Component.define('kept', { x = 5 })");
    instar_component kept = fixture_spawn(fixture, "one", fixture_type(fixture, "kept"));
    for (size_t i = 0; i < sizeof sources / sizeof sources[0]; i++) {
        assert_refused(fixture, fixture_try_script(fixture, "kept.luau", sources[i][0]),
                       INSTAR_ERROR_SCRIPT, sources[i][1]);
        assert_true(fixture_get(fixture, kept, "x").as.number == 5);
    }
    fixture_load_script(fixture, "kept.luau", "Component.define('kept', { x = 5, y = 6 })");
    fixture_destroy(fixture);
}

static const char old_mover[] =
    "local Mover = Component.define('mover', { x = 1, name = Field.string('bot') })\n"
    "function Mover:Update() self.x += 1 end\n"
    "Component.define('dropped', { y = 1 })\n"
    "return 'old'";

static const char new_mover[] =
    "local Extra = Component.define('extra', { mood = Field.enum({ 'calm', 'angry' }) })\n"
    "local Mover = Component.define('mover',\n"
    "    { title = Field.string('x', { was = 'name' }), jump = 0, x = 0 },\n"
    "    { requires = { Extra }, version = 1, migrate = function(new, old) new.jump = 7 end })\n"
    "function Mover:Update() self.x += 100 end\n"
    "return 'new'";

static engine_fixture *create_running(bool no_jit) {
    engine_fixture *fixture = fixture_create_scripted((instar_script_desc){.no_jit = no_jit});
    fixture_load_script(fixture, "mover.luau", old_mover);
    fixture_load_script(fixture, "user.luau", "return require('./mover')");
    fixture_spawn(fixture, "player", fixture_type(fixture, "mover"));
    return fixture;
}

static void assert_version_runs(engine_fixture *fixture, bool is_new) {
    fixture_exec(fixture,
                 is_new ? "local mover = GameObject.find('player'):get(Component.find('mover'))\n"
                          "Host.step()\n"
                          "expectEqual(`{mover.x} {mover.jump} {mover.title}`, '101 7 bot')\n"
                          "assert(mover.gameObject:get(Component.find('extra')).mood == 'calm')\n"
                          "assert(require('./user') == 'new')"
                        : "local mover = GameObject.find('player'):get(Component.find('mover'))\n"
                          "Host.step()\n"
                          "expectEqual(`{mover.x} {mover.name}`, '2 bot')\n"
                          "assert(not Component.find('extra') and require('./user') == 'old')\n"
                          "mover.x = 1");
}

/* Returns how many allocations the attempt made. With `nth` zero, none fails. */
typedef size_t attempt(bool no_jit, size_t nth, bool keep_failing);

static bool load_failing(engine_fixture *fixture, const char *source, size_t nth, size_t *made) {
    size_t before = fixture->memory.requests;
    if (nth > 0) {
        counting_allocator_fail_nth(&fixture->memory, nth);
    }
    bool is_loaded = fixture_try_script(fixture, "mover.luau", source);
    counting_allocator_recover(&fixture->memory);
    *made = fixture->memory.requests - before;
    return is_loaded;
}

static size_t attempt_first_load(bool no_jit, size_t nth, bool keep_failing) {
    engine_fixture *fixture = fixture_create_scripted((instar_script_desc){.no_jit = no_jit});
    size_t type_count = instar_type_count(fixture->engine);
    size_t made = 0;
    fixture->memory.keep_failing = keep_failing;
    if (!load_failing(fixture, old_mover, nth, &made)) {
        assert_contains(instar_last_error(fixture->engine), "memory");
        assert_int_equal(instar_type_count(fixture->engine), type_count);
        assert_false(instar_script_is_loaded(fixture->engine, "mover.luau"));
        fixture_load_script(fixture, "mover.luau", old_mover);
    }
    fixture_load_script(fixture, "user.luau", "return require('./mover')");
    fixture_spawn(fixture, "player", fixture_type(fixture, "mover"));
    assert_version_runs(fixture, false);
    fixture_destroy(fixture);
    return made;
}

static size_t attempt_reload(bool no_jit, size_t nth, bool keep_failing) {
    engine_fixture *fixture = create_running(no_jit);
    uint64_t checksum = instar_engine_checksum(fixture->engine);
    size_t made = 0;
    fixture->memory.keep_failing = keep_failing;
    if (!load_failing(fixture, new_mover, nth, &made)) {
        assert_contains(instar_last_error(fixture->engine), "memory");
        assert_int_equal(instar_engine_checksum(fixture->engine), checksum);
        assert_version_runs(fixture, false);
        fixture_load_script(fixture, "mover.luau", new_mover);
    }
    assert_version_runs(fixture, true);
    fixture_destroy(fixture);
    return made;
}

/* Where there are too many allocations to try, an even sample. */
static void fail_in_turn(void **state, attempt *try) {
    bool no_jit = !fixture_has_jit(*state);
    size_t total = try(no_jit, 0, false);
    assert_true(total > 0);
    for (size_t nth = 1; nth <= total; nth += total / MOST_FAILURES_TRIED + 1) {
        try(no_jit, nth, false);
        try(no_jit, nth, true);
    }
}

static void load_is_all_or_nothing_when_an_allocation_fails(void **state) {
    fail_in_turn(state, attempt_first_load);
}

static void reload_is_all_or_nothing_when_an_allocation_fails(void **state) {
    fail_in_turn(state, attempt_reload);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(endless_callback_is_stopped_and_the_next_tick_runs),
        SCRIPT_TEST(endless_recursion_is_stopped_and_the_next_tick_runs),
        SCRIPT_TEST(callback_that_hits_the_memory_cap_leaves_the_world_usable),
        SCRIPT_TEST(system_that_hits_the_memory_cap_leaves_the_memory_free),
        SCRIPT_TEST(collection_after_a_failure_may_itself_run_out_of_memory),
        SCRIPT_TEST(each_callback_has_a_budget_of_its_own),
        SCRIPT_TEST(awake_that_spawns_its_own_class_ends),
        SCRIPT_TEST(load_that_passes_a_limit_changes_nothing),
        SCRIPT_TEST(load_is_all_or_nothing_when_an_allocation_fails),
        SCRIPT_TEST(reload_is_all_or_nothing_when_an_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
