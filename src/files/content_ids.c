#include "files/content_ids.h"

#include "base/hash.h"
#include "core/hierarchy.h"
#include "core/ids.h"
#include "files/prefab_link.h"

typedef struct keyed_id {
    uint64_t key;
    instar_uuid id;
} keyed_id;

/* A zeroed one is empty. */
typedef struct id_table {
    ARRAY(keyed_id) entries;
    hash_index by_key;
} id_table;

static keyed_id *table_find(const id_table *table, uint64_t key) {
    if (table->entries.count == 0) {
        return NULL;
    }
    hash_probe probe = hash_index_probe(&table->by_key, key);
    for (uint32_t found; (found = hash_index_next(&table->by_key, &probe)) != 0;) {
        if (table->entries.items[found - 1].key == key) {
            return &table->entries.items[found - 1];
        }
    }
    return NULL;
}

static keyed_id *table_add(const instar_allocator *allocator, id_table *table, keyed_id entry) {
    if (!hash_index_reserve(allocator, &table->by_key, table->entries.count + 1) ||
        !ARRAY_PUSH(allocator, &table->entries, entry)) {
        return NULL;
    }
    hash_index_insert(&table->by_key, entry.key, (uint32_t)table->entries.count);
    return &table->entries.items[table->entries.count - 1];
}

static void table_free(const instar_allocator *allocator, id_table *table) {
    ARRAY_FREE(allocator, &table->entries);
    hash_index_free(allocator, &table->by_key);
}

/* Each namesake's id follows from that of the one before, which `latest` keeps. */
static bool name_next(const instar_engine *engine, id_table *latest, instar_uuid parent,
                      instar_string name, instar_uuid *id) {
    instar_text text = strings_text(&engine->strings, name);
    uint64_t key = hash_bytes(text.data, text.length, hash_uuid(parent));
    keyed_id *entry = table_find(latest, key);
    entry = entry ? entry : table_add(&engine->allocator, latest, (keyed_id){.key = key});
    if (entry) {
        *id = entry->id = id_source_next(&(id_source){hash_combine(key, hash_uuid(entry->id)), 0});
    }
    return entry != NULL;
}

static bool lacks_id(const content_object *object) {
    return instar_uuid_is_none(object->id) &&
           (object->role == OBJECT_PLAIN || object->role == OBJECT_INSTANCE);
}

static bool name_object(const content *all, id_table *latest, const content_object *object,
                        instar_uuid *id) {
    return name_next(all->engine, latest, object->parent,
                     object->role == OBJECT_INSTANCE ? object->prefab : object->name, id);
}

static bool finish(content *all) {
    for (size_t i = 0; i < all->components.count; i++) {
        content_component *component = &all->components.items[i];
        const content_object *owner = &all->objects.items[component->object];
        if (owner->role == OBJECT_PLAIN && !lacks_id(owner) && instar_uuid_is_none(component->id) &&
            !type_is_relationship(component->type)) {
            component->id = id_salted(owner->id, component->type);
        }
    }
    return content_index(all);
}

/* The commit stirs these ids into the engine's source, so the next load draws others. */
bool content_ids_for_load(content *all) {
    id_source source = all->engine->objects.id_source;
    id_source_stir(&source, PREFAB_LINK_TYPE, sizeof PREFAB_LINK_TYPE);
    for (size_t i = 0; i < all->objects.count; i++) {
        id_source_stir(&source, &all->objects.items[i].id, sizeof(instar_uuid));
    }
    for (size_t i = 0; i < all->objects.count; i++) {
        content_object *object = &all->objects.items[i];
        if (object->role == OBJECT_INSTANCE && lacks_id(object)) {
            object->id = id_source_next(&source);
        }
    }
    return finish(all);
}

bool content_ids_by_name(content *all) {
    id_table latest = {0};
    bool is_good = true;
    for (size_t i = 0; is_good && i < all->objects.count; i++) {
        content_object *object = &all->objects.items[i];
        is_good = !lacks_id(object) || name_object(all, &latest, object, &object->id);
    }
    table_free(&all->engine->allocator, &latest);
    return is_good && finish(all);
}

static bool name_live_object(const content *old, id_table *latest, id_table *live, uint32_t index) {
    const instar_engine *engine = old->engine;
    const object_record *record = object_at(&engine->objects, index);
    const instar_uuid *ids = engine->objects.ids.items;
    bool is_root = prefab_is_root(engine, index);
    if (content_find_object(old, ids[index]) != NO_INDEX ||
        (!is_root && prefab_link_of(engine, index))) {
        return true;
    }
    instar_uuid id;
    return name_next(engine, latest,
                     record->parent != NO_INDEX ? ids[record->parent] : (instar_uuid){{0}},
                     is_root ? prefab_link_of(engine, index)->prefab : record->name, &id) &&
           table_add(&engine->allocator, live, (keyed_id){hash_uuid(id), ids[index]});
}

static bool name_live_objects(const content *old, uint32_t scene, id_table *live) {
    const object_table *objects = &old->engine->objects;
    id_table latest = {0};
    bool is_good = true;
    for (uint32_t index = objects->scenes.items[scene].first_root; is_good && index != NO_INDEX;
         index = hierarchy_next(objects, index, NO_INDEX)) {
        is_good = name_live_object(old, &latest, live, index);
    }
    table_free(&old->engine->allocator, &latest);
    return is_good;
}

/* Gives the ids that `known` has, and to the others fresh ones. `given`, if any, learns them. */
static bool give_known_ids(content *all, const id_table *known, id_source *fresh, id_table *given) {
    const instar_allocator *allocator = &all->engine->allocator;
    id_table latest = {0};
    bool is_good = true;
    for (size_t i = 0; is_good && i < all->objects.count; i++) {
        content_object *object = &all->objects.items[i];
        instar_uuid name = {{0}};
        if (lacks_id(object) && (is_good = name_object(all, &latest, object, &name))) {
            const keyed_id *match = table_find(known, hash_uuid(name));
            object->id = match ? match->id : id_source_next(fresh);
            is_good =
                !given || table_add(allocator, given, (keyed_id){hash_uuid(name), object->id});
        }
    }
    table_free(allocator, &latest);
    return is_good && finish(all);
}

bool content_ids_from_scene(content *old, content *new, uint32_t scene) {
    const instar_allocator *allocator = &old->engine->allocator;
    bool has_any = false;
    for (size_t i = 0; i < old->objects.count; i++) {
        has_any |= lacks_id(&old->objects.items[i]);
    }
    id_source fresh = old->engine->objects.id_source;
    id_source_stir(&fresh, &scene, sizeof scene);
    id_table live = {0};
    id_table given = {0};
    bool is_good = (!has_any || (content_index(old) && name_live_objects(old, scene, &live))) &&
                   give_known_ids(old, &live, &fresh, &given) &&
                   give_known_ids(new, &given, &fresh, NULL);
    table_free(allocator, &live);
    table_free(allocator, &given);
    return is_good;
}
