/* The code behind a type's callbacks. Core decides when each is due; the script layer runs it. */
#ifndef INSTAR_CORE_BEHAVIOUR_H
#define INSTAR_CORE_BEHAVIOUR_H

#include <instar/base.h>

typedef enum callback {
    CALLBACK_FIXED_UPDATE, /* these three have the numbers of their phases */
    CALLBACK_UPDATE,
    CALLBACK_LATE_UPDATE,
    CALLBACK_AWAKE,
    CALLBACK_ENABLE,
    CALLBACK_START,
    CALLBACK_DISABLE,
    CALLBACK_DESTROY,
    CALLBACK_RELOAD,
} callback;

/* Without `call` the type has no behaviour: it comes from C, or it is dormant. */
typedef struct behaviour {
    uint32_t callbacks; /* a bit for each one that there is code for */
    int32_t order;
    void (*call)(void *user, instar_component component, callback which);
    /* Calls back every row that is enabled and started, and has not failed. */
    void (*call_all)(void *user, instar_type type, callback which, double seconds);
    void *user;
} behaviour;

static inline bool behaviour_has(const behaviour *code, callback which) {
    return (code->callbacks >> which & 1) != 0;
}

#endif
