/* The way in to lua/hidden_state.lua, which finds the variables that a rollback misses. Both do
 * nothing if they fail, since they only add to a diagnosis. Call them outside any callback. */
#ifndef INSTAR_SCRIPT_HIDDEN_STATE_H
#define INSTAR_SCRIPT_HIDDEN_STATE_H

#include "base/text_buffer.h"

#include <instar/engine.h>

void hidden_state_remember(instar_engine *engine);

/* Appends a line for each variable that has changed since then. */
void hidden_state_list_changes(instar_engine *engine, text_buffer *lines);

#endif
