#include "script/vm_layout.h"

#include "script/vm.h"

#include <luajit.h>

#include <string.h>

enum {
    FAULTY_SERIES = 201,
    SLOT_SIZE = 8,

    /* Offsets in lua_State, with 64-bit references. */
    THREAD_GLOBALS = 0x10,
    THREAD_BASE = 0x20,
    THREAD_TOP = 0x28,

    /* Offsets in global_State. */
    GLOBALS_ACTIVITY = 0xB8,
    GLOBALS_RUNNING_THREAD = 0x170,
    GLOBALS_TRACE_BASE = 0x178, /* null unless compiled code is running */
    GLOBALS_FFI_STATE = 0x180,

    /* Values of that activity. */
    ACTIVITY_C = -2,
    ACTIVITY_RECORDING = -5,

    /* An offset in GCtab. */
    TABLE_ARRAY_SIZE = 0x30,
};

static char *pointer_at(const void *structure, size_t offset) {
    char *pointer = NULL;
    memcpy(&pointer, (const char *)structure + offset, sizeof pointer);
    return pointer;
}

static int32_t activity(lua_State *lua) {
    int32_t value = 0;
    memcpy(&value, pointer_at(lua, THREAD_GLOBALS) + GLOBALS_ACTIVITY, sizeof value);
    return value;
}

bool vm_layout_is_recording(lua_State *lua) {
    return activity(lua) == ACTIVITY_RECORDING;
}

bool vm_layout_has_stale_stack_fault(lua_State *lua) {
    if (LUAJIT_VERSION_NUM / 100 != FAULTY_SERIES || sizeof(void *) != SLOT_SIZE) {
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
           activity(lua) == ACTIVITY_C && !pointer_at(globals, GLOBALS_TRACE_BASE) &&
           pointer_at(globals, GLOBALS_FFI_STATE);
}

void vm_layout_avoid_stale_stack_fault(lua_State *lua) {
    const char *globals = pointer_at(lua, THREAD_GLOBALS);
    char *thread = pointer_at(globals, GLOBALS_RUNNING_THREAD);
    char *base = pointer_at(globals, GLOBALS_TRACE_BASE);
    if (base) {
        memcpy(thread + THREAD_BASE, &base, sizeof base);
    }
    base = pointer_at(thread, THREAD_BASE);
    if (pointer_at(thread, THREAD_TOP) < base) {
        memcpy(thread + THREAD_TOP, &base, sizeof base);
    }
}

static uint32_t array_size(lua_State *lua, int index) {
    uint32_t size = 0;
    memcpy(&size, (const char *)lua_topointer(lua, index) + TABLE_ARRAY_SIZE, sizeof size);
    return size;
}

/* The array part has a slot for index zero. The size is one at which the slots follow the struct,
 * so the read stays within the block whatever the layout. */
static bool array_size_fits(lua_State *lua) {
    enum {
        PROBE_SIZE = 13,
    };
    lua_createtable(lua, PROBE_SIZE, 0);
    bool fits = array_size(lua, -1) == PROBE_SIZE + 1;
    lua_pop(lua, 1);
    return fits;
}

static int array_slots(lua_State *lua) {
    bool known = lua_toboolean(lua, lua_upvalueindex(1)) && lua_istable(lua, 1);
    lua_pushnumber(lua, known ? array_size(lua, 1) : 0);
    return 1;
}

void vm_layout_provide(lua_State *lua) {
    lua_newtable(lua);
    lua_pushboolean(lua, array_size_fits(lua));
    lua_pushcclosure(lua, array_slots, 1);
    lua_setfield(lua, -2, "arraySlots");
    vm_provide(lua, "native.layout");
}
