#include "support/function_fixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *do_nothing(instar_engine *engine, const instar_value *arguments,
                              instar_value *results, void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return NULL;
}

static bool try_name(engine_fixture *fixture, const char *name) {
    return instar_function_register(fixture->engine,
                                    &(instar_function_desc){.name = name, .call = do_nothing});
}

static void functions_are_listed_in_order_of_name(void **state) {
    engine_fixture *fixture = *state;
    assert_true(try_name(fixture, "zoom") && try_name(fixture, "Audio.stop") &&
                try_name(fixture, "Audio.play") && try_name(fixture, "Audio2"));
    static const char *const expected[] = {"Audio.play", "Audio.stop", "Audio2", "zoom"};
    assert_int_equal(instar_function_count(fixture->engine), 4);
    for (size_t i = 0; i < 4; i++) {
        assert_string_equal(instar_function_at(fixture->engine, i)->name, expected[i]);
        assert_ptr_equal(instar_function_find(fixture->engine, expected[i]),
                         instar_function_at(fixture->engine, i));
    }
    assert_null(instar_function_at(fixture->engine, 4));
    assert_null(instar_function_find(fixture->engine, "Audio"));
}

static void a_malformed_or_taken_name_is_refused(void **state) {
    engine_fixture *fixture = *state;
    static const char *const malformed[] = {"1st", "a.b.c", ".a", "a.", "a b", "a.1", "a\"]"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        assert_refused(fixture, try_name(fixture, malformed[i]), INSTAR_ERROR_ARGUMENT,
                       "an identifier");
    }
    assert_refused(fixture, try_name(fixture, NULL), INSTAR_ERROR_ARGUMENT, "name is missing");
    assert_true(try_name(fixture, "Audio.play") && try_name(fixture, "zoom"));
    assert_refused(fixture, try_name(fixture, "zoom"), INSTAR_ERROR_REFUSED, "already");
    assert_refused(fixture, try_name(fixture, "Audio"), INSTAR_ERROR_REFUSED, "both a function");
    assert_refused(fixture, try_name(fixture, "zoom.to"), INSTAR_ERROR_REFUSED, "both a function");
}

#define assert_desc_refused(fixture, code, part, ...)                                              \
    assert_refused(fixture,                                                                        \
                   instar_function_register((fixture)->engine,                                     \
                                            &(instar_function_desc){.name = "f", __VA_ARGS__}),    \
                   code, part)

static void a_malformed_description_is_refused(void **state) {
    engine_fixture *fixture = *state;
    const instar_field_desc many[INSTAR_MAX_FUNCTION_VALUES + 1] = {0};
    assert_desc_refused(fixture, INSTAR_ERROR_ARGUMENT, "`call` is NULL", .flags = 0);
    assert_desc_refused(fixture, INSTAR_ERROR_ARGUMENT, "flag", .call = do_nothing, .flags = 64);
    assert_desc_refused(fixture, INSTAR_ERROR_ARGUMENT, "list is NULL", .call = do_nothing,
                        .result_count = 1);
    assert_desc_refused(fixture, INSTAR_ERROR_LIMIT, "16 arguments", .call = do_nothing,
                        .arguments = many, .argument_count = INSTAR_MAX_FUNCTION_VALUES + 1);
    assert_desc_refused(fixture, INSTAR_ERROR_ARGUMENT, "no results", .call = do_nothing,
                        .flags = INSTAR_FUNCTION_SIDE_EFFECT, RESULTS({"x", .kind = INSTAR_F64}));
    assert_desc_refused(fixture, INSTAR_ERROR_ARGUMENT, "cannot be an array", .call = do_nothing,
                        ARGUMENTS({"x", .kind = INSTAR_F64, .count = 2}));
    assert_desc_refused(
        fixture, INSTAR_ERROR_VALUE, "its arguments: field \"x\": its default", .call = do_nothing,
        ARGUMENTS({"x", .kind = INSTAR_U8, .default_value = instar_value_number(-1)}));
    assert_int_equal(instar_function_count(fixture->engine), 0);
}

static void arguments_are_checked_and_take_their_defaults(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_register_functions(fixture);
    instar_value given[] = {instar_value_integer(3), {0}, instar_value_number(1)};
    instar_value result;
    assert_true(instar_function_call(engine, "Leaf.scale", given, 1, &result));
    assert_true(result.kind == INSTAR_F64 && result.as.number == 6);
    assert_true(instar_function_call(engine, "Leaf.scale", given, 2, NULL));
    assert_refused(fixture, instar_function_call(engine, "Leaf.scale", given, 3, NULL),
                   INSTAR_ERROR_ARGUMENT, "too many arguments; it takes 2");
    assert_refused(fixture, instar_function_call(engine, "Leaf.scale", NULL, 0, NULL),
                   INSTAR_ERROR_ARGUMENT, "Leaf.scale: argument 1 (value): it is missing");
    given[1] = instar_value_number(11);
    assert_refused(fixture, instar_function_call(engine, "Leaf.scale", given, 2, NULL),
                   INSTAR_ERROR_VALUE, "argument 2 (factor): 11 is above the maximum, 10");
    given[0] = instar_value_number(NAN);
    assert_refused(fixture, instar_function_call(engine, "Leaf.scale", given, 1, NULL),
                   INSTAR_ERROR_VALUE, "NaN");
    assert_refused(fixture, instar_function_call(engine, "Leaf.scael", given, 1, NULL),
                   INSTAR_ERROR_ARGUMENT, "did you mean \"Leaf.scale\"");
}

