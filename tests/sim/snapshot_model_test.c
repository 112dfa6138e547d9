/* Seeded runs of spawns, destroys, writes, reloads, snapshots, restores and seeks, checked against
 * a model that is one plain struct, and is rolled back by assignment. */
#include "support/engine_fixture.h"
#include "support/seeds.h"

#include "base/hash.h"
#include "core/engine.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SEEDS = 12,
    STEPS = 350,
    MOST_THINGS = 220, /* several blocks */
    MOST_LINKS = 3,
    KEPT = 5,
    HISTORY_TICKS = 6,
    LARGE_ELEMENTS = 100, /* so that a page is smaller than a block */
    LABEL_PADDING = 1500, /* so that strings are collected */
    NAME_SIZE = LABEL_PADDING + 32,
    NONE = -1,
};

typedef struct thing {
    bool is_alive, is_active, has_body, has_large;
    instar_object object;
    instar_component body;
    instar_uuid id;
    int parent, target, name, label, hp, large;
    int links[MOST_LINKS]; /* the targets of its edges, oldest first */
    int link_count;
    uint64_t heal_tick; /* when its timer is due; zero for none */
} thing;

typedef struct model {
    thing things[MOST_THINGS];
    uint64_t tick;
} model;

typedef struct moment {
    model world;
    instar_snapshot *snapshot;
    uint64_t checksum, order;
    int reloads;
} moment;

typedef struct run {
    engine_fixture *fixture;
    instar_engine *engine;
    uint64_t random;
    instar_type body, large, link;
    instar_query bodies, pairs;
    int reloads;
    char hp_name[NAME_SIZE];
    model world;
    moment kept[KEPT];
    moment ticks[HISTORY_TICKS + 1]; /* by tick, going round */
    size_t restores, migrations, seeks;
} run;

static int pick(run *test, int count) {
    return (int)(hash_mix(++test->random) % (uint64_t)count);
}

static int pick_where(run *test, bool is_alive) {
    int start = pick(test, MOST_THINGS);
    for (int i = 0; i < MOST_THINGS; i++) {
        if (test->world.things[(start + i) % MOST_THINGS].is_alive == is_alive) {
            return (start + i) % MOST_THINGS;
        }
    }
    return NONE;
}

static const char *text_for(int number, int width) {
    static char text[NAME_SIZE];
    (void)snprintf(text, sizeof text, "%0*d", width, number);
    return text;
}

static instar_object handle_of(const run *test, int index) {
    return index != NONE ? test->world.things[index].object : (instar_object){0};
}

/* Each reload renames `hp` and moves it, and its `was` names only the version before. */
static void define_body(run *test) {
    char was[NAME_SIZE];
    memcpy(was, test->hp_name, sizeof was);
    (void)snprintf(test->hp_name, sizeof test->hp_name, "hp%d", test->reloads);
    instar_field_desc fields[] = {
        {.name = "spare", .kind = INSTAR_VEC3},
        {.name = test->hp_name, .kind = INSTAR_I32, .was = was[0] ? was : NULL},
        {.name = "label", .kind = INSTAR_STRING},
        {.name = "target", .kind = INSTAR_OBJECT},
    };
    size_t first = (size_t)test->reloads % 2;
    test->body = DEFINE(test->fixture, .name = "body", .fields = fields + first,
                        .field_count = COUNT_OF(fields) - first);
}

static void add_to_hp(run *test, instar_component body, int amount) {
    int64_t hp = fixture_get(test->fixture, body, test->hp_name).as.integer;
    fixture_set(test->fixture, body, test->hp_name, instar_value_integer(hp + amount));
}

static void heal(instar_engine *engine, instar_component body, void *user) {
    (void)engine;
    add_to_hp(user, body, 100);
}

static void ignore(instar_engine *engine, instar_component body, void *user) {
    (void)engine, (void)body, (void)user;
}

