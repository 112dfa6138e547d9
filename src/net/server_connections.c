/* Admitting clients, taking in what they send at the allowed rates, and dropping them. */
#include "net/server.h"

#include "net/side.h"
#include "sim/sim.h"

#include <math.h>

enum {
    PACKETS_PER_SECOND = 600, /* from a client, and two for each tick */
};

static connection *find_peer(const instar_server *server, uint32_t peer) {
    for (size_t i = 0; i < server->connections.count; i++) {
        if (server->connections.items[i]->wire.peer == peer) {
            return server->connections.items[i];
        }
    }
    return NULL;
}

connection *server_find_player(const instar_server *server, uint32_t player) {
    for (size_t i = 0; i < server->connections.count; i++) {
        if (server->connections.items[i]->player == player) {
            return server->connections.items[i];
        }
    }
    return NULL;
}

static void free_connection(connection *peer) {
    const instar_allocator *allocator = &peer->server->engine->allocator;
    channel_free(&peer->wire);
    ledger_free(&peer->book);
    ARRAY_FREE(allocator, &peer->viewpoints);
    memory_free(allocator, peer);
}

static void forget(connection *peer, const char *why) {
    instar_server *server = peer->server;
    if (peer->state >= CONNECTION_JOINED) {
        instar_input_leave(server->engine, peer->player);
    }
    if (peer->state != CONNECTION_FINISHED) {
        engine_log(server->engine, INSTAR_LOG_INFO, "player %u %s: %s", peer->player,
                   peer->state == CONNECTION_JOINED ? "has left" : "did not join", why);
    }
    connection **place = server->connections.items;
    while (*place != peer) {
        place++;
    }
    *place = server->connections.items[--server->connections.count];
    free_connection(peer);
}

void connection_drop(connection *peer, const char *why) {
    channel_close(&peer->wire, why);
    forget(peer, why);
}

/* A number is given out again only after the simulation has seen its player leave. */
static uint32_t free_player(const instar_server *server) {
    for (uint32_t player = server->desc.local_players + 1; player <= INSTAR_MAX_PLAYERS; player++) {
        if (!server_find_player(server, player) && !instar_net_has_player(server->engine, player)) {
            return player;
        }
    }
    return 0;
}

static void admit(instar_server *server, uint32_t number) {
    const instar_allocator *allocator = &server->engine->allocator;
    const instar_transport *transport = &server->desc.transport;
    connection *peer = memory_allocate_zeroed(allocator, 1, sizeof *peer);
    if (!peer) {
        transport->disconnect(transport->user, number);
        return;
    }
    peer->server = server;
    peer->player = free_player(server);
    peer->book.allocator = allocator;
    peer->bytes_per_second = server->desc.bytes_per_second;
    peer->byte_allowance = peer->packet_allowance = peer->event_allowance = INFINITY;
    peer->connected_at = peer->wire.now = peer->wire.heard_at = server->now;
    peer->wire.peer = number;
    if (!channel_init(&peer->wire, allocator, transport, true)) {
        transport->disconnect(transport->user, number);
    } else if (server->is_finishing) {
        channel_close(&peer->wire, "the server is ending");
    } else if (server->connections.count >= server->desc.max_clients || peer->player == 0) {
        channel_close(&peer->wire, "the server is full");
    } else if (!ARRAY_PUSH(allocator, &server->connections, peer)) {
        channel_close(&peer->wire, "the server is out of memory");
    } else {
        return;
    }
    free_connection(peer);
}

static double packet_rate(const instar_server *server) {
    return PACKETS_PER_SECOND + 2 / instar_engine_time(server->engine).tick_seconds;
}

/* Packets beyond the rate count as lost. */
static void take_packet(connection *peer, const instar_arrival *arrival) {
    peer->packet_allowance = fmin(peer->packet_allowance, packet_rate(peer->server));
    if (peer->packet_allowance < 1) {
        return;
    }
    peer->packet_allowance--;
    reason why;
    if (!channel_receive(&peer->wire, arrival->bytes, arrival->size, server_read_section, peer,
                         &why)) {
        connection_drop(peer, why.text);
    }
}

static void take_arrivals(instar_server *server) {
    const instar_transport *transport = &server->desc.transport;
    instar_arrival arrival = {0};
    for (size_t i = 0; i < MOST_ARRIVALS_AT_ONCE && transport->receive(transport->user, &arrival);
         i++) {
        connection *peer = find_peer(server, arrival.peer);
        if (peer && arrival.kind == INSTAR_ARRIVAL_PACKET) {
            take_packet(peer, &arrival);
        } else if (peer) {
            forget(peer, arrival.reason ? arrival.reason : "the connection was closed");
        }
        if (arrival.kind == INSTAR_ARRIVAL_CONNECTED) {
            admit(server, arrival.peer);
        }
    }
}

/* Events beyond the rate wait in the stream, which then holds the client back. None is run before
 * the simulation has seen its sender join, or once the server is finishing, when it would change
 * the world that the clients are to end with. */
static bool take_messages(connection *peer) {
    instar_server *server = peer->server;
    peer->event_allowance = fmin(peer->event_allowance, server->desc.events_per_second);
    while (
        peer->event_allowance >= 1 && peer->state != CONNECTION_ACCEPTED &&
        (peer->state != CONNECTION_JOINED || instar_net_has_player(server->engine, peer->player))) {
        byte_reader message;
        stream_result result = stream_take(&peer->wire.messages, &message);
        if (result != STREAM_MESSAGE) {
            return result == STREAM_EMPTY;
        }
        peer->event_allowance--;
        message_kind kind = (message_kind)read_at_most(&message, MESSAGE_FINISH);
        if (kind == MESSAGE_READY && peer->state == CONNECTION_INVITED) {
            peer->state = CONNECTION_ACCEPTED;
            engine_log(server->engine, INSTAR_LOG_INFO, "player %u has joined", peer->player);
        } else if (kind != MESSAGE_EVENT || peer->state < CONNECTION_JOINED ||
                   (!server->is_finishing && !server_run_event(peer, &message))) {
            return false;
        }
    }
    return true;
}

static void tend(connection *peer) {
    const instar_server *server = peer->server;
    const stream *messages = &peer->wire.messages;
    double since = peer->state < CONNECTION_ACCEPTED ? peer->connected_at : peer->wire.heard_at;
    if (!take_messages(peer)) {
        connection_drop(peer, "a message was malformed");
    } else if (server->now - since > server->desc.timeout) {
        connection_drop(peer, "the connection timed out");
    } else if (stream_end(messages) - messages->acked > MOST_QUEUED_BYTES) {
        connection_drop(peer, "the client cannot keep up with the server's events");
    } else if (peer->state == CONNECTION_FINISHED && messages->acked == stream_end(messages)) {
        connection_drop(peer, "the server has ended");
    }
}

void server_receive(instar_server *server, double seconds) {
    for (size_t i = 0; i < server->connections.count; i++) {
        connection *peer = server->connections.items[i];
        peer->wire.now = server->now;
        peer->packet_allowance += seconds * packet_rate(server);
        peer->event_allowance += seconds * server->desc.events_per_second;
    }
    take_arrivals(server);
    for (size_t i = server->connections.count; i-- > 0;) {
        tend(server->connections.items[i]);
    }
}
