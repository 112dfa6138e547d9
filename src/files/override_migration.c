#include "files/override_migration.h"

#include "base/text_compare.h"
#include "core/field.h"
#include "core/kind.h"
#include "files/content_copy.h"
#include "files/prefab_library.h"
#include "files/row_migration.h"
#include "files/scene_error.h"
#include "files/value_read.h"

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
        bool is_wanted = text_is(token.text, "prefab");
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

/* The prefab's own values, migrated. That is no instance of the file's, so it is not counted. */
static bool migrate_inherited(const map_reader *reader, char *row, reason *why) {
    file_type *type = reader->type;
    const instar_schema_info *today = &type->layout->info;
    size_t moves_size = today->field_count * sizeof(field_move);
    migration_plan counted = type->plan;
    field_move *uncounted =
        content_allocate(&reader->state->scratch, moves_size, _Alignof(field_move));
    if (!uncounted) {
        return refuse_out_of_memory(why);
    }
    type->plan.moves = memcpy(uncounted, counted.moves, moves_size);
    memcpy(type->old_row, type->inherited_row, type->recorded->info.size);
    reader->scene->references.count = 0;
    bool is_migrated =
        row_migrate(reader->scene, type, &(field_set){{0}}, &(field_set){{0}}, row, why);
    type->plan = counted;
    return is_migrated;
}

static void note_departures(const map_reader *reader, const char *row, const char *plain,
                            field_set *given) {
    const instar_schema_info *today = &reader->type->layout->info;
    const content *scratch = &reader->state->scratch;
    for (size_t i = 0; i < today->field_count; i++) {
        if (!content_field_equal(&today->fields[i], scratch, row, scratch, plain)) {
            field_set_add(given, i);
        }
    }
    for (size_t i = 0; i < reader->scene->references.count; i++) {
        field_set_add(given, (size_t)(reader->scene->references.items[i].field - today->fields));
    }
}

static bool read_through_migrate(const map_reader *reader, const json_token *first,
                                 const content_component *base, char *row, row_marks *marks) {
    file_type *type = reader->type;
    content *scratch = &reader->state->scratch;
    content_clear(scratch);
    char *inherited = content_new_row(scratch, type->recorded).bytes;
    char *plain = content_new_row(scratch, type->type->schema).bytes;
    if (!inherited || !plain) {
        return json_fail_out_of_memory(reader->scene->json);
    }
    fill_old_row(reader, base, inherited);
    type->inherited_row = inherited;
    reason why;
    bool is_good = migrate_inherited(reader, plain, &why);
    /* Values that have been through `migrate` once, in a newer prefab, may not bear it again. */
    if (!is_good && why.code != INSTAR_ERROR_OUT_OF_MEMORY) {
        type->inherited_row = type->recorded->info.defaults;
        is_good = migrate_inherited(reader, plain, &why);
    }
    is_good = is_good ? row_read(reader->scene, first, type, row, marks)
                      : value_refuse(reader->scene->json, first, &why);
    type->inherited_row = NULL;
    if (is_good) {
        note_departures(reader, row, plain, &marks->given);
    }
    return is_good;
}

bool override_read_old(const map_reader *reader, const json_token *first,
                       content_component *component, row_marks *marks) {
    file_type *type = reader->type;
    char *row = component->row.bytes;
    const content_component *base = NULL;
    if (!find_base(reader, first, &base)) {
        return false;
    }
    if (migration_calls_migrate(&type->plan)) {
        return read_through_migrate(reader, first, base, row, marks) &&
               (content_keep_recorded(reader->entries, component,
                                      (content_row){type->recorded, type->old_row}) ||
                json_fail_out_of_memory(reader->scene->json));
    }
    /* For `validate`, which sees the whole row. */
    const instar_schema_info *today = &type->layout->info;
    for (size_t i = 0; base && i < today->field_count; i++) {
        if (kind_family_of(today->fields[i].kind) != FAMILY_REFERENCE) {
            row_copy_field(&today->fields[i], row, base->row.bytes);
        }
    }
    return row_read(reader->scene, first, type, row, marks);
}
