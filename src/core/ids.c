#include "core/ids.h"

#include "base/hash.h"

#include <instar/component.h>
#include <instar/object.h>

#include <string.h>

static bool salt_is_taken(const registry *types, instar_uuid salt) {
    for (size_t i = 0; i < types->by_tag.count; i++) {
        if (instar_uuid_equal(types->by_tag.items[i]->id_salt, salt)) {
            return true;
        }
    }
    return false;
}

/* A renamed type keeps its salt, so a new type under its old name has to draw another. */
instar_uuid id_salt_for(const registry *types, const char *name) {
    id_source source = {.key = hash_bytes(name, strlen(name), 0)};
    instar_uuid salt;
    do {
        salt = id_source_next(&source);
        /* Leave the object's version and variant bits as they are. */
        salt.bytes[6] &= 0x0F;
        salt.bytes[8] &= 0x3F;
    } while (salt_is_taken(types, salt));
    return salt;
}

instar_uuid id_salted(instar_uuid id, const component_type *type) {
    for (size_t i = 0; i < sizeof id.bytes; i++) {
        id.bytes[i] ^= type->id_salt.bytes[i];
    }
    return id;
}

/* A file may have given the first choice to another edge. */
void id_give_to_edge(const instar_engine *engine, component_type *type, uint32_t slot) {
    id_source source = {0};
    id_source_stir(&source, &type->id_salt, sizeof type->id_salt);
    for (edge_end end = 0; end < EDGE_END_COUNT; end++) {
        uint32_t object = edge_at(&type->pool.edges, slot, end)->object;
        id_source_stir(&source, &engine->objects.ids.items[object], sizeof(instar_uuid));
    }
    instar_uuid id;
    do {
        id = id_source_next(&source);
    } while (pool_slot_with_own_id(&type->pool, id) != NO_INDEX);
    pool_set_own_id(&type->pool, slot, id);
}

instar_uuid component_id_at(const instar_engine *engine, component_place place) {
    const row_link *link = component_link(place);
    const instar_uuid *own_id = pool_own_id(&place.type->pool, link->slot);
    return own_id ? *own_id : id_salted(engine->objects.ids.items[link->owner], place.type);
}

instar_uuid instar_component_id(instar_engine *engine, instar_component component) {
    component_place place = component_resolve(engine, component, "read a component's id");
    return place.type ? component_id_at(engine, place) : (instar_uuid){{0}};
}

static uint32_t row_with_id(instar_engine *engine, const component_type *type, instar_uuid id) {
    const pool *components = &type->pool;
    uint32_t slot = pool_slot_with_own_id(components, id);
    if (slot != NO_INDEX) {
        return components->slots.items[slot].row;
    }
    uint32_t owner =
        object_table_find(&engine->allocator, &engine->objects, id_salted(id, type), TAG_OBJECT);
    uint32_t row = owner != NO_INDEX ? pool_row_of_owner(components, owner) : NO_INDEX;
    bool has_other_id =
        row != NO_INDEX && pool_own_id(components, components->links.items[row].slot);
    return has_other_id ? NO_INDEX : row;
}

instar_component instar_component_from_id(instar_engine *engine, instar_uuid id) {
    for (size_t i = 0; engine && i < engine->types.by_name.count; i++) {
        const component_type *type = engine->types.by_name.items[i];
        uint32_t row = type->pool.live_count > 0 ? row_with_id(engine, type, id) : NO_INDEX;
        if (row != NO_INDEX) {
            return pool_handle_at(&type->pool, row);
        }
    }
    return (instar_component){0};
}

instar_uuid instar_object_id(instar_engine *engine, instar_object object) {
    if (!object_resolve(engine, object, "read an object's id")) {
        return (instar_uuid){{0}};
    }
    return engine->objects.ids.items[handle_index(object.id)];
}

instar_object instar_object_from_id(instar_engine *engine, instar_uuid id) {
    if (!engine) {
        return (instar_object){0};
    }
    uint32_t index = object_table_find(&engine->allocator, &engine->objects, id, TAG_OBJECT);
    return object_handle(&engine->objects, index);
}
