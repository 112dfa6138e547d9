/* The transport that Instar ships: UDP over IPv4, through ENet.
 * Present when the library is built with INSTAR_NET. */
#ifndef INSTAR_UDP_H
#define INSTAR_UDP_H

#include <instar/join_key.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zeroed members mean the default. */
typedef struct instar_udp_desc {
    const char *host;           /* a name or an address: 127.0.0.1 */
    uint16_t port;              /* a server picks a free one */
    const instar_join_key *key; /* a server needs one on any address but loopback; copied */
    uint32_t peers_per_address; /* 16, and any number on loopback; for a server */
    uint64_t reserved[8];
} instar_udp_desc;

/* Both give a zeroed transport on failure, and may wait for a name to be looked up. `desc` may be
 * NULL for a server. `port`, unless NULL, gets the port that it listens on. */
INSTAR_API instar_transport instar_udp_listen(instar_engine *engine, const instar_udp_desc *desc,
                                              uint16_t *port);
INSTAR_API instar_transport instar_udp_connect(instar_engine *engine, const instar_udp_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
