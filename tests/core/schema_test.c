/* Registering schemas and listing them. */
#include "support/engine_fixture.h"

#include "base/array.h"

#include <math.h>
#include <stdio.h>

typedef struct ship {
    _Alignas(128) float speed;
    void *unreflected;
    uint32_t rank;
    int16_t guns[3];
} ship;

typedef struct refusal {
    const char *message;
    instar_schema_desc desc;
} refusal;

#define WITH_FIELD(...)                                                                            \
    { .name = "bad", FIELDS({__VA_ARGS__}) }
#define STRUCT_WITH(...)                                                                           \
    { .name = "bad", .size = 8, .align = 4, FIELDS(__VA_ARGS__) }

static void expect_refusals(engine_fixture *fixture, const refusal *refusals, size_t count,
                            instar_type (*attempt)(instar_engine *, const instar_schema_desc *)) {
    size_t type_count = instar_type_count(fixture->engine);
    for (size_t i = 0; i < count; i++) {
        fixture_clear_log(fixture);
        assert_false(attempt(fixture->engine, &refusals[i].desc).id);
        assert_contains(fixture->log, refusals[i].message);
        assert_int_equal(fixture->logged[INSTAR_LOG_ERROR], 1);
        assert_int_equal(instar_type_count(fixture->engine), type_count);
    }
}

static const char *refuse_all(const instar_engine *engine, const void *data, void *user) {
    (void)engine, (void)data, (void)user;
    return "never";
}

static void malformed_schemas_are_refused(void **state) {
    char long_name[INSTAR_MAX_NAME_BYTES + 2] = "";
    memset(long_name, 'a', INSTAR_MAX_NAME_BYTES + 1);
    static char long_description[(64 << 10) + 2];
    memset(long_description, 'a', sizeof long_description - 1);
    const refusal refusals[] = {
        {"the name is missing", {.name = NULL}},
        {"the name is missing", {.name = ""}},
        {"the name has 129 bytes", {.name = long_name}},
        {"not valid UTF-8", {.name = "a\xFF"}},
        {"control character", {.name = "a\n"}},
        {"the name in `was` is missing", {.name = "bad", .was = ""}},
        {"description is not valid UTF-8", {.name = "bad", .description = "\xC3"}},
        {"description has 65537 bytes", {.name = "bad", .description = long_description}},
        {"no INSTAR_SCHEMA_ flag", {.name = "bad", .flags = 1 << 20}},
        {"only the engine makes", {.name = "bad", .flags = INSTAR_SCHEMA_DORMANT}},
        {"belong to a struct schema", {.name = "bad", .size = 4}},
        {"`fields` is NULL", {.name = "bad", .field_count = 1}},
        {"1025 fields", {.name = "bad", .field_count = INSTAR_MAX_FIELDS + 1}},
        {"`requirement_count` does not match", {.name = "bad", .requirement_count = 1}},
        {"did you mean \"Transform\"", {.name = "bad", REQUIRES("Transfrom")}},
        {"leads back to itself", {.name = "bad", REQUIRES("bad")}},
        {"its defaults: never", {.name = "bad", .validate = refuse_all}},
        {"field \"a\": two fields have this name",
         {.name = "bad",
          FIELDS({.name = "a", .kind = INSTAR_I8}, {.name = "a", .kind = INSTAR_U8})}},
    };
    expect_refusals(*state, refusals, COUNT_OF(refusals), instar_engine_register_component_schema);
}

static void malformed_fields_are_refused(void **state) {
    const instar_enum_member twins[] = {{.name = "x"}, {.name = "x"}, {.name = NULL}};
    const refusal refusals[] = {
        {"field 1: the name is missing", WITH_FIELD(.kind = INSTAR_I8)},
        {"letters, digits and underscores", WITH_FIELD("2x", .kind = INSTAR_I8)},
        {"letters, digits and underscores", WITH_FIELD("a.b", .kind = INSTAR_I8)},
        {"reserved", WITH_FIELD("gameObject", .kind = INSTAR_I8)},
        {"kind is missing or unknown", WITH_FIELD(.name = "a")},
        {"kind is missing or unknown", WITH_FIELD("a", .kind = (instar_kind)99)},
        {"no INSTAR_FIELD_ flag", WITH_FIELD("a", INSTAR_I8, .flags = 1 << 20)},
        {"the limit is 1048576", WITH_FIELD("a", INSTAR_VEC4, .count = UINT32_MAX)},
        {"at least one member", WITH_FIELD("a", .kind = INSTAR_ENUM)},
        {"only an enum has", WITH_FIELD("a", INSTAR_U8, .members = twins, .member_count = 1)},
        {"two members are named",
         WITH_FIELD("a", INSTAR_ENUM, .members = twins, .member_count = 2)},
        {"member 2: the name",
         WITH_FIELD("a", INSTAR_ENUM, .members = twins + 1, .member_count = 2)},
        {"5000 members", WITH_FIELD("a", INSTAR_ENUM, .members = twins, .member_count = 5000)},
    };
    expect_refusals(*state, refusals, COUNT_OF(refusals), instar_engine_register_component_schema);
}

