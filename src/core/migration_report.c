/* Says in one line what a migration did:
 *
 *     game.mover: 12 instances; kept speed, hp (was health); added jump; dropped colour;
 *     12 lost a value
 */
#include "core/migration.h"

#include "core/field.h"

#include <string.h>

enum {
    MOST_NAMES_LISTED = 12,
};

typedef struct name_list {
    text_buffer *line;
    const char *heading;
    size_t count;
} name_list;

/* Returns whether the name was written, so that a remark may follow it. */
static bool list_name(name_list *list, const char *name) {
    if (++list->count > MOST_NAMES_LISTED) {
        return false;
    }
    text_append_format(list->line, "%s%s", list->count == 1 ? list->heading : ", ", name);
    return true;
}

static size_t end_list(const name_list *list) {
    if (list->count > MOST_NAMES_LISTED) {
        text_append_format(list->line, " and %zu more", list->count - MOST_NAMES_LISTED);
    }
    return list->count;
}

static void remark_on_change(text_buffer *line, const field_move *move) {
    if (!move->from) {
        return;
    }
    if (strcmp(move->from->name, move->to->name) != 0) {
        text_append_format(line, " (was %s)", move->from->name);
    }
    if (move->from->kind != move->to->kind) {
        text_append_format(line, " (%s to %s)", instar_kind_name(move->from->kind),
                           instar_kind_name(move->to->kind));
    }
    if (field_element_count(move->from) != field_element_count(move->to)) {
        text_append_format(line, " (%zu to %zu elements)", field_element_count(move->from),
                           field_element_count(move->to));
    }
}

static size_t list_moves(text_buffer *line, const migration_plan *plan, const char *heading,
                         move_action action) {
    name_list list = {.line = line, .heading = heading};
    for (size_t i = 0; i < plan->to->info.field_count; i++) {
        const field_move *move = &plan->moves[i];
        bool belongs = (move->action == MOVE_ADJUST ? MOVE_COPY : move->action) == action;
        if (belongs && list_name(&list, move->to->name)) {
            remark_on_change(line, move);
        }
    }
    return end_list(&list);
}

static size_t list_dropped(text_buffer *line, const migration_plan *plan) {
    name_list list = {.line = line, .heading = "; dropped "};
    for (size_t i = 0; i < plan->from->info.field_count; i++) {
        if (!plan->is_carried[i]) {
            list_name(&list, plan->from->info.fields[i].name);
        }
    }
    return end_list(&list);
}

static const char *describe_adjustment(const field_move *move) {
    if (move->members) {
        return "lost a member that is gone";
    }
    return move->from->kind == move->to->kind ? "clamped" : "did not fit";
}

static void count_values(text_buffer *line, const field_move *move,
                         instar_migration_report *report) {
    const char *name = move->to->name;
    if (move->adjusted > 0) {
        text_append_format(line, "; %s: %zu %s", name, move->adjusted, describe_adjustment(move));
    }
    if (move->retuned > 0) {
        text_append_format(line, "; %s: %zu took the new default", name, move->retuned);
    }
    if (move->old_defaults_kept > 0) {
        text_append_format(line, "; %s: %zu keep%s the old default (`tuning` would change that)",
                           name, move->old_defaults_kept, move->old_defaults_kept == 1 ? "s" : "");
    }
    report->values_adjusted += move->adjusted;
    report->values_retuned += move->retuned;
    report->old_defaults_kept += move->old_defaults_kept;
}

static void summarise(text_buffer *line, const migration_plan *plan,
                      instar_migration_report *report) {
    const instar_schema_info *from = &plan->from->info;
    const instar_schema_info *to = &plan->to->info;
    text_append(line, to->name);
    if (strcmp(from->name, to->name) != 0) {
        text_append_format(line, " (was %s)", from->name);
    }
    text_append_format(line, ": %zu instance%s", plan->instances, plan->instances == 1 ? "" : "s");
    if (from->flags & INSTAR_SCHEMA_UNPARSED) {
        text_append(line, " woke");
        report->fields_kept = to->field_count;
        if (plan->file_report) {
            text_append_format(line, ", and migrated as %s", plan->file_report->summary);
            *report = *plan->file_report;
            report->instances = plan->instances;
            report->instances_with_loss = plan->instances_with_loss;
        }
        return;
    }
    if (from->version != to->version) {
        text_append_format(line, "; version %u to %u", from->version, to->version);
    }
    report->fields_kept = list_moves(line, plan, "; kept ", MOVE_COPY);
    report->fields_added = list_moves(line, plan, "; added ", MOVE_ADD);
    report->fields_dropped = list_dropped(line, plan);
    report->fields_reset = list_moves(line, plan, "; reset ", MOVE_RESET);
    for (size_t i = 0; i < to->field_count; i++) {
        count_values(line, &plan->moves[i], report);
    }
}

instar_migration_report *migration_report_make(const instar_allocator *allocator,
                                               const migration_plan *plan) {
    instar_migration_report counts = {.instances = plan->instances,
                                      .instances_with_loss = plan->instances_with_loss};
    text_buffer line = {.allocator = allocator};
    summarise(&line, plan, &counts);
    if (plan->instances_with_loss > 0 && !plan->file_report) {
        text_append_format(&line, "; %zu lost a value", plan->instances_with_loss);
    }
    instar_migration_report *report =
        line.failed ? NULL : memory_allocate(allocator, sizeof *report + line.length + 1);
    if (report) {
        *report = counts;
        report->summary = memcpy(report + 1, line.data, line.length + 1);
    }
    text_buffer_free(&line);
    return report;
}
