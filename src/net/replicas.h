/* What a client has been told of the server's objects. The world is made to follow these, so
 * whatever a script does to it on the client, it ends as the server says. */
#ifndef INSTAR_NET_REPLICAS_H
#define INSTAR_NET_REPLICAS_H

#include "net/protocol.h"
#include "net/wire_types.h"

typedef struct replica_part {
    wire_type *type;
    uint32_t serial, first_word;
    instar_uuid id, target;
    instar_component component; /* none, or dead, while it is not in the world */
} replica_part;

/* All that a MESSAGE_OBJECT gives. */
typedef struct replica_shape {
    instar_uuid id, parent;
    uint64_t rank; /* among its siblings */
    instar_string name;
    uint8_t header;
    replica_part *parts;
    uint32_t *words;
    uint32_t part_count, word_count;
    size_t weight; /* about the bytes that it takes */
} replica_shape;

typedef struct replica {
    uint32_t slot;
    replica_shape shape;
    uint32_t moment, guard; /* of its words, and of its latest message */
    uint32_t unknown_at;    /* the latest moment at which its record could not be used */
    uint64_t tick;          /* the server's, at `moment` */

    instar_object object;
    bool is_stale;     /* it is in the list of those whose values are to be written */
    bool is_misshapen; /* the world may differ from it in more than values */
    bool is_waiting;   /* for something that it refers to */
    bool has_references, is_referred_to, has_unsorted_children;
    uint64_t missing_since; /* the tick at which the client itself removed some of it */
    struct track *track;    /* see smoothing.c */

    /* prediction.c */
    size_t owned_place; /* in the client's list */
    uint32_t checked_moment;
    bool is_unrecorded;  /* the history does not have it at `tick` */
    bool is_newly_owned; /* what the history has of it is from an earlier ownership */
} replica;

typedef struct replica_table {
    ARRAY(replica *) all;
    hash_index by_slot;
    hash_index by_id; /* gives a slot plus one */
    size_t weight;
} replica_table;

/* NULL if there is none. */
replica *replicas_find(const replica_table *table, uint32_t slot);
replica *replicas_find_id(const replica_table *table, instar_uuid id);
replica *replicas_add(const instar_allocator *allocator, replica_table *table, uint32_t slot,
                      instar_uuid id);
void replicas_remove(const instar_allocator *allocator, replica_table *table, replica *copy);
void replicas_mark(instar_engine *engine, const replica_table *table);
void replicas_free(const instar_allocator *allocator, replica_table *table);

/* Reads the rest of a MESSAGE_OBJECT, which may weigh `most_weight`. Free it even if this fails. */
bool replica_shape_read(instar_engine *engine, const wire_types *types, byte_reader *message,
                        size_t most_weight, replica_shape *shape, reason *why);
void replica_shape_free(const instar_allocator *allocator, replica_shape *shape);

/* Reads a record into the words, or passes over it if `shape` is NULL. */
bool replica_read_record(instar_engine *engine, const replica_shape *shape, byte_reader *bytes,
                         reason *why);

static inline view_name replica_view(const replica_shape *shape) {
    return shape->header & HEADER_IS_OWNED ? VIEW_OWNER : VIEW_PUBLIC;
}

static inline bool replica_is_owned(const replica *copy) {
    return replica_view(&copy->shape) == VIEW_OWNER;
}

#endif
