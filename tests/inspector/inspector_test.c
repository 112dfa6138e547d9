/* The inspector without a browser: its public calls, its guard, and what it gives each panel. */
#include "support/engine_fixture.h"

#include "inspector/service.h"
#include "tools/tools.h"

#include <instar/history.h>
#include <instar/inspector.h>

#include <stdio.h>

static const instar_allocator allocator = {0};
static const window near_origin = {-10, 10, -10, 10};

static instar_object add_shape(engine_fixture *fixture, const char *name, float x) {
    instar_engine *engine = fixture->engine;
    instar_type shape = instar_engine_component_type(engine, INSTAR_SHAPE);
    instar_object object = instar_component_object(engine, fixture_spawn(fixture, name, shape));
    assert_true(instar_transform_set_world_position(engine, object, (instar_vec3){x, 0, 0}));
    return object;
}

static void a_poll_says_whether_the_frame_runs(void **state) {
    engine_fixture *fixture = *state;
    instar_inspector *inspector = instar_inspector_start(fixture->engine, NULL);
    instar_tools *tools = instar_inspector_tools(inspector);
    assert_contains(instar_inspector_link(inspector), "http://127.0.0.1:");
    assert_true(instar_inspector_poll(inspector));
    assert_true(instar_tools_call(tools, "play_pause", NULL, NULL));
    assert_false(instar_inspector_poll(inspector));
    assert_true(instar_tools_call(tools, "play_start", NULL, NULL));
    assert_true(instar_inspector_poll(inspector));
    instar_inspector_stop(inspector);

    inspector =
        instar_inspector_start(fixture->engine, &(instar_inspector_desc){.read_only = true});
    assert_false(instar_tools_call(instar_inspector_tools(inspector), "object_create", NULL, NULL));
    assert_true(instar_tools_call(instar_inspector_tools(inspector), "input_send", NULL, NULL));
    instar_inspector_stop(inspector);
}

static void wrong_arguments_are_survived(void **state) {
    engine_fixture *fixture = *state;
    assert_null(instar_inspector_start(NULL, NULL));
    assert_true(instar_inspector_poll(NULL));
    assert_string_equal(instar_inspector_link(NULL), "");
    assert_null(instar_inspector_tools(NULL));
    instar_inspector_stop(NULL);

    instar_engine *other = instar_engine_create(NULL);
    instar_inspector_desc desc = {.editor = instar_editor_create(other, NULL)};
    assert_refused(fixture, instar_inspector_start(fixture->engine, &desc), INSTAR_ERROR_ARGUMENT,
                   "another engine's");
    instar_editor_destroy(desc.editor);
    instar_engine_destroy(other);
}

static void starting_survives_each_failed_allocation(void **state) {
    engine_fixture *fixture = *state;
    bool has_failed = true;
    for (size_t nth = 1; has_failed; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        instar_inspector *inspector = instar_inspector_start(fixture->engine, NULL);
        has_failed = counting_allocator_recover(&fixture->memory);
        if (!inspector) {
            assert_true(has_failed);
            assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
        }
        instar_inspector_stop(inspector);
    }
}

#define TOKEN "0123456789abcdef0123456789abcdef"

static void only_this_server_and_its_token_pass_the_guard(void **state) {
    (void)state;
    static const struct {
        const char *host, *origin, *proof;
        unsigned status;
    } cases[] = {
        {"127.0.0.1:4000", "http://127.0.0.1:4000", "Bearer " TOKEN, HTTP_OK},
        {"LocalHost:4000", "http://localhost:4000", "bearer  " TOKEN, HTTP_OK},
        {"localhost", "http://localhost:4000", "Bearer " TOKEN, HTTP_FORBIDDEN},
        {"localhost:40000", "http://localhost:4000", "Bearer " TOKEN, HTTP_FORBIDDEN},
        {"localhost.example:4000", "http://localhost:4000", "Bearer " TOKEN, HTTP_FORBIDDEN},
        {"localhost:4000", "http://localhost:4001", "Bearer " TOKEN, HTTP_FORBIDDEN},
        {"localhost:4000", "null", "Bearer " TOKEN, HTTP_FORBIDDEN},
        {"localhost:4000", "http://localhost:4000", "Bearer ", HTTP_UNAUTHORIZED},
        {"localhost:4000", "http://localhost:4000", "Bearer " TOKEN "0", HTTP_UNAUTHORIZED},
        {"localhost:4000", "http://localhost:4000", TOKEN, HTTP_UNAUTHORIZED},
    };
    const http_site site = {
        .routes = &(http_route){.path = "/mcp"}, .route_count = 1, .token = TOKEN, .port = 4000};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const http_header headers[] = {{"host", cases[i].host},
                                       {"ORIGIN", cases[i].origin},
                                       {"Authorization", cases[i].proof}};
        http_request request = {"POST", "/mcp", headers, COUNT_OF(headers), {"", 0}};
        http_response response = {.status = HTTP_OK, .body.allocator = &allocator};
        assert_int_equal(http_site_admit(&site, &request, &response) != NULL,
                         cases[i].status == HTTP_OK);
        assert_int_equal(response.status, cases[i].status);
        text_buffer_free(&response.body);
    }
}

