/* The parts of a server. */
#ifndef INSTAR_NET_SERVER_H
#define INSTAR_NET_SERVER_H

#include "base/compression.h"
#include "net/commands.h"
#include "net/encoding.h"
#include "net/ledger.h"
#include "sim/players.h"

typedef enum connection_state {
    CONNECTION_NEW,
    CONNECTION_INVITED,  /* it is being sent the types, and has to accept them */
    CONNECTION_ACCEPTED, /* it joins at the next moment */
    CONNECTION_JOINED,
    CONNECTION_FINISHED, /* it is up to date, and has been told to go */
} connection_state;

typedef struct connection {
    instar_server *server;
    connection_state state;
    uint32_t player;
    double connected_at;

    /* What may still be sent, and taken in. Each fills up at its rate. */
    uint32_t bytes_per_second;
    double byte_allowance, packet_allowance, event_allowance;

    uint32_t told_at; /* the moment up to which it knows the types and the players */
    size_t inputs_told;
    size_t owned_turn; /* which of its own objects goes first */
    bool has_been_warned, has_commanded;

    /* interest.c */
    instar_object viewpoint;
    ARRAY(instar_vec3) viewpoints; /* those of this moment */
    size_t unsent_count;           /* of the objects that it is being shown */
    uint32_t queue_position;
    bool has_queue;

    uint64_t newest_command;      /* its tick */
    instar_input_command command; /* the latest that was used, with presses that came late */
    ledger book;
    channel wire;
    command_ring commands;
} connection;

/* An event that waits for the next moment, so that it can follow the objects that it names. */
typedef struct queued_event {
    size_t start, size;                /* in `event_bytes` */
    size_t first_object, object_count; /* in `event_objects` */
    uint32_t recipient;
    instar_object target;
} queued_event;

/* A debt that is due, and then its record. */
typedef struct candidate {
    debt *owed;
    float urgency;
    uint32_t start, size; /* in `records` */
} candidate;

struct instar_server {
    instar_engine *engine;
    instar_server_desc desc;
    ARRAY(connection *) connections;
    double now, published_at;
    uint64_t published_tick;
    bool is_finishing;

    mirror world;
    encoder encoding;
    player_set roster;
    uint32_t roster_changed_at;
    uint32_t sweep_position; /* see interest.c */

    ARRAY(queued_event) events;
    byte_writer event_bytes;
    ARRAY(instar_object) event_objects;

    /* Scratch, for one client at a time. */
    byte_writer message, batch, packed, records;
    ARRAY(candidate) candidates;
    compressor packer;
};

/* server_connections.c. Receiving runs the handlers of events, and dropping frees the connection.
 */
void server_receive(instar_server *server, double seconds);
connection *server_find_player(const instar_server *server, uint32_t player);
void connection_drop(connection *peer, const char *why);

/* server_input.c: the first is the channel's section_reader. */
void server_read_section(void *user, section_kind kind, byte_reader *packet, bool is_newest);
void server_give_commands(instar_server *server);

/* server_events.c: the first is the role's `forward`. */
bool server_queue_event(void *user, const instar_message *message, uint32_t recipient);
void server_send_events(connection *peer);
bool server_run_event(connection *peer, byte_reader *message);

/* server_messages.c. A message is written in `server->message`, and a client's go in one batch. */
byte_writer *server_begin_message(instar_server *server, message_kind kind);
void server_end_message(instar_server *server);
void server_send_news(connection *peer);
void server_send_whole(connection *peer, debt *owed);
void server_send_large_change(connection *peer, debt *owed);
void server_send_removals(connection *peer);
bool server_push_batch(connection *peer);

/* interest.c */
void interest_begin_moment(instar_server *server);
void interest_update(connection *peer, bool looks_at_all);
/* Lets an object that is queued for the client go first. */
void interest_hurry(connection *peer, uint32_t slot);

/* delivery.c. False if there was no memory. */
bool delivery_send(connection *peer, double seconds);

#endif
