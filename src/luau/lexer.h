/* Cuts Luau into tokens. Once the source has failed, every token is the end of the file. */
#ifndef INSTAR_LUAU_LEXER_H
#define INSTAR_LUAU_LEXER_H

#include "luau/source.h"

typedef enum token_kind {
    TOKEN_END_OF_FILE,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,      /* in quotes */
    TOKEN_LONG_STRING, /* in double brackets */
    TOKEN_TEXT_OPEN,   /* part of an interpolated string, up to a { */
    TOKEN_TEXT_CLOSE,  /* part of an interpolated string, up to the last backtick */

    /* Keywords, in alphabetical order. */
    TOKEN_AND,
    TOKEN_BREAK,
    TOKEN_DO,
    TOKEN_ELSE,
    TOKEN_ELSEIF,
    TOKEN_END,
    TOKEN_FALSE,
    TOKEN_FOR,
    TOKEN_FUNCTION,
    TOKEN_IF,
    TOKEN_IN,
    TOKEN_LOCAL,
    TOKEN_NIL,
    TOKEN_NOT,
    TOKEN_OR,
    TOKEN_REPEAT,
    TOKEN_RETURN,
    TOKEN_THEN,
    TOKEN_TRUE,
    TOKEN_UNTIL,
    TOKEN_WHILE,

    /* The operators that have a compound assignment. */
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_STAR,
    TOKEN_SLASH,
    TOKEN_DOUBLE_SLASH,
    TOKEN_PERCENT,
    TOKEN_CARET,
    TOKEN_CONCAT,

    TOKEN_COMPOUND_ASSIGN,
    TOKEN_ASSIGN,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_LESS,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_EQUAL,
    TOKEN_HASH,
    TOKEN_OPEN_PAREN,
    TOKEN_CLOSE_PAREN,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_SEMICOLON,
    TOKEN_COMMA,
    TOKEN_DOT,
    TOKEN_ELLIPSIS,
    TOKEN_COLON,
    TOKEN_DOUBLE_COLON,
    TOKEN_ARROW,
    TOKEN_QUESTION,
    TOKEN_PIPE,
    TOKEN_AMPERSAND,
    TOKEN_AT,
    TOKEN_KIND_COUNT,
} token_kind;

typedef struct luau_token {
    token_kind kind;
    token_kind operation; /* of a compound assignment */
    uint32_t line;        /* where it starts */
    instar_text text;     /* as written, quotes included */
} luau_token;

/* A copy reads ahead without disturbing the original. */
typedef struct luau_lexer {
    luau_source *source;
    const char *cursor;
    uint32_t line;
} luau_lexer;

luau_lexer luau_lexer_start(luau_source *source);
void luau_lexer_next(luau_lexer *lexer, luau_token *token);

/* Goes on with an interpolated string. The last token read was the } that ends a hole in it. */
void luau_lexer_resume_text(luau_lexer *lexer, luau_token *token);

/* How a keyword or a symbol is written. */
const char *luau_token_spelling(token_kind kind);

#endif
