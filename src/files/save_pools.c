/* The shape of each pool in a save game. Rows and slots keep their numbers and their ages, so a
 * loaded world hands out the same slots, in the same order, as the saved one would have. */
#include "files/save_parts.h"

#include "core/ids.h"
#include "core/observation.h"
#include "core/pool_indices.h"

/* The bits of a row's state in the file. */
enum {
    SAVED_AWAKE = 1 << 0,
    SAVED_ENABLED = 1 << 1,
    SAVED_STARTED = 1 << 2,
    SAVED_FAILED = 1 << 3,
    SAVED_REPORTED = 1 << 4, /* observers know of it */
    SAVED_CHANGED = 1 << 5,  /* and have yet to hear of a change */
    SAVED_STATE_END = 1 << 6,
    SAVED_ROW_BITS = SAVED_REPORTED - 1,
    ROW_BITS_SHIFT = 2,
};

_Static_assert(SAVED_AWAKE << ROW_BITS_SHIFT == ROW_AWAKE &&
                   SAVED_ENABLED << ROW_BITS_SHIFT == ROW_ENABLED &&
                   SAVED_STARTED << ROW_BITS_SHIFT == ROW_STARTED &&
                   SAVED_FAILED << ROW_BITS_SHIFT == ROW_FAILED,
               "the file's bits are fixed, and a shift gives a row's");

/* A word of `seen` hashes handles, so it cannot be saved. Settling turns the first of these into
 * the hash of the values as they are, and the second is the hash of none. */
enum {
    SEEN_AS_IT_IS = 1,
    SEEN_OTHERWISE = 2,
};

/* As a slot's stamp, until a row or the free list takes it. */
#define UNCLAIMED UINT32_MAX

/* Rows whose owners and slots go up by one, and that are otherwise alike. */
typedef struct row_run {
    uint32_t owner, slot;
    uint32_t age, state;
    uint32_t length;
} row_run;

static row_run run_of_one(const instar_engine *engine, component_type *type, uint32_t row) {
    const pool *components = &type->pool;
    row_link link = components->links.items[row];
    uint32_t state = (uint32_t)link.state >> ROW_BITS_SHIFT & SAVED_ROW_BITS;
    if (link.slot < components->seen.count && components->seen.items[link.slot] != 0) {
        bool is_owed = observation_is_owed(engine, (component_place){type, row});
        state |= SAVED_REPORTED | (is_owed ? SAVED_CHANGED : 0);
    }
    return (row_run){link.owner, link.slot,
                     stamp_age(components->slots.items[link.slot].stamp, components->salt), state,
                     1};
}

static bool continues(const row_run *run, row_run next) {
    return next.owner == run->owner + run->length && next.slot == run->slot + run->length &&
           next.age == run->age && next.state == run->state;
}

static void write_runs(save_writer *writer, component_type *type) {
    size_t count = type->pool.links.count;
    row_run previous = {0};
    for (uint32_t row = 0; row < count;) {
        row_run run = run_of_one(writer->engine, type, row);
        while (++row < count && continues(&run, run_of_one(writer->engine, type, row))) {
            run.length++;
        }
        byte_writer *bytes = begin_item(writer->blocks);
        write_step(bytes, &previous.owner, run.owner);
        write_step(bytes, &previous.slot, run.slot);
        write_varint(bytes, run.age);
        write_varint(bytes, run.state);
        write_varint(bytes, run.length - 1);
    }
}

static bool read_run(save_reader *reader, const saved_type *saved, row_run *run) {
    const pool *components = &saved->components;
    byte_reader *bytes = next_item(&reader->blocks);
    size_t owner_count = reader->latest_types.count;
    if (!read_step(bytes, &run->owner, owner_count) ||
        !read_step(bytes, &run->slot, components->slots.count)) {
        return false;
    }
    run->age = read_at_most(bytes, LAST_GENERATION - 1);
    run->state = read_at_most(bytes, SAVED_STATE_END - 1);
    run->length = read_at_most(bytes, saved->row_count - (uint32_t)components->links.count - 1) + 1;
    return (save_is_sound(reader) && run->length <= owner_count - run->owner &&
            run->length <= components->slots.count - run->slot) ||
           save_is_malformed(reader);
}

/* The hooks of the host run again, as they do for a scene file. */
static uint32_t row_state(const saved_type *saved, uint32_t state) {
    const schema *layout = saved->type->schema;
    return (state & SAVED_ROW_BITS) << ROW_BITS_SHIFT | (layout->on_add ? 0 : ROW_ANNOUNCED) |
           (layout->after_load ? ROW_LOADED : 0);
}

