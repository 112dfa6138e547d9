/* One tick: orphaned swarms go, and then each emitter in row order moves its particles and emits.
 */
#include "builtin/particles.h"

#include "base/hash.h"
#include "base/prefetch.h"
#include "sim/players.h"
#include "sim/sim.h"

#include <instar/builtin.h>

#include <float.h>
#include <math.h>

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>

enum {
    MOST_LINES_AHEAD = 16,
};

/* Sums and quotients of tick lengths miss a whole number by rounding. This much is let off. */
static const double rounding_slack = 1e-6;

/* C code can store anything in a row, so each number is bounded here. NaN gives `low`. */
static double bounded(double number, double low, double high) {
    return number > low ? (number < high ? number : high) : low;
}

static uint32_t whole_ticks(double duration, double tick_seconds) {
    return (uint32_t)bounded(ceil(duration / tick_seconds - rounding_slack), 0, UINT32_MAX);
}

/* At least 0, below 1. */
static float draw_unit(swarm_state *state) {
    state->random += 0x9E3779B97F4A7C15U;
    return (float)(hash_mix(state->random) >> 40) * 0x1p-24F;
}

/* Returns how many particles are left. */
static size_t drop_orphans(instar_engine *engine, particle_system *system) {
    size_t alive = 0;
    size_t kept = 0;
    for (uint32_t slot = 0; slot < system->swarms.count; slot++) {
        swarm *each = &system->swarms.items[slot];
        instar_component emitter = {handle_make(slot, each->state.stamp)};
        uint32_t row = each->state.stamp != 0 ? pool_row_of_handle(&system->emitters->pool, emitter)
                                              : NO_INDEX;
        if (row != NO_INDEX && emitter_is_active(engine, system, row)) {
            kept = (size_t)slot + 1;
            alive += each->particles.count;
        } else if (each->state.stamp != 0 || each->particles.items) {
            ARRAY_FREE(&engine->allocator, &each->particles);
            each->state = (swarm_state){0};
        }
    }
    system->swarms.count = kept;
    return alive;
}

static void move_swarm(swarm *group, instar_vec3 acceleration, float seconds) {
    instar_vec3 gain = {acceleration.x * seconds, acceleration.y * seconds,
                        acceleration.z * seconds};
    particle *kept = group->particles.items;
    for (size_t i = 0, count = group->particles.count; i < count; i++) {
        particle each = group->particles.items[i];
        if (++each.age >= each.life) {
            group->particles.count--;
            continue;
        }
        each.velocity.x += gain.x;
        each.velocity.y += gain.y;
        each.velocity.z += gain.z;
        each.position.x += each.velocity.x * seconds;
        each.position.y += each.velocity.y * seconds;
        each.position.z += each.velocity.z * seconds;
        *kept++ = each;
    }
}

/* A new swarm's stream follows from the engine's generator, which it reads and does not advance. */
static swarm *start_swarm(instar_engine *engine, particle_system *system, uint32_t row) {
    const pool *emitters = &system->emitters->pool;
    row_link link = emitters->links.items[row];
    if (!ARRAY_EXTEND(&engine->allocator, &system->swarms, (size_t)link.slot + 1)) {
        return NULL;
    }
    const sim_state *now = &sim_of(engine)->state;
    swarm *group = &system->swarms.items[link.slot];
    group->state = (swarm_state){
        .random = hash_bytes(&engine->objects.ids.items[link.owner], sizeof(instar_uuid),
                             hash_combine(now->random.words[0], now->time.tick)),
        .stamp = emitters->slots.items[link.slot].stamp,
    };
    return group;
}

/* What an emitter owes this tick. */
typedef struct emission {
    double particles;
    uint32_t bursts;
    swarm_state after;
} emission;

static emission plan_emission(const instar_particle_emitter *emitter, swarm_state state,
                              double seconds) {
    emission due = {.after = state};
    if (emitter->enabled) {
        double owed = state.owed + bounded(emitter->rate * seconds, 0, INSTAR_MAX_PARTICLES);
        due.particles = floor(owed + rounding_slack);
        due.after.owed = owed - due.particles;
    }
    due.after.burst_wait -= state.burst_wait > 0;
    if (emitter->bursts > 0 && due.after.burst_wait == 0) {
        due.after.burst_wait = whole_ticks(emitter->burstInterval, seconds);
        due.bursts = due.after.burst_wait > 0 ? 1 : emitter->bursts;
        due.particles += (double)due.bursts * emitter->burstSize;
    }
    return due;
}

/* Directions are even over a cone around the y axis, or over a fan in the x-y plane. */
typedef struct nozzle {
    bool is_flat;
    float half_angle;
    float cap_height; /* of the part of the unit sphere that the cone covers */
} nozzle;

static void draw_direction(const nozzle *shape, swarm_state *state, vec3 direction) {
    if (shape->is_flat) {
        float angle = (2 * draw_unit(state) - 1) * shape->half_angle;
        glm_vec3_copy((vec3){sinf(angle), cosf(angle), 0}, direction);
        return;
    }
    float height = 1 - draw_unit(state) * shape->cap_height;
    float radius = sqrtf(1 - height * height);
    float turn = draw_unit(state) * 2 * GLM_PIf;
    glm_vec3_copy((vec3){radius * cosf(turn), height, radius * sinf(turn)}, direction);
}

