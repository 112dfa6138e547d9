#include "base/array.h"
#include "base/hash.h"
#include "base/number_text.h"
#include "support/testing.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES = 30000,
    LONG_TEXT_SIZE = 2000,
};

static void assert_prints(double number, const char *expected) {
    char text[NUMBER_TEXT_SIZE];
    assert_int_equal(number_format_double(number, text), strlen(expected));
    assert_string_equal(text, expected);
}

static void assert_reads_as_the_c_library_does(const char *text) {
    double wide[] = {0, strtod(text, NULL)};
    float narrow[] = {0, strtof(text, NULL)};
    assert_true(number_parse_double(text, strlen(text), &wide[0]));
    assert_true(number_parse_float(text, strlen(text), &narrow[0]));
    if (wide[0] != wide[1] || narrow[0] != narrow[1] || !signbit(wide[0]) != !signbit(wide[1])) {
        fail_msg("%s was read as %a and %a", text, wide[0], (double)narrow[0]);
    }
}

static bool reads_back(uint64_t digits, int exponent, double number, bool is_float) {
    char text[2 * NUMBER_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, exponent);
    return (is_float ? (double)strtof(text, NULL) : strtod(text, NULL)) == number;
}

static void assert_shortest(double number, bool is_float) {
    if (!isfinite(number) || number <= 0) {
        return;
    }
    char text[NUMBER_TEXT_SIZE];
    if (is_float) {
        number_format_float((float)number, text);
        assert_true(strtof(text, NULL) == (float)number);
    } else {
        number_format_double(number, text);
        assert_true(strtod(text, NULL) == number);
    }
    assert_reads_as_the_c_library_does(text);
    decimal found = is_float ? decimal_from_float((float)number) : decimal_from_double(number);
    assert_true(reads_back(found.digits, found.exponent, number, is_float));
    if (found.digits >= 10) {
        assert_false(reads_back(found.digits / 10, found.exponent + 1, number, is_float));
        assert_false(reads_back(found.digits / 10 + 1, found.exponent + 1, number, is_float));
    }
}

static void numbers_print_in_their_usual_form(void **state) {
    (void)state;
    assert_prints(0.0, "0");
    assert_prints(-0.0, "-0");
    assert_prints(0.1, "0.1");
    assert_prints(100, "100");
    assert_prints(-12.5, "-12.5");
    assert_prints(0.1 + 0.2, "0.30000000000000004");
    assert_prints(1e-6, "0.000001");
    assert_prints(1.5e-7, "1.5e-7");
    assert_prints(1e-12, "1e-12");
    assert_prints(1e20, "100000000000000000000");
    assert_prints(1e21, "1e+21");
    assert_prints(1e23, "1e+23");
    assert_prints(5e-324, "5e-324");
    assert_prints(-DBL_MAX, "-1.7976931348623157e+308");
    assert_prints(NAN, "nan");
    assert_prints(-INFINITY, "-inf");
    char text[NUMBER_TEXT_SIZE];
    number_format_float(0.1F, text);
    assert_string_equal(text, "0.1");
    number_format_unsigned(UINT64_MAX, text);
    assert_string_equal(text, "18446744073709551615");
}

static void random_numbers_print_shortest_and_read_back(void **state) {
    (void)state;
    for (uint64_t i = 1; i <= SAMPLES; i++) {
        uint64_t bits = hash_mix(i) >> 1;
        double wide = 0;
        float narrow = 0;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        assert_shortest(wide, false);
        assert_shortest(fabsf(narrow), true);
    }
}

static void powers_of_two_and_their_neighbours_print_shortest(void **state) {
    (void)state;
    for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++) {
        double power = ldexp(1, exponent);
        assert_shortest(power, false);
        assert_shortest(nextafter(power, 0), false);
        assert_shortest(nextafter(power, INFINITY), false);
        assert_shortest(ldexpf(1, exponent), true);
        assert_shortest(nextafterf(ldexpf(1, exponent), 0), true);
    }
}

static void reading_rounds_to_the_nearest(void **state) {
    (void)state;
    char texts[] = "-0 +1 .5 5. 000.00100 1E5 9007199254740993 9007199254740995 16777217 16777219 "
                   "1.7976931348623158e308 1.7976931348623159e308 3.4028235e38 3.4028236e38 "
                   "2.2250738585072011e-308 2.4703282292062328e-324 1e400 -1e-400 0e999 "
                   "1e99999999999999999999999 1e-99999999999999999999999 18446744073709551616";
    for (char *text = strtok(texts, " "); text; text = strtok(NULL, " ")) {
        assert_reads_as_the_c_library_does(text);
    }
    for (uint64_t i = 1; i <= SAMPLES; i++) {
        char text[2 * NUMBER_TEXT_SIZE];
        int exponent = i % 2 ? (int)(hash_mix(~i) % 700) - 350 : (int)(hash_mix(~i) % 20) - 10;
        (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", hash_mix(i) >> (i % 61), exponent);
        assert_reads_as_the_c_library_does(text);
    }
}

static void a_digit_far_behind_a_tie_decides_it(void **state) {
    (void)state;
    char text[LONG_TEXT_SIZE];
    double number = 0;
    int length = snprintf(text, sizeof text, "9007199254740993.%01500d", 1);
    assert_true(number_parse_double(text, (size_t)length, &number));
    assert_true(number == 9007199254740994.0);
    assert_true(number_parse_double(text, (size_t)length - 1, &number));
    assert_true(number == 9007199254740992.0);
}

static void other_text_is_no_number(void **state) {
    (void)state;
    const char *texts[] = {"",    "-",  ".",  "e5",   "1e",  "1e+",
                           "1,5", " 1", "1 ", "0x10", "nan", "1..2"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        double number = 0;
        assert_false(number_parse_double(texts[i], strlen(texts[i]), &number));
    }
}

static void integers_read_exactly_in_any_form(void **state) {
    (void)state;
    const struct {
        const char *text;
        bool is_integer;
        uint64_t magnitude;
    } cases[] = {
        {"-7", true, 7},
        {"3.0", true, 3},
        {"0.03e2", true, 3},
        {"1200e-2", true, 12},
        {"0e99999999999", true, 0},
        {"9007199254740993.000", true, 9007199254740993U},
        {"18446744073709551615", true, UINT64_MAX},
        {"1e19", true, 10000000000000000000U},
        {"18446744073709551616", false, 0},
        {"1e99999999999", false, 0},
        {"3.0000000000000000000001", false, 0},
        {"0.05", false, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = cases[i].text;
        bool is_negative = false;
        uint64_t magnitude = 0;
        assert_int_equal(number_parse_integer(text, strlen(text), &is_negative, &magnitude),
                         cases[i].is_integer);
        assert_int_equal(magnitude, cases[i].magnitude);
        assert_int_equal(is_negative, text[0] == '-');
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_in_their_usual_form),
        cmocka_unit_test(random_numbers_print_shortest_and_read_back),
        cmocka_unit_test(powers_of_two_and_their_neighbours_print_shortest),
        cmocka_unit_test(reading_rounds_to_the_nearest),
        cmocka_unit_test(a_digit_far_behind_a_tie_decides_it),
        cmocka_unit_test(other_text_is_no_number),
        cmocka_unit_test(integers_read_exactly_in_any_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
