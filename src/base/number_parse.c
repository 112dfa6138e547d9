/* Text to numbers. One multiplication by a 128-bit power of ten settles nearly every number, as
 * Eisel and Lemire showed. The rest go to the C library, in a form that no locale changes. */
#include "base/number_text.h"

#include "base/powers_of_ten.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A point halfway between two doubles has at most 768 digits, so later ones only break ties. */
    MAX_DECIDING_DIGITS = 800,
    PLAIN_TEXT_SIZE = MAX_DECIDING_DIGITS + NUMBER_TEXT_SIZE,
};

/* Further than the digits of any text can bring a number back into range. */
static const int64_t exponent_limit = INT64_MAX / 100;

/* The number is its digits, read as one integer, times ten to the power of `exponent`. */
typedef struct scanned_number {
    bool is_negative;
    const char *digits, *digits_end; /* a point may stand among them */
    int64_t digit_count;             /* from the first that is not zero */
    uint64_t word;                   /* their value, if there are at most MAX_WORD_DIGITS */
    int64_t exponent;
} scanned_number;

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static const char *scan_sign(const char *at, const char *end, bool *is_negative) {
    *is_negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

static const char *scan_digits(const char *at, const char *end, scanned_number *number) {
    while (number->digit_count == 0 && at < end && *at == '0') {
        at++;
    }
    const char *first = at;
    uint64_t word = number->word;
    for (; at < end && is_digit(*at); at++) {
        word = word * 10 + (uint64_t)(*at - '0');
    }
    number->word = word;
    number->digit_count += at - first;
    return at;
}

static bool scan_exponent(const char *at, const char *end, scanned_number *number) {
    bool is_negative = false;
    const char *first = scan_sign(at, end, &is_negative);
    int64_t exponent = 0;
    for (at = first; at < end && is_digit(*at); at++) {
        exponent = exponent < exponent_limit ? exponent * 10 + (*at - '0') : exponent;
    }
    number->exponent += is_negative ? -exponent : exponent;
    return at > first && at == end;
}

static bool scan(const char *text, size_t length, scanned_number *number) {
    const char *end = text + length;
    *number = (scanned_number){0};
    number->digits = scan_sign(text, end, &number->is_negative);
    const char *at = scan_digits(number->digits, end, number);
    bool has_digits = at > number->digits;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, number);
        number->exponent = fraction - at;
        has_digits = has_digits || at > fraction;
    }
    number->digits_end = at;
    if (at == end || !has_digits) {
        return has_digits;
    }
    return (*at == 'e' || *at == 'E') && scan_exponent(at + 1, end, number);
}

static int leading_zero_bits(uint64_t word) {
#if defined(__GNUC__)
    return __builtin_clzll(word);
#else
    int count = 0;
    while (!(word << count >> 63)) {
        count++;
    }
    return count;
#endif
}

/* False where the product is too near a tie to call, or the result is not a normal number. */
static bool convert_quickly(const scanned_number *number, binary_format format, uint64_t *bits) {
    if (number->digit_count == 0) {
        *bits = 0;
        return true;
    }
    if (number->digit_count > MAX_WORD_DIGITS || number->exponent < POWER_OF_TEN_FIRST ||
        number->exponent > POWER_OF_TEN_LAST) {
        return false;
    }
    int exponent = (int)number->exponent;
    int shift = leading_zero_bits(number->word);
    wide_integer product =
        wide_scale(powers_of_ten[exponent - POWER_OF_TEN_FIRST], number->word << shift);
    int top_bit = 62 + (int)(product.high >> 63);
    int cut_bits = top_bit - format.fraction_bits;
    uint64_t half = UINT64_C(1) << (cut_bits - 1);
    uint64_t rest = product.high & (2 * half - 1);
    /* The true product is above the computed one by less than two in its lowest word. */
    bool may_be_tie =
        (rest == half && product.low == 0) || (rest == half - 1 && product.low >= UINT64_MAX - 1);
    int biased = power_of_ten_log2(exponent) + top_bit + 1 - shift + format.bias;
    if (may_be_tie || biased < 1 || biased > 2 * format.bias) {
        return false;
    }
    /* The leading bit adds one to the exponent, and a carry out of the fraction one more. */
    *bits = ((uint64_t)(biased - 1) << format.fraction_bits) + (product.high >> cut_bits) +
            (rest >= half);
    return true;
}

