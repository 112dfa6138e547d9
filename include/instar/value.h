/* The kinds that a field can have, and one value of any of them. */
#ifndef INSTAR_VALUE_H
#define INSTAR_VALUE_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each comment gives the C type that a field of the kind is stored as. */
typedef enum instar_kind {
    INSTAR_NONE,      /* no value; never the kind of a field */
    INSTAR_BOOL,      /* bool */
    INSTAR_I8,        /* int8_t */
    INSTAR_I16,       /* int16_t */
    INSTAR_I32,       /* int32_t */
    INSTAR_I64,       /* int64_t */
    INSTAR_U8,        /* uint8_t */
    INSTAR_U16,       /* uint16_t */
    INSTAR_U32,       /* uint32_t */
    INSTAR_U64,       /* uint64_t */
    INSTAR_F32,       /* float */
    INSTAR_F64,       /* double */
    INSTAR_VEC2,      /* instar_vec2 */
    INSTAR_VEC3,      /* instar_vec3 */
    INSTAR_VEC4,      /* instar_vec4 */
    INSTAR_QUAT,      /* instar_quat */
    INSTAR_COLOR,     /* instar_color */
    INSTAR_STRING,    /* instar_string */
    INSTAR_ENUM,      /* uint32_t, the member's position */
    INSTAR_UUID,      /* instar_uuid */
    INSTAR_OBJECT,    /* instar_object */
    INSTAR_COMPONENT, /* instar_component */
    INSTAR_VALUE,     /* instar_sequence; see sequence.h */
    INSTAR_ANY,       /* instar_any: a table, or any other script value; see table.h */
} instar_kind;

/* A value on its way into or out of a field. Any numeric kind can be written to any numeric field
 * that it fits, and a string can be written to an enum field, as a member's name. */
typedef struct instar_value {
    instar_kind kind;
    union {
        bool boolean;              /* BOOL */
        int64_t integer;           /* I8 to I64 */
        uint64_t unsigned_integer; /* U8 to U64 */
        double number;             /* F32, F64 */
        float vector[4];           /* VEC2 to COLOR, as bare numbers */
        instar_vec2 vec2;
        instar_vec3 vec3;
        instar_vec4 vec4;
        instar_quat quat;
        instar_color color;
        instar_text text; /* STRING, and ENUM as the member's name */
        instar_uuid uuid;
        instar_object object;
        instar_component component;
        instar_sequence sequence;          /* VALUE; none stands for the type's default */
        const struct instar_any_item *any; /* ANY; only the engine makes these, and NULL is nil */
    } as;
} instar_value;

INSTAR_API instar_value instar_value_bool(bool boolean);
INSTAR_API instar_value instar_value_integer(int64_t integer);
INSTAR_API instar_value instar_value_unsigned(uint64_t integer);
INSTAR_API instar_value instar_value_number(double number);
INSTAR_API instar_value instar_value_vec2(float x, float y);
INSTAR_API instar_value instar_value_vec3(float x, float y, float z);
INSTAR_API instar_value instar_value_vec4(float x, float y, float z, float w);
INSTAR_API instar_value instar_value_quat(float x, float y, float z, float w);
INSTAR_API instar_value instar_value_color(float r, float g, float b, float a);
/* Borrows `text`, which ends in a zero. NULL is the empty string. */
INSTAR_API instar_value instar_value_string(const char *text);
/* The same for text that need not end in a zero. */
INSTAR_API instar_value instar_value_text(const char *text, size_t length);
INSTAR_API instar_value instar_value_uuid(instar_uuid uuid);
INSTAR_API instar_value instar_value_object(instar_object object);
INSTAR_API instar_value instar_value_component(instar_component component);
INSTAR_API instar_value instar_value_sequence(instar_sequence sequence);

/* The kind's name as files and scripts spell it, such as "f64". NULL if there is no such kind. */
INSTAR_API const char *instar_kind_name(instar_kind kind);

/* Gives the stored form of a string, for code that writes through a data pointer. Store it in a
 * field before the frame ends: strings that no field holds are freed between frames. Fails if the
 * text is not UTF-8, holds a zero byte, or is longer than INSTAR_MAX_STRING_BYTES. */
INSTAR_API bool instar_string_make(instar_engine *engine, const char *text, size_t length,
                                   instar_string *string);

/* Never NULL, and ends in a zero. Valid at least until the frame ends. */
INSTAR_API const char *instar_string_text(const instar_engine *engine, instar_string string);

enum {
    INSTAR_MAX_STRING_BYTES = 16 << 20,
};

#ifdef __cplusplus
}
#endif

#endif
