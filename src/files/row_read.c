/* Under a recorded schema, a designer may still have typed a field or a value that only today's
 * schema has. That goes straight to the row; the others go to the old row, and migrate. */
#include "files/row_read.h"

#include "base/text_compare.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/was.h"
#include "files/row_migration.h"
#include "files/scene_error.h"
#include "files/scene_format.h"
#include "files/unparsed.h"
#include "files/value_read.h"

typedef struct row_reader {
    scene_reader *scene;
    json_reader *json;
    file_type *entry;
    char *row;
    row_marks *marks;
    size_t next_field;    /* the one that a saved file has next */
    field_set *old_given; /* NULL unless it migrates */
    bool has_typed;       /* a field has gone straight to the row, although it migrates */
    unparsed_draft *kept; /* NULL unless it is unparsed */
} row_reader;

static bool read_element(scene_reader *reader, const json_token *first,
                         const instar_field_info *field, size_t element, char *row) {
    if (kind_family_of(field->kind) != FAMILY_REFERENCE) {
        return value_read_element(reader->engine, reader->json, first, field,
                                  row + field_element_offset(field, element));
    }
    row_reference reference = {.field = field, .element = element};
    return value_read_id(reader->json, first, &reference.target) &&
           (instar_uuid_is_none(reference.target) ||
            ARRAY_PUSH(&reader->engine->allocator, &reader->references, reference) ||
            json_fail_out_of_memory(reader->json));
}

static bool read_array(scene_reader *reader, const json_token *first,
                       const instar_field_info *field, char *row) {
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(reader->json, first, "an array in [ ]");
    }
    size_t count = 0;
    for (json_token token; json_next(reader->json, &token); count++) {
        if (token.kind == JSON_CLOSE) {
            reader->place.element = SCENE_NO_POSITION;
            return count == field->count ||
                   json_fail(reader->json, first->offset,
                             "expected an array of length %u, but found one of %zu", field->count,
                             count);
        }
        reader->place.element = count;
        if (!(count < field->count ? read_element(reader, &token, field, count, row)
                                   : json_skip(reader->json, &token))) {
            return false;
        }
    }
    return false;
}

static bool read_whole_field(scene_reader *reader, const json_token *first,
                             const instar_field_info *field, void *row) {
    reader->place.key = field->name;
    return field->count > 0 ? read_array(reader, first, field, row)
                            : read_element(reader, first, field, 0, row);
}

/* The field with that name, or else the one whose `was` has it. Fails with a suggestion. */
static const instar_field_info *find_field(scene_reader *reader, const instar_schema_info *info,
                                           const json_token *key) {
    const instar_field_info *field = field_find(info, key->text, NULL);
    for (size_t i = 0; !field && i < info->field_count; i++) {
        field = was_includes(info->fields[i].was, key->text) ? &info->fields[i] : NULL;
    }
    if (!field) {
        reason why;
        field_find(info, key->text, &why);
        reader->place.schema = NULL; /* the reason names it */
        value_refuse(reader->json, key, &why);
    }
    return field;
}

static const instar_field_info *expected_field(const row_reader *reader,
                                               const instar_schema_info *info, instar_text name) {
    bool is_next = reader->next_field < info->field_count &&
                   text_is(name, info->fields[reader->next_field].name);
    return is_next ? &info->fields[reader->next_field] : NULL;
}

static bool fail_twice(json_reader *json, const json_token *key, const instar_field_info *field) {
    return field->was ? json_fail(json, key->offset,
                                  "duplicate key \"%s\", which was \"%s\"; keep one of the two",
                                  field->name, field->was)
                      : json_fail_duplicate(json, key);
}

static bool has_old_value(const row_reader *reader, size_t position) {
    const instar_field_info *from =
        reader->old_given ? reader->entry->plan.moves[position].from : NULL;
    return from &&
           field_set_has(reader->old_given, (size_t)(from - reader->entry->recorded->info.fields));
}

static bool read_present_field(row_reader *reader, const json_token *key) {
    const instar_schema_info *info = &reader->entry->layout->info;
    const instar_field_info *field = expected_field(reader, info, key->text);
    if (!field) {
        field = find_field(reader->scene, info, key);
        if (!field) {
            return false;
        }
        reader->entry->has_earlier_names |= !text_is(key->text, field->name);
    }
    size_t position = (size_t)(field - info->fields);
    if (field_set_has(&reader->marks->given, position) || has_old_value(reader, position)) {
        return fail_twice(reader->json, key, field);
    }
    field_set_add(&reader->marks->given, position);
    reader->next_field = position + 1;
    json_token first;
    return json_next(reader->json, &first) &&
           read_whole_field(reader->scene, &first, field, reader->row);
}

/* The position of today's field that takes over the old one, or SCENE_NO_POSITION. */
static size_t heir_of(const migration_plan *plan, const instar_field_info *old) {
    for (size_t i = 0; i < plan->to->info.field_count; i++) {
        if (plan->moves[i].from == old) {
            return i;
        }
    }
    return SCENE_NO_POSITION;
}

static bool read_again_as(row_reader *reader, size_t offset, size_t position) {
    scene_reader *scene = reader->scene;
    json_reader *again = scene_look_at(scene, offset);
    if (!again) {
        return json_fail_out_of_memory(reader->json);
    }
    json_token first;
    scene->json = again;
    scene->place.element = SCENE_NO_POSITION;
    bool is_read =
        json_next(again, &first) &&
        read_whole_field(scene, &first, &reader->entry->layout->info.fields[position], reader->row);
    scene->json = reader->json;
    field_set_add(&reader->marks->given, position);
    return is_read || json_fail_like(reader->json, again);
}

