/* Joining, leaving, events, limits, and peers that misbehave. */
#include "net/session.h"

#include "base/array.h"
#include "base/hash.h"
#include "net/client.h"
#include "net/server.h"

#include <math.h>

enum {
    SECOND = FRAMES_PER_SECOND,
    MOST_HEARD = 1000,
};

typedef struct hearing {
    size_t count;
    int64_t numbers[MOST_HEARD];
    uint32_t sender;
    bool had_target, had_subject;
} hearing;

static const instar_link_desc perfect = {0};

static void hear(instar_engine *engine, const instar_message *message, void *user) {
    hearing *heard = user;
    instar_value value;
    assert_true(instar_message_get(engine, message, message->schema->fields[0].name, 0, &value));
    assert_true(heard->count < MOST_HEARD);
    heard->numbers[heard->count++] = value.as.integer;
    heard->sender = instar_net_sender(engine);
    heard->had_target = instar_object_is_alive(engine, message->target);
    heard->had_subject = message->schema->field_count > 1 &&
                         instar_message_get(engine, message, "subject", 0, &value) &&
                         value.as.object.id;
}

static instar_event define(instar_engine *engine, const char *name, instar_event_route route,
                           double max) {
    instar_event event = instar_event_register(
        engine, &(instar_event_desc){
                    .name = name,
                    .route = route,
                    FIELDS({.name = "number", .kind = INSTAR_I32, .max = instar_value_number(max)},
                           {.name = "subject", .kind = INSTAR_OBJECT})});
    assert_true(event.id);
    return event;
}

static void set_up(engine_fixture *fixture, bool is_server) {
    (void)is_server;
    define(fixture->engine, "order", INSTAR_EVENT_TO_SERVER, MOST_HEARD);
    define(fixture->engine, "news", INSTAR_EVENT_TO_CLIENTS, MOST_HEARD);
    define(fixture->engine, "private", INSTAR_EVENT_LOCAL, MOST_HEARD);
}

static void listen_to(instar_engine *engine, const char *name, hearing *heard) {
    *heard = (hearing){0};
    const instar_listener_desc desc = {
        .name = "test", .event = instar_event_find(engine, name), .run = hear, .user = heard};
    assert_true(instar_listener_add(engine, &desc).id);
}

static bool say(instar_engine *engine, const char *name, int64_t number) {
    const instar_event_value value = {"number", 0, instar_value_integer(number)};
    return instar_event_broadcast(engine, instar_event_find(engine, name), &value, 1);
}

static void assert_counted_to(const hearing *heard, size_t count) {
    assert_int_equal(heard->count, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(heard->numbers[i], i);
    }
}

static void events_arrive_once_and_in_order_both_ways(void **state) {
    (void)state;
    static hearing orders;
    static hearing news;
    static hearing own_orders;
    static hearing own_news;
    for (uint64_t seed = 1; seed <= 50; seed++) {
        session *game = session_open((instar_link_desc){.seed = seed, .conditions = bad_link},
                                     (instar_server_desc){0}, set_up);
        session_join(game, set_up);
        const guest *visitor = session_join(game, set_up);
        listen_to(game->engine, "order", &orders);
        listen_to(game->engine, "news", &own_news);
        listen_to(visitor->engine, "order", &own_orders);
        listen_to(visitor->engine, "news", &news);
        for (int64_t i = 0; i < 200; i++) {
            assert_true(say(visitor->engine, "order", i) && say(game->engine, "news", i));
            assert_true(say(visitor->engine, "news", -1));
            session_run(game, 1);
        }
        session_run(game, 3 * SECOND);
        assert_counted_to(&orders, 200);
        assert_counted_to(&news, 200);
        assert_counted_to(&own_news, 200);
        assert_int_equal(own_orders.count, 0);
        assert_int_equal(orders.sender, 2);
        session_close(game);
    }
}

