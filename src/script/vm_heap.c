#include "script/vm_heap.h"

#include "base/memory.h"
#include "script/vm_layout.h"

#include <luajit.h>

#include <string.h>

/* Values of the collector's step multiplier. */
enum {
    WHOLE_CYCLES = 0,
    USUAL_PACE = 200,
};

enum {
    RESERVE_SIZE = 256 * 1024, /* several times what the setup allocates in all */
    SPARE_SIZE = 64 * 1024,
    HEADROOM_SHARE = 16,
    GRACE_STEP = 32 * 1024,
};

bool vm_heap_init(vm_heap *heap, const instar_allocator *allocator, size_t cap) {
    *heap = (vm_heap){.allocator = allocator, .cap = cap, .collect_at = cap / 2};
    heap->reserve = memory_allocate(allocator, RESERVE_SIZE);
    return heap->reserve != NULL;
}

void vm_heap_free(vm_heap *heap) {
    memory_free(heap->allocator, heap->reserve);
    heap->reserve = NULL;
    while (heap->spare_count > 0) {
        memory_free(heap->allocator, heap->spares[--heap->spare_count]);
    }
}

static void stock_spares(vm_heap *heap) {
    while (heap->spare_count < VM_SPARE_BLOCKS) {
        void *spare = memory_allocate(heap->allocator, SPARE_SIZE);
        if (!spare) {
            return;
        }
        heap->spares[heap->spare_count++] = spare;
    }
}

bool vm_heap_end_setup(vm_heap *heap, lua_State *lua) {
    if (heap->reserve_used > 0) {
        return false;
    }
    vm_heap_free(heap);
    heap->lua = lua;
    heap->has_stale_stack_fault = vm_layout_has_stale_stack_fault(lua);
    return true;
}

static size_t script_limit(const vm_heap *heap) {
    return heap->cap - heap->cap / HEADROOM_SHARE;
}

static size_t current_limit(const vm_heap *heap) {
    return heap->engine_is_working ? heap->cap : script_limit(heap) + heap->grace;
}

static size_t halfway_to_limit(const vm_heap *heap) {
    size_t limit = current_limit(heap);
    return heap->used + (limit > heap->used ? limit - heap->used : 0) / 2;
}

/* These two options of lua_gc only store a number, so an allocator may use them. The collection
 * itself runs at the VM's next safe point. */
static void ask_for_collection(vm_heap *heap) {
    if (heap->lua) {
        lua_gc(heap->lua, LUA_GCSETSTEPMUL, WHOLE_CYCLES);
        lua_gc(heap->lua, LUA_GCRESTART, 0);
        heap->hurried = true;
    }
    heap->collect_at = halfway_to_limit(heap);
}

/* Each refusal opens a little of the headroom, up to half of it. */
static void note_refusal(vm_heap *heap) {
    size_t most = heap->cap / HEADROOM_SHARE / 2;
    heap->grace = heap->grace + GRACE_STEP < most ? heap->grace + GRACE_STEP : most;
    ask_for_collection(heap);
}

static void note_release(vm_heap *heap) {
    if (heap->used + GRACE_STEP < script_limit(heap)) {
        heap->grace = 0;
    }
    if (halfway_to_limit(heap) < heap->collect_at) {
        heap->collect_at = halfway_to_limit(heap);
    }
    if (heap->hurried && heap->lua && heap->used < heap->cap / 2) {
        lua_gc(heap->lua, LUA_GCSETSTEPMUL, USUAL_PACE);
        heap->hurried = false;
    }
}

static void *reallocate_within_cap(vm_heap *heap, void *block, size_t old_size, size_t size) {
    size_t others = heap->used - old_size;
    if (size == 0) {
        memory_free(heap->allocator, block);
        heap->used = others;
        note_release(heap);
        return NULL;
    }
    size_t limit = current_limit(heap);
    bool fits = size <= old_size || (others <= limit && size <= limit - others);
    void *resized = fits ? memory_resize(heap->allocator, block, size) : NULL;
    if (!resized && size <= old_size) {
        resized = block; /* the collector shrinks blocks, and cannot cope with a failure */
    }
    if (!resized) {
        note_refusal(heap);
        return NULL;
    }
    heap->used = others + size;
    if (heap->used > heap->collect_at) {
        ask_for_collection(heap);
    }
    return resized;
}

static void *take_from_reserve(vm_heap *heap, size_t size) {
    size = align_up(size, _Alignof(max_align_t));
    if (size > RESERVE_SIZE - heap->reserve_used) {
        return NULL;
    }
    heap->reserve_used += size;
    return heap->reserve + heap->reserve_used - size;
}

static void *reallocate_in_setup(vm_heap *heap, void *block, size_t old_size, size_t size) {
    bool in_reserve = (uintptr_t)block - (uintptr_t)heap->reserve < RESERVE_SIZE;
    void *resized = in_reserve ? NULL : reallocate_within_cap(heap, block, old_size, size);
    if (resized || size == 0) {
        return resized;
    }
    resized = take_from_reserve(heap, size);
    if (resized && block) {
        memcpy(resized, block, old_size < size ? old_size : size);
        reallocate_in_setup(heap, block, old_size, 0);
    }
    return resized;
}

static void *rescue_recording(vm_heap *heap, void *block, size_t old_size, size_t size) {
    if (!vm_layout_is_recording(heap->lua) || size > SPARE_SIZE || heap->spare_count == 0) {
        return NULL;
    }
    void *spare = heap->spares[--heap->spare_count];
    if (block) {
        memcpy(spare, block, old_size);
        memory_free(heap->allocator, block);
    }
    heap->used += size - old_size;
    /* Setting any mode abandons the trace, once this instruction has been recorded. */
    luaJIT_setmode(heap->lua, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_ON);
    return spare;
}

void *vm_heap_reallocate(void *user, void *block, size_t old_size, size_t size) {
    vm_heap *heap = user;
    if (heap->reserve) {
        return reallocate_in_setup(heap, block, old_size, size);
    }
    void *resized = reallocate_within_cap(heap, block, old_size, size);
    if (size == 0 || !heap->has_stale_stack_fault || !heap->lua) {
        return resized;
    }
    if (resized) {
        stock_spares(heap);
        return resized;
    }
    resized = rescue_recording(heap, block, old_size, size);
    if (!resized) {
        vm_layout_avoid_stale_stack_fault(heap->lua);
    }
    return resized;
}
