/* The cryptography of one connection with a join key. docs/connecting.md describes the packets. */
#ifndef INSTAR_NET_SECURE_SESSION_H
#define INSTAR_NET_SECURE_SESSION_H

#include <instar/join_key.h>

#include <sodium.h>

typedef enum secure_packet_kind {
    SECURE_HELLO = 0xA1,
    SECURE_ANSWER,
    SECURE_SEALED,
    SECURE_REFUSAL,
} secure_packet_kind;

enum {
    GREETING_BYTES = 1 + crypto_kx_PUBLICKEYBYTES + crypto_auth_BYTES,
    REPLAY_WINDOW = 1024, /* packets; one that has been overtaken by more counts as lost */
};

typedef struct secure_session {
    uint8_t
        greeting[GREETING_BYTES]; /* this side's hello or answer, to be sent until it is heard */
    uint8_t secret[crypto_kx_SECRETKEYBYTES]; /* a client's, until the answer */
    uint8_t receive_key[crypto_kx_SESSIONKEYBYTES], send_key[crypto_kx_SESSIONKEYBYTES];
    uint64_t sent, newest; /* packets are numbered from 1 */
    uint8_t seen[REPLAY_WINDOW / 8];
} secure_session;

/* A client's first step, and the server's and the client's next. The last two are false, and change
 * nothing, unless the packet proves the key. */
void secure_say_hello(secure_session *session, const instar_join_key *key);
bool secure_take_hello(secure_session *session, const instar_join_key *key, const uint8_t *packet,
                       size_t size);
bool secure_take_answer(secure_session *session, const instar_join_key *key, const uint8_t *packet,
                        size_t size);

/* `packet` gets `size` + INSTAR_SEALING_BYTES bytes. */
void secure_seal(secure_session *session, const void *plain, size_t size, uint8_t *packet);

/* `plain` gets `size` - INSTAR_SEALING_BYTES bytes. False if it is forged, too long, or not new. */
bool secure_open(secure_session *session, const uint8_t *packet, size_t size,
                 uint8_t plain[INSTAR_MAX_PACKET_BYTES]);

#endif
