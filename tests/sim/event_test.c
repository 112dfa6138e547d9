#include "support/engine_fixture.h"

#include <stdio.h>

typedef struct heard {
    size_t count;
    int64_t damage;
    instar_object target;
    char note[32];
} heard;

static instar_event define_hit(engine_fixture *fixture) {
    instar_event hit = instar_event_register(
        fixture->engine,
        &(instar_event_desc){
            .name = "game.hit",
            FIELDS({.name = "damage", .kind = INSTAR_I32, .max = instar_value_integer(100)},
                   {.name = "note",
                    .kind = INSTAR_STRING,
                    .default_value = instar_value_string("plain")},
                   {.name = "trail", .kind = INSTAR_F64, .count = 100})});
    assert_true(hit.id);
    return hit;
}

static void hear(instar_engine *engine, const instar_message *message, void *user) {
    heard *last = user;
    instar_value damage;
    instar_value note;
    assert_true(instar_message_get(engine, message, "damage", 0, &damage));
    assert_true(instar_message_get(engine, message, "note", 0, &note));
    *last = (heard){last->count + 1, damage.as.integer, message->target, {0}};
    (void)snprintf(last->note, sizeof last->note, "%s", note.as.text.data);
}

static instar_listener add_listener(engine_fixture *fixture, instar_listener_desc desc) {
    instar_listener listener = instar_listener_add(fixture->engine, &desc);
    assert_true(listener.id);
    return listener;
}

static void listener_gets_the_target_and_the_values(void **state) {
    engine_fixture *fixture = *state;
    instar_event hit = define_hit(fixture);
    instar_object target = fixture_object(fixture, "target");
    heard last = {0};
    instar_listener listener = add_listener(
        fixture, (instar_listener_desc){
                     .name = "ear", .event = hit, .order = 0, .run = hear, .user = &last});
    instar_event_value damage = {.field = "damage", .value = instar_value_integer(7)};
    assert_true(instar_event_send(fixture->engine, hit, target, &damage, 1));
    assert_int_equal(last.damage, 7);
    assert_same(last.target, target);
    assert_true(instar_event_broadcast(fixture->engine, hit, NULL, 0));
    assert_int_equal(last.damage, 0);
    assert_false(last.target.id);
    assert_true(instar_listener_remove(fixture->engine, listener));
    assert_true(instar_event_broadcast(fixture->engine, hit, NULL, 0));
    assert_int_equal(last.count, 2);
    assert_refused(fixture, instar_listener_remove(fixture->engine, listener), INSTAR_ERROR_HANDLE,
                   "it is none, removed, or not one of this engine's");
}

static void bad_sending_reaches_no_listener(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_event hit = define_hit(fixture);
    heard last = {0};
    add_listener(fixture, (instar_listener_desc){
                              .name = "ear", .event = hit, .order = 0, .run = hear, .user = &last});
    const instar_event_value values[] = {{"damage", 0, instar_value_integer(101)},
                                         {"damge", 0, instar_value_integer(1)},
                                         {"trail", 100, instar_value_integer(1)}};
    assert_refused(fixture, instar_event_broadcast(engine, hit, &values[0], 1), INSTAR_ERROR_VALUE,
                   "\"game.hit\": damage: 101 is above the maximum");
    assert_refused(fixture, instar_event_broadcast(engine, hit, &values[1], 1),
                   INSTAR_ERROR_ARGUMENT, "did you mean \"damage\"");
    assert_refused(fixture, instar_event_broadcast(engine, hit, &values[2], 1),
                   INSTAR_ERROR_ARGUMENT, "100");
    assert_refused(fixture, instar_event_broadcast(engine, hit, NULL, 1), INSTAR_ERROR_ARGUMENT,
                   "`values` is NULL");
    assert_refused(fixture, instar_event_send(engine, hit, (instar_object){0}, NULL, 0),
                   INSTAR_ERROR_HANDLE, "the object is none");
    assert_refused(fixture, instar_event_broadcast(engine, (instar_event){9}, NULL, 0),
                   INSTAR_ERROR_HANDLE, "not one of this engine's");
    assert_false(instar_event_broadcast(NULL, hit, NULL, 0));
    assert_int_equal(last.count, 0);
}

