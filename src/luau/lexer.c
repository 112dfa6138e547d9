#include "luau/lexer.h"

#include "base/utf8.h"
#include "luau/characters.h"

#include <string.h>

static const char *const spellings[TOKEN_KIND_COUNT] = {
    [TOKEN_AND] = "and",         [TOKEN_BREAK] = "break",     [TOKEN_DO] = "do",
    [TOKEN_ELSE] = "else",       [TOKEN_ELSEIF] = "elseif",   [TOKEN_END] = "end",
    [TOKEN_FALSE] = "false",     [TOKEN_FOR] = "for",         [TOKEN_FUNCTION] = "function",
    [TOKEN_IF] = "if",           [TOKEN_IN] = "in",           [TOKEN_LOCAL] = "local",
    [TOKEN_NIL] = "nil",         [TOKEN_NOT] = "not",         [TOKEN_OR] = "or",
    [TOKEN_REPEAT] = "repeat",   [TOKEN_RETURN] = "return",   [TOKEN_THEN] = "then",
    [TOKEN_TRUE] = "true",       [TOKEN_UNTIL] = "until",     [TOKEN_WHILE] = "while",
    [TOKEN_PLUS] = "+",          [TOKEN_MINUS] = "-",         [TOKEN_STAR] = "*",
    [TOKEN_SLASH] = "/",         [TOKEN_DOUBLE_SLASH] = "//", [TOKEN_PERCENT] = "%",
    [TOKEN_CARET] = "^",         [TOKEN_CONCAT] = "..",       [TOKEN_ASSIGN] = "=",
    [TOKEN_EQUAL] = "==",        [TOKEN_NOT_EQUAL] = "~=",    [TOKEN_LESS] = "<",
    [TOKEN_LESS_EQUAL] = "<=",   [TOKEN_GREATER] = ">",       [TOKEN_GREATER_EQUAL] = ">=",
    [TOKEN_HASH] = "#",          [TOKEN_OPEN_PAREN] = "(",    [TOKEN_CLOSE_PAREN] = ")",
    [TOKEN_OPEN_BRACE] = "{",    [TOKEN_CLOSE_BRACE] = "}",   [TOKEN_OPEN_BRACKET] = "[",
    [TOKEN_CLOSE_BRACKET] = "]", [TOKEN_SEMICOLON] = ";",     [TOKEN_COMMA] = ",",
    [TOKEN_DOT] = ".",           [TOKEN_ELLIPSIS] = "...",    [TOKEN_COLON] = ":",
    [TOKEN_DOUBLE_COLON] = "::", [TOKEN_ARROW] = "->",        [TOKEN_QUESTION] = "?",
    [TOKEN_PIPE] = "|",          [TOKEN_AMPERSAND] = "&",     [TOKEN_AT] = "@",
};

const char *luau_token_spelling(token_kind kind) {
    return spellings[kind];
}

/* Zero past the end. */
static char ahead(const luau_lexer *lexer, size_t distance) {
    if (distance >= (size_t)(lexer->source->end - lexer->cursor)) {
        return '\0';
    }
    return lexer->cursor[distance];
}

static bool at_end(const luau_lexer *lexer) {
    return lexer->cursor == lexer->source->end;
}

static void step(luau_lexer *lexer) {
    lexer->line += *lexer->cursor == '\n';
    lexer->cursor++;
}

static bool take(luau_lexer *lexer, char character) {
    bool found = ahead(lexer, 0) == character;
    if (found) {
        step(lexer);
    }
    return found;
}

static void skip_space(luau_lexer *lexer) {
    while (is_space(ahead(lexer, 0))) {
        step(lexer);
    }
}

static void skip_line(luau_lexer *lexer) {
    while (!at_end(lexer) && *lexer->cursor != '\n' && *lexer->cursor != '\r') {
        lexer->cursor++;
    }
}

/* The length of the [==[ or ]==] at the cursor, or zero. */
static size_t long_bracket_length(const luau_lexer *lexer, char bracket) {
    if (ahead(lexer, 0) != bracket) {
        return 0;
    }
    size_t length = 1;
    while (ahead(lexer, length) == '=') {
        length++;
    }
    return ahead(lexer, length) == bracket ? length + 1 : 0;
}

