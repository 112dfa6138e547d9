#include "core/schema.h"

#include "base/hash.h"
#include "base/identifier.h"
#include "base/utf8.h"
#include "core/dormant.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"

#include <math.h>
#include <string.h>

enum {
    ALL_FIELD_FLAGS = INSTAR_FIELD_REPLICATED | INSTAR_FIELD_READONLY | INSTAR_FIELD_CONVERT |
                      INSTAR_FIELD_TUNING | INSTAR_FIELD_OWNER_ONLY,
    ALL_SCHEMA_FLAGS = INSTAR_SCHEMA_REQUIRED | INSTAR_SCHEMA_INTERNAL |
                       INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_EXCLUSIVE | INSTAR_SCHEMA_CASCADE,
    DORMANT_FLAGS = INSTAR_SCHEMA_DORMANT | INSTAR_SCHEMA_UNPARSED,
    LONGEST_DESCRIPTION = 64 << 10,
    LONGEST_WAS = 4096,
};

typedef struct builder {
    instar_engine *engine;
    const instar_schema_desc *desc;
    schema *schema;
    instar_field_info *fields;
    char *defaults;
    reason *why;
} builder;

static bool invalid(reason *why, const char *text) {
    return refuse(why, INSTAR_ERROR_ARGUMENT, "%s", text);
}

/* Zeroed memory that lives as long as the schema. */
static void *allocate(builder *build, size_t size, size_t align) {
    const instar_allocator *allocator = &build->engine->allocator;
    void *block = memory_allocate_aligned(allocator, size, align);
    if (!block || !ARRAY_PUSH(allocator, &build->schema->blocks, block)) {
        memory_free_aligned(allocator, block);
        refuse_out_of_memory(build->why);
        return NULL;
    }
    return memset(block, 0, size);
}

static bool keep_text(builder *build, const char *text, const char **kept) {
    size_t size = strlen(text) + 1;
    char *copy = allocate(build, size, 1);
    *kept = copy ? memcpy(copy, text, size) : NULL;
    return copy != NULL;
}

static bool check_text(const char *name, const char *what, int limit, reason *why) {
    if (!name || !name[0]) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "%s is missing", what);
    }
    size_t length = strlen(name);
    if (length > (size_t)limit) {
        return refuse(why, INSTAR_ERROR_LIMIT, "%s has %zu bytes, and the limit is %d", what,
                      length, limit);
    }
    if (utf8_valid_length(name, length) < length) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "%s is not valid UTF-8", what);
    }
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)name[i] < ' ' || name[i] == 0x7F) {
            return refuse(why, INSTAR_ERROR_ARGUMENT, "%s holds a control character", what);
        }
    }
    return true;
}

bool name_check(const char *name, const char *what, reason *why) {
    return check_text(name, what, INSTAR_MAX_NAME_BYTES, why);
}

static bool check_was(const char *was, reason *why) {
    int limit = strchr(was, ',') ? LONGEST_WAS : INSTAR_MAX_NAME_BYTES;
    return check_text(was, "the name in `was`", limit, why);
}

static bool keep_names(builder *build, const char *name, const char *was, const char **kept_name,
                       const char **kept_was) {
    return name_check(name, "the name", build->why) && keep_text(build, name, kept_name) &&
           (!was || (check_was(was, build->why) && keep_text(build, was, kept_was)));
}

static bool keep_description(builder *build, const char *text, const char **kept) {
    size_t length = text ? strlen(text) : 0;
    *kept = "";
    if (length > LONGEST_DESCRIPTION) {
        return refuse(build->why, INSTAR_ERROR_LIMIT,
                      "the description has %zu bytes, and the limit is %d", length,
                      LONGEST_DESCRIPTION);
    }
    if (utf8_valid_length(text, length) < length) {
        return invalid(build->why, "the description is not valid UTF-8");
    }
    return length == 0 || keep_text(build, text, kept);
}

