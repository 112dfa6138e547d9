#include "luau/literals.h"

#include "base/number_text.h"
#include "base/utf8.h"
#include "luau/characters.h"

#include <string.h>

enum {
    BINARY = 2,
    DECIMAL = 10,
    HEXADECIMAL = 16,
    MAX_CODE_POINT = 0x10FFFF,
    MAX_QUOTED_BYTES = 40,
};

/* Reads text from left to right. */
typedef struct reader {
    const char *cursor, *end;
} reader;

static bool take(reader *text, char character) {
    bool found = text->cursor < text->end && *text->cursor == character;
    text->cursor += found;
    return found;
}

/* HEXADECIMAL, which is a digit in no base, if it is not one. */
static unsigned digit_value(char character) {
    if (is_digit(character)) {
        return (unsigned)(character - '0');
    }
    if (character >= 'a' && character <= 'f') {
        return (unsigned)(character - 'a') + DECIMAL;
    }
    return character >= 'A' && character <= 'F' ? (unsigned)(character - 'A') + DECIMAL
                                                : HEXADECIMAL;
}

/* Returns how many digits it took, up to `most`. As in Luau, the value stops at 64 bits. */
static size_t take_digits(reader *text, unsigned base, size_t most, uint64_t *value) {
    size_t count = 0;
    *value = 0;
    for (; count < most && text->cursor < text->end && digit_value(*text->cursor) < base; count++) {
        unsigned digit = digit_value(*text->cursor++);
        *value = *value > (UINT64_MAX - digit) / base ? UINT64_MAX : *value * base + digit;
    }
    return count;
}

static unsigned take_base(reader *text) {
    if (take(text, '0')) {
        if (take(text, 'x') || take(text, 'X')) {
            return HEXADECIMAL;
        }
        if (take(text, 'b') || take(text, 'B')) {
            return BINARY;
        }
    }
    return DECIMAL;
}

static bool parse_number(const char *digits, size_t length, double *number) {
    reader text = {digits, digits + length};
    unsigned base = take_base(&text);
    if (base == DECIMAL) {
        return number_parse_double(digits, length, number);
    }
    uint64_t whole = 0;
    size_t count = take_digits(&text, base, SIZE_MAX, &whole);
    *number = (double)whole;
    return count > 0 && text.cursor == text.end;
}

double luau_read_number(luau_source *source, const luau_token *token, char *room) {
    size_t length = 0;
    for (size_t i = 0; i < token->text.length; i++) {
        if (token->text.data[i] != '_') {
            room[length++] = token->text.data[i];
        }
    }
    double number = 0;
    if (!parse_number(room, length, &number)) {
        size_t shown =
            token->text.length < MAX_QUOTED_BYTES ? token->text.length : MAX_QUOTED_BYTES;
        luau_source_fail(source, token->text.data,
                         "malformed number '%.*s'; numbers look like 12, 1_000.5, 2e-3, 0xFF or "
                         "0b101",
                         (int)shown, token->text.data);
    }
    return number;
}

/* Any other character stands for itself. */
static char escaped_character(char letter) {
    static const char letters[] = "abfnrtv";
    static const char meanings[] = "\a\b\f\n\r\t\v";
    const char *found = letter ? strchr(letters, letter) : NULL;
    return *(found ? &meanings[found - letters] : &letter);
}

/* Reads what follows a backslash and moves `output` on. Returns what is wrong with it, or NULL. */
static const char *read_escape(reader *text, char **output) {
    uint64_t value = 0;
    if (take(text, 'z')) {
        while (text->cursor < text->end && is_space(*text->cursor)) {
            text->cursor++;
        }
    } else if (take(text, 'u')) {
        if (!take(text, '{') || take_digits(text, HEXADECIMAL, SIZE_MAX, &value) == 0 ||
            !take(text, '}') || value > MAX_CODE_POINT) {
            return "\\u takes a code point up to 10FFFF in braces, as in \\u{20AC}";
        }
        *output += utf8_encode((uint32_t)value, *output);
    } else if (take(text, 'x')) {
        if (take_digits(text, HEXADECIMAL, 2, &value) != 2) {
            return "\\x takes two hexadecimal digits, as in \\x41";
        }
        *(*output)++ = (char)value;
    } else if (take_digits(text, DECIMAL, 3, &value) > 0) {
        if (value > UINT8_MAX) {
            return "a byte is at most \\255";
        }
        *(*output)++ = (char)value;
    } else if (take(text, '\r')) {
        take(text, '\n');
        *(*output)++ = '\n';
    } else {
        *(*output)++ = escaped_character(*text->cursor++);
    }
    return NULL;
}

static char *read_quoted(luau_source *source, instar_text token, char *output) {
    reader text = {token.data + 1, token.data + token.length - 1};
    while (text.cursor < text.end && !source->failed) {
        const char *place = text.cursor++;
        if (*place != '\\') {
            *output++ = *place;
            continue;
        }
        const char *fault = read_escape(&text, &output);
        if (fault) {
            luau_source_fail(source, place, "malformed escape: %s; write \\\\ for a backslash",
                             fault);
        }
    }
    return output;
}

/* A line break just after the opening bracket is dropped, and CRLF reads as LF. */
static char *read_long(instar_text token, char *output) {
    const char *second_bracket = memchr(token.data + 1, '[', token.length - 1);
    size_t bracket = (size_t)(second_bracket - token.data) + 1;
    const char *start = token.data + bracket;
    reader text = {start, token.data + token.length - bracket};
    while (text.cursor < text.end) {
        bool first = text.cursor == start;
        char character = *text.cursor++;
        if (character == '\r' && take(&text, '\n')) {
            character = '\n';
        }
        if (!first || character != '\n') {
            *output++ = character;
        }
    }
    return output;
}

instar_text luau_read_string(luau_source *source, const luau_token *token, char *room) {
    const char *end = token->kind == TOKEN_LONG_STRING ? read_long(token->text, room)
                                                       : read_quoted(source, token->text, room);
    return (instar_text){room, (size_t)(end - room)};
}
