#include "files/file_types.h"

#include "base/hash.h"
#include "base/suggestion.h"
#include "base/text_compare.h"
#include "core/dormant.h"
#include "files/scene_error.h"
#include "files/scene_format.h"
#include "files/schema_record.h"
#include "files/unparsed.h"
#include "files/value_read.h"
#include "json/json_keys.h"

#include <string.h>

enum {
    MOST_NAMES = 2 * INSTAR_MAX_TYPES,
};

static bool check_name(json_reader *json, const json_token *key, file_type *entry) {
    reason why;
    if (key->text.length > INSTAR_MAX_NAME_BYTES) {
        return json_fail(json, key->offset, "a type's name has at most %d bytes",
                         INSTAR_MAX_NAME_BYTES);
    }
    memcpy(entry->name, key->text.data, key->text.length);
    return (strings_check(key->text, &why) && name_check(entry->name, "the type's name", &why)) ||
           value_refuse(json, key, &why);
}

static file_type *add_entry(scene_reader *reader, const json_token *key, uint64_t hash) {
    const instar_allocator *allocator = &reader->engine->allocator;
    file_type named = {0};
    if (!check_name(reader->json, key, &named)) {
        return NULL;
    }
    if (reader->types.count == MOST_NAMES) {
        json_fail(reader->json, key->offset, "the file names more types than the limit, %d",
                  MOST_NAMES);
        return NULL;
    }
    file_type *entry = memory_duplicate(allocator, &named, sizeof named);
    if (!entry || !hash_index_reserve(allocator, &reader->types_by_name, reader->types.count + 1) ||
        !ARRAY_PUSH(allocator, &reader->types, entry)) {
        memory_free(allocator, entry);
        json_fail_out_of_memory(reader->json);
        return NULL;
    }
    hash_index_insert(&reader->types_by_name, hash, (uint32_t)reader->types.count);
    return entry;
}

static file_type *entry_for(scene_reader *reader, const json_token *key) {
    uint64_t hash = hash_bytes(key->text.data, key->text.length, 0);
    hash_probe probe = hash_index_probe(&reader->types_by_name, hash);
    for (uint32_t found; (found = hash_index_next(&reader->types_by_name, &probe)) != 0;) {
        if (text_is(key->text, reader->types.items[found - 1]->name)) {
            return reader->types.items[found - 1];
        }
    }
    return add_entry(reader, key, hash);
}

static bool note_record(scene_reader *reader, const json_token *key) {
    json_reader *json = reader->json;
    file_type *entry = entry_for(reader, key);
    if (!entry) {
        return false;
    }
    if (entry->record_offset != 0) {
        return json_fail_duplicate(json, key);
    }
    json_token first;
    if (!json_next(json, &first)) {
        return false;
    }
    if (first.kind != JSON_OBJECT) {
        return json_fail_expected(json, &first, "a schema in { }");
    }
    if (!json_skip(json, &first)) {
        return false;
    }
    entry->record_offset = first.offset;
    return true;
}

bool file_types_read_records(scene_reader *reader, const json_token *first) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "schemas in { }");
    }
    size_t depth = json_depth(reader->json);
    for (json_token key; json_next(reader->json, &key);) {
        if (key.kind == JSON_CLOSE) {
            return true;
        }
        if (!note_record(reader, &key) && !scene_recover(reader, depth)) {
            return false;
        }
    }
    return false;
}

void file_type_release(const instar_allocator *allocator, file_type *entry) {
    migration_plan_free(allocator, &entry->plan);
    schema_release(allocator, entry->recorded);
    memory_free_aligned(allocator, entry->old_row);
    memory_free_aligned(allocator, entry->moved_row);
    memory_free_aligned(allocator, entry->new_row);
    entry->recorded = NULL;
    entry->old_row = entry->moved_row = entry->new_row = NULL;
}

bool file_type_use_record(instar_engine *engine, file_type *entry, json_reader *json) {
    const instar_allocator *allocator = &engine->allocator;
    const instar_schema_info *today = &entry->layout->info;
    entry->recorded = schema_record_read(engine, json, entry->name, entry->layout);
    if (!entry->recorded) {
        return false;
    }
    if (strcmp(entry->name, today->name) == 0 &&
        migration_is_needless(entry->recorded, entry->layout)) {
        file_type_release(allocator, entry);
        return true;
    }
    const instar_schema_info *then = &entry->recorded->info;
    entry->old_row = memory_allocate_aligned(allocator, then->size, then->align);
    entry->new_row = memory_allocate_aligned(allocator, today->size, today->align);
    entry->moved_row = memory_allocate_aligned(allocator, today->size, today->align);
    if (!entry->old_row || !entry->moved_row || !entry->new_row ||
        !migration_plan_make(allocator, &entry->plan, entry->recorded, entry->layout)) {
        file_type_release(allocator, entry);
        return json_fail_out_of_memory(json);
    }
    return true;
}

