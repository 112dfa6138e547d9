/* Taking images, and how long they last. */
#include "core/world_image_parts.h"

enum {
    FRAMES_BETWEEN_TRIMS = 600,
};

const type_image *image_type(const world_image *image, uint32_t tag) {
    static const type_image empty;
    return image && tag - 1 < image->type_count ? &image->types[tag - 1] : &empty;
}

const object_image *image_objects(const world_image *image) {
    static const object_image empty;
    return image ? &image->objects : &empty;
}

static void destroy_image(image_store *store, world_image *image) {
    for (size_t i = 0; i < image->type_count; i++) {
        pool_image_release(&store->blocks, &image->types[i].pool);
        schema_release(store->blocks.allocator, image->types[i].schema);
    }
    for (size_t i = 0; i < image->attachment_count; i++) {
        frozen_release(&store->blocks, &image->attachments[i].table);
    }
    object_image_release(&store->blocks, &image->objects);
    block_give_back(&store->blocks, block_around(image));
}

static void let_go(image_store *store, world_image *image) {
    image->node.holders--;
    while (image && image_node_prune(&image->node)) {
        world_image *parent = (world_image *)image->node.parent;
        destroy_image(store, image);
        image = parent;
    }
}

void image_store_set_base(instar_engine *engine, world_image *image) {
    image_store *store = engine->storage.images;
    world_image *old_base = store->base;
    store->base = image;
    if (image) {
        image->node.holders++;
    }
    if (old_base) {
        let_go(store, old_base);
    }
}

world_image *world_image_retain(world_image *image) {
    image->users++;
    image->node.holders++;
    return image;
}

void world_image_release(instar_engine *engine, world_image *image) {
    if (!image) {
        return;
    }
    if (--image->users == 0) {
        engine->storage.images->used_images--;
        if (image->string_era != 0) {
            strings_unpin(&engine->strings, image->string_era);
        }
    }
    let_go(engine->storage.images, image);
}

static image_store *open_store(instar_engine *engine) {
    if (!engine->storage.images) {
        image_store empty = {.blocks.allocator = &engine->allocator};
        engine->storage.images = memory_duplicate(&engine->allocator, &empty, sizeof empty);
    }
    return engine->storage.images;
}

static world_image *allocate_image(image_store *store, size_t types, size_t attachments,
                                   size_t note_size) {
    size_t first_attachment = sizeof(world_image) + types * sizeof(type_image);
    size_t note = first_attachment + attachments * sizeof(image_attachment);
    stored_block *block = block_take(&store->blocks, note + note_size);
    if (!block) {
        return NULL;
    }
    world_image *image = block_contents(block);
    *image = (world_image){.node.serial = ++store->images_made,
                           .attachments = (void *)((char *)image + first_attachment),
                           .note = (char *)image + note};
    store->used_images++;
    return world_image_retain(image);
}

static bool add_type(image_store *store, world_image *image, const component_type *type) {
    type_image *made = &image->types[image->type_count++];
    *made = (type_image){
        .schema = schema_retain(type->schema),
        .group = type->group,
        .group_count = type->group ? type->group->count : 0,
        .observed = type->observers.wanted,
        .has_edges = type->pool.has_edges,
        .has_unannounced = type->has_unannounced,
        .has_unsettled = type->has_unsettled,
        .has_unstarted = type->has_unstarted,
    };
    return pool_image_make(&store->blocks, &made->pool, &image_type(store->base, type->tag)->pool,
                           &type->pool);
}

world_image *world_image_begin(instar_engine *engine, size_t most_attachments, const void *note,
                               size_t note_size) {
    const type_list *types = &engine->types.by_tag;
    image_store *store = open_store(engine);
    world_image *image =
        store ? allocate_image(store, types->count, most_attachments, note_size) : NULL;
    if (!image) {
        return NULL;
    }
    memcpy(image->note, note, note_size);
    storage_tidy(engine);
    bool is_whole = object_image_make(&store->blocks, &image->objects, image_objects(store->base),
                                      &engine->objects);
    for (size_t i = 0; is_whole && i < types->count; i++) {
        is_whole = add_type(store, image, types->items[i]);
    }
    image->string_era = is_whole ? strings_pin(&engine->allocator, &engine->strings) : 0;
    if (image->string_era == 0) {
        world_image_release(engine, image);
        return NULL;
    }
    return image;
}

