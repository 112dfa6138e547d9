#include "edit/transaction.h"

#include "base/hash.h"
#include "core/ids.h"
#include "core/preset.h"
#include "core/references.h"
#include "core/relationship.h"
#include "files/prefab_link.h"

bool type_is_durable(const component_type *type) {
    return !type_has_flag(type, INSTAR_SCHEMA_INTERNAL) ||
           strcmp(type_name(type), PREFAB_LINK_TYPE) == 0;
}

void component_set_leaving(component_place place, bool is_leaving) {
    row_link *link = component_link(place);
    link->state = (is_leaving ? link->state | ROW_LEAVING : link->state & ~(unsigned)ROW_LEAVING) &
                  ROW_ALL_STATES;
    pool_mark_bookkeeping(&place.type->pool, place.row);
}

void transaction_mark_loaded(const transaction *work, instar_component component) {
    component_place place = place_of_live(work->engine, component);
    if (place.type->schema->after_load) {
        component_link(place)->state |= ROW_LOADED;
        pool_mark_bookkeeping(&place.type->pool, place.row);
        place.type->has_unannounced = true;
    }
}

instar_component component_after(const instar_engine *engine, uint32_t owner,
                                 instar_component previous) {
    uint32_t tag = handle_tag(previous.id);
    const component_type *type = registry_type(&engine->types, tag);
    instar_component next = type && type_is_relationship(type)
                                ? edge_next(type, EDGE_OWNER, previous)
                                : (instar_component){0};
    while (next.id == 0 && (type = registry_type(&engine->types, ++tag)) != NULL) {
        if (object_may_have(object_at(&engine->objects, owner), tag)) {
            next = component_of_owner(type, owner);
        }
    }
    return next;
}

static instar_component find_leaving_or_not(const component_type *type, uint32_t owner,
                                            uint32_t target) {
    if (type_is_relationship(type) != (target != NO_INDEX)) {
        return (instar_component){0};
    }
    return target != NO_INDEX ? edge_in_slot(type, edges_find(&type->pool, owner, target))
                              : component_of_owner(type, owner);
}

instar_component transaction_find_component(const transaction *work, const component_type *type,
                                            uint32_t owner, uint32_t target) {
    instar_component found = find_leaving_or_not(type, owner, target);
    return reference_is_leaving(work->engine, found.id) ? (instar_component){0} : found;
}

instar_component transaction_find_by_key(const transaction *work, const component_key *key) {
    instar_engine *engine = work->engine;
    uint32_t owner = transaction_find_object(work, key->object);
    uint32_t target = transaction_find_object(work, key->target);
    if (target == NO_INDEX && !instar_uuid_is_none(key->target)) {
        target = object_table_find(&engine->allocator, &engine->objects, key->target, TAG_ABSENT);
    }
    return owner != NO_INDEX ? transaction_find_component(
                                   work, registry_type(&engine->types, key->tag), owner, target)
                             : (instar_component){0};
}

component_key component_key_of(const instar_engine *engine, component_place place) {
    const row_link *link = component_link(place);
    const instar_uuid *ids = engine->objects.ids.items;
    component_key key = {.object = ids[link->owner], .tag = place.type->tag};
    if (type_is_relationship(place.type)) {
        key.target = ids[edge_at(&place.type->pool.edges, link->slot, EDGE_TARGET)->object];
    }
    return key;
}

component_change *transaction_change_of(const transaction *work, instar_component component) {
    hash_probe probe = hash_index_probe(&work->changes_by_handle, hash_mix(component.id));
    for (uint32_t found; (found = hash_index_next(&work->changes_by_handle, &probe)) != 0;) {
        if (work->step.components.items[found - 1].handle.id == component.id) {
            return &work->step.components.items[found - 1];
        }
    }
    return NULL;
}

