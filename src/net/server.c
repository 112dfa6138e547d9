/* A server's public calls, and the order of its update. */
#include "net/server.h"

#include "net/side.h"
#include "sim/sim.h"

#include <math.h>

enum {
    DEFAULT_MAX_CLIENTS = 64,
    DEFAULT_BYTES_PER_SECOND = 1 << 20,
    DEFAULT_EVENTS_PER_SECOND = 120,
    LEAST_BYTES_PER_SECOND = 4000,
    MOST_TICKS_PER_UPDATE = 60,
    MOST_MOMENTS_AT_ONCE = 64,
};

/* While no tick runs, changes are still sent this often. */
static const double idle_seconds = 0.05;

/* Zero if it is not yet time for another. */
static uint32_t next_moment(const instar_server *server) {
    instar_time time = instar_engine_time(server->engine);
    uint64_t interval = server->desc.ticks_per_update;
    uint64_t ticks = time.tick - server->published_tick;
    if (ticks < interval) {
        double patience = fmax(idle_seconds, time.tick_seconds * (double)interval * 2);
        return server->now - server->published_at >= patience
                   ? server->world.moment + (uint32_t)interval
                   : 0;
    }
    return server->world.moment +
           (uint32_t)(ticks < MOST_MOMENTS_AT_ONCE ? ticks : MOST_MOMENTS_AT_ONCE);
}

static bool publish(instar_server *server, uint32_t moment) {
    instar_engine *engine = server->engine;
    uint64_t tick = instar_engine_time(engine).tick;
    if (moment > UINT32_MAX - MOST_MOMENTS_AT_ONCE) {
        return engine_fail(engine, INSTAR_ERROR_LIMIT,
                           "cannot update the server: it has run for 2^32 ticks; create it anew");
    }
    for (size_t i = 0; i < server->connections.count; i++) {
        connection *peer = server->connections.items[i];
        if (server->world.is_whole) {
            ledger_settle(&peer->book, &peer->wire, &server->world);
        }
        if (tick < server->published_tick) {
            memset(peer->commands.ticks, 0, sizeof peer->commands.ticks);
        }
    }
    if (!mirror_publish(&server->world, moment)) {
        return engine_out_of_memory(engine, "update the server");
    }
    const player_set *joined = &players_of(engine)->joined;
    if (memcmp(joined, &server->roster, sizeof *joined) != 0) {
        server->roster = *joined;
        server->roster_changed_at = moment;
    }
    server->published_tick = tick;
    interest_begin_moment(server);
    for (size_t i = server->connections.count; i-- > 0;) {
        if (!delivery_send(server->connections.items[i], server->now - server->published_at)) {
            connection_drop(server->connections.items[i], "the server is out of memory");
        }
    }
    server->published_at = server->now;
    server->events.count = server->event_objects.count = server->event_bytes.length = 0;
    return true;
}

bool instar_server_update(instar_server *server, double seconds) {
    if (!server ||
        !side_begin_update(server->engine, &server->desc.transport, seconds, "update the server")) {
        return false;
    }
    server->now += seconds;
    server_receive(server, seconds);
    side_settle(server->engine);
    uint32_t moment = next_moment(server);
    bool is_done = moment == 0 || publish(server, moment);
    transport_flush(&server->desc.transport);
    return is_done;
}

static void before_tick(instar_engine *engine, const frame_record *frame, uint32_t tick,
                        void *user) {
    (void)engine, (void)tick;
    if (!frame->is_replayed) {
        server_give_commands(user);
    }
}

static void destroy(void *user) {
    instar_server *server = user;
    const instar_allocator *allocator = &server->engine->allocator;
    while (server->connections.count > 0) {
        connection_drop(server->connections.items[0], "the server has stopped");
    }
    side_detach(server->engine, &server->desc.transport);
    encoder_free(&server->encoding);
    mirror_free(&server->world);
    compressor_free(&server->packer);
    byte_writer *writers[] = {&server->event_bytes, &server->message, &server->batch,
                              &server->packed, &server->records};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        byte_writer_free(writers[i]);
    }
    ARRAY_FREE(allocator, &server->connections);
    ARRAY_FREE(allocator, &server->events);
    ARRAY_FREE(allocator, &server->event_objects);
    ARRAY_FREE(allocator, &server->candidates);
    memory_free(allocator, server);
}

static bool check_budget(instar_engine *engine, uint32_t bytes_per_second, const char *action) {
    return bytes_per_second == 0 || bytes_per_second >= LEAST_BYTES_PER_SECOND ||
           engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                       "cannot %s: `bytes_per_second` is at least %d, not %u", action,
                       LEAST_BYTES_PER_SECOND, bytes_per_second);
}

