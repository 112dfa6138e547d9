/* Runs a plan a batch of rows at a time and, within a batch, a column at a time. */
#include "core/migration.h"

#include "core/engine.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"
#include "core/references.h"

#include <string.h>

/* Rows that lie together on both sides. */
typedef struct batch {
    const char *from;
    char *to;
    size_t from_stride, to_stride;
    uint32_t count;
    uint32_t losses; /* how many of `has_loss` are set */
    bool has_loss[MOST_ROWS_IN_A_PAGE];
} batch;

struct instar_migration {
    instar_engine *engine;
    const migration_plan *plan;
    const char *old_row;
    char *new_row;
    reason *why;
    bool has_failed;
};

static void fill_blank(const batch *rows, const char *blank_row) {
    size_t total = rows->to_stride * rows->count;
    memcpy(rows->to, blank_row, rows->to_stride);
    for (size_t done = rows->to_stride; done < total; done *= 2) {
        memcpy(rows->to + done, rows->to, done < total - done ? done : total - done);
    }
}

static inline void copy_sized(const batch *rows, const field_move *move, size_t size) {
    const char *from = rows->from + move->from->offset;
    char *to = rows->to + move->to->offset;
    size_t from_stride = rows->from_stride;
    size_t to_stride = rows->to_stride;
#pragma GCC unroll 4
    for (size_t row = 0, count = rows->count; row < count; row++) {
        memcpy(to + row * to_stride, from + row * from_stride, size);
    }
}

/* A constant size turns each memcpy into a move. */
static void copy_column(const batch *rows, const field_move *move) {
    size_t size = move->to->size * move->elements;
    if (size == sizeof(uint8_t)) {
        copy_sized(rows, move, sizeof(uint8_t));
    } else if (size == sizeof(uint32_t)) {
        copy_sized(rows, move, sizeof(uint32_t));
    } else if (size == sizeof(uint64_t)) {
        copy_sized(rows, move, sizeof(uint64_t));
    } else if (size == sizeof(instar_vec3)) {
        copy_sized(rows, move, sizeof(instar_vec3));
    } else {
        copy_sized(rows, move, size);
    }
}

static bool carry_number(const instar_field_info *limits, instar_kind from_kind, const char *from,
                         instar_kind to_kind, char *to) {
    instar_value old = number_load(from_kind, from);
    instar_value number;
    number_fit fit = number_convert(&old, to_kind, &number);
    if (fit == FIT_NOT_FINITE) {
        return false;
    }
    bool was_within = number_clamp(&number, &limits->min, &limits->max);
    number_store(&number, to);
    return fit == FIT_EXACT && was_within;
}

static bool carry_member(const field_move *move, const char *from, char *to) {
    uint32_t member = 0;
    memcpy(&member, from, sizeof member);
    if (member >= move->from->member_count || move->members[member] == NO_INDEX) {
        return false;
    }
    memcpy(to, &move->members[member], sizeof member);
    return true;
}

/* Carries one element over a blank value, and says whether it came through unharmed. */
static bool carry(const field_move *move, const char *from, char *to) {
    if (move->action == MOVE_COPY) {
        memcpy(to, from, move->to->size);
        return true;
    }
    if (move->members) {
        return carry_member(move, from, to);
    }
    if (kind_is_number(move->to->kind)) {
        return carry_number(move->to, move->from->kind, from, move->to->kind, to);
    }
    bool is_whole = true;
    for (size_t part = 0; part < move->to->size; part += sizeof(float)) {
        is_whole &= carry_number(move->to, INSTAR_F32, from + part, INSTAR_F32, to + part);
    }
    return is_whole;
}

static bool default_has_changed(const field_move *move, const char *old_default,
                                const char *new_default) {
    char carried[LARGEST_KIND_SIZE] = {0};
    return !carry(move, old_default, carried) || memcmp(carried, new_default, move->to->size) != 0;
}