static void a_required_argument_may_have_limits_that_exclude_zero(void **state) {
    engine_fixture *fixture = *state;
    REGISTER(fixture, .name = "f", .call = do_nothing,
             ARGUMENTS({"count", .kind = INSTAR_I32, .min = instar_value_number(1)},
                       {"down", .kind = INSTAR_VEC3, .max = instar_value_number(-1)}));
    instar_value given[] = {instar_value_number(1), instar_value_vec3(-1, -2, -3)};
    assert_true(instar_function_call(fixture->engine, "f", given, 2, NULL));
    assert_refused(fixture, instar_function_call(fixture->engine, "f", given, 1, NULL),
                   INSTAR_ERROR_ARGUMENT, "(down): it is missing");
}

static void a_default_text_outlives_collections(void **state) {
    engine_fixture *fixture = *state;
    fixture_register_functions(fixture);
    for (int i = 0; i < 10000; i++) {
        char text[32];
        instar_string string;
        assert_true(instar_string_make(
            fixture->engine, text, (size_t)snprintf(text, sizeof text, "garbage %d", i), &string));
    }
    assert_true(instar_engine_step(fixture->engine));
    instar_value result;
    assert_true(instar_function_call(fixture->engine, "Leaf.string", NULL, 0, &result));
    assert_string_equal(result.as.text.data, "unsaid");
}

static void a_side_effect_is_checked_but_skipped_while_resimulating(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_register_functions(fixture);
    instar_value loud = instar_value_number(2);
    instar_value result;
    assert_true(instar_engine_set_resimulating(engine, true) &&
                instar_engine_is_resimulating(engine));
    assert_true(instar_function_call(engine, "Leaf.sound", NULL, 0, NULL));
    assert_true(instar_function_call(engine, "Plain.sound", NULL, 0, NULL));
    assert_refused(fixture, instar_function_call(engine, "Leaf.sound", &loud, 1, NULL),
                   INSTAR_ERROR_VALUE, "above the maximum");
    assert_true(instar_function_call(engine, "Plain.scale", &loud, 1, &result));
    assert_true(result.as.number == 4);
    assert_int_equal(fixture->logged[INSTAR_LOG_WARNING], 0);
    assert_true(instar_engine_set_resimulating(engine, false));
    assert_true(instar_function_call(engine, "Leaf.sound", NULL, 0, NULL));
    assert_true(instar_function_call(engine, "Plain.sound", NULL, 0, NULL));
    assert_int_equal(fixture->logged[INSTAR_LOG_WARNING], 2);
}

static void running_out_of_memory_registers_nothing(void **state) {
    engine_fixture *fixture = *state;
    const instar_function_desc desc = {
        .name = "f",
        .description = "Does nothing.",
        .call = do_nothing,
        ARGUMENTS({"text", .kind = INSTAR_STRING, .default_value = instar_value_string("x")}),
        RESULTS({"number", .kind = INSTAR_F64})};
    for (size_t nth = 1;; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool is_registered = instar_function_register(fixture->engine, &desc);
        assert_true(counting_allocator_recover(&fixture->memory) != is_registered);
        assert_int_equal(instar_function_count(fixture->engine), is_registered);
        if (is_registered) {
            break;
        }
        assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
    }
    instar_value text = instar_value_string("never seen before");
    counting_allocator_fail_nth(&fixture->memory, 1);
    assert_refused(fixture, instar_function_call(fixture->engine, "f", &text, 1, NULL),
                   INSTAR_ERROR_OUT_OF_MEMORY, "f: argument 1");
    assert_true(counting_allocator_recover(&fixture->memory));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(functions_are_listed_in_order_of_name),
        ENGINE_TEST(a_malformed_or_taken_name_is_refused),
        ENGINE_TEST(a_malformed_description_is_refused),
        ENGINE_TEST(arguments_are_checked_and_take_their_defaults),
        ENGINE_TEST(a_required_argument_may_have_limits_that_exclude_zero),
        ENGINE_TEST(a_default_text_outlives_collections),
        ENGINE_TEST(a_side_effect_is_checked_but_skipped_while_resimulating),
        ENGINE_TEST(running_out_of_memory_registers_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
