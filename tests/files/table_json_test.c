/* Tables and sequences in scene files. */
#include "files/scene_fixture.h"

#include "base/array.h"

#define HOLDER(fields) SCENE_OF("{'name': 'box', 'components': {'game.holder': {" fields "}}}")
#define RAMP "[{'time': 0, 'value': 1}, {'time': 1, 'value': 2, 'envelope': 0.5}]"

static instar_type define_holder(scene_fixture *fixture) {
    const instar_field_desc fields[] = {
        {.name = "bag", .kind = INSTAR_ANY},
        {.name = "size", .kind = INSTAR_VALUE, .value_type = INSTAR_NUMBER_SEQUENCE},
    };
    return instar_engine_register_component_schema(
        fixture->engine, &(instar_schema_desc){.name = "game.holder",
                                               .fields = fields,
                                               .field_count = COUNT_OF(fields)});
}

/* Loads the scene, and gives what it saves as without any white space. */
static const char *load_and_squeeze(scene_fixture *fixture, const char *scene, char *squeezed,
                                    size_t size) {
    fixture_load(fixture, fixture->scene, scene);
    char *text = fixture_save(fixture, fixture->scene);
    size_t length = 0;
    for (const char *next = text; *next && length + 1 < size; next++) {
        if (*next != ' ' && *next != '\n') {
            squeezed[length++] = (char)(*next == '"' ? '\'' : *next);
        }
    }
    squeezed[length] = '\0';
    instar_free(fixture->engine, text);
    return squeezed;
}

static void typed_values_save_in_their_one_form(void **state) {
    static const char *const cases[][2] = {
        {HOLDER(""), "'bag':null"},
        {HOLDER("'bag': 3.0"), "'bag':3,"},
        {HOLDER("'bag': []"), "'bag':{},"},
        {HOLDER("'bag': {'b': [[1], {}], 'a': true, 'c': null,}"), "{'a':true,'b':[[1],{}]}"},
        {HOLDER("'bag': [1, null, 3]"), "{'$entries':[[1,1],[3,3]]}"},
        {HOLDER("'bag': {'$entries': [[2, 'b'], [1, 'a']]}"), "'bag':['a','b']"},
        {HOLDER("'bag': {'$entries': [[true, 1], ['1', 2], [1, 3]]}"), "[[1,3],['1',2],[true,1]]"},
        {HOLDER("'bag': {'$entries': [['$vec3', [1, 2, 3]]]}"), "{'$$vec3':[1,2,3]}"},
        {HOLDER("'bag': {'$color': [1, 0.1, 0]}"), "{'$color':[1,0.1,0,1]}"},
        {HOLDER("'bag': {'$object': '" ID_3 "'}"), "{'$object':'" ID_3 "'}"},
        {HOLDER("'bag': [{'$component': null}]"), "'bag':{},"},
        {HOLDER("'size': {'keypoints': " RAMP "}"), "{'time':1,'value':2,'envelope':0.5}]}"},
        {HOLDER("'bag': {'$sequence': {'keypoints': " RAMP ", 'kind': 'NumberSequence'}}"),
         "{'$sequence':{'kind':'NumberSequence','keypoints':[{'time':0,'value':1,"},
    };
    define_holder(*state);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char saved[4096];
        assert_contains(load_and_squeeze(*state, cases[i][0], saved, sizeof saved), cases[i][1]);
    }
}

