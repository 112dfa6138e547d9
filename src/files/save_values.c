/* Strings, tables, sequences and references in a save game. */
#include "files/save_parts.h"

#include "core/field.h"
#include "core/value_bytes.h"

/* What a reference names. From TARGET_FIRST_TYPE on, it is a component of that saved type. */
enum {
    TARGET_NONE,
    TARGET_RECORD, /* an object, or in a field for a component, a placeholder */
    TARGET_FIRST_TYPE,
};

/* Writes a value's number. If that is new, the value has to follow, and this gives the writer. */
static byte_writer *write_number(save_writer *writer, value_numbers *numbers, uint32_t *count,
                                 uint32_t id) {
    byte_writer *bytes = begin_item(writer->blocks);
    if (!ARRAY_EXTEND(&writer->engine->allocator, numbers, (size_t)id + 1)) {
        bytes->failed = true;
        return NULL;
    }
    bool is_new = id != 0 && numbers->items[id] == 0;
    if (is_new) {
        numbers->items[id] = ++*count;
    }
    /* Counting down from the next number makes every new value a 1, which packs well. */
    write_varint(bytes, id != 0 ? *count - numbers->items[id] + 2 - is_new : 0);
    return is_new ? bytes : NULL;
}

/* The opposite. Unless the value follows, this sets `*id`. */
static byte_reader *read_number(save_reader *reader, const value_numbers *ids, uint32_t *id) {
    byte_reader *bytes = next_item(&reader->blocks);
    uint32_t number = read_at_most(bytes, (uint32_t)ids->count + 1);
    *id = number > 1 ? ids->items[ids->count + 1 - number] : 0;
    return number == 1 ? bytes : NULL;
}

static bool remember(save_reader *reader, value_numbers *ids, uint32_t id) {
    return ARRAY_PUSH(&reader->engine->allocator, ids, id) || refuse_out_of_memory(reader->why);
}

void save_write_string(save_writer *writer, instar_string string) {
    instar_text text = strings_text(&writer->engine->strings, string);
    byte_writer *bytes = write_number(writer, &writer->strings, &writer->string_count,
                                      text.length > 0 ? string.id : 0);
    if (bytes) {
        write_text(bytes, text);
    }
}

bool save_read_string(save_reader *reader, instar_string *string) {
    instar_engine *engine = reader->engine;
    byte_reader *bytes = read_number(reader, &reader->strings, &string->id);
    return !bytes || (strings_intern(&engine->allocator, &engine->strings, read_text(bytes), string,
                                     reader->why) &&
                      remember(reader, &reader->strings, string->id));
}

static void write_table(save_writer *writer, instar_any stored) {
    const any_item *item = any_load(writer->engine, stored);
    byte_writer *bytes =
        write_number(writer, &writer->strings, &writer->table_count, item ? stored.id : 0);
    if (bytes) {
        any_write(writer->engine, bytes, item);
    }
}

static bool read_table(save_reader *reader, instar_any *stored) {
    byte_reader *bytes = read_number(reader, &reader->tables, &stored->id);
    return !bytes || (any_read(reader->engine, bytes, stored, reader->why) &&
                      remember(reader, &reader->tables, stored->id));
}

static void write_sequence(save_writer *writer, instar_sequence sequence) {
    byte_writer *bytes =
        write_number(writer, &writer->sequences, &writer->sequence_count, sequence.id);
    if (bytes) {
        curve_write(bytes, sequences_curve(&writer->engine->sequences, sequence));
    }
}

static bool read_sequence(save_reader *reader, const value_type *type, instar_sequence *sequence) {
    byte_reader *bytes = read_number(reader, &reader->sequences, &sequence->id);
    if (bytes) {
        return curve_read(reader->engine, bytes, type, sequence, reader->why) &&
               remember(reader, &reader->sequences, sequence->id);
    }
    const curve *line = sequences_curve(&reader->engine->sequences, *sequence);
    return (line && line->type == type) || save_is_malformed(reader);
}

static uint32_t record_tag(instar_kind kind) {
    return kind == INSTAR_OBJECT ? TAG_OBJECT : TAG_ABSENT;
}

/* A handle of something dead is kept too: C code can tell it from none. */
static void write_reference(save_writer *writer, instar_kind kind, uint64_t handle) {
    uint32_t tag = handle_tag(handle);
    uint32_t target = tag == record_tag(kind) ? TARGET_RECORD : TARGET_NONE;
    if (kind == INSTAR_COMPONENT && tag < writer->type_numbers.count &&
        writer->type_numbers.items[tag] != 0) {
        target = TARGET_FIRST_TYPE + writer->type_numbers.items[tag] - 1;
    }
    byte_writer *bytes = begin_item(writer->blocks);
    write_varint(bytes, target);
    if (target != TARGET_NONE) {
        write_varint(bytes, handle_index(handle));
        write_varint(bytes, stamp_age(handle_stamp(handle), engine_salt(writer->engine)));
    }
}

static uint64_t read_reference(save_reader *reader, instar_kind kind) {
    byte_reader *bytes = next_item(&reader->blocks);
    size_t type_count = kind == INSTAR_COMPONENT ? reader->types.count : 0;
    uint32_t target = read_at_most(bytes, TARGET_RECORD + (uint32_t)type_count);
    if (target == TARGET_NONE) {
        return 0;
    }
    uint32_t index = read_at_most(bytes, UINT32_MAX);
    uint32_t age = read_at_most(bytes, LAST_GENERATION);
    uint32_t salt = engine_salt(reader->engine);
    if (target == TARGET_RECORD) {
        return handle_make(index, stamp_of_age(record_tag(kind), age, salt));
    }
    const component_type *type = reader->types.items[target - TARGET_FIRST_TYPE].type;
    return type ? handle_make(index, stamp_of_age(type->tag, age, salt)) : 0;
}

void save_write_value(save_writer *writer, const instar_field_info *field, const void *bytes) {
    if (field->kind == INSTAR_STRING) {
        save_write_string(writer, *(const instar_string *)bytes);
    } else if (field->kind == INSTAR_ANY) {
        write_table(writer, *(const instar_any *)bytes);
    } else if (field->kind == INSTAR_VALUE) {
        write_sequence(writer, field_decode(writer->engine, field, bytes).as.sequence);
    } else {
        write_reference(writer, field->kind, *(const uint64_t *)bytes);
    }
}

bool save_read_value(save_reader *reader, const instar_field_info *field, void *bytes) {
    if (field->kind == INSTAR_STRING) {
        return save_read_string(reader, bytes);
    }
    if (field->kind == INSTAR_ANY) {
        return read_table(reader, bytes);
    }
    if (field->kind == INSTAR_VALUE) {
        return read_sequence(reader, field_value_type(reader->engine, field), bytes);
    }
    *(uint64_t *)bytes = read_reference(reader, field->kind);
    return true;
}
