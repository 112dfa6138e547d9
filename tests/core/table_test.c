/* Building and reading tables from C, and the fields that hold them. */
#include "support/engine_fixture.h"

#include "base/array.h"
#include "core/any_builder.h"

#include <math.h>

#define TEXT instar_value_string
#define NUMBER instar_value_number
#define NIL ((instar_value){0})
#define TABLE(engine, ...)                                                                         \
    make((engine), (const instar_table_entry[]){__VA_ARGS__},                                      \
         sizeof((const instar_table_entry[]){__VA_ARGS__}) / sizeof(instar_table_entry))

static instar_value make(instar_engine *engine, const instar_table_entry *entries, size_t count) {
    instar_value table;
    assert_true(instar_table_make(engine, entries, count, &table));
    return table;
}

static instar_value get(instar_engine *engine, instar_value table, instar_value key) {
    instar_value value;
    assert_true(instar_table_get(engine, table, key, &value));
    return value;
}

static instar_type define_holder(engine_fixture *fixture, instar_value initial) {
    return DEFINE(fixture, .name = "holder",
                  FIELDS({.name = "bag", .kind = INSTAR_ANY, .default_value = initial}));
}

static void a_table_gives_back_what_was_put_in(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object friend = fixture_object(fixture, "friend");
    const instar_keypoint ramp[] = {{.time = 0}, {.time = 1, .value = {2}}};
    instar_sequence curve = instar_sequence_make(engine, INSTAR_NUMBER_SEQUENCE, ramp, 2);
    instar_value items;
    assert_true(
        instar_table_make_list(engine, (instar_value[]){TEXT("rope"), NIL, TEXT("")}, 3, &items));
    instar_value bag =
        TABLE(engine, {TEXT("gold"), instar_value_integer(3)}, {TEXT("items"), items},
              {instar_value_bool(true), instar_value_vec2(1, 2)},
              {instar_value_object(friend), instar_value_sequence(curve)});
    assert_int_equal(instar_table_count(bag), 4);
    assert_true(get(engine, bag, TEXT("gold")).as.number == 3);
    assert_int_equal(get(engine, bag, TEXT("silver")).kind, INSTAR_NONE);
    assert_int_equal(get(engine, bag, instar_value_bool(true)).kind, INSTAR_VEC3);
    assert_same(get(engine, bag, instar_value_object(friend)).as.sequence, curve);
    items = get(engine, bag, TEXT("items"));
    assert_true(instar_value_is_table(items));
    assert_int_equal(instar_table_count(items), 2);
    assert_string_equal(get(engine, items, instar_value_integer(1)).as.text.data, "rope");
    assert_int_equal(get(engine, items, NUMBER(3)).kind, INSTAR_STRING);
}

static void entries_come_in_order_of_key(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    instar_value table =
        TABLE(engine, {TEXT("b"), NUMBER(4)}, {NUMBER(10), NUMBER(2)}, {TEXT("a"), NUMBER(3)},
              {NUMBER(-2), NUMBER(0)}, {NUMBER(9), NUMBER(1)});
    size_t cursor = 0;
    size_t count = 0;
    for (instar_table_entry entry; instar_table_next(engine, table, &cursor, &entry); count++) {
        assert_true(entry.value.as.number == (double)count);
    }
    assert_int_equal(count, 5);
    assert_int_not_equal(cursor, SIZE_MAX);
}

static void equal_tables_are_stored_once(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    instar_value first = TABLE(engine, {TEXT("a"), NUMBER(1)}, {NUMBER(0), NUMBER(2)});
    instar_value second = TABLE(engine, {NUMBER(-0.0), instar_value_unsigned(2)}, {TEXT("c"), NIL},
                                {TEXT("a"), NUMBER(1)});
    assert_ptr_equal(first.as.any, second.as.any);
    assert_true(instar_table_set(engine, &second, TEXT("a"), TABLE(engine, {NUMBER(1), first})));
    assert_true(get(engine, first, TEXT("a")).as.number == 1);
    assert_true(instar_table_set(engine, &second, TEXT("a"), NIL));
    assert_int_equal(instar_table_count(second), 1);
    assert_true(instar_table_set(engine, &second, TEXT("a"), NUMBER(1)));
    assert_ptr_equal(first.as.any, second.as.any);
}

