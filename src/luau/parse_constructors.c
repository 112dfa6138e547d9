/* Expressions that write a value out: numbers, strings and tables. */
#include "luau/literals.h"
#include "luau/parser.h"

expression *parse_number(luau_parser *parser) {
    expression *node = parser_new_expression(parser, EXPRESSION_NUMBER);
    char *room = parser_allocate(parser, &parser->nodes, parser->token.text.length, NULL);
    if (room) {
        node->number = luau_read_number(parser->source, &parser->token, room);
    }
    parser_advance(parser);
    return node;
}

expression *parse_string(luau_parser *parser) {
    expression *node = parser_new_expression(parser, EXPRESSION_STRING);
    char *room = parser_allocate(parser, &parser->nodes, parser->token.text.length, NULL);
    if (room && !parser->source->failed) {
        node->text = luau_read_string(parser->source, &parser->token, room);
    }
    parser_advance(parser);
    return node;
}

expression *parse_interpolation(luau_parser *parser) {
    expression *node = parser_new_expression(parser, EXPRESSION_INTERPOLATION);
    expression **link = &node->right;
    while (parser_at(parser, TOKEN_TEXT_OPEN)) {
        uint32_t calls_before = parser->call_count;
        expression *text = parse_string(parser);
        expression *value = parse_expression(parser);
        node->has_late_call |= link != &node->right && parser->call_count != calls_before;
        *link = text;
        text->next = value;
        link = &value->next;
        if (parser_at(parser, TOKEN_CLOSE_BRACE)) {
            luau_lexer_resume_text(&parser->lexer, &parser->token);
        } else {
            parser_fail_expected(parser, "'}' after the value in the interpolated string");
        }
    }
    *link = parse_string(parser);
    return node;
}

static expression *parse_table_item(luau_parser *parser) {
    luau_token first = parser->token;
    bool is_named = first.kind == TOKEN_NAME && parser_peek(parser) == TOKEN_ASSIGN;
    if (!is_named && first.kind != TOKEN_OPEN_BRACKET) {
        return parse_expression(parser);
    }
    expression *pair = parser_new_expression(parser, EXPRESSION_PAIR);
    if (is_named) {
        pair->left = parser_new_expression(parser, EXPRESSION_STRING);
        pair->left->text = parser_expect_name(parser, "a key");
    } else {
        parser_advance(parser);
        pair->left = parse_expression(parser);
        parser_expect_closing(parser, TOKEN_CLOSE_BRACKET, &first);
    }
    parser_expect(parser, TOKEN_ASSIGN, "after the key");
    pair->right = parse_expression(parser);
    return pair;
}

expression *parse_table(luau_parser *parser) {
    expression *node = parser_new_expression(parser, EXPRESSION_TABLE);
    luau_token opening = parser->token;
    parser_advance(parser);
    for (expression **link = &node->right; !parser_at(parser, TOKEN_CLOSE_BRACE);) {
        *link = parse_table_item(parser);
        link = &(*link)->next;
        if (!parser_accept(parser, TOKEN_COMMA) && !parser_accept(parser, TOKEN_SEMICOLON)) {
            break;
        }
    }
    if (parser_at(parser, TOKEN_NAME) && parser_peek(parser) == TOKEN_ASSIGN) {
        parser_fail_expected(parser, "',' between the table's entries, or '}' to close it");
    }
    parser_expect_closing(parser, TOKEN_CLOSE_BRACE, &opening);
    return node;
}
