#include "plain_particles.h"

#include "report.h"

#include "base/hash.h"

#include <math.h>
#include <stdlib.h>

static const float pi = 3.14159265F;
static const float tick_seconds = 1.0F / PLAIN_TICKS_PER_SECOND;

typedef struct plain_particle {
    instar_vec3 position;
    uint32_t age;
    instar_vec3 velocity;
    uint32_t life;
    float variance;
} plain_particle;

typedef struct plain_emitter {
    const plain_effect *effect;
    instar_vec3 position;
    instar_vec3 axes[3];
    float owed;
    uint64_t random;
    plain_particle *particles;
    size_t count;
} plain_emitter;

struct plain_particles {
    plain_emitter *emitters;
    size_t emitter_count;
    plain_particle *storage;
    instar_vec3 *positions;
    instar_color *colors;
    instar_vec2 *sizes;
};

plain_particles *plain_particles_create(const plain_effect *effect, size_t emitter_count) {
    size_t each = (size_t)(effect->rate * tick_seconds * (float)effect->life) + 2;
    size_t total = each * emitter_count;
    plain_particles *game = malloc(sizeof *game);
    bench_require(game, "allocating the particles");
    *game = (plain_particles){
        calloc(emitter_count, sizeof *game->emitters), emitter_count,
        calloc(total, sizeof *game->storage),          calloc(total, sizeof *game->positions),
        calloc(total, sizeof *game->colors),           calloc(total, sizeof *game->sizes)};
    bench_require(game->emitters && game->storage && game->positions && game->colors && game->sizes,
                  "allocating the particles");
    for (size_t i = 0; i < emitter_count; i++) {
        game->emitters[i] = (plain_emitter){.effect = effect,
                                            .position = {(float)i, 0, 0},
                                            .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                            .random = hash_mix(i),
                                            .particles = game->storage + i * each};
    }
    return game;
}

void plain_particles_destroy(plain_particles *game) {
    free(game->emitters);
    free(game->storage);
    free(game->positions);
    free(game->colors);
    free(game->sizes);
    free(game);
}

static float next_unit(plain_emitter *emitter) {
    return (float)(hash_mix(emitter->random++) >> 40) * 0x1p-24F;
}

static instar_vec3 add_scaled(instar_vec3 base, instar_vec3 step, float scale) {
    return (instar_vec3){base.x + step.x * scale, base.y + step.y * scale, base.z + step.z * scale};
}

static void move(plain_emitter *emitter) {
    instar_vec3 acceleration = emitter->effect->acceleration;
    plain_particle *particles = emitter->particles;
    size_t kept = 0;
    for (size_t i = 0, count = emitter->count; i < count; i++) {
        plain_particle each = particles[i];
        if (++each.age < each.life) {
            each.velocity = add_scaled(each.velocity, acceleration, tick_seconds);
            each.position = add_scaled(each.position, each.velocity, tick_seconds);
            particles[kept++] = each;
        }
    }
    emitter->count = kept;
}

static void emit(plain_emitter *emitter) {
    const plain_effect *effect = emitter->effect;
    emitter->owed += effect->rate / PLAIN_TICKS_PER_SECOND;
    int due = (int)emitter->owed;
    emitter->owed -= (float)due;
    float cap = due > 0 ? 1 - cosf(effect->spread * pi / 360) : 0;
    for (int i = 0; i < due; i++) {
        float up = 1 - next_unit(emitter) * cap;
        float out = sqrtf(1 - up * up) * effect->speed;
        float turn = next_unit(emitter) * 2 * pi;
        instar_vec3 velocity = add_scaled((instar_vec3){0}, emitter->axes[1], up * effect->speed);
        velocity = add_scaled(velocity, emitter->axes[0], out * cosf(turn));
        velocity = add_scaled(velocity, emitter->axes[2], out * sinf(turn));
        emitter->particles[emitter->count++] = (plain_particle){
            emitter->position, 0, velocity, effect->life, 2 * next_unit(emitter) - 1};
    }
}

void plain_particles_tick(plain_particles *game) {
    for (size_t i = 0; i < game->emitter_count; i++) {
        move(&game->emitters[i]);
        emit(&game->emitters[i]);
    }
}

static instar_vec4 sample(const plain_curve *curve, float time) {
    size_t span = 0;
    while (span + 2 < PLAIN_KEYPOINTS && curve->times[span + 1] <= time) {
        span++;
    }
    const float *from = curve->values[span];
    const float *to = curve->values[span + 1];
    float share = (time - curve->times[span]) / (curve->times[span + 1] - curve->times[span]);
    return (instar_vec4){from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share,
                         from[2] + (to[2] - from[2]) * share, from[3] + (to[3] - from[3]) * share};
}

static float not_negative(float number) {
    return number > 0 ? number : 0;
}

static void draw(plain_particles *game, const plain_emitter *emitter, size_t first) {
    const plain_effect *effect = emitter->effect;
    instar_vec4 color = {0};
    instar_vec4 size = {0};
    instar_vec4 fade = {0};
    instar_vec4 squash = {0};
    for (size_t i = 0; i < emitter->count; i++) {
        const plain_particle *each = &emitter->particles[i];
        if (i == 0 || each->age != each[-1].age || each->life != each[-1].life) {
            float time = (float)each->age / (float)each->life;
            color = sample(&effect->color, time);
            size = sample(&effect->size, time);
            fade = sample(&effect->transparency, time);
            squash = sample(&effect->squash, time);
        }
        float alpha = not_negative(1 - not_negative(fade.x + fade.y * each->variance));
        float width = not_negative(size.x + size.y * each->variance);
        float bias = squash.x + squash.y * each->variance;
        float longer = width * (1 + fabsf(bias));
        float shorter = width / (1 + fabsf(bias));
        game->positions[first + i] = each->position;
        game->colors[first + i] = (instar_color){color.x, color.y, color.z, color.w * alpha};
        game->sizes[first + i] =
            bias > 0 ? (instar_vec2){shorter, longer} : (instar_vec2){longer, shorter};
    }
}

size_t plain_particles_draw(plain_particles *game) {
    size_t count = 0;
    for (size_t i = 0; i < game->emitter_count; i++) {
        draw(game, &game->emitters[i], count);
        count += game->emitters[i].count;
    }
    return count;
}
