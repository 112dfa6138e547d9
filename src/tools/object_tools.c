/* Making, changing and deleting objects. */
#include "builtin/transform.h"
#include "files/scene_format.h"
#include "tools/builtin_tools.h"
#include "tools/editing.h"
#include "tools/field_values.h"

#include <instar/builtin.h>
#include <instar/object.h>

static bool add_one(tool_call *call, instar_object object, const component_type *type,
                    const json_node *values) {
    const char *target = type_is_relationship(type)
                             ? json_string_or(json_member(values, SCENE_TARGET_KEY), NULL)
                             : NULL;
    instar_component component;
    return editing_ensure_component(call, object, type, target, &component) &&
           editing_set_fields(call, component, values);
}

static bool add_components(tool_call *call, instar_object object, const json_node *components) {
    for (const json_node *given = json_first(components); given; given = json_following(given)) {
        const component_type *type = lookup_type(call, given->key);
        if (!type) {
            return false;
        }
        bool is_list = type_is_relationship(type) && given->kind == JSON_ARRAY;
        for (const json_node *values = is_list ? json_first(given) : given; values;
             values = is_list ? json_following(values) : NULL) {
            if (!add_one(call, object, type, values)) {
                return false;
            }
        }
    }
    return true;
}

static bool set_active(tool_call *call, instar_uuid id) {
    instar_edit edit = {
        .action = INSTAR_EDIT_SET_ACTIVE, .object = id, .active = tool_flag(call, "active")};
    return !tool_argument(call, "active") || editing_apply(call, &edit, NULL);
}

static bool object_create(tool_call *call) {
    instar_edit edit = {.action = INSTAR_EDIT_CREATE, .name = tool_text(call, "name")};
    instar_uuid id;
    if (!editing_read_place(call, &edit) || !editing_apply(call, &edit, &id)) {
        return false;
    }
    instar_object object = instar_object_from_id(call->engine, id);
    tool_put_identity(call, object);
    return set_active(call, id) &&
           add_components(call, object, tool_argument(call, "components")) &&
           editing_read_position(call, object);
}

static bool object_duplicate(tool_call *call) {
    instar_edit edit = {.action = INSTAR_EDIT_DUPLICATE, .name = tool_text(call, "name")};
    instar_uuid id;
    if (!lookup_argument_id(call, "object", &edit.object) || !editing_apply(call, &edit, &id)) {
        return false;
    }
    instar_object copy = instar_object_from_id(call->engine, id);
    tool_put_identity(call, copy);
    return editing_read_position(call, copy);
}

static bool begin_change(tool_call *call, instar_edit_action action, instar_edit *edit) {
    *edit = (instar_edit){.action = action};
    if (!lookup_argument_id(call, "object", &edit->object)) {
        return false;
    }
    tool_put_id(call, "id", edit->object);
    return true;
}

static bool object_delete(tool_call *call) {
    instar_edit edit;
    return begin_change(call, INSTAR_EDIT_DELETE, &edit) && editing_apply(call, &edit, NULL);
}

static bool object_set_parent(tool_call *call) {
    instar_edit edit;
    if (!begin_change(call, INSTAR_EDIT_SET_PARENT, &edit) || !editing_read_place(call, &edit) ||
        !editing_apply(call, &edit, NULL)) {
        return false;
    }
    tool_put_path(call, instar_object_from_id(call->engine, edit.object));
    return true;
}

static bool move_in_world(tool_call *call, instar_object object, const json_node *point) {
    instar_transform now;
    if (!instar_transform_world(call->engine, object, &now)) {
        return tool_fail_as_engine(call);
    }
    instar_vec3 position = field_value_point(point);
    position.z = point->count > 2 ? position.z : now.position.z;
    instar_vec3 local;
    return transform_local_position(call->engine, object, position, &local)
               ? editing_place(call, object, local)
               : tool_fail_as_engine(call);
}

static bool object_set(tool_call *call) {
    instar_edit edit;
    if (!begin_change(call, INSTAR_EDIT_RENAME, &edit)) {
        return false;
    }
    edit.name = tool_text(call, "name");
    const json_node *point = tool_argument(call, "world_position");
    if (!edit.name && !point && !tool_argument(call, "active")) {
        return tool_fail(call, "give a name, active or world_position; component_set sets fields");
    }
    return (!edit.name || editing_apply(call, &edit, NULL)) && set_active(call, edit.object) &&
           (!point || move_in_world(call, instar_object_from_id(call->engine, edit.object), point));
}

const builtin_tool object_tools[] = {
    {"object_create", object_create},         {"object_duplicate", object_duplicate},
    {"object_delete", object_delete},         {"object_set", object_set},
    {"object_set_parent", object_set_parent}, {NULL, NULL},
};
