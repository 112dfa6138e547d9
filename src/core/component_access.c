#include "core/component_access.h"

#include "core/component.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/loans.h"
#include "core/relationship.h"

#include <instar/component.h>

#include <string.h>

static NEVER_INLINE bool write_and_validate(instar_engine *engine, const schema *layout, char *row,
                                            const instar_field_info *field, char *bytes,
                                            const instar_value *value, reason *why) {
    char before[LARGEST_KIND_SIZE];
    memcpy(before, bytes, field->size);
    if (field_encode(engine, field, value, bytes, why) &&
        schema_validate(engine, layout, row, why)) {
        return true;
    }
    memcpy(bytes, before, field->size);
    return false;
}

static ALWAYS_INLINE bool write_element(instar_engine *engine, component_place place,
                                        const instar_field_info *field, size_t element,
                                        const instar_value *value, reason *why) {
    const schema *layout = place.type->schema;
    char *row = pool_write(&place.type->pool, place.row);
    char *bytes = row + field_element_offset(field, element);
    return layout->validate ? write_and_validate(engine, layout, row, field, bytes, value, why)
                            : field_encode(engine, field, value, bytes, why);
}

bool component_write(instar_engine *engine, component_place place, const instar_field_info *field,
                     size_t element, const instar_value *value, reason *why) {
    return write_element(engine, place, field, element, value, why);
}

static NEVER_INLINE bool fail_at_field(instar_engine *engine, component_place place,
                                       const instar_field_info *field, size_t element,
                                       const reason *why) {
    const char *object = object_label(engine, component_link(place)->owner);
    const char *type = type_name(place.type);
    if (!field) {
        return engine_fail(engine, why->code, "\"%s\": %s", object, why->text);
    }
    if (field->count > 0) {
        return engine_fail(engine, why->code, "\"%s\" %s.%s[%zu]: %s", object, type, field->name,
                           element, why->text);
    }
    return engine_fail(engine, why->code, "\"%s\" %s.%s: %s", object, type, field->name, why->text);
}

/* With `element` NULL the field has to be a single value. */
static NEVER_INLINE const instar_field_info *search_for_element(instar_engine *engine,
                                                                component_place place,
                                                                const char *name,
                                                                const size_t *element) {
    reason why;
    const instar_field_info *field =
        field_find(&place.type->schema->info, instar_value_string(name).as.text, &why);
    if (field && !element && field->count > 0) {
        refuse(&why, INSTAR_ERROR_ARGUMENT, "%s.%s is an array; get and set it by element",
               type_name(place.type), name);
        field = NULL;
    }
    if (field && (!element || field_check_element(field, *element, &why))) {
        return field;
    }
    fail_at_field(engine, place, field, element ? *element : 0, &why);
    return NULL;
}

/* The same. A single value among a few fields is found without measuring its name. */
static ALWAYS_INLINE const instar_field_info *find_element(instar_engine *engine,
                                                           component_place place, const char *name,
                                                           const size_t *element) {
    const instar_schema_info *info = &place.type->schema->info;
    size_t count = name && !element && info->field_count <= MOST_FIELDS_SEARCHED_IN_ORDER
                       ? info->field_count
                       : 0;
    for (size_t i = 0; i < count; i++) {
        const instar_field_info *field = &info->fields[i];
        if (field->name[0] == name[0] && field->count == 0 && strcmp(field->name, name) == 0) {
            return field;
        }
    }
    return search_for_element(engine, place, name, element);
}

/* For whoever is about to look at the fields. */
static ALWAYS_INLINE component_place resolve_fields(instar_engine *engine,
                                                    instar_component component,
                                                    const char *action) {
    component_place place = component_resolve(engine, component, action);
    if (place.type) {
        loans_write_back(engine, component);
    }
    return place;
}

static ALWAYS_INLINE bool get(instar_engine *engine, instar_component component, const char *name,
                              const size_t *element, instar_value *value) {
    static const char action[] = "read a field";
    component_place place = resolve_fields(engine, component, action);
    const instar_field_info *field = place.type ? find_element(engine, place, name, element) : NULL;
    if (!field || !engine_check_pointer(engine, value, action, "value")) {
        return false;
    }
    const char *row = rows_at(&place.type->pool.rows, place.row);
    *value = field_decode(engine, field, row + field_element_offset(field, element ? *element : 0));
    return true;
}

static ALWAYS_INLINE bool set(instar_engine *engine, instar_component component, const char *name,
                              const size_t *element, const instar_value *value) {
    static const char action[] = "write a field";
    component_place place = resolve_fields(engine, component, action);
    const instar_field_info *field = place.type ? find_element(engine, place, name, element) : NULL;
    if (!field || !engine_check_unsealed(engine, action)) {
        return false;
    }
    size_t position = element ? *element : 0;
    reason why;
    bool is_written = field->flags & INSTAR_FIELD_READONLY
                          ? refuse(&why, INSTAR_ERROR_REFUSED, "the field is read-only")
                          : write_element(engine, place, field, position, value, &why);
    return is_written || fail_at_field(engine, place, field, position, &why);
}

