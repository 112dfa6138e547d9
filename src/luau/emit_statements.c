/* Statements and function bodies. */
#include "luau/emitter.h"

static void emit_block(luau_emitter *emitter, const statement *list) {
    for (const statement *node = list; node; node = node->next) {
        emit_statement(emitter, node);
    }
}

static void emit_names(luau_emitter *emitter, const variable *list) {
    for (const variable *local = list; local; local = local->next) {
        emit_text(emitter, local->name);
        if (local->next) {
            emit(emitter, ",");
        }
    }
}

static unsigned count_names(const variable *list) {
    unsigned count = 0;
    for (; list; list = list->next) {
        count++;
    }
    return count;
}

void emit_function(luau_emitter *emitter, const function_body *function) {
    emit(emitter, "(");
    emit_names(emitter, function->parameters);
    if (function->is_variadic) {
        emit(emitter, function->parameters ? ",..." : "...");
    }
    emit(emitter, ")");
    emit_budget_check(emitter);
    emitter->open_bodies++;
    emit_block(emitter, function->body);
    emitter->open_bodies--;
    emit_reach_line(emitter, function->end_line);
    emit(emitter, "end");
}

/* Lua's goto may not jump into the scope of a local, so all that a `continue` may skip gets a
 * block of its own. What comes before stays in sight of `until`. */
static void emit_loop_body(luau_emitter *emitter, const statement *list) {
    bool has_continue = false;
    emit_budget_check(emitter);
    for (const statement *node = list; node; node = node->next) {
        if (node->has_first_continue) {
            has_continue = true;
            emit(emitter, "do ");
        }
        emit_statement(emitter, node);
    }
    if (has_continue) {
        emit(emitter, "end ::" HIDDEN "continue:: ");
    }
}

static void emit_do_loop(luau_emitter *emitter, const statement *node, const char *opening,
                         const char *closing) {
    emitter->open_bodies++;
    emit(emitter, node->kind == STATEMENT_WHILE ? "while" : "for ");
    emit_names(emitter, node->variables);
    emit(emitter, opening);
    if (node->kind == STATEMENT_GENERIC_FOR) {
        emit_expressions(emitter, node->values);
    } else {
        emit_values(emitter, node->values, 1);
    }
    emit(emitter, closing);
    emit_loop_body(emitter, node->body);
    emit(emitter, "end");
    emitter->open_bodies--;
}

static void emit_repeat(luau_emitter *emitter, const statement *node) {
    emitter->open_bodies++;
    emit(emitter, "repeat");
    emit_loop_body(emitter, node->body);
    emit(emitter, "until ");
    emit_expression(emitter, node->values);
    emitter->open_bodies--;
}

static void emit_if(luau_emitter *emitter, const statement *node) {
    const statement *branch = node;
    for (; branch && branch->kind == STATEMENT_IF; branch = branch->otherwise) {
        emit(emitter, branch == node ? "if " : "elseif ");
        emit_expression(emitter, branch->values);
        emit(emitter, " then ");
        emit_block(emitter, branch->body);
    }
    if (branch) {
        emit(emitter, "else ");
        emit_block(emitter, branch->body);
    }
    emit(emitter, "end");
}

static void emit_local(luau_emitter *emitter, const statement *node) {
    emit(emitter, node->kind == STATEMENT_LOCAL_FUNCTION ? "local function " : "local ");
    emit_names(emitter, node->variables);
    if (node->kind == STATEMENT_LOCAL_FUNCTION) {
        emit_function(emitter, node->values->function);
    } else if (node->values) {
        emit(emitter, "=");
        emit_values(emitter, node->values, count_names(node->variables));
    }
    /* Every assignment has been seen by now, and no use has been written yet. */
    for (variable *local = node->variables; local; local = local->next) {
        local->is_number = local->is_number && expression_is_number(local->initial);
        if (emitter->shares_top_level && local->is_shareable) {
            emit(emitter, ";");
            emit_variable(emitter, local);
            emit(emitter, "=");
            emit_text(emitter, local->name);
        }
    }
}

/* Luau has no tail calls, and LuaJIT would drop the caller from the traceback of one. */
static void emit_return(luau_emitter *emitter, const expression *values) {
    bool is_call = values && !values->next && values->kind == EXPRESSION_CALL;
    emit(emitter, is_call ? "return " HIDDEN "results(" : "return ");
    emit_expressions(emitter, values);
    emit(emitter, is_call ? ")" : "");
}

void emit_statement(luau_emitter *emitter, const statement *node) {
    emit_reach_line(emitter, node->line);
    switch (node->kind) {
    case STATEMENT_CALL:
        emit_expression(emitter, node->values);
        break;
    case STATEMENT_LOCAL:
    case STATEMENT_LOCAL_FUNCTION:
        emit_local(emitter, node);
        break;
    case STATEMENT_FUNCTION:
        emit(emitter, "function ");
        emit_expression(emitter, node->targets);
        emit_function(emitter, node->values->function);
        break;
    case STATEMENT_ASSIGN:
        emit_assignment(emitter, node);
        break;
    case STATEMENT_COMPOUND:
        emit_compound_assignment(emitter, node);
        break;
    case STATEMENT_DO:
        emit(emitter, "do ");
        emit_block(emitter, node->body);
        emit(emitter, "end");
        break;
    case STATEMENT_IF:
        emit_if(emitter, node);
        break;
    case STATEMENT_WHILE:
        emit_do_loop(emitter, node, " ", " do");
        break;
    case STATEMENT_REPEAT:
        emit_repeat(emitter, node);
        break;
    case STATEMENT_NUMERIC_FOR:
        emit_do_loop(emitter, node, "=", " do");
        break;
    case STATEMENT_GENERIC_FOR:
        emit_do_loop(emitter, node, " in " HIDDEN "iterate(", ") do");
        break;
    case STATEMENT_RETURN:
        emit_return(emitter, node->values);
        break;
    case STATEMENT_BREAK:
        emit(emitter, "break");
        break;
    case STATEMENT_CONTINUE:
        emit(emitter, "goto " HIDDEN "continue");
        break;
    }
    emit(emitter, ";");
}
