#include "files/prefab_collapse.h"

#include "files/content_copy.h"
#include "files/prefab_overrides.h"

typedef struct tree_node {
    uint32_t first_child, next_sibling;
    bool is_part;
} tree_node;

typedef struct collapsing {
    const content *flat;
    content *source;
    tree_node *nodes; /* the last one has the roots for children */
    uint32_t *waiting, *queue;
    size_t waiting_count;
} collapsing;

static bool build_tree(collapsing *work) {
    const content *flat = work->flat;
    const instar_allocator *allocator = &flat->engine->allocator;
    uint32_t count = (uint32_t)flat->objects.count;
    work->nodes = memory_allocate(allocator, ((size_t)count + 1) * sizeof *work->nodes);
    work->waiting = memory_allocate(allocator, 2 * (size_t)count * sizeof *work->waiting);
    if (!work->nodes || !work->waiting) {
        return false;
    }
    work->queue = work->waiting + count;
    for (uint32_t i = 0; i <= count; i++) {
        work->nodes[i] = (tree_node){NO_INDEX, NO_INDEX, false};
    }
    for (uint32_t i = count; i-- > 0;) {
        uint32_t parent = content_find_object(flat, flat->objects.items[i].parent);
        tree_node *above = &work->nodes[parent != NO_INDEX ? parent : count];
        work->nodes[i].next_sibling = above->first_child;
        above->first_child = i;
    }
    return true;
}

static void wait_for_children(collapsing *work, uint32_t object) {
    for (uint32_t child = work->nodes[object].first_child; child != NO_INDEX;
         child = work->nodes[child].next_sibling) {
        if (!work->nodes[child].is_part) {
            work->waiting[work->waiting_count++] = child;
        }
    }
}

/* The last one to wait is taken first. */
static void reverse_waiting(const collapsing *work, size_t low) {
    for (size_t high = work->waiting_count; low + 1 < high; low++, high--) {
        uint32_t first = work->waiting[low];
        work->waiting[low] = work->waiting[high - 1];
        work->waiting[high - 1] = first;
    }
}

static bool links_to(const content *flat, const prefab_link *link, uint32_t root) {
    return link && instar_uuid_equal(content_reference(flat, &link->instance),
                                     flat->objects.items[root].id);
}

/* Its position among the parts, which for a new stand-in is their count. A copy of a part carries
 * the same link, and is no part. */
static uint32_t place_for(const found_instance *found, uint32_t root, uint32_t object) {
    const prefab_link *link = prefab_link_in(found->flat, object);
    if (!links_to(found->flat, link, root)) {
        return NO_INDEX;
    }
    const content *base = &found->base->objects;
    uint32_t part = content_find_object(base, link->part);
    if (part != NO_INDEX) {
        return found->parts.items[part].object == NO_INDEX ? part : NO_INDEX;
    }
    for (part = (uint32_t)base->objects.count; part < found->parts.count; part++) {
        const prefab_link *other = prefab_link_in(found->flat, found->parts.items[part].object);
        if (instar_uuid_equal(other->part, link->part)) {
            return NO_INDEX;
        }
    }
    return part;
}

static bool find_parts(collapsing *work, found_instance *found, uint32_t root) {
    const instar_allocator *allocator = &work->flat->engine->allocator;
    size_t own_count = found->base->objects.objects.count;
    if (own_count == 0 || !ARRAY_EXTEND(allocator, &found->parts, own_count)) {
        return false;
    }
    for (size_t i = 0; i < own_count; i++) {
        found->parts.items[i].object = i == found->base->root ? root : NO_INDEX;
    }
    work->queue[0] = found->base->root;
    for (size_t next = 0, end = 1; next < end; next++) {
        uint32_t above = work->queue[next];
        for (uint32_t child = work->nodes[found->parts.items[above].object].first_child;
             child != NO_INDEX; child = work->nodes[child].next_sibling) {
            uint32_t part = place_for(found, root, child);
            found->parts.items[above].is_parent |=
                part >= own_count || found->base->parents[part] != above;
            if (part == NO_INDEX) {
                continue;
            }
            if (!ARRAY_EXTEND(allocator, &found->parts, (size_t)part + 1)) {
                return false;
            }
            found->parts.items[part].object = child;
            work->nodes[child].is_part = true;
            work->queue[end++] = part;
        }
    }
    return true;
}

static bool add_instance(collapsing *work, uint32_t root, const prefab_link *link) {
    instar_engine *engine = work->flat->engine;
    found_instance found = {
        .flat = work->flat,
        .base = prefab_version_for(engine, instar_string_text(engine, link->prefab), link->version),
    };
    bool is_good =
        found.base &&
        (find_parts(work, &found, root) || engine_out_of_memory(engine, "find overrides")) &&
        overrides_find(&found, work->source);
    for (size_t i = 0; is_good && i < found.parts.count; i++) {
        if (found.parts.items[i].object != NO_INDEX) {
            wait_for_children(work, found.parts.items[i].object);
        }
    }
    ARRAY_FREE(&engine->allocator, &found.parts);
    return is_good;
}

/* A link that it may have leads nowhere. */
static bool add_plain(collapsing *work, uint32_t object) {
    const content *flat = work->flat;
    bool is_good = content_add_object(work->source, flat->objects.items[object]) != NULL;
    for (uint32_t i = 0; is_good && i < flat->objects.items[object].component_count; i++) {
        const content_component *component = content_component_of(flat, object, i);
        is_good = component->type == prefab_link_type(flat->engine) ||
                  content_copy_component(work->source, flat, component, NULL);
    }
    wait_for_children(work, object);
    return is_good || engine_out_of_memory(flat->engine, "find overrides");
}

bool content_collapse(const content *flat, content *source) {
    instar_engine *engine = flat->engine;
    collapsing work = {.flat = flat, .source = source};
    bool is_good = build_tree(&work);
    if (is_good) {
        wait_for_children(&work, (uint32_t)flat->objects.count);
        reverse_waiting(&work, 0);
    } else {
        engine_out_of_memory(engine, "find overrides");
    }
    while (is_good && work.waiting_count > 0) {
        size_t below = --work.waiting_count;
        uint32_t object = work.waiting[below];
        const prefab_link *link = prefab_link_in(flat, object);
        is_good = links_to(flat, link, object) ? add_instance(&work, object, link)
                                               : add_plain(&work, object);
        reverse_waiting(&work, below);
    }
    memory_free(&engine->allocator, work.nodes);
    memory_free(&engine->allocator, work.waiting);
    return is_good && (content_index(source) || engine_out_of_memory(engine, "find overrides"));
}

bool content_collapse_subtree(content *source, uint32_t root) {
    content flat = {.engine = source->engine};
    bool is_good = content_add_subtree(&flat, root) && content_index(&flat)
                       ? content_collapse(&flat, source)
                       : engine_out_of_memory(source->engine, "find overrides");
    content_free(&flat);
    return is_good;
}

uint32_t subtree_walk_next(const object_table *objects, uint32_t index, bool is_collapsed) {
    uint32_t next = is_collapsed ? NO_INDEX : object_at(objects, index)->first_child;
    for (; next == NO_INDEX && index != NO_INDEX; index = object_at(objects, index)->parent) {
        next = object_at(objects, index)->next_sibling;
    }
    return next;
}
