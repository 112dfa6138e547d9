/* Making the table, and finding and listing its tools. */
#include "tools/table.h"

#include "base/embedded.h"
#include "base/suggestion.h"
#include "core/engine.h"

extern const embedded_file tool_data[];

instar_text tool_data_text(const char *path) {
    const embedded_file *file = tool_data;
    while (file->path && strcmp(file->path, path) != 0) {
        file++;
    }
    return (instar_text){file->data, file->length};
}

const instar_allocator *tools_allocator(const instar_tools *tools) {
    return engine_allocator(tools->engine);
}

const json_node *table_parse(instar_tools *tools, instar_text text, reason *why) {
    json_tree tree;
    json_problem problem;
    const json_node *root = json_tree_parse(&tree, tools_allocator(tools), text, &problem);
    if (!root && !problem.is_out_of_memory) {
        refuse(why, INSTAR_ERROR_ARGUMENT, "%s", problem.text);
    } else if (root && ARRAY_PUSH(tools_allocator(tools), &tools->definitions, tree)) {
        return root;
    } else {
        refuse_out_of_memory(why);
    }
    json_tree_free(&tree);
    return NULL;
}

bool table_add(instar_tools *tools, tool added, reason *why) {
    if (tools->is_running) {
        return refuse(why, INSTAR_ERROR_BUSY, "a tool is running");
    }
    if (tools_find(tools, added.name, true, why)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "there is one of that name already");
    }
    if (tools->all.count == INSTAR_MAX_TOOLS) {
        return refuse(why, INSTAR_ERROR_LIMIT, "the limit is %d tools", INSTAR_MAX_TOOLS);
    }
    return ARRAY_PUSH(tools_allocator(tools), &tools->all, added) || refuse_out_of_memory(why);
}

bool tools_add_for_page(instar_tools *tools, const char *name, tool_body *run, void *user) {
    reason why;
    return table_add(tools, (tool){.name = name, .run = run, .user = user}, &why) ||
           engine_fail(tools->engine, why.code, "cannot add the tool \"%s\": %s", name, why.text);
}

instar_tools *instar_tools_create(instar_editor *editor) {
    if (!editor) {
        return NULL;
    }
    instar_engine *engine = instar_editor_engine(editor);
    instar_tools *tools = memory_allocate(engine_allocator(engine), sizeof *tools);
    if (!tools) {
        engine_out_of_memory(engine, "make the tools");
        return NULL;
    }
    *tools = (instar_tools){
        .editor = editor, .engine = engine, .kept_reply.allocator = engine_allocator(engine)};
    reason why;
    if (!table_add_builtin(tools, &why)) {
        engine_fail(engine, why.code, "cannot make the tools: %s", why.text);
        instar_tools_destroy(tools);
        return NULL;
    }
    return tools;
}

void instar_tools_destroy(instar_tools *tools) {
    if (!tools) {
        return;
    }
    if (tools->is_running) {
        engine_fail(tools->engine, INSTAR_ERROR_BUSY, "cannot destroy the tools: one is running");
        return;
    }
    const instar_allocator *allocator = tools_allocator(tools);
    for (size_t i = 0; i < tools->definitions.count; i++) {
        json_tree_free(&tools->definitions.items[i]);
    }
    for (size_t i = 0; i < tools->functions.count; i++) {
        function_destroy(allocator, tools->functions.items[i]);
    }
    ARRAY_FREE(allocator, &tools->definitions);
    ARRAY_FREE(allocator, &tools->functions);
    ARRAY_FREE(allocator, &tools->all);
    text_buffer_free(&tools->kept_reply);
    memory_free(allocator, tools);
}

void instar_tools_set_read_only(instar_tools *tools, bool is_read_only) {
    if (tools) {
        tools->is_read_only = is_read_only;
    }
}

void tools_set_inspector_link(instar_tools *tools, const char *link) {
    tools->inspector_link = link;
}

void tools_keep_reply(instar_tools *tools, text_buffer reply) {
    text_buffer_free(&tools->kept_reply);
    tools->kept_reply = reply;
}

const tool *tools_find(const instar_tools *tools, const char *name, bool is_for_page, reason *why) {
    for (size_t i = 0; i < tools->all.count; i++) {
        const tool *known = &tools->all.items[i];
        if ((is_for_page || known->definition) && strcmp(known->name, name) == 0) {
            return known;
        }
    }
    suggestion search = {.typed = {name, strlen(name)}};
    for (size_t i = 0; i < tools->all.count; i++) {
        if (tools->all.items[i].definition) {
            suggestion_offer(&search, tools->all.items[i].name);
        }
    }
    refuse(why, INSTAR_ERROR_ARGUMENT, "there is no tool \"%.*s\"", QUOTED_TEXT(search.typed));
    refuse_with_suggestion(why, search.best);
    return NULL;
}

const json_node *table_argument_schema(const instar_tools *tools, const json_node *argument) {
    return json_is(argument, JSON_STRING) ? json_member(tools->shared_arguments, argument->text)
                                          : argument;
}

static void copy_member(json_writer *json, const char *key, const json_node *value) {
    if (value) {
        json_write_key(json, key);
        json_write_node(json, value);
    }
}

static void write_input_schema(const instar_tools *tools, const tool *listed, json_writer *json) {
    json_put_object(json, "inputSchema");
    json_put_string(json, "type", "object");
    json_put_object(json, "properties");
    for (const json_node *argument = json_first(json_member(listed->definition, "arguments"));
         argument; argument = json_following(argument)) {
        copy_member(json, argument->key, table_argument_schema(tools, argument));
    }
    json_end_object(json);
    copy_member(json, "required", json_member(listed->definition, "required"));
    json_put_bool(json, "additionalProperties", false);
    json_end_object(json);
}

static void write_tool(const instar_tools *tools, const tool *listed, json_writer *json) {
    json_begin_object(json);
    json_put_string(json, "name", listed->name);
    copy_member(json, "title", json_member(listed->definition, "title"));
    copy_member(json, "description", json_member(listed->definition, "description"));
    write_input_schema(tools, listed, json);
    copy_member(json, "outputSchema", json_member(listed->definition, "results"));
    json_put_object(json, "annotations");
    json_put_bool(json, "readOnlyHint", listed->effect == EFFECT_READ);
    json_put_bool(json, "destructiveHint",
                  listed->effect == EFFECT_DESTROY ||
                      json_bool_or(json_member(listed->definition, "removes"), false));
    json_put_bool(json, "openWorldHint", false);
    json_end_object(json);
    json_end_object(json);
}

void tools_write_list(const instar_tools *tools, json_writer *json) {
    json_begin_array(json);
    for (size_t i = 0; i < tools->all.count; i++) {
        if (tools->all.items[i].definition) {
            write_tool(tools, &tools->all.items[i], json);
        }
    }
    json_end_array(json);
}
