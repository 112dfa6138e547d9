#include "core/schema_bytes.h"

#include "core/engine.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"
#include "core/value_bytes.h"

enum {
    /* They say how one engine treats the type, and nothing of its rows. */
    LOCAL_FLAGS = INSTAR_SCHEMA_REQUIRED | INSTAR_SCHEMA_DORMANT,
};

typedef struct schema_reader {
    instar_engine *engine;
    byte_reader *bytes;
    recorded_schema *recorded;
    reason *why;
} schema_reader;

static void write_limit(byte_writer *writer, const instar_value *limit) {
    write_u8(writer, (uint8_t)limit->kind);
    if (limit->kind != INSTAR_NONE) {
        char bytes[LARGEST_KIND_SIZE];
        number_store(limit, bytes);
        write_numbers(writer, bytes, kind_number_width(limit->kind),
                      kind_number_width(limit->kind));
    }
}

static void write_defaults(const instar_engine *engine, byte_writer *writer,
                           const instar_field_info *field, const char *defaults) {
    const char *first = defaults + field->offset;
    size_t count = field_element_count(field);
    bool are_equal = memcmp(first, first + field->size, (count - 1) * field->size) == 0;
    write_u8(writer, !are_equal);
    for (size_t element = 0; element < (are_equal ? 1 : count); element++) {
        element_write(engine, writer, field, first + element * field->size);
    }
}

void schema_write(const instar_engine *engine, byte_writer *writer,
                  const instar_schema_info *info) {
    write_name(writer, info->name);
    write_varint(writer, info->flags & ~(uint32_t)LOCAL_FLAGS);
    write_varint(writer, info->version);
    write_varint(writer, info->field_count);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        write_name(writer, field->name);
        write_u8(writer, (uint8_t)field->kind);
        write_varint(writer, field->count);
        write_varint(writer, field->flags);
        write_name(writer, field->value_type ? field->value_type : field->refers_to);
        write_varint(writer, field->member_count);
        for (size_t member = 0; member < field->member_count; member++) {
            write_name(writer, field->members[member].name);
        }
        write_limit(writer, &field->min);
        write_limit(writer, &field->max);
        write_defaults(engine, writer, field, info->defaults);
    }
}

static void *allocate(const schema_reader *reader, size_t count, size_t size) {
    const instar_allocator *allocator = &reader->engine->allocator;
    void *block = memory_allocate_zeroed(allocator, count, size);
    if (!block || !ARRAY_PUSH(allocator, &reader->recorded->blocks, block)) {
        memory_free(allocator, block);
        refuse_out_of_memory(reader->why);
        return NULL;
    }
    return block;
}

/* The empty name reads as NULL. */
static bool keep_name(const schema_reader *reader, const char **kept) {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    if (!read_name(reader->bytes, name, sizeof name) || !name[0]) {
        return !reader->bytes->failed;
    }
    size_t size = strlen(name) + 1;
    char *copy = name_check(name, "a name", reader->why) ? allocate(reader, size, 1) : NULL;
    *kept = copy ? memcpy(copy, name, size) : NULL;
    return copy != NULL;
}

static bool read_members(const schema_reader *reader, instar_field_desc *field) {
    field->member_count = read_count(reader->bytes, INSTAR_MAX_ENUM_MEMBERS);
    instar_enum_member *members = allocate(reader, field->member_count, sizeof *members);
    field->members = members;
    for (size_t i = 0; members && i < field->member_count; i++) {
        if (!keep_name(reader, &members[i].name)) {
            return false;
        }
    }
    return members != NULL;
}

static bool read_limit(byte_reader *bytes, instar_value *limit) {
    instar_kind kind = (instar_kind)read_at_most(bytes, KIND_COUNT - 1);
    if (!kind_is_number(kind)) {
        return kind == INSTAR_NONE || byte_reader_fail(bytes);
    }
    char stored[LARGEST_KIND_SIZE];
    read_numbers(bytes, stored, kind_number_width(kind), kind_number_width(kind));
    *limit = number_load(kind, stored);
    return true;
}

