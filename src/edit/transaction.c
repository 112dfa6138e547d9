#include "edit/transaction.h"

#include "core/ids.h"
#include "core/lifecycle.h"
#include "core/loans.h"
#include "core/object.h"
#include "core/references.h"
#include "core/relationship.h"
#include "files/prefab_link.h"

#include <instar/component.h>
#include <instar/object.h>

void transaction_begin(transaction *work, instar_engine *engine) {
    *work = (transaction){.engine = engine};
    loans_recall(engine);
    storage_hold(engine);
}

static bool is_leaving(const transaction *work, const component_change *change) {
    return reference_is_leaving(work->engine, change->handle.id);
}

static void free_indexes(transaction *work) {
    hash_index_free(&work->engine->allocator, &work->changes_by_handle);
    ARRAY_FREE(&work->engine->allocator, &work->placeholders);
}

void transaction_roll_back(transaction *work) {
    instar_engine *engine = work->engine;
    for (size_t i = work->step.components.count; i-- > 0;) {
        const component_change *change = &work->step.components.items[i];
        component_place place = place_of_live(engine, change->handle);
        if (change->before.bytes) {
            component_set_leaving(place, false);
            memcpy(pool_write(&place.type->pool, place.row), change->before.bytes,
                   place.type->schema->info.size);
        } else {
            storage_remove(engine, place.type, place.row);
        }
    }
    for (size_t i = work->step.objects.count; i-- > 0;) {
        transaction_take_back(work, &work->step.objects.items[i]);
    }
    for (size_t i = work->placeholders.count; i-- > 0;) {
        object_table_unclaim(&engine->objects, work->placeholders.items[i]);
    }
    storage_release(engine);
    if (work->has_adoptions) {
        references_resolve(engine); /* frees the placeholders that they have left */
    }
    free_indexes(work);
}

void transaction_cancel(transaction *work) {
    transaction_roll_back(work);
    undo_step_free(work->engine, &work->step);
}

static bool validate(transaction *work, const component_change *change) {
    instar_engine *engine = work->engine;
    component_place place = place_of_live(engine, change->handle);
    if (change->writer == 0 || is_leaving(work, change) ||
        schema_validate(engine, place.type->schema, rows_at(&place.type->pool.rows, place.row),
                        &work->why)) {
        return true;
    }
    work->edit = change->writer;
    return refuse(&work->why, work->why.code, "\"%s\" %s: %s",
                  object_label(engine, component_link(place)->owner), type_name(place.type),
                  work->why.text);
}

/* A reference to what goes will read as none, which is a change to undo like any other. */
static bool touch_referrers(transaction *work, const component_type *type) {
    const pool *components = &type->pool;
    for (element_cursor at = {0}; element_next_reference(&type->schema->info, &at);) {
        for (uint32_t row = 0; row < components->links.count; row++) {
            uint64_t handle = element_handle(rows_at(&components->rows, row), &at);
            if (handle != 0 && reference_is_leaving(work->engine, handle) &&
                !transaction_touch(work, pool_handle_at(components, row))) {
                return false;
            }
        }
    }
    return true;
}

static bool touch_link(transaction *work, instar_uuid object) {
    uint32_t index = transaction_find_object(work, object);
    instar_component link = index != NO_INDEX
                                ? component_of_owner(prefab_link_type(work->engine), index)
                                : (instar_component){0};
    return link.id == 0 || transaction_touch(work, link);
}

/* Updating an instance marks each of its overrides as meant. A step keeps the marks from before it,
 * so that the override which it made ends with its undo. */
static bool touch_links(transaction *work) {
    bool is_touched = true;
    if (prefab_link_type(work->engine)->pool.live_count == 0) {
        return true;
    }
    for (size_t i = work->step.components.count; is_touched && i-- > 0;) {
        is_touched = touch_link(work, work->step.components.items[i].key.object);
    }
    for (size_t i = 0; is_touched && i < work->step.objects.count; i++) {
        is_touched = touch_link(work, work->step.objects.items[i].id);
    }
    return is_touched;
}

/* Notes the place of every removed edge in one owner's list, as that was at the start. */
static void note_edge_order(const transaction *work, component_place place) {
    const component_type *type = place.type;
    instar_uuid previous = {{0}};
    uint32_t position = 0;
    for (instar_component edge = edge_first(type, EDGE_OWNER, component_link(place)->owner);
         edge.id != 0; edge = edge_next(type, EDGE_OWNER, edge)) {
        component_change *change = transaction_change_of(work, edge);
        if (change && !change->before.bytes) {
            continue;
        }
        position++;
        if (change && is_leaving(work, change)) {
            change->previous_target = previous;
            change->position = position;
        }
        previous = component_key_of(work->engine, place_of_live(work->engine, edge)).target;
    }
}

