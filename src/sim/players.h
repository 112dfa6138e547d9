/* Who has joined, and what the simulation has to know of a server or a client. */
#ifndef INSTAR_SIM_PLAYERS_H
#define INSTAR_SIM_PLAYERS_H

#include "core/engine.h"

#include <instar/players.h>

typedef struct player_set {
    uint8_t bits[INSTAR_MAX_PLAYERS / 8];
} player_set;

/* Zeroed without a network. */
typedef struct network_role {
    bool is_client;
    bool is_predicting; /* a client's tick is running */
    uint32_t local_player;
    player_set roster; /* on a client: who has joined the server */
    /* On a client: whether this object's `FixedUpdate` and timers run here. */
    bool (*simulates)(void *user, uint32_t object);
    /* Queues an event for the other side. On a server, `recipient` is zero for every client. */
    bool (*forward)(void *user, const instar_message *message, uint32_t recipient);
    void (*mark)(void *user); /* the strings that it holds, for a collection */
    void (*destroy)(void *user);
    void *user;
} network_role;

typedef struct player_table {
    player_set joined; /* the only state here */
    network_role role;
    uint32_t sender;
    ARRAY(instar_object) left_behind; /* by the latest client, for the next one to clear away */
} player_table;

bool players_attach(instar_engine *engine);

static inline player_table *players_of(const instar_engine *engine) {
    return engine->modules[MODULE_NET].state;
}

static inline bool engine_is_client(const instar_engine *engine) {
    return players_of(engine)->role.is_client;
}

static inline bool engine_simulates(const instar_engine *engine, uint32_t object) {
    return !engine_is_client(engine) ||
           players_of(engine)->role.simulates(players_of(engine)->role.user, object);
}

/* These two take a player from 1 to INSTAR_MAX_PLAYERS. */
static inline bool player_set_has(const player_set *set, uint32_t player) {
    return (set->bits[(player - 1) / 8] >> (player - 1) % 8 & 1) != 0;
}

static inline void player_set_flip(player_set *set, uint32_t player) {
    set->bits[(player - 1) / 8] ^= (uint8_t)(1U << (player - 1) % 8);
}

#endif
