/* Finding what has changed, at a cost that follows the dirty marks. */
#include "net/mirror.h"

#include "base/prefetch.h"

#include <instar/builtin.h>
#include <instar/players.h>

enum {
    LEAST_LOG_SIZE = 1024,
    OBJECTS_AT_ONCE = 16,
};

void mirror_init(mirror *world, instar_engine *engine) {
    *world = (mirror){
        .engine = engine,
        .transform = registry_find(&engine->types, instar_value_string(INSTAR_TRANSFORM).as.text),
        .networked = registry_find(&engine->types, instar_value_string(INSTAR_NETWORKED).as.text),
    };
}

void mirror_free(mirror *world) {
    const instar_allocator *allocator = &world->engine->allocator;
    for (size_t slot = 0; slot < world->entries.count; slot++) {
        memory_free(allocator, world->entries.items[slot].parts);
    }
    if (world->era != 0) {
        strings_unpin(&world->engine->strings, world->era);
    }
    mirror_types_free(allocator, &world->types);
    ARRAY_FREE(allocator, &world->entries);
    ARRAY_FREE(allocator, &world->ranks);
    ARRAY_FREE(allocator, &world->changed);
    ARRAY_FREE(allocator, &world->reshaped);
    ARRAY_FREE(allocator, &world->scratch);
    ARRAY_FREE(allocator, &world->suspects);
    ARRAY_FREE(allocator, &world->changed_set);
    ARRAY_FREE(allocator, &world->reshaped_set);
}

/* The words name strings by their handles, which a pinned era keeps from being given out again. */
static bool reserve(mirror *world) {
    instar_engine *engine = world->engine;
    const instar_allocator *allocator = &engine->allocator;
    uint64_t era = strings_pin(allocator, &engine->strings);
    if (era == 0) {
        return false;
    }
    if (world->era != 0) {
        strings_unpin(&engine->strings, world->era);
    }
    world->era = era;
    size_t total = engine->objects.records.count;
    return bit_set_reserve(allocator, &world->suspects, total) &&
           bit_set_reserve(allocator, &world->scratch, total) &&
           bit_set_reserve(allocator, &world->changed_set, total) &&
           bit_set_reserve(allocator, &world->reshaped_set, total) &&
           ARRAY_RESERVE(allocator, &world->changed, total) &&
           ARRAY_RESERVE(allocator, &world->reshaped, total) &&
           ARRAY_EXTEND(allocator, &world->ranks, total) &&
           ARRAY_EXTEND(allocator, &world->entries, total);
}

static bool header_differs(const mirror *world, uint32_t slot) {
    const object_table *objects = &world->engine->objects;
    const mirror_entry *entry = mirror_at(world, slot);
    if (slot >= objects->records.count || !object_is_live(object_at(objects, slot))) {
        return entry->stamp != 0;
    }
    const object_record *record = object_at(objects, slot);
    return record->stamp != entry->stamp || record->name.id != entry->name.id ||
           record->flags != entry->flags ||
           object_handle(objects, record->parent).id != entry->parent.id;
}

static void scan_objects(const mirror *world) {
    for (size_t block = 0; marks_take(&world->engine->objects.dirty, &block, DIRTY_FOR_NET);
         block++) {
        item_range slots = block_items(block, world->entries.count);
        for (uint32_t slot = slots.first; slot < slots.end; slot++) {
            if (header_differs(world, slot)) {
                bit_set_add(&world->suspects, slot);
            }
        }
    }
}

static slot_note note_of(const component_type *type, uint32_t slot) {
    const pool *components = type ? &type->pool : NULL;
    if (!components || slot >= components->slots.count ||
        stamp_tag(components->slots.items[slot].stamp) != type->tag) {
        return (slot_note){0};
    }
    pool_slot held = components->slots.items[slot];
    return (slot_note){
        held.stamp, components->links.items[held.row].owner,
        components->has_edges ? edge_at(&components->edges, slot, EDGE_TARGET)->object : 0};
}

static void scan_slots(const mirror *world, const mirror_type *known, item_range slots,
                       bool is_any_changed) {
    for (uint32_t slot = slots.first; slot < slots.end; slot++) {
        slot_note *old = &known->slots.items[slot];
        slot_note now = note_of(known->type, slot);
        if (!is_any_changed && memcmp(old, &now, sizeof now) == 0) {
            continue;
        }
        if (old->stamp != 0) {
            bit_set_add(&world->suspects, old->owner);
        }
        if (now.stamp != 0) {
            bit_set_add(&world->suspects, now.owner);
        }
        *old = now;
    }
}

static bool scan_pool_shape(const mirror *world, mirror_type *known) {
    const pool *components = known->type ? &known->type->pool : NULL;
    const instar_allocator *allocator = &world->engine->allocator;
    size_t slots = components ? components->slots.count : 0;
    size_t bytes = known->views[VIEW_OWNER].word_count > 0 ? slots * known->layout->info.size : 0;
    if (!ARRAY_EXTEND(allocator, &known->slots, slots) ||
        !ARRAY_EXTEND(allocator, &known->rows, bytes)) {
        return false;
    }
    if (known->is_replaced || !world->is_whole) {
        scan_slots(world, known, (item_range){0, (uint32_t)known->slots.count},
                   known->described_at == world->moment);
    }
    for (size_t block = 0; components && marks_take(&components->reshaped, &block, DIRTY_FOR_NET);
         block++) {
        scan_slots(world, known, block_items(block, known->slots.count), false);
    }
    return true;
}

static bool reshape_suspects(mirror *world) {
    for (uint32_t slot = 0; bit_set_take(&world->suspects, &slot);) {
        if (!mirror_reshape(world, slot)) {
            return false;
        }
    }
    return true;
}

