/* The server's types on a client, and how each is bound to one of the engine's. */
#ifndef INSTAR_NET_WIRE_TYPES_H
#define INSTAR_NET_WIRE_TYPES_H

#include "core/schema_bytes.h"
#include "net/words.h"

/* It has the replicated fields alone. One that the server has replaced lives on while an object
 * that was sent with it does. */
typedef struct wire_type {
    uint32_t tag; /* the server's; zero once it is replaced */
    size_t users;
    recorded_schema recorded;
    instar_uuid id_salt;
    char *was;
    ARRAY(char *) field_was;
    word_layout views[VIEW_COUNT];

    component_type *local;
    schema *bound_to;                  /* retained */
    const instar_field_info **targets; /* for each field; NULL where there is none */
    bool has_been_warned_of, has_been_written_outside;
} wire_type;

typedef struct wire_types {
    ARRAY(wire_type *) all;
    ARRAY(wire_type *) by_tag;       /* the server's tag 1 comes first */
    ARRAY(wire_type *) by_local_tag; /* likewise */
    size_t bytes_told;               /* of a row of each, with those that the engine has kept */
} wire_types;

/* Takes in a MESSAGE_TYPE, and migrates the engine's type to it if need be. */
bool wire_types_read(instar_engine *engine, wire_types *types, byte_reader *message, reason *why);

/* Binds them again after the engine's types have changed. */
bool wire_types_rebind(instar_engine *engine, wire_types *types, reason *why);

void wire_types_mark(instar_engine *engine, const wire_types *types);
void wire_types_free(instar_engine *engine, wire_types *types);

/* These two give NULL if there is none. */
static inline wire_type *wire_type_of(const wire_types *types, uint32_t tag) {
    return tag - 1 < types->by_tag.count ? types->by_tag.items[tag - 1] : NULL;
}

static inline wire_type *wire_type_for(const wire_types *types, const component_type *local) {
    return local->tag <= types->by_local_tag.count ? types->by_local_tag.items[local->tag - 1]
                                                   : NULL;
}

static inline const instar_schema_info *wire_schema(const wire_type *sent) {
    return &sent->recorded.layout->info;
}

static inline const instar_field_info *wire_target(const wire_type *sent, const word_field *field) {
    return sent->targets[field->info - wire_schema(sent)->fields];
}

/* type_matching.c */

/* Gives a row's field its default. */
void field_reset(const instar_schema_info *info, const instar_field_info *field, char *row);

/* The field of `local` that has the name of the server's field, or had it. */
const instar_field_info *type_match_field(const wire_type *sent, size_t field,
                                          const instar_schema_info *local);

/* Whether the engine's field can hold each value of the server's. `why` may be NULL. */
bool type_field_fits(const instar_field_info *sent, const instar_field_info *local, reason *why);

/* Finds or makes `sent->local`, and gives it the server's fields. `previous` may be NULL. */
bool type_adopt(instar_engine *engine, wire_type *sent, const wire_type *previous, reason *why);

#endif
