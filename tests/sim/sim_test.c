/* Systems, time, modes, random numbers and snapshots. */
#include "support/engine_fixture.h"

#include <math.h>
#include <stdio.h>

typedef struct note {
    char *trace;
    const char *name;
} note;

static void write_note(instar_engine *engine, double seconds, void *user) {
    const note *entry = user;
    (void)seconds;
    entry->trace[strlen(entry->trace)] = entry->name[0];
    assert_false(instar_engine_step(engine));
}

static void systems_run_by_phase_order_and_name_and_only_in_play(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    char trace[32] = "";
    note notes[] = {{trace, "late"}, {trace, "update"}, {trace, "b"}, {trace, "a"}, {trace, "z"}};
    const instar_phase phases[5] = {INSTAR_PHASE_LATE_UPDATE, INSTAR_PHASE_UPDATE};
    instar_system last = {0};
    for (size_t i = 0; i < 5; i++) {
        last = instar_system_add(engine, &(instar_system_desc){.name = notes[i].name,
                                                               .phase = phases[i],
                                                               .order = i == 4 ? -1 : 0,
                                                               .run = write_note,
                                                               .user = &notes[i]});
    }
    assert_true(instar_engine_step(engine) && instar_system_remove(engine, last));
    assert_true(instar_engine_advance(engine, 2.0 / 60) && instar_engine_advance(engine, 0));
    assert_true(instar_engine_set_mode(engine, INSTAR_MODE_EDIT) && instar_engine_step(engine));
    assert_string_equal(trace, "zabul"
                               "ababul"
                               "ul");
    assert_int_equal(instar_engine_time(engine).tick, 3);
}

static void advance_keeps_the_remainder_and_bounds_a_slow_frame(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    for (int frame = 0; frame < 1440; frame++) {
        assert_true(instar_engine_advance(engine, 1.0 / 144));
    }
    assert_int_equal(instar_engine_time(engine).tick, 600);
    assert_true(instar_engine_advance(engine, 1e300) && instar_engine_advance(engine, 0));
    assert_int_equal(instar_engine_time(engine).tick, 608);
    assert_refused(fixture, instar_engine_advance(engine, NAN), INSTAR_ERROR_ARGUMENT, "finite");
}

static void the_same_ticks_have_the_same_checksum_at_any_frame_rate(void **state) {
    instar_engine *stepped = ((engine_fixture *)*state)->engine;
    engine_fixture *fast = fixture_create((instar_engine_desc){0});
    while (instar_engine_time(fast->engine).tick < 3) {
        assert_true(instar_engine_advance(fast->engine, 1.0 / 144));
    }
    for (int tick = 0; tick < 3; tick++) {
        assert_int_not_equal(instar_engine_checksum(stepped), instar_engine_checksum(fast->engine));
        assert_true(instar_engine_step(stepped));
    }
    assert_int_equal(instar_engine_checksum(stepped), instar_engine_checksum(fast->engine));
    fixture_destroy(fast);
}

static void two_engines_agree_whatever_the_order_of_registration(void **state) {
    engine_fixture *both[] = {*state, fixture_create((instar_engine_desc){.seed = 0})};
    static const char *const names[] = {"a", "b"};
    int64_t draws[2];
    for (size_t i = 0; i < 2; i++) {
        DEFINE(both[i], .name = names[i],
               FIELDS({"text", INSTAR_STRING, .default_value = instar_value_string(names[i])}));
        DEFINE(both[i], .name = names[1 - i],
               FIELDS({"text", INSTAR_STRING, .default_value = instar_value_string(names[1 - i])}));
        fixture_spawn(both[i], "x", instar_engine_component_type(both[i]->engine, "a"));
        draws[i] = instar_random_between(both[i]->engine, -1000000, 1000000);
    }
    assert_true(draws[0] == draws[1] && draws[0] >= -1000000 && draws[0] <= 1000000);
    assert_int_equal(instar_engine_checksum(both[0]->engine),
                     instar_engine_checksum(both[1]->engine));
    instar_random_seed(both[1]->engine, 1);
    assert_int_not_equal(instar_engine_checksum(both[0]->engine),
                         instar_engine_checksum(both[1]->engine));
    assert_refused(both[0],
                   instar_snapshot_restore(both[0]->engine, instar_snapshot_take(both[1]->engine)),
                   INSTAR_ERROR_HANDLE, "not one of this engine's");
    fixture_destroy(both[1]);
}

