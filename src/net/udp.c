/* ENet as a transport. Packets go unreliable and unsequenced on one channel.
 *
 * When ENet hears that a peer has disconnected, it drops what it has not yet handed over from that
 * peer. So a side that leaves says goodbye on a second channel, and the other side hangs up. */
#include <instar/udp.h>

#include "core/engine.h"

#include <enet/enet.h>

#include <errno.h>

enum {
    DATA_CHANNEL,
    GOODBYE_CHANNEL,
    CHANNEL_COUNT,
};

enum {
    MOST_PEERS = 320, /* more than there can be players, so that a full server can say so */
    DEFAULT_PEERS_PER_ADDRESS = 16,
    DATAGRAM_BYTES = 1200,
    WAITING_BYTES_AT_A_SERVER = 128 << 10, /* for each peer */
    WAITING_BYTES_AT_A_CLIENT = 1 << 20,
    MOST_ARRIVALS_IN_AN_UPDATE = 8192, /* so that a flood cannot hold up a frame for good */
    LOOPBACK_NETWORK = 127,
    SILENCE_MILLISECONDS = 60000, /* the protocol above times out first */
};

/* The number that goes with a connection, and with its refusal. */
enum {
    WITHOUT_KEY = 0x496E7300,
    WITH_KEY,
};

static const double goodbye_seconds = 2;

typedef struct udp_peer {
    bool is_open;      /* the protocol above knows it */
    double hang_up_at; /* zero unless a goodbye has been said */
} udp_peer;

typedef struct udp_transport {
    instar_allocator allocator;
    ENetHost *host;
    ENetPacket *lent; /* what the latest arrival points into */
    instar_side side;
    uint32_t keying;
    uint32_t arrivals_left;
    double now;
    udp_peer peers[MOST_PEERS];
} udp_transport;

static void send_on(ENetPeer *peer, uint8_t channel, const void *bytes, size_t size) {
    ENetPacket *packet = enet_packet_create(bytes, size,
                                            channel == DATA_CHANNEL ? ENET_PACKET_FLAG_UNSEQUENCED
                                                                    : ENET_PACKET_FLAG_RELIABLE);
    if (packet && enet_peer_send(peer, channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

static bool is_open(const udp_transport *udp, uint32_t number) {
    return number < udp->host->peerCount && udp->peers[number].is_open;
}

static void send_packet(void *user, uint32_t number, const void *bytes, size_t size) {
    udp_transport *udp = user;
    if (is_open(udp, number)) {
        send_on(&udp->host->peers[number], DATA_CHANNEL, bytes, size);
    }
}

static void disconnect(void *user, uint32_t number) {
    udp_transport *udp = user;
    if (is_open(udp, number)) {
        udp->peers[number] = (udp_peer){.hang_up_at = udp->now + goodbye_seconds};
        send_on(&udp->host->peers[number], GOODBYE_CHANNEL, "", 1);
    }
}

static void begin(void *user, double seconds) {
    udp_transport *udp = user;
    udp->now += seconds;
    udp->arrivals_left = MOST_ARRIVALS_IN_AN_UPDATE;
    for (size_t i = 0; i < udp->host->peerCount; i++) {
        if (udp->peers[i].hang_up_at > 0 && udp->peers[i].hang_up_at <= udp->now) {
            udp->peers[i].hang_up_at = 0;
            enet_peer_disconnect_now(&udp->host->peers[i], 0);
        }
    }
}

static bool take_connection(udp_transport *udp, const ENetEvent *event, udp_peer *peer) {
    *peer = (udp_peer){.is_open = udp->side == INSTAR_SIDE_CLIENT || event->data == udp->keying};
    if (peer->is_open) {
        /* The throttle would drop packets here, which the protocol's own budget has allowed. */
        enet_peer_throttle_configure(event->peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_SCALE, 0);
        enet_peer_timeout(event->peer, 0, SILENCE_MILLISECONDS, SILENCE_MILLISECONDS);
    } else {
        enet_peer_disconnect(event->peer, udp->keying);
    }
    return peer->is_open;
}

static const char *cause_of(const ENetEvent *event, bool was_open) {
    switch (event->data) {
    case WITH_KEY:
        return "the server needs a join key";
    case WITHOUT_KEY:
        return "the server has no join key";
    default:
        return was_open ? "the connection was closed" : "no server answers";
    }
}

/* Says whether there is an arrival to pass on. */
static bool take(udp_transport *udp, const ENetEvent *event, instar_arrival *arrival) {
    uint32_t number = (uint32_t)(event->peer - udp->host->peers);
    udp_peer *peer = &udp->peers[number];
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        *arrival = (instar_arrival){.kind = INSTAR_ARRIVAL_CONNECTED, .peer = number};
        return take_connection(udp, event, peer);
    }
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        udp->lent = event->packet;
        if (event->channelID == DATA_CHANNEL) {
            *arrival = (instar_arrival){.kind = INSTAR_ARRIVAL_PACKET,
                                        .peer = number,
                                        .bytes = udp->lent->data,
                                        .size = udp->lent->dataLength,
                                        .reason = NULL};
            return peer->is_open;
        }
        enet_peer_disconnect_now(event->peer, 0);
    }
    bool is_news = peer->is_open || (udp->side == INSTAR_SIDE_CLIENT && peer->hang_up_at == 0);
    *arrival = (instar_arrival){.kind = INSTAR_ARRIVAL_DISCONNECTED,
                                .peer = number,
                                .reason = cause_of(event, peer->is_open)};
    *peer = (udp_peer){0};
    return is_news;
}

static bool receive(void *user, instar_arrival *arrival) {
    udp_transport *udp = user;
    while (udp->arrivals_left > 0) {
        udp->arrivals_left--;
        enet_packet_destroy(udp->lent);
        udp->lent = NULL;
        ENetEvent event = {0};
        int outcome = enet_host_service(udp->host, &event, 0); /* below zero for a bad datagram */
        if (outcome == 0) {
            return false;
        }
        if (outcome > 0 && take(udp, &event, arrival)) {
            return true;
        }
    }
    return false;
}

static void flush(void *user) {
    enet_host_flush(((udp_transport *)user)->host);
}

static void destroy(void *user) {
    udp_transport *udp = user;
    instar_allocator allocator = udp->allocator;
    for (uint32_t i = 0; i < udp->host->peerCount; i++) {
        disconnect(udp, i);
    }
    enet_host_flush(udp->host);
    enet_packet_destroy(udp->lent);
    enet_host_destroy(udp->host);
    enet_deinitialize();
    memory_free(&allocator, udp);
}

static bool is_loopback(const ENetAddress *address) {
    return *(const uint8_t *)&address->host == LOOPBACK_NETWORK;
}

/* The port in `desc` becomes the one that the socket has. */
static bool open_host(udp_transport *udp, instar_udp_desc *desc, reason *why) {
    bool is_server = udp->side == INSTAR_SIDE_SERVER;
    ENetAddress address = {.port = desc->port};
    if (enet_address_set_host(&address, desc->host) != 0) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "that host has no IPv4 address");
    }
    if (is_server && !desc->key && !is_loopback(&address)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "any address but loopback needs a join key");
    }
    if (!is_server && desc->port == 0) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "a client needs the server's port");
    }
    /* A client of this machine's own server can be reached from nowhere else. */
    ENetAddress own = {.host = is_loopback(&address) ? address.host : ENET_HOST_ANY};
    udp->host = enet_host_create(is_server ? &address : &own, is_server ? MOST_PEERS : 1,
                                 CHANNEL_COUNT, 0, 0);
    if (!udp->host) {
        return refuse(why, INSTAR_ERROR_REFUSED, "%s", strerror(errno));
    }
    udp->host->mtu = DATAGRAM_BYTES;
    udp->host->maximumPacketSize = INSTAR_MAX_PACKET_BYTES + INSTAR_SEALING_BYTES;
    udp->host->maximumWaitingData =
        is_server ? WAITING_BYTES_AT_A_SERVER : WAITING_BYTES_AT_A_CLIENT;
    udp->host->duplicatePeers = desc->peers_per_address != 0 ? desc->peers_per_address
                                : is_loopback(&address)      ? MOST_PEERS
                                                             : DEFAULT_PEERS_PER_ADDRESS;
    for (size_t i = 0; i < udp->host->peerCount; i++) {
        udp->host->peers[i].mtu = DATAGRAM_BYTES;
    }
    if (!is_server && !enet_host_connect(udp->host, &address, CHANNEL_COUNT, udp->keying)) {
        enet_host_destroy(udp->host);
        return refuse_out_of_memory(why);
    }
    desc->port = udp->host->address.port;
    return true;
}

