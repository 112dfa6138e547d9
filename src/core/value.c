#include <instar/value.h>

#include <string.h>

/* A caller copies a value sixteen bytes at a time, and would stall on two smaller stores. */
static instar_value value_of_word(instar_kind kind, uint64_t word) {
    instar_value value = {kind, {.unsigned_integer = word}};
#if defined(__GNUC__) && defined(__x86_64__)
    uint64_t head __attribute__((vector_size(2 * sizeof(uint64_t)))) = {kind, word};
    memcpy(&value, &head, sizeof head);
#endif
    return value;
}

instar_value instar_value_bool(bool boolean) {
    return (instar_value){INSTAR_BOOL, {.boolean = boolean}};
}

instar_value instar_value_integer(int64_t integer) {
    return value_of_word(INSTAR_I64, (uint64_t)integer);
}

instar_value instar_value_unsigned(uint64_t integer) {
    return value_of_word(INSTAR_U64, integer);
}

instar_value instar_value_number(double number) {
    uint64_t word = 0;
    memcpy(&word, &number, sizeof word);
    return value_of_word(INSTAR_F64, word);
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
