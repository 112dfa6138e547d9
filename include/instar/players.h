/* Players, what they own, and the side that an engine is on. All of it works without a network,
 * where the engine counts as the server. */
#ifndef INSTAR_PLAYERS_H
#define INSTAR_PLAYERS_H

#include <instar/event.h>
#include <instar/input.h>

#ifdef __cplusplus
extern "C" {
#endif

#define INSTAR_NETWORKED "Networked"

/* The server broadcasts these at the start of the first tick with, and the first without, a
 * player's input. Their one field is "player". */
#define INSTAR_PLAYER_JOINED "instar.player_joined"
#define INSTAR_PLAYER_LEFT "instar.player_left"

/* Which clients get an object. */
typedef enum instar_audience {
    INSTAR_AUDIENCE_NEARBY, /* those within the server's view distance */
    INSTAR_AUDIENCE_EVERYONE,
    INSTAR_AUDIENCE_OWNER,
    INSTAR_AUDIENCE_NOBODY,
} instar_audience;

/* The built-in component that marks an object to be sent, and says how. */
typedef struct instar_networked {
    uint16_t owner;    /* the player whose client predicts it; zero for none */
    uint32_t audience; /* an instar_audience */
    float priority;    /* its share of a budget that is short, against 1 for most */
} instar_networked;

/* True unless the engine has a client. */
INSTAR_API bool instar_net_is_server(const instar_engine *engine);

/* Who plays at this engine: 1 without a network, and zero on a server without local players or on
 * a client that has not joined. */
INSTAR_API uint32_t instar_net_local_player(const instar_engine *engine);

/* Whether the player has joined. A client knows it of the others, too. */
INSTAR_API bool instar_net_has_player(const instar_engine *engine, uint32_t player);

/* Zero if nobody owns the object. */
INSTAR_API uint32_t instar_net_owner(instar_engine *engine, instar_object object);

/* In a handler of an event for the server, the player who sent it. Otherwise zero. */
INSTAR_API uint32_t instar_net_sender(const instar_engine *engine);

/* Sends an event for clients to one player alone. `target` is none for all of that one's objects.
 */
INSTAR_API bool instar_event_send_to_player(instar_engine *engine, instar_event event,
                                            uint32_t player, instar_object target,
                                            const instar_event_value *values, size_t count);

#ifdef __cplusplus
}
#endif

#endif
