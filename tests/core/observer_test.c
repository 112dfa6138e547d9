#include "base/hash.h"
#include "support/engine_fixture.h"

typedef struct tally {
    size_t added, removed, changed;
    uint64_t trail; /* a hash of who changed, in order */
} tally;

static void note_added(instar_engine *engine, instar_component component, void *user) {
    assert_true(instar_component_is_alive(engine, component));
    ((tally *)user)->added++;
}

static void note_removed(instar_engine *engine, instar_component component, void *user) {
    assert_true(instar_component_is_alive(engine, component));
    ((tally *)user)->removed++;
}

static void note_changed(instar_engine *engine, instar_component component, void *user) {
    (void)engine;
    tally *seen = user;
    seen->changed++;
    seen->trail = hash_combine(seen->trail, component.id);
}

static instar_type define_level(engine_fixture *fixture) {
    return DEFINE(fixture, .name = "level", FIELDS({.name = "value", .kind = INSTAR_F32}));
}

static instar_observer observe(engine_fixture *fixture, instar_type type, tally *seen) {
    return instar_observer_add(fixture->engine, &(instar_observer_desc){.name = "tally",
                                                                        .type = type,
                                                                        .added = note_added,
                                                                        .removed = note_removed,
                                                                        .changed = note_changed,
                                                                        .user = seen});
}

static void write_raw(engine_fixture *fixture, instar_component component, float value) {
    *(float *)instar_component_data(fixture->engine, component) = value;
}

static size_t changes_in_a_step(engine_fixture *fixture, const tally *seen) {
    size_t before = seen->changed;
    assert_true(instar_engine_step(fixture->engine));
    return seen->changed - before;
}

static void raw_writes_count_only_where_the_value_differs(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_level(fixture);
    tally seen = {0};
    instar_observer observer = observe(fixture, type, &seen);
    instar_component last = {0};
    for (int i = 0; i < 1000; i++) {
        last = fixture_spawn(fixture, NULL, type);
    }
    write_raw(fixture, last, -0.0F);
    assert_int_equal(changes_in_a_step(fixture, &seen), 0);
    write_raw(fixture, last, 1);
    assert_int_equal(changes_in_a_step(fixture, &seen), 1);
    instar_query query =
        instar_query_create(fixture->engine, &(instar_query_desc){.terms = {{.type = type}}});
    for (instar_loop loop = instar_query_begin(fixture->engine, query); instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++) {
            ((float *)loop.columns[0].data)[i] = 1;
        }
    }
    assert_int_equal(changes_in_a_step(fixture, &seen), 999);
    instar_observer_remove(fixture->engine, observer);
}

static void unmarked_blocks_are_not_searched(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_level(fixture);
    tally seen = {0};
    instar_observer observer = observe(fixture, type, &seen);
    instar_component level = fixture_spawn(fixture, NULL, type);
    float *kept = instar_component_data(fixture->engine, level);
    changes_in_a_step(fixture, &seen);
    *kept = 1;
    assert_int_equal(changes_in_a_step(fixture, &seen), 0);
    instar_component_data(fixture->engine, level);
    assert_int_equal(changes_in_a_step(fixture, &seen), 1);
    instar_observer_remove(fixture->engine, observer);
}

static void edits_are_reported_in_play(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_level(fixture);
    tally seen = {0};
    observe(fixture, type, &seen);
    instar_component old = fixture_spawn(fixture, NULL, type);
    instar_component gone = fixture_spawn(fixture, NULL, type);
    instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT);
    instar_component_remove(fixture->engine, gone);
    write_raw(fixture, old, 1);
    write_raw(fixture, fixture_spawn(fixture, NULL, type), 1);
    assert_int_equal(changes_in_a_step(fixture, &seen), 0);
    assert_int_equal(seen.added, 2);
    instar_engine_set_mode(fixture->engine, INSTAR_MODE_PLAY);
    assert_int_equal(seen.added, 3);
    assert_int_equal(changes_in_a_step(fixture, &seen), 1);
    instar_scene_destroy(fixture->engine, fixture->scene);
    assert_int_equal(seen.removed, 2);
}

static void observers_come_and_go(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = define_level(fixture);
    instar_component level = fixture_spawn(fixture, NULL, type);
    tally seen = {0};
    instar_observer_desc desc = {.name = "first", .type = type, .user = &seen};
    assert_refused(fixture, instar_observer_add(engine, &desc).id, INSTAR_ERROR_ARGUMENT,
                   "needs `added`");
    desc.added = note_added;
    assert_true(instar_observer_add(engine, &desc).id);
    assert_refused(fixture, instar_observer_add(engine, &desc).id, INSTAR_ERROR_REFUSED, "already");
    write_raw(fixture, level, 1);
    instar_observer second = observe(fixture, type, &seen);
    assert_int_equal(changes_in_a_step(fixture, &seen), 0);
    write_raw(fixture, level, 2);
    assert_int_equal(changes_in_a_step(fixture, &seen), 1);
    assert_true(instar_observer_remove(engine, second));
    write_raw(fixture, level, 3);
    assert_int_equal(changes_in_a_step(fixture, &seen), 0);
    assert_int_equal(seen.added, 0);
    assert_refused(fixture, instar_observer_remove(engine, second), INSTAR_ERROR_HANDLE, "removed");
}

