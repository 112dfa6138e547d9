#include "net/replicas.h"

#include "base/hash.h"
#include "core/value_bytes.h"
#include "net/record.h"
#include "net/wire_ids.h"

/* Its place in `all` plus one, or zero. */
static uint32_t number_of(const replica_table *table, uint32_t slot) {
    hash_probe probe = hash_index_probe(&table->by_slot, hash_mix(slot));
    uint32_t found = 0;
    while ((found = hash_index_next(&table->by_slot, &probe)) != 0 &&
           table->all.items[found - 1]->slot != slot) {
    }
    return found;
}

replica *replicas_find(const replica_table *table, uint32_t slot) {
    uint32_t number = number_of(table, slot);
    return number != 0 ? table->all.items[number - 1] : NULL;
}

replica *replicas_find_id(const replica_table *table, instar_uuid id) {
    hash_probe probe = hash_index_probe(&table->by_id, hash_uuid(id));
    for (uint32_t found; (found = hash_index_next(&table->by_id, &probe)) != 0;) {
        replica *copy = replicas_find(table, found - 1);
        if (instar_uuid_equal(copy->shape.id, id)) {
            return copy;
        }
    }
    return NULL;
}

replica *replicas_add(const instar_allocator *allocator, replica_table *table, uint32_t slot,
                      instar_uuid id) {
    replica *copy = memory_allocate_zeroed(allocator, 1, sizeof *copy);
    if (!copy || !hash_index_reserve(allocator, &table->by_slot, table->all.count + 1) ||
        !hash_index_reserve(allocator, &table->by_id, table->all.count + 1) ||
        !ARRAY_PUSH(allocator, &table->all, copy)) {
        memory_free(allocator, copy);
        return NULL;
    }
    copy->slot = slot;
    copy->shape.id = id;
    hash_index_insert(&table->by_id, hash_uuid(id), slot + 1);
    hash_index_insert(&table->by_slot, hash_mix(slot), (uint32_t)table->all.count);
    return copy;
}

void replicas_remove(const instar_allocator *allocator, replica_table *table, replica *copy) {
    uint32_t number = number_of(table, copy->slot);
    replica *last = table->all.items[table->all.count - 1];
    hash_index_remove(&table->by_slot, hash_mix(copy->slot), number);
    hash_index_remove(&table->by_id, hash_uuid(copy->shape.id), copy->slot + 1);
    if (last != copy) {
        hash_index_remove(&table->by_slot, hash_mix(last->slot), (uint32_t)table->all.count);
        hash_index_insert(&table->by_slot, hash_mix(last->slot), number);
        table->all.items[number - 1] = last;
    }
    table->all.count--;
    table->weight -= copy->shape.weight;
    replica_shape_free(allocator, &copy->shape);
    memory_free(allocator, copy->track);
    memory_free(allocator, copy);
}

static void mark_part(instar_engine *engine, const word_layout *layout, const uint32_t *words) {
    for (size_t i = 0; i < layout->fields.count; i++) {
        const word_field *field = &layout->fields.items[i];
        bool is_stored = field->info->kind == INSTAR_STRING || field->info->kind == INSTAR_ANY;
        for (uint32_t element = 0; is_stored && element < field->element_count; element++) {
            strings_mark(&engine->strings, (instar_string){words[field->first_word + element]});
        }
    }
}

void replicas_mark(instar_engine *engine, const replica_table *table) {
    for (size_t i = 0; i < table->all.count; i++) {
        const replica_shape *shape = &table->all.items[i]->shape;
        strings_mark(&engine->strings, shape->name);
        for (const replica_part *part = shape->parts; part < shape->parts + shape->part_count;
             part++) {
            mark_part(engine, &part->type->views[replica_view(shape)],
                      shape->words + part->first_word);
        }
    }
}

void replicas_free(const instar_allocator *allocator, replica_table *table) {
    while (table->all.count > 0) {
        replicas_remove(allocator, table, table->all.items[table->all.count - 1]);
    }
    ARRAY_FREE(allocator, &table->all);
    hash_index_free(allocator, &table->by_slot);
    hash_index_free(allocator, &table->by_id);
}

void replica_shape_free(const instar_allocator *allocator, replica_shape *shape) {
    for (uint32_t i = 0; i < shape->part_count; i++) {
        shape->parts[i].type->users--;
    }
    memory_free(allocator, shape->parts);
    memory_free(allocator, shape->words);
    *shape = (replica_shape){0};
}

