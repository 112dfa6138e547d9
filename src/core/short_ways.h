/* The steps that every object takes when it comes or goes, inline so that a public call is one
 * stretch of code. They have the same results as the general ways, which take whatever needs a
 * callback, an allocation or a message. */
#ifndef INSTAR_CORE_SHORT_WAYS_H
#define INSTAR_CORE_SHORT_WAYS_H

#include "base/bytes.h"
#include "base/hash.h"
#include "core/hierarchy.h"
#include "core/pool_rows.h"

static inline instar_uuid id_source_draw(id_source *source) {
    /* The version and variant bits of a random UUID, in its seventh and ninth bytes. */
    const uint64_t version_mask = (uint64_t)0xF0 << 48;
    const uint64_t version = (uint64_t)0x40 << 48;
    const uint64_t variant_mask = 0xC0;
    const uint64_t variant = 0x80;
    uint64_t high = hash_mix(source->key + ++source->counter);
    uint64_t low = hash_mix(high ^ source->key);
    instar_uuid id;
    bytes_store(id.bytes, (high & ~version_mask) | version, sizeof high);
    bytes_store(id.bytes + sizeof high, (low & ~variant_mask) | variant, sizeof low);
    return id;
}

/* Makes a reserved record an object with a new id and no components, and returns its index. */
static ALWAYS_INLINE uint32_t object_add_root(instar_engine *engine, uint32_t scene,
                                              instar_string name) {
    object_table *objects = &engine->objects;
    objects->live_count++;
    objects->scenes.items[scene].object_count++;
    uint32_t index =
        object_table_take(&engine->allocator, objects, id_source_draw(&objects->id_source),
                          object_record_new(scene, name, 0));
    hierarchy_link(objects, index, NO_INDEX);
    return index;
}

/* storage_insert, for a caller that sets the owner's type hint. */
static ALWAYS_INLINE instar_component storage_append(instar_engine *engine, component_type *type,
                                                     uint32_t owner, uint32_t row_state,
                                                     const void *bytes) {
    storage *state = &engine->storage;
    if (type->group) {
        storage_note_unsorted(state, type);
    }
    state->change_count++;
    return pool_insert(&type->pool, type->tag, owner, row_state, bytes);
}

/* storage_remove, for a caller that holds no other row: where it can, it fills the hole at once. */
static ALWAYS_INLINE void storage_erase(instar_engine *engine, component_type *type, uint32_t row) {
    storage *state = &engine->storage;
    if (!storage_rows_may_move(state) || type->group || type->is_untidy ||
        pool_has_extras(&type->pool)) {
        storage_remove(engine, type, row);
        return;
    }
    state->change_count++;
    pool_erase(&type->pool, row);
}

/* Whether it can be added with nothing to reserve and nothing to call. */
static ALWAYS_INLINE bool component_takes_short_way(const component_type *type, uint32_t owner) {
    return type->is_plain && pool_is_ready_for(&type->pool, owner);
}

/* The caller sets the owner's type hint, and tidies. */
static ALWAYS_INLINE instar_component component_place_plain(instar_engine *engine,
                                                            component_type *type, uint32_t owner,
                                                            const void *bytes) {
    return storage_append(engine, type, owner, ROW_ANNOUNCED,
                          bytes ? bytes : type->schema->info.defaults);
}

#endif
