#include "builtin/placement.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>

const placement placement_origin = {
    .world = {.rotation.w = 1, .scale = {1, 1, 1}},
    .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
};

placement placement_nest(const placement *parent, const instar_transform *local) {
    placement outer = *parent;
    const instar_transform *above = &parent->world;
    vec3 position = {local->position.x, local->position.y, local->position.z};
    vec3 scale = {local->scale.x, local->scale.y, local->scale.z};
    versor turn = {local->rotation.x, local->rotation.y, local->rotation.z, local->rotation.w};
    versor outer_turn = {above->rotation.x, above->rotation.y, above->rotation.z,
                         above->rotation.w};
    vec3 offset;
    versor rotation;
    mat3 own_axes;
    glm_mat3_mulv(outer.axes, position, offset);
    glm_quat_normalize(turn);
    glm_quat_mul(outer_turn, turn, rotation);
    glm_quat_mat3(turn, own_axes);

    placement nested;
    nested.world = (instar_transform){
        {above->position.x + offset[0], above->position.y + offset[1],
         above->position.z + offset[2]},
        {rotation[0], rotation[1], rotation[2], rotation[3]},
        {above->scale.x * scale[0], above->scale.y * scale[1], above->scale.z * scale[2]},
    };
    for (size_t axis = 0; axis < 3; axis++) {
        glm_vec3_scale(own_axes[axis], scale[axis], own_axes[axis]);
        glm_mat3_mulv(outer.axes, own_axes[axis], nested.axes[axis]);
    }
    return nested;
}

const instar_transform *placement_read_stored(const void *source, uint32_t object,
                                              instar_transform *spare) {
    (void)spare;
    return row_of_object(source, object);
}

typedef struct descent {
    const object_table *objects;
    local_reader *read;
    const void *source;
    placement reached;
} descent;

/* Goes down through the `count` objects that end in `object`. Links lead only upwards, so it halves
 * the chain and takes the upper half first: any depth fits on the stack. */
static void descend(descent *walk, uint32_t object, uint32_t count) {
    if (count > 1) {
        uint32_t middle = object;
        for (uint32_t step = 0; step < count / 2; step++) {
            middle = object_at(walk->objects, middle)->parent;
        }
        descend(walk, middle, count - count / 2);
        descend(walk, object, count / 2);
        return;
    }
    instar_transform spare;
    const instar_transform *local = walk->read(walk->source, object, &spare);
    if (local) {
        walk->reached = placement_nest(&walk->reached, local);
    }
}

placement placement_of(const object_table *objects, uint32_t object, local_reader *read,
                       const void *source) {
    descent walk = {objects, read, source, placement_origin};
    uint32_t depth = 0;
    for (uint32_t above = object; above != NO_INDEX; above = object_at(objects, above)->parent) {
        depth++;
    }
    if (depth > 0) {
        descend(&walk, object, depth);
    }
    return walk.reached;
}