/* False if no long bracket opens here. */
static bool skip_long_brackets(luau_lexer *lexer, const char *start, const char *what) {
    size_t length = long_bracket_length(lexer, '[');
    if (length == 0) {
        return false;
    }
    for (lexer->cursor += length; !at_end(lexer); step(lexer)) {
        if (long_bracket_length(lexer, ']') == length) {
            lexer->cursor += length;
            return true;
        }
    }
    luau_source_fail(lexer->source, start, "this %s is never closed; end it with ]]%s", what,
                     length > 2 ? ", with as many = between them as it opens with" : "");
    return true;
}

static void skip_space_and_comments(luau_lexer *lexer) {
    for (skip_space(lexer); ahead(lexer, 0) == '-' && ahead(lexer, 1) == '-'; skip_space(lexer)) {
        const char *start = lexer->cursor;
        lexer->cursor += 2;
        if (!skip_long_brackets(lexer, start, "comment")) {
            skip_line(lexer);
        }
    }
}

static token_kind scan_word(luau_lexer *lexer) {
    const char *start = lexer->cursor;
    while (continues_name(ahead(lexer, 0))) {
        lexer->cursor++;
    }
    size_t length = (size_t)(lexer->cursor - start);
    for (token_kind kind = TOKEN_AND; kind <= TOKEN_WHILE && *spellings[kind] <= *start; kind++) {
        const char *keyword = spellings[kind];
        if (*keyword == *start && strncmp(keyword, start, length) == 0 && !keyword[length]) {
            return kind;
        }
    }
    return TOKEN_NAME;
}

/* Takes all that could belong to a number; whether it is one is decided when it is read. */
static token_kind scan_number(luau_lexer *lexer) {
    while (is_digit(ahead(lexer, 0)) || ahead(lexer, 0) == '.' || ahead(lexer, 0) == '_') {
        lexer->cursor++;
    }
    if ((take(lexer, 'e') || take(lexer, 'E')) && !take(lexer, '+')) {
        take(lexer, '-');
    }
    while (continues_name(ahead(lexer, 0))) {
        lexer->cursor++;
    }
    return TOKEN_NUMBER;
}

/* Goes far enough past a backslash that nothing in the escape can end the string. */
static void skip_escape(luau_lexer *lexer) {
    if (take(lexer, 'z')) {
        skip_space(lexer);
    } else if (take(lexer, '\r')) {
        take(lexer, '\n');
    } else if (take(lexer, 'u')) {
        take(lexer, '{');
    } else if (!at_end(lexer)) {
        step(lexer);
    }
}

/* The cursor is on the character that opens the string, or this part of it. */
static token_kind scan_string(luau_lexer *lexer, char quote) {
    const char *start = lexer->cursor++;
    while (!at_end(lexer) && *lexer->cursor != '\n' && *lexer->cursor != '\r') {
        char character = *lexer->cursor++;
        if (character == quote) {
            return quote == '`' ? TOKEN_TEXT_CLOSE : TOKEN_STRING;
        }
        if (character == '\\') {
            skip_escape(lexer);
        } else if (character == '{' && quote == '`') {
            if (ahead(lexer, 0) == '{') {
                luau_source_fail(lexer->source, lexer->cursor - 1,
                                 "an interpolated string cannot hold {{; write \\{ for a brace");
            }
            return TOKEN_TEXT_OPEN;
        }
    }
    luau_source_fail(lexer->source, start, "this string is not closed on its line; end it with %c",
                     quote);
    return TOKEN_END_OF_FILE;
}

static token_kind refuse_character(luau_lexer *lexer, const char *place) {
    luau_source *source = lexer->source;
    uint32_t code = 0;
    if (utf8_decode(place, (size_t)(source->end - place), &code) == 0) {
        luau_source_fail(source, place, "unexpected byte 0x%02X; save the file as UTF-8",
                         (unsigned char)*place);
    } else if (code == '!') {
        luau_source_fail(source, place, "unexpected '!'; Luau writes != as ~= and ! as not");
    } else if (code > ' ' && code <= '~') {
        luau_source_fail(source, place, "unexpected '%c'", *place);
    } else {
        luau_source_fail(source, place,
                         "unexpected character U+%04X; outside strings and comments, write plain "
                         "ASCII letters, quotes and spaces",
                         (unsigned)code);
    }
    return TOKEN_END_OF_FILE;
}