bool world_image_attach(instar_engine *engine, world_image *image, const char *name,
                        live_table table) {
    image_store *store = engine->storage.images;
    image_attachment *made = &image->attachments[image->attachment_count++];
    memcpy(made->name, name, strlen(name) + 1);
    return frozen_make(&store->blocks, &made->table, world_image_find(store->base, name), table);
}

void world_image_finish(instar_engine *engine, world_image *image) {
    marks_clear(&engine->objects.dirty, DIRTY_FOR_SNAPSHOTS);
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        pool_clear_snapshot_marks(&engine->types.by_tag.items[i]->pool);
    }
    image_node_attach(&image->node, (image_node *)engine->storage.images->base);
    image_store_set_base(engine, image);
}

const void *world_image_note(const world_image *image) {
    return image->note;
}

const image_attachment *world_image_attachment(const world_image *image, size_t position) {
    return position < image->attachment_count ? &image->attachments[position] : NULL;
}

const frozen_table *world_image_find(const world_image *image, const char *name) {
    static const frozen_table empty;
    for (size_t i = 0; image && i < image->attachment_count; i++) {
        if (strcmp(image->attachments[i].name, name) == 0) {
            return &image->attachments[i].table;
        }
    }
    return &empty;
}

size_t world_image_bytes_apart(const world_image *image, const world_image *other) {
    const object_image *objects = image_objects(other);
    size_t bytes = block_footprint(block_around(image)) +
                   frozen_bytes_apart(&image->objects.records, &objects->records) +
                   frozen_bytes_apart(&image->objects.ids, &objects->ids) +
                   frozen_bytes_apart(&image->objects.scenes, &objects->scenes);
    for (uint32_t tag = 1; tag <= image->type_count; tag++) {
        for (pool_table i = 0; i < POOL_TABLE_COUNT; i++) {
            bytes += frozen_bytes_apart(&image_type(image, tag)->pool.tables[i],
                                        &image_type(other, tag)->pool.tables[i]);
        }
    }
    for (size_t i = 0; i < image->attachment_count; i++) {
        const image_attachment *attached = &image->attachments[i];
        bytes += frozen_bytes_apart(&attached->table, world_image_find(other, attached->name));
    }
    return bytes;
}

const world_image *world_image_base(const instar_engine *engine) {
    return engine->storage.images ? engine->storage.images->base : NULL;
}

const world_image *world_image_fork(const instar_engine *engine, const world_image *image) {
    return (const world_image *)image_node_fork((const image_node *)world_image_base(engine),
                                                (const image_node *)image);
}

component_place world_images_find_unmarked_write(const instar_engine *engine) {
    for (size_t i = 0; i < engine->types.by_name.count; i++) {
        component_type *type = engine->types.by_name.items[i];
        const type_image *base = image_type(world_image_base(engine), type->tag);
        uint32_t row = base->schema == type->schema
                           ? pool_find_unmarked_write(&base->pool, &type->pool)
                           : NO_INDEX;
        if (row != NO_INDEX) {
            return (component_place){type, row};
        }
    }
    return (component_place){0};
}

void world_images_trim(instar_engine *engine) {
    image_store *store = engine->storage.images;
    if (!store) {
        return;
    }
    if (store->used_images == 0) {
        image_store_set_base(engine, NULL);
    }
    block_store_free_spares(&store->blocks);
    if (store->used_images == 0) {
        memory_free(&engine->allocator, store);
        engine->storage.images = NULL;
    }
}

/* The base outlasts its snapshot, for a host that destroys each one before it takes the next. */
void world_images_age(instar_engine *engine) {
    image_store *store = engine->storage.images;
    if (!store || ++store->frames_since_trim < FRAMES_BETWEEN_TRIMS) {
        return;
    }
    bool is_unused = store->used_images == 0 && store->images_made == store->made_by_last_trim;
    store->frames_since_trim = 0;
    store->made_by_last_trim = store->images_made;
    if (is_unused) {
        world_images_trim(engine);
    } else {
        block_store_trim(&store->blocks);
    }
}
