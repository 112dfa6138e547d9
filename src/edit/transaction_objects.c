/* A deleted object stays linked until the commit. It stands before its siblings that stay, so that
 * none of those ever has it as its next one. */
#include "edit/transaction.h"

#include "core/hierarchy.h"
#include "core/object.h"
#include "core/relationship.h"
#include "core/reordering.h"

#include <instar/object.h>

typedef ARRAY(uint32_t) index_list;

static bool is_leaving(const object_table *objects, uint32_t index) {
    return (object_at(objects, index)->flags & OBJECT_LEAVING) != 0;
}

static instar_uuid id_at(const object_table *objects, uint32_t index) {
    return index != NO_INDEX ? objects->ids.items[index] : (instar_uuid){{0}};
}

static uint32_t index_of(instar_engine *engine, instar_uuid id, uint32_t tag) {
    return instar_uuid_is_none(id)
               ? NO_INDEX
               : object_table_find(&engine->allocator, &engine->objects, id, tag);
}

uint32_t transaction_find_object(const transaction *work, instar_uuid id) {
    uint32_t index = index_of(work->engine, id, TAG_OBJECT);
    return index != NO_INDEX && !is_leaving(&work->engine->objects, index) ? index : NO_INDEX;
}

tree_place tree_place_of(const instar_engine *engine, uint32_t index) {
    const object_record *record = object_at(&engine->objects, index);
    return (tree_place){record->parent, record->next_sibling, record->scene};
}

bool transaction_reserve_objects(transaction *work, size_t count) {
    return ARRAY_RESERVE(&work->engine->allocator, &work->step.objects,
                         work->step.objects.count + count) ||
           refuse_out_of_memory(&work->why);
}

object_change object_change_of(const instar_engine *engine, object_event event, uint32_t index) {
    const object_table *objects = &engine->objects;
    const object_record *record = object_at(objects, index);
    return (object_change){
        .event = event,
        .id = id_at(objects, index),
        .place = {id_at(objects, record->parent), id_at(objects, record->next_sibling),
                  scene_handle(objects, record->scene)},
        .name = record->name,
        .is_active = (record->flags & OBJECT_ACTIVE_SELF) != 0,
    };
}

static bool note(transaction *work, object_event event, uint32_t index) {
    if (!transaction_reserve_objects(work, 1)) {
        return false;
    }
    work->step.objects.items[work->step.objects.count++] =
        object_change_of(work->engine, event, index);
    return true;
}

void transaction_adopt_object(transaction *work, uint32_t index) {
    note(work, OBJECT_WAS_MADE, index);
    work->has_adoptions = true;
}

uint32_t transaction_placeholder(transaction *work, instar_uuid id) {
    instar_engine *engine = work->engine;
    uint32_t index = index_of(engine, id, TAG_ABSENT);
    if (index != NO_INDEX) {
        return index;
    }
    if (!ARRAY_RESERVE(&engine->allocator, &work->placeholders, work->placeholders.count + 1)) {
        refuse_out_of_memory(&work->why);
        return NO_INDEX;
    }
    if (!objects_reserve(engine, 1, &work->why)) {
        return NO_INDEX;
    }
    index = object_table_claim(&engine->allocator, &engine->objects, id);
    work->placeholders.items[work->placeholders.count++] = index;
    return index;
}

static bool flows_on(const object_table *objects, uint32_t parent) {
    return parent == NO_INDEX || (object_at(objects, parent)->flags & OBJECT_ACTIVE);
}

/* `was_under_active` tells of the parent that it had. */
static void link_at(transaction *work, uint32_t index, tree_place place, bool was_under_active) {
    object_table *objects = &work->engine->objects;
    object_record *record = object_write(objects, index);
    uint32_t scene =
        place.parent != NO_INDEX ? object_at(objects, place.parent)->scene : place.scene;
    bool changes_subtree =
        scene != record->scene || was_under_active != flows_on(objects, place.parent);
    objects->scenes.items[record->scene].object_count--;
    objects->scenes.items[scene].object_count++;
    record->scene = (uint16_t)scene;
    reorder_link_object(objects, index, place.parent, place.next_sibling);
    if (changes_subtree) {
        work->has_activations |= hierarchy_refresh(work->engine, index, NULL) > 0;
    }
}

