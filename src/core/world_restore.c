/* Restoring an image. While schemas, groups and observers are as they were, the blocks that differ
 * are copied into place. Otherwise the world is built beside the engine's, migrated and swapped in.
 */
#include "core/collection.h"
#include "core/component.h"
#include "core/lifecycle.h"
#include "core/migration.h"
#include "core/references.h"
#include "core/relationship.h"
#include "core/schema_lineage.h"
#include "core/world_image_parts.h"

static bool type_is_as_it_was(const type_image *saved, const component_type *type) {
    if (!saved->schema) {
        return !type_has_flag(type, INSTAR_SCHEMA_REQUIRED) && !type->group;
    }
    return saved->schema == type->schema && saved->group == type->group &&
           saved->observed == type->observers.wanted;
}

static bool fits_in_place(const instar_engine *engine, const world_image *image) {
    for (uint32_t tag = 1; tag <= engine->types.by_tag.count; tag++) {
        if (!type_is_as_it_was(image_type(image, tag), registry_type(&engine->types, tag))) {
            return false;
        }
    }
    return true;
}

static bool prepare_in_place(instar_engine *engine, const world_image *image) {
    const world_image *base = world_image_base(engine);
    bool is_ready = object_image_prepare(&engine->allocator, &image->objects, image_objects(base),
                                         &engine->objects);
    for (uint32_t tag = 1; is_ready && tag <= engine->types.by_tag.count; tag++) {
        is_ready = pool_image_prepare(&engine->allocator, &image_type(image, tag)->pool,
                                      &image_type(base, tag)->pool,
                                      &registry_type(&engine->types, tag)->pool);
    }
    return is_ready;
}

static void restore_in_place(instar_engine *engine, const world_image *image) {
    engine->storage.activation_version +=
        object_image_restore(&engine->allocator, &image->objects, &engine->objects);
    engine->storage.change_count++;
    for (uint32_t tag = 1; tag <= engine->types.by_tag.count; tag++) {
        component_type *type = registry_type(&engine->types, tag);
        const type_image *saved = image_type(image, tag);
        pool_image_restore(&saved->pool, &type->pool);
        type->has_unannounced = saved->has_unannounced;
        type->has_unsettled = saved->has_unsettled;
        type->has_unstarted = saved->has_unstarted;
        if (type->group) {
            type->group->count = saved->group_count;
        }
    }
}

static bool thaw_pool(const instar_engine *engine, const type_image *saved, pool *components) {
    *components =
        pool_empty(saved->schema->info.size, saved->schema->info.align, engine_salt(engine));
    components->has_edges = saved->has_edges;
    components->is_observed = saved->observed != 0;
    if (!pool_image_prepare(&engine->allocator, &saved->pool, &(pool_image){0}, components)) {
        return false;
    }
    pool_image_restore(&saved->pool, components);
    return true;
}

static bool thaw_tables(const instar_engine *engine, const world_image *image, world_parts *parts) {
    const instar_allocator *allocator = &engine->allocator;
    if (!world_parts_create(engine, parts) ||
        !object_image_prepare(allocator, &image->objects, image_objects(NULL), &parts->objects)) {
        return false;
    }
    object_image_restore(allocator, &image->objects, &parts->objects);
    for (size_t i = 0; i < image->type_count; i++) {
        if (!thaw_pool(engine, &image->types[i], &parts->pools.items[i])) {
            return false;
        }
    }
    return true;
}

/* The types that were registered or replaced after the image was taken. */
typedef struct outdated_types {
    type_list types;
    ARRAY(row_pages) old_rows; /* one for each */
} outdated_types;

/* Gives the pool rows of today's layout, which hold the defaults until they are migrated. */
static bool set_rows_aside(const instar_allocator *allocator, outdated_types *outdated,
                           component_type *type, pool *components) {
    const instar_schema_info *info = &type->schema->info;
    if (!ARRAY_PUSH(allocator, &outdated->types, type) ||
        !ARRAY_PUSH(allocator, &outdated->old_rows, components->rows)) {
        return false;
    }
    components->has_edges = type_is_relationship(type);
    components->rows = rows_empty(info->size, info->align);
    if (!rows_reserve(allocator, &components->rows, components->links.count)) {
        return false;
    }
    for (uint32_t row = 0; row < components->links.count; row++) {
        memcpy(rows_at(&components->rows, row), info->defaults, info->size);
    }
    return true;
}

static bool find_outdated(instar_engine *engine, const world_image *image, world_parts *parts,
                          outdated_types *outdated, reason *why) {
    for (uint32_t tag = 1; tag <= parts->pools.count; tag++) {
        component_type *type = registry_type(&engine->types, tag);
        pool *components = &parts->pools.items[tag - 1];
        if (image_type(image, tag)->schema == type->schema) {
            continue;
        }
        if (!relationship_check_flags(components, type->schema->info.flags, why)) {
            return refuse(why, why->code, "%s has changed since: %s", type_name(type), why->text);
        }
        if (!set_rows_aside(&engine->allocator, outdated, type, components)) {
            return refuse_out_of_memory(why);
        }
    }
    return true;
}

/* Replaces `rows`. */
static bool migrate_one_step(instar_engine *engine, const schema *from, const schema *to,
                             row_pages *rows, uint32_t count, uint32_t *failed_row, reason *why) {
    migration_plan plan;
    row_pages migrated = {0};
    bool is_migrated =
        migration_plan_make(&engine->allocator, &plan, from, to) || refuse_out_of_memory(why);
    plan.is_of_live_world = true;
    is_migrated =
        is_migrated && migration_run(engine, &plan, rows, count, &migrated, failed_row, why);
    migration_plan_free(&engine->allocator, &plan);
    rows_free(&engine->allocator, rows);
    *rows = migrated;
    return is_migrated;
}