bool instar_component_get(instar_engine *engine, instar_component component, const char *field,
                          instar_value *value) {
    return get(engine, component, field, NULL, value);
}

bool instar_component_set(instar_engine *engine, instar_component component, const char *field,
                          instar_value value) {
    return set(engine, component, field, NULL, &value);
}

bool instar_component_get_element(instar_engine *engine, instar_component component,
                                  const char *field, size_t element, instar_value *value) {
    return get(engine, component, field, &element, value);
}

bool instar_component_set_element(instar_engine *engine, instar_component component,
                                  const char *field, size_t element, instar_value value) {
    return set(engine, component, field, &element, &value);
}

static ALWAYS_INLINE void *lend_row(component_place place) {
    if (place.type && place.type->pool.changes) {
        change_log_lend_row(place.type->pool.changes, &place.type->pool, place.row);
    }
    return place.type ? pool_write(&place.type->pool, place.row) : NULL;
}

void *instar_component_data(instar_engine *engine, instar_component component) {
    return lend_row(resolve_fields(engine, component, "reach a component's data"));
}

const void *instar_component_read(instar_engine *engine, instar_component component) {
    component_place place = resolve_fields(engine, component, "read a component's data");
    return place.type ? rows_at(&place.type->pool.rows, place.row) : NULL;
}

/* The type is NULL if there is no such component, or if it takes more than looking to reach it. */
static ALWAYS_INLINE component_place place_at_hand(const instar_engine *engine,
                                                   instar_object object, instar_type type) {
    component_type *found =
        engine && !engine->borrower ? registry_lookup(&engine->types, type) : NULL;
    uint32_t row = found && object_lookup(&engine->objects, object)
                       ? pool_row_of_owner(&found->pool, handle_index(object.id))
                       : NO_INDEX;
    return (component_place){row != NO_INDEX ? found : NULL, row};
}

static NEVER_INLINE void *data_by_handle(instar_engine *engine, instar_object object,
                                         instar_type type) {
    instar_component component = instar_object_component(engine, object, type);
    return component.id != 0 ? instar_component_data(engine, component) : NULL;
}

static NEVER_INLINE const void *read_by_handle(instar_engine *engine, instar_object object,
                                               instar_type type) {
    instar_component component = instar_object_component(engine, object, type);
    return component.id != 0 ? instar_component_read(engine, component) : NULL;
}

void *instar_object_data(instar_engine *engine, instar_object object, instar_type type) {
    component_place place = place_at_hand(engine, object, type);
    return place.type ? lend_row(place) : data_by_handle(engine, object, type);
}

const void *instar_object_read(instar_engine *engine, instar_object object, instar_type type) {
    component_place place = place_at_hand(engine, object, type);
    return place.type ? rows_at(&place.type->pool.rows, place.row)
                      : read_by_handle(engine, object, type);
}

bool instar_component_is_alive(const instar_engine *engine, instar_component component) {
    return engine && component_lookup(engine, component).type;
}

instar_type instar_component_type(instar_engine *engine, instar_component component) {
    component_place place = component_resolve(engine, component, "read a component's type");
    return place.type ? place.type->handle : (instar_type){0};
}

instar_object instar_component_object(instar_engine *engine, instar_component component) {
    component_place place = component_resolve(engine, component, "read a component's object");
    return place.type ? object_handle(&engine->objects, component_link(place)->owner)
                      : (instar_object){0};
}

size_t instar_component_count(instar_engine *engine, instar_type type) {
    const component_type *found = type_resolve(engine, type, "count components");
    return found ? found->pool.live_count : 0;
}

instar_component instar_object_component(instar_engine *engine, instar_object object,
                                         instar_type type) {
    static const char action[] = "get an object's component";
    const component_type *found = type_resolve(engine, type, action);
    return found && object_resolve(engine, object, action)
               ? component_of_owner(found, handle_index(object.id))
               : (instar_component){0};
}

size_t instar_object_components(instar_engine *engine, instar_object object,
                                instar_component *components, size_t capacity) {
    static const char action[] = "list an object's components";
    const object_record *record = object_resolve(engine, object, action);
    if (!record ||
        (capacity > 0 && !engine_check_pointer(engine, components, action, "components"))) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < engine->types.by_name.count; i++) {
        const component_type *type = engine->types.by_name.items[i];
        instar_component component = object_may_have(record, type->tag)
                                         ? component_of_owner(type, handle_index(object.id))
                                         : (instar_component){0};
        while (component.id != 0) {
            if (count++ < capacity) {
                components[count - 1] = component;
            }
            component = type_is_relationship(type) ? edge_next(type, EDGE_OWNER, component)
                                                   : (instar_component){0};
        }
    }
    return count;
}
