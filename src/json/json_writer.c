#include "json/json_writer.h"

#include "base/array.h"
#include "base/number_text.h"

#include <string.h>

enum {
    INDENT = 2,
    /* A comma and a line break in front of an item, and two quotes, a colon and a space for it. */
    PUNCTUATION_BYTES = 6,
};

/* Returns where to write, with room for `length` bytes and a zero. NULL if there is no memory. */
static char *reserve(text_buffer *text, size_t length) {
    size_t total = text->length + length + 1;
    if (total > text->capacity && !text->failed) {
        text->failed = !array_grow(text->allocator, &text->data, &text->capacity, total, 1);
    }
    return text->failed ? NULL : text->data + text->length;
}

static void finish(text_buffer *text, char *end) {
    *end = '\0';
    text->length = (size_t)(end - text->data);
}

static char *break_line(char *end, size_t depth) {
    *end++ = '\n';
    memset(end, ' ', depth * INDENT);
    return end + depth * INDENT;
}

/* Writes what stands between two items, and returns room for the next, or NULL. */
static char *begin_item(json_writer *writer, size_t length) {
    char *end = reserve(writer->text, writer->depth * INDENT + PUNCTUATION_BYTES + length);
    if (end && !writer->is_after_key && writer->depth > 0) {
        if (writer->has_items) {
            *end++ = ',';
        }
        if (writer->line_depth == 0) {
            end = break_line(end, writer->depth);
        } else if (writer->has_items) {
            *end++ = ' ';
        }
    }
    writer->has_items = true;
    writer->is_after_key = false;
    return end;
}

static void write_item(json_writer *writer, const char *text, size_t length) {
    char *end = begin_item(writer, length);
    if (end) {
        memcpy(end, text, length);
        finish(writer->text, end + length);
    }
}

static void begin_container(json_writer *writer, char bracket) {
    write_item(writer, &bracket, 1);
    writer->depth++;
    writer->has_items = false;
}

static void end_container(json_writer *writer, char bracket) {
    char *end = reserve(writer->text, writer->depth * INDENT + PUNCTUATION_BYTES);
    if (end) {
        if (writer->has_items && writer->line_depth == 0) {
            end = break_line(end, writer->depth - 1);
        }
        *end++ = bracket;
        finish(writer->text, end);
    }
    if (writer->line_depth == writer->depth) {
        writer->line_depth = 0;
    }
    writer->depth--;
    writer->has_items = true;
}

void json_begin_object(json_writer *writer) {
    begin_container(writer, '{');
}

void json_end_object(json_writer *writer) {
    end_container(writer, '}');
}

void json_begin_array(json_writer *writer) {
    begin_container(writer, '[');
}

void json_end_array(json_writer *writer) {
    end_container(writer, ']');
}

void json_keep_on_one_line(json_writer *writer) {
    if (writer->line_depth == 0) {
        writer->line_depth = writer->depth;
    }
}

static size_t plain_length(const char *text) {
    size_t length = 0;
    while ((unsigned char)text[length] >= ' ' && text[length] != '"' && text[length] != '\\') {
        length++;
    }
    return length;
}

static void append_escaped(text_buffer *buffer, const char *text) {
    static const char characters[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    while (*text != '\0') {
        size_t length = plain_length(text);
        const char *known = strchr(characters, *text);
        if (length > 0) {
            text_append_bytes(buffer, text, length);
        } else if (known) {
            text_append_bytes(buffer, (char[]){'\\', letters[known - characters]}, 2);
        } else {
            text_append_format(buffer, "\\u%04x", (unsigned)*text);
        }
        text += length > 0 ? length : 1;
    }
}

/* Returns room for the rest of the punctuation, or NULL. */
static char *write_quoted(json_writer *writer, const char *text) {
    size_t length = plain_length(text);
    char *end = begin_item(writer, length);
    if (!end) {
        return NULL;
    }
    *end++ = '"';
    memcpy(end, text, length);
    end += length;
    if (text[length] != '\0') {
        finish(writer->text, end);
        append_escaped(writer->text, text + length);
        end = reserve(writer->text, PUNCTUATION_BYTES);
    }
    if (end) {
        *end++ = '"';
    }
    return end;
}

void json_write_key(json_writer *writer, const char *key) {
    char *end = write_quoted(writer, key);
    if (end) {
        *end++ = ':';
        *end++ = ' ';
        finish(writer->text, end);
    }
    writer->is_after_key = true;
}

void json_write_string(json_writer *writer, const char *text) {
    char *end = write_quoted(writer, text);
    if (end) {
        finish(writer->text, end);
    }
}

void json_write_raw(json_writer *writer, instar_text json) {
    write_item(writer, json.data, json.length);
}

void json_write_null(json_writer *writer) {
    write_item(writer, "null", strlen("null"));
}

void json_write_bool(json_writer *writer, bool value) {
    const char *text = value ? "true" : "false";
    write_item(writer, text, strlen(text));
}

static void write_whole(json_writer *writer, bool is_negative, uint64_t magnitude) {
    char *end = begin_item(writer, 1 + NUMBER_TEXT_SIZE);
    if (end) {
        if (is_negative) {
            *end++ = '-';
        }
        finish(writer->text, end + number_format_unsigned(magnitude, end));
    }
}

void json_write_integer(json_writer *writer, int64_t value) {
    write_whole(writer, value < 0, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void json_write_unsigned(json_writer *writer, uint64_t value) {
    write_whole(writer, false, value);
}

void json_write_double(json_writer *writer, double value) {
    char *end = begin_item(writer, NUMBER_TEXT_SIZE);
    if (end) {
        finish(writer->text, end + number_format_double(value, end));
    }
}

void json_write_float(json_writer *writer, float value) {
    char *end = begin_item(writer, NUMBER_TEXT_SIZE);
    if (end) {
        finish(writer->text, end + number_format_float(value, end));
    }
}
