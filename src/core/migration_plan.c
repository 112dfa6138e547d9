/* Matches the fields of two schemas, and decides what happens to each. */
#include "core/migration.h"

#include "core/field.h"
#include "core/handle.h"
#include "core/kind.h"
#include "core/number.h"
#include "core/schema_lineage.h"
#include "core/was.h"

#include <string.h>

static instar_text text_of(const char *name) {
    return instar_value_string(name).as.text;
}

static bool tightens_limits(const instar_field_info *from, const instar_field_info *to) {
    bool raises_min = to->min.kind != INSTAR_NONE &&
                      (from->min.kind == INSTAR_NONE || number_less(&from->min, &to->min));
    bool lowers_max = to->max.kind != INSTAR_NONE &&
                      (from->max.kind == INSTAR_NONE || number_less(&to->max, &from->max));
    return raises_min || lowers_max;
}

static bool map_members(const instar_allocator *allocator, const migration_plan *plan,
                        field_move *move) {
    const instar_field_info *from = move->from;
    move->members = memory_allocate(allocator, from->member_count * sizeof *move->members);
    if (!move->members) {
        return false;
    }
    for (size_t i = 0; i < from->member_count; i++) {
        move->members[i] = field_find_member(move->to, text_of(from->members[i].name));
    }
    for (uint32_t i = 0; i < move->to->member_count; i++) {
        uint32_t renamed = lineage_member(plan->from, plan->to, move->to, i);
        if (renamed != NO_INDEX && move->members[renamed] == NO_INDEX) {
            move->members[renamed] = i;
        }
        was_walk walk = {.rest = move->to->members[i].was};
        for (instar_text name; was_next(&walk, &name);) {
            uint32_t old = field_find_member(from, name);
            if (old != NO_INDEX && move->members[old] == NO_INDEX) {
                move->members[old] = i;
            }
        }
    }
    return true;
}

static move_action choose_action(const instar_field_info *from, const instar_field_info *to) {
    if (!from) {
        return MOVE_ADD;
    }
    /* Every field of one value type points to the same name. */
    if (from->kind != to->kind || from->value_type != to->value_type) {
        bool converts = (to->flags & INSTAR_FIELD_CONVERT) && kind_is_number(from->kind) &&
                        kind_is_number(to->kind);
        return converts ? MOVE_ADJUST : MOVE_RESET;
    }
    return to->kind == INSTAR_ENUM || tightens_limits(from, to) ? MOVE_ADJUST : MOVE_COPY;
}

static bool plan_field(const instar_allocator *allocator, migration_plan *plan, field_move *move) {
    move->from = lineage_field(plan->from, plan->to, move->to);
    move->action = choose_action(move->from, move->to);
    if (move->action == MOVE_ADD) {
        return true;
    }
    size_t old_count = field_element_count(move->from);
    size_t new_count = field_element_count(move->to);
    plan->is_carried[move->from - plan->from->info.fields] = true;
    plan->always_loses |= move->action == MOVE_RESET || new_count < old_count;
    if (move->action == MOVE_RESET) {
        return true;
    }
    move->elements = old_count < new_count ? old_count : new_count;
    return move->to->kind != INSTAR_ENUM || map_members(allocator, plan, move);
}

static bool zero_is_valid(const instar_field_info *field) {
    instar_value zero = {.kind = field->min.kind};
    if (field->min.kind != INSTAR_NONE && number_less(&zero, &field->min)) {
        return false;
    }
    zero.kind = field->max.kind;
    return field->kind != INSTAR_QUAT &&
           (field->max.kind == INSTAR_NONE || !number_less(&field->max, &zero));
}

static void fill_blank_row(const schema *from, const schema *to, char *row) {
    bool takes_defaults = to->migrate_to_defaults || from->origin == SCHEMA_FROM_FILE;
    memcpy(row, to->info.defaults, to->info.size);
    for (size_t i = 0; !takes_defaults && i < to->info.field_count; i++) {
        const instar_field_info *field = &to->info.fields[i];
        if (zero_is_valid(field)) {
            memset(row + field->offset, 0, field->size * field_element_count(field));
        }
    }
}

static bool have_same_members(const instar_field_info *from, const instar_field_info *to) {
    bool is_same = from->member_count == to->member_count;
    for (size_t i = 0; is_same && i < from->member_count; i++) {
        is_same = strcmp(from->members[i].name, to->members[i].name) == 0;
    }
    return is_same;
}

bool migration_is_needless(const schema *from, const schema *to) {
    bool is_same =
        from->info.version == to->info.version && from->info.field_count == to->info.field_count;
    for (size_t i = 0; is_same && i < to->info.field_count; i++) {
        const instar_field_info *old = &from->info.fields[i];
        const instar_field_info *field = &to->info.fields[i];
        is_same = strcmp(old->name, field->name) == 0 && old->kind == field->kind &&
                  old->value_type == field->value_type && old->count == field->count &&
                  !tightens_limits(old, field) && !tightens_limits(field, old) &&
                  have_same_members(old, field) &&
                  memcmp((const char *)from->info.defaults + old->offset,
                         (const char *)to->info.defaults + field->offset,
                         field->size * field_element_count(field)) == 0;
    }
    return is_same;
}

bool migration_plan_make(const instar_allocator *allocator, migration_plan *plan,
                         const schema *from, const schema *to) {
    *plan = (migration_plan){
        .from = from,
        .to = to,
        .moves = memory_allocate_zeroed(allocator, to->info.field_count, sizeof(field_move)),
        .is_carried = memory_allocate_zeroed(allocator, from->info.field_count, sizeof(bool)),
        .blank_row = memory_allocate(allocator, to->info.size),
    };
    if (!plan->moves || !plan->is_carried || !plan->blank_row) {
        return false;
    }
    fill_blank_row(from, to, plan->blank_row);
    for (size_t i = 0; i < to->info.field_count; i++) {
        plan->moves[i].to = &to->info.fields[i];
        if (!plan_field(allocator, plan, &plan->moves[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < from->info.field_count; i++) {
        plan->always_loses |= !plan->is_carried[i];
    }
    return true;
}

void migration_plan_free(const instar_allocator *allocator, migration_plan *plan) {
    for (size_t i = 0; plan->moves && i < plan->to->info.field_count; i++) {
        memory_free(allocator, plan->moves[i].members);
    }
    memory_free(allocator, plan->moves);
    memory_free(allocator, plan->is_carried);
    memory_free(allocator, plan->blank_row);
    memory_free(allocator, plan->file_report);
    *plan = (migration_plan){0};
}
