#include "files/scene_read.h"

#include "base/text_compare.h"
#include "core/dormant.h"
#include "core/scene_draft_parts.h"
#include "files/component_read.h"
#include "files/file_types.h"
#include "files/scene_error.h"
#include "files/scene_format.h"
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
    KEY_ID,
    KEY_NAME,
    KEY_PARENT,
    KEY_ACTIVE,
    KEY_COMPONENTS,
    KEY_PREFAB,
    KEY_OVERRIDES,
    KEY_ADDED,
    KEY_REMOVED,
    KEY_PARTS,
} object_key;
static const char *const object_keys[] = {"id",     "name",      "parent", "active",  "components",
                                          "prefab", "overrides", "added",  "removed", "parts"};

static const instar_field_info name_field = {.kind = INSTAR_STRING, .size = sizeof(instar_string)};
static const instar_field_info active_field = {.kind = INSTAR_BOOL, .size = sizeof(bool)};

static const scene_place outside = {.object = SCENE_NO_POSITION, .element = SCENE_NO_POSITION};

static bool read_object_member(scene_reader *reader, object_key key, const json_token *first,
                               draft_object *object) {
    bool is_active = true;
    switch (key) {
    case KEY_ID:
        return value_read_id(reader->json, first, &object->id);
    case KEY_NAME:
        return value_read_element(reader->engine, reader->json, first, &name_field, &object->name);
    case KEY_PARENT:
        return value_read_id(reader->json, first, &object->parent);
    case KEY_ACTIVE:
        if (!value_read_element(reader->engine, reader->json, first, &active_field, &is_active)) {
            return false;
        }
        object->inactive = !is_active;
        return true;
    case KEY_COMPONENTS:
        return component_read_all(reader, first);
    case KEY_PREFAB:
    case KEY_OVERRIDES:
    case KEY_ADDED:
    case KEY_REMOVED:
    case KEY_PARTS:
        return reader->extension->read_member(reader->extension->user, reader, object_keys[key],
                                              first);
    }
    return false;
}

static bool read_keyed_member(scene_reader *reader, json_known_keys *keys, json_token *token,
                              draft_object *object) {
    size_t key = 0;
    if (!json_known_key(reader->json, keys, token, &key) || !json_next(reader->json, token)) {
        return false;
    }
    reader->place.key = object_keys[key];
    return read_object_member(reader, (object_key)key, token, object);
}

static bool end_object(scene_reader *reader, uint32_t seen) {
    return seen >> KEY_PREFAB == 0 ||
           reader->extension->end_object(reader->extension->user, reader, seen >> KEY_NAME & 1,
                                         seen >> KEY_ACTIVE & 1, seen >> KEY_COMPONENTS & 1);
}

static bool read_object(scene_reader *reader, const json_token *first) {
    json_reader *json = reader->json;
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(json, first, "an object in { }");
    }
    const scene_place inside = {.object = reader->object_offsets.count,
                                .element = SCENE_NO_POSITION};
    draft_object *object = scene_draft_add_object(reader->draft);
    if (!object ||
        !ARRAY_PUSH(&reader->engine->allocator, &reader->object_offsets, (uint32_t)first->offset)) {
        return json_fail_out_of_memory(json);
    }
    json_known_keys keys = {object_keys, COUNT_OF(object_keys), 0};
    size_t depth = json_depth(json);
    for (json_token token; json_next(json, &token);) {
        reader->place = inside;
        if (token.kind == JSON_CLOSE) {
            return end_object(reader, keys.seen);
        }
        if (!read_keyed_member(reader, &keys, &token, object) && !scene_recover(reader, depth)) {
            return false;
        }
    }
    return false;
}

static bool read_objects(scene_reader *reader, const json_token *first) {
    json_reader *json = reader->json;
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(json, first, "a list of objects in [ ]");
    }
    size_t depth = json_depth(json);
    size_t length = json_reader_text(json).length;
    for (json_token token; json_next(json, &token);) {
        reader->place = outside;
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        if (reader->object_offsets.count == INSTAR_MAX_OBJECTS) {
            return json_fail(json, token.offset, "there are more objects than the limit, %d",
                             INSTAR_MAX_OBJECTS);
        }
        scene_progress_step(&reader->progress, token.offset, length);
        if (!read_object(reader, &token) && !scene_recover(reader, depth)) {
            return false;
        }
    }
    return false;
}

static bool check_format(json_reader *json, const json_token *token) {
    return (token->kind == JSON_STRING && text_is(token->text, SCENE_FORMAT_NAME)) ||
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
        bool is_format = text_is(token.text, scene_keys[SCENE_FORMAT]);
        bool is_version = text_is(token.text, scene_keys[SCENE_VERSION]);
        if (!json_next(json, &token) || (is_format && !check_format(json, &token)) ||
            (is_version && !check_version(json, &token)) || !json_skip_unchecked(json, &token)) {
            return false;
        }
        has_format = has_format || is_format;
        has_version = has_version || is_version;
    }
    return true;
}

