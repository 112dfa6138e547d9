/* One client's packets for one moment: its own objects, the shared records, its debts by urgency,
 * and the stream, as far as the budget goes. */
#include "net/record_section.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_BURST_BYTES = 2 * INSTAR_MAX_PACKET_BYTES,
    MOST_BURST_BYTES = MOST_PACKETS_AT_ONCE / 2 * INSTAR_MAX_PACKET_BYTES,
    USUAL_STEP_BYTES = 2,
    MOMENTS_BETWEEN_REPEATS = 6,
};

/* Budget that is not used is kept for this long. */
static const double burst_seconds = 0.1;

/* Encodes a debt's record, or hands the debt to the stream and leaves the size zero. */
static void prepare(connection *peer, candidate *chosen, bool has_stream_room) {
    instar_server *server = peer->server;
    debt *owed = chosen->owed;
    if (owed->needs_whole) {
        if (has_stream_room) {
            server_send_whole(peer, owed);
        }
        return;
    }
    size_t start = server->records.length;
    encode_changes(&server->encoding, &server->records, owed->slot, debt_view(owed),
                   owed->baseline);
    if (server->records.length - start <= MOST_RECORD_BYTES) {
        chosen->start = (uint32_t)start;
        chosen->size = server->records.failed ? 0 : (uint32_t)(server->records.length - start);
        return;
    }
    server->records.length = start;
    if (owed->guard == 0 && has_stream_room) {
        server_send_large_change(peer, owed);
    }
}

static int compare_slots(const void *first, const void *second) {
    uint32_t one = ((const candidate *)first)->owed->slot;
    uint32_t other = ((const candidate *)second)->owed->slot;
    return (one > other) - (one < other);
}

static void write_candidates(record_section *open, candidate *chosen, size_t count) {
    if (count > 1) {
        qsort(chosen, count, sizeof *chosen, compare_slots);
    }
    for (size_t i = 0; i < count; i++) {
        if (chosen[i].size > 0 || open->kind == SECTION_OWNED) {
            section_write_candidate(open, &chosen[i]);
        }
    }
}

/* What a player owns is repeated until it is acknowledged, so the client can take an object that
 * is not listed to be unchanged. Past `room`, the others are listed as not known. */
static void send_owned(connection *peer, double room) {
    instar_server *server = peer->server;
    candidate *chosen = server->candidates.items;
    size_t count = 0;
    bool owns_any = false;
    for (size_t i = 0; i < peer->book.debts.count; i++) {
        debt *owed = &peer->book.debts.items[i];
        owns_any |= owed->is_owned;
        if (owed->is_owned && (owed->needs_whole || owed->guard != 0 ||
                               debt_changed_at(&peer->server->world, owed) > owed->baseline)) {
            chosen[count++] = (candidate){.owed = owed};
        }
    }
    size_t batch_start = server->batch.length;
    for (size_t i = 0; i < count; i++) {
        size_t spent = server->records.length + server->batch.length - batch_start;
        if (i == 0 || (double)spent < room) {
            prepare(peer, &chosen[(i + peer->owned_turn) % count], true);
            continue;
        }
        peer->owned_turn += i;
        break;
    }
    record_section open = {.peer = peer, .kind = SECTION_OWNED};
    if (owns_any) {
        section_open(&open);
    }
    write_candidates(&open, chosen, count);
    section_close(&open);
}

static size_t shared_size(const connection *peer, const shared_records *shared) {
    const slot_list *changed = &peer->server->world.changed;
    size_t size = 0;
    for (size_t i = 0; i < changed->count; i++) {
        if (bit_set_has(&peer->book.in_step, changed->items[i])) {
            size += shared->places.items[i + 1].step - shared->places.items[i].step;
        }
    }
    return size;
}

static void hold_back(connection *peer, const slot_list *slots) {
    for (size_t i = 0; i < slots->count; i++) {
        if (bit_set_has(&peer->book.in_step, slots->items[i])) {
            ledger_hold_back(&peer->book, slots->items[i], peer->wire.moment);
        }
    }
}