static void a_mistake_is_named_with_its_place(void **state) {
    static const char *const cases[][2] = {
        {HOLDER("'bag': {'a': [1e999]}"), ":2:62: \"box\" game.holder.bag: 1e999 is out of range"},
        {HOLDER("'bag': {'a': {'b': 1, 'b': 2}}"), "at bag.a.b: duplicate key"},
        {HOLDER("'bag': {'$vec': [1, 2, 3]}"), "did you mean \"$vec3\""},
        {HOLDER("'bag': {'$price': 3}"), "write a key of your own as \"$$price\""},
        {HOLDER("'bag': {'a': 1, '$vec3': [1, 2, 3]}"), "is no marker on its own"},
        {HOLDER("'bag': {'$vec3': [1, 2, 3], 'a': 1}"), "stands on its own"},
        {HOLDER("'bag': {'$vec3': [1, 2]}"), "expected [x, y, z]"},
        {HOLDER("'bag': {'$entries': [[1]]}"), "expected an entry, [key, value]"},
        {HOLDER("'bag': {'$entries': [[1, 2, 3]]}"), "expected an entry, [key, value]"},
        {HOLDER("'bag': {'$entries': [[[], 1]]}"), "cannot be a key"},
        {HOLDER("'bag': {'$entries': [[null, 1]]}"), "nil cannot be a key"},
        {HOLDER("'bag': {'kind': 'NumberSequence', '__h': 3}"), "reserved for a sequence's handle"},
        {HOLDER("'bag': {'$sequence': {'keypoints': " RAMP "}}"), "needs a \"kind\""},
        {HOLDER("'bag': [{'kind': 'NumberSequence', 'keypoints': " RAMP "}]"),
         "at bag[1]: this is a sequence, not a table; in a file put it in {\"$sequence\""},
        {HOLDER("'size': {'kind': 'ColorSequence'}"), "expected a NumberSequence"},
        {HOLDER("'size': {'keypoints': []}"), "at least two keypoints"},
        {HOLDER("'size': {'keypoints': [{'time': 0}]}"), "needs a \"time\" and a \"value\""},
        {HOLDER("'size': {'keypoints': [{'time': 0, 'value': [1, 2]}]}"), "is a number"},
        {HOLDER("'size': 3"), "expected {\"kind\""},
    };
    scene_fixture *fixture = *state;
    define_holder(fixture);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(fixture_try_load(fixture, fixture->scene, cases[i][0]));
        assert_contains(instar_last_error(fixture->engine), cases[i][1]);
    }
}

static void the_deepest_table_loads_as_it_was_saved(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type holder = define_holder(fixture);
    instar_value bag = instar_value_sequence(
        instar_sequence_or_default(engine, INSTAR_COLOR_SEQUENCE, (instar_sequence){0}));
    for (int depth = 0; depth < INSTAR_MAX_TABLE_DEPTH; depth++) {
        assert_true(instar_table_make(engine, &(instar_table_entry){instar_value_bool(true), bag},
                                      1, &bag));
    }
    fixture_load(fixture, fixture->scene, HOLDER(""));
    assert_true(
        instar_component_set(engine, fixture_component(fixture, "box", holder), "bag", bag));
    char *text = fixture_save(fixture, fixture->scene);
    fixture_load(fixture, fixture->scene, text);
    assert_ptr_equal(scene_fixture_get(fixture, "box", holder, "bag").as.any, bag.as.any);
    instar_free(engine, text);
}

static void a_load_or_save_without_memory_fails_whole(void **state) {
    static const char scene[] =
        HOLDER("'size': {'keypoints': " RAMP "}, 'bag': {'z': {'$object': '" ID_3 "'}, '$$': [1], "
               "'a': {'$sequence': {'kind': 'NumberSequence', 'keypoints': " RAMP "}}}");
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    define_holder(fixture);
    uint64_t empty = instar_engine_checksum(engine);
    for (size_t nth = 1; instar_object_count(engine) == 0; nth++) {
        assert_int_equal(instar_engine_checksum(engine), empty);
        counting_allocator_fail_nth(&fixture->counter, nth);
        bool is_loaded = fixture_try_load(fixture, fixture->scene, scene);
        assert_true(counting_allocator_recover(&fixture->counter) || is_loaded);
    }
    char *whole = fixture_save(fixture, fixture->scene);
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        counting_allocator_fail_nth(&fixture->counter, nth);
        char *text = instar_scene_save_text(engine, fixture->scene, NULL);
        has_failed = counting_allocator_recover(&fixture->counter);
        assert_true(text ? strcmp(text, whole) == 0 : has_failed);
        instar_free(engine, text);
    }
    instar_free(engine, whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(typed_values_save_in_their_one_form),
        scene_test(a_mistake_is_named_with_its_place),
        scene_test(the_deepest_table_loads_as_it_was_saved),
        scene_test(a_load_or_save_without_memory_fails_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
