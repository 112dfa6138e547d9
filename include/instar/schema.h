/* Declaring component types, looking at them, and replacing them while instances live. */
#ifndef INSTAR_SCHEMA_H
#define INSTAR_SCHEMA_H

#include <instar/value.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_TYPES = 4000,
    INSTAR_MAX_NAME_BYTES = 128, /* of a type, a field, an enum member or a system */
    INSTAR_MAX_FIELDS = 1024,
    INSTAR_MAX_ENUM_MEMBERS = 4096,
    INSTAR_MAX_COMPONENT_BYTES = 1 << 20,
    INSTAR_MAX_ALIGN = 256,
};

enum {
    INSTAR_FIELD_REPLICATED = 1 << 0,
    /* Closed to instar_component_set and, in a schema from C, to scripts. Files still set it. */
    INSTAR_FIELD_READONLY = 1 << 1,
    /* When its numeric kind changes, values are converted and not reset. */
    INSTAR_FIELD_CONVERT = 1 << 2,
    /* When its default changes, instances that hold the old default take the new one. */
    INSTAR_FIELD_TUNING = 1 << 3,
    /* Replicated, and only to the client that owns the object. */
    INSTAR_FIELD_OWNER_ONLY = 1 << 4,
};

enum {
    INSTAR_SCHEMA_REQUIRED = 1 << 0, /* every object has it, and nobody removes it */
    INSTAR_SCHEMA_INTERNAL = 1 << 1, /* hidden from scripts, tools and files */
    /* Each component points at a target, and an object can have one for each; see relationship.h */
    INSTAR_SCHEMA_RELATIONSHIP = 1 << 2,
    INSTAR_SCHEMA_EXCLUSIVE = 1 << 3, /* an object has one in all, and another replaces it */
    INSTAR_SCHEMA_CASCADE = 1 << 4,   /* an object is destroyed along with its target */
    /* Only the engine sets these two. A dormant type has instances from a file, and nothing defines
     * it yet. If it is also unparsed, its fields hold the text of those in the file. */
    INSTAR_SCHEMA_DORMANT = 1 << 5,
    INSTAR_SCHEMA_UNPARSED = 1 << 6,
};

/* Here and below, `was` is an earlier name, for migration, or several with commas between them and
 * the latest first: "health, life". */
typedef struct instar_enum_member {
    const char *name;
    const char *was;
} instar_enum_member;

/* Zeroed members mean the default. Registration copies everything that it points to. */
typedef struct instar_field_desc {
    const char *name; /* letters, digits and underscores, not starting with a digit */
    instar_kind kind;
    size_t offset;  /* struct schemas only */
    uint32_t count; /* the length of a fixed array; zero for a single value */
    uint32_t flags; /* INSTAR_FIELD_ */
    const char *description;
    const char *was;
    /* None means zero, and the identity for a quaternion. An array gets it in each element. */
    instar_value default_value;
    const instar_value *default_elements; /* `count` values, in place of `default_value` */
    instar_value min, max; /* numbers; in a vector or a colour they bound each part */
    const instar_enum_member *members;
    size_t member_count;
    const char *value_type; /* for INSTAR_VALUE, such as INSTAR_COLOR_SEQUENCE */
    /* Limits a reference to components of the type of this name, or to objects that have one. The
     * type may be registered later. While a target does not fit, the field reads as none. */
    const char *refers_to;
    /* For floats and vectors: clients get the nearest multiple of this. Zero sends it exactly. */
    double precision;
    uint64_t reserved[8];
} instar_field_desc;

/* A value that a required component starts with when this one brings it along. */
typedef struct instar_requirement_value {
    const char *type, *field;
    size_t element;
    instar_value value;
} instar_requirement_value;

/* One instance while it migrates. Valid during the `migrate` call. */
typedef struct instar_migration instar_migration;

