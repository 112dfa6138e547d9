/* Blocks, and every statement but the loops. A rule returns NULL for one that is only a type. */
#include "base/text_compare.h"
#include "luau/parser.h"

static statement *parse_do(luau_parser *parser) {
    statement *node = parser_new_statement(parser, STATEMENT_DO);
    luau_token opening = parser->token;
    parser_advance(parser);
    node->body = parse_block(parser);
    parser_expect_closing(parser, TOKEN_END, &opening);
    return node;
}

static statement *parse_if(luau_parser *parser) {
    luau_token opening = parser->token;
    statement *first = NULL;
    statement **link = &first;
    do {
        statement *branch = parser_new_statement(parser, STATEMENT_IF);
        parser_advance(parser);
        branch->values = parse_expression(parser);
        parser_expect(parser, TOKEN_THEN,
                      parser_at(parser, TOKEN_ASSIGN) ? "or the comparison '=='"
                                                      : "after the condition");
        branch->body = parse_block(parser);
        *link = branch;
        link = &branch->otherwise;
    } while (parser_at(parser, TOKEN_ELSEIF));
    if (parser_at(parser, TOKEN_ELSE)) {
        statement *branch = parser_new_statement(parser, STATEMENT_DO);
        parser_advance(parser);
        branch->body = parse_block(parser);
        *link = branch;
    }
    parser_expect_closing(parser, TOKEN_END, &opening);
    return first;
}

static statement *parse_function_statement(luau_parser *parser) {
    statement *node = parser_new_statement(parser, STATEMENT_FUNCTION);
    luau_token opening = parser->token;
    parser_advance(parser);
    expression *name = parse_name_use(parser);
    for (size_t length = 1; parser_at(parser, TOKEN_DOT); length++) {
        parser_check_chain(parser, length);
        name = parse_member(parser, name);
    }
    bool is_method = parser_at(parser, TOKEN_COLON);
    if (is_method) {
        name = parse_member(parser, name);
    } else {
        parser_check_target(parser, name, false);
    }
    node->targets = name;
    node->values = parse_function(parser, &opening, is_method);
    return node;
}

static statement *parse_local_function(luau_parser *parser, bool is_const) {
    statement *node = parser_new_statement(parser, STATEMENT_LOCAL_FUNCTION);
    luau_token opening = parser->token;
    parser_expect(parser, TOKEN_FUNCTION, "after the attribute");
    variable *name = parser_new_variable(parser, parser_expect_name(parser, "the function's name"));
    name->is_const = is_const;
    parser_declare(parser, name);
    node->variables = name;
    node->values = parse_function(parser, &opening, false);
    return node;
}

static void initialise_locals(luau_parser *parser, const statement *node, bool is_const) {
    const expression *value = node->values;
    bool has_rest = false;
    for (variable *local = node->variables; local && !parser->source->failed; local = local->next) {
        local->is_const = is_const;
        if (value) {
            /* Until an assignment or the emitter finds otherwise. At the top level, uses are
             * written out before all the assignments have been seen. */
            local->is_number = is_const || !parser_at_top_level(parser);
            local->initial = value;
            has_rest = value->kind == EXPRESSION_CALL || value->kind == EXPRESSION_VARARGS;
            value = value->next;
        } else if (is_const && !has_rest) {
            luau_source_fail(parser->source, local->name.data, "give a value to the const '%.*s'",
                             (int)local->name.length, local->name.data);
        }
    }
}

/* After `local` or `const`. */
static statement *parse_declaration(luau_parser *parser, bool is_const) {
    if (parser_at(parser, TOKEN_FUNCTION)) {
        return parse_local_function(parser, is_const);
    }
    statement *node = parser_new_statement(parser, STATEMENT_LOCAL);
    variable *variables = parse_bindings(parser);
    node->variables = variables;
    if (parser_accept(parser, TOKEN_ASSIGN)) {
        node->values = parse_expressions(parser);
    }
    initialise_locals(parser, node, is_const);
    parser_declare(parser, variables);
    return node;
}

