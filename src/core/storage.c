#include "core/storage.h"

#include "core/short_ways.h"

static void mark_untidy(storage *state, component_type *type) {
    if (type->group) {
        type->group->is_unsorted = true;
    }
    if (!type->is_untidy) {
        type->is_untidy = true;
        type->next_untidy = state->first_untidy;
        state->first_untidy = type;
    }
}

void storage_note_unsorted(storage *state, component_type *type) {
    uint32_t row = (uint32_t)type->pool.links.count;
    type->first_unsorted_row = row < type->first_unsorted_row ? row : type->first_unsorted_row;
    mark_untidy(state, type);
}

instar_component storage_insert(instar_engine *engine, component_type *type, uint32_t owner,
                                const void *bytes) {
    object_write(&engine->objects, owner)->type_hints |= type_hint(type->tag);
    return storage_append(engine, type, owner, 0, bytes);
}

void storage_remove(instar_engine *engine, component_type *type, uint32_t row) {
    pool_kill(&type->pool, row);
    engine->storage.change_count++;
    mark_untidy(&engine->storage, type);
}

static void remove_edges(instar_engine *engine, component_type *type, edge_end end,
                         uint32_t object) {
    for (uint32_t slot; (slot = edges_first(&type->pool, end, object)) != NO_INDEX;) {
        storage_remove(engine, type, pool_row_of_slot(&type->pool, slot));
    }
}

static uint32_t lowest_bit(uint32_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctz(bits);
#else
    uint32_t bit = 0;
    while (!(bits >> bit & 1)) {
        bit++;
    }
    return bit;
#endif
}

void storage_remove_all(instar_engine *engine, uint32_t owner) {
    for (size_t i = 0; i < engine->types.relationships.count; i++) {
        remove_edges(engine, engine->types.relationships.items[i], EDGE_OWNER, owner);
        remove_edges(engine, engine->types.relationships.items[i], EDGE_TARGET, owner);
    }
    uint32_t hints = object_at(&engine->objects, owner)->type_hints;
    for (; hints != 0; hints &= hints - 1) {
        for (uint32_t tag = lowest_bit(hints); tag <= engine->types.by_tag.count;
             tag += TYPE_HINT_BITS) {
            component_type *type = registry_type(&engine->types, tag);
            uint32_t row = type ? pool_row_of_owner(&type->pool, owner) : NO_INDEX;
            if (row != NO_INDEX) {
                storage_erase(engine, type, row);
            }
        }
    }
}

static bool is_active(const instar_engine *engine, uint32_t owner) {
    return (object_at(&engine->objects, owner)->flags & OBJECT_ACTIVE) != 0;
}

static void evict(type_group *group, uint32_t row) {
    group->count--;
    for (size_t i = 0; i < group->type_count; i++) {
        pool_swap_rows(&group->types[i]->pool, row, group->count);
    }
}

static void admit_if_complete(const instar_engine *engine, type_group *group, uint32_t owner) {
    uint32_t rows[INSTAR_MAX_QUERY_TERMS];
    for (size_t i = 0; i < group->type_count; i++) {
        rows[i] = pool_row_of_owner(&group->types[i]->pool, owner);
        if (rows[i] == NO_INDEX || rows[i] < group->count) {
            return;
        }
    }
    if (!is_active(engine, owner)) {
        return;
    }
    for (size_t i = 0; i < group->type_count; i++) {
        pool_swap_rows(&group->types[i]->pool, rows[i], group->count);
    }
    group->count++;
}

static void evict_killed(type_group *group, const pool *components) {
    for (uint32_t slot = components->first_killed; slot != NO_INDEX;
         slot = pool_next_killed(components, slot)) {
        if (components->slots.items[slot].row < group->count) {
            evict(group, components->slots.items[slot].row);
        }
    }
}

static void evict_inactive(const instar_engine *engine, type_group *group) {
    const row_link *links = group->types[0]->pool.links.items;
    for (uint32_t row = group->count; row-- > 0;) {
        if (!is_active(engine, links[row].owner)) {
            evict(group, row);
        }
    }
}

