#include "core/sequences.h"

#include "base/hash.h"
#include "base/identifier.h"
#include "base/suggestion.h"
#include "base/text_compare.h"
#include "core/keypoints.h"
#include "core/kind.h"
#include "core/schema.h"

/* Tokens lie from 2^48 up, far from any number that somebody would make up. */
#define FIRST_TOKEN ((uint64_t)1 << 48)
#define TOKEN_END ((uint64_t)1 << 53)

static uint64_t first_token_of(uint64_t hash) {
    return FIRST_TOKEN + hash % (TOKEN_END / 2);
}

static instar_sequence find_token(const sequence_table *table, uint64_t token) {
    hash_probe probe = hash_index_probe(&table->by_token, token);
    for (uint32_t id; (id = hash_index_next(&table->by_token, &probe)) != 0;) {
        if (table->curves.items[id - 1]->token == token) {
            return (instar_sequence){id};
        }
    }
    return (instar_sequence){0};
}

instar_sequence sequences_find_token(const sequence_table *table, double token) {
    bool is_token = token >= (double)FIRST_TOKEN && token < (double)TOKEN_END &&
                    (double)(uint64_t)token == token;
    return is_token ? find_token(table, (uint64_t)token) : (instar_sequence){0};
}

static uint64_t hash_keypoints(const value_type *type, const instar_keypoint *keypoints,
                               size_t count) {
    uint64_t hash = hash_bytes(type->name, strlen(type->name), 0);
    for (size_t i = 0; i < count; i++) {
        instar_keypoint keypoint = keypoint_canonical(type, &keypoints[i]);
        hash = hash_bytes(&keypoint, sizeof keypoint, hash);
    }
    return hash;
}

static bool curve_has(const curve *line, const value_type *type, const instar_keypoint *keypoints,
                      size_t count) {
    bool is_equal = line->type == type && line->count == count;
    for (size_t i = 0; is_equal && i < count; i++) {
        instar_keypoint keypoint = keypoint_canonical(type, &keypoints[i]);
        const instar_keypoint *known = &line->keypoints[i];
        is_equal = keypoint.time == known->time && keypoint.envelope == known->envelope;
        for (size_t part = 0; part < type->parts; part++) {
            is_equal &= keypoint.value[part] == known->value[part];
        }
    }
    return is_equal;
}

static bool check_room(const sequence_table *table, size_t count, reason *why) {
    static const char way_out[] = "They last as long as the engine, so make a few and reuse them";
    if (table->curves.count >= INSTAR_MAX_SEQUENCES) {
        return refuse(why, INSTAR_ERROR_LIMIT,
                      "the engine holds %d different sequences, which is the limit. %s",
                      INSTAR_MAX_SEQUENCES, way_out);
    }
    return table->keypoint_count + count <= INSTAR_MAX_ENGINE_KEYPOINTS ||
           refuse(why, INSTAR_ERROR_LIMIT,
                  "the engine's sequences would pass the limit of %d keypoints in all. %s",
                  INSTAR_MAX_ENGINE_KEYPOINTS, way_out);
}

static bool add_curve(const instar_allocator *allocator, sequence_table *table, const curve *head,
                      const instar_keypoint *keypoints) {
    size_t total = table->curves.count + 1;
    if (!ARRAY_RESERVE(allocator, &table->curves, total) ||
        !hash_index_reserve(allocator, &table->by_token, total)) {
        return false;
    }
    curve *line = memory_allocate(allocator, sizeof *line + head->count * sizeof *keypoints);
    if (!line) {
        return false;
    }
    *line = *head;
    for (size_t i = 0; i < line->count; i++) {
        line->keypoints[i] = keypoint_canonical(line->type, &keypoints[i]);
    }
    table->curves.items[table->curves.count++] = line;
    table->keypoint_count += line->count;
    hash_index_insert(&table->by_token, line->token, (uint32_t)total);
    return true;
}

