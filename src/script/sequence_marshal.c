#include "script/sequence_marshal.h"

#include "script/keypoint_marshal.h"
#include "script/marshal.h"

static const char METATABLE_MODULE[] = "sequence_methods";

sequence_form sequence_form_of(const scripts *host, lua_State *lua, int index) {
    if (!lua_istable(lua, index)) {
        return SEQUENCE_NONE;
    }
    int top = lua_gettop(lua);
    vm_push_contents(lua, index);
    sequence_form form = SEQUENCE_NONE;
    if (push_entry(lua, top + 1, "__h")) {
        form = SEQUENCE_LIVE;
    } else if (push_entry(lua, top + 1, "keypoints") && push_entry(lua, top + 1, "kind") &&
               value_type_find(&host->engine->sequences, marshal_text(lua, -1), NULL)) {
        form = SEQUENCE_DURABLE;
    }
    lua_settop(lua, top);
    return form;
}

static bool check_type(const value_type *found, const value_type *expected, reason *why) {
    return !expected || found == expected ||
           refuse(why, INSTAR_ERROR_VALUE, "expected a %s, got a %s", expected->name, found->name);
}

static bool read_token(const sequence_table *table, lua_State *lua, const value_type *type,
                       instar_sequence *sequence, reason *why) {
    double token = lua_type(lua, -1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : 0;
    *sequence = sequences_find_token(table, token);
    const curve *line = sequences_curve(table, *sequence);
    if (!line) {
        return refuse(why, INSTAR_ERROR_VALUE,
                      "`__h` is not the handle of a sequence; make one with `new`, or give "
                      "`keypoints` in its place");
    }
    return check_type(line->type, type, why);
}

static bool read_table(scripts *host, lua_State *lua, int table, const value_type *type,
                       instar_sequence *sequence, reason *why) {
    static const char *const live_keys[] = {"kind", "__h", NULL};
    static const char *const durable_keys[] = {"kind", "keypoints", NULL};
    const sequence_table *sequences = &host->engine->sequences;
    if (push_entry(lua, table, "kind")) {
        const value_type *named = value_type_find(sequences, marshal_text(lua, -1), why);
        if (!named || !check_type(named, type, why)) {
            return false;
        }
        type = named;
    }
    if (push_entry(lua, table, "__h")) {
        return check_keys(lua, table, live_keys, "a live sequence", why) &&
               read_token(sequences, lua, type, sequence, why);
    }
    if (!type || !push_entry(lua, table, "keypoints")) {
        return refuse(why, INSTAR_ERROR_VALUE,
                      "expected a %s, got a plain table; make one with `new`, or write { kind = "
                      "..., keypoints = { ... } }",
                      type ? type->name : "sequence");
    }
    return check_keys(lua, table, durable_keys, "a durable sequence", why) &&
           keypoints_read(host, lua, lua_gettop(lua), type, sequence, why);
}

bool sequence_read(scripts *host, lua_State *lua, int index, const value_type *expected,
                   instar_sequence *sequence, reason *why) {
    int top = lua_gettop(lua);
    bool is_read = false;
    luaL_checkstack(lua, 2 * LUA_MINSTACK, "reading a sequence");
    if (lua_istable(lua, index)) {
        vm_push_contents(lua, index);
        is_read = read_table(host, lua, top + 1, expected, sequence, why);
    } else {
        const char *name = expected ? expected->name : "sequence";
        refuse(why, INSTAR_ERROR_VALUE, "expected a %s, got %s; make one with `new`", name,
               marshal_type_name(host, lua, index));
    }
    lua_settop(lua, top);
    return is_read;
}

void sequence_push(const scripts *host, lua_State *lua, instar_sequence sequence, bool is_bound) {
    const curve *line = sequences_curve(&host->engine->sequences, sequence);
    lua_createtable(lua, 0, 2);
    lua_pushstring(lua, line->type->name);
    lua_setfield(lua, -2, "kind");
    lua_pushnumber(lua, (double)line->token);
    lua_setfield(lua, -2, "__h");
    if (is_bound) {
        vm_require(lua, METATABLE_MODULE);
        lua_setmetatable(lua, -2);
    }
}
