/* The sweep of what runs a world: time, input, events, timers, snapshots and the history. */
#include "hardening/sweep.h"

static void time_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    REFUSES(instar_system_add(ENGINE, POINTER((&(instar_system_desc){
                                          .name = POINTER("next"), .run = FUNCTION(ignore_time)})))
                .id);
    REFUSES(instar_system_remove(ENGINE, SYSTEM));
    REFUSES(instar_engine_step(ENGINE));
    REFUSES(instar_engine_advance(ENGINE, 0.1));
    ANSWERS(instar_engine_time(ENGINE).tick);
    SURVIVES(instar_random_seed(ENGINE, 1));
    ANSWERS(instar_random_bits(ENGINE));
    ANSWERS(instar_random_unit(ENGINE) > 0);
    SURVIVES(instar_random_between(ENGINE, 1, 6));
    instar_desync found;
    REFUSES(instar_engine_synctest(ENGINE, 2, POINTER(&found)));
}

static void input_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    REFUSES(instar_input_register_button(
        ENGINE, POINTER((&(instar_button_desc){.name = POINTER("fire"), .keys = "Space"}))));
    REFUSES(
        instar_input_register_axis(ENGINE, POINTER(&(instar_axis_desc){.name = POINTER("steer")})));
    ANSWERS(instar_input_button_at(ENGINE, 0).name);
    ANSWERS(instar_input_axis_at(ENGINE, 0).name);
    REFUSES(instar_input_set_command(ENGINE, 1, POINTER(&(instar_input_command){0})));
    REFUSES(instar_input_set_key(ENGINE, 1, POINTER("Space"), true));
    REFUSES(instar_input_set_button(ENGINE, 1, POINTER("fire"), true));
    REFUSES(instar_input_set_axis(ENGINE, 1, POINTER("steer"), 1));
    assert_true(instar_engine_step(run->own.engine));
    REFUSES(instar_input_get_command(ENGINE, 1).held);
    REFUSES(instar_input_held(ENGINE, 1, POINTER("fire")));
    REFUSES(instar_input_pressed(ENGINE, 1, POINTER("fire")));
    REFUSES(instar_input_axis(ENGINE, 1, POINTER("steer")) > 0);
    SURVIVES(instar_input_released(ENGINE, 1, POINTER("fire")));
    REFUSES(instar_input_leave(ENGINE, 1));
}

static void player_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_engine *engine = run->own.engine;
    instar_type networked = instar_engine_component_type(engine, INSTAR_NETWORKED);
    fixture_set(run->own.fixture, instar_component_add(engine, run->own.object, networked), "owner",
                instar_value_integer(1));
    instar_event event = instar_event_register(
        engine, &(instar_event_desc){.name = "won", .route = INSTAR_EVENT_TO_CLIENTS});
    SURVIVES(instar_net_is_server(ENGINE));
    SURVIVES(instar_net_local_player(ENGINE));
    SURVIVES(instar_net_has_player(ENGINE, 1));
    SURVIVES(instar_net_sender(ENGINE));
    REFUSES(instar_net_owner(ENGINE, OBJECT));
    REFUSES(instar_event_send_to_player(ENGINE, EVENT_OF(event), 1,
                                        OBJECT_AS(run->own.object, MAY_BE_NONE), NULL, 0));
}

#define PAYLOAD                                                                                    \
    POINTER((&(instar_event_value){                                                                \
        .field = POINTER("by"),                                                                    \
        .value = instar_value_object(OBJECT_AS(run->own.other, MAY_BE_NONE))}))

static void event_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    REFUSES(
        instar_event_register(ENGINE, POINTER(&(instar_event_desc){.name = POINTER("won")})).id);
    ANSWERS(instar_event_find(ENGINE, POINTER("hit")).id);
    REFUSES(instar_event_schema(ENGINE, EVENT));
    REFUSES(instar_event_method(ENGINE, EVENT));
    ANSWERS(instar_event_count(ENGINE));
    ANSWERS(instar_event_at(ENGINE, 0).id);
    REFUSES(instar_event_send(ENGINE, EVENT, OBJECT, PAYLOAD, 1));
    REFUSES(instar_event_broadcast(ENGINE, EVENT, PAYLOAD, 1));
    const instar_schema_info *schema = instar_event_schema(run->own.engine, run->own.event);
    instar_value value;
    REFUSES(instar_message_get(ENGINE,
                               POINTER((&(instar_message){.event = run->own.event,
                                                          .schema = POINTER(schema),
                                                          .data = POINTER(&run->own.object)})),
                               POINTER("by"), 0, POINTER(&value)));
    REFUSES(
        instar_listener_add(
            ENGINE, POINTER((&(instar_listener_desc){
                        .name = POINTER("next"), .event = EVENT, .run = FUNCTION(ignore_message)})))
            .id);
    REFUSES(instar_listener_remove(ENGINE, LISTENER));
    REFUSES(instar_observer_add(
                ENGINE,
                POINTER((&(instar_observer_desc){
                    .name = POINTER("next"), .type = TYPE, .added = FUNCTION(ignore_component)})))
                .id);
    REFUSES(instar_observer_remove(ENGINE, OBSERVER));
}

