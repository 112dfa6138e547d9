#include "files/column_check.h"

#include "base/bytes.h"
#include "core/kind.h"

#include <float.h>

static double limit_or(const instar_value *limit, double otherwise) {
    return limit->kind != INSTAR_NONE ? limit->as.number : otherwise;
}

/* NaN fails both comparisons. */
static bool floats_fit(const instar_field_info *field, const uint8_t *column, size_t size) {
    float low = (float)limit_or(&field->min, -FLT_MAX);
    float high = (float)limit_or(&field->max, FLT_MAX);
    unsigned fits = 1;
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float number;
        memcpy(&number, &(uint32_t){(uint32_t)bytes_load(column + at, sizeof number)},
               sizeof number);
        fits &= (unsigned)(number >= low) & (unsigned)(number <= high);
    }
    return fits;
}

static bool doubles_fit(const instar_field_info *field, const uint8_t *column, size_t size) {
    double low = limit_or(&field->min, -DBL_MAX);
    double high = limit_or(&field->max, DBL_MAX);
    unsigned fits = 1;
    for (size_t at = 0; at < size; at += sizeof(double)) {
        double number;
        memcpy(&number, &(uint64_t){bytes_load(column + at, sizeof number)}, sizeof number);
        fits &= (unsigned)(number >= low) & (unsigned)(number <= high);
    }
    return fits;
}

static bool are_rotations(const uint8_t *column, size_t size) {
    const uint64_t but_signs = 0x7FFFFFFF7FFFFFFFU;
    for (size_t at = 0; at < size; at += sizeof(instar_quat)) {
        uint64_t bits = bytes_load(column + at, sizeof bits) |
                        bytes_load(column + at + sizeof bits, sizeof bits);
        if ((bits & but_signs) == 0) {
            return false;
        }
    }
    return true;
}

/* From `low` to `high` going round, so that it serves signed numbers too. */
static bool integers_fit(const instar_field_info *field, const uint8_t *column, size_t size,
                         uint64_t low, uint64_t high) {
    uint64_t mask = UINT64_MAX >> (sizeof mask - field->size) * CHAR_BIT;
    for (size_t at = 0; ((high - low) & mask) != mask && at < size; at += field->size) {
        if (((bytes_load(column + at, field->size) - low) & mask) > ((high - low) & mask)) {
            return false;
        }
    }
    return true;
}

static uint64_t integer_limit_or(const instar_value *limit, uint64_t otherwise) {
    return limit->kind != INSTAR_NONE ? limit->as.unsigned_integer : otherwise;
}

bool column_fits(const instar_field_info *field, const uint8_t *column, size_t size) {
    kind_family family = kind_family_of(field->kind);
    if (field->kind == INSTAR_F64) {
        return doubles_fit(field, column, size);
    }
    if (family == FAMILY_FLOAT || family == FAMILY_VECTOR) {
        return floats_fit(field, column, size) &&
               (field->kind != INSTAR_QUAT || are_rotations(column, size));
    }
    if (family == FAMILY_BOOL || family == FAMILY_ENUM) {
        return integers_fit(field, column, size, 0,
                            family == FAMILY_BOOL ? 1 : field->member_count - 1);
    }
    uint64_t lowest = family == FAMILY_SIGNED ? (uint64_t)1 << (field->size * CHAR_BIT - 1) : 0;
    return family == FAMILY_UUID ||
           integers_fit(field, column, size, integer_limit_or(&field->min, lowest),
                        integer_limit_or(&field->max, lowest - 1));
}
