/* An engine with one scene, a counting allocator and a captured log. */
#ifndef INSTAR_TESTS_ENGINE_FIXTURE_H
#define INSTAR_TESTS_ENGINE_FIXTURE_H

#include "support/counting_allocator.h"
#include "support/testing.h"

#include <instar/instar.h>

enum {
    FIXTURE_LOG_SIZE = 32 << 10,
};

typedef struct engine_fixture {
    instar_engine *engine;
    instar_scene scene;
    counting_allocator memory;
    char log[FIXTURE_LOG_SIZE]; /* a line for each message; it starts again when it is full */
    size_t logged[INSTAR_LOG_ERROR + 1]; /* messages of each level */
} engine_fixture;

/* The allocator and logger of `desc` are replaced. Destroying fails the test if a block leaked. */
engine_fixture *fixture_create(instar_engine_desc desc);
void fixture_destroy(engine_fixture *fixture);
void fixture_clear_log(engine_fixture *fixture);

/* A test whose `*state` is a fresh fixture. */
#define ENGINE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)
int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/* Each of these fails the test if the engine refuses. A NULL `name` spawns a nameless object. */
instar_type fixture_define(engine_fixture *fixture, const instar_schema_desc *desc);
instar_object fixture_object(engine_fixture *fixture, const char *name);
instar_component fixture_spawn(engine_fixture *fixture, const char *name, instar_type type);
instar_value fixture_get(engine_fixture *fixture, instar_component component, const char *field);
void fixture_set(engine_fixture *fixture, instar_component component, const char *field,
                 instar_value value);

/* Fills `fields` and `field_count` of a schema descriptor. */
#define FIELDS(...)                                                                                \
    .fields = (const instar_field_desc[]){__VA_ARGS__},                                            \
    .field_count = sizeof((const instar_field_desc[]){__VA_ARGS__}) / sizeof(instar_field_desc)

#define REQUIRES(...)                                                                              \
    .requirements = (const char *const[]){__VA_ARGS__},                                            \
    .requirement_count = sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *)

/* Registers the schema with these members: a struct schema if it has a `size`. */
#define DEFINE(fixture, ...) fixture_define((fixture), &(instar_schema_desc){__VA_ARGS__})

/* `result` is false or zero, and both the last error and the log say why. */
#define assert_refused(fixture, result, code, part)                                                \
    do {                                                                                           \
        fixture_clear_log(fixture);                                                                \
        assert_false(result);                                                                      \
        assert_contains(instar_last_error((fixture)->engine), (part));                             \
        assert_contains((fixture)->log, (part));                                                   \
        assert_int_equal(instar_last_error_code((fixture)->engine), (code));                       \
    } while (0)

#define assert_same(first, second) assert_int_equal((first).id, (second).id)

#endif
