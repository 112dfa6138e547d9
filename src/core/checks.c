/* The checks that public functions begin with; engine.h declares them. */
#include "core/engine.h"

#include "core/loans.h"

#include <instar/object.h>

bool engine_check_pointer(instar_engine *engine, const void *pointer, const char *action,
                          const char *parameter) {
    return engine && (pointer || engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                                             "cannot %s: `%s` is NULL", action, parameter));
}

bool engine_check_reserved(instar_engine *engine, const uint64_t *words, size_t size,
                           const char *action) {
    reason why;
    return engine && (check_reserved(words, size, &why) ||
                      engine_fail(engine, why.code, "cannot %s: %s", action, why.text));
}

bool engine_check_unsealed(instar_engine *engine, const char *action) {
    if (engine && engine->functions.running_leaf) {
        return engine_fail(engine, INSTAR_ERROR_BUSY,
                           "cannot %s inside \"%s\", which promised not to re-enter the engine; "
                           "register it without INSTAR_FUNCTION_LEAF",
                           action, engine->functions.running_leaf->info.name);
    }
    return engine &&
           (engine->seal_depth == 0 ||
            engine_fail(
                engine, INSTAR_ERROR_BUSY,
                "cannot %s inside `validate` or `migrate`, a system's `save` or `restore`, or a "
                "host's finder or resolver",
                action));
}

bool engine_check_open(instar_engine *engine, const char *action) {
    if (!engine_check_unsealed(engine, action)) {
        return false;
    }
    if (engine->callback_depth >= INSTAR_MAX_CALLBACK_DEPTH) {
        return engine_fail(engine, INSTAR_ERROR_LIMIT,
                           "cannot %s: callbacks have caused callbacks %d deep, which is the limit",
                           action, INSTAR_MAX_CALLBACK_DEPTH);
    }
    return true;
}

bool engine_check_no_callback(instar_engine *engine, const char *action) {
    if (!engine_check_open(engine, action)) {
        return false;
    }
    if (engine->callback_depth > 0) {
        return engine_fail(engine, INSTAR_ERROR_BUSY,
                           "cannot %s inside a callback or a system; do it between frames", action);
    }
    loans_write_back_all(engine);
    return true;
}

bool engine_check_idle(instar_engine *engine, const char *action) {
    return engine_check_no_callback(engine, action) &&
           (engine->storage.open_loops == 0 ||
            engine_fail(engine, INSTAR_ERROR_BUSY,
                        "cannot %s while a query loop is open; finish it, or call instar_loop_stop",
                        action));
}

static void fail_handle(instar_engine *engine, const char *action, const char *what,
                        uint64_t handle, bool has_right_tag) {
    const char *state = has_right_tag ? "has been destroyed" : "is not one of this engine's";
    engine_fail(engine, INSTAR_ERROR_HANDLE, "cannot %s: the %s %s", action, what,
                handle == 0 ? "is none" : state);
}

component_type *type_resolve(instar_engine *engine, instar_type type, const char *action) {
    component_type *found = engine ? registry_type(&engine->types, type.id) : NULL;
    if (!found) {
        fail_handle(engine, action, "component type", type.id, false);
    }
    return found;
}

scene_record *scene_resolve(instar_engine *engine, instar_scene scene, const char *action) {
    scene_record *record = engine ? scene_lookup(&engine->objects, scene) : NULL;
    if (!record) {
        fail_handle(engine, action, "scene", scene.id, handle_tag(scene.id) == TAG_SCENE);
    }
    return record;
}

object_record *object_resolve(instar_engine *engine, instar_object object, const char *action) {
    object_record *record = engine ? object_lookup(&engine->objects, object) : NULL;
    if (!record) {
        fail_handle(engine, action, "object", object.id, handle_tag(object.id) == TAG_OBJECT);
    }
    return record;
}

component_place component_resolve(instar_engine *engine, instar_component component,
                                  const char *action) {
    if (!engine) {
        return (component_place){0};
    }
    component_place place = component_lookup(engine, component);
    if (place.type) {
        return place;
    }
    const component_type *type = registry_type(&engine->types, handle_tag(component.id));
    if (type) {
        engine_fail(engine, INSTAR_ERROR_HANDLE, "cannot %s: the %s component has been destroyed",
                    action, type_name(type));
    } else {
        fail_handle(engine, action, "component", component.id, false);
    }
    return place;
}
