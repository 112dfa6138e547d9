#include "files/content_write.h"

#include "core/field.h"
#include "core/kind.h"
#include "files/content_copy.h"
#include "files/content_unparsed.h"
#include "files/prefab_link.h"
#include "files/scene_format.h"
#include "files/value_write.h"

#include <stdlib.h>

typedef struct content_writer {
    scene_writer *scene;
    json_writer *json;
    const content *source;
    ARRAY(const content_component *) sorted;
    bool has_whole_rows; /* the current instance's overrides are from the world, not from a file */
} content_writer;

static void write_references(const content_writer *writer, const instar_field_info *field,
                             const char *row) {
    if (field->count > 0) {
        json_begin_array(writer->json);
    }
    for (size_t i = 0; i < field_element_count(field); i++) {
        value_write_id(writer->json,
                       content_reference(writer->source, row + field_element_offset(field, i)));
    }
    if (field->count > 0) {
        json_end_array(writer->json);
    }
}

static bool write_unparsed(const content_writer *writer, const content_component *component) {
    instar_engine *engine = writer->source->engine;
    const unparsed_row *row = (void *)component->row.bytes;
    text_buffer text = {.allocator = &engine->allocator};
    content_unparsed_text(writer->source, row, &text);
    unparsed_row plain = {.record = row->record};
    reason *why = writer->scene->why;
    bool is_written = (!text.failed || refuse_out_of_memory(why)) &&
                      strings_intern(&engine->allocator, &engine->strings,
                                     (instar_text){text.data, text.length}, &plain.text, why) &&
                      scene_write_fields(writer->scene, component->type, &plain);
    text_buffer_free(&text);
    return is_written;
}

static bool write_fields(const content_writer *writer, const content_component *component) {
    instar_engine *engine = writer->source->engine;
    const schema *layout = component->row.layout;
    const char *row = component->row.bytes;
    reason *why = writer->scene->why;
    for (size_t i = 0; i < layout->info.field_count; i++) {
        const instar_field_info *field = &layout->info.fields[i];
        if (component->causes && component->causes[i] == OVERRIDE_NONE) {
            continue;
        }
        json_write_key(writer->json, field->name);
        if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
            write_references(writer, field, row);
        } else if (!value_write_field(engine, writer->json, field, row, why)) {
            return refuse(why, why->code, "%s.%s: %s", layout->info.name, field->name, why->text);
        }
    }
    bool is_whole = !component->is_unused && (!component->causes || writer->has_whole_rows);
    return scene_writer_use(writer->scene, component->type, (instar_string){0}) &&
           (!is_whole || schema_validate(engine, layout, row, why) ||
            refuse(why, why->code, "%s: %s", layout->info.name, why->text));
}

static void write_id(json_writer *json, const char *key, instar_uuid id) {
    if (!instar_uuid_is_none(id)) {
        json_write_key(json, key);
        value_write_id(json, id);
    }
}

static bool write_component(const content_writer *writer, const content_component *component) {
    json_writer *json = writer->json;
    if (component->role == ROLE_REMOVED) {
        if (type_is_relationship(component->type)) {
            value_write_id(json, component->target);
        } else {
            json_write_bool(json, true);
        }
        return true;
    }
    json_begin_object(json);
    write_id(json, SCENE_COMPONENT_ID_KEY, component->id);
    write_id(json, SCENE_TARGET_KEY, component->target);
    bool is_written = type_has_flag(component->type, INSTAR_SCHEMA_UNPARSED)
                          ? write_unparsed(writer, component)
                          : write_fields(writer, component);
    json_end_object(json);
    return is_written;
}

static int compare_components(const void *first_item, const void *second_item) {
    const content_component *first = *(const content_component *const *)first_item;
    const content_component *second = *(const content_component *const *)second_item;
    int order = strcmp(type_name(first->type), type_name(second->type));
    return order != 0 ? order : (first > second) - (first < second);
}

static bool sort_components(content_writer *writer, uint32_t object, component_role role) {
    const content *source = writer->source;
    writer->sorted.count = 0;
    for (uint32_t i = 0; i < source->objects.items[object].component_count; i++) {
        const content_component *component = content_component_of(source, object, i);
        if (component->role == role &&
            !ARRAY_PUSH(&source->engine->allocator, &writer->sorted, component)) {
            return refuse_out_of_memory(writer->scene->why);
        }
    }
    if (writer->sorted.count > 1) {
        qsort((void *)writer->sorted.items, writer->sorted.count, ARRAY_ITEM_SIZE(&writer->sorted),
              compare_components);
    }
    return true;
}

