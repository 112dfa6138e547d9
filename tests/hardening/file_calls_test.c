/* The sweep of scene files, prefabs, save games, recordings and the standard checks. */
#include "hardening/sweep.h"

#define TEXT POINTER(sweep_scene_text), strlen(sweep_scene_text)

static void scene_file_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    char *text = NULL;
    REFUSES(instar_scene_set_file_options(ENGINE, (instar_scene_file_options){0}));
    REFUSES((text = instar_scene_save_text(ENGINE, SCENE, NULL)));
    SURVIVES(instar_free(ENGINE, POINTER(text)));
    REFUSES(instar_scene_save_file(ENGINE, SCENE, POINTER("main.scene.json")));
    REFUSES(instar_scene_load_file(ENGINE, SCENE, POINTER("main.scene.json")));
    REFUSES(instar_scene_load_text(ENGINE, SCENE, NULL, TEXT));
    REFUSES(
        instar_scene_apply_change(ENGINE, SCENE, NULL, (instar_text){TEXT}, (instar_text){TEXT}));
    REFUSES(instar_scene_set_finder(ENGINE, (instar_scene_finder){0}));
    REFUSES(instar_scene_request(ENGINE, INSTAR_SCENE_UNLOAD, POINTER("main")));
    ANSWERS(instar_scene_request_count(ENGINE));
    SURVIVES(instar_scene_request_failure_count(ENGINE));
}

#define INSTANCE OBJECT_OF(instance)
#define OVERRIDE                                                                                   \
    (&(instar_override){                                                                           \
        .kind = INSTAR_OVERRIDE_FIELD, .object = INSTANCE, .type = TYPE, .field = "hp"})

static void prefab_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_object instance = {0};
    instar_override listed[1];
    REFUSES(instar_prefab_set_store(ENGINE, (instar_prefab_store){0}));
    REFUSES(instar_prefab_load_text(ENGINE, POINTER("crate"), TEXT));
    REFUSES(instar_prefab_text(ENGINE, POINTER("crate")).data);
    REFUSES((instance = instar_prefab_instantiate(
                 ENGINE, POINTER("crate"),
                 &(instar_instance_desc){
                     .scene = SCENE_OR(MAY_BE_NONE),
                     .parent = OBJECT_AS(run->own.object, MAY_BE_NONE),
                     .values = POINTER((&(instar_prefab_value){
                         .type = TYPE, .field = "hp", .value = instar_value_integer(5)})),
                     .value_count = 1}))
                .id);
    instar_component unit = instar_object_component(run->own.engine, instance, run->own.type);
    REFUSES(instar_prefab_update_instances(ENGINE));
    REFUSES(instar_prefab_root(ENGINE, INSTANCE).id);
    REFUSES(instar_prefab_name(ENGINE, INSTANCE));
    SURVIVES(instar_prefab_is_missing(ENGINE, INSTANCE));
    REFUSES(instar_prefab_overrides(ENGINE, INSTANCE, POINTER(listed), 1));
    REFUSES(instar_prefab_revert(ENGINE, INSTANCE, OVERRIDE));
    REFUSES(instar_prefab_add_override(ENGINE, COMPONENT_OF(unit), POINTER("hp")));
    REFUSES(instar_prefab_apply(ENGINE, INSTANCE, OVERRIDE));
    REFUSES(instar_prefab_unpack(ENGINE, INSTANCE));
}

static void save_game_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    void *bytes = NULL;
    size_t size = 0;
    REFUSES(instar_game_save_file(ENGINE, POINTER("game.save")));
    REFUSES(instar_game_load_file(ENGINE, POINTER("game.save")));
    REFUSES((bytes = instar_game_save_bytes(ENGINE, POINTER(&size))));
    REFUSES(instar_game_load_bytes(ENGINE, NULL, POINTER(bytes), size));
    SURVIVES(instar_free(ENGINE, POINTER(bytes)));
}

static void recording_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_replay *replay = NULL;
    REFUSES(
        instar_recording_start(ENGINE, POINTER(&(instar_recording_desc){.path = POINTER("run")})));
    assert_true(instar_engine_step(run->own.engine));
    REFUSES(instar_recording_stop(ENGINE));
    ANSWERS((replay = instar_replay_open(OWNER(&(instar_replay_desc){.path = POINTER("run")}))));
    ANSWERS(instar_replay_get_info(OWNER(replay)).tick_count);
    REFUSES(instar_replay_begin(ENGINE, POINTER(replay)));
    assert_false(instar_replay_next_frame(run->twin.engine, replay));
    REFUSES(instar_replay_next_frame(ENGINE, POINTER(replay)));
    ANSWERS(instar_replay_get_status(OWNER(replay)).ticks_played);
    SURVIVES(instar_replay_close(OWNER(replay)));
}

static void checking_refuses_bad_arguments(void **state) {
    sweep *run = *state;
    REFUSES(instar_engine_check(
        ENGINE, &(instar_check_desc){
                    .types = POINTER(((instar_type[]){TYPE})),
                    .type_count = 1,
                    .invalid_values = POINTER((&(instar_invalid_value){
                        .type = TYPE, .field = POINTER("hp"), .value = instar_value_bool(true)})),
                    .invalid_value_count = 1}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SWEEP_TEST(scene_file_calls_refuse_bad_arguments),
        SWEEP_TEST(prefab_calls_refuse_bad_arguments),
        SWEEP_TEST(save_game_calls_refuse_bad_arguments),
        SWEEP_TEST(recording_calls_refuse_bad_arguments),
        SWEEP_TEST(checking_refuses_bad_arguments),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
