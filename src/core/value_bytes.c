#include "core/value_bytes.h"

#include "core/any_builder.h"
#include "core/engine.h"
#include "core/field.h"
#include "core/keypoints.h"
#include "core/kind.h"

bool refuse_malformed(reason *why) {
    return refuse(why, INSTAR_ERROR_VALUE, "the data is malformed, or ends too soon");
}

size_t kind_number_width(instar_kind kind) {
    switch (kind_family_of(kind)) {
    case FAMILY_BOOL:
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
    case FAMILY_ENUM:
        return kind_traits_of(kind)->size;
    case FAMILY_VECTOR:
        return sizeof(float);
    case FAMILY_UUID:
        return 1;
    case FAMILY_NONE:
    case FAMILY_STRING:
    case FAMILY_REFERENCE:
    case FAMILY_VALUE:
    case FAMILY_ANY:
        break;
    }
    return 0;
}

/* The keypoints need not be aligned. */
static void write_keypoints(byte_writer *writer, const value_type *type, const void *keypoints,
                            size_t count) {
    write_varint(writer, count);
    for (size_t i = 0; i < count; i++) {
        instar_keypoint keypoint;
        memcpy(&keypoint, (const char *)keypoints + i * sizeof keypoint, sizeof keypoint);
        write_f64(writer, keypoint.time);
        write_numbers(writer, keypoint.value, type->parts * sizeof(double), sizeof(double));
        write_f64(writer, keypoint.envelope);
    }
}

void curve_write(byte_writer *writer, const curve *line) {
    write_keypoints(writer, line->type, line->keypoints, line->count);
}

bool curve_read(instar_engine *engine, byte_reader *reader, const value_type *type,
                instar_sequence *sequence, reason *why) {
    size_t count = read_count(reader, INSTAR_MAX_KEYPOINTS);
    instar_keypoint *keypoints =
        memory_allocate_zeroed(&engine->allocator, count, sizeof *keypoints);
    if (!keypoints) {
        return refuse_out_of_memory(why);
    }
    for (size_t i = 0; i < count; i++) {
        keypoints[i].time = read_f64(reader);
        read_numbers(reader, keypoints[i].value, type->parts * sizeof(double), sizeof(double));
        keypoints[i].envelope = read_f64(reader);
    }
    bool is_read = reader->failed ? refuse_malformed(why)
                                  : sequences_intern(&engine->allocator, &engine->sequences, type,
                                                     keypoints, count, sequence, why);
    memory_free(&engine->allocator, keypoints);
    return is_read;
}

static void write_named_sequence(const instar_engine *engine, byte_writer *writer,
                                 const any_item *item) {
    instar_text name = instar_value_string(any_text(item).data).as.text;
    size_t start = ANY_SIZED_HEADER + name.length + 1;
    write_text(writer, name);
    write_keypoints(writer, value_type_find(&engine->sequences, name, NULL), any_at(item, start),
                    (any_size(item) - start) / sizeof(instar_keypoint));
}

/* A table's entries follow its header, so all items are passed in one walk. */
void any_write(const instar_engine *engine, byte_writer *writer, const any_item *item) {
    if (!item) {
        write_u8(writer, ANY_NIL);
        return;
    }
    for (const any_item *end = any_after(item); item != end;) {
        any_tag tag = any_tag_of(item);
        write_u8(writer, (uint8_t)tag);
        if (tag == ANY_TABLE) {
            write_varint(writer, any_table_of(item).count);
        } else if (tag == ANY_STRING) {
            write_text(writer, any_text(item));
        } else if (tag == ANY_VALUE) {
            write_named_sequence(engine, writer, item);
        } else {
            size_t width = kind_number_width(any_kind(item));
            write_numbers(writer, any_at(item, ANY_TAG_SIZE), any_size(item) - ANY_TAG_SIZE,
                          width > 0 ? width : 1);
        }
        item = tag == ANY_TABLE ? any_first_key(item) : any_after(item);
    }
}

static bool read_named_sequence(instar_engine *engine, byte_reader *reader,
                                instar_sequence *sequence, reason *why) {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    if (!read_name(reader, name, sizeof name) || !name_check(name, "a value type's name", why)) {
        return refuse_malformed(why);
    }
    const value_type *type =
        value_type_find(&engine->sequences, instar_value_string(name).as.text, why);
    return type && curve_read(engine, reader, type, sequence, why);
}

static bool read_item(any_builder *builder, byte_reader *reader);