static void bad_defaults_and_limits_are_refused(void **state) {
    instar_value one = instar_value_integer(1);
    instar_value two = instar_value_integer(2);
    instar_value object = instar_value_object(fixture_object(*state, NULL));
    const instar_value elements[] = {one, two};
    const refusal refusals[] = {
        {"its default: 2 is above the maximum, 1",
         WITH_FIELD("a", INSTAR_I8, .max = one, .default_value = two)},
        {"its default: 0 is below the minimum, 1", WITH_FIELD("a", INSTAR_F32, .min = one)},
        {"its default: 2 is above",
         WITH_FIELD("a", INSTAR_I8, .count = 2, .max = one, .default_elements = elements)},
        {"minimum is above its maximum", WITH_FIELD("a", INSTAR_I8, .min = two, .max = one)},
        {"its maximum: 256 is out", WITH_FIELD("a", INSTAR_U8, .max = instar_value_integer(256))},
        {"its minimum: NaN", WITH_FIELD("a", INSTAR_F64, .min = instar_value_number(NAN))},
        {"string cannot have a minimum", WITH_FIELD("a", INSTAR_STRING, .min = one)},
        {"quat cannot have a maximum", WITH_FIELD("a", INSTAR_QUAT, .max = one)},
        {"expected a boolean", WITH_FIELD("a", INSTAR_BOOL, .default_value = one)},
        {"default is always none", WITH_FIELD("a", INSTAR_OBJECT, .default_value = object)},
    };
    expect_refusals(*state, refusals, COUNT_OF(refusals), instar_engine_register_component_schema);
}

static void bad_struct_layouts_are_refused(void **state) {
    const refusal refusals[] = {
        {"`size` is 0", {.name = "bad", .align = 4}},
        {"`size` is 2097152", {.name = "bad", .size = 2 << 20, .align = 4}},
        {"`align` is 0", {.name = "bad", .size = 4}},
        {"`align` is 3", {.name = "bad", .size = 6, .align = 3}},
        {"`align` is 8", {.name = "bad", .size = 12, .align = 8}},
        {"`align` is 512", {.name = "bad", .size = 512, .align = 512}},
        {"does not fit", STRUCT_WITH({"a", INSTAR_VEC2, .offset = 4})},
        {"does not fit", STRUCT_WITH({"a", INSTAR_I32, .count = 3})},
        {"does not fit", STRUCT_WITH({"a", INSTAR_I32, .offset = SIZE_MAX - 3})},
        {"alignment of 4", STRUCT_WITH({"a", INSTAR_I32, .offset = 2})},
        {"alignment of 8", STRUCT_WITH({"a", .kind = INSTAR_F64})},
        {"overlaps \"a\"",
         STRUCT_WITH({"a", INSTAR_U8, .count = 5}, {"b", INSTAR_F32, .offset = 4})},
    };
    expect_refusals(*state, refusals, COUNT_OF(refusals), instar_engine_register_component_struct);
}

static void struct_keeps_its_layout_and_unreflected_members(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    const instar_enum_member ranks[] = {{.name = "cadet"}, {.name = "captain"}};
    instar_type type =
        DEFINE(fixture, .name = "ship", .size = sizeof(ship), .align = _Alignof(ship),
               .defaults = &(ship){.speed = 2, .unreflected = fixture, .rank = 1},
               FIELDS({INSTAR_FIELD(ship, speed)},
                      {INSTAR_ENUM_FIELD(ship, rank), .members = ranks, .member_count = 2},
                      {INSTAR_ARRAY_FIELD(ship, guns), .default_value = instar_value_integer(9)}));
    instar_component first = fixture_spawn(fixture, NULL, type);
    instar_component second = fixture_spawn(fixture, NULL, type);
    ship *data = instar_component_data(engine, second);
    assert_int_equal((uintptr_t)data % _Alignof(ship), 0);
    assert_true(data->speed == 2 && data->guns[2] == 9 && data->unreflected == fixture);
    assert_string_equal(fixture_get(fixture, second, "rank").as.text.data, "captain");

    uint64_t checksum = instar_engine_checksum(engine);
    data->unreflected = engine;
    assert_int_equal(instar_engine_checksum(engine), checksum);
    assert_true(instar_component_remove(engine, first));
    assert_true(instar_snapshot_restore(engine, instar_snapshot_take(engine)));
    assert_ptr_equal(((const ship *)instar_component_read(engine, second))->unreflected, engine);
}

