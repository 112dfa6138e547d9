#include "support/counting_allocator.h"
#include "support/testing.h"
#include "json/json_reader.h"
#include "json/json_writer.h"

static const instar_allocator c_library = {0};

/* Appends the tokens with a space after each, or replaces them with the problem. */
static void describe(const instar_allocator *allocator, instar_text text, text_buffer *result) {
    text_buffer_clear(result);
    json_reader *reader = json_reader_open(allocator, text.data, text.length);
    if (!reader) {
        text_append(result, "1:1: out of memory");
        return;
    }
    json_token token;
    bool is_good = false;
    while ((is_good = json_next(reader, &token)) && token.kind != JSON_END) {
        text_append_bytes(result, token.text.data, token.text.length);
        text_append(result, " ");
    }
    json_reader_rewind(reader);
    if (!is_good || !json_next(reader, &token) || !json_skip(reader, &token)) {
        const json_problem *problem = json_reader_problem(reader);
        json_place place = json_reader_place(reader, problem->offset);
        text_buffer_clear(result);
        text_append_format(result, "%zu:%zu: %s", place.line, place.column, problem->text);
    }
    json_reader_close(reader);
}

static void assert_bytes_read_as(const char *bytes, size_t length, const char *expected) {
    text_buffer result = {.allocator = &c_library};
    describe(&c_library, (instar_text){bytes, length}, &result);
    if (strncmp(text_buffer_text(&result), expected, strlen(expected)) != 0) {
        fail_msg("expected \"%.200s\" but got \"%.200s\"", expected, text_buffer_text(&result));
    }
    text_buffer_free(&result);
}

#define assert_reads_as(literal, expected)                                                         \
    assert_bytes_read_as(literal, sizeof(literal) - 1, expected)

static void tokens_keep_their_digits_and_lose_their_escapes(void **state) {
    (void)state;
    assert_reads_as("{\"a\\n\": [1.50, -2e3, true, false, null, \"\\\"\\ud83d\\ude00\\\\\"]}",
                    "{ a\n [ 1.50 -2e3 true false null \"\xF0\x9F\x98\x80\\ ] } ");
    assert_reads_as("12", "12 ");
    assert_reads_as("\"\\\\ud800\"", "\\ud800 ");
}

static void comments_and_trailing_commas_are_passed_over(void **state) {
    (void)state;
    assert_reads_as("/* \" */ [1, // ,]\r\n {\"a\": \",}\", /**/ },] // end", "[ 1 { a ,} } ] ");
    assert_reads_as("// one\r[1, // two\r]", "[ 1 ] ");
}

static void marks_and_utf16_read_like_utf8(void **state) {
    (void)state;
    assert_reads_as("\xEF\xBB\xBF[1,]", "[ 1 ] ");
    assert_reads_as("\xFF\xFE[\0\"\0\xE9\0\x3D\xD8\0\xDE\"\0,\0]\0",
                    "[ \xC3\xA9\xF0\x9F\x98\x80 ] ");
    assert_reads_as("\xFE\xFF\0[\0]", "[ ] ");
    assert_reads_as("[\0]\0", "[ ] ");
    assert_reads_as("\0[\0]", "[ ] ");
}

static void a_fault_is_named_at_its_place(void **state) {
    (void)state;
    assert_reads_as("", "1:1: the text is empty");
    assert_reads_as("{\"a\": 1,\r\n<<<<<<< HEAD\r\n", "2:1: this is a merge-conflict marker");
    assert_reads_as("[\"\xC3\xA9\" 2]", "1:6: expected a comma or ], but found `2`");
    assert_reads_as("{\"a\" 1}", "1:6: expected a colon");
    assert_reads_as("{a: 1}", "1:2: expected a key in double quotes, but found `a`");
    assert_reads_as("{'a': 1}", "1:2: JSON needs double quotes");
    assert_reads_as("[1,,]", "1:4: expected a value");
    assert_reads_as("[,]", "1:2: expected a value");
    assert_reads_as("[.5]", "1:2: this is not a number");
    assert_reads_as("[-Infinity]", "1:2: a number must be finite");
    assert_reads_as("[\"C:\\users\"]", "1:5: this is no escape");
    assert_reads_as("[\"open\n]", "1:2: this string is not closed");
    assert_reads_as("[\"\\ud800x\"]", "1:2: this string escapes half");
    assert_reads_as("[\"\\udc00\"]", "1:2: this string escapes half");
    assert_reads_as("```json\n{}\n```", "1:1: this is a Markdown code fence");
    assert_reads_as("[1,\r2", "2:2: the text ends too early");
    assert_reads_as("[] \"more", "1:4: expected the end of the text");
    assert_reads_as("[] /* more", "1:4: this comment is never closed");
    assert_reads_as("[\n\"caf\xE9\"]", "2:5: this is not UTF-8");
    assert_reads_as("\xFF\xFE[\0]", "1:2: the file is UTF-16, and has half");
    assert_reads_as("\xFF\xFE\0\0[\0\0\0", "1:1: the file is UTF-32");
    assert_reads_as("[{\"a\": {\"a\": 1}, \"\\u0061\": 2}]", "1:18: duplicate key \"a\"");
}

