/* Adding, finding and losing edges. relationship_model_test.c does the same at random. */
#include "support/engine_fixture.h"

#include <stdio.h>

enum {
    PLAIN = INSTAR_SCHEMA_RELATIONSHIP,
    EXCLUSIVE = PLAIN | INSTAR_SCHEMA_EXCLUSIVE,
    CASCADE = PLAIN | INSTAR_SCHEMA_CASCADE,
    LONG_CHAIN = 100000,
};

static instar_component link_to(engine_fixture *fixture, instar_object object, instar_type type,
                                instar_object target) {
    instar_component edge = instar_edge_add(fixture->engine, object, type, target);
    if (edge.id == 0) {
        fail_msg("%s", instar_last_error(fixture->engine));
    }
    return edge;
}

static void note(instar_engine *engine, instar_component edge, char sign, char *journal) {
    (void)sprintf(journal + strlen(journal), "%c%s>%s ", sign,
                  instar_object_name(engine, instar_component_object(engine, edge)),
                  instar_object_name(engine, instar_edge_target(engine, edge)));
}

static void note_add(instar_engine *engine, instar_component edge, void *journal) {
    note(engine, edge, '+', journal);
}

static void note_remove(instar_engine *engine, instar_component edge, void *journal) {
    note(engine, edge, '-', journal);
}

static instar_type define_noted(engine_fixture *fixture, uint32_t flags, char *journal) {
    return DEFINE(fixture, .name = "noted", .flags = flags, .on_add = note_add,
                  .on_remove = note_remove, .user = journal);
}

static void object_has_one_edge_for_each_target_listed_oldest_first(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type follows = DEFINE(fixture, .name = "follows", .flags = PLAIN);
    instar_object ann = fixture_object(fixture, "ann");
    instar_object bob = fixture_object(fixture, "bob");
    instar_object cat = fixture_object(fixture, "cat");
    instar_component ann_cat = link_to(fixture, ann, follows, cat);
    instar_component ann_bob = link_to(fixture, ann, follows, bob);
    instar_component bob_cat = link_to(fixture, bob, follows, cat);
    assert_refused(fixture, instar_edge_add(engine, ann, follows, bob).id, INSTAR_ERROR_REFUSED,
                   "it already has one for \"bob\"");

    assert_same(instar_edge_find(engine, ann, follows, bob), ann_bob);
    assert_false(instar_edge_find(engine, bob, follows, ann).id);
    assert_same(instar_object_component(engine, ann, follows), ann_cat);
    assert_same(instar_edge_next_from(engine, ann_cat), ann_bob);
    assert_false(instar_edge_next_from(engine, ann_bob).id);
    assert_same(instar_edge_first_to(engine, cat, follows), ann_cat);
    assert_same(instar_edge_next_to(engine, ann_cat), bob_cat);
    assert_int_equal(instar_object_components(engine, ann, NULL, 0), 2);

    assert_true(instar_component_remove(engine, ann_cat));
    assert_same(instar_edge_first_from(engine, ann, follows), ann_bob);
    assert_same(instar_edge_first_to(engine, cat, follows), bob_cat);
}

static void edge_needs_a_live_target_and_a_relationship(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type follows = DEFINE(fixture, .name = "follows", .flags = PLAIN);
    instar_type tag = DEFINE(fixture, .name = "tag");
    instar_object ann = fixture_object(fixture, "ann");
    instar_object gone = fixture_object(fixture, "gone");
    assert_true(instar_object_destroy(engine, gone));
    assert_refused(fixture, instar_component_add(engine, ann, follows).id, INSTAR_ERROR_ARGUMENT,
                   "needs a target");
    assert_refused(fixture, instar_object_spawn(engine, fixture->scene, NULL, &follows, 1).id,
                   INSTAR_ERROR_ARGUMENT, "needs a target");
    assert_refused(fixture, instar_edge_add(engine, ann, follows, gone).id, INSTAR_ERROR_HANDLE,
                   "has been destroyed");
    assert_refused(fixture, instar_edge_add(engine, ann, tag, ann).id, INSTAR_ERROR_ARGUMENT,
                   "tag is no relationship");
    assert_refused(fixture, instar_edge_target(engine, fixture_spawn(fixture, NULL, tag)).id,
                   INSTAR_ERROR_ARGUMENT, "tag is no relationship");
}

