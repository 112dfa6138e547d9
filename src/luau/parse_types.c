/* Type syntax. It is read only to find where it ends: checking types is the editor's work. */
#include "luau/parser.h"

/* `local list: List<T>= {}` has no token for its closing bracket. */
static void expect_closing_angle(luau_parser *parser, const luau_token *opening) {
    if (parser_at(parser, TOKEN_GREATER_EQUAL)) {
        parser->token.kind = TOKEN_ASSIGN;
        parser->token.text = (instar_text){parser->token.text.data + 1, 1};
    } else {
        parser_expect_closing(parser, TOKEN_GREATER, opening);
    }
}

static bool at_name_before(const luau_parser *parser, token_kind kind) {
    return parser_at(parser, TOKEN_NAME) && parser_peek(parser) == kind;
}

static void parse_type_arguments(luau_parser *parser) {
    luau_token opening = parser->token;
    parser_advance(parser);
    if (!parser_at(parser, TOKEN_GREATER)) {
        do {
            parse_type_or_pack(parser);
        } while (parser_accept(parser, TOKEN_COMMA));
    }
    expect_closing_angle(parser, &opening);
}

void parse_type_instantiation(luau_parser *parser) {
    if (parser_at(parser, TOKEN_LESS) && parser_peek(parser) == TOKEN_LESS) {
        luau_token opening = parser->token;
        parser_advance(parser);
        parse_type_arguments(parser);
        parser_expect_closing(parser, TOKEN_GREATER, &opening);
    }
}

void parse_generic_parameters(luau_parser *parser) {
    luau_token opening = parser->token;
    if (!parser_accept(parser, TOKEN_LESS)) {
        return;
    }
    do {
        parser_expect_name(parser, "a type parameter's name");
        parser_accept(parser, TOKEN_ELLIPSIS);
        if (parser_accept(parser, TOKEN_ASSIGN)) {
            parse_type_or_pack(parser);
        }
    } while (parser_accept(parser, TOKEN_COMMA));
    expect_closing_angle(parser, &opening);
}

static void parse_named_type(luau_parser *parser) {
    bool is_typeof = parser_at_word(parser, "typeof");
    parser_advance(parser);
    luau_token opening = parser->token;
    if (is_typeof && parser_accept(parser, TOKEN_OPEN_PAREN)) {
        parse_expression(parser);
        parser_expect_closing(parser, TOKEN_CLOSE_PAREN, &opening);
        return;
    }
    if (parser_accept(parser, TOKEN_DOT)) {
        parser_expect_name(parser, "a type's name");
    }
    if (parser_at(parser, TOKEN_LESS)) {
        parse_type_arguments(parser);
    }
}

/* `read` and `write` may also be the name of a property or of a type. */
static void skip_access(luau_parser *parser) {
    if (parser_at_word(parser, "read") || parser_at_word(parser, "write")) {
        token_kind next = parser_peek(parser);
        if (next == TOKEN_NAME || next == TOKEN_OPEN_BRACKET || next == TOKEN_OPEN_BRACE ||
            next == TOKEN_OPEN_PAREN || next == TOKEN_STRING) {
            parser_advance(parser);
        }
    }
}

static void parse_table_type(luau_parser *parser) {
    luau_token opening = parser->token;
    parser_advance(parser);
    for (bool is_first = true; !parser_at(parser, TOKEN_CLOSE_BRACE); is_first = false) {
        skip_access(parser);
        luau_token bracket = parser->token;
        if (parser_accept(parser, TOKEN_OPEN_BRACKET)) {
            parse_type(parser);
            parser_expect_closing(parser, TOKEN_CLOSE_BRACKET, &bracket);
        } else if (is_first && !at_name_before(parser, TOKEN_COLON)) {
            parse_type(parser); /* an array's element */
            break;
        } else {
            parser_expect_name(parser, "a property's name");
        }
        parser_expect(parser, TOKEN_COLON, "before the property's type");
        parse_type(parser);
        if (!parser_accept(parser, TOKEN_COMMA) && !parser_accept(parser, TOKEN_SEMICOLON)) {
            break;
        }
    }
    parser_expect_closing(parser, TOKEN_CLOSE_BRACE, &opening);
}

