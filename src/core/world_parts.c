#include "core/world_parts.h"

#include "core/lifecycle.h"
#include "core/observation.h"
#include "core/world_image.h"

bool world_parts_create(const instar_engine *engine, world_parts *parts) {
    const type_list *types = &engine->types.by_tag;
    *parts = (world_parts){.objects = object_table_empty(0, engine_salt(engine))};
    if (!ARRAY_EXTEND(&engine->allocator, &parts->pools, types->count)) {
        return false;
    }
    for (size_t i = 0; i < types->count; i++) {
        const instar_schema_info *info = &types->items[i]->schema->info;
        parts->pools.items[i] = pool_empty(info->size, info->align, engine_salt(engine));
        parts->pools.items[i].has_edges = type_is_relationship(types->items[i]);
    }
    return true;
}

void world_parts_free(const instar_allocator *allocator, world_parts *parts) {
    for (size_t i = 0; i < parts->pools.count; i++) {
        pool_free(allocator, &parts->pools.items[i]);
    }
    ARRAY_FREE(allocator, &parts->pools);
    object_table_free(allocator, &parts->objects);
}

/* Readers have to find a mark on what goes, too. */
static bool cover(const instar_allocator *allocator, dirty_marks *marks, const dirty_marks *old) {
    return ARRAY_EXTEND(allocator, marks, old->count);
}

bool world_parts_prepare(instar_engine *engine, world_parts *parts) {
    const instar_allocator *allocator = &engine->allocator;
    bool is_ready = marks_reserve(allocator, &parts->objects.dirty, parts->objects.records.count) &&
                    cover(allocator, &parts->objects.dirty, &engine->objects.dirty);
    for (size_t i = 0; is_ready && i < parts->pools.count; i++) {
        component_type *type = engine->types.by_tag.items[i];
        pool *components = &parts->pools.items[i];
        is_ready = cover(allocator, &components->dirty, &type->pool.dirty) &&
                   cover(allocator, &components->reshaped, &type->pool.reshaped) &&
                   (!type->pool.is_observed || observation_reserve(allocator, components));
    }
    return is_ready;
}

void world_parts_swap(instar_engine *engine, world_parts *parts) {
    object_table objects = engine->objects;
    engine->objects = parts->objects;
    engine->objects.version = objects.version + 1;
    engine->objects.changes = objects.changes;
    parts->objects = objects;
    for (size_t i = 0; i < parts->pools.count; i++) {
        component_type *type = engine->types.by_tag.items[i];
        pool components = type->pool;
        type->pool = parts->pools.items[i];
        type->pool.version = components.version + 1;
        type->pool.changes = components.changes;
        parts->pools.items[i] = components;
    }
}

void world_parts_adopt(instar_engine *engine) {
    marks_set_all(&engine->objects.dirty);
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        component_type *type = engine->types.by_tag.items[i];
        marks_set_all(&type->pool.dirty);
        marks_set_all(&type->pool.reshaped);
        lifecycle_mark_type(type);
        observation_update(engine, type);
    }
    storage_regroup(engine);
    storage_tidy(engine);
}

void world_parts_settle(instar_engine *engine) {
    world_parts_adopt(engine);
    world_images_announce(engine, NULL);
}
