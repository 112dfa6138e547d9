#include "builtin/space_search.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* What a search of a well-fitting tree stays under, besides a visit for each point in range. */
    USUAL_VISITS = 128,
    /* A look at one component of a pool costs about as much as this many visits. */
    VISITS_FOR_A_ROW = 2,
    MOST_SORTED_BY_INSERTION = 32,
    MOST_LEAVES_FETCHED = 8,
};

typedef struct search_run {
    instar_engine *engine;
    space_index *space;
    const space_search *search;
    double centre[3];
    double z_weight;
    uint32_t except;
    space_hit limit; /* nothing after this is wanted */
    size_t visits, in_range;
    const tree_node *fetched[MOST_LEAVES_FETCHED]; /* leaves that are yet to be searched */
    size_t fetched_count;
    bool is_out_of_memory;
} search_run;

static inline bool is_before(space_hit first, space_hit second) {
    return (first.distance_squared < second.distance_squared) |
           ((first.distance_squared == second.distance_squared) & (first.object < second.object));
}

/* Rounding keeps order, so bounds never come out farther than a point within them. */
static inline double length_squared(const search_run *run, double x, double y, double z) {
    return x * x + y * y + z * z * run->z_weight;
}

static inline double gap(double centre, double low, double high) {
    double raised = centre > low ? centre : low;
    return (raised < high ? raised : high) - centre;
}

/* No point within the bounds comes before this. */
static inline space_hit best_within(const search_run *run, const tree_bounds *bounds) {
    return (space_hit){length_squared(run, gap(run->centre[0], bounds->low[0], bounds->high[0]),
                                      gap(run->centre[1], bounds->low[1], bounds->high[1]),
                                      gap(run->centre[2], bounds->low[2], bounds->high[2])),
                       bounds->least_object, 0};
}

/* How far off a point with this reach may be. */
static inline double range_squared(const search_run *run, float reach) {
    if (!run->search->shape) {
        return run->limit.distance_squared;
    }
    double range = run->search->radius + reach;
    return reach != NO_REACH ? range * range : -1;
}

static void consider(search_run *run, space_hit hit) {
    const space_search *search = run->search;
    outline shape;
    if (hit.object == run->except || is_before(run->limit, hit) ||
        (search->required && pool_row_of_owner(search->required, hit.object) == NO_INDEX) ||
        (search->shape && !(space_index_outline(run->space, hit.object, &shape) &&
                            outlines_overlap(search->shape, &shape)))) {
        return;
    }
    if (search->wants_only_nearest) {
        run->space->hits.count = 0;
        run->limit = hit;
    }
    run->is_out_of_memory |= !ARRAY_PUSH(&run->engine->allocator, &run->space->hits, hit);
}

/* Takes at most a leaf's points. It sorts out those in range first, which needs no branch. */
static void search_points(search_run *run, const tree_point *points, size_t count) {
    space_hit hits[LEAF_CAPACITY];
    size_t kept = 0;
    for (const tree_point *point = points; point < points + count; point++) {
        double distance_squared =
            length_squared(run, point->at[0] - run->centre[0], point->at[1] - run->centre[1],
                           point->at[2] - run->centre[2]);
        hits[kept] = (space_hit){distance_squared, point->object, point->stamp};
        kept += distance_squared <= range_squared(run, point->reach);
    }
    run->in_range += kept;
    for (size_t i = 0; i < kept; i++) {
        consider(run, hits[i]);
    }
}

static void search_fetched(search_run *run) {
    const tree_bucket *buckets = run->space->tree.buckets.items;
    for (size_t i = 0; i < run->fetched_count; i++) {
        search_points(run, buckets[run->fetched[i]->below].points, run->fetched[i]->count);
    }
    run->fetched_count = 0;
}

/* Lets the walk go on while the points come from memory, unless it depends on what they are. */
static void fetch_leaf(search_run *run, const tree_node *leaf) {
    const char *bytes = (const char *)&run->space->tree.buckets.items[leaf->below];
    for (size_t done = 0; done < leaf->count * sizeof(tree_point); done += CACHE_LINE_BYTES) {
        PREFETCH(bytes + done);
    }
    run->fetched[run->fetched_count++] = leaf;
    if (run->fetched_count == MOST_LEAVES_FETCHED || run->search->wants_only_nearest) {
        search_fetched(run);
    }
}

