/* Timers in the order that they fall due: a binary heap, with an index by id and one by component
 * and method. Where a timer sits in these is no part of the state. */
#ifndef INSTAR_SIM_TIMER_QUEUE_H
#define INSTAR_SIM_TIMER_QUEUE_H

#include "base/array.h"
#include "base/hash_index.h"
#include "core/marks.h"

typedef struct timer {
    uint64_t id;     /* breaks ties, so that timers fire in the order that they were set */
    uint64_t due;    /* a tick */
    uint64_t period; /* in ticks; zero if it fires once */
    instar_component component;
    instar_string method;
} timer;

typedef struct timer_entry {
    timer timer;             /* first, so that a pointer to it leads back here; id zero if free */
    uint32_t position;       /* in the heap; in a free entry, the next free one */
    uint32_t previous, next; /* with the same component and method */
} timer_entry;

/* A zeroed one is empty. Entries are numbered from one, and zero is none. */
typedef struct timer_queue {
    ARRAY(timer_entry) entries;
    dirty_marks dirty; /* of the entries, and only for their `timer` */
    ARRAY(uint32_t) heap;
    hash_index by_id;
    hash_index by_method; /* the first of each chain */
    uint32_t first_free;
} timer_queue;

/* Makes room for `total` timers in all. Pointers to timers are valid until this is called. */
bool timer_queue_reserve(const instar_allocator *allocator, timer_queue *queue, size_t total);
void timer_queue_clear(timer_queue *queue);
void timer_queue_free(const instar_allocator *allocator, timer_queue *queue);

/* Needs reserved room. */
void timer_queue_insert(timer_queue *queue, timer added);
void timer_queue_remove(timer_queue *queue, const timer *queued);
void timer_queue_reschedule(timer_queue *queue, const timer *queued, uint64_t due);

/* These give NULL if there is none. */
const timer *timer_queue_find(const timer_queue *queue, uint64_t id);
const timer *timer_queue_find_method(const timer_queue *queue, instar_component component,
                                     instar_string method);

static inline const timer *timer_queue_first(const timer_queue *queue) {
    return queue->heap.count > 0 ? &queue->entries.items[queue->heap.items[0] - 1].timer : NULL;
}

/* Walks the timers in no particular order: pass NULL for the first. Any may be removed meanwhile.
 */
const timer *timer_queue_next(const timer_queue *queue, const timer *after);

#endif
