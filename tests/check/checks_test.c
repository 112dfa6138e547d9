#include "base/array.h"
#include "support/engine_fixture.h"

#include <string.h>

typedef struct gauge {
    float level, capacity, share;
} gauge;

static instar_type define_gauge(engine_fixture *fixture, instar_schema_desc desc) {
    const instar_value zero = instar_value_number(0);
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(gauge, level), .min = zero, .max = instar_value_number(50),
         .description = "."},
        {INSTAR_FIELD(gauge, capacity), .default_value = instar_value_number(10),
         .description = "."},
        {INSTAR_FIELD(gauge, share), .flags = INSTAR_FIELD_READONLY, .description = "."},
    };
    desc.name = "gauge";
    desc.fields = fields;
    desc.field_count = COUNT_OF(fields);
    desc.size = sizeof(gauge);
    desc.align = _Alignof(gauge);
    return fixture_define(fixture, &desc);
}

static const char *fits(const instar_engine *engine, const void *data, void *user) {
    (void)engine, (void)user;
    const gauge *value = data;
    return value->level <= value->capacity ? NULL : "it overflows";
}

static void set_level(instar_engine *engine, instar_component component, void *level) {
    ((gauge *)instar_component_data(engine, component))->level = *(float *)level;
}

static void assert_one_problem(engine_fixture *fixture, const instar_check_desc *desc,
                               const char *line) {
    uint64_t checksum = instar_engine_checksum(fixture->engine);
    assert_refused(fixture, instar_engine_check(fixture->engine, desc), INSTAR_ERROR_VALUE, line);
    assert_int_equal(fixture->logged[INSTAR_LOG_ERROR], 1);
    assert_int_equal(instar_engine_checksum(fixture->engine), checksum);
}

static void define_every_kind(engine_fixture *fixture) {
    static const instar_enum_member members[] = {{.name = "on"}, {.name = "off"}};
    instar_field_desc fields[INSTAR_ANY];
    for (instar_kind kind = INSTAR_BOOL; kind <= INSTAR_ANY; kind++) {
        bool has_limits = kind >= INSTAR_I8 && kind <= INSTAR_VEC4;
        fields[kind - 1] = (instar_field_desc){
            .name = instar_kind_name(kind),
            .kind = kind,
            .count = kind == INSTAR_I16 ? 3 : 0,
            .description = ".",
            .min = has_limits && kind % 2 ? instar_value_number(0) : (instar_value){0},
            .max = has_limits && kind % 3 ? instar_value_number(100) : (instar_value){0},
            .members = kind == INSTAR_ENUM ? members : NULL,
            .member_count = kind == INSTAR_ENUM ? COUNT_OF(members) : 0,
            .value_type = kind == INSTAR_VALUE ? INSTAR_COLOR_SEQUENCE : NULL,
        };
    }
    DEFINE(fixture, .name = "all", .fields = fields, .field_count = COUNT_OF(fields));
}

static void sound_types_pass_and_the_world_is_left_as_it_was(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    define_every_kind(fixture);
    DEFINE(fixture, .name = "edge", .flags = INSTAR_SCHEMA_RELATIONSHIP, REQUIRES(INSTAR_SHAPE));
    DEFINE(fixture, .name = "everywhere", .flags = INSTAR_SCHEMA_REQUIRED);
    instar_type hidden = DEFINE(fixture, .name = "hidden", .flags = INSTAR_SCHEMA_INTERNAL);
    instar_type type = define_gauge(fixture, (instar_schema_desc){.validate = fits});
    instar_component mine = fixture_spawn(fixture, "mine", type);
    fixture_set(fixture, mine, "level", instar_value_number(4));
    uint64_t checksum = instar_engine_checksum(engine);
    fixture_clear_log(fixture);

    assert_true(instar_engine_check(engine, &(instar_check_desc){.is_strict = true}));
    assert_true(
        instar_engine_check(engine, &(instar_check_desc){.types = &hidden, .type_count = 1}));
    assert_string_equal(fixture->log, "");
    assert_int_equal(instar_last_error_code(engine), INSTAR_OK);
    assert_int_equal(instar_engine_checksum(engine), checksum);
    assert_int_equal(instar_engine_mode(engine), INSTAR_MODE_PLAY);
    assert_same(instar_engine_active_scene(engine), fixture->scene);
    assert_true(fixture_get(fixture, mine, "level").as.number == 4);
}