static instar_object marked(session *game) {
    instar_object object = fixture_object(game->fixture, "marked");
    networked_of(game->fixture, object);
    return object;
}

static void an_event_comes_after_its_objects_and_before_their_end(void **state) {
    (void)state;
    static hearing news;
    static hearing others_news;
    session *game =
        session_open((instar_link_desc){.conditions = bad_link}, (instar_server_desc){0}, set_up);
    listen_to(session_join(game, set_up)->engine, "news", &news);
    listen_to(session_join(game, set_up)->engine, "news", &others_news);
    instar_event event = instar_event_find(game->engine, "news");
    instar_object target = marked(game);
    const instar_event_value subject = {"subject", 0, instar_value_object(marked(game))};
    assert_true(instar_event_send_to_player(game->engine, event, 1, target, &subject, 1));
    session_run(game, 2 * SECOND);
    assert_true(news.count == 1 && news.had_target && news.had_subject);
    assert_int_equal(others_news.count, 0);

    assert_true(instar_event_send(game->engine, event, target, NULL, 0));
    assert_true(instar_object_destroy(game->engine, target));
    session_run(game, 2 * SECOND);
    assert_true(others_news.count == 1 && others_news.had_target);
    session_close(game);
}

static void an_event_names_an_object_whose_slot_is_taken_in_the_same_tick(void **state) {
    (void)state;
    static hearing news;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    listen_to(session_join(game, set_up)->engine, "news", &news);
    instar_object victim = marked(game);
    session_run(game, 5);
    const instar_event_value subject = {.field = "subject", .value = instar_value_object(victim)};
    assert_true(
        instar_event_broadcast(game->engine, instar_event_find(game->engine, "news"), &subject, 1));
    assert_true(instar_object_destroy(game->engine, victim));
    assert_int_equal(handle_index(marked(game).id), handle_index(victim.id));
    session_run(game, 5);
    assert_true(news.count == 1 && news.had_subject);
    session_close(game);
}

static void a_large_world_holds_up_neither_the_players_own_nor_an_event(void **state) {
    (void)state;
    enum {
        CROWD = 12000
    };
    static hearing news;
    session *game = session_open(perfect, (instar_server_desc){.bytes_per_second = 200000}, set_up);
    instar_object last = {0};
    for (int i = 0; i < CROWD; i++) {
        last = marked(game);
    }
    instar_object own = marked(game);
    networked_of(game->fixture, own)->owner = 1;
    const guest *visitor = session_join(game, set_up);
    listen_to(visitor->engine, "news", &news);
    assert_true(
        instar_event_send(game->engine, instar_event_find(game->engine, "news"), last, NULL, 0));
    session_run(game, 3);
    assert_true(news.count == 1 && guest_object(game, visitor, own).id);
    assert_in_range(game->server->connections.items[0]->book.debts.count, 1, CROWD / 2);
    session_finish(game);
    assert_up_to_date(game, visitor);
    session_close(game);
}

static void a_client_can_send_only_what_the_server_declares(void **state) {
    (void)state;
    static hearing orders;
    static hearing privates;
    static hearing news;
    static const char *const names[] = {"order", "private", "news", INSTAR_PLAYER_LEFT, "unknown"};
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, NULL);
    listen_to(game->engine, "order", &orders);
    listen_to(game->engine, "private", &privates);
    listen_to(game->engine, "news", &news);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        define(visitor->engine, names[i], INSTAR_EVENT_TO_SERVER, 1e6);
        assert_true(say(visitor->engine, names[i], i == 0 ? MOST_HEARD + 1 : 1));
    }
    assert_true(say(visitor->engine, "order", 0));
    session_run(game, SECOND);
    assert_counted_to(&orders, 1);
    assert_int_equal(privates.count + news.count, 0);
    assert_contains(game->fixture->log, "order.number: 1001 is above the maximum, 1000");
    assert_int_equal(game->fixture->logged[INSTAR_LOG_WARNING], 1);
    session_close(game);
}

