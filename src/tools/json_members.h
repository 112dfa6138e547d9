/* Writing an object that stays on one line, a member at a time. */
#ifndef INSTAR_TOOLS_JSON_MEMBERS_H
#define INSTAR_TOOLS_JSON_MEMBERS_H

#include "json/json_writer.h"

/* Replaces what `text` holds with an open object. */
json_writer json_begin_line(text_buffer *text);

/* Closes it. Logs and file names can hold any bytes, so what is not UTF-8 becomes a question mark.
 */
void json_end_line(json_writer *json);

/* A writer that appends one value of any kind to `text`, on one line. */
static inline json_writer json_begin_fragment(text_buffer *text) {
    return (json_writer){.text = text, .depth = 1, .line_depth = 1};
}

/* These open the member's value. */
void json_put_object(json_writer *json, const char *key);
void json_put_array(json_writer *json, const char *key);

void json_put_string(json_writer *json, const char *key, const char *text);
void json_put_bool(json_writer *json, const char *key, bool value);
void json_put_unsigned(json_writer *json, const char *key, uint64_t value);

/* A number that is not finite is written as null. */
void json_put_float(json_writer *json, const char *key, double value);
void json_put_floats(json_writer *json, const char *key, const float *values, size_t count);
void json_write_floats(json_writer *json, const float *values, size_t count);

/* These leave the member out if it is false, zero, NULL or empty, to keep results short. */
void json_put_flag(json_writer *json, const char *key, bool is_set);
void json_put_count(json_writer *json, const char *key, uint64_t count);
void json_put_text(json_writer *json, const char *key, const char *text);

#endif
