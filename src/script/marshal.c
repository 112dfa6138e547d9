#include "script/marshal.h"

#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"
#include "script/proxy.h"
#include "script/sequence_marshal.h"
#include "script/table_marshal.h"

#include <string.h>

const char *marshal_type_name(scripts *host, lua_State *lua, int index) {
    if (lua_isnone(lua, index)) {
        lua_pushnil(lua);
    } else {
        lua_pushvalue(lua, index);
    }
    bridge_push(host, lua, BRIDGE_TYPEOF);
    lua_insert(lua, -2);
    lua_call(lua, 1, 1);
    return lua_tostring(lua, -1);
}

char *marshal_push_row_copy(lua_State *lua, const instar_schema_info *info, const void *row) {
    char *copy = lua_newuserdata(lua, info->size + info->align);
    copy += align_up((uintptr_t)copy, info->align) - (uintptr_t)copy;
    return memcpy(copy, row, info->size);
}

instar_text marshal_text(lua_State *lua, int index) {
    instar_text text = {0};
    if (lua_type(lua, index) == LUA_TSTRING) {
        text.data = lua_tolstring(lua, index, &text.length);
    }
    return text;
}

static const char *vector_type_name(instar_kind kind) {
    if (kind == INSTAR_QUAT || kind == INSTAR_COLOR) {
        return kind == INSTAR_QUAT ? "Quaternion" : "Color";
    }
    return kind == INSTAR_VEC4 ? "Vector4" : "vector";
}

static bool wrong_type(scripts *host, lua_State *lua, int index, instar_kind kind, reason *why) {
    bool is_vector = kind_family_of(kind) == FAMILY_VECTOR;
    refuse(why, INSTAR_ERROR_VALUE, "expected %s%s, got %s", is_vector ? "a " : "",
           is_vector ? vector_type_name(kind) : kind_traits_of(kind)->noun,
           marshal_type_name(host, lua, index));
    lua_pop(lua, 1);
    return false;
}

static bool read_vector(scripts *host, lua_State *lua, int index, instar_value *value,
                        reason *why) {
    bool matches = strcmp(marshal_type_name(host, lua, index), vector_type_name(value->kind)) == 0;
    lua_pop(lua, 1);
    /* A table can pose as anything to `typeof`; only an FFI value has no type of Lua's own. */
    if (!matches || lua_type(lua, index) <= LUA_TTHREAD) {
        return wrong_type(host, lua, index, value->kind, why);
    }
    instar_kind stored = value->kind == INSTAR_VEC2 ? INSTAR_VEC3 : value->kind;
    memcpy(value->as.vector, lua_topointer(lua, index), kind_traits_of(stored)->size);
    return value->kind != INSTAR_VEC2 || value->as.vec3.z == 0 ||
           refuse(why, INSTAR_ERROR_VALUE, "the field holds x and y, so the vector's z must be 0");
}

static bool read_uuid(instar_text text, instar_value *value, reason *why) {
    return instar_uuid_parse(text.data, text.length, &value->as.uuid) ||
           refuse(why, INSTAR_ERROR_VALUE, "\"%.*s\" is not an id of the form 8-4-4-4-12",
                  QUOTED_TEXT(text));
}

bool marshal_read(scripts *host, lua_State *lua, int index, instar_kind kind, instar_value *value,
                  reason *why) {
    int type = lua_type(lua, index);
    bool matches = false;
    *value = (instar_value){.kind = kind};
    switch (kind_family_of(kind)) {
    case FAMILY_BOOL:
        value->as.boolean = lua_toboolean(lua, index);
        matches = type == LUA_TBOOLEAN;
        break;
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
        matches = type == LUA_TNUMBER;
        *value = instar_value_number(matches ? lua_tonumber(lua, index) : 0);
        break;
    case FAMILY_VECTOR:
        return read_vector(host, lua, index, value, why);
    case FAMILY_STRING:
    case FAMILY_ENUM:
        value->as.text = marshal_text(lua, index);
        matches = type == LUA_TSTRING;
        break;
    case FAMILY_UUID:
        if (type == LUA_TSTRING) {
            return read_uuid(marshal_text(lua, index), value, why);
        }
        matches = type == LUA_TNIL;
        break;
    case FAMILY_REFERENCE:
        value->as.object.id = proxy_test(lua, index);
        matches = type == LUA_TNIL ||
                  (value->as.object.id != 0 &&
                   (handle_tag(value->as.object.id) == TAG_OBJECT) == (kind == INSTAR_OBJECT));
        break;
    case FAMILY_VALUE:
        return type == LUA_TNIL || sequence_read(host, lua, index, NULL, &value->as.sequence, why);
    case FAMILY_ANY:
        return table_read(host, lua, index, "", value, why);
    case FAMILY_NONE:
        break;
    }
    return matches || wrong_type(host, lua, index, kind, why);
}

