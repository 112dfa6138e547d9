/* The one checked way to make a value of kind ANY, for C, scripts and files alike.
 *
 * Items are put in the order in which they are met: inside a table a key, then its value. A
 * refusal names the path to the item, and after one the builder can only begin again. */
#ifndef INSTAR_CORE_ANY_BUILDER_H
#define INSTAR_CORE_ANY_BUILDER_H

#include "base/array.h"
#include "core/any.h"

/* A table that is open. Places are offsets in the builder's bytes. */
typedef struct any_level {
    uint32_t start;
    uint32_t key;         /* of the latest entry */
    uint32_t first_spare; /* entries from here on give way to earlier ones with their key */
    uint32_t count, height;
    bool has_key, is_sorted, has_keypoints;
} any_level;

/* An entry, while its table is sorted. */
typedef struct any_span {
    const any_item *key;
    size_t size;
} any_span;

/* Start one as `{.engine = engine}`. It keeps its memory from one value to the next. */
typedef struct any_builder {
    instar_engine *engine;
    const char *name; /* of the whole value, with which paths begin */
    reason *why;
    ARRAY(char) bytes;
    ARRAY(any_span) spans;
    uint32_t depth;
    any_level levels[INSTAR_MAX_TABLE_DEPTH];
} any_builder;

void any_begin(any_builder *builder, const char *name, reason *why);
void any_builder_free(any_builder *builder);

/* An entry is left out if its value is nil, or if it refers to something destroyed. */
bool any_put(any_builder *builder, const instar_value *value);
bool any_put_reference(any_builder *builder, instar_kind kind, instar_uuid id);
bool any_put_item(any_builder *builder, const any_item *item);

bool any_open_table(any_builder *builder);
bool any_close_table(any_builder *builder);

/* The entries that follow in this table count only where their key has not been given. */
void any_begin_spares(any_builder *builder);

/* Puts the path of the next item in front of the reason, and returns false. */
bool any_blame(const any_builder *builder);

/* The finished value, until the builder begins again. */
const any_item *any_result(const any_builder *builder);

/* Stores the finished value, and gives it as one of kind ANY. */
bool any_finish(any_builder *builder, instar_value *value);

/* Stores one value of any kind. */
bool any_from_value(instar_engine *engine, const instar_value *value, instar_any *stored,
                    reason *why);

#endif
