/* Putting a save game that has been read in the world's place.
 *
 * It goes in on trial first, so that `migrate` and `validate` see its references alive, and comes
 * out again if one of them objects. After that nothing can fail. */
#include "files/save_parts.h"

#include "core/component.h"
#include "core/lifecycle.h"
#include "core/migration.h"
#include "core/relationship.h"
#include "sim/script_prints.h"

static const instar_schema_info *future_info(const saved_type *saved) {
    return saved->replaces_dormant ? &saved->recorded.layout->info : &saved->type->schema->info;
}

static bool hand_over_pool(save_reader *reader, saved_type *saved) {
    uint32_t flags = future_info(saved)->flags;
    if (!relationship_check_flags(&saved->components, flags, reader->why)) {
        return refuse(reader->why, reader->why->code, "%s has changed since: %s",
                      type_name(saved->type), reader->why->text);
    }
    saved->components.has_edges = (flags & INSTAR_SCHEMA_RELATIONSHIP) != 0;
    pool *place = &reader->world.pools.items[saved->type->tag - 1];
    pool empty = *place;
    *place = saved->components;
    saved->components = empty;
    return true;
}

static bool prepare(save_reader *reader) {
    instar_engine *engine = reader->engine;
    for (size_t i = 0; i < reader->types.count; i++) {
        if (reader->types.items[i].type && !hand_over_pool(reader, &reader->types.items[i])) {
            return false;
        }
    }
    if (!world_parts_prepare(engine, &reader->world) ||
        !timers_reserve_restore(engine, &reader->timers)) {
        return refuse_out_of_memory(reader->why);
    }
    return system_states_prepare(engine, &reader->systems, reader->why);
}

/* A second call undoes it. */
static void exchange(save_reader *reader) {
    registry *types = &reader->engine->types;
    world_parts_swap(reader->engine, &reader->world);
    bool has_other_schemas = false;
    for (size_t i = 0; i < reader->types.count; i++) {
        saved_type *saved = &reader->types.items[i];
        if (saved->replaces_salt) {
            instar_uuid other = saved->type->id_salt;
            saved->type->id_salt = saved->id_salt;
            saved->id_salt = other;
        }
        if (saved->replaces_dormant) {
            schema *other = saved->type->schema;
            saved->type->schema = saved->recorded.layout;
            saved->type->revision++;
            saved->recorded.layout = other;
            has_other_schemas = true;
        }
    }
    if (has_other_schemas) {
        registry_reindex(types);
        types->version++;
    }
}

static bool migrate(save_reader *reader, saved_type *saved) {
    instar_engine *engine = reader->engine;
    component_type *type = saved->type;
    migration_plan plan;
    row_pages migrated = {0};
    uint32_t failed_row = NO_INDEX;
    bool is_migrated =
        migration_plan_make(&engine->allocator, &plan, saved->recorded.layout, type->schema) ||
        refuse_out_of_memory(reader->why);
    plan.is_of_live_world = true;
    is_migrated = is_migrated && migration_run(engine, &plan, &saved->old_rows, saved->row_count,
                                               &migrated, &failed_row, reader->why);
    if (is_migrated) {
        row_pages blank = type->pool.rows;
        type->pool.rows = migrated;
        migrated = blank;
        saved->report = migration_report_make(&engine->allocator, &plan);
        is_migrated = saved->report || refuse_out_of_memory(reader->why);
    }
    rows_free(&engine->allocator, &migrated);
    migration_plan_free(&engine->allocator, &plan);
    return failed_row != NO_INDEX ? save_blame_row(engine, type, failed_row, reader->why)
                                  : is_migrated;
}

static bool is_on_every_object(const instar_engine *engine, const component_type *type) {
    return type->pool.live_count == engine->objects.live_count;
}

static bool may_lack_something(const instar_engine *engine, const component_type *type) {
    bool may_lack =
        type_has_flag(type, INSTAR_SCHEMA_REQUIRED) && !is_on_every_object(engine, type);
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        may_lack |= !is_on_every_object(engine, type_requirement(&engine->types, type, i));
    }
    return may_lack;
}

static bool meet_requirements(instar_engine *engine) {
    type_list lacking = {0};
    bool is_met = ARRAY_RESERVE(&engine->allocator, &lacking, engine->types.by_name.count);
    for (size_t i = 0; is_met && i < engine->types.by_name.count; i++) {
        if (may_lack_something(engine, engine->types.by_name.items[i])) {
            lacking.items[lacking.count++] = engine->types.by_name.items[i];
        }
    }
    is_met = is_met && components_backfill(engine, lacking.items, lacking.count);
    ARRAY_FREE(&engine->allocator, &lacking);
    return is_met;
}

static bool try_out(save_reader *reader) {
    for (size_t i = 0; i < reader->types.count; i++) {
        saved_type *saved = &reader->types.items[i];
        if (saved->row_count > 0 &&
            !(saved->must_migrate ? migrate(reader, saved)
                                  : save_validate_rows(reader->engine, saved->type, reader->why))) {
            return false;
        }
    }
    return meet_requirements(reader->engine) || refuse_out_of_memory(reader->why);
}