/* The builder limits the depth, and with it this recursion. */
static bool read_table(any_builder *builder, byte_reader *reader) {
    uint32_t count = read_count(reader, INSTAR_MAX_TABLE_BYTES);
    bool is_read = any_open_table(builder);
    for (uint32_t i = 0; is_read && i < count * 2; i++) {
        is_read = read_item(builder, reader);
    }
    return is_read && any_close_table(builder);
}

static bool read_item(any_builder *builder, byte_reader *reader) {
    any_tag tag = (any_tag)read_at_most(reader, ANY_NIL);
    instar_value value = {.kind = any_kind_for(tag)};
    switch (tag) {
    case ANY_NUMBER:
    case ANY_VEC3:
    case ANY_VEC4:
    case ANY_QUAT:
    case ANY_COLOR:
        read_numbers(reader, &value.as, kind_traits_of(value.kind)->size,
                     kind_number_width(value.kind));
        break;
    case ANY_STRING:
        value.as.text = read_text(reader);
        break;
    case ANY_TRUE:
        value.as.boolean = true;
        break;
    case ANY_OBJECT:
    case ANY_COMPONENT:
        read_numbers(reader, &value.as.uuid, sizeof value.as.uuid, 1);
        return any_put_reference(builder, value.kind, value.as.uuid);
    case ANY_VALUE:
        if (!read_named_sequence(builder->engine, reader, &value.as.sequence, builder->why)) {
            return false;
        }
        break;
    case ANY_TABLE:
        return read_table(builder, reader);
    case ANY_FALSE:
    case ANY_NIL:
        break;
    }
    return !reader->failed && any_put(builder, &value);
}

bool any_read(instar_engine *engine, byte_reader *reader, instar_any *stored, reason *why) {
    any_builder builder = {.engine = engine, .name = "", .why = why};
    bool is_read = read_item(&builder, reader) && !reader->failed &&
                   any_store(engine, any_result(&builder), stored, why);
    any_builder_free(&builder);
    return reader->failed ? refuse_malformed(why) : is_read;
}

void element_write(const instar_engine *engine, byte_writer *writer, const instar_field_info *field,
                   const void *bytes) {
    size_t width = kind_number_width(field->kind);
    if (width > 0) {
        write_numbers(writer, bytes, field->size, width);
        return;
    }
    instar_value value = field_decode(engine, field, bytes);
    if (field->kind == INSTAR_STRING) {
        write_text(writer, value.as.text);
    } else if (field->kind == INSTAR_VALUE) {
        curve_write(writer, sequences_curve(&engine->sequences, value.as.sequence));
    } else if (field->kind == INSTAR_ANY) {
        any_write(engine, writer, value.as.any);
    }
}

/* Whether stored bytes of a kind that has a number width could have come from a checked write. */
static bool element_check(instar_engine *engine, const instar_field_info *field, const void *bytes,
                          reason *why) {
    if (field->kind == INSTAR_BOOL) {
        unsigned byte = *(const uint8_t *)bytes;
        return byte <= 1 || refuse(why, INSTAR_ERROR_VALUE, "%u is no boolean", byte);
    }
    if (field->kind == INSTAR_ENUM) {
        uint32_t member = 0;
        memcpy(&member, bytes, sizeof member);
        return member < field->member_count ||
               refuse(why, INSTAR_ERROR_VALUE, "the enum has no member at position %u", member);
    }
    char unused[LARGEST_KIND_SIZE];
    instar_value value = field_decode(engine, field, bytes);
    return field_encode(engine, field, &value, unused, why);
}

static bool read_stored(instar_engine *engine, byte_reader *reader, const instar_field_info *field,
                        void *stored, reason *why) {
    size_t width = kind_number_width(field->kind);
    if (width > 0) {
        read_numbers(reader, stored, field->size, width);
        return element_check(engine, field, stored, why);
    }
    if (field->kind == INSTAR_STRING) {
        return strings_intern(&engine->allocator, &engine->strings, read_text(reader), stored, why);
    }
    if (field->kind == INSTAR_VALUE) {
        return curve_read(engine, reader, field_value_type(engine, field), stored, why);
    }
    return field->kind != INSTAR_ANY || any_read(engine, reader, stored, why);
}

bool element_read(instar_engine *engine, byte_reader *reader, const instar_field_info *field,
                  void *bytes, reason *why) {
    union {
        char bytes[LARGEST_KIND_SIZE];
        instar_string string;
        instar_sequence sequence;
        instar_any any;
        uint64_t aligned;
    } stored = {{0}};
    bool is_read = read_stored(engine, reader, field, &stored, why);
    if (reader->failed) {
        return refuse_malformed(why);
    }
    if (is_read) {
        memcpy(bytes, &stored, field->size);
    }
    return is_read;
}
