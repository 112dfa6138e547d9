/* Reads unparsed rows under the schema that has come to define them, as a load would have. */
#include "files/unparsed.h"

#include "base/text_compare.h"
#include "core/field.h"
#include "core/kind.h"
#include "files/arrivals.h"
#include "files/row_read.h"

#include <stdio.h>

/* How the texts under one record are read. */
typedef struct record_use {
    file_type entry;
    text_buffer record;
} record_use;

typedef struct waking {
    scene_reader reader;
    migration_plan *plan;
    record_use own, overriding; /* for the latest first layer, and the latest other one */
    char *override_row;
    text_buffer text;
    reason *why;
} waking;

static bool fail_reading(const waking *work, const json_reader *json) {
    const json_problem *problem = json_reader_problem(json);
    const char *key = work->reader.place.key;
    return problem->is_out_of_memory
               ? refuse_out_of_memory(work->why)
               : refuse(work->why, INSTAR_ERROR_VALUE, "in what its scene file had: %s%s%s",
                        key ? key : "", key ? ": " : "", problem->text);
}

static void end_record(waking *work, record_use *use) {
    const instar_allocator *allocator = &work->reader.engine->allocator;
    const migration_plan *done = &use->entry.plan;
    if (use == &work->own && done->instances > 0) {
        work->plan->instances_with_loss += done->instances_with_loss;
        memory_free(allocator, work->plan->file_report);
        work->plan->file_report = migration_report_make(allocator, done);
    }
    file_type_release(allocator, &use->entry);
    text_buffer_free(&use->record);
}

static bool use_record(waking *work, record_use *use, instar_text record) {
    instar_engine *engine = work->reader.engine;
    if (text_is(record, text_buffer_text(&use->record))) {
        return true;
    }
    end_record(work, use);
    if (record.length == 0) {
        return true;
    }
    use->record = (text_buffer){.allocator = &engine->allocator};
    text_append_bytes(&use->record, record.data, record.length);
    json_reader *json = use->record.failed
                            ? NULL
                            : json_reader_open(&engine->allocator, record.data, record.length);
    bool is_read = json
                       ? file_type_use_record(engine, &use->entry, json) || fail_reading(work, json)
                       : refuse_out_of_memory(work->why);
    json_reader_close(json);
    return is_read;
}

/* The position of the id among the first in the text, or UNPARSED_IDS. */
static size_t position_of(const text_buffer *text, instar_uuid wanted) {
    size_t offset = 0;
    size_t position = 0;
    for (instar_uuid id; position < UNPARSED_IDS &&
                         unparsed_next_id((instar_text){text->data, text->length}, &offset, &id);
         position++) {
        if (instar_uuid_equal(id, wanted)) {
            return position;
        }
    }
    return UNPARSED_IDS;
}

static bool look_up(const waking *work, const row_reference *reference, uint64_t *handle) {

    if (!work->plan->is_of_live_world) {
        return refuse(work->why, INSTAR_ERROR_LIMIT,
                      "it was dormant then, with more than %d ids; restore it without its script, "
                      "and load that afterwards",
                      UNPARSED_IDS);
    }
    arrivals coming = {.engine = work->reader.engine};
    bool is_found = arrivals_refer(&coming, reference->field->kind, reference->target, handle) ||
                    refuse(work->why, coming.why.code, "%s", coming.why.text);
    arrivals_free(&coming);
    return is_found;
}

static bool place_references(const waking *work, const unparsed_row *from, char *to) {
    for (size_t i = 0; i < work->reader.references.count; i++) {
        const row_reference *reference = &work->reader.references.items[i];
        size_t position = position_of(&work->text, reference->target);
        uint64_t handle = 0;
        if (position < UNPARSED_IDS) {
            handle = reference->field->kind == INSTAR_OBJECT ? from->objects[position].id
                                                             : from->components[position].id;
        } else if (!look_up(work, reference, &handle)) {
            return false;
        }
        memcpy(to + field_element_offset(reference->field, reference->element), &handle,
               sizeof handle);
    }
    return true;
}

