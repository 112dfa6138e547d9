/* The headers still say what the latest release's said, and its structs still have room to grow. */
#include "support/engine_fixture.h"

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): the arguments are types. */
#define HAS_TYPE(expression, ...) _Generic(expression, __VA_ARGS__ : true, default : false)
#define CONSTANT(name, value) _Static_assert(name == value, #name " has changed");
#define LIMIT(name, value) _Static_assert(name >= value, #name " has shrunk");
#define FUNCTION(name, ...) _Static_assert(HAS_TYPE(&name, __VA_ARGS__), #name " has changed");

/* The listing has the layout of 64-bit machines. */
#define LAYOUT(holds) (sizeof(void *) != 8 || (holds))
#define STRUCT(type, size) _Static_assert(LAYOUT(sizeof(type) == size), #type " has a new size");
#define GROWING(type, size) _Static_assert(LAYOUT(sizeof(type) >= size), #type " has shrunk");
#define MEMBER(type, member, offset, ...)                                                          \
    _Static_assert(LAYOUT(offsetof(type, member) == offset) &&                                     \
                       HAS_TYPE(&((type *)0)->member, __VA_ARGS__),                                \
                   #type "." #member " has moved or changed");

#include "compatibility/released_c.inc"
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

/* As a later release's program would fill it, or one that never zeroed it. */
#define LATER(type, ...)                                                                           \
    ((type){.reserved[sizeof(((type *)0)->reserved) / sizeof(uint64_t) - 1] = 1, __VA_ARGS__})
#define assert_too_new(result)                                                                     \
    assert_refused(fixture, result, INSTAR_ERROR_ARGUMENT, "`reserved` is not zero")

static void declarations_from_a_later_release_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    assert_too_new(
        instar_engine_register_component_schema(engine, &LATER(instar_schema_desc, .name = "a"))
            .id);
    const instar_schema_desc with_field = {
        .name = "a", .fields = &LATER(instar_field_desc, .name = "x"), .field_count = 1};
    assert_too_new(instar_engine_register_component_schema(engine, &with_field).id);
    assert_too_new(instar_value_type_register(engine, &LATER(instar_value_type, .name = "A")));
    assert_too_new(instar_system_add(engine, &LATER(instar_system_desc, .name = "a")).id);
    assert_too_new(instar_observer_add(engine, &LATER(instar_observer_desc, .name = "a")).id);
    assert_too_new(instar_event_register(engine, &LATER(instar_event_desc, .name = "a")).id);
    assert_too_new(instar_listener_add(engine, &LATER(instar_listener_desc, .name = "a")).id);
    assert_too_new(instar_method_register(engine, &LATER(instar_method_desc, .name = "a")));
    assert_too_new(instar_function_register(engine, &LATER(instar_function_desc, .name = "a")));
    assert_too_new(instar_input_register_button(engine, &LATER(instar_button_desc, .name = "a")));
    assert_too_new(instar_input_register_axis(engine, &LATER(instar_axis_desc, .name = "a")));
}

static void options_from_a_later_release_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type shape = instar_engine_component_type(engine, INSTAR_SHAPE);
    assert_null(instar_engine_create(&LATER(instar_engine_desc, .seed = 1)));
    assert_too_new(
        instar_query_create(engine, &LATER(instar_query_desc, .terms = {{.type = shape}})).id);
    assert_too_new(
        instar_query_create(
            engine, &(instar_query_desc){.terms = {LATER(instar_query_term, .type = shape)}})
            .id);
    assert_too_new(instar_history_start(engine, &LATER(instar_history_desc, .ticks = 1)));
    assert_too_new(instar_recording_start(engine, &LATER(instar_recording_desc, .seed = 1)));
    assert_too_new(instar_engine_check(engine, &LATER(instar_check_desc, .is_strict = true)));
    assert_too_new(
        instar_prefab_instantiate(engine, "a", &LATER(instar_instance_desc, .name = "a")).id);
    assert_too_new(instar_prefab_set_store(engine, LATER(instar_prefab_store, .user = NULL)));
    assert_too_new(instar_asset_set_resolver(engine, LATER(instar_asset_resolver, .user = NULL)));
    assert_too_new(
        instar_scene_set_file_options(engine, LATER(instar_scene_file_options, .user = NULL)));
#if INSTAR_WITH_SCRIPT
    assert_too_new(instar_script_configure(engine, &LATER(instar_script_desc, .no_jit = true)));
    assert_too_new(instar_project_open(engine, &LATER(instar_project_desc, .folder = NULL)));
    assert_too_new(instar_editor_create(engine, &LATER(instar_editor_desc, .no_history = true)));
#endif
#if INSTAR_WITH_NET
    assert_null(instar_link_create(&LATER(instar_link_desc, .seed = 1)));
    const instar_server_desc server = {.transport = LATER(instar_transport, .user = NULL)};
    assert_too_new(instar_server_create(engine, &server));
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(declarations_from_a_later_release_are_refused),
        ENGINE_TEST(options_from_a_later_release_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
