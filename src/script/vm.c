#include "script/vm.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "script/library/native.h"
#include "script/vm_heap.h"
#include "script/vm_layout.h"

#include <luajit.h>
#include <lualib.h>

#include <string.h>

extern const embedded_file script_modules[];

/* LuaJIT's own tables in the registry: modules that are loaded, and those it can load. */
#define LOADED_MODULES "_LOADED"
#define BUILT_IN_MODULES "_PRELOAD"

/* Where a frozen table's metatable keeps its entries; see lua/library/frozen.lua. */
#define FROZEN_CONTENTS "frozen contents"

struct script_vm {
    vm_desc desc;
    vm_heap heap;
    lua_State *lua;
};

static const embedded_file *find_module_file(lua_State *lua, const char *module) {
    const char *path = lua_pushfstring(lua, "%s.lua", luaL_gsub(lua, module, ".", "/"));
    const embedded_file *file = script_modules;
    while (file->path && strcmp(file->path, path) != 0) {
        file++;
    }
    lua_pop(lua, 2);
    return file->path ? file : NULL;
}

static void push_from_registry(lua_State *lua, const char *table, const char *key) {
    lua_getfield(lua, LUA_REGISTRYINDEX, table);
    lua_getfield(lua, -1, key);
    lua_remove(lua, -2);
}

static void push_loader(lua_State *lua, const char *module) {
    const embedded_file *file = find_module_file(lua, module);
    if (!file) {
        push_from_registry(lua, BUILT_IN_MODULES, module);
        if (lua_isnil(lua, -1)) {
            luaL_error(lua, "there is no internal module '%s'", module);
        }
        return;
    }
    const char *chunk_name = lua_pushfstring(lua, "=" INTERNAL_CHUNK_PREFIX "%s", module);
    if (luaL_loadbufferx(lua, file->data, file->length, chunk_name, "t") != LUA_OK) {
        lua_error(lua);
    }
    lua_remove(lua, -2);
}

void vm_require(lua_State *lua, const char *module) {
    push_from_registry(lua, LOADED_MODULES, module);
    if (!lua_isnil(lua, -1)) {
        return;
    }
    lua_pop(lua, 1);
    push_loader(lua, module);
    lua_call(lua, 0, 1);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        lua_pushboolean(lua, true);
    }
    lua_pushvalue(lua, -1);
    vm_provide(lua, module);
}

void vm_provide(lua_State *lua, const char *module) {
    lua_getfield(lua, LUA_REGISTRYINDEX, LOADED_MODULES);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, module);
    lua_pop(lua, 1);
}

void vm_push_contents(lua_State *lua, int index) {
    if (luaL_getmetafield(lua, index, FROZEN_CONTENTS)) {
        if (lua_istable(lua, -1)) {
            return;
        }
        lua_pop(lua, 1);
    }
    lua_pushvalue(lua, index);
}

static int require_module(lua_State *lua) {
    vm_require(lua, luaL_checkstring(lua, 1));
    return 1;
}

/* Not io, os or package: what was never opened cannot leak to a script. */
static void open_luajit_libraries(lua_State *lua) {
    static const lua_CFunction openers[] = {
        luaopen_base, luaopen_table, luaopen_string, luaopen_math,
        luaopen_bit,  luaopen_debug, luaopen_jit,    luaopen_ffi,
    };
    for (size_t i = 0; i < sizeof openers / sizeof *openers; i++) {
        lua_pushcfunction(lua, openers[i]);
        lua_call(lua, 0, 0);
    }
    vm_require(lua, "ffi");
    lua_setglobal(lua, "ffi");
    lua_register(lua, "require", require_module);
}

/* Every class has its own accessors and loops. At the default limits a large game would keep
 * throwing all of its compiled code away. */
static void configure_compiler(lua_State *lua, bool no_jit) {
    if (no_jit) {
        luaJIT_setmode(lua, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
        return;
    }
    push_from_registry(lua, LOADED_MODULES, "jit.opt");
    if (lua_istable(lua, -1)) {
        lua_getfield(lua, -1, "start");
        lua_pushliteral(lua, "maxtrace=32000");
        lua_pushliteral(lua, "maxmcode=65536");
        lua_pushliteral(lua, "sizemcode=256");
        lua_pushliteral(lua, "maxrecord=16000");
        lua_pushliteral(lua, "maxsnap=2000");
        lua_pushliteral(lua, "maxirconst=2000");
        lua_call(lua, 6, 0);
    }
    lua_pop(lua, 1);
}

static int open_vm(lua_State *lua) {
    script_vm *vm = lua_touserdata(lua, 1);
    open_luajit_libraries(lua);
    if (!vm_heap_end_setup(&vm->heap, lua)) {
        return luaL_error(lua, "not enough memory");
    }
    configure_compiler(lua, vm->desc.no_jit);
    native_provide_buffer(lua);
    native_provide_errors(lua);
    native_provide_format(lua);
    native_provide_host(lua, &vm->desc);
    native_provide_numbers(lua);
    native_provide_pack(lua);
    native_provide_search(lua);
    native_provide_utf8(lua);
    native_provide_translator(lua, &vm->desc);
    vm_layout_provide(lua);
    vm_require(lua, "plain_next");
    vm_require(lua, "sandbox");
    return 0;
}

script_vm *vm_create(const vm_desc *desc) {
    script_vm *vm = memory_allocate(desc->allocator, sizeof *vm);
    if (!vm) {
        return NULL;
    }
    vm->desc = *desc;
    vm->desc.step_budget = desc->step_budget ? desc->step_budget : VM_DEFAULT_STEP_BUDGET;
    vm->desc.memory_cap = desc->memory_cap ? desc->memory_cap : VM_DEFAULT_MEMORY_CAP;
    bool has_heap = vm_heap_init(&vm->heap, desc->allocator, vm->desc.memory_cap);
    vm->lua = has_heap ? lua_newstate(vm_heap_reallocate, &vm->heap) : NULL;
    if (!vm->lua || lua_cpcall(vm->lua, open_vm, vm) != LUA_OK) {
        vm_destroy(vm);
        return NULL;
    }
    return vm;
}

void vm_destroy(script_vm *vm) {
    if (!vm) {
        return;
    }
    vm->heap.lua = NULL;
    if (vm->lua) {
        lua_close(vm->lua);
    }
    vm_heap_free(&vm->heap);
    memory_free(vm->desc.allocator, vm);
}

lua_State *vm_state(script_vm *vm) {
    return vm->lua;
}

void vm_allow_headroom(script_vm *vm, bool allowed) {
    vm->heap.engine_is_working = allowed;
}
