#include "sim/timer_queue.h"

#include "base/hash.h"

static timer_entry *entry_at(const timer_queue *queue, uint32_t number) {
    return &queue->entries.items[number - 1];
}

static uint32_t number_of(const timer_queue *queue, const timer *queued) {
    return (uint32_t)((const timer_entry *)queued - queue->entries.items) + 1;
}

static uint64_t method_hash(instar_component component, instar_string method) {
    return hash_combine(component.id, method.id);
}

static bool fires_before(const timer_queue *queue, uint32_t first_number, uint32_t second_number) {
    const timer *first = &entry_at(queue, first_number)->timer;
    const timer *second = &entry_at(queue, second_number)->timer;
    return first->due != second->due ? first->due < second->due : first->id < second->id;
}

static void put(timer_queue *queue, uint32_t position, uint32_t number) {
    queue->heap.items[position] = number;
    entry_at(queue, number)->position = position;
}

/* Fills the hole at `position` with an entry, which rises or sinks to where it belongs. */
static void settle(timer_queue *queue, uint32_t position, uint32_t number) {
    const uint32_t *heap = queue->heap.items;
    while (position > 0 && fires_before(queue, number, heap[(position - 1) / 2])) {
        put(queue, position, heap[(position - 1) / 2]);
        position = (position - 1) / 2;
    }
    for (uint32_t child; (child = position * 2 + 1) < queue->heap.count; position = child) {
        child += child + 1 < queue->heap.count && fires_before(queue, heap[child + 1], heap[child]);
        if (!fires_before(queue, heap[child], number)) {
            break;
        }
        put(queue, position, heap[child]);
    }
    put(queue, position, number);
}

bool timer_queue_reserve(const instar_allocator *allocator, timer_queue *queue, size_t total) {
    return total == 0 || (ARRAY_RESERVE(allocator, &queue->entries, total) &&
                          ARRAY_RESERVE(allocator, &queue->heap, total) &&
                          marks_reserve(allocator, &queue->dirty, total) &&
                          hash_index_reserve(allocator, &queue->by_id, total) &&
                          hash_index_reserve(allocator, &queue->by_method, total));
}

static void clear_index(hash_index *index) {
    if (index->count > 0) {
        memset(index->entries, 0, index->capacity * sizeof *index->entries);
        index->count = 0;
    }
}

void timer_queue_clear(timer_queue *queue) {
    clear_index(&queue->by_id);
    clear_index(&queue->by_method);
    queue->entries.count = 0;
    queue->heap.count = 0;
    queue->first_free = 0;
}

void timer_queue_free(const instar_allocator *allocator, timer_queue *queue) {
    ARRAY_FREE(allocator, &queue->entries);
    ARRAY_FREE(allocator, &queue->dirty);
    ARRAY_FREE(allocator, &queue->heap);
    hash_index_free(allocator, &queue->by_id);
    hash_index_free(allocator, &queue->by_method);
}

static void join_chain(timer_queue *queue, uint32_t number) {
    timer_entry *entry = entry_at(queue, number);
    const timer *first =
        timer_queue_find_method(queue, entry->timer.component, entry->timer.method);
    if (!first) {
        hash_index_insert(&queue->by_method,
                          method_hash(entry->timer.component, entry->timer.method), number);
        return;
    }
    entry->previous = number_of(queue, first);
    entry->next = entry_at(queue, entry->previous)->next;
    entry_at(queue, entry->previous)->next = number;
    if (entry->next != 0) {
        entry_at(queue, entry->next)->previous = number;
    }
}

static void leave_chain(timer_queue *queue, uint32_t number) {
    const timer_entry *entry = entry_at(queue, number);
    if (entry->next != 0) {
        entry_at(queue, entry->next)->previous = entry->previous;
    }
    if (entry->previous != 0) {
        entry_at(queue, entry->previous)->next = entry->next;
        return;
    }
    uint64_t hash = method_hash(entry->timer.component, entry->timer.method);
    hash_index_remove(&queue->by_method, hash, number);
    if (entry->next != 0) {
        hash_index_insert(&queue->by_method, hash, entry->next);
    }
}

void timer_queue_insert(timer_queue *queue, timer added) {
    uint32_t number = queue->first_free;
    if (number != 0) {
        queue->first_free = entry_at(queue, number)->position;
    } else {
        number = (uint32_t)++queue->entries.count;
    }
    marks_set(&queue->dirty, number - 1);
    *entry_at(queue, number) = (timer_entry){.timer = added};
    hash_index_insert(&queue->by_id, hash_mix(added.id), number);
    join_chain(queue, number);
    settle(queue, (uint32_t)queue->heap.count++, number);
}

void timer_queue_remove(timer_queue *queue, const timer *queued) {
    uint32_t number = number_of(queue, queued);
    timer_entry *entry = entry_at(queue, number);
    uint32_t last = queue->heap.items[--queue->heap.count];
    if (last != number) {
        settle(queue, entry->position, last);
    }
    hash_index_remove(&queue->by_id, hash_mix(queued->id), number);
    leave_chain(queue, number);
    marks_set(&queue->dirty, number - 1);
    *entry = (timer_entry){.position = queue->first_free};
    queue->first_free = number;
}

void timer_queue_reschedule(timer_queue *queue, const timer *queued, uint64_t due) {
    uint32_t number = number_of(queue, queued);
    marks_set(&queue->dirty, number - 1);
    entry_at(queue, number)->timer.due = due;
    settle(queue, entry_at(queue, number)->position, number);
}

const timer *timer_queue_find(const timer_queue *queue, uint64_t id) {
    hash_probe probe = hash_index_probe(&queue->by_id, hash_mix(id));
    for (uint32_t number; (number = hash_index_next(&queue->by_id, &probe)) != 0;) {
        if (entry_at(queue, number)->timer.id == id) {
            return &entry_at(queue, number)->timer;
        }
    }
    return NULL;
}

const timer *timer_queue_find_method(const timer_queue *queue, instar_component component,
                                     instar_string method) {
    hash_probe probe = hash_index_probe(&queue->by_method, method_hash(component, method));
    for (uint32_t number; (number = hash_index_next(&queue->by_method, &probe)) != 0;) {
        const timer *found = &entry_at(queue, number)->timer;
        if (found->component.id == component.id && found->method.id == method.id) {
            return found;
        }
    }
    return NULL;
}

const timer *timer_queue_next(const timer_queue *queue, const timer *after) {
    for (size_t i = after ? number_of(queue, after) : 0; i < queue->entries.count; i++) {
        if (queue->entries.items[i].timer.id != 0) {
            return &queue->entries.items[i].timer;
        }
    }
    return NULL;
}
