/* First every schema is built and every row migrated, beside the world. Then they are swapped in,
 * which can be undone, so that requirements are resolved and met in the world as it will be. */
#include "core/registration.h"

#include "core/component.h"
#include "core/ids.h"
#include "core/lifecycle.h"
#include "core/migration.h"
#include "core/preset.h"
#include "core/references.h"
#include "core/referents.h"
#include "core/relationship.h"
#include "core/schema_lineage.h"
#include "core/was.h"

#include <string.h>

typedef struct transaction {
    instar_engine *engine;
    schema_change *changes;
    size_t count;
    size_t current; /* the change being worked on */
    reason *why;
} transaction;

static component_type *find_type(const transaction *work, const char *name) {
    return registry_find(&work->engine->types, instar_value_string(name).as.text);
}

static bool defines_name(const transaction *work, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        const char *defined = work->changes[i].desc->name;
        if (defined && strcmp(defined, name) == 0) {
            return true;
        }
    }
    return false;
}

static component_type *find_predecessor(const transaction *work, const char *was) {
    was_walk walk = {.rest = was};
    for (instar_text name; was_next(&walk, &name);) {
        component_type *type = registry_find(&work->engine->types, name);
        if (type && !defines_name(work, work->count, type_name(type))) {
            return type;
        }
    }
    return NULL;
}

static bool find_target(transaction *work, schema_change *change) {
    const instar_schema_desc *desc = change->desc;
    component_type *type = find_type(work, desc->name);
    type = type ? type : find_predecessor(work, desc->was);
    if (defines_name(work, work->current, desc->name) ||
        (type && !type_visit(&work->engine->types, type))) {
        return refuse(work->why, INSTAR_ERROR_REFUSED, "it is defined twice");
    }
    if (type && type->schema->info.is_struct) {
        return refuse(work->why, INSTAR_ERROR_REFUSED,
                      "%s is a struct schema, which compiled code depends on, and can never be "
                      "replaced",
                      type_name(type));
    }
    if (type && change->origin == SCHEMA_FROM_STRUCT && !type_is_dormant(type)) {
        return refuse(work->why, INSTAR_ERROR_REFUSED,
                      "%s is a described schema, and a struct schema cannot replace it",
                      type_name(type));
    }
    bool lacks_targets = type && type_has_flag(type, INSTAR_SCHEMA_UNPARSED) &&
                         type->pool.live_count > 0 && !type_is_relationship(type) &&
                         (desc->flags & INSTAR_SCHEMA_RELATIONSHIP);
    if (lacks_targets) {
        return refuse(
            work->why, INSTAR_ERROR_REFUSED,
            "it is a relationship, but its dormant instances were not in [ ] and so are "
            "no edges; add the brackets in the scene file, or load this before the scene");
    }
    change->type = type;
    return !type || relationship_check_flags(&type->pool, desc->flags, work->why);
}

static bool create_type(transaction *work, schema_change *change) {
    component_type *type = memory_allocate_zeroed(&work->engine->allocator, 1, sizeof *type);
    if (!type) {
        return refuse_out_of_memory(work->why);
    }
    const instar_schema_info *info = &change->other_schema->info;
    type->pool = pool_empty(info->size, info->align, engine_salt(work->engine));
    type->id_salt = id_salt_for(&work->engine->types, info->name);
    change->other_rows = type->pool.rows;
    change->type = type;
    change->is_new = true;
    return true;
}

static bool migrate_rows(transaction *work, schema_change *change) {
    instar_engine *engine = work->engine;
    const pool *components = &change->type->pool;
    migration_plan plan;
    uint32_t failed_row = NO_INDEX;
    bool is_planned =
        migration_plan_make(&engine->allocator, &plan, change->type->schema, change->other_schema);
    plan.is_of_live_world = true;
    bool is_migrated = is_planned ? migration_run(engine, &plan, &components->rows,
                                                  (uint32_t)components->links.count,
                                                  &change->other_rows, &failed_row, work->why)
                                  : refuse_out_of_memory(work->why);
    change->report = is_migrated ? migration_report_make(&engine->allocator, &plan) : NULL;
    migration_plan_free(&engine->allocator, &plan);
    if (failed_row != NO_INDEX) {
        return refuse(work->why, work->why->code, "on \"%s\": %s",
                      object_label(engine, components->links.items[failed_row].owner),
                      work->why->text);
    }
    return is_migrated && (change->report || refuse_out_of_memory(work->why));
}

