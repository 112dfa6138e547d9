/* Values of the numeric kinds: converting, comparing and storing them exactly. */
#ifndef INSTAR_CORE_NUMBER_H
#define INSTAR_CORE_NUMBER_H

#include "base/number_text.h"

#include <instar/value.h>

typedef enum number_fit {
    FIT_EXACT, /* or as near as a float comes to a fraction */
    FIT_ROUNDED,
    FIT_TOO_SMALL,
    FIT_TOO_LARGE,
    FIT_NOT_FINITE,
} number_fit;

/* Gives the value of `kind` that is nearest to `number`. */
number_fit number_convert(const instar_value *number, instar_kind kind, instar_value *nearest);

/* Both are of one family. */
bool number_less(const instar_value *first, const instar_value *second);

/* Moves the number within the limits, which are of its kind or none. False if it was outside. */
bool number_clamp(instar_value *number, const instar_value *min, const instar_value *max);

instar_value number_load(instar_kind kind, const void *bytes);
void number_store(const instar_value *number, void *bytes);

/* Returns `text`. */
const char *number_describe(const instar_value *number, char text[NUMBER_TEXT_SIZE]);

#endif