static void events_beyond_the_rate_wait_their_turn(void **state) {
    (void)state;
    static hearing orders;
    session *game = session_open(perfect, (instar_server_desc){.events_per_second = 100}, set_up);
    const guest *visitor = session_join(game, set_up);
    listen_to(game->engine, "order", &orders);
    for (int64_t i = 0; i < MOST_HEARD; i++) {
        assert_true(say(visitor->engine, "order", i));
    }
    session_run(game, 2 * SECOND);
    assert_in_range(orders.count, 200, 300);
    session_run(game, 8 * SECOND);
    assert_counted_to(&orders, MOST_HEARD);
    while (say(visitor->engine, "order", 0)) {
    }
    assert_contains(instar_last_error(visitor->engine), "more slowly than they are sent");
    session_close(game);
}

static void rename_subject(instar_engine *engine, const instar_message *message, void *user) {
    (void)message;
    instar_object object = *(const instar_object *)user;
    bool is_odd = strcmp(instar_object_name(engine, object), "odd") == 0;
    assert_true(instar_object_set_name(engine, object, is_odd ? "even" : "odd"));
}

static void keep_ordering(instar_engine *engine, double seconds, void *user) {
    (void)seconds, (void)user;
    say(engine, "order", 0);
}

static void a_talkative_client_does_not_keep_the_server_from_finishing(void **state) {
    (void)state;
    session *game =
        session_open((instar_link_desc){.conditions.delay = 0.1}, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_object object = marked(game);
    const instar_listener_desc renamer = {.name = "renamer",
                                          .event = instar_event_find(game->engine, "order"),
                                          .run = rename_subject,
                                          .user = &object};
    const instar_system_desc talker = {
        .name = "talker", .phase = INSTAR_PHASE_UPDATE, .run = keep_ordering};
    assert_true(instar_listener_add(game->engine, &renamer).id &&
                instar_system_add(visitor->engine, &talker).id);
    session_run(game, SECOND);
    assert_string_not_equal(instar_object_name(game->engine, object), "marked");
    uint64_t checksum = instar_engine_checksum(game->engine);
    session_finish(game);
    assert_int_equal(instar_engine_checksum(game->engine), checksum);
    assert_up_to_date(game, visitor);
    session_close(game);
}

static void a_client_says_when_nothing_answers(void **state) {
    engine_fixture *fixture = *state;
    instar_link *link = instar_link_create(NULL);
    instar_client *client = instar_client_create(
        fixture->engine,
        &(instar_client_desc){.transport = instar_link_connect(link), .timeout = 1});
    assert_true(instar_client_update(client, 2));
    assert_string_equal(instar_client_failure(client), "no server answers");
    instar_client_destroy(client);
    instar_link_destroy(link);
}

static void players_join_leave_and_time_out(void **state) {
    (void)state;
    static hearing joined;
    static hearing left;
    session *game = session_open(
        perfect, (instar_server_desc){.max_clients = 2, .local_players = 1, .timeout = 2}, NULL);
    listen_to(game->engine, INSTAR_PLAYER_JOINED, &joined);
    listen_to(game->engine, INSTAR_PLAYER_LEFT, &left);
    guest *first = session_join(game, NULL);
    const guest *second = session_join(game, NULL);
    guest *third = session_invite(game, NULL);
    session_run(game, 5);
    assert_string_equal(instar_client_failure(third->client), "the server is full");
    assert_true(joined.count == 2 && joined.numbers[0] == 2 && joined.numbers[1] == 3);
    assert_true(instar_net_has_player(second->engine, 2));
    assert_int_equal(instar_net_local_player(second->engine), 3);
    assert_false(instar_net_is_server(second->engine));

    first->client = NULL; /* it falls silent */
    session_run(game, 3 * SECOND);
    assert_true(left.count == 1 && left.numbers[0] == 2);
    assert_false(instar_net_has_player(second->engine, 2));
    assert_contains(game->fixture->log, "player 2 has left: the connection timed out");
    assert_true(instar_server_kick(game->server, 3, "no\x1b[2J\nreason"));
    session_run(game, 5);
    assert_string_equal(instar_client_failure(second->client), "no [2J reason");
    assert_int_equal(left.count, 2);
    session_close(game);
}

static void without_a_network_the_engine_is_the_server(void **state) {
    static hearing joined;
    static hearing orders;
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    set_up(fixture, true);
    listen_to(engine, INSTAR_PLAYER_JOINED, &joined);
    listen_to(engine, "order", &orders);
    instar_snapshot *before = instar_snapshot_take(engine);
    assert_true(instar_input_set_command(engine, 1, &(instar_input_command){.is_present = true}));
    assert_true(instar_engine_step(engine) && instar_engine_step(engine) &&
                say(engine, "order", 0));
    assert_true(instar_net_is_server(engine) && instar_net_has_player(engine, 1));
    assert_true(joined.count == 1 && orders.count == 1 && orders.sender == 1);
    assert_true(instar_snapshot_restore(engine, before) && instar_engine_step(engine));
    assert_int_equal(joined.count, 2);
}

static void a_malformed_packet_drops_that_peer_at_most(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *honest = session_join(game, set_up);
    marked(game);
    size_t dropped = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        instar_transport rogue = instar_link_connect(game->link);
        uint64_t noise[] = {hash_mix(seed) << 24 | seed % 8 << 16 | 0x0101, hash_mix(~seed)};
        rogue.send(rogue.user, 0, noise, 1 + seed % sizeof noise);
        session_run(game, 1);
        dropped += instar_server_client_count(game->server) == 1;
        rogue.disconnect(rogue.user, 0);
        rogue.destroy(rogue.user);
    }
    assert_in_range(dropped, 400, 500);
    session_finish(game);
    assert_up_to_date(game, honest);
    session_close(game);
}

