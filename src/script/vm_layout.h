/* The one place that knows the layout of LuaJIT's private structs, for jobs that no API does.
 * Each checks the layout when a VM starts, and is left out if it does not fit. */
#ifndef INSTAR_SCRIPT_VM_LAYOUT_H
#define INSTAR_SCRIPT_VM_LAYOUT_H

#include <lua.h>

#include <stdbool.h>

/* LuaJIT 2.1 has a fault. When an allocation fails in a built-in such as string.sub, or in older
 * builds in compiled code, it builds the error where the interpreter last noted the top of the
 * stack. That note may be stale, and the process crashes. Ask from a C function on the main thread,
 * once the FFI is open. */
bool vm_layout_has_stale_stack_fault(lua_State *lua);

/* Brings that note up to date. Call it from the allocator, just before it fails. */
void vm_layout_avoid_stale_stack_fault(lua_State *lua);

/* Whether the compiler is recording a trace. Only for a VM that has the fault above. */
bool vm_layout_is_recording(lua_State *lua);

/* Provides "native.layout", whose `arraySlots(t)` says that the indices below its result are in
 * the array part of a table. Zero is always a true answer. */
void vm_layout_provide(lua_State *lua);

#endif
