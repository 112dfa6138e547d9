/* Errors and tracebacks that show the script's files and lines, and never ours.
 *
 * This is C because a handler must work after a stack overflow, in the few slots that are left. */
#include "script/library/native.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 1024,
    TRACEBACK_LINES = 24,
    /* Finding a frame takes time in proportion to its depth, so searches stop here. */
    DEEPEST_LEVEL = 1000,
};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool read_frame(lua_State *thread, int level, lua_Debug *frame) {
    return level <= DEEPEST_LEVEL && lua_getstack(thread, level, frame) &&
           lua_getinfo(thread, "Sl", frame);
}

static bool is_script_frame(const lua_Debug *frame) {
    return frame->source[0] == '@';
}

static bool find_script_frame(lua_State *thread, lua_Debug *frame) {
    for (int level = 0; read_frame(thread, level, frame); level++) {
        if (is_script_frame(frame)) {
            return true;
        }
    }
    return false;
}

/* A function that overflows the stack as it is entered has no current line yet. */
static int line_of(const lua_Debug *frame) {
    return frame->currentline > 0 ? frame->currentline : frame->linedefined;
}

static void push_position(lua_State *lua, const lua_Debug *frame) {
    lua_pushfstring(lua, "%s:%d: ", frame->source + 1, line_of(frame));
}

static void push_nearest_position(lua_State *lua, lua_State *thread) {
    lua_Debug frame;
    if (find_script_frame(thread, &frame)) {
        push_position(lua, &frame);
    } else {
        lua_pushliteral(lua, "");
    }
}

static int raise_top(lua_State *lua) {
    push_nearest_position(lua, lua);
    lua_insert(lua, -2);
    lua_concat(lua, 2);
    return lua_error(lua);
}

int vm_raise(lua_State *lua, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    lua_pushstring(lua, message);
    for (;;) {
        raise_top(lua); /* lua_error does not tell the compiler that it never returns */
    }
}

static int raise_message(lua_State *lua) {
    luaL_checkstring(lua, 1);
    lua_settop(lua, 1);
    return raise_top(lua);
}

/* Turns a level as a script counts, without our Lua frames, into a level of the real stack. */
static int real_level(lua_State *thread, int first, int script_level) {
    lua_Debug frame;
    int level = first;
    for (; read_frame(thread, level, &frame); level++) {
        bool counts = is_script_frame(&frame) || strcmp(frame.what, "C") == 0;
        if (counts && --script_level <= 0) {
            break;
        }
    }
    return level;
}

/* error(value, level) */
static int script_error(lua_State *lua) {
    int level = luaL_optint(lua, 2, 1);
    lua_settop(lua, 1);
    lua_Debug frame;
    if (lua_type(lua, 1) == LUA_TSTRING && level > 0 &&
        read_frame(lua, real_level(lua, 1, level), &frame) && is_script_frame(&frame)) {
        push_position(lua, &frame);
        lua_insert(lua, 1);
        lua_concat(lua, 2);
    }
    return lua_error(lua);
}

/* What follows "file:line: " in a message that starts with this frame's position, else NULL. */
static const char *after_position(const char *message, const lua_Debug *frame) {
    if (!starts_with(message, frame->short_src)) {
        return NULL;
    }
    const char *rest = message + strlen(frame->short_src);
    if (*rest != ':') {
        return NULL;
    }
    rest += 1 + strspn(rest + 1, "-0123456789");
    return starts_with(rest, ": ") ? rest + 2 : NULL;
}

/* The VM names the frame that failed or the one that called it. That may be one of ours, and a
 * long path is cut. Returns the message without that position, or NULL if it has none. */
static const char *without_vm_position(lua_State *thread, const char *message) {
    lua_Debug frame;
    for (int level = 0; read_frame(thread, level, &frame); level++) {
        const char *rest = after_position(message, &frame);
        if (is_script_frame(&frame)) {
            bool cut = strcmp(frame.short_src, frame.source + 1) != 0;
            return cut ? rest : NULL;
        }
        if (rest) {
            return rest;
        }
    }
    return NULL;
}

