#include "script/keypoint_marshal.h"

#include "base/suggestion.h"
#include "base/text_compare.h"
#include "core/keypoints.h"
#include "script/marshal.h"

enum {
    ALPHA = 3,
};

bool push_entry(lua_State *lua, int index, const char *key) {
    lua_pushstring(lua, key);
    lua_rawget(lua, index);
    return !lua_isnil(lua, -1);
}

static size_t count_entries(lua_State *lua, int index) {
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        count++;
    }
    return count;
}

static bool is_listed(const char *const *known, instar_text key) {
    while (*known && !text_is(key, *known)) {
        known++;
    }
    return *known != NULL;
}

bool check_keys(lua_State *lua, int index, const char *const *known, const char *what,
                reason *why) {
    /* The order of a table's keys differs from run to run, so the message takes the least. */
    suggestion search = {0};
    bool has_stray = false;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        instar_text key = marshal_text(lua, -2);
        if (!is_listed(known, key)) {
            has_stray = true;
            if (key.data && (!search.typed.data || strcmp(key.data, search.typed.data) < 0)) {
                search.typed = key;
            }
        }
    }
    if (!has_stray) {
        return true;
    }
    if (search.typed.data) {
        refuse(why, INSTAR_ERROR_VALUE, "there is no key \"%.*s\" in %s; it has",
               QUOTED_TEXT(search.typed), what);
    } else {
        refuse(why, INSTAR_ERROR_VALUE, "%s has an entry without a name; it has", what);
    }
    for (size_t i = 0; known[i]; i++) {
        const char *joint = known[i + 1] ? "," : " and";
        refuse(why, why->code, "%s%s `%s`", why->text, i > 0 ? joint : "", known[i]);
        if (search.typed.data) {
            suggestion_offer(&search, known[i]);
        }
    }
    refuse_with_suggestion(why, search.best);
    return false;
}

/* Pushes a record's entries in the order of `keys`, whether it has them by name or as a list. */
static bool push_record(lua_State *lua, int index, const char *const *keys, const char *what,
                        reason *why) {
    vm_push_contents(lua, index);
    int table = lua_gettop(lua);
    lua_rawgeti(lua, table, 1);
    bool is_list = !lua_isnil(lua, -1);
    lua_pop(lua, 1);
    size_t found = 0;
    int count = 0;
    for (; keys[count]; count++) {
        if (is_list) {
            lua_rawgeti(lua, table, count + 1);
        } else {
            push_entry(lua, table, keys[count]);
        }
        found += !lua_isnil(lua, -1);
    }
    if (found == count_entries(lua, table)) {
        return true;
    }
    return is_list ? refuse(why, INSTAR_ERROR_VALUE,
                            "%s written as a list has at most %d entries, and no named ones", what,
                            count)
                   : check_keys(lua, table, keys, what, why);
}

static bool read_number(scripts *host, lua_State *lua, int index, const char *name, double *number,
                        reason *why) {
    if (lua_type(lua, index) != LUA_TNUMBER) {
        return refuse(why, INSTAR_ERROR_VALUE, "`%s` must be a number, got %s", name,
                      marshal_type_name(host, lua, index));
    }
    *number = lua_tonumber(lua, index);
    return true;
}

static bool read_parts(scripts *host, lua_State *lua, int index, const value_type *type,
                       double value[INSTAR_KEYPOINT_PARTS], reason *why) {
    bool is_color = type->info.kind == INSTAR_COLOR;
    const char *keys[] = {"x", "y", "z", "w", NULL};
    if (is_color) {
        memcpy(keys, (const char *[]){"r", "g", "b", "a", NULL}, sizeof keys);
        value[ALPHA] = 1;
    }
    keys[type->parts] = NULL;
    if (!push_record(lua, index, keys, is_color ? "a colour" : "a vector", why)) {
        return false;
    }
    int first = lua_gettop(lua) - (int)type->parts + 1;
    for (int part = 0; keys[part]; part++) {
        bool is_omitted = is_color && part == ALPHA && lua_isnil(lua, first + part);
        if (!is_omitted && !read_number(host, lua, first + part, keys[part], &value[part], why)) {
            return false;
        }
    }
    return true;
}

