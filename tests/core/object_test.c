/* Objects, their hierarchy, and hooks that change the world under the engine's feet. */
#include "support/engine_fixture.h"

#include "core/engine.h"
#include "core/scene_draft.h"

typedef struct plot {
    engine_fixture *fixture;
    instar_object victim;
    int calls;
} plot;

static void destroy_victim(instar_engine *engine, instar_component component, void *user) {
    plot *plan = user;
    plan->calls++;
    assert_non_null(instar_component_read(engine, component));
    assert_true(instar_object_destroy(engine, plan->victim));
}

static void remove_self(instar_engine *engine, instar_component component, void *user) {
    ((plot *)user)->calls++;
    assert_true(instar_component_remove(engine, component));
}

static void spawn_another(instar_engine *engine, instar_component component, void *user) {
    plot *plan = user;
    instar_type type = instar_component_type(engine, component);
    plan->calls++;
    instar_object_spawn(engine, plan->fixture->scene, NULL, &type, 1);
}

static void hooks_may_remove_their_own_component(void **state) {
    plot plan = {.fixture = *state};
    instar_type type = DEFINE(plan.fixture, .name = "shy", .on_add = remove_self,
                              .on_remove = remove_self, .user = &plan);
    assert_false(
        instar_component_is_alive(plan.fixture->engine, fixture_spawn(plan.fixture, NULL, type)));
    assert_int_equal(plan.calls, 2);
}

static void hooks_may_destroy_their_parent(void **state) {
    plot plan = {.fixture = *state};
    instar_engine *engine = plan.fixture->engine;
    instar_type type =
        DEFINE(plan.fixture, .name = "bomb", .on_remove = destroy_victim, .user = &plan);
    plan.victim = fixture_object(plan.fixture, "parent");
    for (int i = 0; i < 3; i++) {
        instar_object child =
            instar_component_object(engine, fixture_spawn(plan.fixture, NULL, type));
        assert_true(instar_object_set_parent(engine, child, plan.victim));
    }
    assert_true(instar_object_destroy(engine, instar_object_first_child(engine, plan.victim)));
    assert_int_equal(plan.calls, 3);
    assert_int_equal(instar_object_count(engine), 0);

    type = DEFINE(plan.fixture, .name = "dud", .on_add = destroy_victim, .user = &plan,
                  REQUIRES(INSTAR_SHAPE));
    plan.victim = fixture_object(plan.fixture, "self");
    assert_false(
        instar_component_is_alive(engine, instar_component_add(engine, plan.victim, type)));
    assert_int_equal(instar_object_count(engine), 0);
}

static void hooks_that_spawn_for_ever_are_stopped(void **state) {
    plot plan = {.fixture = *state};
    instar_engine *engine = plan.fixture->engine;
    fixture_spawn(plan.fixture, NULL,
                  DEFINE(plan.fixture, .name = "weed", .on_add = spawn_another, .user = &plan));
    assert_int_equal(plan.calls, INSTAR_MAX_CALLBACK_DEPTH);
    assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_LIMIT);
    DEFINE(plan.fixture, .name = "weed", .on_remove = spawn_another, .user = &plan);
    assert_true(instar_scene_destroy(engine, plan.fixture->scene));
    assert_int_equal(instar_object_count(engine), 0);
}

static void required_components_are_added_and_cannot_be_removed(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type shape_type = instar_engine_component_type(engine, INSTAR_SHAPE);
    instar_component shape = fixture_spawn(fixture, "ball", shape_type);
    instar_object ball = instar_component_object(engine, shape);
    instar_type tag = DEFINE(fixture, .name = "tag", .flags = INSTAR_SCHEMA_REQUIRED);
    instar_component parts[3];
    assert_int_equal(instar_object_components(engine, ball, parts, 3), 3);
    assert_true(instar_object_component(engine, fixture_object(fixture, NULL), tag).id);
    assert_refused(fixture, instar_component_remove(engine, parts[2]), INSTAR_ERROR_REFUSED,
                   "every object requires it");
    assert_refused(fixture, instar_component_remove(engine, parts[1]), INSTAR_ERROR_REFUSED,
                   "Transform from \"ball\": Shape requires it");
    assert_refused(fixture, instar_component_add(engine, ball, shape_type).id, INSTAR_ERROR_REFUSED,
                   "already has one");
    assert_true(instar_component_remove(engine, shape) &&
                instar_component_remove(engine, parts[1]));
}

