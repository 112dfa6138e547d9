/* The code behind a type's callbacks. Core decides when each is due; the script layer runs it. */
#ifndef INSTAR_CORE_BEHAVIOUR_H
#define INSTAR_CORE_BEHAVIOUR_H

#include "base/suggestion.h"

struct instar_message;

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

enum {
    CALLBACK_COUNT = CALLBACK_RELOAD + 1,
};

/* As scripts spell them. */
extern const char *const callback_names[CALLBACK_COUNT];

/* Without `call` the type has no behaviour: it comes from C, or it is dormant. */
typedef struct behaviour {
    uint32_t callbacks; /* a bit for each one that there is code for */
    int32_t order;
    void (*call)(void *user, instar_component component, callback which);
    /* Calls back every row that is enabled and started, and has not failed. */
    void (*call_all)(void *user, instar_type type, callback which, double seconds);
    /* Offers every method's name to `search`, if that is given. */
    bool (*has_method)(void *user, instar_type type, const char *name, suggestion *search);
    /* False if there is no such method. `message` is an event's, or NULL. */
    bool (*call_method)(void *user, instar_component component, const char *name,
                        const struct instar_message *message);
    void *user;
} behaviour;

static inline bool behaviour_has(const behaviour *code, callback which) {
    return (code->callbacks >> which & 1) != 0;
}

#endif
