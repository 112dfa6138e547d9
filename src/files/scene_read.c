#include "files/scene_read.h"

#include "base/array.h"
#include "files/component_read.h"
#include "files/scene_format.h"
#include "files/schema_record.h"
#include "files/value_read.h"
#include "json/json_keys.h"

#include <instar/object.h>

#include <inttypes.h>

typedef enum scene_key {
    SCENE_FORMAT,
    SCENE_VERSION,
    SCENE_SCHEMAS,
    SCENE_OBJECTS
} scene_key;
static const char *const scene_keys[] = {"format", "version", "schemas", "objects"};

typedef enum object_key {
    OBJECT_ID,
    OBJECT_NAME,
    OBJECT_PARENT,
    OBJECT_ACTIVE,
    OBJECT_COMPONENTS,
} object_key;
static const char *const object_keys[] = {"id", "name", "parent", "active", "components"};

static const instar_field_info name_field = {.kind = INSTAR_STRING, .size = sizeof(instar_string)};
static const instar_field_info active_field = {.kind = INSTAR_BOOL, .size = sizeof(bool)};

static bool read_object_member(scene_reader *reader, object_key key, const json_token *first,
                               draft_object *object) {
    bool is_active = true;
    switch (key) {
    case OBJECT_ID:
        return value_read_id(reader->json, first, &object->id);
    case OBJECT_NAME:
        return component_read_value(reader, first, &name_field, &object->name);
    case OBJECT_PARENT:
        return value_read_id(reader->json, first, &object->parent);
    case OBJECT_ACTIVE:
        if (!component_read_value(reader, first, &active_field, &is_active)) {
            return false;
        }
        object->inactive = !is_active;
        return true;
    case OBJECT_COMPONENTS:
        return component_read_all(reader, first);
    }
    return false;
}

static bool read_object(scene_reader *reader) {
    draft_object *object = scene_draft_add_object(reader->draft);
    if (!object) {
        return json_fail_out_of_memory(reader->json);
    }
    json_known_keys keys = {object_keys, COUNT_OF(object_keys), 0};
    for (json_token token; json_next(reader->json, &token);) {
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        size_t key = 0;
        if (!json_known_key(reader->json, &keys, &token, &key) ||
            !json_next(reader->json, &token)) {
            return false;
        }
        reader->place.key = object_keys[key];
        if (!read_object_member(reader, (object_key)key, &token, object)) {
            return false;
        }
        reader->place.key = NULL;
    }
    return false;
}

static bool read_objects(scene_reader *reader, const json_token *first) {
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(reader->json, first, "a list of objects in [ ]");
    }
    size_t count = 0;
    for (json_token token; json_next(reader->json, &token); count++) {
        if (token.kind != JSON_OBJECT) {
            return token.kind == JSON_CLOSE ||
                   json_fail_expected(reader->json, &token, "an object in { }");
        }
        if (count == INSTAR_MAX_OBJECTS) {
            return json_fail(reader->json, token.offset,
                             "there are more objects than the limit, %d", INSTAR_MAX_OBJECTS);
        }
        reader->place.object = count;
        if (!read_object(reader)) {
            return false;
        }
        reader->place.object = SCENE_NO_POSITION;
    }
    return false;
}

/* The record of a type that is gone matters only if an object has it, and that is refused there. */
static bool read_schema(scene_reader *reader, const json_token *key) {
    reason why;
    instar_type type = scene_draft_find_type(reader->draft, key->text, &why);
    json_token first;
    if (!json_next(reader->json, &first)) {
        return false;
    }
    if (type.id == 0) {
        return json_skip(reader->json, &first);
    }
    reader->place.schema = instar_schema(reader->engine, type);
    if (!schema_record_check(reader->json, &first, reader->place.schema)) {
        return false;
    }
    reader->place.schema = NULL;
    return true;
}

