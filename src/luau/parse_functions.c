/* Functions: their attributes, parameters and bodies. */
#include "base/text_compare.h"
#include "luau/parser.h"

#include <string.h>

static void parse_attribute_name(luau_parser *parser) {
    instar_text name = parser_expect_name(parser, "an attribute's name");
    if (!text_is(name, "native") && !text_is(name, "checked") && !text_is(name, "deprecated")) {
        luau_source_fail(parser->source, name.data,
                         "the attributes are @native, @checked and @deprecated; there is no @%.*s",
                         (int)name.length, name.data);
    }
}

/* An attribute changes nothing at run time, so none is kept. */
void parse_attributes(luau_parser *parser) {
    while (parser_accept(parser, TOKEN_AT)) {
        luau_token opening = parser->token;
        if (!parser_accept(parser, TOKEN_OPEN_BRACKET)) {
            parse_attribute_name(parser);
            continue;
        }
        do {
            parse_attribute_name(parser);
            if (parser_at_arguments(parser)) {
                parse_arguments(parser);
            }
        } while (parser_accept(parser, TOKEN_COMMA));
        parser_expect_closing(parser, TOKEN_CLOSE_BRACKET, &opening);
    }
}

static void parse_parameters(luau_parser *parser, function_body *function) {
    luau_token opening = parser->token;
    parser_expect(parser, TOKEN_OPEN_PAREN, "before the function's parameters");
    variable **link = &function->parameters;
    bool has_more = !parser_at(parser, TOKEN_CLOSE_PAREN);
    while (has_more && !parser_at(parser, TOKEN_ELLIPSIS)) {
        *link = parse_binding(parser);
        link = &(*link)->next;
        has_more = parser_accept(parser, TOKEN_COMMA);
    }
    function->is_variadic = has_more && parser_accept(parser, TOKEN_ELLIPSIS);
    if (function->is_variadic && parser_accept(parser, TOKEN_COLON)) {
        parse_type_or_pack(parser);
    }
    parser_expect_closing(parser, TOKEN_CLOSE_PAREN, &opening);
}

/* Starts after the function's name, if it has one. */
expression *parse_function(luau_parser *parser, const luau_token *opening, bool is_method) {
    expression *node = parser_new_expression(parser, EXPRESSION_FUNCTION);
    function_body *function =
        parser_allocate(parser, &parser->nodes, sizeof *function, &parser->spare_function);
    node->function = function;
    node->first_line = opening->line;

    size_t outer_variables = parser->scopes.visible.count;
    open_function open = {.outer = parser->function, .number = ++parser->function_count};
    parser->function = &open;
    parse_generic_parameters(parser);
    parse_parameters(parser, function);
    open.is_variadic = function->is_variadic;
    if (is_method) {
        parser_declare(parser, parser_new_variable(parser, (instar_text){"self", strlen("self")}));
    }
    parser_declare(parser, function->parameters);
    if (parser_accept(parser, TOKEN_COLON)) {
        parse_type_or_pack(parser);
    }
    function->body = parse_block(parser);
    function->end_line = parser->token.line;
    parser_expect_closing(parser, TOKEN_END, opening);
    parser->function = open.outer;
    luau_scopes_close(&parser->scopes, outer_variables);
    return node;
}
