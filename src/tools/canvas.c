#include "tools/canvas.h"

#include "base/array.h"
#include "base/number_text.h"

#include <math.h>
#include <png.h>

/* A figure that is smaller still shows, as a dot or a line. */
#define LEAST_HALF_SIDE_PIXELS 0.75

enum {
    FULL_WEIGHT = 256,
    LEAST_GRID_PIXELS = 48,
    MAX_GRID_LINES = 64,
    GLYPH_WIDTH = 3,
    GLYPH_HEIGHT = 5,
    GLYPH_ZOOM = 2,
    GLYPH_ADVANCE = (GLYPH_WIDTH + 1) * GLYPH_ZOOM,
    LABEL_MARGIN = 4,
};

static const instar_color background = {0.09F, 0.10F, 0.13F, 1};
static const instar_color grid_color = {1, 1, 1, 0.07F};
static const instar_color axis_color = {1, 1, 1, 0.22F};
static const instar_color label_color = {1, 1, 1, 0.5F};

/* The right and the bottom are outside. */
typedef struct area {
    int left, top, right, bottom;
} area;

static double clamp(double number, double least, double most) {
    return number > least ? (number < most ? number : most) : least;
}

static area area_within(const canvas *picture, double left, double top, double width,
                        double height) {
    return (area){(int)clamp(floor(left), 0, picture->width),
                  (int)clamp(floor(top), 0, picture->height),
                  (int)clamp(ceil(left + width), 0, picture->width),
                  (int)clamp(ceil(top + height), 0, picture->height)};
}

/* A colour, ready for painting. */
typedef struct ink {
    unsigned parts[CANVAS_CHANNELS];
    double weight; /* up to FULL_WEIGHT */
} ink;

static ink ink_of(instar_color color) {
    const float parts[CANVAS_CHANNELS] = {color.r, color.g, color.b};
    ink made = {.weight = clamp(color.a, 0, 1) * FULL_WEIGHT};
    for (size_t i = 0; i < CANVAS_CHANNELS; i++) {
        made.parts[i] = (unsigned)lrint(clamp(parts[i], 0, 1) * UINT8_MAX);
    }
    return made;
}

static void blend(canvas *picture, int x, int y, const ink *color, double coverage) {
    uint8_t *pixel =
        picture->pixels + ((size_t)y * (size_t)picture->width + (size_t)x) * CANVAS_CHANNELS;
    unsigned weight = (unsigned)(color->weight * coverage);
    for (size_t i = 0; i < CANVAS_CHANNELS; i++) {
        unsigned mixed = pixel[i] * (FULL_WEIGHT - weight) + color->parts[i] * weight;
        pixel[i] = (uint8_t)((mixed + FULL_WEIGHT / 2) / FULL_WEIGHT);
    }
}

static void fill(canvas *picture, area box, instar_color color) {
    const ink paint = ink_of(color);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            blend(picture, x, y, &paint, 1);
        }
    }
}

flat_vector canvas_pixel_of(const canvas *picture, flat_vector point) {
    return (flat_vector){picture->width / 2.0 + (point.x - picture->centre.x) * picture->scale,
                         picture->height / 2.0 - (point.y - picture->centre.y) * picture->scale};
}

static void paint_number(canvas *picture, double left, double top, double number) {
    static const char characters[] = "0123456789-.e+";
    /* An octal digit for each row, from the top. */
    static const unsigned glyphs[] = {075557, 026227, 071747, 071717, 055711, 074717, 074757,
                                      071111, 075757, 075717, 000700, 000002, 003763, 002720};
    char text[NUMBER_TEXT_SIZE];
    size_t length = number_format_float((float)clamp(number, -1e38, 1e38), text);
    /* A number that the edge cut short would read as another. */
    if (left + (double)(length * GLYPH_ADVANCE) > picture->width) {
        return;
    }
    for (size_t i = 0; i < length; i++) {
        unsigned glyph = glyphs[strchr(characters, text[i]) - characters];
        for (int dot = 0; dot < GLYPH_WIDTH * GLYPH_HEIGHT; dot++) {
            int x = (int)i * GLYPH_ADVANCE + dot % GLYPH_WIDTH * GLYPH_ZOOM;
            int y = dot / GLYPH_WIDTH * GLYPH_ZOOM;
            if (glyph >> (GLYPH_WIDTH * GLYPH_HEIGHT - 1 - dot) & 1) {
                fill(picture, area_within(picture, left + x, top + y, GLYPH_ZOOM, GLYPH_ZOOM),
                     label_color);
            }
        }
    }
}

/* One, two or five times a power of ten. */
static double grid_step(const canvas *picture) {
    double least =
        fmax(LEAST_GRID_PIXELS, fmax(picture->width, picture->height) / 16) / picture->scale;
    double power = pow(10, floor(log10(least)));
    double share = least / power;
    return power * (share > 5 ? 10 : (share > 2 ? 5 : 2));
}