static bool check_field_name(builder *build, const char *name) {
    if (!is_identifier(name)) {
        return invalid(build->why, "a field's name has letters, digits and underscores, and does "
                                   "not start with a digit");
    }
    if (strcmp(name, "gameObject") == 0) {
        return invalid(build->why, "the name is reserved for a component's object");
    }
    if ((build->desc->flags & INSTAR_SCHEMA_RELATIONSHIP) && strcmp(name, "target") == 0) {
        return invalid(build->why,
                       "a relationship has its target without declaring it; leave the field out");
    }
    if (field_find(&build->schema->info, instar_value_string(name).as.text, NULL)) {
        return invalid(build->why, "two fields have this name");
    }
    return true;
}

static bool build_members(builder *build, const instar_field_desc *desc, instar_field_info *field) {
    if (field->kind != INSTAR_ENUM) {
        return desc->member_count == 0 || invalid(build->why, "only an enum has members");
    }
    if (desc->member_count == 0 || !desc->members) {
        return invalid(build->why, "an enum needs at least one member");
    }
    if (desc->member_count > INSTAR_MAX_ENUM_MEMBERS) {
        return refuse(build->why, INSTAR_ERROR_LIMIT, "it has %zu members, and the limit is %d",
                      desc->member_count, INSTAR_MAX_ENUM_MEMBERS);
    }
    instar_enum_member *members =
        allocate(build, desc->member_count * sizeof *members, _Alignof(instar_enum_member));
    field->members = members;
    for (size_t i = 0; members && i < desc->member_count; i++) {
        const instar_enum_member *member = &desc->members[i];
        if (!keep_names(build, member->name, member->was, &members[i].name, &members[i].was)) {
            return refuse(build->why, build->why->code, "member %zu: %s", i + 1, build->why->text);
        }
        if (field_find_member(field, instar_value_string(member->name).as.text) != NO_INDEX) {
            return refuse(build->why, INSTAR_ERROR_ARGUMENT, "two members are named \"%s\"",
                          member->name);
        }
        field->member_count++;
    }
    return members != NULL;
}

static bool build_referent(builder *build, const char *name, instar_field_info *field) {
    if (name && kind_family_of(field->kind) != FAMILY_REFERENCE) {
        return invalid(build->why, "only a reference has `refers_to`");
    }
    return !name || (name_check(name, "the name in `refers_to`", build->why) &&
                     keep_text(build, name, &field->refers_to));
}

static bool build_value_type(builder *build, const char *name, instar_field_info *field) {
    if (field->kind != INSTAR_VALUE) {
        return !name || invalid(build->why, "only a field of kind value has a `value_type`");
    }
    if (!name) {
        return invalid(build->why, "it needs a `value_type`, such as \"ColorSequence\"");
    }
    const value_type *type =
        value_type_find(&build->engine->sequences, instar_value_string(name).as.text, build->why);
    field->value_type = type ? type->name : NULL;
    return type != NULL;
}

/* A limit is kept in the kind that it bounds, so that comparing with it is exact. */
static bool build_limit(builder *build, const instar_value *given, instar_kind kind,
                        const char *what, instar_value *limit) {
    if (given->kind == INSTAR_NONE) {
        return true;
    }
    if (kind_family_of(kind) == FAMILY_VECTOR && kind != INSTAR_QUAT) {
        kind = INSTAR_F32;
    }
    if (!kind_is_number(kind)) {
        return refuse(build->why, INSTAR_ERROR_ARGUMENT, "a field of kind %s cannot have a %s",
                      instar_kind_name(kind), what);
    }
    char bytes[LARGEST_KIND_SIZE];
    if (!field_encode(build->engine, &(instar_field_info){.kind = kind}, given, bytes,
                      build->why)) {
        return refuse(build->why, INSTAR_ERROR_ARGUMENT, "its %s: %s", what, build->why->text);
    }
    *limit = number_load(kind, bytes);
    return true;
}

static bool build_limits(builder *build, const instar_field_desc *desc, instar_field_info *field) {
    if (!build_limit(build, &desc->min, field->kind, "minimum", &field->min) ||
        !build_limit(build, &desc->max, field->kind, "maximum", &field->max)) {
        return false;
    }
    bool has_both = field->min.kind != INSTAR_NONE && field->max.kind != INSTAR_NONE;
    if (has_both && number_less(&field->max, &field->min)) {
        return invalid(build->why, "its minimum is above its maximum");
    }
    return true;
}

