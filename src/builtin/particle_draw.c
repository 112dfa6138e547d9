/* Turns swarms and their emitters' sequences into the arrays that a host draws. */
#include "builtin/particles.h"

#include "core/keypoints.h"

#include <float.h>
#include <math.h>

/* An emitter's curves, side by side. A number's envelope follows its value. */
typedef enum lane {
    LANE_RED,
    LANE_GREEN,
    LANE_BLUE,
    LANE_ALPHA,
    LANE_SIZE,
    LANE_TRANSPARENCY = LANE_SIZE + 2,
    LANE_SQUASH = LANE_TRANSPARENCY + 2,
    LANE_COUNT = LANE_SQUASH + 4, /* two spare, so that the compiler takes four at a time */
} lane;

typedef struct emitter_curves {
    const curve *color, *size, *transparency, *squash;
} emitter_curves;

/* A stretch of a particle's life in which no curve has a keypoint, so that every lane is one
 * straight line. A swarm is in order of age, so most particles share their neighbour's stretch. */
typedef struct stretch {
    double start, end;
    float base[LANE_COUNT], slope[LANE_COUNT];
} stretch;

static const swarm *visible_swarm(const instar_engine *engine, const particle_system *system,
                                  uint32_t row) {
    const swarm *group = emitter_is_active(engine, system, row) ? swarm_at(system, row) : NULL;
    return group && group->particles.count > 0 ? group : NULL;
}

size_t instar_particle_count(const instar_engine *engine) {
    const particle_system *system = engine ? engine->modules[MODULE_PARTICLES].state : NULL;
    size_t count = 0;
    for (uint32_t row = 0; system && row < system->emitters->pool.links.count; row++) {
        const swarm *group = visible_swarm(engine, system, row);
        count += group ? group->particles.count : 0;
    }
    return count;
}

static const curve *curve_of(const sequence_table *table, const value_type *type,
                             instar_sequence stored) {
    return sequences_curve(table, sequences_or_default(table, type, stored));
}

static void set_lane(stretch *now, size_t index, double from, double to, double width,
                     double offset) {
    double slope = (to - from) / width;
    slope = fabs(slope) < FLT_MAX ? slope : 0;
    now->base[index] = (float)(from + slope * offset);
    now->slope[index] = (float)slope;
}

static void find_stretch(const emitter_curves *curves, double time, stretch *now) {
    const instar_keypoint *spans[] = {
        curve_span(curves->color, time),
        curve_span(curves->size, time),
        curve_span(curves->transparency, time),
        curve_span(curves->squash, time),
    };
    now->start = 0;
    now->end = 1;
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        now->start = spans[i][0].time > now->start ? spans[i][0].time : now->start;
        now->end = spans[i][1].time < now->end ? spans[i][1].time : now->end;
    }
    for (size_t i = 0, next = 0; i < COUNT_OF(spans); i++) {
        const instar_keypoint *span = spans[i];
        double width = span[1].time - span[0].time;
        double offset = now->start - span[0].time;
        for (size_t part = 0; part < (i == 0 ? LANE_SIZE : 1); part++) {
            set_lane(now, next++, span[0].value[part], span[1].value[part], width, offset);
        }
        if (i > 0) {
            set_lane(now, next++, span[0].envelope, span[1].envelope, width, offset);
        }
    }
}

static void sample(const emitter_curves *curves, stretch *now, double time,
                   float lanes[restrict LANE_COUNT]) {
    if (!(time >= now->start && time < now->end)) {
        find_stretch(curves, time, now);
    }
    float offset = (float)(time - now->start);
    for (size_t i = 0; i < LANE_COUNT; i++) {
        lanes[i] = now->base[i] + now->slope[i] * offset;
    }
}

static float varied(const float *lanes, lane index, const particle *each) {
    return lanes[index] + lanes[index + 1] * each->variance;
}

static void draw_swarm(particle_system *system, size_t first, const swarm *group,
                       const emitter_curves *curves) {
    instar_vec3 *restrict positions = system->positions.items + first;
    instar_color *restrict colors = system->colors.items + first;
    instar_vec2 *restrict sizes = system->sizes.items + first;
    const particle *particles = group->particles.items;
    stretch now = {0};
    float lanes[LANE_COUNT] = {0};
    for (size_t i = 0, count = group->particles.count; i < count; i++) {
        const particle *each = &particles[i];
        if (i == 0 || each->age != each[-1].age || each->life != each[-1].life) {
            sample(curves, &now, (double)each->age / each->life, lanes);
        }
        float opacity = 1 - varied(lanes, LANE_TRANSPARENCY, each);
        opacity = opacity > 0 ? opacity : 0;
        opacity = opacity < 1 ? opacity : 1;
        float size = varied(lanes, LANE_SIZE, each);
        size = size > 0 ? size : 0;
        float squash = varied(lanes, LANE_SQUASH, each);
        float longer = size * (1 + fabsf(squash));
        float shorter = size / (1 + fabsf(squash));
        positions[i] = each->position;
        colors[i] = (instar_color){lanes[LANE_RED], lanes[LANE_GREEN], lanes[LANE_BLUE],
                                   lanes[LANE_ALPHA] * opacity};
        sizes[i] = squash > 0 ? (instar_vec2){shorter, longer} : (instar_vec2){longer, shorter};
    }
}

static void draw_all(const instar_engine *engine, particle_system *system) {
    const sequence_table *table = &engine->sequences;
    const value_type *colors =
        value_type_find(table, instar_value_string(INSTAR_COLOR_SEQUENCE).as.text, NULL);
    const value_type *numbers =
        value_type_find(table, instar_value_string(INSTAR_NUMBER_SEQUENCE).as.text, NULL);
    const pool *emitters = &system->emitters->pool;
    size_t first = 0;
    system->batches.count = 0;
    for (uint32_t row = 0; row < emitters->links.count; row++) {
        const swarm *group = visible_swarm(engine, system, row);
        if (!group) {
            continue;
        }
        const instar_particle_emitter *emitter = emitter_at(system, row);
        emitter_curves curves = {
            curve_of(table, colors, emitter->color),
            curve_of(table, numbers, emitter->size),
            curve_of(table, numbers, emitter->transparency),
            curve_of(table, numbers, emitter->squash),
        };
        draw_swarm(system, first, group, &curves);
        system->batches.items[system->batches.count++] =
            (instar_particle_batch){.emitter = pool_handle_at(emitters, row),
                                    .first = first,
                                    .count = group->particles.count};
        first += group->particles.count;
    }
}

bool instar_particles_read(instar_engine *engine, instar_particles *particles) {
    static const char action[] = "read the particles";
    if (particles) {
        *particles = (instar_particles){0};
    }
    if (!engine_check_pointer(engine, particles, action, "particles") || !particles) {
        return false;
    }
    const instar_allocator *allocator = &engine->allocator;
    particle_system *system = engine->modules[MODULE_PARTICLES].state;
    size_t count = instar_particle_count(engine);
    if (count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(allocator, &system->positions, count) ||
        !ARRAY_RESERVE(allocator, &system->colors, count) ||
        !ARRAY_RESERVE(allocator, &system->sizes, count) ||
        !ARRAY_RESERVE(allocator, &system->batches, system->swarms.count)) {
        return engine_out_of_memory(engine, action);
    }
    draw_all(engine, system);
    *particles = (instar_particles){.count = count,
                                    .positions = system->positions.items,
                                    .colors = system->colors.items,
                                    .sizes = system->sizes.items,
                                    .batches = system->batches.items,
                                    .batch_count = system->batches.count};
    return true;
}
