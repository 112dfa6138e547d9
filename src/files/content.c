#include "files/content.h"

#include "base/hash.h"
#include "core/ids.h"
#include "core/preset.h"

enum {
    FIRST_BLOCK_SIZE = 1 << 10,
    LARGEST_BLOCK_SIZE = 1 << 20,
    MOST_COMPONENTS_SEARCHED_IN_ORDER = 16,
};

void content_free(content *all) {
    instar_engine *engine = all->engine;
    if (!engine) {
        return;
    }
    const instar_allocator *allocator = &engine->allocator;
    for (size_t i = 0; i < all->layouts.count; i++) {
        schema_release(allocator, all->layouts.items[i]);
    }
    for (size_t i = 0; i < all->blocks.count; i++) {
        memory_free(allocator, all->blocks.items[i]);
    }
    ARRAY_FREE(allocator, &all->objects);
    ARRAY_FREE(allocator, &all->components);
    ARRAY_FREE(allocator, &all->ids);
    ARRAY_FREE(allocator, &all->layouts);
    ARRAY_FREE(allocator, &all->blocks);
    hash_index_free(allocator, &all->objects_by_id);
    hash_index_free(allocator, &all->components_by_id);
    hash_index_free(allocator, &all->components_by_key);
    if (all->pinned_era != 0) {
        /* What was copied from here may have been missed by a collection, and be in use now. */
        strings_revive(&engine->strings, all->pinned_era);
        strings_unpin(&engine->strings, all->pinned_era);
    }
    *all = (content){.engine = engine};
}

void content_clear(content *all) {
    all->objects.count = all->components.count = all->ids.count = 0;
    if (all->blocks.count == 0) {
        return;
    }
    char *largest = all->blocks.items[all->blocks.count - 1];
    for (size_t i = 0; i + 1 < all->blocks.count; i++) {
        memory_free(&all->engine->allocator, all->blocks.items[i]);
    }
    all->blocks.items[0] = memset(largest, 0, all->block_used);
    all->blocks.count = 1;
    all->block_used = 0;
}

bool content_pin(content *all) {
    all->pinned_era = strings_pin(&all->engine->allocator, &all->engine->strings);
    return all->pinned_era != 0;
}

static bool add_block(content *all, size_t least) {
    const instar_allocator *allocator = &all->engine->allocator;
    size_t size = all->block_size == 0                   ? FIRST_BLOCK_SIZE
                  : all->block_size < LARGEST_BLOCK_SIZE ? 2 * all->block_size
                                                         : LARGEST_BLOCK_SIZE;
    size = size < least ? least : size;
    char *block = memory_allocate_zeroed(allocator, 1, size);
    if (!block || !ARRAY_PUSH(allocator, &all->blocks, block)) {
        memory_free(allocator, block);
        return false;
    }
    all->block_size = size;
    all->block_used = 0;
    return true;
}

void *content_allocate(content *all, size_t size, size_t align) {
    if (all->block_used + size + align > all->block_size && !add_block(all, size + align)) {
        return NULL;
    }
    char *block = all->blocks.items[all->blocks.count - 1];
    size_t start = align_up((uintptr_t)block + all->block_used, align) - (uintptr_t)block;
    all->block_used = start + size;
    return block + start;
}

static bool hold_layout(content *all, schema *layout) {
    for (size_t i = all->layouts.count; i-- > 0;) {
        if (all->layouts.items[i] == layout) {
            return true;
        }
    }
    return ARRAY_PUSH(&all->engine->allocator, &all->layouts, layout) && schema_retain(layout);
}

content_row content_new_row(content *all, schema *layout) {
    const instar_schema_info *info = &layout->info;
    char *bytes = hold_layout(all, layout) ? content_allocate(all, info->size, info->align) : NULL;
    return (content_row){layout, bytes ? memcpy(bytes, info->defaults, info->size) : NULL};
}

content_object *content_add_object(content *all, content_object object) {
    object.first_component = (uint32_t)all->components.count;
    object.component_count = 0;
    object.next_part = 0;
    return ARRAY_PUSH(&all->engine->allocator, &all->objects, object)
               ? &all->objects.items[all->objects.count - 1]
               : NULL;
}

content_component *content_add_component(content *all, component_type *type, schema *layout) {
    content_component component = {
        .type = type,
        .row = content_new_row(all, layout),
        .object = (uint32_t)all->objects.count - 1,
    };
    if (!component.row.bytes || !ARRAY_PUSH(&all->engine->allocator, &all->components, component)) {
        return NULL;
    }
    all->objects.items[component.object].component_count++;
    return &all->components.items[all->components.count - 1];
}

bool content_keep_recorded(content *all, content_component *component, content_row recorded) {
    if (!recorded.layout) {
        return true;
    }
    component->recorded = content_new_row(all, recorded.layout);
    return component->recorded.bytes &&
           memcpy(component->recorded.bytes, recorded.bytes, recorded.layout->info.size);
}

/* `requirer` is NULL for a type that every object has. */
static bool add_unless_visited(content *all, component_type *type, const schema *requirer) {
    if (!type_visit(&all->engine->types, type)) {
        return true;
    }
    content_component *added = content_add_component(all, type, type->schema);
    if (!added) {
        return false;
    }
    added->id = id_salted(all->objects.items[added->object].id, type);
    if (requirer) {
        preset_apply(all->engine, requirer, type, added->row.bytes);
    }
    return true;
}

