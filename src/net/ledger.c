#include "net/ledger.h"

#include "base/hash.h"

enum {
    MOST_PACKETS_SEARCHED = 256, /* for a later record that makes a lost one needless */
};

bool ledger_reserve(ledger *book, size_t slots) {
    book->has_failed |= !bit_set_reserve(book->allocator, &book->in_step, slots) ||
                        !bit_set_reserve(book->allocator, &book->held, slots) ||
                        !bit_set_reserve(book->allocator, &book->queued, slots);
    return !book->has_failed;
}

void ledger_free(ledger *book) {
    ARRAY_FREE(book->allocator, &book->in_step);
    ARRAY_FREE(book->allocator, &book->held);
    ARRAY_FREE(book->allocator, &book->queued);
    ARRAY_FREE(book->allocator, &book->debts);
    ARRAY_FREE(book->allocator, &book->removals);
    ARRAY_FREE(book->allocator, &book->sent_slots);
    hash_index_free(book->allocator, &book->debts_by_slot);
}

debt *ledger_debt(const ledger *book, uint32_t slot) {
    hash_probe probe = hash_index_probe(&book->debts_by_slot, hash_mix(slot));
    for (uint32_t found; (found = hash_index_next(&book->debts_by_slot, &probe)) != 0;) {
        if (book->debts.items[found - 1].slot == slot) {
            return &book->debts.items[found - 1];
        }
    }
    return NULL;
}

static void add_debt(ledger *book, debt owed) {
    bit_set_remove(&book->in_step, owed.slot);
    if (hash_index_reserve(book->allocator, &book->debts_by_slot, book->debts.count + 1) &&
        ARRAY_PUSH(book->allocator, &book->debts, owed)) {
        hash_index_insert(&book->debts_by_slot, hash_mix(owed.slot), (uint32_t)book->debts.count);
    } else {
        book->has_failed = true;
    }
}

static void remove_debt(ledger *book, debt *owed) {
    uint32_t number = (uint32_t)(owed - book->debts.items) + 1;
    const debt *last = &book->debts.items[book->debts.count - 1];
    hash_index_remove(&book->debts_by_slot, hash_mix(owed->slot), number);
    if (owed != last) {
        hash_index_remove(&book->debts_by_slot, hash_mix(last->slot), (uint32_t)book->debts.count);
        hash_index_insert(&book->debts_by_slot, hash_mix(last->slot), number);
        *owed = *last;
    }
    book->debts.count--;
}

void ledger_show(ledger *book, uint32_t slot, bool is_owned) {
    debt *owed = ledger_debt(book, slot);
    if (owed) {
        owed->needs_whole = true;
        owed->is_owned = is_owned;
        return;
    }
    book->object_count += !bit_set_has(&book->in_step, slot);
    add_debt(book, (debt){.slot = slot, .needs_whole = true, .is_owned = is_owned});
}

void ledger_hide(ledger *book, uint32_t slot) {
    debt *owed = ledger_debt(book, slot);
    if (owed) {
        remove_debt(book, owed);
    }
    book->object_count--;
    bit_set_remove(&book->in_step, slot);
    if (bit_set_has(&book->held, slot)) {
        book->has_failed |= !ARRAY_PUSH(book->allocator, &book->removals, slot);
    }
}

void ledger_hold_back(ledger *book, uint32_t slot, uint32_t moment) {
    add_debt(book, (debt){.slot = slot, .baseline = book->settled, .sent_at = moment - 1});
}

void ledger_note_sent(ledger *book, channel *wire, const uint32_t *slots, size_t count) {
    slot_list *sent = &book->sent_slots;
    if (!ARRAY_RESERVE(book->allocator, sent, sent->count + count)) {
        book->has_failed = true;
        return;
    }
    memcpy(sent->items + sent->count, slots, count * sizeof *slots);
    sent->count += count;
    sent_packet *packet = channel_packet(wire, wire->next_number - 1);
    packet->slot_count = (uint16_t)(packet->slot_count + count);
    packet->has_debts |= (slots[0] & SLOT_OF_DEBT) != 0;
}