static void a_peer_of_another_version_is_refused_on_both_sides(void **state) {
    (void)state;
    static const uint8_t newer[] = {PROTOCOL_VERSION + 1, 1};
    static const char cause[] = "speaks version 1 of the protocol, and the other version 2";
    session *game = session_open(perfect, (instar_server_desc){0}, NULL);
    const instar_transport *ends[] = {&session_invite(game, NULL)->client->desc.transport,
                                      &game->server->desc.transport};
    const guest *second = session_invite(game, NULL);
    ends[0]->send(ends[0]->user, 0, newer, sizeof newer);
    ends[1]->send(ends[1]->user, 2, newer, sizeof newer);
    session_run(game, 1);
    assert_contains(game->fixture->log, cause);
    assert_contains(instar_client_failure(game->guests[0].client), cause);
    assert_contains(instar_client_failure(second->client), cause);
    session_close(game);
}

static void a_flood_of_packets_is_cut_to_the_rate(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, NULL);
    const guest *visitor = session_join(game, NULL);
    for (size_t i = 0; i < 10000; i++) {
        channel_write_acks(&visitor->client->wire);
        channel_flush(&visitor->client->wire);
    }
    session_run(game, 1);
    instar_net_stats stats;
    assert_true(instar_server_stats(game->server, 1, &stats));
    assert_in_range(stats.packets_received, 600, 800);
    session_close(game);
}

static void a_packet_holds_one_list_of_acknowledgements(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, NULL);
    channel *wire = &session_join(game, NULL)->client->wire;
    channel_write_acks(wire);
    static const uint8_t more[] = {SECTION_ACKS, 0, 0, 0, 0};
    write_bytes(&wire->packet, more, sizeof more);
    channel_flush(wire);
    session_run(game, 1);
    assert_contains(game->fixture->log, "player 1 has left: a packet was malformed");
    session_close(game);
}

