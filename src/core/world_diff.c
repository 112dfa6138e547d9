#include "core/world_diff.h"

#include <inttypes.h>

static const diff_subject engine_subject = {.kind = INSTAR_DIFFERENCE_ENGINE};

static const object_table *objects_in(const world_diff *diff, diff_side side) {
    return &diff->worlds[side].objects;
}

static const pool *pool_in(const world_diff *diff, diff_side side, const component_type *type) {
    return &diff->worlds[side].pools.items[type->tag - 1];
}

static diff_text yes_or_no(bool is_yes) {
    return diff_format("%s", is_yes ? "yes" : "no");
}

static diff_text quoted(const world_diff *diff, instar_string string) {
    return diff_quoted(strings_text(&diff->engine->strings, string), 0);
}

static diff_subject subject_of(const world_diff *diff, diff_side side, uint32_t object,
                               const component_type *type) {
    const object_table *objects = objects_in(diff, side);
    return (diff_subject){
        type ? INSTAR_DIFFERENCE_COMPONENT : INSTAR_DIFFERENCE_OBJECT, objects->ids.items[object],
        strings_text(&diff->engine->strings, object_at(objects, object)->name).data,
        type ? type_name(type) : NULL};
}

/* The record with the same id and the same tag in the other world, or NO_INDEX. */
static uint32_t counterpart(world_diff *diff, diff_side side, uint32_t index) {
    object_table *others = &diff->worlds[!side].objects;
    instar_uuid id = objects_in(diff, side)->ids.items[index];
    uint32_t tag = stamp_tag(object_at(objects_in(diff, side), index)->stamp);
    if (index < others->records.count && stamp_tag(object_at(others, index)->stamp) == tag &&
        instar_uuid_equal(others->ids.items[index], id)) {
        return index;
    }
    return object_table_find(&diff->engine->allocator, others, id, tag);
}

static void compare_targets(world_diff *diff, const diff_subject *subject, const char *what,
                            diff_target first, diff_target second) {
    if (!instar_uuid_equal(first.id, second.id)) {
        DIFF_ADD(&diff->report, subject, what, world_diff_describe(diff, SIDE_FIRST, first),
                 world_diff_describe(diff, SIDE_SECOND, second));
    }
}

static void compare_links(world_diff *diff, const diff_subject *subject, const char *what,
                          uint32_t first, uint32_t second) {
    instar_object handles[] = {object_handle(objects_in(diff, SIDE_FIRST), first),
                               object_handle(objects_in(diff, SIDE_SECOND), second)};
    compare_targets(diff, subject, what, world_diff_target(diff, SIDE_FIRST, handles[0].id),
                    world_diff_target(diff, SIDE_SECOND, handles[1].id));
}

/* NULL if there is none. */
static const scene_record *scene_in(const world_diff *diff, diff_side side, size_t index) {
    const object_table *objects = objects_in(diff, side);
    return index < objects->scenes.count &&
                   stamp_tag(objects->scenes.items[index].stamp) == TAG_SCENE
               ? &objects->scenes.items[index]
               : NULL;
}

static diff_text describe_scene(const world_diff *diff, diff_side side, size_t index) {
    const scene_record *scene = scene_in(diff, side, index);
    return scene ? diff_format("%s (number %zu)", quoted(diff, scene->name).text, index + 1)
                 : diff_format("none");
}

static void compare_scene_numbers(world_diff *diff, const diff_subject *subject, const char *what,
                                  size_t first, size_t second) {
    if (first != second) {
        DIFF_ADD(&diff->report, subject, what, describe_scene(diff, SIDE_FIRST, first),
                 describe_scene(diff, SIDE_SECOND, second));
    }
}

static void compare_scenes(world_diff *diff) {
    const object_table *tables[] = {objects_in(diff, SIDE_FIRST), objects_in(diff, SIDE_SECOND)};
    for (size_t i = 0; i < tables[0]->scenes.count || i < tables[1]->scenes.count; i++) {
        const scene_record *first = scene_in(diff, SIDE_FIRST, i);
        const scene_record *second = scene_in(diff, SIDE_SECOND, i);
        if (first && second ? first->name.id != second->name.id : first != second) {
            DIFF_ADD(&diff->report, &engine_subject, "a scene", describe_scene(diff, SIDE_FIRST, i),
                     describe_scene(diff, SIDE_SECOND, i));
        }
    }
    compare_scene_numbers(diff, &engine_subject, "the active scene",
                          handle_index(tables[0]->active_scene.id),
                          handle_index(tables[1]->active_scene.id));
}