static bool read_default(const schema_reader *reader, const instar_field_info *field,
                         instar_value *value) {
    uint64_t stored[LARGEST_KIND_SIZE / sizeof(uint64_t)];
    if (!element_read(reader->engine, reader->bytes, field, stored, reader->why)) {
        return false;
    }
    *value = field_decode(reader->engine, field, stored);
    return true;
}

static bool read_defaults(const schema_reader *reader, instar_field_desc *desc) {
    instar_field_info field = {.kind = desc->kind,
                               .size = kind_traits_of(desc->kind)->size,
                               .members = desc->members,
                               .member_count = desc->member_count,
                               .value_type = desc->value_type};
    if (desc->kind == INSTAR_VALUE &&
        !value_type_find(&reader->engine->sequences, instar_value_string(desc->value_type).as.text,
                         reader->why)) {
        return false;
    }
    if (read_at_most(reader->bytes, 1) == 0) {
        return read_default(reader, &field, &desc->default_value);
    }
    if (desc->count == 0 || desc->count > bytes_left(reader->bytes)) {
        return byte_reader_fail(reader->bytes);
    }
    instar_value *values = allocate(reader, desc->count, sizeof *values);
    desc->default_elements = values;
    for (size_t i = 0; values && i < desc->count; i++) {
        if (!read_default(reader, &field, &values[i])) {
            return false;
        }
    }
    return values != NULL;
}

static bool read_field(const schema_reader *reader, instar_field_desc *field, size_t *row_size) {
    byte_reader *bytes = reader->bytes;
    if (!keep_name(reader, &field->name)) {
        return false;
    }
    field->kind = (instar_kind)read_at_most(bytes, KIND_COUNT - 1);
    field->count = read_at_most(bytes, INSTAR_MAX_COMPONENT_BYTES);
    field->flags = read_at_most(bytes, UINT32_MAX);
    *row_size += (size_t)field->count * kind_traits_of(field->kind)->size;
    if (field->kind == INSTAR_NONE || *row_size > INSTAR_MAX_COMPONENT_BYTES) {
        return byte_reader_fail(bytes);
    }
    return keep_name(reader,
                     field->kind == INSTAR_VALUE ? &field->value_type : &field->refers_to) &&
           read_members(reader, field) && read_limit(bytes, &field->min) &&
           read_limit(bytes, &field->max) && read_defaults(reader, field);
}

static bool read_desc(const schema_reader *reader, instar_schema_desc *desc) {
    if (!keep_name(reader, &desc->name)) {
        return false;
    }
    desc->flags = read_at_most(reader->bytes, UINT32_MAX) & ~(uint32_t)LOCAL_FLAGS;
    desc->version = read_at_most(reader->bytes, UINT32_MAX);
    desc->field_count = read_count(reader->bytes, INSTAR_MAX_FIELDS);
    instar_field_desc *fields = allocate(reader, desc->field_count, sizeof *fields);
    desc->fields = fields;
    size_t row_size = 0;
    for (size_t i = 0; fields && i < desc->field_count; i++) {
        if (!read_field(reader, &fields[i], &row_size)) {
            return false;
        }
    }
    return fields != NULL;
}

bool schema_read(instar_engine *engine, byte_reader *reader, recorded_schema *recorded,
                 reason *why) {
    *recorded = (recorded_schema){0};
    bool is_read = read_desc(&(schema_reader){engine, reader, recorded, why}, &recorded->desc);
    if (reader->failed) {
        refuse_malformed(why);
    } else if (is_read) {
        recorded->layout = schema_create(engine, &recorded->desc, SCHEMA_FROM_FILE, why);
    }
    const char *name = recorded->desc.name;
    return recorded->layout ||
           refuse(why, why->code, "the schema of %s: %s", name ? name : "a type", why->text);
}

void recorded_schema_free(instar_engine *engine, recorded_schema *recorded) {
    for (size_t i = 0; i < recorded->blocks.count; i++) {
        memory_free(&engine->allocator, recorded->blocks.items[i]);
    }
    ARRAY_FREE(&engine->allocator, &recorded->blocks);
    schema_release(&engine->allocator, recorded->layout);
    *recorded = (recorded_schema){0};
}
