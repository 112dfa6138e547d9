#include "core/frozen.h"

#include "base/hash.h"

enum {
    BRANCH_LEAVES = 32,
};

/* How far a node is above the leaves. */
typedef enum level {
    LEAF,
    BRANCH,
    ROOT,
} level;

/* Part of a block that lies in one place. */
typedef struct piece {
    char *bytes;
    size_t size;
} piece;

static size_t smaller(size_t first, size_t second) {
    return first < second ? first : second;
}

static size_t parts_for(size_t size, size_t part_size) {
    return size > 0 ? (size - 1) / part_size + 1 : 0;
}

static stored_block **children(const stored_block *node) {
    return block_contents(node);
}

static size_t child_count(const stored_block *node) {
    return node ? node->size / sizeof(stored_block *) : 0;
}

static stored_block *child_at(const stored_block *node, size_t position) {
    return position < child_count(node) ? children(node)[position] : NULL;
}

static stored_block *leaf_at(const frozen_table *table, size_t block) {
    return child_at(child_at(table->root, block / BRANCH_LEAVES), block % BRANCH_LEAVES);
}

static stored_block *retain(stored_block *node) {
    if (node) {
        node->references++;
    }
    return node;
}

static void release(block_store *store, stored_block *node, level height) {
    if (!node || --node->references > 0) {
        return;
    }
    for (size_t i = 0; height > LEAF && i < child_count(node); i++) {
        release(store, children(node)[i], height - 1);
    }
    block_give_back(store, node);
}

void frozen_release(block_store *store, frozen_table *table) {
    release(store, table->root, ROOT);
    *table = (frozen_table){0};
}

/* Leaves at `*place` a node with so many children that nothing else refers to. */
static bool own_node(block_store *store, stored_block **place, size_t count, level height) {
    if (*place && child_count(*place) == count && (*place)->references == 1) {
        return true;
    }
    stored_block *node = block_take(store, count * sizeof(stored_block *));
    if (!node) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        children(node)[i] = retain(child_at(*place, i));
    }
    release(store, *place, height);
    *place = node;
    return true;
}

/* Where the block's leaf goes, in a branch of the table's own. NULL if there was no memory. */
static stored_block **own_place(block_store *store, frozen_table *table, size_t block,
                                size_t block_count) {
    size_t branch = block / BRANCH_LEAVES;
    size_t leaves = smaller(block_count - branch * BRANCH_LEAVES, BRANCH_LEAVES);
    bool is_owned = own_node(store, &table->root, parts_for(block_count, BRANCH_LEAVES), ROOT) &&
                    own_node(store, &children(table->root)[branch], leaves, BRANCH);
    return is_owned ? &children(children(table->root)[branch])[block % BRANCH_LEAVES] : NULL;
}

/* What follows the first `done` of a block's `size` bytes. Large rows have pages below a block. */
static piece piece_of(const live_table *live, size_t block, size_t done, size_t size) {
    if (!live->rows) {
        return (piece){(char *)live->items + block * live->block_size + done, size - done};
    }
    size_t row = (block << DIRTY_BLOCK_SHIFT) + (done > 0 ? done / live->rows->stride : 0);
    return (piece){rows_at(live->rows, (uint32_t)row),
                   smaller(size - done, (size_t)live->rows->stride << live->rows->shift)};
}

static size_t size_of_block(const live_table *live, size_t block) {
    return smaller(live->size - block * live->block_size, live->block_size);
}

static bool leaf_matches(const stored_block *leaf, const live_table *live, size_t block) {
    size_t size = size_of_block(live, block);
    bool is_same = leaf && leaf->size == size;
    for (size_t done = 0; is_same && done < size;) {
        piece part = piece_of(live, block, done, size);
        is_same = memcmp((const char *)block_contents(leaf) + done, part.bytes, part.size) == 0;
        done += part.size;
    }
    return is_same;
}

static bool freeze_block(block_store *store, stored_block **place, const live_table *live,
                         size_t block) {
    stored_block *leaf = place ? block_take(store, size_of_block(live, block)) : NULL;
    if (!leaf) {
        return false;
    }
    for (size_t done = 0; done < leaf->size;) {
        piece part = piece_of(live, block, done, leaf->size);
        memcpy((char *)block_contents(leaf) + done, part.bytes, part.size);
        done += part.size;
    }
    release(store, *place, LEAF);
    *place = leaf;
    return true;
}

