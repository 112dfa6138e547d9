#include "net/mirror_types.h"

#include "core/schema_bytes.h"
#include "net/protocol.h"
#include "net/wire_ids.h"

#include <instar/builtin.h>

static double precision_of(const mirror_types *types, const instar_schema_info *info,
                           const instar_field_info *field) {
    bool is_transform = strcmp(info->name, INSTAR_TRANSFORM) == 0;
    if (is_transform && field->offset == offsetof(instar_transform, position)) {
        return types->position_precision;
    }
    if (is_transform && field->offset == offsetof(instar_transform, rotation)) {
        return types->rotation_precision;
    }
    return field->precision;
}

/* Of the fields without the flag, not even the names are sent. */
static bool describe(const instar_engine *engine, const component_type *type,
                     const double *precisions, byte_writer *writer) {
    const instar_schema_info *info = &type->schema->info;
    instar_field_info *sent =
        memory_allocate_zeroed(&engine->allocator, info->field_count, sizeof *sent);
    if (!sent) {
        return false;
    }
    instar_schema_info shown = *info;
    shown.flags &= INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_EXCLUSIVE;
    shown.fields = sent;
    shown.field_count = 0;
    for (size_t i = 0; i < info->field_count; i++) {
        if (info->fields[i].flags & INSTAR_FIELD_REPLICATED) {
            sent[shown.field_count] = info->fields[i];
            sent[shown.field_count++].precision = precisions[i];
        }
    }
    write_u8(writer, MESSAGE_TYPE);
    write_varint(writer, type->tag);
    write_id(writer, type->id_salt);
    schema_write(engine, writer, &shown);
    write_name(writer, info->was);
    for (size_t i = 0; i < shown.field_count; i++) {
        write_name(writer, sent[i].was);
        write_f64(writer, sent[i].precision);
    }
    memory_free(&engine->allocator, sent);
    return !writer->failed;
}

static void free_form(const instar_allocator *allocator, mirror_type *known) {
    for (view_name view = 0; view < VIEW_COUNT; view++) {
        word_layout_free(allocator, &known->views[view]);
    }
    byte_writer_free(&known->description);
    ARRAY_FREE(allocator, &known->rows);
    schema_release(allocator, known->layout);
}

static bool make_form(const instar_engine *engine, const mirror_types *types, mirror_type *made) {
    const instar_schema_info *info = &made->layout->info;
    double *precisions =
        memory_allocate_zeroed(&engine->allocator, info->field_count, sizeof *precisions);
    bool is_made = precisions != NULL;
    for (size_t i = 0; is_made && i < info->field_count; i++) {
        precisions[i] = precision_of(types, info, &info->fields[i]);
    }
    for (view_name view = 0; is_made && view < VIEW_COUNT; view++) {
        is_made = word_layout_make(engine, &made->views[view], info, precisions, view);
    }
    is_made = is_made && describe(engine, made->type, precisions, &made->description);
    memory_free(&engine->allocator, precisions);
    return is_made;
}

static bool are_equal(const byte_writer *first, const byte_writer *second) {
    return first->length == second->length && memcmp(first->data, second->data, first->length) == 0;
}

/* A reload that changes nothing that clients know of costs them nothing. */
static bool refresh_type(instar_engine *engine, mirror_types *types, component_type *type,
                         uint32_t moment) {
    mirror_type *known = &types->by_tag.items[type->tag - 1];
    if (known->type == type && known->layout == type->schema) {
        return true;
    }
    mirror_type made = {.type = type,
                        .layout = schema_retain(type->schema),
                        .description.allocator = &engine->allocator,
                        .described_at = known->described_at,
                        .is_replaced = true};
    if (!make_form(engine, types, &made)) {
        free_form(&engine->allocator, &made);
        return false;
    }
    if (!are_equal(&made.description, &known->description)) {
        made.described_at = types->described_at = moment;
    }
    made.slots.items = known->slots.items;
    made.slots.count = known->slots.count;
    made.slots.capacity = known->slots.capacity;
    free_form(&engine->allocator, known);
    *known = made;
    return true;
}

bool mirror_types_refresh(instar_engine *engine, mirror_types *types, uint32_t moment) {
    const type_list *registered = &engine->types.by_tag;
    if (types->version == engine->types.version) {
        return true;
    }
    if (!ARRAY_EXTEND(&engine->allocator, &types->by_tag, registered->count)) {
        return false;
    }
    for (size_t i = 0; i < types->by_tag.count; i++) {
        component_type *type = i < registered->count ? registered->items[i] : NULL;
        if (!type || type_has_flag(type, INSTAR_SCHEMA_INTERNAL | INSTAR_SCHEMA_UNPARSED)) {
            mirror_type *known = &types->by_tag.items[i];
            known->is_replaced |= known->type != NULL;
            known->type = NULL;
        } else if (!refresh_type(engine, types, type, moment)) {
            return false;
        }
    }
    types->version = engine->types.version;
    return true;
}

void mirror_types_free(const instar_allocator *allocator, mirror_types *types) {
    for (size_t i = 0; i < types->by_tag.count; i++) {
        free_form(allocator, &types->by_tag.items[i]);
        ARRAY_FREE(allocator, &types->by_tag.items[i].slots);
    }
    ARRAY_FREE(allocator, &types->by_tag);
}
