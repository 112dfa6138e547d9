#include "builtin/space_index.h"

#include "builtin/builtin.h"

#include <float.h>
#include <math.h>

enum {
    SMALLEST_LOG = 64,
    /* Objects tend to move in the order of their indices. */
    OBJECTS_AHEAD = 2,
    /* The log is overrun only once this share of the objects has changed. */
    OBJECTS_FOR_A_LOG_ENTRY = 4,
    /* What rebuilding costs for each point, in visits to a node. */
    VISITS_WORTH_A_REBUILD = 32,
};

static void space_destroy(instar_engine *engine, void *state) {
    space_index *space = state;
    engine->objects.changes = space->transforms->changes = space->shapes->changes = NULL;
    change_log_free(&engine->allocator, &space->changes);
    point_tree_free(&engine->allocator, &space->tree);
    ARRAY_FREE(&engine->allocator, &space->placements);
    ARRAY_FREE(&engine->allocator, &space->hits);
    memory_free(&engine->allocator, space);
}

bool space_attach(instar_engine *engine) {
    space_index *space = memory_allocate_zeroed(&engine->allocator, 1, sizeof *space);
    if (!space) {
        return engine_out_of_memory(engine, "create an engine");
    }
    change_log_init(&space->changes);
    space->transforms =
        &registry_find(&engine->types, instar_value_string(INSTAR_TRANSFORM).as.text)->pool;
    space->shapes = &registry_find(&engine->types, instar_value_string(INSTAR_SHAPE).as.text)->pool;
    engine->objects.changes = space->transforms->changes = space->shapes->changes = &space->changes;
    engine->modules[MODULE_SPACE] = (engine_module){space, space_destroy};
    return true;
}

bool space_index_outline(const space_index *space, uint32_t object, outline *shape) {
    const instar_shape *stored = row_of_object(space->shapes, object);
    return stored && outline_make(shape, stored, &space->placements.items[object].world);
}

bool space_index_point(const instar_engine *engine, uint32_t object, tree_point *point) {
    const space_index *space = space_of(engine);
    const object_record *record = object_at(&engine->objects, object);
    instar_vec3 at = space->placements.items[object].world.position;
    if (pool_row_of_owner(space->transforms, object) == NO_INDEX ||
        !(record->flags & OBJECT_ACTIVE) || !isfinite((double)at.x + at.y + at.z)) {
        return false;
    }
    *point = (tree_point){{at.x, at.y, at.z}, NO_REACH, object, record->stamp};
    outline shape;
    if (space_index_outline(space, object, &shape)) {
        double reach = shape.reach * REACH_MARGIN + FLT_MIN;
        point->reach = reach < FLT_MAX ? (float)reach : INFINITY;
    }
    return true;
}

/* Places a live object by what is known of its parent, and says whether that changed anything. */
static bool place(const instar_engine *engine, space_index *space, uint32_t object) {
    uint32_t parent = object_at(&engine->objects, object)->parent;
    const placement *above =
        parent != NO_INDEX ? &space->placements.items[parent] : &placement_origin;
    const instar_transform *local = row_of_object(space->transforms, object);
    placement found = local ? placement_nest(above, local) : *above;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
    bool has_moved = memcmp(&found, &space->placements.items[object], sizeof found) != 0;
    space->placements.items[object] = found;
    return has_moved;
}

static bool enter(instar_engine *engine, space_index *space, uint32_t object) {
    tree_point point;
    bool has_point = space_index_point(engine, object, &point);
    if (!space->is_built) {
        return !has_point || ARRAY_PUSH(&engine->allocator, &space->tree.pending, point);
    }
    point_tree_expect(&space->tree, (size_t)object + OBJECTS_AHEAD);
    return has_point ? point_tree_put(&engine->allocator, &space->tree, point)
                     : point_tree_remove(&engine->allocator, &space->tree, object);
}