static bool read_old_field(row_reader *reader, const json_token *key,
                           const instar_field_info *field) {
    const file_type *entry = reader->entry;
    size_t position = (size_t)(field - entry->recorded->info.fields);
    size_t heir = reader->has_typed ? heir_of(&entry->plan, field) : SCENE_NO_POSITION;
    if (heir != SCENE_NO_POSITION && field_set_has(&reader->marks->given, heir)) {
        return fail_twice(reader->json, key, entry->plan.moves[heir].to);
    }
    if (field_set_has(reader->old_given, position)) {
        return json_fail_duplicate(reader->json, key);
    }
    reader->next_field = position + 1;
    size_t depth = json_depth(reader->json);
    size_t reference_count = reader->scene->references.count;
    json_token first;
    if (!json_next(reader->json, &first)) {
        return false;
    }
    if (read_whole_field(reader->scene, &first, field, entry->old_row)) {
        field_set_add(reader->old_given, position);
        return true;
    }
    /* Across versions the value could be meant either way, so there it has to fit the record. */
    const json_problem *problem = json_reader_problem(reader->json);
    heir = heir_of(&entry->plan, field);
    if (problem->is_syntax || problem->is_out_of_memory || heir == SCENE_NO_POSITION ||
        entry->recorded->info.version != entry->layout->info.version) {
        return false;
    }
    reader->has_typed = true;
    reader->scene->references.count = reference_count;
    return json_finish_member(reader->json, depth) && read_again_as(reader, first.offset, heir);
}

static bool read_field(row_reader *reader, const json_token *key) {
    if (reader->kept) {
        return unparsed_add_field(reader->kept, reader->json, key);
    }
    if (reader->old_given) {
        const instar_schema_info *then = &reader->entry->recorded->info;
        const instar_field_info *old = expected_field(reader, then, key->text);
        old = old ? old : field_find(then, key->text, NULL);
        if (old) {
            return read_old_field(reader, key, old);
        }
        reader->has_typed = true;
    }
    return read_present_field(reader, key);
}

static bool read_id_once(const row_reader *reader, const json_token *key, const char *name,
                         bool *is_seen, instar_uuid *id) {
    if (*is_seen) {
        return json_fail_duplicate(reader->json, key);
    }
    *is_seen = true;
    reader->scene->place.key = name;
    json_token token;
    return json_next(reader->json, &token) && value_read_id(reader->json, &token, id);
}

static bool read_member(row_reader *reader, const json_token *key) {
    row_marks *marks = reader->marks;
    if (text_is(key->text, SCENE_COMPONENT_ID_KEY)) {
        return read_id_once(reader, key, SCENE_COMPONENT_ID_KEY, &marks->has_id, &marks->id);
    }
    if ((reader->entry->layout->info.flags & INSTAR_SCHEMA_RELATIONSHIP) &&
        text_is(key->text, SCENE_TARGET_KEY)) {
        return read_id_once(reader, key, SCENE_TARGET_KEY, &marks->has_target, &marks->target);
    }
    return read_field(reader, key);
}

static bool read_members(row_reader *reader) {
    scene_place *place = &reader->scene->place;
    size_t depth = json_depth(reader->json);
    for (json_token key; json_next(reader->json, &key);) {
        if (key.kind == JSON_CLOSE) {
            return true;
        }
        if (!read_member(reader, &key) && !scene_recover(reader->scene, depth)) {
            return false;
        }
        *place =
            (scene_place){place->object, &reader->entry->layout->info, NULL, SCENE_NO_POSITION};
    }
    return false;
}

static bool read_unparsed(row_reader *reader, const json_token *first) {
    unparsed_draft kept;
    unparsed_begin(&kept, reader->scene->engine);
    reader->kept = &kept;
    bool is_read = read_members(reader) &&
                   unparsed_finish(&kept, reader->scene, first, reader->entry, reader->row);
    unparsed_draft_free(&kept);
    reader->kept = NULL;
    return is_read;
}

static bool read_and_migrate(row_reader *reader, const json_token *first) {
    file_type *entry = reader->entry;
    field_set old_given = {{0}};
    size_t problem_count = reader->scene->problem_count;
    const instar_schema_info *then = &entry->recorded->info;
    memcpy(entry->old_row, entry->inherited_row ? entry->inherited_row : then->defaults,
           then->size);
    reader->old_given = &old_given;
    bool is_read = read_members(reader);
    reader->old_given = NULL;
    if (reader->scene->problem_count > problem_count) {
        reader->scene->references.count = 0; /* `migrate` would only stumble over the same */
        return is_read;
    }
    reason why;
    return is_read && (row_migrate(reader->scene, entry, &old_given, &reader->marks->given,
                                   reader->row, &why) ||
                       value_refuse(reader->json, first, &why));
}

bool row_read(scene_reader *reader, const json_token *first, file_type *entry, void *row,
              row_marks *marks) {
    *marks = (row_marks){0};
    reader->references.count = 0;
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "its fields in { }");
    }
    entry->count++;
    row_reader state = {
        .scene = reader, .json = reader->json, .entry = entry, .row = row, .marks = marks};
    if (file_type_is_unparsed(entry)) {
        return read_unparsed(&state, first);
    }
    return entry->recorded ? read_and_migrate(&state, first) : read_members(&state);
}
