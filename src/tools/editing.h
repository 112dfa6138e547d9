/* What the tools that edit have in common. They run inside an open batch of the editor. */
#ifndef INSTAR_TOOLS_EDITING_H
#define INSTAR_TOOLS_EDITING_H

#include "tools/lookup.h"

/* `id` may be NULL. */
bool editing_apply(tool_call *call, const instar_edit *edit, instar_uuid *id);

/* Reads the arguments "label" and "merge". */
bool editing_commit(tool_call *call);

/* Reads the arguments "parent", "before" and "scene" into the edit. */
bool editing_read_place(tool_call *call, instar_edit *edit);

/* An edit that names the component. */
instar_edit editing_edit_of(instar_engine *engine, instar_edit_action action,
                            instar_component component);

/* `values` is an object of fields, or NULL. */
bool editing_set_fields(tool_call *call, instar_component component, const json_node *values);

/* Takes the object's component if it has one, and otherwise adds it. `target` is the address of an
 * edge's target, or NULL. */
bool editing_ensure_component(tool_call *call, instar_object object, const component_type *type,
                              const char *target, instar_component *component);

/* Sets the position of the object's Transform, which is added if it has none. */
bool editing_place(tool_call *call, instar_object object, instar_vec3 position);

/* The same with the argument "position", if it is given. */
bool editing_read_position(tool_call *call, instar_object object);

#endif
