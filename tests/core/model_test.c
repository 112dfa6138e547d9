/* Random changes, also inside loops, checked against a simple model. */
#include "support/engine_fixture.h"
#include "support/seeds.h"

#include "base/hash.h"
#include "core/engine.h"

enum {
    SEEDS = 40,
    STEPS = 400,
    PLACES = 40,
    TYPES = 3,
    NO_PARENT = PLACES
};

typedef struct model_object {
    instar_object handle; /* the latest, which stays when it dies */
    instar_component components[TYPES];
    bool is_alive, is_active_self, has[TYPES];
    size_t parent;
    int32_t values[TYPES];
} model_object;

typedef struct model {
    model_object objects[PLACES];
} model;

typedef struct trial {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_type types[TYPES];    /* the first two are a group */
    instar_query queries[TYPES]; /* each over its type and the next */
    model now, saved;
    instar_snapshot *snapshot;
    uint64_t random, saved_checksum;
} trial;

static size_t draw(trial *run, size_t choices) {
    return hash_mix(++run->random) % choices;
}

static bool is_within(const model *world, size_t place, size_t root) {
    while (place != root && place != NO_PARENT) {
        place = world->objects[place].parent;
    }
    return place == root;
}

static bool is_active(const model *world, size_t place) {
    return place == NO_PARENT ||
           (world->objects[place].is_active_self && is_active(world, world->objects[place].parent));
}

static bool matches(const model *world, size_t place, size_t query) {
    const model_object *object = &world->objects[place];
    return object->has[query] && object->has[(query + 1) % TYPES] && is_active(world, place);
}

static void destroy(trial *run, size_t root) {
    assert_true(instar_object_destroy(run->engine, run->now.objects[root].handle));
    for (size_t place = 0; place < PLACES; place++) {
        model_object *object = &run->now.objects[place];
        if (object->is_alive && is_within(&run->now, place, root)) {
            object->is_alive = false;
            memset(object->has, 0, sizeof object->has);
        }
    }
}

static void toggle_component(trial *run, model_object *object, size_t type) {
    if (object->has[type]) {
        assert_true(instar_component_remove(run->engine, object->components[type]));
    } else {
        object->components[type] =
            instar_component_add(run->engine, object->handle, run->types[type]);
        object->values[type] = (int32_t)draw(run, 1000);
        fixture_set(run->fixture, object->components[type], "value",
                    instar_value_integer(object->values[type]));
    }
    object->has[type] = !object->has[type];
}

static void change_world(trial *run) {
    size_t place = draw(run, PLACES);
    size_t other = draw(run, PLACES);
    size_t choice = draw(run, 12);
    model_object *object = &run->now.objects[place];
    if (!object->is_alive) {
        *object = (model_object){.handle = fixture_object(run->fixture, NULL),
                                 .is_alive = true,
                                 .is_active_self = true,
                                 .parent = NO_PARENT};
        for (size_t type = 0; type < TYPES; type++) {
            toggle_component(run, object, type);
        }
    } else if (choice < 2) {
        destroy(run, place);
    } else if (choice < 4) {
        object->is_active_self = !object->is_active_self;
        assert_true(instar_object_set_active(run->engine, object->handle, object->is_active_self));
    } else if (choice < 6 && run->now.objects[other].is_alive) {
        bool is_allowed = !is_within(&run->now, other, place);
        assert_int_equal(
            instar_object_set_parent(run->engine, object->handle, run->now.objects[other].handle),
            is_allowed);
        object->parent = is_allowed ? other : object->parent;
    } else {
        toggle_component(run, object, other % TYPES);
    }
}

static size_t place_of(const model *world, instar_object handle) {
    size_t place = 0;
    while (place < PLACES && world->objects[place].handle.id != handle.id) {
        place++;
    }
    assert_true(place < PLACES);
    return place;
}

