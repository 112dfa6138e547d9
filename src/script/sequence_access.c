/* The C half of lua/sequence_methods.lua and lua/value_types.lua. A function that makes a table
 * gives it and its cost, or nil and a message; lua/sequence_result.lua takes either. */
#include "core/keypoints.h"
#include "script/keypoint_marshal.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/sequence_marshal.h"

enum {
    STEPS_PER_KEYPOINT = 8,
};

/* Compiled code calls this through the FFI, so it may not touch the VM. */
typedef struct sequence_calls {
    int32_t (*evaluate)(const instar_engine *engine, double token, double time, double *value);
} sequence_calls;

/* Returns the kind of the value, which is INSTAR_NONE for a token that names nothing. */
static int32_t evaluate_token(const instar_engine *engine, double token, double time,
                              double *value) {
    const sequence_table *table = &engine->sequences;
    const curve *line = sequences_curve(table, sequences_find_token(table, token));
    if (!line) {
        return INSTAR_NONE;
    }
    instar_keypoint point = curve_evaluate(line, time);
    memcpy(value, point.value, sizeof point.value);
    return (int32_t)line->type->info.kind;
}

/* Follows a result with what it costs of the step budget. */
static int push_cost(const scripts *host, lua_State *lua, instar_sequence sequence) {
    size_t keypoints = sequences_curve(&host->engine->sequences, sequence)->count;
    lua_pushnumber(lua, (double)(keypoints * STEPS_PER_KEYPOINT));
    return 2;
}

static int push_refusal(lua_State *lua, const reason *why) {
    lua_pushnil(lua);
    lua_pushstring(lua, why->text);
    return 2;
}

/* evaluate(token, time): the kind and the four parts. For the interpreter, which is slow at FFI. */
static int evaluate(lua_State *lua) {
    double value[INSTAR_KEYPOINT_PARTS] = {0};
    lua_pushinteger(lua, evaluate_token(scripts_enter(lua)->engine, lua_tonumber(lua, 1),
                                        lua_tonumber(lua, 2), value));
    for (size_t part = 0; part < COUNT_OF(value); part++) {
        lua_pushnumber(lua, value[part]);
    }
    return 1 + INSTAR_KEYPOINT_PARTS;
}

static bool read_ends(scripts *host, lua_State *lua, const value_type *type,
                      instar_sequence *sequence, reason *why) {
    instar_keypoint ends[] = {{.time = 0}, {.time = 1}};
    int last = lua_isnil(lua, 3) ? 2 : 3;
    instar_engine *engine = host->engine;
    return keypoint_value_read(host, lua, 2, type, ends[0].value, why) &&
           keypoint_value_read(host, lua, last, type, ends[1].value, why) &&
           sequences_intern(&engine->allocator, &engine->sequences, type, ends, COUNT_OF(ends),
                            sequence, why);
}

/* new(kind, first, second): a live sequence from one value, two values, keypoints or a sequence. */
static int create(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    lua_settop(lua, 3);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, "making a sequence");
    reason why;
    const value_type *type = value_type_find(&host->engine->sequences, marshal_text(lua, 1), &why);
    if (!type) {
        return push_refusal(lua, &why);
    }
    instar_sequence sequence;
    bool is_made = false;
    if (lua_isnil(lua, 3) && sequence_form_of(host, lua, 2) != SEQUENCE_NONE) {
        is_made = sequence_read(host, lua, 2, type, &sequence, &why);
    } else if (lua_isnil(lua, 3) && is_keypoint_list(lua, 2, type)) {
        is_made = keypoints_read(host, lua, 2, type, &sequence, &why);
    } else {
        is_made = read_ends(host, lua, type, &sequence, &why);
    }
    if (!is_made) {
        return push_refusal(lua, &why);
    }
    sequence_push(host, lua, sequence, true);
    return push_cost(host, lua, sequence);
}

/* Reads the arguments (sequence, kind), of which the kind may be nil. */
static bool read_arguments(scripts *host, lua_State *lua, instar_sequence *sequence, reason *why) {
    const value_type *type = NULL;
    if (!lua_isnoneornil(lua, 2)) {
        type = value_type_find(&host->engine->sequences, marshal_text(lua, 2), why);
        if (!type) {
            return false;
        }
    }
    return sequence_read(host, lua, 1, type, sequence, why);
}

/* live(sequence, kind): a new table in the live form. */
static int live(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    instar_sequence sequence;
    reason why;
    if (!read_arguments(host, lua, &sequence, &why)) {
        return push_refusal(lua, &why);
    }
    sequence_push(host, lua, sequence, true);
    return push_cost(host, lua, sequence);
}

/* durable(sequence, kind): a new table in the durable form. */
static int durable(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    instar_sequence sequence;
    reason why;
    if (!read_arguments(host, lua, &sequence, &why)) {
        return push_refusal(lua, &why);
    }
    const curve *line = sequences_curve(&host->engine->sequences, sequence);
    lua_createtable(lua, 0, 2);
    lua_pushstring(lua, line->type->name);
    lua_setfield(lua, -2, "kind");
    keypoints_push(lua, line);
    lua_setfield(lua, -2, "keypoints");
    return push_cost(host, lua, sequence);
}

/* isKind(name) */
static int is_kind(lua_State *lua) {
    const sequence_table *table = &scripts_enter(lua)->engine->sequences;
    lua_pushboolean(lua, value_type_find(table, marshal_text(lua, 1), NULL) != NULL);
    return 1;
}

/* kinds(): the names of the value types. */
static int kinds(lua_State *lua) {
    const sequence_table *table = &scripts_enter(lua)->engine->sequences;
    lua_createtable(lua, (int)table->types.count, 0);
    for (size_t i = 0; i < table->types.count; i++) {
        lua_pushstring(lua, table->types.items[i]->name);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    return 1;
}

void provide_sequences(scripts *host, lua_State *lua) {
    static const sequence_calls calls = {evaluate_token};
    static const luaL_Reg functions[] = {
        {"evaluate", evaluate}, {"new", create},  {"live", live}, {"durable", durable},
        {"isKind", is_kind},    {"kinds", kinds}, {NULL, NULL},
    };
    static const instar_kind value_kinds[] = {INSTAR_F64, INSTAR_VEC2, INSTAR_VEC3, INSTAR_VEC4,
                                              INSTAR_COLOR};
    scripts_provide(host, lua, "native.sequences", functions);
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "calls");
    for (size_t i = 0; i < COUNT_OF(value_kinds); i++) {
        lua_pushinteger(lua, value_kinds[i]);
        lua_setfield(lua, -2, instar_kind_name(value_kinds[i]));
    }
}
