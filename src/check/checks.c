/* Takes each type through the standard checks, and reports what they find. */
#include <instar/check.h>

#include "check/trial.h"
#include "core/field.h"

static const char action[] = "check the components";

typedef struct checker {
    instar_engine *engine;
    const instar_check_desc *desc;
    moment start;
    bool has_failed;
} checker;

/* The engine's own failures are muted meanwhile, so that each problem is one line. */
static void report(checker *work, const component_type *type, const char *problem,
                   const reason *why) {
    instar_engine *engine = work->engine;
    uint32_t muted_depth = engine->muted_depth;
    engine->muted_depth = 0;
    engine_fail(engine, why->code, "%s: %s: %s", type_name(type),
                why->code == INSTAR_ERROR_OUT_OF_MEMORY ? "it cannot be checked" : problem,
                why->text);
    engine->muted_depth = muted_depth;
    work->has_failed = true;
}

static void check_descriptions(checker *work, const component_type *type) {
    const instar_schema_info *info = &type->schema->info;
    reason names = {0};
    size_t count = 0;
    for (size_t i = 0; i < info->field_count; i++) {
        if (info->fields[i].description[0] == '\0') {
            refuse(&names, INSTAR_ERROR_ARGUMENT, "%s%s%s", names.text, count++ > 0 ? ", " : "",
                   info->fields[i].name);
        }
    }
    const char *problem = count == 1 ? "a field has no description" : "fields have no description";
    if (count > 0 && work->desc->is_strict) {
        report(work, type, problem, &names);
    } else if (count > 0) {
        engine_log(work->engine, INSTAR_LOG_WARNING, "%s: %s: %s", info->name, problem, names.text);
    }
}

static const instar_field_info *field_of(const component_type *type,
                                         const instar_invalid_value *given, reason *why) {
    const instar_field_info *field =
        field_find(&type->schema->info, instar_value_string(given->field).as.text, why);
    return field && field_check_element(field, given->element, why) ? field : NULL;
}

static void check_refusals(checker *work, const trial *run) {
    static const char problem[] = "an invalid value is accepted";
    reason why;
    if (!trial_check_declared_refusals(run, &why)) {
        report(work, run->type, problem, &why);
    }
    for (size_t i = 0; i < work->desc->invalid_value_count; i++) {
        const instar_invalid_value *given = &work->desc->invalid_values[i];
        if (given->type.id == run->type->handle.id &&
            !trial_check_refusal(run, field_of(run->type, given, &why), given->element,
                                 given->value, &why)) {
            report(work, run->type, problem, &why);
        }
    }
}

static void check_type(checker *work, const component_type *type) {
    check_descriptions(work, type);
    trial run;
    reason why;
    if (!trial_begin(&run, work->engine, type, &why)) {
        report(work, type, "it cannot be added to a new object", &why);
    } else if (!trial_check_defaults(&run, &why)) {
        report(work, type, "a new instance is invalid", &why);
    } else {
        check_refusals(work, &run);
        if (!trial_check_scene(&run, &why)) {
            report(work, type, "a scene does not save and load unchanged", &why);
        }
        if (!trial_check_snapshot(&run, &work->start, &why)) {
            report(work, type, "a snapshot does not restore", &why);
        }
    }
    trial_end(&run);
    if (!instar_snapshot_restore(work->engine, work->start.snapshot)) {
        refuse(&why, instar_last_error_code(work->engine), "%s", instar_last_error(work->engine));
        report(work, type, "the world is not as it was", &why);
    }
    /* What a faulty restore has left behind is not the next type's fault. */
    work->start.checksum = instar_engine_checksum(work->engine);
}

static bool is_chosen(const instar_check_desc *desc, const component_type *type) {
    for (size_t i = 0; i < desc->type_count; i++) {
        if (desc->types[i].id == type->handle.id) {
            return true;
        }
    }
    return desc->type_count == 0 &&
           !type_has_flag(type, INSTAR_SCHEMA_INTERNAL | INSTAR_SCHEMA_DORMANT);
}

static bool check_desc(instar_engine *engine, const instar_check_desc *desc) {
    if (!ENGINE_CHECK_DESC(engine, desc, action) ||
        (desc->type_count > 0 && !engine_check_pointer(engine, desc->types, action, "types")) ||
        (desc->invalid_value_count > 0 &&
         !engine_check_pointer(engine, desc->invalid_values, action, "invalid_values"))) {
        return false;
    }
    for (size_t i = 0; i < desc->type_count; i++) {
        if (!type_resolve(engine, desc->types[i], action)) {
            return false;
        }
    }
    for (size_t i = 0; i < desc->invalid_value_count; i++) {
        const component_type *type = type_resolve(engine, desc->invalid_values[i].type, action);
        if (!type) {
            return false;
        }
        reason why;
        if (!field_of(type, &desc->invalid_values[i], &why) ||
            !(is_chosen(desc, type) || refuse(&why, INSTAR_ERROR_ARGUMENT,
                                              "%s is not among the `types`", type_name(type)))) {
            return engine_fail(engine, why.code, "cannot %s: invalid value %zu: %s", action, i + 1,
                               why.text);
        }
    }
    return true;
}

bool instar_engine_check(instar_engine *engine, const instar_check_desc *desc) {
    static const instar_check_desc defaults = {0};
    checker work = {.engine = engine, .desc = desc ? desc : &defaults};
    reason why;
    if (!engine_check_idle(engine, action) || !check_desc(engine, work.desc) ||
        !moment_take(engine, &work.start, &why)) {
        return false;
    }
    instar_mode mode = engine->mode;
    uint32_t muted_depth = engine->muted_depth;
    engine->mode = INSTAR_MODE_EDIT;
    engine->muted_depth = engine->callback_depth + 1;
    for (size_t i = 0; i < engine->types.by_name.count; i++) {
        if (is_chosen(work.desc, engine->types.by_name.items[i])) {
            check_type(&work, engine->types.by_name.items[i]);
        }
    }
    engine->muted_depth = muted_depth;
    engine->mode = mode;
    instar_snapshot_destroy(engine, work.start.snapshot);
    return !work.has_failed;
}
