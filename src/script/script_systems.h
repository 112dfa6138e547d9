/* Systems that scripts define; lua/systems.lua is the other half. They change as a part of a load:
 * adding can fail and be withdrawn, and putting the change in force cannot. */
#ifndef INSTAR_SCRIPT_SCRIPT_SYSTEMS_H
#define INSTAR_SCRIPT_SCRIPT_SYSTEMS_H

#include "script/scripts.h"

typedef struct system_change system_change;

typedef struct system_changes {
    system_change *items;
    size_t count;
} system_changes;

/* From the transaction at that index. The table at `keep` owns the result. It may raise. */
system_changes system_changes_read(lua_State *lua, int transaction, int keep);

/* Adds the new systems. Withdraw them if this fails, or anything after it. */
bool system_changes_add(scripts *host, system_changes changes, reason *why);
void system_changes_withdraw(scripts *host, system_changes changes);

void system_changes_put_in_force(scripts *host, system_changes changes);

#endif
