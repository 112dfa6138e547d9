/* Random schemas and worlds: a file gives the world back, and migrates as the live world does. */
#include "base/array.h"
#include "base/hash.h"
#include "core/checksum.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/number.h"
#include "support/engine_fixture.h"
#include "support/seeds.h"

#include <math.h>
#include <stdio.h>

enum {
    SEEDS = 250,
    TYPES = 3, /* the last is a relationship */
    OBJECTS = 12,
    MOST_FIELDS = 8,
    MOST_MEMBERS = 4,
    NAME_SIZE = 16,
};

typedef struct random_schema {
    instar_schema_desc desc;
    instar_field_desc fields[MOST_FIELDS];
    instar_enum_member members[MOST_FIELDS][MOST_MEMBERS];
} random_schema;

typedef struct trial {
    uint64_t state;
    char names[256][NAME_SIZE];
    size_t name_count;
    random_schema old[TYPES], fresh[TYPES];
    engine_fixture *live;
    instar_object objects[OBJECTS];
    instar_component components[OBJECTS * TYPES * 2];
    size_t component_count;
} trial;

static uint64_t draw(trial *run) {
    return hash_mix(++run->state);
}

static size_t below(trial *run, size_t limit) {
    return draw(run) % limit;
}

static const char *new_name(trial *run) {
    char *name = run->names[run->name_count];
    (void)snprintf(name, NAME_SIZE, "%c%zu", (int)('a' + below(run, 26)), run->name_count++);
    return name;
}

static bool can_have_limits(instar_kind kind) {
    return kind_is_number(kind) || (kind_family_of(kind) == FAMILY_VECTOR && kind != INSTAR_QUAT);
}

static void draw_range(trial *run, instar_field_desc *field) {
    bool is_limited = can_have_limits(field->kind) && below(run, 3) == 0;
    field->min = is_limited ? instar_value_number((double)below(run, 3)) : (instar_value){0};
    field->max = is_limited ? instar_value_number(5 + (double)below(run, 90)) : (instar_value){0};
    float usual = 3 + (float)below(run, 2);
    field->default_value = (instar_value){0};
    if (kind_is_number(field->kind)) {
        field->default_value = instar_value_number(usual);
    } else if (kind_family_of(field->kind) == FAMILY_VECTOR) {
        field->default_value = (instar_value){field->kind, {.vector = {usual, 2, 2, 2}}};
    } else if (field->kind == INSTAR_STRING || field->kind == INSTAR_ANY) {
        field->default_value = instar_value_string(usual == 3 ? "three" : "four");
    }
}

static void draw_kind(trial *run, instar_field_desc *field, instar_enum_member *members) {
    field->kind = (instar_kind)(INSTAR_BOOL + below(run, INSTAR_ANY));
    field->value_type = NULL;
    if (field->kind == INSTAR_VALUE) {
        field->value_type = below(run, 2) ? INSTAR_COLOR_SEQUENCE : INSTAR_NUMBER_SEQUENCE;
    }
    field->members = members;
    field->member_count = field->kind == INSTAR_ENUM ? 1 + below(run, MOST_MEMBERS) : 0;
    for (size_t i = 0; i < field->member_count; i++) {
        members[i] = (instar_enum_member){.name = new_name(run)};
    }
    draw_range(run, field);
}

static void add_field(trial *run, random_schema *shape) {
    size_t position = shape->desc.field_count++;
    instar_field_desc *field = &shape->fields[position];
    *field = (instar_field_desc){.name = new_name(run), .count = below(run, 4) ? 0 : 2};
    draw_kind(run, field, shape->members[position]);
}

static void change_members(trial *run, instar_enum_member *members, size_t count) {
    instar_enum_member first = members[0];
    members[0] = members[count - 1];
    members[count - 1] = first;
    members[0].was = below(run, 2) ? members[0].name : NULL;
    members[0].name = new_name(run);
}

