#include "base/hash.h"
#include "sim/sim.h"
#include "support/engine_fixture.h"

#include <math.h>

enum {
    MOST_CALLS = 4096,
};

typedef struct alarm_calls {
    uint64_t components[MOST_CALLS];
    size_t count;
} alarm_calls;

static void ring(instar_engine *engine, instar_component component, void *user) {
    (void)engine;
    alarm_calls *calls = user;
    assert_true(calls->count < MOST_CALLS);
    calls->components[calls->count++] = component.id;
}

static instar_type define_alarm(engine_fixture *fixture, alarm_calls *calls) {
    instar_type type = DEFINE(fixture, .name = "alarm");
    assert_true(instar_method_register(
        fixture->engine,
        &(instar_method_desc){.type = type, .name = "Ring", .run = ring, .user = calls}));
    assert_true(instar_method_register(
        fixture->engine,
        &(instar_method_desc){.type = type, .name = "Buzz", .run = ring, .user = calls}));
    return type;
}

static void step(instar_engine *engine, int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_true(instar_engine_step(engine));
    }
}

static void timers_count_the_engines_ticks(void **state) {
    (void)state;
    engine_fixture *fixture = fixture_create((instar_engine_desc){.ticks_per_second = 10});
    alarm_calls calls = {0};
    instar_component alarm = fixture_spawn(fixture, NULL, define_alarm(fixture, &calls));
    instar_timer once = instar_timer_after(fixture->engine, alarm, 0.3, "Ring");
    step(fixture->engine, 2);
    instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT);
    step(fixture->engine, 5);
    instar_engine_set_mode(fixture->engine, INSTAR_MODE_PLAY);
    assert_true(instar_timer_is_waiting(fixture->engine, once));
    step(fixture->engine, 1);
    assert_int_equal(calls.count, 1);
    assert_false(instar_timer_is_waiting(fixture->engine, once));
    instar_timer_every(fixture->engine, alarm, 0.2, "Ring");
    instar_engine_advance(fixture->engine, 0.65);
    assert_int_equal(calls.count, 4);
    fixture_destroy(fixture);
}

static void mistakes_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = define_alarm(fixture, NULL);
    instar_component alarm = fixture_spawn(fixture, NULL, type);
    assert_refused(fixture, instar_timer_after(engine, alarm, 1, "Rign").id, INSTAR_ERROR_ARGUMENT,
                   "alarm has no method \"Rign\"; did you mean \"Ring\"?");
    assert_refused(fixture, instar_timer_after(engine, alarm, 1, NULL).id, INSTAR_ERROR_ARGUMENT,
                   "the method's name is missing");
    assert_refused(fixture, instar_timer_every(engine, alarm, NAN, "Ring").id,
                   INSTAR_ERROR_ARGUMENT, "the seconds");
    assert_refused(fixture, instar_timer_after(engine, (instar_component){0}, 1, "Ring").id,
                   INSTAR_ERROR_HANDLE, "is none");
    assert_refused(
        fixture,
        instar_method_register(
            engine, &(instar_method_desc){.type = type, .name = "Ring", .run = ring, .user = NULL}),
        INSTAR_ERROR_REFUSED, "\"Ring\" already");
    assert_refused(
        fixture,
        instar_method_register(
            engine, &(instar_method_desc){.type = type, .name = "Hum", .run = NULL, .user = NULL}),
        INSTAR_ERROR_ARGUMENT, "needs a `run`");
    assert_false(instar_timer_after(NULL, alarm, 1, "Ring").id);
    assert_false(instar_timer_cancel(NULL, (instar_timer){1}));
}

static void cancelled_and_dead_timers_do_not_pile_up(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = define_alarm(fixture, NULL);
    instar_component lasting = fixture_spawn(fixture, NULL, type);
    instar_timer kept = instar_timer_after(engine, lasting, 3600, "Ring");
    for (int i = 0; i < 20000; i++) {
        assert_true(instar_timer_cancel(engine, instar_timer_after(engine, lasting, 3600, "Ring")));
        instar_component passing = fixture_spawn(fixture, NULL, type);
        instar_timer doomed = instar_timer_every(engine, passing, 3600, "Ring");
        instar_object_destroy(engine, instar_component_object(engine, passing));
        assert_false(instar_timer_is_waiting(engine, doomed));
    }
    assert_true(instar_timer_is_waiting(engine, kept));
    assert_in_range(sim_of(engine)->timers.queue.entries.count, 1, 100);
}

enum {
    MODEL_COMPONENTS = 8,
    MODEL_TIMERS = 3000,
};

/* Timers as a plain list by id. An entry with no due tick has ended. */
typedef struct model {
    instar_component components[MODEL_COMPONENTS];
    struct {
        uint64_t component, due, period;
        const char *method;
    } timers[MODEL_TIMERS + 1];
    size_t count;
} model;

