/* A load keeps only where each object starts, and an object's name may stand after its fault. So a
 * failure reads that object once more. */
#include "files/scene_error.h"

#include "base/text_compare.h"
#include "core/was.h"

#include <stdio.h>
#include <string.h>

enum {
    SUBJECT_SIZE = JSON_EXCERPT_SIZE + 2 * INSTAR_MAX_NAME_BYTES + 32,
};

json_reader *scene_look_at(scene_reader *reader, size_t offset) {
    reader->second = reader->second ? reader->second : json_reader_fork(reader->json);
    if (reader->second) {
        json_reader_seek(reader->second, offset);
    }
    return reader->second;
}

static void note_id(const json_token *token, id_in_text *found) {
    instar_uuid id;
    if (instar_uuid_parse(token->text.data, token->text.length, &id)) {
        instar_uuid_format(id, found->text);
        found->offset = token->offset;
    }
}

static void note_component(json_reader *json, const instar_schema_info *info, found_object *found) {
    json_token token;
    while (json_next(json, &token) && token.kind == JSON_KEY) {
        if (text_is(token.text, info->name) || was_includes(info->was, token.text)) {
            found->component_offset = token.offset;
        }
        if (!json_next(json, &token) || !json_skip_unchecked(json, &token)) {
            return;
        }
    }
}

/* Gives what it could find before the object ends or the text breaks off. `info` may be NULL. */
static found_object read_object(scene_reader *reader, size_t position,
                                const instar_schema_info *info) {
    found_object found = {.offset = reader->object_offsets.items[position], .sought = info};
    json_reader *json = scene_look_at(reader, found.offset);
    json_token token;
    if (!json || !json_next(json, &token)) {
        return found;
    }
    while (json_next(json, &token) && token.kind == JSON_KEY) {
        bool is_name = text_is(token.text, "name");
        bool is_id = text_is(token.text, "id");
        bool is_parent = text_is(token.text, "parent");
        bool is_components = text_is(token.text, "components");
        if (!json_next(json, &token)) {
            break;
        }
        if (is_name && token.kind == JSON_STRING) {
            json_excerpt(token.text, found.name);
        } else if (is_id || is_parent) {
            note_id(&token, is_id ? &found.id : &found.parent);
        }
        if (info && is_components && token.kind == JSON_OBJECT) {
            note_component(json, info, &found);
        } else if (!json_skip_unchecked(json, &token)) {
            break;
        }
    }
    return found;
}

static const found_object *find_object(scene_reader *reader, size_t position,
                                       const instar_schema_info *info) {
    found_object *latest = &reader->latest_found;
    if (latest->offset != reader->object_offsets.items[position] ||
        (info && latest->sought != info)) {
        *latest = read_object(reader, position, info);
    }
    return latest;
}

static void add(char subject[SUBJECT_SIZE], const char *before, const char *text,
                const char *after) {
    size_t length = strlen(subject);
    (void)snprintf(subject + length, SUBJECT_SIZE - length, "%s%s%s", before, text, after);
}

static void name_object(const found_object *object, size_t position, char subject[SUBJECT_SIZE]) {
    if (object->name[0] != '\0') {
        add(subject, " \"", object->name, "\"");
    } else if (object->id.text[0] != '\0') {
        add(subject, " object ", object->id.text, "");
    } else {
        (void)snprintf(subject, SUBJECT_SIZE, " object %zu", position + 1);
    }
}

static void describe(scene_reader *reader, const scene_place *place, char subject[SUBJECT_SIZE]) {
    if (place->object != SCENE_NO_POSITION) {
        name_object(find_object(reader, place->object, NULL), place->object, subject);
    }
    if (place->schema) {
        add(subject, " ", place->schema->name, "");
    }
    if (place->key) {
        add(subject, place->schema ? "." : " ", place->key, "");
    }
    if (place->element != SCENE_NO_POSITION) {
        size_t length = strlen(subject);
        (void)snprintf(subject + length, SUBJECT_SIZE - length, "[%zu]", place->element);
    }
    add(subject, "", subject[0] != '\0' ? ":" : "", "");
}

static bool fail_at(scene_reader *reader, size_t offset, const scene_place *place,
                    const char *cause) {
    char subject[SUBJECT_SIZE] = "";
    if (place) {
        describe(reader, place, subject);
    }
    json_place at = json_reader_place(reader->json, offset);
    reader->problem_count++;
    return engine_fail(reader->engine, INSTAR_ERROR_FILE, "%s:%zu:%zu:%s %s", reader->name, at.line,
                       at.column, subject, cause);
}

reason scene_object_place(scene_reader *reader, size_t object) {
    char subject[SUBJECT_SIZE] = "";
    name_object(find_object(reader, object, NULL), object, subject);
    json_place at = json_reader_place(reader->json, reader->object_offsets.items[object]);
    reason place;
    refuse(&place, INSTAR_ERROR_FILE, "%s:%zu:%zu:%s", reader->name, at.line, at.column, subject);
    return place;
}

static bool fail_whole(scene_reader *reader, instar_error code, const char *cause) {
    reader->problem_count++;
    return engine_fail(reader->engine, code, "cannot load %s: %s", reader->name, cause);
}

bool scene_fail_reading(scene_reader *reader) {
    const json_problem *problem = json_reader_problem(reader->json);
    return problem->is_out_of_memory
               ? fail_whole(reader, INSTAR_ERROR_OUT_OF_MEMORY, problem->text)
               : fail_at(reader, problem->offset, problem->is_syntax ? NULL : &reader->place,
                         problem->text);
}

/* A cause that quotes the object's parent or its id is about that one. */
static size_t offset_of_cause(const found_object *object, const char *cause) {
    if (object->parent.text[0] != '\0' && strstr(cause, object->parent.text)) {
        return object->parent.offset;
    }
    return object->id.text[0] != '\0' && strstr(cause, object->id.text) ? object->id.offset
                                                                        : object->offset;
}

bool scene_fail_draft(scene_reader *reader, const draft_problem *problem, const uint32_t *origins) {
    const reason *why = &problem->why;
    if (problem->object == SIZE_MAX || why->code == INSTAR_ERROR_OUT_OF_MEMORY) {
        return fail_whole(reader, why->code, why->text);
    }
    scene_place place = {
        .object = origins ? origins[problem->object] : problem->object,
        .schema = problem->type.id != 0 ? instar_schema(reader->engine, problem->type) : NULL,
        .element = SCENE_NO_POSITION,
    };
    const found_object *object = find_object(reader, place.object, place.schema);
    size_t offset = place.schema && object->component_offset != 0
                        ? object->component_offset
                        : offset_of_cause(object, why->text);
    return fail_at(reader, offset, &place, why->text);
}
