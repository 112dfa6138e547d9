/* The in-process network. Each end has a heap of what is on its way to it. */
#include "base/array.h"
#include "base/hash.h"
#include "core/errors.h"

#include <instar/transport.h>

#include <math.h>

typedef struct parcel {
    double due;
    uint64_t number; /* breaks ties */
    instar_arrival arrival;
} parcel;

typedef struct link_end {
    instar_link *link;
    uint32_t peer; /* zero for the server's */
    bool is_open;
    ARRAY(parcel) heap;
    void *lent; /* the bytes of the latest arrival */
} link_end;

struct instar_link {
    instar_allocator allocator;
    instar_link_conditions conditions;
    uint64_t random, parcels_made;
    double now;
    link_end server;
    ARRAY(link_end *) clients;
};

static double draw(instar_link *link) {
    return (double)(hash_mix(++link->random) >> 11) * 0x1p-53;
}

static bool is_before(const parcel *first, const parcel *second) {
    return first->due != second->due ? first->due < second->due : first->number < second->number;
}

static bool post(link_end *end, double seconds, instar_arrival arrival) {
    instar_link *link = end->link;
    parcel added = {link->now + seconds, ++link->parcels_made, arrival};
    if (!ARRAY_PUSH(&link->allocator, &end->heap, added)) {
        return false;
    }
    parcel *heap = end->heap.items;
    size_t place = end->heap.count - 1;
    for (; place > 0 && is_before(&added, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = added;
    return true;
}

static instar_arrival take_first(link_end *end) {
    parcel *heap = end->heap.items;
    instar_arrival first = heap[0].arrival;
    parcel last = heap[--end->heap.count];
    size_t place = 0;
    for (size_t child; (child = place * 2 + 1) < end->heap.count; place = child) {
        child += child + 1 < end->heap.count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &last)) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

static bool receive(void *user, instar_arrival *arrival) {
    link_end *end = user;
    memory_free(&end->link->allocator, end->lent);
    end->lent = NULL;
    if (end->heap.count == 0 || end->heap.items[0].due > end->link->now) {
        return false;
    }
    *arrival = take_first(end);
    end->lent = (void *)arrival->bytes;
    return true;
}

/* NULL unless the connection is open. `*peer` becomes the number that both ends know it by. */
static link_end *other_end(link_end *end, uint32_t *peer) {
    instar_link *link = end->link;
    *peer = end->peer != 0 ? end->peer : *peer;
    link_end *client = *peer - 1 < link->clients.count ? link->clients.items[*peer - 1] : NULL;
    if (!client || !client->is_open) {
        return NULL;
    }
    return end == client ? &link->server : client;
}

static void send(void *user, uint32_t peer, const void *bytes, size_t size) {
    link_end *other = other_end(user, &peer);
    instar_link *link = ((link_end *)user)->link;
    if (!other || draw(link) < link->conditions.loss) {
        return;
    }
    for (int copies = draw(link) < link->conditions.duplication ? 2 : 1; copies > 0; copies--) {
        void *copy = memory_duplicate(&link->allocator, bytes, size);
        double seconds = link->conditions.delay + link->conditions.jitter * draw(link);
        instar_arrival arrival = {.kind = INSTAR_ARRIVAL_PACKET,
                                  .peer = peer,
                                  .bytes = copy,
                                  .size = size,
                                  .reason = NULL};
        if (copy && !post(other, seconds, arrival)) {
            memory_free(&link->allocator, copy);
        }
    }
}

static void disconnect(void *user, uint32_t peer) {
    link_end *other = other_end(user, &peer);
    if (other) {
        instar_link *link = other->link;
        link->clients.items[peer - 1]->is_open = false;
        post(other, link->conditions.delay + link->conditions.jitter,
             (instar_arrival){.kind = INSTAR_ARRIVAL_DISCONNECTED, .peer = peer});
    }
}

static void empty(link_end *end) {
    const instar_allocator *allocator = &end->link->allocator;
    for (size_t i = 0; i < end->heap.count; i++) {
        memory_free(allocator, (void *)end->heap.items[i].arrival.bytes);
    }
    ARRAY_FREE(allocator, &end->heap);
    memory_free(allocator, end->lent);
    end->lent = NULL;
}

static void close_end(void *user) {
    link_end *end = user;
    end->is_open = false;
    empty(end);
}

static instar_transport open_end(link_end *end) {
    end->is_open = true;
    return (instar_transport){.receive = receive,
                              .send = send,
                              .disconnect = disconnect,
                              .destroy = close_end,
                              .user = end};
}

instar_link *instar_link_create(const instar_link_desc *desc) {
    static const instar_link_desc defaults = {0};
    desc = desc ? desc : &defaults;
    reason why;
    if (!CHECK_RESERVED(desc, &why) || !CHECK_RESERVED(&desc->conditions, &why)) {
        return NULL;
    }
    instar_link *link = memory_allocate_zeroed(&desc->allocator, 1, sizeof *link);
    if (link) {
        link->allocator = desc->allocator;
        link->random = hash_mix(desc->seed);
        link->server.link = link;
        instar_link_set_conditions(link, desc->conditions);
    }
    return link;
}

void instar_link_destroy(instar_link *link) {
    if (!link) {
        return;
    }
    instar_allocator allocator = link->allocator;
    for (size_t i = 0; i < link->clients.count; i++) {
        empty(link->clients.items[i]);
        memory_free(&allocator, link->clients.items[i]);
    }
    empty(&link->server);
    ARRAY_FREE(&allocator, &link->clients);
    memory_free(&allocator, link);
}

void instar_link_set_conditions(instar_link *link, instar_link_conditions conditions) {
    if (link) {
        conditions.delay = fmax(conditions.delay, 0);
        conditions.jitter = fmax(conditions.jitter, 0);
        link->conditions = conditions;
    }
}

void instar_link_advance(instar_link *link, double seconds) {
    if (link && seconds > 0) {
        link->now += seconds;
    }
}

instar_transport instar_link_listen(instar_link *link) {
    return link && !link->server.is_open ? open_end(&link->server) : (instar_transport){0};
}

instar_transport instar_link_connect(instar_link *link) {
    link_end *end = link ? memory_allocate_zeroed(&link->allocator, 1, sizeof *end) : NULL;
    if (!end) {
        return (instar_transport){0};
    }
    *end = (link_end){.link = link, .peer = (uint32_t)link->clients.count + 1};
    instar_arrival connected = {.kind = INSTAR_ARRIVAL_CONNECTED, .peer = end->peer};
    if (!ARRAY_RESERVE(&link->allocator, &link->clients, end->peer) || !post(end, 0, connected) ||
        !post(&link->server, 0, connected)) {
        empty(end);
        memory_free(&link->allocator, end);
        return (instar_transport){0};
    }
    link->clients.items[link->clients.count++] = end;
    return open_end(end);
}