static bool read_part(const wire_types *types, byte_reader *message, replica_shape *shape) {
    uint32_t code = read_at_most(message, INSTAR_MAX_TYPES << 1 | 1);
    replica_part part = {.type = wire_type_of(types, code >> 1),
                         .serial = read_u32(message),
                         .first_word = shape->word_count};
    if (!part.type) {
        return byte_reader_fail(message);
    }
    part.id = code & 1 ? read_id(message) : shape->id;
    for (size_t i = 0; !(code & 1) && i < sizeof part.id.bytes; i++) {
        part.id.bytes[i] ^= part.type->id_salt.bytes[i];
    }
    if (type_is_relationship(part.type->local)) {
        part.target = read_id(message);
    }
    uint32_t word_count = part.type->views[replica_view(shape)].word_count;
    part.type->users++;
    shape->parts[shape->part_count++] = part;
    shape->word_count += word_count;
    shape->weight += sizeof part + word_count * sizeof(uint32_t) + part.type->bound_to->info.size;
    return !message->failed && shape->word_count <= INT32_MAX;
}

static bool read_words(instar_engine *engine, byte_reader *message, replica_shape *shape,
                       reason *why) {
    shape->words = memory_allocate(&engine->allocator, shape->word_count * sizeof(uint32_t));
    if (!shape->words) {
        return refuse_out_of_memory(why);
    }
    for (const replica_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        const word_layout *layout = &part->type->views[replica_view(shape)];
        memcpy(shape->words + part->first_word, layout->defaults,
               layout->word_count * sizeof(uint32_t));
    }
    return replica_read_record(engine, shape, message, why);
}

bool replica_shape_read(instar_engine *engine, const wire_types *types, byte_reader *message,
                        size_t most_weight, replica_shape *shape, reason *why) {
    *shape = (replica_shape){.header = read_u8(message), .weight = sizeof(replica)};
    shape->id = read_id(message);
    if (shape->header & HEADER_HAS_PARENT) {
        shape->parent = read_id(message);
    }
    shape->rank = read_varint(message);
    instar_text name = read_text(message);
    uint32_t count = read_at_most(message, (uint32_t)(bytes_left(message) / sizeof(uint32_t)));
    if (message->failed || instar_uuid_is_none(shape->id)) {
        return refuse_malformed(why);
    }
    if (!strings_intern(&engine->allocator, &engine->strings, name, &shape->name, why)) {
        return false;
    }
    shape->parts = memory_allocate_zeroed(&engine->allocator, count, sizeof *shape->parts);
    if (!shape->parts) {
        return refuse_out_of_memory(why);
    }
    while (shape->part_count < count) {
        if (!read_part(types, message, shape)) {
            return refuse_malformed(why);
        }
    }
    if (shape->weight > most_weight) {
        return refuse(why, INSTAR_ERROR_LIMIT,
                      "the server's objects take more memory than `max_objects` allows for");
    }
    return read_words(engine, message, shape, why);
}

static bool take_item(instar_engine *engine, const word_field *field, record_item *item,
                      uint32_t *word, reason *why) {
    if ((field->coding == CODING_SHARED) != (item->width == WIDTH_OF_SHARED)) {
        return refuse_malformed(why);
    }
    if (field->coding == CODING_SHARED) {
        return element_read(engine, &item->shared, field->info, word, why) ||
               refuse(why, why->code, "the field %s: %s", field->info->name, why->text);
    }
    *word = record_item_value(item, *word);
    return true;
}

bool replica_read_record(instar_engine *engine, const replica_shape *shape, byte_reader *bytes,
                         reason *why) {
    record_reader record = {.bits.bytes = bytes};
    uint32_t place = 0;
    for (record_item item; record_next(&record, &item);) {
        if (!shape) {
            continue;
        }
        if (item.word >= shape->word_count) {
            return refuse_malformed(why);
        }
        while (place + 1 < shape->part_count && shape->parts[place + 1].first_word <= item.word) {
            place++;
        }
        const replica_part *part = &shape->parts[place];
        const word_field *field = word_layout_field(&part->type->views[replica_view(shape)],
                                                    item.word - part->first_word);
        if (!take_item(engine, field, &item, &shape->words[item.word], why)) {
            return false;
        }
    }
    return !bytes->failed || refuse_malformed(why);
}
