/* What the translator refuses, and what it says. */
#include "base/array.h"
#include "luau/translate.h"
#include "support/counting_allocator.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct refusal {
    const char *source;
    const char *message; /* how "line:column: message" starts */
} refusal;

static const instar_allocator system_allocator = {0};

static bool translate(const char *source, size_t length, luau_problem *problem) {
    text_buffer lua = {.allocator = &system_allocator};
    bool translated = luau_translate(&system_allocator, source, length, &lua, problem);
    text_buffer_free(&lua);
    return translated;
}

static void assert_bytes_refused(const char *source, size_t length, const char *expected) {
    luau_problem problem;
    if (translate(source, length, &problem)) {
        fail_msg("accepted: %.200s", source);
    }
    char actual[2 * LUAU_MESSAGE_SIZE];
    (void)snprintf(actual, sizeof actual, "%u:%u: %s", (unsigned)problem.line,
                   (unsigned)problem.column, problem.message);
    if (strncmp(actual, expected, strlen(expected)) != 0) {
        fail_msg("%.200s\nexpected \"%s\"\n     got \"%s\"", source, expected, actual);
    }
    assert_false(problem.out_of_memory);
}

static void assert_all_refused(const refusal *refusals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_bytes_refused(refusals[i].source, strlen(refusals[i].source), refusals[i].message);
    }
}

static void malformed_tokens_are_refused_where_they_start(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {"x = 1i", "1:5: malformed number '1i'"},
        {"x = 1LL", "1:5: malformed number '1LL'"},
        {"x = 0x1ULL", "1:5: malformed number"},
        {"x = 0x1p4", "1:5: malformed number"},
        {"x = 0x", "1:5: malformed number"},
        {"x = 0b12", "1:5: malformed number"},
        {"x = 1..2", "1:5: malformed number"},
        {"x = 1e", "1:5: malformed number"},
        {"x = 'open\n'", "1:5: this string is not closed on its line; end it with '"},
        {"x = 'open\\", "1:5: this string is not closed"},
        {"x = `a{1}b", "1:9: this string is not closed on its line; end it with `"},
        {"x = `{{1}}`", "1:6: an interpolated string cannot hold {{"},
        {"x = `{}`", "1:7: expected an expression, found '}'"},
        {"x = `{1 2}`", "1:9: expected '}' after the value"},
        {"\nx = [==[ ]=]", "2:5: this string is never closed"},
        {"--[[ \n\n", "1:1: this comment is never closed"},
        {"x = 'a\\256'", "1:7: malformed escape: a byte is at most"},
        {"x = '\\x4'", "1:6: malformed escape: \\x takes two"},
        {"x = 'C:\\users'", "1:8: malformed escape: \\u takes"},
        {"x = '\\u{110000}'", "1:6: malformed escape: \\u takes"},
        {"x = '\\u{}'", "1:6: malformed escape: \\u takes"},
        {"x = $", "1:5: unexpected '$'"},
        {"x = ~1", "1:5: unexpected '~'"},
    };
    assert_all_refused(refusals, COUNT_OF(refusals));
}

static void broken_grammar_names_what_was_expected(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {"if x then\n\n", "3:1: expected 'end' to close the 'if' on line 1, found the end of"},
        {"f(1,\n2", "2:2: expected ')' to close the '(' on line 1"},
        {"end", "1:1: expected a statement, as no block is open, found 'end'"},
        {"x = if a then 1", "1:16: expected 'else' and a value"},
        {"x = {a = 1\nb = 2}", "2:1: expected ',' between the table's entries"},
        {"x", "1:1: expected an assignment or a call, found only the name 'x'"},
        {"a.b", "1:1: expected an assignment or a call"},
        {"f() = 1", "1:2: only a variable or a field can be assigned to"},
        {"(a) += 1", "1:1: only a variable or a field can be assigned to"},
        {"a, b += 1, 2", "1:6: expected '=' after the assignment's targets"},
        {"x = a += 1", "1:7: expected a statement, found '+='"},
        {"x = a:b", "1:8: expected '(' and the method's arguments"},
        {"f\n(g)()", "2:1: ambiguous syntax"},
        {"f`text`", "1:1: expected an assignment or a call"},
        {"return 1\nx = 2", "2:1: expected the block to end"},
        {"while x do continue f() end", "1:21: expected the block to end"},
        {"for a, b = 1, 2 do end", "1:10: expected 'in'"},
        {"function f(a,) end", "1:14: expected a variable's name"},
        {"local x: = 1", "1:10: expected a type, found '='"},
        {"local x: (a, b) = 1", "1:17: expected '->'"},
        {"type T = { a: number b: number }", "1:22: expected '}'"},
        {"type T<A = number", "1:18: expected '>'"},
        {"@native local x = 1", "1:15: expected 'function' after the attribute"},
        {"@inline function f() end", "1:2: the attributes are"},
        {"export local x = 1", "1:8: expected 'type' after 'export'"},
    };
    assert_all_refused(refusals, COUNT_OF(refusals));
}