static bool read_layer(waking *work, record_use *use, unparsed_layer layer, char *to,
                       row_marks *marks) {
    scene_reader *reader = &work->reader;
    if (!use_record(work, use, layer.record)) {
        return false;
    }
    reader->json =
        json_reader_open(&reader->engine->allocator, layer.fields.data, layer.fields.length);
    if (!reader->json) {
        return refuse_out_of_memory(work->why);
    }
    json_token first;
    bool is_read =
        (json_next(reader->json, &first) && row_read(reader, &first, &use->entry, to, marks)) ||
        fail_reading(work, reader->json);
    json_reader_close(reader->second);
    json_reader_close(reader->json);
    reader->json = reader->second = NULL;
    return is_read;
}

/* It is read beside the row, since a reader expects no reference to have been placed yet. */
static bool apply_override(waking *work, const unparsed_row *from, unparsed_layer layer, char *to) {
    const instar_schema_info *info = &work->plan->to->info;
    char *row = memcpy(work->override_row, to, info->size);
    for (const instar_field_info *field = info->fields; field < info->fields + info->field_count;
         field++) {
        if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
            row_copy_field(field, row, info->defaults);
        }
    }
    row_marks marks = {0};
    if (!read_layer(work, &work->overriding, layer, row, &marks) ||
        !place_references(work, from, row)) {
        return false;
    }
    for (size_t i = 0; i < info->field_count; i++) {
        if (field_set_has(&marks.given, i)) {
            row_copy_field(&info->fields[i], to, row);
        }
    }
    return true;
}

static bool read_layers(waking *work, const unparsed_row *from, char *to) {
    unparsed_layer layers[UNPARSED_MOST_LAYERS];
    size_t count = unparsed_split((instar_text){work->text.data, work->text.length}, layers);
    layers[0].record = strings_text(&work->reader.engine->strings, from->record);
    row_marks marks;
    bool is_read =
        read_layer(work, &work->own, layers[0], to, &marks) && place_references(work, from, to);
    for (size_t i = 1; is_read && i < count; i++) {
        is_read = apply_override(work, from, layers[i], to);
    }
    return is_read;
}

static bool wake_row(waking *work, const unparsed_row *from, char *to) {
    instar_engine *engine = work->reader.engine;
    const schema *layout = work->plan->to;
    memcpy(to, layout->info.defaults, layout->info.size);
    text_buffer_clear(&work->text);
    if (work->plan->is_of_live_world) {
        unparsed_current_text(engine, from, &work->text);
    } else {
        /* Its handles are of another world, and may not be looked up in this one. */
        unparsed_current_text(engine, &(unparsed_row){.text = from->text}, &work->text);
    }
    work->plan->instances++;
    return (!work->text.failed || refuse_out_of_memory(work->why)) && read_layers(work, from, to) &&
           schema_validate(engine, layout, to, work->why);
}

bool unparsed_wake(instar_engine *engine, migration_plan *plan, const row_pages *from,
                   uint32_t count, row_pages *to, uint32_t *failed_row, reason *why) {
    waking work = {
        .reader = {.engine = engine},
        .plan = plan,
        .own.entry.layout = plan->to,
        .override_row =
            memory_allocate_aligned(&engine->allocator, plan->to->info.size, plan->to->info.align),
        .text.allocator = &engine->allocator,
        .why = why,
    };
    if (!work.override_row) {
        return refuse_out_of_memory(why);
    }
    (void)snprintf(work.own.entry.name, sizeof work.own.entry.name, "%s", plan->from->info.name);
    work.overriding = work.own;
    uint32_t row = 0;
    while (row < count &&
           wake_row(&work, (const unparsed_row *)(void *)rows_at(from, row), rows_at(to, row))) {
        row++;
    }
    *failed_row = row < count ? row : *failed_row;
    end_record(&work, &work.own);
    end_record(&work, &work.overriding);
    memory_free_aligned(&engine->allocator, work.override_row);
    text_buffer_free(&work.text);
    ARRAY_FREE(&engine->allocator, &work.reader.references);
    return row == count;
}