/* While there is budget to spare, what has been lost once is repeated without waiting to hear. */
static bool is_due(const connection *peer, const debt *owed) {
    bool is_repeated = owed->was_lost && peer->byte_allowance > INSTAR_MAX_PACKET_BYTES &&
                       peer->wire.moment - owed->sent_at >= MOMENTS_BETWEEN_REPEATS;
    return !owed->is_owned &&
           (owed->needs_whole || debt_changed_at(&peer->server->world, owed) >
                                     (is_repeated ? owed->baseline : owed->sent_at));
}

/* If they would leave too little for the debts, they become debts too, and all take turns. */
static bool fits(const connection *peer, const shared_records *shared, double room) {
    if ((double)shared->bytes.length * 2 <= room) {
        return true;
    }
    double size = (double)shared_size(peer, shared);
    for (size_t i = 0; size <= room && i < peer->book.debts.count; i++) {
        if (is_due(peer, &peer->book.debts.items[i])) {
            return size * 2 <= room;
        }
    }
    return size <= room;
}

static void send_shared(connection *peer, double room) {
    const slot_list *changed = &peer->server->world.changed;
    const bit_set *in_step = &peer->book.in_step;
    const shared_records *shared =
        changed->count > 0 ? encode_shared(&peer->server->encoding, peer->book.settled) : NULL;
    if (!shared || !fits(peer, shared, room)) {
        hold_back(peer, changed);
        return;
    }
    hold_back(peer, &shared->left_out);
    record_section open = {.peer = peer, .kind = SECTION_CHANGES};
    if (shared->left_out.count == 0 && peer->book.debts.count == 0 &&
        peer->book.object_count == peer->server->world.sent_count) {
        section_write_run(&open, shared, 0, changed->count);
    } else {
        for (size_t first = 0, end = 0; first < changed->count; first = ++end) {
            while (end < changed->count && bit_set_has(in_step, changed->items[end])) {
                end++;
            }
            section_write_run(&open, shared, first, end);
        }
    }
    section_close(&open);
}

