/* A field's value from a caller's JSON: the form that scene files have, and a few more that people
 * and models like to type. */
#ifndef INSTAR_TOOLS_FIELD_VALUES_H
#define INSTAR_TOOLS_FIELD_VALUES_H

#include "tools/tool_call.h"

/* Reads one element over `*value`, which is the current one or none. Only the form is checked. A
 * reference gives its target's id, and text is borrowed from the node. */
bool field_value_read(tool_call *call, const instar_field_info *field, const json_node *node,
                      instar_value *value);

/* An argument that is [x, y] or [x, y, z], by its schema. */
instar_vec3 field_value_point(const json_node *node);

#endif
