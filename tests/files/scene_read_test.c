#include "base/text_buffer.h"
#include "files/scene_fixture.h"
#include "files/scene_format.h"

#define KINDS(fields) SCENE_OF("{'name': 'a', 'components': {'game.kinds': {\n" fields "}}}")
#define HEALTH(fields) SCENE_OF("{'components': {'game.health': {\n" fields "}}, 'name': 'a'}")

/* Also checks that the failure is logged once and changes nothing. */
static void assert_refused(scene_fixture *fixture, const char *text, const char *message) {
    fixture_load(fixture, fixture->scene, SCENE_OF("{'name': 'kept'}"));
    instar_object kept = instar_object_find(fixture->engine, "kept");
    fixture->errors_logged = 0;
    assert_false(fixture_try_load(fixture, fixture->scene, text));
    assert_contains(instar_last_error(fixture->engine), message);
    assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_FILE);
    assert_int_equal(fixture->errors_logged, 1);
    assert_true(instar_object_is_alive(fixture->engine, kept));
    assert_int_equal(instar_object_count(fixture->engine), 1);
}

static void keys_and_objects_come_in_any_order(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_load(fixture, fixture->scene,
                 "{'objects': ["
                 "{'components': {'game.kinds': {'object': '" ID_1 "', 'component': '" ID_3 "'}},"
                 " 'parent': '" ID_1 "', 'name': 'child', 'id': '" ID_2 "'},"
                 "{'active': false, 'name': 'top', 'id': '" ID_1 "', 'parent': null,"
                 " 'components': {'game.health': {'maximum': 70, '$id': '" ID_3 "'}}}"
                 "], 'version': 1, 'format': 'instar-scene'}");
    instar_object top = instar_object_find(engine, "top");
    instar_object child = instar_object_find(engine, "child");
    assert_int_equal(instar_object_parent(engine, child).id, top.id);
    assert_false(instar_object_is_active(engine, child));
    assert_true(instar_object_is_active_self(engine, child));
    assert_int_equal(scene_fixture_get(fixture, "child", fixture->kinds, "object").as.object.id,
                     top.id);
    assert_int_equal(
        scene_fixture_get(fixture, "child", fixture->kinds, "component").as.component.id,
        fixture_component(fixture, "top", fixture->health).id);
    assert_int_equal(scene_fixture_get(fixture, "top", fixture->health, "maximum").as.integer, 70);
}

static void omitted_fields_take_their_defaults(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene, HEALTH(""));
    assert_int_equal(scene_fixture_get(fixture, "a", fixture->health, "current").as.integer, 10);
}

static void a_file_as_people_type_it_reads_like_a_clean_one(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene,
                 SCENE_OF("{'id': '" ID_1 "', 'name': 'caf\xC3\xA9', 'components': {'game.kinds': "
                          "{'i8': 3, 'u16': 200, 'color': [1, 0, 0, 1]}}}"));
    char *clean = fixture_save(fixture, fixture->scene);
    fixture_load(fixture, fixture->scene,
                 "\xEF\xBB\xBF// level one\r\n{'format': 'instar-scene', 'version': 1.0,\r\n"
                 "'objects': [{'id': '5B1F0C1E-7A52-4C0E-9D57-0C6F2B1A9E01', 'name': 'caf\\u00e9',"
                 "'components': {'game.kinds': {'i8': 3.0, /* was 100 */ 'u16': 2e2, 'u8': -0,\r\n"
                 "'color': [1, 0, 0,],},},},],}\r\n");
    assert_saves_as(fixture, fixture->scene, clean);
    instar_free(fixture->engine, clean);
}

static void earlier_names_are_followed(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene,
                 SCENE_OF("{'name': 'a', 'components': {'game.life': {'hp': 7},"
                          "'game.kinds': {'enum': 'cross'}}}"));
    assert_int_equal(scene_fixture_get(fixture, "a", fixture->health, "current").as.integer, 7);
    assert_string_equal(scene_fixture_get(fixture, "a", fixture->kinds, "enum").as.text.data,
                        "angry");
}

