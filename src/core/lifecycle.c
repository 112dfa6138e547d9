#include "core/lifecycle.h"

#include "core/observation.h"
#include "core/relationship.h"

typedef void lifecycle_step(instar_engine *engine, instar_component component);
typedef void schema_hook(instar_engine *engine, instar_component component, void *user);

static bool has_state(component_place place, unsigned bits) {
    return (component_link(place)->state & bits) != 0;
}

static void set_state(component_place place, unsigned bit, bool is_set) {
    row_link *link = component_link(place);
    pool_mark_bookkeeping(&place.type->pool, place.row);
    link->state = (is_set ? link->state | bit : link->state & ~bit) & ROW_ALL_STATES;
}

/* Flips a bit to `is_set`. The place has no type if the component is dead or the bit was so. */
static component_place take_step(const instar_engine *engine, instar_component component,
                                 unsigned bit, bool is_set) {
    component_place place = component_lookup(engine, component);
    if (!place.type || has_state(place, bit) == is_set) {
        return (component_place){0};
    }
    set_state(place, bit, is_set);
    return place;
}

static void run_hook(instar_engine *engine, component_place place, schema_hook *hook) {
    if (hook) {
        engine->callback_depth++;
        hook(engine, pool_handle_at(&place.type->pool, place.row), place.type->schema->user);
        engine->callback_depth--;
    }
}

static void run_callback(instar_engine *engine, component_place place, callback which) {
    if (!place.type || engine->mode != INSTAR_MODE_PLAY || has_state(place, ROW_FAILED) ||
        !behaviour_has(&place.type->behaviour, which)) {
        return;
    }
    const behaviour *code = &place.type->behaviour;
    engine->callback_depth++;
    code->call(code->user, pool_handle_at(&place.type->pool, place.row), which);
    engine->callback_depth--;
}

/* A callback may start a walk of its own, and this one then visits a type again, which is harmless.
 */
static void walk_requirements_first(instar_engine *engine, instar_component component,
                                    uint64_t walk, lifecycle_step *step) {
    component_place place = component_lookup(engine, component);
    for (size_t i = 0; place.type && i < type_requirement_count(place.type); i++) {
        component_type *required = type_requirement(&engine->types, place.type, i);
        if (required->visit != walk) {
            required->visit = walk;
            instar_component first = component_of_owner(required, component_link(place)->owner);
            walk_requirements_first(engine, first, walk, step);
            place = component_lookup(engine, component);
        }
    }
    step(engine, component);
}

static void announce(instar_engine *engine, instar_component component) {
    component_place place = component_lookup(engine, component);
    if (place.type && !has_state(place, ROW_ANNOUNCED) && !component_is_leaving(engine, place)) {
        set_state(place, ROW_ANNOUNCED, true);
        run_hook(engine, place, place.type->schema->on_add);
    }
}

void lifecycle_finish_loading(instar_engine *engine, instar_component component) {
    component_place place = take_step(engine, component, ROW_LOADED, false);
    if (place.type) {
        run_hook(engine, place, place.type->schema->after_load);
    }
}

static component_place find_responsive(const instar_engine *engine, instar_component component) {
    component_place place = component_lookup(engine, component);
    bool responds = place.type && place.type->behaviour.call && !has_state(place, ROW_FAILED) &&
                    !component_is_leaving(engine, place);
    return responds ? place : (component_place){0};
}

static void settle(instar_engine *engine, instar_component component) {
    component_place place = find_responsive(engine, component);
    if (place.type && engine->mode != INSTAR_MODE_PLAY) {
        place.type->has_unsettled = true;
        return;
    }
    if (place.type) {
        run_callback(engine, take_step(engine, component, ROW_AWAKE, true), CALLBACK_AWAKE);
        place = find_responsive(engine, component);
    }
    if (place.type) {
        bool active =
            object_at(&engine->objects, component_link(place)->owner)->flags & OBJECT_ACTIVE;
        place.type->has_unstarted |= active && !has_state(place, ROW_STARTED);
        run_callback(engine, take_step(engine, component, ROW_ENABLED, active),
                     active ? CALLBACK_ENABLE : CALLBACK_DISABLE);
    }
}

static void wake(instar_engine *engine, instar_component component) {
    settle(engine, component);
    component_place place = component_lookup(engine, component);
    if (place.type && place.type->pool.is_observed && !component_is_leaving(engine, place)) {
        observation_report_added(engine, place);
    }
}

void lifecycle_announce(instar_engine *engine, instar_component component) {
    walk_requirements_first(engine, component, ++engine->types.visit, announce);
}

void lifecycle_wake(instar_engine *engine, instar_component component) {
    walk_requirements_first(engine, component, ++engine->types.visit, wake);
}

static void for_components_of_type(instar_engine *engine, const component_type *type,
                                   instar_object object, lifecycle_step *step) {
    if (type_is_relationship(type)) {
        edges_for_each(engine, type, EDGE_OWNER, object, step);
    } else {
        step(engine, component_of_owner(type, handle_index(object.id)));
    }
}

static void for_components_with_callbacks(instar_engine *engine, instar_object object,
                                          lifecycle_step *step) {
    const type_list *types = &engine->types.with_callbacks;
    const object_record *record = object_lookup(&engine->objects, object);
    for (size_t i = 0; record && i < types->count; i++) {
        if (object_may_have(record, types->items[i]->tag)) {
            for_components_of_type(engine, types->items[i], object, step);
            record = object_lookup(&engine->objects, object);
        }
    }
}

