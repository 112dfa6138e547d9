#include "script/definitions.h"

#include "base/suggestion.h"
#include "core/kind.h"
#include "core/number.h"
#include "script/constructed.h"
#include "script/marshal.h"
#include "script/modules.h"

#include <string.h>

typedef struct reader {
    scripts *host;
    lua_State *lua;
    int keep;
    const char *type_name;
} reader;

void *definition_allocate(lua_State *lua, int keep, size_t count, size_t size) {
    void *block = memset(lua_newuserdata(lua, count * size), 0, count * size);
    lua_rawseti(lua, keep, (int)lua_objlen(lua, keep) + 1);
    return block;
}

const char *definition_text(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    const char *text = lua_tostring(lua, -1);
    lua_pop(lua, 1);
    return text;
}

uint32_t definition_count(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    uint32_t count = (uint32_t)lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return count;
}

static uint32_t get_flag(lua_State *lua, const char *key, uint32_t flag) {
    lua_getfield(lua, -1, key);
    bool is_set = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return is_set ? flag : 0;
}

static instar_value get_limit(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    instar_value limit =
        lua_isnil(lua, -1) ? (instar_value){0} : instar_value_number(lua_tonumber(lua, -1));
    lua_pop(lua, 1);
    return limit;
}

/* Pushes the list under `key`, and makes a block with an item for each entry. */
static void *open_list(const reader *read, const char *key, size_t item_size, size_t *count) {
    lua_getfield(read->lua, -1, key);
    *count = lua_istable(read->lua, -1) ? lua_objlen(read->lua, -1) : 0;
    return definition_allocate(read->lua, read->keep, *count, item_size);
}

static instar_kind kind_named(const char *name) {
    instar_kind kind = KIND_COUNT - 1;
    while (kind != INSTAR_NONE && strcmp(instar_kind_name(kind), name) != 0) {
        kind--;
    }
    return kind;
}

/* Pops a default. */
static instar_value pop_default(const reader *read, const instar_field_desc *field) {
    instar_value value = {0};
    reason why;
    if (!lua_isnil(read->lua, -1) &&
        !marshal_read(read->host, read->lua, -1, field->kind, &value, &why)) {
        vm_raise(read->lua, "cannot define \"%s\": field \"%s\": its default: %s", read->type_name,
                 field->name, why.text);
    }
    lua_pop(read->lua, 1);
    return value;
}

static void read_defaults(const reader *read, instar_field_desc *field) {
    lua_State *lua = read->lua;
    lua_getfield(lua, -1, "default");
    field->default_value = pop_default(read, field);
    size_t count = 0;
    instar_value *elements = open_list(read, "defaults", sizeof *elements, &count);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, (int)i + 1);
        elements[i] = pop_default(read, field);
    }
    lua_pop(lua, 1);
    field->default_elements = count > 0 && count == field->count ? elements : NULL;
}

