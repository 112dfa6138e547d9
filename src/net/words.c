#include "net/words.h"

#include "base/bytes.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"

#include <float.h>
#include <math.h>

/* Beyond this many steps a word holds the number as a float, less its last bit. */
#define MOST_STEPS ((uint32_t)1 << 30)

static word_coding coding_of(const instar_field_info *field, bool is_rounded) {
    switch (kind_family_of(field->kind)) {
    case FAMILY_FLOAT:
    case FAMILY_VECTOR:
        if (is_rounded) {
            return CODING_ROUNDED;
        }
        return field->kind == INSTAR_F64 ? CODING_INTEGER : CODING_WORDS;
    case FAMILY_UUID:
        return CODING_ID;
    case FAMILY_REFERENCE:
        return CODING_REFERENCE;
    case FAMILY_STRING:
    case FAMILY_VALUE:
    case FAMILY_ANY:
        return CODING_SHARED;
    case FAMILY_NONE:
    case FAMILY_BOOL:
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_ENUM:
        break;
    }
    return CODING_INTEGER;
}

static word_field describe(const instar_field_info *info, double precision, uint32_t first_word) {
    word_field field = {
        .info = info,
        .coding = coding_of(info, precision > 0),
        .first_word = first_word,
        .element_words = (uint32_t)(align_up(info->size, sizeof(uint32_t)) / sizeof(uint32_t)),
        .element_count = (uint32_t)field_element_count(info),
        .steps_per_unit = precision > 0 ? 1 / precision : 0,
    };
    if (field.coding == CODING_REFERENCE) {
        field.element_words = MOST_ELEMENT_WORDS;
    } else if (field.coding == CODING_ROUNDED && info->kind == INSTAR_F64) {
        field.element_words = 1;
    }
    return field;
}

bool word_layout_make(const instar_engine *engine, word_layout *layout,
                      const instar_schema_info *info, const double *precisions, view_name view) {
    *layout = (word_layout){0};
    for (size_t i = 0; i < info->field_count; i++) {
        uint32_t flags = info->fields[i].flags;
        if (!(flags & INSTAR_FIELD_REPLICATED) ||
            (view == VIEW_PUBLIC && (flags & INSTAR_FIELD_OWNER_ONLY))) {
            continue;
        }
        word_field field =
            describe(&info->fields[i], view == VIEW_PUBLIC ? precisions[i] : 0, layout->word_count);
        layout->word_count += field.element_words * field.element_count;
        layout->has_references |= field.coding == CODING_REFERENCE;
        if (!ARRAY_PUSH(&engine->allocator, &layout->fields, field)) {
            return false;
        }
    }
    layout->defaults =
        memory_allocate_zeroed(&engine->allocator, layout->word_count, sizeof(uint32_t));
    for (size_t i = 0; layout->defaults && i < layout->fields.count; i++) {
        const word_field *field = &layout->fields.items[i];
        for (size_t element = 0; element < field->element_count; element++) {
            words_from_element(
                engine, field,
                (const char *)info->defaults + field_element_offset(field->info, element),
                layout->defaults + field->first_word + element * field->element_words);
        }
    }
    return layout->defaults != NULL;
}

void word_layout_free(const instar_allocator *allocator, word_layout *layout) {
    ARRAY_FREE(allocator, &layout->fields);
    memory_free(allocator, layout->defaults);
    *layout = (word_layout){0};
}

