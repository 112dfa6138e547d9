/* Giving a replica's object its place and its components. Each step may run callbacks, which may
 * do anything to the world, though nothing to the replicas. */
#include "net/client.h"

#include "base/hash.h"
#include "core/hierarchy.h"
#include "core/ids.h"
#include "core/lifecycle.h"
#include "core/object.h"
#include "core/relationship.h"
#include "sim/sim.h"

#include <instar/component.h>
#include <instar/object.h>

bool client_can_remove(const instar_client *client, instar_component component) {
    component_place place = component_lookup(client->engine, component);
    return place.type && !type_has_flag(place.type, INSTAR_SCHEMA_REQUIRED) &&
           component_find_dependent(client->engine, place).id == 0;
}

/* Whatever else the server means to go with it, it sends a removal for. */
static void cut_loose(instar_client *client, instar_object object) {
    instar_engine *engine = client->engine;
    uint32_t index = handle_index(object.id);
    for (size_t i = 0; i < engine->types.relationships.count; i++) {
        const component_type *type = engine->types.relationships.items[i];
        while (wire_type_for(&client->types, type) && object_lookup(&engine->objects, object) &&
               client_can_remove(client, edge_first(type, EDGE_TARGET, index))) {
            client->has_lost_targets = true;
            if (!instar_component_remove(engine, edge_first(type, EDGE_TARGET, index))) {
                break;
            }
        }
    }
    const object_record *record = object_lookup(&engine->objects, object);
    instar_object child = object_handle(&engine->objects, record ? record->first_child : NO_INDEX);
    while ((record = object_lookup(&engine->objects, child)) != NULL) {
        instar_object next = object_handle(&engine->objects, record->next_sibling);
        if (client_replica_of(client, handle_index(child.id))) {
            instar_object_set_parent(engine, child, (instar_object){0});
            client->has_unsorted_roots = true;
        }
        child = next;
    }
}

static void set_owned(instar_client *client, replica *copy, bool is_owned) {
    size_t place = copy->owned_place;
    if (is_owned) {
        copy->is_newly_owned = true;
        copy->owned_place = client->owned.count;
        if (!ARRAY_PUSH(&client->engine->allocator, &client->owned, copy)) {
            client_out_of_memory(client);
        }
    } else if (place < client->owned.count && client->owned.items[place] == copy) {
        client->owned.items[place] = client->owned.items[--client->owned.count];
        client->owned.items[place]->owned_place = place;
    }
}

void replica_depart(instar_client *client, replica *copy) {
    instar_engine *engine = client->engine;
    client->has_lost_targets |= copy->is_referred_to;
    if (object_lookup(&engine->objects, copy->object)) {
        replica_write_values(client, copy);
        cut_loose(client, copy->object);
    }
    if (object_lookup(&engine->objects, copy->object)) {
        instar_object_destroy(engine, copy->object);
    }
    uint32_t index = handle_index(copy->object.id);
    if (index < client->locals.count && client->locals.items[index].copy == copy) {
        client->locals.items[index].copy = NULL;
    }
    if (replica_is_owned(copy)) {
        set_owned(client, copy, false);
    }
    replicas_remove(&engine->allocator, &client->replicas, copy);
}

static instar_object create_object(instar_client *client, const replica_shape *shape) {
    instar_engine *engine = client->engine;
    object_table *objects = &engine->objects;
    instar_scene scene = instar_engine_active_scene(engine);
    scene = scene.id != 0 ? scene : instar_scene_create(engine, "main");
    reason why;
    if (scene.id == 0 || !objects_reserve(engine, 1, &why)) {
        return (instar_object){0};
    }
    uint32_t index = object_table_find(&engine->allocator, objects, shape->id, TAG_ABSENT);
    index = index != NO_INDEX ? index : object_table_claim(&engine->allocator, objects, shape->id);
    object_table_occupy(objects, index, handle_index(scene.id), shape->name);
    hierarchy_link(objects, index, NO_INDEX);
    return object_handle(objects, index);
}

