/* What comes and what changes is all in place before the first callback. What goes, goes after. */
#include "files/world_patch.h"

#include "base/hash.h"
#include "core/component.h"
#include "core/hierarchy.h"
#include "core/lifecycle.h"
#include "core/loans.h"
#include "core/references.h"

#include <instar/component.h>
#include <instar/object.h>

static uint32_t find_record(instar_engine *engine, instar_uuid id) {
    return instar_uuid_is_none(id)
               ? NO_INDEX
               : object_table_find(&engine->allocator, &engine->objects, id, TAG_OBJECT);
}

/* NO_INDEX if it has none, or if that has been destroyed. */
static uint32_t parent_record(const world_patch *patch, uint32_t object) {
    uint32_t parent = patch->parents[object];
    return parent != NO_INDEX
               ? patch->objects[parent].record
               : find_record(patch->new->engine, patch->new->objects.items[object].parent);
}

static bool is_orphan(const world_patch *patch, uint32_t object) {
    return !instar_uuid_is_none(patch->new->objects.items[object].parent) &&
           parent_record(patch, object) == NO_INDEX;
}

static bool plan_object(world_patch *patch, uint32_t object) {
    instar_uuid id = patch->new->objects.items[object].id;
    patched_object *fate = &patch->objects[object];
    fate->old = content_find_object(patch->old, id);
    fate->record = find_record(patch->new->engine, id);
    fate->is_new = fate->old == NO_INDEX && fate->record == NO_INDEX && !is_orphan(patch, object);
    if (fate->is_new) {
        patch->counts.added++;
        fate->record = arrivals_claim(&patch->coming, id, false);
        return fate->record != NO_INDEX;
    }
    const object_table *objects = &patch->new->engine->objects;
    if (fate->old == NO_INDEX && fate->record != NO_INDEX && patch->scene.id != 0 &&
        object_at(objects, fate->record)->scene != handle_index(patch->scene.id)) {
        char text[INSTAR_UUID_TEXT_SIZE];
        instar_uuid_format(id, text);
        return refuse(&patch->coming.why, INSTAR_ERROR_FILE,
                      "duplicate id %s (an object in another loaded scene has it)", text);
    }
    return true;
}

static bool keeps_parent(const world_patch *patch, uint32_t object) {
    uint32_t old = patch->objects[object].old;
    return old != NO_INDEX && instar_uuid_equal(patch->old->objects.items[old].parent,
                                                patch->new->objects.items[object].parent);
}

/* One that arrives goes last, so siblings are in order while the old ones are, and come first. */
static bool plan_order(world_patch *patch) {
    const instar_allocator *allocator = &patch->new->engine->allocator;
    size_t count = patch->new->objects.count;
    uint32_t *latest = memory_allocate_zeroed(allocator, count + 1, sizeof *latest);
    for (uint32_t i = 0; latest && i < count; i++) {
        size_t parent = patch->parents[i] != NO_INDEX ? patch->parents[i] : count;
        uint32_t place = keeps_parent(patch, i) ? patch->objects[i].old : NO_INDEX;
        patch->objects[parent].reorders_children |= place < latest[parent];
        latest[parent] = place;
    }
    memory_free(allocator, latest);
    return latest || refuse_out_of_memory(&patch->coming.why);
}

static bool plan_departures(world_patch *patch) {
    instar_engine *engine = patch->new->engine;
    for (size_t i = 0; i < patch->old->objects.count; i++) {
        instar_uuid id = patch->old->objects.items[i].id;
        uint32_t record =
            content_find_object(patch->new, id) == NO_INDEX ? find_record(engine, id) : NO_INDEX;
        if (record != NO_INDEX && !ARRAY_PUSH(&engine->allocator, &patch->leaving_objects,
                                              object_handle(&engine->objects, record))) {
            return refuse_out_of_memory(&patch->coming.why);
        }
    }
    patch->counts.removed += patch->leaving_objects.count;
    return patch->leaving_objects.count == 0 ||
           cascade_reserve(engine, &patch->cascade_room, patch->new->objects.count) ||
           refuse_out_of_memory(&patch->coming.why);
}

