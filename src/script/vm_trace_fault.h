/* A way round a fault in LuaJIT 2.1.0-beta3, which Debian 12 ships.
 *
 * When an allocation fails in compiled code, that version builds the error on the frame that the
 * interpreter last noted. The frame may be long gone, and the process crashes. The cure is to note
 * the compiled code's frame first. No API does that, so this is the one place that knows the
 * layout of LuaJIT's structs. With any other version or layout it does nothing. */
#ifndef INSTAR_SCRIPT_VM_TRACE_FAULT_H
#define INSTAR_SCRIPT_VM_TRACE_FAULT_H

#include <lua.h>

#include <stdbool.h>

/* Whether this LuaJIT has the fault and the expected layout. Call it from a C function that runs on
 * the main thread, after the FFI has been opened. */
bool vm_trace_fault_applies(lua_State *lua);

/* Call it from the allocator, just before it fails. */
void vm_trace_fault_avoid(lua_State *lua);

#endif
