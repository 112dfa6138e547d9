#include "script/vm_trace_fault.h"

#include <luajit.h>

#include <string.h>

enum {
    FAULTY_VERSION = 20100,
    SLOT_SIZE = 8,

    /* Offsets in lua_State, with 64-bit references. */
    THREAD_GLOBALS = 0x10,
    THREAD_BASE = 0x20,
    THREAD_TOP = 0x28,

    /* Offsets in global_State. */
    GLOBALS_RUNNING_THREAD = 0x170,
    GLOBALS_TRACE_BASE = 0x178, /* null unless compiled code is running */
    GLOBALS_FFI_STATE = 0x180,
};

static char *pointer_at(const void *structure, size_t offset) {
    char *pointer = NULL;
    memcpy(&pointer, (const char *)structure + offset, sizeof pointer);
    return pointer;
}

bool vm_trace_fault_applies(lua_State *lua) {
    if (LUAJIT_VERSION_NUM != FAULTY_VERSION || sizeof(void *) != SLOT_SIZE) {
        return false;
    }
    lua_pushnil(lua);
    ptrdiff_t in_use = pointer_at(lua, THREAD_TOP) - pointer_at(lua, THREAD_BASE);
    bool thread_fits = in_use == (ptrdiff_t)lua_gettop(lua) * SLOT_SIZE;
    lua_pop(lua, 1);
    if (!thread_fits) {
        return false;
    }
    const char *globals = pointer_at(lua, THREAD_GLOBALS);
    return pointer_at(globals, GLOBALS_RUNNING_THREAD) == (char *)lua &&
           !pointer_at(globals, GLOBALS_TRACE_BASE) && pointer_at(globals, GLOBALS_FFI_STATE);
}

void vm_trace_fault_avoid(lua_State *lua) {
    const char *globals = pointer_at(lua, THREAD_GLOBALS);
    char *base = pointer_at(globals, GLOBALS_TRACE_BASE);
    if (base) {
        memcpy(pointer_at(globals, GLOBALS_RUNNING_THREAD) + THREAD_BASE, &base, sizeof base);
    }
}
