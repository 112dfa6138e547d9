#include "core/kind.h"

#include "base/array.h"

#define STORED_AS(type) sizeof(type), _Alignof(type)

const kind_traits traits_of_kinds[] = {
    [INSTAR_NONE] = {NULL, "nothing", FAMILY_NONE, 0, 1},
    [INSTAR_BOOL] = {"bool", "a boolean", FAMILY_BOOL, STORED_AS(bool)},
    [INSTAR_I8] = {"i8", "a whole number", FAMILY_SIGNED, STORED_AS(int8_t)},
    [INSTAR_I16] = {"i16", "a whole number", FAMILY_SIGNED, STORED_AS(int16_t)},
    [INSTAR_I32] = {"i32", "a whole number", FAMILY_SIGNED, STORED_AS(int32_t)},
    [INSTAR_I64] = {"i64", "a whole number", FAMILY_SIGNED, STORED_AS(int64_t)},
    [INSTAR_U8] = {"u8", "a whole number", FAMILY_UNSIGNED, STORED_AS(uint8_t)},
    [INSTAR_U16] = {"u16", "a whole number", FAMILY_UNSIGNED, STORED_AS(uint16_t)},
    [INSTAR_U32] = {"u32", "a whole number", FAMILY_UNSIGNED, STORED_AS(uint32_t)},
    [INSTAR_U64] = {"u64", "a whole number", FAMILY_UNSIGNED, STORED_AS(uint64_t)},
    [INSTAR_F32] = {"f32", "a number", FAMILY_FLOAT, STORED_AS(float)},
    [INSTAR_F64] = {"f64", "a number", FAMILY_FLOAT, STORED_AS(double)},
    [INSTAR_VEC2] = {"vec2", "a vector of two", FAMILY_VECTOR, STORED_AS(instar_vec2)},
    [INSTAR_VEC3] = {"vec3", "a vector", FAMILY_VECTOR, STORED_AS(instar_vec3)},
    [INSTAR_VEC4] = {"vec4", "a vector of four", FAMILY_VECTOR, STORED_AS(instar_vec4)},
    [INSTAR_QUAT] = {"quat", "a quaternion", FAMILY_VECTOR, STORED_AS(instar_quat)},
    [INSTAR_COLOR] = {"color", "a colour", FAMILY_VECTOR, STORED_AS(instar_color)},
    [INSTAR_STRING] = {"string", "a string", FAMILY_STRING, STORED_AS(instar_string)},
    [INSTAR_ENUM] = {"enum", "a member's name", FAMILY_ENUM, STORED_AS(uint32_t)},
    [INSTAR_UUID] = {"uuid", "an id", FAMILY_UUID, STORED_AS(instar_uuid)},
    [INSTAR_OBJECT] = {"object", "an object", FAMILY_REFERENCE, STORED_AS(instar_object)},
    [INSTAR_COMPONENT] = {"component", "a component", FAMILY_REFERENCE,
                          STORED_AS(instar_component)},
    [INSTAR_VALUE] = {"value", "a sequence", FAMILY_VALUE, STORED_AS(instar_sequence)},
    [INSTAR_ANY] = {"any", "a table", FAMILY_ANY, STORED_AS(instar_any)},
};

_Static_assert(COUNT_OF(traits_of_kinds) == KIND_COUNT, "every kind needs its traits");

const char *instar_kind_name(instar_kind kind) {
    return kind_traits_of(kind)->name;
}
