/* The particle system's own state. It holds no sequence handle and no pointer into core.
 *
 * Each emitter has a swarm, at the index of its slot in the pool. A swarm whose emitter is gone
 * lingers until the next tick, so everything else walks the pool's rows and not the swarms. */
#ifndef INSTAR_BUILTIN_PARTICLES_H
#define INSTAR_BUILTIN_PARTICLES_H

#include "core/engine.h"

#include <instar/particles.h>

typedef struct particle {
    instar_vec3 position;
    uint32_t age; /* in ticks, so that a lifetime is exact */
    instar_vec3 velocity;
    uint32_t life;
    float variance; /* from -1 to 1: where it lies within each envelope */
} particle;

typedef struct swarm_state {
    uint64_t random;     /* the counter of its own stream */
    double owed;         /* the fraction of a particle that `rate` has earned */
    uint32_t burst_wait; /* ticks until a burst may fire */
    uint32_t stamp;      /* of the emitter's handle; zero where there is no swarm */
} swarm_state;

typedef struct swarm {
    swarm_state state;
    ARRAY(particle) particles; /* oldest first */
} swarm;

typedef struct particle_system {
    component_type *emitters;
    const component_type *transforms;
    ARRAY(swarm) swarms;
    bool has_warned; /* of the limit */

    /* What instar_particles_read handed out last. */
    ARRAY(instar_vec3) positions;
    ARRAY(instar_color) colors;
    ARRAY(instar_vec2) sizes;
    ARRAY(instar_particle_batch) batches;
} particle_system;

/* The members of its instar_system_desc. `user` is the particle_system. */
void particles_run(instar_engine *engine, double seconds, void *user);
size_t particles_save(instar_engine *engine, void *bytes, size_t capacity, void *user);
instar_error particles_prepare_restore(instar_engine *engine, const void *bytes, size_t size,
                                       void *user);
void particles_restore(instar_engine *engine, const void *bytes, size_t size, void *user);
uint64_t particles_checksum(const instar_engine *engine, void *user);

/* The swarm of the emitter in this row; NULL if the row is dead or has none. */
static inline swarm *swarm_at(const particle_system *system, uint32_t row) {
    const pool *emitters = &system->emitters->pool;
    row_link link = emitters->links.items[row];
    if (link_is_dead(link) || link.slot >= system->swarms.count) {
        return NULL;
    }
    swarm *found = &system->swarms.items[link.slot];
    return found->state.stamp == emitters->slots.items[link.slot].stamp ? found : NULL;
}

static inline const instar_particle_emitter *emitter_at(const particle_system *system,
                                                        uint32_t row) {
    return (const void *)rows_at(&system->emitters->pool.rows, row);
}

static inline bool emitter_is_active(const instar_engine *engine, const particle_system *system,
                                     uint32_t row) {
    row_link link = system->emitters->pool.links.items[row];
    return !link_is_dead(link) && (object_at(&engine->objects, link.owner)->flags & OBJECT_ACTIVE);
}

#endif