static token_kind scan_dots(luau_lexer *lexer) {
    if (!take(lexer, '.')) {
        return TOKEN_DOT;
    }
    return take(lexer, '.') ? TOKEN_ELLIPSIS : TOKEN_CONCAT;
}

static token_kind scan_symbol(luau_lexer *lexer) {
    static const token_kind lone_symbols[UINT8_MAX + 1] = {
        ['+'] = TOKEN_PLUS,
        ['*'] = TOKEN_STAR,
        ['%'] = TOKEN_PERCENT,
        ['^'] = TOKEN_CARET,
        ['#'] = TOKEN_HASH,
        ['('] = TOKEN_OPEN_PAREN,
        [')'] = TOKEN_CLOSE_PAREN,
        ['{'] = TOKEN_OPEN_BRACE,
        ['}'] = TOKEN_CLOSE_BRACE,
        ['['] = TOKEN_OPEN_BRACKET,
        [']'] = TOKEN_CLOSE_BRACKET,
        [';'] = TOKEN_SEMICOLON,
        [','] = TOKEN_COMMA,
        ['?'] = TOKEN_QUESTION,
        ['|'] = TOKEN_PIPE,
        ['&'] = TOKEN_AMPERSAND,
        ['@'] = TOKEN_AT,
    };
    const char *start = lexer->cursor++;
    token_kind lone = lone_symbols[(unsigned char)*start];
    switch (*start) {
    case '-':
        return take(lexer, '>') ? TOKEN_ARROW : TOKEN_MINUS;
    case '/':
        return take(lexer, '/') ? TOKEN_DOUBLE_SLASH : TOKEN_SLASH;
    case '=':
        return take(lexer, '=') ? TOKEN_EQUAL : TOKEN_ASSIGN;
    case '<':
        return take(lexer, '=') ? TOKEN_LESS_EQUAL : TOKEN_LESS;
    case '>':
        return take(lexer, '=') ? TOKEN_GREATER_EQUAL : TOKEN_GREATER;
    case '~':
        return take(lexer, '=') ? TOKEN_NOT_EQUAL : refuse_character(lexer, start);
    case ':':
        return take(lexer, ':') ? TOKEN_DOUBLE_COLON : TOKEN_COLON;
    case '.':
        return scan_dots(lexer);
    default:
        return lone != TOKEN_END_OF_FILE ? lone : refuse_character(lexer, start);
    }
}

static token_kind scan(luau_lexer *lexer) {
    if (at_end(lexer)) {
        return TOKEN_END_OF_FILE;
    }
    char first = *lexer->cursor;
    if (starts_name(first)) {
        return scan_word(lexer);
    }
    if (is_digit(first) || (first == '.' && is_digit(ahead(lexer, 1)))) {
        return scan_number(lexer);
    }
    if (first == '"' || first == '\'' || first == '`') {
        return scan_string(lexer, first);
    }
    if (skip_long_brackets(lexer, lexer->cursor, "string")) {
        return TOKEN_LONG_STRING;
    }
    return scan_symbol(lexer);
}

static void finish_token(const luau_lexer *lexer, luau_token *token, token_kind kind) {
    token->kind = lexer->source->failed ? TOKEN_END_OF_FILE : kind;
    token->text.length = (size_t)(lexer->cursor - token->text.data);
}

luau_lexer luau_lexer_start(luau_source *source) {
    luau_lexer lexer = {.source = source, .cursor = source->start, .line = 1};
    if (ahead(&lexer, 0) == '#' && ahead(&lexer, 1) == '!') {
        skip_line(&lexer);
    }
    return lexer;
}

void luau_lexer_next(luau_lexer *lexer, luau_token *token) {
    if (lexer->source->failed) {
        lexer->cursor = lexer->source->end;
    }
    skip_space_and_comments(lexer);
    token->line = lexer->line;
    token->text.data = lexer->cursor;
    token_kind kind = scan(lexer);
    if (kind >= TOKEN_PLUS && kind <= TOKEN_CONCAT && take(lexer, '=')) {
        token->operation = kind;
        kind = TOKEN_COMPOUND_ASSIGN;
    }
    finish_token(lexer, token, kind);
}

void luau_lexer_resume_text(luau_lexer *lexer, luau_token *token) {
    lexer->cursor = token->text.data;
    finish_token(lexer, token, scan_string(lexer, '`'));
}
