#include "edit/stored_row.h"

#include "core/field.h"
#include "core/kind.h"
#include "core/migration.h"
#include "core/references.h"
#include "core/schema_lineage.h"

#include <instar/component.h>
#include <instar/object.h>

static bool is_reference(const instar_field_info *field) {
    return kind_family_of(field->kind) == FAMILY_REFERENCE;
}

bool element_next(const instar_schema_info *info, element_cursor *at) {
    if (!at->field || ++at->element >= field_element_count(at->field)) {
        size_t next = at->field ? (size_t)(at->field - info->fields) + 1 : 0;
        if (next == info->field_count) {
            return false;
        }
        at->field = &info->fields[next];
        at->element = 0;
    }
    at->offset = field_element_offset(at->field, at->element);
    at->references += is_reference(at->field);
    return true;
}

bool element_next_reference(const instar_schema_info *info, element_cursor *at) {
    while (element_next(info, at)) {
        if (is_reference(at->field)) {
            return true;
        }
        at->element = field_element_count(at->field);
    }
    return false;
}

uint64_t element_handle(const void *row, const element_cursor *at) {
    uint64_t handle = 0;
    memcpy(&handle, (const char *)row + at->offset, sizeof handle);
    return handle;
}

bool reference_is_leaving(const instar_engine *engine, uint64_t handle) {
    const object_record *record = object_lookup(&engine->objects, (instar_object){handle});
    if (record) {
        return (record->flags & OBJECT_LEAVING) != 0;
    }
    component_place place = component_lookup(engine, (instar_component){handle});
    return place.type && (component_link(place)->state & ROW_LEAVING);
}

uint64_t reference_target(instar_engine *engine, instar_kind kind, instar_uuid id) {
    if (instar_uuid_is_none(id)) {
        return 0;
    }
    uint64_t handle = kind == INSTAR_OBJECT ? instar_object_from_id(engine, id).id
                                            : instar_component_from_id(engine, id).id;
    return reference_is_leaving(engine, handle) ? 0 : handle;
}

static size_t size_under(const schema *layout) {
    element_cursor at = {0};
    while (element_next_reference(&layout->info, &at)) {
    }
    return layout->info.size + at.references * sizeof(stored_reference);
}

size_t stored_row_size(const stored_row *row) {
    return row->bytes ? size_under(row->layout) : 0;
}

static stored_reference *references_of(const stored_row *row) {
    return (stored_reference *)(row->bytes + row->layout->info.size);
}

stored_reference *stored_row_reference(const stored_row *row, const element_cursor *at) {
    return is_reference(at->field) ? &references_of(row)[at->references - 1] : NULL;
}

static bool store(instar_engine *engine, schema *layout, const char *bytes, stored_row *row) {
    char *block = memory_allocate(&engine->allocator, size_under(layout));
    if (!block) {
        return false;
    }
    *row = (stored_row){schema_retain(layout), memcpy(block, bytes, layout->info.size)};
    for (element_cursor at = {0}; element_next_reference(&layout->info, &at);) {
        /* Without `refers_to`: a target that does not fit today may fit again. */
        const instar_field_info any_target = {.kind = at.field->kind};
        references_of(row)[at.references - 1] = (stored_reference){
            .id = field_reference_id(engine, &any_target, bytes + at.offset),
            .is_absent = placeholder_of(engine, element_handle(bytes, &at)) != NULL,
        };
    }
    return true;
}

bool stored_row_take(instar_engine *engine, component_place place, stored_row *row) {
    return store(engine, place.type->schema, rows_at(&place.type->pool.rows, place.row), row);
}

void stored_row_free(instar_engine *engine, stored_row *row) {
    if (row->bytes) {
        schema_release(&engine->allocator, row->layout);
        memory_free(&engine->allocator, row->bytes);
    }
    *row = (stored_row){0};
}

void stored_row_forget_leaving(const instar_engine *engine, stored_row *row) {
    for (element_cursor at = {0}; element_next_reference(&row->layout->info, &at);) {
        if (reference_is_leaving(engine, element_handle(row->bytes, &at))) {
            references_of(row)[at.references - 1] = (stored_reference){0};
        }
    }
}

/* A `migrate` function sees the targets that are there. Any other reference goes through as its
 * number in the row, which is no handle and reads as none. */
static void unpack(instar_engine *engine, const stored_row *row, char *bytes) {
    memcpy(bytes, row->bytes, row->layout->info.size);
    for (element_cursor at = {0}; element_next_reference(&row->layout->info, &at);) {
        instar_uuid id = references_of(row)[at.references - 1].id;
        uint64_t handle = reference_target(engine, at.field->kind, id);
        handle = handle == 0 && !instar_uuid_is_none(id) ? at.references : handle;
        memcpy(bytes + at.offset, &handle, sizeof handle);
    }
}

static bool repack(instar_engine *engine, schema *layout, const char *bytes, stored_row *row) {
    stored_row migrated;
    if (!store(engine, layout, bytes, &migrated)) {
        return false;
    }
    for (element_cursor at = {0}; element_next_reference(&layout->info, &at);) {
        uint64_t handle = element_handle(bytes, &at);
        if (handle != 0 && handle_stamp(handle) == 0) {
            references_of(&migrated)[at.references - 1] = references_of(row)[handle - 1];
        }
    }
    stored_row_free(engine, row);
    *row = migrated;
    return true;
}

static bool migrate_to(instar_engine *engine, schema *layout, stored_row *row, reason *why) {
    const instar_allocator *allocator = &engine->allocator;
    const instar_schema_info *old = &row->layout->info;
    char *from = memory_allocate_aligned(allocator, old->size, old->align);
    char *to = memory_allocate_aligned(allocator, layout->info.size, layout->info.align);
    migration_plan plan;
    bool is_migrated = (migration_plan_make(allocator, &plan, row->layout, layout) && from && to) ||
                       refuse_out_of_memory(why);
    if (is_migrated) {
        unpack(engine, row, from);
        is_migrated = migration_run_row(engine, &plan, from, to, why);
    }
    migration_plan_free(allocator, &plan);
    is_migrated = is_migrated && (repack(engine, layout, to, row) || refuse_out_of_memory(why));
    memory_free_aligned(allocator, from);
    memory_free_aligned(allocator, to);
    return is_migrated;
}

bool stored_row_migrate(instar_engine *engine, const component_type *type, stored_row *row,
                        reason *why) {
    bool is_migrated = true;
    while (is_migrated && row->bytes && row->layout != type->schema) {
        is_migrated = migrate_to(engine, lineage_next_stop(row->layout, type->schema), row, why);
    }
    return is_migrated;
}

bool stored_rows_differ_at(const stored_row *first, const stored_row *second,
                           const element_cursor *at) {
    return is_reference(at->field)
               ? !instar_uuid_equal(references_of(first)[at->references - 1].id,
                                    references_of(second)[at->references - 1].id)
               : memcmp(first->bytes + at->offset, second->bytes + at->offset, at->field->size) !=
                     0;
}

bool stored_rows_differ(const stored_row *first, const stored_row *second) {
    for (element_cursor at = {0}; element_next(&first->layout->info, &at);) {
        if (stored_rows_differ_at(first, second, &at)) {
            return true;
        }
    }
    return false;
}

void stored_row_copy_at(stored_row *to, const stored_row *from, const element_cursor *at) {
    memcpy(to->bytes + at->offset, from->bytes + at->offset, at->field->size);
    if (is_reference(at->field)) {
        references_of(to)[at->references - 1] = references_of(from)[at->references - 1];
    }
}