/* Most steps have one change, and are kept for long, so the first gets no room to spare. */
bool transaction_reserve_components(transaction *work, size_t count) {
    const instar_allocator *allocator = &work->engine->allocator;
    size_t total = work->step.components.count + count;
    if (work->step.components.capacity == 0) {
        work->step.components.items = memory_allocate(allocator, sizeof(component_change));
        work->step.components.capacity = work->step.components.items ? 1 : 0;
    }
    return (ARRAY_RESERVE(allocator, &work->step.components, total) &&
            hash_index_reserve(allocator, &work->changes_by_handle, total)) ||
           refuse_out_of_memory(&work->why);
}

/* Needs reserved room. */
static component_change *note(transaction *work, instar_component component, stored_row before) {
    component_change *change = &work->step.components.items[work->step.components.count++];
    *change = (component_change){
        .key = component_key_of(work->engine, place_of_live(work->engine, component)),
        .before = before,
        .handle = component,
    };
    hash_index_insert(&work->changes_by_handle, hash_mix(component.id),
                      (uint32_t)work->step.components.count);
    return change;
}

void transaction_adopt_component(transaction *work, instar_component component) {
    note(work, component, (stored_row){0});
}

component_change *transaction_touch(transaction *work, instar_component component) {
    component_change *change = transaction_change_of(work, component);
    if (change || !transaction_reserve_components(work, 1)) {
        return change;
    }
    stored_row before;
    if (!stored_row_take(work->engine, place_of_live(work->engine, component), &before)) {
        refuse_out_of_memory(&work->why);
        return NULL;
    }
    return note(work, component, before);
}

char *transaction_write(transaction *work, instar_component component) {
    component_change *change = transaction_touch(work, component);
    if (!change) {
        return NULL;
    }
    change->writer = work->edit;
    component_place place = place_of_live(work->engine, component);
    return pool_write(&place.type->pool, place.row);
}

bool transaction_remove(transaction *work, instar_component component) {
    if (!transaction_touch(work, component)) {
        return false;
    }
    component_set_leaving(place_of_live(work->engine, component), true);
    work->has_removals = true;
    return true;
}

static bool remove_edges_from(transaction *work, const component_type *type, uint32_t owner) {
    for (instar_component edge = edge_first(type, EDGE_OWNER, owner); edge.id != 0;
         edge = edge_next(type, EDGE_OWNER, edge)) {
        if (!transaction_remove(work, edge)) {
            return false;
        }
    }
    return true;
}

/* Its row is still in the way, so it stays and takes the defaults. Its hooks know of no change, and
 * so members without a field are left as they are. */
static void reset(transaction *work, instar_component component) {
    component_place place = place_of_live(work->engine, component);
    const instar_schema_info *info = &place.type->schema->info;
    char *row = pool_write(&place.type->pool, place.row);
    component_set_leaving(place, false);
    for (element_cursor at = {0}; element_next(info, &at);) {
        memcpy(row + at.offset, (const char *)info->defaults + at.offset, at.field->size);
    }
}

static instar_component insert(transaction *work, component_type *type, uint32_t owner,
                               uint32_t target, instar_uuid own_id) {
    instar_engine *engine = work->engine;
    pool *components = &type->pool;
    bool has_own_id =
        !instar_uuid_is_none(own_id) && pool_slot_with_own_id(components, own_id) == NO_INDEX;
    components->promised++;
    bool has_room = !has_own_id || pool_reserve_own_ids(&engine->allocator, components, 1);
    components->promised--;
    if (!has_room || !pool_reserve(&engine->allocator, components, owner) ||
        !transaction_reserve_components(work, 1)) {
        refuse_out_of_memory(&work->why);
        return (instar_component){0};
    }
    instar_component component = storage_insert(engine, type, owner, type->schema->info.defaults);
    uint32_t slot = handle_index(component.id);
    if (target != NO_INDEX) {
        edges_link(components, slot, target);
    }
    if (has_own_id) {
        pool_set_own_id(components, slot, own_id);
    } else if (target != NO_INDEX) {
        id_give_to_edge(engine, type, slot);
    }
    note(work, component, (stored_row){0});
    return component;
}

