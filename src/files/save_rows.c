/* The values of each pool in a save game: a batch of rows at a time and, within a batch, a column
 * for each field. Like values then lie together, which packs well and is quick to check. */
#include "files/save_parts.h"

#include "core/field.h"
#include "core/kind.h"
#include "core/value_bytes.h"
#include "files/column_check.h"

enum {
    BATCH_BYTES = 64 << 10,
    MOST_ROWS_IN_A_BATCH = 1024,
};

typedef struct row_batch {
    const instar_schema_info *info;
    const row_pages *rows;
    const row_link *links;
    const object_table *objects;
    uint32_t first, count;
} row_batch;

static bool blame(const instar_engine *engine, const row_batch *batch, uint32_t row,
                  const instar_field_info *field, reason *why) {
    instar_string name = object_at(batch->objects, batch->links[row].owner)->name;
    return refuse(why, why->code, "\"%.*s\" %s.%s: %s",
                  QUOTED_TEXT(strings_text(&engine->strings, name)), batch->info->name, field->name,
                  why->text);
}

static bool check_column(instar_engine *engine, const row_batch *batch,
                         const instar_field_info *field, const uint8_t *column, reason *why) {
    size_t elements = field_element_count(field) * batch->count;
    if (column_fits(field, column, elements * field->size)) {
        return true;
    }
    for (size_t i = 0; i < elements; i++) {
        uint64_t stored[LARGEST_KIND_SIZE / sizeof(uint64_t)];
        byte_reader bytes = byte_reader_of(column + i * field->size, field->size);
        if (!element_read(engine, &bytes, field, stored, why)) {
            return blame(engine, batch, batch->first + (uint32_t)(i / field_element_count(field)),
                         field, why);
        }
    }
    return true;
}

typedef struct strided {
    char *bytes;
    size_t stride;
} strided;

static inline void copy_sized(strided to, strided from, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to.bytes + i * to.stride, from.bytes + i * from.stride, size);
    }
}

/* A constant size turns each memcpy into a move. */
static void copy_values(strided to, strided from, size_t count, size_t size) {
    if (to.stride == from.stride) {
        memcpy(to.bytes, from.bytes, count * size);
    } else if (size == sizeof(uint32_t)) {
        copy_sized(to, from, count, sizeof(uint32_t));
    } else if (size == sizeof(uint64_t)) {
        copy_sized(to, from, count, sizeof(uint64_t));
    } else if (size == sizeof(instar_vec3)) {
        copy_sized(to, from, count, sizeof(instar_vec3));
    } else if (size == sizeof(instar_vec4)) {
        copy_sized(to, from, count, sizeof(instar_vec4));
    } else {
        copy_sized(to, from, count, size);
    }
}

static void copy_column(const row_batch *batch, const instar_field_info *field, void *column,
                        bool is_to_rows) {
    size_t size = field->size * field_element_count(field);
    for (uint32_t done = 0, run = 0; done < batch->count; done += run) {
        run = rows_contiguous(batch->rows, batch->first + done, batch->count - done);
        strided in_rows = {rows_at(batch->rows, batch->first + done) + field->offset,
                           batch->rows->stride};
        strided in_column = {(char *)column + done * size, size};
        copy_values(is_to_rows ? in_rows : in_column, is_to_rows ? in_column : in_rows, run, size);
        for (uint32_t row = 0; !host_is_little_endian() && row < run; row++) {
            strided copy = is_to_rows ? in_rows : in_column;
            bytes_reorder(copy.bytes + row * copy.stride, size, kind_number_width(field->kind));
        }
    }
}

static size_t column_size(const row_batch *batch, const instar_field_info *field) {
    return field->size * field_element_count(field) * batch->count;
}

static bool write_column(save_writer *writer, const row_batch *batch,
                         const instar_field_info *field) {
    if (kind_number_width(field->kind) > 0) {
        uint8_t *column = write_space(begin_item(writer->blocks), column_size(batch, field));
        if (!column) {
            return refuse_out_of_memory(writer->why);
        }
        copy_column(batch, field, column, false);
        return check_column(writer->engine, batch, field, column, writer->why);
    }
    for (uint32_t row = batch->first; row < batch->first + batch->count; row++) {
        for (size_t element = 0; element < field_element_count(field); element++) {
            save_write_value(writer, field,
                             rows_at(batch->rows, row) + field_element_offset(field, element));
        }
    }
    return true;
}

