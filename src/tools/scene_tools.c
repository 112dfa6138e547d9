/* Where the editor stands, and its scene file. */
#include "tools/builtin_tools.h"
#include "tools/file_names.h"
#include "tools/paging.h"
#include "tools/table.h"

#include <instar/object.h>
#include <instar/script.h>

static void put_scenes(tool_call *call, const instar_editor_status *status) {
    instar_engine *engine = call->engine;
    json_writer *json = call->result;
    size_t count = 0;
    json_put_array(json, "scenes");
    for (instar_scene scene = {0}; (scene = instar_scene_next(engine, scene)).id != 0;) {
        if (count++ >= PAGE_ITEMS) {
            continue;
        }
        json_begin_object(json);
        json_put_string(json, "name", instar_scene_name(engine, scene));
        json_put_unsigned(json, "objects", instar_scene_object_count(engine, scene));
        json_put_flag(json, "active", scene.id == instar_engine_active_scene(engine).id);
        if (scene.id == status->scene.id) {
            json_put_text(json, "file", status->scene_path);
            json_put_flag(json, "unsaved", status->has_unsaved_edits);
        }
        json_end_object(json);
    }
    json_end_array(json);
    json_put_count(json, "scenes_left_out", count > PAGE_ITEMS ? count - PAGE_ITEMS : 0);
}

static bool editor_status(tool_call *call) {
    json_writer *json = call->result;
    tool_put_play_state(call);
    instar_editor_status status = instar_editor_get_status(call->editor);
    instar_project_status project = instar_project_get_status(instar_editor_project(call->editor));
    put_scenes(call, &status);
    json_put_text(json, "undo", status.undo_label);
    json_put_text(json, "redo", status.redo_label);
    json_put_count(json, "kept", status.kept_count);
    json_put_unsigned(json, "revision", status.revision);
    json_put_count(json, "failed_scripts", project.failed_scripts);
    json_put_flag(json, "failed_scene", project.is_scene_failed);
    json_put_text(json, "note",
                  project.failed_scripts > 0 || project.is_scene_failed
                      ? "a file did not load; log_read says why"
                      : NULL);
    json_put_flag(json, "read_only", call->is_read_only);
    json_put_text(json, "inspector", call->tools->inspector_link);
    tool_put_input_names(call);
    return true;
}

static bool check_editing(tool_call *call) {
    instar_editor_status status = instar_editor_get_status(call->editor);
    if (status.state == INSTAR_EDITOR_EDITING) {
        return true;
    }
    tool_fail(call, "scenes are opened and saved in edit mode; call play_stop first");
    return status.undo_count > 0 &&
           tool_advise(call, ". That drops the edits made in play: play_keep keeps values, and "
                             "objects have to be made again");
}

/* `flag` and `advice` are for a refusal that the caller can override. */
static bool use_file(tool_call *call, const char *name,
                     bool (*act)(instar_editor *editor, const char *path, uint32_t flags),
                     uint32_t flags, const char *flag, const char *advice) {
    char path[PLATFORM_PATH_SIZE];
    if (!check_editing(call)) {
        return false;
    }
    if (name && !project_file_path(call, SCENE_FILES, name, path)) {
        return false;
    }
    if (!act(call->editor, name ? path : NULL, flags)) {
        return tool_fail_unless_asked(call, flag, advice);
    }
    instar_editor_status status = instar_editor_get_status(call->editor);
    json_put_text(call->result, "file", status.scene_path);
    json_put_unsigned(call->result, "objects",
                      instar_scene_object_count(call->engine, status.scene));
    return true;
}

static bool scene_open(tool_call *call) {
    uint32_t flags = (tool_flag(call, "discard") ? INSTAR_FILE_DISCARD_EDITS : 0) |
                     (tool_flag(call, "create") ? INSTAR_FILE_CREATE : 0);
    return use_file(call, tool_text(call, "scene"), instar_editor_open_scene, flags, "unsaved",
                    " (call scene_save first, or pass \"discard\": true)") ||
           (strstr(text_buffer_text(&call->failure->message), "no such file") &&
            tool_advise(call, " (file_list lists the scenes, and \"create\": true makes one)"));
}

static bool scene_save(tool_call *call) {
    return use_file(call, tool_text(call, "as"), instar_editor_save_scene,
                    tool_flag(call, "overwrite") ? INSTAR_FILE_OVERWRITE : 0, "conflict",
                    " (pass another name as \"as\", or \"overwrite\": true to replace the file)");
}

const builtin_tool scene_tools[] = {
    {"editor_status", editor_status},
    {"scene_open", scene_open},
    {"scene_save", scene_save},
    {NULL, NULL},
};
