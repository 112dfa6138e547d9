/* The public functions that make instances, ask about them and change their overrides. */
#include <instar/prefab.h>

#include "core/field.h"
#include "core/hierarchy.h"
#include "core/loans.h"
#include "files/override_list.h"
#include "files/prefab_collapse.h"
#include "files/prefab_spawn.h"
#include "files/prefab_update.h"

#include <instar/component.h>
#include <instar/relationship.h>

enum {
    FEW_BYTES = 1024,
};

/* The rows that a descriptor's values make. Few and small ones need no allocation. */
typedef struct given_rows {
    content rest;
    size_t used;
    _Alignas(INSTAR_MAX_ALIGN) char few[FEW_BYTES];
} given_rows;

static void *take_room(given_rows *rows, size_t size, size_t align) {
    size_t start = align_up(rows->used, align);
    if (size > FEW_BYTES || start > FEW_BYTES - size) {
        return content_allocate(&rows->rest, size, align);
    }
    rows->used = start + size;
    return rows->few + start;
}

static char *row_for(given_rows *rows, const prefab_version *version, component_type *type,
                     component_request *requests, size_t *count) {
    for (size_t i = 0; i < *count; i++) {
        if (requests[i].type == type) {
            return (char *)requests[i].bytes;
        }
    }
    const instar_schema_info *info = &type->schema->info;
    const void *original = prefab_root_row(version, type);
    char *row = take_room(rows, info->size, info->align);
    requests[(*count)++] = (component_request){.type = type, .bytes = row};
    return row ? memcpy(row, original ? original : info->defaults, info->size) : NULL;
}

static bool set_value(instar_engine *engine, const component_type *type,
                      const instar_prefab_value *given, char *row, reason *why) {
    const instar_schema_info *info = &type->schema->info;
    const instar_field_info *field =
        field_find(info, instar_value_string(given->field).as.text, why);
    if (!field) {
        return false;
    }
    return ((!(field->flags & INSTAR_FIELD_READONLY) ||
             refuse(why, INSTAR_ERROR_REFUSED, "the field is read-only")) &&
            field_check_element(field, given->element, why) &&
            field_encode(engine, field, &given->value,
                         row + field_element_offset(field, given->element), why)) ||
           refuse(why, why->code, "%s.%s: %s", info->name, field->name, why->text);
}

static bool make_requests(given_rows *rows, const prefab_version *version,
                          const instar_instance_desc *desc, spawn_desc *spawn, reason *why) {
    instar_engine *engine = rows->rest.engine;
    if (!desc->values || desc->value_count > SIZE_MAX / 2 / sizeof(component_request)) {
        return desc->value_count == 0 || refuse(why, INSTAR_ERROR_ARGUMENT, "`values` is NULL");
    }
    component_request *requests =
        take_room(rows, desc->value_count * sizeof *requests, _Alignof(component_request));
    spawn->requests = requests;
    for (size_t i = 0; i < desc->value_count; i++) {
        component_type *type = registry_lookup(&engine->types, desc->values[i].type);
        if (!type || type_has_flag(type, INSTAR_SCHEMA_INTERNAL)) {
            return refuse(why, INSTAR_ERROR_HANDLE, "value %zu has no component type", i);
        }
        char *row = requests ? row_for(rows, version, type, requests, &spawn->request_count) : NULL;
        if (!row) {
            return refuse_out_of_memory(why);
        }
        if (desc->values[i].field && !set_value(engine, type, &desc->values[i], row, why)) {
            return false;
        }
    }
    for (size_t i = 0; i < spawn->request_count; i++) {
        if (!schema_validate(engine, requests[i].type->schema, requests[i].bytes, why)) {
            return refuse(why, why->code, "%s: %s", type_name(requests[i].type), why->text);
        }
    }
    return true;
}

instar_object instar_prefab_instantiate(instar_engine *engine, const char *name,
                                        const instar_instance_desc *desc) {
    static const instar_instance_desc defaults = {0};
    desc = desc ? desc : &defaults;
    static const char action[] = "instantiate a prefab";
    const prefab *found =
        engine_check_open(engine, action) && ENGINE_CHECK_DESC(engine, desc, action)
            ? prefab_require(engine, name, "instantiate")
            : NULL;
    instar_object root = {0};
    if (!found) {
        return root;
    }
    spawn_desc spawn = {.name = {desc->name, desc->name ? strlen(desc->name) : 0},
                        .scene = desc->scene,
                        .parent = desc->parent};
    given_rows rows;
    rows.rest = (content){.engine = engine};
    rows.used = 0;
    reason why;
    if (make_requests(&rows, found->latest, desc, &spawn, &why)) {
        root = prefab_spawn(engine, found->latest, &spawn);
    } else {
        engine_fail(engine, why.code, "cannot instantiate the prefab \"%s\": %s", name, why.text);
    }
    if (rows.rest.blocks.items) {
        content_free(&rows.rest);
    }
    return root;
}