static void warn_if_unrelated(const instar_client *client, const replica *copy, uint32_t index) {
    instar_engine *engine = client->engine;
    if (copy->object.id == 0 &&
        object_at(&engine->objects, index)->name.id != copy->shape.name.id) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   "\"%s\" has the id of one of the server's objects, and becomes that one; create "
                   "the client before objects of its own, or give its engine another seed",
                   object_label(engine, index));
    }
}

/* An object with its id is taken over: it is from a scene that both sides have loaded. */
static bool find_object(instar_client *client, replica *copy, bool *is_new) {
    instar_engine *engine = client->engine;
    instar_object found = instar_object_from_id(engine, copy->shape.id);
    if (found.id != 0) {
        warn_if_unrelated(client, copy, handle_index(found.id));
    }
    uint32_t old_index = handle_index(copy->object.id);
    if (old_index < client->locals.count && client->locals.items[old_index].copy == copy) {
        client->locals.items[old_index].copy = NULL;
    }
    *is_new = found.id == 0;
    if (!ARRAY_EXTEND(&engine->allocator, &client->locals, engine->objects.records.count + 1) ||
        (copy->object = *is_new ? create_object(client, &copy->shape) : found).id == 0) {
        return client_out_of_memory(client);
    }
    client->locals.items[handle_index(copy->object.id)] =
        (local_object){.stamp = handle_stamp(copy->object.id), .copy = copy};
    client->has_arrivals = true;
    return true;
}

static bool is_inside(const object_table *objects, uint32_t index, uint32_t root) {
    while (index != NO_INDEX && index != root) {
        index = object_at(objects, index)->parent;
    }
    return index == root;
}

/* Until the parent is here, and for as long as older news would make a cycle, it is a root. */
static void place_object(instar_client *client, replica *copy) {
    instar_engine *engine = client->engine;
    object_table *objects = &engine->objects;
    const replica_shape *shape = &copy->shape;
    uint32_t index = handle_index(copy->object.id);
    bool has_parent = (shape->header & HEADER_HAS_PARENT) != 0;
    instar_object parent = {has_parent ? replica_resolve(client, copy, INSTAR_OBJECT, shape->parent)
                                       : 0};
    if (parent.id != object_handle(objects, object_at(objects, index)->parent).id &&
        parent.id != 0 && is_inside(objects, handle_index(parent.id), index)) {
        parent.id = 0;
        copy->is_waiting = true;
    }
    if (object_at(objects, index)->name.id != shape->name.id) {
        object_write(objects, index)->name = shape->name;
    }
    if (parent.id != object_handle(objects, object_at(objects, index)->parent).id) {
        instar_object_set_parent(engine, copy->object, parent);
    }
    if (object_lookup(objects, copy->object)) {
        sibling_order_check(client, copy);
        instar_object_set_active(engine, copy->object,
                                 shape->header &
                                     (parent.id != 0 ? HEADER_ACTIVE_SELF : HEADER_ACTIVE));
    }
}

static void take_component(instar_client *client, replica *copy, replica_part *part,
                           instar_component component) {
    component_place place = component_lookup(client->engine, component);
    part->component = component;
    client->has_arrivals = true;
    replica_mark_stale(client, copy);
    if (!place.type || instar_uuid_equal(component_id_at(client->engine, place), part->id)) {
        return;
    }
    pool *components = &place.type->pool;
    uint32_t slot = handle_index(component.id);
    const instar_uuid *old = pool_own_id(components, slot);
    if (old) {
        hash_index_remove(&components->slots_by_own_id, hash_uuid(*old), slot + 1);
    }
    if (instar_uuid_is_none(part->id) ||
        !pool_reserve_own_ids(&client->engine->allocator, components, 1)) {
        client_out_of_memory(client);
        return;
    }
    pool_set_own_id(components, slot, part->id);
}

