#include "files/scene_write.h"

#include "files/scene_format.h"
#include "files/schema_record.h"
#include "files/unparsed.h"
#include "files/value_write.h"

#include <instar/component.h>
#include <instar/object.h>
#include <instar/relationship.h>

#include <string.h>

bool scene_writer_use(scene_writer *writer, const component_type *type, instar_string record) {
    if (!ARRAY_EXTEND(&writer->engine->allocator, &writer->types, (size_t)type->tag + 1)) {
        return refuse_out_of_memory(writer->why);
    }
    used_type *use = &writer->types.items[type->tag];
    if (use->is_used && use->record.id != record.id) {
        return refuse(writer->why, INSTAR_ERROR_REFUSED,
                      "%s: nothing defines it, and its instances come from files that record "
                      "different schemas; load its script first",
                      type_name(type));
    }
    *use = (used_type){true, record};
    return true;
}

bool scene_write_fields(scene_writer *writer, const component_type *type, const void *row) {
    const instar_schema_info *info = &type->schema->info;
    reason *why = writer->why;
    if (info->flags & INSTAR_SCHEMA_UNPARSED) {
        return scene_writer_use(writer, type, ((const unparsed_row *)row)->record) &&
               (unparsed_write_fields(writer->engine, &writer->json, row, why) ||
                refuse(why, why->code, "%s: %s", info->name, why->text));
    }
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        json_write_key(&writer->json, field->name);
        if (!value_write_field(writer->engine, &writer->json, field, row, why)) {
            return refuse(why, why->code, "%s.%s: %s", info->name, field->name, why->text);
        }
    }
    /* What `validate` refuses would make a file that does not load. */
    return scene_writer_use(writer, type, (instar_string){0}) &&
           (schema_validate(writer->engine, type->schema, row, why) ||
            refuse(why, why->code, "%s: %s", info->name, why->text));
}

static bool write_component(scene_writer *writer, instar_component component) {
    const component_type *type = component_lookup(writer->engine, component).type;
    if (!type) {
        return refuse(writer->why, INSTAR_ERROR_HANDLE, "a component has been destroyed");
    }
    json_writer *json = &writer->json;
    json_begin_object(json);
    json_write_key(json, SCENE_COMPONENT_ID_KEY);
    value_write_id(json, instar_component_id(writer->engine, component));
    if (type_is_relationship(type)) {
        json_write_key(json, SCENE_TARGET_KEY);
        value_write_id(json, instar_edge_target_id(writer->engine, component));
    }
    bool is_written =
        scene_write_fields(writer, type, instar_component_read(writer->engine, component));
    json_end_object(json);
    return is_written;
}

static bool write_edges(scene_writer *writer, instar_component first) {
    json_begin_array(&writer->json);
    for (instar_component edge = first; edge.id != 0;
         edge = instar_edge_next_from(writer->engine, edge)) {
        if (!write_component(writer, edge)) {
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
        json_write_key(&writer->json, info->name);
        if (!(info->flags & INSTAR_SCHEMA_RELATIONSHIP ? write_edges(writer, component)
                                                       : write_component(writer, component))) {
            return false;
        }
    }
    if (has_any) {
        json_end_object(&writer->json);
    }
    return true;
}

static bool check_text(const text_buffer *text, reason *why) {
    if (text->length > SCENE_MAX_BYTES) {
        return refuse(why, INSTAR_ERROR_LIMIT,
                      "its text is larger than the limit, %zu bytes; split it into several scenes",
                      SCENE_MAX_BYTES);
    }
    return !text->failed || refuse_out_of_memory(why);
}

bool scene_write_object(scene_writer *writer, instar_object object) {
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
    scene_progress_step(&writer->progress, writer->progress.objects, writer->object_total);
    return check_text(json->text, writer->why);
}

static bool write_record(const scene_writer *writer, json_writer *json,
                         const component_type *type) {
    used_type use =
        type->tag < writer->types.count ? writer->types.items[type->tag] : (used_type){0};
    bool is_unparsed = type_has_flag(type, INSTAR_SCHEMA_UNPARSED);
    if (!use.is_used || (is_unparsed && use.record.id == 0)) {
        return true;
    }
    json_write_key(json, type_name(type));
    return is_unparsed
               ? unparsed_write_record(writer->engine, json, use.record, writer->why)
               : schema_record_write(writer->engine, json, &type->schema->info, writer->why);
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
    const type_list *types = &writer->engine->types.by_name;
    for (size_t i = 0; i < types->count; i++) {
        if (!write_record(writer, &json, types->items[i])) {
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
static bool write_scene(scene_writer *writer, scene_body *body, void *user) {
    text_buffer *text = writer->json.text;
    json_write_key(&writer->json, "objects");
    json_begin_array(&writer->json);
    if (!body(writer, user)) {
        return false;
    }
    json_end_array(&writer->json);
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

bool scene_write(instar_engine *engine, const char *name, text_buffer *text, scene_body *body,
                 void *user, reason *why) {
    scene_writer writer = {
        .engine = engine,
        .json = {.text = text, .depth = 1, .has_items = true},
        .why = why,
        .progress = {.options = scene_options_of(engine), .name = name, .is_saving = true},
    };
    bool is_written = write_scene(&writer, body, user) && check_text(text, why);
    scene_progress_end(&writer.progress);
    ARRAY_FREE(&engine->allocator, &writer.components);
    ARRAY_FREE(&engine->allocator, &writer.types);
    return is_written;
}
