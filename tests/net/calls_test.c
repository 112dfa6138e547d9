/* The sweep of links, transports, servers and clients. */
#include "hardening/sweep.h"

static void close_transport(instar_transport transport) {
    if (transport.destroy) {
        transport.destroy(transport.user);
    }
}

static void link_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_link *link = NULL;
    instar_transport ends[2] = {{0}};
    SURVIVES(link = link ? link : instar_link_create(POINTER(&(instar_link_desc){0})));
    SURVIVES(instar_link_set_conditions(OWNER(link), (instar_link_conditions){0}));
    SURVIVES(instar_link_advance(OWNER(link), 1));
    ANSWERS((ends[0] = instar_link_listen(OWNER(link))).send);
    ANSWERS((ends[1] = instar_link_connect(OWNER(link))).send);
    close_transport(ends[0]);
    close_transport(ends[1]);
    SURVIVES(instar_link_destroy(OWNER(link)));
}

static void key_and_udp_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_join_key key;
    char text[INSTAR_JOIN_KEY_TEXT_SIZE];
    instar_transport ends[3] = {{0}};
    uint16_t port = 0;
    REFUSES(instar_join_key_generate(ENGINE, POINTER(&key)));
    REFUSES(instar_join_key_format(ENGINE, POINTER(&key), POINTER(text)));
    REFUSES(instar_join_key_parse(ENGINE, POINTER(text), sizeof text - 1, POINTER(&key)));
    REFUSES((ends[0] = instar_udp_listen(ENGINE, NULL, &port)).send);
    const instar_udp_desc address = {.port = port};
    REFUSES((ends[1] = instar_udp_connect(ENGINE, POINTER(&address))).send);
    REFUSES((ends[2] = instar_transport_with_key(
                 ENGINE, instar_udp_connect(OWNER(run->own.engine), &address), INSTAR_SIDE_CLIENT,
                 POINTER(&key)))
                .send);
    for (size_t i = 0; i < 3; i++) {
        close_transport(ends[i]);
    }
}

/* Making one destroys its transport even if it fails, so each try gets a new one. */
static instar_server *try_server(sweep *run, instar_link *link) {
    instar_server *server = NULL;
    assert_null(instar_server_create(run->own.engine, NULL));
    REFUSES((server = instar_server_create(
                 ENGINE, &(instar_server_desc){.transport = instar_link_listen(POINTER(link))})));
    return server;
}

static void server_and_client_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_link *link = instar_link_create(NULL);
    instar_server *server = try_server(run, link);
    instar_client *client = NULL;
    assert_null(instar_client_create(run->twin.engine, NULL));
    ANSWERS((client = instar_client_create(
                 OWNER(run->twin.engine),
                 &(instar_client_desc){.transport = instar_link_connect(POINTER(link))})));
    for (int frame = 0; frame < 20; frame++) {
        instar_link_advance(link, 0.02);
        assert_true(instar_engine_step(run->own.engine));
        REFUSES(instar_server_update(OWNER(server), 0.02));
        ANSWERS(instar_client_update(OWNER(client), 0.02));
    }
    uint32_t player = 0;
    instar_net_stats stats;
    ANSWERS((player = instar_client_player(OWNER(client))));
    ANSWERS(instar_client_get_state(OWNER(client)) == INSTAR_CLIENT_JOINED);
    SURVIVES(strlen(instar_client_failure(OWNER(client))));
    ANSWERS(instar_client_stats(OWNER(client)).packets_sent);
    ANSWERS(instar_server_client_count(OWNER(server)));
    ANSWERS(instar_server_stats(OWNER(server), player, POINTER(&stats)));
    REFUSES(instar_server_set_viewpoint(OWNER(server), player,
                                        OBJECT_AS(run->own.object, MAY_BE_NONE)));
    REFUSES(instar_server_set_budget(OWNER(server), player, 0));
    REFUSES(instar_server_kick(OWNER(server), player, NULL));
    REFUSES(instar_server_finish(OWNER(server)));
    SURVIVES(instar_client_destroy(OWNER(client)));
    SURVIVES(instar_server_destroy(OWNER(server)));
    instar_link_destroy(link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SWEEP_TEST(link_calls_refuse_bad_arguments),
        SWEEP_TEST(key_and_udp_calls_refuse_bad_arguments),
        SWEEP_TEST(server_and_client_calls_refuse_bad_arguments),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