/* Zeroed members mean the default. Registration copies everything but `user`. */
typedef struct instar_schema_desc {
    const char *name;
    const instar_field_desc *fields;
    size_t field_count;
    const char *description;
    uint32_t flags; /* INSTAR_SCHEMA_ */

    size_t size, align;   /* struct schemas only */
    const void *defaults; /* struct schemas only: a whole struct that new instances start from */

    /* Names of types that are added along with this one, and cannot be removed before it. */
    const char *const *requirements;
    size_t requirement_count;
    const instar_requirement_value *requirement_values;
    size_t requirement_value_count;

    const char *was;          /* it takes over the instances of that type */
    uint32_t version;         /* raising it runs `migrate` */
    bool migrate_to_defaults; /* added and reset fields take their default, and not zero */

    /* Hooks run in both modes. These three may add, remove, spawn and destroy. */
    void (*on_add)(instar_engine *engine, instar_component component, void *user);
    void (*on_remove)(instar_engine *engine, instar_component component, void *user);
    void (*after_load)(instar_engine *engine, instar_component component, void *user);
    /* These two return NULL to accept, or the reason to refuse, and may not change the engine.
     * `validate` sees the defaults, and the outcome of each checked write, load and migration. */
    const char *(*validate)(const instar_engine *engine, const void *data, void *user);
    const char *(*migrate)(instar_migration *migration, void *user);
    void *user;
    uint64_t reserved[16];
} instar_schema_desc;

/* The engine owns these two. They are valid until the schema is replaced. */
typedef struct instar_field_info {
    const char *name;
    instar_kind kind;
    size_t offset;
    size_t size;    /* of one element */
    uint32_t count; /* zero for a single value */
    uint32_t flags;
    const char *description; /* never NULL */
    const char *was;         /* NULL if none */
    instar_value min, max;   /* of kind INSTAR_NONE where there is no limit */
    const instar_enum_member *members;
    size_t member_count;
    const char *value_type; /* NULL unless the kind is INSTAR_VALUE */
    const char *refers_to;  /* NULL unless it is a reference that is limited to a type */
    double precision;
    uint64_t reserved[8];
} instar_field_info;

typedef struct instar_schema_info {
    const char *name;
    const char *description; /* never NULL */
    const char *was;         /* NULL if none */
    uint32_t flags;
    uint32_t version;
    bool is_struct;
    size_t size, align;
    const void *defaults;            /* `size` bytes */
    const instar_field_info *fields; /* in the order of their declaration */
    size_t field_count;
    const instar_type *requirements;
    size_t requirement_count;
} instar_schema_info;

typedef struct instar_migration_report {
    size_t instances;
    size_t fields_kept, fields_added, fields_dropped, fields_reset;
    size_t values_adjusted;     /* clamped, rounded, or of an enum member that is gone */
    size_t values_retuned;      /* took a changed default */
    size_t old_defaults_kept;   /* still hold a default that has changed */
    size_t instances_with_loss; /* had a value dropped, reset or adjusted */
    const char *summary;        /* the line that was logged */
} instar_migration_report;

/* Registers a schema that the engine lays out. A name that already names a described schema
 * replaces it, migrates its instances and returns the same type. On failure nothing has changed.
 * Refused inside a callback or a loop. */
INSTAR_API instar_type instar_engine_register_component_schema(instar_engine *engine,
                                                               const instar_schema_desc *desc);

/* Registers a schema for a C struct, which can never be replaced. Members without a field are
 * kept in memory and in snapshots, and are in no file and no checksum. */
INSTAR_API instar_type instar_engine_register_component_struct(instar_engine *engine,
                                                               const instar_schema_desc *desc);

/* None if no type has the name; that is not an error. */
INSTAR_API instar_type instar_engine_component_type(const instar_engine *engine, const char *name);

/* Lists the types in order of name, internal ones included. None past the last. */
INSTAR_API size_t instar_type_count(const instar_engine *engine);
INSTAR_API instar_type instar_type_at(const instar_engine *engine, size_t index);

/* NULL on failure. Valid until the schema is replaced. */
INSTAR_API const instar_schema_info *instar_schema(instar_engine *engine, instar_type type);