static void move_element(const migration_plan *plan, field_move *move, size_t element,
                         batch *rows) {
    size_t from_offset = field_element_offset(move->from, element);
    size_t to_offset = field_element_offset(move->to, element);
    const char *old_default = (const char *)plan->from->info.defaults + from_offset;
    const char *new_default = (const char *)plan->to->info.defaults + to_offset;
    bool watches_default = default_has_changed(move, old_default, new_default);
    if (move->action == MOVE_COPY && !watches_default) {
        return;
    }
    for (uint32_t row = 0; row < rows->count; row++) {
        const char *from = rows->from + row * rows->from_stride + from_offset;
        char *to = rows->to + row * rows->to_stride + to_offset;
        bool has_old_default = watches_default && memcmp(from, old_default, move->from->size) == 0;
        if (has_old_default && (move->to->flags & INSTAR_FIELD_TUNING)) {
            memcpy(to, new_default, move->to->size);
            move->retuned++;
        } else if (move->action == MOVE_COPY || carry(move, from, to)) {
            move->old_defaults_kept += has_old_default;
        } else {
            move->adjusted++;
            rows->losses += !rows->has_loss[row];
            rows->has_loss[row] = true;
        }
    }
}

static void move_fields(migration_plan *plan, batch *rows) {
    memset(rows->has_loss, 0, rows->count);
    rows->losses = 0;
    fill_blank(rows, plan->blank_row);
    for (size_t i = 0; i < plan->to->info.field_count; i++) {
        field_move *move = &plan->moves[i];
        if (move->action == MOVE_COPY) {
            copy_column(rows, move);
        }
        for (size_t element = 0; element < move->elements; element++) {
            move_element(plan, move, element, rows);
        }
    }
    plan->instances += rows->count;
    plan->instances_with_loss += plan->always_loses ? rows->count : rows->losses;
}

bool migration_calls_migrate(const migration_plan *plan) {
    return plan->to->migrate && plan->to->info.version > plan->from->info.version;
}

static bool finish_row(instar_migration *instance) {
    const schema *to = instance->plan->to;
    if (migration_calls_migrate(instance->plan)) {
        instance->engine->seal_depth++;
        const char *objection = to->migrate(instance, to->user);
        instance->engine->seal_depth--;
        if (instance->has_failed || objection) {
            return refuse(instance->why, INSTAR_ERROR_VALUE, "`migrate` failed: %s",
                          instance->has_failed ? instance->why->text : objection);
        }
    }
    return schema_validate(instance->engine, to, instance->new_row, instance->why);
}

void migration_move_row(migration_plan *plan, const void *from, void *to) {
    batch row; /* not zeroed, since `has_loss` is long */
    row.from = from;
    row.to = to;
    row.from_stride = plan->from->info.size;
    row.to_stride = plan->to->info.size;
    row.count = 1;
    move_fields(plan, &row);
}

bool migration_finish_row(instar_engine *engine, const migration_plan *plan, const void *from,
                          void *to, reason *why) {
    return finish_row(&(instar_migration){engine, plan, from, to, why, false});
}

static bool is_unparsed(const schema *layout) {
    return (layout->info.flags & INSTAR_SCHEMA_UNPARSED) != 0;
}

static bool changes_form(const migration_plan *plan) {
    return is_unparsed(plan->from) != is_unparsed(plan->to);
}

static bool change_form(instar_engine *engine, migration_plan *plan, const row_pages *from,
                        uint32_t count, row_pages *to, uint32_t *failed_row, reason *why) {
    if (is_unparsed(plan->to) || !engine->types.read_unparsed) {
        return refuse(why, INSTAR_ERROR_REFUSED, "nothing defines it; load its script first");
    }
    return engine->types.read_unparsed(engine, plan, from, count, to, failed_row, why);
}

bool migration_run_row(instar_engine *engine, migration_plan *plan, const void *from, void *to,
                       reason *why) {
    if (changes_form(plan)) {
        uint32_t failed_row = NO_INDEX;
        return change_form(engine, plan, &(row_pages){.pages.items = (char *[]){(char *)from}}, 1,
                           &(row_pages){.pages.items = (char *[]){to}}, &failed_row, why);
    }
    migration_move_row(plan, from, to);
    return migration_finish_row(engine, plan, from, to, why);
}

