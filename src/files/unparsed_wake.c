/* Reads unparsed rows under the schema that has come to define them, as a load would have. */
#include "files/unparsed.h"

#include "core/field.h"
#include "core/object.h"
#include "core/references.h"
#include "files/row_read.h"

#include <instar/component.h>
#include <instar/object.h>

#include <stdio.h>

typedef struct waking {
    scene_reader reader;
    migration_plan *plan;
    file_type entry; /* for the record of the latest row */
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

static void end_record(waking *work) {
    const instar_allocator *allocator = &work->reader.engine->allocator;
    const migration_plan *done = &work->entry.plan;
    work->plan->instances_with_loss += done->instances_with_loss;
    if (done->instances > 0) {
        memory_free(allocator, work->plan->file_report);
        work->plan->file_report = migration_report_make(allocator, done);
    }
    file_type_release(allocator, &work->entry);
}

static bool use_record(waking *work, instar_string record) {
    instar_engine *engine = work->reader.engine;
    if (record.id == work->entry.record.id) {
        return true;
    }
    end_record(work);
    work->entry.record = record;
    instar_text text = strings_text(&engine->strings, record);
    if (text.length == 0) {
        return true;
    }
    json_reader *json = json_reader_open(&engine->allocator, text.data, text.length);
    bool is_read =
        json ? file_type_use_record(engine, &work->entry, json) || fail_reading(work, json)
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
    instar_engine *engine = work->reader.engine;
    instar_kind kind = reference->field->kind;
    if (!work->plan->is_of_live_world) {
        return refuse(work->why, INSTAR_ERROR_LIMIT,
                      "it was dormant then, with more than %d ids; restore it without its script, "
                      "and load that afterwards",
                      UNPARSED_IDS);
    }
    *handle = kind == INSTAR_OBJECT ? instar_object_from_id(engine, reference->target).id
                                    : instar_component_from_id(engine, reference->target).id;
    if (*handle != 0) {
        return true;
    }
    uint32_t index =
        object_table_find(&engine->allocator, &engine->objects, reference->target, TAG_ABSENT);
    if (index == NO_INDEX) {
        if (!objects_reserve(engine, 1, work->why)) {
            return false;
        }
        index = object_table_claim(&engine->allocator, &engine->objects, reference->target);
    }
    *handle = placeholder_handle(engine, index, kind);
    return true;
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

static bool read_text(waking *work, char *to) {
    scene_reader *reader = &work->reader;
    reader->json = work->text.failed ? NULL
                                     : json_reader_open(&reader->engine->allocator, work->text.data,
                                                        work->text.length);
    if (!reader->json) {
        return refuse_out_of_memory(work->why);
    }
    json_token first;
    row_marks marks;
    bool is_read =
        (json_next(reader->json, &first) && row_read(reader, &first, &work->entry, to, &marks)) ||
        fail_reading(work, reader->json);
    json_reader_close(reader->second);
    json_reader_close(reader->json);
    reader->json = reader->second = NULL;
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
    return use_record(work, from->record) && read_text(work, to) &&
           place_references(work, from, to) && schema_validate(engine, layout, to, work->why);
}

bool unparsed_wake(instar_engine *engine, migration_plan *plan, const row_pages *from,
                   uint32_t count, row_pages *to, uint32_t *failed_row, reason *why) {
    waking work = {
        .reader = {.engine = engine},
        .plan = plan,
        .entry = {.layout = plan->to},
        .text.allocator = &engine->allocator,
        .why = why,
    };
    (void)snprintf(work.entry.name, sizeof work.entry.name, "%s", plan->from->info.name);
    uint32_t row = 0;
    while (row < count &&
           wake_row(&work, (const unparsed_row *)(void *)rows_at(from, row), rows_at(to, row))) {
        row++;
    }
    *failed_row = row < count ? row : *failed_row;
    end_record(&work);
    text_buffer_free(&work.text);
    ARRAY_FREE(&engine->allocator, &work.reader.references);
    return row == count;
}
