/* Tables that scripts change in place, as C code sees them. */
#include "script/script_fixture.h"

static const char HOLDER[] =
    "local Holder = Component.define('game.holder', { bag = Field.table({ gold = 0 }) })\n";

static double gold_in(instar_engine *engine, instar_value bag) {
    instar_value gold;
    assert_true(instar_table_get(engine, bag, instar_value_string("gold"), &gold));
    return gold.as.number;
}

static instar_value bag_with(instar_engine *engine, double gold) {
    instar_table_entry entry = {instar_value_string("gold"), instar_value_number(gold)};
    instar_value bag;
    assert_true(instar_table_make(engine, &entry, 1, &bag));
    return bag;
}

typedef struct witness {
    engine_fixture *fixture;
    instar_component holder;
    instar_query query;
    double gold;
} witness;

static void get_gold(instar_engine *engine, instar_component component, void *user) {
    (void)component;
    witness *seen = user;
    seen->gold += gold_in(engine, fixture_get(seen->fixture, seen->holder, "bag"));
}

static void read_gold(instar_engine *engine, instar_component component, void *user) {
    (void)component;
    witness *seen = user;
    const instar_any *bag = instar_component_read(engine, seen->holder);
    seen->gold += gold_in(engine, instar_any_value(engine, *bag));
}

static void query_gold(instar_engine *engine, instar_component component, void *user) {
    (void)component;
    witness *seen = user;
    for (instar_loop loop = instar_query_begin(engine, seen->query); instar_loop_next(&loop);) {
        const instar_any *bag = loop.columns[0].data;
        seen->gold += gold_in(engine, instar_any_value(engine, *bag));
    }
}

static void reset_gold(instar_engine *engine, instar_component component, void *user) {
    (void)component;
    const witness *seen = user;
    fixture_set(seen->fixture, seen->holder, "bag", bag_with(engine, 0));
}

static void hooks_see_changes_in_place_and_the_script_sees_theirs(void **state) {
    engine_fixture *fixture = *state;
    witness seen = {.fixture = fixture};
    DEFINE(fixture, .name = "get", .on_add = get_gold, .user = &seen);
    DEFINE(fixture, .name = "read", .on_add = read_gold, .user = &seen);
    DEFINE(fixture, .name = "query", .on_add = query_gold, .user = &seen);
    DEFINE(fixture, .name = "reset", .on_add = reset_gold, .user = &seen);
    fixture_load_script(
        fixture, "holder",
        "local Holder = Component.define('game.holder', { bag = Field.table({ gold = 0 }) })\n"
        "function Holder:Start()\n"
        "    local bag = self.bag\n"
        "    for hook, gold in { get = 1, read = 20, query = 300 } do\n"
        "        bag.gold = gold\n"
        "        self.gameObject:add(Component.find(hook))\n"
        "        assert(rawequal(bag, self.bag))\n"
        "    end\n"
        "    bag.gold = 4000\n"
        "    self.gameObject:add(Component.find('reset'))\n"
        "    bag.gold = 50000\n"
        "    self.bag.gold += 7\n"
        "end\n");
    instar_type holder = fixture_type(fixture, "game.holder");
    seen.holder = fixture_spawn(fixture, "hero", holder);
    seen.query =
        instar_query_create(fixture->engine, &(instar_query_desc){.terms = {{.type = holder}}});
    fixture_step(fixture, 1);
    assert_string_equal(fixture->log, "");
    assert_true(seen.gold == 321);
    assert_true(gold_in(fixture->engine, fixture_get(fixture, seen.holder, "bag")) == 7);
}

static void the_end_of_a_test_script_writes_back(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "holder", HOLDER);
    instar_component holder = fixture_spawn(fixture, "hero", fixture_type(fixture, "game.holder"));
    fixture_set(fixture, holder, "bag", bag_with(fixture->engine, 2));
    fixture_exec(fixture,
                 "GameObject.find('hero'):get(Component.find('game.holder')).bag.gold *= 4");
    assert_true(gold_in(fixture->engine, fixture_get(fixture, holder, "bag")) == 8);
}

static const char *refuse_large_bags(const instar_engine *engine, const void *data, void *user) {
    (void)user;
    instar_value bag = instar_any_value(engine, *(const instar_any *)data);
    return instar_table_count(bag) > 1 ? "the bag is full" : NULL;
}

static void a_write_back_passes_read_only_and_validate(void **state) {
    engine_fixture *fixture = *state;
    instar_value bag = bag_with(fixture->engine, 1);
    instar_type type = DEFINE(fixture, .name = "vault", .validate = refuse_large_bags,
                              FIELDS({.name = "bag", .kind = INSTAR_ANY, .default_value = bag},
                                     {.name = "safe",
                                      .kind = INSTAR_ANY,
                                      .default_value = bag,
                                      .flags = INSTAR_FIELD_READONLY}));
    instar_component vault = fixture_spawn(fixture, "bank", type);
    fixture_exec(fixture, "local vault = GameObject.find('bank'):get(Component.find('vault'))\n"
                          "vault.bag.silver, vault.safe.gold = 1, 2");
    assert_contains(fixture->log,
                    "vault.bag on \"bank\", which keeps its last good value: the bag is full");
    assert_contains(fixture->log, "the field is read-only");
    assert_ptr_equal(fixture_get(fixture, vault, "bag").as.any, bag.as.any);
    assert_ptr_equal(fixture_get(fixture, vault, "safe").as.any, bag.as.any);
    assert_int_equal(instar_script_failure_count(fixture->engine), 2);
}