static void relink(transaction *work, uint32_t index, tree_place place) {
    object_table *objects = &work->engine->objects;
    bool was_under_active = flows_on(objects, object_at(objects, index)->parent);
    hierarchy_unlink(objects, index);
    link_at(work, index, place, was_under_active);
}

uint32_t transaction_make_object(transaction *work, instar_uuid id, instar_string name,
                                 tree_place place) {
    if (index_of(work->engine, id, TAG_OBJECT) != NO_INDEX) {
        char text[INSTAR_UUID_TEXT_SIZE];
        instar_uuid_format(id, text);
        refuse(&work->why, INSTAR_ERROR_REFUSED, "another object has the id %s", text);
        return NO_INDEX;
    }
    uint32_t index =
        transaction_reserve_objects(work, 1) ? transaction_placeholder(work, id) : NO_INDEX;
    if (index != NO_INDEX) {
        object_table_occupy(&work->engine->objects, index, place.scene, name);
        link_at(work, index, place, true);
        note(work, OBJECT_WAS_MADE, index);
    }
    return index;
}

bool transaction_rename(transaction *work, uint32_t index, instar_string name) {
    if (object_at(&work->engine->objects, index)->name.id == name.id) {
        return true;
    }
    if (!note(work, OBJECT_WAS_RENAMED, index)) {
        return false;
    }
    object_write(&work->engine->objects, index)->name = name;
    return true;
}

static void flip(transaction *work, uint32_t index) {
    object_write(&work->engine->objects, index)->flags ^= OBJECT_ACTIVE_SELF;
    work->has_activations |= hierarchy_refresh(work->engine, index, NULL) > 0;
}

bool transaction_switch(transaction *work, uint32_t index, bool is_active) {
    if (((object_at(&work->engine->objects, index)->flags & OBJECT_ACTIVE_SELF) != 0) ==
        is_active) {
        return true;
    }
    if (!note(work, OBJECT_WAS_SWITCHED, index)) {
        return false;
    }
    flip(work, index);
    return true;
}

bool tree_is_within(const object_table *objects, uint32_t index, uint32_t root) {
    bool has_children = object_at(objects, root)->first_child != NO_INDEX;
    while (has_children && index != NO_INDEX && index != root) {
        index = object_at(objects, index)->parent;
    }
    return index == root;
}

bool transaction_move(transaction *work, uint32_t index, tree_place place) {
    instar_engine *engine = work->engine;
    tree_place now = tree_place_of(engine, index);
    if (place.parent == now.parent && (place.parent != NO_INDEX || place.scene == now.scene) &&
        (place.next_sibling == now.next_sibling || place.next_sibling == index)) {
        return true;
    }
    if (tree_is_within(&engine->objects, place.parent, index)) {
        return refuse(&work->why, INSTAR_ERROR_REFUSED,
                      "\"%s\" cannot be the parent of \"%s\": that would be a cycle",
                      object_label(engine, place.parent), object_label(engine, index));
    }
    if (!note(work, OBJECT_WAS_MOVED, index)) {
        return false;
    }
    relink(work, index, place);
    return true;
}

static bool remove_edges_to(transaction *work, uint32_t target, index_list *doomed) {
    instar_engine *engine = work->engine;
    for (size_t i = 0; i < engine->types.relationships.count; i++) {
        const component_type *type = engine->types.relationships.items[i];
        for (instar_component edge = edge_first(type, EDGE_TARGET, target); edge.id != 0;
             edge = edge_next(type, EDGE_TARGET, edge)) {
            uint32_t owner = component_link(place_of_live(engine, edge))->owner;
            bool takes_owner = type_has_flag(type, INSTAR_SCHEMA_CASCADE) &&
                               !reference_is_leaving(engine, edge.id);
            if (takes_owner && !ARRAY_PUSH(&engine->allocator, doomed, owner)) {
                return refuse_out_of_memory(&work->why);
            }
            if (!transaction_remove(work, edge)) {
                return false;
            }
        }
    }
    return true;
}