static void figures_are_the_active_shapes_in_sight_where_the_world_has_them(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object far = add_shape(fixture, "far", 100);
    instar_object child = add_shape(fixture, "child", -97);
    instar_object hidden = add_shape(fixture, "hidden", 0);
    assert_true(instar_object_set_parent(engine, child, far));
    assert_true(instar_object_set_parent(engine, add_shape(fixture, "in hidden", 0), hidden));
    assert_true(instar_object_set_active(engine, hidden, false));
    instar_object edge = add_shape(fixture, "edge", 10.25F);

    figure_list list = {0};
    assert_true(figures_search(&list, engine, &near_origin, false));
    assert_int_equal(list.found.count, 2);
    assert_true(list.found.items[0].x == 3 && list.found.items[1].x == 10.25F);

    assert_true(instar_transform_set_world_position(engine, far, (instar_vec3){101, 0, 0}));
    assert_true(instar_object_destroy(engine, edge));
    figures_follow(&list, engine);
    assert_int_equal(list.found.count, 1);
    assert_true(list.found.items[0].x == 4);
    figures_free(&engine->allocator, &list);
}

static void a_crowd_gives_an_even_sample(void **state) {
    enum {
        CROWD = 3 * MAX_FIGURES
    };
    engine_fixture *fixture = *state;
    for (int i = 0; i < CROWD; i++) {
        add_shape(fixture, NULL, i < CROWD / 2 ? -1 : 1);
    }
    figure_list list = {0};
    assert_true(figures_search(&list, fixture->engine, &near_origin, false));
    assert_int_equal(list.in_sight, CROWD);
    assert_in_range(list.found.count, MAX_FIGURES / 2, MAX_FIGURES);
    size_t on_the_left = 0;
    for (size_t i = 0; i < list.found.count; i++) {
        on_the_left += list.found.items[i].x < 0;
    }
    assert_in_range(on_the_left * 100 / list.found.count, 45, 55);
    figures_free(&fixture->engine->allocator, &list);
}

/* The names of the rows, with a space after each. */
static void assert_rows(const service *serving, const char *arguments, const char *expected) {
    text_buffer answer = {.allocator = &allocator};
    text_buffer names = {.allocator = &allocator};
    json_tree tree = {0};
    json_problem problem;
    assert_int_equal(
        tools_call(serving->tools, "page_rows", instar_value_string(arguments).as.text, &answer),
        TOOL_DONE);
    const json_node *result =
        json_tree_parse(&tree, &allocator, (instar_text){answer.data, answer.length}, &problem);
    for (const json_node *row = json_first(json_member(result, "rows")); row;
         row = json_following(row)) {
        text_append_format(&names, "%s ", json_member(row, "name")->text);
    }
    assert_string_equal(text_buffer_text(&names), expected);
    json_tree_free(&tree);
    text_buffer_free(&answer);
    text_buffer_free(&names);
}

