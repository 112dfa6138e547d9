#include "net/remote_events.h"

#include "core/field.h"
#include "core/kind.h"
#include "core/value_bytes.h"
#include "net/protocol.h"
#include "net/wire_ids.h"
#include "sim/sim.h"

#include <instar/object.h>

typedef struct arriving_event {
    instar_engine *engine;
    const event_origin *origin;
    const instar_schema_info *info;
    char *row;
    reason *why;
} arriving_event;

static void write_element(const instar_engine *engine, byte_writer *writer,
                          const instar_field_info *field, const char *bytes) {
    if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
        write_id(writer, field_reference_id(engine, field, bytes));
    } else if (field->kind == INSTAR_ENUM) {
        write_text(writer, field_decode(engine, field, bytes).as.text);
    } else {
        element_write(engine, writer, field, bytes);
    }
}

static void write_field(const instar_engine *engine, byte_writer *writer,
                        const instar_field_info *field, const char *row) {
    write_name(writer, field->name);
    write_u8(writer, (uint8_t)field->kind);
    size_t start = writer->length;
    write_u32(writer, 0);
    for (size_t element = 0; element < field_element_count(field); element++) {
        write_element(engine, writer, field, row + field_element_offset(field, element));
    }
    if (!writer->failed) {
        bytes_store(writer->data + start, writer->length - start - sizeof(uint32_t),
                    sizeof(uint32_t));
    }
}

bool remote_event_write(instar_engine *engine, byte_writer *writer, const instar_message *message,
                        size_t most_bytes) {
    byte_writer_clear(writer);
    write_u8(writer, MESSAGE_EVENT);
    write_name(writer, message->schema->name);
    write_u8(writer, message->target.id != 0);
    if (message->target.id != 0) {
        write_id(writer, instar_object_id(engine, message->target));
    }
    for (size_t i = 0; i < message->schema->field_count; i++) {
        write_field(engine, writer, &message->schema->fields[i], message->data);
    }
    if (writer->failed) {
        return engine_out_of_memory(engine, "send an event");
    }
    return writer->length <= most_bytes ||
           engine_fail(engine, INSTAR_ERROR_LIMIT,
                       "cannot send \"%s\": it takes %zu bytes, and the network takes at most %zu",
                       message->schema->name, writer->length, most_bytes);
}

static uint64_t find_known(instar_engine *engine, const event_origin *origin, instar_kind kind,
                           instar_uuid id) {
    uint64_t handle = handle_of_id(engine, kind, id);
    if (handle == 0 || !origin->knows) {
        return handle;
    }
    return origin->knows(origin->user, object_of_target(engine, kind, handle)) ? handle : 0;
}

static bool read_element(const arriving_event *event, byte_reader *reader,
                         const instar_field_info *field, char *bytes) {
    instar_value value = {.kind = field->kind};
    if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
        value.as.object.id = find_known(event->engine, event->origin, field->kind, read_id(reader));
    } else if (field->kind == INSTAR_ENUM) {
        char name[INSTAR_MAX_NAME_BYTES + 1];
        if (!read_name(reader, name, sizeof name) || !name_check(name, "a member", event->why)) {
            return refuse_malformed(event->why);
        }
        value.as.text = instar_value_string(name).as.text;
        return field_encode(event->engine, field, &value, bytes, event->why);
    } else {
        return element_read(event->engine, reader, field, bytes, event->why);
    }
    return field_encode(event->engine, field, &value, bytes, event->why);
}

/* A field that this side does not have is passed over, and one that is not sent has its default. */
static bool read_field(const arriving_event *event, byte_reader *reader) {
    instar_text name = read_text(reader);
    unsigned kind = read_u8(reader);
    size_t size = read_u32(reader);
    byte_reader values = byte_reader_of(read_bytes(reader, size), size);
    if (reader->failed) {
        return refuse_malformed(event->why);
    }
    const instar_field_info *field = field_find(event->info, name, NULL);
    if (!field) {
        return true;
    }
    bool is_read = kind == (unsigned)field->kind;
    refuse(event->why, INSTAR_ERROR_VALUE, "the other side has it with another kind or length");
    for (size_t element = 0; is_read && element < field_element_count(field); element++) {
        is_read =
            read_element(event, &values, field, event->row + field_element_offset(field, element));
    }
    return (is_read && !values.failed && bytes_left(&values) == 0) ||
           refuse(event->why, event->why->code, "%s.%s: %s", event->info->name, field->name,
                  event->why->text);
}

bool remote_event_run(instar_engine *engine, byte_reader *reader, const event_origin *origin,
                      reason *why) {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    if (!read_name(reader, name, sizeof name) || !name_check(name, "its name", why)) {
        byte_reader_fail(reader);
        return refuse_malformed(why);
    }
    instar_message message = {.event = instar_event_find(engine, name)};
    const event_type *type =
        message.event.id != 0 ? event_resolve(engine, message.event, "run an event") : NULL;
    bool is_from_client = origin->sender != 0;
    if (!type ||
        type->route != (is_from_client ? INSTAR_EVENT_TO_SERVER : INSTAR_EVENT_TO_CLIENTS)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "\"%s\" is not defined here as an event for %s",
                      name, is_from_client ? "the server" : "clients");
    }
    bool has_target = read_at_most(reader, 1) == 1;
    message.target.id = has_target ? find_known(engine, origin, INSTAR_OBJECT, read_id(reader)) : 0;
    message.schema = &type->layout->info;
    char *row =
        memory_duplicate(&engine->allocator, message.schema->defaults, message.schema->size);
    message.data = row;
    const arriving_event event = {engine, origin, message.schema, row, why};
    bool is_read = row ? !reader->failed || refuse_malformed(why) : refuse_out_of_memory(why);
    while (is_read && bytes_left(reader) > 0) {
        is_read = read_field(&event, reader);
    }
    if (is_read && (!has_target || message.target.id != 0)) {
        event_receive(engine, &message, origin->sender);
    }
    memory_free(&engine->allocator, row);
    return is_read;
}
