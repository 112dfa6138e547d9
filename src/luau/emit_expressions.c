/* Expressions other than operators. */
#include "base/text_compare.h"
#include "luau/emitter.h"

/* Debian 12's LuaJIT compiles a `...` that is cut to a fixed number of values from the wrong slots.
 * It gets `select` right, and compiles that to a load as well. */
static void emit_vararg(luau_emitter *emitter, unsigned position) {
    emit(emitter, "(" HIDDEN ".select(");
    emit_number(emitter, position);
    emit(emitter, ",...))");
}

/* The last item of an open list gives all its values. */
static void emit_item(luau_emitter *emitter, const expression *node) {
    if (node->kind == EXPRESSION_VARARGS && !node->next) {
        emit(emitter, "...");
    } else {
        emit_expression(emitter, node);
    }
}

void emit_expressions(luau_emitter *emitter, const expression *list) {
    for (const expression *node = list; node; node = node->next) {
        emit_item(emitter, node);
        if (node->next) {
            emit(emitter, ",");
        }
    }
}

void emit_values(luau_emitter *emitter, const expression *list, unsigned wanted) {
    unsigned count = 1;
    for (; list->next; list = list->next, count++) {
        emit_expression(emitter, list);
        emit(emitter, ",");
    }
    emit_expression(emitter, list);
    for (unsigned position = 2; list->kind == EXPRESSION_VARARGS && count < wanted; count++) {
        emit(emitter, ",");
        emit_vararg(emitter, position++);
    }
}

/* Equal vectors are one key in Luau, so a key that might be a vector is looked at first. So is one
 * that might be NaN. */
void emit_key(luau_emitter *emitter, const expression *key) {
    expression_kind kind = expression_ungrouped(key)->kind;
    if (kind == EXPRESSION_STRING || kind == EXPRESSION_INTERPOLATION ||
        expression_is_number(key)) {
        emit_expression(emitter, key);
    } else {
        emit(emitter, HIDDEN "key(");
        emit_expression(emitter, key);
        emit(emitter, ")");
    }
}

static bool is_named(const expression *node, expression_kind kind, const char *name) {
    return node->kind == kind &&
           text_is(kind == EXPRESSION_LOCAL ? node->local->name : node->text, name);
}

/* The table written as the second argument of `Component.define`, or NULL. */
static const expression *find_written_fields(const expression *call) {
    const expression *callee = call->left;
    if (!is_named(callee, EXPRESSION_FIELD, "define") || !call->right || !call->right->next) {
        return NULL;
    }
    const expression *library = expression_ungrouped(callee->left);
    const expression *fields = expression_ungrouped(call->right->next);
    bool is_component = is_named(library, EXPRESSION_GLOBAL, "Component") ||
                        is_named(library, EXPRESSION_LOCAL, "Component");
    return is_component && fields->kind == EXPRESSION_TABLE ? fields : NULL;
}

/* A table forgets the order of its keys, and those whose value is nil. */
static void emit_written_fields(luau_emitter *emitter, const expression *table) {
    emit(emitter, "(" HIDDEN ".noteFields({");
    for (const expression *item = table->right; item; item = item->next) {
        if (item->kind == EXPRESSION_PAIR && item->left->kind == EXPRESSION_STRING) {
            emit_string(emitter, item->left->text);
            emit(emitter, ",");
        }
    }
    emit(emitter, "},");
    emit_expression(emitter, table);
    emit(emitter, "))");
}

/* Debian 12's LuaJIT crashes on `select(f(), ...)` if a trace starts between the two calls. Passing
 * the index through a Lua function puts it in the trace. `select` may go by any name. */
static bool may_be_computed_index(const expression *call, const expression *argument) {
    const expression *rest = argument->next;
    expression_kind kind = expression_ungrouped(argument)->kind;
    return argument == call->right && rest && rest->kind == EXPRESSION_VARARGS && !rest->next &&
           kind != EXPRESSION_LOCAL && kind != EXPRESSION_NUMBER && kind != EXPRESSION_STRING;
}

/* LuaJIT refuses a line break before the parenthesis, and gives the call that parenthesis's line.
 */
static void emit_call(luau_emitter *emitter, const expression *call) {
    const expression *fields = find_written_fields(call);
    emit_expression(emitter, call->left);
    emit(emitter, "(");
    for (const expression *argument = call->right; argument; argument = argument->next) {
        if (fields && argument == call->right->next) {
            emit_written_fields(emitter, fields);
        } else if (may_be_computed_index(call, argument)) {
            emit(emitter, HIDDEN "results((");
            emit_expression(emitter, argument);
            emit(emitter, "))");
        } else {
            emit_item(emitter, argument);
        }
        if (argument->next) {
            emit(emitter, ",");
        }
    }
    emit_reach_line(emitter, call->last_line);
    emit(emitter, ")");
}

