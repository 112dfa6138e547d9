/* An internal component holds each local transform as it was before and after the latest tick. The
 * rows are made without callbacks and left out of the checksum, so the simulation cannot tell
 * whether they are there. Snapshots hold them, so a restored world is drawn as it was. */
#include "builtin/interpolation.h"

#include "builtin/space_index.h"
#include "sim/sim.h"

#include <instar/drawing.h>

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>

#define PREVIOUS_TRANSFORM "instar.previous_transform"

/* Stands for the tick that is running. */
#define UNFINISHED_TICK UINT64_MAX

typedef struct previous_transform {
    instar_transform before, after;
    uint64_t tick; /* that these are of; zero for none */
    /* If either has changed, `before` means something else now. */
    instar_component transform;
    instar_object parent;
} previous_transform;

/* NULL while interpolation is off. */
static component_type *previous_type(const instar_engine *engine) {
    return sim_of(engine)->watcher.user;
}

/* NULL if there was no memory: the object is then drawn where it is. */
static previous_transform *previous_for(instar_engine *engine, component_type *type,
                                        uint32_t object) {
    if (pool_row_of_owner(&type->pool, object) == NO_INDEX) {
        if (!pool_reserve(&engine->allocator, &type->pool, object)) {
            return NULL;
        }
        storage_insert(engine, type, object, &(previous_transform){0});
    }
    return (void *)pool_write(&type->pool, pool_row_of_owner(&type->pool, object));
}

static void record_before(instar_engine *engine, void *user) {
    const pool *transforms = space_of(engine)->transforms;
    for (uint32_t row = 0; row < transforms->links.count; row++) {
        row_link link = transforms->links.items[row];
        const object_record *record =
            link_is_dead(link) ? NULL : object_at(&engine->objects, link.owner);
        previous_transform *previous = record && (record->flags & OBJECT_ACTIVE)
                                           ? previous_for(engine, user, link.owner)
                                           : NULL;
        if (previous) {
            memcpy(&previous->before, rows_at(&transforms->rows, row), sizeof previous->before);
            previous->tick = UNFINISHED_TICK;
            previous->transform = pool_handle_at(transforms, row);
            previous->parent = object_handle(&engine->objects, record->parent);
        }
    }
}

static void record_after(instar_engine *engine, void *user) {
    const pool *transforms = space_of(engine)->transforms;
    pool *records = &((component_type *)user)->pool;
    uint64_t tick = sim_of(engine)->state.time.tick;
    for (uint32_t row = 0; row < records->links.count; row++) {
        previous_transform *previous = (void *)pool_write(records, row);
        uint32_t own_row = pool_row_of_handle(transforms, previous->transform);
        if (previous->tick == UNFINISHED_TICK && own_row != NO_INDEX) {
            memcpy(&previous->after, rows_at(&transforms->rows, own_row), sizeof previous->after);
            previous->tick = tick;
        } else {
            previous->tick = 0;
        }
    }
}

static component_type *find_or_register(instar_engine *engine, const char *action) {
    component_type *type =
        registry_find(&engine->types, instar_value_string(PREVIOUS_TRANSFORM).as.text);
    if (type && !type->is_cosmetic) {
        engine_fail(engine, INSTAR_ERROR_REFUSED,
                    "cannot %s: it needs the name " PREVIOUS_TRANSFORM "; rename that component",
                    action);
        return NULL;
    }
    if (!type) {
        const instar_schema_desc desc = {
            .name = PREVIOUS_TRANSFORM,
            .description = "The object's transform before and after the latest tick.",
            .flags = INSTAR_SCHEMA_INTERNAL,
            .size = sizeof(previous_transform),
            .align = _Alignof(previous_transform),
        };
        instar_type registered = instar_engine_register_component_struct(engine, &desc);
        type = registry_lookup(&engine->types, registered);
    }
    if (type) {
        type->is_cosmetic = true;
    }
    return type;
}

static void drop_rows(instar_engine *engine, component_type *type) {
    for (uint32_t row = 0; row < type->pool.links.count; row++) {
        if (!link_is_dead(type->pool.links.items[row])) {
            storage_remove(engine, type, row);
        }
    }
    storage_tidy(engine);
}

