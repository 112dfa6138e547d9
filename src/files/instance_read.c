#include "files/instance_read.h"

#include "files/override_read.h"
#include "files/scene_error.h"
#include "files/value_read.h"
#include "json/json_keys.h"

typedef enum part_key {
    PART_OVERRIDES,
    PART_ADDED,
    PART_REMOVED,
    PART_ID,
    PART_NAME,
    PART_PARENT,
    PART_ACTIVE,
} part_key;
static const char *const part_keys[] = {"overrides", "added",  "removed", "id",
                                        "name",      "parent", "active"};
static const component_role roles[] = {ROLE_OVERRIDE, ROLE_WHOLE, ROLE_REMOVED};

static const instar_field_info text_field = {.kind = INSTAR_STRING, .size = sizeof(instar_string)};
static const instar_field_info flag_field = {.kind = INSTAR_BOOL, .size = sizeof(bool)};

static bool read_part_member(instance_reader *state, scene_reader *reader, part_key key,
                             const json_token *first) {
    content_object *entry = &state->parts.objects.items[state->parts.objects.count - 1];
    reader->place.key = part_keys[key];
    bool is_active = true;
    switch (key) {
    case PART_OVERRIDES:
    case PART_ADDED:
    case PART_REMOVED:
        return override_read_map(state, reader, &state->parts, roles[key], first);
    case PART_ID:
        return value_read_id(reader->json, first, &entry->id);
    case PART_NAME:
        entry->name_cause = OVERRIDE_MARKED;
        return value_read_element(reader->engine, reader->json, first, &text_field, &entry->name);
    case PART_PARENT:
        entry->parent_cause = OVERRIDE_MARKED;
        return value_read_id(reader->json, first, &entry->parent);
    case PART_ACTIVE:
        entry->active_cause = OVERRIDE_MARKED;
        if (!value_read_element(reader->engine, reader->json, first, &flag_field, &is_active)) {
            return false;
        }
        entry->inactive = !is_active;
        return true;
    }
    return false;
}

static bool read_part_members(instance_reader *state, scene_reader *reader) {
    const scene_place inside = reader->place;
    json_known_keys keys = {part_keys, COUNT_OF(part_keys), 0};
    size_t depth = json_depth(reader->json);
    for (json_token token; json_next(reader->json, &token);) {
        reader->place = inside;
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        size_t key = 0;
        if (!(json_known_key(reader->json, &keys, &token, &key) &&
              json_next(reader->json, &token) &&
              read_part_member(state, reader, (part_key)key, &token)) &&
            !scene_recover(reader, depth)) {
            return false;
        }
    }
    return false;
}

static bool read_part(instance_reader *state, scene_reader *reader, json_key_set *seen,
                      const json_token *key) {
    content_object entry = {.origin = (uint32_t)reader->place.object};
    if (!instar_uuid_parse(key->text.data, key->text.length, &entry.part)) {
        char excerpt[JSON_EXCERPT_SIZE];
        return json_fail(reader->json, key->offset,
                         "expected the id that a part has in the prefab, but found \"%s\"",
                         json_excerpt(key->text, excerpt));
    }
    char id[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(entry.part, id);
    json_token first = {JSON_KEY, {id, sizeof id - 1}, key->offset};
    if (!json_key_set_add(reader->json, seen, &first) || !json_next(reader->json, &first)) {
        return false;
    }
    if (first.kind != JSON_OBJECT && first.kind != JSON_NULL) {
        return json_fail_expected(reader->json, &first, "a part in { }, or null to remove it");
    }
    entry.role = first.kind == JSON_NULL ? OBJECT_REMOVED_PART : OBJECT_PART;
    if (!content_add_object(&state->parts, entry)) {
        return json_fail_out_of_memory(reader->json);
    }
    return first.kind == JSON_NULL || read_part_members(state, reader);
}

static bool read_parts(instance_reader *state, scene_reader *reader, const json_token *first) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "{\"id in the prefab\": {...}, ...}");
    }
    const scene_place inside = reader->place;
    size_t depth = json_depth(reader->json);
    json_key_set seen = {0};
    json_token key;
    bool is_good = json_next(reader->json, &key);
    while (is_good && key.kind != JSON_CLOSE) {
        reader->place = inside;
        is_good = (read_part(state, reader, &seen, &key) || scene_recover(reader, depth)) &&
                  json_next(reader->json, &key);
    }
    json_key_set_free(&seen);
    return is_good;
}

static bool read_prefab_name(scene_reader *reader, const json_token *first, instar_string *name) {
    instar_string given;
    if (!value_read_element(reader->engine, reader->json, first, &text_field, &given)) {
        return false;
    }
    reason why;
    if (!name_check(instar_string_text(reader->engine, given), "the name", &why)) {
        return value_refuse(reader->json, first, &why);
    }
    *name = given;
    return true;
}

static content_object *current_root(instance_reader *state, const scene_reader *reader) {
    content *roots = &state->roots;
    content_object *latest =
        roots->objects.count > 0 ? &roots->objects.items[roots->objects.count - 1] : NULL;
    return latest && latest->origin == reader->place.object
               ? latest
               : content_add_object(roots,
                                    (content_object){.origin = (uint32_t)reader->place.object});
}

bool instance_read_member(void *user, scene_reader *reader, const char *key,
                          const json_token *first) {
    instance_reader *state = user;
    content_object *root = current_root(state, reader);
    if (!root) {
        return json_fail_out_of_memory(reader->json);
    }
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (strcmp(key, part_keys[i]) == 0) {
            return override_read_map(state, reader, &state->roots, roles[i], first);
        }
    }
    if (strcmp(key, "parts") == 0) {
        return read_parts(state, reader, first);
    }
    root->role = OBJECT_INSTANCE;
    return read_prefab_name(reader, first, &root->prefab);
}

bool instance_read_end(void *user, scene_reader *reader, bool has_name, bool has_active,
                       bool has_components) {
    content_object *root = current_root(user, reader);
    if (!root) {
        return json_fail_out_of_memory(reader->json);
    }
    root->name_cause = has_name ? OVERRIDE_MARKED : OVERRIDE_NONE;
    root->active_cause = has_active ? OVERRIDE_MARKED : OVERRIDE_NONE;
    size_t offset = reader->object_offsets.items[root->origin];
    if (root->role != OBJECT_INSTANCE) {
        return json_fail(reader->json, offset,
                         "it has overrides or parts, but names no \"prefab\"");
    }
    return !has_components ||
           json_fail(reader->json, offset,
                     "an instance has its \"components\" from the prefab; put changed fields under "
                     "\"overrides\", and further components under \"added\"");
}
