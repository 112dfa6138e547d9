/* Checked reads and writes, for every kind. */
#include "support/engine_fixture.h"

#include "base/array.h"

#include <math.h>

static const instar_enum_member moods[] = {{.name = "calm"}, {.name = "angry"}};

/* A component whose one field, "value", has the kind. */
static instar_component holder(engine_fixture *fixture, instar_kind kind, uint32_t count) {
    return fixture_spawn(
        fixture, "box",
        DEFINE(fixture, .name = instar_kind_name(kind),
               FIELDS({.name = "value",
                       .kind = kind,
                       .count = count,
                       .value_type = kind == INSTAR_VALUE ? INSTAR_NUMBER_SEQUENCE : NULL,
                       .members = moods,
                       .member_count = kind == INSTAR_ENUM ? 2 : 0})));
}

static bool is_equal(instar_value read, instar_value written, size_t size) {
    if (written.kind == INSTAR_STRING) {
        return strcmp(read.as.text.data, written.as.text.data) == 0;
    }
    if (written.kind == INSTAR_ANY) {
        return read.as.any == written.as.any;
    }
    bool is_number = written.kind >= INSTAR_I8 && written.kind <= INSTAR_F64;
    return memcmp(read.as.uuid.bytes, written.as.uuid.bytes, is_number ? 8 : size) == 0;
}

static void every_kind_round_trips_in_an_array_and_through_a_migration(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component target = fixture_spawn(fixture, NULL, DEFINE(fixture, .name = "target"));
    const instar_keypoint ramp[] = {{.time = 0}, {.time = 1, .value = {2}}};
    instar_value table;
    assert_true(instar_table_make(engine, NULL, 0, &table));
    const instar_value samples[] = {
        [INSTAR_BOOL] = instar_value_bool(true),
        [INSTAR_I8] = instar_value_integer(INT8_MIN),
        [INSTAR_I16] = instar_value_integer(INT16_MIN),
        [INSTAR_I32] = instar_value_integer(INT32_MIN),
        [INSTAR_I64] = instar_value_integer(INT64_MIN),
        [INSTAR_U8] = instar_value_unsigned(UINT8_MAX),
        [INSTAR_U16] = instar_value_unsigned(UINT16_MAX),
        [INSTAR_U32] = instar_value_unsigned(UINT32_MAX),
        [INSTAR_U64] = instar_value_unsigned(UINT64_MAX),
        [INSTAR_F32] = instar_value_number(0.1F),
        [INSTAR_F64] = instar_value_number(0.1),
        [INSTAR_VEC2] = instar_value_vec2(1, 2),
        [INSTAR_VEC3] = instar_value_vec3(1, 2, 3),
        [INSTAR_VEC4] = instar_value_vec4(1, 2, 3, 4),
        [INSTAR_QUAT] = instar_value_quat(0, 1, 0, 0),
        [INSTAR_COLOR] = instar_value_color(1, 0.5F, 0, 1),
        [INSTAR_STRING] = instar_value_string("na\xC3\xAFve"),
        [INSTAR_ENUM] = instar_value_string("angry"),
        [INSTAR_UUID] = instar_value_uuid(instar_component_id(engine, target)),
        [INSTAR_OBJECT] = instar_value_object(instar_component_object(engine, target)),
        [INSTAR_COMPONENT] = instar_value_component(target),
        [INSTAR_VALUE] =
            instar_value_sequence(instar_sequence_make(engine, INSTAR_NUMBER_SEQUENCE, ramp, 2)),
        [INSTAR_ANY] = table,
    };
    assert_null(instar_kind_name((instar_kind)COUNT_OF(samples)));
    for (instar_kind kind = INSTAR_BOOL; kind < COUNT_OF(samples); kind++) {
        instar_component box = holder(fixture, kind, 3);
        uint64_t checksum = instar_engine_checksum(engine);
        assert_true(instar_component_set_element(engine, box, "value", 1, samples[kind]));
        assert_int_not_equal(instar_engine_checksum(engine), checksum);
        instar_component single = holder(fixture, kind, 4);
        size_t size = instar_schema(engine, instar_component_type(engine, box))->fields[0].size;
        for (size_t element = 0; element < 4; element++) {
            instar_value read;
            assert_true(instar_component_get_element(engine, box, "value", element, &read));
            assert_int_equal(read.kind, kind);
            assert_int_equal(is_equal(read, samples[kind], size), element == 1);
        }
        holder(fixture, kind, 0);
        fixture_set(fixture, single, "value", samples[kind]);
        assert_true(is_equal(fixture_get(fixture, single, "value"), samples[kind], size));
    }
}

