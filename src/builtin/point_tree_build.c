/* Building a tree, or a part of one, from a list of points. */
#include "builtin/point_tree.h"

#include "base/hash.h"
#include "core/handle.h"

#include <math.h>

enum {
    MOST_IN_A_NEW_LEAF = LEAF_CAPACITY * 3 / 4,
    SAMPLE_SIZE = 9,
};

tree_bounds tree_bounds_of(const tree_point *points, size_t count) {
    tree_bounds bounds = {
        {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, NO_REACH, NO_INDEX};
    for (const tree_point *point = points; point < points + count; point++) {
        const float *at = point->at;
        tree_bounds own = {
            {at[0], at[1], at[2]}, {at[0], at[1], at[2]}, point->reach, point->object};
        tree_bounds_merge(&bounds, &own);
    }
    return bounds;
}

/* The width of the middle half of a sample, which a few far outliers do not sway. */
static double spread_along(const tree_point *points, size_t count, size_t axis) {
    float sample[SAMPLE_SIZE];
    for (size_t taken = 0; taken < SAMPLE_SIZE; taken++) {
        float value = points[taken * count / SAMPLE_SIZE].at[axis];
        size_t place = taken;
        for (; place > 0 && sample[place - 1] > value; place--) {
            sample[place] = sample[place - 1];
        }
        sample[place] = value;
    }
    return (double)sample[SAMPLE_SIZE * 3 / 4] - sample[SAMPLE_SIZE / 4];
}

static uint8_t widest_axis(const tree_point *points, size_t count) {
    double widths[3];
    for (size_t axis = 0; axis < 3; axis++) {
        widths[axis] = spread_along(points, count, axis);
    }
    if (widths[0] + widths[1] + widths[2] == 0) {
        tree_bounds bounds = tree_bounds_of(points, count);
        for (size_t axis = 0; axis < 3; axis++) {
            widths[axis] = (double)bounds.high[axis] - bounds.low[axis];
        }
    }
    uint8_t widest = widths[1] > widths[0];
    return widths[2] > widths[widest] ? 2 : widest;
}

static void swap_points(tree_point *first, tree_point *second) {
    tree_point spare = *first;
    *first = *second;
    *second = spare;
}

/* Puts the median in the middle, with the lesser points before it. */
static void split_at_median(tree_point *points, size_t count, size_t axis) {
    size_t low = 0;
    size_t high = count - 1;
    while (low < high) {
        swap_points(&points[low + hash_mix(low * count + high) % (high - low + 1)], &points[high]);
        tree_point pivot = points[high];
        size_t lesser = low;
        for (size_t i = low; i < high; i++) {
            /* Swapping every time spares a branch that cannot be predicted. */
            bool is_lesser = point_is_before(&points[i], axis, pivot.at[axis], pivot.object);
            swap_points(&points[i], &points[lesser]);
            lesser += is_lesser;
        }
        swap_points(&points[lesser], &points[high]);
        if (lesser == count / 2) {
            return;
        }
        if (lesser < count / 2) {
            low = lesser + 1;
        } else {
            high = lesser - 1;
        }
    }
}

static bool fill_leaf(const instar_allocator *allocator, point_tree *tree, uint32_t index,
                      const tree_point *points) {
    uint32_t bucket = tree->free_bucket;
    if (bucket != NO_INDEX) {
        tree->free_bucket = tree->buckets.items[bucket].next_free;
    } else if (ARRAY_RESERVE(allocator, &tree->buckets, tree->buckets.count + 1)) {
        bucket = (uint32_t)tree->buckets.count++;
    } else {
        return false;
    }
    tree_node *node = &tree->nodes.items[index];
    node->below = bucket;
    node->bounds = tree_bounds_of(points, node->count);
    for (uint32_t place = 0; place < node->count; place++) {
        point_tree_seat(tree, index, place, points[place]);
    }
    return true;
}

static uint32_t take_pair(const instar_allocator *allocator, point_tree *tree) {
    uint32_t pair = tree->free_pair;
    if (pair != NO_INDEX) {
        tree->free_pair = tree->nodes.items[pair].below;
    } else if (ARRAY_RESERVE(allocator, &tree->nodes, tree->nodes.count + 2)) {
        pair = (uint32_t)tree->nodes.count;
        tree->nodes.count += 2;
    }
    return pair;
}

static bool build_node(const instar_allocator *allocator, point_tree *tree, uint32_t index,
                       uint32_t parent, tree_point *points, uint32_t count) {
    tree_node node = {.count = count, .parent = parent, .is_leaf = count <= MOST_IN_A_NEW_LEAF};
    if (node.is_leaf) {
        tree->nodes.items[index] = node;
        return fill_leaf(allocator, tree, index, points);
    }
    uint32_t half = count / 2;
    node.axis = widest_axis(points, count);
    split_at_median(points, count, node.axis);
    node.split = points[half].at[node.axis];
    node.split_object = points[half].object;
    node.below = take_pair(allocator, tree);
    if (node.below == NO_INDEX || !build_node(allocator, tree, node.below, index, points, half) ||
        !build_node(allocator, tree, node.below + 1, index, points + half, count - half)) {
        return false;
    }
    node.bounds = tree->nodes.items[node.below].bounds;
    tree_bounds_merge(&node.bounds, &tree->nodes.items[node.below + 1].bounds);
    tree->nodes.items[index] = node;
    return true;
}

static bool build_pending(const instar_allocator *allocator, point_tree *tree, uint32_t index,
                          uint32_t parent) {
    uint32_t count = (uint32_t)tree->pending.count;
    tree->pending.count = 0;
    tree->has_changed = index != TREE_ROOT;
    return build_node(allocator, tree, index, parent, tree->pending.items, count);
}

bool point_tree_build(const instar_allocator *allocator, point_tree *tree) {
    tree->free_pair = tree->free_bucket = NO_INDEX;
    tree->nodes.count = tree->buckets.count = 0;
    for (size_t object = 0; object < tree->seats.count; object++) {
        tree->seats.items[object].leaf = 0;
    }
    return ARRAY_RESERVE(allocator, &tree->pending, 1) &&
           ARRAY_EXTEND(allocator, &tree->nodes, 1) &&
           build_pending(allocator, tree, TREE_ROOT, NO_INDEX);
}

/* Moves the points below a node to `pending`, and frees what held them. */
static void dismantle(point_tree *tree, uint32_t index) {
    const tree_node *node = &tree->nodes.items[index];
    if (node->is_leaf) {
        tree_bucket *bucket = &tree->buckets.items[node->below];
        memcpy(tree->pending.items + tree->pending.count, bucket->points,
               node->count * sizeof(tree_point));
        tree->pending.count += node->count;
        bucket->next_free = tree->free_bucket;
        tree->free_bucket = node->below;
        return;
    }
    dismantle(tree, node->below);
    dismantle(tree, node->below + 1);
    tree->nodes.items[node->below].below = tree->free_pair;
    tree->free_pair = node->below;
}

bool point_tree_rebuild(const instar_allocator *allocator, point_tree *tree, uint32_t node) {
    if (!ARRAY_RESERVE(allocator, &tree->pending, tree->nodes.items[node].count)) {
        return false;
    }
    dismantle(tree, node);
    return node == TREE_ROOT ? point_tree_build(allocator, tree)
                             : build_pending(allocator, tree, node, tree->nodes.items[node].parent);
}