static void an_entry_that_gives_way_leaves_no_trace(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    const instar_value key = TEXT("a");
    const instar_value kept = NUMBER(1);
    const instar_value spare = TABLE(engine, {key, kept});
    reason why;
    any_builder builder = {.engine = engine, .name = "", .why = &why};
    assert_true(any_open_table(&builder) && any_put(&builder, &key) && any_put(&builder, &kept));
    any_begin_spares(&builder);
    assert_true(any_put(&builder, &key) && any_put(&builder, &spare) && any_close_table(&builder));
    bool is_equal = any_equal(any_result(&builder), TABLE(engine, {key, kept}).as.any);
    any_builder_free(&builder);
    assert_true(is_equal);
}

static void bad_entries_are_refused_by_their_path(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    const instar_value original = TABLE(engine, {TEXT("a"), NUMBER(1)});
    const struct {
        instar_table_entry entry;
        const char *message;
    } cases[] = {
        {{TEXT("x"), NUMBER(INFINITY)}, "at x: inf is not a finite number"},
        {{NUMBER(2), instar_value_integer(INT64_MAX)}, "at [2]: the integer is beyond 2^53"},
        {{TEXT("x"), TEXT("\xFF")}, "at x: the text is not valid UTF-8"},
        {{TEXT("x"), {.kind = (instar_kind)99}}, "at x: its kind is unknown"},
        {{NIL, NUMBER(1)}, "in a key: nil cannot be a key"},
        {{NUMBER(NAN), NUMBER(1)}, "in a key: NaN"},
        {{original, NUMBER(1)}, "a table or a sequence cannot be a key"},
        {{TEXT("__h"), NUMBER(1)}, "reserved for a sequence's handle"},
    };
    instar_value table = original;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(fixture,
                       instar_table_set(engine, &table, cases[i].entry.key, cases[i].entry.value),
                       INSTAR_ERROR_VALUE, cases[i].message);
        assert_ptr_equal(table.as.any, original.as.any);
    }
    const instar_table_entry twice[] = {{TEXT("a"), NUMBER(1)}, {TEXT("a"), NUMBER(2)}};
    assert_refused(fixture, instar_table_make(engine, twice, 2, &table), INSTAR_ERROR_VALUE,
                   "at a: duplicate key");
    assert_refused(fixture, instar_table_get(engine, NUMBER(1), TEXT("a"), &table),
                   INSTAR_ERROR_ARGUMENT, "expected a table, got a number");
    for (int depth = 1; depth < INSTAR_MAX_TABLE_DEPTH; depth++) {
        table = TABLE(engine, {TEXT("in"), table});
    }
    assert_refused(fixture, instar_table_make_list(engine, &table, 1, &table), INSTAR_ERROR_LIMIT,
                   "at [1]: tables are nested too deep");
}

static void a_field_takes_any_value_as_it_is(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component holder = fixture_spawn(fixture, NULL, define_holder(fixture, TEXT("empty")));
    instar_value value;
    assert_true(instar_any_open(engine, fixture_get(fixture, holder, "bag"), &value));
    assert_string_equal(value.as.text.data, "empty");
    fixture_set(fixture, holder, "bag", instar_value_component(holder));
    assert_true(instar_any_open(engine, fixture_get(fixture, holder, "bag"), &value));
    assert_same(value.as.component, holder);
    fixture_set(fixture, holder, "bag", NIL);
    value = fixture_get(fixture, holder, "bag");
    assert_true(instar_table_set(engine, &value, TEXT("gold"), NUMBER(1)));
    assert_int_equal(instar_table_count(value), 1);
}

typedef struct chest {
    instar_any contents;
    instar_string label;
} chest;

static void a_table_and_a_string_are_never_taken_for_each_other(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component box = fixture_spawn(
        fixture, NULL,
        DEFINE(fixture, .name = "chest", .size = sizeof(chest), .align = _Alignof(chest),
               FIELDS({INSTAR_FIELD(chest, contents)}, {INSTAR_FIELD(chest, label)})));
    chest *data = instar_component_data(engine, box);
    assert_true(instar_any_make(engine, TABLE(engine, {NUMBER(1), NUMBER(2)}), &data->contents));
    assert_true(instar_string_make(engine, "oak", 3, &data->label));
    assert_int_equal(instar_table_count(instar_any_value(engine, data->contents)), 1);
    *data = (chest){{data->label.id}, {data->contents.id}};
    assert_null(fixture_get(fixture, box, "contents").as.any);
    assert_string_equal(fixture_get(fixture, box, "label").as.text.data, "");
}

