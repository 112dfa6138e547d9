/* Each engine's handles carry a salt, which nothing that is saved or compared may depend on. */
#include "core/engine.h"
#include "files/busy_game.h"

enum {
    ENGINES = 100,
    LEAST_DISTANCE = 5000, /* as docs/embedding.md promises */
};

static void salts_of_nearby_engines_are_far_apart(void **state) {
    (void)state;
    uint32_t first = handle_salt_next();
    for (size_t i = 1; i < ENGINES; i++) {
        assert_in_range(stamp_age(handle_salt_next(), first), LEAST_DISTANCE,
                        LAST_GENERATION - LEAST_DISTANCE);
    }
}

static void handle_of_a_destroyed_engine_is_named_as_foreign(void **state) {
    (void)state;
    engine_fixture *before = fixture_create((instar_engine_desc){0});
    instar_type type = DEFINE(before, .name = "tag", FIELDS({.name = "to", .kind = INSTAR_OBJECT}));
    instar_component component = fixture_spawn(before, NULL, type);
    instar_object object = instar_component_object(before->engine, component);
    fixture_destroy(before);

    engine_fixture *after = fixture_create((instar_engine_desc){0});
    instar_engine *engine = after->engine;
    instar_component own = fixture_spawn(
        after, NULL, DEFINE(after, .name = "tag", FIELDS({.name = "to", .kind = INSTAR_OBJECT})));
    assert_refused(after, instar_schema(engine, type), INSTAR_ERROR_HANDLE,
                   "the component type is not one of this engine's");
    assert_refused(after, instar_component_data(engine, component), INSTAR_ERROR_HANDLE,
                   "the component is not one of this engine's");
    assert_refused(after, instar_object_destroy(engine, object), INSTAR_ERROR_HANDLE,
                   "the object is not one of this engine's");
    assert_refused(after, instar_component_set(engine, own, "to", instar_value_object(object)),
                   INSTAR_ERROR_VALUE, "would refer to is not one of this engine's");
    fixture_destroy(after);
}

/* Uses up salts until the next engine gets this one. */
static void skip_to_salt(uint32_t wanted) {
    uint32_t first = handle_salt_next();
    uint32_t step = stamp_age(handle_salt_next(), first);
    while (stamp_generation(handle_salt_next() + step) != wanted) {
    }
}

static void generations_that_wrap_around_give_the_same_game(void **state) {
    (void)state;
    const uint32_t salts[] = {0, LAST_GENERATION, LAST_GENERATION - 2};
    busy_game *usual = busy_game_create(1, false);
    busy_game_step(usual, 300);
    for (size_t i = 0; i < COUNT_OF(salts); i++) {
        skip_to_salt(salts[i]);
        busy_game *wrapped = busy_game_create(1, false);
        assert_int_equal(engine_salt(wrapped->engine), salts[i]);
        busy_game_step(wrapped, 100);
        instar_snapshot *midway = instar_snapshot_take(wrapped->engine);
        busy_game_step(wrapped, 50);
        assert_true(instar_snapshot_restore(wrapped->engine, midway));
        busy_game_step(wrapped, 200);
        assert_same_world(usual->engine, wrapped->engine);
        busy_game_destroy(wrapped);
    }
    busy_game_destroy(usual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(salts_of_nearby_engines_are_far_apart),
        cmocka_unit_test(handle_of_a_destroyed_engine_is_named_as_foreign),
        cmocka_unit_test(generations_that_wrap_around_give_the_same_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
