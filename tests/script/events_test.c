/* Events, observers and timers where C and scripts meet, and under a failing allocator. */
#include "script/script_fixture.h"

#include <stdio.h>

typedef struct speaker {
    engine_fixture *fixture;
    const char *word;
} speaker;

static void speak(void *user) {
    const speaker *self = user;
    size_t length = strlen(self->fixture->log);
    (void)snprintf(self->fixture->log + length, FIXTURE_LOG_SIZE - length, "%s\n", self->word);
}

static void speak_on_event(instar_engine *engine, const instar_message *message, void *user) {
    (void)engine, (void)message;
    speak(user);
}

static void speak_on_component(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component;
    speak(user);
}

static void listeners_and_classes_go_by_order_and_name(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_event ping = instar_event_register(engine, &(instar_event_desc){.name = "ping"});
    speaker speakers[] = {{fixture, "b"}, {fixture, "a"}, {fixture, "early"}};
    for (size_t i = 0; i < 3; i++) {
        instar_listener_add(engine, &(instar_listener_desc){.name = speakers[i].word,
                                                            .event = ping,
                                                            .order = i == 2 ? -1 : 0,
                                                            .run = speak_on_event,
                                                            .user = &speakers[i]});
    }
    fixture_load_script(fixture, "ear.luau",
                        "Component.define('ear', {}).OnPing = function() print('ear') end\n"
                        "Component.define('late', {}, { order = 1 }).OnPing = function()\n"
                        "    print('late')\n"
                        "end");
    fixture_spawn(fixture, NULL, fixture_type(fixture, "late"));
    fixture_spawn(fixture, NULL, fixture_type(fixture, "ear"));
    fixture_clear_log(fixture);
    assert_true(instar_event_broadcast(engine, ping, NULL, 0));
    assert_string_equal(fixture->log, "early\near\na\nb\nlate\n");
    instar_engine_set_mode(engine, INSTAR_MODE_EDIT);
    fixture_clear_log(fixture);
    fixture_exec(fixture, "Event.find('ping'):broadcast()");
    assert_string_equal(fixture->log, "early\na\nb\n");
}

static void an_event_belongs_to_c_or_to_a_script(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_event_register(engine, &(instar_event_desc){.name = "ping"});
    assert_false(fixture_try_script(fixture, "a.luau", "Event.define('ping')"));
    assert_contains(instar_last_error(engine), "already defined by the host");
    fixture_load_script(fixture, "a.luau", "Event.define('pong')");
    assert_refused(fixture, instar_event_register(engine, &(instar_event_desc){.name = "pong"}).id,
                   INSTAR_ERROR_REFUSED, "already defined by a script");
}

static void listener_outlives_the_reload_of_its_event(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_load_script(fixture, "a.luau", "Event.define('pong')");
    instar_event pong = instar_event_find(engine, "pong");
    speaker ear = {fixture, "heard"};
    instar_listener_add(
        engine, &(instar_listener_desc){
                    .name = "ear", .event = pong, .order = 0, .run = speak_on_event, .user = &ear});
    assert_true(instar_script_unload(engine, "a.luau"));
    assert_refused(fixture, instar_event_broadcast(engine, pong, NULL, 0), INSTAR_ERROR_HANDLE,
                   "no script defines \"pong\" any more");
    fixture_load_script(fixture, "b.luau", "Event.define('pong', { pitch = 1 })");
    fixture_clear_log(fixture);
    assert_true(instar_event_broadcast(engine, pong, NULL, 0));
    assert_string_equal(fixture->log, "heard\n");
}

static void observers_of_scripts_come_before_those_of_c(void **state) {
    engine_fixture *fixture = *state;
    instar_type shape = fixture_type(fixture, "Shape");
    speaker speakers[] = {{fixture, "b"}, {fixture, "a"}};
    for (size_t i = 0; i < 2; i++) {
        instar_observer_add(fixture->engine, &(instar_observer_desc){.name = speakers[i].word,
                                                                     .type = shape,
                                                                     .added = speak_on_component,
                                                                     .user = &speakers[i]});
    }
    fixture_load_script(fixture, "z.luau",
                        "Event.observe(Shape, { added = function() print('z') end })");
    fixture_clear_log(fixture);
    fixture_spawn(fixture, NULL, shape);
    assert_string_equal(fixture->log, "z\na\nb\n");
}

static void timers_cross_between_c_and_scripts(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "bell.luau",
                        "Component.define('bell', {}).Ring = function(self)\n"
                        "    print('ring') self:after(0, 'Echo')\n"
                        "end");
    instar_type bell = fixture_type(fixture, "bell");
    speaker echo = {fixture, "echo"};
    instar_method_register(fixture->engine, &(instar_method_desc){.type = bell,
                                                                  .name = "Echo",
                                                                  .run = speak_on_component,
                                                                  .user = &echo});
    instar_timer_after(fixture->engine, fixture_spawn(fixture, NULL, bell), 0, "Ring");
    fixture_clear_log(fixture);
    fixture_step(fixture, 3);
    assert_string_equal(fixture->log, "ring\necho\n");
}