static bool complete(transaction *work, component_change *change) {
    instar_engine *engine = work->engine;
    component_place place = place_of_live(engine, change->handle);
    if (!change->before.bytes) {
        return true;
    }
    if (!is_leaving(work, change)) {
        if (!stored_row_take(engine, place, &change->after)) {
            return refuse_out_of_memory(&work->why);
        }
        stored_row_forget_leaving(engine, &change->after);
        return true;
    }
    const instar_uuid *own_id = pool_own_id(&place.type->pool, component_link(place)->slot);
    change->own_id = own_id ? *own_id : (instar_uuid){{0}};
    if (type_is_relationship(place.type)) {
        change->is_target_absent = edge_target(engine, place).id == 0;
        if (change->position == 0) {
            note_edge_order(work, place);
        }
    }
    return true;
}

bool transaction_prepare(transaction *work) {
    const type_list *types = &work->engine->types.by_tag;
    work->edit = 0;
    for (size_t i = 0; i < work->step.components.count; i++) {
        if (!validate(work, &work->step.components.items[i])) {
            return false;
        }
    }
    for (size_t i = 0; work->has_removals && i < types->count; i++) {
        if (!touch_referrers(work, types->items[i])) {
            return false;
        }
    }
    if (!touch_links(work)) {
        return false;
    }
    for (size_t i = 0; i < work->step.components.count; i++) {
        if (!complete(work, &work->step.components.items[i])) {
            return false;
        }
    }
    return string_pin_renew(work->engine, &work->step.string_era) ||
           refuse_out_of_memory(&work->why);
}

/* Hands the marks over to core, whose farewells set them again. From here on a change has a handle
 * only while its component is still to be removed, and a type only if there is something to undo.
 * Returns whether anything was added. */
static bool hand_over(transaction *work) {
    instar_engine *engine = work->engine;
    bool has_additions = false;
    bool has_news = work->step.objects.count > 0;
    for (size_t i = 0; i < work->step.components.count; i++) {
        component_change *change = &work->step.components.items[i];
        component_place place = place_of_live(engine, change->handle);
        bool is_removed = is_leaving(work, change);
        bool is_added = !change->before.bytes;
        component_set_leaving(place, false);
        if (!is_removed ||
            (object_at(&engine->objects, component_link(place)->owner)->flags & OBJECT_LEAVING)) {
            change->handle.id = 0;
        }
        if (is_added && !is_removed) {
            lifecycle_mark_type(place.type);
            has_additions = true;
        }
        bool is_news = is_added     ? !is_removed
                       : is_removed ? type_is_durable(place.type)
                                    : stored_rows_differ(&change->before, &change->after);
        has_news |= is_news;
        change->key.tag = is_news || (change->after.bytes && place.type == prefab_link_type(engine))
                              ? change->key.tag
                              : 0;
    }
    for (size_t i = 0; !has_news && i < work->step.components.count; i++) {
        work->step.components.items[i].key.tag = 0;
    }
    return has_additions;
}

/* Each round removes those that nothing requires any more. */
static void remove_components(const transaction *work) {
    instar_engine *engine = work->engine;
    for (bool has_removed = true; has_removed;) {
        has_removed = false;
        for (size_t i = 0; i < work->step.components.count; i++) {
            instar_component component = work->step.components.items[i].handle;
            component_place place = component_lookup(engine, component);
            if (place.type && component_find_dependent(engine, place).id == 0) {
                work->step.components.items[i].handle.id = 0;
                has_removed |= instar_component_remove(engine, component);
            }
        }
    }
}

/* A callback may destroy an ancestor, so each is looked up again. */
static uint32_t deleted_root(const transaction *work, const object_change *change) {
    object_table *objects = &work->engine->objects;
    uint32_t index =
        change->event == OBJECT_WAS_DELETED
            ? object_table_find(&work->engine->allocator, objects, change->id, TAG_OBJECT)
            : NO_INDEX;
    uint32_t parent = index != NO_INDEX ? object_at(objects, index)->parent : NO_INDEX;
    return parent != NO_INDEX && (object_at(objects, parent)->flags & OBJECT_LEAVING) ? NO_INDEX
                                                                                      : index;
}

static void destroy_objects(const transaction *work) {
    for (size_t i = 0; i < work->step.objects.count; i++) {
        uint32_t root = deleted_root(work, &work->step.objects.items[i]);
        if (root != NO_INDEX) {
            subtree_farewell(work->engine, root);
        }
    }
    for (size_t i = 0; i < work->step.objects.count; i++) {
        uint32_t root = deleted_root(work, &work->step.objects.items[i]);
        if (root != NO_INDEX) {
            subtree_release(work->engine, root);
        }
    }
}

undo_step transaction_commit(transaction *work) {
    instar_engine *engine = work->engine;
    bool has_additions = hand_over(work);
    storage_release(engine);
    if (work->has_removals) {
        remove_components(work);
        destroy_objects(work);
    }
    if (has_additions) {
        references_resolve(engine);
    }
    for (size_t i = 0; work->has_activations && i < engine->types.with_callbacks.count; i++) {
        lifecycle_mark_type(engine->types.with_callbacks.items[i]);
    }
    lifecycle_catch_up(engine);
    undo_step_tidy(engine, &work->step);
    free_indexes(work);
    return work->step;
}
