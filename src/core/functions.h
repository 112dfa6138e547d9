/* The host's functions. Their arguments and results are schemas, so they are checked as fields. */
#ifndef INSTAR_CORE_FUNCTIONS_H
#define INSTAR_CORE_FUNCTIONS_H

#include "core/schema.h"

#include <instar/function.h>

typedef struct host_function {
    instar_function_info info; /* first, so that a pointer to it leads back here */
    instar_engine *engine;
    instar_function_body *call;
    void *user;
    schema *arguments, *results;
    instar_value argument_defaults[INSTAR_MAX_FUNCTION_VALUES];
    instar_value result_defaults[INSTAR_MAX_FUNCTION_VALUES];
} host_function;

/* A zeroed one is empty. Functions never move, and are never removed. */
typedef struct function_table {
    ARRAY(host_function *) by_name;
    const host_function *running_leaf; /* while there is one, the engine is sealed */
    bool is_resimulating;
} function_table;

void function_table_free(const instar_allocator *allocator, function_table *table);

/* A function that is in no table, so that no script sees it. NULL on failure. */
host_function *function_create(instar_engine *engine, const instar_function_desc *desc,
                               reason *why);
void function_destroy(const instar_allocator *allocator, host_function *function);

/* function_call.c. All of these report their failures. */

/* Each checks one value in place, and gives it its field's kind. */
bool function_check_argument(const host_function *function, size_t position, instar_value *value);
bool function_check_result(const host_function *function, size_t position, instar_value *value);

bool function_fail_argument(const host_function *function, size_t position, const reason *why);
bool function_fail_result(const host_function *function, size_t position, const reason *why);
bool function_fail_too_many(const host_function *function);

/* Runs the body on checked arguments, unless it is to be skipped. The results are not checked. */
bool function_run(const host_function *function, const instar_value *arguments,
                  instar_value *results);

/* The same for a leaf without side effects that no other leaf is calling: the shortest way. */
bool function_run_leaf(const host_function *function, const instar_value *arguments,
                       instar_value *results);

/* Checks the arguments in place, runs the body and checks the results. */
bool function_call(const host_function *function, instar_value *arguments, instar_value *results);

#endif
