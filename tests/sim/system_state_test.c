#include "support/engine_fixture.h"

/* A system whose state is the number of ticks that it has seen. */
typedef struct counter {
    uint64_t ticks;
    instar_error verdict;
    bool is_fickle;
    instar_scene scene_made;
} counter;

static void count(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds;
    ((counter *)user)->ticks++;
}

static size_t save(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    const counter *state = user;
    if (capacity >= sizeof state->ticks) {
        memcpy(bytes, &state->ticks, sizeof state->ticks);
    }
    return sizeof state->ticks + (state->is_fickle ? capacity : 0);
}

static instar_error prepare(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine, (void)bytes, (void)size;
    return ((counter *)user)->verdict;
}

static void restore(instar_engine *engine, const void *bytes, size_t size, void *user) {
    counter *state = user;
    state->ticks = size > 0 ? *(const uint64_t *)bytes : 0;
    state->scene_made = instar_scene_create(engine, "made in restore");
}

static uint64_t checksum(const instar_engine *engine, void *user) {
    (void)engine;
    return ((counter *)user)->ticks;
}

static instar_system add_counter(engine_fixture *fixture, const char *name, counter *state) {
    instar_system_desc desc = {.name = name,
                               .run = count,
                               .user = state,
                               .save = save,
                               .prepare_restore = prepare,
                               .restore = restore,
                               .checksum = checksum};
    instar_system system = instar_system_add(fixture->engine, &desc);
    assert_true(system.id);
    return system;
}

static void a_restore_brings_back_each_systems_own_state(void **state) {
    engine_fixture *fixture = *state;
    counter first = {.ticks = 5};
    counter second = {.ticks = 70};
    add_counter(fixture, "first", &first);
    add_counter(fixture, "second", &second);
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    instar_engine_step(fixture->engine);
    assert_int_equal(first.ticks, 6);
    assert_true(instar_snapshot_restore(fixture->engine, snapshot));
    assert_int_equal(first.ticks, 5);
    assert_int_equal(second.ticks, 70);
}

static void the_checksum_follows_the_state_and_ignores_an_empty_one(void **state) {
    engine_fixture *fixture = *state;
    uint64_t without = instar_engine_checksum(fixture->engine);
    counter ticks = {0};
    add_counter(fixture, "counter", &ticks);
    assert_int_equal(instar_engine_checksum(fixture->engine), without);
    ticks.ticks = 1;
    assert_int_not_equal(instar_engine_checksum(fixture->engine), without);
}

static void states_go_by_name_and_a_newer_system_gets_nothing(void **state) {
    engine_fixture *fixture = *state;
    counter old = {.ticks = 3};
    counter successor = {.ticks = 9};
    counter newcomer = {.ticks = 9};
    instar_system system = add_counter(fixture, "counter", &old);
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    assert_true(instar_system_remove(fixture->engine, system));
    add_counter(fixture, "counter", &successor);
    add_counter(fixture, "newcomer", &newcomer);
    assert_true(instar_snapshot_restore(fixture->engine, snapshot));
    assert_int_equal(successor.ticks, 3);
    assert_int_equal(newcomer.ticks, 0);
}

static void one_refusal_leaves_the_world_and_every_system_alone(void **state) {
    engine_fixture *fixture = *state;
    counter willing = {0};
    counter unwilling = {.verdict = INSTAR_ERROR_VALUE};
    add_counter(fixture, "a", &willing);
    add_counter(fixture, "b", &unwilling);
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    fixture_object(fixture, "later");
    instar_engine_step(fixture->engine);
    uint64_t before = instar_engine_checksum(fixture->engine);
    assert_refused(fixture, instar_snapshot_restore(fixture->engine, snapshot), INSTAR_ERROR_VALUE,
                   "system \"b\": it refused");
    assert_int_equal(instar_engine_checksum(fixture->engine), before);
}

static void a_restore_function_may_not_change_the_engine(void **state) {
    engine_fixture *fixture = *state;
    counter ticks = {.scene_made = fixture->scene};
    add_counter(fixture, "counter", &ticks);
    assert_true(instar_snapshot_restore(fixture->engine, instar_snapshot_take(fixture->engine)));
    assert_false(ticks.scene_made.id);
    assert_contains(fixture->log, "a system's `save` or `restore`");
}

static void a_save_that_changes_its_size_is_refused(void **state) {
    engine_fixture *fixture = *state;
    counter ticks = {.is_fickle = true};
    add_counter(fixture, "counter", &ticks);
    assert_refused(fixture, instar_snapshot_take(fixture->engine), INSTAR_ERROR_REFUSED,
                   "two different sizes");
}

static void half_an_interface_is_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_system_desc desc = {.name = "half", .run = count, .save = save, .restore = restore};
    assert_refused(fixture, instar_system_add(fixture->engine, &desc).id, INSTAR_ERROR_ARGUMENT,
                   "all of `save`, `restore` and `checksum`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_restore_brings_back_each_systems_own_state),
        ENGINE_TEST(the_checksum_follows_the_state_and_ignores_an_empty_one),
        ENGINE_TEST(states_go_by_name_and_a_newer_system_gets_nothing),
        ENGINE_TEST(one_refusal_leaves_the_world_and_every_system_alone),
        ENGINE_TEST(a_restore_function_may_not_change_the_engine),
        ENGINE_TEST(a_save_that_changes_its_size_is_refused),
        ENGINE_TEST(half_an_interface_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