/* A table grows and shrinks without marks, so from this block on they say nothing. */
static size_t first_resized_block(const frozen_table *base, const live_table *live) {
    if (base->block_size != live->block_size) {
        return 0;
    }
    return base->size != live->size ? smaller(base->size, live->size) / live->block_size : SIZE_MAX;
}

static size_t next_suspect(const live_table *live, size_t block, size_t first_resized) {
    return live->marks && block < first_resized
               ? smaller(marks_next(live->marks, block, DIRTY_FOR_SNAPSHOTS), first_resized)
               : block;
}

bool frozen_make(block_store *store, frozen_table *made, const frozen_table *base,
                 live_table live) {
    *made = (frozen_table){.size = live.size, .block_size = live.block_size};
    size_t count = parts_for(live.size, live.block_size);
    if (count == 0) {
        return true;
    }
    made->root = retain(base->root);
    size_t first_resized = first_resized_block(base, &live);
    if (first_resized != SIZE_MAX && !own_place(store, made, count - 1, count)) {
        return false;
    }
    for (size_t block = 0; (block = next_suspect(&live, block, first_resized)) < count; block++) {
        if (!leaf_matches(leaf_at(made, block), &live, block) &&
            !freeze_block(store, own_place(store, made, block, count), &live, block)) {
            return false;
        }
    }
    return true;
}

static void mark_branch(const stored_block *first, const stored_block *second, uint8_t *marks,
                        size_t count) {
    for (size_t i = 0; first != second && i < count; i++) {
        marks[i] |= child_at(first, i) != child_at(second, i) ? DIRTY_FOR_SNAPSHOTS : 0;
    }
}

void frozen_mark_differences(const frozen_table *target, const frozen_table *base,
                             live_table live) {
    size_t count = parts_for(live.size > target->size ? live.size : target->size, live.block_size);
    uint8_t *marks = live.marks->items;
    for (size_t block = first_resized_block(base, &live); block < count; block++) {
        marks[block] |= DIRTY_FOR_SNAPSHOTS;
    }
    for (size_t block = 0; target->root != base->root && block < count; block += BRANCH_LEAVES) {
        mark_branch(child_at(target->root, block / BRANCH_LEAVES),
                    child_at(base->root, block / BRANCH_LEAVES), marks + block,
                    smaller(count - block, BRANCH_LEAVES));
    }
}

void frozen_thaw_block(const frozen_table *table, size_t block, live_table live) {
    const stored_block *leaf = leaf_at(table, block);
    for (size_t done = 0; leaf && done < leaf->size;) {
        piece part = piece_of(&live, block, done, leaf->size);
        memcpy(part.bytes, (const char *)block_contents(leaf) + done, part.size);
        done += part.size;
    }
}

void frozen_thaw(const frozen_table *table, live_table live) {
    for (size_t block = 0; block < parts_for(table->size, table->block_size); block++) {
        frozen_thaw_block(table, block, live);
    }
}

const void *frozen_item(const frozen_table *table, size_t index) {
    const stored_block *leaf = leaf_at(table, index >> DIRTY_BLOCK_SHIFT);
    size_t offset = index % DIRTY_BLOCK_ITEMS * (table->block_size >> DIRTY_BLOCK_SHIFT);
    return leaf && offset < leaf->size ? (const char *)block_contents(leaf) + offset : NULL;
}

uint64_t frozen_hash(const frozen_table *table) {
    uint64_t hash = 0;
    const stored_block *leaf = NULL;
    for (size_t block = 0; (leaf = leaf_at(table, block)) != NULL; block++) {
        hash = hash_bytes(block_contents(leaf), leaf->size, hash);
    }
    return hash;
}

static size_t bytes_apart(const stored_block *node, const stored_block *other, level height) {
    if (!node || node == other) {
        return 0;
    }
    size_t bytes = block_footprint(node);
    for (size_t i = 0; height > LEAF && i < child_count(node); i++) {
        bytes += bytes_apart(children(node)[i], child_at(other, i), height - 1);
    }
    return bytes;
}

size_t frozen_bytes_apart(const frozen_table *table, const frozen_table *other) {
    return bytes_apart(table->root, other->root, ROOT);
}
