/* Calling a component's method some ticks from now. A timer holds the method's name, so it is plain
 * state: snapshots keep it, and after a reload it calls the new code. */
#ifndef INSTAR_TIMER_H
#define INSTAR_TIMER_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_TIMERS = 1 << 22, /* waiting at once */
    INSTAR_MAX_TIMER_SECONDS = 1000000000,
};

/* Timers are numbered from one as they are set, so the id can be kept in a numeric field. */
typedef struct instar_timer {
    uint64_t id;
} instar_timer;

typedef struct instar_method_desc {
    instar_type type;
    const char *name; /* unique within the type; copied */
    void (*run)(instar_engine *engine, instar_component component, void *user);
    void *user;
    uint64_t reserved[4];
} instar_method_desc;

/* Gives a type a method in C, for timers to call. It hides a script's method of the same name. */
INSTAR_API bool instar_method_register(instar_engine *engine, const instar_method_desc *desc);

/* Calls the method once, or again and again. `seconds` is rounded to the nearest whole number of
 * ticks, and at least one. Timers fire in the order that they were set, after a tick's `Start`
 * calls and before its `FixedUpdate` calls and systems. They end with their component. */
INSTAR_API instar_timer instar_timer_after(instar_engine *engine, instar_component component,
                                           double seconds, const char *method);
INSTAR_API instar_timer instar_timer_every(instar_engine *engine, instar_component component,
                                           double seconds, const char *method);

/* These two give false for a timer that is none or has ended; that is not an error. */
INSTAR_API bool instar_timer_is_waiting(const instar_engine *engine, instar_timer timer);
INSTAR_API bool instar_timer_cancel(instar_engine *engine, instar_timer timer);

/* Cancels the component's timers for this method, and returns how many there were. */
INSTAR_API size_t instar_timer_cancel_method(instar_engine *engine, instar_component component,
                                             const char *method);

#ifdef __cplusplus
}
#endif

#endif