static void exclusive_edge_replaces_the_one_before(void **state) {
    engine_fixture *fixture = *state;
    char journal[256] = "";
    instar_type aims = define_noted(fixture, EXCLUSIVE, journal);
    instar_object ann = fixture_object(fixture, "ann");
    instar_object cat = fixture_object(fixture, "cat");
    link_to(fixture, ann, aims, fixture_object(fixture, "bob"));
    link_to(fixture, ann, aims, cat);
    instar_component latest = link_to(fixture, ann, aims, cat);
    assert_string_equal(journal, "+ann>bob -ann>bob +ann>cat -ann>cat +ann>cat ");
    assert_int_equal(instar_component_count(fixture->engine, aims), 1);
    assert_same(instar_edge_find(fixture->engine, ann, aims, cat), latest);
    assert_true(instar_object_destroy(fixture->engine, ann));
}

static void edges_go_with_their_target_and_can_still_read_it(void **state) {
    engine_fixture *fixture = *state;
    char journal[256] = "";
    instar_type follows = define_noted(fixture, PLAIN, journal);
    instar_object ann = fixture_object(fixture, "ann");
    instar_object bob = fixture_object(fixture, "bob");
    instar_object parent = fixture_object(fixture, "parent");
    assert_true(instar_object_set_parent(fixture->engine, bob, parent));
    link_to(fixture, ann, follows, bob);
    link_to(fixture, bob, follows, bob);
    link_to(fixture, bob, follows, ann);
    journal[0] = '\0';
    assert_true(instar_object_destroy(fixture->engine, parent));
    assert_string_equal(journal, "-bob>bob -bob>ann -ann>bob ");
    assert_true(instar_object_is_alive(fixture->engine, ann));
    assert_int_equal(instar_component_count(fixture->engine, follows), 0);
}

static void cascade_goes_round_a_cycle_once_and_all_can_be_read(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    char journal[256] = "";
    instar_type owned = define_noted(fixture, CASCADE, journal);
    instar_object ann = fixture_object(fixture, "ann");
    instar_object bob = fixture_object(fixture, "bob");
    instar_object cat = fixture_object(fixture, "cat");
    instar_object free_again = fixture_object(fixture, "free");
    link_to(fixture, bob, owned, ann);
    link_to(fixture, cat, owned, bob);
    link_to(fixture, ann, owned, cat);
    assert_true(instar_component_remove(engine, link_to(fixture, free_again, owned, ann)));
    journal[0] = '\0';
    assert_true(instar_object_destroy(engine, ann));
    assert_string_equal(journal, "-ann>cat -bob>ann -cat>bob ");
    assert_int_equal(instar_object_count(engine), 1);
    assert_true(instar_object_is_alive(engine, free_again));
}

static void count_call(instar_engine *engine, instar_component edge, void *count) {
    (void)engine, (void)edge;
    ++*(size_t *)count;
}

/* Each object is also the parent of the one that it depends on, the worst case for marking. */
static void cascade_down_a_long_chain_takes_no_stack(void **state) {
    engine_fixture *fixture = *state;
    size_t removed = 0;
    instar_type owned = DEFINE(fixture, .name = "owned", .flags = CASCADE, .on_remove = count_call,
                               .user = &removed);
    for (int is_nested = 0; is_nested < 2; is_nested++) {
        instar_object first = fixture_object(fixture, NULL);
        instar_object last = first;
        for (size_t i = 0; i < LONG_CHAIN; i++) {
            instar_object next = fixture_object(fixture, NULL);
            link_to(fixture, next, owned, last);
            assert_true(!is_nested || instar_object_set_parent(fixture->engine, last, next));
            last = next;
        }
        removed = 0;
        assert_true(instar_object_destroy(fixture->engine, first));
        assert_int_equal(instar_object_count(fixture->engine), 0);
        assert_int_equal(removed, LONG_CHAIN);
    }
}

