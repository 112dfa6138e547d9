/* One version of a component type: checked, laid out, and never changed after registration.
 * Snapshots share it by counting references. */
#ifndef INSTAR_CORE_SCHEMA_H
#define INSTAR_CORE_SCHEMA_H

#include "base/array.h"
#include "base/hash_index.h"
#include "core/errors.h"

#include <instar/schema.h>

typedef enum schema_origin {
    SCHEMA_FROM_STRUCT,
    SCHEMA_FROM_DESCRIPTION,
    SCHEMA_FROM_SCRIPT,
    SCHEMA_FROM_FILE, /* what a file or a server recorded; it is dormant (see dormant.h) */
} schema_origin;

/* See preset.h. */
typedef struct preset {
    uint32_t tag;
    struct schema *layout; /* of that type, when the values were given */
    char *row;
    bool *is_given; /* for each field */
} preset;

typedef struct schema {
    instar_schema_info info; /* first, so that a pointer to it leads back here */
    schema_origin origin;
    bool migrate_to_defaults;
    void (*on_add)(instar_engine *engine, instar_component component, void *user);
    void (*on_remove)(instar_engine *engine, instar_component component, void *user);
    void (*after_load)(instar_engine *engine, instar_component component, void *user);
    const char *(*validate)(const instar_engine *engine, const void *data, void *user);
    const char *(*migrate)(instar_migration *migration, void *user);
    void *user;

    instar_type *requirements; /* `info.requirements`, for registration to fill in */
    ARRAY(preset) presets;
    hash_index fields_by_name;
    ARRAY(void *) blocks; /* the text and tables that `info` points to */
    size_t references;
    /* See schema_lineage.h. The predecessor is NULL once nothing holds it. */
    struct schema *successor, *predecessor;
} schema;

/* Checks a descriptor and builds its schema. On failure `why` names the field, if there is one. */
schema *schema_create(instar_engine *engine, const instar_schema_desc *desc, schema_origin origin,
                      reason *why);

schema *schema_retain(schema *shared);
void schema_release(const instar_allocator *allocator, schema *shared);

/* For a schema that has been replaced, whose presets could close a circle of references. */
void schema_free_presets(const instar_allocator *allocator, schema *replaced);

/* A script may write its own components' read-only fields, and not those that come from C. */
static inline bool field_is_closed_to_scripts(const schema *layout,
                                              const instar_field_info *field) {
    return (field->flags & INSTAR_FIELD_READONLY) && layout->origin != SCHEMA_FROM_SCRIPT;
}

/* Runs `validate`, if there is one, with the engine sealed. */
bool schema_validate(instar_engine *engine, const schema *layout, const void *row, reason *why);

/* The rule for the names of types, enum members and systems. `what` is for the message. */
bool name_check(const char *name, const char *what, reason *why);

#endif
