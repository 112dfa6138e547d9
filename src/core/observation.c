#include "core/observation.h"

#include "base/hash.h"
#include "core/checksum.h"
#include "core/field.h"
#include "core/kind.h"

/* No hash of values is either of these. */
enum {
    SEEN_NOTHING,
    SEEN_WITHOUT_VALUES, /* reported as added, while nobody observes changes */
};

static uint64_t hash_word(uint64_t hash, uint64_t word) {
    return hash_mix(hash ^ word) + 1;
}

/* Zero and minus zero are one value. */
static uint64_t hash_number(uint64_t hash, double number) {
    uint64_t word = 0;
    if (number != 0) {
        memcpy(&word, &number, sizeof word);
    }
    return hash_word(hash, word);
}

static uint64_t hash_element(const instar_engine *engine, uint64_t hash,
                             const instar_field_info *field, const void *bytes) {
    kind_family family = kind_family_of(field->kind);
    if (field->kind == INSTAR_F64) {
        return hash_number(hash, *(const double *)bytes);
    }
    if (family == FAMILY_FLOAT || family == FAMILY_VECTOR) {
        for (size_t part = 0; part < field->size / sizeof(float); part++) {
            hash = hash_number(hash, ((const float *)bytes)[part]);
        }
        return hash;
    }
    /* By handle and not by id: a target's death writes nothing, so it must not count. */
    if (family == FAMILY_REFERENCE) {
        return hash_word(hash, *(const uint64_t *)bytes);
    }
    return checksum_element(engine, hash, field, bytes);
}

static uint64_t word_to_keep(const instar_engine *engine, component_place place) {
    if (!observers_want(&place.type->observers, OBSERVED_CHANGED)) {
        return SEEN_WITHOUT_VALUES;
    }
    const instar_schema_info *info = &place.type->schema->info;
    const char *row = rows_at(&place.type->pool.rows, place.row);
    uint64_t hash = 0;
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        for (size_t element = 0; element < field_element_count(field); element++) {
            hash = hash_element(engine, hash, field, row + field_element_offset(field, element));
        }
    }
    return hash > SEEN_WITHOUT_VALUES ? hash : ~hash;
}

/* A row that a registration brought along may have no word yet. */
static uint64_t seen_word(component_place place) {
    const pool *components = &place.type->pool;
    uint32_t slot = component_link(place)->slot;
    return slot < components->seen.count ? components->seen.items[slot] : SEEN_NOTHING;
}

static void keep_word(component_place place, uint64_t word) {
    pool_mark_bookkeeping(&place.type->pool, component_link(place)->slot);
    place.type->pool.seen.items[component_link(place)->slot] = word;
}

static void report(instar_engine *engine, component_place place, observed what) {
    if (observers_want(&place.type->observers, what)) {
        observers_call(engine, &place.type->observers, pool_handle_at(&place.type->pool, place.row),
                       what);
    }
}

bool observation_reserve(const instar_allocator *allocator, pool *components) {
    return ARRAY_EXTEND(allocator, &components->seen, components->slots.count);
}

void observation_update(instar_engine *engine, component_type *type) {
    pool *components = &type->pool;
    type->observers.wanted = observers_wishes(&type->observers);
    bool is_beginning = !components->is_observed && engine->mode == INSTAR_MODE_PLAY;
    bool wants_values = observers_want(&type->observers, OBSERVED_CHANGED);
    components->is_observed = type->observers.wanted != 0;
    if (!components->is_observed) {
        if (components->seen.count > 0) {
            marks_set_all(&components->reshaped);
        }
        ARRAY_FREE(&engine->allocator, &components->seen);
        return;
    }
    type->has_unsettled = true;
    for (uint32_t row = 0; row < components->links.count; row++) {
        component_place place = {type, row};
        uint64_t seen = seen_word(place);
        bool is_outdated = seen != SEEN_NOTHING && (seen == SEEN_WITHOUT_VALUES) == wants_values;
        if (is_outdated || (is_beginning && component_link(place)->slot < components->seen.count)) {
            keep_word(place, word_to_keep(engine, place));
        }
    }
}

void observation_report_added(instar_engine *engine, component_place place) {
    if (seen_word(place) != SEEN_NOTHING) {
        return;
    }
    if (engine->mode != INSTAR_MODE_PLAY ||
        !observation_reserve(&engine->allocator, &place.type->pool)) {
        place.type->has_unsettled = true; /* lifecycle_catch_up comes back to it */
        return;
    }
    keep_word(place, word_to_keep(engine, place));
    report(engine, place, OBSERVED_ADDED);
}

void observation_report_removed(instar_engine *engine, component_place place) {
    if (seen_word(place) != SEEN_NOTHING && engine->mode == INSTAR_MODE_PLAY) {
        keep_word(place, SEEN_NOTHING);
        report(engine, place, OBSERVED_REMOVED);
    }
}

static void search_block(instar_engine *engine, component_type *type, size_t block, size_t end) {
    size_t block_end = (block + 1) << DIRTY_BLOCK_SHIFT;
    if (block_end <= end || end == type->pool.links.count) { /* else the block has new rows too */
        type->pool.dirty.items[block] &= (uint8_t)~DIRTY_FOR_OBSERVERS;
    }
    for (size_t row = block << DIRTY_BLOCK_SHIFT; row < block_end && row < end; row++) {
        component_place place = {type, (uint32_t)row};
        uint64_t seen = link_is_dead(*component_link(place)) ? SEEN_NOTHING : seen_word(place);
        uint64_t now = seen != SEEN_NOTHING ? word_to_keep(engine, place) : seen;
        if (now != seen) {
            keep_word(place, now);
            report(engine, place, OBSERVED_CHANGED);
        }
    }
}

static void search_type(instar_engine *engine, component_type *type) {
    pool *components = &type->pool;
    size_t end = components->links.count;
    size_t blocks = blocks_for(end);
    if (type->observers.checked_revision != type->revision) {
        type->observers.checked_revision = type->revision;
        pool_mark_rows_dirty(components, 0, (uint32_t)end);
    }
    storage_hold(engine);
    for (size_t block = 0;
         (block = marks_next(&components->dirty, block, DIRTY_FOR_OBSERVERS)) < blocks; block++) {
        search_block(engine, type, block, end);
    }
    storage_close_loops(engine);
    storage_release(engine);
}

void observation_report_changes(instar_engine *engine) {
    const type_list *types = &engine->types.with_callbacks;
    for (size_t i = 0; engine->types.has_change_observers && i < types->count; i++) {
        if (observers_want(&types->items[i]->observers, OBSERVED_CHANGED)) {
            search_type(engine, types->items[i]);
        }
    }
}

bool observation_is_owed(const instar_engine *engine, component_place place) {
    return place.type->pool.is_observed && seen_word(place) != word_to_keep(engine, place);
}