void lifecycle_settle_object(instar_engine *engine, instar_object object) {
    for_components_with_callbacks(engine, object, settle);
}

void lifecycle_farewell(instar_engine *engine, instar_component component) {
    component_place place = take_step(engine, component, ROW_LEAVING, true);
    while (place.type) {
        const component_type *dependent =
            component_lookup(engine, component_find_dependent(engine, place)).type;
        if (!dependent) {
            break;
        }
        instar_object object = object_handle(&engine->objects, component_link(place)->owner);
        for_components_of_type(engine, dependent, object, lifecycle_farewell);
        place = component_lookup(engine, component);
    }
    if (place.type && place.type->pool.is_observed) {
        observation_report_removed(engine, place);
    }
    run_callback(engine, take_step(engine, component, ROW_ENABLED, false), CALLBACK_DISABLE);
    run_callback(engine, take_step(engine, component, ROW_AWAKE, false), CALLBACK_DESTROY);
    place = take_step(engine, component, ROW_ANNOUNCED, false);
    if (place.type) {
        run_hook(engine, place, place.type->schema->on_remove);
    }
}

void lifecycle_farewell_object(instar_engine *engine, instar_object object) {
    for_components_with_callbacks(engine, object, lifecycle_farewell);
    const type_list *types = &engine->types.relationships;
    for (size_t i = 0; i < types->count; i++) {
        edges_for_each(engine, types->items[i], EDGE_TARGET, object, lifecycle_farewell);
    }
}

/* Takes the step for the rows that exist now and whose state, under `mask`, is `wanted`. */
static void for_rows(instar_engine *engine, const component_type *type, unsigned mask,
                     unsigned wanted, lifecycle_step *step) {
    const pool *components = &type->pool;
    size_t end = components->links.count;
    storage_hold(engine);
    for (uint32_t row = 0; row < end; row++) {
        row_link link = components->links.items[row];
        if ((link.state & mask) == wanted && !link_is_dead(link)) {
            step(engine, pool_handle_at(components, row));
        }
    }
    storage_release(engine);
}

void lifecycle_mark_type(component_type *type) {
    type->has_unannounced = true;
    type->has_unsettled = true;
}

void lifecycle_end_dormancy(component_type *type) {
    for (uint32_t row = 0; row < type->pool.links.count; row++) {
        component_place place = {type, row};
        /* One from a save game has had `Awake` and `Start`. */
        set_state(place, ROW_ALL_STATES & ~(ROW_AWAKE | ROW_ENABLED | ROW_STARTED), false);
        set_state(place, ROW_LOADED, type->schema->after_load != NULL);
    }
    lifecycle_mark_type(type);
}

void lifecycle_run_hooks(instar_engine *engine) {
    const type_list *types = &engine->types.by_name;
    for (size_t i = 0; i < types->count; i++) {
        if (types->items[i]->has_unannounced) {
            for_rows(engine, types->items[i], ROW_ANNOUNCED, 0, lifecycle_announce);
        }
    }
    for (size_t i = 0; i < types->count; i++) {
        if (types->items[i]->has_unannounced) {
            types->items[i]->has_unannounced = false;
            for_rows(engine, types->items[i], ROW_LOADED, ROW_LOADED, lifecycle_finish_loading);
        }
    }
}

void lifecycle_catch_up(instar_engine *engine) {
    lifecycle_run_hooks(engine);
    const type_list *types = &engine->types.with_callbacks;
    for (size_t i = 0; engine->mode == INSTAR_MODE_PLAY && i < types->count; i++) {
        component_type *type = types->items[i];
        if (type->has_unsettled && (type->behaviour.call || type->pool.is_observed)) {
            type->has_unsettled = false;
            for_rows(engine, type, ROW_FAILED, 0, lifecycle_wake);
        }
    }
}

/* A `Start` that fails has not happened, so the reload that mends it runs it again. */
static void start(instar_engine *engine, instar_component component) {
    run_callback(engine, component_lookup(engine, component), CALLBACK_START);
    component_place place = find_responsive(engine, component);
    if (place.type) {
        set_state(place, ROW_STARTED, true);
    }
}

void lifecycle_start(instar_engine *engine) {
    lifecycle_catch_up(engine);
    const type_list *types = &engine->types.with_callbacks;
    for (size_t i = 0; i < types->count; i++) {
        component_type *type = types->items[i];
        if (type->has_unstarted && type->behaviour.call) {
            type->has_unstarted = false;
            for_rows(engine, type, ROW_ENABLED | ROW_STARTED | ROW_FAILED, ROW_ENABLED, start);
        }
    }
}

void lifecycle_fail(instar_engine *engine, instar_component component) {
    take_step(engine, component, ROW_FAILED, true);
}

void lifecycle_revive(component_type *type) {
    for (uint32_t row = 0; row < type->pool.links.count; row++) {
        set_state((component_place){type, row}, ROW_FAILED, false);
    }
    type->has_unsettled = true;
}

static void reload(instar_engine *engine, instar_component component) {
    run_callback(engine, component_lookup(engine, component), CALLBACK_RELOAD);
}

void lifecycle_reload(instar_engine *engine, component_type *type) {
    if (behaviour_has(&type->behaviour, CALLBACK_RELOAD)) {
        for_rows(engine, type, ROW_AWAKE, ROW_AWAKE, reload);
    }
}
