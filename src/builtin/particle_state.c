/* Saving, restoring and hashing the swarms. Saved, each is a header and then its particles, with
 * the lowest byte of each number first. Save games hold this form. */
#include "builtin/particles.h"

#include "base/bytes.h"
#include "base/hash.h"

#include <math.h>

typedef struct swarm_header {
    swarm_state state; /* with the age for a stamp, since tag and salt are the engine's own */
    uint32_t slot;
    uint32_t count;
} swarm_header;

_Static_assert(sizeof(swarm_header) == 32 && sizeof(particle) == 36, "neither may have padding");

enum {
    WIDE_BYTES = offsetof(swarm_state, burst_wait), /* every later number has four bytes */
};

static size_t saved_size(size_t count) {
    return sizeof(swarm_header) + count * sizeof(particle);
}

static void reorder_swarm(char *bytes, size_t count) {
    bytes_reorder(bytes, WIDE_BYTES, sizeof(uint64_t));
    bytes_reorder(bytes + WIDE_BYTES, saved_size(count) - WIDE_BYTES, sizeof(uint32_t));
}

static void write_swarm(char *bytes, const swarm *group, uint32_t slot, uint32_t salt) {
    swarm_header header = {group->state, slot, (uint32_t)group->particles.count};
    header.state.stamp = stamp_age(header.state.stamp, salt);
    memcpy(bytes, &header, sizeof header);
    if (header.count > 0) {
        memcpy(bytes + sizeof header, group->particles.items, header.count * sizeof(particle));
    }
    reorder_swarm(bytes, header.count);
}

size_t particles_save(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    const particle_system *system = user;
    const pool *emitters = &system->emitters->pool;
    size_t size = 0;
    for (uint32_t row = 0; row < emitters->links.count; row++) {
        const swarm *group = swarm_at(system, row);
        size_t start = size;
        size += group ? saved_size(group->particles.count) : 0;
        if (group && size <= capacity) {
            write_swarm((char *)bytes + start, group, emitters->links.items[row].slot,
                        emitters->salt);
        }
    }
    return size;
}

/* False unless a whole swarm lies at `offset`. */
static bool read_header(const void *bytes, size_t size, size_t offset, swarm_header *header) {
    if (size - offset < sizeof *header) {
        return false;
    }
    reorder_swarm(memcpy(header, (const char *)bytes + offset, sizeof *header), 0);
    return header->slot < 1U << SLOT_BITS && header->count <= INSTAR_MAX_PARTICLES &&
           saved_size(header->count) <= size - offset && fabs(header->state.owed) <= 1;
}

static bool are_all_alive(const char *particles, size_t count) {
    bool are_alive = true;
    for (const char *each = particles; count > 0; count--, each += sizeof(particle)) {
        are_alive &= bytes_load(each + offsetof(particle, age), sizeof(uint32_t)) <
                     bytes_load(each + offsetof(particle, life), sizeof(uint32_t));
    }
    return are_alive;
}

/* Spare room is not state, so this may be left behind when the restore does not happen. */
instar_error particles_prepare_restore(instar_engine *engine, const void *bytes, size_t size,
                                       void *user) {
    particle_system *system = user;
    size_t total = 0;
    swarm_header header;
    for (size_t offset = 0; offset < size; offset += saved_size(header.count)) {
        if (!read_header(bytes, size, offset, &header) ||
            !are_all_alive((const char *)bytes + offset + sizeof header, header.count)) {
            return INSTAR_ERROR_VALUE;
        }
        total += header.count;
        if (total > INSTAR_MAX_PARTICLES) {
            return INSTAR_ERROR_LIMIT;
        }
        if (!ARRAY_EXTEND(&engine->allocator, &system->swarms, (size_t)header.slot + 1) ||
            !ARRAY_RESERVE(&engine->allocator, &system->swarms.items[header.slot].particles,
                           header.count)) {
            return INSTAR_ERROR_OUT_OF_MEMORY;
        }
    }
    return INSTAR_OK;
}

void particles_restore(instar_engine *engine, const void *bytes, size_t size, void *user) {
    particle_system *system = user;
    for (size_t slot = 0; slot < system->swarms.count; slot++) {
        system->swarms.items[slot].state = (swarm_state){0};
        system->swarms.items[slot].particles.count = 0;
    }
    swarm_header header;
    for (size_t offset = 0; read_header(bytes, size, offset, &header);
         offset += saved_size(header.count)) {
        swarm *group = &system->swarms.items[header.slot];
        group->state = header.state;
        group->state.stamp =
            stamp_of_age(system->emitters->tag, header.state.stamp, engine_salt(engine));
        group->particles.count = header.count;
        if (header.count > 0) {
            memcpy(group->particles.items, (const char *)bytes + offset + sizeof header,
                   header.count * sizeof(particle));
            bytes_reorder(group->particles.items, header.count * sizeof(particle),
                          sizeof(uint32_t));
        }
    }
}

uint64_t particles_checksum(const instar_engine *engine, void *user) {
    (void)engine;
    const particle_system *system = user;
    uint64_t hash = 0;
    for (uint32_t row = 0; row < system->emitters->pool.links.count; row++) {
        const swarm *group = swarm_at(system, row);
        if (group) {
            hash = hash_bytes(&group->state, offsetof(swarm_state, stamp), hash);
            hash =
                hash_bytes(group->particles.items, group->particles.count * sizeof(particle), hash);
        }
    }
    return hash;
}
