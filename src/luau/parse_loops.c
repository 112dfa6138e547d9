/* The four loops. */
#include "luau/parser.h"

/* Leaves the loop's variables visible. */
static statement *parse_loop_body(luau_parser *parser, variable *variables, open_loop *loop) {
    open_loop *outer = parser->function->loop;
    parser->function->loop = loop;
    parser_declare(parser, variables);
    statement *body = parse_statements(parser, loop);
    parser->function->loop = outer;
    return body;
}

static statement *parse_do_body(luau_parser *parser, variable *variables,
                                const luau_token *opening) {
    size_t outer_variables = parser->scopes.visible.count;
    parser_expect(parser, TOKEN_DO, "before the loop's body");
    statement *body = parse_loop_body(parser, variables, &(open_loop){0});
    luau_scopes_close(&parser->scopes, outer_variables);
    parser_expect_closing(parser, TOKEN_END, opening);
    return body;
}

statement *parse_while(luau_parser *parser) {
    statement *node = parser_new_statement(parser, STATEMENT_WHILE);
    luau_token opening = parser->token;
    parser_advance(parser);
    node->values = parse_expression(parser);
    node->body = parse_do_body(parser, NULL, &opening);
    return node;
}

/* The condition sees the body's locals, but may not use those that a `continue` jumps over. */
statement *parse_repeat(luau_parser *parser) {
    statement *node = parser_new_statement(parser, STATEMENT_REPEAT);
    luau_token opening = parser->token;
    size_t outer_variables = parser->scopes.visible.count;
    open_loop loop = {0};
    parser_advance(parser);
    node->body = parse_loop_body(parser, NULL, &loop);
    if (loop.first_continue != 0) {
        for (size_t i = loop.variables_before_continue; i < parser->scopes.visible.count; i++) {
            parser->scopes.visible.items[i]->skipped_by = loop.first_continue;
        }
    }
    parser_expect_closing(parser, TOKEN_UNTIL, &opening);
    node->values = parse_expression(parser);
    luau_scopes_close(&parser->scopes, outer_variables);
    return node;
}

static expression *parse_range(luau_parser *parser) {
    expression *start = parse_expression(parser);
    parser_expect(parser, TOKEN_COMMA, "and the loop's last value");
    expression *limit = parse_expression(parser);
    start->next = limit;
    if (parser_accept(parser, TOKEN_COMMA)) {
        limit->next = parse_expression(parser);
    }
    return start;
}

statement *parse_for(luau_parser *parser) {
    statement *node = parser_new_statement(parser, STATEMENT_GENERIC_FOR);
    luau_token opening = parser->token;
    parser_advance(parser);
    variable *variables = parse_bindings(parser);
    node->variables = variables;
    if (!variables->next && parser_accept(parser, TOKEN_ASSIGN)) {
        node->kind = STATEMENT_NUMERIC_FOR;
        node->values = parse_range(parser);
        variables->is_number = true;
    } else {
        parser_expect(parser, TOKEN_IN,
                      variables->next ? "after the loop's variables"
                                      : "or '=' after the loop's variable");
        node->values = parse_expressions(parser);
    }
    node->body = parse_do_body(parser, variables, &opening);
    return node;
}
