/* What both sides of the host function benchmark agree on. */
#ifndef INSTAR_BENCH_PEERS_HOST_CALL_H
#define INSTAR_BENCH_PEERS_HOST_CALL_H

#define HOST_CALL_SCRIPT SOURCE_ROOT "/bench/peers/host_call.lua"

enum {
    HOST_CALL_COUNT = 20000,
};

#endif
