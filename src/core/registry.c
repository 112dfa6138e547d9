#include "core/registry.h"

#include "base/suggestion.h"
#include "core/engine.h"
#include "core/field.h"
#include "core/was.h"

#include <string.h>

bool registry_reserve(const instar_allocator *allocator, registry *types, size_t count) {
    size_t total = types->by_tag.count + count;
    return ARRAY_RESERVE(allocator, &types->by_tag, total) &&
           ARRAY_RESERVE(allocator, &types->by_name, total) &&
           ARRAY_RESERVE(allocator, &types->with_callbacks, total) &&
           ARRAY_RESERVE(allocator, &types->relationships, total) &&
           ARRAY_RESERVE(allocator, &types->required, total);
}

static bool name_is_before(const component_type *first, const component_type *second) {
    return strcmp(type_name(first), type_name(second)) < 0;
}

static bool order_is_before(const component_type *first, const component_type *second) {
    return first->behaviour.order < second->behaviour.order;
}

/* By insertion: it is stable, needs no memory, and the lists are nearly sorted already. */
static void sort_types(type_list *list,
                       bool (*is_before)(const component_type *, const component_type *)) {
    for (size_t i = 1; i < list->count; i++) {
        component_type *type = list->items[i];
        size_t place = i;
        for (; place > 0 && is_before(type, list->items[place - 1]); place--) {
            list->items[place] = list->items[place - 1];
        }
        list->items[place] = type;
    }
}

static void reindex_names(registry *types) {
    size_t kept = 0;
    for (size_t i = 0; i < types->by_name.count; i++) {
        if (types->by_name.items[i]->tag <= types->by_tag.count) {
            types->by_name.items[kept++] = types->by_name.items[i];
        }
    }
    for (; kept < types->by_tag.count; kept++) {
        types->by_name.items[kept] = types->by_tag.items[kept];
    }
    types->by_name.count = kept;
    sort_types(&types->by_name, name_is_before);
}

void registry_reindex(registry *types) {
    reindex_names(types);
    types->with_callbacks.count = 0;
    types->callback_hints = 0;
    types->required.count = 0;
    types->has_change_observers = false;
    types->relationships.count = 0;
    for (size_t i = 0; i < types->by_name.count; i++) {
        component_type *type = types->by_name.items[i];
        const schema *layout = type->schema;
        type->has_callbacks = layout->on_add || layout->on_remove || layout->after_load ||
                              type->behaviour.call || type->observers.wanted != 0;
        if (type->has_callbacks) {
            types->with_callbacks.items[types->with_callbacks.count++] = type;
            types->callback_hints |= type_hint(type->tag);
        }
        if (layout->info.flags & INSTAR_SCHEMA_REQUIRED) {
            types->required.items[types->required.count++] = type;
        }
        type->pool.has_edges = type_has_flag(type, INSTAR_SCHEMA_RELATIONSHIP);
        if (type->pool.has_edges) {
            types->relationships.items[types->relationships.count++] = type;
        }
        types->has_change_observers |= observers_want(&type->observers, OBSERVED_CHANGED);
        type->is_plain =
            !type->has_callbacks && !type->pool.has_edges && type_requirement_count(type) == 0;
        type->dependent_count = 0;
        type->is_needed = type_has_flag(type, INSTAR_SCHEMA_REQUIRED);
    }
    sort_types(&types->with_callbacks, order_is_before);
    for (size_t i = 0; i < types->by_tag.count; i++) {
        const component_type *type = types->by_tag.items[i];
        for (size_t j = 0; j < type_requirement_count(type); j++) {
            component_type *required = type_requirement(types, type, j);
            required->dependent_count++;
            required->is_needed = true;
        }
    }
}

static int compare_names(instar_text text, const char *name) {
    size_t length = strlen(name);
    int order = memcmp(text.data, name, text.length < length ? text.length : length);
    return order != 0 ? order : (text.length > length) - (text.length < length);
}

