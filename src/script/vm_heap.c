#include "script/vm_heap.h"

#include "base/memory.h"

/* Values of the collector's step multiplier. */
enum {
    WHOLE_CYCLES = 0,
    USUAL_PACE = 200,
};

vm_heap vm_heap_make(const instar_allocator *allocator, size_t cap) {
    return (vm_heap){.allocator = allocator, .cap = cap, .collect_at = cap / 2};
}

static size_t halfway_to_cap(const vm_heap *heap) {
    return heap->used + (heap->cap - heap->used) / 2;
}

/* These two options of lua_gc only store a number, so an allocator may use them. The collection
 * itself runs at the VM's next safe point. */
static void ask_for_collection(vm_heap *heap) {
    if (heap->lua) {
        lua_gc(heap->lua, LUA_GCSETSTEPMUL, WHOLE_CYCLES);
        lua_gc(heap->lua, LUA_GCRESTART, 0);
        heap->hurried = true;
    }
    heap->collect_at = halfway_to_cap(heap);
}

static void note_release(vm_heap *heap) {
    if (halfway_to_cap(heap) < heap->collect_at) {
        heap->collect_at = halfway_to_cap(heap);
    }
    if (heap->hurried && heap->lua && heap->used < heap->cap / 2) {
        lua_gc(heap->lua, LUA_GCSETSTEPMUL, USUAL_PACE);
        heap->hurried = false;
    }
}

void *vm_heap_reallocate(void *user, void *block, size_t old_size, size_t size) {
    vm_heap *heap = user;
    size_t others = heap->used - old_size;
    if (size == 0) {
        memory_free(heap->allocator, block);
        heap->used = others;
        note_release(heap);
        return NULL;
    }
    void *resized = size <= heap->cap - others ? memory_resize(heap->allocator, block, size) : NULL;
    if (!resized && size <= old_size) {
        resized = block; /* the collector shrinks blocks, and cannot cope with a failure */
    }
    if (resized) {
        heap->used = others + size;
    }
    if (!resized || heap->used > heap->collect_at) {
        ask_for_collection(heap);
    }
    return resized;
}
