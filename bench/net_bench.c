/* What a server's update costs, in time and in bytes. The first client is a real one. The others
 * read and acknowledge the same protocol, and keep no world, which on machines of their own would
 * not share the server's caches either. The server's packets are copied aside as they are built, as
 * a socket would copy them, and go on the link after the timing. */
#include "report.h"

#include "base/hash.h"
#include "net/channel.h"
#include "net/replicas.h"
#include "net/transport_calls.h"

#include <instar/instar.h>
#include <instar/join_key.h>

#include <math.h>
#include <stdlib.h>

enum {
    OBJECTS = 10000,
    MOVING = 1000,
    CLIENTS = 64,
    ROUNDS = 60,
    FRAMES_TO_SETTLE = 30,
    MOST_FRAMES_TO_JOIN = 3000,
    FRAMES_COUNTED = 120,
    BUDGET = 16 << 20,
};

static const double frame_seconds = 1.0 / 60;
static const double centimetre = 0.01;

typedef struct setting {
    size_t objects, clients;
    double loss;
    bool has_key;
    bool is_still;
} setting;

typedef struct stand_in {
    instar_transport transport;
    bool is_ready;
    channel wire;
} stand_in;

typedef struct world {
    setting is;
    instar_link *link;
    instar_transport link_end;
    instar_allocator allocator;
    byte_writer held; /* packets that the server has built */
    instar_engine *engine, *client_engine;
    instar_server *server;
    instar_client *client;
    stand_in others[CLIENTS - 1];
    instar_component moving[MOVING];
} world;

static bool pass_arrival(void *user, instar_arrival *arrival) {
    const instar_transport *end = &((world *)user)->link_end;
    return end->receive(end->user, arrival);
}

static void hold_packet(void *user, uint32_t peer, const void *bytes, size_t size) {
    byte_writer *held = &((world *)user)->held;
    write_u32(held, peer);
    write_text(held, (instar_text){bytes, size});
}

static void pass_disconnection(void *user, uint32_t peer) {
    const instar_transport *end = &((world *)user)->link_end;
    end->disconnect(end->user, peer);
}

static void ignore_news(void *user, instar_log_level level, const char *message) {
    (void)user;
    bench_require(level == INSTAR_LOG_INFO, message);
}

static float draw(uint64_t seed, float range) {
    return ((float)(hash_mix(seed) % 2001) / 1000 - 1) * range;
}

/* Each moves along all three axes, at up to 10 metres a second on each. */
static void simulate(void *user) {
    world *game = user;
    instar_link_advance(game->link, frame_seconds);
    for (size_t i = 0; !game->is.is_still && i < MOVING; i++) {
        instar_transform *transform = instar_component_data(game->engine, game->moving[i]);
        transform->position.x += draw(i * 3, 10) * (float)frame_seconds;
        transform->position.y += draw(i * 3 + 1, 10) * (float)frame_seconds;
        transform->position.z += draw(i * 3 + 2, 10) * (float)frame_seconds;
    }
    instar_engine_step(game->engine);
}

static void update_server(void *user) {
    bench_require(instar_server_update(((world *)user)->server, frame_seconds), "updating");
}

/* Nobody owns anything here, and only the clock has no records. */
static void pass_section(void *user, section_kind kind, byte_reader *packet, bool is_newest) {
    (void)user, (void)is_newest;
    for (int i = 0; i < 3; i++) {
        read_varint(packet);
    }
    reason why;
    for (uint64_t step; kind == SECTION_CHANGES && (step = read_varint(packet)) != STEP_END;) {
        for (int i = 0; step == STEP_GUARD && i < 2; i++) {
            read_varint(packet);
        }
        replica_read_record(NULL, NULL, packet, &why);
    }
}

static void update_stand_in(stand_in *other) {
    static const uint8_t ready[] = {1, MESSAGE_READY};
    const instar_transport *transport = &other->transport;
    channel *wire = &other->wire;
    wire->now += frame_seconds;
    transport_begin(transport, frame_seconds);
    reason why;
    for (instar_arrival arrival; transport->receive(transport->user, &arrival);) {
        wire->peer = arrival.peer;
        bench_require(
            arrival.kind == INSTAR_ARRIVAL_CONNECTED ||
                channel_receive(wire, arrival.bytes, arrival.size, pass_section, NULL, &why),
            "receiving");
    }
    for (byte_reader message; stream_take(&wire->messages, &message) == STREAM_MESSAGE;) {
        other->is_ready = other->is_ready || stream_push(&wire->messages, ready, sizeof ready);
    }
    while (channel_settle(wire)) {
    }
    if (other->is_ready) {
        channel_write_acks(wire);
        channel_write_segments(wire, INSTAR_MAX_PACKET_BYTES);
        channel_flush(wire);
    }
    transport_flush(transport);
}

