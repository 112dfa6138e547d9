#include "luau/syntax_tree.h"

#include "base/memory.h"

#include <stdalign.h>

enum {
    BLOCK_SIZE = 32 * 1024,
};

typedef struct tree_block {
    struct tree_block *next;
    alignas(expression) char bytes[];
} tree_block;

void *syntax_tree_allocate(syntax_tree *tree, size_t size) {
    size = align_up(size, alignof(expression));
    if (size > tree->unused_size) {
        size_t capacity = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        tree_block *block = memory_allocate_zeroed(tree->allocator, 1, sizeof *block + capacity);
        if (!block) {
            return NULL;
        }
        block->next = tree->blocks;
        tree->blocks = block;
        tree->unused = block->bytes;
        tree->unused_size = capacity;
    }
    void *memory = tree->unused;
    tree->unused += size;
    tree->unused_size -= size;
    return memory;
}

void syntax_tree_free(syntax_tree *tree) {
    while (tree->blocks) {
        tree_block *block = tree->blocks;
        tree->blocks = block->next;
        memory_free(tree->allocator, block);
    }
}

const expression *expression_ungrouped(const expression *node) {
    while (node->kind == EXPRESSION_GROUP) {
        node = node->left;
    }
    return node;
}

bool expression_has_many_values(const expression *node) {
    return node->kind == EXPRESSION_CALL || node->kind == EXPRESSION_VARARGS;
}