/* Leaves in `old_rows` what is to be freed. */
static bool migrate_rows(instar_engine *engine, component_type *type, const schema *from,
                         row_pages *old_rows, reason *why) {
    pool *components = &type->pool;
    uint32_t failed_row = NO_INDEX;
    bool is_migrated = true;
    while (is_migrated && from != type->schema) {
        const schema *stop = lineage_next_stop(from, type->schema);
        is_migrated = migrate_one_step(engine, from, stop, old_rows,
                                       (uint32_t)components->links.count, &failed_row, why);
        from = stop;
    }
    if (is_migrated) {
        row_pages blank = components->rows;
        components->rows = *old_rows;
        *old_rows = blank;
    }
    if (failed_row != NO_INDEX) {
        return refuse(why, why->code, "\"%s\" %s: %s",
                      object_label(engine, components->links.items[failed_row].owner),
                      type_name(type), why->text);
    }
    return is_migrated || refuse(why, why->code, "%s: %s", type_name(type), why->text);
}

/* The image's world stands in the engine meanwhile, so that `migrate` can follow references. */
static bool bring_up_to_date(instar_engine *engine, const world_image *image, world_parts *parts,
                             const outdated_types *outdated, reason *why) {
    const type_list *types = &outdated->types;
    bool is_done = true;
    bool has_woken = false;
    storage_hold(engine);
    world_parts_swap(engine, parts);
    for (size_t i = 0; is_done && i < types->count; i++) {
        component_type *type = types->items[i];
        if (type->pool.links.count == 0) {
            continue;
        }
        const schema *from = image_type(image, type->tag)->schema;
        is_done = migrate_rows(engine, type, from, &outdated->old_rows.items[i], why);
        /* A reload revives what an error stopped, also in a snapshot from before it. */
        lifecycle_revive(type);
        if (from->origin == SCHEMA_FROM_FILE) {
            lifecycle_end_dormancy(type);
            has_woken = true;
        }
    }
    if (is_done && has_woken) {
        references_resolve(engine);
    }
    is_done = is_done && (components_backfill(engine, types->items, types->count) ||
                          refuse_out_of_memory(why));
    world_parts_swap(engine, parts);
    storage_release(engine);
    return is_done;
}

bool world_image_thaw(instar_engine *engine, const world_image *image, world_parts *parts,
                      reason *why) {
    outdated_types outdated = {0};
    bool is_thawed =
        (thaw_tables(engine, image, parts) || refuse_out_of_memory(why)) &&
        find_outdated(engine, image, parts, &outdated, why) &&
        (outdated.types.count == 0 || bring_up_to_date(engine, image, parts, &outdated, why)) &&
        (world_parts_prepare(engine, parts) || refuse_out_of_memory(why));
    for (size_t i = 0; i < outdated.old_rows.count; i++) {
        rows_free(&engine->allocator, &outdated.old_rows.items[i]);
    }
    ARRAY_FREE(&engine->allocator, &outdated.old_rows);
    ARRAY_FREE(&engine->allocator, &outdated.types);
    return is_thawed;
}

static bool restore_by_swap(instar_engine *engine, const world_image *image, reason *why) {
    world_parts parts;
    bool is_thawed = world_image_thaw(engine, image, &parts, why);
    if (is_thawed) {
        world_parts_swap(engine, &parts);
        world_parts_adopt(engine);
    }
    world_parts_free(&engine->allocator, &parts);
    return is_thawed;
}

bool world_image_restore(instar_engine *engine, world_image *image, reason *why) {
    storage_tidy(engine);
    bool is_in_place = fits_in_place(engine, image);
    if (is_in_place) {
        if (!prepare_in_place(engine, image)) {
            return refuse_out_of_memory(why);
        }
        restore_in_place(engine, image);
    } else if (!restore_by_swap(engine, image, why)) {
        return false;
    }
    if (strings_may_have_lapsed(&engine->strings, image->string_era) &&
        (!is_in_place || image->revived_in != engine->strings.sweep_count)) {
        collection_mark_world(engine);
        image->revived_in = engine->strings.sweep_count;
    }
    world_images_announce(engine, image);
    return true;
}

void world_images_announce(instar_engine *engine, world_image *image) {
    image_store *store = engine->storage.images;
    engine->storage.is_announcing = true;
    if (store) {
        store->fork = world_image_fork(engine, image);
    }
    engine->restore_count++;
    if (engine->after_restore) {
        engine->after_restore(engine);
    }
    engine->storage.is_announcing = false;
    if (store) {
        store->fork = NULL;
        image_store_set_base(engine, image);
    }
}

static const world_image *fork_of(const instar_engine *engine) {
    return engine->storage.images ? engine->storage.images->fork : NULL;
}

uint32_t world_images_stamp_at_fork(const instar_engine *engine, uint64_t handle) {
    const world_image *fork = fork_of(engine);
    if (handle_tag(handle) == TAG_OBJECT) {
        const object_record *record =
            frozen_item(&image_objects(fork)->records, handle_index(handle));
        return record ? record->stamp : NO_STAMP;
    }
    const pool_image *saved = &image_type(fork, handle_tag(handle))->pool;
    const pool_slot *slot = frozen_item(&saved->tables[POOL_SLOTS], handle_index(handle));
    return slot ? slot->stamp : NO_STAMP;
}

bool world_images_share_tag(const instar_engine *engine, uint32_t tag) {
    const world_image *fork = fork_of(engine);
    if (tag == TAG_OBJECT) {
        return fork && fork->objects.header.version == engine->objects.version;
    }
    return image_type(fork, tag)->schema &&
           image_type(fork, tag)->pool.version == registry_type(&engine->types, tag)->pool.version;
}
