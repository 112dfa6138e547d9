/* The parts of the standard library that are written in C. Each function provides the internal
 * module "native.NAME", on which the files in lua/library build. */
#ifndef INSTAR_SCRIPT_LIBRARY_NATIVE_H
#define INSTAR_SCRIPT_LIBRARY_NATIVE_H

#include "script/vm.h"

/* Starts the name of every chunk that is ours. A script's chunk is named "@" and its path. */
#define INTERNAL_CHUNK_PREFIX "instar:"

void native_provide_buffer(lua_State *lua);
void native_provide_errors(lua_State *lua);
void native_provide_format(lua_State *lua);
void native_provide_host(lua_State *lua, vm_desc *desc);
void native_provide_numbers(lua_State *lua);
void native_provide_pack(lua_State *lua);
void native_provide_search(lua_State *lua);
void native_provide_translator(lua_State *lua, const vm_desc *desc);
void native_provide_utf8(lua_State *lua);

/* What they share. All of it may raise. */

void native_provide(lua_State *lua, const char *module, const luaL_Reg *functions);

/* Pushes a number's text as Luau prints it. */
void native_push_number_text(lua_State *lua, double number);

/* A string argument, followed by a zero. A number is replaced with its text. */
instar_text native_check_text(lua_State *lua, int argument);

/* A number argument without its fraction. It must fit. */
int64_t native_check_integer(lua_State *lua, int argument);
int64_t native_optional_integer(lua_State *lua, int argument, int64_t fallback);

/* The low 64 bits of a number argument without its fraction, or zero if it is not finite. */
uint64_t native_check_bits(lua_State *lua, int argument);
uint64_t native_bits_of(double number);

/* A position in a string, from one. A negative one counts from the end, and stops at zero. */
int64_t native_optional_position(lua_State *lua, int argument, int64_t fallback, size_t length);

/* Count work against the step budget. */
void native_charge(lua_State *lua, size_t steps);
void native_charge_bytes(lua_State *lua, size_t bytes);

#endif