static void very_deep_hierarchy_needs_no_stack(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object root = fixture_object(fixture, "root");
    instar_object leaf = root;
    for (int i = 0; i < 100000; i++) {
        instar_object child = fixture_object(fixture, NULL);
        assert_true(instar_object_set_parent(engine, child, leaf));
        leaf = child;
    }
    assert_refused(fixture, instar_object_set_parent(engine, root, leaf), INSTAR_ERROR_REFUSED,
                   "cycle");
    assert_true(instar_object_set_active(engine, root, false));
    assert_true(!instar_object_is_active(engine, leaf) &&
                instar_object_is_active_self(engine, leaf));
    instar_scene other = instar_scene_create(engine, "other");
    assert_true(instar_object_set_parent(engine, root, instar_object_create(engine, other, NULL)));
    assert_same(instar_object_scene(engine, leaf), other);
    assert_true(instar_transform_world(engine, leaf, &(instar_transform){0}));
    assert_true(instar_object_destroy(engine, instar_object_find(engine, "root")));
    assert_int_equal(instar_scene_object_count(engine, other), 1);
}

static void worn_out_slots_are_never_used_again(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = DEFINE(fixture, .name = "tag");
    assert_true(instar_object_destroy(
        engine, instar_component_object(engine, fixture_spawn(fixture, NULL, type))));
    uint32_t nearly_worn = stamp_of_age(TAG_FREE, LAST_GENERATION - 1, engine_salt(engine));
    engine->objects.records.items[0].stamp = nearly_worn;
    registry_lookup(&engine->types, type)->pool.slots.items[0].stamp = nearly_worn;
    for (uint32_t slot = 0; slot < 2; slot++) {
        instar_component component = fixture_spawn(fixture, NULL, type);
        instar_object object = instar_component_object(engine, component);
        assert_true(handle_index(component.id) == slot && handle_index(object.id) == slot);
        assert_true(instar_object_destroy(engine, object));
    }
}

static void count_call(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component;
    ++*(int *)user;
}

static void references_into_an_unloaded_scene_come_alive_with_it(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    int loads = 0;
    instar_type type =
        DEFINE(fixture, .name = "link", .after_load = count_call, .user = &loads,
               FIELDS({"object", .kind = INSTAR_OBJECT}, {"part", .kind = INSTAR_COMPONENT}));
    instar_component link = fixture_spawn(fixture, NULL, type);
    instar_scene level = instar_scene_create(engine, "level");
    instar_object door = instar_object_spawn(engine, level, "door", &type, 1);
    instar_uuid id = instar_object_id(engine, door);
    fixture_set(fixture, link, "object", instar_value_object(door));
    fixture_set(fixture, link, "part",
                instar_value_component(instar_object_component(engine, door, type)));
    assert_true(instar_scene_destroy(engine, level));
    assert_false(fixture_get(fixture, link, "object").as.object.id ||
                 fixture_get(fixture, link, "part").as.component.id);

    scene_draft *draft = scene_draft_create(engine);
    scene_draft_add_object(draft)->id = id;
    assert_non_null(scene_draft_add_component(draft, type));
    assert_true(
        scene_draft_commit(draft, instar_scene_create(engine, "level"), &(draft_problem){0}));
    scene_draft_destroy(draft);
    door = instar_object_from_id(engine, id);
    assert_true(door.id && loads == 1);
    assert_same(fixture_get(fixture, link, "object").as.object, door);
    assert_same(fixture_get(fixture, link, "part").as.component,
                instar_object_component(engine, door, type));
}

static void expect_refusal(instar_engine *engine, uint64_t id, instar_type type) {
    instar_object object = {id};
    instar_component component = {id};
    instar_scene scene = {id};
    instar_value value = instar_value_vec3(0, 0, 0);
    instar_loop loop = instar_query_begin(engine, (instar_query){id});
    assert_false(instar_loop_next(&loop) || instar_loop_object(&loop, 0).id ||
                 instar_query_destroy(engine, (instar_query){id}));
    assert_false(
        instar_object_is_alive(engine, object) || instar_object_destroy(engine, object) ||
        instar_object_name(engine, object) || instar_object_set_name(engine, object, "a") ||
        instar_object_scene(engine, object).id || instar_object_parent(engine, object).id ||
        instar_object_first_child(engine, object).id ||
        instar_object_next_sibling(engine, object).id ||
        instar_object_set_parent(engine, object, object) ||
        instar_object_set_active(engine, object, true) || instar_object_is_active(engine, object) ||
        instar_object_is_active_self(engine, object) ||
        instar_object_component(engine, object, type).id ||
        instar_object_components(engine, object, NULL, 0) ||
        instar_component_add(engine, object, type).id ||
        !instar_uuid_is_none(instar_object_id(engine, object)) ||
        instar_transform_world(engine, object, &(instar_transform){0}) ||
        instar_transform_set_world_position(engine, object, value.as.vec3) ||
        instar_transform_set_world_rotation(engine, object, (instar_quat){0, 0, 0, 1}));
    assert_false(
        instar_component_is_alive(engine, component) ||
        instar_component_remove(engine, component) || instar_component_data(engine, component) ||
        instar_component_read(engine, component) || instar_component_type(engine, component).id ||
        instar_component_object(engine, component).id ||
        instar_component_get(engine, component, "scale", &value) ||
        instar_component_set(engine, component, "scale", value) ||
        !instar_uuid_is_none(instar_component_id(engine, component)));
    assert_false(instar_scene_is_alive(engine, scene) || instar_scene_destroy(engine, scene) ||
                 instar_scene_name(engine, scene) || instar_scene_object_count(engine, scene) ||
                 instar_scene_first_root(engine, scene).id ||
                 instar_engine_set_active_scene(engine, scene) ||
                 instar_object_create(engine, scene, NULL).id ||
                 instar_system_remove(engine, (instar_system){id}));
}

