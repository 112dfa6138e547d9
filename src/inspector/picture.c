/* Looking at every object of a large world costs far more than drawing those in sight. So while the
 * game plays, most pictures only move the figures that the latest search found, and an object that
 * comes into sight appears with the next search. */
#include "inspector/picture.h"

#include "base/platform.h"

#include <instar/particles.h>

#include <math.h>

#define SEARCH_SHARE 0.001 /* of the host's time */
#define LONGEST_SEARCH_GAP_SECONDS 2.0

static bool needs_search(const picture_source *source, const instar_engine *engine,
                         const picture_request *request) {
    const figure_list *found = &source->figures;
    size_t objects = engine->objects.live_count;
    return !request->is_playing || !source->has_searched_in_play || objects <= SMALL_WORLD ||
           found->ancestor_count >= objects || found->has_markers != request->has_markers ||
           !window_equal(&found->window, &request->window);
}

/* Past the limit it takes every second or third, and so on. */
static uint32_t append_particles(instar_engine *engine, const window *sight, text_buffer *bytes) {
    instar_particles all;
    bytes->failed |= !instar_particles_read(engine, &all);
    size_t in_sight = 0;
    for (size_t i = 0; i < all.count; i++) {
        in_sight += window_shows(sight, all.positions[i], all.sizes[i].x + all.sizes[i].y);
    }
    size_t stride = 1 + (in_sight > 0 ? in_sight - 1 : 0) / PICTURE_MAX_PARTICLES;
    uint32_t count = 0;
    for (size_t i = 0, seen = 0; i < all.count; i++) {
        instar_vec2 size = all.sizes[i];
        if (window_shows(sight, all.positions[i], size.x + size.y) && seen++ % stride == 0) {
            picture_particle drawn = {all.positions[i].x, all.positions[i].y, size.x, size.y,
                                      color_pack(all.colors[i])};
            text_append_bytes(bytes, (const char *)&drawn, sizeof drawn);
            count++;
        }
    }
    return count;
}

static void append_picture(const figure_list *figures, instar_engine *engine,
                           const picture_request *request, text_buffer *bytes) {
    picture_header header = {.figure_count = (uint32_t)figures->found.count,
                             .in_sight = figures->in_sight};
    text_append_bytes(bytes, (const char *)&header, sizeof header);
    if (header.figure_count > 0) {
        text_append_bytes(bytes, (const char *)figures->found.items,
                          figures->found.count * sizeof(figure));
    }
    figure selected;
    if (figure_of_object(engine, request->selected, &selected)) {
        header.has_selected = 1;
        text_append_bytes(bytes, (const char *)&selected, sizeof selected);
    }
    header.particle_count = append_particles(engine, &request->window, bytes);
    if (!bytes->failed) {
        memcpy(bytes->data, &header, sizeof header);
    }
}

double picture_write(picture_source *source, instar_engine *engine, const picture_request *request,
                     text_buffer *bytes) {
    double began = platform_clock();
    bool is_needed = needs_search(source, engine, request);
    if (is_needed || began >= source->next_search_at) {
        bool is_found =
            figures_search(&source->figures, engine, &request->window, request->has_markers);
        double now = platform_clock();
        source->next_search_at =
            now + fmin((now - began) / SEARCH_SHARE, LONGEST_SEARCH_GAP_SECONDS);
        source->has_searched_in_play = is_found && request->is_playing;
        bytes->failed |= !is_found;
        began = is_needed ? began : now; /* a search that is due has a share of its own */
    } else {
        figures_follow(&source->figures, engine);
    }
    append_picture(&source->figures, engine, request, bytes);
    return platform_clock() - began;
}

void picture_source_free(const instar_allocator *allocator, picture_source *source) {
    figures_free(allocator, &source->figures);
}
