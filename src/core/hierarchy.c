#include "core/hierarchy.h"

#include "core/lifecycle.h"

#include <instar/object.h>

enum {
    SMALL_SUBTREE = 32,
};

/* Room for the objects of a subtree. Callbacks may rearrange the tree, so they run from a list. */
typedef struct subtree_list {
    instar_object *objects;
    instar_object small[SMALL_SUBTREE];
} subtree_list;

uint32_t hierarchy_next(const object_table *objects, uint32_t index, uint32_t root) {
    if (object_at(objects, index)->first_child != NO_INDEX) {
        return object_at(objects, index)->first_child;
    }
    while (index != root && object_at(objects, index)->next_sibling == NO_INDEX) {
        index = object_at(objects, index)->parent;
    }
    return index == root ? NO_INDEX : object_at(objects, index)->next_sibling;
}

static bool is_active(const object_record *record) {
    return (record->flags & OBJECT_ACTIVE) != 0;
}

static bool belongs_active(const object_record *record, const object_record *parent) {
    return (record->flags & OBJECT_ACTIVE_SELF) && (!parent || is_active(parent));
}

static const object_record *record_or_null(const object_table *objects, uint32_t index) {
    return index != NO_INDEX ? object_at(objects, index) : NULL;
}

size_t hierarchy_refresh(instar_engine *engine, uint32_t root, instar_object *changed) {
    object_table *objects = &engine->objects;
    size_t count = 0;
    for (uint32_t index = root; index != NO_INDEX; index = hierarchy_next(objects, index, root)) {
        const object_record *record = object_at(objects, index);
        const object_record *parent = record_or_null(objects, record->parent);
        if (parent && parent->scene != record->scene) {
            objects->scenes.items[record->scene].object_count--;
            objects->scenes.items[parent->scene].object_count++;
            object_write(objects, index)->scene = parent->scene;
        }
        if (belongs_active(record, parent) == is_active(record)) {
            continue;
        }
        objects->inactive_count += is_active(record) ? 1U : (uint32_t)-1;
        object_write(objects, index)->flags ^= OBJECT_ACTIVE;
        change_log_note(objects->changes, index);
        storage_note_activation(engine, index);
        if (changed) {
            changed[count] = object_handle(objects, index);
        }
        count++;
    }
    return count;
}

static bool reserve_list(instar_engine *engine, uint32_t root, subtree_list *list,
                         const char *action) {
    size_t size = 0;
    for (uint32_t index = root; index != NO_INDEX;
         index = hierarchy_next(&engine->objects, index, root)) {
        size++;
    }
    list->objects = size <= SMALL_SUBTREE
                        ? list->small
                        : memory_allocate(&engine->allocator, size * sizeof *list->objects);
    return list->objects || engine_out_of_memory(engine, action);
}

static void refresh_with_callbacks(instar_engine *engine, uint32_t root, subtree_list *list) {
    size_t count = hierarchy_refresh(engine, root, list->objects);
    storage_tidy(engine);
    for (size_t i = 0; i < count; i++) {
        lifecycle_settle_object(engine, list->objects[i]);
    }
    if (list->objects != list->small) {
        memory_free(&engine->allocator, list->objects);
    }
}

bool instar_object_set_active(instar_engine *engine, instar_object object, bool active) {
    static const char action[] = "set an object's activation";
    const object_record *record = object_resolve(engine, object, action);
    if (!record || !engine_check_open(engine, action)) {
        return false;
    }
    if (((record->flags & OBJECT_ACTIVE_SELF) != 0) == active) {
        return true;
    }
    subtree_list list;
    if (!reserve_list(engine, handle_index(object.id), &list, action)) {
        return false;
    }
    object_write(&engine->objects, handle_index(object.id))->flags ^= OBJECT_ACTIVE_SELF;
    refresh_with_callbacks(engine, handle_index(object.id), &list);
    return true;
}

/* Climbs from `index` and walks down from `root` in step, so the cost is that of the shorter. */
static bool is_within(const object_table *objects, uint32_t index, uint32_t root) {
    uint32_t below = root;
    while (index != NO_INDEX && below != NO_INDEX) {
        if (index == root) {
            return true;
        }
        index = object_at(objects, index)->parent;
        below = hierarchy_next(objects, below, root);
    }
    return false;
}

