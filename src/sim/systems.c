/* The order in which classes and systems run. */
#include "sim/sim.h"

#include "base/platform.h"
#include "core/lifecycle.h"

#include <string.h>

static bool runs_before(const instar_system_desc *first, const instar_system_desc *second) {
    return first->order != second->order ? first->order < second->order
                                         : strcmp(first->name, second->name) < 0;
}

static bool check_desc(const sim *simulation, const instar_system_desc *desc, reason *why) {
    if (!name_check(desc->name, "its name", why)) {
        return false;
    }
    if (!desc->run || (unsigned)desc->phase > INSTAR_PHASE_LATE_UPDATE) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "\"%s\" needs a `run` function and a valid phase",
                      desc->name);
    }
    bool is_stateful = desc->save || desc->prepare_restore || desc->restore || desc->checksum;
    if (is_stateful && !(desc->save && desc->restore && desc->checksum)) {
        return refuse(why, INSTAR_ERROR_ARGUMENT,
                      "\"%s\" keeps state, so it needs all of `save`, `restore` and `checksum`",
                      desc->name);
    }
    for (size_t i = 0; i < simulation->systems.count; i++) {
        if (strcmp(simulation->systems.items[i].desc.name, desc->name) == 0) {
            return refuse(why, INSTAR_ERROR_REFUSED, "there is one named \"%s\" already",
                          desc->name);
        }
    }
    return true;
}

/* Needs reserved room. */
static void insert_in_order(sim *simulation, system_record record) {
    system_record *systems = simulation->systems.items;
    size_t place = simulation->systems.count++;
    for (; place > 0 && runs_before(&record.desc, &systems[place - 1].desc); place--) {
        systems[place] = systems[place - 1];
    }
    systems[place] = record;
}

instar_system instar_system_add(instar_engine *engine, const instar_system_desc *desc) {
    static const char action[] = "add a system";
    if (!engine_check_no_callback(engine, action) || !ENGINE_CHECK_DESC(engine, desc, action)) {
        return (instar_system){0};
    }
    sim *simulation = sim_of(engine);
    reason why;
    if (!check_desc(simulation, desc, &why)) {
        engine_fail(engine, why.code, "cannot add a system: %s", why.text);
        return (instar_system){0};
    }
    system_record record = {.desc = *desc};
    if (!ARRAY_RESERVE(&engine->allocator, &simulation->systems, simulation->systems.count + 1) ||
        !(record.desc.name =
              memory_duplicate_text(&engine->allocator, desc->name, strlen(desc->name)))) {
        engine_out_of_memory(engine, action);
        return (instar_system){0};
    }
    record.handle.id =
        handle_make(++simulation->systems_added, stamp_make(TAG_SYSTEM, engine_salt(engine)));
    insert_in_order(simulation, record);
    return record.handle;
}

void systems_place_scripted(instar_engine *engine, instar_system system, instar_phase phase,
                            int32_t order) {
    sim *simulation = sim_of(engine);
    system_record *records = simulation->systems.items;
    size_t place = 0;
    while (records[place].handle.id != system.id) {
        place++;
    }
    system_record moved = records[place];
    memmove(&records[place], &records[place + 1],
            (--simulation->systems.count - place) * sizeof moved);
    moved.desc.phase = phase;
    moved.desc.order = order;
    moved.is_scripted = true;
    insert_in_order(simulation, moved);
}

bool system_add_built_in(instar_engine *engine, const instar_system_desc *desc) {
    instar_system added = instar_system_add(engine, desc);
    const sim *simulation = sim_of(engine);
    for (size_t i = 0; i < simulation->systems.count; i++) {
        if (simulation->systems.items[i].handle.id == added.id) {
            simulation->systems.items[i].handle.id = 0;
        }
    }
    return added.id != 0;
}

bool instar_system_remove(instar_engine *engine, instar_system system) {
    if (!engine_check_no_callback(engine, "remove a system")) {
        return false;
    }
    sim *simulation = sim_of(engine);
    for (size_t i = 0; i < simulation->systems.count; i++) {
        system_record *record = &simulation->systems.items[i];
        if (system.id != 0 && record->handle.id == system.id) {
            memory_free(&engine->allocator, (char *)record->desc.name);
            memmove(record, record + 1, (--simulation->systems.count - i) * sizeof *record);
            return true;
        }
    }
    return engine_fail(engine, INSTAR_ERROR_HANDLE,
                       "cannot remove a system: it is none, removed, or not one of this engine's");
}

static double start_timing(const sim *simulation) {
    return simulation->note_time ? platform_clock() : 0;
}

static void end_timing(const sim *simulation, const char *name, bool is_class, double start) {
    if (simulation->note_time) {
        simulation->note_time(simulation->note_time_user, name, is_class, platform_clock() - start);
    }
}

static void run_class(instar_engine *engine, const component_type *type, instar_phase phase,
                      double seconds) {
    const behaviour *code = &type->behaviour;
    if (!behaviour_has(code, (callback)phase) || type->pool.live_count == 0) {
        return;
    }
    double start = start_timing(sim_of(engine));
    storage_hold(engine);
    engine->callback_depth++;
    code->call_all(code->user, type->handle, (callback)phase, seconds);
    engine->callback_depth--;
    storage_release(engine);
    end_timing(sim_of(engine), type_name(type), true, start);
}

static void run_system(instar_engine *engine, const instar_system_desc *system, instar_phase phase,
                       double seconds) {
    if (system->phase == phase) {
        double start = start_timing(sim_of(engine));
        engine->callback_depth++;
        system->run(engine, seconds, system->user);
        engine->callback_depth--;
        end_timing(sim_of(engine), system->name, false, start);
    }
}

void systems_run(instar_engine *engine, instar_phase phase, double seconds) {
    const sim *simulation = sim_of(engine);
    const type_list *classes = &engine->types.with_callbacks;
    size_t next_class = 0;
    size_t next_system = 0;
    lifecycle_start(engine);
    while (next_class < classes->count || next_system < simulation->systems.count) {
        bool is_class_next =
            next_system == simulation->systems.count ||
            (next_class < classes->count && classes->items[next_class]->behaviour.order <=
                                                simulation->systems.items[next_system].desc.order);
        if (is_class_next) {
            run_class(engine, classes->items[next_class++], phase, seconds);
        } else {
            run_system(engine, &simulation->systems.items[next_system++].desc, phase, seconds);
        }
        storage_close_loops(engine);
    }
}
