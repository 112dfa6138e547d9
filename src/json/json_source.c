#include "json/json_source.h"

#include "base/utf16.h"
#include "base/utf8.h"

#include <string.h>

static bool has_at(instar_text text, size_t at, const char *bytes, size_t length) {
    return text.length - at >= length && memcmp(text.data + at, bytes, length) == 0;
}

static void convert_to_utf8(json_source *source) {
    instar_text *text = &source->text;
    if (has_at(*text, 0, "\xFF\xFE\0\0", 4) || has_at(*text, 0, "\0\0\xFE\xFF", 4)) {
        source->fault = "the file is UTF-32; save it as UTF-8";
        text->length = 0;
    } else if (is_utf16(*text)) {
        if (!utf16_convert(*text, &source->copy)) {
            source->fault = "the file is UTF-16, and has half a character here";
        }
        *text = (instar_text){text_buffer_text(&source->copy), source->copy.length};
    } else {
        size_t valid_length = utf8_valid_length(text->data, text->length);
        if (valid_length < text->length) {
            source->fault = "this is not UTF-8, but perhaps Windows-1252; save the file as UTF-8";
            text->length = valid_length;
        }
    }
    while (has_at(*text, 0, "\xEF\xBB\xBF", 3)) {
        *text = (instar_text){text->data + 3, text->length - 3};
    }
}

static bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

/* The offset after the comment that starts at `at`, or `at` if no whole comment does. */
static size_t skip_comment(instar_text text, size_t at) {
    if (has_at(text, at, "//", 2)) {
        const char *line_end = memchr(text.data + at, '\n', text.length - at);
        return line_end ? (size_t)(line_end - text.data) : text.length;
    }
    if (has_at(text, at, "/*", 2)) {
        for (size_t end = at + 2; end < text.length; end++) {
            if (has_at(text, end, "*/", 2)) {
                return end + 2;
            }
        }
    }
    return at;
}

size_t json_source_skip_blanks(instar_text text, size_t at) {
    for (;;) {
        while (at < text.length && is_space(text.data[at])) {
            at++;
        }
        size_t after = skip_comment(text, at);
        if (after == at) {
            return at;
        }
        at = after;
    }
}

/* A quick look that spares most files a copy. It does not know strings, so it may be wrong, but
 * only by saying yes. */
static bool may_have_trailing_comma(instar_text text) {
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memchr(at, ',', (size_t)(end - at))) != NULL;) {
        do {
            at++;
        } while (at < end && is_space(*at));
        if (at < end && (*at == ']' || *at == '}' || *at == '/')) {
            return true;
        }
    }
    return false;
}

static size_t skip_string(instar_text text, size_t at) {
    at++;
    while (at < text.length && text.data[at] != '"') {
        at += text.data[at] == '\\' ? 2 : 1;
    }
    return at < text.length ? at + 1 : text.length;
}

bool json_source_has_comments(instar_text text) {
    size_t at = 0;
    while (at < text.length && text.data[at] != '/') {
        at = text.data[at] == '"' ? skip_string(text, at) : at + 1;
    }
    return at < text.length;
}

static void blank_trailing_commas(char *data, size_t length) {
    instar_text text = {data, length};
    char previous = '[';
    size_t at = json_source_skip_blanks(text, 0);
    /* A slash that is left after the blanks is an error, where the parser will stop too. */
    while (at < length && data[at] != '/') {
        char current = data[at];
        size_t next =
            json_source_skip_blanks(text, current == '"' ? skip_string(text, at) : at + 1);
        bool is_last = next < length && (data[next] == ']' || data[next] == '}');
        if (current == ',' && is_last && previous != '[' && previous != '{' && previous != ',') {
            data[at] = ' ';
        }
        previous = current;
        at = next;
    }
}

/* yajl ends a // comment only at a line feed. */
static bool is_lone_return(instar_text text, size_t at) {
    return text.data[at] == '\r' && !has_at(text, at, "\r\n", 2);
}

static bool has_lone_return(instar_text text) {
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memchr(at, '\r', (size_t)(end - at))) != NULL; at++) {
        if (is_lone_return(text, (size_t)(at - text.data))) {
            return true;
        }
    }
    return false;
}

static void replace_lone_returns(char *data, size_t length) {
    for (size_t at = 0; at < length; at++) {
        if (is_lone_return((instar_text){data, length}, at)) {
            data[at] = '\n';
        }
    }
}

bool json_source_prepare(json_source *source, const char *text, size_t length) {
    source->text = (instar_text){length > 0 ? text : "", length};
    convert_to_utf8(source);
    if (!source->copy.failed &&
        (may_have_trailing_comma(source->text) || has_lone_return(source->text))) {
        if (!source->copy.data) {
            text_append_bytes(&source->copy, source->text.data, source->text.length);
        }
        if (!source->copy.failed) {
            char *own = source->copy.data + source->copy.length - source->text.length;
            replace_lone_returns(own, source->text.length);
            blank_trailing_commas(own, source->text.length);
            source->text.data = own;
        }
    }
    return !source->copy.failed;
}

static json_place count_on(instar_text text, size_t start, json_place place, size_t offset) {
    for (size_t at = start; at < offset && at < text.length; at++) {
        char byte = text.data[at];
        if (byte == '\n') {
            place = (json_place){place.line + 1, 1};
        } else {
            place.column += ((unsigned char)byte & 0xC0) != 0x80;
        }
    }
    return place;
}

json_place json_source_place(instar_text text, size_t start, json_place place, size_t offset) {
    if (offset >= start) {
        return count_on(text, start, place, offset);
    }
    json_place between = count_on(text, offset, (json_place){0}, start);
    if (between.line == 0) {
        return (json_place){place.line, place.column - between.column};
    }
    size_t line_start = offset;
    while (line_start > 0 && text.data[line_start - 1] != '\n') {
        line_start--;
    }
    return count_on(text, line_start, (json_place){place.line - between.line, 1}, offset);
}
