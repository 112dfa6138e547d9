/* The UDP transport on loopback, and join keys over it and over a wire that the test holds. */
#include "base/array.h"
#include "base/platform.h"
#include "support/engine_fixture.h"

#include <stdio.h>

enum {
    LARGEST = INSTAR_MAX_PACKET_BYTES + INSTAR_SEALING_BYTES,
    MOST_PACKETS = 2048,
};

/* One side, with a line of text for all that has arrived at it. */
typedef struct side {
    instar_transport transport;
    uint32_t peer;
    char heard[4096];
} side;

static void update(side *end, double seconds) {
    instar_transport *transport = &end->transport;
    instar_arrival arrival;
    transport->begin(transport->user, seconds);
    while (transport->receive(transport->user, &arrival)) {
        size_t length = strlen(end->heard);
        bool is_packet = arrival.kind == INSTAR_ARRIVAL_PACKET;
        const char *text = is_packet                                  ? arrival.bytes
                           : arrival.kind == INSTAR_ARRIVAL_CONNECTED ? "connected"
                           : arrival.reason                           ? arrival.reason
                                                                      : "gone";
        (void)snprintf(end->heard + length, sizeof end->heard - length, "%.*s;",
                       (int)(is_packet ? arrival.size : strlen(text)), text);
        end->peer = arrival.peer;
    }
    transport->flush(transport->user);
}

static void say(side *end, const char *text) {
    end->transport.send(end->transport.user, end->peer, text, strlen(text));
}

static void close_side(side *end) {
    end->transport.destroy(end->transport.user);
}

/* `other` may be NULL. */
static void await(side *listener, side *other, const char *text) {
    double deadline = platform_clock() + 30;
    while (!strstr(listener->heard, text) && platform_clock() < deadline) {
        if (other) {
            update(other, 0.001);
        }
        update(listener, 0.001);
        platform_sleep(0.001);
    }
    assert_contains(listener->heard, text);
}

static void open_pair(instar_engine *engine, side *server, const instar_join_key *server_key,
                      side *client, const instar_join_key *client_key) {
    uint16_t port = 0;
    *server = (side){.transport =
                         instar_udp_listen(engine, &(instar_udp_desc){.key = server_key}, &port)};
    *client = (side){.transport = instar_udp_connect(
                         engine, &(instar_udp_desc){.port = port, .key = client_key})};
    assert_true(server->transport.user && client->transport.user);
}

static instar_join_key new_key(instar_engine *engine) {
    instar_join_key key;
    assert_true(instar_join_key_generate(engine, &key));
    return key;
}

static void last_words_arrive_with_and_without_a_key(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    instar_join_key key = new_key(engine);
    char longest[INSTAR_MAX_PACKET_BYTES + 1] = {0};
    memset(longest, 'x', INSTAR_MAX_PACKET_BYTES);
    for (int is_keyed = 0; is_keyed < 2; is_keyed++) {
        side server;
        side client;
        open_pair(engine, &server, is_keyed ? &key : NULL, &client, is_keyed ? &key : NULL);
        await(&server, &client, "connected;");
        await(&client, &server, "connected;");
        say(&client, longest);
        await(&server, &client, longest);
        say(&server, "farewell");
        close_side(&server);
        await(&client, NULL, "connected;farewell;the connection was closed;");
        close_side(&client);
    }
}

