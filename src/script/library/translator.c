/* Hands the Luau translator to lua/compiler.lua. */
#include "luau/translate.h"
#include "script/library/native.h"

static int push_text(lua_State *lua) {
    const text_buffer *text = lua_touserdata(lua, 1);
    lua_pushlstring(lua, text_buffer_text(text), text->length);
    return 1;
}

/* translate(source): the Lua text, or nil, line, column and message. */
static int translate(lua_State *lua) {
    const instar_allocator *allocator = lua_touserdata(lua, lua_upvalueindex(1));
    size_t length = 0;
    const char *source = luaL_checklstring(lua, 1, &length);
    text_buffer text = {.allocator = allocator};
    /* Both pushes may raise, so they come before there is anything to free. */
    lua_pushcfunction(lua, push_text);
    lua_pushlightuserdata(lua, &text);

    luau_problem problem;
    bool translated = luau_translate(allocator, source, length, &text, &problem);
    int status = translated ? lua_pcall(lua, 1, 1, 0) : LUA_OK;
    text_buffer_free(&text);
    if (translated) {
        return status == LUA_OK ? 1 : lua_error(lua);
    }
    lua_pushnil(lua);
    lua_pushinteger(lua, problem.line);
    lua_pushinteger(lua, problem.column);
    lua_pushstring(lua, problem.message);
    return 4;
}

void native_provide_translator(lua_State *lua, const vm_desc *desc) {
    lua_newtable(lua);
    lua_pushlightuserdata(lua, (void *)desc->allocator);
    lua_pushcclosure(lua, translate, 1);
    lua_setfield(lua, -2, "translate");
    vm_provide(lua, "native.translator");
}
