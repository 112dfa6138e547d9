#include "core/object_image.h"

#include "base/hash.h"

static live_table records_of(const object_table *objects) {
    return LIVE_ARRAY(&objects->records, &objects->dirty);
}

static live_table ids_of(const object_table *objects) {
    return LIVE_ARRAY(&objects->ids, &objects->dirty);
}

static live_table scenes_of(const object_table *objects) {
    return LIVE_ARRAY(&objects->scenes, NULL);
}

bool object_image_make(block_store *store, object_image *made, const object_image *base,
                       const object_table *objects) {
    *made = (object_image){.header = *objects};
    return frozen_make(store, &made->records, &base->records, records_of(objects)) &&
           frozen_make(store, &made->ids, &base->ids, ids_of(objects)) &&
           frozen_make(store, &made->scenes, &base->scenes, scenes_of(objects));
}

void object_image_release(block_store *store, object_image *image) {
    frozen_release(store, &image->records);
    frozen_release(store, &image->ids);
    frozen_release(store, &image->scenes);
}

bool object_image_prepare(const instar_allocator *allocator, const object_image *image,
                          const object_image *base, object_table *objects) {
    size_t count = frozen_count(&image->records);
    if (!LARGE_ARRAY_RESERVE(allocator, &objects->records, count) ||
        !LARGE_ARRAY_RESERVE(allocator, &objects->ids, count) ||
        !ARRAY_RESERVE(allocator, &objects->scenes, frozen_count(&image->scenes)) ||
        !marks_reserve(allocator, &objects->dirty, count)) {
        return false;
    }
    frozen_mark_differences(&image->records, &base->records, records_of(objects));
    frozen_mark_differences(&image->ids, &base->ids, ids_of(objects));
    return true;
}

static void index_marked(object_table *objects, void (*change)(hash_index *, uint64_t, uint32_t)) {
    for (size_t block = 0;
         objects->by_id.capacity > 0 && marks_find(&objects->dirty, &block, DIRTY_FOR_SNAPSHOTS);
         block++) {
        item_range range = block_items(block, objects->records.count);
        for (uint32_t index = range.first; index < range.end; index++) {
            if (stamp_tag(object_at(objects, index)->stamp) != TAG_FREE) {
                change(&objects->by_id, hash_uuid(objects->ids.items[index]), index + 1);
            }
        }
    }
}

static void restore_numbers(const object_table *saved, object_table *objects) {
    objects->records.count = objects->ids.count = saved->records.count;
    objects->scenes.count = saved->scenes.count;
    objects->first_free = saved->first_free;
    objects->first_free_scene = saved->first_free_scene;
    objects->live_count = saved->live_count;
    objects->inactive_count = saved->inactive_count;
    objects->absent_count = saved->absent_count;
    objects->active_scene = saved->active_scene;
    objects->id_source = saved->id_source;
}

bool object_image_restore(const instar_allocator *allocator, const object_image *image,
                          object_table *objects) {
    size_t total = (size_t)image->header.live_count + image->header.absent_count;
    if (objects->by_id.capacity > 0 && !hash_index_reserve(allocator, &objects->by_id, total)) {
        hash_index_free(allocator, &objects->by_id);
    }
    index_marked(objects, hash_index_remove);
    restore_numbers(&image->header, objects);
    frozen_thaw(&image->scenes, scenes_of(objects));
    bool has_changed = false;
    for (size_t block = 0; marks_find(&objects->dirty, &block, DIRTY_FOR_SNAPSHOTS); block++) {
        frozen_thaw_block(&image->records, block, records_of(objects));
        frozen_thaw_block(&image->ids, block, ids_of(objects));
        objects->dirty.items[block] = DIRTY_FOR_ALL;
        has_changed = true;
    }
    index_marked(objects, hash_index_insert);
    marks_clear(&objects->dirty, DIRTY_FOR_SNAPSHOTS);
    objects->version += has_changed;
    return has_changed;
}
