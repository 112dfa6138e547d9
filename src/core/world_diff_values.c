/* Comparing values, and putting them in words. */
#include "base/hash.h"
#include "core/any_path.h"
#include "core/field.h"
#include "core/ids.h"
#include "core/kind.h"
#include "core/number.h"
#include "core/world_diff.h"

/* The way from a field to the items being compared. */
typedef struct table_walk {
    world_diff *diff;
    const diff_subject *subject;
    const char *field;
    const any_item *keys[INSTAR_MAX_TABLE_DEPTH];
    size_t depth;
} table_walk;

diff_target world_diff_target(const world_diff *diff, diff_side side, uint64_t handle) {
    const object_table *objects = &diff->worlds[side].objects;
    const component_type *type = registry_type(&diff->engine->types, handle_tag(handle));
    uint32_t index = handle_index(handle);
    diff_target none = {.object = NO_INDEX};
    if (type) {
        const pool *components = &diff->worlds[side].pools.items[type->tag - 1];
        uint32_t row = pool_row_of_handle(components, (instar_component){handle});
        if (row == NO_INDEX) {
            return none;
        }
        uint32_t owner = components->links.items[row].owner;
        const instar_uuid *own_id = pool_own_id(components, index);
        return (diff_target){own_id ? *own_id : id_salted(objects->ids.items[owner], type), owner,
                             type};
    }
    if (object_lookup(objects, (instar_object){handle})) {
        return (diff_target){objects->ids.items[index], index, NULL};
    }
    bool is_absent =
        handle != 0 && index < objects->records.count &&
        object_at(objects, index)->stamp == stamp_retag(handle_stamp(handle), TAG_ABSENT);
    return is_absent ? (diff_target){objects->ids.items[index], NO_INDEX, NULL} : none;
}

diff_text world_diff_describe(const world_diff *diff, diff_side side, diff_target target) {
    if (target.object == NO_INDEX) {
        return instar_uuid_is_none(target.id) ? diff_format("none")
                                              : diff_format("absent %s", diff_id(target.id).text);
    }
    const object_table *objects = &diff->worlds[side].objects;
    instar_text name =
        strings_text(&diff->engine->strings, object_at(objects, target.object)->name);
    return diff_format("%s (%.8s)%s%s", diff_quoted(name, 0).text,
                       diff_id(objects->ids.items[target.object]).text, target.type ? " " : "",
                       target.type ? type_name(target.type) : "");
}

static diff_text describe_floats(const void *bytes, size_t size) {
    diff_text list = {""};
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float part = 0;
        char digits[NUMBER_TEXT_SIZE];
        memcpy(&part, (const char *)bytes + offset, sizeof part);
        number_format_float(part, digits);
        list = diff_format("%s%s%s", list.text, offset > 0 ? ", " : "", digits);
    }
    return diff_format("(%s)", list.text);
}

static size_t shared_length(instar_text first, instar_text second) {
    size_t length = 0;
    while (length < first.length && length < second.length &&
           first.data[length] == second.data[length]) {
        length++;
    }
    return length;
}

static diff_text describe_curve(const curve *line) {
    return diff_format("%s of %zu keypoints, with hash %08x", line->type->name, line->count,
                       (unsigned)line->hash);
}

static diff_text describe_item(const any_item *item, const any_item *other) {
    switch (any_tag_of(item)) {
    case ANY_NUMBER:
        return diff_number(any_number(item));
    case ANY_STRING:
        return diff_quoted(any_text(item), any_tag_of(other) == ANY_STRING
                                               ? shared_length(any_text(item), any_text(other))
                                               : 0);
    case ANY_FALSE:
    case ANY_TRUE:
        return diff_format("%s", any_tag_of(item) == ANY_TRUE ? "true" : "false");
    case ANY_OBJECT:
    case ANY_COMPONENT:
        return diff_id(any_id(item));
    case ANY_VEC3:
    case ANY_VEC4:
    case ANY_QUAT:
    case ANY_COLOR:
        return describe_floats(any_at(item, ANY_TAG_SIZE), any_size(item) - ANY_TAG_SIZE);
    case ANY_VALUE:
        return diff_format("%s with hash %08x", (const char *)any_at(item, ANY_SIZED_HEADER),
                           (unsigned)hash_bytes(item, any_size(item), 0));
    case ANY_TABLE:
        return diff_format("a table of %u", any_table_of(item).count);
    case ANY_NIL:
        break;
    }
    return diff_format("nil");
}

static void compare_items(table_walk *walk, const any_item *first, const any_item *second);