static bool read_record(scene_reader *reader, file_type *entry) {
    json_reader *json = scene_look_at(reader, entry->record_offset);
    if (!json) {
        return json_fail_out_of_memory(reader->json);
    }
    bool is_read = file_type_is_unparsed(entry)
                       ? unparsed_keep_record(reader->engine, json, &entry->record)
                       : file_type_use_record(reader->engine, entry, json);
    if (!is_read) {
        reader->place.object = SCENE_NO_POSITION;
        return json_fail_like(reader->json, json);
    }
    /* No schema is known to be the right one, so neither side may lose anything to the other. */
    if (entry->recorded && type_is_dormant(entry->type)) {
        file_type_release(&reader->engine->allocator, entry);
        return json_fail(reader->json, entry->first_offset,
                         "nothing defines it, and the instances of it that are loaded have another "
                         "schema; load its script first");
    }
    return true;
}

static const char *likely_meant(const registry *types, const char *name) {
    suggestion search = {.typed = instar_value_string(name).as.text};
    for (size_t i = 0; i < types->by_name.count; i++) {
        const component_type *type = types->by_name.items[i];
        if (!type_has_flag(type, INSTAR_SCHEMA_INTERNAL | INSTAR_SCHEMA_DORMANT)) {
            suggestion_offer(&search, type_name(type));
        }
    }
    return search.best;
}

static component_type *find_or_register(scene_reader *reader, const char *name, bool is_list,
                                        reason *why) {
    instar_engine *engine = reader->engine;
    component_type *type =
        registry_find_successor(&engine->types, instar_value_string(name).as.text);
    bool is_unknown = !type || type_is_dormant(type);
    if (is_unknown ? scene_options_of(engine)->is_strict
                   : type_has_flag(type, INSTAR_SCHEMA_INTERNAL)) {
        refuse(why, INSTAR_ERROR_FILE, "there is no component type \"%s\"", name);
        refuse_with_suggestion(why, likely_meant(&engine->types, name));
        return NULL;
    }
    /* A draft or a prefab may hold rows of an unparsed type, so that is never replaced. */
    bool can_stay = type && (!is_unknown || type->pool.live_count > 0 ||
                             type_has_flag(type, INSTAR_SCHEMA_UNPARSED));
    return can_stay ? type : dormant_register_unparsed(engine, name, is_list, why);
}

static bool bind(scene_reader *reader, file_type *entry, const json_token *key, bool is_list) {
    reason why;
    entry->type = find_or_register(reader, entry->name, is_list, &why);
    if (!entry->type) {
        return value_refuse(reader->json, key, &why);
    }
    entry->first_offset = key->offset;
    entry->layout = entry->type->schema;
    entry->has_earlier_names = strcmp(entry->name, type_name(entry->type)) != 0;
    for (size_t i = 0; i < entry->layout->info.field_count; i++) {
        entry->has_tables |= entry->layout->info.fields[i].kind == INSTAR_ANY;
    }
    reader->place.schema = &entry->layout->info;
    return entry->record_offset == 0 || read_record(reader, entry);
}

file_type *file_type_find(scene_reader *reader, const json_token *key, json_token *first) {
    json_token place = {.offset = key->offset};
    file_type *entry = entry_for(reader, key);
    if (!entry || !json_next(reader->json, first) ||
        (!entry->type && !bind(reader, entry, &place, first->kind == JSON_ARRAY))) {
        return NULL;
    }
    reader->place.schema = &entry->layout->info;
    return entry;
}

static void report_dormant(scene_reader *reader, const file_type *entry) {
    reason warning;
    refuse(&warning, INSTAR_ERROR_FILE,
           "there is no component type \"%s\", so %zu instance%s kept dormant", entry->name,
           entry->count, entry->count == 1 ? " is" : "s are");
    refuse_with_suggestion(&warning, likely_meant(&reader->engine->types, entry->name));
    json_place at = json_reader_place(reader->json, entry->first_offset);
    engine_log(reader->engine, INSTAR_LOG_WARNING, "%s:%zu:%zu: %s", reader->name, at.line,
               at.column, warning.text);
}

static void report_migration(const scene_reader *reader, const migration_plan *plan) {
    instar_engine *engine = reader->engine;
    instar_migration_report *report = migration_report_make(&engine->allocator, plan);
    engine_log(engine, plan->instances_with_loss > 0 ? INSTAR_LOG_WARNING : INSTAR_LOG_INFO,
               "%s" SCENE_MIGRATED "%s", reader->name,
               report ? report->summary : plan->to->info.name);
    memory_free(&engine->allocator, report);
}

void file_types_report(scene_reader *reader) {
    for (size_t i = 0; i < reader->types.count; i++) {
        const file_type *entry = reader->types.items[i];
        if (entry->recorded && entry->plan.instances > 0) {
            report_migration(reader, &entry->plan);
        } else if (entry->has_earlier_names) {
            engine_log(reader->engine, INSTAR_LOG_INFO, "%s" SCENE_MIGRATED "%s from earlier names",
                       reader->name, type_name(entry->type));
        } else if (entry->count > 0 && type_is_dormant(entry->type)) {
            report_dormant(reader, entry);
        }
    }
}

void file_types_free(scene_reader *reader) {
    const instar_allocator *allocator = &reader->engine->allocator;
    for (size_t i = 0; i < reader->types.count; i++) {
        file_type_release(allocator, reader->types.items[i]);
        memory_free(allocator, reader->types.items[i]);
    }
    ARRAY_FREE(allocator, &reader->types);
    hash_index_free(allocator, &reader->types_by_name);
}
