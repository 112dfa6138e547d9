/* A default can be read only once its field's shape is known, and keys come in any order. So a
 * record is read twice: for the shapes, which make the schema, and then for the defaults. */
#include "files/schema_record.h"

#include "base/text_compare.h"
#include "core/engine.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"
#include "files/value_read.h"
#include "json/json_keys.h"

#include <inttypes.h>

enum {
    RECORD_VERSION,
    RECORD_FIELDS,
};
static const char *const record_keys[] = {"version", "fields"};

typedef enum shape_key {
    SHAPE_KIND,
    SHAPE_TYPE,
    SHAPE_COUNT,
    SHAPE_MEMBERS,
    SHAPE_MIN,
    SHAPE_MAX,
    SHAPE_DEFAULT,
} shape_key;
static const char *const shape_keys[] = {"kind", "type", "count",  "members",
                                         "min",  "max",  "default"};

typedef struct record_reader {
    instar_engine *engine;
    json_reader *json;
    const schema *present;
    uint32_t version;
    bool has_fields;
    ARRAY(instar_field_desc) fields;
    ARRAY(size_t) default_offsets; /* for each field; zero if it has none */
    ARRAY(void *) blocks;
} record_reader;

/* Takes over the block, which may be NULL. */
static void *keep(record_reader *reader, void *block) {
    if (block && ARRAY_PUSH(&reader->engine->allocator, &reader->blocks, block)) {
        return block;
    }
    memory_free(&reader->engine->allocator, block);
    json_fail_out_of_memory(reader->json);
    return NULL;
}

static bool read_name(record_reader *reader, const json_token *token, const char **name) {
    if (token->kind != JSON_STRING && token->kind != JSON_KEY) {
        return json_fail_expected(reader->json, token, "a name");
    }
    *name = keep(reader, memory_duplicate_text(&reader->engine->allocator, token->text.data,
                                               token->text.length));
    return *name != NULL;
}

static bool read_kind(json_reader *json, const json_token *token, instar_kind *kind) {
    for (*kind = INSTAR_NONE + 1; token->kind == JSON_STRING && *kind <= INSTAR_ANY; (*kind)++) {
        if (text_is(token->text, instar_kind_name(*kind))) {
            return true;
        }
    }
    return json_fail_expected(json, token, "a kind such as \"f32\"");
}

static bool read_members(record_reader *reader, const json_token *first, instar_field_desc *field) {
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(reader->json, first, "names in [ ]");
    }
    ARRAY(instar_enum_member) members = {0};
    json_token token;
    bool is_good = json_next(reader->json, &token);
    while (is_good && token.kind != JSON_CLOSE) {
        instar_enum_member member = {0};
        is_good = read_name(reader, &token, &member.name) &&
                  (ARRAY_PUSH(&reader->engine->allocator, &members, member) ||
                   json_fail_out_of_memory(reader->json)) &&
                  json_next(reader->json, &token);
    }
    field->members = members.items;
    field->member_count = members.count;
    return (!members.items || keep(reader, members.items)) && is_good;
}

/* The schema turns a limit into its field's kind, so here it only has to stay exact. */
static bool read_limit(json_reader *json, const json_token *token, instar_value *limit) {
    return value_read(json, token, INSTAR_I64, limit) || value_read(json, token, INSTAR_F64, limit);
}

static bool read_count(json_reader *json, const json_token *token, uint32_t *count) {
    instar_value value;
    reason why;
    return value_read(json, token, INSTAR_U32, &value) &&
           (field_encode(NULL, &(instar_field_info){.kind = INSTAR_U32}, &value, count, &why) ||
            value_refuse(json, token, &why));
}

static bool read_shape_member(record_reader *reader, shape_key key, const json_token *first,
                              instar_field_desc *field) {
    switch (key) {
    case SHAPE_KIND:
        return read_kind(reader->json, first, &field->kind);
    case SHAPE_TYPE:
        return read_name(reader, first, &field->value_type);
    case SHAPE_COUNT:
        return read_count(reader->json, first, &field->count);
    case SHAPE_MEMBERS:
        return read_members(reader, first, field);
    case SHAPE_MIN:
        return read_limit(reader->json, first, &field->min);
    case SHAPE_MAX:
        return read_limit(reader->json, first, &field->max);
    case SHAPE_DEFAULT:
        reader->default_offsets.items[reader->fields.count - 1] = first->offset;
        return json_skip(reader->json, first);
    }
    return false;
}