static void a_missing_description_is_an_error_only_when_strict(void **state) {
    engine_fixture *fixture = *state;
    static const char line[] = "bare: fields have no description: x, z";
    DEFINE(fixture, .name = "bare",
           FIELDS({.name = "x", .kind = INSTAR_I8},
                  {.name = "y", .kind = INSTAR_I8, .description = "."},
                  {.name = "z", .kind = INSTAR_I8}));
    assert_true(instar_engine_check(fixture->engine, NULL));
    assert_contains(fixture->log, line);
    assert_int_equal(fixture->logged[INSTAR_LOG_WARNING], 1);
    instar_check_desc strict = {.is_strict = true};
    assert_refused(fixture, instar_engine_check(fixture->engine, &strict), INSTAR_ERROR_ARGUMENT,
                   line);

    instar_type other = define_gauge(fixture, (instar_schema_desc){0});
    strict.types = &other;
    strict.type_count = 1;
    assert_true(instar_engine_check(fixture->engine, &strict));
}

static void a_new_instance_outside_its_limits_is_found(void **state) {
    float level = -1;
    define_gauge(*state,
                 (instar_schema_desc){.on_add = set_level, .validate = fits, .user = &level});
    assert_one_problem(*state, NULL,
                       "gauge: a new instance is invalid: gauge.level: -1 is below the minimum, 0");
    level = 11;
    assert_one_problem(*state, NULL, "it overflows");
}

static void shrink(instar_engine *engine, instar_component component, void *user) {
    (void)user;
    instar_component transform =
        instar_object_component(engine, instar_component_object(engine, component),
                                instar_engine_component_type(engine, INSTAR_TRANSFORM));
    *(instar_transform *)instar_component_data(engine, transform) = (instar_transform){0};
}

static void a_spoilt_requirement_is_found(void **state) {
    define_gauge(*state, (instar_schema_desc){.on_add = shrink, REQUIRES(INSTAR_TRANSFORM)});
    assert_one_problem(*state, NULL, "gauge: a new instance is invalid: Transform.rotation: ");
}

static void an_invalid_value_that_is_accepted_is_found(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_gauge(fixture, (instar_schema_desc){.validate = fits});
    instar_invalid_value values[] = {{type, "capacity", 0, instar_value_number(1000)},
                                     {type, "level", 0, instar_value_number(11)}};
    const instar_check_desc desc = {.invalid_values = values, .invalid_value_count = 2};
    assert_one_problem(fixture, &desc, "gauge: an invalid value is accepted: capacity takes 1000;");
    values[0].value = instar_value_number(-1);
    assert_true(instar_engine_check(fixture->engine, &desc));
}

static void a_hook_that_overwrites_what_was_loaded_is_found(void **state) {
    float level = 5;
    define_gauge(*state, (instar_schema_desc){.on_add = set_level, .user = &level});
    assert_one_problem(*state, NULL,
                       "gauge: a scene does not save and load unchanged: `\"level\": 0` came back "
                       "as `\"level\": 5`");
}

static void divide(instar_engine *engine, instar_component component, void *user) {
    (void)user;
    gauge *value = instar_component_data(engine, component);
    value->share = value->level / value->capacity;
}

static void an_allowed_value_that_cannot_be_saved_again_is_found(void **state) {
    define_gauge(*state, (instar_schema_desc){.after_load = divide});
    assert_one_problem(*state, NULL, "gauge.share: NaN");
}

/* A system that knows how many gauges there are. */
typedef struct census {
    uint64_t count;
    int added, removed;
    bool restores;
} census;

static void count_in(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component;
    ((census *)user)->count++;
    ((census *)user)->added++;
}

