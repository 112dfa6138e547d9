#include "inspector/page_tools.h"

#include "base/utf8.h"
#include "tools/tools.h"

#include <instar/object.h>
#include <instar/scene_file.h>

instar_object page_object(instar_engine *engine, const json_node *id) {
    const char *text = json_string_or(id, "");
    instar_uuid parsed;
    return instar_uuid_parse(text, strlen(text), &parsed) ? instar_object_from_id(engine, parsed)
                                                          : (instar_object){0};
}

static bool page_pulse(tool_call *call) {
    const service *serving = call->user;
    json_put_string(call->result, "run", serving->run);
    json_put_string(call->result, "restart_key", serving->restart_key);
    json_put_unsigned(call->result, "types_version", call->engine->types.version);
    return true;
}

/* The whole text, where `script_read` gives a page of it. */
static bool page_script(tool_call *call) {
    const char *path = json_string_or(tool_argument(call, "path"), "");
    size_t length = 0;
    char *source = instar_editor_read_script(call->editor, path, &length);
    if (!source) {
        return tool_fail_as_engine(call);
    }
    bool is_text = strlen(source) == length && utf8_valid_length(source, length) == length;
    if (is_text) {
        json_put_string(call->result, "source", source);
    }
    instar_free(call->engine, source);
    return is_text || tool_fail(call, "%s is not UTF-8, so saving it here would change it", path);
}

bool page_tools_add(service *serving) {
    static const struct {
        const char *name;
        tool_body *run;
    } all[] = {
        {"page_log", page_log},         {"page_owner", page_owner},
        {"page_pick", page_pick},       {"page_place", page_place},
        {"page_pulse", page_pulse},     {"page_rows", page_rows},
        {"page_script", page_script},   {"page_targets", page_targets},
        {"page_timings", page_timings},
    };
    bool is_added = true;
    for (size_t i = 0; is_added && i < COUNT_OF(all); i++) {
        is_added = tools_add_for_page(serving->tools, all[i].name, all[i].run, serving);
    }
    return is_added;
}
