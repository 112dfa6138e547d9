/* A host's own tools: host functions that agents call, and scripts do not see. */
#include "core/field.h"
#include "core/kind.h"
#include "files/value_write.h"
#include "tools/field_schemas.h"
#include "tools/field_values.h"
#include "tools/lookup.h"
#include "tools/table.h"

#include <instar/component.h>
#include <instar/object.h>

static bool follow_id(tool_call *call, instar_kind kind, instar_value *value) {
    instar_uuid id = value->as.uuid;
    *value = kind == INSTAR_OBJECT
                 ? instar_value_object(instar_object_from_id(call->engine, id))
                 : instar_value_component(instar_component_from_id(call->engine, id));
    return value->as.object.id != 0 || instar_uuid_is_none(id) ||
           tool_fail(call, "no %s has that id", instar_kind_name(kind));
}

static bool read_argument(tool_call *call, const host_function *function, size_t position,
                          instar_value *value) {
    const instar_field_info *field = &function->info.arguments[position];
    const json_node *given = tool_argument(call, field->name);
    if (given && (!field_value_read(call, field, given, value) ||
                  (kind_family_of(field->kind) == FAMILY_REFERENCE &&
                   !follow_id(call, field->kind, value)))) {
        return tool_fail_within(call, "the argument \"%s\"", field->name);
    }
    return function_check_argument(function, position, value) || tool_fail_as_engine(call);
}

static bool write_result(tool_call *call, const host_function *function, size_t position,
                         const instar_value *value) {
    instar_field_info field = function->info.results[position];
    field.offset = 0;
    _Alignas(uint64_t) char bytes[LARGEST_KIND_SIZE];
    reason why;
    json_write_key(call->result, field.name);
    if (field_encode(call->engine, &field, value, bytes, &why) &&
        value_write_field(call->engine, call->result, &field, bytes, &why)) {
        return true;
    }
    function_fail_result(function, position, &why);
    return tool_fail_as_engine(call);
}

static bool run_function(tool_call *call) {
    const host_function *function = call->user;
    instar_value arguments[INSTAR_MAX_FUNCTION_VALUES] = {0};
    instar_value results[INSTAR_MAX_FUNCTION_VALUES];
    for (size_t i = 0; i < function->info.argument_count; i++) {
        if (!read_argument(call, function, i, &arguments[i])) {
            return false;
        }
    }
    memcpy(results, function->result_defaults, sizeof results);
    const char *objection = function->call(call->engine, arguments, results, function->user);
    if (objection) {
        return tool_fail(call, "%s", objection);
    }
    for (size_t i = 0; i < function->info.result_count; i++) {
        if (!write_result(call, function, i, &results[i])) {
            return false;
        }
    }
    return true;
}

static const json_node *define(instar_tools *tools, const host_function *function, reason *why) {
    text_buffer text = {.allocator = tools_allocator(tools)};
    json_writer json = json_begin_line(&text);
    json_put_string(&json, "description", function->info.description);
    json_write_key(&json, "arguments");
    field_schemas_write(tools->engine, &json, &function->arguments->info);
    json_put_array(&json, "required");
    for (size_t i = 0; i < function->info.argument_count; i++) {
        if (function->argument_defaults[i].kind == INSTAR_NONE) {
            json_write_string(&json, function->info.arguments[i].name);
        }
    }
    json_end_array(&json);
    json_write_key(&json, "results");
    field_schemas_write_whole(tools->engine, &json, &function->results->info);
    json_end_line(&json);
    const json_node *definition = NULL;
    if (text.failed) {
        refuse_out_of_memory(why);
    } else {
        definition = table_parse(tools, (instar_text){text.data, text.length}, why);
    }
    text_buffer_free(&text);
    return definition;
}

static bool check_desc(const instar_tool_desc *desc, reason *why) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    size_t length = desc->name ? strspn(desc->name, letters) : 0;
    if (length == 0 || length > INSTAR_MAX_TOOL_NAME_BYTES || desc->name[length] != '\0') {
        return refuse(why, INSTAR_ERROR_ARGUMENT,
                      "a name is up to %d letters, digits and underscores",
                      INSTAR_MAX_TOOL_NAME_BYTES);
    }
    return (unsigned)desc->effect <= INSTAR_TOOL_READS ||
           refuse(why, INSTAR_ERROR_ARGUMENT, "`effect` is no instar_tool_effect");
}

static bool add(instar_tools *tools, const instar_tool_desc *desc, reason *why) {
    static const tool_effect effects[] = {[INSTAR_TOOL_DESTROYS] = EFFECT_DESTROY,
                                          [INSTAR_TOOL_CHANGES] = EFFECT_CHANGE,
                                          [INSTAR_TOOL_READS] = EFFECT_READ};
    if (!ARRAY_RESERVE(tools_allocator(tools), &tools->functions, tools->functions.count + 1)) {
        return refuse_out_of_memory(why);
    }
    const instar_function_desc declared = {.name = desc->name,
                                           .description = desc->description,
                                           .arguments = desc->arguments,
                                           .argument_count = desc->argument_count,
                                           .results = desc->results,
                                           .result_count = desc->result_count,
                                           .call = desc->call,
                                           .user = desc->user};
    host_function *function = function_create(tools->engine, &declared, why);
    if (!function) {
        return false;
    }
    tool added = {.name = function->info.name,
                  .effect = effects[desc->effect],
                  .definition = define(tools, function, why),
                  .run = run_function,
                  .user = function};
    if (added.definition && table_add(tools, added, why)) {
        tools->functions.items[tools->functions.count++] = function;
        return true;
    }
    if (added.definition) {
        json_tree_free(&tools->definitions.items[--tools->definitions.count]);
    }
    function_destroy(tools_allocator(tools), function);
    return false;
}

bool instar_tools_register(instar_tools *tools, const instar_tool_desc *desc) {
    if (!tools || !ENGINE_CHECK_DESC(tools->engine, desc, "add a tool")) {
        return false;
    }
    reason why;
    return (check_desc(desc, &why) && add(tools, desc, &why)) ||
           engine_fail(tools->engine, why.code, "cannot add the tool \"%.*s\": %s",
                       QUOTED_TEXT(instar_value_string(desc->name).as.text), why.text);
}