const word_field *word_layout_field(const word_layout *layout, uint32_t word) {
    size_t low = 0;
    for (size_t high = layout->fields.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (layout->fields.items[middle].first_word <= word) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &layout->fields.items[low];
}

static uint32_t round_to_word(double number, double steps_per_unit) {
    double steps = number * steps_per_unit;
    if (fabs(steps) < MOST_STEPS - 1) {
        return (uint32_t)(int32_t)(steps + copysign(0.5, steps));
    }
    float size = isfinite(number) ? (float)fmin(fabs(number), FLT_MAX) : INFINITY;
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    uint32_t word = MOST_STEPS + (bits >> 1);
    return number < 0 ? 0 - word : word;
}

/* Rounding may have passed a limit. */
static double number_of_word(const word_field *field, uint32_t word) {
    bool is_negative = word > INT32_MAX;
    uint32_t steps = is_negative ? 0 - word : word;
    double number = steps / field->steps_per_unit;
    if (steps >= MOST_STEPS) {
        uint32_t bits = (steps - MOST_STEPS) << 1;
        float size = 0;
        memcpy(&size, &bits, sizeof size);
        number = size;
    }
    number = is_negative ? -number : number;
    const instar_field_info *info = field->info;
    if (isfinite(number) && info->min.kind != INSTAR_NONE) {
        number = fmax(number, info->min.as.number);
    }
    if (isfinite(number) && info->max.kind != INSTAR_NONE) {
        number = fmin(number, info->max.as.number);
    }
    return number;
}

/* The unsigned kind that has an element's bits, unless it is signed itself. */
static instar_kind integer_kind(const instar_field_info *info) {
    if (kind_family_of(info->kind) == FAMILY_SIGNED) {
        return info->kind;
    }
    return (instar_kind)(INSTAR_U8 + (info->size > 1) + (info->size > 2) + (info->size > 4));
}

static void words_from_id(instar_uuid id, uint32_t *words) {
    for (size_t i = 0; i < MOST_ELEMENT_WORDS; i++) {
        words[i] = (uint32_t)bytes_load(id.bytes + i * sizeof *words, sizeof *words);
    }
}

instar_uuid words_to_id(const uint32_t *words) {
    instar_uuid id;
    for (size_t i = 0; i < MOST_ELEMENT_WORDS; i++) {
        bytes_store(id.bytes + i * sizeof *words, words[i], sizeof *words);
    }
    return id;
}

void words_from_element(const instar_engine *engine, const word_field *field, const void *bytes,
                        uint32_t *words) {
    uint64_t bits = 0;
    switch (field->coding) {
    case CODING_INTEGER:
        bits = number_load(integer_kind(field->info), bytes).as.unsigned_integer;
        for (uint32_t i = 0; i < field->element_words; i++, bits >>= sizeof *words * CHAR_BIT) {
            words[i] = (uint32_t)bits;
        }
        break;
    case CODING_WORDS:
    case CODING_SHARED:
        for (uint32_t i = 0; i < field->element_words; i++) {
            memcpy(&words[i], (const char *)bytes + i * sizeof *words, sizeof *words);
        }
        break;
    case CODING_ROUNDED:
        for (uint32_t i = 0; i < field->element_words; i++) {
            double number = field->info->kind == INSTAR_F64 ? *(const double *)bytes
                                                            : ((const float *)bytes)[i];
            words[i] = round_to_word(number, field->steps_per_unit);
        }
        break;
    case CODING_ID:
        words_from_id(*(const instar_uuid *)bytes, words);
        break;
    case CODING_REFERENCE:
        words_from_id(field_reference_id(engine, field->info, bytes), words);
        break;
    }
}

static void store_rounded(const word_field *field, const uint32_t *words, void *bytes) {
    for (uint32_t i = 0; i < field->element_words; i++) {
        double number = number_of_word(field, words[i]);
        float part = fabs(number) <= FLT_MAX ? (float)number : INFINITY;
        if (field->info->kind == INSTAR_F64) {
            memcpy(bytes, &number, sizeof number);
        } else {
            memcpy((char *)bytes + i * sizeof part, &part, sizeof part);
        }
    }
}

void words_to_element(const word_field *field, const uint32_t *words, void *bytes) {
    instar_value integer = {.kind = integer_kind(field->info)};
    switch (field->coding) {
    case CODING_INTEGER:
        for (uint32_t i = field->element_words; i-- > 0;) {
            integer.as.unsigned_integer <<= sizeof *words * CHAR_BIT;
            integer.as.unsigned_integer |= words[i];
        }
        number_store(&integer, bytes);
        break;
    case CODING_WORDS:
    case CODING_SHARED:
        memcpy(bytes, words, field->info->size);
        break;
    case CODING_ROUNDED:
        store_rounded(field, words, bytes);
        break;
    case CODING_ID:
    case CODING_REFERENCE:
        *(instar_uuid *)bytes = words_to_id(words);
        break;
    }
}
