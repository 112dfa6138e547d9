#include "core/preset.h"

#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"
#include "core/was.h"

#include <string.h>

static preset *find(const schema *owner, uint32_t tag) {
    for (size_t i = 0; i < owner->presets.count; i++) {
        if (owner->presets.items[i].tag == tag) {
            return &owner->presets.items[i];
        }
    }
    return NULL;
}

const preset *preset_find(const schema *owner, const component_type *required) {
    return find(owner, required->tag);
}

static preset *find_or_add(instar_engine *engine, schema *owner, const component_type *required) {
    const instar_allocator *allocator = &engine->allocator;
    const instar_schema_info *info = &required->schema->info;
    preset *found = find(owner, required->tag);
    if (found || !ARRAY_EXTEND(allocator, &owner->presets, owner->presets.count + 1)) {
        return found;
    }
    found = &owner->presets.items[owner->presets.count - 1];
    *found = (preset){
        .tag = required->tag,
        .layout = schema_retain(required->schema),
        .row = memory_allocate_aligned(allocator, info->size, info->align),
        .is_given = memory_allocate_zeroed(allocator, info->field_count, sizeof(bool)),
    };
    if (!found->row || !found->is_given) {
        return NULL;
    }
    memcpy(found->row, info->defaults, info->size);
    return found;
}

static const component_type *find_required(const instar_engine *engine, const schema *owner,
                                           const char *name) {
    const component_type *type = registry_find(&engine->types, instar_value_string(name).as.text);
    for (size_t i = 0; type && i < owner->info.requirement_count; i++) {
        if (owner->requirements[i].id == type->handle.id) {
            return type;
        }
    }
    return NULL;
}

static bool add_value(instar_engine *engine, schema *owner, const instar_requirement_value *given,
                      reason *why) {
    const component_type *required = find_required(engine, owner, given->type);
    if (!required) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "\"%.*s\" is not among them",
                      QUOTED_TEXT(instar_value_string(given->type).as.text));
    }
    const instar_schema_info *info = &required->schema->info;
    const instar_field_info *field =
        field_find(info, instar_value_string(given->field).as.text, why);
    if (!field || !field_check_element(field, given->element, why)) {
        return false;
    }
    if (kind_family_of(given->value.kind) == FAMILY_REFERENCE && given->value.as.object.id != 0) {
        return refuse(why, INSTAR_ERROR_VALUE,
                      "%s.%s: a schema outlives every object, so it cannot refer to one",
                      info->name, field->name);
    }
    preset *values = find_or_add(engine, owner, required);
    if (!values) {
        return refuse_out_of_memory(why);
    }
    values->is_given[field - info->fields] = true;
    return field_encode(engine, field, &given->value,
                        values->row + field_element_offset(field, given->element), why) ||
           refuse(why, why->code, "%s.%s: %s", info->name, field->name, why->text);
}

bool presets_build(instar_engine *engine, schema *owner, const instar_schema_desc *desc,
                   reason *why) {
    bool is_sound = desc->requirement_value_count == 0 || desc->requirement_values ||
                    refuse(why, INSTAR_ERROR_ARGUMENT, "`requirement_values` is NULL");
    for (size_t i = 0; is_sound && desc->requirement_values && i < desc->requirement_value_count;
         i++) {
        is_sound = add_value(engine, owner, &desc->requirement_values[i], why);
    }
    for (size_t i = 0; is_sound && i < owner->presets.count; i++) {
        is_sound = schema_validate(engine, owner->presets.items[i].layout,
                                   owner->presets.items[i].row, why);
    }
    return is_sound || refuse(why, why->code, "in what it requires: %s", why->text);
}

static void carry_field(instar_engine *engine, const preset *values, const instar_field_info *from,
                        const instar_schema_info *info, char *row) {
    const instar_field_info *to = field_find(info, instar_value_string(from->name).as.text, NULL);
    for (size_t i = 0; !to && i < info->field_count; i++) {
        if (was_includes(info->fields[i].was, instar_value_string(from->name).as.text)) {
            to = &info->fields[i];
        }
    }
    for (size_t i = 0; to && i < field_element_count(from) && i < field_element_count(to); i++) {
        instar_value value =
            field_decode(engine, from, values->row + field_element_offset(from, i));
        if (from->kind == to->kind && kind_is_number(to->kind)) {
            number_clamp(&value, &to->min, &to->max);
        }
        reason ignored;
        field_encode(engine, to, &value, row + field_element_offset(to, i), &ignored);
    }
}

void preset_apply(instar_engine *engine, const schema *owner, const component_type *required,
                  void *row) {
    const preset *values = find(owner, required->tag);
    if (!values) {
        return;
    }
    const instar_schema_info *then = &values->layout->info;
    if (values->layout == required->schema) {
        memcpy(row, values->row, then->size);
        return;
    }
    for (size_t i = 0; i < then->field_count; i++) {
        if (values->is_given[i]) {
            carry_field(engine, values, &then->fields[i], &required->schema->info, row);
        }
    }
}
