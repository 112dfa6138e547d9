/* The table as a host sees it. tests/web/mcp_*.test.js cover what each built-in tool does. */
#include "tools/tools.h"
#include "tools/tools_fixture.h"

#include <math.h>

static void assert_call(tools_fixture *fixture, const char *name, const char *arguments,
                        bool is_done, const char *part) {
    const char *result = NULL;
    bool was_done = instar_tools_call(fixture->tools, name, quoted(arguments), &result);
    assert_contains(result, quoted(part));
    assert_int_equal(was_done, is_done);
}

static const char *lift(instar_engine *engine, const instar_value *given, instar_value *results,
                        void *user) {
    (void)user;
    if (given[1].as.object.id == 0) {
        return "name an object to lift";
    }
    results[0] = instar_value_number(given[0].as.number == 7 ? NAN : given[0].as.number * 2);
    results[1] = given[1];
    return instar_engine_step(engine) ? NULL : instar_last_error(engine);
}

static bool add_lift(instar_tools *tools, const char *name) {
    const instar_field_desc fields[] = {
        {.name = "height", .kind = INSTAR_F64, .max = instar_value_number(20)},
        {.name = "object", .kind = INSTAR_OBJECT, .description = "What to lift."},
    };
    return instar_tools_register(tools, &(instar_tool_desc){.name = name,
                                                            .arguments = fields,
                                                            .argument_count = 2,
                                                            .results = fields,
                                                            .result_count = 2,
                                                            .call = lift});
}

static void a_hosts_tool_is_checked_and_listed_by_its_fields(void **state) {
    tools_fixture *fixture = *state;
    fixture_object(fixture->world, "box");
    assert_true(add_lift(fixture->tools, "lift"));
    assert_call(fixture, "lift", "{'height': 2, 'object': 'box'}", true,
                "{'height': 4, 'object': '");
    assert_call(fixture, "lift", "{'object': 'box'}", false,
                "lift takes height (required), object");
    assert_call(fixture, "lift", "{'height': 21}", false, "at most 20");
    assert_call(fixture, "lift", "{'height': 2, 'object': 'bxo'}", false, "did you mean");
    assert_call(fixture, "lift", "{'height': 2}", false, "{'error': 'name an object to lift'}");
    assert_call(fixture, "lift", "{'height': 7, 'object': 'box'}", false, "result 1 (height)");
    assert_null(instar_function_find(fixture->world->engine, "lift"));

    text_buffer list = {.allocator = tools_allocator(fixture->tools)};
    json_writer json = json_begin_fragment(&list);
    tools_write_list(fixture->tools, &json);
    assert_contains(list.data, quoted("'What to lift.'}}, 'required': ['height']"));
    assert_contains(list.data,
                    quoted("'outputSchema': {'type': 'object', 'properties': {'height'"));
    text_buffer_free(&list);
}

static void a_wrong_tool_is_not_added(void **state) {
    tools_fixture *fixture = *state;
    instar_tools *tools = fixture->tools;
    assert_refused(fixture->world, add_lift(tools, "play_step"), INSTAR_ERROR_REFUSED, "already");
    assert_refused(fixture->world, add_lift(tools, "a b"), INSTAR_ERROR_ARGUMENT, "letters");
    assert_refused(fixture->world, add_lift(tools, NULL), INSTAR_ERROR_ARGUMENT, "letters");
    assert_refused(fixture->world,
                   instar_tools_register(tools, &(instar_tool_desc){.name = "idle"}),
                   INSTAR_ERROR_ARGUMENT, "`call` is NULL");
    assert_refused(fixture->world, instar_tools_register(tools, NULL), INSTAR_ERROR_ARGUMENT,
                   "desc");
    assert_false(add_lift(NULL, "lift"));
    assert_null(instar_tools_create(NULL));
    assert_false(instar_tools_call(NULL, "editor_status", NULL, NULL));
    assert_false(instar_tools_call(tools, NULL, NULL, NULL));
    assert_true(instar_tools_call(tools, "editor_status", NULL, NULL));
}

static const char *meddle(instar_engine *engine, const instar_value *given, instar_value *results,
                          void *tools) {
    (void)engine, (void)given, (void)results;
    instar_tools_destroy(tools);
    return add_lift(tools, "lift") || instar_tools_call(tools, "editor_status", NULL, NULL)
               ? "it was allowed"
               : NULL;
}

static void call_from_system(instar_engine *engine, double seconds, void *fixture) {
    (void)engine, (void)seconds;
    assert_call(fixture, "object_create", "{}", false, "cannot call a tool");
}

