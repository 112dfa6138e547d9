#include "core/any_builder.h"

#include "core/any_path.h"
#include "core/engine.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"

#include <stdlib.h>

void any_begin(any_builder *builder, const char *name, reason *why) {
    builder->name = name;
    builder->why = why;
    builder->bytes.count = 0;
    builder->depth = 0;
}

void any_builder_free(any_builder *builder) {
    ARRAY_FREE(&builder->engine->allocator, &builder->bytes);
    ARRAY_FREE(&builder->engine->allocator, &builder->spans);
}

static const any_item *item_at(const any_builder *builder, size_t offset) {
    return any_at(builder->bytes.items, offset);
}

static bool expects_key(const any_builder *builder) {
    return builder->depth > 0 && !builder->levels[builder->depth - 1].has_key;
}

bool any_blame(const any_builder *builder) {
    const any_item *keys[INSTAR_MAX_TABLE_DEPTH] = {0};
    size_t count = builder->depth - expects_key(builder);
    for (size_t i = 0; i < count; i++) {
        keys[i] = item_at(builder, builder->levels[i].key);
    }
    char path[ANY_PATH_SIZE];
    reason *why = builder->why;
    any_path_format(builder->name, keys, count, path);
    if (expects_key(builder)) {
        return refuse(why, why->code, "in a key%s%s: %s", path[0] ? " of " : "", path, why->text);
    }
    return count > 0 && refuse(why, why->code, "at %s: %s", path, why->text);
}

static bool fail(const any_builder *builder, instar_error code, const char *text) {
    refuse(builder->why, code, "%s", text);
    return any_blame(builder);
}

static bool fail_too_deep(const any_builder *builder) {
    refuse(builder->why, INSTAR_ERROR_LIMIT, "tables are nested too deep; the depth limit is %d",
           INSTAR_MAX_TABLE_DEPTH);
    return any_blame(builder);
}

/* Makes room for an item of `size` bytes, and writes its tag. NULL on failure. */
static char *append(any_builder *builder, any_tag tag, size_t size) {
    if (tag >= ANY_VALUE && tag != ANY_NIL && expects_key(builder)) {
        fail(builder, INSTAR_ERROR_VALUE,
             "a table or a sequence cannot be a key; use a number, a string or a reference");
        return NULL;
    }
    if (size > INSTAR_MAX_TABLE_BYTES - builder->bytes.count) {
        refuse(builder->why, INSTAR_ERROR_LIMIT,
               "the field's value grows beyond the size limit, %d bytes", INSTAR_MAX_TABLE_BYTES);
        any_blame(builder);
        return NULL;
    }
    if (!ARRAY_RESERVE(&builder->engine->allocator, &builder->bytes, builder->bytes.count + size) ||
        !builder->bytes.items) {
        refuse_out_of_memory(builder->why);
        return NULL;
    }
    char *item = builder->bytes.items + builder->bytes.count;
    builder->bytes.count += size;
    item[0] = (char)tag;
    return item;
}

static bool is_text(const any_item *item, const char *text) {
    return any_tag_of(item) == ANY_STRING && strcmp(any_text(item).data, text) == 0;
}

static bool accept_key(any_builder *builder, any_level *level, uint32_t start) {
    const any_item *key = item_at(builder, start);
    /* A script's table with this key is a sequence in its live form. */
    if (is_text(key, "__h")) {
        return fail(builder, INSTAR_ERROR_VALUE, "\"__h\" is reserved for a sequence's handle");
    }
    level->is_sorted =
        level->is_sorted &&
        (level->count == 0 ||
         (level->key < start && any_compare_keys(item_at(builder, level->key), key) < 0));
    level->has_keypoints |= is_text(key, "keypoints");
    level->key = start;
    level->has_key = true;
    return true;
}

static void count_entry(any_level *level, const any_item *value) {
    level->count++;
    if (any_tag_of(value) == ANY_TABLE && any_table_of(value).height >= level->height) {
        level->height = any_table_of(value).height + 1;
    }
}

