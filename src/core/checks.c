/* The checks that public functions begin with; engine.h declares them. */
#include "core/engine.h"

#include "core/loans.h"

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

void engine_fail_sealed(instar_engine *engine, const char *action) {
    if (engine->functions.running_leaf) {
        engine_fail(engine, INSTAR_ERROR_BUSY,
                    "cannot %s inside \"%s\", which promised not to re-enter the engine; "
                    "register it without INSTAR_FUNCTION_LEAF",
                    action, engine->functions.running_leaf->info.name);
        return;
    }
    engine_fail(engine, INSTAR_ERROR_BUSY,
                "cannot %s inside `validate` or `migrate`, a system's `save` or `restore`, or a "
                "host's finder or resolver",
                action);
}

void engine_fail_too_deep(instar_engine *engine, const char *action) {
    engine_fail(engine, INSTAR_ERROR_LIMIT,
                "cannot %s: callbacks have caused callbacks %d deep, which is the limit", action,
                INSTAR_MAX_CALLBACK_DEPTH);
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

/* The stamp that the handle's slot has now; NULL if there is no such slot. */
static const uint32_t *present_stamp(const instar_engine *engine, uint64_t handle) {
    const object_table *objects = &engine->objects;
    uint32_t index = handle_index(handle);
    if (handle_tag(handle) == TAG_OBJECT) {
        return index < objects->records.count ? &object_at(objects, index)->stamp : NULL;
    }
    if (handle_tag(handle) == TAG_SCENE) {
        return index < objects->scenes.count ? &objects->scenes.items[index].stamp : NULL;
    }
    const component_type *type = registry_type(&engine->types, handle_tag(handle));
    return type && index < type->pool.slots.count ? &type->pool.slots.items[index].stamp : NULL;
}

bool handle_is_own(const instar_engine *engine, uint64_t handle) {
    const uint32_t *stamp = present_stamp(engine, handle);
    uint32_t salt = engine_salt(engine);
    return handle_index(handle) == RETIRED_INDEX ||
           (stamp && stamp_age(handle_stamp(handle), salt) <= stamp_age(*stamp, salt));
}

bool reference_is_own(const instar_engine *engine, instar_kind kind, uint64_t handle) {
    uint32_t tag = handle_tag(handle);
    bool has_right_tag = kind == INSTAR_OBJECT ? tag == TAG_OBJECT : tag <= INSTAR_MAX_TYPES;
    return handle == 0 || (has_right_tag && handle_is_own(engine, handle));
}

bool engine_check_own(instar_engine *engine, instar_object object, const char *action) {
    return engine && (reference_is_own(engine, INSTAR_OBJECT, object.id) ||
                      object_resolve(engine, object, action));
}

void engine_fail_handle(instar_engine *engine, const char *action, const char *what,
                        uint64_t handle, bool has_right_tag) {
    const char *state = "is not one of this engine's";
    if (engine && has_right_tag && handle_is_own(engine, handle)) {
        state = "has been destroyed";
    } else if (engine && has_right_tag && engine->restore_count > 0) {
        state = "is not one of this engine's, or a restore has undone its creation";
    }
    engine_fail(engine, INSTAR_ERROR_HANDLE, "cannot %s: the %s %s", action, what,
                handle == 0 ? "is none" : state);
}

void engine_fail_component(instar_engine *engine, const char *action, instar_component component) {
    const component_type *type = registry_type(&engine->types, handle_tag(component.id));
    if (type && handle_is_own(engine, component.id)) {
        engine_fail(engine, INSTAR_ERROR_HANDLE, "cannot %s: the %s component has been destroyed",
                    action, type_name(type));
    } else {
        engine_fail_handle(engine, action, "component", component.id, type != NULL);
    }
}
