/* Each rule of migration, with its report. */
#include "support/engine_fixture.h"

#define MEMBERS(...)                                                                               \
    .kind = INSTAR_ENUM, .members = (const instar_enum_member[]){__VA_ARGS__},                     \
    .member_count = sizeof((const instar_enum_member[]){__VA_ARGS__}) / sizeof(instar_enum_member)

/* Defines, or replaces, the type "unit" with these fields. */
#define UNIT(fixture, ...) DEFINE(fixture, .name = "unit", FIELDS(__VA_ARGS__))

static instar_type unit_type(const engine_fixture *fixture) {
    return instar_engine_component_type(fixture->engine, "unit");
}

static instar_component unit_with(engine_fixture *fixture, const char *field, instar_value value) {
    instar_component unit = fixture_spawn(fixture, "scout", unit_type(fixture));
    fixture_set(fixture, unit, field, value);
    return unit;
}

static const instar_migration_report *expect_report(engine_fixture *fixture, const char *summary) {
    const instar_migration_report *report =
        instar_schema_last_migration(fixture->engine, unit_type(fixture));
    assert_string_equal(report->summary, summary);
    assert_contains(fixture->log, summary);
    return report;
}

static int64_t integer(engine_fixture *fixture, instar_component unit, const char *field) {
    return fixture_get(fixture, unit, field).as.integer;
}

static void report_counts_kept_added_dropped_and_reset_fields(void **state) {
    engine_fixture *fixture = *state;
    UNIT(fixture, {.name = "hp", .kind = INSTAR_I32}, {.name = "age", .kind = INSTAR_I32},
         {.name = "tint", .kind = INSTAR_COLOR});
    instar_component unit = unit_with(fixture, "hp", instar_value_integer(7));
    fixture_set(fixture, unit, "age", instar_value_integer(9));
    instar_value five = instar_value_integer(5);
    UNIT(fixture, {.name = "jump", .kind = INSTAR_I8, .default_value = five},
         {.name = "age", .kind = INSTAR_U32, .default_value = five},
         {.name = "hp", .kind = INSTAR_I32});
    assert_int_equal(integer(fixture, unit, "hp"), 7);
    assert_int_equal(integer(fixture, unit, "age"), 0);
    assert_int_equal(integer(fixture, unit, "jump"), 0);
    const instar_migration_report *report =
        expect_report(fixture, "unit: 1 instance; kept hp; added jump; dropped tint; reset age "
                               "(i32 to u32); 1 lost a value");
    const size_t counts[] = {report->instances,    report->fields_kept,
                             report->fields_added, report->fields_dropped,
                             report->fields_reset, report->instances_with_loss};
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(counts[i], 1);
    }
}

static void changed_default_keeps_values_unless_the_field_is_tuning(void **state) {
    engine_fixture *fixture = *state;
    UNIT(fixture, {.name = "hp", .kind = INSTAR_I32, .default_value = instar_value_integer(1)});
    instar_component plain = unit_with(fixture, "hp", instar_value_integer(1));
    instar_component second = unit_with(fixture, "hp", instar_value_integer(2));
    UNIT(fixture, {.name = "hp", .kind = INSTAR_I32, .default_value = instar_value_integer(2)});
    assert_int_equal(integer(fixture, plain, "hp"), 1);
    const instar_migration_report *report = expect_report(
        fixture,
        "unit: 2 instances; kept hp; hp: 1 keeps the old default (`tuning` would change that)");
    assert_int_equal(report->old_defaults_kept, 1);

    UNIT(fixture, {.name = "hp",
                   .kind = INSTAR_I32,
                   .default_value = instar_value_integer(3),
                   .flags = INSTAR_FIELD_TUNING});
    assert_int_equal(integer(fixture, plain, "hp"), 1);
    assert_int_equal(integer(fixture, second, "hp"), 3);
    report = expect_report(fixture, "unit: 2 instances; kept hp; hp: 1 took the new default");
    assert_int_equal(report->values_retuned, 1);
    assert_int_equal(report->instances_with_loss, 0);
}

