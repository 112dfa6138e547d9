/* What the callbacks of a scene's old objects may do while its new ones wait. */
#include "support/engine_fixture.h"

#include "base/text_buffer.h"
#include "core/dormant.h"

#include <string.h>

#define SCENE_START "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": ["

enum {
    CROWD = 5000,
};

typedef struct farewell {
    const char *prefab;
    instar_scene elsewhere;
    instar_type transform;
} farewell;

static const char *find_prefab(void *user, const char *name, instar_scene_source *source) {
    const farewell *plan = user;
    *source = (instar_scene_source){.path = name, .text = {plan->prefab, strlen(plan->prefab)}};
    return NULL;
}

static void spawn_elsewhere(instar_engine *engine, instar_component component, void *user) {
    (void)component;
    const farewell *plan = user;
    instar_instance_desc desc = {.scene = plan->elsewhere};
    assert_true(instar_prefab_instantiate(engine, "debris", &desc).id);
    for (int i = 0; i < CROWD; i++) {
        assert_true(instar_object_spawn(engine, plan->elsewhere, NULL, &plan->transform, 1).id);
    }
}

/* Returns how many objects have a Transform afterwards. */
static size_t load_while_spawning(engine_fixture *fixture, const char *prefab) {
    instar_engine *engine = fixture->engine;
    farewell plan = {prefab, instar_scene_create(engine, "elsewhere"),
                     instar_engine_component_type(engine, INSTAR_TRANSFORM)};
    assert_true(
        instar_prefab_set_store(engine, (instar_prefab_store){.find = find_prefab, .user = &plan}));
    fixture_spawn(fixture, "old",
                  DEFINE(fixture, .name = "bomb", .on_remove = spawn_elsewhere, .user = &plan));
    text_buffer text = {.allocator = &(instar_allocator){0}};
    text_append(&text, SCENE_START);
    for (int i = 0; i < CROWD; i++) {
        text_append_format(&text, "%s{\"components\": {\"Transform\": {}}}", i > 0 ? "," : "");
    }
    text_append(&text, "]}");
    assert_true(instar_scene_load_text(engine, fixture->scene, "s", text.data, text.length));
    text_buffer_free(&text);
    assert_int_equal(instar_scene_object_count(engine, fixture->scene), CROWD);
    assert_int_equal(instar_object_count(engine), 2 * CROWD + 1);
    return instar_component_count(engine, plan.transform);
}

static void a_prefab_leaves_the_load_its_rows(void **state) {
    assert_int_equal(
        load_while_spawning(*state, SCENE_START "{\"components\": {\"Transform\": {}}}]}"),
        2 * CROWD + 1);
}

static void a_new_dormant_type_leaves_the_load_its_rows(void **state) {
    assert_int_equal(load_while_spawning(*state, SCENE_START "{\"components\": {\"odd\": {}}}]}"),
                     2 * CROWD);
}

static void a_replaced_dormant_type_leaves_the_load_its_objects(void **state) {
    engine_fixture *fixture = *state;
    reason why;
    assert_non_null(dormant_register(fixture->engine, &(instar_schema_desc){.name = "odd"}, &why));
    assert_int_equal(load_while_spawning(fixture, SCENE_START "{\"components\": {\"odd\": {}}}]}"),
                     2 * CROWD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_prefab_leaves_the_load_its_rows),
        ENGINE_TEST(a_new_dormant_type_leaves_the_load_its_rows),
        ENGINE_TEST(a_replaced_dormant_type_leaves_the_load_its_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