/* Gives the item that has just been written its place in the open table. */
static bool accept(any_builder *builder, const char *written) {
    uint32_t start = (uint32_t)(written - builder->bytes.items);
    const any_item *item = item_at(builder, start);
    if (builder->depth == 0) {
        return true;
    }
    any_level *level = &builder->levels[builder->depth - 1];
    if (!level->has_key) {
        return accept_key(builder, level, start);
    }
    level->has_key = false;
    if (any_tag_of(item) == ANY_NIL || any_tag_of(item_at(builder, level->key)) == ANY_NIL) {
        builder->bytes.count = level->key;
        return true;
    }
    count_entry(level, item);
    return true;
}

static bool put_fixed(any_builder *builder, any_tag tag, const void *payload, size_t size) {
    char *item = append(builder, tag, ANY_TAG_SIZE + size);
    if (item && size > 0) {
        memcpy(item + ANY_TAG_SIZE, payload, size);
    }
    return item && accept(builder, item);
}

/* The text, a zero and the rest. */
static bool put_sized(any_builder *builder, any_tag tag, instar_text text, instar_text rest) {
    size_t size = ANY_SIZED_HEADER + text.length + 1 + rest.length;
    char *item = append(builder, tag, size);
    if (!item) {
        return false;
    }
    memcpy(item + ANY_TAG_SIZE, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    memcpy(item + ANY_SIZED_HEADER, text.data, text.length);
    item[ANY_SIZED_HEADER + text.length] = '\0';
    memcpy(item + size - rest.length, rest.data, rest.length);
    return accept(builder, item);
}

static bool put_text(any_builder *builder, instar_text text) {
    static const instar_text empty = {"", 0};
    return strings_check(text, builder->why)
               ? put_sized(builder, ANY_STRING, text.length > 0 ? text : empty, empty)
               : any_blame(builder);
}

/* Checks the value as a field of `kind` would, and gives its bytes. */
static bool check_as(any_builder *builder, instar_kind kind, const instar_value *value,
                     void *bytes) {
    instar_field_info field = {.kind = kind, .size = kind_traits_of(kind)->size};
    return field_encode(builder->engine, &field, value, bytes, builder->why) || any_blame(builder);
}

static bool put_number(any_builder *builder, const instar_value *value) {
    double number = value->as.number;
    bool is_plain = value->kind == INSTAR_F64 && number - number == 0;
    if (!is_plain && !check_as(builder, INSTAR_F64, value, &number)) {
        return false;
    }
    instar_value exact;
    if (!is_plain && number_convert(value, INSTAR_F64, &exact) == FIT_ROUNDED) {
        return fail(builder, INSTAR_ERROR_VALUE,
                    "the integer is beyond 2^53, so a script's number cannot hold it exactly");
    }
    /* Adding zero turns -0 into 0: they are one key. */
    number = expects_key(builder) ? number + 0.0 : number;
    return put_fixed(builder, ANY_NUMBER, &number, sizeof number);
}

static bool put_vector(any_builder *builder, const instar_value *value) {
    instar_kind kind = value->kind == INSTAR_VEC2 ? INSTAR_VEC3 : value->kind;
    float parts[4] = {0};
    if (!check_as(builder, value->kind, value, parts)) {
        return false;
    }
    for (size_t i = 0; expects_key(builder) && i < COUNT_OF(parts); i++) {
        parts[i] += 0.0F;
    }
    return put_fixed(builder, any_tag_for(kind), parts, kind_traits_of(kind)->size);
}

bool any_put_reference(any_builder *builder, instar_kind kind, instar_uuid id) {
    return instar_uuid_is_none(id) ? put_fixed(builder, ANY_NIL, NULL, 0)
                                   : put_fixed(builder, any_tag_for(kind), &id, sizeof id);
}

/* One whose target has been destroyed is nil. */
static bool put_handle(any_builder *builder, instar_kind kind, uint64_t handle) {
    const instar_engine *engine = builder->engine;
    instar_uuid id = field_reference_id(engine, &(instar_field_info){.kind = kind}, &handle);
    if (instar_uuid_is_none(id) && !reference_is_own(engine, kind, handle)) {
        return fail(builder, INSTAR_ERROR_HANDLE, "the handle is not one of this engine's");
    }
    return any_put_reference(builder, kind, id);
}

static bool put_sequence(any_builder *builder, instar_sequence sequence) {
    const curve *line = sequences_curve(&builder->engine->sequences, sequence);
    if (!line) {
        return fail(builder, INSTAR_ERROR_HANDLE, "the sequence is none, or not of this engine");
    }
    instar_text keypoints = {(const char *)line->keypoints, line->count * sizeof *line->keypoints};
    return put_sized(builder, ANY_VALUE, instar_value_string(line->type->name).as.text, keypoints);
}

bool any_put_item(any_builder *builder, const any_item *item) {
    if (!item) {
        return expects_key(builder) ? fail(builder, INSTAR_ERROR_VALUE, "nil cannot be a key")
                                    : put_fixed(builder, ANY_NIL, NULL, 0);
    }
    if (any_tag_of(item) == ANY_TABLE &&
        builder->depth + any_table_of(item).height > INSTAR_MAX_TABLE_DEPTH) {
        return fail_too_deep(builder);
    }
    return put_fixed(builder, any_tag_of(item), any_at(item, ANY_TAG_SIZE),
                     any_size(item) - ANY_TAG_SIZE);
}

static bool put_any(any_builder *builder, const any_item *item) {
    instar_value key;
    bool may_be_negative_zero =
        any_tag_of(item) == ANY_NUMBER || kind_family_of(any_kind(item)) == FAMILY_VECTOR;
    if (expects_key(builder) && may_be_negative_zero) {
        return any_open(builder->engine, item, &key, builder->why) && any_put(builder, &key);
    }
    return any_put_item(builder, item);
}

bool any_put(any_builder *builder, const instar_value *value) {
    switch (kind_family_of(value->kind)) {
    case FAMILY_BOOL:
        return put_fixed(builder, value->as.boolean ? ANY_TRUE : ANY_FALSE, NULL, 0);
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
        return put_number(builder, value);
    case FAMILY_VECTOR:
        return put_vector(builder, value);
    case FAMILY_STRING:
    case FAMILY_ENUM:
        return put_text(builder, value->as.text);
    case FAMILY_UUID:
        return fail(builder, INSTAR_ERROR_VALUE, "an id cannot be stored; give it as a string");
    case FAMILY_REFERENCE:
        return put_handle(builder, value->kind, value->as.object.id);
    case FAMILY_VALUE:
        return put_sequence(builder, value->as.sequence);
    case FAMILY_ANY:
        return put_any(builder, value->as.any);
    case FAMILY_NONE:
        break;
    }
    return value->kind == INSTAR_NONE ? any_put_item(builder, NULL)
                                      : fail(builder, INSTAR_ERROR_VALUE, "its kind is unknown");
}

bool any_open_table(any_builder *builder) {
    if (builder->depth == INSTAR_MAX_TABLE_DEPTH) {
        return fail_too_deep(builder);
    }
    uint32_t start = (uint32_t)builder->bytes.count;
    if (!append(builder, ANY_TABLE, ANY_TABLE_HEADER)) {
        return false;
    }
    builder->levels[builder->depth++] =
        (any_level){.start = start, .first_spare = UINT32_MAX, .height = 1, .is_sorted = true};
    return true;
}

void any_begin_spares(any_builder *builder) {
    builder->levels[builder->depth - 1].first_spare = (uint32_t)builder->bytes.count;
}

static int compare_spans(const void *first, const void *second) {
    const any_item *first_key = ((const any_span *)first)->key;
    const any_item *second_key = ((const any_span *)second)->key;
    int order = any_compare_keys(first_key, second_key);
    return order != 0 ? order : (first_key > second_key) - (first_key < second_key);
}

/* The entries are copied in order to the room after them, and from there back. */
static bool sort_entries(any_builder *builder, any_level *level) {
    const instar_allocator *allocator = &builder->engine->allocator;
    size_t first = level->start + ANY_TABLE_HEADER;
    size_t end = builder->bytes.count;
    if (!ARRAY_RESERVE(allocator, &builder->bytes, end + end - first) ||
        !ARRAY_RESERVE(allocator, &builder->spans, level->count)) {
        return refuse_out_of_memory(builder->why);
    }
    char *bytes = builder->bytes.items;
    any_span *spans = builder->spans.items;
    size_t count = level->count;
    for (size_t i = 0, offset = first; i < count; offset += spans[i++].size) {
        const any_item *key = any_at(bytes, offset);
        spans[i] = (any_span){key, any_size(key) + any_size(any_after(key))};
    }
    qsort(spans, count, sizeof *spans, compare_spans);
    size_t size = 0;
    level->count = 0;
    level->height = 1;
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = (uint32_t)((const char *)spans[i].key - bytes);
        if (i == 0 || any_compare_keys(spans[i - 1].key, spans[i].key) != 0) {
            memcpy(bytes + end + size, spans[i].key, spans[i].size);
            size += spans[i].size;
            count_entry(level, any_after(spans[i].key));
        } else if (offset < level->first_spare) {
            level->key = offset;
            level->has_key = true;
            return fail(builder, INSTAR_ERROR_VALUE, "duplicate key; keep one of the two");
        }
    }
    memcpy(bytes + first, bytes + end, size);
    builder->bytes.count = first + size;
    return true;
}

