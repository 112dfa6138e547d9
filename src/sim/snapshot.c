#include "sim/sim.h"

#include "base/hash.h"
#include "core/checksum.h"
#include "core/engine.h"
#include "core/world_image.h"

struct instar_snapshot {
    world_image *world;
    sim_state state;
};

instar_snapshot *instar_snapshot_take(instar_engine *engine) {
    static const char action[] = "take a snapshot";
    if (!engine_check_idle(engine, action)) {
        return NULL;
    }
    sim *simulation = sim_of(engine);
    instar_snapshot taken = {world_image_take(engine), simulation->state};
    instar_snapshot *snapshot =
        taken.world ? memory_duplicate(&engine->allocator, &taken, sizeof taken) : NULL;
    if (!snapshot || !ARRAY_PUSH(&engine->allocator, &simulation->snapshots, snapshot)) {
        world_image_destroy(engine, taken.world);
        memory_free(&engine->allocator, snapshot);
        engine_out_of_memory(engine, action);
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
    reason why;
    if (!world_image_restore(engine, snapshot->world, &why)) {
        return engine_fail(engine, why.code, "cannot restore a snapshot: %s", why.text);
    }
    sim_of(engine)->state = snapshot->state;
    return true;
}

void instar_snapshot_destroy(instar_engine *engine, instar_snapshot *snapshot) {
    static const char action[] = "destroy a snapshot";
    instar_snapshot **entry = snapshot ? find_snapshot(engine, snapshot, action) : NULL;
    if (entry && engine_check_unsealed(engine, action)) {
        sim *simulation = sim_of(engine);
        *entry = simulation->snapshots.items[--simulation->snapshots.count];
        world_image_destroy(engine, snapshot->world);
        memory_free(&engine->allocator, snapshot);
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
    return hash_bytes(state->random.words, sizeof state->random.words, hash);
}
