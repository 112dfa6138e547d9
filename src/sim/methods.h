/* A type's methods by name, whether they come from C or from a script. */
#ifndef INSTAR_SIM_METHODS_H
#define INSTAR_SIM_METHODS_H

#include "core/engine.h"

#include <instar/timer.h>

typedef struct native_method {
    instar_string name;
    instar_method_desc desc; /* without its name */
} native_method;

/* A zeroed one is empty. */
typedef struct method_table {
    string_table names; /* never collected, so snapshots may hold its ids */
    ARRAY(native_method) natives;
} method_table;

/* Checks that the type has the method. If it has not, `why` gets a suggestion. */
bool method_find(instar_engine *engine, const component_type *type, const char *text,
                 instar_string *name, reason *why);

const char *method_name(const instar_engine *engine, instar_string name);

/* False while the component is stopped, or its class is dormant. */
bool method_can_run(const instar_engine *engine, component_place place, instar_string name);

/* False if the type has no such method any more. */
bool method_call(instar_engine *engine, component_place place, instar_string name);

void method_table_free(const instar_allocator *allocator, method_table *methods);

#endif
