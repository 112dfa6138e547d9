/* Script values to and from values of kind ANY. Tables are read raw, so no script code runs. */
#ifndef INSTAR_SCRIPT_TABLE_MARSHAL_H
#define INSTAR_SCRIPT_TABLE_MARSHAL_H

#include "core/any.h"
#include "script/scripts.h"

/* What a table on loan carries beside its entries. A zeroed one stands for a plain copy. */
typedef struct table_context {
    /* The field whose bound sequences are meant; see bound_sequences.h. */
    instar_component component;
    const char *field;
    /* A place on the stack, or zero. It holds nil, or maps tables to the entries that the script
     * cannot see because they refer to something absent, and that must not be lost. */
    int unseen;
    bool shows_absent; /* references to what is not loaded come as stand-ins */
    bool has_left_out; /* set by table_push: an entry referred to something that is not there */
} table_context;

/* Encodes the value at `index`. `*item` is valid until the next call. `name` starts each path. */
bool table_encode(scripts *host, lua_State *lua, int index, const char *name,
                  const table_context *context, const any_item **item, reason *why);

/* The same as a stored value of kind ANY, at the expense of the step budget. */
bool table_read(scripts *host, lua_State *lua, int index, const char *name, instar_value *value,
                reason *why);

/* Pushes a new copy, or on failure nothing. */
bool table_push(scripts *host, lua_State *lua, const any_item *item, table_context *context,
                reason *why);

/* For `migrate`: pushes a stand-in for a reference to the placeholder at `index`. A script can
 * store it, and cannot look into it. */
void stand_in_push(scripts *host, lua_State *lua, uint32_t index, instar_kind kind);

#endif