static void compare_object(world_diff *diff, uint32_t index, uint32_t other) {
    const object_record *first = object_at(objects_in(diff, SIDE_FIRST), index);
    const object_record *second = object_at(objects_in(diff, SIDE_SECOND), other);
    diff_subject subject = subject_of(diff, SIDE_FIRST, index, NULL);
    if (first->name.id != second->name.id) {
        DIFF_ADD(&diff->report, &subject, "name", quoted(diff, first->name),
                 quoted(diff, second->name));
    }
    compare_links(diff, &subject, "parent", first->parent, second->parent);
    compare_scene_numbers(diff, &subject, "scene", first->scene, second->scene);
    if ((first->flags ^ second->flags) & OBJECT_ACTIVE_SELF) {
        DIFF_ADD(&diff->report, &subject, "active", yes_or_no(first->flags & OBJECT_ACTIVE_SELF),
                 yes_or_no(second->flags & OBJECT_ACTIVE_SELF));
    }
}

static void report_one_sided(world_diff *diff, diff_side side, uint32_t object,
                             const component_type *type, const char *what) {
    diff_subject subject = subject_of(diff, side, object, type);
    DIFF_ADD(&diff->report, &subject, what, yes_or_no(side == SIDE_FIRST),
             yes_or_no(side == SIDE_SECOND));
}

static void compare_objects(world_diff *diff, diff_side side) {
    const object_table *objects = objects_in(diff, side);
    for (uint32_t index = 0; index < objects->records.count; index++) {
        if (!object_is_live(object_at(objects, index))) {
            continue;
        }
        uint32_t other = counterpart(diff, side, index);
        if (other == NO_INDEX) {
            report_one_sided(diff, side, index, NULL, "exists");
        } else if (side == SIDE_FIRST) {
            compare_object(diff, index, other);
        }
    }
}

static uint32_t target_of(const pool *components, uint32_t row) {
    return edge_at(&components->edges, components->links.items[row].slot, EDGE_TARGET)->object;
}

static uint32_t counterpart_row(world_diff *diff, diff_side side, const component_type *type,
                                uint32_t row, uint32_t other_owner) {
    const pool *others = pool_in(diff, !side, type);
    if (!others->has_edges) {
        return pool_row_of_owner(others, other_owner);
    }
    uint32_t target = counterpart(diff, side, target_of(pool_in(diff, side, type), row));
    return pool_row_of_slot(others, edges_find(others, other_owner, target));
}

static diff_text describe_progress(unsigned state) {
    static const char *const names[] = {"added", "loaded", "awake", "enabled", "started", "failed"};
    diff_text list = {""};
    for (size_t bit = 0; bit < COUNT_OF(names); bit++) {
        if (state >> bit & 1) {
            list = diff_format("%s%s%s", list.text, list.text[0] ? " + " : "", names[bit]);
        }
    }
    return state != 0 ? list : diff_format("new");
}

static diff_target component_in(const world_diff *diff, diff_side side, const component_type *type,
                                uint32_t row) {
    const pool *components = pool_in(diff, side, type);
    return world_diff_target(diff, side, row != NO_INDEX ? pool_handle_at(components, row).id : 0);
}

static void compare_component(world_diff *diff, const component_type *type, uint32_t row,
                              uint32_t other_row) {
    const pool *pools[] = {pool_in(diff, SIDE_FIRST, type), pool_in(diff, SIDE_SECOND, type)};
    row_link links[] = {pools[0]->links.items[row], pools[1]->links.items[other_row]};
    diff_subject subject = subject_of(diff, SIDE_FIRST, links[0].owner, type);
    instar_uuid ids[] = {component_in(diff, SIDE_FIRST, type, row).id,
                         component_in(diff, SIDE_SECOND, type, other_row).id};
    if (!instar_uuid_equal(ids[0], ids[1])) {
        DIFF_ADD(&diff->report, &subject, "id", diff_id(ids[0]), diff_id(ids[1]));
    }
    if (links[0].state != links[1].state) {
        DIFF_ADD(&diff->report, &subject, "progress", describe_progress(links[0].state),
                 describe_progress(links[1].state));
    }
    subject.kind = INSTAR_DIFFERENCE_FIELD;
    const char *const rows[] = {rows_at(&pools[0]->rows, row), rows_at(&pools[1]->rows, other_row)};
    world_diff_fields(diff, &subject, &type->schema->info, rows);
}

static void report_one_sided_component(world_diff *diff, diff_side side, const component_type *type,
                                       uint32_t row) {
    const pool *components = pool_in(diff, side, type);
    diff_text what = diff_format("exists");
    if (components->has_edges) {
        instar_object handle = object_handle(objects_in(diff, side), target_of(components, row));
        diff_target target = world_diff_target(diff, side, handle.id);
        what = diff_format("exists for %s", world_diff_describe(diff, side, target).text);
    }
    report_one_sided(diff, side, components->links.items[row].owner, type, what.text);
}

/* An object that only one world has stands for its components. */
static void compare_components(world_diff *diff, diff_side side, const component_type *type) {
    const pool *components = pool_in(diff, side, type);
    for (uint32_t row = 0; row < components->links.count; row++) {
        uint32_t other_owner = counterpart(diff, side, components->links.items[row].owner);
        if (other_owner == NO_INDEX) {
            continue;
        }
        uint32_t other_row = counterpart_row(diff, side, type, row, other_owner);
        if (other_row == NO_INDEX) {
            report_one_sided_component(diff, side, type, row);
        } else if (side == SIDE_FIRST) {
            compare_component(diff, type, row, other_row);
        }
    }
}

