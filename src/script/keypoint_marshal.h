/* Keypoints in the ways that scripts write them. Every `index` here is a positive one, and what
 * these functions push is left for the caller to drop. */
#ifndef INSTAR_SCRIPT_KEYPOINT_MARSHAL_H
#define INSTAR_SCRIPT_KEYPOINT_MARSHAL_H

#include "script/scripts.h"

/* Pushes the table's raw entry, and says whether it is other than nil. */
bool push_entry(lua_State *lua, int index, const char *key);

/* Refuses a key that is not in `known`, which ends in NULL. `what` names the table. */
bool check_keys(lua_State *lua, int index, const char *const *known, const char *what, reason *why);

/* Reads a number; or a vector or colour as a value, a list, or a table keyed by its parts. */
bool keypoint_value_read(scripts *host, lua_State *lua, int index, const value_type *type,
                         double value[INSTAR_KEYPOINT_PARTS], reason *why);

/* Whether the value is a table that can only be meant as a list of keypoints. */
bool is_keypoint_list(lua_State *lua, int index, const value_type *type);

/* Reads a list of { time = , value = , envelope = }, or of { time, value, envelope }. */
bool keypoints_read(scripts *host, lua_State *lua, int index, const value_type *type,
                    instar_sequence *sequence, reason *why);

/* Pushes a new list of plain tables and numbers. */
void keypoints_push(lua_State *lua, const curve *line);

#endif