static bool read_column(save_reader *reader, const row_batch *batch,
                        const instar_field_info *field) {
    if (kind_number_width(field->kind) > 0) {
        const uint8_t *column = read_bytes(next_item(&reader->blocks), column_size(batch, field));
        if (!column || !check_column(reader->engine, batch, field, column, reader->why)) {
            return false;
        }
        copy_column(batch, field, (void *)column, true);
        return true;
    }
    for (uint32_t row = batch->first; row < batch->first + batch->count; row++) {
        for (size_t element = 0; element < field_element_count(field); element++) {
            if (!save_read_value(reader, field,
                                 rows_at(batch->rows, row) +
                                     field_element_offset(field, element))) {
                return blame(reader->engine, batch, row, field, reader->why);
            }
        }
    }
    return save_is_sound(reader);
}

static size_t bytes_in_fields(const instar_schema_info *info) {
    size_t size = 0;
    for (size_t i = 0; i < info->field_count; i++) {
        size += info->fields[i].size * field_element_count(&info->fields[i]);
    }
    return size;
}

/* It goes by the fields alone, which are the same on every host. Start with a `count` of zero. */
static bool next_batch(row_batch *batch, size_t total) {
    size_t fitting = BATCH_BYTES / (bytes_in_fields(batch->info) + 1) + 1;
    size_t most = fitting < MOST_ROWS_IN_A_BATCH ? fitting : MOST_ROWS_IN_A_BATCH;
    batch->first += batch->count;
    batch->count = (uint32_t)(total - batch->first < most ? total - batch->first : most);
    return batch->count > 0;
}

bool save_validate_rows(instar_engine *engine, const component_type *type, reason *why) {
    for (uint32_t row = 0; type->schema->validate && row < type->pool.links.count; row++) {
        if (!schema_validate(engine, type->schema, rows_at(&type->pool.rows, row), why)) {
            return save_blame_row(engine, type, row, why);
        }
    }
    return true;
}

bool save_blame_row(const instar_engine *engine, const component_type *type, uint32_t row,
                    reason *why) {
    instar_string name = object_at(&engine->objects, type->pool.links.items[row].owner)->name;
    return refuse(why, why->code, "\"%.*s\" %s: %s",
                  QUOTED_TEXT(strings_text(&engine->strings, name)), type_name(type), why->text);
}

/* What a load would refuse is not saved. */
bool save_write_rows(save_writer *writer, const component_type *type) {
    const pool *components = &type->pool;
    row_batch batch = {.info = &type->schema->info,
                       .rows = &components->rows,
                       .links = components->links.items,
                       .objects = &writer->engine->objects};
    while (next_batch(&batch, components->links.count)) {
        for (size_t i = 0; i < batch.info->field_count; i++) {
            if (!write_column(writer, &batch, &batch.info->fields[i])) {
                return false;
            }
        }
    }
    return save_validate_rows(writer->engine, type, writer->why);
}

static void fill_with_defaults(const row_pages *rows, const instar_schema_info *info,
                               uint32_t first, uint32_t count) {
    for (uint32_t row = first; row < first + count; row++) {
        memcpy(rows_at(rows, row), info->defaults, info->size);
    }
}

/* A hook of one type may read another, so rows that have yet to migrate hold the defaults. */
static bool make_blank_rows(save_reader *reader, saved_type *saved) {
    if (!rows_reserve(&reader->engine->allocator, &saved->components.rows, saved->row_count)) {
        return refuse_out_of_memory(reader->why);
    }
    fill_with_defaults(&saved->components.rows, &saved->type->schema->info, 0, saved->row_count);
    return true;
}

bool save_read_rows(save_reader *reader, saved_type *saved) {
    if (saved->row_count == 0) {
        return true;
    }
    bool is_as_recorded = saved->must_migrate || saved->replaces_dormant;
    const instar_schema_info *info =
        is_as_recorded ? &saved->recorded.layout->info : &saved->type->schema->info;
    row_pages *rows = saved->must_migrate ? &saved->old_rows : &saved->components.rows;
    *rows = rows_empty(info->size, info->align);
    row_batch batch = {.info = info,
                       .rows = rows,
                       .links = saved->components.links.items,
                       .objects = &reader->world.objects};
    while (next_batch(&batch, saved->row_count)) {
        if (!rows_reserve(&reader->engine->allocator, rows, batch.first + batch.count)) {
            return refuse_out_of_memory(reader->why);
        }
        if (bytes_in_fields(info) < info->size) {
            fill_with_defaults(rows, info, batch.first, batch.count);
        }
        for (size_t i = 0; i < info->field_count; i++) {
            if (!read_column(reader, &batch, &info->fields[i])) {
                return false;
            }
        }
    }
    return !saved->must_migrate || make_blank_rows(reader, saved);
}