static statement *parse_local(luau_parser *parser) {
    parser_advance(parser);
    return parse_declaration(parser, false);
}

static statement *parse_attributed_function(luau_parser *parser) {
    parse_attributes(parser);
    bool is_const = parser_at_word(parser, "const");
    if (parser_at(parser, TOKEN_FUNCTION)) {
        return parse_function_statement(parser);
    }
    if (is_const || parser_at(parser, TOKEN_LOCAL)) {
        parser_advance(parser);
    }
    return parse_local_function(parser, is_const);
}

static bool at_block_end(const luau_parser *parser) {
    token_kind kind = parser->token.kind;
    return kind == TOKEN_END || kind == TOKEN_ELSE || kind == TOKEN_ELSEIF || kind == TOKEN_UNTIL ||
           kind == TOKEN_END_OF_FILE || parser->source->failed;
}

static statement *parse_return(luau_parser *parser) {
    statement *node = parser_new_statement(parser, STATEMENT_RETURN);
    parser_advance(parser);
    if (!at_block_end(parser) && !parser_at(parser, TOKEN_SEMICOLON)) {
        node->values = parse_expressions(parser);
    }
    return node;
}

static statement *new_jump(luau_parser *parser, statement_kind kind, const luau_token *word) {
    statement *node = parser_new_statement(parser, kind);
    node->line = word->line;
    open_loop *loop = parser->function->loop;
    if (!loop) {
        luau_source_fail(parser->source, word->text.data, "'%.*s' must be inside a loop",
                         (int)word->text.length, word->text.data);
    } else if (kind == STATEMENT_CONTINUE && loop->first_continue == 0) {
        loop->first_continue = word->line;
    }
    return node;
}

static statement *parse_break(luau_parser *parser) {
    statement *node = new_jump(parser, STATEMENT_BREAK, &parser->token);
    parser_advance(parser);
    return node;
}

static void parse_assignment(luau_parser *parser, statement *node, expression *first) {
    node->kind = STATEMENT_ASSIGN;
    node->targets = first;
    parser_check_target(parser, first, false);
    for (expression *last = first; parser_accept(parser, TOKEN_COMMA); last = last->next) {
        last->next = parse_suffixed_expression(parser);
        parser_check_target(parser, last->next, false);
    }
    parser_expect(parser, TOKEN_ASSIGN, "after the assignment's targets");
    node->values = parse_expressions(parser);
}

static void parse_compound_assignment(luau_parser *parser, statement *node, expression *target) {
    node->kind = STATEMENT_COMPOUND;
    node->targets = target;
    node->operation = parser->token.operation;
    parser_advance(parser);
    node->values = parse_expression(parser);
    bool keeps_number = node->operation != TOKEN_CONCAT && node->operation != TOKEN_CARET &&
                        node->values->kind == EXPRESSION_NUMBER && node->values->number != 0;
    parser_check_target(parser, target, keeps_number);
}

static void parse_export(luau_parser *parser) {
    if (parser_at_word(parser, "type")) {
        parser_advance(parser);
        parse_type_declaration(parser);
    } else {
        parser_fail_expected(parser, "'type' after 'export' (a module returns its values)");
    }
}

/* A word is a keyword only where it cannot start an assignment or a call. */
static statement *parse_after_word(luau_parser *parser, const luau_token *word) {
    if (text_is(word->text, "continue")) {
        return new_jump(parser, STATEMENT_CONTINUE, word);
    }
    if (text_is(word->text, "const")) {
        return parse_declaration(parser, true);
    }
    if (text_is(word->text, "type")) {
        parse_type_declaration(parser);
    } else if (text_is(word->text, "export")) {
        parse_export(parser);
    } else if (text_is(word->text, "goto")) {
        luau_source_fail(parser->source, word->text.data,
                         "Luau has no 'goto'; use 'continue' or 'break'");
    } else {
        luau_source_fail(parser->source, word->text.data,
                         "expected an assignment or a call, found only the name '%.*s'",
                         (int)word->text.length, word->text.data);
    }
    return NULL;
}

