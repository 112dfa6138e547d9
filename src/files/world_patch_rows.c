#include "files/world_patch.h"

#include "core/component.h"
#include "core/field.h"
#include "core/ids.h"
#include "core/kind.h"
#include "core/relationship.h"
#include "files/content_copy.h"
#include "files/prefab_link.h"

#include <instar/object.h>

static instar_engine *engine_of(const world_patch *patch) {
    return patch->new->engine;
}

/* NULL unless the id is that of one of the new content's objects or, if indexed, components. */
static const patched_object *fate_of(const world_patch *patch, instar_uuid id) {
    uint32_t object = content_find_object(patch->new, id);
    uint32_t component = object == NO_INDEX ? content_find_component_id(patch->new, id) : NO_INDEX;
    object = component != NO_INDEX ? patch->new->components.items[component].object : object;
    return object != NO_INDEX ? &patch->objects[object] : NULL;
}

static bool is_gone(const world_patch *patch, instar_uuid id) {
    const patched_object *fate = fate_of(patch, id);
    return fate && fate->record == NO_INDEX;
}

static bool is_returning(const world_patch *patch, instar_uuid id) {
    const patched_object *fate = fate_of(patch, id);
    return fate && fate->is_new;
}

static bool refer(world_patch *patch, instar_kind kind, instar_uuid id, uint64_t *handle) {
    return arrivals_refer(&patch->coming, kind, is_gone(patch, id) ? (instar_uuid){{0}} : id,
                          handle);
}

static bool take_field(world_patch *patch, const instar_field_info *field, const char *from,
                       char *row) {
    memcpy(row + field->offset, from + field->offset, field->size * field_element_count(field));
    bool is_good = true;
    for (size_t i = 0; is_good && i < field_element_count(field); i++) {
        void *bytes = row + field_element_offset(field, i);
        if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
            is_good = refer(patch, field->kind, content_reference(patch->new, bytes), bytes);
        }
        const any_item *table =
            field->kind == INSTAR_ANY ? field_decode(engine_of(patch), field, bytes).as.any : NULL;
        uint64_t ignored = 0;
        for (const any_item *item = NULL;
             is_good && (item = any_next_reference(table, item)) != NULL;) {
            is_good = refer(patch, any_kind(item), any_id(item), &ignored);
        }
    }
    return is_good;
}

static char *copy_row(world_patch *patch, const instar_schema_info *info, const void *bytes) {
    char *row = content_allocate(&patch->rows, info->size, info->align);
    if (row) {
        return memcpy(row, bytes, info->size);
    }
    refuse_out_of_memory(&patch->coming.why);
    return NULL;
}

static bool validate(world_patch *patch, const content_component *component, const char *row) {
    instar_engine *engine = engine_of(patch);
    reason *why = &patch->coming.why;
    instar_string name = patch->new->objects.items[component->object].name;
    return schema_validate(engine, component->type->schema, row, why) ||
           refuse(why, why->code, "\"%.*s\" %s: %s",
                  QUOTED_TEXT(strings_text(&engine->strings, name)), type_name(component->type),
                  why->text);
}

static instar_component find_live(const world_patch *patch, uint32_t record,
                                  const content_component *component) {
    instar_engine *engine = engine_of(patch);
    if (!type_is_relationship(component->type)) {
        return component_of_owner(component->type, record);
    }
    uint32_t target =
        object_table_find(&engine->allocator, &engine->objects, component->target, TAG_OBJECT);
    target = target != NO_INDEX ? target
                                : object_table_find(&engine->allocator, &engine->objects,
                                                    component->target, TAG_ABSENT);
    return edge_in_slot(component->type, target != NO_INDEX
                                             ? edges_find(&component->type->pool, record, target)
                                             : NO_INDEX);
}

/* The prefab's link is no business of the designer's. */
static void count(const world_patch *patch, const component_type *type, size_t *counter) {
    *counter += type != prefab_link_type(engine_of(patch));
}

static bool plan_removal(world_patch *patch, instar_component live) {
    return live.id == 0 ||
           ARRAY_PUSH(&engine_of(patch)->allocator, &patch->leaving_components, live) ||
           refuse_out_of_memory(&patch->coming.why);
}

static bool plan_arrival(world_patch *patch, uint32_t position);

/* The game may have removed what the content has always had. */
static bool plan_requirements(world_patch *patch, const content_component *component) {
    const registry *types = &engine_of(patch)->types;
    bool is_good = true;
    for (size_t i = 0; is_good && i < type_requirement_count(component->type); i++) {
        const component_type *required = type_requirement(types, component->type, i);
        uint32_t position =
            content_find_component(patch->new, component->object, required, (instar_uuid){{0}});
        is_good = position == NO_INDEX ||
                  component_of_owner(required, patch->objects[component->object].record).id != 0 ||
                  plan_arrival(patch, position);
    }
    return is_good;
}

