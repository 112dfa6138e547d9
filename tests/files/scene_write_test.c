#include "base/hash.h"
#include "core/field.h"
#include "core/kind.h"
#include "files/scene_fixture.h"

#include <math.h>

static void a_saved_file_has_a_fixed_form(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_load(fixture, fixture->scene,
                 SCENE_OF("{'id': '" ID_2 "', 'parent': '" ID_1 "', 'active': false},"
                          "{'id': '" ID_1 "', 'name': 'a',"
                          " 'components': {'game.health': {'$id': '" ID_3 "'}}}"));
    instar_type hidden = instar_engine_register_component_schema(
        engine, &(instar_schema_desc){.name = "hidden", .flags = INSTAR_SCHEMA_INTERNAL});
    assert_true(instar_component_add(engine, instar_object_find(engine, "a"), hidden).id != 0);
    assert_saves_as(fixture, fixture->scene,
                    "{\n"
                    "  \"format\": \"instar-scene\",\n"
                    "  \"version\": 1,\n"
                    "  \"schemas\": {\n"
                    "    \"game.health\": {\n"
                    "      \"version\": 2,\n"
                    "      \"fields\": {\n"
                    "        \"current\": {\"kind\": \"i32\", \"max\": 100, \"default\": 10},\n"
                    "        \"maximum\": {\"kind\": \"i32\", \"default\": 50}\n"
                    "      }\n"
                    "    }\n"
                    "  },\n"
                    "  \"objects\": [\n"
                    "    {\n"
                    "      \"id\": \"" ID_1 "\",\n"
                    "      \"name\": \"a\",\n"
                    "      \"components\": {\n"
                    "        \"game.health\": {\n"
                    "          \"$id\": \"" ID_3 "\",\n"
                    "          \"current\": 10,\n"
                    "          \"maximum\": 50\n"
                    "        }\n"
                    "      }\n"
                    "    },\n"
                    "    {\n"
                    "      \"id\": \"" ID_2 "\",\n"
                    "      \"name\": \"\",\n"
                    "      \"parent\": \"" ID_1 "\",\n"
                    "      \"active\": false\n"
                    "    }\n"
                    "  ]\n"
                    "}\n");
}

static void numbers_are_exact_and_short(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene,
                 SCENE_OF("{'components': {'game.kinds': {'i64': -9223372036854775808,"
                          "'u64': 18446744073709551615, 'f32': 0.1000000001, 'f64': -0.0,"
                          "'vec2': [0.000000000001, 3.4028235e38]}, 'game.health': {}}}"));
    char *text = fixture_save(fixture, fixture->scene);
    assert_contains(text, "\"i64\": -9223372036854775808,\n");
    assert_contains(text, "\"u64\": 18446744073709551615,\n");
    assert_contains(text, "\"f32\": 0.1,\n");
    assert_contains(text, "\"f64\": -0,\n");
    assert_contains(text, "\"vec2\": [1e-12, 3.4028235e+38],\n");
    assert_true(strstr(text, "game.health") < strstr(text, "game.kinds"));
    instar_free(fixture->engine, text);
}

enum {
    OBJECT_COUNT = 200,
};

typedef struct random_world {
    scene_fixture *fixture;
    uint64_t step;
    instar_object objects[OBJECT_COUNT];
    instar_component components[OBJECT_COUNT];
} random_world;

static uint64_t next_random(random_world *world) {
    return hash_mix(++world->step);
}

/* Random bits, which the field may refuse. */
static instar_value random_value(random_world *world, const instar_field_info *field) {
    static const char *const texts[] = {"", "a,]", "\"\\/\n\t\x01", "\xC3\xA9\xF0\x9F\x98\x80"};
    uint64_t bits[] = {next_random(world), next_random(world)};
    if (field->kind == INSTAR_STRING) {
        return instar_value_string(texts[bits[0] % 4]);
    }
    if (field->kind == INSTAR_ENUM) {
        return instar_value_string(field->members[bits[0] % field->member_count].name);
    }
    if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
        size_t target = bits[0] % OBJECT_COUNT;
        return field->kind == INSTAR_OBJECT ? instar_value_object(world->objects[target])
                                            : instar_value_component(world->components[target]);
    }
    bits[0] &= field->kind == INSTAR_BOOL ? 1 : UINT64_MAX;
    return field_decode(world->fixture->engine, field, bits);
}