static bool build_precision(builder *build, double precision, instar_field_info *field) {
    kind_family family = kind_family_of(field->kind);
    if (!isfinite(precision) || precision < 0) {
        return invalid(build->why, "its precision must be finite, and not below zero");
    }
    field->precision = precision;
    return precision == 0 || family == FAMILY_FLOAT || family == FAMILY_VECTOR ||
           invalid(build->why, "only floats and vectors have a precision");
}

static size_t field_end(const instar_field_info *field) {
    return field_element_offset(field, field_element_count(field));
}

static bool place_in_struct(builder *build, size_t offset, instar_field_info *field) {
    const instar_schema_info *info = &build->schema->info;
    size_t align = kind_traits_of(field->kind)->align;
    field->offset = offset;
    if (offset > info->size || field_end(field) > info->size) {
        return refuse(build->why, INSTAR_ERROR_ARGUMENT,
                      "at offset %zu it does not fit in a struct of %zu bytes", offset, info->size);
    }
    if (offset % align != 0 || info->align < align) {
        return refuse(build->why, INSTAR_ERROR_ARGUMENT,
                      "it needs an alignment of %zu, and has offset %zu in a struct aligned to %zu",
                      align, offset, info->align);
    }
    for (const instar_field_info *other = build->fields; other < field; other++) {
        if (other->offset < field_end(field) && offset < field_end(other)) {
            return refuse(build->why, INSTAR_ERROR_ARGUMENT, "at offset %zu it overlaps \"%s\"",
                          offset, other->name);
        }
    }
    return true;
}

static bool place_after_others(builder *build, instar_field_info *field) {
    instar_schema_info *info = &build->schema->info;
    size_t align = kind_traits_of(field->kind)->align;
    field->offset = align_up(info->size, align);
    info->size = field_end(field);
    info->align = align > info->align ? align : info->align;
    return info->size <= INSTAR_MAX_COMPONENT_BYTES ||
           refuse(build->why, INSTAR_ERROR_LIMIT,
                  "it makes the component %zu bytes, and the limit is %d", info->size,
                  INSTAR_MAX_COMPONENT_BYTES);
}

static bool build_field(builder *build, const instar_field_desc *desc, instar_field_info *field) {
    if (!keep_names(build, desc->name, desc->was, &field->name, &field->was) ||
        !check_field_name(build, desc->name) || !CHECK_RESERVED(desc, build->why)) {
        return false;
    }
    if (kind_family_of(desc->kind) == FAMILY_NONE) {
        return invalid(build->why, "its kind is missing or unknown");
    }
    if (desc->flags & ~(uint32_t)ALL_FIELD_FLAGS) {
        return invalid(build->why, "it has a flag that is no INSTAR_FIELD_ flag");
    }
    field->kind = desc->kind;
    field->size = kind_traits_of(desc->kind)->size;
    field->count = desc->count;
    field->flags =
        desc->flags | (desc->flags & INSTAR_FIELD_OWNER_ONLY ? INSTAR_FIELD_REPLICATED : 0);
    return keep_description(build, desc->description, &field->description) &&
           build_members(build, desc, field) && build_value_type(build, desc->value_type, field) &&
           build_referent(build, desc->refers_to, field) && build_limits(build, desc, field) &&
           build_precision(build, desc->precision, field) &&
           (build->schema->info.is_struct ? place_in_struct(build, desc->offset, field)
                                          : place_after_others(build, field));
}

static bool blame_field(builder *build, size_t position) {
    const char *name = build->schema->info.fields[position].name;
    reason *why = build->why;
    return name ? refuse(why, why->code, "field \"%s\": %s", name, why->text)
                : refuse(why, why->code, "field %zu: %s", position + 1, why->text);
}

