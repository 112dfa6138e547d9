/* What one client is known to hold.
 *
 * Most objects are in step: each of their changes went out at once, in the shared records, so the
 * client has them as of `settled`, up to which every packet's fate is known. They cost one bit. The
 * others are debts, each with a baseline of its own: those that are new, owned, held back by the
 * budget, or were in a lost packet. */
#ifndef INSTAR_NET_LEDGER_H
#define INSTAR_NET_LEDGER_H

#include "net/channel.h"
#include "net/mirror.h"

/* On a slot in `sent_slots`: the record was a debt's own. */
#define SLOT_OF_DEBT 0x80000000U

/* The numbers are moments. */
typedef struct debt {
    uint32_t slot;
    uint32_t baseline;   /* the client has this or a later state, once the guard is down */
    uint32_t sent_at;    /* all changes up to this are on their way */
    uint32_t gap_at;     /* the latest at which a change was held back or lost */
    uint32_t due_since;  /* zero unless it is waiting */
    uint32_t guard;      /* of its latest message, until the stream has delivered that */
    uint64_t stream_end; /* where that message ends */
    bool needs_whole, is_owned;
    bool was_lost; /* since anything of it was last acknowledged */
} debt;

typedef struct ledger {
    const instar_allocator *allocator;
    uint32_t settled;
    bit_set in_step;
    bit_set held;   /* the client has been sent an object for the slot, and no removal */
    bit_set queued; /* to be shown when their turn comes; see interest.c */
    ARRAY(debt) debts;
    hash_index debts_by_slot;
    slot_list removals; /* that are still to be sent */
    size_t object_count;

    /* Of the packets that are not settled, one after another from `first_sent` on. */
    slot_list sent_slots;
    size_t first_sent;

    bool has_failed; /* for lack of memory, and is of no more use */
} ledger;

bool ledger_reserve(ledger *book, size_t slots);
void ledger_free(ledger *book);

/* NULL if there is none. Valid until another is made or paid. */
debt *ledger_debt(const ledger *book, uint32_t slot);

static inline bool ledger_shows(const ledger *book, uint32_t slot) {
    return bit_set_has(&book->in_step, slot) || ledger_debt(book, slot);
}

/* The client is to be sent the whole object, or to lose it. */
void ledger_show(ledger *book, uint32_t slot, bool is_owned);
void ledger_hide(ledger *book, uint32_t slot);

/* Takes an object out of step, since this moment's change of it is not being sent. */
void ledger_hold_back(ledger *book, uint32_t slot, uint32_t moment);

/* Notes what the packet being filled carries. */
void ledger_note_sent(ledger *book, channel *wire, const uint32_t *slots, size_t count);

/* Takes in what has been acknowledged and lost. It comes before the next moment. */
void ledger_settle(ledger *book, channel *wire, const mirror *world);

static inline view_name debt_view(const debt *owed) {
    return owed->is_owned ? VIEW_OWNER : VIEW_PUBLIC;
}

static inline uint32_t debt_changed_at(const mirror *world, const debt *owed) {
    return mirror_at(world, owed->slot)->views[debt_view(owed)].changed_at;
}

#endif
