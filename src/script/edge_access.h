/* Relationships in scripts. All of these may raise. */
#ifndef INSTAR_SCRIPT_EDGE_ACCESS_H
#define INSTAR_SCRIPT_EDGE_ACCESS_H

#include "script/scripts.h"

/* The call `object:method(class, ...)`, with a live object. */
typedef struct object_call {
    const char *method;
    uint32_t owner;
    component_type *type;
} object_call;

/* Reads the first two arguments. It is in object_access.c. */
object_call object_call_check(scripts *host, lua_State *lua, const char *method);

/* The edge to the target in the third argument, or none. */
instar_component edge_for_argument(scripts *host, lua_State *lua, const object_call *call);

/* Removes the edges that the object has now, and says whether there were any. */
bool edge_remove_all(scripts *host, lua_State *lua, const object_call *call);

#endif