static bool plan(world_patch *patch) {
    const content *new = patch->new;
    size_t count = new->objects.count;
    patch->objects = content_allocate(&patch->rows, (count + 1) * sizeof *patch->objects,
                                      _Alignof(patched_object));
    patch->is_arriving = content_allocate(&patch->rows, new->components.count, 1);
    patch->parents = content_parents(new);
    patch->order =
        patch->parents ? order_parents_first(&new->engine->allocator, patch->parents, count) : NULL;
    bool is_good = (patch->objects && patch->is_arriving && patch->order) ||
                   refuse_out_of_memory(&patch->coming.why);
    for (uint32_t i = 0; is_good && i < count; i++) {
        is_good = plan_object(patch, patch->order[i]);
    }
    for (uint32_t i = 0; is_good && i < count; i++) {
        is_good = patch->objects[i].record == NO_INDEX || patch_plan_components(patch, i);
    }
    return is_good && plan_order(patch) && plan_departures(patch);
}

bool world_patch_prepare(world_patch *patch, const char *action) {
    instar_engine *engine = patch->new->engine;
    patch->coming.engine = patch->rows.engine = engine;
    loans_recall(engine);
    const reason *why = &patch->coming.why;
    return plan(patch) || engine_fail(engine, why->code, "cannot %s: %s", action, why->text);
}

static bool is_within(const object_table *objects, uint32_t index, uint32_t root) {
    while (index != NO_INDEX && index != root) {
        index = object_at(objects, index)->parent;
    }
    return index == root;
}

static void create_object(const world_patch *patch, uint32_t object) {
    object_table *objects = &patch->new->engine->objects;
    const content_object *wanted = &patch->new->objects.items[object];
    uint32_t record = patch->objects[object].record;
    uint32_t parent = parent_record(patch, object);
    uint32_t scene =
        parent != NO_INDEX ? object_at(objects, parent)->scene : handle_index(patch->scene.id);
    object_table_occupy(objects, record, scene, wanted->name);
    if (wanted->inactive) {
        object_write(objects, record)->flags ^= OBJECT_ACTIVE_SELF;
    }
    hierarchy_link(objects, record, parent);
    /* A file may hold ids that this engine has yet to draw. */
    id_source_stir(&objects->id_source, &wanted->id, sizeof wanted->id);
}

/* It stays where it is if the game has since put its new parent below it. */
static void change_object(world_patch *patch, uint32_t object) {
    object_table *objects = &patch->new->engine->objects;
    const patched_object *fate = &patch->objects[object];
    const content_object *wanted = &patch->new->objects.items[object];
    const content_object *olds = patch->old->objects.items;
    if (fate->old == NO_INDEX || olds[fate->old].name.id != wanted->name.id) {
        object_write(objects, fate->record)->name = wanted->name;
        patch->counts.changed++;
    }
    if (fate->old == NO_INDEX || olds[fate->old].inactive != wanted->inactive) {
        object_record *record = object_write(objects, fate->record);
        record->flags = (uint16_t)((record->flags & ~OBJECT_ACTIVE_SELF) |
                                   (wanted->inactive ? 0 : OBJECT_ACTIVE_SELF));
        patch->counts.changed++;
    }
    if (!keeps_parent(patch, object) && !is_orphan(patch, object) &&
        !is_within(objects, parent_record(patch, object), fate->record)) {
        hierarchy_unlink(objects, fate->record);
        hierarchy_link(objects, fate->record, parent_record(patch, object));
        patch->counts.changed++;
    }
}

/* Says whether any activation has changed. */
static bool refresh_if_due(instar_engine *engine, uint32_t index) {
    const object_record *record = object_at(&engine->objects, index);
    const object_record *parent =
        record->parent != NO_INDEX ? object_at(&engine->objects, record->parent) : NULL;
    bool belongs_active =
        (record->flags & OBJECT_ACTIVE_SELF) && (!parent || (parent->flags & OBJECT_ACTIVE));
    bool is_due = belongs_active != ((record->flags & OBJECT_ACTIVE) != 0) ||
                  (parent && parent->scene != record->scene);
    return is_due && hierarchy_refresh(engine, index, NULL) > 0;
}

/* The content's children go to the end one by one, so those that the game has added end up first.
 */
