#include "core/object.h"

#include "core/cascade.h"
#include "core/hierarchy.h"
#include "core/lifecycle.h"
#include "core/request_list.h"
#include "core/short_ways.h"

#include <instar/object.h>

static ALWAYS_INLINE bool all_take_short_way(instar_engine *engine, uint32_t owner,
                                             const component_request *requests, size_t count) {
    engine->types.visit++;
    for (size_t i = 0; i < count; i++) {
        if (!component_takes_short_way(requests[i].type, owner) || requests[i].target.id != 0 ||
            !type_visit(&engine->types, requests[i].type)) {
            return false;
        }
    }
    return engine->types.required.count == 0;
}

static ALWAYS_INLINE void place_all_plain(instar_engine *engine, uint32_t owner,
                                          const component_request *requests, size_t count) {
    uint32_t hints = 0;
    for (size_t i = 0; i < count; i++) {
        hints |= type_hint(requests[i].type->tag);
        component_place_plain(engine, requests[i].type, owner, requests[i].bytes);
    }
    object_at(&engine->objects, owner)->type_hints = hints;
    storage_tidy(engine);
}

static ALWAYS_INLINE instar_object spawn(instar_engine *engine, instar_scene scene,
                                         instar_text name, const component_request *requests,
                                         size_t count) {
    static const char action[] = "create an object";
    const scene_record *home = scene_resolve(engine, scene, action);
    if (!home || !engine_check_open(engine, action)) {
        return (instar_object){0};
    }
    uint32_t index = object_table_next_index(&engine->objects);
    bool is_short = all_take_short_way(engine, index, requests, count);
    instar_string stored_name = {0};
    reason why;
    bool is_ready = scene_check_open(home, &why) &&
                    (name.length == 0 || strings_intern(&engine->allocator, &engine->strings, name,
                                                        &stored_name, &why)) &&
                    objects_reserve(engine, 1, &why) &&
                    (is_short || components_reserve(engine, index, true, requests, count, &why));
    if (!is_ready) {
        engine_fail(engine, why.code, "cannot create the object \"%.*s\": %s", QUOTED_TEXT(name),
                    why.text);
        return (instar_object){0};
    }
    object_add_root(engine, handle_index(scene.id), stored_name);
    instar_object object = object_handle(&engine->objects, index);
    if (is_short) {
        place_all_plain(engine, index, requests, count);
    } else {
        components_place(engine, index, true, requests, count);
    }
    return object;
}

instar_object object_spawn(instar_engine *engine, instar_scene scene, instar_text name,
                           const component_request *requests, size_t count) {
    return spawn(engine, scene, name, requests, count);
}

static instar_text text_of(const char *name) {
    return name ? (instar_text){name, strlen(name)} : (instar_text){"", 0};
}

instar_object instar_object_create(instar_engine *engine, instar_scene scene, const char *name) {
    return spawn(engine, scene, text_of(name), NULL, 0);
}

instar_object instar_object_spawn(instar_engine *engine, instar_scene scene, const char *name,
                                  const instar_type *types, size_t type_count) {
    request_list list;
    if (!request_list_make(engine, &list, types, type_count, "spawn an object")) {
        return (instar_object){0};
    }
    instar_object object = spawn(engine, scene, text_of(name), list.items, type_count);
    request_list_free(engine, &list);
    return object;
}

void subtree_mark_leaving(instar_engine *engine, uint32_t root) {
    const object_table *objects = &engine->objects;
    for (uint32_t index = root; index != NO_INDEX; index = hierarchy_next(objects, index, root)) {
        object_write(objects, index)->flags |= OBJECT_LEAVING;
    }
}

bool subtree_farewell(instar_engine *engine, uint32_t root) {
    const object_table *objects = &engine->objects;
    instar_object top = object_handle(objects, root);
    if (engine->types.with_callbacks.count == 0) {
        return true;
    }
    for (uint32_t index = root; index != NO_INDEX; index = hierarchy_next(objects, index, root)) {
        lifecycle_farewell_object(engine, object_handle(objects, index));
        if (!object_lookup(objects, top)) {
            return false;
        }
    }
    return true;
}