static void registration_copies_the_description_and_lists_it(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    char text[] = "Hit points.";
    instar_type type = DEFINE(
        fixture, .name = "Armour", .description = text, .flags = INSTAR_SCHEMA_INTERNAL,
        REQUIRES(INSTAR_SHAPE),
        FIELDS({.name = "worn", .kind = INSTAR_BOOL}, {.name = "hp",
                                                       .kind = INSTAR_I32,
                                                       .description = text,
                                                       .flags = INSTAR_FIELD_REPLICATED,
                                                       .default_value = instar_value_number(5),
                                                       .max = instar_value_number(9)}));
    text[0] = '?';
    const instar_schema_info *info = instar_schema(engine, type);
    assert_string_equal(info->description, "Hit points.");
    assert_true(info->flags == INSTAR_SCHEMA_INTERNAL && info->size == 8 && !info->is_struct);
    assert_same(info->requirements[0], instar_engine_component_type(engine, INSTAR_SHAPE));
    const instar_field_info *hp = &info->fields[1];
    assert_ptr_equal(instar_schema_field(engine, type, "hp"), hp);
    assert_string_equal(hp->description, "Hit points.");
    assert_true(hp->offset == 4 && hp->flags == INSTAR_FIELD_REPLICATED);
    assert_true(hp->min.kind == INSTAR_NONE && hp->max.as.integer == 9);
    instar_value value;
    assert_true(instar_schema_default(engine, type, "hp", 0, &value));
    assert_int_equal(value.as.integer, 5);

    static const char *const names[] = {"Armour",     INSTAR_NETWORKED, INSTAR_PARTICLE_EMITTER,
                                        INSTAR_SHAPE, INSTAR_TRANSFORM, "instar.prefab_link"};
    assert_int_equal(instar_type_count(engine), 6);
    for (size_t i = 0; i < 6; i++) {
        assert_string_equal(instar_schema(engine, instar_type_at(engine, i))->name, names[i]);
    }
    assert_false(instar_type_at(engine, 6).id);
}

static void the_most_fields_are_all_found_by_name(void **state) {
    engine_fixture *fixture = *state;
    static char names[INSTAR_MAX_FIELDS][16];
    static instar_field_desc fields[INSTAR_MAX_FIELDS];
    for (int i = 0; i < INSTAR_MAX_FIELDS; i++) {
        (void)snprintf(names[i], sizeof names[i], "f%d", i);
        fields[i] = (instar_field_desc){.name = names[i], .kind = INSTAR_U8};
    }
    instar_type type =
        DEFINE(fixture, .name = "wide", .fields = fields, .field_count = INSTAR_MAX_FIELDS);
    for (size_t i = 0; i < INSTAR_MAX_FIELDS; i++) {
        assert_int_equal(instar_schema_field(fixture->engine, type, names[i])->offset, i);
    }
    assert_null(instar_schema_field(fixture->engine, type, "f"));
}

static void the_most_types_work_and_one_more_is_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object object = fixture_object(fixture, NULL);
    instar_component last = {0};
    for (int i = 0; instar_type_count(engine) < INSTAR_MAX_TYPES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "t%04d", i);
        last = instar_component_add(engine, object, DEFINE(fixture, .name = name));
    }
    assert_refused(
        fixture,
        instar_engine_register_component_schema(engine, &(instar_schema_desc){.name = "more"}).id,
        INSTAR_ERROR_LIMIT, "at most 4000");
    assert_true(instar_component_is_alive(engine, last));
    assert_true(instar_object_destroy(engine, object));
    assert_false(instar_component_is_alive(engine, last));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(malformed_schemas_are_refused),
        ENGINE_TEST(malformed_fields_are_refused),
        ENGINE_TEST(bad_defaults_and_limits_are_refused),
        ENGINE_TEST(bad_struct_layouts_are_refused),
        ENGINE_TEST(struct_keeps_its_layout_and_unreflected_members),
        ENGINE_TEST(registration_copies_the_description_and_lists_it),
        ENGINE_TEST(the_most_fields_are_all_found_by_name),
        ENGINE_TEST(the_most_types_work_and_one_more_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