static void count_out(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component;
    ((census *)user)->count--;
    ((census *)user)->removed++;
}

static void idle(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds, (void)user;
}

static size_t save_census(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    if (capacity >= sizeof(uint64_t)) {
        memcpy(bytes, &((census *)user)->count, sizeof(uint64_t));
    }
    return sizeof(uint64_t);
}

static void restore_census(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine;
    if (((census *)user)->restores) {
        memcpy(&((census *)user)->count, bytes, size);
    }
}

static uint64_t hash_census(const instar_engine *engine, void *user) {
    (void)engine;
    return ((census *)user)->count + 1;
}

static void a_system_that_does_not_restore_is_found(void **state) {
    engine_fixture *fixture = *state;
    census gauges = {0};
    define_gauge(fixture,
                 (instar_schema_desc){.on_add = count_in, .on_remove = count_out, .user = &gauges});
    instar_system_add(fixture->engine, &(instar_system_desc){.name = "census",
                                                             .run = idle,
                                                             .user = &gauges,
                                                             .save = save_census,
                                                             .restore = restore_census,
                                                             .checksum = hash_census});
    assert_one_problem(fixture, NULL, "the world: a snapshot does not restore: ");
    assert_contains(fixture->log, "census");
    gauges.restores = true;
    assert_true(instar_engine_check(fixture->engine, NULL));
    assert_int_equal(gauges.added, gauges.removed);
}

static void a_request_that_would_check_nothing_is_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type shape = instar_engine_component_type(engine, INSTAR_SHAPE);
    instar_invalid_value value = {.type = define_gauge(fixture, (instar_schema_desc){0}),
                                  .field = "levle"};
    instar_check_desc desc = {.invalid_values = &value, .invalid_value_count = 1};
    assert_refused(fixture, instar_engine_check(engine, &desc), INSTAR_ERROR_ARGUMENT,
                   "invalid value 1: gauge has no field \"levle\"; did you mean \"level\"?");
    value.field = "level";
    desc.type_count = 1;
    assert_refused(fixture, instar_engine_check(engine, &desc), INSTAR_ERROR_ARGUMENT,
                   "`types` is NULL");
    desc.types = &shape;
    assert_refused(fixture, instar_engine_check(engine, &desc), INSTAR_ERROR_ARGUMENT,
                   "gauge is not among");
    shape.id = 0;
    assert_refused(fixture, instar_engine_check(engine, &desc), INSTAR_ERROR_HANDLE, "is none");
}

static void running_out_of_memory_fails_the_check_and_says_so(void **state) {
    (void)state;
    bool has_run_out = true;
    for (size_t nth = 1; has_run_out; nth++) {
        engine_fixture *fixture = fixture_create((instar_engine_desc){0});
        instar_type type = define_gauge(fixture, (instar_schema_desc){0});
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool passes = instar_engine_check(fixture->engine,
                                          &(instar_check_desc){.types = &type, .type_count = 1});
        has_run_out = counting_allocator_recover(&fixture->memory);
        assert_int_equal(instar_last_error_code(fixture->engine),
                         passes ? INSTAR_OK : INSTAR_ERROR_OUT_OF_MEMORY);
        assert_int_equal(instar_object_count(fixture->engine), 0);
        fixture_destroy(fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(sound_types_pass_and_the_world_is_left_as_it_was),
        ENGINE_TEST(a_missing_description_is_an_error_only_when_strict),
        ENGINE_TEST(a_new_instance_outside_its_limits_is_found),
        ENGINE_TEST(a_spoilt_requirement_is_found),
        ENGINE_TEST(an_invalid_value_that_is_accepted_is_found),
        ENGINE_TEST(a_hook_that_overwrites_what_was_loaded_is_found),
        ENGINE_TEST(an_allowed_value_that_cannot_be_saved_again_is_found),
        ENGINE_TEST(a_system_that_does_not_restore_is_found),
        ENGINE_TEST(a_request_that_would_check_nothing_is_refused),
        cmocka_unit_test(running_out_of_memory_fails_the_check_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
