/* What anyone can send to a keyed transport. The input stands between a server and a client that
 * both hold the key: it makes up packets, and delivers theirs in any order, changed or not. Neither
 * side may pass on anything but what the other has said, and that once.
 *
 * Each step is a byte, whose lowest bit picks the side and whose others pick a `step_kind`. */
#include "checks.h"
#include "target.h"

#include "base/array.h"
#include "base/bytes.h"

#include <instar/instar.h>
#include <instar/join_key.h>

enum {
    LARGEST = INSTAR_MAX_PACKET_BYTES + INSTAR_SEALING_BYTES,
    PACKETS_KEPT = 16,
    MOST_STEPS = 200,
    PEERS = 3,
};

typedef enum step_kind {
    STEP_CONNECT,    /* a peer */
    STEP_DISCONNECT, /* a peer */
    STEP_FORGE,      /* a peer, a size in two bytes, and the packet */
    STEP_DELIVER,    /* a peer, and how many of the other side's packets to go back */
    STEP_CORRUPT,    /* the same, a place, and the bits to flip there */
    STEP_SAY,        /* a peer */
    STEP_WAIT,       /* tenths of a second */
    STEP_KIND_COUNT,
} step_kind;

typedef struct packet {
    uint8_t bytes[LARGEST];
    size_t size;
} packet;

typedef struct side {
    instar_transport keyed;
    instar_arrival next;
    bool has_next;
    packet sent[PACKETS_KEPT];
    size_t sent_count;
    bool is_connected[PEERS];
    bool is_unheard[MOST_STEPS]; /* what it said in each step, which is that step's number */
} side;

static bool wire_receive(void *user, instar_arrival *arrival) {
    side *end = user;
    bool has_next = end->has_next;
    *arrival = end->next;
    end->has_next = false;
    return has_next;
}

static void wire_send(void *user, uint32_t peer, const void *bytes, size_t size) {
    side *end = user;
    require(peer < PEERS && size <= LARGEST);
    packet *kept = &end->sent[end->sent_count++ % PACKETS_KEPT];
    memcpy(kept->bytes, bytes, size);
    kept->size = size;
}

static void wire_disconnect(void *user, uint32_t peer) {
    ((side *)user)->is_connected[peer] = false;
}

static void hand_over(side *end, side *other, instar_arrival arrival) {
    end->next = arrival;
    end->has_next = true;
    while (end->keyed.receive(end->keyed.user, &arrival)) {
        if (arrival.kind != INSTAR_ARRIVAL_PACKET) {
            end->is_connected[arrival.peer] = arrival.kind == INSTAR_ARRIVAL_CONNECTED;
            require(arrival.kind == INSTAR_ARRIVAL_DISCONNECTED || other->sent_count > 0);
            continue;
        }
        require(end->is_connected[arrival.peer] && arrival.size == 1);
        uint8_t step = *(const uint8_t *)arrival.bytes;
        require(step < MOST_STEPS && other->is_unheard[step]);
        other->is_unheard[step] = false;
    }
}

/* In a block of its own, so that a read past its end is seen. */
static void hand_over_packet(side *end, side *other, uint32_t peer, const void *bytes,
                             size_t size) {
    uint8_t *copy = malloc(size + 1);
    require(copy != NULL);
    memcpy(copy + 1, bytes, size);
    hand_over(end, other,
              (instar_arrival){
                  .kind = INSTAR_ARRIVAL_PACKET, .peer = peer, .bytes = copy + 1, .size = size});
    free(copy);
}

static void deliver(side *end, side *other, uint32_t peer, byte_reader *input, bool is_corrupted) {
    packet chosen = other->sent[(other->sent_count - 1 - read_u8(input)) % PACKETS_KEPT];
    if (is_corrupted && chosen.size > 0) {
        size_t place = read_u8(input) % chosen.size;
        chosen.bytes[place] ^= read_u8(input);
    }
    hand_over_packet(end, other, peer, chosen.bytes, chosen.size);
}

static void take_step(side *end, side *other, step_kind kind, uint8_t step, byte_reader *input) {
    uint8_t argument = read_u8(input);
    uint32_t peer = argument % PEERS;
    if (kind == STEP_CONNECT || kind == STEP_DISCONNECT) {
        hand_over(end, other,
                  (instar_arrival){.kind = kind == STEP_CONNECT ? INSTAR_ARRIVAL_CONNECTED
                                                                : INSTAR_ARRIVAL_DISCONNECTED,
                                   .peer = peer});
    } else if (kind == STEP_FORGE) {
        size_t size = read_u16(input);
        const void *bytes = read_bytes(input, size);
        hand_over_packet(end, other, peer, bytes ? bytes : "", bytes ? size : 0);
    } else if (kind == STEP_SAY) {
        end->is_unheard[step] = true;
        end->keyed.send(end->keyed.user, peer, &step, 1);
    } else if (kind == STEP_WAIT) {
        end->keyed.begin(end->keyed.user, argument / 10.0);
    } else {
        deliver(end, other, peer, input, kind == STEP_CORRUPT);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static side sides[2];
    instar_engine *engine = instar_engine_create(&(instar_engine_desc){.logger.write = ignore_log});
    instar_join_key key = {{1}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const instar_transport wire = {.receive = wire_receive,
                                       .send = wire_send,
                                       .disconnect = wire_disconnect,
                                       .user = &sides[i]};
        sides[i] = (side){.keyed = instar_transport_with_key(engine, wire, (instar_side)i, &key)};
    }
    byte_reader input = byte_reader_of(data, size);
    for (uint8_t step = 0; step < MOST_STEPS && bytes_left(&input) > 0; step++) {
        unsigned head = read_u8(&input);
        take_step(&sides[head & 1], &sides[~head & 1], (head >> 1) % STEP_KIND_COUNT, step, &input);
    }
    instar_join_key_parse(engine, size > 0 ? (const char *)data : "", size, &key);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i].keyed.destroy(sides[i].keyed.user);
    }
    instar_engine_destroy(engine);
    return 0;
}
