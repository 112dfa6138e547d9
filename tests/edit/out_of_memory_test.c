/* Fails each allocation of a call in turn, in a running arena. At each one the process forks: the
 * child is refused and has to come through whole, while the parent goes on to the next. So every
 * failure meets the same world, with no room left over from an earlier try.
 *
 * Unless INSTAR_TEST_THOROUGH is set, it tries each chain of callers once, and a sample of the
 * rest. */

/* NOLINTNEXTLINE(bugprone-reserved-identifier): this is how dladdr is asked for */
#define _GNU_SOURCE

#include "base/hash.h"
#include "edit/arena_fixture.h"
#include "files/busy_game.h"
#include "script/script_fixture.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

enum {
    WAVE_SIZE = 24,
    CHAIN_LENGTH = 8,
    MOST_CHAINS = 4096,
    STRIDE = 101,
};

typedef struct trial {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_snapshot *snapshot; /* these three are from before the latest reload */
    saved_game saved;
    char *scene_text;

    bool is_thorough, is_child;
    uint64_t chains[MOST_CHAINS];
    size_t chain_count, refusals, faults;
} trial;

typedef struct operation {
    bool (*run)(trial *test);
    bool no_jit;
} operation;

typedef struct caller_list {
    uintptr_t addresses[CHAIN_LENGTH];
    size_t count;
} caller_list;

