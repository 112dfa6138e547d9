/* The VM's allocator: the host's, with a cap.
 *
 * LuaJIT does not collect when an allocation fails, and by itself waits for the heap to double. So
 * past half of the cap, the heap asks for a whole collection each time that half of the remaining
 * room has gone. Garbage then does not use up the cap. */
#ifndef INSTAR_SCRIPT_VM_HEAP_H
#define INSTAR_SCRIPT_VM_HEAP_H

#include <instar/base.h>

#include <lua.h>

typedef struct vm_heap {
    const instar_allocator *allocator;
    lua_State *lua; /* NULL while the state is being made or closed */
    size_t used, cap;
    size_t collect_at;
    bool hurried; /* the collector is set to run whole cycles */
} vm_heap;

vm_heap vm_heap_make(const instar_allocator *allocator, size_t cap);

/* A lua_Alloc, whose user pointer is the heap. */
void *vm_heap_reallocate(void *user, void *block, size_t old_size, size_t size);

#endif