static bool build_fields(builder *build) {
    const instar_schema_desc *desc = build->desc;
    instar_schema_info *info = &build->schema->info;
    hash_index *by_name = &build->schema->fields_by_name;
    if (desc->field_count > INSTAR_MAX_FIELDS) {
        return refuse(build->why, INSTAR_ERROR_LIMIT, "it has %zu fields, and the limit is %d",
                      desc->field_count, INSTAR_MAX_FIELDS);
    }
    if (desc->field_count > 0 && !desc->fields) {
        return invalid(build->why, "`field_count` is set, but `fields` is NULL");
    }
    info->fields = build->fields =
        allocate(build, desc->field_count * sizeof *build->fields, _Alignof(instar_field_info));
    if (!build->fields ||
        !hash_index_reserve(&build->engine->allocator, by_name, desc->field_count)) {
        return refuse_out_of_memory(build->why);
    }
    for (uint32_t i = 0; i < desc->field_count; i++) {
        if (!build_field(build, &desc->fields[i], &build->fields[i])) {
            return blame_field(build, i);
        }
        const char *name = build->fields[i].name;
        hash_index_insert(by_name, hash_bytes(name, strlen(name), 0), i + 1);
        info->field_count++;
    }
    info->size = align_up(info->size, info->align);
    return true;
}

static bool build_default(builder *build, const instar_field_desc *desc,
                          const instar_field_info *field, size_t element) {
    static const char zeroes[LARGEST_KIND_SIZE] = {0};
    char *bytes = build->defaults + field_element_offset(field, element);
    instar_value value =
        desc->default_elements ? desc->default_elements[element] : desc->default_value;
    if (value.kind == INSTAR_NONE) {
        bool needs_identity = field->kind == INSTAR_QUAT && memcmp(bytes, zeroes, field->size) == 0;
        value = needs_identity ? instar_value_quat(0, 0, 0, 1)
                               : field_decode(build->engine, field, bytes);
    }
    if (!field_encode(build->engine, field, &value, bytes, build->why)) {
        return refuse(build->why, build->why->code, "its default: %s", build->why->text);
    }
    if (kind_family_of(field->kind) == FAMILY_REFERENCE &&
        memcmp(bytes, zeroes, field->size) != 0) {
        return invalid(build->why, "a reference's default is always none");
    }
    return true;
}

static bool build_defaults(builder *build) {
    instar_schema_info *info = &build->schema->info;
    info->defaults = build->defaults = allocate(build, info->size, info->align);
    if (!build->defaults) {
        return false;
    }
    if (build->desc->defaults) {
        memcpy(build->defaults, build->desc->defaults, info->size);
    }
    for (size_t i = 0; i < info->field_count; i++) {
        for (size_t element = 0; element < field_element_count(&info->fields[i]); element++) {
            if (!build_default(build, &build->desc->fields[i], &info->fields[i], element)) {
                return blame_field(build, i);
            }
        }
    }
    return schema_validate(build->engine, build->schema, build->defaults, build->why) ||
           refuse(build->why, build->why->code, "its defaults: %s", build->why->text);
}

static bool check_shape(const instar_schema_desc *desc, schema_origin origin, reason *why) {
    bool is_struct = origin == SCHEMA_FROM_STRUCT;
    if ((desc->flags & DORMANT_FLAGS) && origin != SCHEMA_FROM_FILE) {
        return invalid(why, "only the engine makes a type dormant");
    }
    if (desc->flags & ~(uint32_t)(ALL_SCHEMA_FLAGS | DORMANT_FLAGS)) {
        return invalid(why, "it has a flag that is no INSTAR_SCHEMA_ flag");
    }
    bool is_relationship = (desc->flags & INSTAR_SCHEMA_RELATIONSHIP) != 0;
    if (!is_relationship && (desc->flags & (INSTAR_SCHEMA_EXCLUSIVE | INSTAR_SCHEMA_CASCADE))) {
        return invalid(why, "only a relationship can be exclusive or cascade");
    }
    if (is_relationship && (desc->flags & INSTAR_SCHEMA_REQUIRED)) {
        return invalid(why, "a relationship cannot be required, since it would have no target");
    }
    if (desc->requirement_count > (desc->requirements ? INSTAR_MAX_TYPES : 0)) {
        return invalid(why, "`requirement_count` does not match `requirements`");
    }
    if (!is_struct) {
        return (desc->size == 0 && desc->align == 0 && !desc->defaults) ||
               invalid(why, "`size`, `align` and `defaults` belong to a struct schema; use "
                            "instar_engine_register_component_struct");
    }
    if (desc->size == 0 || desc->size > INSTAR_MAX_COMPONENT_BYTES) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "`size` is %zu, and must be from 1 to %d",
                      desc->size, INSTAR_MAX_COMPONENT_BYTES);
    }
    bool is_power_of_two = desc->align > 0 && (desc->align & (desc->align - 1)) == 0;
    if (!is_power_of_two || desc->align > INSTAR_MAX_ALIGN || desc->size % desc->align != 0) {
        return refuse(why, INSTAR_ERROR_ARGUMENT,
                      "`align` is %zu, and must be a power of two, at most %d, that divides `size`",
                      desc->align, INSTAR_MAX_ALIGN);
    }
    return true;
}

