/* Chipmunk2D as a stateful system. docs/physics.md says what it takes to replay exactly. */
#ifndef PHYSICS_H
#define PHYSICS_H

#include "solver_memory.h"

#define PHYSICS_BODY "physics.body"

/* It moves the object's Transform, and collides as its Shape. */
typedef struct physics_body {
    float mass; /* zero: it never moves */
    float friction;
    instar_vec2 velocity;
    float spin;
} physics_body;

/* Zero it before use. It may not move while the engine lives. */
typedef struct physics {
    solver_memory memory;
    solver_memory learnt; /* during a tick: the next memory */
    instar_query bodies;
} physics;

/* With `is_stateful` false the solver's memory stays out of snapshots, to show what goes wrong. */
bool physics_start(physics *world, instar_engine *engine, bool is_stateful);
void physics_free(physics *world);

#endif
