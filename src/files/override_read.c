/* An override from an old file migrates on top of the prefab's values, as the live instance would
 * have. Whatever `migrate` then works out differently than for the prefab is an override too. */
#include "files/override_read.h"

#include "core/field.h"
#include "core/kind.h"
#include "files/content_copy.h"
#include "files/prefab_library.h"
#include "files/row_migration.h"
#include "files/scene_error.h"
#include "files/scene_format.h"
#include "files/value_read.h"

typedef struct map_reader {
    instance_reader *state;
    scene_reader *scene;
    content *entries;
    component_role role;
    file_type *type; /* the current one */
} map_reader;

/* The key may stand further on. */
static bool find_prefab_name(const map_reader *reader, instar_string *name) {
    scene_reader *scene = reader->scene;
    const content *roots = &reader->state->roots;
    const content_object *root = &roots->objects.items[roots->objects.count - 1];
    *name = root->prefab;
    json_reader *ahead =
        name->id == 0 ? scene_look_at(scene, scene->object_offsets.items[root->origin]) : NULL;
    json_token token;
    bool is_good = ahead && json_next(ahead, &token);
    while (is_good && json_next(ahead, &token) && token.kind == JSON_KEY) {
        bool is_wanted = json_text_is(token.text, "prefab");
        is_good = json_next(ahead, &token);
        if (is_good && is_wanted && token.kind == JSON_STRING) {
            reason why;
            return strings_intern(&scene->engine->allocator, &scene->engine->strings, token.text,
                                  name, &why) ||
                   value_refuse(scene->json, &token, &why);
        }
        is_good = is_good && json_skip_unchecked(ahead, &token);
    }
    return name->id != 0 || (ahead && !json_reader_problem(ahead)->is_out_of_memory) ||
           json_fail_out_of_memory(scene->json);
}

/* `*base` stays NULL if the prefab has no such component. Of edges it is the first. */
static bool find_base(const map_reader *reader, const json_token *first,
                      const content_component **base) {
    instar_engine *engine = reader->scene->engine;
    instar_string name;
    if (!find_prefab_name(reader, &name) || name.id == 0 || reader->state->has_broken_prefab) {
        return name.id != 0 || !json_reader_problem(reader->scene->json)->is_out_of_memory;
    }
    const prefab_version *version =
        prefab_version_for(engine, instar_string_text(engine, name), PREFAB_LATEST);
    if (!version) {
        reader->state->has_broken_prefab = true;
        return engine->last_error_code == INSTAR_ERROR_OUT_OF_MEMORY
                   ? json_fail_out_of_memory(reader->scene->json)
                   : json_fail(reader->scene->json, first->offset, "its prefab does not load: %s",
                               engine->last_error);
    }
    const content *entries = reader->entries;
    uint32_t part =
        entries == &reader->state->roots
            ? version->root
            : content_find_object(&version->objects,
                                  entries->objects.items[entries->objects.count - 1].part);
    for (uint32_t i = 0;
         part != NO_INDEX && !*base && i < version->objects.objects.items[part].component_count;
         i++) {
        const content_component *candidate = content_component_of(&version->objects, part, i);
        *base = candidate->type == reader->type->type ? candidate : NULL;
    }
    return true;
}

static void carry_field(instar_engine *engine, const instar_field_info *from, const char *from_row,
                        const instar_field_info *to, char *to_row) {
    for (size_t i = 0; i < field_element_count(from) && i < field_element_count(to); i++) {
        instar_value value = field_decode(engine, from, from_row + field_element_offset(from, i));
        reason ignored;
        field_encode(engine, to, &value, to_row + field_element_offset(to, i), &ignored);
    }
}