bool keypoint_value_read(scripts *host, lua_State *lua, int index, const value_type *type,
                         double value[INSTAR_KEYPOINT_PARTS], reason *why) {
    if (type->parts == 1) {
        return read_number(host, lua, index, "value", value, why);
    }
    if (lua_istable(lua, index)) {
        return read_parts(host, lua, index, type, value, why);
    }
    instar_value given;
    if (!marshal_read(host, lua, index, type->info.kind, &given, why)) {
        return refuse(why, why->code, "%s; a list such as %s will do too", why->text,
                      type->info.kind == INSTAR_COLOR ? "{ r, g, b }" : "{ x, y, ... }");
    }
    for (size_t part = 0; part < type->parts; part++) {
        value[part] = given.as.vector[part];
    }
    return true;
}

bool is_keypoint_list(lua_State *lua, int index, const value_type *type) {
    if (!lua_istable(lua, index)) {
        return false;
    }
    vm_push_contents(lua, index);
    lua_rawgeti(lua, -1, 1);
    return type->parts == 1 || (!lua_isnil(lua, -1) && lua_type(lua, -1) != LUA_TNUMBER);
}

static bool read_keypoint(scripts *host, lua_State *lua, int index, const value_type *type,
                          instar_keypoint *keypoint, reason *why) {
    const char *keys[] = {"time", "value", type->info.has_envelope ? "envelope" : NULL, NULL};
    *keypoint = (instar_keypoint){0};
    if (!lua_istable(lua, index)) {
        return refuse(why, INSTAR_ERROR_VALUE, "expected { time = ..., value = ... }, got %s",
                      marshal_type_name(host, lua, index));
    }
    if (!push_record(lua, index, keys, "a keypoint", why)) {
        return false;
    }
    int time = lua_gettop(lua) - (type->info.has_envelope ? 2 : 1);
    bool has_envelope = type->info.has_envelope && !lua_isnil(lua, time + 2);
    return read_number(host, lua, time, "time", &keypoint->time, why) &&
           keypoint_value_read(host, lua, time + 1, type, keypoint->value, why) &&
           (!has_envelope ||
            read_number(host, lua, time + 2, "envelope", &keypoint->envelope, why));
}

bool keypoints_read(scripts *host, lua_State *lua, int index, const value_type *type,
                    instar_sequence *sequence, reason *why) {
    if (!lua_istable(lua, index)) {
        return refuse(why, INSTAR_ERROR_VALUE, "`keypoints` must be a list, got %s",
                      marshal_type_name(host, lua, index));
    }
    vm_push_contents(lua, index);
    int list = lua_gettop(lua);
    size_t count = count_entries(lua, list);
    if (count != lua_objlen(lua, list)) {
        return refuse(why, INSTAR_ERROR_VALUE,
                      "the keypoints must be a list without gaps or names, as in { { time = 0, "
                      "value = ... }, { time = 1, value = ... } }");
    }
    if (!keypoints_check_count(count, why)) {
        return false;
    }
    /* The VM owns this memory, so an error on the way leaks nothing. */
    instar_keypoint *keypoints = lua_newuserdata(lua, count * sizeof *keypoints);
    for (size_t i = 0; i < count; i++) {
        lua_settop(lua, list + 1);
        lua_rawgeti(lua, list, (int)i + 1);
        if (!read_keypoint(host, lua, list + 2, type, &keypoints[i], why)) {
            return refuse(why, why->code, "keypoint %zu: %s", i + 1, why->text);
        }
    }
    instar_engine *engine = host->engine;
    return sequences_intern(&engine->allocator, &engine->sequences, type, keypoints, count,
                            sequence, why);
}

static void push_value(lua_State *lua, const value_type *type, const double *value) {
    if (type->parts == 1) {
        lua_pushnumber(lua, value[0]);
        return;
    }
    bool is_opaque = type->info.kind == INSTAR_COLOR && value[ALPHA] == 1;
    int parts = is_opaque ? ALPHA : (int)type->parts;
    lua_createtable(lua, parts, 0);
    for (int part = 0; part < parts; part++) {
        lua_pushnumber(lua, value[part]);
        lua_rawseti(lua, -2, part + 1);
    }
}

void keypoints_push(lua_State *lua, const curve *line) {
    lua_createtable(lua, (int)line->count, 0);
    for (size_t i = 0; i < line->count; i++) {
        const instar_keypoint *keypoint = &line->keypoints[i];
        lua_createtable(lua, 0, 3);
        lua_pushnumber(lua, keypoint->time);
        lua_setfield(lua, -2, "time");
        push_value(lua, line->type, keypoint->value);
        lua_setfield(lua, -2, "value");
        if (line->type->info.has_envelope) {
            lua_pushnumber(lua, keypoint->envelope);
            lua_setfield(lua, -2, "envelope");
        }
        lua_rawseti(lua, -2, (int)i + 1);
    }
}
