#include "inspector/object_filter.h"

#include "http/message.h"

#define BY_TYPE "t:"

enum {
    SHORTEST_ID = 8, /* digits; fewer would be mistaken for a name */
};

static bool contains(const char *text, const char *part) {
    while (!http_starts_with(text, part)) {
        if (*text++ == '\0') {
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
    *filter = (object_filter){.engine = engine, .is_by_type = http_starts_with(text, BY_TYPE)};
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
    return http_starts_with(id, filter->text);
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