static void take_acknowledged(const ledger *book, const sent_packet *packet,
                              const uint32_t *slots) {
    for (size_t i = 0; packet->has_debts && i < packet->slot_count; i++) {
        debt *owed = slots[i] & SLOT_OF_DEBT ? ledger_debt(book, slots[i] & ~SLOT_OF_DEBT) : NULL;
        if (owed && packet->moment > owed->baseline) {
            owed->baseline = packet->moment;
            owed->was_lost = false;
        }
    }
}

/* Adds to the set, or takes out again, what the acknowledged packets after a lost one carry. */
static void mark_arrived(const ledger *book, channel *wire, const bit_set *arrived, bool is_set) {
    const uint32_t *slots = book->sent_slots.items + book->first_sent;
    for (uint64_t number = wire->first_unsettled;
         number <= wire->newest_acked && number < wire->first_unsettled + MOST_PACKETS_SEARCHED;
         number++) {
        const sent_packet *packet = channel_packet(wire, number);
        for (size_t i = 0; packet->is_acked && i < packet->slot_count; i++) {
            if (is_set) {
                bit_set_add(arrived, slots[i] & ~SLOT_OF_DEBT);
            } else {
                bit_set_remove(arrived, slots[i] & ~SLOT_OF_DEBT);
            }
        }
        slots += packet->slot_count;
    }
}

/* Every earlier packet is settled, so an object that is in step has the moment before. */
static void take_lost(ledger *book, channel *wire, const mirror *world, uint32_t moment,
                      const uint32_t *slots, size_t count) {
    const bit_set *arrived = &world->scratch;
    mark_arrived(book, wire, arrived, true);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slots[i] & ~SLOT_OF_DEBT;
        if (moment <= mirror_at(world, slot)->shaped_at) {
            continue;
        }
        if (bit_set_has(&book->in_step, slot)) {
            if (!bit_set_has(arrived, slot)) {
                add_debt(book, (debt){.slot = slot,
                                      .baseline = moment - 1,
                                      .sent_at = moment - 1,
                                      .gap_at = moment,
                                      .was_lost = true});
            }
            continue;
        }
        debt *owed = ledger_debt(book, slot);
        if (owed && moment > owed->baseline) {
            owed->was_lost = true;
            owed->gap_at = moment > owed->gap_at ? moment : owed->gap_at;
            owed->sent_at = owed->sent_at > moment ? owed->sent_at : owed->baseline;
        }
    }
    mark_arrived(book, wire, arrived, false);
}

/* The client may have passed over the records that were sent under a guard. */
static void lower_guard(debt *owed, const stream *messages) {
    if (owed->guard != 0 && messages->acked >= owed->stream_end) {
        owed->guard = 0;
        owed->sent_at = owed->baseline;
    }
}

static bool is_paid(const debt *owed, const mirror_entry *entry) {
    uint32_t changed_at = entry->views[VIEW_PUBLIC].changed_at;
    return !owed->needs_whole && !owed->is_owned && owed->guard == 0 &&
           (owed->baseline >= changed_at ||
            (owed->baseline > owed->gap_at && owed->sent_at >= changed_at));
}

void ledger_settle(ledger *book, channel *wire, const mirror *world) {
    slot_list *sent = &book->sent_slots;
    for (const sent_packet *packet; (packet = channel_settle(wire)) != NULL;) {
        if (packet->slot_count == 0) {
            continue;
        }
        const uint32_t *slots = sent->items + book->first_sent;
        book->first_sent += packet->slot_count;
        if (packet->is_acked) {
            take_acknowledged(book, packet, slots);
        } else {
            take_lost(book, wire, world, packet->moment, slots, packet->slot_count);
        }
    }
    if (book->first_sent > 0 && book->first_sent >= (sent->count - book->first_sent) * 2) {
        sent->count -= book->first_sent;
        memmove(sent->items, sent->items + book->first_sent, sent->count * sizeof *sent->items);
        book->first_sent = 0;
    }
    bool is_waiting = wire->first_unsettled < wire->next_number;
    book->settled =
        is_waiting ? channel_packet(wire, wire->first_unsettled)->moment - 1 : wire->moment;
    for (size_t i = book->debts.count; i-- > 0;) {
        debt *owed = &book->debts.items[i];
        lower_guard(owed, &wire->messages);
        if (is_paid(owed, mirror_at(world, owed->slot))) {
            bit_set_add(&book->in_step, owed->slot);
            remove_debt(book, owed);
        }
    }
}