static void sift_down(candidate *heap, size_t count, size_t place) {
    candidate moved = heap[place];
    for (size_t child; (child = place * 2 + 1) < count; place = child) {
        child += child + 1 < count && heap[child + 1].urgency > heap[child].urgency;
        if (heap[child].urgency <= moved.urgency) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = moved;
}

/* Urgency grows with waiting, so whatever its priority, each gets its turn. */
static size_t heap_of_due(connection *peer, candidate *heap) {
    uint32_t moment = peer->wire.moment;
    size_t count = 0;
    for (size_t i = 0; i < peer->book.debts.count; i++) {
        debt *owed = &peer->book.debts.items[i];
        if (is_due(peer, owed)) {
            owed->due_since = owed->due_since != 0 ? owed->due_since : moment;
            float priority = mirror_at(&peer->server->world, owed->slot)->priority;
            heap[count++] = (candidate){
                .owed = owed, .urgency = (float)(moment - owed->due_since + 1) * priority};
        }
    }
    for (size_t place = count / 2; place-- > 0;) {
        sift_down(heap, count, place);
    }
    return count;
}

static void send_debts(connection *peer, double room, bool has_stream_room) {
    instar_server *server = peer->server;
    candidate *heap = server->candidates.items;
    size_t total = heap_of_due(peer, heap);
    size_t left = total;
    for (; left > 0 && room > 0; left--) {
        candidate chosen = heap[0];
        heap[0] = heap[left - 1];
        sift_down(heap, left - 1, 0);
        size_t batch_start = server->batch.length;
        prepare(peer, &chosen, has_stream_room);
        room -= (double)(server->batch.length - batch_start) +
                (chosen.size > 0 ? chosen.size + USUAL_STEP_BYTES : 0);
        heap[left - 1] = chosen;
    }
    record_section open = {.peer = peer, .kind = SECTION_CHANGES};
    write_candidates(&open, heap + left, total - left);
    section_close(&open);
    for (size_t i = 0; i < total; i++) {
        heap[i].owed->gap_at =
            heap[i].owed->due_since != 0 ? peer->wire.moment : heap[i].owed->gap_at;
    }
}

static void send_clock(connection *peer) {
    channel *wire = &peer->wire;
    channel_begin_section(wire, SECTION_CLOCK, 0);
    write_varint(&wire->packet, wire->moment);
    write_varint(&wire->packet, peer->server->published_tick);
    write_varint(&wire->packet, peer->newest_command);
}

static bool reserve_candidates(const connection *peer) {
    instar_server *server = peer->server;
    return ARRAY_RESERVE(&server->engine->allocator, &server->candidates,
                         peer->book.debts.count + 1);
}

/* `limit` is the count of the connection's bytes at which the budget ends. */
static bool send_world(connection *peer, double limit) {
    instar_server *server = peer->server;
    channel *wire = &peer->wire;
    interest_update(peer, peer->state == CONNECTION_ACCEPTED || server->is_finishing);
    peer->state = CONNECTION_JOINED;
    server_send_events(peer);
    server_send_removals(peer);
    send_clock(peer);
    if (!reserve_candidates(peer)) {
        return false;
    }
    double allowance = fmax(limit - (double)channel_bytes(wire), 0);
    double backlog = (double)(stream_end(&wire->messages) - wire->messages.cut);
    send_owned(peer, allowance / 2);
    limit -= fmin(backlog + (double)server->batch.length, allowance / 2);
    send_shared(peer, limit - (double)channel_bytes(wire));
    if (!reserve_candidates(peer)) {
        return false;
    }
    send_debts(peer, limit - (double)channel_bytes(wire), backlog <= allowance);
    return !server->records.failed;
}

static bool is_complete(const connection *peer) {
    const ledger *book = &peer->book;
    for (size_t i = 0; i < book->debts.count; i++) {
        const debt *owed = &book->debts.items[i];
        if (owed->needs_whole || debt_changed_at(&peer->server->world, owed) > owed->baseline) {
            return false;
        }
    }
    return !peer->has_queue && book->first_sent == book->sent_slots.count;
}

bool delivery_send(connection *peer, double seconds) {
    instar_server *server = peer->server;
    channel *wire = &peer->wire;
    double rate = peer->bytes_per_second;
    double burst =
        fmin(fmax(rate * fmax(burst_seconds, seconds), LEAST_BURST_BYTES), MOST_BURST_BYTES);
    double limit = (double)channel_bytes(wire) + fmin(peer->byte_allowance + rate * seconds, burst);
    byte_writer_clear(&server->batch);
    byte_writer_clear(&server->records);
    wire->moment = server->world.moment;
    channel_write_acks(wire);
    server_send_news(peer);
    bool is_playing = peer->state == CONNECTION_ACCEPTED || peer->state == CONNECTION_JOINED;
    if (!ledger_reserve(&peer->book, server->world.entries.count) ||
        (is_playing && !send_world(peer, limit))) {
        return false;
    }
    if (server->is_finishing && peer->state == CONNECTION_JOINED && is_complete(peer)) {
        server_begin_message(server, MESSAGE_FINISH);
        server_end_message(server);
        peer->state = CONNECTION_FINISHED;
    }
    if (!server_push_batch(peer)) {
        return false;
    }
    /* The stream has a share that nothing else can take. */
    double left = limit - (double)channel_bytes(wire);
    channel_write_segments(wire, left > -burst ? fmax(left, rate * seconds / 4) : 0);
    channel_flush(wire);
    peer->byte_allowance = fmax(limit - (double)channel_bytes(wire), -burst * 2);
    return !peer->book.has_failed;
}