static bool check_new_parent(instar_engine *engine, uint32_t index, uint32_t parent) {
    const object_table *objects = &engine->objects;
    bool is_leaving = object_at(objects, index)->flags & OBJECT_LEAVING;
    if (is_leaving || (parent != NO_INDEX && object_at(objects, parent)->flags & OBJECT_LEAVING)) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot set the parent of \"%s\": %s being destroyed",
                           object_label(engine, index), is_leaving ? "it is" : "that parent is");
    }
    if (is_within(objects, parent, index)) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot make \"%s\" the parent of \"%s\": that would be a cycle",
                           object_label(engine, parent), object_label(engine, index));
    }
    return true;
}

bool instar_object_set_parent(instar_engine *engine, instar_object object, instar_object parent) {
    static const char action[] = "set an object's parent";
    const object_record *record = object_resolve(engine, object, action);
    if (!record || !engine_check_open(engine, action) ||
        (parent.id != 0 && !object_resolve(engine, parent, "use an object as a parent"))) {
        return false;
    }
    uint32_t index = handle_index(object.id);
    uint32_t parent_index = parent.id != 0 ? handle_index(parent.id) : NO_INDEX;
    const object_record *above = record_or_null(&engine->objects, parent_index);
    bool changes_subtree = belongs_active(record, above) != is_active(record) ||
                           (above && above->scene != record->scene);
    subtree_list list;
    if (!check_new_parent(engine, index, parent_index) ||
        (changes_subtree && !reserve_list(engine, index, &list, action))) {
        return false;
    }
    hierarchy_unlink(&engine->objects, index);
    hierarchy_link(&engine->objects, index, parent_index);
    if (changes_subtree) {
        refresh_with_callbacks(engine, index, &list);
    }
    return true;
}

bool instar_object_set_scene(instar_engine *engine, instar_object object, instar_scene scene) {
    static const char action[] = "move an object to another scene";
    object_record *record = object_resolve(engine, object, action);
    scene_record *home = record ? scene_resolve(engine, scene, action) : NULL;
    if (!home || !engine_check_open(engine, action)) {
        return false;
    }
    uint32_t index = handle_index(object.id);
    if (record->scene == handle_index(scene.id)) {
        return true;
    }
    if (home->is_closed || (record->flags & OBJECT_LEAVING)) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot move \"%s\" to another scene: %s",
                           object_label(engine, index),
                           home->is_closed ? "that is being unloaded" : "it is being destroyed");
    }
    subtree_list list;
    if (!reserve_list(engine, index, &list, action)) {
        return false;
    }
    hierarchy_unlink(&engine->objects, index);
    engine->objects.scenes.items[record->scene].object_count--;
    home->object_count++;
    record->scene = (uint16_t)handle_index(scene.id);
    hierarchy_link(&engine->objects, index, NO_INDEX);
    refresh_with_callbacks(engine, index, &list);
    return true;
}

instar_object instar_object_parent(instar_engine *engine, instar_object object) {
    const object_record *record = object_resolve(engine, object, "read an object's parent");
    return record ? object_handle(&engine->objects, record->parent) : (instar_object){0};
}

instar_object instar_object_first_child(instar_engine *engine, instar_object object) {
    const object_record *record = object_resolve(engine, object, "read an object's children");
    return record ? object_handle(&engine->objects, record->first_child) : (instar_object){0};
}

instar_object instar_object_next_sibling(instar_engine *engine, instar_object object) {
    const object_record *record = object_resolve(engine, object, "read an object's sibling");
    return record ? object_handle(&engine->objects, record->next_sibling) : (instar_object){0};
}

bool instar_object_is_active(instar_engine *engine, instar_object object) {
    const object_record *record = object_resolve(engine, object, "read an object's activation");
    return record && is_active(record);
}

bool instar_object_is_active_self(instar_engine *engine, instar_object object) {
    const object_record *record = object_resolve(engine, object, "read an object's activation");
    return record && (record->flags & OBJECT_ACTIVE_SELF);
}
