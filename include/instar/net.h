/* Servers and clients. An engine is one of them at most, and its host goes on running its frames:
 *
 *     instar_engine_advance(engine, seconds);
 *     instar_server_update(server, seconds);      or instar_client_update
 *
 * What a game needs with or without a network, such as owners, is in players.h. The rest
 * is present when the library is built with INSTAR_NET. */
#ifndef INSTAR_NET_H
#define INSTAR_NET_H

#include <instar/engine.h>
#include <instar/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct instar_server instar_server;
typedef struct instar_client instar_client;

/* Of one connection, since it began. */
typedef struct instar_net_stats {
    uint64_t packets_sent, packets_received, packets_lost;
    uint64_t bytes_sent, bytes_received;
    double round_trip;    /* seconds */
    size_t objects;       /* that the client has, or is being sent */
    uint64_t corrections; /* on a client: predictions that the server contradicted */
    uint64_t late_inputs; /* on a server: ticks that ran before the client's command came */
    uint64_t reserved[8];
} instar_net_stats;

/* Zeroed members mean the default. */
typedef struct instar_server_desc {
    /* The server destroys it, also if it cannot be created. */
    instar_transport transport;
    uint32_t max_clients;       /* 64 */
    uint32_t local_players;     /* players at the server itself; clients get the numbers after */
    uint32_t ticks_per_update;  /* 1: how often changes are sent */
    uint32_t bytes_per_second;  /* 1 MiB: the budget of each client */
    uint32_t events_per_second; /* 120: from each client; more have to wait */
    double timeout;             /* 10 seconds of silence end a connection */

    /* The `precision` of Transform's position and rotation. Zero sends them exactly. */
    double position_precision, rotation_precision;

    /* A client gets what is this near to its viewpoint. Zero means any distance. */
    double view_distance;
    /* The host's own rule, asked after the distance. It may not change the engine. */
    bool (*is_visible)(instar_engine *engine, uint32_t player, instar_object object, void *user);
    void *user;
    uint64_t reserved[16];
} instar_server_desc;

/* All calls but the readers are refused inside a callback. Failures are the engine's last error.
 * Destroying the engine destroys its server or client. */
INSTAR_API instar_server *instar_server_create(instar_engine *engine,
                                               const instar_server_desc *desc);

/* Drops the clients that are left. NULL is allowed. */
INSTAR_API void instar_server_destroy(instar_server *server);

/* Call it after each frame, in either mode, with the real time since the last call. It takes in
 * input, runs the handlers of clients' events, and sends what has changed. */
INSTAR_API bool instar_server_update(instar_server *server, double seconds);

/* Takes no more clients or events, brings the clients up to date and lets them go. Stop running
 * frames, and call instar_server_update until no client is left. */
INSTAR_API bool instar_server_finish(instar_server *server);

/* Counts those that are still joining or leaving, too. */
INSTAR_API size_t instar_server_client_count(const instar_server *server);

/* `reason` may be NULL. The client is told it. */
INSTAR_API bool instar_server_kick(instar_server *server, uint32_t player, const char *reason);

/* Distances are measured from this object. With none, they are from whatever the player owns. */
INSTAR_API bool instar_server_set_viewpoint(instar_server *server, uint32_t player,
                                            instar_object object);

/* Zero gives the client the server's budget again. */
INSTAR_API bool instar_server_set_budget(instar_server *server, uint32_t player,
                                         uint32_t bytes_per_second);

/* False if no client is that player; that is not an error. */
INSTAR_API bool instar_server_stats(const instar_server *server, uint32_t player,
                                    instar_net_stats *stats);

/* Zeroed members mean the default. */
typedef struct instar_client_desc {
    /* The client destroys it, also if it cannot be created. */
    instar_transport transport;
    double timeout;             /* 10 seconds of silence end the connection */
    double interpolation_delay; /* 0.1 seconds: how late others' movements are shown */
    size_t max_objects;         /* 1,000,000; a server that sends more is left */
    uint64_t reserved[16];
} instar_client_desc;

typedef enum instar_client_state {
    INSTAR_CLIENT_CONNECTING,
    INSTAR_CLIENT_JOINED,
    INSTAR_CLIENT_FINISHED, /* the server has ended, and the world is as it left it */
    INSTAR_CLIENT_FAILED,   /* refused, dropped or timed out; see instar_client_failure */
} instar_client_state;

/* Register the types and load the scripts first, and load no scene: the server's objects arrive in
 * the active one, which is made if there is none. Report the local input as player 1, and ticks
 * read it as that of the player that the server has named. */
INSTAR_API instar_client *instar_client_create(instar_engine *engine,
                                               const instar_client_desc *desc);

/* Leaves the server. Its objects stay, until another client of this engine joins. NULL is allowed.
 */
INSTAR_API void instar_client_destroy(instar_client *client);

/* Call it after each frame and before drawing, with the real time since the last call. It sends
 * input, applies what has arrived, corrects predictions and runs the handlers of events. A
 * connection that ends is no failure of this call. */
INSTAR_API bool instar_client_update(instar_client *client, double seconds);

INSTAR_API instar_client_state instar_client_get_state(const instar_client *client);

/* Empty unless the state is INSTAR_CLIENT_FAILED. The log has it too. */
INSTAR_API const char *instar_client_failure(const instar_client *client);

/* Zero until it has joined. */
INSTAR_API uint32_t instar_client_player(const instar_client *client);

INSTAR_API instar_net_stats instar_client_stats(const instar_client *client);

#ifdef __cplusplus
}
#endif

#endif
