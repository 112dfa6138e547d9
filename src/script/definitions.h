/* A script's definition (lua/definition.lua) as a schema descriptor. */
#ifndef INSTAR_SCRIPT_DEFINITIONS_H
#define INSTAR_SCRIPT_DEFINITIONS_H

#include "script/scripts.h"

/* May raise. The descriptor borrows from the definition at `index`, and from blocks that are added
 * to the table at `keep`. */
instar_schema_desc definition_read(scripts *host, lua_State *lua, int index, int keep);

/* Memory that lives as long as the table at `keep`. It is zeroed. */
void *definition_allocate(lua_State *lua, int keep, size_t count, size_t size);

/* Pushes a FieldLayout (lua/accessors.lua). */
void definition_push_field(lua_State *lua, const schema *layout, const instar_field_info *field);

/* These read from the table on top, whose entries have had their types checked in Lua. */
const char *definition_text(lua_State *lua, const char *key);
uint32_t definition_count(lua_State *lua, const char *key);

/* A schema's `migrate` hook, which calls the script's function. */
const char *definition_migrate(instar_migration *migration, void *user);

#endif
