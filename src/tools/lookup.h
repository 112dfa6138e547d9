/* From the names that a caller uses to the things in the world. What an open batch has deleted is
 * not found. A failure has been reported to the call. */
#ifndef INSTAR_TOOLS_LOOKUP_H
#define INSTAR_TOOLS_LOOKUP_H

#include "core/engine.h"
#include "tools/tool_call.h"

static inline const component_type *type_of_live(const instar_engine *engine,
                                                 instar_component component) {
    return engine->types.by_tag.items[handle_tag(component.id) - 1];
}

/* An id, a name, or the end of a path of names; a leading slash ties the path to a root. It has to
 * fit exactly one object. */
bool lookup_object(tool_call *call, const char *address, instar_object *object);

/* Fails unless some object has the name. */
bool lookup_is_name(tool_call *call, const char *name);

/* As lookup_object for an argument, which gives none if it is missing or empty and `name` is not
 * "object".
 */
bool lookup_argument(tool_call *call, const char *name, instar_object *object);
bool lookup_argument_id(tool_call *call, const char *name, instar_uuid *id);

/* Case does not count, nor does what stands before a dot, as long as only one type fits. */
component_type *lookup_type(tool_call *call, const char *name);

typedef struct type_choice {
    bool has[INSTAR_MAX_TYPES + 1]; /* by tag */
} type_choice;

/* The types that an argument lists, or all if it lists none. */
bool lookup_types(tool_call *call, const char *name, type_choice *choice);

/* None if the argument "scene" is missing. */
bool lookup_scene(tool_call *call, instar_scene *scene);

/* The component that the arguments "object", "type" and "target" name. */
bool lookup_component(tool_call *call, instar_component *component);

/* Of a relationship, the oldest edge. None if there is none; that is not a failure. */
instar_component lookup_existing(instar_engine *engine, instar_object object,
                                 const component_type *type);

const instar_field_info *lookup_field(tool_call *call, const instar_schema_info *info,
                                      instar_text name);

/* Its start is left out if it is very deep. */
void lookup_append_path(const instar_engine *engine, instar_object object, text_buffer *path);

#endif
