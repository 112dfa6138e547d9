#include "net/encoding.h"

#include "base/hash.h"
#include "base/prefetch.h"
#include "core/ids.h"
#include "core/value_bytes.h"
#include "net/protocol.h"
#include "net/record.h"
#include "net/wire_ids.h"

#include <instar/sim.h>

enum {
    FETCH_AHEAD = 8, /* objects; in a large world, waiting for memory is most of the cost */
};

void encoder_init(encoder *tool, const mirror *world) {
    const instar_allocator *allocator = &world->engine->allocator;
    *tool = (encoder){.world = world, .value.allocator = allocator};
    for (size_t i = 0; i < TIER_COUNT; i++) {
        tool->tiers[i].bytes.allocator = allocator;
    }
}

void encoder_free(encoder *tool) {
    for (size_t i = 0; i < TIER_COUNT; i++) {
        ARRAY_FREE(tool->value.allocator, &tool->tiers[i].places);
        ARRAY_FREE(tool->value.allocator, &tool->tiers[i].left_out);
        byte_writer_free(&tool->tiers[i].bytes);
    }
    byte_writer_free(&tool->value);
}

static void put_shared(encoder *tool, record_writer *record, const mirror_entry *entry,
                       view_name view, uint32_t word) {
    const mirror_part *part = &entry->parts[entry->part_count - 1];
    while (part->first_word[view] > word) {
        part--;
    }
    const word_layout *layout = &mirror_type_of(tool->world, part)->views[view];
    byte_writer_clear(&tool->value);
    element_write(tool->world->engine, &tool->value,
                  word_layout_field(layout, word - part->first_word[view])->info,
                  &entry->views[view].words[word].value);
    record_put_shared(record, word, &tool->value);
}

/* A word has taken at most one step in each of `age` moments, and the one that it took `n` steps
 * ago was below 2 to the power of (reach + n) / REACH_PER_BIT. The width covers their sum, and a
 * sign. */
void encode_changes(encoder *tool, byte_writer *writer, uint32_t slot, view_name view,
                    uint32_t baseline) {
    const mirror_entry *entry = mirror_at(tool->world, slot);
    const mirror_view *seen = &entry->views[view];
    uint32_t since = baseline > entry->shaped_at ? baseline : entry->shaped_at;
    uint32_t age = tool->world->moment - since;
    age = age < REACH_PER_BIT * WORD_BITS ? age + (age == 0) : REACH_PER_BIT * WORD_BITS;
    uint32_t margin = (bit_length(age - 1) + 2) * REACH_PER_BIT + age - 2;
    record_writer record = {.bits.bytes = writer};
    for (uint32_t i = 0; i < seen->word_count; i++) {
        const mirror_word *word = &seen->words[i];
        if (word->changed_at <= since) {
            continue;
        }
        uint32_t width = (word->reach + margin) / REACH_PER_BIT;
        if (word->reach == REACH_OF_SHARED) {
            put_shared(tool, &record, entry, view, i);
        } else {
            width = width < WORD_BITS ? width : WORD_BITS;
            record_put(&record, i, word->value, width);
        }
    }
    record_end(&record);
}

/* The serial tells a component from an earlier one of its type on the same object. */
static void write_part(const mirror *world, byte_writer *writer, const mirror_part *part) {
    const component_type *type = mirror_type_of(world, part)->type;
    const pool *components = &type->pool;
    uint32_t slot = handle_index(part->component.id);
    const instar_uuid *own_id = pool_own_id(components, slot);
    write_varint(writer, type->tag << 1 | (own_id != NULL));
    write_u32(writer, (uint32_t)hash_mix(part->component.id));
    if (own_id) {
        write_id(writer, *own_id);
    }
    if (components->has_edges) {
        uint32_t target = edge_at(&components->edges, slot, EDGE_TARGET)->object;
        write_id(writer, world->engine->objects.ids.items[target]);
    }
}

