/* What the tool asks of the VM in order to explain a script's behaviour. These only add to a
 * report, so they do nothing if they fail. Call them outside any callback. */
#ifndef INSTAR_SCRIPT_DIAGNOSIS_H
#define INSTAR_SCRIPT_DIAGNOSIS_H

#include "base/text_buffer.h"

#include <instar/engine.h>

/* Each is a module in lua/, with the functions `watch` and `list`. */
#define DIAGNOSIS_HIDDEN_STATE "hidden_state" /* variables that change outside the components */
#define DIAGNOSIS_UNCOMPILED "uncompiled"     /* lines that the JIT cannot compile */

void diagnosis_watch(instar_engine *engine, const char *module);

/* Appends a line for each thing that it has found since then. */
void diagnosis_list(instar_engine *engine, const char *module, text_buffer *lines);

#endif
