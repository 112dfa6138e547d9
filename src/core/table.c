#include <instar/table.h>

#include "core/any_builder.h"
#include "core/engine.h"
#include "core/kind.h"

static bool report(instar_engine *engine, const char *action, const reason *why) {
    return engine_fail(engine, why->code, "cannot %s: %s", action, why->text);
}

/* Closes the table and stores it, if all has gone well so far. */
static bool finish(any_builder *builder, bool is_sound, const char *action, instar_value *table) {
    is_sound = is_sound && any_close_table(builder) && any_finish(builder, table);
    any_builder_free(builder);
    return is_sound || report(builder->engine, action, builder->why);
}

bool instar_table_make(instar_engine *engine, const instar_table_entry *entries, size_t count,
                       instar_value *table) {
    static const char action[] = "make a table";
    if (!engine_check_pointer(engine, table, action, "table") ||
        (count > 0 && !engine_check_pointer(engine, entries, action, "entries"))) {
        return false;
    }
    reason why;
    any_builder builder = {.engine = engine, .name = "", .why = &why};
    bool is_sound = any_open_table(&builder);
    for (size_t i = 0; is_sound && i < count; i++) {
        is_sound = any_put(&builder, &entries[i].key) && any_put(&builder, &entries[i].value);
    }
    return finish(&builder, is_sound, action, table);
}

bool instar_table_make_list(instar_engine *engine, const instar_value *values, size_t count,
                            instar_value *table) {
    static const char action[] = "make a list";
    if (!engine_check_pointer(engine, table, action, "table") ||
        (count > 0 && !engine_check_pointer(engine, values, action, "values"))) {
        return false;
    }
    reason why;
    any_builder builder = {.engine = engine, .name = "", .why = &why};
    bool is_sound = any_open_table(&builder);
    for (size_t i = 0; is_sound && i < count; i++) {
        instar_value key = instar_value_number((double)i + 1);
        is_sound = any_put(&builder, &key) && any_put(&builder, &values[i]);
    }
    return finish(&builder, is_sound, action, table);
}

bool instar_value_is_table(instar_value value) {
    return value.kind == INSTAR_ANY && any_tag_of(value.as.any) == ANY_TABLE;
}

size_t instar_table_count(instar_value table) {
    return instar_value_is_table(table) ? any_table_of(table.as.any).count : 0;
}

static bool check_table(instar_engine *engine, instar_value table, const char *action) {
    instar_kind kind = table.kind == INSTAR_ANY ? any_kind(table.as.any) : table.kind;
    return (table.kind == INSTAR_ANY && (kind == INSTAR_ANY || kind == INSTAR_NONE)) ||
           engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: expected a table, got %s", action,
                       kind_traits_of(kind)->noun);
}

/* Opens a table and puts the key in it, which checks it and gives it its stored form. `*found` is
 * the equal key in `table`, or NULL. */
static bool find_key(any_builder *builder, instar_value table, const instar_value *key,
                     const any_item **found) {
    *found = NULL;
    if (!any_open_table(builder) || !any_put(builder, key)) {
        return false;
    }
    const any_item *wanted = any_first_key(any_result(builder));
    size_t count = instar_table_count(table);
    const any_item *next = count > 0 ? any_first_key(table.as.any) : NULL;
    for (size_t i = 0; i < count && !*found; i++, next = any_after(any_after(next))) {
        *found = any_compare_keys(next, wanted) == 0 ? next : NULL;
    }
    return true;
}

bool instar_table_set(instar_engine *engine, instar_value *table, instar_value key,
                      instar_value value) {
    static const char action[] = "set an entry";
    if (!engine_check_pointer(engine, table, action, "table") ||
        !check_table(engine, *table, action)) {
        return false;
    }
    reason why;
    any_builder builder = {.engine = engine, .name = "", .why = &why};
    const any_item *replaced = NULL;
    bool is_sound = find_key(&builder, *table, &key, &replaced) && any_put(&builder, &value);
    size_t count = instar_table_count(*table);
    const any_item *next = count > 0 ? any_first_key(table->as.any) : NULL;
    for (size_t i = 0; is_sound && i < count; i++, next = any_after(any_after(next))) {
        is_sound = next == replaced ||
                   (any_put_item(&builder, next) && any_put_item(&builder, any_after(next)));
    }
    return finish(&builder, is_sound, action, table);
}

bool instar_table_get(instar_engine *engine, instar_value table, instar_value key,
                      instar_value *value) {
    static const char action[] = "get an entry";
    if (!engine_check_pointer(engine, value, action, "value") ||
        !check_table(engine, table, action)) {
        return false;
    }
    reason why;
    any_builder builder = {.engine = engine, .name = "", .why = &why};
    const any_item *found = NULL;
    bool is_read = find_key(&builder, table, &key, &found) &&
                   any_open(engine, found ? any_after(found) : NULL, value, &why);
    any_builder_free(&builder);
    return is_read || report(engine, action, &why);
}

bool instar_table_next(instar_engine *engine, instar_value table, size_t *cursor,
                       instar_table_entry *entry) {
    static const char action[] = "go through a table";
    if (!engine_check_pointer(engine, cursor, action, "cursor")) {
        return false;
    }
    size_t offset = *cursor;
    *cursor = SIZE_MAX;
    if (!engine_check_pointer(engine, entry, action, "entry") ||
        !check_table(engine, table, action)) {
        return false;
    }
    if (!table.as.any || offset >= any_size(table.as.any) - ANY_TABLE_HEADER) {
        *cursor = offset;
        return false;
    }
    reason why;
    const any_item *key = any_at(any_first_key(table.as.any), offset);
    if (!any_open(engine, key, &entry->key, &why) ||
        !any_open(engine, any_after(key), &entry->value, &why)) {
        return report(engine, action, &why);
    }
    *cursor = offset + any_size(key) + any_size(any_after(key));
    return true;
}

bool instar_any_open(instar_engine *engine, instar_value any, instar_value *value) {
    static const char action[] = "open a value";
    if (!engine_check_pointer(engine, value, action, "value")) {
        return false;
    }
    reason why;
    *value = any;
    return any.kind != INSTAR_ANY || any_open(engine, any.as.any, value, &why) ||
           report(engine, action, &why);
}

bool instar_any_make(instar_engine *engine, instar_value value, instar_any *stored) {
    static const char action[] = "store a value";
    reason why;
    return engine_check_pointer(engine, stored, action, "stored") &&
           (any_from_value(engine, &value, stored, &why) || report(engine, action, &why));
}

instar_value instar_any_value(const instar_engine *engine, instar_any stored) {
    return (instar_value){INSTAR_ANY, {.any = engine ? any_load(engine, stored) : NULL}};
}
