#include "tools/editing.h"

#include "base/hash.h"
#include "base/number_text.h"
#include "core/field.h"
#include "edit/edit_batch.h"
#include "files/scene_format.h"
#include "tools/field_values.h"
#include "tools/name_index.h"

#include <instar/builtin.h>
#include <instar/component.h>
#include <instar/object.h>
#include <instar/relationship.h>

#include <stdio.h>

#define WHOLE_FIELD SIZE_MAX
#define ONE_PART_ADVICE "; one part of a vector is set like \"position\": {\"x\": 1}"

bool editing_apply(tool_call *call, const instar_edit *edit, instar_uuid *id) {
    instar_uuid changed = edit_batch_apply(call->editor, edit);
    if (id) {
        *id = changed;
    }
    if (instar_uuid_is_none(changed)) {
        return tool_fail_as_engine(call);
    }
    bool is_new = edit->action == INSTAR_EDIT_CREATE || edit->action == INSTAR_EDIT_DUPLICATE ||
                  edit->action == INSTAR_EDIT_INSTANTIATE;
    if (is_new || edit->action == INSTAR_EDIT_RENAME) {
        instar_object object = instar_object_from_id(call->engine, changed);
        name_index_note(call->engine, call->names, handle_index(object.id), is_new);
    }
    return true;
}

bool editing_commit(tool_call *call) {
    const char *merge = tool_text(call, "merge");
    uint64_t key = merge ? hash_bytes(merge, strlen(merge), 0) | 1 : 0;
    return edit_batch_commit(call->editor, tool_text(call, "label"), key, NULL) ||
           tool_fail_as_engine(call);
}

bool editing_read_place(tool_call *call, instar_edit *edit) {
    instar_scene scene;
    edit->scene = tool_text(call, "scene");
    return lookup_scene(call, &scene) && lookup_argument_id(call, "parent", &edit->parent) &&
           lookup_argument_id(call, "before", &edit->before);
}

instar_edit editing_edit_of(instar_engine *engine, instar_edit_action action,
                            instar_component component) {
    const component_type *type = type_of_live(engine, component);
    return (instar_edit){
        .action = action,
        .object = instar_object_id(engine, instar_component_object(engine, component)),
        .type = type_name(type),
        .target = type_is_relationship(type) ? instar_edge_target_id(engine, component)
                                             : (instar_uuid){{0}},
    };
}

/* The page shows the cause at the field, where the rest of the sentence would be noise. */
static bool blame_field(tool_call *call, const instar_edit *edit) {
    tool_failure *failure = call->failure;
    const char *cause = text_buffer_text(&failure->message);
    (void)snprintf(failure->field, sizeof failure->field, "%s", edit->field);
    char place[2 * INSTAR_MAX_NAME_BYTES + 2];
    (void)snprintf(place, sizeof place, "%s.%s", edit->type, edit->field);
    const char *named = strstr(cause, place);
    const char *colon = named ? strstr(named, ": ") : NULL;
    refuse(&failure->why, INSTAR_ERROR_VALUE, "%s", colon ? colon + 2 : cause);
    return !named && tool_fail_within(call, "%s", place);
}

static bool set_element(tool_call *call, instar_component component, instar_edit *edit,
                        const instar_field_info *field, const json_node *node) {
    reason why;
    if (!field_check_element(field, edit->element, &why)) {
        return tool_fail(call, "%s", why.text);
    }
    const char *data = instar_component_read(call->engine, component);
    edit->value =
        field_decode(call->engine, field, data + field_element_offset(field, edit->element));
    return field_value_read(call, field, node, &edit->value) && editing_apply(call, edit, NULL);
}

static bool set_field(tool_call *call, instar_component component, instar_edit *edit,
                      const instar_field_info *field, const json_node *node) {
    if (edit->element != WHOLE_FIELD && field->count == 0) {
        return tool_fail(call, "the field is no array" ONE_PART_ADVICE);
    }
    bool is_array = edit->element == WHOLE_FIELD && field->count > 0;
    edit->element = edit->element == WHOLE_FIELD ? 0 : edit->element;
    if (!is_array) {
        return set_element(call, component, edit, field, node);
    }
    if (node->kind != JSON_ARRAY || node->count != field->count) {
        return tool_fail(call, "expected an array of %u; to set one element, write \"%s[0]\"",
                         field->count, field->name);
    }
    for (const json_node *item = json_first(node); item; item = json_following(item)) {
        if (!set_element(call, component, edit, field, item)) {
            return false;
        }
        edit->element++;
    }
    return true;
}