static void fill_at_random(random_world *world) {
    scene_fixture *fixture = world->fixture;
    instar_engine *engine = fixture->engine;
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        world->objects[i] = instar_object_create(engine, fixture->scene, "thing");
        world->components[i] = instar_component_add(engine, world->objects[i], fixture->kinds);
    }
    const instar_schema_info *info = instar_schema(engine, fixture->kinds);
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        instar_object parent = world->objects[next_random(world) % OBJECT_COUNT];
        instar_object_set_parent(engine, world->objects[i], parent); /* a cycle leaves it a root */
        instar_object_set_active(engine, world->objects[i], next_random(world) % 8 != 0);
        for (const instar_field_info *field = info->fields;
             field < info->fields + info->field_count; field++) {
            for (size_t element = 0; element < field_element_count(field);) {
                element += instar_component_set_element(engine, world->components[i], field->name,
                                                        element, random_value(world, field));
            }
        }
    }
}

static void assert_same_field(instar_engine *first, const char *first_data, instar_engine *second,
                              const char *second_data, const instar_field_info *field) {
    for (size_t element = 0; element < field_element_count(field); element++) {
        const char *before = first_data + field_element_offset(field, element);
        const char *after = second_data + field_element_offset(field, element);
        if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
            assert_true(instar_uuid_equal(field_reference_id(first, field, before),
                                          field_reference_id(second, field, after)));
            assert_int_not_equal(field_decode(second, field, after).as.object.id, 0);
        } else if (field->kind == INSTAR_STRING) {
            assert_string_equal(field_decode(first, field, before).as.text.data,
                                field_decode(second, field, after).as.text.data);
        } else {
            assert_memory_equal(before, after, field->size);
        }
    }
}

static void a_random_world_comes_back_bit_for_bit_in_another_engine(void **state) {
    random_world world = {.fixture = *state};
    fill_at_random(&world);
    instar_engine *engine = world.fixture->engine;
    char *text = fixture_save(world.fixture, world.fixture->scene);

    void *other_state = NULL;
    scene_fixture_open(&other_state);
    scene_fixture *other = other_state;
    fixture_load(other, other->scene, text);
    assert_saves_as(other, other->scene, text);
    const instar_schema_info *info = instar_schema(engine, world.fixture->kinds);
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        instar_uuid id = instar_component_id(engine, world.components[i]);
        const char *copy =
            instar_component_read(other->engine, instar_component_from_id(other->engine, id));
        assert_non_null(copy);
        for (size_t field = 0; field < info->field_count; field++) {
            assert_same_field(engine, instar_component_read(engine, world.components[i]),
                              other->engine, copy, &info->fields[field]);
        }
    }
    assert_int_equal(scene_fixture_close(&other_state), 0);
    instar_free(engine, text);
}

static void a_value_that_could_not_be_loaded_is_not_saved(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_load(fixture, fixture->scene,
                 SCENE_OF("{'name': 'a', 'components': {'game.kinds': {}}}"));
    char *data = instar_component_data(engine, fixture_component(fixture, "a", fixture->kinds));
    memcpy(data + instar_schema_field(engine, fixture->kinds, "f64")->offset, &(double){NAN},
           sizeof(double));
    assert_null(instar_scene_save_text(engine, fixture->scene, NULL));
    assert_contains(instar_last_error(engine), "\"a\" game.kinds.f64: NaN is not a finite number");
}

static void a_component_that_breaks_its_rule_is_not_saved(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_load(fixture, fixture->scene,
                 SCENE_OF("{'name': 'a', 'components': {'game.health': {}}}"));
    int32_t *current =
        instar_component_data(engine, fixture_component(fixture, "a", fixture->health));
    *current = 60;
    assert_null(instar_scene_save_text(engine, fixture->scene, NULL));
    assert_contains(instar_last_error(engine), "\"a\" game.health: too much health");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_saved_file_has_a_fixed_form),
        scene_test(numbers_are_exact_and_short),
        scene_test(a_random_world_comes_back_bit_for_bit_in_another_engine),
        scene_test(a_value_that_could_not_be_loaded_is_not_saved),
        scene_test(a_component_that_breaks_its_rule_is_not_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
