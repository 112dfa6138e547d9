/* The definitions for editors, beside what scripts can really reach. */
#include "base/platform.h"
#include "script/script_fixture.h"

enum {
    LARGEST_SOURCE = 1 << 20,
    MOST_FAILURES_TRIED = 40,
};

static void append_file(text_buffer *text, const char *path) {
    text_buffer content = {.allocator = text->allocator};
    assert_true(platform_read_file(path, LARGEST_SOURCE, &content, NULL));
    text_append(text, text_buffer_text(&content));
    text_buffer_free(&content);
}

static void append_tree(text_buffer *text, const char *path) {
    folder_listing names;
    if (!platform_list_folder(text->allocator, path, &names, NULL)) {
        append_file(text, path);
        return;
    }
    for (size_t i = 0; i < names.count; i++) {
        char inner[PLATFORM_PATH_SIZE];
        (void)snprintf(inner, sizeof inner, "%s/%s", path, names.items[i]);
        append_tree(text, inner);
    }
    folder_listing_free(text->allocator, &names);
}

static char *generate(engine_fixture *fixture, instar_definitions_format format) {
    char *text = instar_definitions_text(fixture->engine, format);
    if (!text) {
        fail_msg("%s", instar_last_error(fixture->engine));
    }
    return text;
}

static const char *do_nothing(instar_engine *engine, const instar_value *arguments,
                              instar_value *results, void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return NULL;
}

static void register_functions(engine_fixture *fixture) {
    const instar_field_desc values[] = {
        {.name = "hit", .kind = INSTAR_OBJECT},
        {.name = "end", .kind = INSTAR_VEC3, .default_value = instar_value_vec3(0, 0, 1)},
    };
    instar_function_desc desc = {.name = "beep", .call = do_nothing};
    assert_true(instar_function_register(fixture->engine, &desc));
    desc = (instar_function_desc){.name = "Physics.cast",
                                  .description = "Casts\na ray.",
                                  .arguments = values,
                                  .argument_count = 2,
                                  .results = values,
                                  .result_count = 1,
                                  .call = do_nothing};
    assert_true(instar_function_register(fixture->engine, &desc));
}

static void all_that_scripts_reach_is_declared_and_the_reverse(void **state) {
    engine_fixture *fixture = *state;
    register_functions(fixture);
    fixture_load_script(fixture, "samples.luau",
                        "local Plain = Component.define('plain', { speed = 1 })\n"
                        "function Plain:jump() end\n"
                        "Component.define('edge', { weight = 1 }, { relationship = true })");
    text_buffer inputs = {.allocator = &(instar_allocator){0}};
    text_append(&inputs, "return { words = [=====[");
    append_tree(&inputs, SOURCE_ROOT "/src/script");
    append_tree(&inputs, SOURCE_ROOT "/src/builtin");
    for (int is_luau = 0; is_luau <= 1; is_luau++) {
        char *text = generate(fixture, is_luau ? INSTAR_DEFINITIONS_LUAU : INSTAR_DEFINITIONS_LUA);
        text_append_format(&inputs, "]=====], %s = [=====[%s", is_luau ? "luau" : "lua", text);
        instar_free(fixture->engine, text);
    }
    text_append(&inputs, "]=====] }");
    fixture_load_script(fixture, "inputs.luau", inputs.data);
    text_buffer_clear(&inputs);
    append_file(&inputs, SOURCE_ROOT "/tests/script/declarations.luau");
    bool has_passed =
        instar_script_exec(fixture->engine, "declarations.luau", inputs.data, inputs.length);
    text_buffer_free(&inputs);
    if (!has_passed) {
        print_error("%s\n", instar_last_error(fixture->engine));
        fail();
    }
}

static void assert_declares(engine_fixture *fixture, instar_definitions_format format,
                            const char *const *parts, const char *absent) {
    char *text = generate(fixture, format);
    for (const char *const *part = parts; *part; part++) {
        if (!strstr(text, *part)) {
            fail_msg("format %d lacks %s", format, *part);
        }
    }
    assert_null(strstr(text, absent));
    instar_free(fixture->engine, text);
}

