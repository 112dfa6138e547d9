#include "sim/snapshot.h"

#include "base/hash.h"
#include "core/checksum.h"
#include "core/engine.h"
#include "core/world_image.h"
#include "sim/sim.h"
#include "sim/system_states.h"

struct instar_snapshot {
    world_image *world;
    sim_state state;
    system_states systems;
    timer_image timers;
};

static void free_snapshot(instar_engine *engine, instar_snapshot *snapshot) {
    world_image_destroy(engine, snapshot->world);
    system_states_free(&engine->allocator, &snapshot->systems);
    ARRAY_FREE(&engine->allocator, &snapshot->timers.timers);
    memory_free(&engine->allocator, snapshot);
}

static bool fill_snapshot(instar_engine *engine, instar_snapshot *snapshot, reason *why) {
    sim *simulation = sim_of(engine);
    snapshot->state = simulation->state;
    snapshot->world = world_image_take(engine);
    if (!snapshot->world || !timers_save(engine, &snapshot->timers)) {
        return refuse_out_of_memory(why);
    }
    return system_states_save(engine, &snapshot->systems, why) &&
           (ARRAY_PUSH(&engine->allocator, &simulation->snapshots, snapshot) ||
            refuse_out_of_memory(why));
}

instar_snapshot *instar_snapshot_take(instar_engine *engine) {
    static const char action[] = "take a snapshot";
    if (!engine_check_idle(engine, action)) {
        return NULL;
    }
    instar_snapshot *snapshot = memory_allocate_zeroed(&engine->allocator, 1, sizeof *snapshot);
    if (!snapshot) {
        engine_out_of_memory(engine, action);
        return NULL;
    }
    reason why;
    if (!fill_snapshot(engine, snapshot, &why)) {
        free_snapshot(engine, snapshot);
        engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
        return NULL;
    }
    return snapshot;
}

/* The pointer is only compared, so one that is freed or another engine's is refused unread. */
static instar_snapshot **find_snapshot(instar_engine *engine, const instar_snapshot *snapshot,
                                       const char *action) {
    sim *simulation = sim_of(engine);
    for (size_t i = simulation ? simulation->snapshots.count : 0; i-- > 0;) {
        if (simulation->snapshots.items[i] == snapshot) {
            return &simulation->snapshots.items[i];
        }
    }
    engine_fail(engine, INSTAR_ERROR_HANDLE,
                "cannot %s: it is NULL, destroyed, or not one of this engine's", action);
    return NULL;
}

bool instar_snapshot_restore(instar_engine *engine, const instar_snapshot *snapshot) {
    static const char action[] = "restore a snapshot";
    if (!engine_check_idle(engine, action) || !find_snapshot(engine, snapshot, action)) {
        return false;
    }
    if (!timers_reserve_restore(engine, &snapshot->timers)) {
        return engine_out_of_memory(engine, action);
    }
    reason why;
    if (!system_states_prepare(engine, &snapshot->systems, &why) ||
        !world_image_restore(engine, snapshot->world, &why)) {
        return engine_fail(engine, why.code, "cannot restore a snapshot: %s", why.text);
    }
    sim_of(engine)->state = snapshot->state;
    timers_restore(engine, &snapshot->timers);
    system_states_restore(engine, &snapshot->systems);
    return true;
}

void instar_snapshot_destroy(instar_engine *engine, instar_snapshot *snapshot) {
    static const char action[] = "destroy a snapshot";
    instar_snapshot **entry = snapshot ? find_snapshot(engine, snapshot, action) : NULL;
    if (entry && engine_check_unsealed(engine, action)) {
        sim *simulation = sim_of(engine);
        *entry = simulation->snapshots.items[--simulation->snapshots.count];
        free_snapshot(engine, snapshot);
    }
}

uint64_t instar_engine_restore_count(const instar_engine *engine) {
    return engine ? engine->restore_count : 0;
}

uint64_t instar_engine_checksum(const instar_engine *engine) {
    if (!engine) {
        return 0;
    }
    const sim_state *state = &sim_of(engine)->state;
    uint64_t hash = hash_combine(world_checksum(engine), state->time.tick);
    hash = hash_bytes(state->random.words, sizeof state->random.words, hash);
    return system_states_checksum(engine, timers_checksum(engine, hash));
}

void snapshot_scratch_free(instar_engine *engine, snapshot_scratch *scratch) {
    memory_free(&engine->allocator, scratch);
}
