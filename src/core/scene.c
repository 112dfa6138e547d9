#include "core/scene.h"

#include "core/object.h"
#include "core/references.h"

#include <instar/object.h>

enum {
    /* An `OnDestroy` may spawn, and what it spawns may do the same. After this many rounds of that
     * the scene is closed, so that emptying it ends. */
    OPEN_ROUNDS = 4,
};

static uint32_t take_record(instar_engine *engine) {
    object_table *objects = &engine->objects;
    uint32_t index = objects->first_free_scene;
    if (index != NO_INDEX) {
        objects->first_free_scene = objects->scenes.items[index].first_root;
        return index;
    }
    if (objects->scenes.count == INSTAR_MAX_SCENES) {
        engine_fail(engine, INSTAR_ERROR_LIMIT, "cannot create a scene: the limit is %d",
                    INSTAR_MAX_SCENES);
    } else if (ARRAY_PUSH(&engine->allocator, &objects->scenes,
                          (scene_record){.stamp = objects->salt})) {
        index = (uint32_t)objects->scenes.count - 1;
    } else {
        engine_out_of_memory(engine, "create a scene");
    }
    return index;
}

instar_scene instar_scene_create(instar_engine *engine, const char *name) {
    if (!engine_check_open(engine, "create a scene")) {
        return (instar_scene){0};
    }
    instar_text text = instar_value_string(name).as.text;
    instar_string stored_name = {0};
    reason why;
    bool is_ready =
        engine->is_closing
            ? refuse(&why, INSTAR_ERROR_REFUSED, "the engine is being destroyed")
            : strings_intern(&engine->allocator, &engine->strings, text, &stored_name, &why);
    if (!is_ready) {
        engine_fail(engine, why.code, "cannot create a scene: %s", why.text);
        return (instar_scene){0};
    }
    uint32_t index = take_record(engine);
    if (index == NO_INDEX) {
        return (instar_scene){0};
    }
    object_table *objects = &engine->objects;
    scene_record *record = &objects->scenes.items[index];
    *record = (scene_record){.stamp = stamp_retag(record->stamp, TAG_SCENE),
                             .name = stored_name,
                             .first_root = NO_INDEX};
    id_source_stir(&objects->id_source, text.data, text.length);
    if (objects->active_scene.id == 0) {
        objects->active_scene = scene_handle(objects, index);
    }
    return scene_handle(objects, index);
}

static uint32_t first_root(const instar_engine *engine, uint32_t scene) {
    return engine->objects.scenes.items[scene].first_root;
}

static bool is_leaving(const instar_engine *engine, uint32_t index) {
    return index != NO_INDEX && (object_at(&engine->objects, index)->flags & OBJECT_LEAVING);
}

/* Every object can be read until the last callback has run. Roots that the callbacks create go to
 * the end of the list, behind the marked ones. */
static void destroy_present_objects(instar_engine *engine, uint32_t scene) {
    const object_table *objects = &engine->objects;
    for (uint32_t root = first_root(engine, scene); root != NO_INDEX;
         root = object_at(objects, root)->next_sibling) {
        subtree_mark_leaving(engine, root);
    }
    for (uint32_t root = first_root(engine, scene); is_leaving(engine, root);
         root = object_at(objects, root)->next_sibling) {
        subtree_farewell(engine, root);
    }
    while (is_leaving(engine, first_root(engine, scene))) {
        subtree_release(engine, first_root(engine, scene));
    }
}

void scene_clear(instar_engine *engine, uint32_t scene) {
    for (int round = 0; first_root(engine, scene) != NO_INDEX; round++) {
        engine->objects.scenes.items[scene].is_closed = round >= OPEN_ROUNDS;
        destroy_present_objects(engine, scene);
    }
    engine->objects.scenes.items[scene].is_closed = false;
}

void scene_release(instar_engine *engine, uint32_t scene) {
    object_table *objects = &engine->objects;
    scene_record *record = &objects->scenes.items[scene];
    *record = (scene_record){.stamp = stamp_vacate(record->stamp),
                             .first_root = objects->first_free_scene};
    if (stamp_is_reusable(record->stamp, objects->salt)) {
        objects->first_free_scene = scene;
    }
    if (!scene_lookup(objects, objects->active_scene)) {
        objects->active_scene = instar_scene_next(engine, (instar_scene){0});
    }
}

bool instar_scene_destroy(instar_engine *engine, instar_scene scene) {
    static const char action[] = "destroy a scene";
    if (!scene_resolve(engine, scene, action) || !engine_check_no_callback(engine, action)) {
        return false;
    }
    uint32_t index = handle_index(scene.id);
    if (!references_reserve_detach(engine, index)) {
        return engine_out_of_memory(engine, action);
    }
    references_detach(engine, index);
    scene_clear(engine, index);
    scene_release(engine, index);
    references_resolve(engine);
    return true;
}

bool instar_scene_is_alive(const instar_engine *engine, instar_scene scene) {
    return engine && scene_lookup(&engine->objects, scene);
}

instar_scene instar_scene_find(const instar_engine *engine, const char *name) {
    instar_string wanted;
    instar_scene scene = {0};
    if (engine && name &&
        strings_find(&engine->strings, instar_value_string(name).as.text, &wanted)) {
        do {
            scene = instar_scene_next(engine, scene);
        } while (scene.id != 0 && scene_lookup(&engine->objects, scene)->name.id != wanted.id);
    }
    return scene;
}

const char *instar_scene_name(instar_engine *engine, instar_scene scene) {
    const scene_record *record = scene_resolve(engine, scene, "read a scene's name");
    return record ? instar_string_text(engine, record->name) : NULL;
}

size_t instar_scene_object_count(instar_engine *engine, instar_scene scene) {
    const scene_record *record = scene_resolve(engine, scene, "count a scene's objects");
    return record ? record->object_count : 0;
}

instar_object instar_scene_first_root(instar_engine *engine, instar_scene scene) {
    const scene_record *record = scene_resolve(engine, scene, "list a scene's objects");
    return record ? object_handle(&engine->objects, record->first_root) : (instar_object){0};
}

instar_scene instar_scene_next(const instar_engine *engine, instar_scene after) {
    if (!engine || (after.id != 0 &&
                    !(handle_tag(after.id) == TAG_SCENE && handle_is_own(engine, after.id)))) {
        return (instar_scene){0};
    }
    size_t start = after.id != 0 ? (size_t)handle_index(after.id) + 1 : 0;
    for (size_t index = start; index < engine->objects.scenes.count; index++) {
        if (stamp_tag(engine->objects.scenes.items[index].stamp) == TAG_SCENE) {
            return scene_handle(&engine->objects, (uint32_t)index);
        }
    }
    return (instar_scene){0};
}

instar_scene instar_engine_active_scene(const instar_engine *engine) {
    return engine ? engine->objects.active_scene : (instar_scene){0};
}

bool instar_engine_set_active_scene(instar_engine *engine, instar_scene scene) {
    static const char action[] = "make a scene the active one";
    if (!scene_resolve(engine, scene, action) || !engine_check_unsealed(engine, action)) {
        return false;
    }
    engine->objects.active_scene = scene;
    return true;
}
