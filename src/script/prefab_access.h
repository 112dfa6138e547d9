/* `Prefab`, as the internal module "native.prefabs". */
#ifndef INSTAR_SCRIPT_PREFAB_ACCESS_H
#define INSTAR_SCRIPT_PREFAB_ACCESS_H

#include "script/scripts.h"

void provide_prefabs(scripts *host, lua_State *lua);

#endif
