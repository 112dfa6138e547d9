/* A server and its clients, each with an engine of its own, on a seeded link. */
#ifndef INSTAR_TESTS_SESSION_H
#define INSTAR_TESTS_SESSION_H

#include "support/engine_fixture.h"

#include <instar/net.h>

enum {
    MOST_GUESTS = 4,
    FRAMES_PER_SECOND = 60,
};

/* 20% loss and 200 ms of delay each way, with duplicates and reordering. */
extern const instar_link_conditions bad_link;

typedef struct guest {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_client *client; /* NULL while it is away */
} guest;

typedef struct session {
    instar_link *link;
    engine_fixture *fixture;
    instar_engine *engine;
    instar_server *server;
    guest guests[MOST_GUESTS];
    size_t guest_count;
    bool has_key; /* for one seed in seven */
} session;

/* Registers what a game needs, on the server and on each client. */
typedef void game_setup(engine_fixture *fixture, bool is_server);

/* `desc` needs no transport. `setup` may be NULL. */
session *session_open(instar_link_desc link, instar_server_desc desc, game_setup *setup);
void session_close(session *game);

/* A new engine and client. Joining also runs frames until the server has its player. */
guest *session_invite(session *game, game_setup *setup);
guest *session_join(session *game, game_setup *setup);
void session_connect(session *game, guest *visitor);

/* One frame of everyone, many times. */
void session_run(session *game, size_t frames);

/* Has the server finish, and waits for its clients to. */
void session_finish(session *game);

/* The client has just the objects that the server sends to all, with all that is replicated. */
void assert_up_to_date(const session *game, const guest *visitor);

/* The client's copy of one of the server's objects or components; none if it has none. */
instar_object guest_object(const session *game, const guest *visitor, instar_object object);
instar_component guest_component(const session *game, const guest *visitor,
                                 instar_component component);

instar_type type_named(const engine_fixture *fixture, const char *name);

/* Adds Networked if need be. */
instar_networked *networked_of(engine_fixture *fixture, instar_object object);

#endif
