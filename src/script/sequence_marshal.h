/* Sequences to and from the two forms that scripts have for them:
 *
 *     live      { kind = "NumberSequence", __h = token }
 *     durable   { kind = "NumberSequence", keypoints = { { time = 0, value = 1 }, ... } }
 *
 * Tables are read raw, and through a frozen table's shell, so no script code runs. */
#ifndef INSTAR_SCRIPT_SEQUENCE_MARSHAL_H
#define INSTAR_SCRIPT_SEQUENCE_MARSHAL_H

#include "script/scripts.h"

typedef enum sequence_form {
    SEQUENCE_NONE,
    SEQUENCE_LIVE,    /* any table that holds `__h`, with or without `kind` */
    SEQUENCE_DURABLE, /* it holds `keypoints`, and its `kind` names a value type */
} sequence_form;

/* What the value at `index` claims to be. Whether the claim holds is for sequence_read to say. */
sequence_form sequence_form_of(const scripts *host, lua_State *lua, int index);

/* Reads either form, and refuses anything else. `expected` may be NULL, for any type. */
bool sequence_read(scripts *host, lua_State *lua, int index, const value_type *expected,
                   instar_sequence *sequence, reason *why);

/* Pushes a new table in the live form, with or without the methods. `sequence` must exist. */
void sequence_push(const scripts *host, lua_State *lua, instar_sequence sequence, bool is_bound);

#endif
