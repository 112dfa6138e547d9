#include "files/scene_fixture.h"

#include "base/array.h"

#include <stdlib.h>

static void count_errors(void *user, instar_log_level level, const char *message) {
    (void)message;
    scene_fixture *fixture = user;
    fixture->errors_logged += level == INSTAR_LOG_ERROR;
}

static const char *validate_health(const instar_engine *engine, const void *data, void *user) {
    (void)engine;
    (void)user;
    const int32_t *health = data;
    return health[0] > health[1] ? "too much health" : NULL;
}

static instar_type register_health(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {.name = "current",
         .kind = INSTAR_I32,
         .was = "hp",
         .default_value = instar_value_integer(10),
         .max = instar_value_integer(100)},
        {.name = "maximum",
         .kind = INSTAR_I32,
         .offset = sizeof(int32_t),
         .flags = INSTAR_FIELD_READONLY,
         .default_value = instar_value_integer(50)},
    };
    const instar_schema_desc desc = {
        .name = "game.health",
        .was = "game.life",
        .version = 2,
        .fields = fields,
        .field_count = COUNT_OF(fields),
        .size = 2 * sizeof(int32_t),
        .align = sizeof(int32_t),
        .validate = validate_health,
    };
    return instar_engine_register_component_struct(engine, &desc);
}

static instar_type register_kinds(instar_engine *engine) {
    static const instar_enum_member moods[] = {{"calm", NULL}, {"angry", "cross"}};
    instar_field_desc fields[INSTAR_COMPONENT + 3] = {
        [INSTAR_COMPONENT] = {.name = "numbers", .kind = INSTAR_I16, .count = 3},
        {.name = "path", .kind = INSTAR_VEC2, .count = 2},
        {.name = "friends", .kind = INSTAR_OBJECT, .count = 2},
    };
    for (instar_kind kind = INSTAR_BOOL; kind <= INSTAR_COMPONENT; kind++) {
        fields[kind - INSTAR_BOOL] =
            (instar_field_desc){.name = instar_kind_name(kind), .kind = kind};
    }
    fields[INSTAR_ENUM - INSTAR_BOOL].members = moods;
    fields[INSTAR_ENUM - INSTAR_BOOL].member_count = COUNT_OF(moods);
    const instar_schema_desc desc = {
        .name = "game.kinds", .fields = fields, .field_count = COUNT_OF(fields)};
    return instar_engine_register_component_schema(engine, &desc);
}

int scene_fixture_open(void **state) {
    scene_fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    const instar_engine_desc desc = {.allocator = counting_allocator_interface(&fixture->counter),
                                     .logger = {count_errors, fixture}};
    fixture->engine = instar_engine_create(&desc);
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT));
    fixture->scene = instar_scene_create(fixture->engine, "main");
    fixture->kinds = register_kinds(fixture->engine);
    fixture->health = register_health(fixture->engine);
    assert_int_equal(fixture->errors_logged, 0);
    *state = fixture;
    return 0;
}

int scene_fixture_close(void **state) {
    scene_fixture *fixture = *state;
    instar_engine_destroy(fixture->engine);
    size_t leaked = fixture->counter.live_blocks;
    free(fixture);
    return leaked == 0 ? 0 : -1;
}

bool fixture_try_load(scene_fixture *fixture, instar_scene scene, const char *text) {
    char *json = strdup(text);
    assert_non_null(json);
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    bool is_loaded = instar_scene_load_text(fixture->engine, scene, "a.json", json, strlen(json));
    free(json);
    return is_loaded;
}

void fixture_load(scene_fixture *fixture, instar_scene scene, const char *text) {
    if (!fixture_try_load(fixture, scene, text)) {
        fail_msg("%s", instar_last_error(fixture->engine));
    }
}

char *fixture_save(scene_fixture *fixture, instar_scene scene) {
    size_t length = 0;
    char *text = instar_scene_save_text(fixture->engine, scene, &length);
    assert_non_null(text);
    assert_int_equal(length, strlen(text));
    return text;
}

void assert_saves_as(scene_fixture *fixture, instar_scene scene, const char *expected) {
    char *text = fixture_save(fixture, scene);
    assert_string_equal(text, expected);
    instar_free(fixture->engine, text);
}

instar_component fixture_component(scene_fixture *fixture, const char *object, instar_type type) {
    instar_engine *engine = fixture->engine;
    return instar_object_component(engine, instar_object_find(engine, object), type);
}

instar_value scene_fixture_get(scene_fixture *fixture, const char *object, instar_type type,
                               const char *field) {
    instar_component component = fixture_component(fixture, object, type);
    instar_value value;
    assert_true(instar_component_get(fixture->engine, component, field, &value));
    return value;
}