static statement *parse_expression_statement(luau_parser *parser) {
    statement *node = parser_new_statement(parser, STATEMENT_CALL);
    luau_token first = parser->token;
    expression *left = parse_suffixed_expression(parser);
    if (parser_at(parser, TOKEN_ASSIGN) || parser_at(parser, TOKEN_COMMA)) {
        parse_assignment(parser, node, left);
    } else if (parser_at(parser, TOKEN_COMPOUND_ASSIGN)) {
        parse_compound_assignment(parser, node, left);
    } else if (left->kind == EXPRESSION_CALL) {
        node->values = left;
    } else if (left->kind == EXPRESSION_GLOBAL || left->kind == EXPRESSION_LOCAL) {
        return parse_after_word(parser, &first);
    } else {
        luau_source_fail(parser->source, first.text.data,
                         "expected an assignment or a call, found only an expression");
    }
    return node;
}

static statement *parse_statement(luau_parser *parser) {
    static statement *(*const rules[TOKEN_KIND_COUNT])(luau_parser *) = {
        [TOKEN_NAME] = parse_expression_statement,
        [TOKEN_OPEN_PAREN] = parse_expression_statement,
        [TOKEN_LOCAL] = parse_local,
        [TOKEN_FUNCTION] = parse_function_statement,
        [TOKEN_AT] = parse_attributed_function,
        [TOKEN_DO] = parse_do,
        [TOKEN_IF] = parse_if,
        [TOKEN_WHILE] = parse_while,
        [TOKEN_REPEAT] = parse_repeat,
        [TOKEN_FOR] = parse_for,
        [TOKEN_RETURN] = parse_return,
        [TOKEN_BREAK] = parse_break,
    };
    if (!rules[parser->token.kind]) {
        parser_fail_expected(parser, "a statement");
        return NULL;
    }
    statement *node = rules[parser->token.kind](parser);
    parser_accept(parser, TOKEN_SEMICOLON);
    if (node && !at_block_end(parser) &&
        (node->kind == STATEMENT_RETURN || node->kind == STATEMENT_BREAK ||
         node->kind == STATEMENT_CONTINUE)) {
        parser_fail_expected(parser, "the block to end after 'return', 'break' or 'continue'");
    }
    return node;
}

/* `loop` is the loop whose body this is, or NULL. */
statement *parse_statements(luau_parser *parser, open_loop *loop) {
    statement *first = NULL;
    statement **link = &first;
    parser_enter(parser);
    while (!at_block_end(parser)) {
        bool awaits_continue = loop && loop->first_continue == 0;
        if (awaits_continue) {
            loop->variables_before_continue = parser->scopes.visible.count;
        }
        statement *node = parse_statement(parser);
        if (node) {
            node->has_first_continue = awaits_continue && loop->first_continue != 0;
            *link = node;
            link = &node->next;
        }
    }
    parser_leave(parser);
    return first;
}

statement *luau_parse_next(luau_parser *parser) {
    statement *node = NULL;
    while (!node && !at_block_end(parser)) {
        luau_arena_reset(&parser->nodes);
        node = parse_statement(parser);
    }
    if (!node && !parser_at(parser, TOKEN_END_OF_FILE)) {
        parser_fail_expected(parser, "a statement, as no block is open");
    }
    return parser->source->failed ? NULL : node;
}

statement *parse_block(luau_parser *parser) {
    size_t outer_variables = parser->scopes.visible.count;
    statement *first = parse_statements(parser, NULL);
    luau_scopes_close(&parser->scopes, outer_variables);
    return first;
}