bool content_add_requirements(content *all) {
    registry *types = &all->engine->types;
    size_t first = all->objects.items[all->objects.count - 1].first_component;
    types->visit++;
    for (size_t i = first; i < all->components.count; i++) {
        type_visit(types, all->components.items[i].type);
    }
    bool is_good = true;
    for (size_t i = 0; is_good && i < types->required.count; i++) {
        is_good = add_unless_visited(all, types->required.items[i], NULL);
    }
    for (size_t i = first; is_good && i < all->components.count; i++) {
        const component_type *type = all->components.items[i].type;
        for (size_t j = 0; is_good && j < type_requirement_count(type); j++) {
            is_good = add_unless_visited(all, type_requirement(types, type, j), type->schema);
        }
    }
    return is_good;
}

bool content_is_outdated(const content *all) {
    for (size_t i = 0; i < all->components.count; i++) {
        const content_component *component = &all->components.items[i];
        if (component->row.layout != component->type->schema) {
            return true;
        }
    }
    return false;
}

static uint64_t hash_key(uint32_t object, const component_type *type, instar_uuid target) {
    return hash_combine(handle_make(object, type->tag), hash_uuid(target));
}

static bool has_many_components(const content *all, uint32_t object) {
    return all->objects.items[object].component_count > MOST_COMPONENTS_SEARCHED_IN_ORDER;
}

static bool index_add(const content *all, hash_index *index, uint64_t hash, uint32_t position) {
    if (!hash_index_reserve(&all->engine->allocator, index, index->count + 1)) {
        return false;
    }
    hash_index_insert(index, hash, position + 1);
    return true;
}

bool content_index(content *all) {
    const instar_allocator *allocator = &all->engine->allocator;
    hash_index_free(allocator, &all->objects_by_id);
    hash_index_free(allocator, &all->components_by_key);
    bool is_good = hash_index_reserve(allocator, &all->objects_by_id, all->objects.count);
    for (uint32_t i = 0; is_good && i < all->objects.count; i++) {
        instar_uuid id = all->objects.items[i].id;
        is_good = instar_uuid_is_none(id) || index_add(all, &all->objects_by_id, hash_uuid(id), i);
    }
    for (uint32_t i = 0; is_good && i < all->components.count; i++) {
        const content_component *component = &all->components.items[i];
        is_good = !has_many_components(all, component->object) ||
                  index_add(all, &all->components_by_key,
                            hash_key(component->object, component->type, component->target), i);
    }
    return is_good;
}

bool content_index_component_ids(content *all) {
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < all->components.count; i++) {
        instar_uuid id = all->components.items[i].id;
        is_good =
            instar_uuid_is_none(id) || index_add(all, &all->components_by_id, hash_uuid(id), i);
    }
    return is_good;
}

uint32_t content_find_object(const content *all, instar_uuid id) {
    hash_probe probe = hash_index_probe(&all->objects_by_id, hash_uuid(id));
    for (uint32_t found; (found = hash_index_next(&all->objects_by_id, &probe)) != 0;) {
        if (instar_uuid_equal(all->objects.items[found - 1].id, id)) {
            return found - 1;
        }
    }
    return NO_INDEX;
}

uint32_t content_find_component_id(const content *all, instar_uuid id) {
    hash_probe probe = hash_index_probe(&all->components_by_id, hash_uuid(id));
    uint32_t found = 0;
    do {
        found = hash_index_next(&all->components_by_id, &probe);
    } while (found != 0 && !instar_uuid_equal(all->components.items[found - 1].id, id));
    return found - 1;
}

static bool has_key(const content_component *component, uint32_t object, const component_type *type,
                    instar_uuid target) {
    return component->type == type && component->object == object &&
           component->role != ROLE_DROPPED && instar_uuid_equal(component->target, target);
}

uint32_t content_find_component(const content *all, uint32_t object, const component_type *type,
                                instar_uuid target) {
    if (object == NO_INDEX) {
        return NO_INDEX;
    }
    if (has_many_components(all, object)) {
        hash_probe probe =
            hash_index_probe(&all->components_by_key, hash_key(object, type, target));
        for (uint32_t found; (found = hash_index_next(&all->components_by_key, &probe)) != 0;) {
            if (has_key(&all->components.items[found - 1], object, type, target)) {
                return found - 1;
            }
        }
        return NO_INDEX;
    }
    const content_object *owner = &all->objects.items[object];
    for (uint32_t i = 0; i < owner->component_count; i++) {
        if (has_key(content_component_of(all, object, i), object, type, target)) {
            return owner->first_component + i;
        }
    }
    return NO_INDEX;
}

uint32_t *content_parents(const content *all) {
    uint32_t *parents =
        memory_allocate(&all->engine->allocator, all->objects.count * sizeof *parents);
    for (size_t i = 0; parents && i < all->objects.count; i++) {
        parents[i] = content_find_object(all, all->objects.items[i].parent);
    }
    return parents;
}

/* Each climb lists what no earlier one has passed, and turns its list round. */
uint32_t *order_parents_first(const instar_allocator *allocator, uint32_t *parents, size_t count) {
    uint32_t *order = memory_allocate_zeroed(allocator, 2 * count, sizeof *order);
    if (!order) {
        return NULL;
    }
    uint32_t *climbs = order + count;
    for (uint32_t start = 0, end = 0; start < count; start++) {
        uint32_t low = end;
        uint32_t at = start;
        for (; at != NO_INDEX && climbs[at] == 0; at = parents[at]) {
            climbs[at] = start + 1;
            order[end++] = at;
        }
        if (at != NO_INDEX && climbs[at] == start + 1) {
            parents[order[end - 1]] = NO_INDEX;
        }
        for (uint32_t high = end; low + 1 < high; low++, high--) {
            uint32_t first = order[low];
            order[low] = order[high - 1];
            order[high - 1] = first;
        }
    }
    return order;
}