static void habits_from_other_languages_get_a_hint(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {"if a != b then end", "1:6: unexpected '!'; Luau writes != as ~="},
        {"if a && b then end", "1:6: expected 'then' after the condition, found '&'; Luau has"},
        {"if a = b then end", "1:6: expected 'then' or the comparison '=='"},
        {"// note", "1:1: expected a statement, found '//'; a comment starts with --"},
        {"goto done", "1:1: Luau has no 'goto'"},
        {"::done::", "1:1: expected a statement, found '::'; Luau has no labels"},
    };
    assert_all_refused(refusals, COUNT_OF(refusals));
}

static void rules_of_scope_are_enforced(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {"const a = 1\na = 2", "2:1: cannot assign to the const 'a'"},
        {"const a = 1\na += 2", "2:1: cannot assign to the const 'a'"},
        {"const a = 1\nb, a = 1, 2", "2:4: cannot assign to the const 'a'"},
        {"const a = 1\nfunction f() a = 2 end", "2:14: cannot assign to the const 'a'"},
        {"const function f() end\nfunction f() end", "2:10: cannot assign to the const 'f'"},
        {"const a", "1:7: give a value to the const 'a'"},
        {"const a, b = 1", "1:10: give a value to the const 'b'"},
        {"const a, b = (f())", "1:10: give a value to the const 'b'"},
        {"break", "1:1: 'break' must be inside a loop"},
        {"while x do f(function() continue end) end", "1:25: 'continue' must be inside a loop"},
        {"function f() return ... end", "1:21: '...' can be used only"},
        {"repeat\nif a then continue end\nlocal b\nuntil b", "4:7: the 'continue' on line 2"},
        {"repeat do continue end local b until (function() return b end)()",
         "1:57: the 'continue' on line 1"},
    };
    assert_all_refused(refusals, COUNT_OF(refusals));
}

static void a_file_that_is_not_plain_source_is_named_for_what_it_is(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {"\xFF\xFEx", "1:1: the file is UTF-16, and has half a character"},
        {"\033LJ\002", "1:1: this is compiled bytecode"},
        {"\006\003\001", "1:1: this is compiled bytecode"},
        {"x = 1\n<<<<<<< HEAD\nx = 2\n=======\nx = 3\n>>>>>>> mine\n",
         "2:1: the file has an unresolved merge conflict"},
        {"x = \xE2\x80\x9Chi\xE2\x80\x9D", "1:5: unexpected character U+201C"},
        {"caf\xE9 = 1", "1:4: unexpected byte 0xE9; save the file as UTF-8"},
        {"\xC2\xB7steps[1] = 1", "1:1: unexpected character U+00B7"},
    };
    assert_all_refused(refusals, COUNT_OF(refusals));
    assert_true(translate("x\0=\0001\0", 6, &(luau_problem){0}));
    assert_bytes_refused("\xFE\xFF\0x\0=\x20\x1C", 8, "1:3: unexpected character U+201C");
    assert_bytes_refused("x = 1\0y = 2", 11, "1:6: unexpected character U+0000");
}

static void columns_count_characters_after_any_byte_order_mark(void **state) {
    (void)state;
    static const refusal refusals[] = {
        {"\xEF\xBB\xBFx = $", "1:5: "},
        {"x = '\xC3\xA9\xC3\xA9' $", "1:10: "},
        {"#!/usr/bin/env instar\r\nx = 1\r\n  $", "3:3: "},
    };
    assert_all_refused(refusals, COUNT_OF(refusals));
}

static void a_source_past_the_size_limit_is_refused(void **state) {
    (void)state;
    char *spaces = calloc(LUAU_MAX_SOURCE_BYTES + 2, 1);
    assert_non_null(spaces);
    memset(spaces, ' ', LUAU_MAX_SOURCE_BYTES + 1);
    luau_problem problem;
    assert_true(translate(spaces, LUAU_MAX_SOURCE_BYTES, &problem));
    assert_bytes_refused(spaces, LUAU_MAX_SOURCE_BYTES + 1,
                         "1:1: the script is 16777217 bytes, and the limit is 16 MiB");
    free(spaces);
}

