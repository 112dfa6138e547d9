/* Matches an instance's entries with the objects and components of its prefab. */
#include "files/prefab_instance.h"

#include "base/hash.h"

static bool index_children(expansion *run) {
    const content *source = run->source;
    if (!hash_index_reserve(&source->engine->allocator, &run->children_by_parent,
                            source->objects.count + 1)) {
        return false;
    }
    for (uint32_t i = 0; i < source->objects.count; i++) {
        const content_object *child = &source->objects.items[i];
        uint64_t hash = hash_uuid(child->parent);
        hash_probe probe = hash_index_probe(&run->children_by_parent, hash);
        uint32_t found = 0;
        do {
            found = hash_index_next(&run->children_by_parent, &probe);
        } while (found != 0 &&
                 !instar_uuid_equal(source->objects.items[found - 1].parent, child->parent));
        if (found == 0 && child->role != OBJECT_DROPPED) {
            hash_index_insert(&run->children_by_parent, hash, i + 1);
        }
    }
    return true;
}

static bool has_children(const expansion *run, instar_uuid id) {
    hash_probe probe = hash_index_probe(&run->children_by_parent, hash_uuid(id));
    for (uint32_t found; (found = hash_index_next(&run->children_by_parent, &probe)) != 0;) {
        if (instar_uuid_equal(run->source->objects.items[found - 1].parent, id)) {
            return true;
        }
    }
    return false;
}

static bool attach_entry(expanding_instance *work, uint32_t part, uint32_t position) {
    const content_object *entry = instance_entry(work, position);
    instance_part *attached = &work->parts[part];
    attached->entry = position;
    attached->id = instar_uuid_is_none(entry->id) ? attached->id : entry->id;
    attached->is_absent = entry->role == OBJECT_REMOVED_PART;
    attached->is_used = content_allocate(&work->scratch, entry->component_count, 1);
    return attached->is_used != NULL;
}

static bool match_entry(expanding_instance *work, uint32_t position) {
    const content_object *entry = instance_entry(work, position);
    uint32_t part = content_find_object(&work->base->objects, entry->part);
    if (entry->role == OBJECT_DROPPED) {
        return true;
    }
    if (part != NO_INDEX && part != work->base->root) {
        return attach_entry(work, part, position);
    }
    if (instar_uuid_is_none(entry->id)) {
        return true;
    }
    if (work->run->children_by_parent.capacity == 0 && !index_children(work->run)) {
        return false;
    }
    bool has_own_component = false;
    for (uint32_t i = 0; i < entry->component_count; i++) {
        has_own_component |=
            content_component_of(work->run->source, position, i)->role == ROLE_WHOLE;
    }
    if (!has_own_component && !has_children(work->run, entry->id)) {
        return true;
    }
    work->parts[work->count] = (instance_part){.part = entry->part};
    work->parents[work->count] = work->base->root;
    return attach_entry(work, work->count++, position);
}

static bool match_entries(expanding_instance *work) {
    const content *base = &work->base->objects;
    const content_object *root = instance_entry(work, work->entry);
    size_t most = base->objects.count;
    for (uint32_t at = root->next_part; at != 0; at = instance_entry(work, at)->next_part) {
        most++;
    }
    work->parts = content_allocate(&work->scratch, most * sizeof *work->parts, sizeof(void *));
    work->parents = content_allocate(&work->scratch, most * sizeof(uint32_t), sizeof(uint32_t));
    if (!work->parts || !work->parents) {
        return false;
    }
    work->count = (uint32_t)base->objects.count;
    for (uint32_t i = 0; i < work->count; i++) {
        instar_uuid part = base->objects.items[i].id;
        work->parts[i] = (instance_part){NO_INDEX, id_of_part(root->id, part), part, false, NULL};
        work->parents[i] = work->base->parents[i];
    }
    bool is_good = attach_entry(work, work->base->root, work->entry);
    for (uint32_t at = root->next_part; is_good && at != 0;
         at = instance_entry(work, at)->next_part) {
        is_good = match_entry(work, at);
    }
    return is_good;
}

static uint32_t find_part(const expanding_instance *work, const hash_index *by_id, instar_uuid id) {
    hash_probe probe = hash_index_probe(by_id, hash_uuid(id));
    for (uint32_t found; (found = hash_index_next(by_id, &probe)) != 0;) {
        if (instar_uuid_equal(work->parts[found - 1].id, id)) {
            return found - 1;
        }
    }
    return NO_INDEX;
}

static bool override_parents(expanding_instance *work) {
    const instar_allocator *allocator = &work->scratch.engine->allocator;
    hash_index by_id = {0};
    if (!hash_index_reserve(allocator, &by_id, work->count)) {
        return false;
    }
    for (uint32_t i = 0; i < work->count; i++) {
        hash_index_insert(&by_id, hash_uuid(work->parts[i].id), i + 1);
    }
    for (uint32_t i = 0; i < work->count; i++) {
        const content_object *entry = instance_entry(work, work->parts[i].entry);
        bool is_moved = entry && i != work->base->root && entry->parent_cause != OVERRIDE_NONE;
        uint32_t parent = is_moved ? find_part(work, &by_id, entry->parent) : NO_INDEX;
        work->parents[i] = parent != NO_INDEX ? parent : work->parents[i];
    }
    hash_index_free(allocator, &by_id);
    return true;
}