static bool check_desc(instar_engine *engine, const instar_server_desc *desc, const char *action) {
    if (desc->local_players >= INSTAR_MAX_PLAYERS ||
        desc->max_clients > INSTAR_MAX_PLAYERS - desc->local_players) {
        return engine_fail(engine, INSTAR_ERROR_LIMIT,
                           "cannot %s: `max_clients` and `local_players` come to more than %d",
                           action, INSTAR_MAX_PLAYERS);
    }
    if (desc->ticks_per_update > MOST_TICKS_PER_UPDATE) {
        return engine_fail(engine, INSTAR_ERROR_LIMIT,
                           "cannot %s: `ticks_per_update` is at most %d", action,
                           MOST_TICKS_PER_UPDATE);
    }
    return check_budget(engine, desc->bytes_per_second, action) &&
           side_check_number(engine, desc->timeout, "timeout", action) &&
           side_check_number(engine, desc->position_precision, "position_precision", action) &&
           side_check_number(engine, desc->rotation_precision, "rotation_precision", action) &&
           side_check_number(engine, desc->view_distance, "view_distance", action);
}

static instar_server_desc with_defaults(instar_server_desc desc) {
    desc.max_clients = desc.max_clients != 0 ? desc.max_clients : DEFAULT_MAX_CLIENTS;
    desc.ticks_per_update = desc.ticks_per_update != 0 ? desc.ticks_per_update : 1;
    desc.bytes_per_second =
        desc.bytes_per_second != 0 ? desc.bytes_per_second : DEFAULT_BYTES_PER_SECOND;
    desc.events_per_second =
        desc.events_per_second != 0 ? desc.events_per_second : DEFAULT_EVENTS_PER_SECOND;
    desc.timeout = desc.timeout != 0 ? desc.timeout : DEFAULT_TIMEOUT_SECONDS;
    return desc;
}

instar_server *instar_server_create(instar_engine *engine, const instar_server_desc *desc) {
    static const char action[] = "create a server";
    if (!desc) {
        engine_check_pointer(engine, desc, action, "desc");
        return NULL;
    }
    instar_server *server = side_check(engine, &desc->transport, action) &&
                                    ENGINE_CHECK_DESC(engine, desc, action) &&
                                    check_desc(engine, desc, action)
                                ? side_allocate(engine, sizeof *server, action)
                                : NULL;
    if (!server) {
        transport_destroy(&desc->transport);
        return NULL;
    }
    const byte_writer empty = {.allocator = &engine->allocator};
    server->engine = engine;
    server->desc = with_defaults(*desc);
    server->published_tick = instar_engine_time(engine).tick;
    server->event_bytes = server->message = server->batch = server->packed = server->records =
        empty;
    server->packer.allocator = &engine->allocator;
    mirror_init(&server->world, engine);
    server->world.types.position_precision = desc->position_precision;
    server->world.types.rotation_precision = desc->rotation_precision;
    encoder_init(&server->encoding, &server->world);
    players_of(engine)->role = (network_role){.local_player = desc->local_players > 0,
                                              .forward = server_queue_event,
                                              .destroy = destroy,
                                              .user = server};
    frames_listen(engine, LISTENER_NET,
                  (frame_listener){.before_tick = before_tick, .user = server});
    return server;
}

void instar_server_destroy(instar_server *server) {
    if (server && engine_check_no_callback(server->engine, "destroy the server")) {
        destroy(server);
    }
}

bool instar_server_finish(instar_server *server) {
    if (!server || !engine_check_no_callback(server->engine, "finish the server")) {
        return false;
    }
    server->is_finishing = true;
    return true;
}

size_t instar_server_client_count(const instar_server *server) {
    return server ? server->connections.count : 0;
}

static connection *resolve_player(instar_server *server, uint32_t player, const char *action) {
    if (!server || !engine_check_no_callback(server->engine, action)) {
        return NULL;
    }
    connection *peer = server_find_player(server, player);
    if (!peer) {
        engine_fail(server->engine, INSTAR_ERROR_ARGUMENT, "cannot %s: no client is player %u",
                    action, player);
    }
    return peer;
}

bool instar_server_kick(instar_server *server, uint32_t player, const char *reason_text) {
    connection *peer = resolve_player(server, player, "kick a player");
    if (peer) {
        connection_drop(peer, reason_text ? reason_text : "the server has sent this player away");
    }
    return peer != NULL;
}

bool instar_server_set_viewpoint(instar_server *server, uint32_t player, instar_object object) {
    static const char action[] = "set a viewpoint";
    connection *peer = resolve_player(server, player, action);
    if (!peer || (object.id != 0 && !object_resolve(server->engine, object, action))) {
        return false;
    }
    peer->viewpoint = object;
    return true;
}

bool instar_server_set_budget(instar_server *server, uint32_t player, uint32_t bytes_per_second) {
    static const char action[] = "set a budget";
    connection *peer = resolve_player(server, player, action);
    if (!peer || !check_budget(server->engine, bytes_per_second, action)) {
        return false;
    }
    peer->bytes_per_second =
        bytes_per_second != 0 ? bytes_per_second : server->desc.bytes_per_second;
    return true;
}

bool instar_server_stats(const instar_server *server, uint32_t player, instar_net_stats *stats) {
    const connection *peer = server ? server_find_player(server, player) : NULL;
    if (!peer || !engine_check_pointer(server->engine, stats, "read a client's figures", "stats")) {
        return false;
    }
    *stats = peer->wire.stats;
    stats->objects = peer->book.object_count;
    return true;
}