static void complete_shape(const instar_engine *engine, instar_field_desc *field) {
    instar_text type = instar_value_string(field->value_type).as.text;
    /* A sequence of a type that is gone still has the form of a table. */
    if (field->kind == INSTAR_VALUE && !value_type_find(&engine->sequences, type, NULL)) {
        field->kind = INSTAR_ANY;
    }
    field->value_type = field->kind == INSTAR_VALUE ? field->value_type : NULL;
    /* Something within the limits, until the default is read. */
    instar_value limit = field->min.kind != INSTAR_NONE ? field->min : field->max;
    instar_value part = {0};
    if (kind_family_of(field->kind) != FAMILY_VECTOR) {
        field->default_value = limit;
    } else if (limit.kind != INSTAR_NONE) {
        number_convert(&limit, INSTAR_F32, &part);
        float number = (float)part.as.number;
        field->default_value =
            (instar_value){field->kind, {.vector = {number, number, number, number}}};
    }
}

static bool read_shape(record_reader *reader, const json_token *name) {
    const instar_allocator *allocator = &reader->engine->allocator;
    json_reader *json = reader->json;
    size_t total = reader->fields.count + 1;
    if (!ARRAY_EXTEND(allocator, &reader->fields, total) ||
        !ARRAY_EXTEND(allocator, &reader->default_offsets, total)) {
        return json_fail_out_of_memory(json);
    }
    instar_field_desc *field = &reader->fields.items[total - 1];
    json_token token;
    if (!read_name(reader, name, &field->name) || !json_next(json, &token)) {
        return false;
    }
    if (token.kind != JSON_OBJECT) {
        return json_fail_expected(json, &token, "a field's record in { }");
    }
    json_known_keys keys = {shape_keys, COUNT_OF(shape_keys), 0};
    while (json_next(json, &token)) {
        if (token.kind == JSON_CLOSE) {
            complete_shape(reader->engine, field);
            return true;
        }
        size_t key = 0;
        if (!json_known_key(json, &keys, &token, &key) || !json_next(json, &token) ||
            !read_shape_member(reader, (shape_key)key, &token, field)) {
            return false;
        }
    }
    return false;
}

static bool read_shapes(record_reader *reader, const json_token *first) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "fields in { }");
    }
    reader->has_fields = true;
    for (json_token name; json_next(reader->json, &name);) {
        if (name.kind == JSON_CLOSE) {
            return true;
        }
        if (reader->fields.count == INSTAR_MAX_FIELDS) {
            return json_fail(reader->json, name.offset, "there are more fields than the limit, %d",
                             INSTAR_MAX_FIELDS);
        }
        if (!read_shape(reader, &name)) {
            return false;
        }
    }
    return false;
}

/* Saving such a file again would lower its version, and `migrate` would then run on it twice. */
static bool read_version(record_reader *reader, const json_token *token) {
    uint64_t version = 0;
    if (!value_read_version(reader->json, token, &version)) {
        return false;
    }
    reader->version = (uint32_t)version;
    return version <= reader->present->info.version ||
           json_fail(reader->json, token->offset,
                     "the file has version %" PRIu64 " of this schema, which is newer than the "
                     "game's version %" PRIu32 "; update the game's definition",
                     version, reader->present->info.version);
}

static bool read_record(record_reader *reader) {
    json_reader *json = reader->json;
    json_known_keys keys = {record_keys, COUNT_OF(record_keys), 0};
    for (json_token token; json_next(json, &token);) {
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        size_t key = 0;
        if (!json_known_key(json, &keys, &token, &key) || !json_next(json, &token) ||
            !(key == RECORD_VERSION ? read_version(reader, &token) : read_shapes(reader, &token))) {
            return false;
        }
    }
    return false;
}