/* Updates an object and its descendants: all of them, or those that a move has carried along. */
static bool update_subtree(instar_engine *engine, uint32_t root, bool takes_all, size_t *work) {
    space_index *space = space_of(engine);
    const object_table *objects = &engine->objects;
    if (!object_is_live(object_at(objects, root))) {
        return enter(engine, space, root);
    }
    for (uint32_t object = root;; ++*work) {
        bool has_moved = place(engine, space, object);
        if (!enter(engine, space, object)) {
            return false;
        }
        if ((has_moved || takes_all) && object_at(objects, object)->first_child != NO_INDEX) {
            object = object_at(objects, object)->first_child;
            continue;
        }
        while (object != root && object_at(objects, object)->next_sibling == NO_INDEX) {
            object = object_at(objects, object)->parent;
        }
        if (object == root) {
            return true;
        }
        object = object_at(objects, object)->next_sibling;
    }
}

static bool update_all(instar_engine *engine, space_index *space) {
    const object_table *objects = &engine->objects;
    size_t work = 0;
    space->tree.pending.count = 0;
    for (uint32_t object = 0; object < objects->records.count; object++) {
        const object_record *record = object_at(objects, object);
        if ((!object_is_live(record) || record->parent == NO_INDEX) &&
            !update_subtree(engine, object, true, &work)) {
            return false;
        }
    }
    if (!space->is_built) {
        return point_tree_build(&engine->allocator, &space->tree);
    }
    /* A restore can leave fewer records than there were. */
    for (size_t object = objects->records.count; object < space->tree.seats.count; object++) {
        if (!point_tree_remove(&engine->allocator, &space->tree, (uint32_t)object)) {
            return false;
        }
    }
    return true;
}

/* Ancestors that are logged after their descendants move those again. Where that adds up, one pass
 * over everything is cheaper. */
static bool update_logged(instar_engine *engine, space_index *space) {
    const change_log *log = &space->changes;
    size_t work = 0;
    for (uint64_t entry = log->read; entry < log->written; entry++) {
        if (work > engine->objects.records.count) {
            return update_all(engine, space);
        }
        /* A restore that failed may have logged objects of the other world. */
        uint32_t object = log->ring[entry & log->mask];
        if (object < engine->objects.records.count &&
            !update_subtree(engine, object, false, &work)) {
            return false;
        }
    }
    return true;
}

/* A tree can keep its balance and yet come to fit its points badly, as when a crowd that began in
 * one spot spreads out. Searches notice, and it is rebuilt once they have lost as much as that
 * costs. */
static bool renew_if_worn(instar_engine *engine, space_index *space) {
    size_t points = space->tree.nodes.items[TREE_ROOT].count;
    if (space->wasted_visits <= points * VISITS_WORTH_A_REBUILD || !space->tree.has_changed) {
        return true;
    }
    space->wasted_visits = 0;
    return point_tree_rebuild(&engine->allocator, &space->tree, TREE_ROOT);
}

bool space_index_update(instar_engine *engine) {
    const instar_allocator *allocator = &engine->allocator;
    space_index *space = space_of(engine);
    change_log *log = &space->changes;
    size_t count = engine->objects.records.count;
    if (engine->storage.open_loops == 0) {
        change_log_end_runs(log);
    }
    bool is_updated =
        change_log_prepare(allocator, log, SMALLEST_LOG + count / OBJECTS_FOR_A_LOG_ENTRY) &&
        ARRAY_EXTEND(allocator, &space->placements, count) &&
        point_tree_reserve(allocator, &space->tree, count);
    bool needs_all = !space->is_built || change_log_is_overrun(log) ||
                     space->seen_restores != engine->restore_count;
    space->is_built = is_updated &&
                      (needs_all ? update_all(engine, space) : update_logged(engine, space)) &&
                      renew_if_worn(engine, space);
    space->seen_restores = engine->restore_count;
    log->read = log->written;
    return space->is_built;
}
