/* Random changes, also from hooks and inside loops. The lists, the look-ups and the queries have to
 * agree with each other, and each edge has to get each hook once. */
#include "support/engine_fixture.h"
#include "support/seeds.h"

#include "base/hash.h"

enum {
    SEEDS = 20,
    STEPS = 400,
    OBJECTS = 12,
    TYPES = 4,
    MOST_EDGES = OBJECTS * OBJECTS,
    DEEPEST_HOOK = 3,
};

typedef struct model {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_type types[TYPES], tag;
    instar_object objects[OBJECTS];
    uint64_t random;
    int depth;
    size_t announced; /* edges that have had `on_add` and not `on_remove` */
    size_t visits;
} model;

static size_t pick(model *world, size_t count) {
    return hash_mix(++world->random) % count;
}

static instar_object pick_object(model *world) {
    instar_object *object = &world->objects[pick(world, OBJECTS)];
    if (!instar_object_is_alive(world->engine, *object)) {
        *object = instar_object_create(world->engine, world->fixture->scene, NULL);
    }
    return *object;
}

/* Refusals are part of the test. */
static void change(model *world) {
    instar_engine *engine = world->engine;
    instar_object object = pick_object(world);
    instar_object other = pick_object(world);
    instar_type type = world->types[pick(world, TYPES)];
    switch (pick(world, 30)) {
    case 0:
        instar_object_destroy(engine, object);
        break;
    case 1:
        instar_object_set_parent(engine, object, other);
        break;
    case 2:
    case 3:
        instar_component_remove(engine, instar_edge_first_to(engine, object, type));
        break;
    case 4:
    case 5:
        instar_component_remove(engine, instar_object_component(engine, object, world->tag));
        break;
    default:
        instar_edge_add(engine, object,
                        world->types[pick(world, 6) ? pick(world, 2) : pick(world, TYPES)], other);
    }
}

static void meddle(model *world) {
    if (world->depth < DEEPEST_HOOK && pick(world, 3) == 0) {
        world->depth++;
        change(world);
        world->depth--;
    }
}

static void on_add(instar_engine *engine, instar_component edge, void *user) {
    assert_true(instar_edge_target(engine, edge).id);
    ((model *)user)->announced++;
    meddle(user);
}

static void on_remove(instar_engine *engine, instar_component edge, void *user) {
    assert_true(instar_edge_target(engine, edge).id);
    ((model *)user)->announced--;
    meddle(user);
}

static size_t check_lists(const model *world, instar_type type) {
    instar_engine *engine = world->engine;
    size_t most = instar_schema(engine, type)->flags & INSTAR_SCHEMA_EXCLUSIVE ? 1 : OBJECTS;
    size_t outgoing = 0;
    size_t incoming = 0;
    for (size_t i = 0; i < OBJECTS; i++) {
        instar_object object = world->objects[i];
        size_t before = outgoing;
        for (instar_component edge = instar_edge_first_from(engine, object, type); edge.id != 0;
             edge = instar_edge_next_from(engine, edge), outgoing++) {
            assert_same(instar_edge_find(engine, object, type, instar_edge_target(engine, edge)),
                        edge);
            assert_same(instar_component_from_id(engine, instar_component_id(engine, edge)), edge);
        }
        assert_in_range(outgoing - before, 0, most);
        for (instar_component edge = instar_edge_first_to(engine, object, type); edge.id != 0;
             edge = instar_edge_next_to(engine, edge), incoming++) {
            assert_same(instar_edge_target(engine, edge), object);
        }
    }
    assert_int_equal(outgoing, instar_component_count(engine, type));
    assert_int_equal(incoming, outgoing);
    return outgoing;
}

static size_t list_edges(const model *world, instar_object target, instar_component *edges) {
    size_t count = 0;
    for (size_t i = 0; i < OBJECTS; i++) {
        for (instar_component edge =
                 instar_edge_first_to(world->engine, world->objects[i], world->types[0]);
             edge.id != 0 && (target.id == 0 || target.id == world->objects[i].id);
             edge = instar_edge_next_to(world->engine, edge)) {
            edges[count++] = edge;
        }
    }
    return count;
}

static void cross_off(instar_component *edges, size_t count, instar_component edge) {
    size_t position = 0;
    while (position < count && edges[position].id != edge.id) {
        position++;
    }
    assert_true(position < count);
    edges[position] = (instar_component){0};
}

static void check_loop(model *world, instar_query query) {
    instar_object target = pick(world, 2) ? pick_object(world) : (instar_object){0};
    instar_component due[MOST_EDGES];
    size_t count = list_edges(world, target, due);
    assert_true(instar_query_set_target(world->engine, query, 1, target));
    for (instar_loop loop = instar_query_begin(world->engine, query); instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++) {
            instar_component edge = instar_loop_component(&loop, 1, i);
            if (edge.id != 0) {
                assert_same(
                    instar_component_object(world->engine, instar_loop_component(&loop, 0, i)),
                    instar_component_object(world->engine, edge));
                cross_off(due, count, edge);
                world->visits++;
                meddle(world);
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        assert_false(instar_component_is_alive(world->engine, due[i]));
    }
}

static void play(model *world) {
    static const char *const names[TYPES] = {"plain", "exclusive", "cascade", "both"};
    world->tag = DEFINE(world->fixture, .name = "tag");
    for (uint32_t i = 0; i < TYPES; i++) {
        world->types[i] =
            DEFINE(world->fixture, .name = names[i], REQUIRES("tag"), .on_add = on_add,
                   .on_remove = on_remove, .user = world,
                   .flags = INSTAR_SCHEMA_RELATIONSHIP | (i & 1 ? INSTAR_SCHEMA_EXCLUSIVE : 0) |
                            (i & 2 ? INSTAR_SCHEMA_CASCADE : 0));
    }
    instar_query query = instar_query_create(
        world->engine,
        &(instar_query_desc){.terms = {{.type = world->tag}, {.type = world->types[0]}}});
    for (size_t step = 0; step < STEPS; step++) {
        change(world);
        check_loop(world, query);
        size_t total = 0;
        for (size_t i = 0; i < TYPES; i++) {
            total += check_lists(world, world->types[i]);
        }
        assert_int_equal(world->announced, total);
    }
}

static void edges_stay_consistent_whatever_hooks_and_loops_do(void **state) {
    (void)state;
    for (uint64_t seed = 0; next_seed(&seed, SEEDS);) {
        model world = {.random = seed << 32};
        world.fixture = fixture_create((instar_engine_desc){0});
        world.engine = world.fixture->engine;
        play(&world);
        assert_true(world.visits > STEPS);
        world.depth = DEEPEST_HOOK;
        fixture_destroy(world.fixture);
        assert_int_equal(world.announced, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_stay_consistent_whatever_hooks_and_loops_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