static bool read_schemas(scene_reader *reader, const json_token *first) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "schemas in { }");
    }
    json_key_set names = {0};
    json_token key;
    bool is_good = json_next(reader->json, &key);
    while (is_good && key.kind != JSON_CLOSE) {
        is_good = json_key_set_add(reader->json, &names, &key) && read_schema(reader, &key) &&
                  json_next(reader->json, &key);
    }
    json_key_set_free(reader->json, &names);
    return is_good;
}

static bool check_format(json_reader *json, const json_token *token) {
    return (token->kind == JSON_STRING && json_text_is(token->text, SCENE_FORMAT_NAME)) ||
           json_fail_expected(json, token, "the format \"" SCENE_FORMAT_NAME "\"");
}

static bool check_version(json_reader *json, const json_token *token) {
    uint64_t version = 0;
    if (!value_read_version(json, token, &version)) {
        return false;
    }
    if (version > SCENE_FORMAT_VERSION) {
        return json_fail(json, token->offset,
                         "version %" PRIu64 " of the format is newer than this Instar, which reads "
                         "up to version %d; update Instar",
                         version, SCENE_FORMAT_VERSION);
    }
    return version > 0 || json_fail_expected(json, token, "a version from 1 up");
}

/* Format and version come first, wherever they stand: the rest of a file of another kind would only
 * give misleading errors. In a saved file this reads the first three lines. */
static bool check_header(json_reader *json) {
    json_token start;
    if (!json_next(json, &start)) {
        return false;
    }
    if (start.kind != JSON_OBJECT) {
        return json_fail_expected(json, &start, "a scene in { }");
    }
    bool has_format = false;
    bool has_version = false;
    while (!has_format || !has_version) {
        json_token token;
        if (!json_next(json, &token)) {
            return false;
        }
        if (token.kind == JSON_CLOSE) {
            return has_format ? json_fail(json, start.offset, "the scene lacks \"version\": %d",
                                          SCENE_FORMAT_VERSION)
                              : json_fail(json, start.offset,
                                          "this is no scene: it lacks \"format\": \"%s\"",
                                          SCENE_FORMAT_NAME);
        }
        bool is_format = json_text_is(token.text, scene_keys[SCENE_FORMAT]);
        bool is_version = json_text_is(token.text, scene_keys[SCENE_VERSION]);
        if (!json_next(json, &token) || (is_format && !check_format(json, &token)) ||
            (is_version && !check_version(json, &token)) || !json_skip_unchecked(json, &token)) {
            return false;
        }
        has_format = has_format || is_format;
        has_version = has_version || is_version;
    }
    return true;
}

static bool read_scene_member(scene_reader *reader, scene_key key, const json_token *first) {
    switch (key) {
    case SCENE_FORMAT:
    case SCENE_VERSION:
        return json_skip(reader->json, first);
    case SCENE_SCHEMAS:
        return read_schemas(reader, first);
    case SCENE_OBJECTS:
        return read_objects(reader, first);
    }
    return false;
}

static bool read_scene(scene_reader *reader) {
    json_reader *json = reader->json;
    json_known_keys keys = {scene_keys, COUNT_OF(scene_keys), 0};
    json_token token;
    if (!json_next(json, &token)) {
        return false;
    }
    while (json_next(json, &token)) {
        if (token.kind == JSON_CLOSE) {
            /* Reading the end shows whatever stands after the scene. */
            return json_next(json, &token);
        }
        size_t key = 0;
        if (!json_known_key(json, &keys, &token, &key) || !json_next(json, &token) ||
            !read_scene_member(reader, (scene_key)key, &token)) {
            return false;
        }
    }
    return false;
}

bool scene_read(instar_engine *engine, json_reader *json, scene_draft *draft, scene_place *place) {
    scene_reader reader = {
        .engine = engine,
        .json = json,
        .draft = draft,
        .place = {.object = SCENE_NO_POSITION, .element = SCENE_NO_POSITION},
    };
    bool is_read = check_header(json);
    if (is_read) {
        json_reader_rewind(json);
        is_read = read_scene(&reader);
    }
    *place = reader.place;
    return is_read;
}