static void update_clients(void *user) {
    world *game = user;
    for (byte_reader held = byte_reader_of(game->held.data, game->held.length);
         bytes_left(&held) > 0;) {
        uint32_t peer = read_u32(&held);
        instar_text packet = read_text(&held);
        game->link_end.send(game->link_end.user, peer, packet.data, packet.length);
    }
    byte_writer_clear(&game->held);
    instar_engine_step(game->client_engine);
    instar_client_update(game->client, frame_seconds);
    for (size_t i = 0; i + 1 < game->is.clients; i++) {
        update_stand_in(&game->others[i]);
    }
}

static void run_frames(world *game, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        simulate(game);
        update_server(game);
        update_clients(game);
    }
}

/* The moving ones are spread evenly among the others, which is the worst case for dirty marks. */
static void populate(world *game) {
    instar_scene scene = instar_scene_create(game->engine, "main");
    instar_type type = instar_engine_component_type(game->engine, INSTAR_TRANSFORM);
    size_t spacing = game->is.objects / MOVING;
    for (size_t i = 0; i < game->is.objects; i++) {
        instar_component transform = instar_component_add(
            game->engine, instar_object_create(game->engine, scene, NULL), type);
        instar_component_set(
            game->engine, transform, "position",
            instar_value_vec3(draw(~i, 500), draw(i << 20, 500), draw(i << 40, 50)));
        if (i % spacing == 0) {
            game->moving[i / spacing] = transform;
        }
    }
}

static instar_transport with_key(const world *game, instar_engine *engine, instar_transport plain) {
    static const instar_join_key key = {{1}};
    if (!game->is.has_key) {
        return plain;
    }
    return instar_transport_with_key(
        engine, plain, engine == game->engine ? INSTAR_SIDE_SERVER : INSTAR_SIDE_CLIENT, &key);
}

static void join(world *game) {
    instar_engine *engine = game->client_engine;
    game->client = instar_client_create(
        engine, &(instar_client_desc){.transport =
                                          with_key(game, engine, instar_link_connect(game->link))});
    for (stand_in *other = game->others; other < game->others + game->is.clients - 1; other++) {
        other->transport = with_key(game, engine, instar_link_connect(game->link));
        bench_require(channel_init(&other->wire, &game->allocator, &other->transport, false),
                      "allocating");
    }
    for (size_t frame = 0; instar_client_stats(game->client).objects < game->is.objects; frame++) {
        bench_require(frame < MOST_FRAMES_TO_JOIN, "joining");
        run_frames(game, 1);
    }
}

static world *open_world(setting is) {
    const instar_engine_desc quiet = {.logger.write = ignore_news};
    world *game = calloc(1, sizeof *game);
    bench_require(game != NULL, "allocating");
    game->is = is;
    game->is.is_still = true;
    game->link =
        instar_link_create(&(instar_link_desc){.conditions = {.loss = is.loss, .delay = 0.05}});
    game->link_end = instar_link_listen(game->link);
    game->held.allocator = &game->allocator;
    game->engine = instar_engine_create(&quiet);
    game->client_engine = instar_engine_create(&quiet);
    populate(game);
    const instar_transport holder = {.receive = pass_arrival,
                                     .send = hold_packet,
                                     .disconnect = pass_disconnection,
                                     .user = game};
    game->server = instar_server_create(
        game->engine, &(instar_server_desc){.transport = with_key(game, game->engine, holder),
                                            .position_precision = centimetre,
                                            .bytes_per_second = BUDGET});
    join(game);
    run_frames(game, FRAMES_TO_SETTLE * (is.loss > 0 ? 8 : 2));
    game->is = is;
    run_frames(game, FRAMES_TO_SETTLE);
    return game;
}

