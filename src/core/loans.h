/* A script works on a copy of a table field, which it has on loan until its callback ends. Core
 * calls these before it lets anybody else at the fields, so that nobody sees a stale value.
 * They may run the VM, so nothing that compiled script code calls directly may reach them. */
#ifndef INSTAR_CORE_LOANS_H
#define INSTAR_CORE_LOANS_H

#include "core/engine.h"

typedef struct borrower {
    /* `component` is none for all of them. */
    void (*write_back)(struct borrower *self, instar_component component);
    void (*give_back)(struct borrower *self);
} borrower;

/* Brings one component's fields up to date. The loans go on. */
static inline void loans_write_back(const instar_engine *engine, instar_component component) {
    if (engine->borrower) {
        engine->borrower->write_back(engine->borrower, component);
    }
}

static inline void loans_write_back_all(const instar_engine *engine) {
    loans_write_back(engine, (instar_component){0});
}

/* Writes everything back, and ends every loan. Not inside a callback. */
static inline void loans_recall(const instar_engine *engine) {
    if (engine->borrower) {
        engine->borrower->give_back(engine->borrower);
    }
}

#endif
