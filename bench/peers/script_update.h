/* What both sides of the script Update benchmark agree on. */
#ifndef INSTAR_BENCH_PEERS_SCRIPT_UPDATE_H
#define INSTAR_BENCH_PEERS_SCRIPT_UPDATE_H

#define UPDATE_SCRIPT SOURCE_ROOT "/bench/peers/script_update.lua"

enum {
    UPDATE_INSTANCES = 100000,
    UPDATE_MOST_CLASSES = 50,
};

#endif
