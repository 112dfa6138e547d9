/* What history.c, which records, shares with those that seek and replay. */
#ifndef INSTAR_SIM_HISTORY_H
#define INSTAR_SIM_HISTORY_H

#include "sim/history_ring.h"

typedef struct history {
    instar_history_desc limits;
    history_ring ring;
    uint64_t seen_restores;
    uint64_t signature; /* see change_watch.h */
    bool is_edited;     /* since the latest image, so replaying from that would not lead here */
    bool is_rewound;    /* the frames after the current entry are its future, and have not run */
    bool is_in_frame;   /* that is being recorded */
    bool is_replaying;  /* so the frames that run are in the log already */
    bool has_warned;
} history;

/* The history, in step with the world and not empty. On failure NULL, and "cannot <action>". */
history *history_open(instar_engine *engine, const char *action);
bool history_fail(instar_engine *engine, const char *action, const reason *why);
void history_forget(instar_engine *engine, history *past);

/* Whether the tick has run and has no image, so that a seek to it runs today's code. */
bool history_passed_over(const instar_engine *engine, uint64_t tick);

/* Brings the current entry up to date with what has happened since its tick. */
bool history_update_current(instar_engine *engine, history *past, reason *why);

/* Enters the tick that has just run. */
bool history_keep_tick(instar_engine *engine, history *past, frame_place next, reason *why);

/* Says that the world is as the history left it. What changes it from now on is an edit. */
void history_watch_for_edits(instar_engine *engine, history *past);

#endif