/* Changes the world `changes` times at most, and opens another loop now and then. */
static void check_loop(trial *run, size_t query, size_t changes) {
    const model before = run->now;
    bool is_visited[PLACES] = {false};
    bool is_due[PLACES];
    for (size_t place = 0; place < PLACES; place++) {
        is_due[place] = matches(&before, place, query);
    }
    bool is_quiet = changes == 0;
    size_t next = (query + 1) % TYPES;
    for (instar_loop loop = instar_query_begin(run->engine, run->queries[query]);
         instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++) {
            instar_object handle = instar_loop_object(&loop, i);
            if (handle.id == 0) {
                assert_false(is_quiet);
                continue;
            }
            size_t place = place_of(&before, handle);
            assert_false(is_visited[place] || (is_quiet && !is_due[place]));
            is_visited[place] = true;
            assert_same(instar_loop_component(&loop, 1, i), before.objects[place].components[next]);
            assert_ptr_equal(
                (char *)loop.columns[0].data + i * loop.columns[0].stride,
                instar_component_read(run->engine, before.objects[place].components[query]));
            if (changes == 0) {
                continue;
            }
            changes--;
            change_world(run);
            for (size_t each = 0; each < PLACES; each++) {
                is_due[each] = is_due[each] && matches(&run->now, each, query);
            }
            check_loop(run, draw(run, TYPES), 0);
        }
    }
    for (size_t place = 0; place < PLACES; place++) {
        assert_true(is_visited[place] || !is_due[place]);
    }
}

static void check_objects(const trial *run) {
    for (size_t place = 0; place < PLACES; place++) {
        const model_object *object = &run->now.objects[place];
        assert_int_equal(instar_object_is_alive(run->engine, object->handle), object->is_alive);
        assert_true(!object->is_alive || instar_object_is_active(run->engine, object->handle) ==
                                             is_active(&run->now, place));
        for (size_t type = 0; type < TYPES; type++) {
            instar_component component = object->components[type];
            assert_int_equal(instar_component_is_alive(run->engine, component), object->has[type]);
            assert_true(!object->has[type] ||
                        fixture_get(run->fixture, component, "value").as.integer ==
                            object->values[type]);
        }
    }
}

static void check_group(const trial *run) {
    const type_group *group = run->engine->storage.first_group;
    size_t members = 0;
    for (size_t place = 0; place < PLACES; place++) {
        if (matches(&run->now, place, 0)) {
            uint32_t owner = handle_index(run->now.objects[place].handle.id);
            uint32_t row = pool_row_of_owner(&group->types[0]->pool, owner);
            assert_true(row < group->count);
            assert_int_equal(pool_row_of_owner(&group->types[1]->pool, owner), row);
            members++;
        }
    }
    assert_int_equal(group->count, members);
}

/* The padding moves the value, and changes how many rows a page holds. */
static void define(trial *run, size_t type, uint32_t padding) {
    static const char *const names[TYPES] = {"a", "b", "c"};
    run->types[type] =
        DEFINE(run->fixture, .name = names[type],
               FIELDS({"padding", INSTAR_F64, .count = padding}, {"value", .kind = INSTAR_I32}));
    run->saved_checksum = 0;
}

static void take_step(trial *run) {
    size_t choice = draw(run, 40);
    if (choice == 0) {
        instar_snapshot_destroy(run->engine, run->snapshot);
        run->snapshot = instar_snapshot_take(run->engine);
        run->saved = run->now;
        run->saved_checksum = instar_engine_checksum(run->engine);
    } else if (choice == 1 && run->snapshot) {
        assert_true(instar_snapshot_restore(run->engine, run->snapshot));
        assert_true(!run->saved_checksum ||
                    instar_engine_checksum(run->engine) == run->saved_checksum);
        run->now = run->saved;
    } else if (choice == 2) {
        size_t type = draw(run, TYPES);
        define(run, type, (uint32_t)draw(run, 3) * 300);
    } else if (choice < 16) {
        size_t query = draw(run, TYPES);
        check_loop(run, query, draw(run, 5));
    } else {
        change_world(run);
    }
}

static void engine_agrees_with_the_model(void **state) {
    (void)state;
    for (uint64_t seed = 0; next_seed(&seed, SEEDS);) {
        trial run = {.fixture = fixture_create((instar_engine_desc){.seed = seed}),
                     .random = seed << 32};
        run.engine = run.fixture->engine;
        for (size_t type = 0; type < TYPES; type++) {
            define(&run, type, 0);
        }
        for (size_t i = 0; i < TYPES; i++) {
            instar_query_desc desc = {
                .terms = {{.type = run.types[i]}, {.type = run.types[(i + 1) % TYPES]}}};
            run.queries[i] = instar_query_create(run.engine, &desc);
        }
        assert_true(instar_engine_group_types(run.engine, run.types, 2));
        for (size_t step = 0; step < STEPS; step++) {
            take_step(&run);
            check_objects(&run);
            check_group(&run);
        }
        fixture_destroy(run.fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(engine_agrees_with_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