static bool start(udp_transport *udp, instar_udp_desc *desc, reason *why) {
    if (enet_initialize() != 0) {
        return refuse(why, INSTAR_ERROR_REFUSED, "ENet did not start");
    }
    if (!open_host(udp, desc, why)) {
        enet_deinitialize();
        return false;
    }
    return true;
}

static instar_transport create(instar_engine *engine, instar_udp_desc desc, instar_side side,
                               uint16_t *port) {
    desc.host = desc.host ? desc.host : "127.0.0.1";
    udp_transport *udp = memory_allocate(&engine->allocator, sizeof *udp);
    if (udp) {
        *udp = (udp_transport){.allocator = engine->allocator,
                               .side = side,
                               .keying = desc.key ? WITH_KEY : WITHOUT_KEY};
    }
    reason why;
    if (udp ? !(CHECK_RESERVED(&desc, &why) && start(udp, &desc, &why))
            : !refuse_out_of_memory(&why)) {
        memory_free(&engine->allocator, udp);
        engine_fail(engine, why.code, "cannot %s %s:%u: %s",
                    side == INSTAR_SIDE_SERVER ? "listen on" : "connect to", desc.host, desc.port,
                    why.text);
        return (instar_transport){0};
    }
    if (port) {
        *port = desc.port;
    }
    instar_transport plain = {.begin = begin,
                              .receive = receive,
                              .send = send_packet,
                              .disconnect = disconnect,
                              .flush = flush,
                              .destroy = destroy,
                              .user = udp};
    return desc.key ? instar_transport_with_key(engine, plain, side, desc.key) : plain;
}

instar_transport instar_udp_listen(instar_engine *engine, const instar_udp_desc *desc,
                                   uint16_t *port) {
    return engine ? create(engine, desc ? *desc : (instar_udp_desc){0}, INSTAR_SIDE_SERVER, port)
                  : (instar_transport){0};
}

instar_transport instar_udp_connect(instar_engine *engine, const instar_udp_desc *desc) {
    return engine_check_pointer(engine, desc, "connect", "desc")
               ? create(engine, *desc, INSTAR_SIDE_CLIENT, NULL)
               : (instar_transport){0};
}
