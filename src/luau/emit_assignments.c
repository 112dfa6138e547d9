/* Assignments. Where a target is used twice, or later than it is written, its object and key are
 * first held in numbered hidden locals. */
#include "luau/emitter.h"

static bool is_member(const expression *target) {
    return target->kind == EXPRESSION_FIELD || target->kind == EXPRESSION_INDEX;
}

static void emit_numbered(luau_emitter *emitter, const char *before, unsigned number,
                          const char *after) {
    emit(emitter, before);
    emit_number(emitter, number);
    emit(emitter, after);
}

static void emit_holding(luau_emitter *emitter, const expression *target, unsigned number) {
    if (is_member(target)) {
        emit_numbered(emitter, "local " HIDDEN "object", number, "=");
        emit_expression(emitter, target->left);
        emit(emitter, ";");
    }
    if (target->kind == EXPRESSION_INDEX) {
        emit_numbered(emitter, "local " HIDDEN "index", number, "=");
        emit_key(emitter, target->right);
        emit(emitter, ";");
    }
}

/* Indexing the hidden local itself would put its name in LuaJIT's message when that fails. */
void emit_held_target(luau_emitter *emitter, const expression *target, unsigned number) {
    if (!is_member(target)) {
        emit_expression(emitter, target);
        return;
    }
    emit_numbered(emitter, "(" HIDDEN "object", number, " or ");
    emit_numbered(emitter, HIDDEN ".refuseIndex(" HIDDEN "object", number, ",");
    if (target->kind == EXPRESSION_FIELD) {
        emit_string(emitter, target->text);
        emit(emitter, ")).");
        emit_text(emitter, target->text);
    } else {
        emit_numbered(emitter, HIDDEN "index", number, "))");
        emit_numbered(emitter, "[" HIDDEN "index", number, "]");
    }
}

/* Luau stores from left to right and LuaJIT the other way. It shows when two targets are one place,
 * as in `list[i], list[#list] = list[#list], nil` for the last element. */
static void emit_ordered_stores(luau_emitter *emitter, const statement *node) {
    unsigned count = 0;
    emit(emitter, "do ");
    for (const expression *target = node->targets; target; target = target->next) {
        emit_holding(emitter, target, count++);
    }
    emit(emitter, "local ");
    for (unsigned number = 0; number < count; number++) {
        emit_numbered(emitter, HIDDEN "value", number, number + 1 < count ? "," : "=");
    }
    emit_values(emitter, node->values, count);
    unsigned number = 0;
    for (const expression *target = node->targets; target; target = target->next, number++) {
        emit(emitter, ";");
        emit_held_target(emitter, target, number);
        emit_numbered(emitter, "=" HIDDEN "value", number, "");
    }
    emit(emitter, " end");
}

void emit_assignment(luau_emitter *emitter, const statement *node) {
    if (node->targets->next) {
        emit_ordered_stores(emitter, node);
        return;
    }
    emit_expression(emitter, node->targets);
    emit(emitter, "=");
    emit_values(emitter, node->values, 1);
}

static bool is_name_or_literal(const expression *node) {
    return node->kind == EXPRESSION_LOCAL || node->kind == EXPRESSION_GLOBAL ||
           node->kind == EXPRESSION_NUMBER || node->kind == EXPRESSION_STRING;
}

static bool can_be_written_twice(const expression *target) {
    return !is_member(target) ||
           (is_name_or_literal(target->left) &&
            (target->kind == EXPRESSION_FIELD || is_name_or_literal(target->right)));
}

void emit_compound_assignment(luau_emitter *emitter, const statement *node) {
    expression *target = node->targets;
    expression held = {.kind = EXPRESSION_HELD_TARGET, .place = target->place, .left = target};
    expression operand = {.kind = EXPRESSION_GROUP, .place = target->place, .left = node->values};
    expression result = {
        .kind = EXPRESSION_BINARY,
        .operation = node->operation,
        .place = target->place,
        .left = can_be_written_twice(target) ? target : &held,
        .right = node->operation == TOKEN_CONCAT ? node->values : &operand,
    };
    emit(emitter, "do ");
    if (result.left == &held) {
        emit_holding(emitter, target, 0);
    }
    emit_expression(emitter, result.left);
    emit(emitter, "=");
    emit_expression(emitter, &result);
    emit(emitter, " end");
}
