/* Host functions as scripts call them. lua/leaf_calls.lua adds the compiled way to call a leaf. */
#include "script/definitions.h"
#include "script/marshal.h"
#include "script/modules.h"

enum {
    UPVALUE_FUNCTION = 2,
    STACK_FOR_MARSHALLING = 8,
};

/* Where compiled code puts a leaf's arguments and finds its results. Leaves do not nest. */
typedef struct leaf_frame {
    instar_value arguments[INSTAR_MAX_FUNCTION_VALUES];
    instar_value results[INSTAR_MAX_FUNCTION_VALUES];
    char id_texts[INSTAR_MAX_FUNCTION_VALUES][INSTAR_UUID_TEXT_SIZE];
} leaf_frame;

/* Compiled code calls these through the FFI, so none may touch the VM. */
typedef struct leaf_calls {
    bool (*run_leaf)(const host_function *, const instar_value *arguments, instar_value *results);
    bool (*run)(const host_function *, const instar_value *arguments, instar_value *results);
    bool (*check_argument)(const host_function *, leaf_frame *, int32_t position);
    bool (*check_result)(const host_function *, leaf_frame *, int32_t position);
} leaf_calls;

/* A script holds an id as text. */
static bool check_leaf_argument(const host_function *function, leaf_frame *frame,
                                int32_t position) {
    instar_value *value = &frame->arguments[position];
    instar_uuid id;
    if (function->info.arguments[position].kind == INSTAR_UUID && value->kind == INSTAR_STRING &&
        instar_uuid_parse(value->as.text.data, value->as.text.length, &id)) {
        *value = instar_value_uuid(id);
    }
    return function_check_argument(function, (size_t)position, value);
}

static bool check_leaf_result(const host_function *function, leaf_frame *frame, int32_t position) {
    instar_value *value = &frame->results[position];
    if (!function_check_result(function, (size_t)position, value)) {
        return false;
    }
    if (value->kind == INSTAR_UUID) {
        frame->id_texts[position][0] = '\0';
        if (!instar_uuid_is_none(value->as.uuid)) {
            instar_uuid_format(value->as.uuid, frame->id_texts[position]);
        }
    }
    return true;
}

static int push_results(scripts *host, lua_State *lua, const host_function *function,
                        const instar_value *results) {
    luaL_checkstack(lua, INSTAR_MAX_FUNCTION_VALUES + STACK_FOR_MARSHALLING, "results");
    for (size_t i = 0; i < function->info.result_count; i++) {
        reason why;
        if (!marshal_push(host, lua, &results[i], &why)) {
            function_fail_result(function, i, &why);
            scripts_raise_last_error(host, lua);
        }
    }
    return (int)function->info.result_count;
}

static bool read_arguments(scripts *host, lua_State *lua, const host_function *function,
                           instar_value *arguments) {
    size_t count = function->info.argument_count;
    if (!lua_isnoneornil(lua, (int)count + 1)) {
        return function_fail_too_many(function);
    }
    for (size_t i = 0; i < count; i++) {
        reason why;
        arguments[i] = (instar_value){0};
        if (!lua_isnoneornil(lua, (int)i + 1) &&
            !marshal_read_field(host, lua, (int)i + 1, &function->info.arguments[i], &arguments[i],
                                &why)) {
            return function_fail_argument(function, i, &why);
        }
    }
    return true;
}

static int call(lua_State *lua) {
    const host_function *function = lua_touserdata(lua, lua_upvalueindex(UPVALUE_FUNCTION));
    scripts *host = function->info.flags == INSTAR_FUNCTION_LEAF
                        ? scripts_enter(lua)
                        : scripts_enter_scene(lua, function->info.name);
    instar_value arguments[INSTAR_MAX_FUNCTION_VALUES];
    instar_value results[INSTAR_MAX_FUNCTION_VALUES];
    if (!read_arguments(host, lua, function, arguments) ||
        !function_call(function, arguments, results)) {
        scripts_raise_last_error(host, lua);
    }
    return push_results(host, lua, function, results);
}

