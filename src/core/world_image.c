#include "core/world_image.h"

#include "core/component.h"
#include "core/lifecycle.h"
#include "core/migration.h"
#include "core/relationship.h"
#include "core/world_parts.h"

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

static bool rebuild(instar_engine *engine, const world_image *image, world_parts *parts,
                    type_list *changed, reason *why) {
    if (!world_parts_create(engine, parts) ||
        !object_table_copy(&engine->allocator, &parts->objects, &image->objects)) {
        return refuse_out_of_memory(why);
    }
    for (size_t i = 0; i < parts->pools.count; i++) {
        component_type *type = engine->types.by_tag.items[i];
        const pool_image *saved = i < image->pools.count ? &image->pools.items[i] : NULL;
        pool *part = &parts->pools.items[i];
        if (saved && !rebuild_pool(engine, saved, type, part, why)) {
            return false;
        }
        part->has_edges = type_is_relationship(type);
        if ((!saved || saved->schema != type->schema) &&
            !ARRAY_PUSH(&engine->allocator, changed, type)) {
            return refuse_out_of_memory(why);
        }
    }
    return true;
}

static bool install(instar_engine *engine, world_parts *parts, const type_list *changed) {
    if (!world_parts_prepare(engine, parts)) {
        return false;
    }
    world_parts_swap(engine, parts);
    if (!components_backfill(engine, changed->items, changed->count)) {
        world_parts_swap(engine, parts);
        return false;
    }
    /* A reload revives what an error stopped, also in a snapshot from before it. */
    for (size_t i = 0; i < changed->count; i++) {
        lifecycle_revive(changed->items[i]);
    }
    world_parts_settle(engine);
    return true;
}

bool world_image_restore(instar_engine *engine, const world_image *image, reason *why) {
    world_parts parts;
    type_list changed = {0};
    bool is_restored = rebuild(engine, image, &parts, &changed, why) &&
                       (install(engine, &parts, &changed) || refuse_out_of_memory(why));
    if (is_restored) {
        strings_revive(&engine->strings, image->string_era);
    }
    ARRAY_FREE(&engine->allocator, &changed);
    world_parts_free(&engine->allocator, &parts);
    return is_restored;
}
