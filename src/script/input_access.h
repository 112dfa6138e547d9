/* What other parts of the script interface need of `Input`. Both raise on a wrong argument. */
#ifndef INSTAR_SCRIPT_INPUT_ACCESS_H
#define INSTAR_SCRIPT_INPUT_ACCESS_H

#include "script/scripts.h"

/* Nil means player 1. */
uint32_t input_check_player(scripts *host, lua_State *lua, int index, const char *function);

/* Reports the buttons and axes that a table names. False if the engine refused. */
bool input_report_table(scripts *host, lua_State *lua, int index, uint32_t player);

#endif