static void a_wrong_value_names_its_place_object_field_and_cause(void **state) {
    assert_refused(*state, HEALTH("'current': 140"),
                   "a.json:3:12: \"a\" game.health.current: 140 is above the maximum, 100");
    assert_refused(*state, KINDS("'numbers': [1, 'x', 3]"),
                   "3:16: \"a\" game.kinds.numbers[1]: expected a whole number, but found the "
                   "string \"x\"");
    assert_refused(*state, KINDS("'numbers': [1, 2]"), "numbers: expected an array of length 3");
    assert_refused(*state, KINDS("'numbers': [1, 2, 3, 4]"), "but found one of 4");
    assert_refused(*state, KINDS("'i8': 1.5"), "i8: expected a whole number, but found 1.5");
    assert_refused(*state, KINDS("'i8': 128"), "128 is out of range for i8");
    assert_refused(*state, KINDS("'u64': -1"), "-1 is out of range for u64");
    assert_refused(*state, KINDS("'u64': 18446744073709551616"), "out of range for u64");
    assert_refused(*state, KINDS("'i64': -9223372036854775809"), "out of range for i64");
    assert_refused(*state, KINDS("'f32': 1e39"), "1e39 is out of range for f32");
    assert_refused(*state, KINDS("'f64': null"), "expected a number, but found null");
    assert_refused(*state, KINDS("'bool': 1"), "expected true or false");
    assert_refused(*state, KINDS("'vec3': [1, 2]"), "expected [x, y, z], but found 2 numbers");
    assert_refused(*state, KINDS("'vec2': {'x': 1}"), "expected [x, y], but found {...}");
    assert_refused(*state, KINDS("'quat': [0, 0, 0, 0]"), "game.kinds.quat: ");
    assert_refused(*state, KINDS("'enum': 'sad'"), "\"sad\" is not one of \"calm\", \"angry\"");
    assert_refused(*state, KINDS("'string': 'a\\u0000b'"), "game.kinds.string: ");
    assert_refused(*state, KINDS("'object': 'player'"), "object: expected an id such as");
    assert_refused(*state, SCENE_OF("{}, {'active': 0}"), "2:16: object 2 active: expected true");
    assert_refused(*state, SCENE_OF("{'name': 1, 'id': '" ID_1 "'}"), "object " ID_1 " name: ");
}

static void a_misspelt_name_gets_a_suggestion(void **state) {
    assert_refused(*state, HEALTH("'curent': 1"),
                   "3:1: \"a\": game.health has no field \"curent\"; did you mean \"current\"?");
    const scene_fixture *fixture = *state;
    instar_scene_set_file_options(fixture->engine, (instar_scene_file_options){.is_strict = true});
    assert_refused(*state, SCENE_OF("{'components': {'game.helth': {}}}"),
                   "did you mean \"game.health\"?");
    assert_refused(*state, SCENE_OF("{'parnet': null}"), "did you mean \"parent\"?");
    assert_refused(*state, SCENE_OF("{'children': []}"), "the keys here are id, name, parent");
}

static void duplicates_are_refused(void **state) {
    assert_refused(*state, KINDS("'i8': 1, 'i8': 1"), "3:10: \"a\" game.kinds: duplicate key");
    assert_refused(*state, HEALTH("'hp': 1, 'current': 1"), "\"current\", which was \"hp\"");
    assert_refused(*state, HEALTH("'$id': null, '$id': null"), "duplicate key \"$id\"");
    assert_refused(*state, SCENE_OF("{'name': 'a', 'name': 'a'}"), "duplicate key \"name\"");
    assert_refused(*state, SCENE_OF("], 'objects': ["), "duplicate key \"objects\"");
    assert_refused(*state, SCENE_OF("{'components': {'game.health': {},\n'game.health': {}}}"),
                   "a.json:3:1: object 1 game.health: ");
    assert_refused(*state, SCENE_OF("{'id': '" ID_1 "'},\n{'name': 'b', 'id': '" ID_1 "'}"),
                   "a.json:3:21: \"b\": ");
}

static void a_broken_hierarchy_or_rule_is_refused_at_its_place(void **state) {
    assert_refused(*state, SCENE_OF("{},\n{'name': 'b', 'parent': '" ID_2 "'}"),
                   "a.json:3:25: \"b\": ");
    assert_refused(*state,
                   SCENE_OF("{'id': '" ID_1 "', 'parent': '" ID_2 "'},"
                            "{'id': '" ID_2 "', 'parent': '" ID_1 "'}"),
                   "cycle");
    assert_refused(*state, HEALTH("'current': 60"), "2:17: \"a\" game.health: too much health");
}