static bool write_map(content_writer *writer, uint32_t object, const char *key,
                      component_role role) {
    if (!sort_components(writer, object, role)) {
        return false;
    }
    size_t count = writer->sorted.count;
    if (count == 0) {
        return true;
    }
    json_write_key(writer->json, key);
    json_begin_object(writer->json);
    for (size_t i = 0; i < count;) {
        const component_type *type = writer->sorted.items[i]->type;
        json_write_key(writer->json, type_name(type));
        if (type_is_relationship(type)) {
            json_begin_array(writer->json);
        }
        for (; i < count && writer->sorted.items[i]->type == type; i++) {
            if (!write_component(writer, writer->sorted.items[i])) {
                return false;
            }
        }
        if (type_is_relationship(type)) {
            json_end_array(writer->json);
        }
    }
    json_end_object(writer->json);
    return true;
}

/* Everything of an object or an entry but its parts. */
static bool write_members(content_writer *writer, uint32_t position) {
    const content_object *object = &writer->source->objects.items[position];
    const instar_engine *engine = writer->source->engine;
    json_writer *json = writer->json;
    bool is_plain = object->role == OBJECT_PLAIN;
    write_id(json, "id", object->id);
    if (is_plain || object->name_cause != OVERRIDE_NONE) {
        json_write_key(json, "name");
        json_write_string(json, instar_string_text(engine, object->name));
    }
    if (object->role != OBJECT_PART || object->parent_cause != OVERRIDE_NONE) {
        write_id(json, "parent", object->parent);
    }
    if (is_plain ? object->inactive : object->active_cause != OVERRIDE_NONE) {
        json_write_key(json, "active");
        json_write_bool(json, !object->inactive);
    }
    if (object->role == OBJECT_INSTANCE) {
        json_write_key(json, "prefab");
        json_write_string(json, instar_string_text(engine, object->prefab));
    }
    bool is_written = is_plain ? write_map(writer, position, "components", ROLE_WHOLE)
                               : write_map(writer, position, "overrides", ROLE_OVERRIDE) &&
                                     write_map(writer, position, "added", ROLE_WHOLE) &&
                                     write_map(writer, position, "removed", ROLE_REMOVED);
    reason *why = writer->scene->why;
    return is_written ||
           refuse(why, why->code, "\"%.*s\" %s",
                  QUOTED_TEXT(strings_text(&engine->strings, object->name)), why->text);
}

static bool write_parts(content_writer *writer, uint32_t first) {
    json_write_key(writer->json, "parts");
    json_begin_object(writer->json);
    bool is_written = true;
    for (uint32_t at = first; is_written && at != 0;
         at = writer->source->objects.items[at].next_part) {
        char part[INSTAR_UUID_TEXT_SIZE];
        instar_uuid_format(writer->source->objects.items[at].part, part);
        json_write_key(writer->json, part);
        if (writer->source->objects.items[at].role == OBJECT_REMOVED_PART) {
            json_write_null(writer->json);
            continue;
        }
        json_begin_object(writer->json);
        is_written = write_members(writer, at);
        json_end_object(writer->json);
    }
    json_end_object(writer->json);
    return is_written;
}

bool content_write_objects(scene_writer *writer, const content *source) {
    content_writer work = {.scene = writer, .json = &writer->json, .source = source};
    bool is_written = true;
    for (uint32_t i = 0; is_written && i < source->objects.count; i++) {
        const content_object *object = &source->objects.items[i];
        if (object->role != OBJECT_PLAIN && object->role != OBJECT_INSTANCE) {
            continue;
        }
        work.has_whole_rows = object->version != PREFAB_LATEST;
        json_begin_object(work.json);
        is_written = write_members(&work, i) &&
                     (object->next_part == 0 || write_parts(&work, object->next_part));
        json_end_object(work.json);
        scene_progress_step(&writer->progress, writer->progress.objects, writer->object_total);
    }
    ARRAY_FREE(&source->engine->allocator, &work.sorted);
    return is_written;
}

static bool write_body(scene_writer *writer, void *user) {
    return content_write_objects(writer, *(const content **)user);
}

bool content_write_text(const content *source, text_buffer *text, reason *why) {
    return scene_write(source->engine, "a prefab", text, write_body, (void *)&source, why);
}