static void tools_run_one_at_a_time_and_between_frames(void **state) {
    tools_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    assert_true(instar_tools_register(
        fixture->tools,
        &(instar_tool_desc){.name = "meddle", .call = meddle, .user = fixture->tools}));
    assert_call(fixture, "meddle", "{}", true, "{}");
    instar_system_add(engine,
                      &(instar_system_desc){.name = "s", .run = call_from_system, .user = fixture});
    assert_true(instar_editor_step(fixture->editor, 1));
    assert_contains(fixture->world->log, "cannot call a tool");
}

static void read_only_tools_look_and_send_input(void **state) {
    tools_fixture *fixture = *state;
    assert_true(instar_input_register_button(fixture->world->engine,
                                             &(instar_button_desc){.name = "fire"}));
    instar_tools_set_read_only(fixture->tools, true);
    assert_call(fixture, "editor_status", "{}", true, "'read_only': true");
    assert_call(fixture, "input_send", "{'buttons': {'fire': true}}", true, "'mode': 'edit'");
    assert_call(fixture, "input_send", "{'ticks': 1}", false, "read-only");
    assert_call(fixture, "object_create", "{}", false, "read-only");
    assert_call(fixture, "play_start", "{}", false, "read-only");
}

static void what_c_code_did_to_the_world_cannot_spoil_a_result(void **state) {
    tools_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    instar_type secret = DEFINE(fixture->world, .name = "secret", .flags = INSTAR_SCHEMA_INTERNAL);
    instar_component place = fixture_spawn(fixture->world, "box",
                                           instar_engine_component_type(engine, INSTAR_TRANSFORM));
    instar_component_add(engine, instar_component_object(engine, place), secret);
    ((instar_transform *)instar_component_data(engine, place))->position.x = NAN;
    engine_log_text(engine, INSTAR_LOG_INFO, "half \xE2\x82 of it");

    assert_call(fixture, "object_get", "{'object': 'box'}", true, "'position': {'$invalid': '");
    assert_call(fixture, "scene_hierarchy", "{}", true, "'components': ['Transform']");
    assert_call(fixture, "component_remove", "{'object': 'box', 'type': 'secret'}", false,
                "secret");
    assert_call(fixture, "viewport_capture", "{'object': 'box'}", false, "not finite");
    assert_call(fixture, "viewport_capture", "{}", true, "'png': 'iVBORw0KGgo");
    assert_call(fixture, "log_read", "{}", true, "half ?? of it");
    assert_call(fixture, "file_list", "{}", false, "no project folder");
}

static void a_call_that_runs_out_of_memory_changes_nothing(void **state) {
    static const char *const calls[][2] = {
        {"edit_batch", "{'edits': [{'tool': 'object_create', 'arguments': {'name': 'b', 'parent': "
                       "'a', 'components': {'Shape': {'size': [2, 3]}}}}]}"},
        {"object_get", "{'object': 'a'}"},
        {"object_find", "{'near': [0, 0]}"},
        {"component_types", "{}"},
        {"viewport_capture", "{'width': 16, 'height': 16}"},
    };
    tools_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    fixture_spawn(fixture->world, "a", instar_engine_component_type(engine, INSTAR_SHAPE));
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        bool has_run_out = true;
        for (size_t nth = 1; has_run_out; nth++) {
            uint64_t before = instar_engine_checksum(engine);
            const char *result = NULL;
            counting_allocator_fail_nth(&fixture->world->memory, nth);
            bool is_done =
                instar_tools_call(fixture->tools, calls[i][0], quoted(calls[i][1]), &result);
            has_run_out = counting_allocator_recover(&fixture->world->memory);
            assert_true(is_done || (has_run_out && strstr(result, "out of memory")));
            if (!is_done && instar_engine_checksum(engine) != before) {
                fail_msg("%s changed the world, and gave %s", calls[i][0], result);
            }
        }
    }
}

static void making_the_table_survives_each_failed_allocation(void **state) {
    tools_fixture *fixture = *state;
    bool has_run_out = true;
    for (size_t nth = 1; has_run_out; nth += 1 + nth / 50) {
        counting_allocator_fail_nth(&fixture->world->memory, nth);
        instar_tools *tools = instar_tools_create(fixture->editor);
        bool is_made = add_lift(tools, "lift");
        has_run_out = counting_allocator_recover(&fixture->world->memory);
        assert_true(is_made ||
                    instar_last_error_code(fixture->world->engine) == INSTAR_ERROR_OUT_OF_MEMORY);
        instar_tools_destroy(tools);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOLS_TEST(a_hosts_tool_is_checked_and_listed_by_its_fields),
        TOOLS_TEST(a_wrong_tool_is_not_added),
        TOOLS_TEST(tools_run_one_at_a_time_and_between_frames),
        TOOLS_TEST(read_only_tools_look_and_send_input),
        TOOLS_TEST(what_c_code_did_to_the_world_cannot_spoil_a_result),
        TOOLS_TEST(a_call_that_runs_out_of_memory_changes_nothing),
        TOOLS_TEST(making_the_table_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