static void other_formats_and_versions_are_named(void **state) {
    assert_refused(*state, "[]", "a.json:1:1: expected a scene");
    assert_refused(*state, "{'name': 'package'}", "this is no scene");
    assert_refused(*state, "{'format': 'instar-scene'}", "lacks \"version\": 1");
    assert_refused(*state, "{'format': 'tiled'}", "expected the format \"instar-scene\"");
    assert_refused(*state, "{'new': 1, 'format': 'instar-scene', 'version': 2}",
                   "1:49: version 2 of the format is newer");
    assert_refused(
        *state,
        "{'format': 'instar-scene', 'version': 1, 'schemas': {'game.life': {'version': 3}},"
        "'objects': [{'components': {'game.life': {}}}]}",
        "1:79: game.health: the file has version 3 of this schema, which is newer");
    assert_refused(*state, HEALTH("<<<<<<< HEAD\n"), "a.json:3:1: this is a merge-conflict marker");
    assert_refused(*state, SCENE_OF("") "}", "expected the end of the text");
}

static void a_text_that_is_cut_short_never_loads(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene, KINDS(""));
    char *text = fixture_save(fixture, fixture->scene);
    for (size_t length = 0; length < strlen(text) - 1; length++) {
        assert_false(instar_scene_load_text(fixture->engine, fixture->scene, "a", text, length));
    }
    assert_saves_as(fixture, fixture->scene, text);
    instar_free(fixture->engine, text);
}

static void wrong_arguments_are_refused(void **state) {
    scene_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    assert_false(instar_scene_load_text(NULL, fixture->scene, "a", "", 0));
    assert_null(instar_scene_save_text(NULL, fixture->scene, NULL));
    assert_false(instar_scene_load_text(engine, fixture->scene, NULL, NULL, 1));
    assert_false(instar_scene_load_file(engine, fixture->scene, NULL));
    assert_false(instar_scene_save_file(engine, fixture->scene, NULL));
    assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_ARGUMENT);
    assert_null(instar_scene_save_text(engine, (instar_scene){0}, NULL));
    assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_HANDLE);
    assert_false(instar_scene_load_text(engine, fixture->scene, "a", "", SCENE_MAX_BYTES + 1));
    assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_LIMIT);
}

static void a_deep_hierarchy_loads_and_saves_without_recursion(void **state) {
    enum {
        DEPTH = 100000
    };
    scene_fixture *fixture = *state;
    text_buffer text = {.allocator = &(instar_allocator){0}};
    text_append(&text, "{'format': 'instar-scene', 'version': 1, 'objects': [");
    for (int i = DEPTH; i > 1; i--) {
        text_append_format(&text, "{'id': '%08x%s', 'parent': '%08x%s'},", i, &ID_1[8], i - 1,
                           &ID_1[8]);
    }
    text_append_format(&text, "{'id': '00000001%s'}]}", &ID_1[8]);
    fixture_load(fixture, fixture->scene, text.data);
    char *saved = fixture_save(fixture, fixture->scene);
    fixture_load(fixture, fixture->scene, saved);
    size_t depth = 0;
    for (instar_object object = instar_scene_first_root(fixture->engine, fixture->scene);
         object.id != 0; object = instar_object_first_child(fixture->engine, object)) {
        depth++;
    }
    assert_int_equal(depth, DEPTH);
    instar_free(fixture->engine, saved);
    text_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(keys_and_objects_come_in_any_order),
        scene_test(omitted_fields_take_their_defaults),
        scene_test(a_file_as_people_type_it_reads_like_a_clean_one),
        scene_test(earlier_names_are_followed),
        scene_test(a_wrong_value_names_its_place_object_field_and_cause),
        scene_test(a_misspelt_name_gets_a_suggestion),
        scene_test(duplicates_are_refused),
        scene_test(a_broken_hierarchy_or_rule_is_refused_at_its_place),
        scene_test(other_formats_and_versions_are_named),
        scene_test(a_text_that_is_cut_short_never_loads),
        scene_test(wrong_arguments_are_refused),
        scene_test(a_deep_hierarchy_loads_and_saves_without_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
