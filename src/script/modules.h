/* The C halves of the script interface. Each provides the internal module "native.NAME", on which
 * the files in lua/ build, and may leave values on the stack. */
#ifndef INSTAR_SCRIPT_MODULES_H
#define INSTAR_SCRIPT_MODULES_H

#include "script/scripts.h"

void provide_behaviours(scripts *host, lua_State *lua);
void provide_constructed(scripts *host, lua_State *lua);
void provide_edges(scripts *host, lua_State *lua);
void provide_events(scripts *host, lua_State *lua);
void provide_fields(scripts *host, lua_State *lua);
void provide_functions(scripts *host, lua_State *lua);
void provide_host(scripts *host, lua_State *lua);
void provide_input(scripts *host, lua_State *lua);
void provide_net(scripts *host, lua_State *lua);
void provide_loading(scripts *host, lua_State *lua);
void provide_objects(scripts *host, lua_State *lua);
void provide_prefabs(scripts *host, lua_State *lua);
void provide_proxies(scripts *host, lua_State *lua);
void provide_queries(scripts *host, lua_State *lua);
void provide_scenes(scripts *host, lua_State *lua);
void provide_schemas(scripts *host, lua_State *lua);
void provide_sequences(scripts *host, lua_State *lua);
void provide_space(scripts *host, lua_State *lua);
void provide_singletons(scripts *host, lua_State *lua);
void provide_storage(scripts *host, lua_State *lua);
void provide_tables(scripts *host, lua_State *lua);
void provide_systems(scripts *host, lua_State *lua);
void provide_timers(scripts *host, lua_State *lua);

#endif
