/* Operators, if-expressions and interpolated strings. A call to an operator is put in parentheses,
 * so that it gives one value and never becomes a tail call. */
#include "luau/emitter.h"

#include <math.h>

enum {
    MAX_FIXED_OPERANDS = 4, /* of concat2 to concat4, and of interpolate4 */
    MAX_NESTED_PARTS = 17,  /* more go in a table, since LuaJIT limits nesting */
    MAX_INFERENCE_DEPTH = 8,
};

/* Arithmetic that makes no NaN of finite numbers. */
static bool is_safe_arithmetic(const expression *node) {
    if (node->operation == TOKEN_SLASH || node->operation == TOKEN_DOUBLE_SLASH ||
        node->operation == TOKEN_PERCENT) {
        return node->right->kind == EXPRESSION_NUMBER && node->right->number != 0;
    }
    return node->operation == TOKEN_PLUS || node->operation == TOKEN_MINUS ||
           node->operation == TOKEN_STAR;
}

static bool is_number_within(const expression *node, unsigned depth) {
    node = expression_ungrouped(node);
    if (depth == 0) {
        return false;
    }
    if (node->kind == EXPRESSION_UNARY) {
        return node->operation == TOKEN_HASH ||
               (node->operation == TOKEN_MINUS && is_number_within(node->left, depth - 1));
    }
    if (node->kind == EXPRESSION_BINARY) {
        return is_safe_arithmetic(node) && is_number_within(node->left, depth - 1) &&
               is_number_within(node->right, depth - 1);
    }
    return node->kind == EXPRESSION_NUMBER ||
           (node->kind == EXPRESSION_LOCAL && node->local->is_number);
}

/* Whether it is a number other than NaN. False where that cannot be told from a short look. */
bool expression_is_number(const expression *node) {
    return is_number_within(node, MAX_INFERENCE_DEPTH);
}

void emit_unary(luau_emitter *emitter, const expression *node) {
    if (node->operation == TOKEN_HASH) {
        emit(emitter, "(" HIDDEN "length(");
        emit_expression(emitter, node->left);
        emit(emitter, "))");
    } else {
        emit(emitter, node->operation == TOKEN_NOT ? "not " : "- ");
        emit_expression(emitter, node->left);
    }
}

static void emit_operator_call(luau_emitter *emitter, const char *opening, const expression *node) {
    emit(emitter, opening);
    emit_expression(emitter, node->left);
    emit(emitter, ",");
    emit_expression(emitter, node->right);
    emit(emitter, "))");
}

static bool is_concat(const expression *node) {
    return node->kind == EXPRESSION_BINARY && node->operation == TOKEN_CONCAT;
}

/* The last operand of one call is the rest of the chain. Compiled, they make a single string. */
static void emit_concat_calls(luau_emitter *emitter, const expression *node, unsigned count) {
    unsigned operands = count < MAX_FIXED_OPERANDS ? count : MAX_FIXED_OPERANDS;
    emit(emitter, "(" HIDDEN ".concat");
    emit_number(emitter, operands);
    emit(emitter, "(");
    for (unsigned i = 1; i < operands; i++, node = node->right) {
        emit_expression(emitter, node->left);
        emit(emitter, ",");
    }
    emit_expression(emitter, node);
    emit(emitter, "))");
}

static void emit_concat(luau_emitter *emitter, const expression *node) {
    unsigned count = 1;
    for (const expression *rest = node; is_concat(rest); rest = rest->right) {
        count++;
    }
    if (count <= MAX_NESTED_PARTS) {
        emit_concat_calls(emitter, node, count);
        return;
    }
    text_append_format(emitter->lua, "(" HIDDEN ".concatList(%u,{", count);
    for (; is_concat(node); node = node->right) {
        emit_expression(emitter, node->left);
        emit(emitter, ",");
    }
    emit_expression(emitter, node);
    emit(emitter, "}))");
}