static component_request request_for(instar_client *client, replica *copy,
                                     const replica_part *part) {
    const instar_schema_info *info = &part->type->local->schema->info;
    const char *filled = replica_filled_copy(client, copy, part, info->defaults);
    void *row = filled ? memory_duplicate(&client->engine->allocator, filled, info->size) : NULL;
    if (!row) {
        client_out_of_memory(client);
    }
    return (component_request){.type = part->type->local, .bytes = row};
}

static void place_requests(instar_client *client, const replica *copy, bool is_new,
                           const component_request *requests, size_t count) {
    instar_engine *engine = client->engine;
    uint32_t index = handle_index(copy->object.id);
    reason why;
    bool is_wanted = !client_has_failed(client) && (count > 0 || is_new);
    if (is_wanted && components_reserve(engine, index, is_new, requests, count, &why)) {
        components_place(engine, index, is_new, requests, count);
    } else if (is_wanted) {
        refuse(&why, why.code, "the object \"%s\": %s", object_label(engine, index), why.text);
        client_fail(client, &why);
    }
    for (size_t i = 0; i < count; i++) {
        memory_free(&engine->allocator, (void *)requests[i].bytes);
    }
}

static bool is_missing(const instar_client *client, const replica_part *part, bool is_edge) {
    return type_is_relationship(part->type->local) == is_edge &&
           !component_lookup(client->engine, part->component).type;
}

/* All at once, so that each finds the others when its callbacks run. */
static void add_components(instar_client *client, replica *copy, bool is_new) {
    const instar_allocator *allocator = &client->engine->allocator;
    const replica_shape *shape = &copy->shape;
    uint32_t index = handle_index(copy->object.id);
    ARRAY(component_request) requests = {0};
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const replica_part *part = &shape->parts[i];
        if (!is_missing(client, part, false) ||
            component_of_owner(part->type->local, index).id != 0) {
            continue;
        }
        if (!ARRAY_RESERVE(allocator, &requests, requests.count + 1)) {
            client_out_of_memory(client);
            break;
        }
        requests.items[requests.count++] = request_for(client, copy, part);
    }
    place_requests(client, copy, is_new, requests.items, requests.count);
    ARRAY_FREE(allocator, &requests);
    for (uint32_t i = 0; i < shape->part_count; i++) {
        replica_part *part = &shape->parts[i];
        if (is_missing(client, part, false) &&
            object_lookup(&client->engine->objects, copy->object)) {
            take_component(client, copy, part, component_of_owner(part->type->local, index));
        }
    }
}

static void add_edge(instar_client *client, replica *copy, replica_part *part) {
    const instar_engine *engine = client->engine;
    uint32_t index = handle_index(copy->object.id);
    instar_object target = {replica_resolve(client, copy, INSTAR_OBJECT, part->target)};
    if (target.id == 0 || !is_missing(client, part, true)) {
        return;
    }
    if (edge_between(engine, part->type->local, index, target).id == 0) {
        component_request request = request_for(client, copy, part);
        request.target = target;
        place_requests(client, copy, false, &request, 1);
    }
    if (object_lookup(&engine->objects, copy->object)) {
        take_component(client, copy, part, edge_between(engine, part->type->local, index, target));
    }
}

static bool can_go_on(const instar_client *client, const replica *copy) {
    return !client_has_failed(client) && object_lookup(&client->engine->objects, copy->object);
}

/* Callbacks see the server's tick, so that the timers which they set fall due as the server's do.
 */
