/* One instance of a type in a scene of its own, and the checks that are made on it. */
#ifndef INSTAR_CHECK_TRIAL_H
#define INSTAR_CHECK_TRIAL_H

#include "core/engine.h"

#include <instar/sim.h>

/* The world as it was at some point. */
typedef struct moment {
    instar_snapshot *snapshot;
    uint64_t checksum;
} moment;

typedef struct trial {
    instar_engine *engine;
    const component_type *type;
    instar_scene scene;
    instar_component subject;
} trial;

/* Each of these returns false with the cause in `why`. The engine has to be idle and in edit mode,
 * and its own failures should be muted, since `why` repeats them. */

bool moment_take(instar_engine *engine, moment *taken, reason *why);
/* Restores it, and checks that the checksum is the same again. */
bool moment_return(instar_engine *engine, const moment *taken, reason *why);

/* End it after a failure too. */
bool trial_begin(trial *run, instar_engine *engine, const component_type *type, reason *why);
void trial_end(const trial *run);

bool trial_check_defaults(const trial *run, reason *why);

/* `element` is within the field. The instance is left as it was. */
bool trial_check_refusal(const trial *run, const instar_field_info *field, size_t element,
                         instar_value value, reason *why);
bool trial_check_declared_refusals(const trial *run, reason *why);

/* With the defaults, the lowest values and the highest, which the instance keeps. */
bool trial_check_scene(trial *run, reason *why);

/* Goes back to before the trial, and forward to now. */
bool trial_check_snapshot(const trial *run, const moment *before, reason *why);

#endif
