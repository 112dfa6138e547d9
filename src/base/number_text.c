/* Numbers to text. The shortest digits are found by Giulietti's method, Schubfach. */
#include "base/number_text.h"

#include "base/powers_of_ten.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Where the point may stand, counted from the first digit, before an exponent is written. */
    FIRST_PLAIN_POINT = -5,
    LAST_PLAIN_POINT = 21,
};

/* Keeps in the lowest bit whether anything was cut off, which is all that comparisons need. */
static uint64_t scale_to_odd(wide_integer power, uint64_t factor) {
    wide_integer product = wide_scale(power, factor);
    return product.high | (product.low > 1);
}

static wide_integer power_rounded_up(int exponent) {
    wide_integer power = powers_of_ten[exponent - POWER_OF_TEN_FIRST];
    power.low += exponent < 0 || exponent > POWER_OF_TEN_LAST_EXACT;
    return power;
}

/* Scales the interval that reads back as `significand * 2^exponent` until it holds at least one
 * integer and at most one multiple of ten. Scaled values are counted in quarters. */
static decimal shortest_in_interval(uint64_t significand, int exponent, bool is_lopsided) {
    /* floor(log10(2^exponent)), or of three quarters of it. */
    int scale = (exponent * 1262611 - (is_lopsided ? 524031 : 0)) >> 22;
    int shift = exponent + power_of_ten_log2(-scale) + 1;
    wide_integer power = power_rounded_up(-scale);
    uint64_t is_open = significand & 1;
    uint64_t lower = scale_to_odd(power, (4 * significand - 2 + is_lopsided) << shift) + is_open;
    uint64_t upper = scale_to_odd(power, (4 * significand + 2) << shift) - is_open;
    uint64_t exact = scale_to_odd(power, (4 * significand) << shift);

    uint64_t units = exact / 4;
    uint64_t tens = units / 10;
    bool fits_below = lower <= 40 * tens;
    bool fits_above = 40 * (tens + 1) <= upper;
    if (tens > 0 && fits_below != fits_above) {
        return (decimal){tens + fits_above, scale + 1};
    }
    fits_below = lower <= 4 * units;
    fits_above = 4 * (units + 1) <= upper;
    if (fits_below != fits_above) {
        return (decimal){units + fits_above, scale};
    }
    uint64_t halfway = 4 * units + 2;
    bool rounds_up = exact > halfway || (exact == halfway && (units & 1));
    return (decimal){units + rounds_up, scale};
}

static decimal decimal_from_bits(uint64_t bits, binary_format format) {
    uint64_t hidden_bit = UINT64_C(1) << format.fraction_bits;
    uint64_t fraction = bits & (hidden_bit - 1);
    int biased = (int)(bits >> format.fraction_bits);
    uint64_t significand = biased > 0 ? fraction | hidden_bit : fraction;
    int exponent = (biased > 0 ? biased : 1) - format.bias - format.fraction_bits;
    decimal result = shortest_in_interval(significand, exponent, fraction == 0 && biased > 1);
    while (result.digits % 10000 == 0) {
        result.digits /= 10000;
        result.exponent += 4;
    }
    while (result.digits % 10 == 0) {
        result.digits /= 10;
        result.exponent++;
    }
    return result;
}

decimal decimal_from_double(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return decimal_from_bits(bits, double_format);
}

decimal decimal_from_float(float number) {
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return decimal_from_bits(bits, float_format);
}

size_t number_format_unsigned(uint64_t number, char text[NUMBER_TEXT_SIZE]) {
    size_t length = 1;
    for (uint64_t bound = 10; length <= MAX_WORD_DIGITS && number >= bound; bound *= 10) {
        length++;
    }
    text[length] = '\0';
    for (size_t i = length; i > 0; i--) {
        text[i - 1] = (char)('0' + number % 10);
        number /= 10;
    }
    return length;
}

static char *write_zeros(char *end, int count) {
    memset(end, '0', (size_t)count);
    return end + count;
}

/* Writes the digits with a point after the first `point` of them, unless that is all of them. */
static char *write_digits(char *end, const char *digits, int count, int point) {
    for (int i = 0; i < count; i++) {
        if (i == point) {
            *end++ = '.';
        }
        *end++ = digits[i];
    }
    return end;
}

static size_t format_decimal(bool is_negative, decimal number, char *text) {
    char digits[NUMBER_TEXT_SIZE];
    int count = (int)number_format_unsigned(number.digits, digits);
    int point = count + number.exponent;
    char *end = text;
    if (is_negative) {
        *end++ = '-';
    }
    if (point < FIRST_PLAIN_POINT || point > LAST_PLAIN_POINT) {
        end = write_digits(end, digits, count, 1);
        *end++ = 'e';
        *end++ = point > 0 ? '+' : '-';
        count = (int)number_format_unsigned((uint64_t)abs(point - 1), digits);
        end = write_digits(end, digits, count, count);
    } else if (point <= 0) {
        *end++ = '0';
        *end++ = '.';
        end = write_digits(write_zeros(end, -point), digits, count, count);
    } else {
        end = write_digits(end, digits, count, point);
        end = write_zeros(end, number.exponent > 0 ? number.exponent : 0);
    }
    *end = '\0';
    return (size_t)(end - text);
}

static size_t format_not_finite(double number, char *text) {
    const char *infinity = number < 0 ? "-inf" : "inf";
    const char *name = isnan(number) ? "nan" : infinity;
    size_t length = strlen(name);
    memcpy(text, name, length + 1);
    return length;
}

size_t number_format_double(double number, char text[NUMBER_TEXT_SIZE]) {
    if (!isfinite(number)) {
        return format_not_finite(number, text);
    }
    decimal digits = number == 0 ? (decimal){0} : decimal_from_double(fabs(number));
    return format_decimal(signbit(number), digits, text);
}

size_t number_format_float(float number, char text[NUMBER_TEXT_SIZE]) {
    if (!isfinite(number)) {
        return format_not_finite(number, text);
    }
    decimal digits = number == 0 ? (decimal){0} : decimal_from_float(fabsf(number));
    return format_decimal(signbit(number), digits, text);
}