/* Only the group's members, so that most blocks stay clean. */
static void age(instar_engine *engine, double seconds, void *user) {
    (void)seconds;
    run *test = user;
    size_t offset = instar_schema_field(engine, test->body, test->hp_name)->offset;
    for (instar_loop loop = instar_query_begin(engine, test->pairs); instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++) {
            ++*(int32_t *)((char *)loop.columns[0].data + i * loop.columns[0].stride + offset);
        }
    }
}

static void set_up(run *test, uint64_t seed) {
    engine_fixture *fixture = test->fixture = fixture_create((instar_engine_desc){.seed = seed});
    instar_engine *engine = test->engine = fixture->engine;
    test->random = seed << 32;
    define_body(test);
    test->large = DEFINE(fixture, .name = "large",
                         FIELDS({.name = "values", .kind = INSTAR_I64, .count = LARGE_ELEMENTS}));
    test->link = DEFINE(fixture, .name = "link", .flags = INSTAR_SCHEMA_RELATIONSHIP);
    test->bodies = instar_query_create(
        engine, &(instar_query_desc){.terms = {{test->body, .read_only = true}}});
    test->pairs = instar_query_create(
        engine,
        &(instar_query_desc){.terms = {{.type = test->body}, {test->large, .read_only = true}}});
    assert_true(instar_method_register(
        engine,
        &(instar_method_desc){.type = test->body, .name = "Heal", .run = heal, .user = test}));
    assert_true(
        instar_system_add(engine, &(instar_system_desc){.name = "age", .run = age, .user = test})
            .id);
    if (seed % 2 == 0) {
        assert_true(instar_engine_group_types(engine, (instar_type[]){test->body, test->large}, 2));
    }
    if (seed % 3 == 0) {
        instar_observer_desc observer = {.name = "watch", .type = test->body, .changed = ignore};
        assert_true(instar_observer_add(engine, &observer).id);
    }
    assert_true(instar_history_start(engine, &(instar_history_desc){.ticks = HISTORY_TICKS}));
}

static bool is_active(const model *world, int index) {
    return index == NONE ||
           (world->things[index].is_active && is_active(world, world->things[index].parent));
}

static bool is_within(const model *world, int index, int root) {
    return index != NONE && (index == root || is_within(world, world->things[index].parent, root));
}

static void check_body(run *test, const thing *each) {
    instar_component body = instar_object_component(test->engine, each->object, test->body);
    assert_int_equal(body.id, each->has_body ? each->body.id : 0);
    if (each->has_body) {
        assert_int_equal(fixture_get(test->fixture, body, test->hp_name).as.integer, each->hp);
        assert_string_equal(fixture_get(test->fixture, body, "label").as.text.data,
                            text_for(each->label, LABEL_PADDING));
        assert_same(fixture_get(test->fixture, body, "target").as.object,
                    handle_of(test, each->target));
    }
    instar_component large = instar_object_component(test->engine, each->object, test->large);
    assert_int_equal(large.id != 0, each->has_large);
    if (each->has_large) {
        const int64_t *values = instar_component_read(test->engine, large);
        assert_int_equal(values[LARGE_ELEMENTS - 1], each->large);
    }
}

static void check_links(run *test, const thing *each, int *incoming) {
    instar_engine *engine = test->engine;
    instar_component edge = instar_edge_first_from(engine, each->object, test->link);
    for (int i = 0; i < each->link_count; i++) {
        instar_object target = handle_of(test, each->links[i]);
        assert_same(instar_edge_target(engine, edge), target);
        assert_same(instar_edge_find(engine, each->object, test->link, target), edge);
        assert_same(instar_component_from_id(engine, instar_component_id(engine, edge)), edge);
        incoming[each->links[i]]++;
        edge = instar_edge_next_from(engine, edge);
    }
    assert_int_equal(edge.id, 0);
}