/* Scripts know nothing of the FFI, on which vectors and the like are built. */
static void reword_top(lua_State *lua) {
    static const struct {
        const char *from, *to;
    } rewordings[] = {
        {": attempt to write to constant location",
         ": a vector, Vector4, Quaternion or Color cannot be changed; make a new one"},
        {" expected, got cdata)", " expected, got a vector, Vector4, Quaternion or Color)"},
    };
    for (size_t i = 0; i < sizeof rewordings / sizeof *rewordings; i++) {
        const char *message = lua_tostring(lua, -1);
        const char *found = strstr(message, rewordings[i].from);
        if (found && strcmp(found, rewordings[i].from) == 0) {
            lua_pushlstring(lua, message, (size_t)(found - message));
            lua_pushstring(lua, rewordings[i].to);
            lua_concat(lua, 2);
            lua_remove(lua, -2);
        }
    }
}

/* locate(problem, thread?): the error as a script should see it. The stack must still stand. */
static int locate(lua_State *lua) {
    lua_State *thread = lua_isthread(lua, 2) ? lua_tothread(lua, 2) : lua;
    if (lua_type(lua, 1) != LUA_TSTRING) {
        lua_settop(lua, 1);
        return 1;
    }
    size_t length = 0;
    const char *message = lua_tolstring(lua, 1, &length);
    const char *rest = without_vm_position(thread, message);
    if (!rest && strcmp(message, "stack overflow") == 0) {
        rest = message;
    }
    if (rest) {
        push_nearest_position(lua, thread);
        lua_pushlstring(lua, rest, length - (size_t)(rest - message));
        lua_concat(lua, 2);
    } else {
        lua_pushvalue(lua, 1);
    }
    reword_top(lua);
    return 1;
}

/* A function's name comes from the call, so it is the script's own only if a script called. Asking
 * for it crashes LuaJIT if the caller has no line, which can happen after a stack overflow. */
static void push_frame_line(lua_State *lua, lua_State *thread, int level, lua_Debug *frame) {
    lua_Debug caller;
    bool named = read_frame(thread, level + 1, &caller) && is_script_frame(&caller) &&
                 caller.currentline > 0 && lua_getinfo(thread, "n", frame) && frame->name;
    lua_pushfstring(lua, "\n%s:%d%s%s", frame->source + 1, line_of(frame),
                    named ? " function " : "", named ? frame->name : "");
}

/* Appends a line for each of the script's frames to the string on top. */
static void append_frames(lua_State *lua, lua_State *thread, int first) {
    lua_Debug frame;
    int lines = 0;
    for (int level = first; read_frame(thread, level, &frame); level++) {
        if (!is_script_frame(&frame)) {
            continue;
        }
        if (lines++ == TRACEBACK_LINES) {
            lua_pushliteral(lua, "\n...");
            lua_concat(lua, 2);
            return;
        }
        push_frame_line(lua, thread, level, &frame);
        lua_concat(lua, 2);
    }
}

/* frames(thread?, level): the script's frames from that level, each after a newline. */
static int frames(lua_State *lua) {
    lua_State *thread = lua_isthread(lua, 1) ? lua_tothread(lua, 1) : lua;
    int first = real_level(thread, 1, luaL_checkint(lua, 2));
    lua_pushliteral(lua, "");
    append_frames(lua, thread, first);
    return 1;
}

/* Replaces an error that is not a string with its text. Its __tostring may fail in turn. */
static void describe_error_value(lua_State *lua) {
    push_nearest_position(lua, lua);
    vm_require(lua, "library.text");
    lua_getfield(lua, -1, "tostring");
    lua_remove(lua, -2);
    lua_pushvalue(lua, 1);
    if (lua_pcall(lua, 1, 1, 0) != LUA_OK) {
        lua_pop(lua, 1);
        lua_pushliteral(lua, "an error value whose __tostring failed");
    }
    lua_concat(lua, 2);
}

/* traceback(problem): a handler for xpcall. */
static int traceback(lua_State *lua) {
    lua_settop(lua, 1);
    if (lua_type(lua, 1) == LUA_TSTRING) {
        locate(lua);
    } else {
        describe_error_value(lua);
    }
    lua_Debug frame;
    if (find_script_frame(lua, &frame)) {
        lua_pushliteral(lua, "\nstack traceback:");
        lua_concat(lua, 2);
        append_frames(lua, lua, 0);
    }
    return 1;
}

void native_provide_errors(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"error", script_error},  {"frames", frames},       {"locate", locate},
        {"raise", raise_message}, {"traceback", traceback}, {NULL, NULL},
    };
    native_provide(lua, "native.errors", functions);
}
