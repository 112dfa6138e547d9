/* Writing what the mirror holds. */
#ifndef INSTAR_NET_ENCODING_H
#define INSTAR_NET_ENCODING_H

#include "net/mirror.h"

enum {
    /* Clients are served in tiers, by how far behind they may be: 2, 4, 8 moments and so on. */
    TIER_COUNT = 8,
};

/* Where the record of one of the mirror's `changed` lies. Its step comes before its body. */
typedef struct record_place {
    uint32_t step, body;
} record_place;

/* A moment's changes, written once for all clients of a tier. */
typedef struct shared_records {
    uint32_t moment;
    byte_writer bytes;
    ARRAY(record_place) places; /* and one more, for the end */
    slot_list left_out;         /* those too large for a packet, whose bodies are empty */
} shared_records;

typedef struct encoder {
    const mirror *world;
    byte_writer value; /* scratch */
    shared_records tiers[TIER_COUNT];
} encoder;

void encoder_init(encoder *tool, const mirror *world);
void encoder_free(encoder *tool);

/* The record that brings any state since `baseline` up to date. */
void encode_changes(encoder *tool, byte_writer *writer, uint32_t slot, view_name view,
                    uint32_t baseline);

/* A whole MESSAGE_OBJECT. */
void encode_object(encoder *tool, byte_writer *writer, uint32_t slot, view_name view);

/* NULL if the client is too far behind for any tier, or there was no memory. */
const shared_records *encode_shared(encoder *tool, uint32_t baseline);

#endif