static bool delete_one(transaction *work, uint32_t index, index_list *doomed) {
    for (instar_component component = {0};
         (component = component_after(work->engine, index, component)).id != 0;) {
        if (!transaction_remove(work, component)) {
            return false;
        }
    }
    if (!remove_edges_to(work, index, doomed) || !note(work, OBJECT_WAS_DELETED, index)) {
        return false;
    }
    object_write(&work->engine->objects, index)->flags |= OBJECT_LEAVING;
    work->has_removals = true;
    return true;
}

uint32_t first_staying_child(const instar_engine *engine, uint32_t index) {
    uint32_t child = object_at(&engine->objects, index)->first_child;
    while (child != NO_INDEX && is_leaving(&engine->objects, child)) {
        child = object_at(&engine->objects, child)->next_sibling;
    }
    return child;
}

static uint32_t first_leaf(const instar_engine *engine, uint32_t index) {
    for (uint32_t child; (child = first_staying_child(engine, index)) != NO_INDEX;) {
        index = child;
    }
    return index;
}

static void move_to_front(transaction *work, uint32_t index) {
    const object_table *objects = &work->engine->objects;
    tree_place place = tree_place_of(work->engine, index);
    place.next_sibling = place.parent != NO_INDEX ? object_at(objects, place.parent)->first_child
                                                  : objects->scenes.items[place.scene].first_root;
    if (place.next_sibling != index) {
        relink(work, index, place);
    }
}

/* Children go first, so that an undo finds each one's parent and next sibling there already. */
static bool delete_subtree(transaction *work, uint32_t root, index_list *doomed) {
    uint32_t index = first_leaf(work->engine, root);
    while (delete_one(work, index, doomed)) {
        if (index == root) {
            move_to_front(work, root);
            return true;
        }
        tree_place place = tree_place_of(work->engine, index);
        index = place.next_sibling != NO_INDEX ? first_leaf(work->engine, place.next_sibling)
                                               : place.parent;
    }
    return false;
}

bool transaction_delete_object(transaction *work, uint32_t index) {
    index_list doomed = {0};
    bool is_deleted = delete_subtree(work, index, &doomed);
    for (size_t i = 0; is_deleted && i < doomed.count; i++) {
        is_deleted = is_leaving(&work->engine->objects, doomed.items[i]) ||
                     delete_subtree(work, doomed.items[i], &doomed);
    }
    ARRAY_FREE(&work->engine->allocator, &doomed);
    return is_deleted;
}

/* It is a placeholder again, of the same generation, since references may have waited for it. */
static void vacate(object_table *objects, uint32_t index) {
    object_record *record = object_write(objects, index);
    objects->scenes.items[record->scene].object_count--;
    objects->inactive_count -= !(record->flags & OBJECT_ACTIVE);
    objects->live_count--;
    objects->absent_count++;
    objects->version++;
    *record = (object_record){.stamp = stamp_retag(record->stamp, TAG_ABSENT)};
}

void transaction_take_back(transaction *work, const object_change *change) {
    instar_engine *engine = work->engine;
    uint32_t index = index_of(engine, change->id, TAG_OBJECT);
    object_record *record = object_write(&engine->objects, index);
    switch (change->event) {
    case OBJECT_WAS_MADE:
        hierarchy_unlink(&engine->objects, index);
        vacate(&engine->objects, index);
        break;
    case OBJECT_WAS_RENAMED:
        record->name = change->name;
        break;
    case OBJECT_WAS_SWITCHED:
        flip(work, index);
        break;
    case OBJECT_WAS_DELETED:
    case OBJECT_WAS_MOVED:
        record->flags &= (uint16_t)~OBJECT_LEAVING;
        relink(work, index,
               (tree_place){index_of(engine, change->place.parent, TAG_OBJECT),
                            index_of(engine, change->place.next_sibling, TAG_OBJECT),
                            handle_index(change->place.scene.id)});
        break;
    }
}
