/* The binary forms of numbers, values and schemas. */
#include "support/engine_fixture.h"

#include "base/compression.h"
#include "core/engine.h"
#include "core/schema_bytes.h"
#include "core/value_bytes.h"

static const instar_allocator plain = {0};

static void numbers_are_written_with_the_lowest_byte_first(void **state) {
    (void)state;
    byte_writer writer = {.allocator = &plain};
    write_u16(&writer, 0x0102);
    write_u32(&writer, 0x03040506);
    write_f32(&writer, 1);
    write_varint(&writer, 300);
    write_signed_varint(&writer, -2);
    write_name(&writer, "ab");
    static const uint8_t expected[] = {2, 1, 6, 5, 4, 3, 0, 0, 0x80, 0x3F, 0xAC, 2, 3, 2, 'a', 'b'};
    assert_int_equal(writer.length, sizeof expected);
    assert_memory_equal(writer.data, expected, sizeof expected);
    byte_writer_free(&writer);
}

static void varints_read_back_at_every_length(void **state) {
    (void)state;
    byte_writer writer = {.allocator = &plain};
    for (unsigned shift = 0; shift < 64; shift++) {
        write_varint(&writer, UINT64_MAX >> shift);
        write_signed_varint(&writer, -1 - (INT64_MAX >> shift));
    }
    byte_reader reader = byte_reader_of(writer.data, writer.length);
    for (unsigned shift = 0; shift < 64; shift++) {
        assert_int_equal(read_varint(&reader), UINT64_MAX >> shift);
        assert_int_equal(read_signed_varint(&reader), -1 - (INT64_MAX >> shift));
    }
    assert_false(reader.failed);
    assert_int_equal(bytes_left(&reader), 0);
    byte_writer_free(&writer);
}

static void reader_fails_for_good_past_an_end_or_a_limit(void **state) {
    (void)state;
    byte_reader reader = byte_reader_of("abc", 3);
    assert_int_equal(read_u32(&reader), 0);
    assert_int_equal(read_u8(&reader), 0);
    assert_true(reader.failed);
    reader = byte_reader_of("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x02", 10);
    assert_int_equal(read_varint(&reader), 0);
    assert_true(reader.failed);
    reader = byte_reader_of("\3ab", 3);
    assert_int_equal(read_text(&reader).length, 0);
    assert_true(reader.failed);
    char name[3];
    reader = byte_reader_of("\3abc", 4);
    assert_false(read_name(&reader, name, sizeof name));
}

static void packed_bytes_unpack_only_to_their_own_size(void **state) {
    (void)state;
    static const char bytes[1000] = "mostly zeroes";
    compressor tool = {.allocator = &plain};
    byte_writer packed = {.allocator = &plain};
    byte_writer unpacked = {.allocator = &plain};
    compressor_pack(&tool, &packed, bytes, sizeof bytes);
    assert_in_range(packed.length, 1, sizeof bytes / 10);
    assert_int_equal(compressor_unpack(&tool, &unpacked, 999, packed.data, packed.length),
                     UNPACK_DAMAGED);
    assert_int_equal(compressor_unpack(&tool, &unpacked, 1000, packed.data, packed.length - 1),
                     UNPACK_DAMAGED);
    assert_int_equal(compressor_unpack(&tool, &unpacked, 1000, packed.data, packed.length),
                     UNPACKED);
    assert_memory_equal(unpacked.data, bytes, sizeof bytes);
    byte_writer_free(&packed);
    byte_writer_free(&unpacked);
    compressor_free(&tool);
}

static instar_value make_table(engine_fixture *fixture) {
    instar_engine *engine = fixture->engine;
    const value_type *type =
        value_type_find(&engine->sequences, instar_value_string("ColorSequence").as.text, NULL);
    instar_value list[] = {instar_value_number(1.5),
                           instar_value_string("two"),
                           instar_value_bool(true),
                           instar_value_vec3(1, 2, 3),
                           instar_value_color(1, 0, 0, 1),
                           instar_value_sequence(type->default_sequence),
                           instar_value_object(fixture_object(fixture, "target")),
                           {0}};
    assert_true(instar_table_make_list(engine, list, 2, &list[7]));
    instar_value table;
    assert_true(instar_table_make_list(engine, list, COUNT_OF(list), &table));
    return table;
}

