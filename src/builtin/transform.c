/* Only the local transform is stored. The world's is worked out on demand, so that no write,
 * however raw, can leave it stale. */
#include "builtin/transform.h"

#include "builtin/builtin.h"

#include "builtin/space_index.h"

#include <instar/component.h>
#include <instar/object.h>

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>

bool transform_register(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(instar_transform, position), .flags = INSTAR_FIELD_REPLICATED,
         .description = "Where the object is, relative to its parent."},
        {INSTAR_FIELD(instar_transform, rotation), .flags = INSTAR_FIELD_REPLICATED,
         .description = "How the object is turned, relative to its parent."},
        {INSTAR_FIELD(instar_transform, scale), .flags = INSTAR_FIELD_REPLICATED,
         .default_value = instar_value_vec3(1, 1, 1),
         .description = "How the object is stretched along its own axes."},
    };
    const instar_schema_desc desc = {
        .name = INSTAR_TRANSFORM,
        .description = "The object's place in space.",
        .fields = fields,
        .field_count = COUNT_OF(fields),
        .size = sizeof(instar_transform),
        .align = _Alignof(instar_transform),
    };
    return instar_engine_register_component_struct(engine, &desc).id != 0;
}

static placement world_placement(const instar_engine *engine, uint32_t object) {
    return placement_of(&engine->objects, object, placement_read_stored,
                        space_of(engine)->transforms);
}

bool instar_transform_world(instar_engine *engine, instar_object object, instar_transform *world) {
    static const char action[] = "read a world transform";
    if (!object_resolve(engine, object, action) ||
        !engine_check_pointer(engine, world, action, "world")) {
        return false;
    }
    *world = world_placement(engine, handle_index(object.id)).world;
    return true;
}

static bool set_local(instar_engine *engine, instar_object object, const char *field,
                      instar_value value) {
    instar_type type = instar_engine_component_type(engine, INSTAR_TRANSFORM);
    instar_component transform = instar_object_component(engine, object, type);
    if (transform.id == 0) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot set the world %s of \"%s\": it has no Transform", field,
                           object_label(engine, handle_index(object.id)));
    }
    return instar_component_set(engine, transform, field, value);
}

bool transform_local_position(instar_engine *engine, instar_object object, instar_vec3 position,
                              instar_vec3 *result) {
    const object_record *record = object_resolve(engine, object, "set a world position");
    if (!record) {
        return false;
    }
    placement parent = world_placement(engine, record->parent);
    instar_vec3 origin = parent.world.position;
    if (glm_mat3_det(parent.axes) == 0) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot set the world position of \"%s\": an ancestor's scale is zero",
                           object_label(engine, handle_index(object.id)));
    }
    vec3 offset = {position.x - origin.x, position.y - origin.y, position.z - origin.z};
    mat3 inverse;
    vec3 local;
    glm_mat3_inv(parent.axes, inverse);
    glm_mat3_mulv(inverse, offset, local);
    *result = (instar_vec3){local[0], local[1], local[2]};
    return true;
}

bool instar_transform_set_world_position(instar_engine *engine, instar_object object,
                                         instar_vec3 position) {
    instar_vec3 local = {0};
    return transform_local_position(engine, object, position, &local) &&
           set_local(engine, object, "position", instar_value_vec3(local.x, local.y, local.z));
}

bool instar_transform_set_world_rotation(instar_engine *engine, instar_object object,
                                         instar_quat rotation) {
    const object_record *record = object_resolve(engine, object, "set a world rotation");
    if (!record) {
        return false;
    }
    instar_quat outer = world_placement(engine, record->parent).world.rotation;
    versor wanted = {rotation.x, rotation.y, rotation.z, rotation.w};
    versor undo = {-outer.x, -outer.y, -outer.z, outer.w};
    versor local;
    glm_quat_mul(undo, wanted, local);
    return set_local(engine, object, "rotation",
                     instar_value_quat(local[0], local[1], local[2], local[3]));
}
