/* The parts of the standard library that are written in C. Each function provides the internal
 * module "native.NAME", on which the files in lua/library build. */
#ifndef INSTAR_SCRIPT_LIBRARY_NATIVE_H
#define INSTAR_SCRIPT_LIBRARY_NATIVE_H

#include "script/vm.h"

/* Starts the name of every chunk that is ours. A script's chunk is named "@" and its path. */
#define INTERNAL_CHUNK_PREFIX "instar:"

void native_provide_errors(lua_State *lua);
void native_provide_host(lua_State *lua, vm_desc *desc);
void native_provide_numbers(lua_State *lua);

#endif
