#include "inspector/object_filter.h"

#include "base/utf8.h"

#include <limits.h>

#define BY_TYPE "t:"

enum {
    SHORTEST_ID = 8, /* digits; fewer would be mistaken for a name */
};

/* For the Latin, Greek and Cyrillic alphabets, whatever the locale. */
static uint32_t lower_case(uint32_t letter) {
    static const struct {
        uint32_t first, last, distance, stride;
    } capitals[] = {
        {'A', 'Z', 0x20, 1},     {0xC0, 0xD6, 0x20, 1},   {0xD8, 0xDE, 0x20, 1},
        {0x100, 0x136, 1, 2},    {0x139, 0x147, 1, 2},    {0x14A, 0x176, 1, 2},
        {0x179, 0x17D, 1, 2},    {0x391, 0x3AB, 0x20, 1}, {0x400, 0x40F, 0x50, 1},
        {0x410, 0x42F, 0x20, 1},
    };
    for (size_t i = 0; i < COUNT_OF(capitals) && letter >= capitals[i].first; i++) {
        if (letter <= capitals[i].last && (letter - capitals[i].first) % capitals[i].stride == 0) {
            return letter + capitals[i].distance;
        }
    }
    return letter;
}

/* Zero at the end, which it does not pass. A stray byte stands for itself. */
static uint32_t take_letter(const char **text) {
    uint32_t letter = (unsigned char)**text;
    size_t length = 0;
    if (letter > SCHAR_MAX) {
        const char *end = memchr(*text, '\0', UTF8_MAX_BYTES);
        length = utf8_decode(*text, end ? (size_t)(end - *text) : UTF8_MAX_BYTES, &letter);
    }
    *text += length > 0 ? length : **text != '\0';
    return lower_case(letter);
}

static bool starts_with(const char *text, const char *start) {
    while (*start != '\0') {
        if (take_letter(&text) != take_letter(&start)) {
            return false;
        }
    }
    return true;
}

static bool contains(const char *text, const char *part) {
    while (!starts_with(text, part)) {
        if (take_letter(&text) == 0) {
            return false;
        }
    }
    return true;
}

static void find_types(object_filter *filter) {
    const type_list *types = &filter->engine->types.by_name;
    const char *part = filter->text + strlen(BY_TYPE);
    part += strspn(part, " ");
    for (size_t i = 0; i < types->count && filter->pool_count < OBJECT_FILTER_MAX_TYPES; i++) {
        const component_type *type = types->items[i];
        if (type->pool.live_count > 0 && !type_has_flag(type, INSTAR_SCHEMA_INTERNAL) &&
            contains(type_name(type), part)) {
            filter->pools[filter->pool_count++] = &type->pool;
        }
    }
}

void object_filter_make(object_filter *filter, const instar_engine *engine, const char *text) {
    *filter = (object_filter){.engine = engine, .is_by_type = starts_with(text, BY_TYPE)};
    strncpy(filter->text, text, OBJECT_FILTER_MAX_TEXT);
    size_t length = strlen(filter->text);
    filter->may_be_id = length >= SHORTEST_ID && strspn(text, "0123456789abcdefABCDEF-") == length;
    if (filter->is_by_type) {
        find_types(filter);
    }
}

static bool has_id(const object_filter *filter, uint32_t object) {
    char id[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(filter->engine->objects.ids.items[object], id);
    return starts_with(id, filter->text);
}

bool object_filter_accepts(const object_filter *filter, uint32_t object) {
    for (size_t i = 0; i < filter->pool_count; i++) {
        if (pool_row_of_owner(filter->pools[i], object) != NO_INDEX) {
            return true;
        }
    }
    return !filter->is_by_type && (contains(object_label(filter->engine, object), filter->text) ||
                                   (filter->may_be_id && has_id(filter, object)));
}