static void check(run *test) {
    instar_engine *engine = test->engine;
    int incoming[MOST_THINGS] = {0};
    size_t count = 0;
    for (int i = 0; i < MOST_THINGS; i++) {
        const thing *each = &test->world.things[i];
        if (each->is_alive) {
            count++;
            assert_same(instar_object_from_id(engine, each->id), each->object);
            assert_string_equal(instar_object_name(engine, each->object), text_for(each->name, 1));
            assert_same(instar_object_parent(engine, each->object), handle_of(test, each->parent));
            assert_int_equal(instar_object_is_active(engine, each->object),
                             is_active(&test->world, i));
            check_body(test, each);
            check_links(test, each, incoming);
        }
    }
    for (int i = 0; i < MOST_THINGS; i++) {
        instar_component edge = test->world.things[i].is_alive
                                    ? instar_edge_first_to(engine, handle_of(test, i), test->link)
                                    : (instar_component){0};
        for (; edge.id != 0; edge = instar_edge_next_to(engine, edge)) {
            incoming[i]--;
        }
        assert_int_equal(incoming[i], 0);
    }
    assert_int_equal(instar_object_count(engine), count);
    assert_int_equal(instar_engine_time(engine).tick, test->world.tick);
    assert_true(instar_snapshot_check_writes(engine));
}

/* With the links and free records that only a later spawn would show. */
static uint64_t hash_order(run *test) {
    const object_table *objects = &test->engine->objects;
    uint64_t hash = objects->first_free;
    for (size_t i = 0; i < objects->records.count; i++) {
        hash = hash_bytes(&objects->records.items[i], offsetof(object_record, name), hash);
    }
    for (instar_loop loop = instar_query_begin(test->engine, test->bodies);
         instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++) {
            hash = hash_combine(hash, instar_loop_component(&loop, 0, i).id);
        }
    }
    return hash;
}

static void write_body(run *test, thing *each) {
    each->hp = pick(test, 1000);
    each->label = pick(test, 1000000);
    each->target = pick_where(test, true);
    fixture_set(test->fixture, each->body, test->hp_name, instar_value_integer(each->hp));
    fixture_set(test->fixture, each->body, "label",
                instar_value_string(text_for(each->label, LABEL_PADDING)));
    fixture_set(test->fixture, each->body, "target",
                instar_value_object(handle_of(test, each->target)));
}

static void toggle_body(run *test, thing *each) {
    each->has_body = !each->has_body;
    each->heal_tick = 0;
    if (each->has_body) {
        each->body = instar_component_add(test->engine, each->object, test->body);
        write_body(test, each);
    } else {
        assert_true(instar_component_remove(test->engine, each->body));
    }
}

static void change_large(run *test, thing *each) {
    instar_component large = instar_object_component(test->engine, each->object, test->large);
    if (each->has_large && pick(test, 2)) {
        each->has_large = !instar_component_remove(test->engine, large);
        return;
    }
    large = each->has_large ? large : instar_component_add(test->engine, each->object, test->large);
    each->has_large = true;
    each->large = pick(test, 1000);
    ((int64_t *)instar_component_data(test->engine, large))[LARGE_ELEMENTS - 1] = each->large;
}

static bool forget_link(thing *each, int target) {
    int kept = 0;
    for (int i = 0; i < each->link_count; i++) {
        each->links[kept] = each->links[i];
        kept += each->links[i] != target;
    }
    bool had_it = kept < each->link_count;
    each->link_count = kept;
    return had_it;
}

static void toggle_link(run *test, thing *each) {
    int target = each->link_count == MOST_LINKS ? each->links[pick(test, MOST_LINKS)]
                                                : pick_where(test, true);
    instar_object other = handle_of(test, target);
    if (forget_link(each, target)) {
        assert_true(instar_component_remove(
            test->engine, instar_edge_find(test->engine, each->object, test->link, other)));
    } else {
        assert_true(instar_edge_add(test->engine, each->object, test->link, other).id);
        each->links[each->link_count++] = target;
    }
}

static void spawn(run *test) {
    int index = pick_where(test, false);
    if (index == NONE) {
        return;
    }
    thing *each = &test->world.things[index];
    *each = (thing){.is_alive = true, .is_active = true, .parent = NONE, .name = pick(test, 1000)};
    each->object = fixture_object(test->fixture, text_for(each->name, 1));
    each->id = instar_object_id(test->engine, each->object);
    toggle_body(test, each);
    toggle_link(test, each);
    if (pick(test, 2)) {
        change_large(test, each);
    }
}