static void client_is_told_what_is_wrong_with_its_key(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    instar_join_key keys[] = {new_key(engine), new_key(engine)};
    const struct {
        const instar_join_key *server, *client;
        const char *cause;
    } cases[] = {{&keys[0], NULL, "the server needs a join key"},
                 {NULL, &keys[0], "the server has no join key"},
                 {&keys[0], &keys[1], "the server does not have this join key"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        side server;
        side client;
        open_pair(engine, &server, cases[i].server, &client, cases[i].client);
        await(&client, &server, cases[i].cause);
        assert_string_equal(server.heard, "");
        close_side(&server);
        close_side(&client);
    }
}

static void listening_is_refused_with_the_cause(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    assert_refused(fixture,
                   instar_udp_listen(engine, &(instar_udp_desc){.host = "0.0.0.0"}, NULL).user,
                   INSTAR_ERROR_REFUSED, "any address but loopback needs a join key");
    instar_udp_desc desc = {0};
    side server = {.transport = instar_udp_listen(engine, NULL, &desc.port)};
    assert_refused(fixture, instar_udp_listen(engine, &desc, NULL).user, INSTAR_ERROR_REFUSED,
                   "in use");
    close_side(&server);
    desc = (instar_udp_desc){.key = &(instar_join_key){{0}}};
    assert_refused(fixture, instar_udp_listen(engine, &desc, NULL).user, INSTAR_ERROR_ARGUMENT,
                   "all zeroes");
}

static void key_reads_back_as_people_save_it(void **state) {
    engine_fixture *fixture = *state;
    instar_join_key key = new_key(fixture->engine);
    char text[INSTAR_JOIN_KEY_TEXT_SIZE];
    assert_true(instar_join_key_format(fixture->engine, &key, text));
    char wide[2 * INSTAR_JOIN_KEY_TEXT_SIZE + 4] = "\xFF\xFE";
    for (size_t i = 0; i < sizeof text; i++) {
        wide[2 + 2 * i] = (char)(text[i] >= 'a' ? text[i] - 'a' + 'A' : text[i] ? text[i] : '\r');
    }
    instar_join_key read;
    assert_true(instar_join_key_parse(fixture->engine, wide, sizeof wide, &read));
    assert_memory_equal(&read, &key, sizeof key);
    assert_refused(fixture, instar_join_key_parse(fixture->engine, text, 63, &read),
                   INSTAR_ERROR_VALUE, "64 hexadecimal digits");
    text[9] = 'g';
    assert_false(instar_join_key_parse(fixture->engine, text, 64, &read));
}

/* One end of a wire: it keeps what it is given to send, and receives what the test hands it. */
typedef struct wire_end {
    struct {
        uint8_t bytes[LARGEST];
        size_t size;
    } sent[MOST_PACKETS];
    size_t sent_count;
    instar_arrival next;
    bool has_next, has_hung_up;
    side keyed;
} wire_end;

static wire_end server_end, client_end;

static bool wire_receive(void *user, instar_arrival *arrival) {
    wire_end *end = user;
    bool has_next = end->has_next;
    *arrival = end->next;
    end->has_next = false;
    return has_next;
}

static void wire_send(void *user, uint32_t peer, const void *bytes, size_t size) {
    (void)peer;
    wire_end *end = user;
    assert_true(end->sent_count < MOST_PACKETS && size <= LARGEST);
    memcpy(end->sent[end->sent_count].bytes, bytes, size);
    end->sent[end->sent_count++].size = size;
}

static void wire_disconnect(void *user, uint32_t peer) {
    (void)peer;
    ((wire_end *)user)->has_hung_up = true;
}

static void hand_over(wire_end *end, instar_arrival arrival) {
    end->next = arrival;
    end->has_next = true;
    update(&end->keyed, 0);
}

static void open_end(instar_engine *engine, wire_end *end, const instar_join_key *key) {
    instar_transport wire = {
        .receive = wire_receive, .send = wire_send, .disconnect = wire_disconnect, .user = end};
    end->sent_count = 0;
    end->has_hung_up = false;
    end->keyed = (side){
        .transport = instar_transport_with_key(
            engine, wire, end == &server_end ? INSTAR_SIDE_SERVER : INSTAR_SIDE_CLIENT, key)};
    hand_over(end, (instar_arrival){.kind = INSTAR_ARRIVAL_CONNECTED});
}

static void deliver(const wire_end *from, size_t index) {
    assert_true(index < from->sent_count);
    hand_over(from == &server_end ? &client_end : &server_end,
              (instar_arrival){.kind = INSTAR_ARRIVAL_PACKET,
                               .peer = 0,
                               .bytes = from->sent[index].bytes,
                               .size = from->sent[index].size,
                               .reason = NULL});
}

static void deliver_latest(const wire_end *from) {
    deliver(from, from->sent_count - 1);
}

static void shake_hands(instar_engine *engine, const instar_join_key *key) {
    open_end(engine, &server_end, key);
    open_end(engine, &client_end, key);
    deliver(&client_end, 0);
    deliver(&server_end, 0);
    assert_string_equal(server_end.keyed.heard, "");
    deliver(&client_end, 1);
    deliver(&server_end, 1);
}

static void packet_is_hidden_and_accepted_once_and_only_unchanged(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    instar_join_key key = new_key(engine);
    shake_hands(engine, &key);
    say(&client_end.keyed, "first secret");
    say(&client_end.keyed, "second");
    uint8_t *bytes = client_end.sent[2].bytes;
    for (size_t i = 0; i < client_end.sent[2].size; i++) {
        assert_int_not_equal(memcmp(bytes + i, "secret", 6), 0);
        bytes[i] ^= 1;
        deliver(&client_end, 2);
        bytes[i] ^= 1;
    }
    hand_over(&client_end, (instar_arrival){.kind = INSTAR_ARRIVAL_PACKET,
                                            .peer = 0,
                                            .bytes = bytes,
                                            .size = client_end.sent[2].size,
                                            .reason = NULL}); /* reflected */
    static const size_t order[] = {3, 2, 2, 3, 0, 1};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        deliver(&client_end, order[i]);
    }
    assert_string_equal(server_end.keyed.heard, "connected;second;first secret;");
    assert_string_equal(client_end.keyed.heard, "connected;");

    while (client_end.sent_count < 1500) {
        say(&client_end.keyed, "-");
    }
    deliver_latest(&client_end);
    deliver(&client_end, 2);
    deliver(&client_end, 400); /* never seen, but too old to tell */
    deliver(&client_end, 1026);
    assert_string_equal(server_end.keyed.heard, "connected;second;first secret;-;-;");
    close_side(&server_end.keyed);
    close_side(&client_end.keyed);
}

