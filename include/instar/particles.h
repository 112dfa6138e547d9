/* The ParticleEmitter component, and its particles as a host draws them. */
#ifndef INSTAR_PARTICLES_H
#define INSTAR_PARTICLES_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define INSTAR_PARTICLE_EMITTER "ParticleEmitter"

enum {
    INSTAR_MAX_PARTICLES = 1 << 20,  /* alive in one engine; past it, none is emitted */
    INSTAR_PARTICLE_ORDER = 1000000, /* of the system, among those of a tick */
};

/* Particles leave the object's world position along its y axis, and then move through the world on
 * their own. They go when the emitter does, or when its object is deactivated. Times are seconds.
 * The sequences run over a particle's life. The members have the names of the fields. */
typedef struct instar_particle_emitter {
    double rate; /* particles a second, while `enabled` */
    double lifetime;
    double speed;
    double spread; /* the whole angle of the cone, in degrees: 360 is every direction */
    double burstInterval;
    uint32_t bursts; /* how many are still to fire; the system counts it down */
    uint32_t burstSize;
    instar_vec3 acceleration; /* in the world */
    instar_sequence color, size, transparency, squash;
    bool enabled;
    bool flat; /* keeps directions in the object's x-y plane */
} instar_particle_emitter;

/* The particles from `first` on that belong to one emitter, oldest first. */
typedef struct instar_particle_batch {
    instar_component emitter;
    size_t first, count;
    uint64_t reserved[2];
} instar_particle_batch;

/* Three arrays of `count` particles. */
typedef struct instar_particles {
    size_t count;
    const instar_vec3 *positions; /* in the world */
    const instar_color *colors;   /* with the transparency in alpha, not premultiplied */
    const instar_vec2 *sizes;     /* width and height, with the squash applied */
    const instar_particle_batch *batches;
    size_t batch_count;
    uint64_t reserved[8];
} instar_particles;

/* Works out what to draw, so a host that never asks never pays for it. The engine owns the arrays,
 * which are valid until the next call. On failure `*particles` is empty. */
INSTAR_API bool instar_particles_read(instar_engine *engine, instar_particles *particles);

/* How many particles instar_particles_read would give. */
INSTAR_API size_t instar_particle_count(const instar_engine *engine);

#ifdef __cplusplus
}
#endif

#endif