static bool build_change(transaction *work, schema_change *change) {
    change->other_schema = schema_create(work->engine, change->desc, change->origin, work->why);
    return change->other_schema != NULL;
}

static bool prepare_rows(transaction *work, schema_change *change) {
    return change->type ? migrate_rows(work, change) : create_type(work, change);
}

static bool for_each_change(transaction *work, bool (*step)(transaction *, schema_change *)) {
    for (size_t i = 0; i < work->count; i++) {
        work->current = i;
        if (!step(work, &work->changes[i])) {
            return false;
        }
    }
    return true;
}

static bool reserve_types(transaction *work) {
    size_t added = 0;
    for (size_t i = 0; i < work->count; i++) {
        added += work->changes[i].is_new;
    }
    if (work->engine->types.by_tag.count + added > INSTAR_MAX_TYPES) {
        return refuse(work->why, INSTAR_ERROR_LIMIT, "an engine has at most %d component types",
                      INSTAR_MAX_TYPES);
    }
    return registry_reserve(&work->engine->allocator, &work->engine->types, added) ||
           refuse_out_of_memory(work->why);
}

static void swap_all(transaction *work, bool is_undoing) {
    type_list *by_tag = &work->engine->types.by_tag;
    for (size_t i = 0; i < work->count; i++) {
        schema_change *change = &work->changes[i];
        component_type *type = change->type;
        schema *current_schema = type->schema;
        row_pages current_rows = type->pool.rows;
        type->schema = change->other_schema;
        type->pool.rows = change->other_rows;
        change->other_schema = current_schema;
        change->other_rows = current_rows;
        if (change->is_new && is_undoing) {
            by_tag->count--;
        } else if (change->is_new) {
            by_tag->items[by_tag->count++] = type;
            type->tag = (uint32_t)by_tag->count;
            type->handle = type_with_tag(&work->engine->types, type->tag);
        }
    }
    registry_reindex(&work->engine->types);
}

static bool resolve_requirements(transaction *work, schema_change *change) {
    schema *layout = change->type->schema;
    for (size_t i = 0; i < change->desc->requirement_count; i++) {
        const char *name = change->desc->requirements[i];
        const component_type *required = find_type(work, name);
        if (required && type_is_dormant(required)) {
            return refuse(work->why, INSTAR_ERROR_ARGUMENT,
                          "in what it requires: nothing defines %s", name);
        }
        if (!required) {
            registry_find_visible(&work->engine->types, instar_value_string(name).as.text,
                                  work->why);
            return refuse(work->why, work->why->code, "in what it requires: %s", work->why->text);
        }
        layout->requirements[layout->info.requirement_count++] = required->handle;
    }
    return true;
}

static bool leads_to(const registry *types, const component_type *from,
                     const component_type *goal) {
    for (size_t i = 0; i < type_requirement_count(from); i++) {
        component_type *required = type_requirement(types, from, i);
        if (required == goal || (type_visit(types, required) && leads_to(types, required, goal))) {
            return true;
        }
    }
    return false;
}

static bool check_no_cycle(transaction *work, schema_change *change) {
    work->engine->types.visit++;
    return !leads_to(&work->engine->types, change->type, change->type) ||
           refuse(work->why, INSTAR_ERROR_REFUSED,
                  "what it requires leads back to itself, and a cycle could never be removed");
}

static bool build_presets(transaction *work, schema_change *change) {
    return presets_build(work->engine, change->type->schema, change->desc, work->why);
}

static bool check_relationships(transaction *work, schema_change *change) {
    return relationship_check_uses(&work->engine->types, change->type, work->why);
}

static bool meet_requirements(transaction *work) {
    instar_engine *engine = work->engine;
    type_list changed = {0};
    bool is_met = ARRAY_RESERVE(&engine->allocator, &changed, work->count);
    for (size_t i = 0; is_met && i < work->count; i++) {
        changed.items[changed.count++] = work->changes[i].type;
    }
    is_met = is_met && components_backfill(engine, changed.items, changed.count);
    ARRAY_FREE(&engine->allocator, &changed);
    return is_met || refuse_out_of_memory(work->why);
}