/* What the prefab's file has, if it is as old. Otherwise what is still there of today's values. */
static void fill_old_row(const map_reader *reader, const content_component *base, char *row) {
    instar_engine *engine = reader->scene->engine;
    const instar_schema_info *then = &reader->type->recorded->info;
    const schema *kept = base ? base->recorded.layout : NULL;
    if (kept && kept->info.version == then->version) {
        for (const instar_field_info *to = then->fields; to < then->fields + then->field_count;
             to++) {
            const instar_field_info *from =
                field_find(&kept->info, instar_value_string(to->name).as.text, NULL);
            if (from) {
                carry_field(engine, from, base->recorded.bytes, to, row);
            }
        }
        return;
    }
    for (size_t i = 0; base && i < reader->type->layout->info.field_count; i++) {
        const field_move *move = &reader->type->plan.moves[i];
        if (move->elements > 0) {
            carry_field(engine, move->to, base->row.bytes, move->from, row);
        }
    }
}

static bool migrate(const map_reader *reader, const json_token *first, const char *old_row,
                    const field_set *old_given, field_set *given, char *row) {
    file_type *type = reader->type;
    memcpy(type->old_row, old_row, type->recorded->info.size);
    reason why;
    return row_migrate(reader->scene, type, old_given, given, row, &why) ||
           value_refuse(reader->scene->json, first, &why);
}

static bool read_through_migrate(const map_reader *reader, const json_token *first,
                                 const content_component *base, char *row, row_marks *marks) {
    scene_reader *scene = reader->scene;
    file_type *type = reader->type;
    const instar_schema_info *today = &type->layout->info;
    content *scratch = &reader->state->scratch;
    content_clear(scratch);
    char *old_row = content_new_row(scratch, type->recorded).bytes;
    char *plain = content_allocate(scratch, today->size, today->align);
    if (!old_row || !plain) {
        return json_fail_out_of_memory(scene->json);
    }
    fill_old_row(reader, base, old_row);
    memcpy(plain, row, today->size);
    scene->references.count = 0;
    migration_plan counts = type->plan;
    bool is_good = migrate(reader, first, old_row, &(field_set){{0}}, &(field_set){{0}}, plain);
    type->plan = counts;
    file_type unmigrated = {.layout = type->recorded};
    if (!is_good || !row_read(scene, first, &unmigrated, old_row, marks)) {
        return false;
    }
    field_set old_given = marks->given;
    marks->given = (field_set){{0}};
    if (!migrate(reader, first, old_row, &old_given, &marks->given, row)) {
        return false;
    }
    for (size_t i = 0; i < today->field_count; i++) {
        if (!content_field_equal(&today->fields[i], scratch, row, scratch, plain)) {
            field_set_add(&marks->given, i);
        }
    }
    for (size_t i = 0; i < scene->references.count; i++) {
        field_set_add(&marks->given, (size_t)(scene->references.items[i].field - today->fields));
    }
    return true;
}

static bool read_row(const map_reader *reader, const json_token *first,
                     content_component *component, row_marks *marks) {
    file_type *type = reader->type;
    const instar_schema_info *today = &type->layout->info;
    char *row = component->row.bytes;
    if (reader->role != ROLE_OVERRIDE || !type->recorded || first->kind != JSON_OBJECT) {
        return row_read(reader->scene, first, type, row, marks);
    }
    const content_component *base = NULL;
    if (!find_base(reader, first, &base)) {
        return false;
    }
    for (size_t i = 0; base && i < today->field_count; i++) {
        const instar_field_info *field = &today->fields[i];
        if (kind_family_of(field->kind) != FAMILY_REFERENCE) {
            memcpy(row + field->offset, base->row.bytes + field->offset,
                   field->size * field_element_count(field));
        }
    }
    if (!type->layout->migrate || today->version <= type->recorded->info.version) {
        return row_read(reader->scene, first, type, row, marks);
    }
    return read_through_migrate(reader, first, base, row, marks) &&
           (content_keep_recorded(reader->entries, component,
                                  (content_row){type->recorded, type->old_row}) ||
            json_fail_out_of_memory(reader->scene->json));
}