static void endless_handler_stops_neither_its_sender_nor_the_next(void **state) {
    instar_script_desc desc = {.step_budget = 100000, .no_jit = !fixture_has_jit(*state)};
    engine_fixture *fixture = fixture_create_scripted(desc);
    fixture_load_script(fixture, "game.luau",
                        "local Ping = Event.define('ping')\n"
                        "local Stuck = Component.define('a', {})\n"
                        "function Stuck:OnPing() while true do end end\n"
                        "Component.define('b', {}).OnPing = function() print('heard') end\n"
                        "Component.define('once', {}).Start = function()\n"
                        "    Ping:broadcast() for _ = 1, 9 do end print('sent')\n"
                        "end\n"
                        "Component.define('ever', {}).Start = function()\n"
                        "    while true do Ping:send(GameObject.spawn('a', Stuck)) end\n"
                        "end");
    fixture_spawn(fixture, NULL, fixture_type(fixture, "a"));
    fixture_spawn(fixture, NULL, fixture_type(fixture, "b"));
    fixture_spawn(fixture, NULL, fixture_type(fixture, "once"));
    fixture_step(fixture, 1);
    assert_contains(fixture->log, "heard\nsent\n");
    assert_int_equal(instar_script_failure_count(fixture->engine), 1);
    fixture_spawn(fixture, NULL, fixture_type(fixture, "ever"));
    fixture_step(fixture, 1);
    assert_contains(fixture->log, "Start of ever");
    fixture_destroy(fixture);
}

static void reload_out_of_memory_changes_all_or_nothing(void **state) {
    static const char before[] = "Event.define('old')\n"
                                 "Event.observe(Shape, { added = function() print('old') end })";
    static const char after[] = "Event.define('new', { text = Field.string('x') })\n"
                                "Event.observe(Transform, { changed = function() end })\n"
                                "Event.observe(Shape, { added = function() print('new') end })";
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        engine_fixture *fixture =
            fixture_create_scripted((instar_script_desc){.no_jit = !fixture_has_jit(*state)});
        fixture_load_script(fixture, "game.luau", before);
        fixture_object(fixture, "there already");
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool is_loaded = fixture_try_script(fixture, "game.luau", after);
        has_failed = counting_allocator_recover(&fixture->memory);
        assert_int_equal(instar_event_find(fixture->engine, "new").id != 0, is_loaded);
        assert_int_equal(instar_event_find(fixture->engine, "old").id != 0, !is_loaded);
        fixture_clear_log(fixture);
        fixture_spawn(fixture, NULL, fixture_type(fixture, "Shape"));
        assert_string_equal(fixture->log, is_loaded ? "new\n" : "old\n");
        fixture_destroy(fixture);
    }
}

static uint64_t checksum_after_frames_of(double ticks, bool has_jit) {
    engine_fixture *fixture = fixture_create_scripted((instar_script_desc){.no_jit = !has_jit});
    fixture_load_script(fixture, "game.luau",
                        "local Gun = Component.define('gun', { shots = 0 })\n"
                        "local Shot = Component.define('shot', { flown = 0 })\n"
                        "function Gun:FixedUpdate() GameObject.spawn('shot', Shot) end\n"
                        "function Shot:Start() self:after(2 / 60, 'Land') end\n"
                        "function Shot:Land() self.flown = Time.tick end\n"
                        "Event.observe(Shot, { changed = function()\n"
                        "    World.singleton(Gun).shots += 1\n"
                        "end })\n"
                        "Event.observe(Gun, { changed = function(gun)\n"
                        "    GameObject.spawn(`seen {gun.shots} in {Time.tick}`)\n"
                        "end })");
    fixture_spawn(fixture, NULL, fixture_type(fixture, "gun"));
    while (instar_engine_time(fixture->engine).tick < 12) {
        assert_true(instar_engine_advance(fixture->engine, ticks / 60));
    }
    assert_int_equal(instar_script_failure_count(fixture->engine), 0);
    uint64_t checksum = instar_engine_checksum(fixture->engine);
    fixture_destroy(fixture);
    return checksum;
}

static void ticks_play_the_same_however_frames_group_them(void **state) {
    bool has_jit = fixture_has_jit(*state);
    uint64_t singly = checksum_after_frames_of(1, has_jit);
    assert_int_equal(checksum_after_frames_of(3, has_jit), singly);
    assert_int_equal(checksum_after_frames_of(0.5, has_jit), singly);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(listeners_and_classes_go_by_order_and_name),
        SCRIPT_TEST(an_event_belongs_to_c_or_to_a_script),
        SCRIPT_TEST(listener_outlives_the_reload_of_its_event),
        SCRIPT_TEST(observers_of_scripts_come_before_those_of_c),
        SCRIPT_TEST(timers_cross_between_c_and_scripts),
        SCRIPT_TEST(endless_handler_stops_neither_its_sender_nor_the_next),
        SCRIPT_TEST(reload_out_of_memory_changes_all_or_nothing),
        SCRIPT_TEST(ticks_play_the_same_however_frames_group_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
