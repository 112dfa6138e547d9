#include "files/scene_write.h"

#include "base/array.h"
#include "core/schema.h"
#include "files/scene_format.h"
#include "files/schema_record.h"
#include "files/value_write.h"
#include "json/json_reader.h"

#include <instar/component.h>
#include <instar/object.h>
#include <instar/relationship.h>

#include <string.h>

typedef struct scene_writer {
    instar_engine *engine;
    json_writer json;
    reason *why;
    ARRAY(instar_component) components; /* of the current object */
    size_t type_count;
    bool is_used[INSTAR_MAX_TYPES + 1]; /* by the type's handle */
} scene_writer;

static bool write_component(scene_writer *writer, instar_component component,
                            const instar_schema_info *info) {
    json_writer *json = &writer->json;
    json_begin_object(json);
    json_write_key(json, SCENE_COMPONENT_ID_KEY);
    value_write_id(json, instar_component_id(writer->engine, component));
    if (info->flags & INSTAR_SCHEMA_RELATIONSHIP) {
        json_write_key(json, SCENE_TARGET_KEY);
        value_write_id(json, instar_edge_target_id(writer->engine, component));
    }
    const void *data = instar_component_read(writer->engine, component);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        json_write_key(json, field->name);
        if (!value_write_field(writer->engine, json, field, data, writer->why)) {
            return refuse(writer->why, writer->why->code, "%s.%s: %s", info->name, field->name,
                          writer->why->text);
        }
    }
    json_end_object(json);
    /* What `validate` refuses would make a file that does not load. */
    return schema_validate(writer->engine, (const schema *)info, data, writer->why) ||
           refuse(writer->why, writer->why->code, "%s: %s", info->name, writer->why->text);
}

static bool write_edges(scene_writer *writer, instar_component first,
                        const instar_schema_info *info) {
    json_begin_array(&writer->json);
    for (instar_component edge = first; edge.id != 0;
         edge = instar_edge_next_from(writer->engine, edge)) {
        if (!write_component(writer, edge, info)) {
            return false;
        }
    }
    json_end_array(&writer->json);
    return true;
}

static bool list_components(scene_writer *writer, instar_object object) {
    size_t room = writer->components.capacity;
    size_t count = instar_object_components(writer->engine, object, writer->components.items, room);
    if (!ARRAY_RESERVE(engine_allocator(writer->engine), &writer->components, count)) {
        return refuse_out_of_memory(writer->why);
    }
    writer->components.count =
        count <= room
            ? count
            : instar_object_components(writer->engine, object, writer->components.items, count);
    return true;
}

static bool write_components(scene_writer *writer, instar_object object) {
    if (!list_components(writer, object)) {
        return false;
    }
    bool has_any = false;
    instar_type latest = {0};
    for (size_t i = 0; i < writer->components.count; i++) {
        instar_component component = writer->components.items[i];
        instar_type type = instar_component_type(writer->engine, component);
        const instar_schema_info *info = instar_schema(writer->engine, type);
        if ((info->flags & INSTAR_SCHEMA_INTERNAL) || type.id == latest.id) {
            continue;
        }
        if (!has_any) {
            json_write_key(&writer->json, "components");
            json_begin_object(&writer->json);
            has_any = true;
        }
        latest = type;
        writer->is_used[type.id] = true;
        json_write_key(&writer->json, info->name);
        if (!(info->flags & INSTAR_SCHEMA_RELATIONSHIP
                  ? write_edges(writer, component, info)
                  : write_component(writer, component, info))) {
            return false;
        }
    }
    if (has_any) {
        json_end_object(&writer->json);
    }
    return true;
}