static void rows_are_a_window_on_what_is_open(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object ship = fixture_object(fixture, "ship");
    instar_object gun = fixture_object(fixture, "Gun");
    instar_object sight = add_shape(fixture, "gunsight", 0);
    fixture_object(fixture, "rock");
    assert_true(instar_object_set_parent(engine, gun, ship) &&
                instar_object_set_parent(engine, sight, gun));
    instar_editor *editor = instar_editor_create(engine, NULL);
    service serving;
    assert_true(service_open(&serving, editor));

    assert_rows(&serving, "{\"count\": 9}", "main ship rock ");
    assert_rows(&serving, "{\"count\": 9, \"closed_scenes\": [0]}", "main ");
    assert_rows(&serving, "{\"count\": 9, \"search\": \"gUN\"}", "Gun gunsight ");
    assert_rows(&serving, "{\"count\": 9, \"search\": \"t:shape\"}", "gunsight ");
    char id[INSTAR_UUID_TEXT_SIZE];
    char arguments[2 * INSTAR_UUID_TEXT_SIZE + 32];
    instar_uuid_format(instar_object_id(engine, sight), id);
    (void)snprintf(arguments, sizeof arguments, "{\"first\": 2, \"count\": 2, \"reveal\": \"%s\"}",
                   id);
    assert_rows(&serving, arguments, "Gun gunsight ");
    (void)snprintf(arguments, sizeof arguments, "{\"count\": 9, \"search\": \"%.8s\"}", id);
    assert_rows(&serving, arguments, "gunsight ");
    fixture_object(fixture, "Łódź Ёж");
    assert_rows(&serving, "{\"count\": 9, \"search\": \"łÓDŹ ёЖ\"}", "Łódź Ёж ");
    service_close(&serving);
    instar_editor_destroy(editor);
}

static void load_walker(instar_engine *engine, const char *step) {
    char source[256];
    (void)snprintf(source, sizeof source,
                   "local Walker = Component.define('walker', {}, { requires = { Transform } })\n"
                   "function Walker:FixedUpdate()\n"
                   "    self.gameObject:get(Transform).position += vector.create(%s, 0)\n"
                   "end",
                   step);
    assert_true(instar_script_load(engine, "walker", source, strlen(source)));
}

/* As in a large world, most ticks have no snapshot, and a seek to them would run the new code. */
static void a_thinned_history_gives_the_old_path_of_the_old_code(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    load_walker(engine, "1, 0");
    fixture_spawn(fixture, "hero", instar_engine_component_type(engine, "walker"));
    instar_editor *editor = instar_editor_create(engine, NULL);
    instar_tools *tools = instar_tools_create(editor);
    assert_true(instar_editor_pause(editor));
    assert_true(instar_history_start(engine, &(instar_history_desc){.bytes_per_tick = 1}));
    assert_true(instar_editor_step(editor, 100) && instar_editor_seek(editor, 10));
    load_walker(engine, "0, 1");

    text_buffer answer = {.allocator = &allocator};
    instar_text given = instar_value_string("{\"object\": \"hero\", \"points\": 31}").as.text;
    assert_int_equal(tools_call(tools, "history_replay", given, &answer), TOOL_DONE);
    json_tree tree = {0};
    json_problem problem;
    const json_node *result =
        json_tree_parse(&tree, &allocator, (instar_text){answer.data, answer.length}, &problem);
    const json_node *before = json_first(json_member(result, "old_path"));
    const json_node *after = json_first(json_member(result, "new_path"));
    for (int tick = 10; tick <= 100; tick += 3) {
        assert_float_equal(json_number_or(json_first(before), -1), tick, 0.001);
        assert_float_equal(json_number_or(json_following(json_first(before)), -1), 0, 0);
        assert_float_equal(json_number_or(json_following(json_first(after)), -1), tick - 10, 0);
        before = json_following(before);
        after = json_following(after);
    }
    json_tree_free(&tree);
    text_buffer_free(&answer);
    instar_tools_destroy(tools);
    instar_editor_destroy(editor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_poll_says_whether_the_frame_runs),
        ENGINE_TEST(wrong_arguments_are_survived),
        ENGINE_TEST(starting_survives_each_failed_allocation),
        cmocka_unit_test(only_this_server_and_its_token_pass_the_guard),
        ENGINE_TEST(figures_are_the_active_shapes_in_sight_where_the_world_has_them),
        ENGINE_TEST(a_crowd_gives_an_even_sample),
        ENGINE_TEST(rows_are_a_window_on_what_is_open),
        ENGINE_TEST(a_thinned_history_gives_the_old_path_of_the_old_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