void world_diff_contents(world_diff *diff) {
    const type_list *types = &diff->engine->types.by_name;
    compare_scenes(diff);
    compare_objects(diff, SIDE_FIRST);
    compare_objects(diff, SIDE_SECOND);
    for (size_t i = 0; i < types->count; i++) {
        for (diff_side side = 0; side < SIDE_COUNT && !types->items[i]->is_cosmetic; side++) {
            compare_components(diff, side, types->items[i]);
        }
    }
}

static void compare_numbers(world_diff *diff, const diff_subject *subject, const char *what,
                            uint64_t first, uint64_t second) {
    if (first != second) {
        DIFF_ADD(&diff->report, subject, what, diff_format("%" PRIu64, first),
                 diff_format("%" PRIu64, second));
    }
}

static void compare_handles(world_diff *diff, const diff_subject *subject, uint64_t first,
                            uint64_t second) {
    compare_numbers(diff, subject, "slot", handle_index(first), handle_index(second));
    uint32_t salt = engine_salt(diff->engine);
    compare_numbers(diff, subject, "generation", stamp_age(handle_stamp(first), salt),
                    stamp_age(handle_stamp(second), salt));
}

static void compare_object_places(world_diff *diff) {
    const object_table *tables[] = {objects_in(diff, SIDE_FIRST), objects_in(diff, SIDE_SECOND)};
    for (uint32_t index = 0; index < tables[0]->records.count; index++) {
        if (object_is_live(object_at(tables[0], index))) {
            uint32_t other = counterpart(diff, SIDE_FIRST, index);
            diff_subject subject = subject_of(diff, SIDE_FIRST, index, NULL);
            compare_links(diff, &subject, "next sibling", object_at(tables[0], index)->next_sibling,
                          object_at(tables[1], other)->next_sibling);
            compare_handles(diff, &subject, object_handle(tables[0], index).id,
                            object_handle(tables[1], other).id);
        }
    }
    compare_numbers(diff, &engine_subject, "ids made", tables[0]->id_source.counter,
                    tables[1]->id_source.counter);
    compare_numbers(diff, &engine_subject, "the id generator's key", tables[0]->id_source.key,
                    tables[1]->id_source.key);
}

static diff_target next_edge(const world_diff *diff, diff_side side, const component_type *type,
                             instar_component edge, edge_end end) {
    const pool *components = pool_in(diff, side, type);
    uint32_t next = edge_at(&components->edges, handle_index(edge.id), end)->next;
    return component_in(diff, side, type, pool_row_of_slot(components, next));
}

static uint64_t seen_word(const pool *components, instar_component component) {
    uint32_t slot = handle_index(component.id);
    return slot < components->seen.count ? components->seen.items[slot] : 0;
}

static void compare_component_place(world_diff *diff, const component_type *type, uint32_t row) {
    const pool *pools[] = {pool_in(diff, SIDE_FIRST, type), pool_in(diff, SIDE_SECOND, type)};
    uint32_t owner = pools[0]->links.items[row].owner;
    uint32_t other_row =
        counterpart_row(diff, SIDE_FIRST, type, row, counterpart(diff, SIDE_FIRST, owner));
    instar_component handles[] = {pool_handle_at(pools[0], row),
                                  pool_handle_at(pools[1], other_row)};
    diff_subject subject = subject_of(diff, SIDE_FIRST, owner, type);
    compare_numbers(diff, &subject, "place in loops", row + 1, other_row + 1);
    compare_handles(diff, &subject, handles[0].id, handles[1].id);
    for (edge_end end = 0; pools[0]->has_edges && end < EDGE_END_COUNT; end++) {
        compare_targets(diff, &subject, end == EDGE_OWNER ? "owner's next" : "target's next",
                        next_edge(diff, SIDE_FIRST, type, handles[0], end),
                        next_edge(diff, SIDE_SECOND, type, handles[1], end));
    }
    if (pools[0]->is_observed && pools[1]->is_observed) {
        compare_numbers(diff, &subject, "hash of what observers last saw",
                        seen_word(pools[0], handles[0]), seen_word(pools[1], handles[1]));
    }
}

void world_diff_arrangement(world_diff *diff) {
    const type_list *types = &diff->engine->types.by_name;
    compare_object_places(diff);
    for (size_t i = 0; i < types->count; i++) {
        const component_type *type = types->items[i];
        size_t rows = type->is_cosmetic ? 0 : pool_in(diff, SIDE_FIRST, type)->links.count;
        for (uint32_t row = 0; row < rows; row++) {
            compare_component_place(diff, type, row);
        }
    }
}