static void a_server_says_when_its_moments_run_out(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, NULL);
    game->server->world.moment = UINT32_MAX - 10 * SECOND;
    const guest *visitor = session_join(game, NULL);
    marked(game);
    session_run(game, SECOND);
    assert_up_to_date(game, visitor);
    for (size_t i = 0; instar_server_update(game->server, 0.1); i++) {
        assert_true(i < 10 * SECOND);
    }
    assert_contains(instar_last_error(game->engine), "it has run for 2^32 ticks");
    session_close(game);
}

static void a_client_takes_no_more_objects_than_it_allows(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, NULL);
    guest *visitor = session_join(game, NULL);
    instar_client_destroy(visitor->client);
    visitor->client = instar_client_create(
        visitor->engine,
        &(instar_client_desc){.transport = instar_link_connect(game->link), .max_objects = 2});
    marked(game), marked(game), marked(game);
    session_run(game, SECOND);
    assert_contains(instar_client_failure(visitor->client), "more than `max_objects`, 2");
    session_close(game);
}

static void mistakes_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_link *link = instar_link_create(NULL);
    assert_refused(fixture, instar_server_create(engine, NULL), INSTAR_ERROR_ARGUMENT,
                   "`desc` is NULL");
    assert_refused(fixture, instar_client_create(engine, &(instar_client_desc){0}),
                   INSTAR_ERROR_ARGUMENT, "its transport needs");
    instar_server_desc desc = {.transport = instar_link_listen(link), .view_distance = NAN};
    assert_refused(fixture, instar_server_create(engine, &desc), INSTAR_ERROR_ARGUMENT,
                   "`view_distance`");
    desc = (instar_server_desc){.transport = instar_link_listen(link)};
    instar_server *server = instar_server_create(engine, &desc);
    const instar_client_desc client = {.transport = instar_link_connect(link)};
    assert_refused(fixture, instar_client_create(engine, &client), INSTAR_ERROR_REFUSED,
                   "has a server already");
    assert_refused(fixture, instar_server_kick(server, 7, NULL), INSTAR_ERROR_ARGUMENT,
                   "no client is player 7");
    assert_refused(fixture, instar_server_update(server, -1), INSTAR_ERROR_ARGUMENT, "`seconds`");
    const instar_schema_desc rounded = {.name = "a",
                                        FIELDS({.name = "n", .kind = INSTAR_I32, .precision = 1})};
    assert_refused(fixture, instar_engine_register_component_schema(engine, &rounded).id,
                   INSTAR_ERROR_ARGUMENT, "precision");
    assert_false(instar_server_update(NULL, 0) || instar_client_update(NULL, 0) ||
                 instar_server_create(NULL, NULL));
    instar_server_destroy(server);
    instar_link_destroy(link);
}

static void the_link_loses_repeats_and_reorders_by_its_seed(void **state) {
    (void)state;
    uint64_t histories[3] = {0};
    for (size_t run = 0; run < COUNT_OF(histories); run++) {
        instar_link *link =
            instar_link_create(&(instar_link_desc){.seed = run / 2, .conditions = bad_link});
        instar_transport server = instar_link_listen(link);
        instar_transport client = instar_link_connect(link);
        size_t copies[MOST_HEARD] = {0};
        size_t tally[3] = {0};
        size_t overtaken = 0;
        for (size_t i = 0; i < MOST_HEARD; i++) {
            client.send(client.user, 0, &i, sizeof i);
            instar_link_advance(link, 1e-4);
        }
        instar_arrival arrival;
        assert_true(server.receive(server.user, &arrival) &&
                    !server.receive(server.user, &arrival));
        instar_link_advance(link, 1);
        for (size_t last = 0, number = 0; server.receive(server.user, &arrival); last = number) {
            memcpy(&number, arrival.bytes, sizeof number);
            copies[number]++;
            overtaken += number < last;
            histories[run] = hash_combine(histories[run], number);
        }
        for (size_t i = 0; i < MOST_HEARD; i++) {
            tally[copies[i]]++;
        }
        assert_in_range(tally[0], 160, 240);
        assert_in_range(tally[2], 20, 60);
        assert_true(overtaken > 100);
        instar_link_destroy(link);
    }
    assert_true(histories[0] == histories[1] && histories[1] != histories[2]);
}

