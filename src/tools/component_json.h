/* A component's values in a result, as a scene file has them. */
#ifndef INSTAR_TOOLS_COMPONENT_JSON_H
#define INSTAR_TOOLS_COMPONENT_JSON_H

#include "tools/tool_call.h"

enum {
    LONGEST_SHOWN_VALUE = 4096, /* bytes of JSON */
    MAX_REFERRED_OBJECTS = 256,
};

/* The objects and components that some values refer to. A zeroed one is empty. */
typedef struct referred_ids {
    instar_uuid ids[MAX_REFERRED_OBJECTS];
    size_t count;
} referred_ids;

typedef ARRAY(instar_component) component_list;

/* Unless the call has the argument "whole", a long value becomes {"$omitted": bytes}. One that C
 * code has spoilt becomes {"$invalid": why}. */
void component_json_put_field(tool_call *call, const char *key, const instar_field_info *field,
                              const void *data);

/* `referred` may be NULL. */
void component_json_write(tool_call *call, instar_component component, referred_ids *referred);

/* The member "names": for each id, the name of the object that it is or is on. */
void component_json_put_names(tool_call *call, const referred_ids *referred);

/* Replaces the list with the object's components that are not internal, in order of type name. */
bool component_list_fill(tool_call *call, component_list *list, instar_object object);

#endif
