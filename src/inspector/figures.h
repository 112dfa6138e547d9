/* The objects within a rectangle of the world, as the viewport draws them. */
#ifndef INSTAR_INSPECTOR_FIGURES_H
#define INSTAR_INSPECTOR_FIGURES_H

#include "builtin/placement.h"

enum {
    MAX_FIGURES = 8192, /* of more, an even sample is kept */
};

typedef struct window {
    double left, right, bottom, top;
} window;

typedef enum figure_kind {
    FIGURE_CIRCLE,
    FIGURE_BOX,
    FIGURE_MARKER, /* a Transform without a Shape */
} figure_kind;

typedef struct figure {
    float x, y, z;
    float half_sides[2][2]; /* a circle's lie along the axes */
    uint32_t color;
    uint32_t kind;
    uint32_t handle_low, handle_high;
} figure;

/* A zeroed one is empty. */
typedef struct figure_list {
    ARRAY(figure) found; /* in the order of the hierarchy */
    window window;
    bool has_markers;
    uint32_t in_sight;
    size_t ancestor_count; /* how many placements figures_follow has to work out, at most */
} figure_list;

/* Looks at every active object. False if there is no memory. */
bool figures_search(figure_list *list, instar_engine *engine, const window *sight,
                    bool has_markers);

/* Brings the figures up to date, and drops those whose objects are gone. */
void figures_follow(figure_list *list, instar_engine *engine);

void figures_free(const instar_allocator *allocator, figure_list *list);

/* False if the object is dead or has no Transform. */
bool figure_of_object(instar_engine *engine, instar_object object, figure *made);

/* That of a built-in type. */
const pool *pool_named(const instar_engine *engine, const char *name);

/* Red, green, blue and alpha, from the high byte down. */
uint32_t color_pack(instar_color color);

/* False for what is not a number. */
static inline bool window_shows(const window *sight, instar_vec3 centre, double reach) {
    return centre.x + reach >= sight->left && centre.x - reach <= sight->right &&
           centre.y + reach >= sight->bottom && centre.y - reach <= sight->top;
}

static inline bool window_equal(const window *first, const window *second) {
    return first->left == second->left && first->right == second->right &&
           first->bottom == second->bottom && first->top == second->top;
}

#endif
