/* What a script's Transform has besides its fields: its place in the world. */
#ifndef INSTAR_SCRIPT_TRANSFORM_ACCESS_H
#define INSTAR_SCRIPT_TRANSFORM_ACCESS_H

#include "script/scripts.h"

typedef enum world_property {
    WORLD_POSITION,
    WORLD_ROTATION,
    WORLD_SCALE,
    WORLD_NOTHING,
} world_property;

/* WORLD_NOTHING for any other type or name. */
world_property transform_property(const component_type *type, instar_text name);

instar_value transform_read(instar_engine *engine, instar_object object, world_property property);
bool transform_write(scripts *host, lua_State *lua, int index, instar_object object,
                     world_property property, reason *why);

#endif
