/* Running the scripts' observers, which lua/observers.lua lists on each binding. */
#ifndef INSTAR_SCRIPT_OBSERVER_CALLS_H
#define INSTAR_SCRIPT_OBSERVER_CALLS_H

#include "core/observers.h"

/* An error in one is logged, and stops neither the others nor the component. */
void observers_call_scripts(instar_engine *engine, instar_component component, observed what);

#endif
