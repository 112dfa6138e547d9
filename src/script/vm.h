/* A LuaJIT state with the sandbox and Luau's library loaded. It knows nothing of components. */
#ifndef INSTAR_SCRIPT_VM_H
#define INSTAR_SCRIPT_VM_H

#include "base/text_buffer.h"

#include <instar/base.h>

#include <lauxlib.h>
#include <lua.h>

#if defined(__GNUC__)
#define NEVER_RETURNS __attribute__((noreturn))
#else
#define NEVER_RETURNS
#endif

enum {
    VM_DEFAULT_STEP_BUDGET = 50 * 1000 * 1000,
    VM_DEFAULT_MEMORY_CAP = 512 * 1024 * 1024,
};

typedef struct script_vm script_vm;

/* A budget or cap of zero means the default. The three functions are required. Compiled code calls
 * `random_bits`, so it may not touch the VM. */
typedef struct vm_desc {
    const instar_allocator *allocator; /* must outlive the VM */
    bool no_jit;
    uint64_t step_budget;
    size_t memory_cap;
    uint64_t (*random_bits)(void *user);
    void (*random_seed)(void *user, uint64_t seed);
    void (*print)(void *user, const char *text);
    void *user;
} vm_desc;

/* NULL if out of memory, which includes a cap too small for the library. */
script_vm *vm_create(const vm_desc *desc);
void vm_destroy(script_vm *vm);
lua_State *vm_state(script_vm *vm);

/* The last sixteenth of the cap is closed to scripts. Open it around a load, so that a script that
 * hoards memory can still be replaced. */
void vm_allow_headroom(script_vm *vm, bool allowed);

/* Everything below may raise, so call it protected. */

/* Pushes an internal module: "library.table" is lua/library/table.lua, which runs once. */
void vm_require(lua_State *lua, const char *module);

/* Pops a value and makes it an internal module. This is how C hands functions to Lua. */
void vm_provide(lua_State *lua, const char *module);

/* Raises a message that starts with the file and line of the nearest script. */
int vm_raise(lua_State *lua, const char *format, ...) PRINTF_LIKE(2) NEVER_RETURNS;

/* Pushes the table that holds the entries of the table at `index`: itself, unless it is frozen.
 * Raw access to a script's table has to go through this, and must only read. */
void vm_push_contents(lua_State *lua, int index);

#endif
