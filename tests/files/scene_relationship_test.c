/* Edges in scene files, and between scenes. */
#include "files/scene_fixture.h"

#define ANN_WITH(components)                                                                       \
    SCENE_OF("{'id': '" ID_1 "', 'name': 'ann', 'components': {\n" components "}}")
#define BOB_ALONE SCENE_OF("{'id': '" ID_2 "', 'name': 'bob'}")
#define TO(id) "{'target': '" id "'}"

static instar_type define(scene_fixture *fixture, const char *name, uint32_t flags) {
    instar_schema_desc desc = {.name = name,
                               .flags = INSTAR_SCHEMA_RELATIONSHIP | flags,
                               .fields = &(instar_field_desc){.name = "gap", .kind = INSTAR_F64},
                               .field_count = 1};
    instar_type type = instar_engine_register_component_schema(fixture->engine, &desc);
    assert_true(type.id);
    return type;
}

static void edges_keep_their_order_values_and_ids_through_a_save(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type follows = define(fixture, "follows", 0);
    define(fixture, "aims", INSTAR_SCHEMA_EXCLUSIVE);
    fixture_load(fixture, fixture->scene,
                 ANN_WITH("'aims': " TO(ID_1) ", 'follows': [{'gap': 2.5, 'target': '" ID_3
                                              "'}, " TO(ID_1) "]"));
    instar_component first = fixture_component(fixture, "ann", follows);
    instar_uuid id = instar_component_id(engine, instar_edge_next_from(engine, first));
    char *saved = fixture_save(fixture, fixture->scene);
    assert_contains(saved, "\"target\": \"" ID_3 "\",\n            \"gap\": 2.5");

    fixture_load(fixture, fixture->scene, saved);
    assert_saves_as(fixture, fixture->scene, saved);
    assert_int_equal(instar_edge_target(engine, instar_component_from_id(engine, id)).id,
                     instar_object_find(engine, "ann").id);
    instar_free(engine, saved);
}

static void edge_outlives_the_unloading_of_its_target_and_then_finds_it_again(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type owned = define(fixture, "owned", INSTAR_SCHEMA_CASCADE);
    fixture_load(fixture, fixture->scene, ANN_WITH("'owned': " TO(ID_2)));
    instar_component edge = fixture_component(fixture, "ann", owned);
    char *saved = fixture_save(fixture, fixture->scene);
    for (int round = 0; round < 2; round++) {
        assert_false(instar_edge_target(engine, edge).id);
        instar_scene other = instar_scene_create(engine, "other");
        for (int load = 0; load < 2; load++) {
            fixture_load(fixture, other, BOB_ALONE);
            assert_int_equal(
                instar_edge_first_to(engine, instar_object_find(engine, "bob"), owned).id, edge.id);
        }
        assert_true(instar_scene_destroy(engine, other));
        assert_saves_as(fixture, fixture->scene, saved);
    }
    fixture_load(fixture, instar_scene_create(engine, "other"), BOB_ALONE);
    assert_true(instar_object_destroy(engine, instar_edge_target(engine, edge)));
    assert_int_equal(instar_object_count(engine), 0);
    instar_free(engine, saved);
}

static void new_edge_does_not_take_the_id_that_a_file_moved_to_another(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type follows = define(fixture, "follows", 0);
    fixture_load(fixture, fixture->scene, ANN_WITH("'follows': " TO(ID_1)));
    char *saved = fixture_save(fixture, fixture->scene);
    strstr(saved, "\"target\"")[sizeof "\"target\": " ID_1 - 1] = '2';
    fixture_load(fixture, fixture->scene, saved);
    instar_object ann = instar_object_find(engine, "ann");
    instar_component added = instar_edge_add(engine, ann, follows, ann);
    assert_false(
        instar_uuid_equal(instar_component_id(engine, added),
                          instar_component_id(engine, fixture_component(fixture, "ann", follows))));
    instar_free(engine, saved);
}