static void write_against_defaults(encoder *tool, byte_writer *writer, const mirror_entry *entry,
                                   view_name view) {
    record_writer record = {.bits.bytes = writer};
    for (const mirror_part *part = entry->parts; part < entry->parts + entry->part_count; part++) {
        const word_layout *layout = &mirror_type_of(tool->world, part)->views[view];
        for (uint32_t i = 0; i < layout->word_count; i++) {
            uint32_t place = part->first_word[view] + i;
            const mirror_word *word = &entry->views[view].words[place];
            uint32_t distance = word_distance(word->value, layout->defaults[i]);
            if (distance != 0 && word->reach == REACH_OF_SHARED) {
                put_shared(tool, &record, entry, view, place);
            } else if (distance != 0) {
                record_put(&record, place, word->value, width_for_distance(distance));
            }
        }
    }
    record_end(&record);
}

void encode_object(encoder *tool, byte_writer *writer, uint32_t slot, view_name view) {
    const instar_engine *engine = tool->world->engine;
    const mirror_entry *entry = mirror_at(tool->world, slot);
    write_u8(writer, MESSAGE_OBJECT);
    write_varint(writer, slot);
    write_varint(writer, tool->world->moment);
    write_varint(writer, instar_engine_time(engine).tick);
    write_u8(writer, (uint8_t)((entry->flags & OBJECT_ACTIVE_SELF ? HEADER_ACTIVE_SELF : 0) |
                               (entry->flags & OBJECT_ACTIVE ? HEADER_ACTIVE : 0) |
                               (entry->parent.id != 0 ? HEADER_HAS_PARENT : 0) |
                               (view == VIEW_OWNER ? HEADER_IS_OWNED : 0)));
    write_id(writer, engine->objects.ids.items[slot]);
    if (entry->parent.id != 0) {
        write_id(writer, engine->objects.ids.items[handle_index(entry->parent.id)]);
    }
    write_varint(writer, tool->world->ranks.items[slot]);
    write_text(writer, strings_text(&engine->strings, entry->name));
    write_varint(writer, entry->part_count);
    for (uint32_t i = 0; i < entry->part_count; i++) {
        write_part(tool->world, writer, &entry->parts[i]);
    }
    write_against_defaults(tool, writer, entry, view);
}

static bool fill_tier(encoder *tool, shared_records *tier, uint32_t baseline) {
    const slot_list *changed = &tool->world->changed;
    byte_writer *bytes = &tier->bytes;
    byte_writer_clear(bytes);
    tier->left_out.count = 0;
    if (!ARRAY_RESERVE(bytes->allocator, &tier->places, changed->count + 1)) {
        return false;
    }
    uint32_t next_slot = 0;
    for (size_t i = 0; i < changed->count; i++) {
        if (i + 2 * FETCH_AHEAD < changed->count) {
            prefetch_lines(mirror_at(tool->world, changed->items[i + 2 * FETCH_AHEAD]), 1);
            prefetch_lines(
                mirror_at(tool->world, changed->items[i + FETCH_AHEAD])->views[VIEW_PUBLIC].words,
                3);
        }
        record_place *place = &tier->places.items[i];
        place->step = (uint32_t)bytes->length;
        write_varint(bytes, STEP_FIRST_DISTANCE + changed->items[i] - next_slot);
        next_slot = changed->items[i] + 1;
        place->body = (uint32_t)bytes->length;
        encode_changes(tool, bytes, changed->items[i], VIEW_PUBLIC, baseline);
        if (bytes->length - place->body > MOST_RECORD_BYTES) {
            bytes->length = place->body;
            bytes->failed |= !ARRAY_PUSH(bytes->allocator, &tier->left_out, changed->items[i]);
        }
    }
    tier->places.items[changed->count].step = (uint32_t)bytes->length;
    return !bytes->failed && bytes->length <= UINT32_MAX;
}

const shared_records *encode_shared(encoder *tool, uint32_t baseline) {
    uint32_t moment = tool->world->moment;
    uint32_t place = bit_length((moment - baseline - 1) >> 1);
    if (place >= TIER_COUNT) {
        return NULL;
    }
    shared_records *tier = &tool->tiers[place];
    uint32_t age = 2U << place;
    if (tier->moment != moment && fill_tier(tool, tier, moment > age ? moment - age : 0)) {
        tier->moment = moment;
    }
    return tier->moment == moment ? tier : NULL;
}
