#include "core/object.h"

#include "core/cascade.h"
#include "core/hierarchy.h"
#include "core/lifecycle.h"

#include <instar/object.h>

enum {
    FEW_REQUESTS = 16,
};

bool objects_reserve(instar_engine *engine, size_t count, reason *why) {
    object_table *objects = &engine->objects;
    if ((size_t)objects->live_count + objects->absent_count + count > INSTAR_MAX_OBJECTS) {
        return refuse(why, INSTAR_ERROR_LIMIT, "an engine holds at most %d objects",
                      INSTAR_MAX_OBJECTS);
    }
    return object_table_reserve(&engine->allocator, objects, count) || refuse_out_of_memory(why);
}

instar_object object_spawn(instar_engine *engine, instar_scene scene, instar_text name,
                           const component_request *requests, size_t count) {
    static const char action[] = "create an object";
    const scene_record *home = scene_resolve(engine, scene, action);
    if (!home || !engine_check_open(engine, action)) {
        return (instar_object){0};
    }
    object_table *objects = &engine->objects;
    instar_string stored_name = {0};
    reason why;
    bool is_ready =
        (!home->is_closed || refuse(&why, INSTAR_ERROR_REFUSED, "its scene is being unloaded")) &&
        strings_intern(&engine->allocator, &engine->strings, name, &stored_name, &why) &&
        objects_reserve(engine, 1, &why) &&
        components_reserve(engine, object_table_next_index(objects), true, requests, count, &why);
    if (!is_ready) {
        engine_fail(engine, why.code, "cannot create the object \"%.*s\": %s", QUOTED_TEXT(name),
                    why.text);
        return (instar_object){0};
    }
    instar_uuid id = id_source_next(&objects->id_source);
    uint32_t index = object_table_claim(&engine->allocator, objects, id);
    object_table_occupy(objects, index, handle_index(scene.id), stored_name);
    hierarchy_link(objects, index, NO_INDEX);
    instar_object object = object_handle(objects, index);
    components_place(engine, index, true, requests, count);
    return object;
}

instar_object instar_object_create(instar_engine *engine, instar_scene scene, const char *name) {
    return object_spawn(engine, scene, instar_value_string(name).as.text, NULL, 0);
}

instar_object instar_object_spawn(instar_engine *engine, instar_scene scene, const char *name,
                                  const instar_type *types, size_t type_count) {
    static const char action[] = "spawn an object";
    instar_object object = {0};
    if (!engine || (type_count > 0 && !engine_check_pointer(engine, types, action, "types"))) {
        return object;
    }
    component_request few[FEW_REQUESTS] = {{0}};
    component_request *requests =
        type_count <= FEW_REQUESTS
            ? few
            : memory_allocate_zeroed(&engine->allocator, type_count, sizeof *requests);
    bool is_ready = requests || engine_out_of_memory(engine, action);
    for (size_t i = 0; is_ready && requests && i < type_count; i++) {
        requests[i].type = type_resolve(engine, types[i], action);
        is_ready = requests[i].type != NULL;
    }
    if (is_ready) {
        object =
            object_spawn(engine, scene, instar_value_string(name).as.text, requests, type_count);
    }
    if (requests != few) {
        memory_free(&engine->allocator, requests);
    }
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

void subtree_release(instar_engine *engine, uint32_t root) {
    object_table *objects = &engine->objects;
    uint32_t index = root;
    for (bool is_done = false; !is_done;) {
        while (object_at(objects, index)->first_child != NO_INDEX) {
            index = object_at(objects, index)->first_child;
        }
        uint32_t parent = object_at(objects, index)->parent;
        storage_remove_all(engine, index);
        hierarchy_unlink(objects, index);
        object_table_release(objects, index);
        is_done = index == root;
        index = parent;
    }
    storage_tidy(engine);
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
