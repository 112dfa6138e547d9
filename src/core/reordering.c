#include "core/reordering.h"

#include "core/hierarchy.h"

void reorder_link_object(object_table *objects, uint32_t index, uint32_t parent,
                         uint32_t next_sibling) {
    if (next_sibling == NO_INDEX) {
        hierarchy_link(objects, index, parent);
        return;
    }
    object_record *record = object_write(objects, index);
    uint32_t *first = parent != NO_INDEX ? &object_write(objects, parent)->first_child
                                         : &objects->scenes.items[record->scene].first_root;
    change_log_note(objects->changes, index);
    record->parent = parent;
    record->next_sibling = next_sibling;
    record->previous_sibling = object_at(objects, next_sibling)->previous_sibling;
    object_write(objects, next_sibling)->previous_sibling = index;
    if (*first == next_sibling) {
        *first = index;
    } else {
        object_write(objects, record->previous_sibling)->next_sibling = index;
    }
}

static edge_link *owner_link(const pool *components, uint32_t slot) {
    marks_set(&components->reshaped, slot);
    return edge_at(&components->edges, slot, EDGE_OWNER);
}

void reorder_edge(pool *components, uint32_t slot, uint32_t previous) {
    edge_link *link = owner_link(components, slot);
    uint32_t first = edges_first(components, EDGE_OWNER, link->object);
    if (previous == (slot == first ? NO_INDEX : link->previous)) {
        return;
    }
    owner_link(components, link->next != NO_INDEX ? link->next : first)->previous = link->previous;
    if (slot == first) {
        first = link->next;
    } else {
        owner_link(components, link->previous)->next = link->next;
    }
    link->next = previous != NO_INDEX ? owner_link(components, previous)->next : first;
    edge_link *follower = owner_link(components, link->next != NO_INDEX ? link->next : first);
    link->previous = follower->previous;
    follower->previous = slot;
    if (previous != NO_INDEX) {
        owner_link(components, previous)->next = slot;
    }
    *pool_owner_entry(components, link->object) =
        pool_row_of_slot(components, previous != NO_INDEX ? first : slot);
    components->version++;
}
