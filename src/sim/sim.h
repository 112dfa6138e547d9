/* The simulation's part of an engine: its clock, generator, systems and snapshots. */
#ifndef INSTAR_SIM_SIM_H
#define INSTAR_SIM_SIM_H

#include "base/array.h"
#include "core/errors.h"
#include "sim/events.h"
#include "sim/frames.h"
#include "sim/methods.h"
#include "sim/snapshot.h"
#include "sim/timers.h"

#include <instar/sim.h>

typedef struct random_state {
    uint64_t words[4];
} random_state;

/* What a snapshot keeps of the simulation. */
typedef struct sim_state {
    instar_time time;
    random_state random;
} sim_state;

typedef struct system_record {
    instar_system handle;    /* none for a built-in one */
    instar_system_desc desc; /* with a name of its own */
    bool is_scripted;        /* so its only state is that an error has stopped it */
} system_record;

struct script_prints;

typedef struct sim {
    sim_state state;
    uint32_t max_ticks_per_frame;
    ARRAY(system_record) systems; /* in the order that they run */
    uint32_t systems_added;
    ARRAY(instar_snapshot *) snapshots;
    snapshot_scratch *snapshot_scratch;
    tick_watcher watcher;                         /* zeroed if there is none */
    void (*between_ticks)(instar_engine *engine); /* outside any callback, before and after each */
    /* Hears how long each class and system ran; NULL while nobody asks. */
    void (*note_time)(void *user, const char *name, bool is_class, double seconds);
    void *note_time_user;
    /* Adds the loaded scripts (see script_prints.h); NULL in an engine that has had none. */
    bool (*list_scripts)(instar_engine *engine, struct script_prints *prints);
    event_table events;
    method_table methods;
    timer_table timers;
    frame_table frames;
    input_table input;
} sim;

bool sim_attach(instar_engine *engine, const instar_engine_desc *desc);

/* NULL for a NULL engine. */
sim *sim_of(const instar_engine *engine);

/* Says that a live system is a script's, and moves it. It needs no memory. */
void systems_place_scripted(instar_engine *engine, instar_system system, instar_phase phase,
                            int32_t order);

/* Adds one of the engine's own systems, which no handle can remove. */
bool system_add_built_in(instar_engine *engine, const instar_system_desc *desc);

/* Runs the classes and systems of one phase. */
void systems_run(instar_engine *engine, instar_phase phase, double seconds);

#endif