bool migration_run(instar_engine *engine, migration_plan *plan, const row_pages *from,
                   uint32_t count, row_pages *to, uint32_t *failed_row, reason *why) {
    *to = rows_empty(plan->to->info.size, plan->to->info.align);
    if (!rows_reserve(&engine->allocator, to, count)) {
        return refuse_out_of_memory(why);
    }
    if (count > 0 && changes_form(plan)) {
        return change_form(engine, plan, from, count, to, failed_row, why);
    }
    bool has_hooks = migration_calls_migrate(plan) || plan->to->validate;
    batch rows = {.from_stride = from->stride, .to_stride = to->stride};
    for (uint32_t first = 0; first < count; first += rows.count) {
        rows.from = rows_at(from, first);
        rows.to = rows_at(to, first);
        rows.count = rows_contiguous(to, first, rows_contiguous(from, first, count - first));
        move_fields(plan, &rows);
        for (uint32_t row = first; has_hooks && row < first + rows.count; row++) {
            if (!migration_finish_row(engine, plan, rows_at(from, row), rows_at(to, row), why)) {
                *failed_row = row;
                return false;
            }
        }
    }
    return true;
}

uint32_t instar_migration_old_version(const instar_migration *migration) {
    return migration ? migration->plan->from->info.version : 0;
}

const instar_schema_info *instar_migration_old_schema(const instar_migration *migration) {
    return migration ? &migration->plan->from->info : NULL;
}

const instar_schema_info *instar_migration_new_schema(const instar_migration *migration) {
    return migration ? &migration->plan->to->info : NULL;
}

/* Elsewhere such a reference reads as none. Here it has to be able to move to another field. */
static bool names_placeholder(const instar_migration *migration, const instar_field_info *field,
                              const void *bytes) {
    uint64_t handle = 0;
    if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
        memcpy(&handle, bytes, sizeof handle);
    }
    return placeholder_of(migration->engine, handle) != NULL;
}

static bool encode(const instar_migration *migration, const instar_field_info *field,
                   const instar_value *value, char *bytes) {
    if (value->kind == field->kind && names_placeholder(migration, field, &value->as)) {
        memcpy(bytes, &value->as, field->size);
        return true;
    }
    return field_encode(migration->engine, field, value, bytes, migration->why);
}

static bool get_from(const instar_migration *migration, const schema *layout, const char *row,
                     const char *name, size_t element, instar_value *value) {
    const instar_field_info *field =
        field_find(&layout->info, instar_value_string(name).as.text, NULL);
    if (!value || !field || element >= field_element_count(field)) {
        return false;
    }
    const char *bytes = row + field_element_offset(field, element);
    *value = field_decode(migration->engine, field, bytes);
    if (names_placeholder(migration, field, bytes)) {
        memcpy(&value->as, bytes, field->size);
    }
    return true;
}

bool instar_migration_get_old(const instar_migration *migration, const char *field, size_t element,
                              instar_value *value) {
    return migration &&
           get_from(migration, migration->plan->from, migration->old_row, field, element, value);
}

bool instar_migration_get(const instar_migration *migration, const char *field, size_t element,
                          instar_value *value) {
    return migration &&
           get_from(migration, migration->plan->to, migration->new_row, field, element, value);
}

bool instar_migration_set(instar_migration *migration, const char *field, size_t element,
                          instar_value value) {
    if (!migration || migration->has_failed) {
        return false;
    }
    reason *why = migration->why;
    const instar_field_info *found =
        field_find(&migration->plan->to->info, instar_value_string(field).as.text, why);
    if (found && field_check_element(found, element, why) &&
        encode(migration, found, &value,
               migration->new_row + field_element_offset(found, element))) {
        return true;
    }
    migration->has_failed = true;
    return found && refuse(why, why->code, "%s: %s", field, why->text);
}