static void run_on_remove(instar_engine *engine, component_type *type) {
    for (uint32_t row = 0; row < type->pool.links.count; row++) {
        row_link *link = &type->pool.links.items[row];
        if (link->state & ROW_ANNOUNCED) {
            link->state &= ROW_ALL_STATES & ~ROW_ANNOUNCED;
            engine->callback_depth++;
            type->schema->on_remove(engine, pool_handle_at(&type->pool, row), type->schema->user);
            engine->callback_depth--;
        }
    }
}

/* Lets the host free what it keeps for the components of the world that goes. */
static void take_leave(save_reader *reader) {
    instar_engine *engine = reader->engine;
    const type_list *types = &engine->types.with_callbacks;
    exchange(reader);
    storage_hold(engine);
    for (size_t i = types->count; i-- > 0;) {
        if (types->items[i]->schema->on_remove) {
            run_on_remove(engine, types->items[i]);
        }
    }
    storage_close_loops(engine);
    storage_release(engine);
    /* The hooks may have made the old world larger. Without memory, some marks are missing. */
    (void)world_parts_prepare(engine, &reader->world);
    exchange(reader);
}

static bool has_remove_hooks(const registry *types) {
    bool has_any = false;
    for (size_t i = 0; i < types->with_callbacks.count; i++) {
        has_any |= types->with_callbacks.items[i]->schema->on_remove != NULL;
    }
    return has_any;
}

/* Other scripts are as good as a reload: what an error stopped runs again. */
static void revive(const save_reader *reader) {
    for (size_t i = 0; i < reader->types.count; i++) {
        saved_type *saved = &reader->types.items[i];
        if (saved->failed_count > 0) {
            lifecycle_revive(saved->type);
            saved->failed_count = 0;
        }
    }
    for (size_t i = 0; i < reader->systems.count; i++) {
        system_state *state = &reader->systems.items[i];
        const system_record *system = stateful_system_find(reader->engine, state->name);
        if (system && system->is_scripted) {
            state->size = 0;
        }
    }
}

static void report_system(instar_engine *engine, const system_state *state, const char *name) {
    const system_record *system = stateful_system_find(engine, state->name);
    if (!system) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   "%s: there is no stateful system \"%s\", so its state is left out", name,
                   state->name);
    } else if (system->is_scripted && state->size == STOPPED_STATE_SIZE) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   "%s: an error had stopped the system %s; mend the script, and it runs again",
                   name, state->name);
    }
}

static void report_type(instar_engine *engine, const saved_type *saved, const char *name) {
    if (saved->report) {
        engine_log(engine,
                   saved->report->instances_with_loss ? INSTAR_LOG_WARNING : INSTAR_LOG_INFO,
                   "%s: migrated %s", name, saved->report->summary);
    } else if (saved->row_count > 0 && type_is_dormant(saved->type)) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   "%s: nothing defines %s, so its %u instance%s kept dormant", name,
                   type_name(saved->type), saved->row_count,
                   saved->row_count == 1 ? " is" : "s are");
    }
    if (saved->failed_count > 0) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   "%s: an error had stopped %u of %s; mend the script, and they run again", name,
                   saved->failed_count, type_name(saved->type));
    }
}

static void report(const save_reader *reader, const char *name) {
    instar_engine *engine = reader->engine;
    for (size_t i = 0; i < reader->types.count; i++) {
        report_type(engine, &reader->types.items[i], name);
    }
    for (size_t i = 0; i < reader->systems.count; i++) {
        report_system(engine, &reader->systems.items[i], name);
    }
}

/* The rate of ticks is a setting of the game, and not of the save. */
static void set_clock(const save_reader *reader, const char *name) {
    sim_state *state = &sim_of(reader->engine)->state;
    double tick_seconds = state->time.tick_seconds;
    *state = reader->state;
    if (state->time.tick_seconds != tick_seconds) {
        engine_log(reader->engine, INSTAR_LOG_WARNING,
                   "%s: it was saved at %g ticks a second, and goes on at %g", name,
                   1 / state->time.tick_seconds, 1 / tick_seconds);
        state->time.tick_seconds = tick_seconds;
        state->time.unspent = 0;
    }
}

bool save_install(save_reader *reader, const char *name) {
    instar_engine *engine = reader->engine;
    uint64_t scripts_hash = 0;
    if (!script_prints_total(engine, &scripts_hash)) {
        return refuse_out_of_memory(reader->why);
    }
    if (!prepare(reader)) {
        return false;
    }
    exchange(reader);
    if (!try_out(reader)) {
        exchange(reader);
        return false;
    }
    if (has_remove_hooks(&engine->types)) {
        take_leave(reader);
    }
    if (scripts_hash != reader->scripts_hash) {
        revive(reader);
    }
    world_parts_settle(engine);
    set_clock(reader, name);
    timers_restore(engine, &reader->timers);
    system_states_restore(engine, &reader->systems);
    report(reader, name);
    lifecycle_run_hooks(engine);
    return true;
}
