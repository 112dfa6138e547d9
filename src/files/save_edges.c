/* The edges of a relationship in a save game: for each end, the list of each object in turn. */
#include "files/save_parts.h"

void save_write_edges(save_writer *writer, const pool *components) {
    size_t object_count = components->links.count > 0 ? writer->engine->objects.records.count : 0;
    for (edge_end end = 0; end < EDGE_END_COUNT; end++) {
        uint32_t previous_object = 0;
        uint32_t previous_slot = 0;
        for (uint32_t object = 0; object < object_count; object++) {
            for (uint32_t slot = edges_first(components, end, object); slot != NO_INDEX;
                 slot = edge_at(&components->edges, slot, end)->next) {
                byte_writer *bytes = begin_item(writer->blocks);
                write_step(bytes, &previous_object, object);
                write_step(bytes, &previous_slot, slot);
            }
        }
    }
}

/* A target may be a placeholder. */
static bool may_join(const object_table *objects, const pool *components, uint32_t slot,
                     edge_end end, uint32_t object) {
    pool_slot place = components->slots.items[slot];
    if (stamp_tag(place.stamp) == TAG_FREE ||
        edge_at(&components->edges, slot, end)->object != NO_INDEX) {
        return false;
    }
    return end == EDGE_OWNER ? components->links.items[place.row].owner == object
                             : stamp_tag(object_at(objects, object)->stamp) != TAG_FREE;
}

static bool read_lists(save_reader *reader, pool *components, edge_end end) {
    const object_table *objects = &reader->world.objects;
    edge_link *first = NULL;
    uint32_t object = 0;
    uint32_t slot = 0;
    for (size_t i = 0; i < components->links.count; i++) {
        byte_reader *bytes = next_item(&reader->blocks);
        if (!read_step(bytes, &object, objects->records.count) ||
            !read_step(bytes, &slot, components->slots.count) ||
            (first && object < first->object) ||
            !may_join(objects, components, slot, end, object)) {
            return save_is_malformed(reader);
        }
        edge_link *link = edge_at(&components->edges, slot, end);
        *link = (edge_link){.object = object, .next = NO_INDEX, .previous = slot};
        if (first && first->object == object) {
            link->previous = first->previous;
            edge_at(&components->edges, first->previous, end)->next = slot;
            first->previous = slot;
        } else {
            first = link;
        }
    }
    return true;
}

bool save_read_edges(save_reader *reader, pool *components) {
    size_t count = components->slots.count;
    if (!ARRAY_EXTEND(&reader->engine->allocator, &components->edges.by_slot, count)) {
        return refuse_out_of_memory(reader->why);
    }
    if (count > 0) {
        memset(components->edges.by_slot.items, UINT8_MAX, count * sizeof(edge_record));
    }
    return read_lists(reader, components, EDGE_OWNER) &&
           read_lists(reader, components, EDGE_TARGET);
}