/* A type takes over only one other. */
static void warn_of_stranded(instar_engine *engine, const component_type *type) {
    was_walk walk = {.rest = type->schema->info.was};
    for (instar_text name; was_next(&walk, &name);) {
        const component_type *other = registry_find(&engine->types, name);
        if (other && other != type && type_is_dormant(other) && other->pool.live_count > 0) {
            engine_log(engine, INSTAR_LOG_WARNING,
                       "%s stays dormant beside %s, which has instances of its own; load its scene "
                       "again to wake it",
                       type_name(other), type_name(type));
        }
    }
}

static void commit(transaction *work) {
    instar_engine *engine = work->engine;
    for (size_t i = 0; i < work->count; i++) {
        schema_change *change = &work->changes[i];
        pool *components = &change->type->pool;
        instar_migration_report *old_report = change->type->last_migration;
        change->type->last_migration = change->report;
        change->report = old_report;
        change->type->revision++;
        if (!change->is_new) {
            lineage_link(&engine->allocator, change->other_schema, change->type->schema);
        }
        components->version++;
        pool_mark_rows_dirty(components, 0, (uint32_t)components->links.count);
    }
    registry_reindex(&engine->types);
    engine->types.version++;
    storage_tidy(engine);
    for (size_t i = 0; i < work->count; i++) {
        const schema_change *change = &work->changes[i];
        /* An empty one may be replaced in the middle of a load, whose placeholders must stay. */
        if (change->type->pool.live_count > 0 && !change->is_new &&
            change->other_schema->origin == SCHEMA_FROM_FILE) {
            lifecycle_end_dormancy(change->type);
            references_resolve(engine);
        }
        if (!change->is_new) {
            referents_report(engine, change->type, change->other_schema);
            warn_of_stranded(engine, change->type);
        }
    }
}

static bool run(transaction *work) {
    if (!for_each_change(work, build_change)) {
        return false;
    }
    work->engine->types.visit++;
    if (!for_each_change(work, find_target) || !for_each_change(work, prepare_rows) ||
        !reserve_types(work)) {
        return false;
    }
    swap_all(work, false);
    if (!for_each_change(work, resolve_requirements) || !for_each_change(work, check_no_cycle) ||
        !for_each_change(work, build_presets) || !for_each_change(work, check_relationships) ||
        !meet_requirements(work)) {
        swap_all(work, true);
        return false;
    }
    commit(work);
    return true;
}

bool registration_apply(instar_engine *engine, schema_change *changes, size_t count, size_t *failed,
                        reason *why) {
    transaction work = {.engine = engine, .changes = changes, .count = count, .why = why};
    bool is_applied = run(&work);
    *failed = work.current;
    for (size_t i = 0; i < count; i++) {
        schema_change *change = &changes[i];
        schema_release(&engine->allocator, change->other_schema);
        rows_free(&engine->allocator, &change->other_rows);
        memory_free(&engine->allocator, change->report);
        if (!is_applied && change->is_new) {
            component_type_destroy(&engine->allocator, change->type);
        }
    }
    return is_applied;
}

static instar_type register_one(instar_engine *engine, const instar_schema_desc *desc,
                                schema_origin origin) {
    static const char action[] = "register a schema";
    if (!engine_check_idle(engine, action) || !engine_check_pointer(engine, desc, action, "desc")) {
        return (instar_type){0};
    }
    schema_change change = {.desc = desc, .origin = origin};
    size_t failed = 0;
    reason why;
    if (!registration_apply(engine, &change, 1, &failed, &why)) {
        instar_text name = instar_value_string(desc->name).as.text;
        engine_fail(engine, why.code, "cannot register \"%.*s\": %s", QUOTED_TEXT(name), why.text);
        return (instar_type){0};
    }
    if (!change.is_new) {
        engine_log(engine, INSTAR_LOG_INFO, "replaced %s", change.type->last_migration->summary);
    }
    lifecycle_catch_up(engine);
    return change.type->handle;
}

instar_type instar_engine_register_component_schema(instar_engine *engine,
                                                    const instar_schema_desc *desc) {
    return register_one(engine, desc, SCHEMA_FROM_DESCRIPTION);
}

instar_type instar_engine_register_component_struct(instar_engine *engine,
                                                    const instar_schema_desc *desc) {
    return register_one(engine, desc, SCHEMA_FROM_STRUCT);
}