/* NULL if the type has no such field; that is not an error. */
INSTAR_API const instar_field_info *instar_schema_field(instar_engine *engine, instar_type type,
                                                        const char *name);

/* `element` is zero unless the field is an array. */
INSTAR_API bool instar_schema_default(instar_engine *engine, instar_type type, const char *field,
                                      size_t element, instar_value *value);

/* What the type's latest replacement did; NULL if there was none. Valid until the next one. */
INSTAR_API const instar_migration_report *instar_schema_last_migration(instar_engine *engine,
                                                                       instar_type type);

/* For use inside `migrate`. The instance already holds what the other migration rules gave it. */
INSTAR_API uint32_t instar_migration_old_version(const instar_migration *migration);
INSTAR_API const instar_schema_info *instar_migration_old_schema(const instar_migration *migration);
INSTAR_API const instar_schema_info *instar_migration_new_schema(const instar_migration *migration);
/* These read the new and the old instance. False if it has no such field or element. A reference
 * whose target is not loaded yet gives a handle that is good only for instar_migration_set. */
INSTAR_API bool instar_migration_get(const instar_migration *migration, const char *field,
                                     size_t element, instar_value *value);
INSTAR_API bool instar_migration_get_old(const instar_migration *migration, const char *field,
                                         size_t element, instar_value *value);
/* A checked write to the new instance. If it fails, so does the whole migration. */
INSTAR_API bool instar_migration_set(instar_migration *migration, const char *field, size_t element,
                                     instar_value value);

/* Fills a schema descriptor's size, alignment and fields from a struct and an array (C only):
 *     {.name = "game.ship", INSTAR_STRUCT(ship, fields)} */
#define INSTAR_STRUCT(type, field_array)                                                           \
    .size = sizeof(type), .align = _Alignof(type), .fields = (field_array),                        \
    .field_count = sizeof(field_array) / sizeof((field_array)[0])

/* Fill a field descriptor's name, kind and offset from a struct member (C only):
 *     {INSTAR_FIELD(ship, speed), .min = instar_value_number(0)}
 * An enum member needs INSTAR_ENUM_FIELD, and an array INSTAR_ARRAY_FIELD. */
#define INSTAR_FIELD(type, member)                                                                 \
    .name = #member, .kind = INSTAR_KIND_OF(((type *)0)->member), .offset = offsetof(type, member)

#define INSTAR_ARRAY_FIELD(type, member)                                                           \
    .name = #member, .kind = INSTAR_KIND_OF(((type *)0)->member[0]),                               \
    .offset = offsetof(type, member),                                                              \
    .count = sizeof(((type *)0)->member) / sizeof(((type *)0)->member[0])

#define INSTAR_ENUM_FIELD(type, member)                                                            \
    .name = #member, .kind = sizeof(((type *)0)->member) == 4 ? INSTAR_ENUM : INSTAR_NONE,         \
    .offset = offsetof(type, member)

/* clang-format off */
#define INSTAR_KIND_OF(expression) _Generic((expression),                                          \
    bool: INSTAR_BOOL, float: INSTAR_F32, double: INSTAR_F64,                                      \
    int8_t: INSTAR_I8, int16_t: INSTAR_I16, int32_t: INSTAR_I32, int64_t: INSTAR_I64,              \
    uint8_t: INSTAR_U8, uint16_t: INSTAR_U16, uint32_t: INSTAR_U32, uint64_t: INSTAR_U64,          \
    instar_vec2: INSTAR_VEC2, instar_vec3: INSTAR_VEC3, instar_vec4: INSTAR_VEC4,                  \
    instar_quat: INSTAR_QUAT, instar_color: INSTAR_COLOR, instar_string: INSTAR_STRING,            \
    instar_uuid: INSTAR_UUID, instar_object: INSTAR_OBJECT, instar_component: INSTAR_COMPONENT,    \
    instar_sequence: INSTAR_VALUE, instar_any: INSTAR_ANY)
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
