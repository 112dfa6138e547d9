/* The targets of a file's references are not in the world yet. While a row migrates, placeholders
 * stand in for them, so that the rules and `migrate` carry them like any other reference. */
#include "files/row_migration.h"

#include "core/any.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/references.h"
#include "files/arrivals.h"

typedef struct row_job {
    scene_reader *reader;
    instar_engine *engine;
    file_type *entry;
    arrivals stand_ins; /* never placed */
    reason *why;        /* theirs */
} row_job;

static bool is_recorded(const file_type *entry, const instar_field_info *field) {
    const instar_schema_info *then = &entry->recorded->info;
    return field_find(then, instar_value_string(field->name).as.text, NULL) == field;
}

static bool place_references(row_job *job, char *row) {
    for (size_t i = 0; i < job->reader->references.count; i++) {
        const row_reference *reference = &job->reader->references.items[i];
        uint32_t index = arrivals_claim(&job->stand_ins, reference->target, false);
        if (index == NO_INDEX) {
            return false;
        }
        uint64_t handle = placeholder_handle(job->engine, index, reference->field->kind);
        char *owner = is_recorded(job->entry, reference->field) ? job->entry->old_row : row;
        memcpy(owner + field_element_offset(reference->field, reference->element), &handle,
               sizeof handle);
    }
    return true;
}

/* A script that changes a table keeps only those references in it that may come back. */
static bool hold_table_references(row_job *job) {
    const instar_schema_info *then = &job->entry->recorded->info;
    for (size_t i = 0; job->entry->layout->migrate && i < then->field_count; i++) {
        const instar_field_info *field = &then->fields[i];
        for (size_t j = 0; field->kind == INSTAR_ANY && j < field_element_count(field); j++) {
            const char *bytes = job->entry->old_row + field_element_offset(field, j);
            const any_item *table = field_decode(job->engine, field, bytes).as.any;
            for (const any_item *item = NULL; (item = any_next_reference(table, item)) != NULL;) {
                if (arrivals_claim(&job->stand_ins, any_id(item), false) == NO_INDEX) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* Sets the row's references to none, and with `are_wanted` lists their ids for the reader. */
static bool lift_references(row_job *job, const instar_schema_info *info, char *row,
                            bool are_wanted) {
    scene_reader *reader = job->reader;
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        bool is_reference = kind_family_of(field->kind) == FAMILY_REFERENCE;
        for (size_t j = 0; is_reference && j < field_element_count(field); j++) {
            char *bytes = row + field_element_offset(field, j);
            row_reference reference = {field, j, field_reference_id(job->engine, field, bytes)};
            memset(bytes, 0, field->size);
            if (are_wanted && !instar_uuid_is_none(reference.target) &&
                !ARRAY_PUSH(&job->engine->allocator, &reader->references, reference)) {
                return refuse_out_of_memory(job->why);
            }
        }
    }
    return true;
}

static bool differs(const instar_field_info *field, const char *first, const char *second) {
    return memcmp(first + field->offset, second + field->offset,
                  field->size * field_element_count(field)) != 0;
}

static bool is_moved(const migration_plan *plan, const field_move *move,
                     const field_set *old_given) {
    return move->elements > 0 &&
           field_set_has(old_given, (size_t)(move->from - plan->from->info.fields));
}

/* `migrate` may work on the new row in place, so it has to find old values there, and not ones that
 * are in today's terms already. */
static bool run_plan(row_job *job, const field_set *old_given, field_set *given, char *row) {
    file_type *entry = job->entry;
    migration_plan *plan = &entry->plan;
    const instar_schema_info *today = &entry->layout->info;
    bool runs_migrate = migration_calls_migrate(plan);
    migration_move_row(plan, entry->old_row, entry->new_row);
    for (size_t i = 0; i < today->field_count; i++) {
        const field_move *move = &plan->moves[i];
        if (runs_migrate ? move->elements == 0 : !is_moved(plan, move, old_given)) {
            row_copy_field(&today->fields[i], entry->new_row, row);
        }
    }
    memcpy(entry->moved_row, entry->new_row, today->size);
    if (!migration_finish_row(job->engine, plan, entry->old_row, entry->new_row, job->why)) {
        return false;
    }
    for (size_t i = 0; i < today->field_count; i++) {
        const instar_field_info *field = &today->fields[i];
        bool has_moved = is_moved(plan, &plan->moves[i], old_given);
        if (!field_set_has(given, i) && (has_moved || entry->inherited_row ||
                                         differs(field, entry->new_row, entry->moved_row))) {
            row_copy_field(field, row, entry->new_row);
        }
        if (has_moved) {
            field_set_add(given, i);
        }
    }
    return true;
}

bool row_migrate(scene_reader *reader, file_type *entry, const field_set *old_given,
                 field_set *given, char *row, reason *why) {
    row_job job = {.reader = reader,
                   .engine = reader->engine,
                   .entry = entry,
                   .stand_ins.engine = reader->engine};
    job.why = &job.stand_ins.why;
    bool is_migrated = place_references(&job, row) && hold_table_references(&job) &&
                       run_plan(&job, old_given, given, row);
    reader->references.count = 0;
    lift_references(&job, &entry->recorded->info, entry->old_row, false);
    is_migrated = lift_references(&job, &entry->layout->info, row, is_migrated) && is_migrated;
    arrivals_end(&job.stand_ins, false);
    arrivals_free(&job.stand_ins);
    if (!is_migrated) {
        *why = *job.why;
    }
    return is_migrated;
}