static void was_renames_a_field_a_member_and_a_type(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = DEFINE(fixture, .name = "soldier",
                              FIELDS({.name = "mood", MEMBERS({.name = "calm"}, {.name = "mad"})}));
    instar_component unit = fixture_spawn(fixture, NULL, type);
    instar_uuid id = instar_component_id(fixture->engine, unit);
    fixture_set(fixture, unit, "mood", instar_value_string("mad"));
    const instar_schema_desc renamed = {
        .name = "unit",
        .was = "soldier",
        FIELDS({.name = "temper", .was = "mood", MEMBERS({"angry", "mad"}, {.name = "calm"})})};
    assert_same(fixture_define(fixture, &renamed), type);
    expect_report(fixture, "unit (was soldier): 1 instance; kept temper (was mood)");
    assert_same(fixture_define(fixture, &renamed), type);
    assert_string_equal(fixture_get(fixture, unit, "temper").as.text.data, "angry");
    assert_false(instar_engine_component_type(fixture->engine, "soldier").id);
    assert_true(instar_uuid_equal(instar_component_id(fixture->engine, unit), id));
}

static void convert_carries_numbers_and_reports_what_did_not_fit(void **state) {
    engine_fixture *fixture = *state;
    static const double before[] = {12, 2.6, 300, -1e300};
    static const int64_t after[] = {12, 3, 127, -128};
    UNIT(fixture, {.name = "hp", .kind = INSTAR_F64});
    instar_component units[4];
    for (size_t i = 0; i < 4; i++) {
        units[i] = unit_with(fixture, "hp", instar_value_number(before[i]));
    }
    UNIT(fixture, {.name = "hp", .kind = INSTAR_I8, .flags = INSTAR_FIELD_CONVERT});
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(integer(fixture, units[i], "hp"), after[i]);
    }
    const instar_migration_report *report = expect_report(
        fixture, "unit: 4 instances; kept hp (f64 to i8); hp: 3 did not fit; 3 lost a value");
    assert_int_equal(report->values_adjusted, 3);

    UNIT(fixture, {.name = "hp", .kind = INSTAR_BOOL, .flags = INSTAR_FIELD_CONVERT});
    assert_false(fixture_get(fixture, units[0], "hp").as.boolean);
}

static void enum_value_keeps_its_members_name(void **state) {
    engine_fixture *fixture = *state;
    UNIT(fixture, {.name = "mood", MEMBERS({.name = "calm"}, {.name = "sad"}, {.name = "mad"})});
    instar_component sad = unit_with(fixture, "mood", instar_value_string("sad"));
    instar_component mad = unit_with(fixture, "mood", instar_value_string("mad"));
    UNIT(fixture, {.name = "mood", MEMBERS({.name = "calm"}, {.name = "mad"}, {.name = "glad"})});
    assert_string_equal(fixture_get(fixture, mad, "mood").as.text.data, "mad");
    assert_string_equal(fixture_get(fixture, sad, "mood").as.text.data, "calm");
    expect_report(fixture, "unit: 2 instances; kept mood; mood: 1 lost a member that is gone; "
                           "1 lost a value");
}

static void tightened_limits_clamp_and_are_reported(void **state) {
    engine_fixture *fixture = *state;
    UNIT(fixture, {.name = "hp", .kind = INSTAR_I32}, {.name = "size", .kind = INSTAR_VEC2});
    instar_component high = unit_with(fixture, "hp", instar_value_integer(140));
    instar_component fine = unit_with(fixture, "hp", instar_value_integer(40));
    fixture_set(fixture, high, "size", instar_value_vec2(-3, 2));
    UNIT(fixture, {.name = "hp", .kind = INSTAR_I32, .max = instar_value_integer(100)},
         {.name = "size", .kind = INSTAR_VEC2, .min = instar_value_number(-1)});
    assert_int_equal(integer(fixture, high, "hp"), 100);
    assert_int_equal(integer(fixture, fine, "hp"), 40);
    instar_vec2 size = fixture_get(fixture, high, "size").as.vec2;
    assert_true(size.x == -1 && size.y == 2);
    expect_report(fixture, "unit: 2 instances; kept hp, size; hp: 1 clamped; size: 1 clamped; "
                           "1 lost a value");
}

static void default_is_used_where_zero_would_be_invalid(void **state) {
    engine_fixture *fixture = *state;
    instar_component unit = fixture_spawn(fixture, NULL, DEFINE(fixture, .name = "unit"));
    UNIT(fixture, {.name = "turn", .kind = INSTAR_QUAT},
         {.name = "level",
          .kind = INSTAR_U8,
          .min = instar_value_integer(1),
          .default_value = instar_value_integer(4)},
         {.name = "debt",
          .kind = INSTAR_F32,
          .max = instar_value_integer(-1),
          .default_value = instar_value_integer(-2)});
    assert_true(fixture_get(fixture, unit, "turn").as.quat.w == 1);
    assert_int_equal(integer(fixture, unit, "level"), 4);
    assert_true(fixture_get(fixture, unit, "debt").as.number == -2);
    expect_report(fixture, "unit: 1 instance; added turn, level, debt");
}

