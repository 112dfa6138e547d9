#include "core/any.h"

#include "core/engine.h"

#include <instar/component.h>
#include <instar/object.h>

#define HAS_SIZE UINT8_MAX

static const struct {
    instar_kind kind;
    uint8_t payload;
} tags[] = {
    [ANY_NUMBER] = {INSTAR_F64, sizeof(double)},
    [ANY_STRING] = {INSTAR_STRING, HAS_SIZE},
    [ANY_FALSE] = {INSTAR_BOOL, 0},
    [ANY_TRUE] = {INSTAR_BOOL, 0},
    [ANY_OBJECT] = {INSTAR_OBJECT, sizeof(instar_uuid)},
    [ANY_COMPONENT] = {INSTAR_COMPONENT, sizeof(instar_uuid)},
    [ANY_VEC3] = {INSTAR_VEC3, sizeof(instar_vec3)},
    [ANY_VEC4] = {INSTAR_VEC4, sizeof(instar_vec4)},
    [ANY_QUAT] = {INSTAR_QUAT, sizeof(instar_quat)},
    [ANY_COLOR] = {INSTAR_COLOR, sizeof(instar_color)},
    [ANY_VALUE] = {INSTAR_VALUE, HAS_SIZE},
    [ANY_TABLE] = {INSTAR_ANY, HAS_SIZE},
    [ANY_NIL] = {INSTAR_NONE, 0},
};

size_t any_size(const any_item *item) {
    uint32_t size = tags[any_tag_of(item)].payload;
    if (size != HAS_SIZE) {
        return item ? ANY_TAG_SIZE + size : 0;
    }
    memcpy(&size, any_at(item, ANY_TAG_SIZE), sizeof size);
    return size;
}

instar_text any_text(const any_item *item) {
    return (instar_text){(const char *)item + ANY_SIZED_HEADER,
                         any_size(item) - ANY_SIZED_HEADER - 1};
}

instar_uuid any_id(const any_item *item) {
    instar_uuid id;
    memcpy(&id, any_at(item, ANY_TAG_SIZE), sizeof id);
    return id;
}

instar_kind any_kind_for(any_tag tag) {
    return tags[tag].kind;
}

any_tag any_tag_for(instar_kind kind) {
    any_tag tag = ANY_NUMBER;
    while (tag != ANY_NIL && tags[tag].kind != kind) {
        tag++;
    }
    return tag;
}

bool any_equal(const any_item *first, const any_item *second) {
    size_t size = any_size(first);
    return size == any_size(second) && (size == 0 || memcmp(first, second, size) == 0);
}

int any_compare_keys(const any_item *first, const any_item *second) {
    any_tag tag = any_tag_of(first);
    if (tag != any_tag_of(second)) {
        return tag < any_tag_of(second) ? -1 : 1;
    }
    if (tag == ANY_NUMBER) {
        return (any_number(first) > any_number(second)) - (any_number(first) < any_number(second));
    }
    if (tag == ANY_STRING) {
        return strcmp((const char *)first + ANY_SIZED_HEADER,
                      (const char *)second + ANY_SIZED_HEADER);
    }
    return memcmp(first, second, any_size(first));
}

bool any_is_list(const any_item *table) {
    uint32_t count = any_table_of(table).count;
    const any_item *key = any_first_key(table);
    for (uint32_t position = 1; position <= count; position++, key = any_after(any_after(key))) {
        if (any_tag_of(key) != ANY_NUMBER || any_number(key) != position) {
            return false;
        }
    }
    return count > 0;
}

static bool open_sequence(instar_engine *engine, const any_item *item, instar_value *value,
                          reason *why) {
    instar_text name = instar_value_string((const char *)item + ANY_SIZED_HEADER).as.text;
    size_t start = ANY_SIZED_HEADER + name.length + 1;
    size_t size = any_size(item) - start;
    const value_type *type = value_type_find(&engine->sequences, name, why);
    if (!type) {
        return false;
    }
    instar_keypoint *aligned = memory_duplicate(&engine->allocator, any_at(item, start), size);
    bool is_open = aligned ? sequences_intern(&engine->allocator, &engine->sequences, type, aligned,
                                              size / sizeof *aligned, &value->as.sequence, why)
                           : refuse_out_of_memory(why);
    memory_free(&engine->allocator, aligned);
    return is_open;
}

bool any_open(instar_engine *engine, const any_item *item, instar_value *value, reason *why) {
    *value = (instar_value){.kind = any_kind(item)};
    switch (any_tag_of(item)) {
    case ANY_NUMBER:
    case ANY_VEC3:
    case ANY_VEC4:
    case ANY_QUAT:
    case ANY_COLOR:
        memcpy(&value->as, any_at(item, ANY_TAG_SIZE), any_size(item) - ANY_TAG_SIZE);
        break;
    case ANY_STRING:
        value->as.text = any_text(item);
        break;
    case ANY_TRUE:
        value->as.boolean = true;
        break;
    case ANY_OBJECT:
        value->as.object = (instar_object){any_target(engine, item)};
        break;
    case ANY_COMPONENT:
        value->as.component = (instar_component){any_target(engine, item)};
        break;
    case ANY_VALUE:
        return open_sequence(engine, item, value, why);
    case ANY_TABLE:
        value->as.any = item;
        break;
    case ANY_FALSE:
    case ANY_NIL:
        break;
    }
    return true;
}

/* A table's entries follow its header, so all items can be passed in one walk. */
const any_item *any_next_reference(const any_item *root, const any_item *previous) {
    const any_item *end = root ? any_after(root) : NULL;
    for (const any_item *item = previous ? any_after(previous) : root; item != end;) {
        any_tag tag = any_tag_of(item);
        if (tag == ANY_OBJECT || tag == ANY_COMPONENT) {
            return item;
        }
        item = tag == ANY_TABLE ? any_first_key(item) : any_after(item);
    }
    return NULL;
}

uint64_t any_target(instar_engine *engine, const any_item *reference) {
    return any_tag_of(reference) == ANY_OBJECT
               ? instar_object_from_id(engine, any_id(reference)).id
               : instar_component_from_id(engine, any_id(reference)).id;
}

uint32_t any_placeholder(instar_engine *engine, const any_item *reference) {
    return object_table_find(&engine->allocator, &engine->objects, any_id(reference), TAG_ABSENT);
}

const any_item *any_load(const instar_engine *engine, instar_any stored) {
    return strings_bytes(&engine->strings, stored.id);
}

bool any_store(instar_engine *engine, const any_item *item, instar_any *stored, reason *why) {
    *stored = (instar_any){0};
    if (item) {
        stored->id =
            strings_intern_bytes(&engine->allocator, &engine->strings, item, any_size(item));
    }
    return !item || stored->id != 0 || refuse_out_of_memory(why);
}