/* finish(function, frame): the results of a leaf that has run, where compiled code gave up. */
static int finish(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    const host_function *function = lua_touserdata(lua, 1);
    leaf_frame frame = *(const leaf_frame *)lua_touserdata(lua, 2);
    for (size_t i = 0; i < function->info.result_count; i++) {
        if (!function_check_result(function, i, &frame.results[i])) {
            scripts_raise_last_error(host, lua);
        }
    }
    return push_results(host, lua, function, frame.results);
}

static int raise_last_error(lua_State *lua) {
    return scripts_raise_last_error(scripts_enter(lua), lua);
}

static void set_boolean(lua_State *lua, const char *key, bool boolean) {
    lua_pushboolean(lua, boolean);
    lua_setfield(lua, -2, key);
}

static void set_integer(lua_State *lua, const char *key, lua_Integer integer) {
    lua_pushinteger(lua, integer);
    lua_setfield(lua, -2, key);
}

/* `defaults` is NULL for results. */
static void push_fields(scripts *host, lua_State *lua, const schema *list,
                        const instar_value *defaults) {
    lua_newtable(lua);
    for (size_t i = 0; i < list->info.field_count; i++) {
        reason why;
        definition_push_field(lua, list, &list->info.fields[i]);
        set_integer(lua, "kindNumber", list->info.fields[i].kind);
        set_boolean(lua, "isOptional", defaults && defaults[i].kind != INSTAR_NONE);
        if (defaults && marshal_push(host, lua, &defaults[i], &why)) {
            lua_setfield(lua, -2, "default");
        }
        lua_rawseti(lua, -2, (int)i + 1);
    }
}

/* names(): those of all the functions, in order. */
static int names(lua_State *lua) {
    const instar_engine *engine = scripts_enter(lua)->engine;
    lua_newtable(lua);
    for (size_t i = 0; i < instar_function_count(engine); i++) {
        lua_pushstring(lua, instar_function_at(engine, i)->name);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    return 1;
}

/* describe(name): a HostFunction (lua/host_functions.lua). */
static int describe(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    host_function *function =
        (host_function *)instar_function_find(host->engine, lua_tostring(lua, 1));
    lua_newtable(lua);
    lua_pushvalue(lua, 1);
    lua_setfield(lua, -2, "name");
    lua_pushstring(lua, function->info.description);
    lua_setfield(lua, -2, "description");
    set_boolean(lua, "isLeaf", (function->info.flags & INSTAR_FUNCTION_LEAF) != 0);
    set_boolean(lua, "isSideEffect", (function->info.flags & INSTAR_FUNCTION_SIDE_EFFECT) != 0);
    push_fields(host, lua, function->arguments, function->argument_defaults);
    lua_setfield(lua, -2, "arguments");
    push_fields(host, lua, function->results, NULL);
    lua_setfield(lua, -2, "results");
    lua_pushlightuserdata(lua, function);
    lua_setfield(lua, -2, "record");
    lua_pushlightuserdata(lua, host);
    lua_pushlightuserdata(lua, function);
    lua_pushcclosure(lua, call, 2);
    lua_setfield(lua, -2, "call");
    return 1;
}

/* reportHidden(name, cause) */
static int report_hidden(lua_State *lua) {
    engine_log(scripts_enter(lua)->engine, INSTAR_LOG_ERROR,
               "scripts cannot call the host function \"%s\": %s; register it under another name",
               lua_tostring(lua, 1), lua_tostring(lua, 2));
    return 0;
}

void provide_functions(scripts *host, lua_State *lua) {
    static const leaf_calls calls = {function_run_leaf, function_run, check_leaf_argument,
                                     check_leaf_result};
    static const luaL_Reg functions[] = {
        {"names", names},
        {"describe", describe},
        {"finish", finish},
        {"raiseLastError", raise_last_error},
        {"reportHidden", report_hidden},
        {NULL, NULL},
    };
    scripts_provide(host, lua, "native.functions", functions);
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "calls");
    memset(lua_newuserdata(lua, sizeof(leaf_frame)), 0, sizeof(leaf_frame));
    lua_setfield(lua, -2, "frame");
    set_integer(lua, "FRAME_SIZE", sizeof(leaf_frame));
    set_integer(lua, "STRING", INSTAR_STRING);
    set_integer(lua, "F64", INSTAR_F64);
    set_integer(lua, "I64", INSTAR_I64);
}