static void migrate_to_defaults_puts_the_default_for_every_zero(void **state) {
    engine_fixture *fixture = *state;
    UNIT(fixture, {.name = "tag", .kind = INSTAR_I32});
    instar_component unit = unit_with(fixture, "tag", instar_value_integer(1));
    DEFINE(fixture, .name = "unit", .migrate_to_defaults = true,
           FIELDS({.name = "tag", .kind = INSTAR_STRING, .default_value = instar_value_string("a")},
                  {.name = "jump", .kind = INSTAR_F64, .default_value = instar_value_number(4.5)}));
    assert_string_equal(fixture_get(fixture, unit, "tag").as.text.data, "a");
    assert_true(fixture_get(fixture, unit, "jump").as.number == 4.5);
}

static void array_keeps_the_elements_that_still_fit(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = UNIT(fixture, {.name = "slots", .kind = INSTAR_I16, .count = 3});
    instar_component unit = fixture_spawn(fixture, NULL, type);
    memcpy(instar_component_data(engine, unit), (int16_t[]){4, 5, 6}, 3 * sizeof(int16_t));
    UNIT(fixture, {.name = "slots", .kind = INSTAR_I16, .count = 2});
    expect_report(fixture, "unit: 1 instance; kept slots (3 to 2 elements); 1 lost a value");
    UNIT(fixture, {.name = "slots", .kind = INSTAR_I64, .count = 3, .flags = INSTAR_FIELD_CONVERT});
    static const int64_t expected[] = {4, 5, 0};
    assert_memory_equal(instar_component_read(engine, unit), expected, sizeof expected);
}

static const char *metres_to_centimetres(instar_migration *migration, void *user) {
    instar_value metres;
    instar_value kept;
    ++*(int *)user;
    assert_int_equal(instar_migration_old_version(migration), 0);
    assert_int_equal(instar_migration_new_schema(migration)->version, 2);
    assert_string_equal(instar_migration_old_schema(migration)->fields[0].name, "metres");
    assert_false(instar_migration_get(migration, "metres", 0, &metres));
    assert_false(instar_migration_get_old(migration, "metres", 1, &metres));
    assert_true(instar_migration_get_old(migration, "metres", 0, &metres));
    assert_true(instar_migration_get(migration, "rounded", 0, &kept));
    assert_true((double)kept.as.integer == metres.as.number);
    instar_migration_set(migration, "cm", 0, instar_value_number(metres.as.number * 100));
    return metres.as.number < 0 ? "a length is never negative" : NULL;
}

static void migrate_runs_last_sees_old_values_and_may_fail_it_all(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    UNIT(fixture, {.name = "metres", .kind = INSTAR_F64});
    instar_component first = unit_with(fixture, "metres", instar_value_number(2));
    instar_component second = unit_with(fixture, "metres", instar_value_number(-1));
    int calls = 0;
    const instar_schema_desc desc = {
        .name = "unit",
        .version = 2,
        .migrate = metres_to_centimetres,
        .user = &calls,
        FIELDS({.name = "cm", .kind = INSTAR_I16}, {.name = "rounded",
                                                    .was = "metres",
                                                    .kind = INSTAR_I32,
                                                    .flags = INSTAR_FIELD_CONVERT})};
    assert_refused(fixture, instar_engine_register_component_schema(engine, &desc).id,
                   INSTAR_ERROR_VALUE,
                   "on \"scout\": `migrate` failed: a length is never negative");
    fixture_set(fixture, second, "metres", instar_value_number(400));
    assert_refused(fixture, instar_engine_register_component_schema(engine, &desc).id,
                   INSTAR_ERROR_VALUE, "cm: 40000 is out of range for i16");
    fixture_set(fixture, second, "metres", instar_value_number(3));
    calls = 0;
    fixture_define(fixture, &desc);
    assert_contains(fixture->log, "version 0 to 2");
    fixture_define(fixture, &desc);
    assert_int_equal(calls, 2);
    assert_int_equal(integer(fixture, first, "cm"), 200);
    assert_int_equal(integer(fixture, second, "cm"), 300);
}

static const char *must_be_even(const instar_engine *engine, const void *data, void *user) {
    (void)engine, (void)user;
    return *(const int32_t *)data % 2 == 0 ? NULL : "it is odd";
}