static void compare_row(mirror *world, const mirror_type *known, uint32_t row, bool is_forced) {
    const pool *components = &known->type->pool;
    size_t size = known->layout->info.size;
    char *copy = known->rows.items + components->links.items[row].slot * size;
    const char *bytes = rows_at(&components->rows, row);
    if (is_forced || memcmp(copy, bytes, size) != 0) {
        memcpy(copy, bytes, size);
        mirror_compare(world, known, row);
    }
}

static void compare_all(mirror *world, const mirror_type *known) {
    for (uint32_t row = 0; row < known->type->pool.links.count; row++) {
        compare_row(world, known, row, true);
    }
}

/* In a large world the objects that change lie far apart, and waiting for memory is most of the
 * cost. So each stage reads what the one before has asked for. */
static void compare_some(mirror *world, const mirror_type *known, const uint32_t *owners,
                         size_t count) {
    const pool *components = &known->type->pool;
    uint32_t rows[OBJECTS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        rows[i] = pool_row_of_owner(components, owners[i]);
        prefetch_lines(rows[i] != NO_INDEX ? mirror_at(world, owners[i]) : NULL, 2);
    }
    for (size_t i = 0; i < count; i++) {
        if (rows[i] != NO_INDEX) {
            uint32_t slot = components->links.items[rows[i]].slot;
            prefetch_lines(rows_at(&components->rows, rows[i]), 2);
            prefetch_lines(known->rows.items + slot * known->layout->info.size, 2);
            prefetch_lines(&components->slots.items[slot], 1);
            prefetch_lines(mirror_at(world, owners[i])->parts, 3);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (rows[i] != NO_INDEX) {
            compare_row(world, known, rows[i], false);
        }
    }
}

/* A block's mark stands for 64 rows. Where there is a log, it names the very objects. */
static bool compare_logged(mirror *world, const mirror_type *known) {
    const pool *components = &known->type->pool;
    const change_log *log = components->changes;
    uint64_t logged = log ? log->written - world->log_position : 0;
    if (!log || logged > log->mask) {
        return false;
    }
    size_t marked = 0;
    for (size_t block = 0; marked <= logged; block++, marked += DIRTY_BLOCK_ITEMS) {
        block = marks_next(&components->dirty, block, DIRTY_FOR_NET);
        if (block >= components->dirty.count) {
            return false;
        }
    }
    for (uint64_t position = world->log_position; position < log->written;) {
        uint32_t owners[OBJECTS_AT_ONCE];
        size_t count = 0;
        while (count < OBJECTS_AT_ONCE && position < log->written) {
            owners[count++] = log->ring[position++ & log->mask];
        }
        compare_some(world, known, owners, count);
    }
    return true;
}

static void scan_pool_values(mirror *world, mirror_type *known) {
    const pool *components = &known->type->pool;
    bool is_done = known->views[VIEW_OWNER].word_count == 0;
    if (!is_done && (known->is_replaced || !world->is_whole)) {
        compare_all(world, known);
        is_done = true;
    }
    is_done = is_done || compare_logged(world, known);
    for (size_t block = 0; marks_take(&components->dirty, &block, DIRTY_FOR_NET); block++) {
        item_range rows = block_items(block, is_done ? 0 : components->links.count);
        for (uint32_t row = rows.first; row < rows.end; row++) {
            compare_row(world, known, row, false);
        }
    }
}

/* A reference whose target has gone reads as none, though nothing has written its row. */
static void scan_references(mirror *world) {
    for (size_t i = 0; world->has_stale_references && i < world->types.by_tag.count; i++) {
        const mirror_type *known = &world->types.by_tag.items[i];
        if (known->type && known->views[VIEW_OWNER].has_references) {
            compare_all(world, known);
        }
    }
    world->has_stale_references = false;
}

static void list_changes(mirror *world) {
    world->changed.count = world->reshaped.count = 0;
    for (uint32_t slot = 0; bit_set_take(&world->reshaped_set, &slot);) {
        world->reshaped.items[world->reshaped.count++] = slot;
    }
    for (uint32_t slot = 0; bit_set_take(&world->changed_set, &slot);) {
        world->changed.items[world->changed.count++] = slot;
    }
}

static bool scan(mirror *world) {
    for (uint32_t slot = 0; !world->is_whole && slot < world->entries.count; slot++) {
        bit_set_add(&world->suspects, slot);
    }
    mirror_rank(world);
    scan_objects(world);
    for (size_t i = 0; i < world->types.by_tag.count; i++) {
        if (!scan_pool_shape(world, &world->types.by_tag.items[i])) {
            return false;
        }
    }
    if (!reshape_suspects(world)) {
        return false;
    }
    for (size_t i = 0; i < world->types.by_tag.count; i++) {
        mirror_type *known = &world->types.by_tag.items[i];
        if (known->type) {
            scan_pool_values(world, known);
        }
        known->is_replaced = false;
    }
    if (!reshape_suspects(world)) {
        return false;
    }
    scan_references(world);
    return true;
}

bool mirror_publish(mirror *world, uint32_t moment) {
    instar_engine *engine = world->engine;
    change_log *log = world->transform->pool.changes;
    world->moment = moment;
    /* After a restore, the same handles may name other objects. */
    world->is_whole &= world->restore_count == engine->restore_count;
    world->restore_count = engine->restore_count;
    world->is_whole =
        change_log_prepare(&engine->allocator, log, engine->objects.live_count + LEAST_LOG_SIZE) &&
        reserve(world) && mirror_types_refresh(engine, &world->types, moment) && scan(world);
    world->log_position = log->written;
    if (world->is_whole) {
        list_changes(world);
    }
    return world->is_whole;
}