/* Needs reserved room. */
static void add_particles(swarm *group, const instar_particle_emitter *emitter,
                          const instar_transform *world, uint32_t life, size_t count) {
    nozzle shape = {emitter->flat, glm_rad((float)bounded(emitter->spread, 0, 360) / 2), 0};
    shape.cap_height = 1 - cosf(shape.half_angle);
    mat3 launch;
    versor rotation;
    memcpy(rotation, &world->rotation, sizeof rotation);
    glm_quat_normalize(rotation);
    glm_quat_mat3(rotation, launch);
    glm_mat3_scale(launch, (float)bounded(emitter->speed, -FLT_MAX, FLT_MAX));
    for (size_t i = 0; i < count; i++) {
        vec3 velocity;
        draw_direction(&shape, &group->state, velocity);
        glm_mat3_mulv(launch, velocity, velocity);
        group->particles.items[group->particles.count++] = (particle){
            .position = world->position,
            .velocity = {velocity[0], velocity[1], velocity[2]},
            .life = life,
            .variance = 2 * draw_unit(&group->state) - 1,
        };
    }
}

/* Without a parent, the object's own Transform is the answer, and needs no arithmetic. */
static const instar_transform *world_of(instar_engine *engine, const particle_system *system,
                                        uint32_t owner, instar_transform *scratch) {
    const pool *transforms = &system->transforms->pool;
    uint32_t row = pool_row_of_owner(transforms, owner);
    if (row != NO_INDEX && object_at(&engine->objects, owner)->parent == NO_INDEX) {
        return (const void *)rows_at(&transforms->rows, row);
    }
    instar_transform_world(engine, object_handle(&engine->objects, owner), scratch);
    return scratch;
}

static void warn_of_limit(instar_engine *engine, particle_system *system, uint32_t owner) {
    if (!system->has_warned) {
        system->has_warned = true;
        engine_log(engine, INSTAR_LOG_WARNING,
                   "\"%s\" ParticleEmitter: %d particles are alive, which is the limit, so no more "
                   "are emitted; lower a rate, a lifetime or a burst's size",
                   object_label(engine, owner), INSTAR_MAX_PARTICLES);
    }
}

/* Takes what it emits off `room`. Without memory it emits nothing, and bursts wait. */
static bool emit(instar_engine *engine, particle_system *system, uint32_t row, swarm *group,
                 double seconds, size_t *room) {
    pool *emitters = &system->emitters->pool;
    uint32_t owner = emitters->links.items[row].owner;
    const instar_particle_emitter *emitter = emitter_at(system, row);
    emission due = plan_emission(emitter, group->state, seconds);
    uint32_t life = due.particles > 0 ? whole_ticks(emitter->lifetime, seconds) : 0;
    size_t count = life > 0 ? (size_t)bounded(due.particles, 0, (double)*room) : 0;
    if (life > 0 && (double)count < due.particles) {
        warn_of_limit(engine, system, owner);
    }
    if (!ARRAY_RESERVE(&engine->allocator, &group->particles, group->particles.count + count)) {
        return false;
    }
    group->state = due.after;
    if (due.bursts > 0) {
        ((instar_particle_emitter *)(void *)pool_write(emitters, row))->bursts -= due.bursts;
    }
    if (count > 0) {
        instar_transform scratch;
        add_particles(group, emitter, world_of(engine, system, owner, &scratch), life, count);
        *room -= count;
    }
    return true;
}

/* Each swarm is a block of its own, and a short one ends before the processor has begun to fetch
 * ahead. */
static void prefetch_swarm(const particle_system *system, uint32_t row) {
    const swarm *group = row < system->emitters->pool.links.count ? swarm_at(system, row) : NULL;
    if (group) {
        size_t lines = group->particles.count * sizeof(particle) / CACHE_LINE_BYTES;
        prefetch_lines(group->particles.items, lines < MOST_LINES_AHEAD ? lines : MOST_LINES_AHEAD);
    }
}

void particles_run(instar_engine *engine, double seconds, void *user) {
    /* A client rolls back only what it predicts, so the particles have had this tick already. */
    if (engine_is_client(engine) && engine->functions.is_resimulating) {
        return;
    }
    particle_system *system = user;
    size_t room = INSTAR_MAX_PARTICLES - drop_orphans(engine, system);
    bool had_memory = true;
    for (uint32_t row = 0; row < system->emitters->pool.links.count; row++) {
        if (!emitter_is_active(engine, system, row)) {
            continue;
        }
        prefetch_swarm(system, row + 1);
        swarm *group = swarm_at(system, row);
        if (group) {
            move_swarm(group, emitter_at(system, row)->acceleration, (float)seconds);
        } else {
            group = start_swarm(engine, system, row);
        }
        had_memory &= group && emit(engine, system, row, group, seconds, &room);
    }
    if (!had_memory) {
        engine_out_of_memory(engine, "emit particles");
    }
}
