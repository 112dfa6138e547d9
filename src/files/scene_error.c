/* A load keeps no positions, and an object's name may stand after its fault. So a failure reads the
 * text once more, to find the object. */
#include "files/scene_error.h"

#include <stdio.h>
#include <string.h>

enum {
    SUBJECT_SIZE = JSON_EXCERPT_SIZE + 2 * INSTAR_MAX_NAME_BYTES + 32,
};

typedef struct id_in_text {
    char text[INSTAR_UUID_TEXT_SIZE]; /* empty if there is none */
    size_t offset;
} id_in_text;

typedef struct found_object {
    size_t offset;
    size_t component_offset; /* of the last key that names the schema sought; zero if none does */
    char name[JSON_EXCERPT_SIZE];
    id_in_text id, parent;
} found_object;

static bool seek_object(json_reader *json, size_t position, json_token *token) {
    json_reader_rewind(json);
    bool is_good = json_next(json, token);
    for (bool is_list = false; is_good && !is_list;) {
        is_good = json_next(json, token) && token->kind == JSON_KEY;
        is_list = is_good && json_text_is(token->text, "objects");
        is_good =
            is_good && json_next(json, token) && (is_list || json_skip_unchecked(json, token));
    }
    for (size_t i = 0; is_good && i < position; i++) {
        is_good = json_next(json, token) && json_skip_unchecked(json, token);
    }
    return is_good && json_next(json, token);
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
        if (json_text_is(token.text, info->name) ||
            (info->was && json_text_is(token.text, info->was))) {
            found->component_offset = token.offset;
        }
        if (!json_next(json, &token) || !json_skip_unchecked(json, &token)) {
            return;
        }
    }
}

/* Gives what it could find before the object ends or the text breaks off. `info` may be NULL. */
static found_object find_object(json_reader *json, size_t position,
                                const instar_schema_info *info) {
    found_object found = {0};
    json_token token;
    if (!seek_object(json, position, &token)) {
        return found;
    }
    found.offset = token.offset;
    while (json_next(json, &token) && token.kind == JSON_KEY) {
        bool is_name = json_text_is(token.text, "name");
        bool is_id = json_text_is(token.text, "id");
        bool is_parent = json_text_is(token.text, "parent");
        bool is_components = json_text_is(token.text, "components");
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

static void add(char subject[SUBJECT_SIZE], const char *before, const char *text,
                const char *after) {
    size_t length = strlen(subject);
    (void)snprintf(subject + length, SUBJECT_SIZE - length, "%s%s%s", before, text, after);
}

static void describe(const scene_place *place, const found_object *object,
                     char subject[SUBJECT_SIZE]) {
    if (object->name[0] != '\0') {
        add(subject, " \"", object->name, "\"");
    } else if (object->id.text[0] != '\0') {
        add(subject, " object ", object->id.text, "");
    } else if (place->object != SCENE_NO_POSITION) {
        (void)snprintf(subject, SUBJECT_SIZE, " object %zu", place->object + 1);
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

static bool fail_at(instar_engine *engine, const char *file, json_place at, const char *subject,
                    const char *cause) {
    return engine_fail(engine, INSTAR_ERROR_FILE, "%s:%zu:%zu:%s %s", file, at.line, at.column,
                       subject, cause);
}

bool scene_fail_reading(instar_engine *engine, const char *file, json_reader *json,
                        const scene_place *place) {
    json_problem problem = *json_reader_problem(json);
    if (problem.is_out_of_memory) {
        return engine_fail(engine, INSTAR_ERROR_OUT_OF_MEMORY, "cannot load %s: %s", file,
                           problem.text);
    }
    char subject[SUBJECT_SIZE] = "";
    if (!problem.is_syntax) {
        bool has_object = place->object != SCENE_NO_POSITION;
        found_object object =
            has_object ? find_object(json, place->object, NULL) : (found_object){0};
        describe(place, &object, subject);
    }
    return fail_at(engine, file, json_reader_place(json, problem.offset), subject, problem.text);
}

/* A cause that quotes the object's parent or its id is about that one. */
static size_t offset_of_cause(const found_object *object, const char *cause) {
    if (object->component_offset != 0) {
        return object->component_offset;
    }
    if (object->parent.text[0] != '\0' && strstr(cause, object->parent.text)) {
        return object->parent.offset;
    }
    return object->id.text[0] != '\0' && strstr(cause, object->id.text) ? object->id.offset
                                                                        : object->offset;
}

bool scene_fail_commit(instar_engine *engine, const char *file, json_reader *json,
                       const draft_problem *problem) {
    const reason *why = &problem->why;
    if (problem->object == SIZE_MAX || why->code == INSTAR_ERROR_OUT_OF_MEMORY) {
        return engine_fail(engine, why->code, "cannot load %s: %s", file, why->text);
    }
    scene_place place = {
        .object = problem->object,
        .schema = problem->type.id != 0 ? instar_schema(engine, problem->type) : NULL,
        .element = SCENE_NO_POSITION,
    };
    found_object object = find_object(json, place.object, place.schema);
    char subject[SUBJECT_SIZE] = "";
    describe(&place, &object, subject);
    json_place at = json_reader_place(json, offset_of_cause(&object, why->text));
    return fail_at(engine, file, at, subject, why->text);
}
