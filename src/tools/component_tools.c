/* Adding, changing and removing components. */
#include "core/field.h"
#include "tools/builtin_tools.h"
#include "tools/component_json.h"
#include "tools/editing.h"

#include <instar/component.h>
#include <instar/object.h>

static bool component_add(tool_call *call) {
    instar_object object;
    if (!lookup_argument(call, "object", &object)) {
        return false;
    }
    const component_type *type = lookup_type(call, tool_text(call, "type"));
    if (!type) {
        return false;
    }
    if (!type_is_relationship(type) && lookup_existing(call->engine, object, type).id != 0) {
        return tool_fail(call, "\"%.128s\" has a %s already; component_set changes its fields",
                         instar_object_name(call->engine, object), type_name(type));
    }
    instar_component component;
    if (!editing_ensure_component(call, object, type, tool_text(call, "target"), &component) ||
        !editing_set_fields(call, component, tool_argument(call, "values"))) {
        return false;
    }
    json_put_string(call->result, "type", type_name(type));
    json_write_key(call->result, "values");
    component_json_write(call, component, NULL);
    return true;
}

static bool component_set(tool_call *call) {
    const json_node *values = tool_argument(call, "values");
    instar_component component;
    if (!lookup_component(call, &component) || !editing_set_fields(call, component, values)) {
        return false;
    }
    const instar_schema_info *info = &type_of_live(call->engine, component)->schema->info;
    bool is_written[INSTAR_MAX_FIELDS] = {0};
    json_put_object(call->result, "values");
    for (const json_node *value = json_first(values); value; value = json_following(value)) {
        const instar_field_info *field =
            field_find(info, (instar_text){value->key, strcspn(value->key, "[")}, NULL);
        if (field && !is_written[field - info->fields]) {
            is_written[field - info->fields] = true;
            component_json_put_field(call, field->name, field,
                                     instar_component_read(call->engine, component));
        }
    }
    json_end_object(call->result);
    return true;
}

static bool component_remove(tool_call *call) {
    instar_component component;
    if (!lookup_component(call, &component)) {
        return false;
    }
    instar_edit edit = editing_edit_of(call->engine, INSTAR_EDIT_REMOVE, component);
    json_put_string(call->result, "removed", edit.type);
    return editing_apply(call, &edit, NULL);
}

const builtin_tool component_tools[] = {
    {"component_add", component_add},
    {"component_set", component_set},
    {"component_remove", component_remove},
    {NULL, NULL},
};
