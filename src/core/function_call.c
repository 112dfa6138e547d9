/* Calling the host's functions; functions.h declares this. */
#include "core/functions.h"

#include "base/suggestion.h"
#include "core/engine.h"
#include "core/field.h"
#include "core/kind.h"

#include <string.h>

bool function_fail_argument(const host_function *function, size_t position, const reason *why) {
    return engine_fail(function->engine, why->code, "%s: argument %zu (%s): %s",
                       function->info.name, position + 1, function->info.arguments[position].name,
                       why->text);
}

bool function_fail_result(const host_function *function, size_t position, const reason *why) {
    return engine_fail(function->engine, why->code, "%s: the host's result %zu (%s): %s",
                       function->info.name, position + 1, function->info.results[position].name,
                       why->text);
}

bool function_fail_too_many(const host_function *function) {
    size_t count = function->info.argument_count;
    return engine_fail(function->engine, INSTAR_ERROR_ARGUMENT,
                       "%s: too many arguments; it takes %zu", function->info.name, count);
}

/* What a field would hold after this write. */
static bool check_value(instar_engine *engine, const instar_field_info *field, instar_value *value,
                        reason *why) {
    _Alignas(uint64_t) char bytes[LARGEST_KIND_SIZE];
    if (!field_encode(engine, field, value, bytes, why)) {
        return false;
    }
    *value = field_decode(engine, field, bytes);
    return true;
}

bool function_check_argument(const host_function *function, size_t position, instar_value *value) {
    const instar_field_info *field = &function->info.arguments[position];
    reason why;
    bool is_good = true;
    if (value->kind != INSTAR_NONE) {
        is_good = check_value(function->engine, field, value, &why);
    } else if (function->argument_defaults[position].kind != INSTAR_NONE) {
        *value = function->argument_defaults[position];
    } else {
        is_good = refuse(&why, INSTAR_ERROR_ARGUMENT, "it is missing; expected %s",
                         kind_traits_of(field->kind)->noun);
    }
    return is_good || function_fail_argument(function, position, &why);
}

bool function_check_result(const host_function *function, size_t position, instar_value *value) {
    reason why;
    return check_value(function->engine, &function->info.results[position], value, &why) ||
           function_fail_result(function, position, &why);
}

static inline const char *run_body(const host_function *function, const instar_value *arguments,
                                   instar_value *results) {
    for (size_t i = 0; i < function->info.result_count; i++) {
        results[i] = function->result_defaults[i];
    }
    return function->call(function->engine, arguments, results, function->user);
}

static bool fail_in_body(const host_function *function, const char *objection) {
    return engine_fail(function->engine, INSTAR_ERROR_REFUSED, "%s: %s", function->info.name,
                       objection);
}

bool function_run_leaf(const host_function *function, const instar_value *arguments,
                       instar_value *results) {
    instar_engine *engine = function->engine;
    uint32_t seal_depth = engine->seal_depth;
    engine->seal_depth = seal_depth + 1;
    engine->functions.running_leaf = function;
    const char *objection = run_body(function, arguments, results);
    engine->functions.running_leaf = NULL;
    engine->seal_depth = seal_depth;
    return !objection || fail_in_body(function, objection);
}

bool function_run(const host_function *function, const instar_value *arguments,
                  instar_value *results) {
    instar_engine *engine = function->engine;
    uint32_t flags = function->info.flags;
    /* One that only reads is harmless inside `validate` and `migrate`. */
    if (flags == INSTAR_FUNCTION_LEAF && !engine->functions.running_leaf) {
        return function_run_leaf(function, arguments, results);
    }
    if (!engine_check_open(engine, "call a host function")) {
        return false;
    }
    if ((flags & INSTAR_FUNCTION_SIDE_EFFECT) && engine->functions.is_resimulating) {
        return true;
    }
    if (flags & INSTAR_FUNCTION_LEAF) {
        return function_run_leaf(function, arguments, results);
    }
    engine->callback_depth++;
    const char *objection = run_body(function, arguments, results);
    engine->callback_depth--;
    return !objection || fail_in_body(function, objection);
}

bool function_call(const host_function *function, instar_value *arguments, instar_value *results) {
    bool is_good = true;
    for (size_t i = 0; is_good && i < function->info.argument_count; i++) {
        is_good = function_check_argument(function, i, &arguments[i]);
    }
    is_good = is_good && function_run(function, arguments, results);
    for (size_t i = 0; is_good && i < function->info.result_count; i++) {
        is_good = function_check_result(function, i, &results[i]);
    }
    return is_good;
}

static bool fail_unknown(instar_engine *engine, const char *name) {
    suggestion search = {.typed = instar_value_string(name).as.text};
    for (size_t i = 0; i < instar_function_count(engine); i++) {
        suggestion_offer(&search, instar_function_at(engine, i)->name);
    }
    reason why;
    refuse(&why, INSTAR_ERROR_ARGUMENT, "there is no function \"%.*s\"", QUOTED_TEXT(search.typed));
    refuse_with_suggestion(&why, search.best);
    return engine_fail(engine, why.code, "cannot call a host function: %s", why.text);
}

bool instar_function_call(instar_engine *engine, const char *name, const instar_value *arguments,
                          size_t argument_count, instar_value *results) {
    static const char action[] = "call a host function";
    if (!engine_check_pointer(engine, name, action, "name") ||
        (argument_count > 0 && !engine_check_pointer(engine, arguments, action, "arguments"))) {
        return false;
    }
    const host_function *function = (const host_function *)instar_function_find(engine, name);
    if (!function) {
        return fail_unknown(engine, name);
    }
    if (argument_count > function->info.argument_count) {
        return function_fail_too_many(function);
    }
    instar_value given[INSTAR_MAX_FUNCTION_VALUES] = {0};
    instar_value returned[INSTAR_MAX_FUNCTION_VALUES];
    for (size_t i = 0; i < argument_count; i++) {
        given[i] = arguments[i];
    }
    if (!function_call(function, given, returned)) {
        return false;
    }
    if (results) {
        memcpy(results, returned, function->info.result_count * sizeof *results);
    }
    return true;
}

bool instar_engine_set_resimulating(instar_engine *engine, bool is_resimulating) {
    if (!engine_check_no_callback(engine, "begin or end resimulating")) {
        return false;
    }
    engine->functions.is_resimulating = is_resimulating;
    return true;
}

bool instar_engine_is_resimulating(const instar_engine *engine) {
    return engine && engine->functions.is_resimulating;
}