/* Errors are expected here, so it does without the session's frames. */
static void run_unchecked(session *game, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        instar_link_advance(game->link, 1.0 / SECOND);
        instar_engine_step(game->engine);
        instar_server_update(game->server, 1.0 / SECOND);
        instar_engine_step(game->guests[0].engine);
        instar_client_update(game->guests[0].client, 1.0 / SECOND);
    }
}

static bool survives_a_failed_allocation(bool is_on_server, size_t nth) {
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    DEFINE(game->fixture, .name = "note", REQUIRES(INSTAR_SHAPE),
           FIELDS({.name = "text", .kind = INSTAR_STRING, .flags = INSTAR_FIELD_REPLICATED}));
    instar_component note = fixture_spawn(game->fixture, "note", type_named(game->fixture, "note"));
    instar_object child = marked(game);
    networked_of(game->fixture, child)->owner = 1;
    assert_true(
        instar_object_set_parent(game->engine, child, instar_component_object(game->engine, note)));
    guest *visitor = session_invite(game, set_up);
    counting_allocator *memory = is_on_server ? &game->fixture->memory : &visitor->fixture->memory;
    counting_allocator_fail_nth(memory, nth);
    run_unchecked(game, 8);
    instar_component_set(game->engine, note, "text", instar_value_string("changed"));
    say(game->engine, "news", 1);
    run_unchecked(game, 4);
    bool has_failed = counting_allocator_recover(memory);
    run_unchecked(game, 4);
    if (instar_client_get_state(visitor->client) == INSTAR_CLIENT_FAILED) {
        instar_client_destroy(visitor->client);
        session_connect(game, visitor);
    }
    session_run(game, 8);
    session_finish(game);
    assert_up_to_date(game, visitor);
    session_close(game);
    return has_failed;
}

static void running_out_of_memory_costs_a_connection_at_most(void **state) {
    (void)state;
    for (int side = 0; side < 2; side++) {
        size_t nth = 1;
        while (survives_a_failed_allocation(side == 0, nth)) {
            nth++;
        }
        assert_true(nth > 50);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_arrive_once_and_in_order_both_ways),
        cmocka_unit_test(an_event_comes_after_its_objects_and_before_their_end),
        cmocka_unit_test(an_event_names_an_object_whose_slot_is_taken_in_the_same_tick),
        cmocka_unit_test(a_large_world_holds_up_neither_the_players_own_nor_an_event),
        cmocka_unit_test(a_client_can_send_only_what_the_server_declares),
        cmocka_unit_test(events_beyond_the_rate_wait_their_turn),
        cmocka_unit_test(a_talkative_client_does_not_keep_the_server_from_finishing),
        ENGINE_TEST(a_client_says_when_nothing_answers),
        cmocka_unit_test(players_join_leave_and_time_out),
        ENGINE_TEST(without_a_network_the_engine_is_the_server),
        cmocka_unit_test(a_malformed_packet_drops_that_peer_at_most),
        cmocka_unit_test(a_peer_of_another_version_is_refused_on_both_sides),
        cmocka_unit_test(a_flood_of_packets_is_cut_to_the_rate),
        cmocka_unit_test(a_packet_holds_one_list_of_acknowledgements),
        cmocka_unit_test(a_server_says_when_its_moments_run_out),
        cmocka_unit_test(a_client_takes_no_more_objects_than_it_allows),
        ENGINE_TEST(mistakes_are_refused),
        cmocka_unit_test(the_link_loses_repeats_and_reorders_by_its_seed),
        cmocka_unit_test(running_out_of_memory_costs_a_connection_at_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
