/* Filling a draft. */
#include "core/scene_draft_parts.h"

#include "core/any.h"
#include "core/field.h"
#include "core/ids.h"
#include "core/preset.h"

#include <string.h>

/* Reading a file may register dormant types, so this is done again as they turn up. */
static bool cover_types(scene_draft *draft) {
    return ARRAY_EXTEND(&draft->engine->allocator, &draft->rows,
                        draft->engine->types.by_tag.count + 1);
}

scene_draft *scene_draft_create(instar_engine *engine) {
    scene_draft *draft = memory_allocate_zeroed(&engine->allocator, 1, sizeof *draft);
    if (!draft) {
        return NULL;
    }
    draft->engine = engine;
    if (!cover_types(draft)) {
        scene_draft_destroy(draft);
        return NULL;
    }
    return draft;
}

void scene_draft_destroy(scene_draft *draft) {
    if (!draft) {
        return;
    }
    const instar_allocator *allocator = &draft->engine->allocator;
    for (size_t i = 0; i < draft->rows.count; i++) {
        rows_free(allocator, &draft->rows.items[i].rows);
    }
    ARRAY_FREE(allocator, &draft->rows);
    ARRAY_FREE(allocator, &draft->objects);
    ARRAY_FREE(allocator, &draft->components);
    ARRAY_FREE(allocator, &draft->references);
    ARRAY_FREE(allocator, &draft->edges);
    ARRAY_FREE(allocator, &draft->ids);
    ARRAY_FREE(allocator, &draft->repeated);
    hash_index_free(allocator, &draft->objects_by_id);
    memory_free(allocator, draft->parents);
    memory_free(allocator, draft);
}

/* `requirer` is NULL for a type that every object has. */
static bool add_if_missing(scene_draft *draft, instar_type type, const schema *requirer) {
    if (draft->rows.items[type_tag(type)].latest_object == draft->objects.count) {
        return true;
    }
    void *row = scene_draft_add_component(draft, type);
    if (row && requirer) {
        preset_apply(draft->engine, requirer, draft->engine->types.by_tag.items[type_tag(type) - 1],
                     row);
    }
    return row != NULL;
}

bool scene_draft_finish_object(scene_draft *draft) {
    const registry *types = &draft->engine->types;
    for (size_t i = 0; draft->objects.count > 0 && i < types->required.count; i++) {
        if (!add_if_missing(draft, types->required.items[i]->handle, NULL)) {
            return false;
        }
    }
    /* What this loop adds it also reaches, so requirements of requirements are met too. */
    for (size_t i = draft->first_of_latest_object; i < draft->components.count; i++) {
        const schema *layout = draft_type(draft, &draft->components.items[i])->schema;
        for (size_t j = 0; j < layout->info.requirement_count; j++) {
            if (!add_if_missing(draft, layout->requirements[j], layout)) {
                return false;
            }
        }
    }
    draft->first_of_latest_object = draft->components.count;
    return true;
}

bool scene_draft_set_scene_name(scene_draft *draft, const char *name) {
    reason why;
    return strings_intern(&draft->engine->allocator, &draft->engine->strings,
                          instar_value_string(name).as.text, &draft->scene_name, &why);
}

draft_object *scene_draft_add_object(scene_draft *draft) {
    size_t total = draft->objects.count + 1;
    if (!scene_draft_finish_object(draft) ||
        !ARRAY_EXTEND(&draft->engine->allocator, &draft->objects, total)) {
        return NULL;
    }
    return &draft->objects.items[total - 1];
}

void *scene_draft_add_component(scene_draft *draft, instar_type type) {
    const instar_allocator *allocator = &draft->engine->allocator;
    if (!cover_types(draft)) {
        return NULL;
    }
    const instar_schema_info *info =
        &draft->engine->types.by_tag.items[type_tag(type) - 1]->schema->info;
    draft_rows *rows = &draft->rows.items[type_tag(type)];
    if (!rows->rows.pages.items) {
        rows->rows = rows_empty(info->size, info->align);
    }
    draft_component part = {type_tag(type), (uint32_t)draft->objects.count - 1, rows->count,
                            NO_INDEX};
    bool is_edge = type_is_relationship(draft_type(draft, &part));
    bool is_repeated = rows->latest_object == draft->objects.count && !is_edge;
    draft_edge edge = {.component = (uint32_t)draft->components.count, .slot = NO_INDEX};
    if (!rows_reserve(allocator, &rows->rows, (size_t)rows->count + 1) ||
        (is_edge && !ARRAY_PUSH(allocator, &draft->edges, edge)) ||
        (is_repeated && !ARRAY_PUSH(allocator, &draft->repeated, edge.component)) ||
        !ARRAY_PUSH(allocator, &draft->components, part)) {
        return NULL;
    }
    rows->latest_object = (uint32_t)draft->objects.count;
    rows->count++;
    return memcpy(draft_bytes(draft, &part), info->defaults, info->size);
}

void scene_draft_set_target(scene_draft *draft, instar_uuid target) {
    draft->edges.items[draft->edges.count - 1].target = target;
}

bool scene_draft_set_component_id(scene_draft *draft, instar_uuid id) {
    draft_component *part = &draft->components.items[draft->components.count - 1];
    const component_type *type = draft_type(draft, part);
    instar_uuid owner = draft->objects.items[part->object].id;
    bool is_derived = !type_is_relationship(type) && !instar_uuid_is_none(owner) &&
                      instar_uuid_equal(id, id_salted(owner, type));
    if (is_derived || instar_uuid_is_none(id)) {
        return true;
    }
    if (!ARRAY_PUSH(&draft->engine->allocator, &draft->ids, id)) {
        return false;
    }
    part->id = (uint32_t)draft->ids.count - 1;
    return true;
}

bool scene_draft_set_reference(scene_draft *draft, const instar_field_info *field, size_t element,
                               instar_uuid target) {
    draft_reference reference = {(uint32_t)draft->components.count - 1,
                                 (uint32_t)field_element_offset(field, element), field->kind,
                                 target, field->refers_to ? field : NULL};
    return instar_uuid_is_none(target) ||
           ARRAY_PUSH(&draft->engine->allocator, &draft->references, reference);
}

bool scene_draft_note_references(scene_draft *draft, const any_item *value) {
    for (const any_item *item = NULL; (item = any_next_reference(value, item)) != NULL;) {
        draft_reference reference = {(uint32_t)draft->components.count - 1, NO_INDEX,
                                     any_kind(item), any_id(item), NULL};
        if (!ARRAY_PUSH(&draft->engine->allocator, &draft->references, reference)) {
            return false;
        }
    }
    return true;
}
