#include "core/world_image.h"

#include "core/component.h"
#include "core/lifecycle.h"
#include "core/migration.h"
#include "core/observation.h"
#include "core/relationship.h"

typedef struct pool_image {
    schema *schema; /* that the rows were written with */
    pool pool;
} pool_image;

struct world_image {
    object_table objects;
    ARRAY(pool_image) pools; /* by tag, from 1 */
    uint64_t string_era;
};

static void free_contents(const instar_allocator *allocator, world_image *image) {
    for (size_t i = 0; i < image->pools.count; i++) {
        pool_free(allocator, &image->pools.items[i].pool);
        schema_release(allocator, image->pools.items[i].schema);
    }
    ARRAY_FREE(allocator, &image->pools);
    object_table_free(allocator, &image->objects);
}

void world_image_destroy(instar_engine *engine, world_image *image) {
    if (!image) {
        return;
    }
    if (image->string_era != 0) {
        strings_unpin(&engine->strings, image->string_era);
    }
    free_contents(&engine->allocator, image);
    memory_free(&engine->allocator, image);
}

static bool copy_pool(const instar_allocator *allocator, pool *copy, const pool *components) {
    return pool_copy_structure(allocator, copy, components) &&
           rows_copy(allocator, &copy->rows, &components->rows, (uint32_t)components->links.count);
}

world_image *world_image_take(instar_engine *engine) {
    const instar_allocator *allocator = &engine->allocator;
    const type_list *types = &engine->types.by_tag;
    world_image *image = memory_allocate_zeroed(allocator, 1, sizeof *image);
    bool is_whole = image && object_table_copy(allocator, &image->objects, &engine->objects) &&
                    ARRAY_EXTEND(allocator, &image->pools, types->count);
    for (size_t i = 0; is_whole && i < types->count; i++) {
        image->pools.items[i].schema = schema_retain(types->items[i]->schema);
        is_whole = copy_pool(allocator, &image->pools.items[i].pool, &types->items[i]->pool);
    }
    if (is_whole) {
        image->string_era = strings_pin(allocator, &engine->strings);
    }
    if (!is_whole || image->string_era == 0) {
        world_image_destroy(engine, image);
        return NULL;
    }
    return image;
}

static bool rebuild_pool(instar_engine *engine, const pool_image *saved, const component_type *type,
                         pool *rebuilt, reason *why) {
    const instar_allocator *allocator = &engine->allocator;
    if (saved->schema == type->schema) {
        return copy_pool(allocator, rebuilt, &saved->pool) || refuse_out_of_memory(why);
    }
    if (!relationship_check_flags(&saved->pool, type->schema->info.flags, why)) {
        return refuse(why, why->code, "%s has changed since: %s", type_name(type), why->text);
    }
    migration_plan plan;
    uint32_t failed_row = NO_INDEX;
    bool is_rebuilt =
        migration_plan_make(allocator, &plan, saved->schema, type->schema) &&
                pool_copy_structure(allocator, rebuilt, &saved->pool)
            ? migration_run(engine, &plan, &saved->pool.rows, (uint32_t)saved->pool.links.count,
                            &rebuilt->rows, &failed_row, why)
            : refuse_out_of_memory(why);
    migration_plan_free(allocator, &plan);
    return is_rebuilt || refuse(why, why->code, "%s: %s", type_name(type), why->text);
}

static void swap_objects(instar_engine *engine, world_image *spare) {
    object_table objects = engine->objects;
    engine->objects = spare->objects;
    spare->objects = objects;
}

static void swap_pools(instar_engine *engine, world_image *spare) {
    for (size_t i = 0; i < spare->pools.count; i++) {
        component_type *type = engine->types.by_tag.items[i];
        pool components = type->pool;
        type->pool = spare->pools.items[i].pool;
        type->pool.version = components.version + 1;
        type->pool.changes = components.changes;
        spare->pools.items[i].pool = components;
    }
}

/* Builds in `spare` the world that the image stands for under today's schemas. */
static bool rebuild(instar_engine *engine, const world_image *image, world_image *spare,
                    type_list *changed, reason *why) {
    const instar_allocator *allocator = &engine->allocator;
    const type_list *types = &engine->types.by_tag;
    if (!object_table_copy(allocator, &spare->objects, &image->objects) ||
        !ARRAY_EXTEND(allocator, &spare->pools, types->count)) {
        return refuse_out_of_memory(why);
    }
    for (size_t i = 0; i < types->count; i++) {
        component_type *type = types->items[i];
        const pool_image *saved = i < image->pools.count ? &image->pools.items[i] : NULL;
        pool *rebuilt = &spare->pools.items[i].pool;
        *rebuilt = pool_empty(type->schema->info.size, type->schema->info.align);
        if (saved && !rebuild_pool(engine, saved, type, rebuilt, why)) {
            return false;
        }
        if (type->pool.is_observed && !observation_reserve(allocator, rebuilt)) {
            return refuse_out_of_memory(why);
        }
        rebuilt->has_edges = type_is_relationship(type);
        if ((!saved || saved->schema != type->schema) && !ARRAY_PUSH(allocator, changed, type)) {
            return refuse_out_of_memory(why);
        }
    }
    return true;
}

static void settle_in(instar_engine *engine, const world_image *image) {
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        component_type *type = engine->types.by_tag.items[i];
        pool_mark_rows_dirty(&type->pool, 0, (uint32_t)type->pool.links.count);
        lifecycle_mark_type(type);
        observation_update(engine, type);
    }
    strings_revive(&engine->strings, image->string_era);
    storage_regroup(engine);
    storage_tidy(engine);
    engine->restore_count++;
    if (engine->after_restore) {
        engine->after_restore(engine);
    }
}

bool world_image_restore(instar_engine *engine, const world_image *image, reason *why) {
    world_image spare = {0};
    type_list changed = {0};
    bool is_restored = rebuild(engine, image, &spare, &changed, why);
    if (is_restored) {
        swap_objects(engine, &spare);
        swap_pools(engine, &spare);
        is_restored =
            components_backfill(engine, changed.items, changed.count) || refuse_out_of_memory(why);
        if (is_restored) {
            /* A reload revives what an error stopped, also in a snapshot from before it. */
            for (size_t i = 0; i < changed.count; i++) {
                lifecycle_revive(changed.items[i]);
            }
            settle_in(engine, image);
        } else {
            swap_objects(engine, &spare);
            swap_pools(engine, &spare);
        }
    }
    ARRAY_FREE(&engine->allocator, &changed);
    free_contents(&engine->allocator, &spare);
    return is_restored;
}
