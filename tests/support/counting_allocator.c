#include "support/counting_allocator.h"

#include <malloc.h>
#include <stdlib.h>

static void *reallocate(void *user, void *block, size_t size) {
    counting_allocator *counter = user;
    if (size == 0) {
        counter->live_blocks -= block != NULL;
        counter->live_bytes -= malloc_usable_size(block);
        free(block);
        return NULL;
    }
    if (counter->before_request) {
        counter->before_request(counter->user);
    }
    counter->requests++;
    bool is_past = counter->fail_at != 0 && counter->requests > counter->fail_at;
    if (counter->requests == counter->fail_at || (is_past && counter->keep_failing)) {
        return NULL;
    }
    counter->live_blocks += block == NULL;
    counter->live_bytes -= malloc_usable_size(block);
    void *resized = realloc(block, size);
    counter->live_bytes += malloc_usable_size(resized);
    return resized;
}

instar_allocator counting_allocator_interface(counting_allocator *counter) {
    return (instar_allocator){reallocate, counter};
}

void counting_allocator_fail_nth(counting_allocator *counter, size_t nth) {
    counter->fail_at = counter->requests + nth;
}

bool counting_allocator_recover(counting_allocator *counter) {
    bool has_failed = counter->fail_at != 0 && counter->requests >= counter->fail_at;
    counter->fail_at = 0;
    return has_failed;
}