static void edge_brings_and_keeps_what_it_requires(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type legs = DEFINE(fixture, .name = "legs");
    instar_type follows = DEFINE(fixture, .name = "follows", .flags = PLAIN, REQUIRES("legs"));
    instar_object ann = fixture_object(fixture, "ann");
    instar_component first = link_to(fixture, ann, follows, ann);
    instar_component second = link_to(fixture, ann, follows, fixture_object(fixture, "bob"));
    instar_component required = instar_object_component(engine, ann, legs);
    assert_true(instar_component_remove(engine, first));
    assert_refused(fixture, instar_component_remove(engine, required), INSTAR_ERROR_REFUSED,
                   "follows requires it");
    assert_true(instar_component_remove(engine, second));
    assert_true(instar_component_remove(engine, required));
}

#define REGISTER(fixture, ...)                                                                     \
    instar_engine_register_component_schema((fixture)->engine, &(instar_schema_desc){__VA_ARGS__}) \
        .id

static void schemas_that_make_no_sense_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_type types[] = {DEFINE(fixture, .name = "legs"), DEFINE(fixture, .name = "arms"),
                           DEFINE(fixture, .name = "follows", .flags = PLAIN)};
    assert_refused(fixture, REGISTER(fixture, .name = "bad", .flags = INSTAR_SCHEMA_CASCADE),
                   INSTAR_ERROR_ARGUMENT, "only a relationship");
    assert_refused(fixture,
                   REGISTER(fixture, .name = "bad", .flags = PLAIN | INSTAR_SCHEMA_REQUIRED),
                   INSTAR_ERROR_ARGUMENT, "cannot be required");
    assert_refused(fixture,
                   REGISTER(fixture, .name = "bad", .flags = PLAIN,
                            FIELDS({.name = "target", .kind = INSTAR_OBJECT})),
                   INSTAR_ERROR_ARGUMENT, "leave the field out");
    assert_refused(fixture, REGISTER(fixture, .name = "bad", REQUIRES("follows")),
                   INSTAR_ERROR_REFUSED, "bad requires follows");
    assert_refused(fixture, instar_engine_group_types(fixture->engine, types, 3),
                   INSTAR_ERROR_REFUSED, "follows is a relationship");
    assert_true(instar_engine_group_types(fixture->engine, types, 2));
    assert_refused(fixture, REGISTER(fixture, .name = "arms", .flags = PLAIN), INSTAR_ERROR_REFUSED,
                   "in a group");
    DEFINE(fixture, .name = "walker", REQUIRES("legs"));
    assert_refused(fixture, REGISTER(fixture, .name = "legs", .flags = PLAIN), INSTAR_ERROR_REFUSED,
                   "walker requires legs");
    assert_true(fixture_spawn(fixture, NULL, types[0]).id);
}

static void migration_keeps_edges_with_their_ids_and_refuses_to_lose_any(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type follows = DEFINE(fixture, .name = "follows", .flags = PLAIN,
                                 FIELDS({.name = "gap", .kind = INSTAR_F64}));
    instar_object ann = fixture_object(fixture, "ann");
    instar_object bob = fixture_object(fixture, "bob");
    instar_component to_self = link_to(fixture, ann, follows, ann);
    instar_component to_bob = link_to(fixture, ann, follows, bob);
    instar_uuid id = instar_component_id(engine, to_bob);
    assert_false(instar_uuid_equal(id, instar_component_id(engine, to_self)));
    fixture_set(fixture, to_bob, "gap", instar_value_number(2.5));
    instar_snapshot *with_two = instar_snapshot_take(engine);

    assert_refused(fixture, REGISTER(fixture, .name = "follows"), INSTAR_ERROR_REFUSED,
                   "would lose their targets");
    assert_refused(fixture, REGISTER(fixture, .name = "follows", .flags = EXCLUSIVE),
                   INSTAR_ERROR_REFUSED, "remove the extra ones (1)");
    assert_true(instar_component_remove(engine, to_self));
    DEFINE(fixture, .name = "trails", .was = "follows", .flags = EXCLUSIVE | CASCADE,
           FIELDS({.name = "new", .kind = INSTAR_I8}, {.name = "gap", .kind = INSTAR_F64}));
    assert_same(instar_component_from_id(engine, id), to_bob);
    assert_true(fixture_get(fixture, to_bob, "gap").as.number == 2.5);
    assert_refused(fixture, instar_snapshot_restore(engine, with_two), INSTAR_ERROR_REFUSED,
                   "trails has changed since");
    assert_true(instar_object_destroy(engine, bob));
    assert_false(instar_object_is_alive(engine, ann));
}

