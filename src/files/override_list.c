#include "files/override_list.h"

#include "core/hierarchy.h"
#include "files/content_copy.h"

#include <instar/builtin.h>
#include <instar/object.h>

typedef struct listing {
    const content *source;
    override_list *list;
    instar_uuid root_id;
    const prefab_version *base;
    bool is_good;
} listing;

uint32_t instance_resolve(instar_engine *engine, instar_object object, const char *action) {
    if (!object_resolve(engine, object, action)) {
        return NO_INDEX;
    }
    uint32_t root = prefab_root_of(engine, handle_index(object.id));
    if (root == NO_INDEX) {
        engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: \"%s\" is no part of an instance",
                    action, object_label(engine, handle_index(object.id)));
    }
    return root;
}

static void add(listing *work, listed_override item) {
    work->is_good = work->is_good && ARRAY_PUSH(&work->source->engine->allocator, work->list, item);
}

static void list_component(listing *work, listed_override item) {
    const content_component *component = &work->source->components.items[item.component];
    item.what.type = component->type->handle;
    item.what.id = component->target;
    if (component->role != ROLE_OVERRIDE) {
        item.what.kind = component->role == ROLE_WHOLE ? INSTAR_OVERRIDE_ADDED_COMPONENT
                                                       : INSTAR_OVERRIDE_REMOVED_COMPONENT;
        add(work, item);
        return;
    }
    const instar_schema_info *info = &component->row.layout->info;
    item.what.kind = INSTAR_OVERRIDE_FIELD;
    for (item.extent = 0; item.extent < info->field_count; item.extent++) {
        item.what.field = info->fields[item.extent].name;
        if (component->causes[item.extent] != OVERRIDE_NONE) {
            add(work, item);
        }
    }
}

static instar_object live_part(const listing *work, instar_uuid part, instar_uuid own_id) {
    return instar_object_from_id(work->source->engine, instar_uuid_is_none(own_id)
                                                           ? id_of_part(work->root_id, part)
                                                           : own_id);
}

static instar_object parent_of_removed(const listing *work, uint32_t first, instar_uuid part) {
    const prefab_version *base = work->base;
    uint32_t parent = base->parents[content_find_object(&base->objects, part)];
    instar_uuid wanted = base->objects.objects.items[parent].id;
    instar_uuid own_id = parent == base->root ? work->root_id : (instar_uuid){{0}};
    for (uint32_t at = work->source->objects.items[first].next_part;
         parent != base->root && at != 0; at = work->source->objects.items[at].next_part) {
        const content_object *entry = &work->source->objects.items[at];
        own_id = instar_uuid_equal(entry->part, wanted) ? entry->id : own_id;
    }
    instar_engine *engine = work->source->engine;
    instar_object root = instar_object_from_id(engine, work->root_id);
    instar_object found = live_part(work, wanted, own_id);
    return found.id != 0 && prefab_root_of(engine, handle_index(found.id)) == handle_index(root.id)
               ? found
               : root;
}

static void list_entry(listing *work, uint32_t first, uint32_t position) {
    const content_object *entry = &work->source->objects.items[position];
    listed_override item = {.object = position};
    if (entry->role == OBJECT_REMOVED_PART) {
        item.what = (instar_override){.kind = INSTAR_OVERRIDE_REMOVED_OBJECT,
                                      .object = parent_of_removed(work, first, entry->part),
                                      .id = entry->part};
        add(work, item);
        return;
    }
    item.what.object = live_part(work, entry->part, entry->id);
    const uint8_t causes[] = {entry->name_cause, entry->active_cause, entry->parent_cause};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        item.what.kind = (instar_override_kind)(INSTAR_OVERRIDE_NAME + i);
        if (causes[i] != OVERRIDE_NONE) {
            add(work, item);
        }
    }
    for (uint32_t i = 0; i < entry->component_count; i++) {
        item.component = entry->first_component + i;
        if (!work->source->components.items[item.component].is_unused) {
            list_component(work, item);
        }
    }
}

/* The instance's entries are followed by its other descendants, depth first. */
static void list_added_objects(listing *work, uint32_t root, uint32_t position, size_t end) {
    instar_engine *engine = work->source->engine;
    size_t first_item = work->list->count;
    for (; work->is_good && position < end; position++) {
        const content_object *object = &work->source->objects.items[position];
        instar_object live = instar_object_from_id(engine, object->id);
        if ((object->role == OBJECT_PLAIN || object->role == OBJECT_INSTANCE) &&
            prefab_root_of(engine, object_lookup(&engine->objects, live)->parent) == root) {
            add(work, (listed_override){
                          .what = {.kind = INSTAR_OVERRIDE_ADDED_OBJECT, .object = live},
                          .object = position,
                      });
        }
        if (work->list->count > first_item) {
            work->list->items[work->list->count - 1].extent = position + 1;
        }
    }
}