bool instar_engine_set_interpolation(instar_engine *engine, bool is_on) {
    static const char action[] = "switch interpolation";
    if (!engine_check_idle(engine, action)) {
        return false;
    }
    tick_watcher watcher = {0};
    if (is_on) {
        watcher = (tick_watcher){record_before, record_after, find_or_register(engine, action)};
        if (!watcher.user) {
            return false;
        }
    } else if (previous_type(engine)) {
        drop_rows(engine, previous_type(engine));
    }
    sim_of(engine)->watcher = watcher;
    return true;
}

bool instar_transform_teleport(instar_engine *engine, instar_object object) {
    static const char action[] = "teleport an object";
    if (!object_resolve(engine, object, action) || !engine_check_unsealed(engine, action)) {
        return false;
    }
    component_type *type = previous_type(engine);
    uint32_t row = type ? pool_row_of_owner(&type->pool, handle_index(object.id)) : NO_INDEX;
    if (row != NO_INDEX) {
        previous_transform *previous = (void *)pool_write(&type->pool, row);
        previous->tick = 0;
    }
    return true;
}

blend_source blend_source_of(const instar_engine *engine) {
    const instar_time *time = &sim_of(engine)->state.time;
    const component_type *type = previous_type(engine);
    bool is_blended = type && engine->mode == INSTAR_MODE_PLAY && time->tick > 0;
    return (blend_source){engine, space_of(engine)->transforms, is_blended ? &type->pool : NULL,
                          time->tick, (float)fmin(time->unspent / time->tick_seconds, 1)};
}

static bool is_same_vector(instar_vec3 first, instar_vec3 second) {
    return first.x == second.x && first.y == second.y && first.z == second.z;
}

static bool is_same_rotation(instar_quat first, instar_quat second) {
    return first.x == second.x && first.y == second.y && first.z == second.z && first.w == second.w;
}

static float blend_number(double before, double after, double share) {
    return (float)(before + (after - before) * share);
}

static instar_vec3 blend_vector(instar_vec3 before, instar_vec3 after, float share) {
    return (instar_vec3){blend_number(before.x, after.x, share),
                         blend_number(before.y, after.y, share),
                         blend_number(before.z, after.z, share)};
}

/* The short way round. Within one tick a straight blend is as good as one along the arc. */
static instar_quat blend_rotation(instar_quat before, instar_quat after, float share) {
    versor from = {before.x, before.y, before.z, before.w};
    versor to = {after.x, after.y, after.z, after.w};
    versor blended;
    glm_quat_normalize(from);
    glm_quat_normalize(to);
    glm_quat_nlerp(from, to, share, blended);
    return (instar_quat){blended[0], blended[1], blended[2], blended[3]};
}

instar_transform transform_blend(const instar_transform *before, const instar_transform *after,
                                 float share) {
    return (instar_transform){
        .position = blend_vector(before->position, after->position, share),
        .rotation = is_same_rotation(before->rotation, after->rotation)
                        ? after->rotation
                        : blend_rotation(before->rotation, after->rotation, share),
        .scale = blend_vector(before->scale, after->scale, share),
    };
}

const instar_transform *blend_read(const void *source, uint32_t object, instar_transform *spare) {
    const blend_source *blend = source;
    const object_table *objects = &blend->engine->objects;
    const instar_transform *now = row_of_object(blend->transforms, object);
    const previous_transform *previous =
        now && blend->previous ? row_of_object(blend->previous, object) : NULL;
    if (!previous || previous->tick != blend->tick ||
        pool_row_of_handle(blend->transforms, previous->transform) == NO_INDEX ||
        previous->parent.id != object_handle(objects, object_at(objects, object)->parent).id) {
        return now;
    }
    /* What has been written since the tick moves with the frames, and is drawn as it is. */
    const instar_transform *before = &previous->before;
    *spare = *now;
    if (is_same_vector(now->position, previous->after.position)) {
        spare->position = blend_vector(before->position, now->position, blend->share);
    }
    if (is_same_vector(now->scale, previous->after.scale)) {
        spare->scale = blend_vector(before->scale, now->scale, blend->share);
    }
    if (is_same_rotation(now->rotation, previous->after.rotation) &&
        !is_same_rotation(now->rotation, before->rotation)) {
        spare->rotation = blend_rotation(before->rotation, now->rotation, blend->share);
    }
    return spare;
}