instar_component transaction_add(transaction *work, component_type *type, uint32_t owner,
                                 uint32_t target, instar_uuid own_id) {
    if (type_has_flag(type, INSTAR_SCHEMA_EXCLUSIVE) && !remove_edges_from(work, type, owner)) {
        return (instar_component){0};
    }
    instar_component leaving = find_leaving_or_not(type, owner, target);
    if (leaving.id != 0) {
        reset(work, leaving);
        return leaving;
    }
    return insert(work, type, owner, target, own_id);
}

/* `needer` is NULL for what every object has. */
static bool require(transaction *work, component_type *type, uint32_t owner, const schema *needer) {
    instar_component component = component_of_owner(type, owner);
    if (component.id != 0) {
        component_set_leaving(place_of_live(work->engine, component), false);
        return true;
    }
    component = insert(work, type, owner, NO_INDEX, (instar_uuid){{0}});
    if (component.id != 0 && needer) {
        preset_apply(work->engine, needer, type,
                     pool_write(&type->pool, place_of_live(work->engine, component).row));
    }
    return component.id != 0;
}

/* All that the type itself requires comes first, so that the nearest preset wins. */
static bool require_for(transaction *work, component_type *type, uint32_t owner) {
    const registry *types = &work->engine->types;
    size_t count = type_visit(types, type) ? type_requirement_count(type) : 0;
    bool is_met = true;
    for (size_t i = 0; is_met && i < count; i++) {
        is_met = require(work, type_requirement(types, type, i), owner, type->schema);
    }
    for (size_t i = 0; is_met && i < count; i++) {
        is_met = require_for(work, type_requirement(types, type, i), owner);
    }
    return is_met;
}

static bool has_staying(const transaction *work, const component_type *type, uint32_t owner) {
    instar_component component = component_of_owner(type, owner);
    while (reference_is_leaving(work->engine, component.id)) {
        component = type_is_relationship(type) ? edge_next(type, EDGE_OWNER, component)
                                               : (instar_component){0};
    }
    return component.id != 0;
}

bool transaction_add_required(transaction *work, uint32_t owner) {
    registry *types = &work->engine->types;
    bool is_met = true;
    types->visit++;
    for (size_t i = 0; is_met && i < types->required.count; i++) {
        is_met = require(work, types->required.items[i], owner, NULL);
    }
    for (size_t i = 0; is_met && i < types->by_name.count; i++) {
        component_type *type = types->by_name.items[i];
        if (type_requirement_count(type) > 0 && has_staying(work, type, owner)) {
            is_met = require_for(work, type, owner);
        }
    }
    return is_met;
}

static bool resolve(transaction *work, instar_kind kind, const stored_reference *reference,
                    uint64_t *handle) {
    *handle = reference_target(work->engine, kind, reference->id);
    if (*handle != 0 || !reference->is_absent) {
        return true;
    }
    uint32_t index = transaction_placeholder(work, reference->id);
    *handle = index != NO_INDEX ? placeholder_handle(work->engine, index, kind) : 0;
    return index != NO_INDEX;
}

/* `validate` is not asked about a reference alone, since it was not asked when the target went. */
bool transaction_restore_element(transaction *work, instar_component component,
                                 const stored_row *row, const element_cursor *at) {
    const stored_reference *reference = stored_row_reference(row, at);
    uint64_t handle = 0;
    if (reference && !resolve(work, at->field->kind, reference, &handle)) {
        return false;
    }
    component_change *change = transaction_touch(work, component);
    if (!change) {
        return false;
    }
    change->writer = reference || !change->before.bytes ? change->writer : work->edit;
    component_place place = place_of_live(work->engine, component);
    memcpy(pool_write(&place.type->pool, place.row) + at->offset,
           reference ? (const char *)&handle : row->bytes + at->offset, at->field->size);
    return true;
}