static void references_outlast_their_scene_in_a_table_that_changes(void **state) {
    static const char change[] =
        "local bag = GameObject.find('hero'):get(Component.find('game.holder')).bag\n"
        "assert(bag.inner.friend == nil and bag.body == nil and next(bag.seen) == nil)\n"
        "bag.gold += 1";
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_load_script(fixture, "holder", HOLDER);
    fixture_spawn(fixture, "hero", fixture_type(fixture, "game.holder"));
    instar_scene town = instar_scene_create(engine, "town");
    instar_object_create(engine, town, "friend");
    fixture_exec(fixture, "local friend = GameObject.find('friend')\n"
                          "GameObject.find('hero'):get(Component.find('game.holder')).bag = {\n"
                          "    gold = 0, inner = { friend = friend }, body = "
                          "friend:get(Transform), seen = { [friend] = { 5 } },\n"
                          "}");
    char *town_text = instar_scene_save_text(engine, town, NULL);
    assert_true(instar_scene_destroy(engine, town));
    fixture_exec(fixture, change);

    /* With the hero's scene gone as well, only its file knows of the friend. */
    char *text = instar_scene_save_text(engine, fixture->scene, NULL);
    assert_true(instar_scene_destroy(engine, fixture->scene));
    assert_true(instar_scene_load_text(engine, instar_scene_create(engine, "main"), "main", text,
                                       strlen(text)));
    fixture_exec(fixture, change);

    town = instar_scene_create(engine, "town");
    assert_true(instar_scene_load_text(engine, town, "town", town_text, strlen(town_text)));
    fixture_exec(
        fixture,
        "local friend = GameObject.find('friend')\n"
        "local bag = GameObject.find('hero'):get(Component.find('game.holder')).bag\n"
        "assert(bag.gold == 2 and bag.inner.friend == friend and bag.seen[friend][1] == 5)\n"
        "assert(bag.body == friend:get(Transform))");
    instar_free(engine, text);
    instar_free(engine, town_text);
}

static void a_host_type_is_a_field_like_the_others(void **state) {
    engine_fixture *fixture = *state;
    assert_true(instar_value_type_register(
        fixture->engine, &(instar_value_type){.name = "Path", .kind = INSTAR_VEC2}));
    fixture_exec(
        fixture,
        "local route = Path.new({ 0, 0 }, { 4, 2 })\n"
        "local Walker = Component.define('walker', { route = Field.value('Path', route) })\n"
        "GameObject.spawn('walker', Walker)\n"
        "assert(Host.open(Host.save()))\n"
        "expectEqual(GameObject.find('walker'):get(Walker).route, route)");
}

/* Returns how often it was the write-back that failed. */
static size_t fail_each_allocation_of_a_frame(void **state) {
    static const char source[] =
        "local Holder = Component.define('game.holder', {\n"
        "    bag = Field.table({ gold = 0, inner = { gold = 0, fade = NumberSequence.new(1) } }),\n"
        "})\n"
        "function Holder:Update()\n"
        "    ValueType.bind(self.bag.inner.fade)\n"
        "    local bag, inner = self.bag, self.bag.inner\n"
        "    bag.gold, inner.gold = Time.tick, Time.tick\n"
        "end\n";
    size_t refusals = 0;
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        engine_fixture *fixture =
            fixture_create_scripted((instar_script_desc){.no_jit = !fixture_has_jit(*state)});
        instar_engine *engine = fixture->engine;
        fixture_load_script(fixture, "holder", source);
        instar_component holder =
            fixture_spawn(fixture, "hero", fixture_type(fixture, "game.holder"));
        fixture_clear_log(fixture);
        counting_allocator_fail_nth(&fixture->memory, nth);
        fixture_step(fixture, 1);
        has_failed = counting_allocator_recover(&fixture->memory);
        instar_value bag = fixture_get(fixture, holder, "bag");
        instar_value inner;
        assert_true(instar_table_get(engine, bag, instar_value_string("inner"), &inner));
        assert_true(gold_in(engine, bag) == gold_in(engine, inner));
        assert_true(gold_in(engine, bag) > 0 || strstr(fixture->log, "memory"));
        refusals += strstr(fixture->log, "cannot write back") != NULL;
        fixture_destroy(fixture);
    }
    return refusals;
}

/* What the compiler allocates differs from run to run, so one sweep may step over the write-back.
 */
static void without_memory_a_table_is_written_back_whole_or_not_at_all(void **state) {
    enum {
        MOST_SWEEPS = 20
    };
    size_t refusals = 0;
    for (int sweep = 0; sweep < MOST_SWEEPS && refusals == 0; sweep++) {
        refusals = fail_each_allocation_of_a_frame(state);
    }
    assert_true(refusals > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(hooks_see_changes_in_place_and_the_script_sees_theirs),
        SCRIPT_TEST(the_end_of_a_test_script_writes_back),
        SCRIPT_TEST(a_write_back_passes_read_only_and_validate),
        SCRIPT_TEST(references_outlast_their_scene_in_a_table_that_changes),
        SCRIPT_TEST(a_host_type_is_a_field_like_the_others),
        SCRIPT_TEST(without_memory_a_table_is_written_back_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
