#include "tools/json_members.h"

#include "base/utf8.h"

#include <float.h>
#include <math.h>

json_writer json_begin_line(text_buffer *text) {
    json_writer json = {.text = text};
    text_buffer_clear(text);
    json_begin_object(&json);
    json_keep_on_one_line(&json);
    return json;
}

void json_end_line(json_writer *json) {
    json_end_object(json);
    text_buffer *text = json->text;
    for (size_t at = 0; at < text->length; at++) {
        at += utf8_valid_length(text->data + at, text->length - at);
        if (at < text->length) {
            text->data[at] = '?';
        }
    }
}

void json_put_object(json_writer *json, const char *key) {
    json_write_key(json, key);
    json_begin_object(json);
}

void json_put_array(json_writer *json, const char *key) {
    json_write_key(json, key);
    json_begin_array(json);
}

void json_put_string(json_writer *json, const char *key, const char *text) {
    json_write_key(json, key);
    json_write_string(json, text);
}

void json_put_bool(json_writer *json, const char *key, bool value) {
    json_write_key(json, key);
    json_write_bool(json, value);
}

void json_put_unsigned(json_writer *json, const char *key, uint64_t value) {
    json_write_key(json, key);
    json_write_unsigned(json, value);
}

static void write_float(json_writer *json, double value) {
    if (fabs(value) <= FLT_MAX) {
        json_write_float(json, (float)value);
    } else {
        json_write_null(json);
    }
}

void json_put_float(json_writer *json, const char *key, double value) {
    json_write_key(json, key);
    write_float(json, value);
}

void json_write_floats(json_writer *json, const float *values, size_t count) {
    json_begin_array(json);
    for (size_t i = 0; i < count; i++) {
        write_float(json, values[i]);
    }
    json_end_array(json);
}

void json_put_floats(json_writer *json, const char *key, const float *values, size_t count) {
    json_write_key(json, key);
    json_write_floats(json, values, count);
}

void json_put_flag(json_writer *json, const char *key, bool is_set) {
    if (is_set) {
        json_put_bool(json, key, true);
    }
}

void json_put_count(json_writer *json, const char *key, uint64_t count) {
    if (count > 0) {
        json_put_unsigned(json, key, count);
    }
}

void json_put_text(json_writer *json, const char *key, const char *text) {
    if (text && text[0] != '\0') {
        json_put_string(json, key, text);
    }
}