/* A part goes with its parent, unless the instance has something to say of it: then it moves up.
 * Where the prefab has since been rearranged so that a moved part would close a cycle, one hangs
 * from the root. */
static bool settle_hierarchy(expanding_instance *work) {
    const instar_allocator *allocator = &work->scratch.engine->allocator;
    uint32_t *order =
        override_parents(work) ? order_parents_first(allocator, work->parents, work->count) : NULL;
    for (uint32_t i = 0; order && i < work->count; i++) {
        uint32_t part = order[i];
        uint32_t parent = work->parents[part];
        if (parent == NO_INDEX) {
            work->parents[part] = part != work->base->root ? work->base->root : NO_INDEX;
        } else if (work->parts[parent].is_absent) {
            work->parts[part].is_absent |= work->parts[part].entry == NO_INDEX;
            work->parents[part] = work->parents[parent];
        }
    }
    memory_free(allocator, order);
    return order != NULL;
}

/* An exclusive edge that the instance adds takes the place of the prefab's, whatever its target. */
static bool is_replaced(const expanding_instance *work, uint32_t entry,
                        const component_type *type) {
    bool is_exclusive = entry != NO_INDEX && type_has_flag(type, INSTAR_SCHEMA_EXCLUSIVE);
    for (uint32_t i = 0; is_exclusive && i < instance_entry(work, entry)->component_count; i++) {
        const content_component *other = content_component_of(work->run->source, entry, i);
        if (other->type == type && other->role == ROLE_WHOLE) {
            return true;
        }
    }
    return false;
}

static void match_component(expanding_instance *work, uint32_t position) {
    const content *source = work->run->source;
    const content_component *original = &work->base->objects.components.items[position];
    const instance_part *part = &work->parts[original->object];
    mapped_id *mapped = &work->map.components[position];
    mapped_id target = id_map_find(&work->map, original->target);
    uint32_t match = content_find_component(source, part->entry, original->type, target.id);
    const content_component *given = match != NO_INDEX ? &source->components.items[match] : NULL;
    given = given && (target.is_absent || instance_passes_over(work, given)) ? NULL : given;
    work->matches[position] = given ? match : NO_INDEX;
    mapped->is_absent |=
        target.is_absent ||
        (given ? given->role == ROLE_REMOVED : is_replaced(work, part->entry, original->type));
    if (given) {
        part->is_used[match - instance_entry(work, part->entry)->first_component] = true;
        mapped->id = instar_uuid_is_none(given->id) ? mapped->id : given->id;
    }
}

/* An edge whose target has left the instance is saved as an added one, with the id that it had. It
 * takes the place of the prefab's, even if that has another target by now. */
static void replace_edges_by_id(expanding_instance *work, uint32_t position) {
    const instance_part *part = &work->parts[position];
    const content_object *entry = instance_entry(work, part->entry);
    for (uint32_t i = 0; entry && i < entry->component_count; i++) {
        const content_component *added = content_component_of(work->run->source, part->entry, i);
        uint32_t original =
            added->role == ROLE_WHOLE && !part->is_used[i] && type_is_relationship(added->type)
                ? content_find_component_id(work->map.space,
                                            id_moved(added->id, part->id, part->part))
                : NO_INDEX;
        if (original != NO_INDEX) {
            work->map.components[original].is_absent = true;
        }
    }
}

bool instance_match(expanding_instance *work) {
    const content *base = &work->base->objects;
    work->matches = content_allocate(&work->scratch, base->components.count * sizeof(uint32_t),
                                     sizeof(uint32_t));
    bool has_part_entries = instance_entry(work, work->entry)->next_part != 0;
    if (!work->matches || !id_map_start(&work->map, base) || !match_entries(work) ||
        (has_part_entries && !settle_hierarchy(work))) {
        return false;
    }
    for (size_t i = 0; i < base->objects.count; i++) {
        work->map.objects[i] = (mapped_id){work->parts[i].id, work->parts[i].is_absent};
    }
    id_map_derive_components(&work->map);
    for (uint32_t i = 0; i < base->components.count; i++) {
        match_component(work, i);
    }
    for (uint32_t i = 0; i < base->objects.count; i++) {
        replace_edges_by_id(work, i);
    }
    return true;
}

/* On a stand-in, one that requires some of the prefab's waits for them: their defaults would be
 * saved as added too, and would hide the prefab's values when it returns. */
static bool brings_its_requirements(const expanding_instance *work, uint32_t entry,
                                    component_type *type) {
    registry *types = &work->scratch.engine->types;
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        component_type *required = type_requirement(types, type, i);
        uint32_t found =
            content_find_component(work->run->source, entry, required, (instar_uuid){{0}});
        if (type_visit(types, required) && !type_has_flag(required, INSTAR_SCHEMA_REQUIRED) &&
            (found == NO_INDEX || work->run->source->components.items[found].role != ROLE_WHOLE ||
             !brings_its_requirements(work, entry, required))) {
            return false;
        }
    }
    return true;
}

bool instance_adds(const expanding_instance *work, uint32_t part, uint32_t position) {
    uint32_t entry = work->parts[part].entry;
    const content_component *component = content_component_of(work->run->source, entry, position);
    work->scratch.engine->types.visit++;
    return component->role == ROLE_WHOLE && !work->parts[part].is_used[position] &&
           !instance_passes_over(work, component) &&
           (!instance_is_stand_in(work, part) ||
            brings_its_requirements(work, entry, component->type));
}
