#include "core/field_walk.h"

#include "core/engine.h"
#include "core/field.h"

static void walk_field(instar_engine *engine, pool *components, const instar_field_info *field,
                       field_visitor *visit, void *context) {
    for (uint32_t row = 0; row < components->links.count; row++) {
        row_link link = components->links.items[row];
        for (size_t i = 0; !link_is_dead(link) && i < field_element_count(field); i++) {
            char *bytes = rows_at(&components->rows, row) + field_element_offset(field, i);
            if (visit(engine, field->kind, link.owner, bytes, context)) {
                pool_mark_rows_dirty(components, row, 1);
            }
        }
    }
}

void field_walk(instar_engine *engine, kind_family family, field_visitor *visit, void *context) {
    for (size_t i = 0; i < engine->types.by_name.count; i++) {
        component_type *type = engine->types.by_name.items[i];
        const instar_schema_info *info = &type->schema->info;
        for (size_t j = 0; j < info->field_count; j++) {
            if (kind_family_of(info->fields[j].kind) == family) {
                walk_field(engine, &type->pool, &info->fields[j], visit, context);
            }
        }
    }
}