static void destroy(run *test, int root) {
    thing *things = test->world.things;
    assert_true(instar_object_destroy(test->engine, things[root].object));
    for (int i = 0; i < MOST_THINGS; i++) {
        if (!things[i].is_alive || !is_within(&test->world, i, root)) {
            continue;
        }
        things[i].is_alive = false;
        for (int j = 0; j < MOST_THINGS; j++) {
            things[j].target = things[j].target == i ? NONE : things[j].target;
            forget_link(&things[j], i);
        }
    }
}

static void rearrange(run *test, int index) {
    thing *each = &test->world.things[index];
    int parent = pick(test, 3) ? pick_where(test, true) : NONE;
    if (pick(test, 2)) {
        each->name = pick(test, 1000);
        assert_true(instar_object_set_name(test->engine, each->object, text_for(each->name, 1)));
    } else if (pick(test, 2)) {
        each->is_active = !each->is_active;
        assert_true(instar_object_set_active(test->engine, each->object, each->is_active));
    } else if (!is_within(&test->world, parent, index)) {
        each->parent = parent;
        assert_true(instar_object_set_parent(test->engine, each->object, handle_of(test, parent)));
    }
}

static void edit(run *test) {
    int index = pick_where(test, true);
    int choice = index != NONE ? pick(test, 10) : 0;
    thing *each = &test->world.things[index != NONE ? index : 0];
    if (choice == 0) {
        spawn(test);
    } else if (choice == 1) {
        destroy(test, index);
    } else if (choice == 2 || !each->has_body) {
        toggle_body(test, each);
    } else if (choice == 3) {
        change_large(test, each);
    } else if (choice == 4) {
        toggle_link(test, each);
    } else if (choice == 5 && each->heal_tick == 0) {
        int ticks = 1 + pick(test, 5);
        each->heal_tick = test->world.tick + (uint64_t)ticks;
        assert_true(instar_timer_after(test->engine, each->body, ticks / 60.0, "Heal").id);
    } else if (choice <= 7) {
        write_body(test, each);
    } else {
        rearrange(test, index);
    }
}

static void note(run *test, moment *kept) {
    kept->world = test->world;
    kept->checksum = instar_engine_checksum(test->engine);
    kept->order = hash_order(test);
    kept->reloads = test->reloads;
}

static moment *tick_moment(run *test, uint64_t tick) {
    return &test->ticks[tick % COUNT_OF(test->ticks)];
}

static void step(run *test) {
    assert_true(instar_engine_step(test->engine));
    test->world.tick++;
    for (int i = 0; i < MOST_THINGS; i++) {
        thing *each = &test->world.things[i];
        if (each->is_alive && each->has_body) {
            each->hp += each->has_large && is_active(&test->world, i);
            each->hp += each->heal_tick == test->world.tick ? 100 : 0;
            each->heal_tick = each->heal_tick > test->world.tick ? each->heal_tick : 0;
        }
    }
    note(test, tick_moment(test, test->world.tick));
}

static void arrive(run *test, const moment *kept) {
    test->world = kept->world;
    check(test);
    assert_int_equal(hash_order(test), kept->order);
    if (kept->reloads == test->reloads) {
        assert_int_equal(instar_engine_checksum(test->engine), kept->checksum);
    } else {
        test->migrations++;
    }
}

static void take(run *test, moment *kept) {
    instar_snapshot_destroy(test->engine, kept->snapshot);
    counting_allocator_fail_nth(&test->fixture->memory, 1 + (size_t)pick(test, 20));
    kept->snapshot = instar_snapshot_take(test->engine);
    counting_allocator_recover(&test->fixture->memory);
    kept->snapshot = kept->snapshot ? kept->snapshot : instar_snapshot_take(test->engine);
    assert_non_null(kept->snapshot);
    note(test, kept);
}