static bool place_run(save_reader *reader, saved_type *saved, row_run run) {
    pool *components = &saved->components;
    uint16_t number = (uint16_t)(saved - reader->types.items + 1);
    uint16_t first_taken = components->has_edges ? NOT_AN_OWNER : number;
    uint32_t stamp = stamp_of_age(saved->type->tag, run.age, components->salt);
    uint32_t hint = 1U << saved->type->tag % TYPE_HINT_BITS;
    uint32_t state = row_state(saved, run.state);
    uint32_t row = (uint32_t)components->links.count;
    for (uint32_t i = 0; i < run.length; i++) {
        uint16_t *latest = &reader->latest_types.items[run.owner + i];
        pool_slot *slot = &components->slots.items[run.slot + i];
        if (*latest >= first_taken || slot->stamp != UNCLAIMED) {
            return save_is_malformed(reader);
        }
        *latest = number;
        *slot = (pool_slot){stamp, row + i};
        components->links.items[row + i] = (row_link){
            run.owner + i, (run.slot + i) & ((1U << SLOT_BITS) - 1), state & ROW_ALL_STATES};
        object_at(&reader->world.objects, run.owner + i)->type_hints |= hint;
    }
    for (uint32_t i = 0; components->is_observed && (run.state & SAVED_REPORTED) && i < run.length;
         i++) {
        components->seen.items[run.slot + i] =
            run.state & SAVED_CHANGED ? SEEN_OTHERWISE : SEEN_AS_IT_IS;
    }
    components->links.count += run.length;
    saved->failed_count += run.state & SAVED_FAILED ? run.length : 0;
    return true;
}

static void write_vacancy(save_writer *writer, const pool *components, uint32_t *previous,
                          uint32_t slot) {
    byte_writer *bytes = begin_item(writer->blocks);
    write_step(bytes, previous, slot);
    write_varint(bytes, stamp_age(components->slots.items[slot].stamp, components->salt));
}

/* The free list in its order, and then the slots that have run out of generations. */
static void write_vacancies(save_writer *writer, const pool *components) {
    uint32_t previous = 0;
    for (uint32_t slot = components->first_free; slot != NO_INDEX;
         slot = components->slots.items[slot].row) {
        write_vacancy(writer, components, &previous, slot);
    }
    for (uint32_t slot = 0; slot < components->slots.count; slot++) {
        if (!stamp_is_reusable(components->slots.items[slot].stamp, components->salt)) {
            write_vacancy(writer, components, &previous, slot);
        }
    }
}

static bool read_vacancies(save_reader *reader, pool *components) {
    uint32_t *link = &components->first_free;
    uint32_t slot = 0;
    for (size_t i = components->links.count; i < components->slots.count; i++) {
        byte_reader *bytes = next_item(&reader->blocks);
        if (!read_step(bytes, &slot, components->slots.count) ||
            components->slots.items[slot].stamp != UNCLAIMED) {
            return save_is_malformed(reader);
        }
        pool_slot *vacant = &components->slots.items[slot];
        uint32_t age = read_at_most(bytes, LAST_GENERATION);
        *vacant = (pool_slot){stamp_of_age(TAG_FREE, age, components->salt), NO_INDEX};
        if (stamp_is_reusable(vacant->stamp, components->salt)) {
            *link = slot;
            link = &vacant->row;
        }
    }
    return true;
}

static void write_own_ids(save_writer *writer, const pool *components) {
    write_varint(begin_item(writer->blocks), components->slots_by_own_id.count);
    uint32_t previous = 0;
    for (uint32_t slot = 0; slot < components->own_ids.count; slot++) {
        const instar_uuid *id = pool_own_id(components, slot);
        if (id) {
            byte_writer *bytes = begin_item(writer->blocks);
            write_step(bytes, &previous, slot);
            write_bytes(bytes, id, sizeof *id);
        }
    }
}

/* A type that has been renamed derives other ids, so its components keep theirs as their own. */
static void keep_derived_ids(const save_reader *reader, saved_type *saved) {
    pool *components = &saved->components;
    const component_type as_saved = {.id_salt = saved->id_salt};
    for (size_t row = 0; row < components->links.count; row++) {
        row_link link = components->links.items[row];
        if (!pool_own_id(components, link.slot)) {
            components->own_ids.items[link.slot] =
                id_salted(reader->world.objects.ids.items[link.owner], &as_saved);
        }
    }
}