/* `2^31` is how people write a constant, and a power of two is exact on every machine. */
static bool fold_power_of_two(luau_emitter *emitter, const expression *node) {
    const expression *base = node->left;
    const expression *exponent = node->right;
    if (base->kind != EXPRESSION_NUMBER || base->number != 2 ||
        exponent->kind != EXPRESSION_NUMBER || exponent->number > INT16_MAX ||
        exponent->number != floor(exponent->number)) {
        return false;
    }
    emit_number(emitter, ldexp(1, (int)exponent->number));
    return true;
}

void emit_binary(luau_emitter *emitter, const expression *node) {
    if (node->operation == TOKEN_CONCAT) {
        emit_concat(emitter, node);
    } else if (node->operation == TOKEN_DOUBLE_SLASH) {
        emit_operator_call(emitter, "(" HIDDEN "floorDivide(", node);
    } else if (node->operation != TOKEN_CARET) {
        emit_expression(emitter, node->left);
        emit(emitter, " ");
        emit(emitter, luau_token_spelling(node->operation));
        emit(emitter, " ");
        emit_expression(emitter, node->right);
    } else if (!fold_power_of_two(emitter, node)) {
        emit_operator_call(emitter, "(" HIDDEN "power(", node);
    }
}

static bool is_always_true(const expression *node) {
    node = expression_ungrouped(node);
    return node->kind == EXPRESSION_STRING || node->kind == EXPRESSION_INTERPOLATION ||
           node->kind == EXPRESSION_TABLE || node->kind == EXPRESSION_FUNCTION ||
           (node->kind == EXPRESSION_KEYWORD && node->operation == TOKEN_TRUE) ||
           expression_is_number(node);
}

/* `condition and value or rest` is right if the value is true. One that may be false or nil is
 * wrapped, which swaps those two for stand-ins, and the result is unwrapped. */
void emit_if_expression(luau_emitter *emitter, const expression *node) {
    bool wraps = false;
    for (const expression *branch = node->left; branch && !wraps; branch = branch->next) {
        wraps = !is_always_true(branch->right);
    }
    emit(emitter, wraps ? "(" HIDDEN "unwrap(" : "(");
    for (const expression *branch = node->left; branch; branch = branch->next) {
        emit(emitter, "(");
        emit_expression(emitter, branch->left);
        emit(emitter, is_always_true(branch->right) ? ")and(" : ")and " HIDDEN "wrap(");
        emit_expression(emitter, branch->right);
        emit(emitter, ")or ");
    }
    emit_expression(emitter, node->right);
    emit(emitter, wraps ? "))" : ")");
}

static void emit_joined_parts(luau_emitter *emitter, const expression *parts) {
    bool is_value = false;
    emit(emitter, "(");
    for (const expression *part = parts; part; part = part->next, is_value = !is_value) {
        emit(emitter, is_value ? ".." HIDDEN "tostring(" : "");
        emit_expression(emitter, part);
        emit(emitter, is_value ? ").." : "");
    }
    emit(emitter, ")");
}

/* Luau finds all the values before it turns any into text. That shows only if a later one makes a
 * call, which may change an earlier one, so other strings are joined as they go. */
void emit_interpolation(luau_emitter *emitter, const expression *node) {
    unsigned count = 1;
    for (const expression *part = node->right; part->next; part = part->next) {
        count++;
    }
    if (!node->has_late_call && count <= MAX_NESTED_PARTS) {
        emit_joined_parts(emitter, node->right);
    } else if (count / 2 <= MAX_FIXED_OPERANDS) {
        emit(emitter, "(" HIDDEN ".interpolate4(");
        emit_expressions(emitter, node->right);
        for (unsigned values = count / 2; values < MAX_FIXED_OPERANDS; values++) {
            emit(emitter, ",'',''");
        }
        emit(emitter, "))");
    } else {
        text_append_format(emitter->lua, "(" HIDDEN ".interpolateList(%u,{", count);
        emit_expressions(emitter, node->right);
        emit(emitter, "}))");
    }
}