/* The first attempt may run out of memory, and has to change nothing then. */
static void restore(run *test, const moment *kept) {
    uint64_t before = instar_engine_checksum(test->engine);
    counting_allocator_fail_nth(&test->fixture->memory, 1 + (size_t)pick(test, 60));
    bool is_restored = instar_snapshot_restore(test->engine, kept->snapshot);
    counting_allocator_recover(&test->fixture->memory);
    if (!is_restored) {
        assert_int_equal(instar_engine_checksum(test->engine), before);
        check(test);
        assert_true(instar_snapshot_restore(test->engine, kept->snapshot));
    }
    arrive(test, kept);
    test->restores++;
}

static void play(run *test, uint64_t seed) {
    test->random = seed;
    for (int i = 0; i < 12; i++) {
        (i % 4 == 3 ? step : edit)(test);
    }
}

/* The same commands after a restore give the same values, handles, ids and order. */
static void play_twice(run *test, moment *kept) {
    take(test, kept);
    uint64_t seed = test->random;
    play(test, seed);
    moment *first = calloc(1, sizeof *first);
    note(test, first);
    instar_snapshot *ends[] = {instar_snapshot_take(test->engine), NULL};
    restore(test, kept);
    play(test, seed);
    arrive(test, first);
    ends[1] = instar_snapshot_take(test->engine);
    instar_diff *diff = instar_snapshot_diff(test->engine, ends[0], ends[1], 0);
    assert_string_equal(diff->text, "");
    instar_diff_destroy(test->engine, diff);
    instar_snapshot_destroy(test->engine, ends[0]);
    instar_snapshot_destroy(test->engine, ends[1]);
    free(first);
}

static void compare(run *test, const moment *first, const moment *second) {
    instar_diff *diff = instar_snapshot_diff(test->engine, first->snapshot, second->snapshot, 0);
    assert_non_null(diff);
    if (first->reloads == second->reloads) {
        assert_int_equal(diff->total == 0, first->checksum == second->checksum);
    }
    instar_diff_destroy(test->engine, diff);
}

static void wander(run *test) {
    int count = 2 + pick(test, HISTORY_TICKS - 1);
    for (int i = 0; i < count; i++) {
        edit(test);
        step(test);
    }
    uint64_t last = test->world.tick;
    for (int i = 0; i < 3; i++) {
        uint64_t tick = last - (uint64_t)pick(test, count);
        assert_true(instar_history_seek(test->engine, tick));
        arrive(test, tick_moment(test, tick));
        edit(test);
        test->seeks++;
    }
}

static void act(run *test) {
    moment *kept = &test->kept[pick(test, KEPT)];
    const moment *other = &test->kept[pick(test, KEPT)];
    int choice = pick(test, 100);
    if (choice < 12) {
        take(test, kept);
    } else if (choice < 24 && kept->snapshot) {
        restore(test, kept);
    } else if (choice < 26) {
        test->reloads++;
        define_body(test);
    } else if (choice < 29) {
        play_twice(test, kept);
    } else if (choice < 32) {
        wander(test);
    } else if (choice < 34 && kept->snapshot && other->snapshot) {
        compare(test, kept, other);
    } else if (choice < 42) {
        step(test);
    } else {
        void (*action)(run *) = choice < 47 ? spawn : edit;
        for (int count = choice < 52 ? pick(test, 120) : 1; count > 0; count--) {
            action(test);
        }
    }
}

static void the_engine_follows_the_model(void **state) {
    (void)state;
    size_t restores = 0;
    size_t migrations = 0;
    size_t seeks = 0;
    uint64_t sweeps = 0;
    for (uint64_t seed = 0; next_seed(&seed, SEEDS);) {
        run *test = calloc(1, sizeof *test);
        set_up(test, seed);
        for (int i = 0; i < STEPS; i++) {
            act(test);
        }
        check(test);
        restores += test->restores;
        migrations += test->migrations;
        seeks += test->seeks;
        sweeps += test->engine->strings.sweep_count;
        fixture_destroy(test->fixture);
        free(test);
    }
    assert_true(restores > 300 && migrations > 50 && seeks > 200 && sweeps > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_engine_follows_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
