/* A picture of the x-y plane, with y upwards, and flat figures painted on it. */
#ifndef INSTAR_TOOLS_CANVAS_H
#define INSTAR_TOOLS_CANVAS_H

#include "base/text_buffer.h"
#include "builtin/outline.h"

enum {
    CANVAS_CHANNELS = 3,
};

typedef struct canvas {
    int width, height;
    uint8_t *pixels; /* red, green and blue, row by row from the top */
    flat_vector centre;
    double scale; /* pixels in a unit */
} canvas;

/* A parallelogram in the world, or the ellipse within it. */
typedef struct figure {
    flat_vector centre, half_sides[2];
    instar_color color;
    float z;
    uint32_t order; /* among those with the same z */
    bool is_box;
} figure;

/* From the top left corner. */
flat_vector canvas_pixel_of(const canvas *picture, flat_vector point);

/* Half the width and half the height of what holds it. */
flat_vector figure_reach(const figure *shape);

/* Paints the background and a numbered grid, and returns the units between its lines. */
double canvas_paint_grid(canvas *picture);

/* How many pixels painting it would touch. */
size_t canvas_cost(const canvas *picture, const figure *shape);

void canvas_paint(canvas *picture, const figure *shape);

/* Replaces what `png` holds. False if there is no memory. */
bool canvas_encode(const canvas *picture, text_buffer *png);

#endif