/* Where the subtree of the instance at `first` ends: at the first object that is not below it. */
static size_t find_end(const content *source, uint32_t first, uint32_t root) {
    const object_table *objects = &source->engine->objects;
    uint32_t last = first;
    for (uint32_t index = root; index != NO_INDEX; index = hierarchy_next(objects, index, root)) {
        uint32_t position = content_find_object(source, objects->ids.items[index]);
        last = position != NO_INDEX && position > last ? position : last;
    }
    while (source->objects.items[last].next_part != 0) {
        last = source->objects.items[last].next_part;
    }
    return (size_t)last + 1;
}

bool override_list_make(const content *source, uint32_t root, override_list *list) {
    instar_engine *engine = source->engine;
    listing work = {source, list, engine->objects.ids.items[root], NULL, true};
    uint32_t first = content_find_object(source, work.root_id);
    const content_object *entry = &source->objects.items[first];
    work.base =
        prefab_version_for(engine, instar_string_text(engine, entry->prefab), entry->version);
    if (!work.base) {
        return false;
    }
    uint32_t last = first;
    list_entry(&work, first, first);
    while (source->objects.items[last].next_part != 0) {
        last = source->objects.items[last].next_part;
        if (!source->objects.items[last].is_unused) {
            list_entry(&work, first, last);
        }
    }
    list_added_objects(&work, root, last + 1, find_end(source, first, root));
    return work.is_good || engine_out_of_memory(engine, "list overrides");
}

static bool says_where_it_stands(const instar_engine *engine, const instar_override *item,
                                 uint32_t root) {
    bool is_transform = item->type.id != 0 &&
                        item->type.id == instar_engine_component_type(engine, INSTAR_TRANSFORM).id;
    return handle_index(item->object.id) == root &&
           (item->kind == INSTAR_OVERRIDE_NAME ||
            (is_transform && item->kind != INSTAR_OVERRIDE_REMOVED_COMPONENT));
}

static bool is_same(const instar_override *item, const instar_override *wanted) {
    return item->kind == wanted->kind && item->object.id == wanted->object.id &&
           item->type.id == wanted->type.id && instar_uuid_equal(item->id, wanted->id) &&
           (!item->field || !wanted->field || strcmp(item->field, wanted->field) == 0);
}

bool override_list_choose(instar_engine *engine, override_list *list, uint32_t root,
                          const instar_override *wanted, const char *action) {
    bool has_any = false;
    for (size_t i = 0; i < list->count; i++) {
        listed_override *item = &list->items[i];
        item->is_chosen = wanted ? is_same(&item->what, wanted)
                                 : !says_where_it_stands(engine, &item->what, root);
        has_any |= item->is_chosen;
    }
    return has_any || !wanted ||
           engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: \"%s\" has no such override",
                       action, object_label(engine, root));
}

static void drop(content *source, const listed_override *item) {
    content_object *object = &source->objects.items[item->object];
    switch (item->what.kind) {
    case INSTAR_OVERRIDE_FIELD:
        source->components.items[item->component].causes[item->extent] = OVERRIDE_NONE;
        break;
    case INSTAR_OVERRIDE_NAME:
        object->name_cause = OVERRIDE_NONE;
        break;
    case INSTAR_OVERRIDE_ACTIVE:
        object->active_cause = OVERRIDE_NONE;
        break;
    case INSTAR_OVERRIDE_PARENT:
        object->parent_cause = OVERRIDE_NONE;
        break;
    case INSTAR_OVERRIDE_ADDED_COMPONENT:
    case INSTAR_OVERRIDE_REMOVED_COMPONENT:
        source->components.items[item->component].role = ROLE_DROPPED;
        break;
    case INSTAR_OVERRIDE_ADDED_OBJECT:
        for (uint32_t i = item->object; i < item->extent; i++) {
            source->objects.items[i].role = OBJECT_DROPPED;
        }
        break;
    case INSTAR_OVERRIDE_REMOVED_OBJECT:
        object->role = OBJECT_DROPPED;
        break;
    }
}

void override_list_drop(content *source, const override_list *list, bool drops_chosen) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].is_chosen == drops_chosen) {
            drop(source, &list->items[i]);
        }
    }
}

void override_list_spare_ids(content *source, const override_list *list, uint32_t root) {
    instar_engine *engine = source->engine;
    for (size_t i = 0; i < list->count; i++) {
        content_object *entry = &source->objects.items[list->items[i].object];
        if (list->items[i].what.kind != INSTAR_OVERRIDE_REMOVED_OBJECT ||
            entry->role != OBJECT_DROPPED) {
            continue;
        }
        instar_uuid id = id_of_part(engine->objects.ids.items[root], entry->part);
        uint32_t holder = content_find_object(source, id);
        bool is_freed = holder != NO_INDEX && source->objects.items[holder].role == OBJECT_DROPPED;
        while (!is_freed && instar_object_from_id(engine, id).id != 0) {
            entry->role = OBJECT_PART;
            entry->id = id = id_of_part(id, entry->part);
        }
    }
}