static bool borrow_present_fields(record_reader *reader) {
    const instar_schema_info *info = &reader->present->info;
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        instar_field_desc desc = {.name = field->name,
                                  .kind = field->kind,
                                  .count = field->count,
                                  .min = field->min,
                                  .max = field->max,
                                  .members = field->members,
                                  .member_count = field->member_count,
                                  .value_type = field->value_type};
        complete_shape(reader->engine, &desc);
        if (!ARRAY_PUSH(&reader->engine->allocator, &reader->fields, desc)) {
            return json_fail_out_of_memory(reader->json);
        }
    }
    return true;
}

/* A record typed by hand may lack a default. Today's then counts as unchanged. */
static void borrow_present_default(const schema *present, const instar_field_info *field,
                                   char *defaults) {
    const instar_field_info *same =
        field_find(&present->info, instar_value_string(field->name).as.text, NULL);
    if (same && same->kind == field->kind && same->count == field->count &&
        same->value_type == field->value_type && same->member_count == field->member_count) {
        memcpy(defaults + field->offset, (const char *)present->info.defaults + same->offset,
               field->size * field_element_count(field));
    }
}

static bool read_default(record_reader *reader, const instar_field_info *field, char *defaults) {
    json_reader *json = reader->json;
    json_token token;
    if (!json_next(json, &token)) {
        return false;
    }
    if (field->count > 0 && token.kind != JSON_ARRAY) {
        return json_fail_expected(json, &token, "an array in [ ]");
    }
    for (size_t i = 0; i < field_element_count(field); i++) {
        if ((field->count > 0 && !json_next(json, &token)) ||
            !value_read_element(reader->engine, json, &token, field,
                                defaults + field_element_offset(field, i))) {
            return false;
        }
    }
    return true;
}

static bool read_defaults(record_reader *reader, schema *recorded) {
    char *defaults = (char *)recorded->info.defaults;
    for (size_t i = 0; i < recorded->info.field_count; i++) {
        const instar_field_info *field = &recorded->info.fields[i];
        size_t offset = i < reader->default_offsets.count ? reader->default_offsets.items[i] : 0;
        if (offset == 0) {
            borrow_present_default(reader->present, field, defaults);
        } else if (kind_family_of(field->kind) != FAMILY_REFERENCE) {
            json_reader_seek(reader->json, offset);
            if (!read_default(reader, field, defaults)) {
                return false;
            }
        }
    }
    return true;
}

static schema *build(record_reader *reader, const char *name, const json_token *first) {
    instar_schema_desc desc = {
        .name = name,
        .fields = reader->fields.items,
        .field_count = reader->fields.count,
        .flags = reader->present->info.flags & INSTAR_SCHEMA_RELATIONSHIP,
        .version = reader->version,
    };
    reason why;
    schema *recorded = schema_create(reader->engine, &desc, SCHEMA_FROM_FILE, &why);
    if (!recorded) {
        refuse(&why, why.code, "in its recorded schema, %s", why.text);
        value_refuse(reader->json, first, &why);
    } else if (!read_defaults(reader, recorded)) {
        schema_release(&reader->engine->allocator, recorded);
        return NULL;
    }
    return recorded;
}

schema *schema_record_read(instar_engine *engine, json_reader *json, const char *name,
                           const schema *present) {
    record_reader reader = {
        .engine = engine, .json = json, .present = present, .version = present->info.version};
    json_token first;
    bool is_read =
        json_next(json, &first) &&
        (first.kind == JSON_OBJECT || json_fail_expected(json, &first, "a schema in { }")) &&
        read_record(&reader) && (reader.has_fields || borrow_present_fields(&reader));
    schema *recorded = is_read ? build(&reader, name, &first) : NULL;
    for (size_t i = 0; i < reader.blocks.count; i++) {
        memory_free(&engine->allocator, reader.blocks.items[i]);
    }
    ARRAY_FREE(&engine->allocator, &reader.blocks);
    ARRAY_FREE(&engine->allocator, &reader.default_offsets);
    ARRAY_FREE(&engine->allocator, &reader.fields);
    return recorded;
}
