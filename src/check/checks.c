/* Takes each type through the standard checks, and reports what they find. */
#include <instar/check.h>

#include "check/trial.h"
#include "core/field.h"

#include <instar/history.h>
#include <instar/object.h>

#include <string.h>

static const char action[] = "check the components";

/* The world as it was at some point. */
typedef struct moment {
    instar_snapshot *snapshot;
    uint64_t checksum;
} moment;

typedef struct checker {
    instar_engine *engine;
    const instar_check_desc *desc;
    moment start;
    bool has_failed;
} checker;

/* The engine's own failures are muted meanwhile, so that each problem is one line. */
static void report(checker *work, const char *subject, const char *problem, const reason *why) {
    instar_engine *engine = work->engine;
    uint32_t muted_depth = engine->muted_depth;
    engine->muted_depth = 0;
    engine_fail(engine, why->code, "%s: %s: %s", subject,
                why->code == INSTAR_ERROR_OUT_OF_MEMORY ? "the check did not finish" : problem,
                why->text);
    engine->muted_depth = muted_depth;
    work->has_failed = true;
}

static void report_last_error(checker *work) {
    reason why;
    refuse(&why, instar_last_error_code(work->engine), "%s", instar_last_error(work->engine));
    report(work, "the world", "the check did not finish", &why);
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
        report(work, type_name(type), problem, &names);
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
        report(work, type_name(run->type), problem, &why);
    }
    for (size_t i = 0; i < work->desc->invalid_value_count; i++) {
        const instar_invalid_value *given = &work->desc->invalid_values[i];
        if (given->type.id == run->type->handle.id &&
            !trial_check_refusal(run, field_of(run->type, given, &why), given->element,
                                 given->value, &why)) {
            report(work, type_name(run->type), problem, &why);
        }
    }
}

static void check_type(checker *work, const component_type *type) {
    check_descriptions(work, type);
    trial run = {
        .engine = work->engine, .type = type, .scene = instar_scene_create(work->engine, "check")};
    if (run.scene.id == 0) {
        report_last_error(work);
        return;
    }
    reason why;
    if (!trial_spawn(&run, &why)) {
        report(work, type_name(type), "it cannot be added to a new object", &why);
    } else if (!trial_check_defaults(&run, &why)) {
        report(work, type_name(type), "a new instance is invalid", &why);
    } else {
        check_refusals(work, &run);
        if (!trial_check_scene(&run, &why)) {
            report(work, type_name(type), "a scene does not save and load unchanged", &why);
        }
    }
    instar_scene_destroy(work->engine, run.scene);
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

static moment take_moment(instar_engine *engine) {
    return (moment){instar_snapshot_take(engine), instar_engine_checksum(engine)};
}

static void report_difference(checker *work, const moment *expected) {
    instar_engine *engine = work->engine;
    instar_snapshot *now = instar_snapshot_take(engine);
    instar_diff *diff = now ? instar_snapshot_diff(engine, expected->snapshot, now, 1) : NULL;
    const char *text = diff && diff->total > 0
                           ? diff->text
                           : "a system's `checksum` differs, and what it saves does not";
    reason why;
    refuse(&why, INSTAR_ERROR_VALUE, "%.*s", (int)strcspn(text, "\n"), text);
    report(work, "the world", "a snapshot does not restore", &why);
    instar_diff_destroy(engine, diff);
    instar_snapshot_destroy(engine, now);
}

static bool restore(checker *work, const moment *taken) {
    bool is_restored = instar_snapshot_restore(work->engine, taken->snapshot);
    if (!is_restored) {
        report_last_error(work);
    }
    return is_restored;
}

static bool check_restores(checker *work, const moment *taken) {
    if (!restore(work, taken)) {
        return false;
    }
    bool is_same = instar_engine_checksum(work->engine) == taken->checksum;
    if (!is_same) {
        report_difference(work, taken);
    }
    return is_same;
}

/* One round for all the types, since a restore looks at each. It goes back to before the instances,
 * and in any case forward again, so that they get their `on_remove`. */
static void check_snapshots(checker *work) {
    instar_engine *engine = work->engine;
    instar_scene scene = instar_scene_create(engine, "check");
    if (scene.id == 0) {
        report_last_error(work);
        return;
    }
    for (size_t i = 0; i < engine->types.by_name.count; i++) {
        trial run = {.engine = engine, .type = engine->types.by_name.items[i], .scene = scene};
        reason why;
        /* Any other cause has been reported by now. */
        if (is_chosen(work->desc, run.type) && !trial_spawn(&run, &why) &&
            why.code == INSTAR_ERROR_OUT_OF_MEMORY) {
            report_last_error(work);
        }
    }
    moment now = take_moment(engine);
    if (!now.snapshot) {
        report_last_error(work);
    } else if (check_restores(work, &work->start)) {
        check_restores(work, &now);
    } else {
        restore(work, &now);
    }
    instar_snapshot_destroy(engine, now.snapshot);
    instar_scene_destroy(engine, scene);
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
    if (!engine_check_idle(engine, action) || !check_desc(engine, work.desc)) {
        return false;
    }
    work.start = take_moment(engine);
    if (!work.start.snapshot) {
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
    check_snapshots(&work);
    restore(&work, &work.start);
    engine->muted_depth = muted_depth;
    engine->mode = mode;
    instar_snapshot_destroy(engine, work.start.snapshot);
    return !work.has_failed;
}
