/* A transport around a transport, which lets through only the peers that hold the join key.
 *
 * Anyone can send a hello again that they once saw, so a server believes a peer only when a sealed
 * packet of its opens. After that, a packet that does not open is ignored. */
#include "core/engine.h"
#include "net/secure_session.h"
#include "net/transport_calls.h"

enum {
    MOST_PEERS = 4096,
};

static const double repeat_seconds = 0.1;
static const double longest_handshake_seconds = 10;

typedef enum peer_stage {
    STAGE_UNKEYED, /* no greeting has been heard */
    STAGE_KEYED,   /* no sealed packet has */
    STAGE_CONFIRMED,
} peer_stage;

typedef struct secure_peer {
    uint32_t number;
    peer_stage stage;
    double connected_at, spoke_at;
    secure_session session;
} secure_peer;

typedef struct secure_transport {
    instar_allocator allocator;
    instar_transport inner;
    instar_side side;
    instar_join_key key;
    double now;
    /* In order of number. They never move, which would leave their keys behind in freed memory. */
    ARRAY(secure_peer *) peers;
    instar_arrival waiting; /* the packet that has just confirmed a peer, if its size is not zero */
    uint8_t plain[INSTAR_MAX_PACKET_BYTES];
} secure_transport;

static size_t place_of(const secure_transport *secure, uint32_t number) {
    size_t low = 0;
    for (size_t high = secure->peers.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (secure->peers.items[middle]->number < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static secure_peer *find_peer(const secure_transport *secure, uint32_t number) {
    size_t place = place_of(secure, number);
    return place < secure->peers.count && secure->peers.items[place]->number == number
               ? secure->peers.items[place]
               : NULL;
}

static void forget_peer(secure_transport *secure, uint32_t number) {
    secure_peer *peer = find_peer(secure, number);
    if (peer) {
        for (size_t place = place_of(secure, number) + 1; place < secure->peers.count; place++) {
            secure->peers.items[place - 1] = secure->peers.items[place];
        }
        secure->peers.count--;
        sodium_memzero(peer, sizeof *peer);
        memory_free(&secure->allocator, peer);
    }
}

static void disconnect(void *user, uint32_t number) {
    secure_transport *secure = user;
    forget_peer(secure, number);
    secure->waiting.size = secure->waiting.peer == number ? 0 : secure->waiting.size;
    secure->inner.disconnect(secure->inner.user, number);
}

static void send_sealed(secure_transport *secure, secure_peer *peer, const void *bytes,
                        size_t size) {
    uint8_t packet[INSTAR_MAX_PACKET_BYTES + INSTAR_SEALING_BYTES];
    secure_seal(&peer->session, bytes, size, packet);
    secure->inner.send(secure->inner.user, peer->number, packet, size + INSTAR_SEALING_BYTES);
}

/* Sends this side's latest step of the handshake. The last, on each side, is an empty packet. */
static void speak(secure_transport *secure, secure_peer *peer) {
    peer_stage greeting_stage = secure->side == INSTAR_SIDE_CLIENT ? STAGE_UNKEYED : STAGE_KEYED;
    peer->spoke_at = secure->now;
    if (peer->stage == greeting_stage) {
        secure->inner.send(secure->inner.user, peer->number, peer->session.greeting,
                           GREETING_BYTES);
    } else {
        send_sealed(secure, peer, "", 0);
    }
}

static bool is_announced(const secure_transport *secure, const secure_peer *peer) {
    return peer->stage >= (secure->side == INSTAR_SIDE_CLIENT ? STAGE_KEYED : STAGE_CONFIRMED);
}

/* Only a client hears of a peer that never connected. */
static bool give_up(secure_transport *secure, instar_arrival *arrival, const char *cause) {
    disconnect(secure, arrival->peer);
    *arrival = (instar_arrival){
        .kind = INSTAR_ARRIVAL_DISCONNECTED, .peer = arrival->peer, .reason = cause};
    return secure->side == INSTAR_SIDE_CLIENT;
}

/* Each of the next five says whether `arrival`, which it may have changed, is to be passed on. */

static bool take_connection(secure_transport *secure, instar_arrival *arrival) {
    if (find_peer(secure, arrival->peer)) {
        return false;
    }
    secure_peer *peer =
        secure->peers.count < MOST_PEERS &&
                ARRAY_RESERVE(&secure->allocator, &secure->peers, secure->peers.count + 1)
            ? memory_allocate(&secure->allocator, sizeof *peer)
            : NULL;
    if (!peer) {
        return give_up(secure, arrival, "out of memory");
    }
    size_t place = place_of(secure, arrival->peer);
    for (size_t later = secure->peers.count++; later > place; later--) {
        secure->peers.items[later] = secure->peers.items[later - 1];
    }
    secure->peers.items[place] = peer;
    *peer = (secure_peer){.number = arrival->peer, .connected_at = secure->now};
    if (secure->side == INSTAR_SIDE_CLIENT) {
        secure_say_hello(&peer->session, &secure->key);
        speak(secure, peer);
    }
    return false;
}

static bool take_hello(secure_transport *secure, secure_peer *peer, instar_arrival *arrival) {
    if (!secure_take_hello(&peer->session, &secure->key, arrival->bytes, arrival->size)) {
        secure->inner.send(secure->inner.user, peer->number, &(uint8_t){SECURE_REFUSAL}, 1);
        return give_up(secure, arrival, NULL);
    }
    peer->stage = STAGE_KEYED;
    speak(secure, peer);
    return false;
}

static bool take_answer(secure_transport *secure, secure_peer *peer, instar_arrival *arrival) {
    if (!secure_take_answer(&peer->session, &secure->key, arrival->bytes, arrival->size)) {
        return give_up(secure, arrival, "the server does not have this join key");
    }
    peer->stage = STAGE_KEYED;
    speak(secure, peer);
    *arrival = (instar_arrival){.kind = INSTAR_ARRIVAL_CONNECTED, .peer = peer->number};
    return true;
}

static bool take_sealed(secure_transport *secure, secure_peer *peer, instar_arrival *arrival) {
    bool is_server = secure->side == INSTAR_SIDE_SERVER;
    if (!secure_open(&peer->session, arrival->bytes, arrival->size, secure->plain)) {
        if (is_server && peer->stage == STAGE_KEYED && arrival->size == GREETING_BYTES) {
            speak(secure, peer); /* the answer was lost */
        }
        return false;
    }
    bool was_announced = is_announced(secure, peer);
    peer->stage = STAGE_CONFIRMED;
    arrival->bytes = secure->plain;
    arrival->size -= INSTAR_SEALING_BYTES;
    if (is_server && arrival->size == 0) {
        speak(secure, peer);
    }
    if (was_announced) {
        return arrival->size > 0;
    }
    secure->waiting = *arrival;
    *arrival = (instar_arrival){.kind = INSTAR_ARRIVAL_CONNECTED, .peer = peer->number};
    return true;
}

static bool take(secure_transport *secure, instar_arrival *arrival) {
    if (arrival->kind == INSTAR_ARRIVAL_CONNECTED) {
        return take_connection(secure, arrival);
    }
    secure_peer *peer = find_peer(secure, arrival->peer);
    if (arrival->kind == INSTAR_ARRIVAL_DISCONNECTED) {
        bool is_news = secure->side == INSTAR_SIDE_CLIENT || (peer && is_announced(secure, peer));
        forget_peer(secure, arrival->peer);
        return is_news;
    }
    if (peer && peer->stage == STAGE_UNKEYED) {
        return secure->side == INSTAR_SIDE_SERVER ? take_hello(secure, peer, arrival)
                                                  : take_answer(secure, peer, arrival);
    }
    return peer && take_sealed(secure, peer, arrival);
}

static bool receive(void *user, instar_arrival *arrival) {
    secure_transport *secure = user;
    if (secure->waiting.size > 0) {
        *arrival = secure->waiting;
        secure->waiting.size = 0;
        return true;
    }
    while (secure->inner.receive(secure->inner.user, arrival)) {
        if (take(secure, arrival)) {
            return true;
        }
    }
    return false;
}

static void send_packet(void *user, uint32_t number, const void *bytes, size_t size) {
    secure_transport *secure = user;
    secure_peer *peer = find_peer(secure, number);
    if (peer && is_announced(secure, peer) && size > 0 && size <= INSTAR_MAX_PACKET_BYTES) {
        send_sealed(secure, peer, bytes, size);
    }
}

static void begin(void *user, double seconds) {
    secure_transport *secure = user;
    secure->now += seconds;
    transport_begin(&secure->inner, seconds);
    for (size_t i = secure->peers.count; i-- > 0;) {
        secure_peer *peer = secure->peers.items[i];
        if (peer->stage == STAGE_CONFIRMED) {
            continue;
        }
        if (secure->side == INSTAR_SIDE_CLIENT && secure->now - peer->spoke_at >= repeat_seconds) {
            speak(secure, peer);
        } else if (secure->side == INSTAR_SIDE_SERVER &&
                   secure->now - peer->connected_at > longest_handshake_seconds) {
            disconnect(secure, peer->number);
        }
    }
}

static void flush(void *user) {
    transport_flush(&((const secure_transport *)user)->inner);
}

static void destroy(void *user) {
    secure_transport *secure = user;
    instar_allocator allocator = secure->allocator;
    transport_destroy(&secure->inner);
    while (secure->peers.count > 0) {
        forget_peer(secure, secure->peers.items[secure->peers.count - 1]->number);
    }
    ARRAY_FREE(&allocator, &secure->peers);
    sodium_memzero(secure, sizeof *secure);
    memory_free(&allocator, secure);
}

static secure_transport *create(instar_engine *engine, const instar_transport *inner,
                                instar_side side, const instar_join_key *key) {
    static const char action[] = "give a transport a key";
    if (!engine_check_pointer(engine, key, action, "key")) {
        return NULL;
    }
    const char *problem = !transport_is_complete(inner)
                              ? "it needs `receive`, `send` and `disconnect`"
                          : (unsigned)side > INSTAR_SIDE_CLIENT           ? "there is no such side"
                          : sodium_is_zero(key->bytes, sizeof key->bytes) ? "the key is all zeroes"
                          : sodium_init() < 0 ? "libsodium did not start"
                                              : NULL;
    if (problem) {
        engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: %s", action, problem);
        return NULL;
    }
    secure_transport *secure = memory_allocate(&engine->allocator, sizeof *secure);
    if (!secure) {
        engine_out_of_memory(engine, action);
        return NULL;
    }
    *secure = (secure_transport){
        .allocator = engine->allocator, .inner = *inner, .side = side, .key = *key};
    return secure;
}

instar_transport instar_transport_with_key(instar_engine *engine, instar_transport inner,
                                           instar_side side, const instar_join_key *key) {
    secure_transport *secure = create(engine, &inner, side, key);
    if (!secure) {
        transport_destroy(&inner);
        return (instar_transport){0};
    }
    return (instar_transport){.begin = begin,
                              .receive = receive,
                              .send = send_packet,
                              .disconnect = disconnect,
                              .flush = flush,
                              .destroy = destroy,
                              .user = secure};
}