static bool plan_arrival(world_patch *patch, uint32_t position) {
    const content_component *component = &patch->new->components.items[position];
    const patched_object *owner = &patch->objects[component->object];
    component_type *type = component->type;
    if (patch->is_arriving[position] || is_gone(patch, component->target)) {
        return true;
    }
    patch->is_arriving[position] = true;
    const instar_schema_info *info = &type->schema->info;
    char *row = copy_row(patch, info, info->defaults);
    uint64_t target = 0;
    bool is_good = row && refer(patch, INSTAR_OBJECT, component->target, &target);
    for (size_t i = 0; is_good && i < info->field_count; i++) {
        is_good = take_field(patch, &info->fields[i], component->row.bytes, row);
    }
    if (!owner->is_new) {
        count(patch, type, &patch->counts.added);
    }
    return is_good && validate(patch, component, row) &&
           arrivals_add(&patch->coming,
                        (arriving_component){
                            type, row, owner->record, handle_index(target), component->id, {0}}) &&
           (!type_has_flag(type, INSTAR_SCHEMA_EXCLUSIVE) ||
            plan_removal(patch, component_of_owner(type, owner->record))) &&
           plan_requirements(patch, component);
}

/* A reference that died with its target is mended when the target comes back. */
static bool is_to_mend(const world_patch *patch, const instar_field_info *field, const char *row,
                       const char *live_row) {
    bool is_reference = kind_family_of(field->kind) == FAMILY_REFERENCE;
    for (size_t i = 0; is_reference && i < field_element_count(field); i++) {
        size_t offset = field_element_offset(field, i);
        if (is_returning(patch, content_reference(patch->new, row + offset)) &&
            instar_uuid_is_none(field_reference_id(engine_of(patch), field, live_row + offset))) {
            return true;
        }
    }
    return false;
}

static bool plan_id(world_patch *patch, const content_component *old,
                    const content_component *component, row_change *change) {
    instar_engine *engine = engine_of(patch);
    component_place place = place_of_live(engine, change->component);
    if (instar_uuid_is_none(component->id) || (old && instar_uuid_equal(old->id, component->id)) ||
        instar_uuid_equal(component_id_at(engine, place), component->id)) {
        return true;
    }
    change->id = component->id;
    place.type->pool.promised++; /* for the room of its id; see world_patch_end */
    return pool_reserve_own_ids(&engine->allocator, &place.type->pool, place.type->pool.promised) ||
           refuse_out_of_memory(&patch->coming.why);
}

/* Without `old`, the component was there before any content had it, and takes every value. */
static bool plan_change(world_patch *patch, const content_component *old,
                        const content_component *component, instar_component live) {
    const instar_schema_info *info = &component->type->schema->info;
    component_place place = place_of_live(engine_of(patch), live);
    const char *live_row = rows_at(&place.type->pool.rows, place.row);
    const char *values = component->row.bytes;
    char *row = NULL;
    for (const instar_field_info *field = info->fields; field < info->fields + info->field_count;
         field++) {
        if (old && content_field_equal(field, patch->old, old->row.bytes, patch->new, values) &&
            !is_to_mend(patch, field, values, live_row)) {
            continue;
        }
        row = row ? row : copy_row(patch, info, live_row);
        if (!row || !take_field(patch, field, values, row)) {
            return false;
        }
        count(patch, component->type, &patch->counts.changed);
    }
    row_change change = {.component = live, .row = row};
    if ((row && !validate(patch, component, row)) || !plan_id(patch, old, component, &change)) {
        return false;
    }
    return (!row && instar_uuid_is_none(change.id)) ||
           ARRAY_PUSH(&engine_of(patch)->allocator, &patch->changes, change) ||
           refuse_out_of_memory(&patch->coming.why);
}

static bool plan_component(world_patch *patch, uint32_t position) {
    const content_component *component = &patch->new->components.items[position];
    const patched_object *owner = &patch->objects[component->object];
    uint32_t old =
        content_find_component(patch->old, owner->old, component->type, component->target);
    instar_component live = find_live(patch, owner->record, component);
    if (live.id != 0) {
        bool is_rewritten =
            patch->rewrites_links && component->type == prefab_link_type(engine_of(patch));
        return plan_change(
            patch, old != NO_INDEX && !is_rewritten ? &patch->old->components.items[old] : NULL,
            component, live);
    }
    return (old != NO_INDEX && !is_returning(patch, component->target)) ||
           plan_arrival(patch, position);
}

bool patch_plan_components(world_patch *patch, uint32_t object) {
    const patched_object *fate = &patch->objects[object];
    const content_object *wanted = &patch->new->objects.items[object];
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < wanted->component_count; i++) {
        is_good = plan_component(patch, wanted->first_component + i);
    }
    for (uint32_t i = 0; is_good && fate->old != NO_INDEX &&
                         i < patch->old->objects.items[fate->old].component_count;
         i++) {
        const content_component *old = content_component_of(patch->old, fate->old, i);
        if (content_find_component(patch->new, object, old->type, old->target) == NO_INDEX) {
            instar_component live = find_live(patch, fate->record, old);
            patch->counts.removed +=
                live.id != 0 && old->type != prefab_link_type(engine_of(patch));
            is_good = plan_removal(patch, live);
        }
    }
    return is_good;
}