static void nesting_stops_at_the_limit(void **state) {
    (void)state;
    char text[2 * JSON_MAX_DEPTH];
    memset(text, '[', JSON_MAX_DEPTH);
    memset(text + JSON_MAX_DEPTH, ']', JSON_MAX_DEPTH);
    assert_bytes_read_as(text, sizeof text, "[ [ ");
    text[JSON_MAX_DEPTH] = '[';
    assert_bytes_read_as(text, sizeof text, "1:257: brackets nest deeper than the limit, 256");
}

/* The repeated part has an odd length, so the ends of the pieces fall on each of its bytes. */
static void build_long_text(text_buffer *text, text_buffer *tokens, size_t repeats) {
    text_append(text, "[");
    text_append(tokens, "[ ");
    for (size_t i = 0; i < repeats; i++) {
        text_append(text, "{\"key\":-1.5e3,\"\\\"\":\"\"},/*c*/false,\"ab\",");
        text_append(tokens, "{ key -1.5e3 \"  } false ab ");
    }
    text_append_format(text, "\"%0100000d\\t\"]", 0);
    text_append_format(tokens, "%0100000d\t ] ", 0);
}

static void a_token_may_straddle_any_piece(void **state) {
    (void)state;
    text_buffer text = {.allocator = &c_library};
    text_buffer tokens = {.allocator = &c_library};
    build_long_text(&text, &tokens, 9000);
    assert_bytes_read_as(text.data, text.length, tokens.data);
    text_buffer_free(&text);
    text_buffer_free(&tokens);
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void **state) {
    (void)state;
    text_buffer text = {.allocator = &c_library};
    text_buffer tokens = {.allocator = &c_library};
    text_buffer result = {.allocator = &c_library};
    build_long_text(&text, &tokens, 2);
    counting_allocator counter = {0};
    instar_allocator allocator = counting_allocator_interface(&counter);
    bool has_failed = true;
    for (size_t nth = 1; has_failed; nth++) {
        counting_allocator_fail_nth(&counter, nth);
        describe(&allocator, (instar_text){text.data, text.length}, &result);
        has_failed = counting_allocator_recover(&counter);
        assert_string_equal(result.data, has_failed ? "1:1: out of memory" : tokens.data);
        assert_int_equal(counter.live_blocks, 0);
    }
    text_buffer_free(&text);
    text_buffer_free(&tokens);
    text_buffer_free(&result);
}

static void the_writer_puts_one_value_on_a_line(void **state) {
    (void)state;
    text_buffer text = {.allocator = &c_library};
    json_writer writer = {.text = &text};
    json_begin_object(&writer);
    json_write_key(&writer, "a\"");
    json_write_string(&writer, "\xC3\xA9\\\n\x01z");
    json_write_key(&writer, "list");
    json_begin_array(&writer);
    json_write_integer(&writer, INT64_MIN);
    json_begin_array(&writer);
    json_keep_on_one_line(&writer);
    json_write_float(&writer, 0.1F);
    json_write_null(&writer);
    json_end_array(&writer);
    json_begin_object(&writer);
    json_end_object(&writer);
    json_end_array(&writer);
    json_end_object(&writer);
    assert_string_equal(text.data, "{\n"
                                   "  \"a\\\"\": \"\xC3\xA9\\\\\\n\\u0001z\",\n"
                                   "  \"list\": [\n"
                                   "    -9223372036854775808,\n"
                                   "    [0.1, null],\n"
                                   "    {}\n"
                                   "  ]\n"
                                   "}");
    text_buffer_free(&text);
}

static void places_may_be_asked_for_in_any_order(void **state) {
    (void)state;
    static const char text[] = "[1,\r\n \"\xC3\xA9\", 2,\r3,\n\n 4]";
    static const size_t offsets[] = {0, 1, 6, 12, 15, 20};
    static const json_place places[] = {{1, 1}, {1, 2}, {2, 2}, {2, 7}, {3, 1}, {5, 2}};
    json_reader *reader = json_reader_open(&(instar_allocator){0}, text, strlen(text));
    size_t count = sizeof offsets / sizeof *offsets;
    for (size_t i = 0; i < count * count; i++) {
        json_reader_place(reader, offsets[i / count]);
        json_place place = json_reader_place(reader, offsets[i % count]);
        assert_memory_equal(&place, &places[i % count], sizeof place);
    }
    json_reader_close(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_may_be_asked_for_in_any_order),
        cmocka_unit_test(tokens_keep_their_digits_and_lose_their_escapes),
        cmocka_unit_test(comments_and_trailing_commas_are_passed_over),
        cmocka_unit_test(marks_and_utf16_read_like_utf8),
        cmocka_unit_test(a_fault_is_named_at_its_place),
        cmocka_unit_test(nesting_stops_at_the_limit),
        cmocka_unit_test(a_token_may_straddle_any_piece),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(the_writer_puts_one_value_on_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
