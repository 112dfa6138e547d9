#include "sim/sim.h"

#include "core/engine.h"

enum {
    DEFAULT_TICKS_PER_SECOND = 60,
    DEFAULT_MAX_TICKS_PER_FRAME = 8,
    MOST_TICKS_PER_SECOND = 1000000,
};

sim *sim_of(const instar_engine *engine) {
    return engine ? engine->modules[MODULE_SIM].state : NULL;
}

static void sim_destroy(instar_engine *engine, void *state) {
    sim *simulation = state;
    while (simulation->snapshots.count > 0) {
        instar_snapshot_destroy(engine,
                                simulation->snapshots.items[simulation->snapshots.count - 1]);
    }
    for (size_t i = 0; i < simulation->systems.count; i++) {
        memory_free(&engine->allocator, (char *)simulation->systems.items[i].desc.name);
    }
    snapshot_scratch_free(engine, simulation->snapshot_scratch);
    ARRAY_FREE(&engine->allocator, &simulation->snapshots);
    ARRAY_FREE(&engine->allocator, &simulation->systems);
    ARRAY_FREE(&engine->allocator, &simulation->frames.commands);
    event_table_free(&engine->allocator, &simulation->events);
    timer_table_free(&engine->allocator, &simulation->timers);
    method_table_free(&engine->allocator, &simulation->methods);
    memory_free(&engine->allocator, simulation);
}

bool sim_attach(instar_engine *engine, const instar_engine_desc *desc) {
    double rate = desc->ticks_per_second != 0 ? desc->ticks_per_second : DEFAULT_TICKS_PER_SECOND;
    if (!(rate >= 1.0 / MOST_TICKS_PER_SECOND && rate <= MOST_TICKS_PER_SECOND)) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot create an engine: `ticks_per_second` must be above zero and at "
                           "most %d",
                           MOST_TICKS_PER_SECOND);
    }
    sim *simulation = memory_allocate_zeroed(&engine->allocator, 1, sizeof *simulation);
    if (!simulation) {
        return engine_out_of_memory(engine, "create an engine");
    }
    simulation->state.time.tick_seconds = 1 / rate;
    simulation->max_ticks_per_frame =
        desc->max_ticks_per_frame != 0 ? desc->max_ticks_per_frame : DEFAULT_MAX_TICKS_PER_FRAME;
    engine->modules[MODULE_SIM] = (engine_module){simulation, sim_destroy};
    instar_random_seed(engine, desc->seed);
    return true;
}

instar_time instar_engine_time(const instar_engine *engine) {
    return engine ? sim_of(engine)->state.time : (instar_time){0};
}
