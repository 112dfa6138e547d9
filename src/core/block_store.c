#include "core/block_store.h"

/* Each doubling of size has eight classes, so rounding wastes at most an eighth. */
enum {
    STEPS_IN_A_DOUBLING = 8,
    SMALLEST_STEP_SHIFT = 4,
    LARGEST_BLOCK = 1 << 30,
    BYTES_NOT_WORTH_TRIMMING = 1 << 20,
    SHARE_NOT_WORTH_TRIMMING = 8,
};

static size_t class_of(size_t size) {
    size_t steps = size > 0 ? (size - 1) >> SMALLEST_STEP_SHIFT : 0;
    size_t doublings = 0;
    for (; steps / 2 >= STEPS_IN_A_DOUBLING; steps /= 2) {
        doublings++;
    }
    return doublings * STEPS_IN_A_DOUBLING + steps;
}

static size_t class_footprint(size_t size_class) {
    size_t doublings = size_class < STEPS_IN_A_DOUBLING ? 0 : size_class / STEPS_IN_A_DOUBLING - 1;
    size_t steps = size_class - doublings * STEPS_IN_A_DOUBLING + 1;
    return sizeof(stored_block) + (steps << (doublings + SMALLEST_STEP_SHIFT));
}

size_t block_footprint(const stored_block *block) {
    return class_footprint(class_of(block->size));
}

static stored_block **next_spare(const stored_block *block) {
    return block_contents(block);
}

static stored_block *pop_spare(block_store *store, size_t size_class) {
    spare_list *spares = &store->spares[size_class];
    stored_block *block = spares->first;
    spares->first = *next_spare(block);
    spares->count--;
    spares->fewest = spares->count < spares->fewest ? spares->count : spares->fewest;
    store->spare_bytes -= class_footprint(size_class);
    return block;
}

stored_block *block_take(block_store *store, size_t size) {
    if (size > LARGEST_BLOCK) {
        return NULL;
    }
    size_t size_class = class_of(size);
    stored_block *block = store->spares[size_class].first
                              ? pop_spare(store, size_class)
                              : memory_allocate(store->allocator, class_footprint(size_class));
    if (block) {
        *block = (stored_block){.references = 1, .size = (uint32_t)size};
        store->used_bytes += class_footprint(size_class);
    }
    return block;
}

void block_give_back(block_store *store, stored_block *block) {
    size_t size_class = class_of(block->size);
    store->used_bytes -= class_footprint(size_class);
    spare_list *spares = &store->spares[size_class];
    *next_spare(block) = spares->first;
    spares->first = block;
    spares->count++;
    store->spare_bytes += class_footprint(size_class);
}

static void free_spares(block_store *store, size_t size_class, size_t count) {
    for (; count > 0; count--) {
        memory_free(store->allocator, pop_spare(store, size_class));
    }
}

void block_store_trim(block_store *store) {
    size_t idle_bytes = 0;
    for (size_t i = 0; i < BLOCK_CLASS_COUNT; i++) {
        idle_bytes += store->spares[i].fewest * class_footprint(i);
    }
    bool is_worth_it =
        idle_bytes > BYTES_NOT_WORTH_TRIMMING + store->used_bytes / SHARE_NOT_WORTH_TRIMMING;
    for (size_t i = 0; i < BLOCK_CLASS_COUNT; i++) {
        free_spares(store, i, is_worth_it ? store->spares[i].fewest : 0);
        store->spares[i].fewest = store->spares[i].count;
    }
}

void block_store_free_spares(block_store *store) {
    for (size_t i = 0; i < BLOCK_CLASS_COUNT; i++) {
        free_spares(store, i, store->spares[i].count);
    }
}