static bool keep_marks(const map_reader *reader, content_component *component,
                       const row_marks *marks) {
    component->id = marks->id;
    component->target = marks->target;
    for (size_t i = 0; i < reader->scene->references.count; i++) {
        const row_reference *reference = &reader->scene->references.items[i];
        size_t offset = field_element_offset(reference->field, reference->element);
        if (!content_set_reference(reader->entries, component->row.bytes + offset,
                                   reference->target)) {
            return false;
        }
    }
    size_t count = component->row.layout->info.field_count;
    if (reader->role == ROLE_OVERRIDE) {
        component->causes = content_allocate(reader->entries, count, 1);
    }
    for (size_t i = 0; component->causes && i < count; i++) {
        bool is_given = field_set_has(&marks->given, i) || file_type_is_unparsed(reader->type);
        component->causes[i] = is_given ? OVERRIDE_MARKED : OVERRIDE_NONE;
    }
    return reader->role != ROLE_OVERRIDE || component->causes;
}

static bool read_removal(json_reader *json, const json_token *first, content_component *component) {
    return type_is_relationship(component->type)
               ? value_read_id(json, first, &component->target)
               : first->kind == JSON_TRUE || json_fail_expected(json, first, "true");
}

static bool read_component(const map_reader *reader, const json_token *first) {
    json_reader *json = reader->scene->json;
    component_type *type = reader->type->type;
    content_component *component = content_add_component(reader->entries, type, type->schema);
    if (!component) {
        return json_fail_out_of_memory(json);
    }
    component->role = reader->role;
    row_marks marks;
    bool is_read = reader->role == ROLE_REMOVED ? read_removal(json, first, component)
                                                : read_row(reader, first, component, &marks) &&
                                                      (keep_marks(reader, component, &marks) ||
                                                       json_fail_out_of_memory(json));
    return is_read && (!type_is_relationship(type) || !instar_uuid_is_none(component->target) ||
                       json_fail(json, first->offset,
                                 "it is a relationship, and needs a \"" SCENE_TARGET_KEY
                                 "\" with an object's id"));
}

/* Edges of one type may be overridden, added and removed side by side. */
static bool is_repeated(const map_reader *reader) {
    const content *entries = reader->entries;
    uint32_t entry = (uint32_t)entries->objects.count - 1;
    for (uint32_t i = 0; i < entries->objects.items[entry].component_count; i++) {
        const content_component *other = content_component_of(entries, entry, i);
        if (other->type == reader->type->type &&
            (other->role == reader->role || !type_is_relationship(other->type))) {
            return true;
        }
    }
    return false;
}

static bool read_type(map_reader *reader, const json_token *key) {
    json_reader *json = reader->scene->json;
    size_t offset = key->offset;
    json_token first;
    reader->type = file_type_find(reader->scene, key, &first);
    if (!reader->type) {
        return false;
    }
    if (is_repeated(reader)) {
        return json_fail(json, offset,
                         "duplicate key: it stands twice among \"overrides\", \"added\" and "
                         "\"removed\"");
    }
    if (first.kind != JSON_ARRAY || !type_is_relationship(reader->type->type)) {
        return read_component(reader, &first);
    }
    bool is_good = json_next(json, &first);
    while (is_good && first.kind != JSON_CLOSE) {
        is_good = read_component(reader, &first) && json_next(json, &first);
    }
    return is_good;
}

bool override_read_map(instance_reader *state, scene_reader *reader, content *entries,
                       component_role role, const json_token *first) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "{\"type name\": ..., ...}");
    }
    map_reader map = {state, reader, entries, role, NULL};
    size_t object = reader->place.object;
    size_t depth = json_depth(reader->json);
    json_token key;
    bool is_good = json_next(reader->json, &key);
    while (is_good && key.kind != JSON_CLOSE) {
        reader->place = (scene_place){.object = object, .element = SCENE_NO_POSITION};
        is_good = (read_type(&map, &key) || scene_recover(reader, depth)) &&
                  json_next(reader->json, &key);
    }
    return is_good;
}
