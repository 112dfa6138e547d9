/* Any bytes are either refused with a place and a reason, or become Lua that has no more lines than
 * they had, and that LuaJIT loads or refuses with one of the stated limits. Nothing is run. */
#include "target.h"

#include "luau/translate.h"
#include "script/vm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const instar_allocator system_allocator = {0};

static void require(bool condition, const char *finding) {
    if (!condition) {
        (void)fprintf(stderr, "%s\n", finding);
        abort();
    }
}

static size_t count_lines(const char *text, size_t length) {
    size_t lines = 1;
    for (size_t i = 0; i < length; i++) {
        lines += text[i] == '\n';
    }
    return lines;
}

static int compile(lua_State *lua) {
    const instar_text *source = lua_touserdata(lua, 1);
    vm_require(lua, "sandbox");
    lua_getfield(lua, -1, "compile");
    lua_pushliteral(lua, "input");
    lua_pushlstring(lua, source->data, source->length);
    lua_newtable(lua);
    lua_call(lua, 3, 2);
    const char *problem = lua_tostring(lua, -1);
    require(!problem || strstr(problem, ": the limit is "), problem);
    return 0;
}

/* One VM serves every input, as starting it takes far longer than any of them. It runs no script,
 * so it needs neither random numbers nor a log. */
static void require_loads(instar_text source) {
    static script_vm *vm;
    if (!vm) {
        vm = vm_create(&(vm_desc){.allocator = &system_allocator, .no_jit = true});
        require(vm != NULL, "the VM did not start");
    }
    int status = lua_cpcall(vm_state(vm), compile, &source);
    require(status == LUA_OK, "compiling raised an error");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    instar_text source = {(const char *)data, size};
    size_t lines = count_lines(source.data, source.length);
    text_buffer lua = {.allocator = &system_allocator};
    luau_problem problem;
    if (luau_translate(&system_allocator, source.data, source.length, &lua, &problem)) {
        require(count_lines(lua.data, lua.length) <= lines, "the output has lines of its own");
        require_loads(source);
    } else {
        require(problem.line >= 1 && problem.line <= lines && problem.column >= 1,
                "the refusal has no place in the input");
        require(problem.message[0] != '\0', "the refusal gives no reason");
    }
    text_buffer_free(&lua);
    return 0;
}
