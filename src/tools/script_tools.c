/* Reading and writing scripts, and learning how to. */
#include "edit/paths.h"
#include "tools/builtin_tools.h"
#include "tools/file_names.h"
#include "tools/paging.h"
#include "tools/text_change.h"
#include "tools/text_search.h"
#include "tools/tools.h"

#include <instar/definitions.h>
#include <instar/scene_file.h>

static bool is_known_script(const tool_call *call, const char *path) {
    const char *known = NULL;
    for (size_t i = 0; (known = instar_editor_script_at(call->editor, i)) != NULL; i++) {
        if (strcmp(known, path) == 0) {
            return true;
        }
    }
    return false;
}

/* "enemy" means scripts/enemy.luau, or scripts/enemy.lua if that exists. */
static bool read_path(tool_call *call, char path[PLATFORM_PATH_SIZE]) {
    const char *given = tool_text(call, "path");
    const char *slash = strrchr(given, '/');
    bool has_ending = strchr(slash ? slash : given, '.') != NULL;
    bool has_folder = path_is_unusual(given) || (slash && path_within(SCRIPTS_FOLDER, given)) ||
                      is_known_script(call, given);
    int length = snprintf(path, PLATFORM_PATH_SIZE, "%s%s%s", has_folder ? "" : SCRIPTS_FOLDER "/",
                          given, has_ending ? "" : ".lua");
    if (given[0] == '\0' || length >= PLATFORM_PATH_SIZE - 1) {
        return tool_fail(call, "a script's path is like \"scripts/enemy.luau\"");
    }
    if (!has_ending && !is_known_script(call, path)) {
        memcpy(path + length, "u", sizeof "u");
    }
    json_put_string(call->result, "path", path);
    return true;
}

/* Free it with instar_free. */
static char *read_text(tool_call *call, const char *path) {
    size_t length = 0;
    char *source = instar_editor_read_script(call->editor, path, &length);
    if (!source) {
        tool_fail(call, "%s (file_list lists the scripts)", instar_last_error(call->engine));
    } else if (strlen(source) < length) {
        tool_fail(call, "%s holds a zero byte, as UTF-16 does; save it as UTF-8", path);
        instar_free(call->engine, source);
        return NULL;
    }
    return source;
}

static bool script_read(tool_call *call) {
    char path[PLATFORM_PATH_SIZE];
    char *source = read_path(call, path) ? read_text(call, path) : NULL;
    bool is_done = source && page_text(call, "source", (instar_text){source, strlen(source)});
    instar_free(call->engine, source);
    return is_done;
}

static void write_migration(tool_call *call, instar_type type) {
    const instar_migration_report *report = instar_schema_last_migration(call->engine, type);
    if (!report) {
        return;
    }
    json_writer *json = call->result;
    json_begin_object(json);
    json_put_string(json, "type", instar_schema(call->engine, type)->name);
    json_put_unsigned(json, "instances", report->instances);
    json_put_count(json, "fields_kept", report->fields_kept);
    json_put_count(json, "fields_added", report->fields_added);
    json_put_count(json, "fields_dropped", report->fields_dropped);
    json_put_count(json, "fields_reset", report->fields_reset);
    json_put_count(json, "values_adjusted", report->values_adjusted);
    json_put_count(json, "values_retuned", report->values_retuned);
    json_put_count(json, "old_defaults_kept", report->old_defaults_kept);
    json_put_count(json, "instances_with_loss", report->instances_with_loss);
    json_end_object(json);
}

static bool write_text(tool_call *call, const char *path, const text_buffer *text) {
    instar_script_outcome outcome;
    if (!instar_editor_write_script(call->editor, path, text_buffer_text(text), text->length,
                                    &outcome)) {
        return tool_fail(call, "nothing was written, and the game is unchanged: %s",
                         instar_last_error(call->engine));
    }
    json_put_bool(call->result, "loaded", true);
    json_put_array(call->result, "migrations");
    for (size_t i = 0; i < outcome.migrated_count; i++) {
        write_migration(call, outcome.migrated[i]);
    }
    json_end_array(call->result);
    return true;
}

static bool script_write(tool_call *call) {
    char path[PLATFORM_PATH_SIZE];
    if (!read_path(call, path)) {
        return false;
    }
    char *current = text_change_is_partial(call) ? read_text(call, path) : NULL;
    text_buffer text = {.allocator = engine_allocator(call->engine)};
    bool is_done = (current || !text_change_is_partial(call)) &&
                   text_change_make(call, current, &text) && write_text(call, path, &text);
    instar_free(call->engine, current);
    text_buffer_free(&text);
    return is_done;
}

/* Declarations have an empty line between them. */
static void append_declarations(text_buffer *text, const char *start, const char *end,
                                const char *search) {
    while (start < end) {
        const char *gap = strstr(start, "\n\n");
        instar_text block = {start, gap ? (size_t)(gap - start) + 2 : strlen(start)};
        if (!search || text_contains(block, search)) {
            text_append_bytes(text, block.data, block.length);
            text_append(text, gap ? "" : "\n");
        }
        start += block.length;
    }
}

/* The start of the first declaration that has `part`, or else of the first of all. */
static const char *find_declaration(const char *all, const char *part) {
    const char *at = strstr(all, part);
    while (at && at > all + 1 && (at[-1] != '\n' || at[-2] != '\n')) {
        at--;
    }
    return at && at > all + 1 ? at : all;
}

static bool script_api(tool_call *call) {
    char *declarations = instar_definitions_text(call->engine, INSTAR_DEFINITIONS_LUAU);
    if (!declarations) {
        return tool_fail_as_engine(call);
    }
    const char *search = tool_text(call, "search");
    /* The maths comes first in the file, and last here, where the first page counts most. */
    const char *first = find_declaration(declarations, "type Class");
    const char *after_maths = find_declaration(first, "type Field ");
    text_buffer text = {.allocator = engine_allocator(call->engine)};
    text_append(&text, search ? "" : tool_data_text("script_guide.md").data);
    append_declarations(&text, after_maths, after_maths + strlen(after_maths), search);
    append_declarations(&text, first, after_maths, search);
    text_append(&text, text.length == 0 ? "No declaration has that text. Leave out `search`." : "");
    bool is_done = text.failed ? tool_fail_out_of_memory(call)
                               : page_text(call, "text", (instar_text){text.data, text.length});
    text_buffer_free(&text);
    instar_free(call->engine, declarations);
    return is_done;
}

const builtin_tool script_tools[] = {
    {"script_api", script_api},
    {"script_read", script_read},
    {"script_write", script_write},
    {NULL, NULL},
};