static void assert_repetition_refused(const char *start, const char *piece, const char *message) {
    text_buffer source = {.allocator = &system_allocator};
    text_append(&source, start);
    for (int i = 0; i < 100000; i++) {
        text_append(&source, piece);
    }
    luau_problem problem;
    assert_false(translate(source.data, source.length, &problem));
    assert_contains(problem.message, message);
    text_buffer_free(&source);
}

static void every_way_to_nest_meets_the_limit(void **state) {
    (void)state;
    static const char *const nestings[][2] = {
        {"", "do "},
        {"", "if x then "},
        {"", "while x do "},
        {"", "repeat "},
        {"", "function f() "},
        {"", "type function f() "},
        {"", "("},
        {"x = ", "{"},
        {"x = ", "f("},
        {"x = ", "f{"},
        {"x = ", "a["},
        {"x = ", "not "},
        {"x = ", "a ^ "},
        {"x = ", "if "},
        {"x = ", "`{ "},
        {"x = ", "@[native("},
        {"type T = ", "{"},
        {"type T = ", "("},
        {"type T = ", "A<"},
        {"type T = ", "() -> "},
        {"type T = ", "() -> ..."},
        {"type T = ", "<A = "},
        {"x = ", "a :: typeof("},
    };
    for (size_t i = 0; i < COUNT_OF(nestings); i++) {
        assert_repetition_refused(nestings[i][0], nestings[i][1], "the limit is 160 levels");
    }
}

static void every_way_to_chain_meets_the_limit(void **state) {
    (void)state;
    static const char *const links[] = {" + a", " and a", " .. a", ".b", "[1]", "()", ":m()"};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        assert_repetition_refused("x = a", links[i], "the limit is 1000 operators");
    }
    assert_repetition_refused("function a", ".b", "the limit is 1000 operators");
}

static void chains_inside_chains_count_together(void **state) {
    (void)state;
    text_buffer source = {.allocator = &system_allocator};
    text_append(&source, "x = (((a");
    for (int i = 1; i <= 3 * LUAU_MAX_CHAIN; i++) {
        text_append(&source, i % LUAU_MAX_CHAIN == 0 ? ")" : "+a");
    }
    luau_problem problem;
    assert_false(translate(source.data, source.length, &problem));
    assert_contains(problem.message, "the limit is 1000 operators");
    text_buffer_free(&source);
}

/* Large enough that the tree, the scopes and the output each grow more than once. The padding
 * moves the end of each block of the tree onto every kind of node in turn. */
static void write_varied_script(text_buffer *source, int padding) {
    text_append_format(source, "local top = 1 do x = '%*s'\n", padding * 56, "");
    for (int i = 0; i < 40; i++) {
        text_append_format(source,
                           "local function f%d<T>(a: T, ...): { T }\n"
                           "  const b, c = `{a}\\n{%d}`, { x = 1, [a] = 'two', ... }\n"
                           "  for i = 1, #c do if i > 2 then continue end c[i].x += 1 end\n"
                           "  repeat local d = a :: any until d or b .. 1 .. 2\n"
                           "  return if a then c:get(b) elseif c then 1 else function() end\n"
                           "end\n",
                           i, i);
    }
    text_append(source, "end");
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void **state) {
    (void)state;
    text_buffer source = {.allocator = &system_allocator};
    for (int padding = 0; padding < 80; padding++) {
        write_varied_script(&source, padding);
        bool ran_out = true;
        for (size_t nth = 1; ran_out; nth++) {
            counting_allocator counter = {.fail_at = nth, .keep_failing = padding % 2 == 0};
            instar_allocator allocator = counting_allocator_interface(&counter);
            text_buffer lua = {.allocator = &allocator};
            luau_problem problem;
            bool translated =
                luau_translate(&allocator, source.data, source.length, &lua, &problem);
            ran_out = counting_allocator_recover(&counter);
            assert_int_equal(translated, !ran_out);
            assert_int_equal(problem.out_of_memory, ran_out);
            text_buffer_free(&lua);
            assert_int_equal(counter.live_blocks, 0);
        }
        text_buffer_clear(&source);
    }
    text_buffer_free(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_tokens_are_refused_where_they_start),
        cmocka_unit_test(broken_grammar_names_what_was_expected),
        cmocka_unit_test(habits_from_other_languages_get_a_hint),
        cmocka_unit_test(rules_of_scope_are_enforced),
        cmocka_unit_test(a_file_that_is_not_plain_source_is_named_for_what_it_is),
        cmocka_unit_test(columns_count_characters_after_any_byte_order_mark),
        cmocka_unit_test(a_source_past_the_size_limit_is_refused),
        cmocka_unit_test(every_way_to_nest_meets_the_limit),
        cmocka_unit_test(every_way_to_chain_meets_the_limit),
        cmocka_unit_test(chains_inside_chains_count_together),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