static bool read_own_ids(save_reader *reader, saved_type *saved) {
    pool *components = &saved->components;
    uint32_t count = save_read_count(reader, saved->row_count);
    bool is_renamed = saved->row_count > 0 && !saved->replaces_salt &&
                      !instar_uuid_equal(saved->id_salt, saved->type->id_salt);
    if ((count > 0 || is_renamed) &&
        !ARRAY_EXTEND(&reader->engine->allocator, &components->own_ids, components->slots.count)) {
        return refuse_out_of_memory(reader->why);
    }
    for (uint32_t i = 0, slot = 0; i < count; i++) {
        byte_reader *bytes = next_item(&reader->blocks);
        if (!read_step(bytes, &slot, components->slots.count) ||
            stamp_tag(components->slots.items[slot].stamp) == TAG_FREE) {
            return save_is_malformed(reader);
        }
        read_numbers(bytes, &components->own_ids.items[slot], sizeof(instar_uuid), 1);
    }
    if (is_renamed) {
        keep_derived_ids(reader, saved);
    }
    return true;
}

/* Every edge has an id of its own, and neither an id nor a pair of ends comes twice. */
static bool is_unambiguous(const pool *components) {
    for (size_t row = 0; components->own_ids.count > 0 && row < components->links.count; row++) {
        row_link link = components->links.items[row];
        const instar_uuid *id = pool_own_id(components, link.slot);
        if (id ? pool_slot_with_own_id(components, *id) != link.slot : components->has_edges) {
            return false;
        }
        if (components->has_edges &&
            edges_find(components, link.owner,
                       edge_at(&components->edges, link.slot, EDGE_TARGET)->object) != link.slot) {
            return false;
        }
    }
    return true;
}

void save_write_pool(save_writer *writer, component_type *type) {
    const pool *components = &type->pool;
    write_varint(begin_item(writer->blocks), components->slots.count - components->links.count);
    write_varint(begin_item(writer->blocks), components->is_observed);
    write_runs(writer, type);
    write_vacancies(writer, components);
    write_own_ids(writer, components);
    if (components->has_edges) {
        save_write_edges(writer, components);
    }
}

static bool reserve_tables(save_reader *reader, saved_type *saved) {
    const instar_allocator *allocator = &reader->engine->allocator;
    const instar_schema_info *recorded = &saved->recorded.layout->info;
    const instar_schema_info *info =
        saved->type && !saved->replaces_dormant ? &saved->type->schema->info : recorded;
    pool *components = &saved->components;
    *components = pool_empty(info->size, info->align, engine_salt(reader->engine));
    components->has_edges = (recorded->flags & INSTAR_SCHEMA_RELATIONSHIP) != 0;
    size_t slots = saved->row_count + save_read_count(reader, (1U << SLOT_BITS) - saved->row_count);
    components->is_observed = read_at_most(next_item(&reader->blocks), 1);
    if (saved->row_count >
        (components->has_edges ? reader->blocks.content_size : reader->world.objects.live_count)) {
        return save_is_malformed(reader);
    }
    if (!LARGE_ARRAY_RESERVE(allocator, &components->slots, slots) ||
        !LARGE_ARRAY_RESERVE(allocator, &components->links, saved->row_count) ||
        (components->is_observed && !ARRAY_EXTEND(allocator, &components->seen, slots))) {
        return refuse_out_of_memory(reader->why);
    }
    if (slots > 0) {
        memset(components->slots.items, UINT8_MAX, slots * sizeof(pool_slot));
    }
    components->slots.count = slots;
    return true;
}

bool save_read_pool(save_reader *reader, saved_type *saved) {
    pool *components = &saved->components;
    if (!reserve_tables(reader, saved)) {
        return false;
    }
    for (row_run run = {0}; components->links.count < saved->row_count;) {
        if (!read_run(reader, saved, &run) || !place_run(reader, saved, run)) {
            return false;
        }
    }
    if (!read_vacancies(reader, components) || !read_own_ids(reader, saved) ||
        (components->has_edges && !save_read_edges(reader, components)) || !save_is_sound(reader)) {
        return false;
    }
    if (!pool_build_indices(&reader->engine->allocator, components)) {
        return refuse_out_of_memory(reader->why);
    }
    return is_unambiguous(components) || save_is_malformed(reader);
}
