/* Prefabs and their instances. */
#include "edit/paths.h"
#include "tools/builtin_tools.h"
#include "tools/editing.h"
#include "tools/field_values.h"
#include "tools/paging.h"
#include "tools/project_files.h"

#include <instar/object.h>
#include <instar/prefab.h>

static const file_family prefab_family = {"prefabs", ".prefab.json"};

static bool list_prefabs(tool_call *call) {
    return project_files_put_names(call, prefab_family);
}

/* Takes the file's path too. */
static const char *read_name(tool_call *call, char path[PLATFORM_PATH_SIZE]) {
    if (!project_file_path(call, prefab_family, tool_text(call, "prefab"), path)) {
        return NULL;
    }
    const char *name = path_within(prefab_family.folder, path);
    if (!name || !path_ends_with(path, prefab_family.ending)) {
        tool_fail(call,
                  "a prefab's name is like \"enemy\", for the file prefabs/enemy.prefab.json");
        return NULL;
    }
    path[strlen(path) - strlen(prefab_family.ending)] = '\0';
    return name;
}

static bool instantiate(tool_call *call) {
    char path[PLATFORM_PATH_SIZE];
    instar_edit edit = {.action = INSTAR_EDIT_INSTANTIATE,
                        .name = tool_text(call, "name"),
                        .prefab = read_name(call, path)};
    if (!edit.prefab || !editing_read_place(call, &edit)) {
        return false;
    }
    instar_uuid id;
    if (!editing_apply(call, &edit, &id)) {
        return tool_advise(call, " (prefab_list lists the prefabs)");
    }
    instar_object root = instar_object_from_id(call->engine, id);
    const json_node *position = tool_argument(call, "position");
    tool_put_identity(call, root);
    return !position || editing_place(call, root, field_value_point(position));
}

static bool read_override(tool_call *call, instar_edit_action action, instar_edit *edit) {
    *edit = (instar_edit){.action = action, .field = tool_text(call, "field")};
    if (!lookup_argument_id(call, "object", &edit->object) ||
        !lookup_argument_id(call, "target", &edit->target)) {
        return false;
    }
    tool_put_id(call, "id", edit->object);
    if (!tool_argument(call, "type")) {
        return !edit->field || tool_fail(call, "\"field\" needs \"type\", its component's");
    }
    const component_type *type = lookup_type(call, tool_text(call, "type"));
    edit->type = type ? type_name(type) : NULL;
    return type != NULL;
}

static bool apply_alone(tool_call *call, instar_edit_action action) {
    instar_edit edit;
    return read_override(call, action, &edit) &&
           (!instar_uuid_is_none(instar_editor_apply(call->editor, &edit)) ||
            tool_fail_as_engine(call));
}

static bool revert(tool_call *call) {
    return apply_alone(call, INSTAR_EDIT_REVERT);
}

static bool apply(tool_call *call) {
    return apply_alone(call, INSTAR_EDIT_APPLY);
}

const builtin_tool prefab_tools[] = {
    {"prefab_list", list_prefabs},
    {"prefab_instantiate", instantiate},
    {"prefab_revert", revert},
    {"prefab_apply", apply},
    {NULL, NULL},
};
