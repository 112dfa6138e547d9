#include "files/content_draft.h"

#include "core/field.h"
#include "core/ids.h"
#include "core/kind.h"
#include "core/scene_draft_parts.h"
#include "files/content_copy.h"

bool content_take_from_draft(content *all, const scene_draft *draft, draft_cursor *cursor) {
    size_t position = cursor->component++;
    const draft_component *part = &draft->components.items[position];
    component_type *type = draft_type(draft, part);
    content_component *copy = all ? content_add_component(all, type, type->schema) : NULL;
    if (copy) {
        memcpy(copy->row.bytes, draft_bytes(draft, part), type->schema->info.size);
        copy->id = part->id != NO_INDEX ? draft->ids.items[part->id] : copy->id;
        copy->target =
            type->pool.has_edges ? draft->edges.items[cursor->edge].target : copy->target;
    }
    cursor->edge += type->pool.has_edges;
    bool is_good = copy || !all;
    for (; cursor->reference < draft->references.count; cursor->reference++) {
        const draft_reference *reference = &draft->references.items[cursor->reference];
        if (reference->component != position) {
            break;
        }
        is_good = is_good && (!copy || reference->offset == NO_INDEX ||
                              content_set_reference(all, copy->row.bytes + reference->offset,
                                                    reference->target));
    }
    return is_good;
}

static bool add_references(const content *flat, scene_draft *draft, const instar_field_info *field,
                           char *row) {
    bool is_reference = kind_family_of(field->kind) == FAMILY_REFERENCE;
    bool is_good = true;
    for (size_t i = 0;
         is_good && (is_reference || field->kind == INSTAR_ANY) && i < field_element_count(field);
         i++) {
        char *bytes = row + field_element_offset(field, i);
        if (is_reference) {
            is_good = scene_draft_set_reference(draft, field, i, content_reference(flat, bytes));
            memset(bytes, 0, field->size);
        } else {
            is_good =
                scene_draft_note_references(draft, field_decode(flat->engine, field, bytes).as.any);
        }
    }
    return is_good;
}

static bool add_component(const content *flat, scene_draft *draft,
                          const content_component *component) {
    const instar_schema_info *info = &component->type->schema->info;
    char *row = scene_draft_add_component(draft, component->type->handle);
    if (!row) {
        return false;
    }
    memcpy(row, component->row.bytes, info->size);
    if (type_is_relationship(component->type)) {
        scene_draft_set_target(draft, component->target);
    }
    instar_uuid derived = id_salted(flat->objects.items[component->object].id, component->type);
    bool is_good =
        (instar_uuid_equal(component->id, derived) && !component->type->pool.has_edges) ||
        scene_draft_set_component_id(draft, component->id);
    for (size_t i = 0; is_good && i < info->field_count; i++) {
        is_good = add_references(flat, draft, &info->fields[i], row);
    }
    return is_good;
}

bool content_add_to_draft(const content *flat, draft_filling *filling) {
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < flat->objects.count; i++) {
        const content_object *object = &flat->objects.items[i];
        draft_object *added = scene_draft_add_object(filling->draft);
        if (!added || !ARRAY_PUSH(&flat->engine->allocator, &filling->origins, object->origin)) {
            return false;
        }
        *added = (draft_object){object->id, object->parent, object->name, object->inactive};
        for (uint32_t j = 0; is_good && j < object->component_count; j++) {
            is_good = add_component(flat, filling->draft, content_component_of(flat, i, j));
        }
    }
    return is_good;
}

void draft_spare_stand_ins(scene_draft *draft) {
    for (size_t i = 0; i < draft->references.count; i++) {
        draft_reference *reference = &draft->references.items[i];
        reference->limited = reference->kind == INSTAR_OBJECT ? NULL : reference->limited;
    }
}
