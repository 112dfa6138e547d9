/* Putting a client's objects in the server's order. Its own stay behind the sibling they follow. */
#include "net/client.h"

#include "core/hierarchy.h"

#include <stdlib.h>

enum {
    OBJECTS_SORTED_PER_UPDATE = 2000, /* on average, so that joining a large world stays quick */
};

typedef struct ranked {
    const replica *copy; /* its own, or else the nearest before it; NULL if there is none */
    uint32_t place, index;
} ranked;

/* Roots may be from several of the server's lists, and so have the same rank. */
static bool is_before(const replica *one, const replica *other) {
    return one->shape.rank != other->shape.rank ? one->shape.rank < other->shape.rank
                                                : one->slot < other->slot;
}

static int compare_ranks(const void *first, const void *second) {
    const ranked *one = first;
    const ranked *other = second;
    if (one->copy == other->copy) {
        return (one->place > other->place) - (one->place < other->place);
    }
    return !one->copy || (other->copy && is_before(one->copy, other->copy)) ? -1 : 1;
}

/* Returns how many siblings there are. Without memory they stay as they are. */
static size_t sort_siblings(const instar_client *client, uint32_t parent, uint32_t first) {
    object_table *objects = &client->engine->objects;
    ARRAY(ranked) list = {0};
    const replica *latest = NULL;
    bool has_memory = true;
    for (uint32_t index = first; has_memory && index != NO_INDEX;
         index = object_at(objects, index)->next_sibling) {
        const replica *copy = client_replica_of(client, index);
        latest = copy ? copy : latest;
        ranked item = {latest, (uint32_t)list.count, index};
        has_memory = ARRAY_PUSH(&client->engine->allocator, &list, item);
    }
    size_t count = has_memory ? list.count : 0;
    if (count > 1) {
        qsort(list.items, count, sizeof *list.items, compare_ranks);
    }
    bool has_moved = false;
    for (size_t i = 0; i < count; i++) {
        has_moved |= list.items[i].place != i;
        if (has_moved) {
            hierarchy_unlink(objects, list.items[i].index);
            hierarchy_link(objects, list.items[i].index, parent);
        }
    }
    ARRAY_FREE(&client->engine->allocator, &list);
    return count;
}

/* A neighbour of the client's own tells nothing. */
static bool is_in_place(const instar_client *client, const replica *copy) {
    const object_table *objects = &client->engine->objects;
    uint32_t index = handle_index(copy->object.id);
    const object_record *record = object_at(objects, index);
    const replica *before = client_replica_of(client, record->previous_sibling);
    const replica *after = client_replica_of(client, record->next_sibling);
    bool is_first = object_at(objects, record->previous_sibling)->next_sibling != index;
    return (is_first || (before && is_before(before, copy))) &&
           (record->next_sibling == NO_INDEX || (after && is_before(copy, after)));
}

void sibling_order_check(instar_client *client, const replica *copy) {
    if (is_in_place(client, copy)) {
        return;
    }
    const object_record *record =
        object_at(&client->engine->objects, handle_index(copy->object.id));
    replica *parent = client_replica_of(client, record->parent);
    client->has_unsorted_roots |= !parent;
    if (parent && !parent->has_unsorted_children) {
        parent->has_unsorted_children =
            ARRAY_PUSH(&client->engine->allocator, &client->unsorted, parent->slot) ||
            client_out_of_memory(client);
    }
}

void sibling_order_restore(instar_client *client) {
    const object_table *objects = &client->engine->objects;
    if (client->sorting_debt > OBJECTS_SORTED_PER_UPDATE && !client->is_ending) {
        client->sorting_debt -= OBJECTS_SORTED_PER_UPDATE;
        return;
    }
    client->sorting_debt = 0;
    for (size_t i = 0; i < client->unsorted.count; i++) {
        replica *parent = replicas_find(&client->replicas, client->unsorted.items[i]);
        const object_record *record = parent ? object_lookup(objects, parent->object) : NULL;
        if (record) {
            client->sorting_debt +=
                sort_siblings(client, handle_index(parent->object.id), record->first_child);
        }
        if (parent) {
            parent->has_unsorted_children = false;
        }
    }
    for (size_t i = 0; client->has_unsorted_roots && i < objects->scenes.count; i++) {
        if (stamp_tag(objects->scenes.items[i].stamp) == TAG_SCENE) {
            client->sorting_debt +=
                sort_siblings(client, NO_INDEX, objects->scenes.items[i].first_root);
        }
    }
    client->unsorted.count = 0;
    client->has_unsorted_roots = false;
}
