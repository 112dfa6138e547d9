/* Script values to and from field values. Nothing is coerced: "1" is no number. */
#ifndef INSTAR_SCRIPT_MARSHAL_H
#define INSTAR_SCRIPT_MARSHAL_H

#include "script/scripts.h"

/* Reads the value at `index` as one for a field of `kind`. Text is borrowed from the stack. */
bool marshal_read(scripts *host, lua_State *lua, int index, instar_kind kind, instar_value *value,
                  reason *why);

/* The same where the field is known, which gives a table's paths their start and a sequence its
 * type. A table is copied. */
bool marshal_read_field(scripts *host, lua_State *lua, int index, const instar_field_info *field,
                        instar_value *value, reason *why);

/* Fails, pushing nothing, for an integer that a script's number cannot hold exactly. */
bool marshal_push(scripts *host, lua_State *lua, const instar_value *value, reason *why);

/* Pushes the elements of the table or array at `index` as a plain list. There must be as many as
 * the field has, except that nils at the end count where its kind can hold nil. */
bool marshal_list(scripts *host, lua_State *lua, int index, const instar_field_info *field,
                  reason *why);

/* Pushes a block that holds an aligned copy of a row, and returns the copy. */
char *marshal_push_row_copy(lua_State *lua, const instar_schema_info *info, const void *row);

/* What `typeof` gives for the value at `index`. The text is left on the stack. */
const char *marshal_type_name(scripts *host, lua_State *lua, int index);

/* The string at `index`. `data` is NULL if it is anything else. */
instar_text marshal_text(lua_State *lua, int index);

#endif