static void reorder_siblings(world_patch *patch) {
    object_table *objects = &patch->new->engine->objects;
    size_t count = patch->new->objects.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t record = patch->objects[i].record;
        uint32_t parent = patch->parents[i];
        if (record != NO_INDEX &&
            patch->objects[parent != NO_INDEX ? parent : count].reorders_children &&
            !is_orphan(patch, i) && object_at(objects, record)->parent == parent_record(patch, i)) {
            hierarchy_unlink(objects, record);
            hierarchy_link(objects, record, parent_record(patch, i));
        }
    }
    for (size_t i = 0; i <= count; i++) {
        patch->counts.changed += patch->objects[i].reorders_children;
    }
}

static void commit_objects(world_patch *patch) {
    instar_engine *engine = patch->new->engine;
    size_t count = patch->new->objects.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t object = patch->order[i];
        if (patch->objects[object].is_new) {
            create_object(patch, object);
        } else if (patch->objects[object].record != NO_INDEX) {
            change_object(patch, object);
        }
    }
    reorder_siblings(patch);
    bool has_activated = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t record = patch->objects[patch->order[i]].record;
        has_activated |= record != NO_INDEX && refresh_if_due(engine, record);
    }
    for (size_t i = 0; has_activated && i < engine->types.with_callbacks.count; i++) {
        lifecycle_mark_type(engine->types.with_callbacks.items[i]);
    }
}

static void commit_change(instar_engine *engine, const row_change *change) {
    component_place place = place_of_live(engine, change->component);
    pool *rows = &place.type->pool;
    uint32_t slot = handle_index(change->component.id);
    if (change->row) {
        memcpy(pool_write(rows, place.row), change->row, place.type->schema->info.size);
    }
    if (change->row && place.type->schema->after_load) {
        component_link(place)->state |= ROW_LOADED;
        pool_mark_bookkeeping(rows, place.row);
        lifecycle_mark_type(place.type);
    }
    if (!instar_uuid_is_none(change->id) && pool_slot_with_own_id(rows, change->id) == NO_INDEX) {
        if (pool_own_id(rows, slot)) {
            hash_index_remove(&rows->slots_by_own_id, hash_uuid(*pool_own_id(rows, slot)),
                              slot + 1);
        }
        pool_set_own_id(rows, slot, change->id);
        marks_set(&rows->reshaped, slot);
    }
}

static void commit(world_patch *patch) {
    instar_engine *engine = patch->new->engine;
    commit_objects(patch);
    for (size_t i = 0; i < patch->changes.count; i++) {
        commit_change(engine, &patch->changes.items[i]);
    }
    arrivals_place(&patch->coming);
    for (size_t i = 0; i < patch->coming.components.count; i++) {
        lifecycle_mark_type(patch->coming.components.items[i].type);
    }
    storage_tidy(engine);
    references_resolve(engine);
}

/* One that another requires waits for that one, and stays if that one does. */
static void remove_leavers(world_patch *patch) {
    instar_engine *engine = patch->new->engine;
    for (bool has_removed = true; has_removed;) {
        has_removed = false;
        for (size_t i = 0; i < patch->leaving_components.count; i++) {
            instar_component component = patch->leaving_components.items[i];
            component_place place = component_lookup(engine, component);
            has_removed |= place.type && !type_has_flag(place.type, INSTAR_SCHEMA_REQUIRED) &&
                           component_find_dependent(engine, place).id == 0 &&
                           instar_component_remove(engine, component);
        }
    }
    for (size_t i = 0; i < patch->leaving_objects.count; i++) {
        if (instar_object_is_alive(engine, patch->leaving_objects.items[i])) {
            cascade_destroy_reserved(engine, patch->leaving_objects.items[i], &patch->cascade_room);
        }
    }
}

void world_patch_end(world_patch *patch, bool commits) {
    instar_engine *engine = patch->coming.engine;
    if (!engine) {
        return;
    }
    if (commits) {
        commit(patch);
    }
    arrivals_end(&patch->coming, commits);
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        engine->types.by_tag.items[i]->pool.promised = 0;
    }
    if (commits) {
        remove_leavers(patch);
        lifecycle_catch_up(engine);
    }
    arrivals_free(&patch->coming);
    content_free(&patch->rows);
    memory_free(&engine->allocator, patch->parents);
    memory_free(&engine->allocator, patch->order);
    ARRAY_FREE(&engine->allocator, &patch->changes);
    ARRAY_FREE(&engine->allocator, &patch->leaving_components);
    ARRAY_FREE(&engine->allocator, &patch->leaving_objects);
    ARRAY_FREE(&engine->allocator, &patch->cascade_room);
}