/* Stops at a compiled trace, which lies in no file: the unwinder aborts if it steps past one. */
static _Unwind_Reason_Code note_caller(struct _Unwind_Context *frame, void *user) {
    caller_list *callers = user;
    uintptr_t address = _Unwind_GetIP(frame);
    callers->addresses[callers->count++] = address;
    Dl_info file;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers */
    bool goes_on = callers->count < CHAIN_LENGTH && dladdr((void *)address, &file) != 0;
    return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static bool is_new_chain(trial *test) {
    caller_list callers = {0};
    _Unwind_Backtrace(note_caller, &callers);
    uint64_t chain = hash_bytes(callers.addresses, sizeof callers.addresses, 0);
    for (size_t i = 0; i < test->chain_count; i++) {
        if (test->chains[i] == chain) {
            return false;
        }
    }
    assert_true(test->chain_count < MOST_CHAINS);
    test->chains[test->chain_count++] = chain;
    return true;
}

/* One child is refused this request alone, and another every request from here on. */
static void fork_to_fail(void *user) {
    trial *test = user;
    counting_allocator *memory = &test->fixture->memory;
    if (test->is_child ||
        !(test->is_thorough || memory->requests % STRIDE == 0 || is_new_chain(test))) {
        return;
    }
    for (int keep_failing = 0; keep_failing < 2; keep_failing++) {
        (void)fflush(NULL);
        pid_t child = fork();
        if (child == 0) {
            setenv("CMOCKA_TEST_ABORT", "1", 1); /* or it would go on with the other tests */
            test->is_child = true;
            memory->keep_failing = keep_failing;
            counting_allocator_fail_nth(memory, 1);
            return;
        }
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        test->refusals++;
        if (status != 0) {
            print_error("\nthat was with request %zu refused%s\n", memory->requests + 1,
                        keep_failing ? ", and all after it" : "");
            test->faults++;
        }
    }
}

static void begin_trial(trial *test, bool no_jit) {
    test->fixture =
        arena_create((instar_script_desc){.no_jit = no_jit}, INSTAR_PROJECT_EVERYTHING, WAVE_SIZE);
    instar_engine *engine = test->engine = test->fixture->engine;
    assert_true(load_changing_script(engine, 1));
    fixture_spawn(test->fixture, "changing", fixture_type(test->fixture, "soak.changing"));
    fixture_step(test->fixture, 40);
    test->snapshot = instar_snapshot_take(engine);
    test->saved = save_of(engine);
    test->scene_text = instar_scene_save_text(engine, test->fixture->scene, NULL);
    assert_true(test->snapshot && test->scene_text && load_changing_script(engine, 2));
    fixture_step(test->fixture, 10);
}

/* Gives the checksum of a few ticks later, which shows that the VM is in line with the world. */
static uint64_t end_trial(trial *test) {
    fixture_step(test->fixture, 3);
    uint64_t checksum = instar_engine_checksum(test->engine);
    instar_free(test->engine, test->scene_text);
    free(test->saved.bytes);
    fixture_destroy(test->fixture);
    return checksum;
}

static void call_is_whole_or_nothing(void **state) {
    const operation *call = *state;
    trial *test = calloc(1, sizeof *test);
    assert_non_null(test);
    test->is_thorough = getenv("INSTAR_TEST_THOROUGH") != NULL;
    begin_trial(test, call->no_jit);
    assert_true(call->run(test));
    uint64_t expected = end_trial(test);

    begin_trial(test, call->no_jit);
    instar_engine *engine = test->engine;
    counting_allocator *memory = &test->fixture->memory;
    uint64_t before = instar_engine_checksum(engine);
    size_t type_count = instar_type_count(engine);
    memory->before_request = fork_to_fail;
    memory->user = test;
    bool is_done = call->run(test);
    memory->before_request = NULL;
    assert_int_equal(counting_allocator_recover(memory), test->is_child);
    if (!is_done) {
        assert_contains(instar_last_error(engine), "memory");
        assert_int_equal(instar_engine_checksum(engine), before);
        assert_int_equal(instar_type_count(engine), type_count);
        assert_true(call->run(test));
    }
    /* A callback that runs after the commit and finds no memory is a script's error like any. */
    bool has_script_failed = test->is_child && is_done && instar_script_failure_count(engine) > 0;
    uint64_t checksum = end_trial(test);
    assert_true(has_script_failed || checksum == expected);
    if (test->is_child) {
        _exit(EXIT_SUCCESS);
    }
    size_t refusals = test->refusals;
    size_t faults = test->faults;
    free(test);
    print_message("%zu refusals\n", refusals);
    assert_true(refusals > 0);
    assert_int_equal(faults, 0);
}

static bool loading_a_script(trial *test) {
    static const char source[] =
        "local Enemy = require('./scripts/enemy')\n"
        "local Hunts = Component.define({ name = 'hunts', relationship = true, fields = {} })\n"
        "local Tally = Component.define('tally', { n = 0, notes = Field.table({ 'a' }) })\n"
        "Event.define('tallied', { n = Field.i32(0) })\n"
        "Event.observe(Enemy, { added = function() World.singleton(Tally).n += 1 end })\n"
        "System.define({ name = 'tally', run = function() World.singleton(Tally).n += 1 end })\n";
    return instar_script_load(test->engine, "tally.luau", source, sizeof source - 1);
}

static bool reloading_with_other_fields(trial *test) {
    return load_changing_script(test->engine, 3);
}

static bool reloading_what_others_require(trial *test) {
    static const char source[] = "local Seeks = Component.define({ name = 'arena.seeks', "
                                 "relationship = { exclusive = true },\n"
                                 "    fields = { { 'pace', Field.f32(1) }, { 'lean', Field.f64(0, "
                                 "{ was = 'swerve' }) } } })\n"
                                 "function Seeks:FixedUpdate() self.lean += 1 end\n"
                                 "return Seeks\n";
    return instar_script_load(test->engine, "scripts/seeks.luau", source, sizeof source - 1);
}

static bool unloading_a_script(trial *test) {
    return instar_script_unload(test->engine, "changing.luau");
}

static bool loading_a_scene(trial *test) {
    return instar_scene_load_text(test->engine, test->fixture->scene, "main", test->scene_text,
                                  strlen(test->scene_text));
}

static bool saving_a_scene(trial *test) {
    char *text = instar_scene_save_text(test->engine, test->fixture->scene, NULL);
    instar_free(test->engine, text);
    return text != NULL;
}

static bool changing_a_prefab(trial *test) {
    static const char text[] =
        "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": ["
        "{\"id\": \"bdad5154-57b7-4b12-a4e9-1ef33cc9a63b\", \"name\": \"drone\", \"components\": "
        "{\"Transform\": {}, \"arena.enemy\": {\"health\": 3}, \"soak.changing\": {}}},"
        "{\"id\": \"bdad5154-57b7-4b12-a4e9-1ef33cc9a63c\", \"name\": \"fin\", "
        "\"parent\": \"bdad5154-57b7-4b12-a4e9-1ef33cc9a63b\"}]}";
    return instar_prefab_load_text(test->engine, "drone", text, sizeof text - 1);
}

static bool saving_the_game(trial *test) {
    size_t size = 0;
    void *bytes = instar_game_save_bytes(test->engine, &size);
    instar_free(test->engine, bytes);
    return bytes != NULL;
}

static bool resuming_the_game(trial *test) {
    return load_into(test->engine, test->saved);
}

static bool taking_a_snapshot(trial *test) {
    test->snapshot = instar_snapshot_take(test->engine);
    return test->snapshot != NULL;
}

static bool restoring_a_snapshot(trial *test) {
    return instar_snapshot_restore(test->engine, test->snapshot);
}

#define TRIAL(run)                                                                                 \
    {                                                                                              \
#run " is whole or nothing", call_is_whole_or_nothing, NULL, NULL, &(operation) {          \
            run, false                                                                             \
        }                                                                                          \
    }
#define TRIAL_WITHOUT_JIT(run)                                                                     \
    {                                                                                              \
#run " is whole or nothing (no JIT)", call_is_whole_or_nothing, NULL, NULL, &(operation) { \
            run, true                                                                              \
        }                                                                                          \
    }

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        TRIAL(loading_a_script),
        TRIAL(reloading_with_other_fields),
        TRIAL_WITHOUT_JIT(reloading_with_other_fields),
        TRIAL(reloading_what_others_require),
        TRIAL(unloading_a_script),
        TRIAL(loading_a_scene),
        TRIAL(saving_a_scene),
        TRIAL(changing_a_prefab),
        TRIAL(saving_the_game),
        TRIAL(resuming_the_game),
        TRIAL(taking_a_snapshot),
        TRIAL(restoring_a_snapshot),
    };
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
