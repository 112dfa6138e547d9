/* The VM's allocator: the host's, with a cap.
 *
 * LuaJIT does not collect when an allocation fails, and by itself waits for the heap to double. So
 * past half of the cap, the heap asks for a whole collection each time that half of the remaining
 * room has gone. Garbage then does not use up the cap.
 *
 * Scripts are refused a little short of the cap. That headroom is for the engine's own work, and
 * for getting from a refusal to the next collection.
 *
 * LuaJIT also crashes or leaks if an allocation fails while it sets itself up. So a heap starts
 * with a reserve that is large enough for that, and hides failures until vm_heap_end_setup.
 *
 * It also crashes if one fails at certain points while it records a trace. Such an allocation gets
 * a spare block, and the trace is abandoned. */
#ifndef INSTAR_SCRIPT_VM_HEAP_H
#define INSTAR_SCRIPT_VM_HEAP_H

#include <instar/base.h>

#include <lua.h>

enum {
    VM_SPARE_BLOCKS = 4, /* as many as recording one instruction may allocate */
};

typedef struct vm_heap {
    const instar_allocator *allocator;
    lua_State *lua; /* NULL while the state is being made or closed */
    size_t used, cap;
    size_t collect_at;
    bool hurried;           /* the collector is set to run whole cycles */
    size_t grace;           /* how much of the headroom refusals have opened */
    bool engine_is_working; /* all of it is open */
    bool has_stale_stack_fault;
    char *reserve; /* NULL once a setup has succeeded */
    size_t reserve_used;
    void *spares[VM_SPARE_BLOCKS];
    size_t spare_count;
} vm_heap;

/* False if out of memory. Free the heap in either case, after its state has been closed. */
bool vm_heap_init(vm_heap *heap, const instar_allocator *allocator, size_t cap);
void vm_heap_free(vm_heap *heap);

/* Call it from a C function, once LuaJIT's libraries are open. False if an allocation has failed,
 * and the state must then be closed. */
bool vm_heap_end_setup(vm_heap *heap, lua_State *lua);

/* A lua_Alloc, whose user pointer is the heap. */
void *vm_heap_reallocate(void *user, void *block, size_t old_size, size_t size);

#endif
