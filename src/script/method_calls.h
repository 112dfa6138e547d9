/* Calling a class's methods by name, for timers and events. See core/behaviour.h. */
#ifndef INSTAR_SCRIPT_METHOD_CALLS_H
#define INSTAR_SCRIPT_METHOD_CALLS_H

#include "script/scripts.h"

/* `user` is the engine's `scripts`. */
bool class_has_method(void *user, instar_type type, const char *name, suggestion *search);
bool class_call_method(void *user, instar_component component, const char *name,
                       const struct instar_message *message);

#endif
