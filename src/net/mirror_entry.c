/* One object of the mirror: making it, and taking in its rows. */
#include "net/mirror.h"

#include "builtin/placement.h"
#include "core/field.h"
#include "core/hierarchy.h"
#include "core/relationship.h"
#include "net/record.h"
#include "net/wire_ids.h"

#include <instar/players.h>

static void note_target(const mirror *world, const word_field *field, const void *bytes) {
    uint64_t handle = 0;
    memcpy(&handle, bytes, sizeof handle);
    uint32_t slot = object_of_target(world->engine, field->info->kind, handle);
    if (slot < world->entries.count) {
        mirror_at(world, slot)->is_referred_to = true;
    }
}

/* The parts of a vector share their reach, so that a record gives their width once. */
static bool take_element(const word_field *field, const uint32_t *values, mirror_word *words,
                         uint32_t moment) {
    uint32_t distances = 0;
    for (uint32_t i = 0; i < field->element_words; i++) {
        if (words[i].value != values[i]) {
            distances |= word_distance(values[i], words[i].value);
            words[i].value = values[i];
            words[i].changed_at = moment;
        }
    }
    if (distances == 0 || field->coding == CODING_SHARED) {
        return distances != 0;
    }
    uint32_t reach = bit_length(distances) * REACH_PER_BIT;
    reach = reach >= words[0].reach ? reach : words[0].reach - 1;
    for (uint32_t i = 0; i < field->element_words; i++) {
        words[i].reach = reach;
    }
    return true;
}

static bool take_row(const mirror *world, const word_layout *layout, const char *row,
                     mirror_word *words) {
    bool has_changed = false;
    for (size_t i = 0; i < layout->fields.count; i++) {
        const word_field *field = &layout->fields.items[i];
        for (size_t element = 0; element < field->element_count; element++) {
            const char *bytes = row + field_element_offset(field->info, element);
            uint32_t values[MOST_ELEMENT_WORDS];
            words_from_element(world->engine, field, bytes, values);
            has_changed |= take_element(field, values, words, world->moment);
            words += field->element_words;
            if (field->coding == CODING_REFERENCE) {
                note_target(world, field, bytes);
            }
        }
    }
    return has_changed;
}

static size_t view_count(const mirror_entry *entry) {
    return entry->owner != 0 ? VIEW_COUNT : 1;
}

/* A raw write may have left anything there. */
static instar_networked networked_of(const mirror *world, uint32_t slot) {
    const instar_networked *stored = row_of_object(&world->networked->pool, slot);
    instar_networked networked = stored ? *stored : (instar_networked){0};
    networked.priority = networked.priority > 0 ? networked.priority : 1;
    networked.audience =
        networked.audience <= INSTAR_AUDIENCE_NOBODY ? networked.audience : INSTAR_AUDIENCE_NOBODY;
    return networked;
}

void mirror_compare(mirror *world, const mirror_type *known, uint32_t row) {
    const pool *components = &known->type->pool;
    row_link link = components->links.items[row];
    if (link_is_dead(link)) {
        return;
    }
    mirror_entry *entry = mirror_at(world, link.owner);
    if (known->type == world->networked) {
        instar_networked networked = networked_of(world, link.owner);
        entry->priority = networked.priority;
        if (networked.owner != entry->owner || networked.audience != entry->audience) {
            bit_set_add(&world->suspects, link.owner);
            return;
        }
    }
    instar_component component = pool_handle_at(components, row);
    for (uint32_t i = 0; i < entry->part_count; i++) {
        const mirror_part *part = &entry->parts[i];
        if (part->component.id != component.id) {
            continue;
        }
        for (view_name view = 0; view < view_count(entry); view++) {
            if (take_row(world, &known->views[view], rows_at(&components->rows, row),
                         entry->views[view].words + part->first_word[view])) {
                entry->views[view].changed_at = world->moment;
                if (view == VIEW_PUBLIC && entry->shaped_at != world->moment) {
                    bit_set_add(&world->changed_set, link.owner);
                }
            }
        }
        return;
    }
}

/* Counts the parts and their words, and lists them too if the entry has room for that. True if any
 * has a replicated field. */
