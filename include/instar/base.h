/* Handles, plain value types, and the allocator and logger that a host may supply. */
#ifndef INSTAR_BASE_H
#define INSTAR_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define INSTAR_API __attribute__((visibility("default")))
#else
#define INSTAR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* One independent runtime. Use an engine from one thread at a time. */
typedef struct instar_engine instar_engine;

/* Handles are valid in the engine that made them and nowhere else. Zero means none or failure. */
typedef struct instar_scene {
    uint64_t id;
} instar_scene;

typedef struct instar_object {
    uint64_t id;
} instar_object;

typedef struct instar_component {
    uint64_t id;
} instar_component;

typedef struct instar_type {
    uint32_t id;
} instar_type;

/* How a string field is stored. Zero is the empty string. See instar_string_text. */
typedef struct instar_string {
    uint32_t id;
} instar_string;

/* How a sequence field is stored. Zero is its value type's default. See sequence.h. */
typedef struct instar_sequence {
    uint32_t id;
} instar_sequence;

/* How a field of kind INSTAR_ANY is stored. Zero is nil. See table.h. */
typedef struct instar_any {
    uint32_t id;
} instar_any;

/* The lasting name of an object, a component or an asset. All zero means none. */
typedef struct instar_uuid {
    uint8_t bytes[16];
} instar_uuid;

/* Borrowed bytes, which need not end in a zero. */
typedef struct instar_text {
    const char *data;
    size_t length;
} instar_text;

typedef struct instar_vec2 {
    float x, y;
} instar_vec2;

typedef struct instar_vec3 {
    float x, y, z;
} instar_vec3;

typedef struct instar_vec4 {
    float x, y, z, w;
} instar_vec4;

typedef struct instar_quat {
    float x, y, z, w;
} instar_quat;

typedef struct instar_color {
    float r, g, b, a;
} instar_color;

/* `reallocate` behaves as realloc does, and frees `block` when `size` is zero. Blocks must be
 * aligned as malloc aligns them. It may return NULL at any time: the call that needed the memory
 * fails and changes nothing. Left NULL, the C library allocates, and the largest tables are mapped
 * from the system, where they grow with no copy. */
typedef struct instar_allocator {
    void *(*reallocate)(void *user, void *block, size_t size);
    void *user;
} instar_allocator;

typedef enum instar_log_level {
    INSTAR_LOG_INFO,
    INSTAR_LOG_WARNING,
    INSTAR_LOG_ERROR,
} instar_log_level;

/* Structs hold enums, so an option such as -fshort-enums would change their layout. */
typedef char instar_enums_have_32_bits[sizeof(instar_log_level) == sizeof(uint32_t) ? 1 : -1];

/* `message` has no final newline and is valid during the call. `write` may not call the engine.
 * Left NULL, messages go to standard error. */
typedef struct instar_logger {
    void (*write)(void *user, instar_log_level level, const char *message);
    void *user;
} instar_logger;

enum {
    INSTAR_UUID_TEXT_SIZE = 37, /* 36 characters and a zero */
};

/* Writes the lower-case 8-4-4-4-12 form. */
INSTAR_API void instar_uuid_format(instar_uuid uuid, char text[INSTAR_UUID_TEXT_SIZE]);

/* Reads the 8-4-4-4-12 form in either case. On failure `*uuid` is untouched. */
INSTAR_API bool instar_uuid_parse(const char *text, size_t length, instar_uuid *uuid);

INSTAR_API bool instar_uuid_equal(instar_uuid first, instar_uuid second);
INSTAR_API bool instar_uuid_is_none(instar_uuid uuid);

#ifdef __cplusplus
}
#endif

#endif
