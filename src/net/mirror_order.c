/* Each object has a rank that rises along its list of siblings. A client sorts by it, and so has
 * the server's order whenever it joined. Ranks change only where the lists contradict them. */
#include "net/mirror.h"

enum {
    RANK_SPACING = 16, /* leaves room to put an object between two others */
};

/* NO_INDEX for the first. */
static uint32_t sibling_before(const object_table *objects, uint32_t slot) {
    uint32_t before = object_at(objects, slot)->previous_sibling;
    return object_at(objects, before)->next_sibling == slot ? before : NO_INDEX;
}

static void rank_from(const mirror *world, uint32_t slot) {
    const object_table *objects = &world->engine->objects;
    uint64_t *ranks = world->ranks.items;
    uint32_t before = sibling_before(objects, slot);
    while (before != NO_INDEX && ranks[before] == 0) {
        slot = before;
        before = sibling_before(objects, slot);
    }
    uint64_t rank = before != NO_INDEX ? ranks[before] : 0;
    while (slot != NO_INDEX && ranks[slot] <= rank) {
        uint32_t next = object_at(objects, slot)->next_sibling;
        bool is_between = next != NO_INDEX && ranks[next] != 0;
        ranks[slot] = rank += is_between ? 1 : RANK_SPACING;
        bit_set_add(&world->suspects, slot);
        slot = next;
    }
}

static void forget_if_moved(const mirror *world, uint32_t slot) {
    const object_table *objects = &world->engine->objects;
    const object_record *record = object_at(objects, slot);
    const mirror_entry *entry = mirror_at(world, slot);
    if (!world->is_whole || record->stamp != entry->stamp ||
        object_handle(objects, record->parent).id != entry->parent.id) {
        world->ranks.items[slot] = 0;
    }
}

static void for_marked(const mirror *world, void (*step)(const mirror *, uint32_t)) {
    const object_table *objects = &world->engine->objects;
    for (size_t block = 0;
         (block = world->is_whole ? marks_next(&objects->dirty, block, DIRTY_FOR_NET) : block) <
         objects->dirty.count;
         block++) {
        item_range slots = block_items(block, objects->records.count);
        for (uint32_t slot = slots.first; slot < slots.end; slot++) {
            if (object_is_live(object_at(objects, slot))) {
                step(world, slot);
            }
        }
    }
}

void mirror_rank(const mirror *world) {
    for_marked(world, forget_if_moved);
    for_marked(world, rank_from);
}
