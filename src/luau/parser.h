/* A recursive-descent parser for Luau, shared by parser.c and the parse_*.c files.
 *
 * No rule checks for failure. After the first one every token is the end of the file, so each rule
 * runs out at once, and a node that could not be allocated is a spare that nobody will read. */
#ifndef INSTAR_LUAU_PARSER_H
#define INSTAR_LUAU_PARSER_H

#include "luau/arena.h"
#include "luau/scopes.h"

typedef struct open_loop {
    uint32_t first_continue; /* its line, or zero */
    size_t variables_before_continue;
} open_loop;

typedef struct open_function {
    struct open_function *outer;
    open_loop *loop; /* the innermost, or NULL */
    uint32_t number; /* functions are numbered as they open */
    uint32_t captures;
    bool is_variadic;
} open_function;

typedef struct luau_parser {
    luau_source *source;
    luau_lexer lexer;
    luau_token token;       /* the next one to be taken */
    uint32_t previous_line; /* where the one before it ended */
    uint32_t depth;
    uint32_t function_count, call_count;
    uint32_t most_captures; /* the most outer variables that any one function has used */
    open_function file, *function;
    luau_scopes scopes;
    luau_arena nodes;
    luau_arena top_level_variables; /* which outlive the statement that declares them */
    expression spare_expression;
    statement spare_statement;
    variable spare_variable;
    function_body spare_function;
} luau_parser;

/* The parser must not move until it is closed. */
void luau_parser_open(luau_parser *parser, const instar_allocator *allocator, luau_source *source);
void luau_parser_close(luau_parser *parser);

/* The file's next statement, valid until the next call, so that the memory in use stays small
 * however long the file is. NULL at the end, or if the source has failed. */
statement *luau_parse_next(luau_parser *parser);

/* Tokens: parser.c */
void parser_advance(luau_parser *parser);
token_kind parser_peek(const luau_parser *parser); /* the one after `token` */
bool parser_accept(luau_parser *parser, token_kind kind);
void parser_expect(luau_parser *parser, token_kind kind, const char *where);
void parser_expect_closing(luau_parser *parser, token_kind kind, const luau_token *opening);
instar_text parser_expect_name(luau_parser *parser, const char *what);
void parser_fail_expected(luau_parser *parser, const char *what);

static inline bool parser_at(const luau_parser *parser, token_kind kind) {
    return parser->token.kind == kind && !parser->source->failed;
}

/* For the words that are keywords only in some places. */
bool parser_at_word(const luau_parser *parser, const char *word);

/* Every rule that can reach itself calls these around its work. */
void parser_enter(luau_parser *parser);
void parser_leave(luau_parser *parser);
bool parser_at_top_level(const luau_parser *parser);

/* A chain makes the tree deep without making the parser recurse, so it has a limit of its own. */
void parser_check_chain(luau_parser *parser, size_t length);

/* Nodes, placed at the current token: parser.c */
void *parser_allocate(luau_parser *parser, luau_arena *arena, size_t size, void *spare);
expression *parser_new_expression(luau_parser *parser, expression_kind kind);
statement *parser_new_statement(luau_parser *parser, statement_kind kind);

/* Variables: parse_variables.c */
variable *parser_new_variable(luau_parser *parser, instar_text name);
variable *parse_binding(luau_parser *parser);
variable *parse_bindings(luau_parser *parser);
void parser_declare(luau_parser *parser, variable *list);
expression *parse_name_use(luau_parser *parser);
void parser_check_target(luau_parser *parser, const expression *target, bool keeps_number);

/* parse_types.c: these read type syntax and keep nothing of it. */
void parse_type(luau_parser *parser);
void parse_type_or_pack(luau_parser *parser);
void parse_generic_parameters(luau_parser *parser); /* if there are any */
void parse_type_instantiation(luau_parser *parser); /* if there is one */
void parse_type_declaration(luau_parser *parser);   /* after the word `type` */

/* parse_functions.c */
void parse_attributes(luau_parser *parser);
expression *parse_function(luau_parser *parser, const luau_token *opening, bool is_method);

/* parse_expressions.c */
expression *parse_expression(luau_parser *parser);
expression *parse_expressions(luau_parser *parser);
expression *parse_suffixed_expression(luau_parser *parser);
expression *parse_member(luau_parser *parser, expression *object);
bool parser_at_arguments(const luau_parser *parser);
expression *parse_arguments(luau_parser *parser);

/* parse_constructors.c */
expression *parse_number(luau_parser *parser);
expression *parse_string(luau_parser *parser);
expression *parse_interpolation(luau_parser *parser);
expression *parse_table(luau_parser *parser);

/* parse_statements.c: `parse_statements` leaves the block's variables visible. */
statement *parse_statements(luau_parser *parser, open_loop *loop);
statement *parse_block(luau_parser *parser);

/* parse_loops.c */
statement *parse_while(luau_parser *parser);
statement *parse_repeat(luau_parser *parser);
statement *parse_for(luau_parser *parser);

#endif
