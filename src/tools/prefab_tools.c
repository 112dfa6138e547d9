/* Prefabs and their instances. */
#include "edit/paths.h"
#include "tools/builtin_tools.h"
#include "tools/editing.h"
#include "tools/file_names.h"

#include <instar/object.h>
#include <instar/prefab.h>

static void write_override(tool_call *call, const instar_override *override) {
    static const char *const kinds[] = {
        [INSTAR_OVERRIDE_FIELD] = "field",
        [INSTAR_OVERRIDE_NAME] = "name",
        [INSTAR_OVERRIDE_ACTIVE] = "active",
        [INSTAR_OVERRIDE_PARENT] = "parent",
        [INSTAR_OVERRIDE_ADDED_COMPONENT] = "added_component",
        [INSTAR_OVERRIDE_REMOVED_COMPONENT] = "removed_component",
        [INSTAR_OVERRIDE_ADDED_OBJECT] = "added_object",
        [INSTAR_OVERRIDE_REMOVED_OBJECT] = "removed_object",
    };
    const component_type *type = registry_lookup(&call->engine->types, override->type);
    json_begin_object(call->result);
    json_put_string(call->result, "kind", kinds[override->kind]);
    json_put_text(call->result, "type", type ? type_name(type) : NULL);
    json_put_text(call->result, "field", override->field);
    if (type && type_is_relationship(type)) {
        tool_put_id(call, "target", override->id);
    }
    json_end_object(call->result);
}

bool tool_put_prefab(tool_call *call, instar_object object) {
    instar_engine *engine = call->engine;
    instar_object root = instar_prefab_root(engine, object);
    if (root.id == 0) {
        return true;
    }
    size_t count = instar_prefab_overrides(engine, object, NULL, 0);
    instar_override *overrides =
        memory_allocate_zeroed(engine_allocator(engine), count, sizeof *overrides);
    if (!overrides) {
        return tool_fail_out_of_memory(call);
    }
    instar_prefab_overrides(engine, object, overrides, count);
    json_put_object(call->result, "prefab");
    json_put_text(call->result, "name", instar_prefab_name(engine, object));
    tool_put_id(call, "root", instar_object_id(engine, root));
    json_put_flag(call->result, "missing", instar_prefab_is_missing(engine, object));
    json_put_array(call->result, "overrides");
    size_t own = 0;
    for (size_t i = 0; i < count; i++) {
        if (overrides[i].object.id == object.id && own++ < INSTAR_MAX_FIELDS) {
            write_override(call, &overrides[i]);
        }
    }
    json_end_array(call->result);
    json_put_count(call->result, "overrides_left_out",
                   own > INSTAR_MAX_FIELDS ? own - INSTAR_MAX_FIELDS : 0);
    json_end_object(call->result);
    memory_free(engine_allocator(engine), overrides);
    return true;
}

/* Takes the file's path too. */
static const char *read_name(tool_call *call, char path[PLATFORM_PATH_SIZE]) {
    if (!project_file_path(call, PREFAB_FILES, tool_text(call, "prefab"), path)) {
        return NULL;
    }
    const char *name = path_within(PREFAB_FILES.folder, path);
    if (!name || !path_ends_with(path, PREFAB_FILES.ending)) {
        tool_fail(call,
                  "a prefab's name is like \"enemy\", for the file prefabs/enemy.prefab.json");
        return NULL;
    }
    path[strlen(path) - strlen(PREFAB_FILES.ending)] = '\0';
    return name;
}

static bool create(tool_call *call) {
    char path[PLATFORM_PATH_SIZE];
    const char *name = read_name(call, path);
    instar_uuid object;
    if (!name || !lookup_argument_id(call, "object", &object)) {
        return false;
    }
    json_put_string(call->result, "prefab", name);
    return instar_editor_save_prefab(call->editor, object, name,
                                     tool_flag(call, "overwrite") ? INSTAR_FILE_OVERWRITE : 0) ||
           tool_fail_unless_asked(call, "conflict", " (pass \"overwrite\": true to replace it)");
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
        return tool_advise(call, " (file_list lists the prefabs)");
    }
    instar_object root = instar_object_from_id(call->engine, id);
    tool_put_identity(call, root);
    return editing_read_position(call, root);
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
    {"prefab_create", create},
    {"prefab_instantiate", instantiate},
    {"prefab_revert", revert},
    {"prefab_apply", apply},
    {NULL, NULL},
};
