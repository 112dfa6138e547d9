/* Expressions, by precedence climbing. */
#include "luau/parser.h"

typedef enum precedence {
    PRECEDENCE_NONE,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_CONCAT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_POWER,
} precedence;

static const precedence binary_precedences[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = PRECEDENCE_OR,
    [TOKEN_AND] = PRECEDENCE_AND,
    [TOKEN_EQUAL] = PRECEDENCE_COMPARISON,
    [TOKEN_NOT_EQUAL] = PRECEDENCE_COMPARISON,
    [TOKEN_LESS] = PRECEDENCE_COMPARISON,
    [TOKEN_LESS_EQUAL] = PRECEDENCE_COMPARISON,
    [TOKEN_GREATER] = PRECEDENCE_COMPARISON,
    [TOKEN_GREATER_EQUAL] = PRECEDENCE_COMPARISON,
    [TOKEN_CONCAT] = PRECEDENCE_CONCAT,
    [TOKEN_PLUS] = PRECEDENCE_SUM,
    [TOKEN_MINUS] = PRECEDENCE_SUM,
    [TOKEN_STAR] = PRECEDENCE_PRODUCT,
    [TOKEN_SLASH] = PRECEDENCE_PRODUCT,
    [TOKEN_DOUBLE_SLASH] = PRECEDENCE_PRODUCT,
    [TOKEN_PERCENT] = PRECEDENCE_PRODUCT,
    [TOKEN_CARET] = PRECEDENCE_POWER,
};

expression *parse_expressions(luau_parser *parser) {
    expression *first = parse_expression(parser);
    for (expression *last = first; parser_accept(parser, TOKEN_COMMA); last = last->next) {
        last->next = parse_expression(parser);
    }
    return first;
}

static expression *extend(luau_parser *parser, expression_kind kind, expression *left) {
    expression *node = parser_new_expression(parser, kind);
    node->left = left;
    node->first_line = left->first_line;
    return node;
}

bool parser_at_arguments(const luau_parser *parser) {
    return parser_at(parser, TOKEN_OPEN_PAREN) || parser_at(parser, TOKEN_OPEN_BRACE) ||
           parser_at(parser, TOKEN_STRING) || parser_at(parser, TOKEN_LONG_STRING);
}

expression *parse_arguments(luau_parser *parser) {
    luau_token opening = parser->token;
    if (opening.kind == TOKEN_OPEN_BRACE) {
        return parse_table(parser);
    }
    if (opening.kind == TOKEN_STRING || opening.kind == TOKEN_LONG_STRING) {
        return parse_string(parser);
    }
    if (opening.kind == TOKEN_OPEN_PAREN && opening.line != parser->previous_line) {
        luau_source_fail(parser->source, opening.text.data,
                         "ambiguous syntax: this '(' could call the line above or start a "
                         "statement; join the lines, or put ';' between them");
    }
    parser_expect(parser, TOKEN_OPEN_PAREN, "and the method's arguments");
    expression *arguments = parser_at(parser, TOKEN_CLOSE_PAREN) ? NULL : parse_expressions(parser);
    parser_expect_closing(parser, TOKEN_CLOSE_PAREN, &opening);
    return arguments;
}

static expression *parse_call(luau_parser *parser, expression *callee) {
    expression *call = extend(parser, EXPRESSION_CALL, callee);
    parser->call_count++;
    call->right = parse_arguments(parser);
    call->last_line = parser->previous_line;
    return call;
}

/* `.name` or `:name` */
expression *parse_member(luau_parser *parser, expression *object) {
    bool is_method = parser_at(parser, TOKEN_COLON);
    parser_advance(parser);
    expression *node = extend(parser, is_method ? EXPRESSION_METHOD : EXPRESSION_FIELD, object);
    node->last_line = parser->token.line;
    node->text = parser_expect_name(parser, is_method ? "a method's name" : "a field's name");
    return node;
}

static expression *parse_bracketed(luau_parser *parser, token_kind closing) {
    luau_token opening = parser->token;
    parser_advance(parser);
    expression *inner = parse_expression(parser);
    parser_expect_closing(parser, closing, &opening);
    return inner;
}

/* NULL if no suffix follows. */
static expression *parse_suffix(luau_parser *parser, expression *left) {
    parse_type_instantiation(parser);
    if (parser_at(parser, TOKEN_DOT)) {
        return parse_member(parser, left);
    }
    if (parser_at(parser, TOKEN_COLON)) {
        expression *method = parse_member(parser, left);
        parse_type_instantiation(parser);
        return parse_call(parser, method);
    }
    if (parser_at(parser, TOKEN_OPEN_BRACKET)) {
        expression *index = extend(parser, EXPRESSION_INDEX, left);
        index->right = parse_bracketed(parser, TOKEN_CLOSE_BRACKET);
        return index;
    }
    return parser_at_arguments(parser) ? parse_call(parser, left) : NULL;
}

