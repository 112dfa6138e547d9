/* A k-d tree of moving points. It splits at medians, so it has no cell size and no scale, and it
 * rebuilds any part that loses its balance. A split only guides insertion: searches go by the
 * bounds, which always hold all that is below them. */
#ifndef INSTAR_BUILTIN_POINT_TREE_H
#define INSTAR_BUILTIN_POINT_TREE_H

#include "base/array.h"
#include "base/prefetch.h"

enum {
    LEAF_CAPACITY = 24,
    TREE_ROOT = 0,
    /* No child holds over three quarters of its parent, and there are under 2^25 points. */
    MOST_TREE_DEPTH = 64,
};

#define NO_REACH (-1.0F)

typedef struct tree_point {
    float at[3]; /* finite */
    float reach; /* how far its shape extends, or NO_REACH */
    uint32_t object;
    uint32_t stamp; /* the object's, which spares a search the look at its record */
} tree_point;

typedef struct tree_bounds {
    float low[3], high[3];
    float reach;           /* the greatest */
    uint32_t least_object; /* settles ties without a look at every point */
} tree_bounds;

typedef struct tree_node {
    tree_bounds bounds;
    uint32_t count;
    uint32_t parent;
    uint32_t below; /* the first of two adjacent children, or a leaf's bucket */
    bool is_leaf;
    uint8_t axis;
    float split; /* points before (split, split_object) go to the first child */
    uint32_t split_object;
} tree_node;

typedef union tree_bucket {
    tree_point points[LEAF_CAPACITY];
    uint32_t next_free;
} tree_bucket;

/* Where an object's point is. */
typedef struct tree_seat {
    uint32_t leaf; /* plus one; zero if it has no point */
    uint32_t bucket, place;
} tree_seat;

/* Zeroed, it is unbuilt. After any failure it has to be built anew. */
typedef struct point_tree {
    ARRAY(tree_node) nodes;
    ARRAY(tree_bucket) buckets;
    ARRAY(tree_seat) seats;    /* by object */
    ARRAY(tree_point) pending; /* the points of the part that is being built */
    uint32_t free_pair, free_bucket;
    bool has_changed; /* since it was built as a whole */
} point_tree;

void point_tree_free(const instar_allocator *allocator, point_tree *tree);

/* Makes room for the objects below this index. */
bool point_tree_reserve(const instar_allocator *allocator, point_tree *tree, size_t objects);

/* Replaces the contents with the points in `pending`. */
bool point_tree_build(const instar_allocator *allocator, point_tree *tree);

/* Builds a node anew from the points below it. */
bool point_tree_rebuild(const instar_allocator *allocator, point_tree *tree, uint32_t node);

/* Adds the object's point, or moves it. */
bool point_tree_put(const instar_allocator *allocator, point_tree *tree, tree_point point);
bool point_tree_remove(const instar_allocator *allocator, point_tree *tree, uint32_t object);

/* Stores a point at this place in a leaf. */
void point_tree_seat(point_tree *tree, uint32_t leaf, uint32_t place, tree_point point);

/* A hint that the object will soon be put. */
void point_tree_expect(const point_tree *tree, size_t object);

tree_bounds tree_bounds_of(const tree_point *points, size_t count);

static inline void tree_bounds_merge(tree_bounds *bounds, const tree_bounds *other) {
    for (size_t axis = 0; axis < 3; axis++) {
        float low = other->low[axis];
        float high = other->high[axis];
        bounds->low[axis] = low < bounds->low[axis] ? low : bounds->low[axis];
        bounds->high[axis] = high > bounds->high[axis] ? high : bounds->high[axis];
    }
    bounds->reach = other->reach > bounds->reach ? other->reach : bounds->reach;
    bounds->least_object =
        other->least_object < bounds->least_object ? other->least_object : bounds->least_object;
}

/* The object breaks ties, so that even points in one place can be split in half. */
static inline bool point_is_before(const tree_point *point, size_t axis, float split,
                                   uint32_t split_object) {
    return point->at[axis] != split ? point->at[axis] < split : point->object < split_object;
}

#endif
