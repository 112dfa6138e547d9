#include "edit/settings_input.h"

#include "base/array.h"
#include "base/number_text.h"
#include "base/text_compare.h"
#include "edit/settings_object.h"

#include <float.h>

static bool append_key(json_reader *reader, const json_token *key, char *list) {
    instar_text name = key->text;
    if (key->kind != JSON_STRING || name.length == 0 || memchr(name.data, '\0', name.length)) {
        return json_fail_expected(reader, key, "a key's name, such as \"Space\"");
    }
    if (text_is(name, ",")) {
        return json_fail(reader, key->offset, "commas separate keys; this one is named \"Comma\"");
    }
    size_t length = strlen(list);
    size_t start = length > 0 ? length + strlen(", ") : 0;
    if (start + name.length > INSTAR_MAX_KEY_LIST_BYTES) {
        return json_fail(reader, key->offset, "a list of keys holds at most %d bytes",
                         INSTAR_MAX_KEY_LIST_BYTES);
    }
    memcpy(list + length, ", ", start - length);
    memcpy(list + start, name.data, name.length);
    list[start + name.length] = '\0';
    return true;
}

static bool read_keys(json_reader *reader, const json_token *value, char *list) {
    if (value->kind != JSON_ARRAY) {
        return value->kind == JSON_NULL || append_key(reader, value, list);
    }
    json_token key;
    while (json_next(reader, &key)) {
        if (key.kind == JSON_CLOSE) {
            return true;
        }
        if (!append_key(reader, &key, list)) {
            return false;
        }
    }
    return false;
}

static bool read_positive(json_reader *reader, const json_token *value, void *input) {
    return read_keys(reader, value, ((named_input *)input)->keys);
}

static bool read_negative(json_reader *reader, const json_token *value, void *input) {
    return read_keys(reader, value, ((named_input *)input)->negative_keys);
}

static bool read_range(json_reader *reader, const json_token *value, void *input) {
    double range = 0;
    if (value->kind != JSON_NUMBER ||
        !number_parse_double(value->text.data, value->text.length, &range) || range < FLT_MIN ||
        range > FLT_MAX) {
        return json_fail_expected(reader, value, "a number above 0 for \"range\"");
    }
    ((named_input *)input)->range = (float)range;
    return true;
}

static bool read_details(json_reader *reader, input_kind kind, named_input *input) {
    static const setting_key keys[] = {
        {"negative", read_negative}, {"positive", read_positive}, {"range", read_range}};
    json_token value;
    if (!json_next(reader, &value)) {
        return false;
    }
    if (kind == INPUT_BUTTON) {
        return read_keys(reader, &value, input->keys);
    }
    return value.kind == JSON_OBJECT
               ? settings_read_object(reader, keys, COUNT_OF(keys), input)
               : json_fail_expected(reader, &value,
                                    "an axis, such as {\"negative\": \"A\", \"positive\": \"D\"}");
}

/* `name` is a key, whose value follows, or an item of a list of names. */
static bool read_one(json_reader *reader, const json_token *name, input_kind kind,
                     input_names *names) {
    named_input input = {0};
    if ((name->kind != JSON_KEY && name->kind != JSON_STRING) ||
        name->text.length > INSTAR_MAX_INPUT_NAME_BYTES ||
        memchr(name->text.data, '\0', name->text.length)) {
        return json_fail_expected(reader, name, "a name of at most 63 bytes");
    }
    memcpy(input.name, name->text.data, name->text.length);
    uint32_t index = 0;
    reason why;
    if (input_names_find(names, kind, input.name, &index, &why)) {
        return json_fail_duplicate(reader, name);
    }
    if (name->kind == JSON_KEY && !read_details(reader, kind, &input)) {
        return false;
    }
    instar_button_desc button = {.name = input.name, .keys = input.keys};
    instar_axis_desc axis = {.name = input.name,
                             .negative_keys = input.negative_keys,
                             .positive_keys = input.keys,
                             .range = input.range};
    return (kind == INPUT_BUTTON ? input_names_add_button(names, &button, &why)
                                 : input_names_add_axis(names, &axis, &why)) ||
           json_fail(reader, name->offset, "cannot define %s: %s",
                     kind == INPUT_BUTTON ? "a button" : "an axis", why.text);
}

static bool read_all(json_reader *reader, const json_token *value, input_kind kind,
                     input_names *names) {
    if (value->kind != JSON_OBJECT && value->kind != JSON_ARRAY) {
        return json_fail_expected(reader, value, "a list of names, or an object with their keys");
    }
    json_token name;
    while (json_next(reader, &name)) {
        if (name.kind == JSON_CLOSE) {
            return true;
        }
        if (!read_one(reader, &name, kind, names)) {
            return false;
        }
    }
    return false;
}

static bool read_buttons(json_reader *reader, const json_token *value, void *names) {
    return read_all(reader, value, INPUT_BUTTON, names);
}

static bool read_axes(json_reader *reader, const json_token *value, void *names) {
    return read_all(reader, value, INPUT_AXIS, names);
}

bool settings_read_input(json_reader *reader, const json_token *value, input_names *names) {
    static const setting_key keys[] = {{"buttons", read_buttons}, {"axes", read_axes}};
    return value->kind == JSON_OBJECT
               ? settings_read_object(reader, keys, COUNT_OF(keys), names)
               : json_fail_expected(reader, value, "an object with \"buttons\" and \"axes\"");
}
