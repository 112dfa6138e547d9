/* Creating many objects alike. All the room is reserved first. Then the first object gets its
 * components as any other would, and each pool copies that row for the rest. */
#include "core/object.h"

#include "core/request_list.h"
#include "core/short_ways.h"

#include <instar/object.h>

typedef struct batch {
    instar_engine *engine;
    const component_request *requests;
    size_t request_count;
    instar_string name;
    type_list types; /* all that each object gets, asked for or required */
    instar_object *objects;
    size_t count;
} batch;

/* How many records are needed beyond the free ones. */
static size_t count_new_records(const batch *work) {
    const object_table *objects = &work->engine->objects;
    size_t left = work->count;
    for (uint32_t index = objects->first_free; left > 0 && index != NO_INDEX; left--) {
        index = object_at(objects, index)->next_sibling;
    }
    return left;
}

static bool reserve_owners(const batch *work, pool *components, size_t new_records) {
    const instar_allocator *allocator = &work->engine->allocator;
    const object_table *objects = &work->engine->objects;
    uint32_t reused = objects->first_free;
    for (size_t i = new_records; i < work->count; i++) {
        if (!pool_reserve_owner(allocator, components, reused)) {
            return false;
        }
        reused = object_at(objects, reused)->next_sibling;
    }
    size_t end = objects->records.count + new_records;
    for (size_t index = objects->records.count; index < end;
         index = (index | OWNER_PAGE_MASK) + 1) {
        if (!pool_reserve_owner(allocator, components, (uint32_t)index)) {
            return false;
        }
    }
    return true;
}

static bool reserve(batch *work, reason *why) {
    instar_engine *engine = work->engine;
    if (!objects_check_limit(&engine->objects, work->count, why) ||
        !components_reserve(engine, object_table_next_index(&engine->objects), true, work->requests,
                            work->request_count, why)) {
        return false;
    }
    size_t new_records = count_new_records(work);
    if (!object_table_reserve(&engine->allocator, &engine->objects, new_records)) {
        return refuse_out_of_memory(why);
    }
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        component_type *type = engine->types.by_tag.items[i];
        if (type->visit == engine->types.visit &&
            !(ARRAY_PUSH(&engine->allocator, &work->types, type) &&
              pool_reserve_rows(&engine->allocator, &type->pool, work->count) &&
              reserve_owners(work, &type->pool, new_records))) {
            return refuse_out_of_memory(why);
        }
    }
    return true;
}

static void place(const batch *work, uint32_t scene) {
    instar_engine *engine = work->engine;
    object_table *objects = &engine->objects;
    uint32_t hints = 0;
    for (size_t i = 0; i < work->types.count; i++) {
        hints |= type_hint(work->types.items[i]->tag);
    }
    for (size_t i = 0; i < work->count; i++) {
        uint32_t index = object_add_root(engine, scene, work->name);
        object_at(objects, index)->type_hints = hints;
        work->objects[i] = object_handle(objects, index);
    }
    uint32_t first = handle_index(work->objects[0].id);
    components_insert(engine, first, true, work->requests, work->request_count);
    for (size_t i = 0; i < work->types.count; i++) {
        component_type *type = work->types.items[i];
        uint32_t row = pool_row_of_owner(&type->pool, first);
        type->pool.links.items[row].state = type->has_callbacks ? 0 : ROW_ANNOUNCED;
        pool_insert_copies(&type->pool, row, work->objects + 1, work->count - 1);
    }
    storage_tidy(engine);
}

static void introduce(const batch *work) {
    bool has_callbacks = false;
    for (size_t i = 0; i < work->types.count; i++) {
        has_callbacks |= work->types.items[i]->has_callbacks;
    }
    for (size_t i = 0; has_callbacks && i < work->count; i++) {
        components_introduce(work->engine, work->objects[i], true, work->requests,
                             work->request_count);
    }
}

static bool spawn(batch *work, instar_scene scene, instar_text name) {
    instar_engine *engine = work->engine;
    instar_object *own_list = NULL;
    reason why;
    bool is_ready = scene_check_open(scene_lookup(&engine->objects, scene), &why) &&
                    strings_intern(&engine->allocator, &engine->strings, name, &work->name, &why) &&
                    reserve(work, &why);
    if (is_ready && !work->objects) {
        work->objects = own_list =
            memory_allocate(&engine->allocator, work->count * sizeof *own_list);
        is_ready = own_list || refuse_out_of_memory(&why);
    }
    if (is_ready && work->count > 0) {
        place(work, handle_index(scene.id));
        introduce(work);
    }
    memory_free(&engine->allocator, own_list);
    ARRAY_FREE(&engine->allocator, &work->types);
    return is_ready || engine_fail(engine, why.code, "cannot create %zu objects \"%.*s\": %s",
                                   work->count, QUOTED_TEXT(name), why.text);
}

bool instar_object_spawn_many(instar_engine *engine, instar_scene scene, const char *name,
                              const instar_type *types, size_t type_count, instar_object *objects,
                              size_t count) {
    static const char action[] = "spawn objects";
    request_list list;
    if (!scene_resolve(engine, scene, action) || !engine_check_open(engine, action) ||
        !request_list_make(engine, &list, types, type_count, action)) {
        return false;
    }
    batch work = {engine, list.items, type_count, .objects = objects, .count = count};
    bool is_spawned = spawn(&work, scene, instar_value_string(name).as.text);
    request_list_free(engine, &list);
    return is_spawned;
}