static bool list_parts(const mirror *world, uint32_t slot, mirror_entry *entry) {
    const object_record *record = object_at(&world->engine->objects, slot);
    bool is_replicated = false;
    entry->part_count = entry->views[VIEW_PUBLIC].word_count = 0;
    entry->views[VIEW_OWNER].word_count = 0;
    for (size_t i = 0; i < world->types.by_tag.count; i++) {
        const mirror_type *known = &world->types.by_tag.items[i];
        const component_type *type = known->type;
        if (!type || !object_may_have(record, type->tag)) {
            continue;
        }
        for (instar_component each = component_of_owner(type, slot); each.id != 0;
             each.id = type_is_relationship(type) ? edge_next(type, EDGE_OWNER, each).id : 0) {
            mirror_part part = {.component = each};
            for (view_name view = 0; view < view_count(entry); view++) {
                part.first_word[view] = entry->views[view].word_count;
                entry->views[view].word_count += known->views[view].word_count;
            }
            if (entry->parts) {
                entry->parts[entry->part_count] = part;
            }
            entry->part_count++;
            is_replicated |= known->views[VIEW_OWNER].word_count > 0;
        }
    }
    return is_replicated;
}

static void fill_part(const mirror *world, const mirror_entry *entry, const mirror_part *part,
                      view_name view) {
    const word_layout *layout = &mirror_type_of(world, part)->views[view];
    const pool *components = &mirror_type_of(world, part)->type->pool;
    mirror_word *words = entry->views[view].words + part->first_word[view];
    take_row(world, layout,
             rows_at(&components->rows, pool_row_of_handle(components, part->component)), words);
    for (size_t i = 0; i < layout->fields.count; i++) {
        const word_field *field = &layout->fields.items[i];
        for (size_t word = 0; word < (size_t)field->element_count * field->element_words; word++) {
            words++->reach = field->coding == CODING_SHARED ? REACH_OF_SHARED : 0;
        }
    }
}

static bool fill_entry(mirror *world, uint32_t slot, mirror_entry *entry) {
    size_t parts_size = entry->part_count * sizeof *entry->parts;
    size_t word_count =
        (size_t)entry->views[VIEW_PUBLIC].word_count + entry->views[VIEW_OWNER].word_count;
    entry->parts = memory_allocate_zeroed(&world->engine->allocator, 1,
                                          parts_size + word_count * sizeof(mirror_word));
    if (!entry->parts) {
        entry->part_count = 0;
        return false;
    }
    world->sent_count++;
    list_parts(world, slot, entry);
    mirror_word *words = (void *)(entry->parts + entry->part_count);
    for (view_name view = 0; view < view_count(entry); view++) {
        entry->views[view].words = words;
        entry->views[view].changed_at = world->moment;
        words += entry->views[view].word_count;
        for (uint32_t i = 0; i < entry->part_count; i++) {
            fill_part(world, entry, &entry->parts[i], view);
        }
    }
    return true;
}

/* Who may see an object depends on its ancestors. */
static void reconsider_descendants(const mirror *world, uint32_t root) {
    const object_table *objects = &world->engine->objects;
    for (uint32_t slot = root; slot != NO_INDEX; slot = hierarchy_next(objects, slot, root)) {
        bit_set_add(&world->reshaped_set, slot);
    }
}

bool mirror_reshape(mirror *world, uint32_t slot) {
    const object_table *objects = &world->engine->objects;
    const object_record *record = slot < objects->records.count ? object_at(objects, slot) : NULL;
    mirror_entry *entry = mirror_at(world, slot);
    const mirror_entry old = *entry;
    world->sent_count -= old.parts != NULL;
    memory_free(&world->engine->allocator, old.parts);
    *entry = (mirror_entry){.shaped_at = world->moment};
    world->has_stale_references |= old.is_referred_to;
    bit_set_add(&world->reshaped_set, slot);
    bit_set_remove(&world->changed_set, slot);
    if (!record || !object_is_live(record)) {
        return true;
    }
    instar_networked networked = networked_of(world, slot);
    *entry = (mirror_entry){
        .shaped_at = world->moment,
        .stamp = record->stamp,
        .name = record->name,
        .parent = object_handle(objects, record->parent),
        .flags = record->flags,
        .owner = networked.owner,
        .audience = (uint8_t)networked.audience,
        .priority = networked.priority,
    };
    if (old.stamp == entry->stamp &&
        (old.parent.id != entry->parent.id || old.audience != entry->audience ||
         old.owner != entry->owner)) {
        reconsider_descendants(world, slot);
    }
    if (list_parts(world, slot, entry) && entry->audience != INSTAR_AUDIENCE_NOBODY) {
        return fill_entry(world, slot, entry);
    }
    entry->part_count = 0;
    return true;
}
