/* Loading scripts; lua/loader.lua runs them, and this registers what they define. */
#ifndef INSTAR_SCRIPT_LOADING_H
#define INSTAR_SCRIPT_LOADING_H

#include "script/scripts.h"

/* Pushes one of lua/loader.lua's functions. */
void loader_push(scripts *host, lua_State *lua, const char *function);

/* The checks that any script's name and text pass, with a report on failure. */
bool script_check_source(instar_engine *engine, const instar_script_source *script);

#endif