typedef struct waiting_node {
    const tree_node *node;
    space_hit best;
} waiting_node;

static inline bool is_worth_a_visit(const search_run *run, waiting_node next) {
    return next.best.distance_squared <= range_squared(run, next.node->bounds.reach) &&
           !is_before(run->limit, next.best);
}

/* Takes the nearer child first. False if it gave up after `most_visits`. */
static bool search_tree(search_run *run, size_t most_visits) {
    const point_tree *tree = &run->space->tree;
    waiting_node stack[MOST_TREE_DEPTH];
    size_t waiting = 0;
    stack[waiting++] = (waiting_node){.node = &tree->nodes.items[TREE_ROOT]};
    while (waiting > 0) {
        waiting_node next = stack[--waiting];
        for (; is_worth_a_visit(run, next); run->visits++) {
            const tree_node *node = next.node;
            if (run->visits + run->in_range > most_visits) {
                return false;
            }
            if (node->is_leaf) {
                fetch_leaf(run, node);
                break;
            }
            const tree_node *children = &tree->nodes.items[node->below];
            for (size_t i = 0; i < 2; i++) {
                const tree_node *next_pair =
                    children[i].is_leaf ? children : &tree->nodes.items[children[i].below];
                PREFETCH(next_pair);
                PREFETCH(&next_pair[1].below);
            }
            const waiting_node both[] = {{&children[0], best_within(run, &children[0].bounds)},
                                         {&children[1], best_within(run, &children[1].bounds)}};
            bool is_second_nearer = is_before(both[1].best, both[0].best);
            next = both[is_second_nearer];
            stack[waiting] = both[!is_second_nearer];
            waiting += is_worth_a_visit(run, stack[waiting]);
        }
    }
    search_fetched(run);
    return true;
}

static void search_pool(search_run *run, const pool *components) {
    for (uint32_t row = 0; row < components->links.count; row++) {
        row_link link = components->links.items[row];
        tree_point point;
        /* An object with several rows, as a relationship gives it, counts once. */
        if (!link_is_dead(link) && pool_row_of_owner(components, link.owner) == row &&
            space_index_point(run->engine, link.owner, &point)) {
            search_points(run, &point, 1);
        }
    }
}

static int compare_hits(const void *first, const void *second) {
    const space_hit *one = first;
    const space_hit *other = second;
    return is_before(*other, *one) - is_before(*one, *other);
}

static void sort_hits(space_hit *hits, size_t count) {
    if (count > MOST_SORTED_BY_INSERTION) {
        qsort(hits, count, sizeof *hits, compare_hits);
        return;
    }
    for (size_t sorted = 1; sorted < count; sorted++) {
        space_hit hit = hits[sorted];
        size_t place = sorted;
        for (; place > 0 && is_before(hit, hits[place - 1]); place--) {
            hits[place] = hits[place - 1];
        }
        hits[place] = hit;
    }
}

bool space_search_run(instar_engine *engine, const space_search *search) {
    space_index *space = space_of(engine);
    if (!space_index_update(engine)) {
        return false;
    }
    bool has_exception = object_lookup(&engine->objects, search->except) != NULL;
    search_run run = {
        .engine = engine,
        .space = space,
        .search = search,
        .centre = {search->position.x, search->position.y, search->position.z},
        .z_weight = search->shape ? 0 : 1,
        .except = has_exception ? handle_index(search->except.id) : NO_INDEX,
        .limit = {search->shape ? INFINITY : search->radius * search->radius, NO_INDEX, 0},
    };
    /* A rare component among many objects is found sooner in its own pool than in the tree. */
    const pool *required = search->required;
    space->hits.count = 0;
    if (!search_tree(&run, required ? required->links.count * VISITS_FOR_A_ROW : SIZE_MAX)) {
        space->hits.count = 0;
        search_pool(&run, required);
    }
    if (run.visits > USUAL_VISITS + run.in_range) {
        space->wasted_visits += run.visits - USUAL_VISITS - run.in_range;
    }
    sort_hits(space->hits.items, space->hits.count);
    return !run.is_out_of_memory;
}
