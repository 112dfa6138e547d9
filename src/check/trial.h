/* One instance of a type in a scene, and the checks that are made on it. */
#ifndef INSTAR_CHECK_TRIAL_H
#define INSTAR_CHECK_TRIAL_H

#include "core/engine.h"

typedef struct trial {
    instar_engine *engine;
    const component_type *type;
    instar_scene scene;
    instar_component subject; /* from trial_spawn */
} trial;

/* Each of these returns false with the cause in `why`. The engine has to be idle and in edit mode,
 * and its own failures should be muted, since `why` repeats them. */

/* Gives a new object in the scene an instance of the type. */
bool trial_spawn(trial *run, reason *why);

bool trial_check_defaults(const trial *run, reason *why);

/* `element` is within the field. The instance is left as it was. */
bool trial_check_refusal(const trial *run, const instar_field_info *field, size_t element,
                         instar_value value, reason *why);
bool trial_check_declared_refusals(const trial *run, reason *why);

/* With the defaults, the lowest values and the highest, which the instance keeps. */
bool trial_check_scene(trial *run, reason *why);

#endif
