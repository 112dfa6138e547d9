/* The components that Instar and EnTT are both given. These three have 32 bytes in all. */
#ifndef INSTAR_BENCH_COMPONENTS_H
#define INSTAR_BENCH_COMPONENTS_H

#include <instar/value.h>

typedef struct bench_position {
    instar_vec3 value;
} bench_position;

typedef struct bench_velocity {
    instar_vec3 value;
} bench_velocity;

typedef struct bench_health {
    int32_t current, maximum;
} bench_health;

#endif
