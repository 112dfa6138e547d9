/* Random changes to a world, with searches in between that have to equal a look at every object. */
#include "base/hash.h"
#include "support/engine_fixture.h"
#include "support/seeds.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_OBJECTS = 700,
    CHANGES = 2500,
    SEEDS = 8,
};

typedef struct trial {
    engine_fixture *fixture;
    instar_engine *engine;
    uint64_t random;
    float unit; /* the size of this world */
    instar_type transform, shape, rare;
    instar_query movers;
    instar_object objects[MOST_OBJECTS], saved_objects[MOST_OBJECTS];
    instar_snapshot *snapshot;
    size_t matches;
} trial;

typedef struct match {
    double distance_squared;
    instar_object object;
} match;

static uint32_t below(trial *test, uint32_t limit) {
    return (uint32_t)(hash_mix(++test->random) % limit);
}

/* Coordinates are on a lattice, so that there are many ties. */
static float any_coordinate(trial *test) {
    return ((float)below(test, 41) - 20) * test->unit;
}

static instar_vec3 any_position(trial *test) {
    instar_vec3 at = {any_coordinate(test), any_coordinate(test), 0};
    switch (below(test, 12)) {
    case 0:
        return (instar_vec3){0};
    case 1:
        return (instar_vec3){at.x * 1e-4F, at.y * 1e-4F, 0};
    case 2:
        return (instar_vec3){at.x * 1e6F, at.y, at.y * 1e5F};
    default:
        return at;
    }
}

/* NULL if the object is dead or has no such component. */
static void *data_of(trial *test, instar_object object, instar_type type) {
    instar_component component = instar_object_is_alive(test->engine, object)
                                     ? instar_object_component(test->engine, object, type)
                                     : (instar_component){0};
    return component.id != 0 ? instar_component_data(test->engine, component) : NULL;
}

static bool has(const trial *test, instar_object object, instar_type type) {
    return instar_object_component(test->engine, object, type).id != 0;
}

static int compare_matches(const void *first, const void *second) {
    const match *one = first;
    const match *other = second;
    if (one->distance_squared != other->distance_squared) {
        return one->distance_squared < other->distance_squared ? -1 : 1;
    }
    return (uint32_t)one->object.id < (uint32_t)other->object.id ? -1 : 1;
}

/* With `toucher`, it lists what overlaps that object. */
static size_t look_at_all(trial *test, instar_vec3 centre, double radius,
                          instar_space_filter filter, instar_object toucher, match *matches) {
    size_t count = 0;
    for (size_t i = 0; i < MOST_OBJECTS; i++) {
        instar_object object = test->objects[i];
        instar_transform world;
        if (!instar_object_is_alive(test->engine, object) || object.id == filter.except.id ||
            !instar_object_is_active(test->engine, object) || !has(test, object, test->transform) ||
            (filter.type.id != 0 && !has(test, object, filter.type))) {
            continue;
        }
        assert_true(instar_transform_world(test->engine, object, &world));
        double x = (double)world.position.x - centre.x;
        double y = (double)world.position.y - centre.y;
        double z = toucher.id != 0 ? 0 : (double)world.position.z - centre.z;
        double distance_squared = x * x + y * y + z * z;
        bool is_match =
            toucher.id == 0 && isfinite(distance_squared) && distance_squared <= radius * radius;
        if (toucher.id != 0 && has(test, object, test->shape)) {
            assert_true(instar_space_overlaps(test->engine, toucher, object, &is_match));
        }
        if (is_match) {
            matches[count++] = (match){distance_squared, object};
        }
    }
    qsort(matches, count, sizeof *matches, compare_matches);
    test->matches += count;
    return count;
}

static void expect_found(const instar_found *found, const match *matches, size_t count) {
    assert_int_equal(found->count, count);
    for (size_t i = 0; i < count; i++) {
        assert_same(found->objects[i], matches[i].object);
    }
}

/* Now and then memory runs out first, and the search after that has to be right again. */
static void check_near(trial *test, instar_vec3 centre) {
    static const double radii[] = {0, 1e-3, 1, 5, 5, 13, 1e7, INFINITY};
    double radius = radii[below(test, 8)] * test->unit;
    const instar_type types[] = {{0}, {0}, test->shape, test->rare};
    instar_space_filter filter = {.type = types[below(test, 4)]};
    filter.except = test->objects[below(test, MOST_OBJECTS)];
    match matches[MOST_OBJECTS];
    instar_object objects[MOST_OBJECTS];
    instar_found found = {.objects = objects, .capacity = MOST_OBJECTS};
    size_t count = look_at_all(test, centre, radius, filter, (instar_object){0}, matches);

    counting_allocator_fail_nth(&test->fixture->memory, 1 + below(test, 8));
    bool is_done = instar_space_near(test->engine, centre, radius, filter, &found);
    assert_int_equal(counting_allocator_recover(&test->fixture->memory), !is_done);
    assert_true(is_done || instar_space_near(test->engine, centre, radius, filter, &found));
    expect_found(&found, matches, count);

    instar_object nearest;
    assert_true(instar_space_nearest(test->engine, centre, radius, filter, &nearest));
    assert_int_equal(nearest.id, count > 0 ? matches[0].object.id : 0);
}

static void check_overlap(trial *test, instar_object object) {
    instar_transform world;
    if (!instar_object_is_alive(test->engine, object) || !has(test, object, test->shape)) {
        return;
    }
    assert_true(instar_transform_world(test->engine, object, &world));
    instar_space_filter filter = {below(test, 4) == 0 ? test->rare : (instar_type){0}, object};
    match matches[MOST_OBJECTS];
    instar_object objects[MOST_OBJECTS];
    instar_found found = {.objects = objects, .capacity = MOST_OBJECTS};
    assert_true(instar_space_overlapping(test->engine, object, filter.type, &found));
    expect_found(&found, matches, look_at_all(test, world.position, 0, filter, object, matches));
}

