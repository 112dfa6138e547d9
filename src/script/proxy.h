/* Objects and instances as scripts see them: a userdata that holds nothing but the handle.
 *
 * Each tag has a binding (lua/bindings.lua) with one metatable and a weak cache by handle, so that
 * one handle has one proxy. Compiled code cannot make a userdata, so the proxies in use are also
 * pinned, in an array by slot. Pins lapse a few at a time, and what nothing uses is collected. */
#ifndef INSTAR_SCRIPT_PROXY_H
#define INSTAR_SCRIPT_PROXY_H

#include "script/scripts.h"

/* Pushes the binding of a component type, or of TAG_OBJECT. */
void binding_push(scripts *host, lua_State *lua, uint32_t tag);

/* The type of the class at `index`, or NULL if that is no class. Raises if it is not registered
 * yet. */
component_type *class_test(scripts *host, lua_State *lua, int index);

/* Pushes the proxy of a live object or component, or nil if the handle is none or dead. */
void proxy_push(scripts *host, lua_State *lua, uint64_t handle);

/* The same for one that was just made, and that its own callbacks may have destroyed. */
void proxy_push_new(scripts *host, lua_State *lua, uint64_t handle);

/* Pushes the proxy of a live handle, and pins it in the binding's `pinned`, which is at that index.
 */
void proxy_push_pinned(scripts *host, lua_State *lua, int pinned, uint64_t handle);

/* The handle in the proxy at `index`, alive or not, or zero if that is no proxy. */
uint64_t proxy_test(lua_State *lua, int index);

/* After a restore: proxies from the abandoned future die for good. It allocates nothing. */
void proxies_retire_abandoned(scripts *host, lua_State *lua);

/* Lets a few pins lapse, if it is time to. */
void proxies_age(scripts *host, lua_State *lua);

#endif