static void unused_tables_are_freed_and_defaults_are_not(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = define_holder(fixture, TABLE(engine, {TEXT("gold"), NUMBER(-1)}));
    instar_component holder = fixture_spawn(fixture, NULL, type);
    size_t blocks = fixture->memory.live_blocks;
    for (int gold = 0; gold < 20000; gold++) {
        fixture_set(fixture, holder, "bag", TABLE(engine, {TEXT("gold"), NUMBER(gold)}));
        assert_true(instar_engine_step(engine));
        assert_true(get(engine, fixture_get(fixture, holder, "bag"), TEXT("gold")).as.number ==
                    gold);
    }
    assert_in_range(fixture->memory.live_blocks, blocks, blocks + 2000);
    holder = fixture_spawn(fixture, NULL, type);
    assert_true(get(engine, fixture_get(fixture, holder, "bag"), TEXT("gold")).as.number == -1);
}

static void a_changed_kind_gives_nil_or_the_plain_sequence(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component holder = fixture_spawn(fixture, NULL, define_holder(fixture, NUMBER(1)));
    DEFINE(fixture, .name = "holder",
           FIELDS({.name = "bag", .kind = INSTAR_VALUE, .value_type = INSTAR_COLOR_SEQUENCE}));
    assert_same(fixture_get(fixture, holder, "bag").as.sequence,
                instar_sequence_or_default(engine, INSTAR_COLOR_SEQUENCE, (instar_sequence){0}));
    assert_refused(
        fixture,
        instar_component_set(engine, holder, "bag", instar_value_sequence((instar_sequence){999})),
        INSTAR_ERROR_HANDLE, "not one of this engine's");
    define_holder(fixture, NUMBER(1));
    assert_null(fixture_get(fixture, holder, "bag").as.any);
    assert_refused(
        fixture,
        instar_engine_register_component_schema(
            engine,
            &(instar_schema_desc){.name = "bare", FIELDS({.name = "curve", .kind = INSTAR_VALUE})})
            .id,
        INSTAR_ERROR_ARGUMENT, "it needs a `value_type`");
}

static uint64_t checksum_after_making(int unrelated) {
    engine_fixture *fixture = fixture_create((instar_engine_desc){0});
    instar_engine *engine = fixture->engine;
    instar_value curve = NIL;
    for (int top = unrelated; top >= 0; top--) {
        const instar_keypoint ramp[] = {{.time = 0}, {.time = 1, .value = {top + 5}}};
        curve =
            instar_value_sequence(instar_sequence_make(engine, INSTAR_NUMBER_SEQUENCE, ramp, 2));
        TABLE(engine, {NUMBER(top), curve});
    }
    fixture_spawn(fixture, NULL,
                  DEFINE(fixture, .name = "flame",
                         FIELDS({.name = "size",
                                 .kind = INSTAR_VALUE,
                                 .value_type = INSTAR_NUMBER_SEQUENCE,
                                 .default_value = curve},
                                {.name = "bag",
                                 .kind = INSTAR_ANY,
                                 .default_value = TABLE(engine, {TEXT("size"), curve})})));
    uint64_t checksum = instar_engine_checksum(engine);
    fixture_destroy(fixture);
    return checksum;
}

static void no_handle_reaches_the_checksum(void **state) {
    (void)state;
    assert_int_equal(checksum_after_making(0), checksum_after_making(7));
}

static void running_out_of_memory_changes_nothing(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component holder = fixture_spawn(fixture, NULL, define_holder(fixture, NIL));
    fixture_set(fixture, holder, "bag", TABLE(engine, {TEXT("a"), NUMBER(1)}));
    uint64_t checksum = instar_engine_checksum(engine);
    size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        instar_value bag = fixture_get(fixture, holder, "bag");
        counting_allocator_fail_nth(&fixture->memory, failures + 1);
        bool is_set = instar_table_set(engine, &bag, TEXT("z"), bag) &&
                      instar_component_set(engine, holder, "bag", bag);
        has_failed = counting_allocator_recover(&fixture->memory);
        assert_int_equal(is_set, !has_failed);
        assert_int_equal(instar_engine_checksum(engine) == checksum, has_failed);
    }
    assert_true(failures > 2);
    assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_OUT_OF_MEMORY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_table_gives_back_what_was_put_in),
        ENGINE_TEST(entries_come_in_order_of_key),
        ENGINE_TEST(equal_tables_are_stored_once),
        ENGINE_TEST(an_entry_that_gives_way_leaves_no_trace),
        ENGINE_TEST(bad_entries_are_refused_by_their_path),
        ENGINE_TEST(a_field_takes_any_value_as_it_is),
        ENGINE_TEST(a_table_and_a_string_are_never_taken_for_each_other),
        ENGINE_TEST(unused_tables_are_freed_and_defaults_are_not),
        ENGINE_TEST(a_changed_kind_gives_nil_or_the_plain_sequence),
        cmocka_unit_test(no_handle_reaches_the_checksum),
        ENGINE_TEST(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
