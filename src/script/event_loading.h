/* The events and observers of a load (lua/transaction.lua), put in force along with its classes. */
#ifndef INSTAR_SCRIPT_EVENT_LOADING_H
#define INSTAR_SCRIPT_EVENT_LOADING_H

#include "script/scripts.h"
#include "sim/events.h"

typedef struct event_load {
    event_change *changes;
    size_t count;
    int observed; /* where the bindings whose observers change are on the stack */
} event_load;

/* Raises if they cannot be put in force, and changes nothing. The result borrows from the stack,
 * and from blocks that are added to the table at `keep`. */
event_load event_load_prepare(scripts *host, lua_State *lua, int transaction, int keep);

/* Once the bindings have their tags. It cannot fail, and registry_reindex has to follow. */
void event_load_commit(scripts *host, lua_State *lua, const event_load *load);

#endif
