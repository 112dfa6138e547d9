/* The registry, as callers see it. */
#include "files/value_write.h"
#include "tools/builtin_tools.h"
#include "tools/component_json.h"
#include "tools/field_schemas.h"
#include "tools/lookup.h"
#include "tools/paging.h"

#include <instar/component.h>

static void put_limit(json_writer *json, const char *key, const instar_value *limit) {
    if (limit->kind != INSTAR_NONE) {
        json_write_key(json, key);
        value_write(json, limit);
    }
}

static void write_field(tool_call *call, const instar_schema_info *info,
                        const instar_field_info *field) {
    json_writer *json = call->result;
    json_begin_object(json);
    json_put_string(json, "name", field->name);
    json_put_string(json, "kind", instar_kind_name(field->kind));
    json_put_text(json, "type", field->value_type ? field->value_type : field->refers_to);
    json_put_count(json, "count", field->count);
    if (field->member_count > 0) {
        field_schemas_put_members(json, "members", field);
    }
    put_limit(json, "min", &field->min);
    put_limit(json, "max", &field->max);
    component_json_put_field(call, "default", field, info->defaults);
    json_put_text(json, "description", field->description);
    json_put_flag(json, "readonly", (field->flags & INSTAR_FIELD_READONLY) != 0);
    json_put_flag(json, "replicated", (field->flags & INSTAR_FIELD_REPLICATED) != 0);
    json_end_object(json);
}

static void put_traits(tool_call *call, const component_type *type) {
    static const struct {
        const char *key;
        uint32_t flag;
    } flags[] = {
        {"required", INSTAR_SCHEMA_REQUIRED},   {"relationship", INSTAR_SCHEMA_RELATIONSHIP},
        {"exclusive", INSTAR_SCHEMA_EXCLUSIVE}, {"cascade", INSTAR_SCHEMA_CASCADE},
        {"dormant", INSTAR_SCHEMA_DORMANT},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        json_put_flag(call->result, flags[i].key, type_has_flag(type, flags[i].flag));
    }
    if (type_requirement_count(type) == 0) {
        return;
    }
    json_put_array(call->result, "requires");
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        const component_type *required = type_requirement(&call->engine->types, type, i);
        if (!type_has_flag(required, INSTAR_SCHEMA_INTERNAL)) {
            json_write_string(call->result, type_name(required));
        }
    }
    json_end_array(call->result);
}

static void write_type(tool_call *call, const component_type *type) {
    json_writer *json = call->result;
    instar_schema_info info = type->schema->info;
    if (type_has_flag(type, INSTAR_SCHEMA_UNPARSED)) {
        info.fields = instar_schema_field(call->engine, type->handle, "text");
        info.field_count = 1;
    }
    json_begin_object(json);
    json_put_string(json, "name", info.name);
    json_put_text(json, "description", info.description);
    put_traits(call, type);
    json_put_unsigned(json, "instances", instar_component_count(call->engine, type->handle));
    if (!tool_flag(call, "brief")) {
        json_put_array(json, "fields");
        for (size_t i = 0; i < info.field_count; i++) {
            write_field(call, &info, &info.fields[i]);
        }
        json_end_array(json);
    }
    if (!tool_flag(call, "brief") && !tool_flag(call, "no_schema")) {
        json_write_key(json, "schema");
        field_schemas_write_whole(call->engine, json, &info);
    }
    json_end_object(json);
}

static bool component_types(tool_call *call) {
    page list;
    type_choice wanted;
    if (!page_begin(&list, call) || !lookup_types(call, "types", &wanted)) {
        return false;
    }
    const type_list *types = &call->engine->types.by_name;
    json_put_array(call->result, "types");
    for (size_t i = 0; i < types->count; i++) {
        const component_type *type = types->items[i];
        if (!type_has_flag(type, INSTAR_SCHEMA_INTERNAL) && wanted.has[type->tag] &&
            page_takes(&list)) {
            write_type(call, type);
        }
    }
    json_end_array(call->result);
    return page_end(&list);
}

const builtin_tool type_tools[] = {
    {"component_types", component_types},
    {NULL, NULL},
};