/* Writes the magnitude as digits and an exponent. It has no point, which is what locales change. */
static const char *plain_text(const scanned_number *number, char text[PLAIN_TEXT_SIZE]) {
    size_t length = 0;
    bool has_more = false;
    for (const char *at = number->digits; at < number->digits_end; at++) {
        if (*at == '.' || (*at == '0' && length == 0)) {
            continue;
        }
        if (length < MAX_DECIDING_DIGITS) {
            text[length++] = *at;
        } else {
            has_more = has_more || *at != '0';
        }
    }
    text[length++] = has_more ? '1' : '0';
    int64_t exponent = number->exponent + number->digit_count - (int64_t)length;
    (void)snprintf(text + length, PLAIN_TEXT_SIZE - length, "e%" PRId64, exponent);
    return text;
}

bool number_parse_double(const char *text, size_t length, double *number) {
    scanned_number scanned;
    if (!scan(text, length, &scanned)) {
        return false;
    }
    uint64_t bits = 0;
    double magnitude = 0;
    if (convert_quickly(&scanned, double_format, &bits)) {
        memcpy(&magnitude, &bits, sizeof magnitude);
    } else {
        char plain[PLAIN_TEXT_SIZE];
        magnitude = strtod(plain_text(&scanned, plain), NULL);
    }
    *number = scanned.is_negative ? -magnitude : magnitude;
    return true;
}

bool number_parse_float(const char *text, size_t length, float *number) {
    scanned_number scanned;
    if (!scan(text, length, &scanned)) {
        return false;
    }
    uint64_t bits = 0;
    float magnitude = 0;
    if (convert_quickly(&scanned, float_format, &bits)) {
        uint32_t narrow_bits = (uint32_t)bits;
        memcpy(&magnitude, &narrow_bits, sizeof magnitude);
    } else {
        char plain[PLAIN_TEXT_SIZE];
        magnitude = strtof(plain_text(&scanned, plain), NULL);
    }
    *number = scanned.is_negative ? -magnitude : magnitude;
    return true;
}

static bool append_digit(uint64_t *value, uint64_t digit) {
    if (*value > (UINT64_MAX - digit) / 10) {
        return false;
    }
    *value = *value * 10 + digit;
    return true;
}

static bool convert_to_integer(const scanned_number *number, uint64_t *value) {
    int64_t whole_digits = number->digit_count + number->exponent;
    for (const char *at = number->digits; at < number->digits_end; at++) {
        if (*at == '.' || (*at == '0' && *value == 0)) {
            continue;
        }
        if (whole_digits-- > 0 ? !append_digit(value, (uint64_t)(*at - '0')) : *at != '0') {
            return false;
        }
    }
    for (; whole_digits > 0 && *value != 0; whole_digits--) {
        if (!append_digit(value, 0)) {
            return false;
        }
    }
    return true;
}

bool number_parse_integer(const char *text, size_t length, bool *is_negative, uint64_t *magnitude) {
    scanned_number scanned;
    if (!scan(text, length, &scanned)) {
        return false;
    }
    bool is_plain = scanned.exponent == 0 && scanned.digit_count <= MAX_WORD_DIGITS;
    uint64_t value = is_plain ? scanned.word : 0;
    if (!is_plain && !convert_to_integer(&scanned, &value)) {
        return false;
    }
    *is_negative = scanned.is_negative;
    *magnitude = value;
    return true;
}