static size_t model_end(model *expected, instar_component component, const char *method) {
    size_t ended = 0;
    for (size_t id = 1; id <= expected->count; id++) {
        if (expected->timers[id].due != 0 && expected->timers[id].component == component.id &&
            (!method || strcmp(expected->timers[id].method, method) == 0)) {
            expected->timers[id].due = 0;
            ended++;
        }
    }
    return ended;
}

static void model_step(instar_engine *engine, model *expected, alarm_calls *calls) {
    size_t fired = 0;
    calls->count = 0;
    step(engine, 1);
    for (size_t id = 1; id <= expected->count; id++) {
        uint64_t period = expected->timers[id].period;
        if (expected->timers[id].due == instar_engine_time(engine).tick) {
            assert_int_equal(calls->components[fired++], expected->timers[id].component);
            expected->timers[id].due = period > 0 ? expected->timers[id].due + period : 0;
        }
    }
    assert_int_equal(calls->count, fired);
}

static void model_change(engine_fixture *fixture, instar_type type, model *expected,
                         uint64_t roll) {
    instar_engine *engine = fixture->engine;
    instar_component *component = &expected->components[(roll >> 8) % MODEL_COMPONENTS];
    const char *method = roll >> 16 & 1 ? "Ring" : "Buzz";
    uint64_t ticks = 1 + (roll >> 20) % 40;
    if (roll % 64 == 0) {
        model_end(expected, *component, NULL);
        instar_component_remove(engine, *component);
        *component = fixture_spawn(fixture, NULL, type);
    } else if (roll % 64 < 3) {
        assert_int_equal(instar_timer_cancel_method(engine, *component, method),
                         model_end(expected, *component, method));
    } else if (roll % 64 < 20 && expected->count > ticks) {
        size_t id = expected->count - ticks;
        assert_int_equal(instar_timer_cancel(engine, (instar_timer){id}),
                         expected->timers[id].due != 0);
        expected->timers[id].due = 0;
    } else {
        bool repeats = roll >> 17 & 1;
        size_t id = ++expected->count;
        instar_timer set = (repeats ? instar_timer_every : instar_timer_after)(
            engine, *component, (double)ticks / 60, method);
        assert_int_equal(set.id, id);
        expected->timers[id].component = component->id;
        expected->timers[id].due = instar_engine_time(engine).tick + ticks;
        expected->timers[id].period = repeats ? ticks : 0;
        expected->timers[id].method = method;
    }
}

static void timers_agree_with_a_plain_list_across_restores(void **state) {
    engine_fixture *fixture = *state;
    alarm_calls calls = {0};
    instar_type type = define_alarm(fixture, &calls);
    model expected = {0};
    for (size_t i = 0; i < MODEL_COMPONENTS; i++) {
        expected.components[i] = fixture_spawn(fixture, NULL, type);
    }
    model saved = expected;
    instar_snapshot *snapshot = NULL;
    uint64_t checksum = 0;
    for (uint64_t turn = 0; expected.count < MODEL_TIMERS; turn++) {
        if (turn % 300 == 0) {
            snapshot = instar_snapshot_take(fixture->engine);
            checksum = instar_engine_checksum(fixture->engine);
            saved = expected;
        } else if (turn % 300 == 100) {
            assert_true(instar_snapshot_restore(fixture->engine, snapshot));
            assert_int_equal(instar_engine_checksum(fixture->engine), checksum);
            expected = saved;
        } else if (turn % 8 == 0) {
            model_step(fixture->engine, &expected, &calls);
        } else {
            model_change(fixture, type, &expected, hash_mix(turn));
        }
    }
}

static void running_out_of_memory_changes_no_timer(void **state) {
    (void)state;
    for (size_t nth = 1;; nth++) {
        engine_fixture *fixture = fixture_create((instar_engine_desc){0});
        instar_engine *engine = fixture->engine;
        alarm_calls calls = {0};
        instar_component alarm = fixture_spawn(fixture, NULL, define_alarm(fixture, &calls));
        size_t waiting = 0;
        counting_allocator_fail_nth(&fixture->memory, nth);
        for (int i = 0; i < 40; i++) {
            uint64_t before = instar_engine_checksum(engine);
            bool is_set = instar_timer_after(engine, alarm, 0, "Ring").id != 0;
            assert_int_equal(instar_engine_checksum(engine) != before, is_set);
            waiting += is_set;
        }
        const instar_snapshot *snapshot = instar_snapshot_take(engine);
        assert_int_equal(instar_timer_cancel_method(engine, alarm, "Ring"), waiting);
        waiting = snapshot && instar_snapshot_restore(engine, snapshot) ? waiting : 0;
        bool has_failed = counting_allocator_recover(&fixture->memory);
        step(engine, 1);
        assert_int_equal(calls.count, waiting);
        fixture_destroy(fixture);
        if (!has_failed) {
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_count_the_engines_ticks),
        ENGINE_TEST(mistakes_are_refused),
        ENGINE_TEST(cancelled_and_dead_timers_do_not_pile_up),
        ENGINE_TEST(timers_agree_with_a_plain_list_across_restores),
        cmocka_unit_test(running_out_of_memory_changes_no_timer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
