#include "support/engine_fixture.h"

static void expect_position(instar_engine *engine, instar_object object, instar_vec3 expected) {
    instar_transform world;
    assert_true(instar_transform_world(engine, object, &world));
    assert_float_equal(world.position.x, expected.x, 1e-4);
    assert_float_equal(world.position.y, expected.y, 1e-4);
    assert_float_equal(world.position.z, expected.z, 1e-4);
}

static void world_transform_follows_the_ancestors_and_can_be_set(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = instar_engine_component_type(engine, INSTAR_TRANSFORM);
    instar_component top = fixture_spawn(fixture, NULL, type);
    instar_component bottom = fixture_spawn(fixture, NULL, type);
    instar_object bare = fixture_object(fixture, NULL);
    instar_object child = instar_component_object(engine, bottom);
    assert_true(instar_object_set_parent(engine, bare, instar_component_object(engine, top)));
    assert_true(instar_object_set_parent(engine, child, bare));
    fixture_set(fixture, top, "position", instar_value_vec3(10, 0, 0));
    fixture_set(fixture, top, "rotation", instar_value_quat(0, 0, 1, 1));
    fixture_set(fixture, top, "scale", instar_value_vec3(2, 3, 1));
    fixture_set(fixture, bottom, "position", instar_value_vec3(1, 1, 0));
    expect_position(engine, bare, (instar_vec3){10, 0, 0});
    expect_position(engine, child, (instar_vec3){7, 2, 0});

    instar_vec3 goal = {-4, 5, 6};
    assert_true(instar_transform_set_world_position(engine, child, goal));
    expect_position(engine, child, goal);
    assert_true(instar_transform_set_world_rotation(engine, child, (instar_quat){1, 0, 0, 0}));
    instar_transform world;
    assert_true(instar_transform_world(engine, child, &world));
    assert_float_equal(world.rotation.x, 1, 1e-5);

    assert_refused(fixture, instar_transform_set_world_position(engine, bare, goal),
                   INSTAR_ERROR_REFUSED, "no Transform");
    fixture_set(fixture, top, "scale", instar_value_vec3(0, 1, 1));
    assert_refused(fixture, instar_transform_set_world_position(engine, child, goal),
                   INSTAR_ERROR_REFUSED, "scale is zero");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(world_transform_follows_the_ancestors_and_can_be_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