static ALWAYS_INLINE void release_leaf(instar_engine *engine, uint32_t index) {
    storage_remove_all(engine, index);
    hierarchy_unlink(&engine->objects, index);
    object_table_release(&engine->objects, index);
}

void subtree_release(instar_engine *engine, uint32_t root) {
    object_table *objects = &engine->objects;
    uint32_t index = root;
    for (bool is_done = false; !is_done;) {
        while (object_at(objects, index)->first_child != NO_INDEX) {
            index = object_at(objects, index)->first_child;
        }
        uint32_t parent = object_at(objects, index)->parent;
        release_leaf(engine, index);
        is_done = index == root;
        index = parent;
    }
    storage_tidy(engine);
}

/* Whether no callback is due and no other object goes with it. */
static bool goes_unnoticed(const instar_engine *engine, uint32_t index) {
    const object_record *record = object_at(&engine->objects, index);
    const type_list *relationships = &engine->types.relationships;
    for (size_t i = 0; i < relationships->count; i++) {
        if (edges_first(&relationships->items[i]->pool, EDGE_TARGET, index) != NO_INDEX) {
            return false;
        }
    }
    return record->first_child == NO_INDEX && !(record->type_hints & engine->types.callback_hints);
}

bool instar_object_destroy(instar_engine *engine, instar_object object) {
    static const char action[] = "destroy an object";
    const object_record *record = object_resolve(engine, object, action);
    if (!record || !engine_check_open(engine, action)) {
        return false;
    }
    if (record->flags & OBJECT_LEAVING) {
        return true;
    }
    uint32_t root = handle_index(object.id);
    if (goes_unnoticed(engine, root)) {
        release_leaf(engine, root);
        storage_tidy(engine);
        return true;
    }
    if (cascade_starts_at(engine, root)) {
        return cascade_destroy(engine, root) || engine_out_of_memory(engine, action);
    }
    subtree_mark_leaving(engine, root);
    if (subtree_farewell(engine, root)) {
        subtree_release(engine, root);
    }
    return true;
}

bool instar_object_is_alive(const instar_engine *engine, instar_object object) {
    return engine && object_lookup(&engine->objects, object);
}

size_t instar_object_count(const instar_engine *engine) {
    return engine ? engine->objects.live_count : 0;
}

instar_scene instar_object_scene(instar_engine *engine, instar_object object) {
    const object_record *record = object_resolve(engine, object, "read an object's scene");
    return record ? scene_handle(&engine->objects, record->scene) : (instar_scene){0};
}

const char *instar_object_name(instar_engine *engine, instar_object object) {
    const object_record *record = object_resolve(engine, object, "read an object's name");
    return record ? instar_string_text(engine, record->name) : NULL;
}

bool object_rename(instar_engine *engine, instar_object object, instar_text name) {
    static const char action[] = "rename an object";
    if (!object_resolve(engine, object, action) || !engine_check_unsealed(engine, action)) {
        return false;
    }
    object_record *record = object_write(&engine->objects, handle_index(object.id));
    reason why;
    return strings_intern(&engine->allocator, &engine->strings, name, &record->name, &why) ||
           engine_fail(engine, why.code, "cannot rename \"%s\": %s",
                       object_label(engine, handle_index(object.id)), why.text);
}

bool instar_object_set_name(instar_engine *engine, instar_object object, const char *name) {
    return object_rename(engine, object, instar_value_string(name).as.text);
}

instar_object object_find(const instar_engine *engine, instar_text name) {
    instar_string wanted;
    if (!engine || !strings_find(&engine->strings, name, &wanted)) {
        return (instar_object){0};
    }
    for (uint32_t index = 0; index < engine->objects.records.count; index++) {
        const object_record *record = object_at(&engine->objects, index);
        if (record->name.id == wanted.id && object_is_live(record)) {
            return object_handle(&engine->objects, index);
        }
    }
    return (instar_object){0};
}

instar_object instar_object_find(const instar_engine *engine, const char *name) {
    return object_find(engine, instar_value_string(name).as.text);
}
