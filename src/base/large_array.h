/* An array that grows to many megabytes an item at a time. Moving one within the heap copies it
 * into pages that each cost a fault, which is most of what it costs to fill it. So where the host
 * has no allocator, a large one is mapped by itself, and grows with no copy.
 *
 * Its `room` is an ARRAY's `capacity`, under a name that keeps the two sets of macros apart. */
#ifndef INSTAR_BASE_LARGE_ARRAY_H
#define INSTAR_BASE_LARGE_ARRAY_H

#include "base/array.h"

#define LARGE_ARRAY(type)                                                                          \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, room;                                                                        \
    }

/* Makes room for `total` items in all. */
#define LARGE_ARRAY_RESERVE(allocator, array, total)                                               \
    ((total) <= (array)->room || large_array_grow((allocator), &(array)->items, &(array)->room,    \
                                                  (total), ARRAY_ITEM_SIZE(array)))

#define LARGE_ARRAY_FREE(allocator, array)                                                         \
    (large_array_free((allocator), (array)->items, (array)->room * ARRAY_ITEM_SIZE(array)),        \
     (array)->items = NULL, (array)->count = (array)->room = 0)

/* `items` is the address of the array's pointer. */
bool large_array_grow(const instar_allocator *allocator, void *items, size_t *room, size_t total,
                      size_t item_size);
void large_array_free(const instar_allocator *allocator, void *block, size_t size);

#endif