/* A script would take such a table for a sequence in its durable form. */
static bool names_a_value_type(const any_builder *builder, const any_item *table) {
    const any_item *end = any_after(table);
    for (const any_item *key = any_first_key(table); key != end; key = any_after(any_after(key))) {
        if (is_text(key, "kind") && any_tag_of(any_after(key)) == ANY_STRING) {
            return value_type_find(&builder->engine->sequences, any_text(any_after(key)), NULL);
        }
    }
    return false;
}

bool any_close_table(any_builder *builder) {
    any_level *level = &builder->levels[builder->depth - 1];
    if (!level->is_sorted && !sort_entries(builder, level)) {
        return false;
    }
    char *item = builder->bytes.items + level->start;
    any_table table = {(uint32_t)builder->bytes.count - level->start, level->count, level->height};
    memcpy(item + ANY_TAG_SIZE, &table, sizeof table);
    builder->depth--;
    if (level->has_keypoints && names_a_value_type(builder, any_at(item, 0))) {
        return fail(builder, INSTAR_ERROR_VALUE,
                    "this is a sequence, not a table; in a file put it in {\"$sequence\": ...}, "
                    "and in C use instar_value_sequence");
    }
    return accept(builder, item);
}

const any_item *any_result(const any_builder *builder) {
    return any_tag_of(item_at(builder, 0)) != ANY_NIL ? item_at(builder, 0) : NULL;
}

bool any_finish(any_builder *builder, instar_value *value) {
    instar_any stored;
    if (!any_store(builder->engine, any_result(builder), &stored, builder->why)) {
        return false;
    }
    *value = instar_any_value(builder->engine, stored);
    return true;
}

bool any_from_value(instar_engine *engine, const instar_value *value, instar_any *stored,
                    reason *why) {
    if (value->kind == INSTAR_ANY) {
        return any_store(engine, value->as.any, stored, why);
    }
    any_builder builder = {.engine = engine, .name = "", .why = why};
    bool is_stored =
        any_put(&builder, value) && any_store(engine, any_result(&builder), stored, why);
    any_builder_free(&builder);
    return is_stored;
}