expression *parse_suffixed_expression(luau_parser *parser) {
    expression *node = NULL;
    if (parser_at(parser, TOKEN_OPEN_PAREN)) {
        node = parser_new_expression(parser, EXPRESSION_GROUP);
        node->left = parse_bracketed(parser, TOKEN_CLOSE_PAREN);
    } else {
        node = parse_name_use(parser);
    }
    size_t length = 0;
    for (expression *longer; (longer = parse_suffix(parser, node)) != NULL; node = longer) {
        parser_check_chain(parser, ++length);
    }
    return node;
}

static expression *parse_if_expression(luau_parser *parser) {
    expression *node = parser_new_expression(parser, EXPRESSION_IF);
    expression **link = &node->left;
    do {
        expression *branch = parser_new_expression(parser, EXPRESSION_PAIR);
        parser_advance(parser);
        branch->left = parse_expression(parser);
        parser_expect(parser, TOKEN_THEN, "after the condition");
        branch->right = parse_expression(parser);
        *link = branch;
        link = &branch->next;
    } while (parser_at(parser, TOKEN_ELSEIF));
    parser_expect(parser, TOKEN_ELSE, "and a value, which an if-expression must have");
    node->right = parse_expression(parser);
    return node;
}

static expression *parse_anonymous_function(luau_parser *parser) {
    parse_attributes(parser);
    luau_token opening = parser->token;
    parser_expect(parser, TOKEN_FUNCTION, "after the attribute");
    return parse_function(parser, &opening, false);
}

static expression *parse_keyword(luau_parser *parser) {
    expression *node = parser_new_expression(parser, EXPRESSION_KEYWORD);
    parser_advance(parser);
    return node;
}

static expression *parse_varargs(luau_parser *parser) {
    expression *node = parser_new_expression(parser, EXPRESSION_VARARGS);
    if (!parser->function->is_variadic) {
        luau_source_fail(parser->source, node->place,
                         "'...' can be used only in a function that has it as a parameter");
    }
    parser_advance(parser);
    return node;
}

static expression *parse_simple_expression(luau_parser *parser) {
    static expression *(*const rules[TOKEN_KIND_COUNT])(luau_parser *) = {
        [TOKEN_NAME] = parse_suffixed_expression,
        [TOKEN_OPEN_PAREN] = parse_suffixed_expression,
        [TOKEN_NUMBER] = parse_number,
        [TOKEN_STRING] = parse_string,
        [TOKEN_LONG_STRING] = parse_string,
        [TOKEN_TEXT_CLOSE] = parse_string,
        [TOKEN_TEXT_OPEN] = parse_interpolation,
        [TOKEN_NIL] = parse_keyword,
        [TOKEN_TRUE] = parse_keyword,
        [TOKEN_FALSE] = parse_keyword,
        [TOKEN_ELLIPSIS] = parse_varargs,
        [TOKEN_OPEN_BRACE] = parse_table,
        [TOKEN_FUNCTION] = parse_anonymous_function,
        [TOKEN_AT] = parse_anonymous_function,
        [TOKEN_IF] = parse_if_expression,
    };
    if (!rules[parser->token.kind]) {
        parser_fail_expected(parser, "an expression");
        return parse_keyword(parser);
    }
    expression *node = rules[parser->token.kind](parser);
    if (parser_accept(parser, TOKEN_DOUBLE_COLON)) {
        parse_type(parser);
        return extend(parser, EXPRESSION_GROUP, node);
    }
    return node;
}

static expression *parse_operators(luau_parser *parser, precedence floor);

/* `..` groups rightwards. A loop builds that, so that a long chain does not count as nesting. */
static expression *parse_concatenation(luau_parser *parser, expression *first) {
    expression *chain = first;
    expression **last = &chain;
    for (size_t length = 1; parser_at(parser, TOKEN_CONCAT); length++) {
        parser_check_chain(parser, length);
        expression *node = extend(parser, EXPRESSION_BINARY, *last);
        parser_advance(parser);
        node->right = parse_operators(parser, PRECEDENCE_CONCAT);
        *last = node;
        last = &node->right;
    }
    return chain;
}

/* Takes the operators that bind more tightly than `floor`. */
static expression *parse_operators(luau_parser *parser, precedence floor) {
    parser_enter(parser);
    expression *node = NULL;
    if (parser_at(parser, TOKEN_NOT) || parser_at(parser, TOKEN_MINUS) ||
        parser_at(parser, TOKEN_HASH)) {
        node = parser_new_expression(parser, EXPRESSION_UNARY);
        parser_advance(parser);
        node->left = parse_operators(parser, PRECEDENCE_UNARY);
    } else {
        node = parse_simple_expression(parser);
    }
    for (size_t length = 1; binary_precedences[parser->token.kind] > floor; length++) {
        precedence level = binary_precedences[parser->token.kind];
        parser_check_chain(parser, length);
        if (level == PRECEDENCE_CONCAT) {
            node = parse_concatenation(parser, node);
        } else {
            node = extend(parser, EXPRESSION_BINARY, node);
            parser_advance(parser);
            node->right =
                parse_operators(parser, level == PRECEDENCE_POWER ? PRECEDENCE_UNARY : level);
        }
    }
    parser_leave(parser);
    return node;
}

expression *parse_expression(luau_parser *parser) {
    return parse_operators(parser, PRECEDENCE_NONE);
}
