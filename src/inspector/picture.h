/* What the viewport draws, as bytes in this machine's order, which is the browser's too: a header,
 * the figures, the selected object's figure if there is one, and the particles. */
#ifndef INSTAR_INSPECTOR_PICTURE_H
#define INSTAR_INSPECTOR_PICTURE_H

#include "base/text_buffer.h"
#include "inspector/figures.h"

enum {
    PICTURE_MAX_PARTICLES = 4096,
    SMALL_WORLD = 8192, /* objects; such a world is searched for each picture */
};

typedef struct picture_header {
    uint32_t figure_count, particle_count;
    uint32_t in_sight; /* how many figures there would be without the limit */
    uint32_t has_selected;
} picture_header;

typedef struct picture_particle {
    float x, y, width, height;
    uint32_t color;
} picture_particle;

typedef struct picture_request {
    window window;
    instar_object selected;
    bool has_markers;
    bool is_playing;
} picture_request;

/* A zeroed one is ready. */
typedef struct picture_source {
    figure_list figures;
    double next_search_at; /* by platform_clock */
    bool has_searched_in_play;
} picture_source;

/* Returns the seconds of work that the page is to pace itself by. */
double picture_write(picture_source *source, instar_engine *engine, const picture_request *request,
                     text_buffer *bytes);

void picture_source_free(const instar_allocator *allocator, picture_source *source);

#endif
