#include "sim/change_watch.h"

#include "base/hash.h"
#include "core/engine.h"
#include "core/loans.h"
#include "sim/sim.h"

static bool clear_marks(const dirty_marks *marks, uint8_t bit) {
    bool has_any = false;
    for (size_t block = 0; marks_take(marks, &block, bit); block++) {
        has_any = true;
    }
    return has_any;
}

static bool clear_all_marks(const instar_engine *engine, uint8_t bit) {
    bool has_any = clear_marks(&engine->objects.dirty, bit);
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        const component_type *type = engine->types.by_tag.items[i];
        if (!type->is_cosmetic) {
            has_any |= clear_marks(&type->pool.dirty, bit);
            has_any |= clear_marks(&type->pool.reshaped, bit);
        }
    }
    return has_any;
}

/* Of the state that has no marks. */
static uint64_t signature_of(const instar_engine *engine) {
    const sim *simulation = sim_of(engine);
    const uint64_t counters[] = {
        engine->restore_count,         engine->types.version,
        engine->objects.id_source.key, engine->objects.active_scene.id,
        simulation->timers.last_id,    simulation->timers.queue.heap.count,
        simulation->state.time.tick,
    };
    uint64_t hash = hash_bytes(counters, sizeof counters, 0);
    for (size_t i = 0; i < engine->objects.scenes.count; i++) {
        hash = hash_combine(hash, engine->objects.scenes.items[i].stamp);
    }
    return hash_bytes(&simulation->state.random, sizeof simulation->state.random, hash);
}

uint64_t change_watch_begin(instar_engine *engine, uint8_t bit) {
    loans_write_back_all(engine);
    clear_all_marks(engine, bit);
    return signature_of(engine);
}

bool change_watch_saw_any(instar_engine *engine, uint8_t bit, uint64_t signature) {
    return clear_all_marks(engine, bit) || signature_of(engine) != signature;
}