static void change_field(trial *run, instar_field_desc *field, instar_enum_member *members) {
    field->flags =
        (below(run, 2) ? INSTAR_FIELD_CONVERT : 0) | (below(run, 2) ? INSTAR_FIELD_TUNING : 0);
    if (below(run, 4) == 0) {
        field->was = field->name;
        field->name = new_name(run);
    }
    if (below(run, 4) == 0) {
        field->count = (uint32_t)below(run, 4);
    }
    if (below(run, 4) == 0) {
        draw_kind(run, field, members);
    } else if (below(run, 2) == 0 && field->kind == INSTAR_ENUM) {
        change_members(run, members, field->member_count);
    } else if (below(run, 2) == 0) {
        draw_range(run, field);
    }
}

/* Each field without limits takes the first old value of its kind. */
static const char *take_by_kind(instar_migration *migration, void *user) {
    (void)user;
    const instar_schema_info *from = instar_migration_old_schema(migration);
    const instar_schema_info *to = instar_migration_new_schema(migration);
    for (const instar_field_info *field = to->fields; field < to->fields + to->field_count;
         field++) {
        bool takes = field->min.kind == INSTAR_NONE && !field->member_count && !field->value_type;
        for (size_t i = 0; takes && i < from->field_count; i++) {
            instar_value value;
            if (from->fields[i].kind == field->kind &&
                instar_migration_get_old(migration, from->fields[i].name, 0, &value)) {
                takes = !instar_migration_set(migration, field->name, 0, value);
            }
        }
    }
    return NULL;
}

static void draw_change(trial *run, const random_schema *old, random_schema *fresh) {
    fresh->desc = (instar_schema_desc){.name = old->desc.name,
                                       .fields = fresh->fields,
                                       .flags = old->desc.flags,
                                       .version = (uint32_t)below(run, 3),
                                       .migrate_to_defaults = true,
                                       .migrate = take_by_kind};
    if (below(run, 4) == 0) {
        fresh->desc.was = old->desc.name;
        fresh->desc.name = new_name(run);
    }
    for (size_t i = old->desc.field_count; i-- > 0;) {
        if (below(run, 6) != 0) {
            size_t position = fresh->desc.field_count++;
            fresh->fields[position] = old->fields[i];
            fresh->fields[position].members =
                memcpy(fresh->members[position], old->members[i], sizeof old->members[i]);
            change_field(run, &fresh->fields[position], fresh->members[position]);
        }
    }
    while (fresh->desc.field_count < MOST_FIELDS && below(run, 2)) {
        add_field(run, fresh);
    }
}

static instar_value draw_number(trial *run, const instar_field_info *field, instar_kind kind) {
    uint64_t bits = draw(run);
    instar_value number = number_load(kind, &bits);
    if (below(run, 2) || (kind_family_of(kind) == FAMILY_FLOAT && !isfinite(number.as.number))) {
        instar_value small = instar_value_number((double)below(run, 8));
        number_convert(&small, kind, &number);
    }
    number_clamp(&number, &field->min, &field->max);
    return number;
}

static instar_value draw_sequence(trial *run, const char *type) {
    double level = (double)below(run, 1000) / 999;
    instar_keypoint keypoints[] = {{0, {level, 0, 0, 1}, 0}, {1, {1 - level, 0, 0, 1}, 0}};
    return instar_value_sequence(instar_sequence_make(run->live->engine, type, keypoints, 2));
}

static instar_value draw_value(trial *run, const instar_field_info *field, int depth);

static instar_value draw_any(trial *run, int depth) {
    static const instar_kind kinds[] = {INSTAR_BOOL,   INSTAR_F64,       INSTAR_VEC3, INSTAR_STRING,
                                        INSTAR_OBJECT, INSTAR_COMPONENT, INSTAR_VALUE};
    if (depth > 1 || below(run, 3) == 0) {
        instar_field_info field = {.kind = kinds[below(run, COUNT_OF(kinds))],
                                   .value_type = INSTAR_NUMBER_SEQUENCE};
        return draw_value(run, &field, depth);
    }
    static const char *const keys[] = {"gold", "$price", ""};
    instar_table_entry entries[COUNT_OF(keys)];
    size_t count = below(run, COUNT_OF(keys) + 1);
    for (size_t i = 0; i < count; i++) {
        entries[i].key =
            below(run, 2) ? instar_value_string(keys[i]) : instar_value_number((double)i + 1);
        entries[i].value = draw_any(run, depth + 1);
    }
    instar_value table;
    assert_true(instar_table_make(run->live->engine, entries, count, &table));
    return table;
}

