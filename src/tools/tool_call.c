#include "tools/tool_call.h"

#include "edit/project.h"
#include "files/value_write.h"

#include <instar/object.h>

#include <stdarg.h>
#include <stdio.h>

enum {
    MESSAGE_SIZE = 4096,
};

bool tool_fail(tool_call *call, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    text_buffer_clear(&call->failure->message);
    return tool_advise(call, message);
}

bool tool_fail_as_engine(tool_call *call) {
    return tool_fail(call, "%s", instar_last_error(call->engine));
}

bool tool_fail_unless_asked(tool_call *call, const char *flag, const char *advice) {
    bool can_be_lifted = instar_last_error_code(call->engine) == INSTAR_ERROR_REFUSED;
    tool_fail_as_engine(call);
    call->failure->flag = can_be_lifted ? flag : NULL;
    return can_be_lifted && tool_advise(call, advice);
}

bool tool_fail_out_of_memory(tool_call *call) {
    return tool_fail(call, "out of memory");
}

bool tool_advise(tool_call *call, const char *advice) {
    text_append(&call->failure->message, advice);
    return false;
}

bool tool_fail_within(tool_call *call, const char *format, ...) {
    char place[REASON_SIZE];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(place, sizeof place, format, values);
    va_end(values);
    return !call->failure->message.failed &&
           tool_fail(call, "%s: %s", place, text_buffer_text(&call->failure->message));
}

const json_node *tool_argument(const tool_call *call, const char *name) {
    const json_node *given = json_member(call->arguments, name);
    return json_is(given, JSON_NULL) ? NULL : given;
}

const char *tool_text(const tool_call *call, const char *name) {
    return json_string_or(tool_argument(call, name), NULL);
}

bool tool_flag(const tool_call *call, const char *name) {
    return json_bool_or(tool_argument(call, name), false);
}

uint64_t tool_count(const tool_call *call, const char *name, uint64_t fallback) {
    return json_unsigned_or(tool_argument(call, name), fallback);
}

void tool_put_id(tool_call *call, const char *key, instar_uuid id) {
    json_write_key(call->result, key);
    value_write_id(call->result, id);
}

void tool_put_identity(tool_call *call, instar_object object) {
    const char *name = instar_object_name(call->engine, object);
    tool_put_id(call, "id", instar_object_id(call->engine, object));
    json_put_string(call->result, "name", name ? name : "");
}

const char *tool_project_root(tool_call *call) {
    const instar_project *project = instar_editor_project(call->editor);
    if (!project) {
        tool_fail(call, "this game has no project folder, so it has no files to work with");
        return NULL;
    }
    return project_root(project);
}
