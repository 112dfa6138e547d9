#include "support/engine_fixture.h"

#include <stdio.h>
#include <stdlib.h>

static void capture(void *user, instar_log_level level, const char *message) {
    engine_fixture *fixture = user;
    size_t used = strlen(fixture->log);
    if (used + strlen(message) + sizeof "\n" > sizeof fixture->log) {
        used = 0;
    }
    (void)snprintf(fixture->log + used, sizeof fixture->log - used, "%s\n", message);
    fixture->logged[level]++;
}

engine_fixture *fixture_create(instar_engine_desc desc) {
    engine_fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    desc.allocator = counting_allocator_interface(&fixture->memory);
    desc.logger = (instar_logger){capture, fixture};
    fixture->engine = instar_engine_create(&desc);
    assert_non_null(fixture->engine);
    fixture->scene = instar_scene_create(fixture->engine, "main");
    assert_true(fixture->scene.id);
    return fixture;
}

void fixture_destroy(engine_fixture *fixture) {
    instar_engine_destroy(fixture->engine);
    size_t leaked_blocks = fixture->memory.live_blocks;
    free(fixture);
    assert_int_equal(leaked_blocks, 0);
}

void fixture_clear_log(engine_fixture *fixture) {
    fixture->log[0] = '\0';
    memset(fixture->logged, 0, sizeof fixture->logged);
}

int fixture_set_up(void **state) {
    *state = fixture_create((instar_engine_desc){0});
    return 0;
}

int fixture_tear_down(void **state) {
    fixture_destroy(*state);
    return 0;
}

static void expect_success(const engine_fixture *fixture, bool has_succeeded) {
    if (!has_succeeded) {
        fail_msg("%s", instar_last_error(fixture->engine));
    }
}

instar_type fixture_define(engine_fixture *fixture, const instar_schema_desc *desc) {
    instar_type type = desc->size > 0
                           ? instar_engine_register_component_struct(fixture->engine, desc)
                           : instar_engine_register_component_schema(fixture->engine, desc);
    expect_success(fixture, type.id != 0);
    return type;
}

instar_object fixture_object(engine_fixture *fixture, const char *name) {
    instar_object object = instar_object_create(fixture->engine, fixture->scene, name);
    expect_success(fixture, object.id != 0);
    return object;
}

instar_component fixture_spawn(engine_fixture *fixture, const char *name, instar_type type) {
    instar_component component =
        instar_component_add(fixture->engine, fixture_object(fixture, name), type);
    expect_success(fixture, component.id != 0);
    return component;
}

instar_value fixture_get(engine_fixture *fixture, instar_component component, const char *field) {
    instar_value value = {0};
    expect_success(fixture, instar_component_get(fixture->engine, component, field, &value));
    return value;
}

void fixture_set(engine_fixture *fixture, instar_component component, const char *field,
                 instar_value value) {
    expect_success(fixture, instar_component_set(fixture->engine, component, field, value));
}
