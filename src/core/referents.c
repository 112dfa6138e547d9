#include "core/referents.h"

#include "core/field.h"

#include <string.h>

const component_type *referent_type(const instar_engine *engine, const instar_field_info *field) {
    return registry_find_successor(&engine->types, instar_value_string(field->refers_to).as.text);
}

bool referent_fits(const instar_engine *engine, const instar_field_info *field, uint64_t handle) {
    if (field->kind == INSTAR_COMPONENT) {
        const component_type *type = component_lookup(engine, (instar_component){handle}).type;
        return type && (!field->refers_to || type == referent_type(engine, field));
    }
    bool is_alive = object_lookup(&engine->objects, (instar_object){handle}) != NULL;
    if (!is_alive || !field->refers_to) {
        return is_alive;
    }
    const component_type *type = referent_type(engine, field);
    return type && pool_row_of_owner(&type->pool, handle_index(handle)) != NO_INDEX;
}

bool referent_refuse(const instar_engine *engine, const instar_field_info *field, const char *name,
                     reason *why) {
    if (!referent_type(engine, field)) {
        registry_find_visible(&engine->types, instar_value_string(field->refers_to).as.text, why);
        return refuse(why, INSTAR_ERROR_VALUE, "in what the field refers to: %s", why->text);
    }
    return field->kind == INSTAR_COMPONENT
               ? refuse(why, INSTAR_ERROR_VALUE, "expected a component of type %s, got one of %s",
                        field->refers_to, name)
               : refuse(why, INSTAR_ERROR_VALUE, "expected an object with %s, and \"%s\" has none",
                        field->refers_to, name);
}

static size_t count_unfit(const instar_engine *engine, const pool *components,
                          const instar_field_info *field) {
    const instar_field_info unlimited = {.kind = field->kind};
    size_t count = 0;
    for (uint32_t row = 0; row < components->links.count; row++) {
        bool is_live = !link_is_dead(components->links.items[row]);
        for (size_t i = 0; is_live && i < field_element_count(field); i++) {
            uint64_t handle = 0;
            memcpy(&handle, rows_at(&components->rows, row) + field_element_offset(field, i),
                   sizeof handle);
            count +=
                referent_fits(engine, &unlimited, handle) && !referent_fits(engine, field, handle);
        }
    }
    return count;
}

static bool has_new_limit(const instar_field_info *field, const schema *old) {
    const instar_field_info *before =
        field_find(&old->info, instar_value_string(field->name).as.text, NULL);
    return field->refers_to &&
           !(before && before->refers_to && strcmp(before->refers_to, field->refers_to) == 0);
}

void referents_report(instar_engine *engine, const component_type *type, const schema *old) {
    const instar_schema_info *info = &type->schema->info;
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        size_t count = has_new_limit(field, old) ? count_unfit(engine, &type->pool, field) : 0;
        if (count > 0) {
            engine_log(engine, INSTAR_LOG_WARNING,
                       "%s.%s now refers to %s, so %zu of its values read%s as none", info->name,
                       field->name, field->refers_to, count, count == 1 ? "s" : "");
        }
    }
}