bool sequences_intern(const instar_allocator *allocator, sequence_table *table,
                      const value_type *type, const instar_keypoint *keypoints, size_t count,
                      instar_sequence *sequence, reason *why) {
    if (!keypoints_check(type, keypoints, count, why)) {
        return false;
    }
    curve head = {.type = type, .hash = hash_keypoints(type, keypoints, count), .count = count};
    head.token = first_token_of(head.hash);
    for (instar_sequence known; (known = find_token(table, head.token)).id != 0; head.token++) {
        if (curve_has(table->curves.items[known.id - 1], type, keypoints, count)) {
            *sequence = known;
            return true;
        }
    }
    if (!check_room(table, count, why)) {
        return false;
    }
    if (!add_curve(allocator, table, &head, keypoints)) {
        return refuse_out_of_memory(why);
    }
    *sequence = (instar_sequence){(uint32_t)table->curves.count};
    return true;
}

instar_sequence sequences_or_default(const sequence_table *table, const value_type *type,
                                     instar_sequence stored) {
    const curve *line = sequences_curve(table, stored);
    return line && line->type == type ? stored : type->default_sequence;
}

const value_type *value_type_find(const sequence_table *table, instar_text name, reason *why) {
    for (size_t i = 0; name.data && i < table->types.count; i++) {
        const value_type *type = table->types.items[i];
        if (text_is(name, type->name)) {
            return type;
        }
    }
    if (why) {
        suggestion search = {.typed = name};
        for (size_t i = 0; name.data && i < table->types.count; i++) {
            suggestion_offer(&search, table->types.items[i]->name);
        }
        refuse(why, INSTAR_ERROR_VALUE, "there is no value type \"%.*s\"", QUOTED_TEXT(name));
        refuse_with_suggestion(why, search.best);
    }
    return NULL;
}

static bool check_desc(const sequence_table *table, const instar_value_type *desc, reason *why) {
    if (!name_check(desc->name, "its name", why)) {
        return false;
    }
    instar_text name = {desc->name, strlen(desc->name)};
    if (!is_identifier(name.data)) {
        return refuse(why, INSTAR_ERROR_ARGUMENT,
                      "\"%s\" must be letters, digits and underscores, not starting with a digit",
                      name.data);
    }
    if (value_type_find(table, name, NULL)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "there is one named \"%s\" already", name.data);
    }
    bool is_vector = kind_family_of(desc->kind) == FAMILY_VECTOR && desc->kind != INSTAR_QUAT;
    if (!is_vector && desc->kind != INSTAR_F64) {
        return refuse(why, INSTAR_ERROR_ARGUMENT,
                      "the kind of \"%s\" must be INSTAR_F64, VEC2, VEC3, VEC4 or COLOR",
                      name.data);
    }
    return table->types.count < INSTAR_MAX_VALUE_TYPES ||
           refuse(why, INSTAR_ERROR_LIMIT, "there are %d, which is the limit",
                  INSTAR_MAX_VALUE_TYPES);
}

bool value_type_add(const instar_allocator *allocator, sequence_table *table,
                    const instar_value_type *desc, reason *why) {
    if (!check_desc(table, desc, why)) {
        return false;
    }
    value_type *type = ARRAY_RESERVE(allocator, &table->types, table->types.count + 1)
                           ? memory_allocate_zeroed(allocator, 1, sizeof *type)
                           : NULL;
    if (!type) {
        return refuse_out_of_memory(why);
    }
    memcpy(type->name, desc->name, strlen(desc->name) + 1);
    type->info = *desc;
    type->info.name = type->name;
    type->parts = desc->kind == INSTAR_F64 ? 1 : kind_traits_of(desc->kind)->size / sizeof(float);
    instar_keypoint flat[] = {{.time = 0}, {.time = 1}};
    for (size_t i = 0; i < COUNT_OF(flat); i++) {
        memcpy(flat[i].value, desc->default_value, sizeof flat[i].value);
    }
    if (!sequences_intern(allocator, table, type, flat, COUNT_OF(flat), &type->default_sequence,
                          why)) {
        memory_free(allocator, type);
        return false;
    }
    table->types.items[table->types.count++] = type;
    return true;
}

void sequences_free(const instar_allocator *allocator, sequence_table *table) {
    for (size_t i = 0; i < table->curves.count; i++) {
        memory_free(allocator, table->curves.items[i]);
    }
    for (size_t i = 0; i < table->types.count; i++) {
        memory_free(allocator, table->types.items[i]);
    }
    ARRAY_FREE(allocator, &table->curves);
    ARRAY_FREE(allocator, &table->types);
    hash_index_free(allocator, &table->by_token);
}