static void read_members(const reader *read, instar_field_desc *field) {
    lua_State *lua = read->lua;
    instar_enum_member *members = open_list(read, "members", sizeof *members, &field->member_count);
    for (size_t i = 0; i < field->member_count; i++) {
        lua_rawgeti(lua, -1, (int)i + 1);
        members[i] =
            (instar_enum_member){definition_text(lua, "name"), definition_text(lua, "was")};
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    field->members = members;
}

static instar_field_desc read_field(const reader *read) {
    lua_State *lua = read->lua;
    instar_field_desc field = {
        .name = definition_text(lua, "name"),
        .kind = kind_named(definition_text(lua, "kind")),
        .count = definition_count(lua, "count"),
        .flags = get_flag(lua, "replicated", INSTAR_FIELD_REPLICATED) |
                 get_flag(lua, "readonly", INSTAR_FIELD_READONLY) |
                 get_flag(lua, "convert", INSTAR_FIELD_CONVERT) |
                 get_flag(lua, "tuning", INSTAR_FIELD_TUNING) |
                 get_flag(lua, "ownerOnly", INSTAR_FIELD_OWNER_ONLY),
        .description = definition_text(lua, "description"),
        .was = definition_text(lua, "was"),
        .min = get_limit(lua, "min"),
        .max = get_limit(lua, "max"),
        .value_type = definition_text(lua, "valueType"),
        .refers_to = definition_text(lua, "refersTo"),
        .precision = get_limit(lua, "precision").as.number,
    };
    read_members(read, &field);
    read_defaults(read, &field);
    return field;
}

typedef struct required_values {
    instar_requirement_value *items; /* NULL while they are being counted */
    size_t count;
    const char *type;
} required_values;

static void note_required_value(const instar_field_info *field, size_t element,
                                const instar_value *value, void *context) {
    required_values *values = context;
    if (values->items) {
        values->items[values->count] =
            (instar_requirement_value){values->type, field->name, element, *value};
    }
    values->count++;
}

static void visit_required_values(const reader *read, const instar_schema_desc *desc,
                                  required_values *values) {
    lua_State *lua = read->lua;
    lua_getfield(lua, -1, "requiredValues");
    for (size_t i = 0; i < desc->requirement_count; i++) {
        lua_rawgeti(lua, -1, (int)i + 1);
        if (lua_toboolean(lua, -1)) {
            values->type = desc->requirements[i];
            constructed_visit(read->host, lua, lua_gettop(lua), note_required_value, values);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static void read_required_values(const reader *read, instar_schema_desc *desc) {
    required_values counted = {0};
    visit_required_values(read, desc, &counted);
    required_values values = {
        .items = definition_allocate(read->lua, read->keep, counted.count, sizeof *values.items)};
    visit_required_values(read, desc, &values);
    desc->requirement_values = values.items;
    desc->requirement_value_count = values.count;
}

instar_schema_desc definition_read(scripts *host, lua_State *lua, int index, int keep) {
    lua_pushvalue(lua, index);
    instar_schema_desc desc = {
        .name = definition_text(lua, "name"),
        .description = definition_text(lua, "description"),
        .flags = get_flag(lua, "required", INSTAR_SCHEMA_REQUIRED) |
                 get_flag(lua, "relationship", INSTAR_SCHEMA_RELATIONSHIP) |
                 get_flag(lua, "exclusive", INSTAR_SCHEMA_EXCLUSIVE) |
                 get_flag(lua, "cascade", INSTAR_SCHEMA_CASCADE),
        .was = definition_text(lua, "was"),
        .version = definition_count(lua, "version"),
        .migrate_to_defaults = true,
        .migrate = get_flag(lua, "migrate", 1) ? definition_migrate : NULL,
        .user = host,
    };
    reader read = {host, lua, keep, desc.name};
    instar_field_desc *fields = open_list(&read, "fields", sizeof *fields, &desc.field_count);
    for (size_t i = 0; i < desc.field_count; i++) {
        lua_rawgeti(lua, -1, (int)i + 1);
        fields[i] = read_field(&read);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    const char **names = open_list(&read, "requirements", sizeof *names, &desc.requirement_count);
    for (size_t i = 0; i < desc.requirement_count; i++) {
        lua_rawgeti(lua, -1, (int)i + 1);
        names[i] = lua_tostring(lua, -1);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    desc.fields = fields;
    desc.requirements = names;
    read_required_values(&read, &desc);
    lua_pop(lua, 1);
    return desc;
}

/* check(definition): its schema. It raises now, at the script's own line, what registration would
 * refuse later. */
static int check(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    lua_newtable(lua);
    instar_schema_desc desc = definition_read(host, lua, 1, lua_gettop(lua));
    reason why;
    schema **pending = constructed_push_pending(lua);
    *pending = schema_create(host->engine, &desc, SCHEMA_FROM_SCRIPT, &why);
    if (!*pending) {
        vm_raise(lua, "cannot define \"%.*s\": %s",
                 QUOTED_TEXT(instar_value_string(desc.name).as.text), why.text);
    }
    return 1;
}

/* findType(name, mayBeDormant): its tag, and whether it is internal. */
static int find_type(lua_State *lua) {
    const component_type *type =
        registry_find(&scripts_enter(lua)->engine->types, marshal_text(lua, 1));
    if (!type || (type_is_dormant(type) && !lua_toboolean(lua, 2))) {
        return 0;
    }
    lua_pushinteger(lua, type->tag);
    lua_pushboolean(lua, (type->schema->info.flags & INSTAR_SCHEMA_INTERNAL) != 0);
    return 2;
}

static void set_number(lua_State *lua, const char *key, double number) {
    lua_pushnumber(lua, number);
    lua_setfield(lua, -2, key);
}

static void set_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void set_boolean(lua_State *lua, const char *key, bool boolean) {
    lua_pushboolean(lua, boolean);
    lua_setfield(lua, -2, key);
}

static void set_limit(lua_State *lua, const char *key, const instar_value *limit) {
    instar_value number;
    if (limit->kind != INSTAR_NONE) {
        number_convert(limit, INSTAR_F64, &number);
        set_number(lua, key, number.as.number);
    }
}

void definition_push_field(lua_State *lua, const schema *layout, const instar_field_info *field) {
    bool is_closed = field_is_closed_to_scripts(layout, field);
    lua_newtable(lua);
    set_text(lua, "name", field->name);
    set_text(lua, "kind", instar_kind_name(field->kind));
    set_text(lua, "valueType", field->value_type);
    set_text(lua, "refersTo", field->refers_to);
    set_text(lua, "description", field->description);
    set_number(lua, "offset", (double)field->offset);
    set_number(lua, "count", field->count);
    set_boolean(lua, "readonly", is_closed);
    set_limit(lua, "min", &field->min);
    set_limit(lua, "max", &field->max);
    lua_createtable(lua, (int)field->member_count, 0);
    for (size_t i = 0; i < field->member_count; i++) {
        lua_pushstring(lua, field->members[i].name);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    lua_setfield(lua, -2, "members");
}

static component_type *check_tag(lua_State *lua) {
    return registry_type(&scripts_enter(lua)->engine->types, (uint32_t)lua_tointeger(lua, 1));
}

/* describe(tag): the type's schema and where its rows are, as a Layout (lua/accessors.lua). */
static int describe(lua_State *lua) {
    component_type *type = check_tag(lua);
    const schema *layout = type->schema;
    lua_newtable(lua);
    set_text(lua, "name", layout->info.name);
    set_text(lua, "description", layout->info.description);
    set_boolean(lua, "isScripted", layout->origin == SCHEMA_FROM_SCRIPT || type_is_dormant(type));
    set_boolean(lua, "isRelationship", (layout->info.flags & INSTAR_SCHEMA_RELATIONSHIP) != 0);
    set_boolean(lua, "validates", layout->validate != NULL);
    set_number(lua, "stride", type->pool.rows.stride);
    set_number(lua, "shift", type->pool.rows.shift);
    lua_pushlightuserdata(lua, &type->pool);
    lua_setfield(lua, -2, "pool");
    lua_createtable(lua, (int)layout->info.field_count, 0);
    for (size_t i = 0; i < layout->info.field_count; i++) {
        definition_push_field(lua, layout, &layout->info.fields[i]);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    lua_setfield(lua, -2, "fields");
    return 1;
}

/* revision(tag): a number that changes with each replacement. It allocates nothing. */
static int revision(lua_State *lua) {
    lua_pushnumber(lua, check_tag(lua)->revision);
    return 1;
}

/* suggest(typed, names): the name that was most likely meant, or nil. */
static int suggest(lua_State *lua) {
    suggestion search = {.typed = marshal_text(lua, 1)};
    for (int i = 1; i <= (int)lua_objlen(lua, 2); i++) {
        lua_rawgeti(lua, 2, i);
        suggestion_offer(&search, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pushstring(lua, search.best);
    return 1;
}

void provide_schemas(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"check", check},       {"findType", find_type}, {"describe", describe},
        {"revision", revision}, {"suggest", suggest},    {NULL, NULL},
    };
    scripts_provide(host, lua, "native.schemas", functions);
}
