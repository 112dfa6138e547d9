/* What a field of kind ANY holds: one run of bytes for the whole value, kept among the strings.
 *
 * Equal values have equal bytes, and the bytes mean the same in every engine: keys are sorted, a
 * reference is its id, and a sequence is its keypoints. So they are compared, hashed and sent as
 * they are. An item is a tag and what any_tag says follows it, unaligned. A field's nil has no
 * item.
 */
#ifndef INSTAR_CORE_ANY_H
#define INSTAR_CORE_ANY_H

#include "core/errors.h"

#include <instar/table.h>

#include <string.h>

/* Keys are sorted by tag first. */
typedef enum any_tag {
    ANY_NUMBER, /* a double */
    ANY_STRING, /* a size, the text and a zero */
    ANY_FALSE,
    ANY_TRUE,
    ANY_OBJECT, /* an id */
    ANY_COMPONENT,
    ANY_VEC3, /* floats */
    ANY_VEC4,
    ANY_QUAT,
    ANY_COLOR,
    ANY_VALUE, /* a size, the type's name and a zero, and the keypoints */
    ANY_TABLE, /* an any_table, then each key and its value */
    ANY_NIL,   /* never stored */
} any_tag;

typedef struct instar_any_item any_item;

typedef struct any_table {
    uint32_t size; /* of the whole item, as every size here is */
    uint32_t count;
    uint32_t height; /* 1 if it holds no table */
} any_table;

enum {
    ANY_TAG_SIZE = 1,
    ANY_SIZED_HEADER = ANY_TAG_SIZE + sizeof(uint32_t),
    ANY_TABLE_HEADER = ANY_TAG_SIZE + sizeof(any_table),
};

static inline any_tag any_tag_of(const any_item *item) {
    return item ? (any_tag)((const unsigned char *)item)[0] : ANY_NIL;
}

static inline const any_item *any_at(const void *start, size_t offset) {
    return (const any_item *)((const char *)start + offset);
}

static inline double any_number(const any_item *item) {
    double number = 0;
    memcpy(&number, any_at(item, ANY_TAG_SIZE), sizeof number);
    return number;
}

static inline any_table any_table_of(const any_item *item) {
    any_table table;
    memcpy(&table, any_at(item, ANY_TAG_SIZE), sizeof table);
    return table;
}

size_t any_size(const any_item *item);
instar_text any_text(const any_item *item);
instar_uuid any_id(const any_item *item);

/* The kind that a tag reads as, and the tag of a vector's or a reference's kind. */
instar_kind any_kind_for(any_tag tag);
any_tag any_tag_for(instar_kind kind);

static inline instar_kind any_kind(const any_item *item) {
    return any_kind_for(any_tag_of(item));
}

/* A table's first key. The item after a key is its value, and after that comes the next key. */
static inline const any_item *any_first_key(const any_item *table) {
    return any_at(table, ANY_TABLE_HEADER);
}

static inline const any_item *any_after(const any_item *item) {
    return any_at(item, any_size(item));
}

bool any_equal(const any_item *first, const any_item *second);
int any_compare_keys(const any_item *first, const any_item *second);

/* Whether the keys are 1 to some number, and there is at least one. */
bool any_is_list(const any_item *table);

/* The item as a value of its own kind. A table stays of kind ANY, and a reference whose target is
 * not there is none. Only a sequence can fail, since it needs a handle. */
bool any_open(instar_engine *engine, const any_item *item, instar_value *value, reason *why);

/* The reference that follows `previous` at any depth of `root`; the first if that is NULL. */
const any_item *any_next_reference(const any_item *root, const any_item *previous);

/* The handle of a reference's target, or zero if it is not there. */
uint64_t any_target(instar_engine *engine, const any_item *reference);

/* The index of its placeholder, or NO_INDEX. A target that has one may come back; see references.h.
 */
uint32_t any_placeholder(instar_engine *engine, const any_item *reference);

/* NULL for nil, and for a number that names no such value. */
const any_item *any_load(const instar_engine *engine, instar_any stored);
bool any_store(instar_engine *engine, const any_item *item, instar_any *stored, reason *why);

#endif
