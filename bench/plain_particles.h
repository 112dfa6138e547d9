/* A particle system as a game would write it for itself, with no engine around it. */
#ifndef INSTAR_BENCH_PLAIN_PARTICLES_H
#define INSTAR_BENCH_PLAIN_PARTICLES_H

#include <instar/base.h>

enum {
    PLAIN_KEYPOINTS = 3,
    PLAIN_TICKS_PER_SECOND = 60,
};

typedef struct plain_curve {
    float times[PLAIN_KEYPOINTS];
    float values[PLAIN_KEYPOINTS][4]; /* a colour, or a number and its envelope */
} plain_curve;

/* What every emitter starts from. */
typedef struct plain_effect {
    float rate, speed, spread;
    uint32_t life; /* in ticks */
    instar_vec3 acceleration;
    plain_curve color, size, transparency, squash;
} plain_effect;

typedef struct plain_particles plain_particles;

/* Emitter number i stands at x = i. */
plain_particles *plain_particles_create(const plain_effect *effect, size_t emitter_count);
void plain_particles_destroy(plain_particles *game);

void plain_particles_tick(plain_particles *game);

/* Fills arrays of positions, colours and sizes, and returns their length. */
size_t plain_particles_draw(plain_particles *game);

#endif
