/* Only the local transform is stored. The world's is worked out on demand, so that no write,
 * however raw, can leave it stale. */
#include "builtin/builtin.h"

#include "core/engine.h"

#include <instar/builtin.h>
#include <instar/component.h>
#include <instar/object.h>

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>

/* An instar_transform as cglm takes it. */
typedef struct pose {
    vec3 position;
    versor rotation;
    vec3 scale;
} pose;

static const pose identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

bool transform_register(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(instar_transform, position),
         .description = "Where the object is, relative to its parent."},
        {INSTAR_FIELD(instar_transform, rotation),
         .description = "How the object is turned, relative to its parent."},
        {INSTAR_FIELD(instar_transform, scale), .default_value = instar_value_vec3(1, 1, 1),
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

static const component_type *transform_type(const instar_engine *engine) {
    return registry_find(&engine->types, instar_value_string(INSTAR_TRANSFORM).as.text);
}

static pose pose_from(const instar_transform *local) {
    pose result = {{local->position.x, local->position.y, local->position.z},
                   {local->rotation.x, local->rotation.y, local->rotation.z, local->rotation.w},
                   {local->scale.x, local->scale.y, local->scale.z}};
    glm_quat_normalize(result.rotation);
    return result;
}

static void apply_parent(pose *child, pose *parent) {
    vec3 scaled;
    versor rotation;
    glm_vec3_mul(child->position, parent->scale, scaled);
    glm_quat_rotatev(parent->rotation, scaled, child->position);
    glm_vec3_add(child->position, parent->position, child->position);
    glm_quat_mul(parent->rotation, child->rotation, rotation);
    glm_quat_copy(rotation, child->rotation);
    glm_vec3_mul(child->scale, parent->scale, child->scale);
}

/* Takes a pose in the space of the object at `index` out into the world. */
static pose to_world(const instar_engine *engine, uint32_t index, pose inner) {
    const pool *transforms = &transform_type(engine)->pool;
    for (; index != NO_INDEX; index = object_at(&engine->objects, index)->parent) {
        uint32_t row = pool_row_of_owner(transforms, index);
        if (row != NO_INDEX) {
            pose outer = pose_from((const void *)rows_at(&transforms->rows, row));
            apply_parent(&inner, &outer);
        }
    }
    return inner;
}

bool instar_transform_world(instar_engine *engine, instar_object object, instar_transform *world) {
    static const char action[] = "read a world transform";
    if (!object_resolve(engine, object, action) ||
        !engine_check_pointer(engine, world, action, "world")) {
        return false;
    }
    pose result = to_world(engine, handle_index(object.id), identity);
    *world = (instar_transform){
        {result.position[0], result.position[1], result.position[2]},
        {result.rotation[0], result.rotation[1], result.rotation[2], result.rotation[3]},
        {result.scale[0], result.scale[1], result.scale[2]},
    };
    return true;
}

static bool set_local(instar_engine *engine, instar_object object, const char *field,
                      instar_value value) {
    instar_type type = {transform_type(engine)->tag};
    instar_component transform = instar_object_component(engine, object, type);
    if (transform.id == 0) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot set the world %s of \"%s\": it has no Transform", field,
                           object_label(engine, handle_index(object.id)));
    }
    return instar_component_set(engine, transform, field, value);
}

/* The parent's space, as where its origin and axes are in the world. Unlike a pose, it has shear.
 */
static void parent_space(const instar_engine *engine, uint32_t parent, vec3 origin, mat3 axes) {
    pose base = to_world(engine, parent, identity);
    glm_vec3_copy(base.position, origin);
    const pool *transforms = &transform_type(engine)->pool;
    glm_mat3_identity(axes);
    for (; parent != NO_INDEX; parent = object_at(&engine->objects, parent)->parent) {
        uint32_t row = pool_row_of_owner(transforms, parent);
        for (size_t axis = 0; row != NO_INDEX && axis < 3; axis++) {
            pose outer = pose_from((const void *)rows_at(&transforms->rows, row));
            vec3 scaled;
            glm_vec3_mul(axes[axis], outer.scale, scaled);
            glm_quat_rotatev(outer.rotation, scaled, axes[axis]);
        }
    }
}

bool instar_transform_set_world_position(instar_engine *engine, instar_object object,
                                         instar_vec3 position) {
    const object_record *record = object_resolve(engine, object, "set a world position");
    if (!record) {
        return false;
    }
    vec3 origin;
    mat3 axes;
    parent_space(engine, record->parent, origin, axes);
    if (glm_mat3_det(axes) == 0) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot set the world position of \"%s\": an ancestor's scale is zero",
                           object_label(engine, handle_index(object.id)));
    }
    vec3 offset = {position.x - origin[0], position.y - origin[1], position.z - origin[2]};
    mat3 inverse;
    vec3 local;
    glm_mat3_inv(axes, inverse);
    glm_mat3_mulv(inverse, offset, local);
    return set_local(engine, object, "position", instar_value_vec3(local[0], local[1], local[2]));
}

bool instar_transform_set_world_rotation(instar_engine *engine, instar_object object,
                                         instar_quat rotation) {
    const object_record *record = object_resolve(engine, object, "set a world rotation");
    if (!record) {
        return false;
    }
    pose parent = to_world(engine, record->parent, identity);
    versor wanted = {rotation.x, rotation.y, rotation.z, rotation.w};
    versor undo;
    versor local;
    glm_quat_conjugate(parent.rotation, undo);
    glm_quat_mul(undo, wanted, local);
    return set_local(engine, object, "rotation",
                     instar_value_quat(local[0], local[1], local[2], local[3]));
}
