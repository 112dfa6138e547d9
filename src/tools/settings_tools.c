/* Reading and writing instar.json, which is where a game's buttons and axes come from. */
#include "edit/paths.h"
#include "edit/settings.h"
#include "tools/builtin_tools.h"
#include "tools/paging.h"
#include "tools/text_change.h"

/* A missing file reads as an empty object. */
static bool read_file(tool_call *call, project_path *file, text_buffer *text) {
    const char *root = tool_project_root(call);
    if (!root) {
        return false;
    }
    platform_error error;
    if (!path_locate(text->allocator, root, SETTINGS_FILE, file, &error) ||
        (file->exists && !platform_read_file(file->real, MAX_SETTINGS_BYTES, text, &error))) {
        return tool_fail(call, "cannot open " SETTINGS_FILE ": %s", error.text);
    }
    text_append(text, file->exists ? "" : "{}\n");
    return !text->failed || tool_fail_out_of_memory(call);
}

static bool read_settings(tool_call *call) {
    project_path file;
    text_buffer text = {.allocator = engine_allocator(call->engine)};
    bool is_done = read_file(call, &file, &text) &&
                   page_text(call, "source", (instar_text){text_buffer_text(&text), text.length});
    text_buffer_free(&text);
    return is_done;
}

static bool check_text(tool_call *call, const text_buffer *text, project_settings *settings) {
    if (text->length > MAX_SETTINGS_BYTES) {
        return tool_fail(call, SETTINGS_FILE " may have %d bytes", MAX_SETTINGS_BYTES);
    }
    tool_fail(call, "nothing was written: ");
    if (!settings_read_text(SETTINGS_FILE, text, settings, &call->failure->message)) {
        return false;
    }
    text_buffer_clear(&call->failure->message);
    project_path scene;
    platform_error error;
    return settings->scene[0] == '\0' ||
           path_locate(text->allocator, tool_project_root(call), settings->scene, &scene, &error) ||
           tool_fail(call, "nothing was written: \"scene\": %s", error.text);
}

static bool write_file(tool_call *call, const char *path, const text_buffer *text) {
    project_settings settings = {0};
    platform_error error;
    if (!check_text(call, text, &settings)) {
        return false;
    }
    if (!platform_replace_file(path, text->data, text->length, &error)) {
        return tool_fail(call, "cannot write " SETTINGS_FILE ": %s", error.text);
    }
    if (!settings_define_input(call->engine, &settings)) {
        return tool_fail(call, "the file was written, but the game needs a restart: %s",
                         instar_last_error(call->engine));
    }
    tool_put_input_names(call);
    return true;
}

static bool write_settings(tool_call *call) {
    project_path file;
    text_buffer current = {.allocator = engine_allocator(call->engine)};
    text_buffer text = {.allocator = current.allocator};
    bool is_done = read_file(call, &file, &current) &&
                   text_change_make(call, text_buffer_text(&current), &text) &&
                   write_file(call, file.real, &text);
    text_buffer_free(&text);
    text_buffer_free(&current);
    return is_done;
}

const builtin_tool settings_tools[] = {
    {"settings_read", read_settings},
    {"settings_write", write_settings},
    {NULL, NULL},
};
