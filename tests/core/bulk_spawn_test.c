/* instar_object_spawn_many, against spawning the same objects one at a time. */
#include "support/engine_fixture.h"

#include "core/engine.h"

enum {
    MANY = 5000, /* more than a page of rows, and several of owners */
    FEW = 70,
    TYPES = 2,
};

typedef struct game {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_type types[TYPES], body;
    instar_object objects[MANY];
    size_t added, objects_at_first_hook;
    bool destroys_the_next;
} game;

static void count_added(instar_engine *engine, instar_component component, void *user) {
    game *world = user;
    if (world->added++ == 0) {
        world->objects_at_first_hook = instar_object_count(engine);
    }
    if (world->destroys_the_next) {
        instar_object owner = instar_component_object(engine, component);
        assert_true(instar_object_destroy(engine, instar_object_next_sibling(engine, owner)));
    }
}

/* Each object asks for a plain type and for one that requires a type with a hook. */
static game *open_game(void) {
    game *world = test_calloc(1, sizeof *world);
    engine_fixture *fixture = world->fixture = fixture_create((instar_engine_desc){.seed = 3});
    world->engine = fixture->engine;
    DEFINE(fixture, .name = "everywhere", .flags = INSTAR_SCHEMA_REQUIRED);
    world->body = DEFINE(fixture, .name = "body", .on_add = count_added, .user = world,
                         FIELDS({"mass", INSTAR_F64, .default_value = instar_value_number(2)}));
    world->types[0] =
        DEFINE(fixture, .name = "mover", REQUIRES("body"),
               FIELDS({"way", INSTAR_VEC3, .default_value = instar_value_vec3(1, 2, 3)}));
    world->types[1] =
        DEFINE(fixture, .name = "health",
               FIELDS({"left", INSTAR_I16, .default_value = instar_value_integer(7)}));
    return world;
}

static void close_game(game *world) {
    fixture_destroy(world->fixture);
    test_free(world);
}

static bool spawn_many(game *world, size_t count) {
    return instar_object_spawn_many(world->engine, world->fixture->scene, "bee", world->types,
                                    TYPES, world->objects, count);
}

static void spawn_each(game *world, size_t count) {
    for (size_t i = 0; i < count; i++) {
        world->objects[i] =
            instar_object_spawn(world->engine, world->fixture->scene, "bee", world->types, TYPES);
    }
}

static void destroy_every_third(game *world) {
    for (size_t i = 0; i < MANY; i += 3) {
        assert_true(instar_object_destroy(world->engine, world->objects[i]));
    }
}

static void assert_same_pools(const game *first, const game *second) {
    for (size_t i = 0; i < first->engine->types.by_tag.count; i++) {
        const pool *ours = &first->engine->types.by_tag.items[i]->pool;
        const pool *theirs = &second->engine->types.by_tag.items[i]->pool;
        assert_int_equal(ours->slots.count, theirs->slots.count);
        assert_int_equal(ours->links.count, theirs->links.count);
        assert_int_equal(ours->live_count, theirs->live_count);
        for (uint32_t row = 0; row < ours->links.count; row++) {
            assert_memory_equal(&ours->links.items[row], &theirs->links.items[row],
                                sizeof(row_link));
            assert_int_equal(pool_row_of_owner(ours, ours->links.items[row].owner), row);
            assert_int_equal(pool_row_of_handle(ours, pool_handle_at(ours, row)), row);
        }
    }
}

static void many_are_as_if_spawned_one_at_a_time(void **state) {
    (void)state;
    game *together = open_game();
    game *apart = open_game();
    for (int round = 0; round < 2; round++) {
        assert_true(spawn_many(together, MANY));
        spawn_each(apart, MANY);
        for (size_t i = 0; i < MANY; i++) {
            assert_true(instar_uuid_equal(instar_object_id(together->engine, together->objects[i]),
                                          instar_object_id(apart->engine, apart->objects[i])));
        }
        assert_int_equal(together->added, apart->added);
        assert_int_equal(instar_engine_checksum(together->engine),
                         instar_engine_checksum(apart->engine));
        assert_same_pools(together, apart);
        destroy_every_third(together);
        destroy_every_third(apart);
    }
    assert_same_pools(together, apart);
    close_game(together);
    close_game(apart);
}

