/* What both network targets have: a game with every kind, and a transport that plays the input.
 *
 * The input is a list of items. Each starts with two bytes, a kind in the top two bits and a size
 * in the rest. Headers are made for some kinds, so that a mutation need not get them right. */
#ifndef INSTAR_FUZZ_NET_FEED_H
#define INSTAR_FUZZ_NET_FEED_H

#include "checks.h"

#include "base/array.h"
#include "net/protocol.h"
#include "net/stream.h"

#include <instar/instar.h>

enum {
    ITEM_SIZE_BITS = 14,
    MOST_FRAMES = 200,
};

typedef enum item_kind {
    ITEM_PACKET, /* an empty one ends a frame */
    ITEM_SECTIONS,
    ITEM_MESSAGE,
    ITEM_CONNECTION, /* anew */
} item_kind;

typedef struct feed {
    byte_reader input, message; /* the part of a message that is still to go */
    instar_allocator allocator;
    byte_writer packet, framed;
    uint64_t packets, segments;
    bool is_connected;
} feed;

static inline void feed_segment(feed *source) {
    size_t size = bytes_left(&source->message);
    size = size < MOST_SEGMENT_BYTES ? size : MOST_SEGMENT_BYTES;
    write_u8(&source->packet, SECTION_SEGMENT);
    write_varint(&source->packet, source->segments++);
    write_text(&source->packet,
               (instar_text){(const char *)read_bytes(&source->message, size), size});
}

static inline bool feed_receive(void *user, instar_arrival *arrival) {
    feed *source = user;
    bool is_continued = bytes_left(&source->message) > 0;
    uint32_t head = is_continued || !source->is_connected ? 0 : read_u16(&source->input);
    size_t size = head % (1 << ITEM_SIZE_BITS);
    item_kind kind = is_continued ? ITEM_MESSAGE : (item_kind)(head >> ITEM_SIZE_BITS);
    const uint8_t *bytes = read_bytes(&source->input, size);
    if (!source->is_connected || kind == ITEM_CONNECTION) {
        source->is_connected = true;
        source->packets = source->segments = 0;
        *arrival = (instar_arrival){.kind = INSTAR_ARRIVAL_CONNECTED};
        return true;
    }
    if (!is_continued && (!bytes || size == 0)) {
        return false;
    }
    source->packet.allocator = source->framed.allocator = &source->allocator;
    byte_writer_clear(&source->packet);
    if (kind != ITEM_PACKET) {
        write_u8(&source->packet, PROTOCOL_VERSION);
        write_varint(&source->packet, ++source->packets);
    }
    if (kind == ITEM_MESSAGE && !is_continued) {
        byte_writer_clear(&source->framed);
        write_text(&source->framed, (instar_text){(const char *)bytes, size});
        source->message = byte_reader_of(source->framed.data, source->framed.length);
    }
    if (kind == ITEM_MESSAGE) {
        feed_segment(source);
    } else {
        write_bytes(&source->packet, bytes, size);
    }
    *arrival = (instar_arrival){.kind = INSTAR_ARRIVAL_PACKET,
                                .peer = 0,
                                .bytes = source->packet.data,
                                .size = source->packet.length,
                                .reason = NULL};
    return true;
}

static inline void feed_send(void *user, uint32_t peer, const void *bytes, size_t size) {
    (void)user, (void)peer, (void)bytes;
    require(size > 0 && size <= INSTAR_MAX_PACKET_BYTES);
}

static inline void feed_disconnect(void *user, uint32_t peer) {
    (void)user, (void)peer;
}

static inline void feed_destroy(void *user) {
    byte_writer_free(&((feed *)user)->packet);
    byte_writer_free(&((feed *)user)->framed);
}

static inline instar_transport feed_open(feed *source, const uint8_t *data, size_t size) {
    *source = (feed){.input = byte_reader_of(data, size)};
    return (instar_transport){.receive = feed_receive,
                              .send = feed_send,
                              .disconnect = feed_disconnect,
                              .destroy = feed_destroy,
                              .user = source};
}

/* "all", "up" and "down" have a field named after each kind. */
static inline instar_engine *create_game(void) {
    static const instar_enum_member members[] = {{"on", NULL}, {"off", NULL}};
    instar_engine *engine = instar_engine_create(&(instar_engine_desc){.logger.write = ignore_log});
    instar_field_desc fields[INSTAR_ANY];
    size_t count = COUNT_OF(fields);
    for (size_t i = 0; i < count; i++) {
        instar_kind kind = (instar_kind)(INSTAR_BOOL + i);
        fields[i] = (instar_field_desc){
            .name = instar_kind_name(kind),
            .kind = kind,
            .count = kind == INSTAR_I16 ? 2 : 0,
            .flags = kind == INSTAR_U8 ? INSTAR_FIELD_OWNER_ONLY : INSTAR_FIELD_REPLICATED,
            .value_type = kind == INSTAR_VALUE ? INSTAR_COLOR_SEQUENCE : NULL,
            .members = kind == INSTAR_ENUM ? members : NULL,
            .member_count = kind == INSTAR_ENUM ? COUNT_OF(members) : 0,
            .precision = kind == INSTAR_VEC2 ? 0.5 : 0,
        };
    }
    const instar_schema_desc all = {.name = "all", .fields = fields, .field_count = count};
    const instar_schema_desc edge = {.name = "edge",
                                     .flags = INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_CASCADE};
    const instar_event_desc up = {
        .name = "up", .fields = fields, .field_count = count, .route = INSTAR_EVENT_TO_SERVER};
    const instar_event_desc down = {
        .name = "down", .fields = fields, .field_count = count, .route = INSTAR_EVENT_TO_CLIENTS};
    require(instar_engine_register_component_schema(engine, &all).id &&
            instar_engine_register_component_schema(engine, &edge).id &&
            instar_event_register(engine, &up).id && instar_event_register(engine, &down).id &&
            instar_input_register_button(engine, &(instar_button_desc){.name = "fire"}) &&
            instar_input_register_axis(engine, &(instar_axis_desc){.name = "thrust"}));
    return engine;
}

#endif