/* `...T` or `T...` */
static bool accept_open_pack(luau_parser *parser) {
    if (parser_accept(parser, TOKEN_ELLIPSIS)) {
        parse_type(parser);
        return true;
    }
    return at_name_before(parser, TOKEN_ELLIPSIS) && parser_accept(parser, TOKEN_NAME) &&
           parser_accept(parser, TOKEN_ELLIPSIS);
}

/* True if the list is one plain type, and so may be a type in parentheses. */
static bool parse_type_list(luau_parser *parser) {
    if (parser_at(parser, TOKEN_CLOSE_PAREN)) {
        return false;
    }
    for (bool is_plain = true; !accept_open_pack(parser); is_plain = false) {
        if (at_name_before(parser, TOKEN_COLON)) {
            parser_advance(parser);
            parser_advance(parser);
            is_plain = false;
        }
        parse_type(parser);
        if (!parser_accept(parser, TOKEN_COMMA)) {
            return is_plain;
        }
    }
    return false;
}

/* A function type, a type in parentheses or a pack. False for a pack. */
static bool parse_parenthesised_type(luau_parser *parser, bool may_be_pack) {
    bool is_generic = parser_at(parser, TOKEN_LESS);
    parse_generic_parameters(parser);
    luau_token opening = parser->token;
    parser_expect(parser, TOKEN_OPEN_PAREN, "before the parameter types");
    bool is_plain = parse_type_list(parser);
    parser_expect_closing(parser, TOKEN_CLOSE_PAREN, &opening);
    if (parser_at(parser, TOKEN_ARROW) || is_generic || (!is_plain && !may_be_pack)) {
        parser_expect(parser, TOKEN_ARROW, "after the parameter types");
        parse_type_or_pack(parser);
        return true;
    }
    return is_plain;
}

/* False for a pack. */
static bool parse_simple_type(luau_parser *parser, bool may_be_pack) {
    token_kind kind = parser->token.kind;
    if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_LESS) {
        return parse_parenthesised_type(parser, may_be_pack);
    }
    if (kind == TOKEN_NAME) {
        parse_named_type(parser);
    } else if (kind == TOKEN_OPEN_BRACE) {
        parse_table_type(parser);
    } else if (kind == TOKEN_STRING || kind == TOKEN_LONG_STRING) {
        parse_string(parser);
    } else if (kind == TOKEN_NIL || kind == TOKEN_TRUE || kind == TOKEN_FALSE) {
        parser_advance(parser);
    } else {
        parser_fail_expected(parser, "a type");
    }
    return true;
}

static bool accept_type_operator(luau_parser *parser) {
    return parser_accept(parser, TOKEN_PIPE) || parser_accept(parser, TOKEN_AMPERSAND);
}

static void parse_compound_type(luau_parser *parser, bool may_be_pack) {
    parser_enter(parser);
    bool has_leading_operator = accept_type_operator(parser);
    bool may_go_on = parse_simple_type(parser, may_be_pack && !has_leading_operator);
    while (may_go_on) {
        if (accept_type_operator(parser)) {
            parse_simple_type(parser, false);
        } else {
            may_go_on = parser_accept(parser, TOKEN_QUESTION);
        }
    }
    parser_leave(parser);
}

void parse_type(luau_parser *parser) {
    parse_compound_type(parser, false);
}

void parse_type_or_pack(luau_parser *parser) {
    if (!accept_open_pack(parser)) {
        parse_compound_type(parser, true);
    }
}

void parse_type_declaration(luau_parser *parser) {
    luau_token opening = parser->token;
    bool is_function = parser_accept(parser, TOKEN_FUNCTION);
    parser_expect_name(parser, "the type's name");
    if (is_function) {
        parse_function(parser, &opening, false);
        return;
    }
    parse_generic_parameters(parser);
    parser_expect(parser, TOKEN_ASSIGN, "after the type's name");
    parse_type(parser);
}
