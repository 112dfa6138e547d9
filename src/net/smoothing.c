/* Others' transforms are shown a little late, so that there is mostly a later one to move towards.
 */
#include "net/client.h"

#include "builtin/interpolation.h"

#include <instar/sim.h>

#include <math.h>

enum {
    MOST_SAMPLES = 12,
    MOMENTS_TO_JUMP = 120, /* when the clock is this far out */
};

/* The share of its error that the clock makes up in a second. */
static const double catching_up = 2;

typedef struct sample {
    double moment;
    instar_transform transform;
} sample;

/* Only an object that is on its way has one. */
typedef struct track {
    uint32_t count;
    sample samples[MOST_SAMPLES];
} track;

void smoothing_advance(instar_client *client, double seconds) {
    double tick_seconds = instar_engine_time(client->engine).tick_seconds;
    double delay =
        fmax(client->desc.interpolation_delay / tick_seconds, client->moments_per_update);
    double shown = client->shown_moment + seconds / tick_seconds;
    double error = client->server_moment - delay - shown;
    client->shown_moment =
        fabs(error) > MOMENTS_TO_JUMP || client->shown_moment <= 0
            ? shown + error
            : fmax(shown + error * fmin(seconds * catching_up, 1), client->shown_moment);
}

static bool is_same(const instar_transform *first, const instar_transform *second) {
    /* A change of any bit counts. */
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
    return memcmp(first, second, sizeof *first) == 0;
}

/* An object that was at rest set off just one update ago. */
static track *start_track(instar_client *client, const replica *copy,
                          const instar_transform *from) {
    track *path = memory_allocate(&client->engine->allocator, sizeof *path);
    if (path) {
        double start = (double)copy->moment - client->moments_per_update;
        path->count = 1;
        path->samples[0] = (sample){fmax(start, client->shown_moment), *from};
    }
    return path;
}

void smoothing_note(instar_client *client, replica *copy) {
    const replica_part *part = copy->shape.parts;
    const replica_part *end = part + copy->shape.part_count;
    while (part < end && part->type->local != client->transform) {
        part++;
    }
    component_place place =
        component_lookup(client->engine, part < end ? part->component : (instar_component){0});
    if (!place.type || replica_is_owned(copy) || copy->moment <= client->shown_moment) {
        memory_free(&client->engine->allocator, copy->track);
        copy->track = NULL;
        return;
    }
    const instar_transform *shown = (const void *)rows_at(&place.type->pool.rows, place.row);
    const instar_transform *latest = (const void *)replica_filled_copy(client, copy, part, shown);
    if (latest && !copy->track && !is_same(latest, shown)) {
        copy->track = start_track(client, copy, shown);
    }
    track *path = copy->track;
    if (latest && path) {
        while (path->count > 1 && (path->count == MOST_SAMPLES ||
                                   path->samples[path->count - 1].moment >= copy->moment)) {
            path->count--;
        }
        path->samples[path->count++] = (sample){copy->moment, *latest};
    }
}

void smoothing_drop_past(instar_client *client, replica *copy) {
    track *path = copy->track;
    uint32_t past = 0;
    while (path && past + 1 < path->count &&
           path->samples[past + 1].moment <= client->shown_moment) {
        past++;
    }
    if (path && past + 1 < path->count && !client->is_ending) {
        path->count -= past;
        memmove(path->samples, path->samples + past, path->count * sizeof(sample));
    } else {
        memory_free(&client->engine->allocator, path);
        copy->track = NULL;
    }
}

void smoothing_blend(const instar_client *client, const replica *copy,
                     instar_transform *transform) {
    const sample *from = &copy->track->samples[0];
    const sample *to = from + 1;
    double share = (client->shown_moment - from->moment) / fmax(to->moment - from->moment, 1e-6);
    *transform = transform_blend(&from->transform, &to->transform, (float)fmin(fmax(share, 0), 1));
}