static void null_stale_and_wrong_kind_handles_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = instar_engine_component_type(engine, INSTAR_TRANSFORM);
    instar_component stale = fixture_spawn(fixture, NULL, type);
    instar_object owner = instar_component_object(engine, stale);
    const uint64_t ids[] = {0, 1, UINT64_MAX, stale.id, owner.id, fixture->scene.id};
    assert_true(instar_scene_destroy(engine, fixture->scene));
    fixture->scene = instar_scene_create(engine, "next");
    instar_component live = fixture_spawn(fixture, NULL, type);
    uint64_t checksum = instar_engine_checksum(engine);
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        expect_refusal(engine, ids[i], type);
    }
    expect_refusal(NULL, live.id, type);
    assert_refused(fixture, instar_object_destroy(engine, (instar_object){live.id}),
                   INSTAR_ERROR_HANDLE, "not one of this engine's");
    assert_false(instar_component_remove(engine, (instar_component){fixture->scene.id}) ||
                 instar_scene_destroy(engine, (instar_scene){live.id}) ||
                 instar_schema(engine, (instar_type){99}) ||
                 instar_query_create(engine, &(instar_query_desc){0}).id ||
                 instar_engine_step(NULL) || instar_snapshot_take(NULL));
    assert_int_equal(instar_engine_checksum(engine), checksum);
}

static void data_is_reached_from_an_object_in_one_step(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = DEFINE(fixture, .name = "count", FIELDS({"value", .kind = INSTAR_I32}));
    instar_component count = fixture_spawn(fixture, NULL, type);
    instar_object object = instar_component_object(engine, count);
    assert_ptr_equal(instar_object_read(engine, object, type),
                     instar_component_read(engine, count));

    instar_snapshot *before = instar_snapshot_take(engine);
    *(int32_t *)instar_object_data(engine, object, type) = 5;
    assert_int_equal(fixture_get(fixture, count, "value").as.integer, 5);
    assert_true(instar_snapshot_restore(engine, before));
    assert_int_equal(fixture_get(fixture, count, "value").as.integer, 0);
    instar_snapshot_destroy(engine, before);

    assert_true(instar_component_remove(engine, count));
    assert_null(instar_object_data(engine, object, type));
    assert_int_equal(instar_last_error_code(engine), INSTAR_OK);
    assert_true(instar_object_destroy(engine, object));
    fixture_spawn(fixture, "in the same record", type);
    assert_refused(fixture, instar_object_read(engine, object, type), INSTAR_ERROR_HANDLE,
                   "the object has been destroyed");
}

/* What was added without a hook has been announced all the same. */
static void hooks_that_come_later_see_only_the_removal(void **state) {
    plot plan = {.fixture = *state};
    instar_engine *engine = plan.fixture->engine;
    instar_type type = DEFINE(plan.fixture, .name = "late");
    fixture_spawn(plan.fixture, NULL, type);
    instar_component spawned = fixture_spawn(plan.fixture, NULL, type);
    instar_component added = instar_component_add(engine, fixture_object(plan.fixture, NULL), type);
    DEFINE(plan.fixture, .name = "late", .on_add = remove_self, .on_remove = remove_self,
           .user = &plan);
    assert_int_equal(plan.calls, 0);
    assert_true(instar_component_remove(engine, added));
    assert_true(instar_object_destroy(engine, instar_component_object(engine, spawned)));
    assert_int_equal(plan.calls, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(data_is_reached_from_an_object_in_one_step),
        ENGINE_TEST(hooks_that_come_later_see_only_the_removal),
        ENGINE_TEST(hooks_may_remove_their_own_component),
        ENGINE_TEST(hooks_may_destroy_their_parent),
        ENGINE_TEST(hooks_that_spawn_for_ever_are_stopped),
        ENGINE_TEST(required_components_are_added_and_cannot_be_removed),
        ENGINE_TEST(very_deep_hierarchy_needs_no_stack),
        ENGINE_TEST(worn_out_slots_are_never_used_again),
        ENGINE_TEST(references_into_an_unloaded_scene_come_alive_with_it),
        ENGINE_TEST(null_stale_and_wrong_kind_handles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