static instar_value draw_value(trial *run, const instar_field_info *field, int depth) {
    static const char *const texts[] = {"", "three", "caf\xC3\xA9", "\"a\\b\"\n\x01", "// }"};
    instar_value value = {.kind = field->kind};
    switch (kind_family_of(field->kind)) {
    case FAMILY_BOOL:
        return instar_value_bool(below(run, 2));
    case FAMILY_VECTOR:
        for (size_t i = 0; i < COUNT_OF(value.as.vector); i++) {
            value.as.vector[i] = (float)draw_number(run, field, INSTAR_F32).as.number;
        }
        value.as.vector[3] = field->kind == INSTAR_QUAT ? 1 : value.as.vector[3];
        return value;
    case FAMILY_STRING:
        return instar_value_string(texts[below(run, COUNT_OF(texts))]);
    case FAMILY_ENUM:
        return instar_value_string(field->members[below(run, field->member_count)].name);
    case FAMILY_UUID:
        return instar_value_uuid((instar_uuid){{(uint8_t)draw(run), (uint8_t)draw(run)}});
    case FAMILY_REFERENCE:
        return field->kind == INSTAR_OBJECT
                   ? instar_value_object(run->objects[below(run, OBJECTS)])
                   : instar_value_component(run->components[below(run, run->component_count)]);
    case FAMILY_VALUE:
        return draw_sequence(run, field->value_type);
    case FAMILY_ANY:
        return draw_any(run, depth);
    case FAMILY_NONE:
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
        break;
    }
    return draw_number(run, field, field->kind);
}

static void draw_objects(trial *run, const instar_type types[TYPES]) {
    instar_engine *engine = run->live->engine;
    for (size_t i = 0; i < OBJECTS; i++) {
        instar_object object = run->objects[i] = fixture_object(run->live, new_name(run));
        if (i > 0 && below(run, 2)) {
            assert_true(instar_object_set_parent(engine, object, run->objects[below(run, i)]));
        }
        instar_object_set_active(engine, object, below(run, 4) != 0);
        for (size_t type = 0; type < TYPES - 1; type++) {
            if (i == 0 || below(run, 2)) {
                run->components[run->component_count++] =
                    instar_component_add(engine, object, types[type]);
            }
        }
        for (size_t edge = below(run, 3); edge > 0 && edge <= i; edge--) {
            run->components[run->component_count++] =
                instar_edge_add(engine, object, types[TYPES - 1], run->objects[i - edge]);
        }
    }
}

static void draw_values(trial *run, instar_component component) {
    instar_engine *engine = run->live->engine;
    const instar_schema_info *info =
        instar_schema(engine, instar_component_type(engine, component));
    for (size_t i = 0; i < info->field_count; i++) {
        for (size_t j = 0; j < field_element_count(&info->fields[i]); j++) {
            if (below(run, 5) != 0) {
                assert_true(instar_component_set_element(engine, component, info->fields[i].name, j,
                                                         draw_value(run, &info->fields[i], 0)));
            }
        }
    }
}

static void start_trial(trial *run, uint64_t seed) {
    *run = (trial){.state = seed << 32, .live = fixture_create((instar_engine_desc){.seed = seed})};
    instar_type types[TYPES];
    for (size_t i = 0; i < TYPES; i++) {
        random_schema *shape = &run->old[i];
        shape->desc = (instar_schema_desc){.name = new_name(run), .fields = shape->fields};
        shape->desc.flags = i == TYPES - 1 ? INSTAR_SCHEMA_RELATIONSHIP : 0;
        for (size_t count = below(run, MOST_FIELDS + 1); count > 0; count--) {
            add_field(run, shape);
        }
        types[i] = fixture_define(run->live, &shape->desc);
        draw_change(run, shape, &run->fresh[i]);
    }
    draw_objects(run, types);
    for (size_t i = 0; i < run->component_count; i++) {
        draw_values(run, run->components[i]);
    }
}

