#include "tools/field_values.h"

#include "core/field.h"
#include "core/kind.h"
#include "files/sequence_json.h"
#include "files/table_json.h"
#include "files/value_read.h"
#include "tools/lookup.h"

#include <instar/component.h>
#include <instar/object.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define RADIANS_IN_A_DEGREE 0.017453292519943295

enum {
    LEAST_LIKELY_BYTE = 32,
};

static bool read_token(tool_call *call, json_reader *reader, const instar_field_info *field,
                       instar_value *value) {
    json_token first;
    if (!json_next(reader, &first)) {
        return false;
    }
    if (field->kind == INSTAR_ANY) {
        return table_json_read(call->engine, reader, &first, field->name, value);
    }
    if (field->kind == INSTAR_VALUE) {
        return sequence_json_read(call->engine, reader, &first,
                                  field_value_type(call->engine, field), value);
    }
    return value_read(reader, &first, field->kind, value);
}

static bool parse_hex_color(const char *text, instar_value *color) {
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6 && digits != 8) || text[digits + 1] != '\0') {
        return false;
    }
    size_t width = digits == 3 ? 1 : 2;
    *color = instar_value_color(0, 0, 0, 1);
    for (size_t i = 0; i < digits / width; i++) {
        char pair[] = {text[1 + width * i], text[width * (i + 1)], '\0'};
        color->as.vector[i] = (float)strtoul(pair, NULL, 16) / UINT8_MAX;
    }
    return true;
}

/* Writes out each hexadecimal colour, at any depth. */
static void write_with_colors(json_writer *json, const json_node *node) {
    instar_value color;
    if (node->kind == JSON_STRING && parse_hex_color(node->text, &color)) {
        json_write_floats(json, color.as.vector, COUNT_OF(color.as.vector));
        return;
    }
    if (node->count == 0) {
        json_write_node(json, node);
        return;
    }
    bool is_object = node->kind == JSON_OBJECT;
    (is_object ? json_begin_object : json_begin_array)(json);
    for (const json_node *item = json_first(node); item; item = json_following(item)) {
        if (is_object) {
            json_write_key(json, item->key);
        }
        write_with_colors(json, item);
    }
    (is_object ? json_end_object : json_end_array)(json);
}

static void write_flat_keypoints(json_writer *json, const json_node *value) {
    json_begin_array(json);
    for (uint64_t time = 0; time <= 1; time++) {
        json_begin_object(json);
        json_put_unsigned(json, "time", time);
        json_write_key(json, "value");
        write_with_colors(json, value);
        json_end_object(json);
    }
    json_end_array(json);
}

/* From a file's form, a bare list of keypoints, or one value for all times. */
static void write_sequence(json_writer *json, const json_node *node) {
    if (node->kind == JSON_OBJECT || node->kind == JSON_NULL) {
        write_with_colors(json, node);
        return;
    }
    json_begin_object(json);
    json_write_key(json, "keypoints");
    bool is_list = node->kind == JSON_ARRAY && !json_is(json_first(node), JSON_NUMBER);
    (is_list ? write_with_colors : write_flat_keypoints)(json, node);
    json_end_object(json);
}

/* The readers of files do the work, so that there is one form with one set of messages. */
static bool read_as_in_a_file(tool_call *call, const instar_field_info *field,
                              const json_node *node, instar_value *value) {
    text_buffer text = {.allocator = engine_allocator(call->engine)};
    json_writer json = json_begin_fragment(&text);
    (field->kind == INSTAR_VALUE ? write_sequence : json_write_node)(&json, node);
    json_reader *reader =
        text.failed ? NULL : json_reader_open(text.allocator, text.data, text.length);
    bool is_read = reader ? read_token(call, reader, field, value) ||
                                tool_fail(call, "%s", json_reader_problem(reader)->text)
                          : tool_fail_out_of_memory(call);
    json_reader_close(reader);
    text_buffer_free(&text);
    return is_read;
}

/* Brighter than white is allowed, so this is no refusal. */
static void warn_of_bytes(tool_call *call, const instar_field_info *field, const json_node *color) {
    for (const json_node *part = json_first(color); part; part = json_following(part)) {
        if (json_unsigned_or(part, 0) >= LEAST_LIKELY_BYTE) {
            engine_log(call->engine, INSTAR_LOG_WARNING,
                       "%s has a part of %s, but a colour's parts go from 0 to 1, not to 255",
                       field->name, part->text);
            return;
        }
    }
}