static uint32_t find_root(instar_engine *engine, instar_object object) {
    return object_resolve(engine, object, "find an object's prefab")
               ? prefab_root_of(engine, handle_index(object.id))
               : NO_INDEX;
}

instar_object instar_prefab_root(instar_engine *engine, instar_object object) {
    uint32_t root = find_root(engine, object);
    return root != NO_INDEX ? object_handle(&engine->objects, root) : (instar_object){0};
}

const char *instar_prefab_name(instar_engine *engine, instar_object object) {
    uint32_t root = find_root(engine, object);
    return root != NO_INDEX ? instar_string_text(engine, prefab_link_of(engine, root)->prefab)
                            : NULL;
}

bool instar_prefab_is_missing(instar_engine *engine, instar_object object) {
    uint32_t root = find_root(engine, object);
    return root != NO_INDEX && prefab_is_stand_in(engine, handle_index(object.id));
}

bool instar_prefab_unpack(instar_engine *engine, instar_object object) {
    static const char action[] = "unpack an instance";
    uint32_t root = instance_resolve(engine, object, action);
    if (root == NO_INDEX || !engine_check_open(engine, action)) {
        return false;
    }
    component_type *type = prefab_link_type(engine);
    instar_object instance = object_handle(&engine->objects, root);
    for (uint32_t index = root; index != NO_INDEX;
         index = hierarchy_next(&engine->objects, index, root)) {
        const prefab_link *link = prefab_link_of(engine, index);
        if (link && link->instance.id == instance.id) {
            storage_remove(engine, type, pool_row_of_owner(&type->pool, index));
        }
    }
    storage_tidy(engine);
    return true;
}

size_t instar_prefab_overrides(instar_engine *engine, instar_object object,
                               instar_override *overrides, size_t capacity) {
    static const char action[] = "list overrides";
    uint32_t root = instance_resolve(engine, object, action);
    if (root == NO_INDEX ||
        (capacity > 0 && !engine_check_pointer(engine, overrides, action, "overrides"))) {
        return 0;
    }
    loans_write_back_all(engine);
    content source = {.engine = engine};
    override_list list = {0};
    bool is_listed =
        content_collapse_subtree(&source, root) && override_list_make(&source, root, &list);
    size_t count = is_listed ? list.count : 0;
    for (size_t i = 0; i < count && i < capacity; i++) {
        overrides[i] = list.items[i].what;
    }
    ARRAY_FREE(&engine->allocator, &list);
    content_free(&source);
    return count;
}

static bool add_mark(instar_engine *engine, uint32_t owner, prefab_mark mark) {
    pool *links = &prefab_link_type(engine)->pool;
    text_buffer marks = {.allocator = &engine->allocator};
    instar_text rest = strings_text(&engine->strings, prefab_link_of(engine, owner)->marks);
    for (prefab_mark other; prefab_mark_next(engine, &rest, &other);) {
        if (other.field != mark.field || !instar_uuid_equal(other.target, mark.target)) {
            prefab_mark_append(&marks, other);
        }
    }
    prefab_mark_append(&marks, mark);
    prefab_link *link = (void *)pool_write(links, pool_row_of_owner(links, owner));
    bool is_stored = prefab_marks_store(engine, &marks, &link->marks);
    text_buffer_free(&marks);
    return is_stored;
}

bool instar_prefab_add_override(instar_engine *engine, instar_component component,
                                const char *field) {
    static const char action[] = "override a field";
    component_place place = component_resolve(engine, component, action);
    if (!place.type || !engine_check_unsealed(engine, action) ||
        instance_resolve(engine, instar_component_object(engine, component), action) == NO_INDEX) {
        return false;
    }
    reason why;
    const instar_field_info *found =
        field_find(&place.type->schema->info, instar_value_string(field).as.text, &why);
    if (!found) {
        return engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
    }
    prefab_mark mark = {.type = place.type, .field = found->name};
    if (type_is_relationship(place.type)) {
        mark.target = instar_edge_target_id(engine, component);
    }
    return add_mark(engine, component_link(place)->owner, mark) ||
           engine_out_of_memory(engine, action);
}

bool instar_prefab_revert(instar_engine *engine, instar_object object,
                          const instar_override *override) {
    static const char action[] = "revert an override";
    uint32_t root = instance_resolve(engine, object, action);
    if (root == NO_INDEX || !engine_check_idle(engine, action) ||
        !prefab_require(engine, instar_prefab_name(engine, object), "revert to")) {
        return false;
    }
    instance_update update;
    override_list list = {0};
    bool is_ready = instance_update_begin(&update, engine, root) &&
                    override_list_make(&update.source, root, &list) &&
                    override_list_choose(engine, &list, root, override, action);
    if (is_ready) {
        override_list_drop(&update.source, &list, true);
        override_list_spare_ids(&update.source, &list, root);
        is_ready = instance_update_prepare(&update, action);
    }
    ARRAY_FREE(&engine->allocator, &list);
    instance_update_end(&update, is_ready);
    return is_ready;
}
