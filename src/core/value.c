#include <instar/value.h>

#include <string.h>

instar_value instar_value_bool(bool boolean) {
    return (instar_value){INSTAR_BOOL, {.boolean = boolean}};
}

instar_value instar_value_integer(int64_t integer) {
    return (instar_value){INSTAR_I64, {.integer = integer}};
}

instar_value instar_value_unsigned(uint64_t integer) {
    return (instar_value){INSTAR_U64, {.unsigned_integer = integer}};
}

instar_value instar_value_number(double number) {
    return (instar_value){INSTAR_F64, {.number = number}};
}

instar_value instar_value_vec2(float x, float y) {
    return (instar_value){INSTAR_VEC2, {.vector = {x, y}}};
}

instar_value instar_value_vec3(float x, float y, float z) {
    return (instar_value){INSTAR_VEC3, {.vector = {x, y, z}}};
}

instar_value instar_value_vec4(float x, float y, float z, float w) {
    return (instar_value){INSTAR_VEC4, {.vector = {x, y, z, w}}};
}

instar_value instar_value_quat(float x, float y, float z, float w) {
    return (instar_value){INSTAR_QUAT, {.vector = {x, y, z, w}}};
}

instar_value instar_value_color(float r, float g, float b, float a) {
    return (instar_value){INSTAR_COLOR, {.vector = {r, g, b, a}}};
}

instar_value instar_value_string(const char *text) {
    return (instar_value){INSTAR_STRING, {.text = {text ? text : "", text ? strlen(text) : 0}}};
}

instar_value instar_value_text(const char *text, size_t length) {
    return (instar_value){.kind = INSTAR_STRING, .as.text = {text, length}};
}

instar_value instar_value_uuid(instar_uuid uuid) {
    return (instar_value){INSTAR_UUID, {.uuid = uuid}};
}

instar_value instar_value_object(instar_object object) {
    return (instar_value){INSTAR_OBJECT, {.object = object}};
}

instar_value instar_value_component(instar_component component) {
    return (instar_value){INSTAR_COMPONENT, {.component = component}};
}

instar_value instar_value_sequence(instar_sequence sequence) {
    return (instar_value){INSTAR_VALUE, {.sequence = sequence}};
}
