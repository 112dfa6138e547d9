/* Join keys, with which a server and its clients prove themselves and encrypt their packets.
 * Present when the library is built with INSTAR_NET. */
#ifndef INSTAR_JOIN_KEY_H
#define INSTAR_JOIN_KEY_H

#include <instar/engine.h>
#include <instar/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_JOIN_KEY_BYTES = 32,
    INSTAR_JOIN_KEY_TEXT_SIZE = 65, /* hexadecimal digits, and the zero after them */
    INSTAR_SEALING_BYTES = 25,      /* what a key adds to each packet */
};

/* A random secret. A password would not do: whoever saw a handshake could try guesses on it. */
typedef struct instar_join_key {
    uint8_t bytes[INSTAR_JOIN_KEY_BYTES];
} instar_join_key;

typedef enum instar_side {
    INSTAR_SIDE_SERVER,
    INSTAR_SIDE_CLIENT,
} instar_side;

/* From the system's randomness, and not from the engine's seed. */
INSTAR_API bool instar_join_key_generate(instar_engine *engine, instar_join_key *key);

/* Writes hexadecimal digits, and a zero after them. */
INSTAR_API bool instar_join_key_format(instar_engine *engine, const instar_join_key *key,
                                       char text[INSTAR_JOIN_KEY_TEXT_SIZE]);

/* Either case will do, as will spaces, line ends, a byte-order mark and UTF-16. */
INSTAR_API bool instar_join_key_parse(instar_engine *engine, const char *text, size_t length,
                                      instar_join_key *key);

/* Wraps a transport, so that a peer connects only once it has proved the key, and its packets are
 * encrypted, authenticated and accepted once. The result owns `inner`, and a failure destroys it
 * and gives a zeroed transport. The key is copied. */
INSTAR_API instar_transport instar_transport_with_key(instar_engine *engine, instar_transport inner,
                                                      instar_side side, const instar_join_key *key);

#ifdef __cplusplus
}
#endif

#endif