/* A target that is given among an edge's values has to be the one that it has. */
static bool check_target(tool_call *call, instar_component edge, const json_node *given) {
    instar_object target = instar_edge_target(call->engine, edge);
    instar_object named = target;
    return (target.id == 0 || lookup_object(call, given->text, &named)) &&
           (named.id == target.id ||
            tool_fail(call, "an edge's target cannot change; remove it and add another"));
}

/* Takes "[2]" off the end of a name. */
static size_t split_element(instar_text *name) {
    const char *bracket = memchr(name->data, '[', name->length);
    if (!bracket || name->data[name->length - 1] != ']') {
        return WHOLE_FIELD;
    }
    size_t length = (size_t)(bracket - name->data);
    bool is_negative = false;
    uint64_t element = 0;
    if (!number_parse_integer(bracket + 1, name->length - length - 2, &is_negative, &element) ||
        is_negative || element > UINT32_MAX) {
        return WHOLE_FIELD;
    }
    name->length = length;
    return (size_t)element;
}

bool editing_set_fields(tool_call *call, instar_component component, const json_node *values) {
    const instar_schema_info *info = &type_of_live(call->engine, component)->schema->info;
    if (values && values->kind != JSON_OBJECT && values->kind != JSON_NULL) {
        return tool_fail(call, "%s: expected its fields in { }", info->name);
    }
    instar_edit edit = editing_edit_of(call->engine, INSTAR_EDIT_SET, component);
    bool is_edge = (info->flags & INSTAR_SCHEMA_RELATIONSHIP) != 0;
    for (const json_node *value = json_first(values); value; value = json_following(value)) {
        /* So that what object_get gave can be given back. */
        if (strcmp(value->key, SCENE_COMPONENT_ID_KEY) == 0) {
            continue;
        }
        if (is_edge && strcmp(value->key, SCENE_TARGET_KEY) == 0) {
            if (!check_target(call, component, value)) {
                return false;
            }
            continue;
        }
        instar_text name = {value->key, strlen(value->key)};
        edit.element = split_element(&name);
        const instar_field_info *field = lookup_field(call, info, name);
        if (!field) {
            return strchr(value->key, '.') && tool_advise(call, ONE_PART_ADVICE);
        }
        edit.field = field->name;
        if (!set_field(call, component, &edit, field, value)) {
            return blame_field(call, &edit);
        }
    }
    return true;
}

bool editing_ensure_component(tool_call *call, instar_object object, const component_type *type,
                              const char *target, instar_component *component) {
    instar_engine *engine = call->engine;
    instar_edit edit = {.action = INSTAR_EDIT_ADD,
                        .object = instar_object_id(engine, object),
                        .type = type_name(type)};
    instar_object pointed_at = {0};
    if (type_is_relationship(type) != (target != NULL)) {
        return tool_fail(call, "%s is %s", edit.type,
                         target ? "no relationship, so leave out \"target\""
                                : "a relationship, so it needs a \"target\" object");
    }
    if (target) {
        if (!lookup_object(call, target, &pointed_at)) {
            return false;
        }
        edit.target = instar_object_id(engine, pointed_at);
    } else if ((*component = lookup_existing(engine, object, type)).id != 0) {
        return true;
    }
    if (!editing_apply(call, &edit, NULL)) {
        return false;
    }
    *component = target ? instar_edge_find(engine, object, type->handle, pointed_at)
                        : lookup_existing(engine, object, type);
    return component->id != 0 || tool_fail(call, "the new %s cannot be found", edit.type);
}

bool editing_place(tool_call *call, instar_object object, instar_vec3 position) {
    instar_component transform = {0};
    const component_type *type = lookup_type(call, INSTAR_TRANSFORM);
    if (!type || !editing_ensure_component(call, object, type, NULL, &transform)) {
        return false;
    }
    instar_edit edit = editing_edit_of(call->engine, INSTAR_EDIT_SET, transform);
    edit.field = "position";
    edit.value = instar_value_vec3(position.x, position.y, position.z);
    return editing_apply(call, &edit, NULL);
}

bool editing_read_position(tool_call *call, instar_object object) {
    const json_node *position = tool_argument(call, "position");
    return !position || editing_place(call, object, field_value_point(position));
}