component_type *registry_find(const registry *types, instar_text name) {
    size_t low = 0;
    size_t high = types->by_name.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_names(name, type_name(types->by_name.items[middle]));
        if (order == 0) {
            return types->by_name.items[middle];
        }
        if (order > 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

component_type *registry_find_successor(const registry *types, instar_text name) {
    component_type *named = registry_find(types, name);
    for (size_t i = 0; (!named || type_is_dormant(named)) && i < types->by_name.count; i++) {
        if (was_includes(types->by_name.items[i]->schema->info.was, name)) {
            return types->by_name.items[i];
        }
    }
    return named;
}

static bool is_visible(const component_type *type) {
    return !(type->schema->info.flags & INSTAR_SCHEMA_INTERNAL);
}

component_type *registry_find_visible(const registry *types, instar_text name, reason *why) {
    component_type *type = registry_find(types, name);
    if (type && is_visible(type)) {
        return type;
    }
    suggestion search = {.typed = name};
    for (size_t i = 0; i < types->by_name.count; i++) {
        if (is_visible(types->by_name.items[i]) && !type_is_dormant(types->by_name.items[i])) {
            suggestion_offer(&search, type_name(types->by_name.items[i]));
        }
    }
    refuse(why, INSTAR_ERROR_ARGUMENT, "there is no component type \"%.*s\"", QUOTED_TEXT(name));
    refuse_with_suggestion(why, search.best);
    return NULL;
}

void component_type_destroy(const instar_allocator *allocator, component_type *type) {
    pool_free(allocator, &type->pool);
    observer_list_free(allocator, &type->observers);
    schema_release(allocator, type->schema);
    memory_free(allocator, type->last_migration);
    memory_free(allocator, type);
}

void registry_free(const instar_allocator *allocator, registry *types) {
    for (size_t i = 0; i < types->by_tag.count; i++) {
        component_type_destroy(allocator, types->by_tag.items[i]);
    }
    ARRAY_FREE(allocator, &types->by_tag);
    ARRAY_FREE(allocator, &types->by_name);
    ARRAY_FREE(allocator, &types->with_callbacks);
    ARRAY_FREE(allocator, &types->required);
    ARRAY_FREE(allocator, &types->relationships);
}

instar_type instar_engine_component_type(const instar_engine *engine, const char *name) {
    const component_type *type =
        engine ? registry_find(&engine->types, instar_value_string(name).as.text) : NULL;
    return type ? type->handle : (instar_type){0};
}

size_t instar_type_count(const instar_engine *engine) {
    return engine ? engine->types.by_name.count : 0;
}

instar_type instar_type_at(const instar_engine *engine, size_t index) {
    bool exists = index < instar_type_count(engine);
    return exists ? engine->types.by_name.items[index]->handle : (instar_type){0};
}

const instar_schema_info *instar_schema(instar_engine *engine, instar_type type) {
    const component_type *found = type_resolve(engine, type, "read a schema");
    return found ? &found->schema->info : NULL;
}

const instar_field_info *instar_schema_field(instar_engine *engine, instar_type type,
                                             const char *name) {
    const instar_schema_info *info = instar_schema(engine, type);
    return info ? field_find(info, instar_value_string(name).as.text, NULL) : NULL;
}

bool instar_schema_default(instar_engine *engine, instar_type type, const char *field,
                           size_t element, instar_value *value) {
    const instar_schema_info *info = instar_schema(engine, type);
    if (!info || !engine_check_pointer(engine, value, "read a default", "value")) {
        return false;
    }
    reason why;
    const instar_field_info *found = field_find(info, instar_value_string(field).as.text, &why);
    if (!found || !field_check_element(found, element, &why)) {
        return engine_fail(engine, why.code, "cannot read a default: %s", why.text);
    }
    const char *defaults = info->defaults;
    *value = field_decode(engine, found, defaults + field_element_offset(found, element));
    return true;
}

const instar_migration_report *instar_schema_last_migration(instar_engine *engine,
                                                            instar_type type) {
    const component_type *found = type_resolve(engine, type, "read a migration report");
    return found ? found->last_migration : NULL;
}