static void table_reads_back_as_the_same_bytes(void **state) {
    engine_fixture *fixture = *state;
    instar_value table = make_table(fixture);
    byte_writer writer = {.allocator = &plain};
    any_write(fixture->engine, &writer, table.as.any);
    instar_any stored;
    reason why;
    for (size_t length = 0; length <= writer.length; length++) {
        byte_reader reader = byte_reader_of(writer.data, length);
        assert_int_equal(any_read(fixture->engine, &reader, &stored, &why),
                         length == writer.length);
    }
    assert_ptr_equal(any_load(fixture->engine, stored), table.as.any);
    byte_writer_free(&writer);
}

static void table_that_no_write_could_make_is_refused(void **state) {
    engine_fixture *fixture = *state;
    static const struct {
        instar_text bytes;
        const char *cause;
    } cases[] = {
        {{"\13\2\3\3\3\2", 6}, "duplicate key"},
        {{"\13\1\13\0\3", 5}, "cannot be a key"},
        {{"\1\1\xFF", 3}, "not valid UTF-8"},
        {{"\0\0\0\0\0\0\0\xF8\x7F", 9}, "not a finite number"},
        {{"\12\1X", 3}, "no value type"},
        {{"\77", 1}, "malformed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        byte_reader reader = byte_reader_of(cases[i].bytes.data, cases[i].bytes.length);
        reason why;
        assert_false(any_read(fixture->engine, &reader, &(instar_any){0}, &why));
        assert_contains(why.text, cases[i].cause);
    }
}

static void schema_reads_back_as_the_same_bytes(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    static const instar_enum_member moods[] = {{.name = "calm"}, {.name = "angry"}};
    instar_value steps[] = {instar_value_integer(1), instar_value_integer(2)};
    DEFINE(fixture, .name = "game.all", .version = 3,
           FIELDS({.name = "steps",
                   .kind = INSTAR_U8,
                   .count = 2,
                   .default_elements = steps,
                   .max = instar_value_integer(9)},
                  {.name = "mood",
                   .kind = INSTAR_ENUM,
                   .members = moods,
                   .member_count = 2,
                   .default_value = instar_value_string("angry")},
                  {.name = "foe", .kind = INSTAR_COMPONENT, .refers_to = "game.all"},
                  {.name = "bag", .kind = INSTAR_ANY, .default_value = make_table(fixture)}));
    for (size_t i = 0; i < instar_type_count(engine); i++) {
        byte_writer first = {.allocator = &plain};
        byte_writer second = {.allocator = &plain};
        schema_write(engine, &first, instar_schema(engine, instar_type_at(engine, i)));
        for (size_t length = 0; length <= first.length; length++) {
            byte_reader reader = byte_reader_of(first.data, length);
            recorded_schema recorded;
            reason why;
            assert_int_equal(schema_read(engine, &reader, &recorded, &why), length == first.length);
            if (recorded.layout) {
                schema_write(engine, &second, &recorded.layout->info);
            }
            recorded_schema_free(engine, &recorded);
        }
        assert_int_equal(second.length, first.length);
        assert_memory_equal(second.data, first.data, first.length);
        byte_writer_free(&first);
        byte_writer_free(&second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_written_with_the_lowest_byte_first),
        cmocka_unit_test(varints_read_back_at_every_length),
        cmocka_unit_test(reader_fails_for_good_past_an_end_or_a_limit),
        cmocka_unit_test(packed_bytes_unpack_only_to_their_own_size),
        ENGINE_TEST(table_reads_back_as_the_same_bytes),
        ENGINE_TEST(table_that_no_write_could_make_is_refused),
        ENGINE_TEST(schema_reads_back_as_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
