/* Being told when a type's components are added, removed or changed. */
#ifndef INSTAR_OBSERVER_H
#define INSTAR_OBSERVER_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct instar_observer {
    uint64_t id;
} instar_observer;

typedef void instar_observer_call(instar_engine *engine, instar_component component, void *user);

/* Observers run in play mode, and may add, remove, spawn and destroy. Those of scripts come first,
 * and then these, by name. Give at least one of the three functions. */
typedef struct instar_observer_desc {
    const char *name; /* unique among the type's observers; copied */
    instar_type type;
    instar_observer_call *added;   /* after `Awake` and `OnEnable` */
    instar_observer_call *removed; /* before `OnDisable`, while it can still be read */
    /* At the end of each tick and of each frame, if a field differs from the time before. A write
     * through a pointer counts if the pointer was taken since then. */
    instar_observer_call *changed;
    void *user;
    uint64_t reserved[4];
} instar_observer_desc;

/* Both are refused inside a callback or a loop. Components that are in play already are not
 * reported as added. */
INSTAR_API instar_observer instar_observer_add(instar_engine *engine,
                                               const instar_observer_desc *desc);
INSTAR_API bool instar_observer_remove(instar_engine *engine, instar_observer observer);

#ifdef __cplusplus
}
#endif

#endif
