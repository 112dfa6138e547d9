#include "net/record_section.h"

enum {
    STEP_BYTES = 12, /* the most that a guard and a distance take */
};

static void end_section(record_section *open, bool is_last) {
    byte_writer *packet = &open->peer->wire.packet;
    if (open->is_open) {
        write_u8(packet, STEP_END);
    }
    if (open->is_open && open->kind == SECTION_OWNED) {
        write_u8(packet, is_last);
    }
    open->is_open = false;
}

/* Afterwards the packet has room for a step, `size` bytes, and the section's end. */
static void make_room(record_section *open, size_t size) {
    channel *wire = &open->peer->wire;
    if (open->is_open && channel_room(wire) >= size + STEP_BYTES + 2) {
        return;
    }
    end_section(open, false);
    channel_begin_section(wire, open->kind, size + STEP_BYTES);
    write_varint(&wire->packet, wire->moment);
    write_varint(&wire->packet, open->peer->server->published_tick);
    write_varint(&wire->packet, open->next_slot);
    open->is_open = true;
}

static void write_step(record_section *open, uint32_t slot) {
    write_varint(&open->peer->wire.packet, STEP_FIRST_DISTANCE + slot - open->next_slot);
    open->next_slot = slot + 1;
}

void section_open(record_section *open) {
    make_room(open, 0);
}

void section_write_candidate(record_section *open, const candidate *chosen) {
    connection *peer = open->peer;
    byte_writer *packet = &peer->wire.packet;
    debt *owed = chosen->owed;
    make_room(open, chosen->size + 1);
    if (owed->guard != 0 || chosen->size == 0) {
        write_u8(packet, STEP_GUARD);
        write_varint(packet, chosen->size > 0 ? peer->wire.moment - owed->guard + 1 : GUARD_NEVER);
        owed->gap_at = debt_changed_at(&peer->server->world, owed) > owed->baseline
                           ? peer->wire.moment
                           : owed->gap_at;
    } else {
        ledger_note_sent(&peer->book, &peer->wire, &(uint32_t){owed->slot | SLOT_OF_DEBT}, 1);
    }
    write_step(open, owed->slot);
    if (chosen->size > 0) {
        write_bytes(packet, peer->server->records.data + chosen->start, chosen->size);
        owed->sent_at = peer->wire.moment;
        owed->due_since = 0;
    } else {
        write_u8(packet, 0);
    }
}

void section_write_run(record_section *open, const shared_records *shared, size_t first,
                       size_t end) {
    connection *peer = open->peer;
    const uint32_t *slots = peer->server->world.changed.items;
    const record_place *places = shared->places.items;
    while (first < end) {
        make_room(open, places[first + 1].step - places[first].body);
        write_step(open, slots[first]);
        size_t limit = places[first].body + channel_room(&peer->wire) - 1;
        size_t last = first + 1;
        for (size_t high = end; last < high;) {
            size_t middle = (last + high + 1) / 2;
            if (places[middle].step <= limit) {
                last = middle;
            } else {
                high = middle - 1;
            }
        }
        write_bytes(&peer->wire.packet, shared->bytes.data + places[first].body,
                    places[last].step - places[first].body);
        ledger_note_sent(&peer->book, &peer->wire, slots + first, last - first);
        open->next_slot = slots[last - 1] + 1;
        first = last;
    }
}

void section_close(record_section *open) {
    end_section(open, true);
}