static void require_caught_up(const world *game, instar_engine *engine) {
    for (size_t i = 0; i < MOVING; i++) {
        const instar_transform *own = instar_component_read(game->engine, game->moving[i]);
        const instar_transform *copy = instar_component_read(
            engine,
            instar_component_from_id(engine, instar_component_id(game->engine, game->moving[i])));
        bench_require(copy && fabsf(copy->position.x - own->position.x) < centimetre &&
                          fabsf(copy->position.z - own->position.z) < centimetre,
                      "keeping the clients up to date");
    }
}

static void close_world(world *game) {
    game->is.is_still = true;
    run_frames(game, FRAMES_TO_SETTLE * 2);
    require_caught_up(game, game->client_engine);
    bench_require(instar_server_client_count(game->server) == game->is.clients,
                  "keeping every client");
    for (stand_in *other = game->others; other < game->others + game->is.clients - 1; other++) {
        bench_require(other->wire.stats.bytes_received >
                          instar_client_stats(game->client).bytes_received * 3 / 4,
                      "sending all clients as much");
        channel_free(&other->wire);
        transport_destroy(&other->transport);
    }
    instar_engine_destroy(game->client_engine);
    instar_engine_destroy(game->engine);
    instar_link_destroy(game->link);
    byte_writer_free(&game->held);
    free(game);
}

static double bytes_per_update(setting is) {
    world *game = open_world(is);
    instar_net_stats before;
    instar_net_stats after;
    instar_server_stats(game->server, 1, &before);
    run_frames(game, FRAMES_COUNTED);
    instar_server_stats(game->server, 1, &after);
    close_world(game);
    return (double)(after.bytes_sent - before.bytes_sent) / FRAMES_COUNTED;
}

static double microseconds_per_update(setting is) {
    world *game = open_world(is);
    bench_side side = {
        .prepare = simulate, .run = update_server, .finish = update_clients, .user = game};
    bench_time(&side, 1, ROUNDS);
    close_world(game);
    return side.median * 1e6;
}

static void record_bytes(bench_report *report) {
    bench_record(report,
                 (bench_figure){
                     .work = "a moving object's update, to 1 cm, with all headers",
                     .unit = "bytes",
                     .cost = bytes_per_update((setting){.objects = OBJECTS, .clients = 1}) / MOVING,
                     .baseline = "the most allowed",
                     .baseline_cost = 8,
                     .within_times = 1});
    bench_record(report, (bench_figure){
                             .work = "an update of 100,000 unchanged objects",
                             .unit = "bytes",
                             .cost = bytes_per_update((setting){
                                 .objects = (size_t)OBJECTS * 10, .clients = 1, .is_still = true}),
                             .baseline = "of 1,000",
                             .baseline_cost = bytes_per_update(
                                 (setting){.objects = MOVING, .clients = 1, .is_still = true}),
                             .within_times = 1.2});
}

static void record_times(bench_report *report, const char *work, double cost, const char *baseline,
                         double baseline_cost, double within_times) {
    bench_record(report,
                 (bench_figure){work, "us", cost, baseline, baseline_cost, within_times, 0});
}

void bench_net(bench_report *report) {
    record_bytes(report);
    setting one = {.objects = OBJECTS, .clients = 1};
    setting all = {.objects = OBJECTS, .clients = CLIENTS};
    double cost_of_one = microseconds_per_update(one);
    double cost_of_all = microseconds_per_update(all);
    record_times(report, "packets for 64 clients: 10,000 objects, 1,000 moving", cost_of_all,
                 "for one client", cost_of_one, 12);
    one.objects = all.objects = (size_t)OBJECTS * 10;
    record_times(report, "packets for 64 clients: 100,000 objects, 1,000 moving",
                 microseconds_per_update(all), "10,000 objects", cost_of_all, 1.5);
    record_times(report, "packets for one client: 100,000 objects, 1,000 moving",
                 microseconds_per_update(one), "10,000 objects", cost_of_one, 1.5);
    one = (setting){.objects = OBJECTS, .clients = 1, .loss = 0.05, .has_key = true};
    all = one;
    all.clients = CLIENTS;
    record_times(report, "packets for 64 clients, with 5% loss and a key",
                 microseconds_per_update(all), "for one client", microseconds_per_update(one), 0);
}