static void destroy_bob(instar_engine *engine, instar_component component, void *user) {
    (void)component, (void)user;
    assert_true(instar_object_destroy(engine, instar_object_find(engine, "bob")));
}

static void edge_goes_if_the_replaced_scene_destroys_its_target_during_the_load(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type follows = define(fixture, "follows", 0);
    instar_engine_register_component_schema(
        engine, &(instar_schema_desc){.name = "bomb", .on_remove = destroy_bob});
    fixture_load(fixture, instar_scene_create(engine, "other"), BOB_ALONE);
    fixture_load(fixture, fixture->scene, ANN_WITH("'bomb': {}"));
    fixture_load(fixture, fixture->scene, ANN_WITH("'follows': [" TO(ID_2) ", " TO(ID_1) "]"));
    assert_int_equal(instar_component_count(engine, follows), 1);
    assert_int_equal(instar_edge_target(engine, fixture_component(fixture, "ann", follows)).id,
                     instar_object_find(engine, "ann").id);
}

static void faulty_edges_are_refused_with_their_place(void **state) {
    static const char *const cases[][2] = {
        {ANN_WITH("'follows': {'gap': 1}"),
         ":3:1: \"ann\" follows: it is a relationship, and needs a \"target\""},
        {ANN_WITH("'follows': [{'target': null}]"), "needs a \"target\""},
        {ANN_WITH("'follows': [{'target': 'bob'}]"), ":3:24: \"ann\" follows.target:"},
        {ANN_WITH("'follows': ['" ID_2 "']"), "expected its fields in { }"},
        {ANN_WITH("'follows': [" TO(ID_2) ", " TO(ID_2) "]"), "has two for the target " ID_2},
        {ANN_WITH("'aims': [" TO(ID_1) ", " TO(ID_2) "]"), "aims: it is exclusive"},
        {ANN_WITH("'aims': {'target': '" ID_1 "', 'target': '" ID_2 "'}"), "duplicate key"},
        {ANN_WITH("'game.health': [{}]"), "expected its fields in { }"},
    };
    scene_fixture *fixture = *state;
    define(fixture, "follows", 0);
    define(fixture, "aims", INSTAR_SCHEMA_EXCLUSIVE);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_false(fixture_try_load(fixture, fixture->scene, cases[i][0]));
        assert_contains(instar_last_error(fixture->engine), cases[i][1]);
    }
}

static void load_with_edges_is_all_or_nothing_without_memory(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type follows = define(fixture, "follows", 0);
    fixture_load(fixture, instar_scene_create(engine, "other"), BOB_ALONE);
    fixture_load(fixture, fixture->scene, ANN_WITH(""));
    instar_component inward = instar_edge_add(engine, instar_object_find(engine, "bob"), follows,
                                              instar_object_find(engine, "ann"));
    uint64_t checksum = instar_engine_checksum(engine);
    for (size_t nth = 1;; nth++) {
        counting_allocator_fail_nth(&fixture->counter, nth);
        bool is_loaded =
            fixture_try_load(fixture, fixture->scene,
                             ANN_WITH("'follows': [" TO(ID_1) ", " TO(ID_2) ", " TO(ID_3) "]"));
        counting_allocator_recover(&fixture->counter);
        if (is_loaded) {
            break;
        }
        assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_OUT_OF_MEMORY);
        assert_int_equal(instar_engine_checksum(engine), checksum);
    }
    assert_int_equal(instar_component_count(engine, follows), 4);
    assert_int_equal(instar_edge_target(engine, inward).id, instar_object_find(engine, "ann").id);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(edges_keep_their_order_values_and_ids_through_a_save),
        scene_test(edge_outlives_the_unloading_of_its_target_and_then_finds_it_again),
        scene_test(new_edge_does_not_take_the_id_that_a_file_moved_to_another),
        scene_test(edge_goes_if_the_replaced_scene_destroys_its_target_during_the_load),
        scene_test(faulty_edges_are_refused_with_their_place),
        scene_test(load_with_edges_is_all_or_nothing_without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