static void malformed_events_and_listeners_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_event hit = define_hit(fixture);
    instar_listener_desc ear = {.name = "ear", .event = hit, .order = 0, .run = hear, .user = NULL};
    add_listener(fixture, ear);
    assert_refused(fixture, instar_listener_add(engine, &ear).id, INSTAR_ERROR_REFUSED, "already");
    assert_refused(
        fixture, instar_listener_add(engine, &(instar_listener_desc){.name = "x", .event = hit}).id,
        INSTAR_ERROR_ARGUMENT, "needs a `run`");
    assert_refused(fixture, instar_event_register(engine, &(instar_event_desc){0}).id,
                   INSTAR_ERROR_ARGUMENT, "the name is missing");
    assert_refused(fixture, instar_event_register(engine, &(instar_event_desc){.name = "hit"}).id,
                   INSTAR_ERROR_REFUSED, "OnHit, as those of \"game.hit\"");
}

static void events_are_listed_by_name_and_replaced_in_place(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    size_t built_in = instar_event_count(engine);
    instar_event hit = define_hit(fixture);
    instar_event alarm = instar_event_register(engine, &(instar_event_desc){.name = "big-alarm"});
    assert_same(instar_event_register(engine, &(instar_event_desc){.name = "game.hit"}), hit);
    assert_int_equal(instar_event_schema(engine, hit)->field_count, 0);
    assert_string_equal(instar_event_method(engine, alarm), "OnBigAlarm");
    assert_int_equal(instar_event_count(engine), built_in + 2);
    assert_same(instar_event_at(engine, 0), alarm);
    assert_same(instar_event_find(engine, "game.hit"), hit);
    assert_false(instar_event_find(engine, "game").id);
}

typedef struct echo {
    size_t calls, refusals;
} echo;

static void send_twice(instar_engine *engine, const instar_message *message, void *user) {
    echo *counts = user;
    counts->calls++;
    for (int i = 0; i < 2; i++) {
        counts->refusals += !instar_event_broadcast(engine, message->event, NULL, 0);
    }
}

static void branching_chain_ends_at_the_limit(void **state) {
    engine_fixture *fixture = *state;
    instar_event hit = define_hit(fixture);
    echo counts = {0};
    add_listener(fixture,
                 (instar_listener_desc){
                     .name = "echo", .event = hit, .order = 0, .run = send_twice, .user = &counts});
    for (size_t round = 1; round <= 2; round++) {
        assert_true(instar_event_broadcast(fixture->engine, hit, NULL, 0));
        assert_int_equal(counts.calls, round * INSTAR_MAX_EVENT_DEPTH);
        assert_int_equal(counts.refusals, round * (INSTAR_MAX_EVENT_DEPTH + 1));
    }
    assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_LIMIT);
}

static void default_text_survives_a_collection(void **state) {
    engine_fixture *fixture = *state;
    instar_event hit = define_hit(fixture);
    heard last = {0};
    add_listener(fixture, (instar_listener_desc){
                              .name = "ear", .event = hit, .order = 0, .run = hear, .user = &last});
    for (int i = 0; i < 100000; i++) {
        char text[32];
        instar_string string;
        instar_string_make(fixture->engine, text, (size_t)snprintf(text, sizeof text, "%d", i),
                           &string);
        instar_engine_step(fixture->engine);
    }
    assert_true(instar_event_broadcast(fixture->engine, hit, NULL, 0));
    assert_string_equal(last.note, "plain");
}

static void running_out_of_memory_does_each_step_whole_or_not_at_all(void **state) {
    (void)state;
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        engine_fixture *fixture = fixture_create((instar_engine_desc){0});
        instar_engine *engine = fixture->engine;
        heard last = {0};
        instar_event_value note = {.field = "note", .value = instar_value_string("new")};
        counting_allocator_fail_nth(&fixture->memory, nth);
        instar_event hit = instar_event_register(
            engine, &(instar_event_desc){.name = "hit",
                                         FIELDS({.name = "damage", .kind = INSTAR_I32},
                                                {.name = "note", .kind = INSTAR_STRING})});
        instar_listener ear = instar_listener_add(
            engine, &(instar_listener_desc){
                        .name = "ear", .event = hit, .order = 0, .run = hear, .user = &last});
        bool is_sent = instar_event_broadcast(engine, hit, &note, 1);
        has_failed = counting_allocator_recover(&fixture->memory);
        assert_same(instar_event_find(engine, "hit"), hit);
        assert_int_equal(last.count, ear.id != 0 && is_sent);
        assert_true(has_failed || last.count == 1);
        fixture_destroy(fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(listener_gets_the_target_and_the_values),
        ENGINE_TEST(bad_sending_reaches_no_listener),
        ENGINE_TEST(malformed_events_and_listeners_are_refused),
        ENGINE_TEST(events_are_listed_by_name_and_replaced_in_place),
        ENGINE_TEST(branching_chain_ends_at_the_limit),
        ENGINE_TEST(default_text_survives_a_collection),
        cmocka_unit_test(running_out_of_memory_does_each_step_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