static bool build_schema(builder *build) {
    const instar_schema_desc *desc = build->desc;
    instar_schema_info *info = &build->schema->info;
    if (!keep_names(build, desc->name, desc->was, &info->name, &info->was) ||
        !CHECK_RESERVED(desc, build->why) ||
        !check_shape(desc, build->schema->origin, build->why) ||
        !keep_description(build, desc->description, &info->description)) {
        return false;
    }
    info->requirements = build->schema->requirements =
        allocate(build, desc->requirement_count * sizeof(instar_type), _Alignof(instar_type));
    return info->requirements && build_fields(build) && build_defaults(build) &&
           (!(info->flags & INSTAR_SCHEMA_UNPARSED) || dormant_check_unparsed(info, build->why));
}

schema *schema_create(instar_engine *engine, const instar_schema_desc *desc, schema_origin origin,
                      reason *why) {
    schema *created = memory_allocate(&engine->allocator, sizeof *created);
    if (!created) {
        refuse_out_of_memory(why);
        return NULL;
    }
    bool is_struct = origin == SCHEMA_FROM_STRUCT;
    *created = (schema){
        .info = {.flags = desc->flags | (origin == SCHEMA_FROM_FILE ? INSTAR_SCHEMA_DORMANT : 0),
                 .version = desc->version,
                 .is_struct = is_struct,
                 .size = desc->size,
                 .align = is_struct ? desc->align : 1},
        .origin = origin,
        .migrate_to_defaults = desc->migrate_to_defaults,
        .on_add = desc->on_add,
        .on_remove = desc->on_remove,
        .after_load = desc->after_load,
        .validate = desc->validate,
        .migrate = desc->migrate,
        .user = desc->user,
        .references = 1,
    };
    if (!build_schema(&(builder){.engine = engine, .desc = desc, .schema = created, .why = why})) {
        schema_release(&engine->allocator, created);
        return NULL;
    }
    return created;
}

schema *schema_retain(schema *shared) {
    shared->references++;
    return shared;
}

void schema_free_presets(const instar_allocator *allocator, schema *replaced) {
    for (size_t i = 0; i < replaced->presets.count; i++) {
        memory_free_aligned(allocator, replaced->presets.items[i].row);
        memory_free(allocator, replaced->presets.items[i].is_given);
        schema_release(allocator, replaced->presets.items[i].layout);
    }
    ARRAY_FREE(allocator, &replaced->presets);
}

void schema_release(const instar_allocator *allocator, schema *shared) {
    while (shared && --shared->references == 0) {
        schema *successor = shared->successor;
        if (successor && successor->predecessor == shared) {
            successor->predecessor = NULL;
        }
        for (size_t i = 0; i < shared->blocks.count; i++) {
            memory_free_aligned(allocator, shared->blocks.items[i]);
        }
        schema_free_presets(allocator, shared);
        ARRAY_FREE(allocator, &shared->blocks);
        hash_index_free(allocator, &shared->fields_by_name);
        memory_free(allocator, shared);
        shared = successor;
    }
}

bool schema_validate(instar_engine *engine, const schema *layout, const void *row, reason *why) {
    if (!layout->validate) {
        return true;
    }
    engine->seal_depth++;
    const char *objection = layout->validate(engine, row, layout->user);
    engine->seal_depth--;
    return !objection || refuse(why, INSTAR_ERROR_VALUE, "%s", objection);
}
