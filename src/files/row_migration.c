/* The targets of a file's references are not in the world yet. While a row migrates, placeholders
 * stand in for them, so that the rules and `migrate` carry them like any other reference. */
#include "files/row_migration.h"

#include "core/any.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/object.h"
#include "core/references.h"

typedef struct row_job {
    scene_reader *reader;
    instar_engine *engine;
    file_type *entry;
    ARRAY(uint32_t) claimed;
    reason *why;
} row_job;

/* The index of the id's placeholder, or NO_INDEX on failure. */
static uint32_t stand_in(row_job *job, instar_uuid id) {
    instar_engine *engine = job->engine;
    uint32_t index = object_table_find(&engine->allocator, &engine->objects, id, TAG_ABSENT);
    if (index != NO_INDEX || !objects_reserve(engine, 1, job->why)) {
        return index;
    }
    if (!ARRAY_RESERVE(&engine->allocator, &job->claimed, job->claimed.count + 1)) {
        refuse_out_of_memory(job->why);
        return NO_INDEX;
    }
    index = object_table_claim(&engine->allocator, &engine->objects, id);
    job->claimed.items[job->claimed.count++] = index;
    return index;
}

static bool is_recorded(const file_type *entry, const instar_field_info *field) {
    const instar_schema_info *then = &entry->recorded->info;
    return field_find(then, instar_value_string(field->name).as.text, NULL) == field;
}

static bool place_references(row_job *job, char *row) {
    for (size_t i = 0; i < job->reader->references.count; i++) {
        const row_reference *reference = &job->reader->references.items[i];
        uint32_t index = stand_in(job, reference->target);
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
                if (stand_in(job, any_id(item)) == NO_INDEX) {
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

static void copy_field(const instar_field_info *field, char *to, const char *from) {
    memcpy(to + field->offset, from + field->offset, field->size * field_element_count(field));
}

static bool is_moved(const migration_plan *plan, const field_move *move,
                     const field_set *old_given) {
    return move->elements > 0 &&
           field_set_has(old_given, (size_t)(move->from - plan->from->info.fields));
}

static bool run_plan(row_job *job, const field_set *old_given, field_set *given, char *row) {
    file_type *entry = job->entry;
    migration_plan *plan = &entry->plan;
    const instar_schema_info *today = &entry->layout->info;
    migration_move_row(plan, entry->old_row, entry->new_row);
    for (size_t i = 0; i < today->field_count; i++) {
        if (!is_moved(plan, &plan->moves[i], old_given)) {
            copy_field(&today->fields[i], entry->new_row, row);
        }
    }
    if (!migration_finish_row(job->engine, plan, entry->old_row, entry->new_row, job->why)) {
        return false;
    }
    for (size_t i = 0; i < today->field_count; i++) {
        if (!field_set_has(given, i)) {
            copy_field(&today->fields[i], row, entry->new_row);
        }
        if (is_moved(plan, &plan->moves[i], old_given)) {
            field_set_add(given, i);
        }
    }
    return true;
}

bool row_migrate(scene_reader *reader, file_type *entry, const field_set *old_given,
                 field_set *given, char *row, reason *why) {
    row_job job = {.reader = reader, .engine = reader->engine, .entry = entry, .why = why};
    bool is_migrated = place_references(&job, row) && hold_table_references(&job) &&
                       run_plan(&job, old_given, given, row);
    reader->references.count = 0;
    lift_references(&job, &entry->recorded->info, entry->old_row, false);
    is_migrated = lift_references(&job, &entry->layout->info, row, is_migrated) && is_migrated;
    while (job.claimed.count > 0) {
        object_table_unclaim(&job.engine->objects, job.claimed.items[--job.claimed.count]);
    }
    ARRAY_FREE(&job.engine->allocator, &job.claimed);
    return is_migrated;
}