static bool read_turn(tool_call *call, const json_node *node, instar_value *value) {
    double degrees = json_number_or(json_member(node, "degrees"), NAN);
    if (!isfinite(degrees) || node->count != 1) {
        return tool_fail(call, "expected [x, y, z, w], or {\"degrees\": 90} for a turn about z");
    }
    double half = degrees * RADIANS_IN_A_DEGREE / 2;
    *value = instar_value_quat(0, 0, (float)sin(half), (float)cos(half));
    return true;
}

/* {"x": 1} changes that part of `value` alone, and [x, y] leaves z. */
static bool read_parts(tool_call *call, const instar_field_info *field, const json_node *node,
                       instar_value *value) {
    const char *names = field->kind == INSTAR_COLOR ? "rgba" : "xyzw";
    size_t count = field->size / sizeof(float);
    if (value->kind != field->kind) {
        *value = field->kind == INSTAR_COLOR ? instar_value_color(0, 0, 0, 1)
                                             : (instar_value){.kind = field->kind};
    }
    size_t position = 0;
    for (const json_node *part = json_first(node); part; part = json_following(part), position++) {
        if (node->kind == JSON_OBJECT) {
            position = strlen(part->key) == 1 ? strcspn(names, part->key) : count;
        }
        if (position >= count) {
            return tool_fail(call, "there is no part \"%.32s\"; the parts are the letters of %.*s",
                             part->key, (int)count, names);
        }
        instar_value number = {0};
        if (!read_as_in_a_file(call, &(instar_field_info){.kind = INSTAR_F32}, part, &number)) {
            return false;
        }
        value->as.vector[position] = (float)number.as.number;
    }
    return true;
}

static bool read_component_reference(tool_call *call, const instar_field_info *field,
                                     const char *address, instar_value *value) {
    if (!field->refers_to) {
        return tool_fail(call, "expected a component's id, which object_get shows as \"$id\"");
    }
    instar_object object;
    const component_type *type = lookup_type(call, field->refers_to);
    if (!type || !lookup_object(call, address, &object)) {
        return false;
    }
    instar_component target = lookup_existing(call->engine, object, type);
    if (target.id == 0) {
        return tool_fail(call, "\"%.128s\" has no %s", address, field->refers_to);
    }
    *value = instar_value_uuid(instar_component_id(call->engine, target));
    return true;
}

static bool read_reference(tool_call *call, const instar_field_info *field, const char *address,
                           instar_value *value) {
    instar_uuid id;
    bool is_id = instar_uuid_parse(address, strlen(address), &id);
    bool is_for_component = field->kind == INSTAR_COMPONENT;
    if (is_id && !(is_for_component && instar_object_from_id(call->engine, id).id != 0)) {
        *value = instar_value_uuid(id);
        return true;
    }
    if (is_for_component) {
        return read_component_reference(call, field, address, value);
    }
    instar_object object;
    if (!lookup_object(call, address, &object)) {
        return false;
    }
    *value = instar_value_uuid(instar_object_id(call->engine, object));
    return true;
}

bool field_value_read(tool_call *call, const instar_field_info *field, const json_node *node,
                      instar_value *value) {
    kind_family family = kind_family_of(field->kind);
    if (node->kind == JSON_STRING && (family == FAMILY_STRING || family == FAMILY_ENUM)) {
        *value = instar_value_string(node->text);
        return true;
    }
    if (node->kind == JSON_STRING && family == FAMILY_REFERENCE) {
        return read_reference(call, field, node->text, value);
    }
    if (node->kind == JSON_STRING && field->kind == INSTAR_COLOR) {
        return parse_hex_color(node->text, value) ||
               tool_fail(call, "expected [r, g, b] or [r, g, b, a] from 0 to 1, or \"#rrggbb\"");
    }
    if (field->kind == INSTAR_COLOR) {
        warn_of_bytes(call, field, node);
    }
    if (field->kind == INSTAR_QUAT &&
        (node->kind == JSON_ARRAY ? node->count != 4 : !json_member(node, "w"))) {
        return read_turn(call, node, value);
    }
    if ((family == FAMILY_VECTOR && node->kind == JSON_OBJECT) ||
        (field->kind == INSTAR_VEC3 && node->count == 2)) {
        return read_parts(call, field, node, value);
    }
    return read_as_in_a_file(call, field, node, value);
}

instar_vec3 field_value_point(const json_node *node) {
    float parts[3] = {0};
    const json_node *part = json_first(node);
    for (size_t i = 0; i < COUNT_OF(parts); i++, part = json_following(part)) {
        parts[i] = (float)fmax(-FLT_MAX, fmin(json_number_or(part, 0), FLT_MAX));
    }
    return (instar_vec3){parts[0], parts[1], parts[2]};
}