static void strings_are_collected_unless_a_snapshot_holds_them(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object object = fixture_object(fixture, "first name");
    instar_snapshot *snapshot = instar_snapshot_take(engine);
    uint64_t checksum = instar_engine_checksum(engine);
    for (int i = 0; i < 20000; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "name %f", instar_random_unit(engine));
        assert_true(instar_object_set_name(engine, object, name) && instar_engine_step(engine));
    }
    assert_true(fixture->memory.live_blocks < 5000);
    assert_true(instar_snapshot_restore(engine, snapshot));
    assert_string_equal(instar_object_name(engine, object), "first name");
    assert_int_equal(instar_engine_checksum(engine), checksum);
    assert_int_equal(instar_engine_restore_count(engine), 1);
}

static void idle(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds, (void)user;
}

enum {
    CALL_COUNT = 11
};

static bool make_call(engine_fixture *fixture, int call, instar_component link,
                      const instar_snapshot *snapshot) {
    instar_engine *engine = fixture->engine;
    instar_type types[] = {instar_type_at(engine, 0), instar_type_at(engine, 1)};
    instar_object owner = instar_component_object(engine, link);
    switch (call) {
    case 0:
        return instar_scene_create(engine, "third").id;
    case 1:
        return instar_object_spawn(engine, fixture->scene, "new", types, 1).id;
    case 2:
        return instar_component_add(engine, owner, types[0]).id;
    case 3:
        return instar_object_set_name(engine, owner, "renamed");
    case 4:
        return instar_object_set_active(engine, owner, false);
    case 5:
        return instar_engine_group_types(engine, types, 2);
    case 6:
        return instar_system_add(engine, &(instar_system_desc){.name = "idle", .run = idle}).id;
    case 7:
        return instar_snapshot_take(engine);
    case 8:
        return instar_snapshot_restore(engine, snapshot);
    case 9:
        return instar_scene_destroy(engine, instar_scene_next(engine, fixture->scene));
    default:
        return instar_engine_register_component_schema(
                   engine, &(instar_schema_desc){.name = "tag",
                                                 .flags = INSTAR_SCHEMA_REQUIRED,
                                                 REQUIRES(INSTAR_SHAPE)})
            .id;
    }
}

/* False once the call needs fewer than `nth` allocations. */
static bool fail_one_allocation(int call, size_t nth) {
    engine_fixture *fixture = fixture_create((instar_engine_desc){0});
    instar_engine *engine = fixture->engine;
    const instar_schema_desc desc = {.name = "link", FIELDS({"to", .kind = INSTAR_OBJECT})};
    instar_component link = fixture_spawn(fixture, NULL, fixture_define(fixture, &desc));
    instar_object far = instar_object_create(engine, instar_scene_create(engine, "far"), NULL);
    fixture_set(fixture, link, "to", instar_value_object(far));
    const instar_snapshot *snapshot = instar_snapshot_take(engine);
    fixture_define(fixture, &desc);
    for (int i = 0; i < 62; i++) {
        assert_true(instar_object_set_parent(engine, fixture_object(fixture, NULL),
                                             instar_component_object(engine, link)));
    }
    uint64_t checksum = instar_engine_checksum(engine);
    counting_allocator_fail_nth(&fixture->memory, nth);
    bool has_succeeded = make_call(fixture, call, link, snapshot);
    bool has_run_out = counting_allocator_recover(&fixture->memory);
    if (!has_succeeded) {
        assert_true(has_run_out && instar_last_error_code(engine) == INSTAR_ERROR_OUT_OF_MEMORY);
        assert_int_equal(instar_engine_checksum(engine), checksum);
        assert_true(make_call(fixture, call, link, snapshot));
    }
    fixture_destroy(fixture);
    return has_run_out;
}

static void running_out_of_memory_changes_nothing_and_leaks_nothing(void **state) {
    (void)state;
    for (int call = 0; call < CALL_COUNT; call++) {
        size_t nth = 1;
        while (fail_one_allocation(call, nth)) {
            nth++;
        }
        assert_true(nth > 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(systems_run_by_phase_order_and_name_and_only_in_play),
        ENGINE_TEST(advance_keeps_the_remainder_and_bounds_a_slow_frame),
        ENGINE_TEST(the_same_ticks_have_the_same_checksum_at_any_frame_rate),
        ENGINE_TEST(two_engines_agree_whatever_the_order_of_registration),
        ENGINE_TEST(strings_are_collected_unless_a_snapshot_holds_them),
        ENGINE_TEST(running_out_of_memory_changes_nothing_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
