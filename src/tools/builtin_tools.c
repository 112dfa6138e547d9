#include "tools/builtin_tools.h"

#include "tools/table.h"

static const struct {
    const char *file;
    const builtin_tool *tools;
} groups[] = {
    {"scene_tools.json", scene_tools},
    {"file_tools.json", file_tools},
    {"type_tools.json", type_tools},
    {"search_tools.json", search_tools},
    {"reading_tools.json", reading_tools},
    {"object_tools.json", object_tools},
    {"component_tools.json", component_tools},
    {"prefab_tools.json", prefab_tools},
    {"undo_tools.json", undo_tools},
    {"play_tools.json", play_tools},
    {"input_tools.json", input_tools},
    {"history_tools.json", history_tools},
    {"script_tools.json", script_tools},
    {"settings_tools.json", settings_tools},
    {"log_tools.json", log_tools},
    {"viewport_tools.json", viewport_tools},
};

static bool add_tool(instar_tools *tools, const builtin_tool *added, const json_node *definition,
                     reason *why) {
    static const char *const effects[] = {
        [EFFECT_READ] = "read",     [EFFECT_INPUT] = "input",     [EFFECT_EDIT] = "edit",
        [EFFECT_CHANGE] = "change", [EFFECT_DESTROY] = "destroy",
    };
    const char *effect = json_string_or(json_member(definition, "effect"), "");
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        if (strcmp(effects[i], effect) == 0) {
            return table_add(
                tools, (tool){added->name, (tool_effect)i, definition, added->run, NULL}, why);
        }
    }
    return refuse(why, INSTAR_ERROR_ARGUMENT, "%s has no definition with an effect", added->name);
}

bool table_add_builtin(instar_tools *tools, reason *why) {
    tools->shared_arguments = table_parse(tools, tool_data_text("arguments.json"), why);
    bool is_good = tools->shared_arguments != NULL;
    for (size_t i = 0; is_good && i < COUNT_OF(groups); i++) {
        const json_node *definitions = table_parse(tools, tool_data_text(groups[i].file), why);
        is_good = definitions != NULL;
        for (const builtin_tool *added = groups[i].tools; is_good && added->name; added++) {
            is_good = add_tool(tools, added, json_member(definitions, added->name), why);
        }
    }
    return is_good;
}
