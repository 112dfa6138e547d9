#include "core/number.h"

#include "core/kind.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Any integer of any kind, as a sign and a size. */
typedef struct whole {
    bool is_negative;
    bool overflows;
    uint64_t magnitude;
} whole;

typedef union stored_number {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
} stored_number;

static whole whole_from_double(double rounded) {
    bool overflows = fabs(rounded) >= 0x1p64;
    return (whole){rounded < 0, overflows, overflows ? 0 : (uint64_t)fabs(rounded)};
}

static whole whole_from_integer(const instar_value *number) {
    bool is_negative = kind_family_of(number->kind) == FAMILY_SIGNED && number->as.integer < 0;
    uint64_t bits = number->as.unsigned_integer;
    return (whole){is_negative, false, is_negative ? 0 - bits : bits};
}

static number_fit whole_to_integer(whole number, instar_value *nearest) {
    const kind_traits *traits = kind_traits_of(nearest->kind);
    uint64_t largest = UINT64_MAX >> (64 - CHAR_BIT * traits->size);
    if (traits->family == FAMILY_SIGNED) {
        largest = largest / 2 + number.is_negative;
    } else if (number.is_negative) {
        largest = 0;
    }
    bool fits = !number.overflows && number.magnitude <= largest;
    uint64_t magnitude = fits ? number.magnitude : largest;
    nearest->as.unsigned_integer = number.is_negative ? 0 - magnitude : magnitude;
    if (fits) {
        return FIT_EXACT;
    }
    return number.is_negative ? FIT_TOO_SMALL : FIT_TOO_LARGE;
}

static number_fit whole_to_float(whole number, instar_value *nearest) {
    double size = nearest->kind == INSTAR_F32 ? (float)number.magnitude : (double)number.magnitude;
    nearest->as.number = number.is_negative ? -size : size;
    return size < 0x1p64 && (uint64_t)size == number.magnitude ? FIT_EXACT : FIT_ROUNDED;
}

static number_fit double_to_float(double number, instar_value *nearest) {
    /* Halfway between FLT_MAX and the next power of two: what is below it rounds to FLT_MAX. */
    static const double float_overflow = 0x1.ffffffp127;
    if (nearest->kind == INSTAR_F64) {
        nearest->as.number = number;
    } else if (fabs(number) < float_overflow) {
        nearest->as.number = (float)number;
    } else {
        nearest->as.number = copysign(FLT_MAX, number);
        return number < 0 ? FIT_TOO_SMALL : FIT_TOO_LARGE;
    }
    return FIT_EXACT;
}

number_fit number_convert(const instar_value *number, instar_kind kind, instar_value *nearest) {
    bool to_float = kind_family_of(kind) == FAMILY_FLOAT;
    *nearest = (instar_value){.kind = kind};
    if (kind_family_of(number->kind) != FAMILY_FLOAT) {
        whole integer = whole_from_integer(number);
        return to_float ? whole_to_float(integer, nearest) : whole_to_integer(integer, nearest);
    }
    if (!isfinite(number->as.number)) {
        return FIT_NOT_FINITE;
    }
    if (to_float) {
        return double_to_float(number->as.number, nearest);
    }
    double rounded = round(number->as.number);
    number_fit fit = whole_to_integer(whole_from_double(rounded), nearest);
    return fit == FIT_EXACT && rounded != number->as.number ? FIT_ROUNDED : fit;
}

bool number_less(const instar_value *first, const instar_value *second) {
    kind_family family = kind_family_of(first->kind);
    if (family == FAMILY_SIGNED) {
        return first->as.integer < second->as.integer;
    }
    if (family == FAMILY_UNSIGNED) {
        return first->as.unsigned_integer < second->as.unsigned_integer;
    }
    return first->as.number < second->as.number;
}

/* A constant size turns each memcpy into a move. */
static void copy_number(void *to, const void *from, size_t size) {
    if (size == sizeof(uint64_t)) {
        memcpy(to, from, sizeof(uint64_t));
    } else if (size == sizeof(uint32_t)) {
        memcpy(to, from, sizeof(uint32_t));
    } else if (size == sizeof(uint16_t)) {
        memcpy(to, from, sizeof(uint16_t));
    } else {
        memcpy(to, from, sizeof(uint8_t));
    }
}

bool number_clamp(instar_value *number, const instar_value *min, const instar_value *max) {
    bool is_below = min->kind != INSTAR_NONE && number_less(number, min);
    bool is_above = max->kind != INSTAR_NONE && number_less(max, number);
    if (is_below || is_above) {
        *number = is_below ? *min : *max;
    }
    return !is_below && !is_above;
}

instar_value number_load(instar_kind kind, const void *bytes) {
    const kind_traits *traits = kind_traits_of(kind);
    bool is_signed = traits->family == FAMILY_SIGNED;
    instar_value number = {.kind = kind};
    stored_number stored = {.u64 = 0};
    copy_number(&stored, bytes, traits->size);
    if (kind == INSTAR_F32) {
        number.as.number = stored.f32;
    } else if (traits->size == 1) {
        number.as.integer = is_signed ? (int64_t)stored.i8 : (int64_t)stored.u8;
    } else if (traits->size == 2) {
        number.as.integer = is_signed ? (int64_t)stored.i16 : (int64_t)stored.u16;
    } else if (traits->size == 4) {
        number.as.integer = is_signed ? (int64_t)stored.i32 : (int64_t)stored.u32;
    } else {
        number.as.unsigned_integer = stored.u64;
    }
    return number;
}

void number_store(const instar_value *number, void *bytes) {
    size_t size = kind_traits_of(number->kind)->size;
    stored_number stored = {.u64 = number->as.unsigned_integer};
    if (number->kind == INSTAR_F32) {
        stored.f32 = (float)number->as.number;
    } else if (size == 1) {
        stored.u8 = (uint8_t)number->as.unsigned_integer;
    } else if (size == 2) {
        stored.u16 = (uint16_t)number->as.unsigned_integer;
    } else if (size == 4) {
        stored.u32 = (uint32_t)number->as.unsigned_integer;
    }
    copy_number(bytes, &stored, size);
}

const char *number_describe(const instar_value *number, char text[NUMBER_TEXT_SIZE]) {
    kind_family family = kind_family_of(number->kind);
    if (family == FAMILY_SIGNED) {
        (void)snprintf(text, NUMBER_TEXT_SIZE, "%" PRId64, number->as.integer);
    } else if (family == FAMILY_UNSIGNED) {
        (void)snprintf(text, NUMBER_TEXT_SIZE, "%" PRIu64, number->as.unsigned_integer);
    } else if (number->kind == INSTAR_F32) {
        number_format_float((float)number->as.number, text);
    } else {
        number_format_double(number->as.number, text);
    }
    return text;
}