enum {
    MODEL_SIZE = 700,
};

typedef struct model {
    instar_component levels[MODEL_SIZE];
    float now[MODEL_SIZE], reported[MODEL_SIZE];
} model;

static void shuffle(engine_fixture *fixture, instar_type type, model *world, uint64_t seed) {
    for (uint64_t turn = 0; turn < 12; turn++) {
        uint64_t roll = hash_combine(seed, turn);
        size_t at = (roll >> 8) % MODEL_SIZE;
        if (roll % 4 == 0) {
            instar_component_remove(fixture->engine, world->levels[at]);
            world->levels[at] = fixture_spawn(fixture, NULL, type);
            world->now[at] = world->reported[at] = 0;
        } else {
            world->now[at] = (float)((roll >> 32) % 3);
            write_raw(fixture, world->levels[at], world->now[at]);
        }
    }
}

static void changes_agree_with_a_model_and_repeat_after_a_restore(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_level(fixture);
    tally seen = {0};
    instar_observer observer = observe(fixture, type, &seen);
    model world = {0};
    for (size_t i = 0; i < MODEL_SIZE; i++) {
        world.levels[i] = fixture_spawn(fixture, NULL, type);
    }
    for (uint64_t round = 0; round < 200; round++) {
        shuffle(fixture, type, &world, round);
        size_t expected = 0;
        for (size_t i = 0; i < MODEL_SIZE; i++) {
            expected += world.now[i] != world.reported[i];
            world.reported[i] = world.now[i];
        }
        instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
        tally before = seen;
        assert_int_equal(changes_in_a_step(fixture, &seen), expected);
        uint64_t trail = seen.trail;
        if (round % 3 == 0) {
            assert_true(instar_snapshot_restore(fixture->engine, snapshot));
            seen = before;
            assert_int_equal(changes_in_a_step(fixture, &seen), expected);
            assert_int_equal(seen.trail, trail);
        }
        instar_snapshot_destroy(fixture->engine, snapshot);
    }
    assert_int_equal(seen.added - seen.removed, MODEL_SIZE);
    instar_observer_remove(fixture->engine, observer);
}

static void checksum_holds_what_is_owed_and_no_more(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_level(fixture);
    instar_component level = fixture_spawn(fixture, NULL, type);
    write_raw(fixture, level, 1);
    uint64_t unobserved = instar_engine_checksum(fixture->engine);
    tally seen = {0};
    instar_observer observer = observe(fixture, type, &seen);
    assert_int_equal(instar_engine_checksum(fixture->engine), unobserved);
    instar_observer_remove(fixture->engine, observer);
    write_raw(fixture, level, 0);
    observer = observe(fixture, type, &seen);
    write_raw(fixture, level, 1);
    assert_int_not_equal(instar_engine_checksum(fixture->engine), unobserved);
    instar_observer_remove(fixture->engine, observer);
}

static void running_out_of_memory_loses_no_report(void **state) {
    (void)state;
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        engine_fixture *fixture = fixture_create((instar_engine_desc){0});
        instar_engine *engine = fixture->engine;
        instar_type type = define_level(fixture);
        instar_component level = fixture_spawn(fixture, NULL, type);
        tally seen = {0};
        size_t spawned = 0;
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool is_observed = observe(fixture, type, &seen).id != 0;
        for (int i = 0; i < 40; i++) {
            spawned += instar_object_spawn(engine, fixture->scene, NULL, &type, 1).id != 0;
        }
        write_raw(fixture, level, 1);
        instar_snapshot_restore(engine, instar_snapshot_take(engine));
        has_failed = counting_allocator_recover(&fixture->memory);
        assert_int_equal(seen.added, is_observed ? spawned : 0);
        assert_int_equal(changes_in_a_step(fixture, &seen), is_observed);
        fixture_destroy(fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(raw_writes_count_only_where_the_value_differs),
        ENGINE_TEST(unmarked_blocks_are_not_searched),
        ENGINE_TEST(edits_are_reported_in_play),
        ENGINE_TEST(observers_come_and_go),
        ENGINE_TEST(changes_agree_with_a_model_and_repeat_after_a_restore),
        ENGINE_TEST(checksum_holds_what_is_owed_and_no_more),
        cmocka_unit_test(running_out_of_memory_loses_no_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
