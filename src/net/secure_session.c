#include "net/secure_session.h"

#include "base/bytes.h"

enum {
    PUBLIC_BYTES = crypto_kx_PUBLICKEYBYTES,
    HEADER_BYTES = 1 + sizeof(uint64_t),
    /* The numbers of the keys that are derived from the join key. */
    FOR_GREETINGS = 1,
    FOR_SESSIONS = 2,
};

_Static_assert(INSTAR_SEALING_BYTES == HEADER_BYTES + crypto_aead_chacha20poly1305_ietf_ABYTES,
               "a sealed packet has a header and a tag");
_Static_assert(INSTAR_JOIN_KEY_BYTES == crypto_kdf_KEYBYTES, "keys are derived from the join key");

static instar_join_key derive(const instar_join_key *key, uint64_t purpose) {
    instar_join_key derived;
    crypto_kdf_derive_from_key(derived.bytes, sizeof derived.bytes, purpose, "instar01",
                               key->bytes);
    return derived;
}

/* A greeting's proof covers its kind and public key, and the client's public key. */
static void prove(const instar_join_key *key, const uint8_t *greeting, const uint8_t *hello,
                  uint8_t proof[crypto_auth_BYTES]) {
    uint8_t covered[1 + 2 * PUBLIC_BYTES];
    memcpy(covered, greeting, 1 + PUBLIC_BYTES);
    memcpy(covered + 1 + PUBLIC_BYTES, hello + 1, PUBLIC_BYTES);
    instar_join_key proving = derive(key, FOR_GREETINGS);
    crypto_auth(proof, covered, sizeof covered, proving.bytes);
    sodium_memzero(&proving, sizeof proving);
}

static bool is_proved(const instar_join_key *key, secure_packet_kind kind, const uint8_t *packet,
                      size_t size, const uint8_t *hello) {
    if (size != GREETING_BYTES || packet[0] != kind) {
        return false;
    }
    uint8_t proof[crypto_auth_BYTES];
    prove(key, packet, hello, proof);
    return sodium_memcmp(proof, packet + 1 + PUBLIC_BYTES, sizeof proof) == 0;
}

static void greet(secure_session *session, const instar_join_key *key, secure_packet_kind kind,
                  const uint8_t *hello) {
    session->greeting[0] = (uint8_t)kind;
    crypto_kx_keypair(session->greeting + 1, session->secret);
    prove(key, session->greeting, hello, session->greeting + 1 + PUBLIC_BYTES);
}

/* Reading the packets then takes both the join key and a secret that is never kept. */
static bool agree(secure_session *session, const instar_join_key *key, instar_side side,
                  const uint8_t *other) {
    uint8_t receive[crypto_kx_SESSIONKEYBYTES];
    uint8_t send[crypto_kx_SESSIONKEYBYTES];
    if ((side == INSTAR_SIDE_SERVER ? crypto_kx_server_session_keys
                                    : crypto_kx_client_session_keys)(
            receive, send, session->greeting + 1, session->secret, other + 1) != 0) {
        return false;
    }
    instar_join_key mixed = derive(key, FOR_SESSIONS);
    crypto_generichash(session->receive_key, sizeof receive, receive, sizeof receive, mixed.bytes,
                       sizeof mixed.bytes);
    crypto_generichash(session->send_key, sizeof send, send, sizeof send, mixed.bytes,
                       sizeof mixed.bytes);
    sodium_memzero(&mixed, sizeof mixed);
    sodium_memzero(receive, sizeof receive);
    sodium_memzero(send, sizeof send);
    sodium_memzero(session->secret, sizeof session->secret);
    return true;
}

void secure_say_hello(secure_session *session, const instar_join_key *key) {
    greet(session, key, SECURE_HELLO, session->greeting);
}

bool secure_take_hello(secure_session *session, const instar_join_key *key, const uint8_t *packet,
                       size_t size) {
    if (!is_proved(key, SECURE_HELLO, packet, size, packet)) {
        return false;
    }
    greet(session, key, SECURE_ANSWER, packet);
    return agree(session, key, INSTAR_SIDE_SERVER, packet);
}

bool secure_take_answer(secure_session *session, const instar_join_key *key, const uint8_t *packet,
                        size_t size) {
    return is_proved(key, SECURE_ANSWER, packet, size, session->greeting) &&
           agree(session, key, INSTAR_SIDE_CLIENT, packet);
}

void secure_seal(secure_session *session, const void *plain, size_t size, uint8_t *packet) {
    uint8_t nonce[crypto_aead_chacha20poly1305_ietf_NPUBBYTES] = {0};
    packet[0] = SECURE_SEALED;
    bytes_store(packet + 1, ++session->sent, sizeof session->sent);
    memcpy(nonce, packet + 1, sizeof session->sent);
    crypto_aead_chacha20poly1305_ietf_encrypt(packet + HEADER_BYTES, NULL, plain, size, packet,
                                              HEADER_BYTES, NULL, nonce, session->send_key);
}

static uint8_t *seen_byte(secure_session *session, uint64_t number) {
    return &session->seen[number % REPLAY_WINDOW / CHAR_BIT];
}

static uint8_t seen_bit(uint64_t number) {
    return (uint8_t)(1U << number % CHAR_BIT);
}

static bool is_new(secure_session *session, uint64_t number) {
    return number > session->newest || (session->newest - number < REPLAY_WINDOW &&
                                        !(*seen_byte(session, number) & seen_bit(number)));
}

static void note_seen(secure_session *session, uint64_t number) {
    if (number > session->newest && number - session->newest >= REPLAY_WINDOW) {
        memset(session->seen, 0, sizeof session->seen);
        session->newest = number;
    }
    while (session->newest < number) {
        session->newest++;
        *seen_byte(session, session->newest) &= (uint8_t)~seen_bit(session->newest);
    }
    *seen_byte(session, number) |= seen_bit(number);
}

bool secure_open(secure_session *session, const uint8_t *packet, size_t size,
                 uint8_t plain[INSTAR_MAX_PACKET_BYTES]) {
    if (size < INSTAR_SEALING_BYTES || size > INSTAR_MAX_PACKET_BYTES + INSTAR_SEALING_BYTES ||
        packet[0] != SECURE_SEALED) {
        return false;
    }
    uint8_t nonce[crypto_aead_chacha20poly1305_ietf_NPUBBYTES] = {0};
    uint64_t number = bytes_load(packet + 1, sizeof number);
    memcpy(nonce, packet + 1, sizeof number);
    if (!is_new(session, number) ||
        crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, packet + HEADER_BYTES,
                                                  size - HEADER_BYTES, packet, HEADER_BYTES, nonce,
                                                  session->receive_key) != 0) {
        return false;
    }
    note_seen(session, number);
    return true;
}
