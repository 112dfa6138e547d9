#include "edit/undo_step.h"

#include <stdlib.h>

void undo_step_free(instar_engine *engine, undo_step *step) {
    for (size_t i = 0; i < step->components.count; i++) {
        stored_row_free(engine, &step->components.items[i].before);
        stored_row_free(engine, &step->components.items[i].after);
    }
    if (step->string_era != 0) {
        strings_unpin(&engine->strings, step->string_era);
    }
    ARRAY_FREE(&engine->allocator, &step->objects);
    ARRAY_FREE(&engine->allocator, &step->components);
    step->string_era = 0;
}

size_t undo_step_size(const undo_step *step) {
    size_t size = step->objects.capacity * sizeof(object_change) +
                  step->components.capacity * sizeof(component_change);
    for (size_t i = 0; i < step->components.count; i++) {
        size += stored_row_size(&step->components.items[i].before) +
                stored_row_size(&step->components.items[i].after);
    }
    return size;
}

static int compare_positions(const void *first, const void *second) {
    uint32_t left = ((const component_change *)first)->position;
    uint32_t right = ((const component_change *)second)->position;
    return (left > right) - (left < right);
}

void undo_step_tidy(instar_engine *engine, undo_step *step) {
    component_change *changes = step->components.items;
    size_t kept = 0;
    bool has_edge_order = false;
    for (size_t i = 0; i < step->components.count; i++) {
        if (changes[i].key.tag != 0) {
            has_edge_order |= changes[i].position > 1;
            changes[kept++] = changes[i];
        } else {
            stored_row_free(engine, &changes[i].before);
            stored_row_free(engine, &changes[i].after);
        }
    }
    step->components.count = kept;
    if (has_edge_order) {
        qsort(changes, kept, sizeof *changes, compare_positions);
    }
}

bool string_pin_renew(instar_engine *engine, uint64_t *era) {
    uint64_t now = strings_pin(&engine->allocator, &engine->strings);
    if (now == 0) {
        return false;
    }
    if (*era != 0) {
        strings_revive(&engine->strings, *era);
        strings_unpin(&engine->strings, *era);
    }
    *era = now;
    return true;
}

static bool is_outdated(const instar_engine *engine, const component_change *change) {
    const schema *layout = registry_type(&engine->types, change->key.tag)->schema;
    return (change->before.bytes && change->before.layout != layout) ||
           (change->after.bytes && change->after.layout != layout);
}

/* A `migrate` function may make strings, so the pin is renewed after it. The room for that is made
 * first, by a pin that is given back. */
bool undo_step_migrate(instar_engine *engine, undo_step *step, reason *why) {
    uint64_t room = 0;
    bool is_migrated = true;
    for (size_t i = 0; is_migrated && i < step->components.count; i++) {
        component_change *change = &step->components.items[i];
        const component_type *type = registry_type(&engine->types, change->key.tag);
        if (!is_outdated(engine, change)) {
            continue;
        }
        if (room == 0 && !string_pin_renew(engine, &room)) {
            return refuse_out_of_memory(why);
        }
        is_migrated = (stored_row_migrate(engine, type, &change->before, why) &&
                       stored_row_migrate(engine, type, &change->after, why)) ||
                      refuse(why, why->code, "%s: %s", type_name(type), why->text);
    }
    if (room != 0) {
        strings_unpin(&engine->strings, room);
        string_pin_renew(engine, &step->string_era);
    }
    return is_migrated;
}

static bool sets_the_same(const component_change *first, const component_change *second) {
    const schema *layout = first->after.layout;
    return layout && layout == first->before.layout && layout == second->after.layout &&
           component_keys_equal(&first->key, &second->key);
}

/* Element by element, since the game may have changed the others in between. */
static void absorb_values(component_change *change, const component_change *later) {
    for (element_cursor at = {0}; element_next(&change->after.layout->info, &at);) {
        if (!stored_rows_differ_at(&later->before, &later->after, &at)) {
            continue;
        }
        if (!stored_rows_differ_at(&change->before, &change->after, &at)) {
            stored_row_copy_at(&change->before, &later->before, &at);
        }
        stored_row_copy_at(&change->after, &later->after, &at);
    }
}

bool undo_step_absorb(instar_engine *engine, undo_step *step, undo_step *later) {
    size_t count = step->components.count;
    bool is_alike =
        step->objects.count + later->objects.count == 0 && count == later->components.count;
    for (size_t i = 0; is_alike && i < count; i++) {
        is_alike = sets_the_same(&step->components.items[i], &later->components.items[i]);
    }
    if (!is_alike || !string_pin_renew(engine, &step->string_era)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        absorb_values(&step->components.items[i], &later->components.items[i]);
    }
    undo_step_free(engine, later);
    return true;
}
