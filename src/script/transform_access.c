#include "script/transform_access.h"

#include "base/text_compare.h"
#include "script/marshal.h"

#include <instar/builtin.h>

#include <string.h>

world_property transform_property(const component_type *type, instar_text name) {
    static const char *const names[] = {
        [WORLD_POSITION] = "worldPosition",
        [WORLD_ROTATION] = "worldRotation",
        [WORLD_SCALE] = "worldScale",
    };
    if (!name.data || strcmp(type_name(type), INSTAR_TRANSFORM) != 0) {
        return WORLD_NOTHING;
    }
    world_property property = WORLD_POSITION;
    while (property != WORLD_NOTHING && !text_is(name, names[property])) {
        property++;
    }
    return property;
}

instar_value transform_read(instar_engine *engine, instar_object object, world_property property) {
    instar_transform world = {.rotation.w = 1};
    instar_transform_world(engine, object, &world);
    if (property == WORLD_ROTATION) {
        return (instar_value){INSTAR_QUAT, {.quat = world.rotation}};
    }
    return (instar_value){INSTAR_VEC3,
                          {.vec3 = property == WORLD_POSITION ? world.position : world.scale}};
}

bool transform_write(scripts *host, lua_State *lua, int index, instar_object object,
                     world_property property, reason *why) {
    if (property == WORLD_SCALE) {
        return refuse(why, INSTAR_ERROR_REFUSED, "it follows from the ancestors; set `scale`");
    }
    instar_value value;
    if (!marshal_read(host, lua, index, property == WORLD_POSITION ? INSTAR_VEC3 : INSTAR_QUAT,
                      &value, why)) {
        return false;
    }
    instar_engine *engine = host->engine;
    bool is_set = property == WORLD_POSITION
                      ? instar_transform_set_world_position(engine, object, value.as.vec3)
                      : instar_transform_set_world_rotation(engine, object, value.as.quat);
    return is_set || refuse(why, instar_last_error_code(engine), "%s", instar_last_error(engine));
}
