/* The C functions that handle an event. */
#include "core/engine.h"
#include "sim/sim.h"

static bool runs_before(const instar_listener_desc *first, const instar_listener_desc *second) {
    return first->order != second->order ? first->order < second->order
                                         : strcmp(first->name, second->name) < 0;
}

static bool check_desc(const event_type *type, const instar_listener_desc *desc, reason *why) {
    if (!name_check(desc->name, "its name", why)) {
        return false;
    }
    for (size_t i = 0; i < type->listeners.count; i++) {
        if (strcmp(type->listeners.items[i].desc.name, desc->name) == 0) {
            return refuse(why, INSTAR_ERROR_REFUSED, "it has one named \"%s\" already", desc->name);
        }
    }
    return desc->run ||
           refuse(why, INSTAR_ERROR_ARGUMENT, "\"%s\" needs a `run` function", desc->name);
}

instar_listener instar_listener_add(instar_engine *engine, const instar_listener_desc *desc) {
    static const char action[] = "add a listener";
    event_type *type =
        engine_check_no_callback(engine, action) && ENGINE_CHECK_DESC(engine, desc, action)
            ? event_resolve(engine, desc->event, action)
            : NULL;
    if (!type) {
        return (instar_listener){0};
    }
    reason why;
    if (!check_desc(type, desc, &why)) {
        engine_fail(engine, why.code, "cannot %s to \"%s\": %s", action, type->layout->info.name,
                    why.text);
        return (instar_listener){0};
    }
    listener_record added = {.desc = *desc};
    added.desc.name = memory_duplicate_text(&engine->allocator, desc->name, strlen(desc->name));
    if (!added.desc.name || !ARRAY_PUSH(&engine->allocator, &type->listeners, added)) {
        memory_free(&engine->allocator, (char *)added.desc.name);
        engine_out_of_memory(engine, action);
        return (instar_listener){0};
    }
    added.handle.id = handle_make(desc->event.id, ++sim_of(engine)->events.listeners_added);
    listener_record *place = &type->listeners.items[type->listeners.count - 1];
    for (; place > type->listeners.items && runs_before(desc, &place[-1].desc); place--) {
        place[0] = place[-1];
    }
    *place = added;
    return added.handle;
}

bool instar_listener_remove(instar_engine *engine, instar_listener listener) {
    if (!engine_check_no_callback(engine, "remove a listener")) {
        return false;
    }
    event_type *type = event_lookup(engine, (instar_event){handle_index(listener.id)});
    for (size_t i = 0; type && i < type->listeners.count; i++) {
        listener_record *record = &type->listeners.items[i];
        if (record->handle.id == listener.id) {
            memory_free(&engine->allocator, (char *)record->desc.name);
            memmove(record, record + 1, (--type->listeners.count - i) * sizeof *record);
            return true;
        }
    }
    return engine_fail(
        engine, INSTAR_ERROR_HANDLE,
        "cannot remove a listener: it is none, removed, or not one of this engine's");
}