static void connection_that_is_played_again_gets_nowhere(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    instar_join_key key = new_key(engine);
    shake_hands(engine, &key);
    say(&client_end.keyed, "fire");
    close_side(&server_end.keyed);
    open_end(engine, &server_end, &key);
    for (size_t i = 0; i < client_end.sent_count; i++) {
        deliver(&client_end, i);
    }
    say(&server_end.keyed, "state");
    assert_int_equal(server_end.sent_count, 1);
    assert_false(server_end.has_hung_up);
    update(&server_end.keyed, 11);
    assert_true(server_end.has_hung_up);
    assert_string_equal(server_end.keyed.heard, "");

    close_side(&client_end.keyed);
    open_end(engine, &client_end, &key);
    deliver(&server_end, 0);
    assert_string_equal(client_end.keyed.heard, "the server does not have this join key;");
    close_side(&server_end.keyed);
    close_side(&client_end.keyed);
}

static void handshake_survives_the_loss_of_each_packet(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    instar_join_key key = new_key(engine);
    open_end(engine, &server_end, &key);
    open_end(engine, &client_end, &key);
    for (int tries = 0; tries < 2; tries++) {
        update(&client_end.keyed, 0.2);
        deliver_latest(&client_end);
    }
    assert_int_equal(server_end.sent_count, 2);
    deliver_latest(&server_end);
    say(&client_end.keyed, "early");
    deliver_latest(&client_end);
    assert_string_equal(server_end.keyed.heard, "connected;early;");
    update(&client_end.keyed, 0.2);
    deliver_latest(&client_end);
    deliver_latest(&server_end);
    size_t sent = client_end.sent_count;
    update(&client_end.keyed, 0.2);
    assert_int_equal(client_end.sent_count, sent);
    close_side(&server_end.keyed);
    close_side(&client_end.keyed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(last_words_arrive_with_and_without_a_key),
        ENGINE_TEST(client_is_told_what_is_wrong_with_its_key),
        ENGINE_TEST(listening_is_refused_with_the_cause),
        ENGINE_TEST(key_reads_back_as_people_save_it),
        ENGINE_TEST(packet_is_hidden_and_accepted_once_and_only_unchanged),
        ENGINE_TEST(connection_that_is_played_again_gets_nowhere),
        ENGINE_TEST(handshake_survives_the_loss_of_each_packet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
