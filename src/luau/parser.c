#include "luau/parser.h"

#include "base/text_compare.h"

#include <stdio.h>

enum {
    MAX_QUOTED_BYTES = 40,
    EXPECTATION_SIZE = 96,
    TOP_LEVEL_DEPTH = 1,
};

void parser_advance(luau_parser *parser) {
    parser->previous_line = parser->lexer.line;
    luau_lexer_next(&parser->lexer, &parser->token);
}

token_kind parser_peek(const luau_parser *parser) {
    luau_lexer lexer = parser->lexer;
    luau_token token;
    luau_lexer_next(&lexer, &token);
    return token.kind;
}

bool parser_accept(luau_parser *parser, token_kind kind) {
    bool found = parser_at(parser, kind);
    if (found) {
        parser_advance(parser);
    }
    return found;
}

bool parser_at_word(const luau_parser *parser, const char *word) {
    return parser_at(parser, TOKEN_NAME) && text_is(parser->token.text, word);
}

/* For habits from other languages. */
static const char *hint_for(token_kind found) {
    static const char *const hints[TOKEN_KIND_COUNT] = {
        [TOKEN_AMPERSAND] = "; Luau has 'and' and bit32.band",
        [TOKEN_PIPE] = "; Luau has 'or' and bit32.bor",
        [TOKEN_DOUBLE_SLASH] = "; a comment starts with --",
        [TOKEN_DOUBLE_COLON] = "; Luau has no labels, and a second cast needs parentheses",
    };
    return hints[found] ? hints[found] : "";
}

void parser_fail_expected(luau_parser *parser, const char *what) {
    const luau_token *found = &parser->token;
    const char *place = found->text.data;
    if (found->kind == TOKEN_END_OF_FILE) {
        luau_source_fail(parser->source, place, "expected %s, found the end of the file", what);
    } else if (found->kind >= TOKEN_STRING && found->kind <= TOKEN_TEXT_CLOSE) {
        luau_source_fail(parser->source, place, "expected %s, found a string", what);
    } else {
        size_t shown =
            found->text.length < MAX_QUOTED_BYTES ? found->text.length : MAX_QUOTED_BYTES;
        luau_source_fail(parser->source, place, "expected %s, found '%.*s'%s", what, (int)shown,
                         place, hint_for(found->kind));
    }
    parser_advance(parser);
}

void parser_expect(luau_parser *parser, token_kind kind, const char *where) {
    if (!parser_accept(parser, kind)) {
        char what[EXPECTATION_SIZE];
        (void)snprintf(what, sizeof what, "'%s' %s", luau_token_spelling(kind), where);
        parser_fail_expected(parser, what);
    }
}

void parser_expect_closing(luau_parser *parser, token_kind kind, const luau_token *opening) {
    if (!parser_accept(parser, kind) && !parser->source->failed) {
        char where[EXPECTATION_SIZE / 2];
        (void)snprintf(where, sizeof where, "to close the '%s' on line %u",
                       luau_token_spelling(opening->kind), (unsigned)opening->line);
        parser_expect(parser, kind, where);
    }
}

instar_text parser_expect_name(luau_parser *parser, const char *what) {
    instar_text name = parser->token.text;
    if (!parser_accept(parser, TOKEN_NAME)) {
        parser_fail_expected(parser, what);
    }
    return name;
}

void parser_enter(luau_parser *parser) {
    if (++parser->depth > LUAU_MAX_NESTING) {
        luau_source_fail(parser->source, parser->token.text.data,
                         "this is nested too deeply: the limit is %d levels; move a part into a "
                         "function or a local",
                         LUAU_MAX_NESTING);
        parser_advance(parser);
    }
}

void parser_leave(luau_parser *parser) {
    parser->depth--;
}

bool parser_at_top_level(const luau_parser *parser) {
    return parser->depth == TOP_LEVEL_DEPTH && parser->function == &parser->file &&
           !parser->file.loop;
}

void parser_check_chain(luau_parser *parser, size_t length) {
    if (length > LUAU_MAX_CHAIN) {
        luau_source_fail_long_chain(parser->source, parser->token.text.data);
        parser_advance(parser);
    }
}

void *parser_allocate(luau_parser *parser, luau_arena *arena, size_t size, void *spare) {
    void *memory = luau_arena_allocate(arena, size);
    if (!memory) {
        luau_source_out_of_memory(parser->source);
    }
    return memory ? memory : spare;
}

expression *parser_new_expression(luau_parser *parser, expression_kind kind) {
    expression *node =
        parser_allocate(parser, &parser->nodes, sizeof *node, &parser->spare_expression);
    node->kind = kind;
    node->operation = parser->token.kind;
    node->first_line = parser->token.line;
    node->place = parser->token.text.data;
    return node;
}

statement *parser_new_statement(luau_parser *parser, statement_kind kind) {
    statement *node =
        parser_allocate(parser, &parser->nodes, sizeof *node, &parser->spare_statement);
    node->kind = kind;
    node->line = parser->token.line;
    return node;
}

void luau_parser_open(luau_parser *parser, const instar_allocator *allocator, luau_source *source) {
    *parser = (luau_parser){
        .source = source,
        .lexer = luau_lexer_start(source),
        .depth = TOP_LEVEL_DEPTH,
        .file = {.is_variadic = true},
        .function = &parser->file,
        .scopes = {.allocator = allocator},
        .nodes = {.allocator = allocator},
        .top_level_variables = {.allocator = allocator},
    };
    parser_advance(parser);
}

void luau_parser_close(luau_parser *parser) {
    luau_scopes_free(&parser->scopes);
    luau_arena_free(&parser->nodes);
    luau_arena_free(&parser->top_level_variables);
}
