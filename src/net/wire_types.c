#include "net/wire_types.h"

#include "core/collection.h"
#include "core/kind.h"
#include "core/value_bytes.h"
#include "net/protocol.h"
#include "net/wire_ids.h"

#include <math.h>

static void free_type(instar_engine *engine, wire_type *sent) {
    const instar_allocator *allocator = &engine->allocator;
    for (view_name view = 0; view < VIEW_COUNT; view++) {
        word_layout_free(allocator, &sent->views[view]);
    }
    for (size_t i = 0; i < sent->field_was.count; i++) {
        memory_free(allocator, sent->field_was.items[i]);
    }
    ARRAY_FREE(allocator, &sent->field_was);
    memory_free(allocator, sent->was);
    memory_free(allocator, sent->targets);
    schema_release(allocator, sent->bound_to);
    recorded_schema_free(engine, &sent->recorded);
    memory_free(allocator, sent);
}

static bool read_was(instar_engine *engine, byte_reader *message, char **was) {
    instar_text text = read_text(message);
    *was =
        text.length > 0 ? memory_duplicate_text(&engine->allocator, text.data, text.length) : NULL;
    return *was || text.length == 0;
}

static bool check_field(const instar_field_info *field, double precision) {
    kind_family family = kind_family_of(field->kind);
    bool is_rounded = family == FAMILY_FLOAT || family == FAMILY_VECTOR;
    return (field->flags & INSTAR_FIELD_REPLICATED) &&
           (precision == 0 || (is_rounded && isfinite(precision) && precision > 0));
}

static bool read_type(instar_engine *engine, wire_type *sent, byte_reader *message, reason *why) {
    sent->tag = read_at_most(message, INSTAR_MAX_TYPES);
    sent->id_salt = read_id(message);
    if (!schema_read(engine, message, &sent->recorded, why)) {
        return false;
    }
    const instar_schema_info *info = wire_schema(sent);
    const instar_allocator *allocator = &engine->allocator;
    double *precisions = memory_allocate_zeroed(allocator, info->field_count, sizeof *precisions);
    sent->targets = memory_allocate_zeroed(allocator, info->field_count, sizeof(void *));
    bool has_memory = precisions && sent->targets && read_was(engine, message, &sent->was) &&
                      ARRAY_EXTEND(allocator, &sent->field_was, info->field_count);
    uint32_t allowed = INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_EXCLUSIVE;
    bool is_valid = sent->tag != 0 && (sent->recorded.desc.flags & ~allowed) == 0;
    for (size_t i = 0; has_memory && i < info->field_count; i++) {
        has_memory = read_was(engine, message, &sent->field_was.items[i]);
        precisions[i] = read_f64(message);
        is_valid &= check_field(&info->fields[i], precisions[i]);
    }
    for (view_name view = 0; has_memory && is_valid && view < VIEW_COUNT; view++) {
        has_memory = word_layout_make(engine, &sent->views[view], info, precisions, view);
    }
    memory_free(allocator, precisions);
    if (!has_memory) {
        return refuse_out_of_memory(why);
    }
    return (is_valid && !message->failed) || refuse_malformed(why);
}

static void bind(instar_engine *engine, wire_type *sent) {
    const instar_schema_info *info = wire_schema(sent);
    schema_release(&engine->allocator, sent->bound_to);
    sent->bound_to = schema_retain(sent->local->schema);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *target = type_match_field(sent, i, &sent->bound_to->info);
        sent->targets[i] =
            target && type_field_fits(&info->fields[i], target, NULL) ? target : NULL;
    }
}

bool wire_types_rebind(instar_engine *engine, wire_types *types, reason *why) {
    for (size_t i = 0; i < types->all.count; i++) {
        wire_type *sent = types->all.items[i];
        if (sent->tag != 0 && sent->bound_to != sent->local->schema &&
            !type_adopt(engine, sent, NULL, why)) {
            return false;
        }
    }
    for (size_t i = types->all.count; i-- > 0;) {
        wire_type *sent = types->all.items[i];
        if (sent->tag == 0 && sent->users == 0) {
            types->all.items[i] = types->all.items[--types->all.count];
            types->bytes_told -= wire_type_for(types, sent->local) ? wire_schema(sent)->size : 0;
            free_type(engine, sent);
        } else if (sent->bound_to != sent->local->schema) {
            bind(engine, sent);
        }
    }
    return true;
}

static void retire(wire_types *types, wire_type *old) {
    if (old && old->tag != 0) {
        types->by_tag.items[old->tag - 1] = NULL;
        types->by_local_tag.items[old->local->tag - 1] = NULL;
        old->tag = 0;
    }
}

static bool add_type(instar_engine *engine, wire_types *types, wire_type *sent, reason *why) {
    const instar_allocator *allocator = &engine->allocator;
    wire_type *previous = wire_type_of(types, sent->tag);
    types->bytes_told += wire_schema(sent)->size;
    if (types->bytes_told > MOST_TYPE_BYTES) {
        return refuse(why, INSTAR_ERROR_LIMIT, "the server's types take more than %d bytes",
                      MOST_TYPE_BYTES);
    }
    if (!ARRAY_RESERVE(allocator, &types->all, types->all.count + 1) ||
        !ARRAY_EXTEND(allocator, &types->by_tag, sent->tag) ||
        !ARRAY_EXTEND(allocator, &types->by_local_tag, engine->types.by_tag.count + 1)) {
        return refuse_out_of_memory(why);
    }
    if (!type_adopt(engine, sent, previous, why)) {
        return false;
    }
    retire(types, previous);
    retire(types, wire_type_for(types, sent->local));
    types->all.items[types->all.count++] = sent;
    types->by_tag.items[sent->tag - 1] = types->by_local_tag.items[sent->local->tag - 1] = sent;
    bind(engine, sent);
    return true;
}

bool wire_types_read(instar_engine *engine, wire_types *types, byte_reader *message, reason *why) {
    wire_type *sent = memory_allocate_zeroed(&engine->allocator, 1, sizeof *sent);
    if (!sent) {
        return refuse_out_of_memory(why);
    }
    if (!read_type(engine, sent, message, why) || !add_type(engine, types, sent, why)) {
        free_type(engine, sent);
        return false;
    }
    return wire_types_rebind(engine, types, why);
}

void wire_types_mark(instar_engine *engine, const wire_types *types) {
    for (size_t i = 0; i < types->all.count; i++) {
        collection_mark_schema(engine, types->all.items[i]->recorded.layout);
    }
}

void wire_types_free(instar_engine *engine, wire_types *types) {
    for (size_t i = 0; i < types->all.count; i++) {
        free_type(engine, types->all.items[i]);
    }
    ARRAY_FREE(&engine->allocator, &types->all);
    ARRAY_FREE(&engine->allocator, &types->by_tag);
    ARRAY_FREE(&engine->allocator, &types->by_local_tag);
}
