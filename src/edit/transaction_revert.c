/* Added components go before any object does, so that no cascading edge takes along an owner that
 * was there before it. Values come last, when all that they may refer to is back. */
#include "edit/transaction.h"

#include "core/reordering.h"
#include "files/prefab_link.h"

#include <instar/object.h>

typedef bool component_pass(transaction *work, const component_change *change);

static bool was_removed(const component_change *change) {
    return change->before.bytes && !change->after.bytes;
}

/* Without its parent it becomes a root, and without its next sibling it goes to the end. */
static bool find_place(transaction *work, const object_place *old, tree_place *place) {
    const object_table *objects = &work->engine->objects;
    instar_scene scene = scene_lookup(objects, old->scene) ? old->scene : objects->active_scene;
    *place = (tree_place){transaction_find_object(work, old->parent),
                          transaction_find_object(work, old->next_sibling), handle_index(scene.id)};
    if (place->next_sibling != NO_INDEX) {
        tree_place beside = tree_place_of(work->engine, place->next_sibling);
        if (beside.parent != place->parent ||
            (beside.parent == NO_INDEX && beside.scene != place->scene)) {
            place->next_sibling = NO_INDEX;
        }
    }
    return scene.id != 0 || refuse(&work->why, INSTAR_ERROR_REFUSED, "there is no scene");
}

static bool bring_back(transaction *work, const object_change *change) {
    tree_place place;
    uint32_t index = find_place(work, &change->place, &place)
                         ? transaction_make_object(work, change->id, change->name, place)
                         : NO_INDEX;
    return index != NO_INDEX && transaction_switch(work, index, change->is_active);
}

static bool revert_object(transaction *work, const object_change *change) {
    uint32_t index = transaction_find_object(work, change->id);
    if (index == NO_INDEX) {
        return change->event != OBJECT_WAS_DELETED || bring_back(work, change);
    }
    tree_place place;
    switch (change->event) {
    case OBJECT_WAS_MADE:
        return transaction_delete_object(work, index);
    case OBJECT_WAS_RENAMED:
        return transaction_rename(work, index, change->name);
    case OBJECT_WAS_SWITCHED:
        return transaction_switch(work, index, change->is_active);
    case OBJECT_WAS_MOVED:
        return find_place(work, &change->place, &place) && transaction_move(work, index, place);
    case OBJECT_WAS_DELETED:
        break; /* a file has brought it back */
    }
    return true;
}

static bool remove_added(transaction *work, const component_change *change) {
    instar_component component =
        change->before.bytes ? (instar_component){0} : transaction_find_by_key(work, &change->key);
    return component.id == 0 || transaction_remove(work, component);
}

static void put_edge_in_place(const transaction *work, const component_change *change,
                              instar_component edge) {
    component_key key = change->key;
    key.target = change->previous_target;
    instar_component previous = transaction_find_by_key(work, &key);
    if (previous.id != 0 || change->position == 1) {
        reorder_edge(&registry_type(&work->engine->types, key.tag)->pool, handle_index(edge.id),
                     previous.id != 0 ? handle_index(previous.id) : NO_INDEX);
    }
}

static bool add_removed(transaction *work, const component_change *change) {
    component_type *type = registry_type(&work->engine->types, change->key.tag);
    uint32_t owner = transaction_find_object(work, change->key.object);
    if (!was_removed(change) || owner == NO_INDEX ||
        transaction_find_by_key(work, &change->key).id != 0) {
        return true;
    }
    uint32_t target = transaction_find_object(work, change->key.target);
    if (target == NO_INDEX && change->is_target_absent &&
        (target = transaction_placeholder(work, change->key.target)) == NO_INDEX) {
        return false;
    }
    if (type_is_relationship(type) != (target != NO_INDEX)) {
        return true;
    }
    instar_component component = transaction_add(work, type, owner, target, change->own_id);
    if (component.id != 0 && target != NO_INDEX) {
        put_edge_in_place(work, change, component);
    }
    if (component.id != 0 && !transaction_change_of(work, component)->before.bytes) {
        transaction_mark_loaded(work, component);
    }
    return component.id != 0;
}

/* Only what the step changed is written, so what the game has changed since stays. */
static bool restore_values(transaction *work, const component_change *change) {
    bool is_link = change->key.tag == prefab_link_type(work->engine)->tag;
    instar_component component =
        change->before.bytes ? transaction_find_by_key(work, &change->key) : (instar_component){0};
    for (element_cursor at = {0};
         component.id != 0 && element_next(&change->before.layout->info, &at);) {
        bool is_marks = is_link && at.offset == offsetof(prefab_link, marks);
        if ((is_marks || was_removed(change) ||
             stored_rows_differ_at(&change->before, &change->after, &at)) &&
            !transaction_restore_element(work, component, &change->before, &at)) {
            return false;
        }
    }
    return true;
}

static bool meet_requirements_of(transaction *work, instar_uuid object) {
    uint32_t owner = transaction_find_object(work, object);
    return owner == NO_INDEX || transaction_add_required(work, owner);
}

/* A reload since the step may have given a type new requirements. */
static bool meet_requirements(transaction *work, const component_change *change) {
    return change->after.bytes || meet_requirements_of(work, change->key.object);
}

static bool run_pass(transaction *work, const undo_step *step, component_pass *pass) {
    for (size_t i = 0; i < step->components.count; i++) {
        if (!step->components.items[i].is_order_only && !pass(work, &step->components.items[i])) {
            return false;
        }
    }
    return true;
}

bool transaction_revert(transaction *work, const undo_step *step) {
    strings_revive(&work->engine->strings, step->string_era);
    bool is_reverted = run_pass(work, step, remove_added);
    for (size_t i = step->objects.count; is_reverted && i-- > 0;) {
        is_reverted = revert_object(work, &step->objects.items[i]);
    }
    is_reverted = is_reverted && run_pass(work, step, add_removed) &&
                  run_pass(work, step, restore_values) && run_pass(work, step, meet_requirements);
    for (size_t i = 0; is_reverted && i < step->objects.count; i++) {
        is_reverted = step->objects.items[i].event != OBJECT_WAS_DELETED ||
                      meet_requirements_of(work, step->objects.items[i].id);
    }
    for (size_t i = 0; is_reverted && i < step->components.count; i++) {
        const component_change *change = &step->components.items[i];
        instar_component edge = change->is_order_only ? transaction_find_by_key(work, &change->key)
                                                      : (instar_component){0};
        if (edge.id != 0 && !instar_uuid_is_none(change->key.target)) {
            put_edge_in_place(work, change, edge);
        }
    }
    return is_reverted;
}
