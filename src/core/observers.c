#include "core/observers.h"

#include "core/observation.h"

void observers_call(instar_engine *engine, const observer_list *observers,
                    instar_component component, observed what) {
    engine->callback_depth++;
    if (observers->scripted >> what & 1) {
        observers->call_scripts(engine, component, what);
    }
    for (size_t i = 0; i < observers->natives.count; i++) {
        const observer_record *record = &observers->natives.items[i];
        if (record->calls[what] && component_lookup(engine, component).type) {
            record->calls[what](engine, component, record->user);
        }
    }
    engine->callback_depth--;
}

uint32_t observers_wishes(const observer_list *observers) {
    uint32_t wishes = observers->scripted;
    for (size_t i = 0; i < observers->natives.count; i++) {
        for (observed what = 0; what < OBSERVED_COUNT; what++) {
            wishes |= observers->natives.items[i].calls[what] ? 1U << what : 0;
        }
    }
    return wishes;
}

void observer_list_free(const instar_allocator *allocator, observer_list *observers) {
    for (size_t i = 0; i < observers->natives.count; i++) {
        memory_free(allocator, observers->natives.items[i].name);
    }
    ARRAY_FREE(allocator, &observers->natives);
}

static bool check_desc(const observer_list *observers, const instar_observer_desc *desc,
                       reason *why) {
    if (!name_check(desc->name, "its name", why)) {
        return false;
    }
    for (size_t i = 0; i < observers->natives.count; i++) {
        if (strcmp(observers->natives.items[i].name, desc->name) == 0) {
            return refuse(why, INSTAR_ERROR_REFUSED, "it has one named \"%s\" already", desc->name);
        }
    }
    return desc->added || desc->removed || desc->changed ||
           refuse(why, INSTAR_ERROR_ARGUMENT, "\"%s\" needs `added`, `removed` or `changed`",
                  desc->name);
}

static void put_in_force(instar_engine *engine, component_type *type) {
    observation_update(engine, type);
    registry_reindex(&engine->types);
}

instar_observer instar_observer_add(instar_engine *engine, const instar_observer_desc *desc) {
    static const char action[] = "add an observer";
    component_type *type =
        engine_check_idle(engine, action) && ENGINE_CHECK_DESC(engine, desc, action)
            ? type_resolve(engine, desc->type, action)
            : NULL;
    if (!type) {
        return (instar_observer){0};
    }
    observer_list *observers = &type->observers;
    reason why;
    if (!check_desc(observers, desc, &why)) {
        engine_fail(engine, why.code, "cannot %s to %s: %s", action, type_name(type), why.text);
        return (instar_observer){0};
    }
    observer_record record = {.calls = {desc->added, desc->removed, desc->changed},
                              .user = desc->user};
    if (!ARRAY_RESERVE(&engine->allocator, &observers->natives, observers->natives.count + 1) ||
        !observation_reserve(&engine->allocator, &type->pool) ||
        !(record.name =
              memory_duplicate_text(&engine->allocator, desc->name, strlen(desc->name)))) {
        engine_out_of_memory(engine, action);
        return (instar_observer){0};
    }
    record.handle.id = handle_make(type->handle.id, ++engine->types.observers_added);
    observer_record *records = observers->natives.items;
    size_t place = observers->natives.count++;
    for (; place > 0 && strcmp(record.name, records[place - 1].name) < 0; place--) {
        records[place] = records[place - 1];
    }
    records[place] = record;
    put_in_force(engine, type);
    return record.handle;
}

bool instar_observer_remove(instar_engine *engine, instar_observer observer) {
    if (!engine_check_idle(engine, "remove an observer")) {
        return false;
    }
    component_type *type =
        registry_lookup(&engine->types, (instar_type){handle_index(observer.id)});
    for (size_t i = 0; type && i < type->observers.natives.count; i++) {
        observer_record *record = &type->observers.natives.items[i];
        if (record->handle.id == observer.id) {
            memory_free(&engine->allocator, record->name);
            memmove(record, record + 1, (--type->observers.natives.count - i) * sizeof *record);
            put_in_force(engine, type);
            return true;
        }
    }
    return engine_fail(
        engine, INSTAR_ERROR_HANDLE,
        "cannot remove an observer: it is none, removed, or not one of this engine's");
}
