/* Who observes a type. observation.h says when they are told. */
#ifndef INSTAR_CORE_OBSERVERS_H
#define INSTAR_CORE_OBSERVERS_H

#include "base/array.h"

#include <instar/observer.h>

typedef enum observed {
    OBSERVED_ADDED,
    OBSERVED_REMOVED,
    OBSERVED_CHANGED,
    OBSERVED_COUNT,
} observed;

typedef struct observer_record {
    instar_observer handle;
    char *name;
    instar_observer_call *calls[OBSERVED_COUNT];
    void *user;
} observer_record;

/* A zeroed one is empty. */
typedef struct observer_list {
    uint32_t scripted; /* a bit for each thing that scripts observe */
    void (*call_scripts)(instar_engine *engine, instar_component component, observed what);
    ARRAY(observer_record) natives; /* by name */
    uint32_t wanted;                /* a bit for each thing that anyone observes */
    uint32_t checked_revision;      /* of the type, when it was last searched for changes */
} observer_list;

static inline bool observers_want(const observer_list *observers, observed what) {
    return (observers->wanted >> what & 1) != 0;
}

/* It stops if one of them removes the component. */
void observers_call(instar_engine *engine, const observer_list *observers,
                    instar_component component, observed what);

/* What `wanted` should be. */
uint32_t observers_wishes(const observer_list *observers);

void observer_list_free(const instar_allocator *allocator, observer_list *observers);

#endif