void replica_build(instar_client *client, replica *copy) {
    instar_engine *engine = client->engine;
    bool is_new = false;
    copy->is_misshapen = copy->is_waiting = false;
    copy->missing_since = 0;
    if (!object_lookup(&engine->objects, copy->object) && !find_object(client, copy, &is_new)) {
        return;
    }
    uint64_t *tick = &sim_of(engine)->state.time.tick;
    uint64_t own_tick = *tick;
    *tick = replica_is_owned(copy) ? copy->tick : own_tick;
    place_object(client, copy);
    if (can_go_on(client, copy)) {
        add_components(client, copy, is_new);
    }
    for (uint32_t i = 0; i < copy->shape.part_count && can_go_on(client, copy); i++) {
        if (type_is_relationship(copy->shape.parts[i].type->local)) {
            add_edge(client, copy, &copy->shape.parts[i]);
        }
    }
    if (replica_is_owned(copy)) {
        lifecycle_start(engine);
    }
    *tick = own_tick;
    replica_mark_stale(client, copy);
}

/* Hands the components that go on from the old parts to the new. */
static void carry_over(instar_client *client, const replica_shape *old,
                       const replica_shape *shape) {
    hash_index by_serial = {0};
    if (!hash_index_reserve(&client->engine->allocator, &by_serial, old->part_count)) {
        client_out_of_memory(client);
        return;
    }
    for (uint32_t i = 0; i < old->part_count; i++) {
        hash_index_insert(&by_serial, old->parts[i].serial, i + 1);
    }
    for (replica_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        hash_probe probe = hash_index_probe(&by_serial, part->serial);
        for (uint32_t found;
             !part->component.id && (found = hash_index_next(&by_serial, &probe));) {
            replica_part *earlier = &old->parts[found - 1];
            if (earlier->type->local == part->type->local &&
                instar_uuid_equal(earlier->id, part->id) &&
                instar_uuid_equal(earlier->target, part->target)) {
                part->component = earlier->component;
                earlier->component.id = 0;
            }
        }
    }
    hash_index_free(&client->engine->allocator, &by_serial);
}

/* In rounds, since one may require another. */
static void remove_left_over(instar_client *client, const replica *copy, const replica_shape *old) {
    for (bool has_removed = true; has_removed;) {
        has_removed = false;
        for (replica_part *part = old->parts; part && part < old->parts + old->part_count; part++) {
            if (client_can_remove(client, part->component)) {
                client->has_lost_targets |= copy->is_referred_to;
                instar_component_remove(client->engine, part->component);
                part->component.id = 0;
                has_removed = true;
            }
        }
    }
}

/* A former owner is left with what any other client has. */
static void forget_owner_fields(const instar_client *client, const replica_shape *shape) {
    for (const replica_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        component_place place = component_lookup(client->engine, part->component);
        const instar_schema_info *info = wire_schema(part->type);
        for (size_t i = 0; place.type && i < info->field_count; i++) {
            const instar_field_info *field = part->type->targets[i];
            if (field && (info->fields[i].flags & INSTAR_FIELD_OWNER_ONLY)) {
                field_reset(&place.type->schema->info, field,
                            pool_write(&place.type->pool, place.row));
            }
        }
    }
}

/* Afterwards `shape` is the old one. */
void replica_take_shape(instar_client *client, replica *copy, replica_shape *shape) {
    replica_shape old = copy->shape;
    copy->shape = *shape;
    *shape = old;
    client->replicas.weight += copy->shape.weight - old.weight;
    if (replica_view(&old) != replica_view(&copy->shape)) {
        set_owned(client, copy, replica_is_owned(copy));
    }
    copy->checked_moment = 0;
    carry_over(client, &old, &copy->shape);
    if (replica_view(&old) == VIEW_OWNER && !replica_is_owned(copy)) {
        forget_owner_fields(client, &copy->shape);
    }
    remove_left_over(client, copy, &old);
    if (replica_is_owned(copy) || !instar_uuid_equal(old.parent, copy->shape.parent)) {
        memory_free(&client->engine->allocator, copy->track);
        copy->track = NULL;
    } else {
        smoothing_note(client, copy);
    }
    replica_build(client, copy);
    client->has_arrivals = true;
}
