/* EnTT's side of the snapshot benchmark. */
#ifndef INSTAR_BENCH_ENTT_SNAPSHOT_H
#define INSTAR_BENCH_ENTT_SNAPSHOT_H

#include "components.h"

#include <instar/builtin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each object has an instar_transform, a bench_velocity and a bench_health. */
typedef struct entt_world entt_world;

entt_world *entt_world_create(size_t count);
void entt_world_destroy(entt_world *world);

/* Moves each of these objects, given in order of creation, along x by 1. */
void entt_world_move(entt_world *world, const uint32_t *objects, size_t count);

/* To and from one buffer, which is used again each time. */
void entt_world_save(entt_world *world);
void entt_world_load(entt_world *world);

double entt_world_sum_of_x(const entt_world *world);

#ifdef __cplusplus
}
#endif

#endif