static void bad_values_are_refused_and_change_nothing(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object dead = fixture_object(fixture, NULL);
    assert_true(instar_object_destroy(engine, dead));
    const struct {
        instar_kind kind;
        instar_value value;
        const char *message;
    } cases[] = {
        {INSTAR_BOOL, instar_value_integer(1),
         "\"box\" bool.value: expected a boolean, got a whole"},
        {INSTAR_I8, instar_value_integer(128), "128 is out of range for i8, whose maximum is 127"},
        {INSTAR_I16, instar_value_integer(-32769), "whose minimum is -32768"},
        {INSTAR_I32, instar_value_number(1.5), "1.5 has a fraction"},
        {INSTAR_I64, instar_value_number(0x1p63), "out of range for i64"},
        {INSTAR_I64, instar_value_unsigned(UINT64_MAX), "out of range for i64"},
        {INSTAR_U8, instar_value_integer(-1), "whose minimum is 0"},
        {INSTAR_U64, instar_value_number(0x1p64), "out of range for u64"},
        {INSTAR_F32, instar_value_number(1e39), "out of range for f32"},
        {INSTAR_F64, instar_value_number(NAN), "NaN is not a finite number"},
        {INSTAR_F64, instar_value_number(-INFINITY), "is not a finite number"},
        {INSTAR_F64, {.kind = (instar_kind)99}, "got nothing"},
        {INSTAR_VEC3, instar_value_vec3(0, NAN, 0), "in y, NaN"},
        {INSTAR_VEC3, instar_value_vec2(0, 0), "got a vector of two"},
        {INSTAR_COLOR, instar_value_color(0, 0, 0, INFINITY), "in a, "},
        {INSTAR_QUAT, instar_value_quat(0, 0, 0, 0), "no rotation"},
        {INSTAR_STRING, instar_value_string("ab\xFF"), "not valid UTF-8, at byte 3"},
        {INSTAR_STRING, {INSTAR_STRING, {.text = {"a\0b", 3}}}, "zero byte"},
        {INSTAR_ENUM, instar_value_string("sad"), "\"sad\" is not one of \"calm\", \"angry\""},
        {INSTAR_OBJECT, instar_value_object(dead), "has been destroyed"},
        {INSTAR_COMPONENT, instar_value_object(dead), "expected a component"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        instar_component box = holder(fixture, cases[i].kind, 0);
        uint64_t checksum = instar_engine_checksum(engine);
        assert_refused(fixture, instar_component_set(engine, box, "value", cases[i].value),
                       INSTAR_ERROR_VALUE, cases[i].message);
        assert_int_equal(instar_engine_checksum(engine), checksum);
    }
}

static const char *check_health(const instar_engine *engine, const void *data, void *user) {
    const int32_t *numbers = data;
    (void)engine, (void)user;
    return numbers[0] <= numbers[1] ? NULL : "current is above maximum";
}

static void limits_read_only_and_validate_guard_a_write(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = DEFINE(fixture, .name = "health", .validate = check_health,
                              FIELDS({"current", INSTAR_I32, .min = instar_value_integer(0)},
                                     {"maximum", INSTAR_I32, .max = instar_value_integer(100)},
                                     {"deaths", INSTAR_I32, .flags = INSTAR_FIELD_READONLY}));
    instar_component health = fixture_spawn(fixture, "player", type);
    fixture_set(fixture, health, "maximum", instar_value_number(100));
    assert_refused(fixture,
                   instar_component_set(engine, health, "maximum", instar_value_integer(140)),
                   INSTAR_ERROR_VALUE, "\"player\" health.maximum: 140 is above the maximum, 100");
    assert_refused(fixture,
                   instar_component_set(engine, health, "current", instar_value_integer(-1)),
                   INSTAR_ERROR_VALUE, "-1 is below the minimum, 0");
    assert_refused(fixture,
                   instar_component_set(engine, health, "current", instar_value_integer(101)),
                   INSTAR_ERROR_VALUE, "current is above maximum");
    assert_refused(fixture, instar_component_set(engine, health, "deaths", instar_value_integer(1)),
                   INSTAR_ERROR_REFUSED, "read-only");
    static const int32_t expected[] = {0, 100, 0};
    assert_memory_equal(instar_component_read(engine, health), expected, sizeof expected);
}

static void wrong_field_or_element_is_named(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component array = holder(fixture, INSTAR_I8, 2);
    instar_component single = holder(fixture, INSTAR_U8, 0);
    instar_value value = instar_value_integer(1);
    assert_refused(fixture, instar_component_get(engine, single, "valeu", &value),
                   INSTAR_ERROR_ARGUMENT, "u8 has no field \"valeu\"; did you mean \"value\"?");
    assert_refused(fixture, instar_component_set(engine, single, NULL, value),
                   INSTAR_ERROR_ARGUMENT, "has no field");
    assert_refused(fixture, instar_component_get(engine, single, "value", NULL),
                   INSTAR_ERROR_ARGUMENT, "`value` is NULL");
    assert_refused(fixture, instar_component_get(engine, array, "value", &value),
                   INSTAR_ERROR_ARGUMENT, "is an array");
    assert_refused(fixture, instar_component_set_element(engine, array, "value", 2, value),
                   INSTAR_ERROR_ARGUMENT, "no element 2 in an array of 2");
    assert_refused(fixture, instar_component_get_element(engine, single, "value", 1, &value),
                   INSTAR_ERROR_ARGUMENT, "not an array");
}

static void reference_to_what_is_gone_reads_as_none_after_its_slot_is_reused(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = DEFINE(fixture, .name = "target");
    instar_component to_object = holder(fixture, INSTAR_OBJECT, 0);
    instar_component to_component = holder(fixture, INSTAR_COMPONENT, 0);
    instar_component target = fixture_spawn(fixture, NULL, type);
    instar_object object = instar_component_object(fixture->engine, target);
    fixture_set(fixture, to_object, "value", instar_value_object(object));
    fixture_set(fixture, to_component, "value", instar_value_component(target));
    assert_true(instar_object_destroy(fixture->engine, object));
    fixture_spawn(fixture, NULL, type);
    assert_false(fixture_get(fixture, to_object, "value").as.object.id);
    assert_false(fixture_get(fixture, to_component, "value").as.component.id);
}

static void raw_strings_are_made_and_read_by_the_engine(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component box = holder(fixture, INSTAR_STRING, 0);
    instar_string *stored = instar_component_data(engine, box);
    assert_string_equal(instar_string_text(engine, *stored), "");
    assert_true(instar_string_make(engine, "hello, world", 5, stored));
    assert_refused(fixture, instar_string_make(engine, "", INSTAR_MAX_STRING_BYTES + 1, stored),
                   INSTAR_ERROR_LIMIT, "the limit is");
    assert_refused(fixture, instar_string_make(engine, NULL, 1, stored), INSTAR_ERROR_ARGUMENT,
                   "NULL");
    assert_string_equal(fixture_get(fixture, box, "value").as.text.data, "hello");
    assert_string_equal(instar_string_text(engine, (instar_string){999999}), "");
}

static void text_need_not_end_in_a_zero(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component label = fixture_spawn(
        fixture, "label",
        DEFINE(fixture, .name = "label", FIELDS({.name = "text", .kind = INSTAR_STRING})));
    assert_true(instar_component_set(engine, label, "text", instar_value_text("slice", 3)));
    assert_string_equal(fixture_get(fixture, label, "text").as.text.data, "sli");
}

/* Those that need no conversion take a way of their own through the checks. */
static void common_numbers_are_checked_at_their_very_limits(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = DEFINE(
        fixture, .name = "dial",
        FIELDS(
            {"whole", .kind = INSTAR_I32},
            {"step", INSTAR_I32, .min = instar_value_integer(-2), .max = instar_value_integer(2)},
            {"part", INSTAR_F32, .min = instar_value_number(-0.1), .max = instar_value_number(0.1)},
            {"wide", .kind = INSTAR_F64}));
    instar_component dial = fixture_spawn(fixture, NULL, type);
    const struct {
        const char *field;
        instar_value last, beyond;
    } edges[] = {
        {"whole", instar_value_integer(INT32_MAX), instar_value_integer(INT32_MAX + (int64_t)1)},
        {"whole", instar_value_integer(INT32_MIN), instar_value_integer(INT32_MIN - (int64_t)1)},
        {"step", instar_value_integer(2), instar_value_integer(3)},
        {"step", instar_value_integer(-2), instar_value_integer(-3)},
        {"part", instar_value_number(0.1F), instar_value_number(0.1000001)},
        {"part", instar_value_number(-0.1F), instar_value_number(-0.1000001)},
        {"wide", instar_value_number(1e300), instar_value_number(INFINITY)},
        {"wide", instar_value_number(0.1), instar_value_number(NAN)},
    };
    for (size_t i = 0; i < sizeof edges / sizeof edges[0]; i++) {
        fixture_set(fixture, dial, edges[i].field, edges[i].last);
        assert_false(instar_component_set(engine, dial, edges[i].field, edges[i].beyond));
        assert_int_equal(fixture_get(fixture, dial, edges[i].field).as.integer,
                         edges[i].last.as.integer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(common_numbers_are_checked_at_their_very_limits),
        ENGINE_TEST(every_kind_round_trips_in_an_array_and_through_a_migration),
        ENGINE_TEST(bad_values_are_refused_and_change_nothing),
        ENGINE_TEST(limits_read_only_and_validate_guard_a_write),
        ENGINE_TEST(wrong_field_or_element_is_named),
        ENGINE_TEST(reference_to_what_is_gone_reads_as_none_after_its_slot_is_reused),
        ENGINE_TEST(raw_strings_are_made_and_read_by_the_engine),
        ENGINE_TEST(text_need_not_end_in_a_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