double canvas_paint_grid(canvas *picture) {
    fill(picture, (area){0, 0, picture->width, picture->height}, background);
    double step = grid_step(picture);
    double first_x = ceil((picture->centre.x - picture->width / 2.0 / picture->scale) / step);
    double first_y = ceil((picture->centre.y - picture->height / 2.0 / picture->scale) / step);
    double foot = picture->height - LABEL_MARGIN - GLYPH_HEIGHT * GLYPH_ZOOM;
    for (int i = 0; i < MAX_GRID_LINES; i++) {
        flat_vector point = {(first_x + i) * step, (first_y + i) * step};
        flat_vector at = canvas_pixel_of(picture, point);
        at = (flat_vector){floor(at.x), floor(at.y)};
        fill(picture, area_within(picture, at.x, 0, 1, picture->height),
             point.x == 0 ? axis_color : grid_color);
        fill(picture, area_within(picture, 0, at.y, picture->width, 1),
             point.y == 0 ? axis_color : grid_color);
        paint_number(picture, at.x + LABEL_MARGIN, foot, point.x);
        if (at.y >= 0 && at.y < foot - GLYPH_HEIGHT * GLYPH_ZOOM - LABEL_MARGIN) {
            paint_number(picture, LABEL_MARGIN, at.y + LABEL_MARGIN, point.y);
        }
    }
    return step;
}

flat_vector figure_reach(const figure *shape) {
    const flat_vector *sides = shape->half_sides;
    return (flat_vector){fabs(sides[0].x) + fabs(sides[1].x), fabs(sides[0].y) + fabs(sides[1].y)};
}

/* The same figure, measured in pixels. */
static figure project(const canvas *picture, const figure *shape) {
    figure seen = *shape;
    seen.centre = canvas_pixel_of(picture, shape->centre);
    for (size_t i = 0; i < 2; i++) {
        flat_vector side = {shape->half_sides[i].x * picture->scale,
                            -shape->half_sides[i].y * picture->scale};
        double length = hypot(side.x, side.y);
        double growth = length > 0 ? fmax(1, LEAST_HALF_SIDE_PIXELS / length) : 0;
        seen.half_sides[i] = (flat_vector){side.x * growth, side.y * growth};
    }
    return seen;
}

static area area_of(const canvas *picture, const figure *seen) {
    flat_vector reach = figure_reach(seen);
    return area_within(picture, seen->centre.x - reach.x - 1, seen->centre.y - reach.y - 1,
                       2 * reach.x + 2, 2 * reach.y + 2);
}

size_t canvas_cost(const canvas *picture, const figure *shape) {
    figure seen = project(picture, shape);
    area box = area_of(picture, &seen);
    return (size_t)(box.right - box.left) * (size_t)(box.bottom - box.top);
}

/* An edge is smoothed by how far each pixel's middle lies inside it. */
void canvas_paint(canvas *picture, const figure *shape) {
    figure seen = project(picture, shape);
    const flat_vector *sides = seen.half_sides;
    double determinant = sides[0].x * sides[1].y - sides[0].y * sides[1].x;
    if (!isnormal(determinant)) {
        return;
    }
    /* In the figure's own u and v, it reaches from -1 to 1. */
    const flat_vector to_u = {sides[1].y / determinant, -sides[1].x / determinant};
    const flat_vector to_v = {-sides[0].y / determinant, sides[0].x / determinant};
    const flat_vector pixels = {1 / hypot(to_u.x, to_u.y), 1 / hypot(to_v.x, to_v.y)};
    const double radius = fmin(pixels.x, pixels.y);
    const ink paint = ink_of(seen.color);
    area box = area_of(picture, &seen);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            flat_vector offset = {x + 0.5 - seen.centre.x, y + 0.5 - seen.centre.y};
            double u = offset.x * to_u.x + offset.y * to_u.y;
            double v = offset.x * to_v.x + offset.y * to_v.y;
            double coverage = seen.is_box ? clamp(0.5 + (1 - fabs(u)) * pixels.x, 0, 1) *
                                                clamp(0.5 + (1 - fabs(v)) * pixels.y, 0, 1)
                                          : clamp(0.5 + (1 - sqrt(u * u + v * v)) * radius, 0, 1);
            if (coverage > 0) {
                blend(picture, x, y, &paint, coverage);
            }
        }
    }
}

bool canvas_encode(const canvas *picture, text_buffer *png) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = memory_allocate(png->allocator, size);
    bool is_written =
        bytes && png_image_write_to_memory(&image, bytes, &size, 0, picture->pixels, 0, NULL);
    text_buffer_clear(png);
    if (is_written) {
        text_append_bytes(png, bytes, size);
    }
    memory_free(png->allocator, bytes);
    return is_written && !png->failed;
}