/* Evicting moves only rows that were in the group, so the unsorted rows are still at the end. */
static void sort_group(const instar_engine *engine, type_group *group) {
    for (size_t i = 0; i < group->type_count; i++) {
        evict_killed(group, &group->types[i]->pool);
    }
    if (group->needs_full_scan) {
        evict_inactive(engine, group);
        group->types[0]->first_unsorted_row = group->count;
    }
    for (size_t i = 0; i < group->type_count; i++) {
        component_type *type = group->types[i];
        for (uint32_t row = type->first_unsorted_row; row < type->pool.links.count; row++) {
            row_link link = type->pool.links.items[row];
            if (!link_is_dead(link)) {
                admit_if_complete(engine, group, link.owner);
            }
        }
        type->first_unsorted_row = NO_INDEX;
    }
    group->is_unsorted = false;
    group->needs_full_scan = false;
}

static void schedule_full_scan(storage *state, type_group *group) {
    group->needs_full_scan = true;
    mark_untidy(state, group->types[0]);
}

void storage_note_activation(instar_engine *engine, uint32_t owner) {
    storage *state = &engine->storage;
    state->activation_version++;
    state->change_count++;
    for (type_group *group = state->first_group; group; group = group->next) {
        uint32_t row = pool_row_of_owner(&group->types[0]->pool, owner);
        if (row == NO_INDEX) {
            continue;
        }
        if (group->is_unsorted || !storage_rows_may_move(state)) {
            schedule_full_scan(state, group);
        } else if (is_active(engine, owner)) {
            admit_if_complete(engine, group, owner);
        } else if (row < group->count) {
            evict(group, row);
        }
    }
}

void storage_regroup(instar_engine *engine) {
    engine->storage.activation_version++;
    engine->storage.change_count++;
    for (type_group *group = engine->storage.first_group; group; group = group->next) {
        group->count = 0;
        schedule_full_scan(&engine->storage, group);
    }
}

void storage_tidy_pools(instar_engine *engine) {
    storage *state = &engine->storage;
    while (state->first_untidy && storage_rows_may_move(state)) {
        component_type *type = state->first_untidy;
        state->first_untidy = type->next_untidy;
        type->is_untidy = false;
        if (type->group && type->group->is_unsorted) {
            sort_group(engine, type->group);
        }
        pool_compact(&type->pool);
    }
}

void storage_hold(instar_engine *engine) {
    engine->storage.holds++;
}

void storage_release(instar_engine *engine) {
    engine->storage.holds--;
    storage_tidy(engine);
}

void storage_close_loops(instar_engine *engine) {
    if (engine->storage.open_loops == 0) {
        return;
    }
    if (engine->storage.loop_epoch++ == 0) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   "a query loop was left open and has been closed; call instar_loop_stop when you "
                   "leave one early (this is said once)");
    }
    engine->storage.open_loops = 0;
    storage_tidy(engine);
}

void storage_free(const instar_allocator *allocator, storage *state) {
    while (state->first_group) {
        type_group *group = state->first_group;
        state->first_group = group->next;
        memory_free(allocator, group);
    }
}

bool instar_engine_group_types(instar_engine *engine, const instar_type *types, size_t count) {
    static const char action[] = "group types";
    if (!engine_check_idle(engine, action) ||
        !engine_check_pointer(engine, types, action, "types")) {
        return false;
    }
    if (count < 2 || count > INSTAR_MAX_QUERY_TERMS) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot group types: a group has from 2 to %d, not %zu",
                           INSTAR_MAX_QUERY_TERMS, count);
    }
    type_group planned = {.type_count = count, .next = engine->storage.first_group};
    engine->types.visit++;
    for (size_t i = 0; i < count; i++) {
        component_type *type = planned.types[i] = type_resolve(engine, types[i], action);
        if (!type) {
            return false;
        }
        if (type_is_relationship(type)) {
            return engine_fail(
                engine, INSTAR_ERROR_REFUSED,
                "cannot group types: %s is a relationship, whose rows go by edge and not by object",
                type_name(type));
        }
        if (type->group || !type_visit(&engine->types, type)) {
            return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot group types: %s is %s",
                               type_name(type), type->group ? "in a group already" : "named twice");
        }
    }
    type_group *group = memory_duplicate(&engine->allocator, &planned, sizeof planned);
    if (!group) {
        return engine_out_of_memory(engine, action);
    }
    for (size_t i = 0; i < count; i++) {
        group->types[i]->group = group;
        group->types[i]->first_unsorted_row = NO_INDEX;
    }
    engine->storage.first_group = group;
    schedule_full_scan(&engine->storage, group);
    storage_tidy(engine);
    return true;
}
