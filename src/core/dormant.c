#include "core/dormant.h"

#include "core/migration.h"
#include "core/registration.h"

#include <string.h>

static const instar_field_desc unparsed_fields[] = {
    {INSTAR_FIELD(unparsed_row, text), .flags = INSTAR_FIELD_READONLY},
    {INSTAR_FIELD(unparsed_row, record), .flags = INSTAR_FIELD_READONLY},
    {INSTAR_ARRAY_FIELD(unparsed_row, objects), .flags = INSTAR_FIELD_READONLY},
    {INSTAR_ARRAY_FIELD(unparsed_row, components), .flags = INSTAR_FIELD_READONLY},
};

bool dormant_check_unparsed(const instar_schema_info *info, reason *why) {
    bool fits = info->field_count == COUNT_OF(unparsed_fields);
    for (size_t i = 0; fits && i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        fits = strcmp(field->name, unparsed_fields[i].name) == 0 &&
               field->kind == unparsed_fields[i].kind && field->count == unparsed_fields[i].count;
    }
    return fits || refuse(why, INSTAR_ERROR_ARGUMENT, "it is unparsed, but has fields of its own");
}

static bool compare(instar_engine *engine, const component_type *known,
                    const instar_schema_desc *desc, bool *is_same, reason *why) {
    schema *layout = schema_create(engine, desc, SCHEMA_FROM_FILE, why);
    *is_same = layout && layout->info.flags == known->schema->info.flags &&
               migration_is_needless(layout, known->schema);
    schema_release(&engine->allocator, layout);
    return layout != NULL;
}

static bool check_replaceable(const component_type *known, reason *why) {
    return known->pool.live_count == 0 ||
           refuse(why, INSTAR_ERROR_REFUSED,
                  "nothing defines %s, and the instances of it that are loaded have another form; "
                  "load its script first",
                  type_name(known));
}

component_type *dormant_register(instar_engine *engine, const instar_schema_desc *desc,
                                 reason *why) {
    instar_schema_desc plain = {.name = desc->name,
                                .fields = desc->fields,
                                .field_count = desc->field_count,
                                .flags = desc->flags & ~(uint32_t)INSTAR_SCHEMA_REQUIRED,
                                .version = desc->version};
    component_type *known = registry_find(&engine->types, instar_value_string(desc->name).as.text);
    if (known && !type_is_dormant(known)) {
        refuse(why, INSTAR_ERROR_REFUSED, "%s is defined already", type_name(known));
        return NULL;
    }
    bool is_same = false;
    if (known && !compare(engine, known, &plain, &is_same, why)) {
        return NULL;
    }
    if (is_same) {
        return known;
    }
    schema_change change = {.desc = &plain, .origin = SCHEMA_FROM_FILE};
    size_t failed = 0;
    bool is_registered = (!known || check_replaceable(known, why)) &&
                         registration_apply(engine, &change, 1, &failed, why);
    return is_registered ? change.type : NULL;
}

component_type *dormant_register_unparsed(instar_engine *engine, const char *name,
                                          bool is_relationship, reason *why) {
    instar_schema_desc desc = {
        .name = name,
        .fields = unparsed_fields,
        .field_count = COUNT_OF(unparsed_fields),
        .flags = INSTAR_SCHEMA_UNPARSED | (is_relationship ? INSTAR_SCHEMA_RELATIONSHIP : 0),
    };
    return dormant_register(engine, &desc, why);
}

void dormant_withdraw(instar_engine *engine, size_t type_count) {
    registry *types = &engine->types;
    while (types->by_tag.count > type_count) {
        component_type *type = types->by_tag.items[types->by_tag.count - 1];
        if (!type_is_dormant(type) || type->pool.live_count > 0) {
            break;
        }
        types->by_tag.count--;
        types->version++;
        registry_reindex(types);
        component_type_destroy(&engine->allocator, type);
    }
}
