/* A save game's objects and scenes. The file lists each tree from the top down, and the reader
 * links every object below one that it has linked already, so no file can make a cycle. */
#include "files/save_parts.h"

#include "core/hierarchy.h"

#include <instar/object.h>

enum {
    RECORDS_IN_AN_ITEM = 1024,
};

/* As `next_sibling` or `first_root`, until a list takes the record. */
#define UNLINKED (NO_INDEX - 1)

/* A record's stamp is written as its age times USE_COUNT, plus its use. */
enum {
    USE_FREE,
    USE_OBJECT,
    USE_PLACEHOLDER,
    USE_COUNT,
};

static const uint32_t tags_by_use[USE_COUNT] = {TAG_FREE, TAG_OBJECT, TAG_ABSENT};

static uint32_t use_of(uint32_t stamp) {
    if (stamp_tag(stamp) == TAG_FREE) {
        return USE_FREE;
    }
    return stamp_tag(stamp) == TAG_OBJECT ? USE_OBJECT : USE_PLACEHOLDER;
}

static uint32_t item_end(uint32_t first, size_t count) {
    return count - first < RECORDS_IN_AN_ITEM ? (uint32_t)count : first + RECORDS_IN_AN_ITEM;
}

static void write_records(save_writer *writer, const object_table *objects) {
    static const instar_uuid no_id = {{0}};
    write_varint(begin_item(writer->blocks), objects->records.count);
    for (uint32_t first = 0; first < objects->records.count; first += RECORDS_IN_AN_ITEM) {
        byte_writer *bytes = begin_item(writer->blocks);
        uint32_t end = item_end(first, objects->records.count);
        for (uint32_t index = first; index < end; index++) {
            uint32_t stamp = object_at(objects, index)->stamp;
            write_varint(bytes, stamp_age(stamp, objects->salt) * USE_COUNT + use_of(stamp));
        }
        for (uint32_t index = first; index < end; index++) {
            bool is_free = stamp_tag(object_at(objects, index)->stamp) == TAG_FREE;
            write_bytes(bytes, is_free ? &no_id : &objects->ids.items[index], sizeof no_id);
        }
    }
}

static bool read_records(save_reader *reader, object_table *objects, size_t *unlinked_count) {
    const instar_allocator *allocator = &reader->engine->allocator;
    uint32_t count = save_read_count(reader, NO_INDEX / 2);
    if (count > reader->blocks.content_size / sizeof(instar_uuid)) {
        return save_is_malformed(reader);
    }
    if (!object_table_reserve(allocator, objects, count) ||
        !marks_reserve(allocator, &objects->dirty, count) ||
        !ARRAY_RESERVE(allocator, &reader->latest_types, count)) {
        return refuse_out_of_memory(reader->why);
    }
    for (uint32_t first = 0; first < count && save_is_sound(reader); first += RECORDS_IN_AN_ITEM) {
        byte_reader *bytes = next_item(&reader->blocks);
        uint32_t end = item_end(first, count);
        for (uint32_t index = first; index < end; index++) {
            uint32_t number = read_at_most(bytes, (LAST_GENERATION + 1) * USE_COUNT - 1);
            uint32_t use = number % USE_COUNT;
            uint32_t stamp = stamp_of_age(tags_by_use[use], number / USE_COUNT, objects->salt);
            if (use != USE_FREE && !stamp_is_reusable(stamp, objects->salt)) {
                return save_is_malformed(reader);
            }
            bool is_listed = use != USE_PLACEHOLDER && stamp_is_reusable(stamp, objects->salt);
            *object_at(objects, index) =
                (object_record){.stamp = stamp, .next_sibling = is_listed ? UNLINKED : 0};
            reader->latest_types.items[index] = use == USE_OBJECT ? 0 : NOT_AN_OWNER;
            objects->absent_count += use == USE_PLACEHOLDER;
            *unlinked_count += is_listed;
        }
        read_numbers(bytes, &objects->ids.items[first], (end - first) * sizeof(instar_uuid), 1);
    }
    objects->records.count = objects->ids.count = reader->latest_types.count = count;
    return save_is_sound(reader);
}

static void write_tree(save_writer *writer, const object_table *objects, uint32_t root,
                       uint32_t *previous) {
    for (uint32_t index = root; index != NO_INDEX; index = hierarchy_next(objects, index, root)) {
        const object_record *record = object_at(objects, index);
        byte_writer *bytes = begin_item(writer->blocks);
        write_step(bytes, previous, index);
        write_step(bytes, &(uint32_t){index}, index == root ? index : record->parent);
        write_u8(bytes, (record->flags & OBJECT_ACTIVE_SELF) != 0);
        save_write_string(writer, record->name);
    }
}

static bool is_unlinked(const object_record *record, uint32_t tag) {
    return stamp_tag(record->stamp) == tag && record->next_sibling == UNLINKED;
}

static bool read_object(save_reader *reader, object_table *objects, uint16_t scene,
                        uint32_t *index) {
    byte_reader *bytes = next_item(&reader->blocks);
    if (!read_step(bytes, index, objects->records.count)) {
        return false;
    }
    uint32_t parent = *index;
    if (!read_step(bytes, &parent, objects->records.count)) {
        return false;
    }
    object_record *record = object_at(objects, *index);
    const object_record *above = parent != *index ? object_at(objects, parent) : NULL;
    if (!is_unlinked(record, TAG_OBJECT) ||
        (above &&
         (!object_is_live(above) || above->next_sibling == UNLINKED || above->scene != scene))) {
        return save_is_malformed(reader);
    }
    if (read_at_most(bytes, 1)) {
        record->flags = OBJECT_ACTIVE_SELF | (above ? above->flags & OBJECT_ACTIVE : OBJECT_ACTIVE);
    }
    record->scene = scene;
    record->first_child = NO_INDEX;
    hierarchy_link(objects, *index, above ? parent : NO_INDEX);
    objects->inactive_count += !(record->flags & OBJECT_ACTIVE);
    return save_read_string(reader, &record->name);
}