static void reshape(trial *test, instar_object object) {
    instar_shape *shape = data_of(test, object, test->shape);
    if (shape) {
        shape->kind = below(test, 2);
        shape->size.x = (float)below(test, below(test, 20) == 0 ? 90 : 5) * test->unit;
        shape->size.y = (float)below(test, 5) * test->unit;
    }
}

static void move(trial *test, instar_object object) {
    static const float odd_values[] = {NAN, INFINITY, -INFINITY, 3e38F, 0};
    instar_transform *local = data_of(test, object, test->transform);
    if (!local) {
        return;
    }
    *local = (instar_transform){any_position(test), {0, 0, 0, 1}, {1, 1, 1}};
    if (below(test, 3) == 0) {
        local->rotation = (instar_quat){(float)below(test, 2), 0, (float)below(test, 9) - 4, 2};
        local->scale = (instar_vec3){(float)below(test, 5) - 2, 0.5F, 1};
    }
    if (below(test, 15) == 0) {
        float *parts[] = {&local->position.x, &local->position.z, &local->rotation.w,
                          &local->scale.y};
        *parts[below(test, 4)] = odd_values[below(test, 5)];
    }
}

static void spawn(trial *test, instar_object *object) {
    if (instar_object_is_alive(test->engine, *object)) {
        return;
    }
    const instar_type types[] = {test->transform, test->shape, test->rare};
    size_t count = below(test, 25) == 0 ? 3 : (below(test, 9) + 3) / 4;
    *object = instar_object_spawn(test->engine, test->fixture->scene, NULL, types, count);
    move(test, *object);
    reshape(test, *object);
}

static void toggle(trial *test, instar_object object, instar_type type) {
    if (has(test, object, type)) {
        instar_component_remove(test->engine, instar_object_component(test->engine, object, type));
    } else {
        instar_component_add(test->engine, object, type);
    }
}

/* Writes through the loop's pointers, and now and then searches or destroys in the middle. */
static void move_all_in_a_loop(trial *test) {
    for (instar_loop loop = instar_query_begin(test->engine, test->movers);
         instar_loop_next(&loop);) {
        instar_transform *locals = loop.columns[0].data;
        for (size_t i = 0; i < loop.count; i++) {
            locals[i].position.x += test->unit * (float)below(test, 3);
            if (below(test, 150) == 0) {
                check_near(test, any_position(test));
                instar_object_destroy(test->engine, test->objects[below(test, MOST_OBJECTS)]);
            }
        }
    }
}

static void save_or_restore(trial *test) {
    if (test->snapshot && below(test, 2) == 0) {
        assert_true(instar_snapshot_restore(test->engine, test->snapshot));
        memcpy(test->objects, test->saved_objects, sizeof test->objects);
    } else {
        instar_snapshot_destroy(test->engine, test->snapshot);
        test->snapshot = instar_snapshot_take(test->engine);
        memcpy(test->saved_objects, test->objects, sizeof test->objects);
    }
}

/* Some of these are refused, as a cycle is, which changes nothing. */
static void change_something(trial *test) {
    instar_object *object = &test->objects[below(test, MOST_OBJECTS)];
    uint32_t choice = below(test, 200);
    if (choice < 2) {
        save_or_restore(test);
    } else if (choice < 4) {
        move_all_in_a_loop(test);
    } else if (!instar_object_is_alive(test->engine, *object)) {
        spawn(test, object);
    } else if (choice < 25) {
        instar_object_destroy(test->engine, *object);
    } else if (choice < 60) {
        instar_object_set_parent(test->engine, *object, test->objects[below(test, MOST_OBJECTS)]);
    } else if (choice < 65) {
        instar_object_set_parent(test->engine, *object, (instar_object){0});
    } else if (choice < 80) {
        instar_object_set_active(test->engine, *object, below(test, 3) != 0);
    } else if (choice < 100) {
        toggle(test, *object, below(test, 2) == 0 ? test->transform : test->shape);
    } else if (choice < 115) {
        reshape(test, *object);
    } else {
        move(test, *object);
    }
}

static void run_trial(uint64_t seed) {
    static const float units[] = {1, 1e-30F, 1e25F, 0.37F};
    engine_fixture *fixture = fixture_create((instar_engine_desc){0});
    trial test = {.fixture = fixture, .engine = fixture->engine, .random = seed << 32};
    test.unit = units[seed % 4];
    test.transform = instar_engine_component_type(test.engine, INSTAR_TRANSFORM);
    test.shape = instar_engine_component_type(test.engine, INSTAR_SHAPE);
    test.rare = DEFINE(fixture, .name = "rare");
    test.movers =
        instar_query_create(test.engine, &(instar_query_desc){.terms = {{.type = test.transform}}});
    if (seed % SEEDS >= SEEDS / 2) {
        const instar_type group[] = {test.transform, test.shape};
        assert_true(instar_engine_group_types(test.engine, group, 2));
    }
    for (size_t i = 0; i < CHANGES; i++) {
        change_something(&test);
        if (below(&test, 6) == 0) {
            check_near(&test, any_position(&test));
            check_overlap(&test, test.objects[below(&test, MOST_OBJECTS)]);
        }
    }
    assert_true(test.matches > CHANGES);
    fixture_destroy(fixture);
}

static void searches_equal_a_look_at_every_object(void **state) {
    (void)state;
    for (uint64_t seed = 0; next_seed(&seed, SEEDS);) {
        run_trial(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(searches_equal_a_look_at_every_object)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
