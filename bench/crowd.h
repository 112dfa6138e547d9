/* A world of objects with three components, and the work that is timed on it. Instar and EnTT each
 * fill in a table of that work, so that both are driven and checked by the same code. */
#ifndef INSTAR_BENCH_CROWD_H
#define INSTAR_BENCH_CROWD_H

#include "components.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Objects are named by their place in the order of creation. */
typedef struct crowd_picks {
    const uint32_t *places;
    size_t count;
} crowd_picks;

/* Each piece of work returns a number that has to be the same on both sides. */
typedef double crowd_work(void *crowd, crowd_picks picks);

typedef struct crowd_library {
    /* An empty world, and an array for the handles of `count` objects. */
    void *(*open)(size_t count, bool is_grouped);
    void (*close)(void *crowd);

    /* These return how many velocities there are afterwards. */
    crowd_work *create, *create_then_add, *create_in_bulk, *destroy;
    crowd_work *remove_velocity, *replace_velocity;

    crowd_work *get_health;         /* the sum of `maximum` */
    crowd_work *set_health_by_name; /* `current` of the last one */
    crowd_work *move;               /* loops over all, and returns how many it visited */
} crowd_library;

extern const crowd_library instar_crowd, entt_crowd;

enum {
    CROWD_HEALTH = 100,
};

/* `position += velocity * dt`, for every side that has its rows in arrays. */
void crowd_move_rows(bench_position *positions, const bench_velocity *velocities, size_t count);

#ifdef __cplusplus
}
#endif

#endif