static void write_scene(save_writer *writer, const object_table *objects,
                        const scene_record *scene) {
    bool is_live = stamp_tag(scene->stamp) == TAG_SCENE;
    write_varint(begin_item(writer->blocks), stamp_age(scene->stamp, objects->salt) * 2 + is_live);
    if (!is_live) {
        return;
    }
    save_write_string(writer, scene->name);
    write_varint(begin_item(writer->blocks), scene->object_count);
    uint32_t previous = 0;
    for (uint32_t root = scene->first_root; root != NO_INDEX;
         root = object_at(objects, root)->next_sibling) {
        write_tree(writer, objects, root, &previous);
    }
}

static bool read_scene(save_reader *reader, object_table *objects, uint16_t index) {
    uint32_t number = read_at_most(next_item(&reader->blocks), LAST_GENERATION * 2);
    scene_record *scene = &objects->scenes.items[index];
    uint32_t stamp = stamp_of_age(TAG_FREE, number / 2, objects->salt);
    if (number % 2 == 0) {
        *scene = (scene_record){.stamp = stamp, .first_root = UNLINKED};
        return true;
    }
    *scene = (scene_record){.stamp = stamp_retag(stamp, TAG_SCENE), .first_root = NO_INDEX};
    if (!save_read_string(reader, &scene->name)) {
        return false;
    }
    scene->object_count = save_read_count(reader, INSTAR_MAX_OBJECTS - objects->live_count);
    objects->live_count += scene->object_count;
    uint32_t previous = 0;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        if (!read_object(reader, objects, index, &previous)) {
            return false;
        }
    }
    return true;
}

/* Each entry of a free list is an index plus one, and zero ends it. */
static void write_free_lists(save_writer *writer, const object_table *objects) {
    for (uint32_t index = objects->first_free; index != NO_INDEX;
         index = object_at(objects, index)->next_sibling) {
        write_varint(begin_item(writer->blocks), index + 1);
    }
    write_varint(begin_item(writer->blocks), 0);
    for (uint32_t index = objects->first_free_scene; index != NO_INDEX;
         index = objects->scenes.items[index].first_root) {
        write_varint(begin_item(writer->blocks), index + 1);
    }
    write_varint(begin_item(writer->blocks), 0);
}

static bool read_free_entry(save_reader *reader, size_t count, uint32_t *link) {
    *link = read_at_most(next_item(&reader->blocks), (uint32_t)count) - 1;
    return *link != NO_INDEX;
}

static bool read_free_lists(save_reader *reader, object_table *objects, size_t unlinked_count) {
    for (uint32_t *link = &objects->first_free;
         read_free_entry(reader, objects->records.count, link); unlinked_count--) {
        if (!is_unlinked(object_at(objects, *link), TAG_FREE)) {
            return save_is_malformed(reader);
        }
        link = &object_at(objects, *link)->next_sibling;
    }
    for (uint32_t *link = &objects->first_free_scene;
         read_free_entry(reader, objects->scenes.count, link);) {
        scene_record *scene = &objects->scenes.items[*link];
        if (scene->first_root != UNLINKED || !stamp_is_reusable(scene->stamp, objects->salt)) {
            return save_is_malformed(reader);
        }
        link = &scene->first_root;
    }
    return unlinked_count == 0 || save_is_malformed(reader);
}

void save_write_objects(save_writer *writer) {
    const object_table *objects = &writer->engine->objects;
    write_records(writer, objects);
    write_varint(begin_item(writer->blocks), objects->scenes.count);
    for (size_t i = 0; i < objects->scenes.count; i++) {
        write_scene(writer, objects, &objects->scenes.items[i]);
    }
    write_free_lists(writer, objects);
    byte_writer *bytes = begin_item(writer->blocks);
    write_varint(bytes, objects->active_scene.id ? handle_index(objects->active_scene.id) + 1 : 0);
    write_u64(bytes, objects->id_source.key);
    write_u64(bytes, objects->id_source.counter);
}

bool save_read_objects(save_reader *reader) {
    object_table *objects = &reader->world.objects;
    size_t unlinked_count = 0;
    if (!read_records(reader, objects, &unlinked_count)) {
        return false;
    }
    size_t scene_count = save_read_count(reader, INSTAR_MAX_SCENES);
    if (!ARRAY_EXTEND(&reader->engine->allocator, &objects->scenes, scene_count)) {
        return refuse_out_of_memory(reader->why);
    }
    for (size_t i = 0; i < scene_count; i++) {
        if (!read_scene(reader, objects, (uint16_t)i)) {
            return false;
        }
    }
    if (!read_free_lists(reader, objects, unlinked_count - objects->live_count)) {
        return false;
    }
    byte_reader *bytes = next_item(&reader->blocks);
    uint32_t active = read_at_most(bytes, (uint32_t)scene_count);
    objects->active_scene = active > 0 ? scene_handle(objects, active - 1) : (instar_scene){0};
    objects->id_source.key = read_u64(bytes);
    objects->id_source.counter = read_u64(bytes);
    return active == 0 || scene_lookup(objects, objects->active_scene) ? save_is_sound(reader)
                                                                       : save_is_malformed(reader);
}