bool marshal_read_field(scripts *host, lua_State *lua, int index, const instar_field_info *field,
                        instar_value *value, reason *why) {
    if (field->kind == INSTAR_ANY) {
        return table_read(host, lua, index, field->name, value, why);
    }
    if (field->kind == INSTAR_VALUE) {
        *value = (instar_value){.kind = INSTAR_VALUE};
        return sequence_read(host, lua, index, field_value_type(host->engine, field),
                             &value->as.sequence, why);
    }
    return marshal_read(host, lua, index, field->kind, value, why);
}

/* A Lua list forgets the nils at its end. A table with other keys is no such list. */
static bool may_end_in_nils(lua_State *lua, int list, const instar_field_info *field) {
    kind_family family = kind_family_of(field->kind);
    if (family != FAMILY_REFERENCE && family != FAMILY_UUID && family != FAMILY_ANY) {
        return false;
    }
    for (lua_pushnil(lua); lua_next(lua, list); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TNUMBER || lua_tonumber(lua, -2) < 1) {
            lua_pop(lua, 2);
            return false;
        }
    }
    return true;
}

bool marshal_list(scripts *host, lua_State *lua, int index, const instar_field_info *field,
                  reason *why) {
    size_t count = field->count;
    lua_pushvalue(lua, index);
    bridge_push(host, lua, BRIDGE_LIST_OF);
    lua_pushvalue(lua, -2);
    lua_call(lua, 1, 2);
    size_t length = (size_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    if (lua_isnil(lua, -1)) {
        return refuse(why, INSTAR_ERROR_VALUE, "expected a list of %zu, got %s", count,
                      marshal_type_name(host, lua, -2));
    }
    lua_remove(lua, -2);
    return length == count || (length < count && may_end_in_nils(lua, lua_gettop(lua), field)) ||
           refuse(why, INSTAR_ERROR_VALUE, "expected a list of %zu, got one of %zu", count, length);
}

static bool push_integer(lua_State *lua, const instar_value *value, reason *why) {
    bool is_unsigned = kind_family_of(value->kind) == FAMILY_UNSIGNED;
    double number = is_unsigned ? (double)value->as.unsigned_integer : (double)value->as.integer;
    /* Rounding may carry the largest integers out of their type's range. */
    bool is_exact = is_unsigned ? number < 0x1p64 && (uint64_t)number == value->as.unsigned_integer
                                : number < 0x1p63 && (int64_t)number == value->as.integer;
    if (!is_exact) {
        char text[NUMBER_TEXT_SIZE];
        return refuse(why, INSTAR_ERROR_VALUE,
                      "%s is beyond 2^53, and a script's number cannot hold it exactly",
                      number_describe(value, text));
    }
    lua_pushnumber(lua, number);
    return true;
}

static void push_vector(scripts *host, lua_State *lua, const instar_value *value) {
    int parts = value->kind == INSTAR_VEC2 || value->kind == INSTAR_VEC3 ? 3 : 4;
    bridge_push(host, lua, BRIDGE_VECTORS);
    lua_getfield(lua, -1, vector_type_name(value->kind));
    lua_remove(lua, -2);
    for (int i = 0; i < parts; i++) {
        lua_pushnumber(lua, value->kind == INSTAR_VEC2 && i == 2 ? 0 : value->as.vector[i]);
    }
    lua_call(lua, parts, 1);
}

static void push_uuid(lua_State *lua, instar_uuid uuid) {
    char text[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(uuid, text);
    lua_pushstring(lua, instar_uuid_is_none(uuid) ? NULL : text);
}

static bool is_hidden(const instar_engine *engine, uint64_t handle) {
    const component_type *type = registry_type(&engine->types, handle_tag(handle));
    return type && (type->schema->info.flags & INSTAR_SCHEMA_INTERNAL);
}

bool marshal_push(scripts *host, lua_State *lua, const instar_value *value, reason *why) {
    switch (kind_family_of(value->kind)) {
    case FAMILY_BOOL:
        lua_pushboolean(lua, value->as.boolean);
        break;
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
        return push_integer(lua, value, why);
    case FAMILY_FLOAT:
        lua_pushnumber(lua, value->as.number);
        break;
    case FAMILY_VECTOR:
        push_vector(host, lua, value);
        break;
    case FAMILY_STRING:
    case FAMILY_ENUM:
        lua_pushlstring(lua, value->as.text.data, value->as.text.length);
        break;
    case FAMILY_UUID:
        push_uuid(lua, value->as.uuid);
        break;
    case FAMILY_REFERENCE:
        proxy_push(host, lua,
                   is_hidden(host->engine, value->as.object.id) ? 0 : value->as.object.id);
        break;
    case FAMILY_VALUE:
        sequence_push(host, lua, value->as.sequence, true);
        break;
    case FAMILY_ANY:
        return table_push(host, lua, value->as.any, &(table_context){0}, why);
    case FAMILY_NONE:
        lua_pushnil(lua);
        break;
    }
    return true;
}