static void emit_member(luau_emitter *emitter, const expression *node) {
    emit_expression(emitter, node->left);
    emit(emitter, node->kind == EXPRESSION_METHOD ? ":" : ".");
    emit_reach_line(emitter, node->last_line);
    emit_text(emitter, node->text);
}

static void emit_index(luau_emitter *emitter, const expression *node) {
    emit_expression(emitter, node->left);
    emit(emitter, "[");
    emit_key(emitter, node->right);
    emit(emitter, "]");
}

/* Whether the item stands for exactly one value. A call of `find` does, nil included. */
static bool is_one_value(const expression *item) {
    bool may_spread =
        item->kind == EXPRESSION_VARARGS ||
        (item->kind == EXPRESSION_CALL && !is_named(item->left, EXPRESSION_FIELD, "find"));
    return item->kind != EXPRESSION_PAIR && (item->next || !may_spread);
}

/* A list forgets a nil at its end, which in `requires = { Shap }` is a misspelt class. */
static void emit_pair_value(luau_emitter *emitter, const expression *pair) {
    if (!is_named(pair->left, EXPRESSION_STRING, "requires") ||
        pair->right->kind != EXPRESSION_TABLE) {
        emit_expression(emitter, pair->right);
        return;
    }
    emit(emitter, "(" HIDDEN ".noteLength(\"");
    for (const expression *item = pair->right->right; item; item = item->next) {
        emit(emitter, is_one_value(item) ? "." : "");
    }
    emit(emitter, "\",");
    emit_expression(emitter, pair->right);
    emit(emitter, "))");
}

static void emit_pair(luau_emitter *emitter, const expression *pair) {
    emit(emitter, "[");
    emit_key(emitter, pair->left);
    emit(emitter, "]=");
    emit_pair_value(emitter, pair);
}

/* src/script/lua/jit_faults.lua says why a table's origin is hidden. */
static void emit_table(luau_emitter *emitter, const expression *table) {
    bool may_be_compiled = emitter->open_bodies > 0;
    emit(emitter, may_be_compiled ? "(" HIDDEN ".hideOrigin{" : "{");
    emit_expressions(emitter, table->right);
    emit(emitter, may_be_compiled ? "})" : "}");
}

static void emit_by_kind(luau_emitter *emitter, const expression *node) {
    switch (node->kind) {
    case EXPRESSION_KEYWORD:
        emit(emitter, luau_token_spelling(node->operation));
        break;
    case EXPRESSION_VARARGS:
        emit_vararg(emitter, 1);
        break;
    case EXPRESSION_NUMBER:
        emit_number(emitter, node->number);
        break;
    case EXPRESSION_STRING:
        emit_string(emitter, node->text);
        break;
    case EXPRESSION_GLOBAL:
        emit_text(emitter, node->text);
        break;
    case EXPRESSION_LOCAL:
        emit_variable(emitter, node->local);
        break;
    case EXPRESSION_FUNCTION:
        emit(emitter, "function");
        emit_function(emitter, node->function);
        break;
    case EXPRESSION_GROUP:
        emit(emitter, "(");
        emit_expression(emitter, node->left);
        emit(emitter, ")");
        break;
    case EXPRESSION_FIELD:
    case EXPRESSION_METHOD:
        emit_member(emitter, node);
        break;
    case EXPRESSION_INDEX:
        emit_index(emitter, node);
        break;
    case EXPRESSION_CALL:
        emit_call(emitter, node);
        break;
    case EXPRESSION_UNARY:
        emit_unary(emitter, node);
        break;
    case EXPRESSION_BINARY:
        emit_binary(emitter, node);
        break;
    case EXPRESSION_TABLE:
        emit_table(emitter, node);
        break;
    case EXPRESSION_PAIR:
        emit_pair(emitter, node);
        break;
    case EXPRESSION_IF:
        emit_if_expression(emitter, node);
        break;
    case EXPRESSION_INTERPOLATION:
        emit_interpolation(emitter, node);
        break;
    case EXPRESSION_HELD_TARGET:
        emit_held_target(emitter, node->left, 0);
        break;
    }
}

void emit_expression(luau_emitter *emitter, const expression *node) {
    /* Chains inside chains can be deeper than the parser allows any one of them to be. */
    if (emitter->depth > LUAU_MAX_CHAIN + LUAU_MAX_NESTING) {
        luau_source_fail_long_chain(emitter->source, node->place);
        return;
    }
    emit_reach_line(emitter, node->first_line);
    emitter->depth++;
    emit_by_kind(emitter, node);
    emitter->depth--;
}