static void validate_sees_each_migrated_instance(void **state) {
    engine_fixture *fixture = *state;
    UNIT(fixture, {.name = "hp", .kind = INSTAR_I32});
    instar_component unit = unit_with(fixture, "hp", instar_value_integer(3));
    const instar_schema_desc desc = {
        .name = "unit", .validate = must_be_even, FIELDS({.name = "hp", .kind = INSTAR_I32})};
    assert_refused(fixture, instar_engine_register_component_schema(fixture->engine, &desc).id,
                   INSTAR_ERROR_VALUE, "on \"scout\": it is odd");
    fixture_set(fixture, unit, "hp", instar_value_integer(5));
}

static const char *try_to_spawn(instar_migration *migration, void *user) {
    engine_fixture *fixture = user;
    (void)migration;
    assert_refused(fixture, instar_object_create(fixture->engine, fixture->scene, NULL).id,
                   INSTAR_ERROR_BUSY, "inside `validate` or `migrate`");
    return NULL;
}

static void migrate_cannot_change_the_world(void **state) {
    engine_fixture *fixture = *state;
    fixture_spawn(fixture, NULL, DEFINE(fixture, .name = "unit"));
    DEFINE(fixture, .name = "unit", .version = 1, .migrate = try_to_spawn, .user = fixture);
    assert_int_equal(fixture->logged[INSTAR_LOG_ERROR], 1);
    assert_int_equal(instar_object_count(fixture->engine), 1);
}

/* Old and new pages hold different numbers of rows, and fields of every size move. */
static void every_byte_arrives_across_pages(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    enum {
        COUNT = 5000,
        FIELD_COUNT = 9
    };
    static const char *const names[FIELD_COUNT] = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
    static const uint32_t sizes[FIELD_COUNT] = {1, 2, 3, 4, 8, 12, 16, 23, 70};
    static const size_t new_order[FIELD_COUNT] = {8, 3, 4, 5, 0, 7, 1, 2, 6};
    instar_field_desc before[FIELD_COUNT];
    instar_field_desc after[FIELD_COUNT + 1] = {{.name = "added", .kind = INSTAR_VEC4, .count = 9}};
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        before[i] = (instar_field_desc){.name = names[i], .kind = INSTAR_U8, .count = sizes[i]};
        after[1 + new_order[i]] = before[i];
    }
    instar_type type =
        DEFINE(fixture, .name = "unit", .fields = before, .field_count = FIELD_COUNT);
    size_t size = instar_schema(engine, type)->size;
    static instar_component units[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        units[i] = fixture_spawn(fixture, NULL, type);
        unsigned char *bytes = instar_component_data(engine, units[i]);
        for (size_t j = 0; j < size; j++) {
            bytes[j] = (unsigned char)((i * 7 + j) % 251);
        }
    }
    DEFINE(fixture, .name = "unit", .fields = after, .field_count = FIELD_COUNT + 1);
    for (size_t i = 0; i < COUNT; i++) {
        const unsigned char *bytes = instar_component_read(engine, units[i]);
        assert_memory_equal(bytes, (instar_vec4[9]){0}, 9 * sizeof(instar_vec4));
        for (size_t field = 0, old = 0; field < FIELD_COUNT; field++) {
            size_t offset = instar_schema_field(engine, type, names[field])->offset;
            for (size_t j = 0; j < sizes[field]; j++, old++) {
                assert_int_equal(bytes[offset + j], (i * 7 + old) % 251);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(report_counts_kept_added_dropped_and_reset_fields),
        ENGINE_TEST(changed_default_keeps_values_unless_the_field_is_tuning),
        ENGINE_TEST(was_renames_a_field_a_member_and_a_type),
        ENGINE_TEST(convert_carries_numbers_and_reports_what_did_not_fit),
        ENGINE_TEST(enum_value_keeps_its_members_name),
        ENGINE_TEST(tightened_limits_clamp_and_are_reported),
        ENGINE_TEST(default_is_used_where_zero_would_be_invalid),
        ENGINE_TEST(migrate_to_defaults_puts_the_default_for_every_zero),
        ENGINE_TEST(array_keeps_the_elements_that_still_fit),
        ENGINE_TEST(migrate_runs_last_sees_old_values_and_may_fail_it_all),
        ENGINE_TEST(validate_sees_each_migrated_instance),
        ENGINE_TEST(migrate_cannot_change_the_world),
        ENGINE_TEST(every_byte_arrives_across_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
