/* Growable arrays. Reserving can fail and changes no item; pushing after it cannot fail. */
#ifndef INSTAR_BASE_ARRAY_H
#define INSTAR_BASE_ARRAY_H

#include "base/memory.h"

#include <string.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers */
#define ARRAY_ITEM_SIZE(array) sizeof(*(array)->items)

/* Makes room for `total` items in all. */
#define ARRAY_RESERVE(allocator, array, total)                                                     \
    ((total) <= (array)->capacity || array_grow((allocator), &(array)->items, &(array)->capacity,  \
                                                (total), ARRAY_ITEM_SIZE(array)))

/* Appends zeroed items until there are at least `total`. */
#define ARRAY_EXTEND(allocator, array, total)                                                      \
    ((total) <= (array)->count || (ARRAY_RESERVE((allocator), (array), (total)) &&                 \
                                   (memset((array)->items + (array)->count, 0,                     \
                                           ((total) - (array)->count) * ARRAY_ITEM_SIZE(array)),   \
                                    (array)->count = (total), true)))

/* False if there was no memory. */
#define ARRAY_PUSH(allocator, array, item)                                                         \
    (ARRAY_RESERVE((allocator), (array), (array)->count + 1) &&                                    \
     ((array)->items[(array)->count++] = (item), true))

/* Removes the first items of an array that has some. */
#define ARRAY_DROP_FIRST(array, dropped)                                                           \
    ((array)->count -= (dropped),                                                                  \
     memmove((array)->items, (array)->items + (dropped), (array)->count * ARRAY_ITEM_SIZE(array)))

#define ARRAY_FREE(allocator, array)                                                               \
    (memory_free((allocator), (array)->items), (array)->items = NULL,                              \
     (array)->count = (array)->capacity = 0)

/* `items` is the address of the array's pointer. */
bool array_grow(const instar_allocator *allocator, void *items, size_t *capacity, size_t total,
                size_t item_size);

/* NULL if there is no memory, and then the block stays as it was. */
typedef void *array_enlarger(const instar_allocator *allocator, void *block, size_t old_size,
                             size_t size);

/* For an array whose block may lie outside the heap. */
bool array_grow_with(array_enlarger *enlarge, const instar_allocator *allocator, void *items,
                     size_t *capacity, size_t total, size_t item_size);

#endif
