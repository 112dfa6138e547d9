/* Writes JSON that diffs well: one value a line, indented by two spaces. A failed allocation shows
 * in the text buffer. */
#ifndef INSTAR_JSON_JSON_WRITER_H
#define INSTAR_JSON_JSON_WRITER_H

#include "base/text_buffer.h"

/* Start one as `{.text = &buffer}`. */
typedef struct json_writer {
    text_buffer *text;
    size_t depth;
    size_t line_depth; /* the depth of the container that is kept on one line; zero for none */
    bool has_items;    /* in the innermost container */
    bool is_after_key;
} json_writer;

void json_begin_object(json_writer *writer);
void json_end_object(json_writer *writer);
void json_begin_array(json_writer *writer);
void json_end_array(json_writer *writer);

/* Keeps the container that was just begun on one line, with all that it holds. */
void json_keep_on_one_line(json_writer *writer);

/* Keys and strings are UTF-8. */
void json_write_key(json_writer *writer, const char *key);
void json_write_string(json_writer *writer, const char *text);

/* `json` is a whole value, and is copied as it stands. */
void json_write_raw(json_writer *writer, instar_text json);

void json_write_null(json_writer *writer);
void json_write_bool(json_writer *writer, bool value);
void json_write_integer(json_writer *writer, int64_t value);
void json_write_unsigned(json_writer *writer, uint64_t value);

/* The shortest text that reads back bit for bit. JSON has only finite numbers. */
void json_write_double(json_writer *writer, double value);
void json_write_float(json_writer *writer, float value);

#endif