static void snapshots_see_all_of_them(void **state) {
    (void)state;
    game *world = open_game();
    assert_true(spawn_many(world, MANY));
    destroy_every_third(world);
    instar_snapshot *snapshots[2];
    uint64_t checksums[2];
    for (size_t i = 0; i < 2; i++) {
        assert_true(spawn_many(world, i == 0 ? 1 : MANY));
        snapshots[i] = instar_snapshot_take(world->engine);
        checksums[i] = instar_engine_checksum(world->engine);
    }
    for (size_t i = 0; i < 2; i++) {
        assert_true(instar_snapshot_restore(world->engine, snapshots[i]));
        assert_int_equal(instar_engine_checksum(world->engine), checksums[i]);
        instar_snapshot_destroy(world->engine, snapshots[i]);
    }
    assert_non_null(instar_object_read(world->engine, world->objects[MANY - 1], world->body));
    close_game(world);
}

static void all_are_there_before_a_hook_that_may_destroy_some(void **state) {
    (void)state;
    game *world = open_game();
    world->destroys_the_next = true;
    assert_true(instar_object_spawn_many(world->engine, world->fixture->scene, NULL, world->types,
                                         TYPES, NULL, FEW));
    assert_int_equal(world->objects_at_first_hook, FEW);
    assert_int_equal(world->added, FEW / 2);
    assert_int_equal(instar_object_count(world->engine), FEW / 2);
    close_game(world);
}

static void they_join_their_group_and_no_open_loop(void **state) {
    (void)state;
    game *world = open_game();
    assert_true(instar_engine_group_types(world->engine, world->types, TYPES));
    fixture_spawn(world->fixture, "alone", world->types[1]);
    assert_true(spawn_many(world, FEW));
    instar_query query = instar_query_create(
        world->engine,
        &(instar_query_desc){.terms = {{.type = world->types[0]}, {.type = world->types[1]}}});
    for (size_t expected = FEW; expected <= (size_t)2 * FEW; expected += FEW) {
        instar_loop loop = instar_query_begin(world->engine, query);
        assert_true(instar_loop_next(&loop));
        assert_int_equal(loop.count, expected);
        assert_true(spawn_many(world, FEW));
        assert_false(instar_loop_next(&loop));
    }
    close_game(world);
}

static void a_refusal_spawns_none(void **state) {
    (void)state;
    game *world = open_game();
    assert_true(spawn_many(world, 0));
    assert_refused(world->fixture, spawn_many(world, (size_t)INSTAR_MAX_OBJECTS + 1),
                   INSTAR_ERROR_LIMIT, "at most");
    assert_refused(world->fixture, spawn_many(world, SIZE_MAX), INSTAR_ERROR_LIMIT, "at most");
    world->types[0] = world->types[1];
    assert_refused(world->fixture, spawn_many(world, FEW), INSTAR_ERROR_REFUSED,
                   "cannot create 70 objects \"bee\": health is given twice");
    assert_int_equal(instar_object_count(world->engine), 0);
    close_game(world);
}

static void running_out_of_memory_spawns_none(void **state) {
    (void)state;
    for (size_t nth = 1, is_done = false; !is_done; nth++) {
        game *world = open_game();
        uint64_t checksum = instar_engine_checksum(world->engine);
        counting_allocator_fail_nth(&world->fixture->memory, nth);
        is_done = instar_object_spawn_many(world->engine, world->fixture->scene, "bee",
                                           world->types, TYPES, NULL, MANY);
        assert_int_equal(counting_allocator_recover(&world->fixture->memory), !is_done);
        assert_int_equal(instar_object_count(world->engine), is_done ? MANY : 0);
        assert_int_equal(instar_engine_checksum(world->engine) == checksum, !is_done);
        close_game(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_are_as_if_spawned_one_at_a_time),
        cmocka_unit_test(snapshots_see_all_of_them),
        cmocka_unit_test(all_are_there_before_a_hook_that_may_destroy_some),
        cmocka_unit_test(they_join_their_group_and_no_open_loop),
        cmocka_unit_test(a_refusal_spawns_none),
        cmocka_unit_test(running_out_of_memory_spawns_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
