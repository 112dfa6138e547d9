/* The engine's strings: immutable, stored once, and named by an index, so that a row is plain
 * bytes that can be copied without counting references. A collection frees the unused ones.
 * Values of kind ANY are kept here too, as bytes, which are never taken for text.
 *
 * Snapshots are not scanned. Each pins the era in which it was taken, and a string is kept while
 * any pinned era lies between its making and the collection that first missed it. */
#ifndef INSTAR_CORE_STRINGS_H
#define INSTAR_CORE_STRINGS_H

#include "base/array.h"
#include "base/hash_index.h"
#include "core/errors.h"

typedef struct string_entry {
    char *text;      /* NULL where the entry is free */
    uint32_t length; /* in a free entry, the id of the next free one */
    bool is_marked;
    bool is_bytes;
    uint64_t hash;
    uint64_t first_era, last_era;
} string_entry;

/* A zeroed one is empty. */
typedef struct string_table {
    ARRAY(string_entry) entries; /* the entry of id 1 comes first */
    hash_index by_text;
    uint32_t first_free;
    uint64_t era;
    ARRAY(uint64_t) pinned_eras; /* ascending, from `first_pin` on */
    size_t first_pin;
    size_t bytes_kept, bytes_since_sweep;
    uint64_t sweep_count;
    uint64_t lapsed_era; /* the latest that holds a string which the last sweep found unused */
} string_table;

/* The rule for all text: its length, valid UTF-8, and no zero byte. */
bool strings_check(instar_text text, reason *why);

/* Checks the text, too. */
bool strings_intern(const instar_allocator *allocator, string_table *table, instar_text text,
                    instar_string *string, reason *why);

bool strings_find(const string_table *table, instar_text text, instar_string *string);

/* An id that names no string reads as the empty one. */
instar_text strings_text(const string_table *table, instar_string string);

/* `size` is above zero. Returns the id, or zero if there was no memory. */
uint32_t strings_intern_bytes(const instar_allocator *allocator, string_table *table,
                              const void *bytes, size_t size);

/* NULL if the id names no bytes. */
const void *strings_bytes(const string_table *table, uint32_t id);

/* A hash of the text or the bytes; zero for none. */
uint64_t strings_hash(const string_table *table, uint32_t id);

/* Returns the era, or zero if there was no memory. */
uint64_t strings_pin(const instar_allocator *allocator, string_table *table);
void strings_unpin(string_table *table, uint64_t era);

/* Whether a world from this era may use strings that count as unused. If it is restored, they have
 * to be marked, once between two sweeps. */
static inline bool strings_may_have_lapsed(const string_table *table, uint64_t era) {
    return era <= table->lapsed_era;
}

/* In place of marking: says that whatever may have been in use in a pinned era is in use again.
 * Done in every frame, that would keep all garbage for good. */
void strings_revive(string_table *table, uint64_t era);

/* A collection marks every string in use and then sweeps. It is due when enough has been made to
 * pay for looking through `rows` rows. */
bool strings_collection_is_due(const string_table *table, size_t rows);
void strings_mark(string_table *table, instar_string string);
void strings_sweep(const instar_allocator *allocator, string_table *table);

void strings_free(const instar_allocator *allocator, string_table *table);

#endif
