/* Numbers to and from text, exactly, whatever the locale. */
#ifndef INSTAR_BASE_NUMBER_TEXT_H
#define INSTAR_BASE_NUMBER_TEXT_H

#include <instar/base.h>

enum {
    NUMBER_TEXT_SIZE = 32,
};

/* The value is `digits` times ten to the power of `exponent`. `digits` does not end in a zero. */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* The fewest digits that read back as the same bits. `number` is finite and above zero. */
decimal decimal_from_double(double number);
decimal decimal_from_float(float number);

/* Writes the shortest text that reads back bit for bit, with a final zero, and returns its length:
 * "0.1", "100", "-0", "1e-12", "1e+21", and "nan", "inf" and "-inf". */
size_t number_format_double(double number, char text[NUMBER_TEXT_SIZE]);
size_t number_format_float(float number, char text[NUMBER_TEXT_SIZE]);
size_t number_format_unsigned(uint64_t number, char text[NUMBER_TEXT_SIZE]);

/* Reads the whole text as a decimal number, with optional sign, fraction and exponent, rounded to
 * the nearest. What is too large reads as infinity. False if it is not such a number. */
bool number_parse_double(const char *text, size_t length, double *number);
bool number_parse_float(const char *text, size_t length, float *number);

/* Reads the same forms exactly, so "3.0" and "3e2" are integers. False if the text has a fraction,
 * needs more than 64 bits or is no number. */
bool number_parse_integer(const char *text, size_t length, bool *is_negative, uint64_t *magnitude);

#endif
