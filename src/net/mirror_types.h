/* The server's component types, as clients are told of them. */
#ifndef INSTAR_NET_MIRROR_TYPES_H
#define INSTAR_NET_MIRROR_TYPES_H

#include "base/bytes.h"
#include "net/words.h"

/* What a pool's slot held when it was last looked at. */
typedef struct slot_note {
    uint32_t stamp, owner, target;
} slot_note;

typedef struct mirror_type {
    component_type *type; /* NULL for one that is never sent */
    schema *layout;       /* retained, since the views point into it */
    word_layout views[VIEW_COUNT];
    byte_writer description; /* its MESSAGE_TYPE */
    uint32_t described_at;   /* the moment at which that last changed */
    bool is_replaced;        /* since its rows were last read */
    ARRAY(slot_note) slots;
    ARRAY(char) rows; /* by slot, as last read, so that the others of a marked block cost little */
} mirror_type;

typedef struct mirror_types {
    ARRAY(mirror_type) by_tag; /* tag 1 comes first */
    uint64_t version;          /* of the registry */
    uint32_t described_at;     /* the latest of them all */
    double position_precision, rotation_precision;
} mirror_types;

/* Brings them in line with the engine's. False if there was no memory; it can be tried again. */
bool mirror_types_refresh(instar_engine *engine, mirror_types *types, uint32_t moment);
void mirror_types_free(const instar_allocator *allocator, mirror_types *types);

#endif