static void type_without_instances_can_become_a_relationship_and_back(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = DEFINE(fixture, .name = "type");
    instar_object ann = fixture_object(fixture, "ann");
    instar_component plain = instar_component_add(engine, ann, type);
    assert_refused(fixture, REGISTER(fixture, .name = "type", .flags = PLAIN), INSTAR_ERROR_REFUSED,
                   "have no target");
    assert_true(instar_component_remove(engine, plain));
    instar_snapshot *empty = instar_snapshot_take(engine);
    DEFINE(fixture, .name = "type", .flags = PLAIN);
    assert_true(instar_snapshot_restore(engine, empty));
    assert_true(instar_component_remove(engine, link_to(fixture, ann, type, ann)));
    DEFINE(fixture, .name = "type");
    assert_true(instar_component_add(engine, ann, type).id);
}

static void checksum_and_snapshot_hold_the_targets(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type aims = DEFINE(fixture, .name = "aims", .flags = EXCLUSIVE);
    instar_object ann = fixture_object(fixture, "ann");
    instar_object bob = fixture_object(fixture, "bob");
    instar_component edge = link_to(fixture, ann, aims, bob);
    uint64_t checksum = instar_engine_checksum(engine);
    instar_snapshot *snapshot = instar_snapshot_take(engine);
    link_to(fixture, ann, aims, ann);
    assert_int_not_equal(instar_engine_checksum(engine), checksum);
    assert_true(instar_snapshot_restore(engine, snapshot));
    assert_int_equal(instar_engine_checksum(engine), checksum);
    assert_same(instar_edge_first_to(engine, bob, aims), edge);
    assert_false(instar_edge_first_to(engine, ann, aims).id);
}

static void replacing_and_cascading_are_all_or_nothing_without_memory(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type owned = DEFINE(fixture, .name = "owned", .flags = EXCLUSIVE | CASCADE);
    instar_object root = fixture_object(fixture, NULL);
    size_t failures = 0;
    for (int step = 0; step <= 200; step++) {
        instar_object object = fixture_object(fixture, NULL);
        for (int round = 0; round < 2; round++) {
            uint64_t checksum = instar_engine_checksum(engine);
            for (size_t nth = 1;; nth++, failures++) {
                counting_allocator_fail_nth(&fixture->memory, nth);
                bool is_done = step == 200 && round == 1
                                   ? instar_object_destroy(engine, root)
                                   : instar_edge_add(engine, object, owned, root).id != 0;
                assert_int_not_equal(counting_allocator_recover(&fixture->memory), is_done);
                if (is_done) {
                    break;
                }
                assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_OUT_OF_MEMORY);
                assert_int_equal(instar_engine_checksum(engine), checksum);
            }
        }
    }
    assert_true(failures > 20);
    assert_int_equal(instar_object_count(engine), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(object_has_one_edge_for_each_target_listed_oldest_first),
        ENGINE_TEST(edge_needs_a_live_target_and_a_relationship),
        ENGINE_TEST(exclusive_edge_replaces_the_one_before),
        ENGINE_TEST(edges_go_with_their_target_and_can_still_read_it),
        ENGINE_TEST(cascade_goes_round_a_cycle_once_and_all_can_be_read),
        ENGINE_TEST(cascade_down_a_long_chain_takes_no_stack),
        ENGINE_TEST(edge_brings_and_keeps_what_it_requires),
        ENGINE_TEST(schemas_that_make_no_sense_are_refused),
        ENGINE_TEST(migration_keeps_edges_with_their_ids_and_refuses_to_lose_any),
        ENGINE_TEST(type_without_instances_can_become_a_relationship_and_back),
        ENGINE_TEST(checksum_and_snapshot_hold_the_targets),
        ENGINE_TEST(replacing_and_cascading_are_all_or_nothing_without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