/* A quick look that spares a file without records a pass. A key could hide behind an escape. */
static bool may_have_records(instar_text text) {
    static const char key[] = "schemas\"";
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memchr(at, '"', (size_t)(end - at))) != NULL; at++) {
        if ((size_t)(end - at) > strlen(key) && memcmp(at + 1, key, strlen(key)) == 0) {
            return true;
        }
    }
    return memchr(text.data, '\\', text.length) != NULL;
}

/* Records come before the objects, wherever they stand. A fault in the text on the way to them is
 * reported here, since without them the values before it could be misjudged. */
static bool find_records(scene_reader *reader) {
    json_reader *json = reader->json;
    json_reader_rewind(json);
    json_token token;
    bool is_good = json_next(json, &token);
    while (is_good && json_next(json, &token)) {
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        bool is_schemas = text_is(token.text, scene_keys[SCENE_SCHEMAS]);
        is_good = json_next(json, &token);
        if (is_good && is_schemas) {
            return file_types_read_records(reader, &token);
        }
        is_good = is_good && json_skip_unchecked(json, &token);
    }
    return false;
}

static bool read_scene_member(scene_reader *reader, json_known_keys *keys, json_token *token) {
    size_t key = 0;
    return json_known_key(reader->json, keys, token, &key) && json_next(reader->json, token) &&
           (key == SCENE_OBJECTS ? read_objects(reader, token)
                                 : json_skip_unchecked(reader->json, token));
}

static bool read_scene(scene_reader *reader) {
    json_reader *json = reader->json;
    if (!check_header(json) ||
        (may_have_records(json_reader_text(json)) && !find_records(reader))) {
        return false;
    }
    json_reader_rewind(json);
    json_known_keys keys = {scene_keys, COUNT_OF(scene_keys), 0};
    json_token token;
    if (!json_next(json, &token)) {
        return false;
    }
    while (json_next(json, &token)) {
        if (token.kind == JSON_CLOSE) {
            /* Reading the end shows whatever stands after the scene. */
            return json_next(json, &token) &&
                   (scene_draft_finish_object(reader->draft) || json_fail_out_of_memory(json));
        }
        if (!read_scene_member(reader, &keys, &token) && !scene_recover(reader, 1)) {
            return false;
        }
    }
    return false;
}

static void report_and_go_on(void *reader, json_reader *json) {
    (void)json;
    scene_fail_reading(reader);
}

bool scene_reader_open(scene_reader *reader, instar_engine *engine, instar_scene_source source,
                       const scene_extension *extension) {
    const char *name = source.path ? source.path : "scene";
    *reader = (scene_reader){
        .engine = engine,
        .name = name,
        .extension = extension,
        .place = outside,
        .type_count_before = engine->types.by_tag.count,
        .progress = {.options = scene_options_of(engine), .name = name},
        .goes_on = scene_options_of(engine)->lists_every_problem,
    };
    if (!source.text.data && source.text.length > 0) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot load %s: the text is NULL", name);
    }
    if (source.text.length > SCENE_MAX_BYTES) {
        return engine_fail(engine, INSTAR_ERROR_LIMIT,
                           "cannot load %s: the text is larger than the limit, %zu bytes", name,
                           SCENE_MAX_BYTES);
    }
    reader->json = json_reader_open(&engine->allocator, source.text.data, source.text.length);
    reader->draft = reader->json ? scene_draft_create(engine) : NULL;
    if (!reader->draft) {
        return engine_fail(engine, INSTAR_ERROR_OUT_OF_MEMORY, "cannot load %s: out of memory",
                           name);
    }
    json_reader_set_handler(reader->json, reader->goes_on ? report_and_go_on : NULL, reader);
    return read_scene(reader) || scene_fail_reading(reader);
}

typedef struct blame {
    scene_reader *reader;
    const uint32_t *origins;
} blame;

static bool report_problem(void *user, const draft_problem *problem) {
    const blame *work = user;
    scene_fail_draft(work->reader, problem, work->origins);
    return work->reader->goes_on;
}

bool scene_reader_check(scene_reader *reader, scene_draft *draft, const uint32_t *origins) {
    scene_draft_list_problems(draft, report_problem, &(blame){reader, origins});
    reader->is_accepted = reader->problem_count == 0;
    return reader->is_accepted;
}

bool scene_reader_commit(scene_reader *reader, scene_draft *draft, const uint32_t *origins,
                         instar_scene scene) {
    if (reader->goes_on && !scene_reader_check(reader, draft, origins)) {
        return false;
    }
    draft_problem problem;
    reader->is_accepted =
        scene_draft_commit(draft, scene, &problem) || scene_fail_draft(reader, &problem, origins);
    return reader->is_accepted;
}

void scene_reader_close(scene_reader *reader) {
    instar_engine *engine = reader->engine;
    scene_progress_end(&reader->progress);
    if (reader->is_accepted || (reader->goes_on && reader->json)) {
        file_types_report(reader);
    }
    file_types_free(reader);
    scene_draft_destroy(reader->draft);
    json_reader_close(reader->second);
    json_reader_close(reader->json);
    ARRAY_FREE(&engine->allocator, &reader->references);
    ARRAY_FREE(&engine->allocator, &reader->object_offsets);
    if (!reader->is_accepted) {
        dormant_withdraw(engine, reader->type_count_before);
    }
}