static bool write_object(scene_writer *writer, instar_object object) {
    instar_engine *engine = writer->engine;
    json_writer *json = &writer->json;
    const char *name = instar_object_name(engine, object);
    instar_object parent = instar_object_parent(engine, object);
    json_begin_object(json);
    json_write_key(json, "id");
    value_write_id(json, instar_object_id(engine, object));
    json_write_key(json, "name");
    json_write_string(json, name);
    if (parent.id != 0) {
        json_write_key(json, "parent");
        value_write_id(json, instar_object_id(engine, parent));
    }
    if (!instar_object_is_active_self(engine, object)) {
        json_write_key(json, "active");
        json_write_bool(json, false);
    }
    if (!write_components(writer, object)) {
        char excerpt[JSON_EXCERPT_SIZE];
        return refuse(writer->why, writer->why->code, "\"%s\" %s",
                      json_excerpt((instar_text){name, strlen(name)}, excerpt), writer->why->text);
    }
    json_end_object(json);
    return true;
}

static instar_object next_depth_first(instar_engine *engine, instar_object object) {
    instar_object next = instar_object_first_child(engine, object);
    for (; next.id == 0 && object.id != 0; object = instar_object_parent(engine, object)) {
        next = instar_object_next_sibling(engine, object);
    }
    return next;
}

static bool write_objects(scene_writer *writer, instar_scene scene) {
    const text_buffer *text = writer->json.text;
    json_write_key(&writer->json, "objects");
    json_begin_array(&writer->json);
    for (instar_object object = instar_scene_first_root(writer->engine, scene);
         object.id != 0 && !text->failed && text->length <= SCENE_MAX_BYTES;
         object = next_depth_first(writer->engine, object)) {
        if (!write_object(writer, object)) {
            return false;
        }
    }
    json_end_array(&writer->json);
    return true;
}

static bool write_header(const scene_writer *writer, text_buffer *header) {
    json_writer json = {.text = header};
    json_begin_object(&json);
    json_write_key(&json, "format");
    json_write_string(&json, SCENE_FORMAT_NAME);
    json_write_key(&json, "version");
    json_write_unsigned(&json, SCENE_FORMAT_VERSION);
    json_write_key(&json, "schemas");
    json_begin_object(&json);
    for (size_t i = 0; i < writer->type_count; i++) {
        instar_type type = instar_engine_type_at(writer->engine, i);
        if (!writer->is_used[type.id]) {
            continue;
        }
        const instar_schema_info *info = instar_schema(writer->engine, type);
        json_write_key(&json, info->name);
        if (!schema_record_write(writer->engine, &json, info, writer->why)) {
            return false;
        }
    }
    json_end_object(&json);
    return true;
}

static void prepend(text_buffer *text, const text_buffer *front) {
    size_t length = text->length;
    text->failed = text->failed || front->failed;
    text_append_bytes(text, front->data, front->length);
    if (!text->failed) {
        memmove(text->data + front->length, text->data, length);
        memcpy(text->data, front->data, front->length);
    }
}

/* The header lists the schemas in use, which only the objects tell, so it is written last. */
static bool write_scene(scene_writer *writer, instar_scene scene, text_buffer *text) {
    writer->json = (json_writer){.text = text, .depth = 1, .has_items = true};
    if (!write_objects(writer, scene)) {
        return false;
    }
    json_end_object(&writer->json);
    text_append(text, "\n");

    text_buffer header = {.allocator = text->allocator};
    bool is_written = write_header(writer, &header);
    if (is_written) {
        prepend(text, &header);
    }
    text_buffer_free(&header);
    return is_written;
}

bool scene_write(instar_engine *engine, instar_scene scene, text_buffer *text, reason *why) {
    const instar_allocator *allocator = engine_allocator(engine);
    scene_writer writer = {
        .engine = engine, .why = why, .type_count = instar_engine_type_count(engine)};
    bool is_written = write_scene(&writer, scene, text);
    ARRAY_FREE(allocator, &writer.components);
    if (is_written && text->length > SCENE_MAX_BYTES) {
        return refuse(why, INSTAR_ERROR_LIMIT,
                      "its text is larger than the limit, %zu bytes; split it into several scenes",
                      SCENE_MAX_BYTES);
    }
    return is_written && (!text->failed || refuse_out_of_memory(why));
}