static void define_in_reverse(engine_fixture *fixture, const random_schema shapes[TYPES]) {
    for (size_t i = TYPES; i-- > 0;) {
        fixture_define(fixture, &shapes[i].desc);
    }
}

static engine_fixture *load_elsewhere(const char *text, const random_schema *shapes) {
    engine_fixture *other = fixture_create((instar_engine_desc){0});
    if (shapes) {
        define_in_reverse(other, shapes);
    }
    if (!instar_scene_load_text(other->engine, other->scene, "scene", text, strlen(text))) {
        fail_msg("%s\n%s", other->log, text);
    }
    return other;
}

static char *save(engine_fixture *fixture) {
    char *text = instar_scene_save_text(fixture->engine, fixture->scene, NULL);
    assert_non_null(text);
    return text;
}

static void assert_same_text(const trial *run, engine_fixture *other) {
    char *expected = save(run->live);
    char *text = save(other);
    assert_string_equal(text, expected);
    instar_free(run->live->engine, expected);
    instar_free(other->engine, text);
}

static uint64_t hash_values(instar_engine *engine, instar_component component) {
    const instar_schema_info *info =
        instar_schema(engine, instar_component_type(engine, component));
    assert_non_null(info);
    const char *row = instar_component_read(engine, component);
    uint64_t hash = 0;
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        for (size_t j = 0; j < field_element_count(field); j++) {
            hash = checksum_element(engine, hash, field, row + field_element_offset(field, j));
        }
    }
    return hash;
}

/* By the stored bits too, since a fault of the writer would be in both texts. */
static void assert_same_world_and_destroy(const trial *run, engine_fixture *other) {
    assert_same_text(run, other);
    instar_engine *live = run->live->engine;
    for (size_t i = 0; i < run->component_count; i++) {
        instar_uuid id = instar_component_id(live, run->components[i]);
        assert_int_equal(hash_values(other->engine, instar_component_from_id(other->engine, id)),
                         hash_values(live, run->components[i]));
    }
    fixture_destroy(other);
}

static void a_file_gives_the_world_back(void **state) {
    (void)state;
    for (uint64_t seed = 0; next_seed(&seed, SEEDS);) {
        trial run;
        start_trial(&run, seed);
        char *text = save(run.live);
        assert_same_world_and_destroy(&run, load_elsewhere(text, run.old));
        instar_free(run.live->engine, text);
        fixture_destroy(run.live);
    }
}

static void a_file_migrates_as_the_live_world_does_also_by_way_of_dormancy(void **state) {
    (void)state;
    size_t with_loss = 0;
    size_t trials = 0;
    for (uint64_t seed = 0; next_seed(&seed, SEEDS); trials++) {
        trial run;
        start_trial(&run, seed);
        char *text = save(run.live);
        engine_fixture *dormant = load_elsewhere(text, NULL);
        assert_same_text(&run, dormant);

        define_in_reverse(run.live, run.fresh);
        define_in_reverse(dormant, run.fresh);
        engine_fixture *migrated = load_elsewhere(text, run.fresh);
        bool has_loss = strstr(run.live->log, "lost a value") != NULL;
        assert_int_equal(migrated->logged[INSTAR_LOG_WARNING] > 0, has_loss);
        with_loss += has_loss;
        assert_same_world_and_destroy(&run, migrated);
        assert_same_world_and_destroy(&run, dormant);
        instar_free(run.live->engine, text);
        fixture_destroy(run.live);
    }
    assert_in_range(with_loss, 1, trials - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_gives_the_world_back),
        cmocka_unit_test(a_file_migrates_as_the_live_world_does_also_by_way_of_dormancy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