static void timer_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    REFUSES(instar_method_register(
        ENGINE, POINTER((&(instar_method_desc){
                    .type = TYPE, .name = POINTER("Chime"), .run = FUNCTION(ignore_component)}))));
    ANSWERS(instar_timer_is_waiting(ENGINE, TIMER));
    ANSWERS(instar_timer_cancel(ENGINE, TIMER));
    REFUSES(instar_timer_after(ENGINE, COMPONENT, 1, POINTER("Chime")).id);
    REFUSES(instar_timer_every(ENGINE, COMPONENT, 1, POINTER("Chime")).id);
    REFUSES(instar_timer_cancel_method(ENGINE, COMPONENT, POINTER("Chime")));
}

static void function_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    const instar_field_desc at = {.name = "at", .kind = INSTAR_OBJECT};
    const instar_field_desc volume = {.name = "volume", .kind = INSTAR_F64};
    REFUSES(instar_function_register(
        ENGINE, POINTER((&(instar_function_desc){.name = POINTER("Sound.play"),
                                                 .arguments = POINTER(&at),
                                                 .argument_count = 1,
                                                 .results = POINTER(&volume),
                                                 .result_count = 1,
                                                 .call = FUNCTION(ignore_call)}))));
    REFUSES(instar_function_call(
        ENGINE, POINTER("Sound.play"),
        POINTER((instar_value[]){instar_value_object(OBJECT_AS(run->own.object, MAY_BE_NONE))}), 1,
        NULL));
    ANSWERS(instar_function_find(ENGINE, POINTER("Sound.play")));
    ANSWERS(instar_function_count(ENGINE));
    ANSWERS(instar_function_at(ENGINE, 0));
    REFUSES(instar_engine_set_resimulating(ENGINE, true));
    ANSWERS(instar_engine_is_resimulating(ENGINE));
}

static void snapshot_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_diff *diff = NULL;
    REFUSES(instar_snapshot_take(ENGINE));
    REFUSES(instar_snapshot_restore(ENGINE, SNAPSHOT));
    REFUSES(instar_snapshot_check_writes(ENGINE));
    ANSWERS(instar_engine_restore_count(ENGINE));
    ANSWERS(instar_engine_checksum(ENGINE));
    REFUSES((diff = instar_snapshot_diff(ENGINE, SNAPSHOT, SNAPSHOT, 0)));
    SURVIVES(instar_diff_destroy(ENGINE, POINTER(diff)));
    SURVIVES(instar_snapshot_destroy(ENGINE, SNAPSHOT));
    assert_true(instar_snapshot_restore(run->twin.engine, run->twin.snapshot));
}

static void history_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    REFUSES(instar_history_start(ENGINE, NULL));
    assert_true(instar_engine_step(run->own.engine) && instar_engine_step(run->own.engine));
    ANSWERS(instar_history_get_range(ENGINE).is_on);
    REFUSES(instar_history_snapshot(ENGINE, 1));
    REFUSES(instar_history_seek(ENGINE, 0));
    REFUSES(instar_history_replay(ENGINE, 1));
    REFUSES(instar_history_abandon_future(ENGINE));
    REFUSES(instar_history_clear(ENGINE));
    REFUSES(instar_history_stop(ENGINE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SWEEP_TEST(time_calls_refuse_bad_arguments),
        SWEEP_TEST(input_calls_refuse_bad_arguments),
        SWEEP_TEST(player_calls_refuse_bad_arguments),
        SWEEP_TEST(event_calls_refuse_bad_arguments),
        SWEEP_TEST(timer_calls_refuse_bad_arguments),
        SWEEP_TEST(function_calls_refuse_bad_arguments),
        SWEEP_TEST(snapshot_calls_refuse_bad_arguments),
        SWEEP_TEST(history_calls_refuse_bad_arguments),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
