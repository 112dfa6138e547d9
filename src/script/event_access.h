/* Events as scripts send and get them. lua/events.lua is the other half. */
#ifndef INSTAR_SCRIPT_EVENT_ACCESS_H
#define INSTAR_SCRIPT_EVENT_ACCESS_H

#include "script/scripts.h"

#include <instar/event.h>

/* Pushes a new table of the message's fields, so that no handler can change what the next gets. */
void event_push_payload(scripts *host, lua_State *lua, const instar_message *message);

#endif
