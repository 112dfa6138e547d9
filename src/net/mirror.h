/* The world as the server last published it, in words, with what changed when. There is one mirror
 * for all clients, and it holds no old values.
 *
 * An object's shape is its name, parent, rank, activation, owner and components. A new shape is
 * sent whole and reliably; changed words are sent as records. */
#ifndef INSTAR_NET_MIRROR_H
#define INSTAR_NET_MIRROR_H

#include "net/bit_set.h"
#include "net/mirror_types.h"

enum {
    /* A word's `reach` is in these parts of a bit. It rises to that of each step that the word
     * takes, and otherwise falls by one, so it bounds all earlier steps too. */
    REACH_PER_BIT = 16,
    REACH_OF_SHARED = UINT16_MAX,
};

typedef struct mirror_word {
    uint32_t value;
    uint32_t changed_at;
    uint32_t reach;
} mirror_word;

typedef struct mirror_part {
    instar_component component;
    uint32_t first_word[VIEW_COUNT];
} mirror_part;

typedef struct mirror_view {
    mirror_word *words;
    uint32_t word_count;
    uint32_t changed_at;
} mirror_view;

typedef struct mirror_entry {
    mirror_part *parts; /* NULL unless the object is sent; the words lie behind them */
    uint32_t part_count;
    uint32_t shaped_at;
    mirror_view views[VIEW_COUNT]; /* the owner's is empty without an owner */

    uint32_t stamp;
    instar_string name;
    instar_object parent;
    uint16_t flags, owner;
    uint8_t audience;
    bool is_referred_to;
    float priority;
} mirror_entry;

typedef ARRAY(uint32_t) slot_list;

typedef struct mirror {
    instar_engine *engine;
    uint32_t moment;
    mirror_types types;
    ARRAY(mirror_entry) entries; /* by slot */
    ARRAY(uint64_t) ranks;       /* likewise; see mirror_order.c */
    size_t sent_count;           /* of the entries that have parts */
    const component_type *transform, *networked;

    /* What this moment brought, each in order of slot. */
    slot_list changed;  /* public words have changed, and the shape has not */
    slot_list reshaped; /* the shape has changed, or who may see it */

    bit_set scratch; /* empty, and with room for every slot */

    /* mirror_scan.c */
    bit_set suspects, changed_set, reshaped_set;
    uint64_t era, restore_count, log_position;
    bool is_whole;             /* the last look at the world was finished */
    bool has_stale_references; /* a target has changed its shape */
} mirror;

void mirror_init(mirror *world, instar_engine *engine);
void mirror_free(mirror *world);

/* Looks at what the dirty marks point to. False if there was no memory, and then nothing may be
 * sent until a later call has succeeded. */
bool mirror_publish(mirror *world, uint32_t moment);

/* Ranks the objects that are marked, and makes suspects of those whose rank changes. */
void mirror_rank(const mirror *world);

/* Makes an entry anew from its object. */
bool mirror_reshape(mirror *world, uint32_t slot);

/* Takes in a row's values. */
void mirror_compare(mirror *world, const mirror_type *known, uint32_t row);

static inline mirror_entry *mirror_at(const mirror *world, uint32_t slot) {
    return &world->entries.items[slot];
}

static inline const mirror_type *mirror_type_of(const mirror *world, const mirror_part *part) {
    return &world->types.by_tag.items[handle_tag(part->component.id) - 1];
}

#endif
