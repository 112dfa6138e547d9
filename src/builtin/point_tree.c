/* Keeping a tree right and in balance while its points come, go and move. */
#include "builtin/point_tree.h"

#include "core/handle.h"

enum {
    FEWEST_IN_A_BRANCH = LEAF_CAPACITY / 2,
};

void point_tree_free(const instar_allocator *allocator, point_tree *tree) {
    ARRAY_FREE(allocator, &tree->nodes);
    ARRAY_FREE(allocator, &tree->buckets);
    ARRAY_FREE(allocator, &tree->seats);
    ARRAY_FREE(allocator, &tree->pending);
}

bool point_tree_reserve(const instar_allocator *allocator, point_tree *tree, size_t objects) {
    return ARRAY_EXTEND(allocator, &tree->seats, objects);
}

static tree_point *points_of(const point_tree *tree, uint32_t leaf) {
    return tree->buckets.items[tree->nodes.items[leaf].below].points;
}

static tree_point *point_in(const point_tree *tree, tree_seat seat) {
    return &tree->buckets.items[seat.bucket].points[seat.place];
}

void point_tree_seat(point_tree *tree, uint32_t leaf, uint32_t place, tree_point point) {
    tree_seat seat = {leaf + 1, tree->nodes.items[leaf].below, place};
    tree->seats.items[point.object] = seat;
    *point_in(tree, seat) = point;
}

void point_tree_expect(const point_tree *tree, size_t object) {
    if (object < tree->seats.count && tree->seats.items[object].leaf != 0) {
        tree_seat seat = tree->seats.items[object];
        PREFETCH(&tree->nodes.items[seat.leaf - 1]);
        PREFETCH(point_in(tree, seat));
    }
}

static uint32_t leaf_for(const point_tree *tree, const tree_point *point) {
    uint32_t index = TREE_ROOT;
    for (const tree_node *node; !(node = &tree->nodes.items[index])->is_leaf;) {
        index = node->below + !point_is_before(point, node->axis, node->split, node->split_object);
    }
    return index;
}

/* Makes a leaf's bounds tight again, and its ancestors' for as long as they change. */
static void refit(point_tree *tree, uint32_t leaf) {
    tree_node *node = &tree->nodes.items[leaf];
    tree_bounds bounds = tree_bounds_of(points_of(tree, leaf), node->count);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
    while (memcmp(&bounds, &node->bounds, sizeof bounds) != 0) {
        node->bounds = bounds;
        if (node->parent == NO_INDEX) {
            return;
        }
        node = &tree->nodes.items[node->parent];
        bounds = tree->nodes.items[node->below].bounds;
        tree_bounds_merge(&bounds, &tree->nodes.items[node->below + 1].bounds);
    }
}

/* After a leaf has gained or lost a point: counts its ancestors again, and rebuilds the highest
 * node that is full, nearly empty or lopsided. */
static bool rebalance(const instar_allocator *allocator, point_tree *tree, uint32_t leaf) {
    tree_node *nodes = tree->nodes.items;
    uint32_t worst = nodes[leaf].count == LEAF_CAPACITY ? leaf : NO_INDEX;
    refit(tree, leaf);
    for (uint32_t index = nodes[leaf].parent; index != NO_INDEX; index = nodes[index].parent) {
        uint32_t first = nodes[nodes[index].below].count;
        uint32_t second = nodes[nodes[index].below + 1].count;
        nodes[index].count = first + second;
        if (first + second < FEWEST_IN_A_BRANCH || first > 3 * second || second > 3 * first) {
            worst = index;
        }
    }
    tree->has_changed = true;
    return worst == NO_INDEX || point_tree_rebuild(allocator, tree, worst);
}

bool point_tree_remove(const instar_allocator *allocator, point_tree *tree, uint32_t object) {
    tree_seat seat = tree->seats.items[object];
    if (seat.leaf == 0) {
        return true;
    }
    uint32_t leaf = seat.leaf - 1;
    point_tree_seat(tree, leaf, seat.place, points_of(tree, leaf)[--tree->nodes.items[leaf].count]);
    tree->seats.items[object].leaf = 0;
    return rebalance(allocator, tree, leaf);
}

static bool is_within(const tree_bounds *bounds, const tree_point *point) {
    bool is_inside = true;
    for (size_t axis = 0; axis < 3; axis++) {
        is_inside &=
            (point->at[axis] >= bounds->low[axis]) & (point->at[axis] <= bounds->high[axis]);
    }
    return is_inside;
}

/* Most moves are short, and end in the leaf where they began. */
static bool move_within_leaf(point_tree *tree, tree_seat seat, tree_point point) {
    uint32_t leaf = seat.leaf - 1;
    tree_point *old = point_in(tree, seat);
    bool is_inside = is_within(&tree->nodes.items[leaf].bounds, &point);
    if (!is_inside && leaf_for(tree, &point) != leaf) {
        return false;
    }
    bool keeps_bounds = is_inside && point.reach == old->reach;
    *old = point;
    if (!keeps_bounds) {
        refit(tree, leaf);
    }
    tree->has_changed = true;
    return true;
}

bool point_tree_put(const instar_allocator *allocator, point_tree *tree, tree_point point) {
    tree_seat seat = tree->seats.items[point.object];
    if (seat.leaf != 0 && move_within_leaf(tree, seat, point)) {
        return true;
    }
    if (!point_tree_remove(allocator, tree, point.object)) {
        return false;
    }
    uint32_t leaf = leaf_for(tree, &point);
    point_tree_seat(tree, leaf, tree->nodes.items[leaf].count++, point);
    return rebalance(allocator, tree, leaf);
}
