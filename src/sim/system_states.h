/* What stateful systems keep outside the pools, as snapshots and save games hold it. */
#ifndef INSTAR_SIM_SYSTEM_STATES_H
#define INSTAR_SIM_SYSTEM_STATES_H

#include "sim/sim.h"

#include <instar/schema.h>

enum {
    /* In a save game, a script's system that an error has stopped has one byte, which is 1. */
    STOPPED_STATE_SIZE = 1,
};

/* It goes by name, so that a system that was removed and added again still finds it. */
typedef struct system_state {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    void *bytes;
    size_t size;
} system_state;

/* A system that saved nothing has no entry. */
typedef ARRAY(system_state) system_states;

typedef ARRAY(char) state_bytes;

/* Replaces `bytes` with one system's state, which is empty if it has no `save`. */
bool system_state_save(instar_engine *engine, const instar_system_desc *system, state_bytes *bytes,
                       reason *why);

/* Fills the empty `states`, for a save game. Free it even if this fails. */
bool system_states_save(instar_engine *engine, system_states *states, reason *why);

/* NULL unless a system of this name keeps state. */
const system_record *stateful_system_find(const instar_engine *engine, const char *name);

/* Preparing changes no state. Once it has succeeded, restoring cannot fail. */
bool system_states_prepare(instar_engine *engine, const system_states *states, reason *why);
void system_states_restore(instar_engine *engine, const system_states *states);

void system_states_free(const instar_allocator *allocator, system_states *states);

/* Folds every system's checksum into `hash`. */
uint64_t system_states_checksum(const instar_engine *engine, uint64_t hash);

#endif
