/* An allocator that counts its blocks and can be told to run out. */
#ifndef INSTAR_TESTS_COUNTING_ALLOCATOR_H
#define INSTAR_TESTS_COUNTING_ALLOCATOR_H

#include <instar/base.h>

typedef struct counting_allocator {
    size_t live_blocks, live_bytes;
    size_t requests;
    size_t fail_at;                     /* the number of the request that fails; zero for none */
    bool keep_failing;                  /* every later request fails too */
    void (*before_request)(void *user); /* optional; it may make that request fail */
    void *user;
} counting_allocator;

instar_allocator counting_allocator_interface(counting_allocator *counter);

/* Makes the `nth` request from now fail, counting from one. */
void counting_allocator_fail_nth(counting_allocator *counter, size_t nth);

/* Stops failing, and says whether a request had failed. */
bool counting_allocator_recover(counting_allocator *counter);

#endif