/* Both have their keys in order. */
static void compare_tables(table_walk *walk, const any_item *first, const any_item *second) {
    const any_item *keys[] = {any_first_key(first), any_first_key(second)};
    const any_item *ends[] = {any_after(first), any_after(second)};
    while (keys[0] != ends[0] || keys[1] != ends[1]) {
        int order = keys[0] == ends[0] ? 1 : -1;
        if (keys[0] != ends[0] && keys[1] != ends[1]) {
            order = any_compare_keys(keys[0], keys[1]);
        }
        const any_item *values[] = {order <= 0 ? any_after(keys[0]) : NULL,
                                    order >= 0 ? any_after(keys[1]) : NULL};
        walk->keys[walk->depth++] = keys[order > 0];
        compare_items(walk, values[0], values[1]);
        walk->depth--;
        for (diff_side side = 0; side < SIDE_COUNT; side++) {
            keys[side] = values[side] ? any_after(values[side]) : keys[side];
        }
    }
}

static void compare_items(table_walk *walk, const any_item *first, const any_item *second) {
    if (first && second ? any_equal(first, second) : first == second) {
        return;
    }
    if (any_tag_of(first) == ANY_TABLE && any_tag_of(second) == ANY_TABLE &&
        walk->depth < COUNT_OF(walk->keys)) {
        compare_tables(walk, first, second);
        return;
    }
    char path[ANY_PATH_SIZE];
    any_path_format(walk->field, walk->keys, walk->depth, path);
    DIFF_ADD(&walk->diff->report, walk->subject, path, describe_item(first, second),
             describe_item(second, first));
}

static diff_target target_in(const world_diff *diff, diff_side side, const char *bytes) {
    uint64_t handle = 0;
    memcpy(&handle, bytes, sizeof handle);
    return world_diff_target(diff, side, handle);
}

static diff_text describe(const world_diff *diff, diff_side side, const instar_field_info *field,
                          const char *const bytes[SIDE_COUNT]) {
    const instar_engine *engine = diff->engine;
    instar_value value = field_decode(engine, field, bytes[side]);
    char digits[NUMBER_TEXT_SIZE];
    switch (kind_family_of(field->kind)) {
    case FAMILY_BOOL:
        return diff_format("%s", value.as.boolean ? "true" : "false");
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
        return diff_format("%s", number_describe(&value, digits));
    case FAMILY_VECTOR:
        return describe_floats(bytes[side], field->size);
    case FAMILY_STRING:
    case FAMILY_ENUM:
        return diff_quoted(
            value.as.text,
            shared_length(value.as.text, field_decode(engine, field, bytes[!side]).as.text));
    case FAMILY_UUID:
        return diff_id(value.as.uuid);
    case FAMILY_REFERENCE:
        return world_diff_describe(diff, side, target_in(diff, side, bytes[side]));
    case FAMILY_VALUE:
        return describe_curve(sequences_curve(&engine->sequences, value.as.sequence));
    case FAMILY_ANY:
    case FAMILY_NONE:
        break;
    }
    return diff_format("nil");
}

static bool are_same(const world_diff *diff, const instar_field_info *field,
                     const char *const bytes[SIDE_COUNT]) {
    if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
        return instar_uuid_equal(target_in(diff, SIDE_FIRST, bytes[0]).id,
                                 target_in(diff, SIDE_SECOND, bytes[1]).id);
    }
    return memcmp(bytes[0], bytes[1], field->size) == 0 ||
           (field->kind == INSTAR_VALUE &&
            field_decode(diff->engine, field, bytes[0]).as.sequence.id ==
                field_decode(diff->engine, field, bytes[1]).as.sequence.id);
}

static void compare_element(world_diff *diff, const diff_subject *subject,
                            const instar_field_info *field, size_t element,
                            const char *const bytes[SIDE_COUNT]) {
    diff_text name = field->count > 0 ? diff_format("%s[%zu]", field->name, element + 1)
                                      : diff_format("%s", field->name);
    if (field->kind == INSTAR_ANY) {
        table_walk walk = {.diff = diff, .subject = subject, .field = name.text};
        compare_items(&walk, field_decode(diff->engine, field, bytes[0]).as.any,
                      field_decode(diff->engine, field, bytes[1]).as.any);
    } else {
        DIFF_ADD(&diff->report, subject, name.text, describe(diff, SIDE_FIRST, field, bytes),
                 describe(diff, SIDE_SECOND, field, bytes));
    }
}

void world_diff_fields(world_diff *diff, const diff_subject *subject,
                       const instar_schema_info *info, const char *const rows[SIDE_COUNT]) {
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        for (size_t element = 0; element < field_element_count(field); element++) {
            size_t offset = field_element_offset(field, element);
            const char *const bytes[] = {rows[0] + offset, rows[1] + offset};
            if (!are_same(diff, field, bytes)) {
                compare_element(diff, subject, field, element, bytes);
            }
        }
    }
}
