#include "core/collection.h"

#include "core/engine.h"
#include "core/field.h"
#include "core/field_walk.h"
#include "core/world_image.h"

/* A string and a value of kind ANY are both stored as an id in the table of strings. */
static void mark_at(instar_engine *engine, const void *bytes) {
    instar_string string;
    memcpy(&string, bytes, sizeof string);
    strings_mark(&engine->strings, string);
}

static bool mark_string(instar_engine *engine, instar_kind kind, uint32_t owner, void *bytes,
                        void *context) {
    (void)kind, (void)owner, (void)context;
    mark_at(engine, bytes);
    return false;
}

static void mark_defaults(instar_engine *engine, const instar_schema_info *info) {
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        bool is_shared = field->kind == INSTAR_STRING || field->kind == INSTAR_ANY;
        for (size_t j = 0; is_shared && j < field_element_count(field); j++) {
            const void *bytes = (const char *)info->defaults + field_element_offset(field, j);
            mark_at(engine, bytes);
        }
    }
}

void collection_mark_schema(instar_engine *engine, const schema *layout) {
    mark_defaults(engine, &layout->info);
    /* Old rows may stop at an earlier schema, and take its defaults. */
    for (const schema *each = layout->predecessor; each; each = each->predecessor) {
        mark_defaults(engine, &each->info);
    }
    for (size_t i = 0; i < layout->presets.count; i++) {
        instar_schema_info given = layout->presets.items[i].layout->info;
        given.defaults = layout->presets.items[i].row;
        mark_defaults(engine, &given);
    }
}

void collection_mark_world(instar_engine *engine) {
    const object_table *objects = &engine->objects;
    for (size_t i = 0; i < objects->records.count; i++) {
        strings_mark(&engine->strings, objects->records.items[i].name);
    }
    for (size_t i = 0; i < objects->scenes.count; i++) {
        strings_mark(&engine->strings, objects->scenes.items[i].name);
    }
    field_walk(engine, FAMILY_STRING, mark_string, NULL);
    field_walk(engine, FAMILY_ANY, mark_string, NULL);
}

void collect_if_due(instar_engine *engine, void (*mark_others)(instar_engine *engine)) {
    world_images_age(engine);
    if (!strings_collection_is_due(&engine->strings, engine->objects.records.count)) {
        return;
    }
    collection_mark_world(engine);
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        collection_mark_schema(engine, engine->types.by_tag.items[i]->schema);
    }
    for (size_t i = 0; i < engine->functions.by_name.count; i++) {
        collection_mark_schema(engine, engine->functions.by_name.items[i]->arguments);
        collection_mark_schema(engine, engine->functions.by_name.items[i]->results);
    }
    mark_others(engine);
    strings_sweep(&engine->allocator, &engine->strings);
}