#define PARTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void components_are_declared_with_their_fields_and_descriptions(void **state) {
    engine_fixture *fixture = *state;
    DEFINE(fixture, .name = "concealed", .flags = INSTAR_SCHEMA_INTERNAL);
    DEFINE(fixture, .name = "host.body", FIELDS({.name = "mass", .kind = INSTAR_F32, .count = 2}));
    fixture_load_script(fixture, "mover.luau",
                        "Component.define('game.mover', {\n"
                        "    hp = Field.i32(1, { min = 0, max = 9, description = 'Life left.' }),\n"
                        "    mood = Field.enum({ 'calm', 'angry' }), target = GameObject,\n"
                        "    tint = Field.colorSequence(), bag = Field.table({}),\n"
                        "    place = Field.component(Transform),\n"
                        "}, { description = 'Walks.' })");
    assert_declares(fixture, INSTAR_DEFINITIONS_LUAU,
                    PARTS("Walks.\nexport type GameMover = {\n",
                          "    --- (i32, at least 0, at most 9) Life left.\n    hp: number,",
                          "mood: \"calm\" | \"angry\",", "target: GameObject?,", "bag: any,",
                          "tint: ColorSequence,", "place: Transform?,", "mass: { number },",
                          "(name: \"game.mover\") -> Class<GameMover>"),
                    "concealed");
    assert_declares(fixture, INSTAR_DEFINITIONS_LUA,
                    PARTS("Walks.\n---@class GameMover\n",
                          "---@field hp number # (i32, at least 0, at most 9) Life left.",
                          "@field mood \"calm\"|\"angry\"", "@field mass number[]",
                          "@overload fun(name: \"host.body\"): HostBody"),
                    "concealed");
    assert_declares(fixture, INSTAR_DEFINITIONS_LUAU_DOCUMENTATION,
                    PARTS("\"@instar/globaltype/GameMover.hp\": { \"documentation\": \"(i32,",
                          "\"@instar/global/World.query\"", "\"@instar/global/Transform\""),
                    "concealed");
}

static void host_functions_are_declared_with_their_arguments(void **state) {
    engine_fixture *fixture = *state;
    register_functions(fixture);
    assert_declares(fixture, INSTAR_DEFINITIONS_LUAU,
                    PARTS("declare beep: () -> ()",
                          "Casts a ray.\n"
                          "    cast: (hit: GameObject?, end_: vector?) -> (GameObject?),"),
                    "\na ray");
    assert_declares(fixture, INSTAR_DEFINITIONS_LUA,
                    PARTS("function beep() end", "---@param end_? vector\n---@return GameObject?\n"
                                                 "function Physics.cast(hit, end_) end"),
                    "\na ray");
}

static void users_text_stays_text(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(
        fixture, "odd.luau",
        "local text = 'a\\nsmuggled()\\r\\n\"\\\\ ]]'\n"
        "local Odd = Component.define('odd\" %s \\\\', {\n"
        "    ['end'] = Field.f64(0, { description = text }), private = 1,\n"
        "    quoted = Field.enum({ 'a\"b' }), plain = Field.enum({ 'a | (b', 'c}?' }),\n"
        "}, { description = text })\n"
        "Odd[text], Odd[1] = print, print\n"
        "for _, name in { 'game.object', 'game_object', '3d', 't', 'é' } do\n"
        "    Component.define(name, {})\n"
        "end");
    assert_declares(fixture, INSTAR_DEFINITIONS_LUAU,
                    PARTS("[\"end\"]: number", "quoted: string", "plain: \"a | (b\" | \"c}?\"",
                          "type GameObject_2 =", "type GameObject_3 =", "type Component3d =",
                          "type ComponentT =", "type Component_2 ="),
                    "\nsmuggled");
    assert_declares(fixture, INSTAR_DEFINITIONS_LUA,
                    PARTS("@field public private number", "@field plain \"a | (b\"|\"c}?\""),
                    "\nsmuggled");
    assert_declares(fixture, INSTAR_DEFINITIONS_LUAU_DOCUMENTATION,
                    PARTS("a smuggled() \\\"\\\\ ]]\" }"), "\nsmuggled");
}

static void unknown_format_and_lack_of_memory_are_refused(void **state) {
    engine_fixture *fixture = *state;
    assert_refused(fixture, instar_definitions_text(fixture->engine, INSTAR_DEFINITIONS_LUA + 1),
                   INSTAR_ERROR_ARGUMENT, "no format");
    char *expected = generate(fixture, INSTAR_DEFINITIONS_LUA);
    for (size_t nth = 1; nth < 10000; nth += 10000 / MOST_FAILURES_TRIED) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        char *text = instar_definitions_text(fixture->engine, INSTAR_DEFINITIONS_LUA);
        counting_allocator_recover(&fixture->memory);
        assert_contains(text ? text : instar_last_error(fixture->engine),
                        text ? expected : "memory");
        instar_free(fixture->engine, text);
    }
    instar_free(fixture->engine, expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(all_that_scripts_reach_is_declared_and_the_reverse),
        ENGINE_TEST(components_are_declared_with_their_fields_and_descriptions),
        ENGINE_TEST(host_functions_are_declared_with_their_arguments),
        ENGINE_TEST(users_text_stays_text),
        ENGINE_TEST(unknown_format_and_lack_of_memory_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
