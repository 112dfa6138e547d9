/* The one migration: a plan made from two schemas, and run over rows. It changes nothing but the
 * new rows, so whoever runs it can still back out. */
#ifndef INSTAR_CORE_MIGRATION_H
#define INSTAR_CORE_MIGRATION_H

#include "core/rows.h"
#include "core/schema.h"

typedef enum move_action {
    MOVE_ADD,    /* no old field: the blank row's value stays */
    MOVE_RESET,  /* the old field's kind does not fit: the blank row's value stays */
    MOVE_COPY,   /* the bytes carry over */
    MOVE_ADJUST, /* each value is converted, clamped, or looked up among the members */
} move_action;

/* What happens to one field of the new schema. */
typedef struct field_move {
    const instar_field_info *from, *to;
    move_action action;
    size_t elements;   /* that carry over */
    uint32_t *members; /* for an enum, each old member's new position, or NO_INDEX */
    size_t adjusted, retuned, old_defaults_kept;
} field_move;

typedef struct migration_plan {
    const schema *from, *to;
    field_move *moves;
    bool *is_carried; /* for each old field */
    char *blank_row;
    bool always_loses; /* a field is dropped or reset, or an array shortened */
    size_t instances, instances_with_loss;
    instar_migration_report *file_report; /* from unparsed rows: how they migrated, if they did */
    bool is_of_live_world; /* the rows' handles are those of the engine's objects as they are now */
} migration_plan;

/* Whether the two have the same version and the same fields, in order, but for their offsets. */
bool migration_is_needless(const schema *from, const schema *to);

/* Free the plan even if this fails. From a schema of SCHEMA_FROM_FILE it migrates to defaults. */
bool migration_plan_make(const instar_allocator *allocator, migration_plan *plan,
                         const schema *from, const schema *to);
void migration_plan_free(const instar_allocator *allocator, migration_plan *plan);

/* Whether the new schema has a `migrate` function, and a later version. */
bool migration_calls_migrate(const migration_plan *plan);

/* Fills `to` with `count` migrated rows; free it even if this fails. If one row is to blame,
 * `*failed_row` is set. */
bool migration_run(instar_engine *engine, migration_plan *plan, const row_pages *from,
                   uint32_t count, row_pages *to, uint32_t *failed_row, reason *why);

/* The same for one row. */
bool migration_run_row(instar_engine *engine, migration_plan *plan, const void *from, void *to,
                       reason *why);

/* Its two halves: the rules, and then `migrate` and `validate`. */
void migration_move_row(migration_plan *plan, const void *from, void *to);
bool migration_finish_row(instar_engine *engine, const migration_plan *plan, const void *from,
                          void *to, reason *why);

/* One block, summary included. NULL if there was no memory. */
instar_migration_report *migration_report_make(const instar_allocator *allocator,
                                               const migration_plan *plan);

#endif
