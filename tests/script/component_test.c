/* Components that scripts define, as C sees them. */
#include "script/script_fixture.h"

#include <stdio.h>

#define MOVER                                                                                      \
    "local Mover = Component.define('game.mover',\n"                                               \
    "    { speed = 1.5, enabled = true, target = GameObject })\n"

static void *field_data(engine_fixture *fixture, instar_component component, const char *name) {
    instar_type type = instar_component_type(fixture->engine, component);
    return (char *)instar_component_data(fixture->engine, component) +
           instar_schema_field(fixture->engine, type, name)->offset;
}

static instar_component spawn_mover(engine_fixture *fixture) {
    return fixture_spawn(fixture, "player", fixture_type(fixture, "game.mover"));
}

static void assert_field_order(engine_fixture *fixture, const char *type, const char *expected) {
    const instar_schema_info *info = instar_schema(fixture->engine, fixture_type(fixture, type));
    assert_int_equal(info->field_count, strlen(expected));
    for (size_t i = 0; i < info->field_count; i++) {
        assert_int_equal(info->fields[i].name[0], expected[i]);
    }
}

static void c_finds_the_schema_with_the_declared_fields(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "mover.luau", MOVER);
    instar_type type = fixture_type(fixture, "game.mover");
    assert_int_equal(instar_schema(fixture->engine, type)->field_count, 3);
    assert_int_equal(instar_schema_field(fixture->engine, type, "speed")->kind, INSTAR_F64);
    assert_int_equal(instar_schema_field(fixture->engine, type, "enabled")->kind, INSTAR_BOOL);
    assert_int_equal(instar_schema_field(fixture->engine, type, "target")->kind, INSTAR_OBJECT);
}

static void options_reach_the_schema(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(
        fixture, "health.luau",
        "Component.define('health', {\n"
        "    hp = Field.i32(7, { min = 1, max = 9, description = 'Left.', was = 'life',\n"
        "        replicated = true, readonly = true, convert = true, tuning = true }),\n"
        "}, { description = 'Can die.', version = 3, requires = { Transform } })");
    const instar_schema_info *info =
        instar_schema(fixture->engine, fixture_type(fixture, "health"));
    assert_string_equal(info->description, "Can die.");
    assert_int_equal(info->version, 3);
    assert_int_equal(info->requirement_count, 1);
    assert_same(info->requirements[0], fixture_type(fixture, "Transform"));
    assert_string_equal(info->fields[0].description, "Left.");
    assert_string_equal(info->fields[0].was, "life");
    assert_int_equal(info->fields[0].min.as.integer, 1);
    assert_int_equal(info->fields[0].max.as.integer, 9);
    assert_int_equal(info->fields[0].flags, INSTAR_FIELD_REPLICATED | INSTAR_FIELD_READONLY |
                                                INSTAR_FIELD_CONVERT | INSTAR_FIELD_TUNING);
}

static void adding_from_c_gives_the_defaults(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "mover.luau", MOVER);
    instar_component mover = spawn_mover(fixture);
    assert_true(*(double *)field_data(fixture, mover, "speed") == 1.5);
    assert_true(*(bool *)field_data(fixture, mover, "enabled"));
    assert_int_equal(((instar_object *)field_data(fixture, mover, "target"))->id, 0);
}

static void awake_sees_the_defaults_and_has_run_when_the_add_returns(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(
        fixture, "mover.luau",
        MOVER "function Mover:Awake() self.speed *= 2; self.target = self.gameObject end");
    instar_component mover = spawn_mover(fixture);
    assert_true(*(double *)field_data(fixture, mover, "speed") == 3);
    assert_same(*(instar_object *)field_data(fixture, mover, "target"),
                instar_component_object(fixture->engine, mover));
}

static void script_reads_what_c_wrote(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "mover.luau",
                        MOVER "function Mover:Update() self.speed += 0.5 end");
    instar_component mover = spawn_mover(fixture);
    for (int frame = 0; frame < 300; frame++) {
        *(double *)field_data(fixture, mover, "speed") = frame * 10;
        fixture_step(fixture, 1);
        assert_true(*(double *)field_data(fixture, mover, "speed") == frame * 10 + 0.5);
    }
}

static void other_bare_defaults_fail_the_load_and_register_nothing(void **state) {
    static const struct {
        const char *value, *advice;
    } cases[] = {
        {"'bot'", "Field.string"},
        {"{}", "Field.table"},
        {"print", "Field.f64"},
        {"vector.create(1, 2, 3)", "Field.vec3"},
        {"nil", "GameObject"},
        {"GameObjetc", "spelling"},
        {"Color.new(1, 0, 0)", "Field.color"},
    };
    engine_fixture *fixture = *state;
    size_t type_count = instar_type_count(fixture->engine);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char source[256];
        (void)snprintf(source, sizeof source,
                       "Component.define('good', { x = 1 })\n"
                       "Component.define('bad', { speed = 1, odd = %s })",
                       cases[i].value);
        assert_refused(fixture, fixture_try_script(fixture, "bad.luau", source),
                       INSTAR_ERROR_SCRIPT, cases[i].advice);
        assert_contains(fixture->log, "bad.luau:2:");
        assert_contains(fixture->log, "field \"odd\"");
        assert_int_equal(instar_type_count(fixture->engine), type_count);
        assert_false(instar_script_is_loaded(fixture->engine, "bad.luau"));
    }
}

static void fields_keep_the_order_in_which_they_were_written(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(
        fixture, "order.luau",
        "Component.define('written', { z = 1, a = true, ['m'] = 2, b = GameObject })\n"
        "local fields = { z = 1, a = true, m = 2, b = GameObject }\n"
        "Component.define('built', fields)");
    assert_field_order(fixture, "written", "zamb");
    assert_field_order(fixture, "built", "abmz");
}

static void second_script_cannot_define_a_taken_name(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "first.luau", MOVER "function Mover:Update() self.speed += 1 end");
    instar_component mover = spawn_mover(fixture);
    uint64_t checksum = instar_engine_checksum(fixture->engine);
    assert_refused(
        fixture, fixture_try_script(fixture, "second.luau", "Component.define('game.mover', {})"),
        INSTAR_ERROR_SCRIPT, "in second.luau: \"game.mover\" is already defined by first");
    assert_int_equal(instar_engine_checksum(fixture->engine), checksum);
    fixture_step(fixture, 1);
    assert_true(fixture_get(fixture, mover, "speed").as.number == 2.5);
}

static void error_in_awake_is_logged_with_a_traceback_and_the_add_returns(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "mover.luau",
                        MOVER "local function stumble() error('tripped') end\n"
                              "function Mover:Awake() stumble() end");
    assert_true(instar_component_is_alive(fixture->engine, spawn_mover(fixture)));
    assert_int_equal(fixture->logged[INSTAR_LOG_ERROR], 1);
    assert_contains(fixture->log, "Awake of game.mover on \"player\"");
    assert_contains(fixture->log, "mover.luau:3: tripped");
    assert_contains(fixture->log, "mover.luau:4");
    assert_null(strstr(fixture->log, "instar:"));
    assert_int_equal(instar_script_failure_count(fixture->engine), 1);
}

#define CHATTY                                                                                     \
    "local Chatty = Component.define('chatty', { calls = Field.string('') })\n"                    \
    "for _, name in { 'Awake', 'OnEnable', 'Start', 'FixedUpdate', 'Update', 'LateUpdate',\n"      \
    "    'OnDisable', 'OnDestroy', 'OnReload' } do\n"                                              \
    "    Chatty[name] = function(self) self.calls ..= name .. ' '; print(name) end\n"              \
    "end"

static void no_callback_runs_in_edit_mode_and_play_catches_up(void **state) {
    engine_fixture *fixture = *state;
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT));
    fixture_load_script(fixture, "chatty.luau", CHATTY);
    instar_type type = fixture_type(fixture, "chatty");
    instar_component kept = fixture_spawn(fixture, "kept", type);
    fixture_load_script(fixture, "chatty.luau", CHATTY);
    fixture_clear_log(fixture);
    fixture_step(fixture, 2);
    assert_true(instar_component_remove(fixture->engine, fixture_spawn(fixture, "gone", type)));
    assert_string_equal(fixture->log, "");
    assert_string_equal(fixture_get(fixture, kept, "calls").as.text.data, "");

    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_PLAY));
    assert_string_equal(fixture->log, "Awake\nOnEnable\n");
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT));
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_PLAY));
    fixture_step(fixture, 1);
    assert_string_equal(fixture->log, "Awake\nOnEnable\nStart\nFixedUpdate\nUpdate\nLateUpdate\n");
}

static void frame_runs_its_ticks_and_then_one_update(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(
        fixture, "timer.luau",
        "local Timer = Component.define('timer', {})\n"
        "function Timer:FixedUpdate(dt) print('tick', Time.tick, dt == 1 / 60) end\n"
        "function Timer:Update(dt) print('frame', dt, Time.deltaTime) end");
    fixture_spawn(fixture, NULL, fixture_type(fixture, "timer"));
    assert_true(instar_engine_advance(fixture->engine, 0.01));
    assert_true(instar_engine_advance(fixture->engine, 0.03));
    assert_string_equal(fixture->log,
                        "frame\t0.01\t0.01\ntick\t1\ttrue\ntick\t2\ttrue\nframe\t0.03\t0.03\n");
}

static void destroying_a_scene_says_farewell(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "chatty.luau", CHATTY);
    fixture_spawn(fixture, NULL, fixture_type(fixture, "chatty"));
    fixture_clear_log(fixture);
    assert_true(instar_scene_destroy(fixture->engine, fixture->scene));
    assert_string_equal(fixture->log, "OnDisable\nOnDestroy\n");
}

static void reload_keeps_type_handle_and_id_in_every_scene(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "mover.luau", MOVER);
    instar_type type = fixture_type(fixture, "game.mover");
    instar_component movers[2];
    instar_uuid ids[2];
    for (int i = 0; i < 2; i++) {
        fixture->scene = instar_scene_create(fixture->engine, i == 0 ? "one" : "two");
        movers[i] = spawn_mover(fixture);
        ids[i] = instar_component_id(fixture->engine, movers[i]);
        fixture_set(fixture, movers[i], "speed", instar_value_number(i + 7));
    }
    fixture_load_script(fixture, "mover.luau",
                        "Component.define('game.mover', { jump = 4, speed = 0 })");
    assert_same(fixture_type(fixture, "game.mover"), type);
    for (int i = 0; i < 2; i++) {
        assert_same(instar_component_from_id(fixture->engine, ids[i]), movers[i]);
        assert_true(*(double *)field_data(fixture, movers[i], "speed") == i + 7);
        assert_true(*(double *)field_data(fixture, movers[i], "jump") == 4);
    }
}

static void unloading_leaves_the_data_dormant(void **state) {
    static const char source[] = MOVER "function Mover:Update() self.speed += 1 end";
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "mover.luau", source);
    instar_component mover = spawn_mover(fixture);
    fixture_step(fixture, 1);
    assert_true(instar_script_unload(fixture->engine, "mover.luau"));
    fixture_step(fixture, 5);
    assert_true(fixture_get(fixture, mover, "speed").as.number == 2.5);
    assert_refused(fixture, instar_script_unload(fixture->engine, "mover.luau"),
                   INSTAR_ERROR_ARGUMENT, "not loaded");
    fixture_load_script(fixture, "renamed.luau", source);
    fixture_step(fixture, 1);
    assert_true(fixture_get(fixture, mover, "speed").as.number == 3.5);
}

static void define_moves_between_files_whichever_is_saved_first(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "a.luau", MOVER);
    instar_component mover = spawn_mover(fixture);
    fixture_set(fixture, mover, "speed", instar_value_number(9));

    fixture_load_script(fixture, "a.luau", "");
    fixture_load_script(fixture, "b.luau", MOVER "function Mover:Update() self.speed += 1 end");
    fixture_step(fixture, 1);
    assert_true(fixture_get(fixture, mover, "speed").as.number == 10);

    /* The new home is refused while the old one stands, and then goes in along with it. */
    static const char moved[] = MOVER "function Mover:Update() self.speed += 100 end";
    assert_false(fixture_try_script(fixture, "a.luau", moved));
    instar_script_source both[] = {{"a.luau", moved, sizeof moved - 1}, {"b.luau", "", 0}};
    assert_true(instar_script_load_all(fixture->engine, both, 2));
    fixture_step(fixture, 1);
    assert_true(fixture_get(fixture, mover, "speed").as.number == 110);
}

static bool find_speeds(void *user, const char *name, instar_text *source) {
    (void)user;
    static const char text[] = "return { walk = 4 }";
    *source = (instar_text){text, sizeof text - 1};
    return strcmp(name, "scripts/z/speeds.luau") == 0;
}

static void require_asks_the_finder_for_a_script_that_is_not_loaded(void **state) {
    engine_fixture *fixture = *state;
    assert_true(instar_script_set_finder(fixture->engine, (instar_script_finder){find_speeds, 0}));
    assert_false(
        fixture_try_script(fixture, "scripts/a.luau", "require('./z/speeds'); error('no')"));
    assert_false(instar_script_is_loaded(fixture->engine, "scripts/z/speeds.luau"));
    fixture_load_script(fixture, "scripts/a.luau", "assert(require('./z/speeds').walk == 4)");
    assert_true(instar_script_is_loaded(fixture->engine, "scripts/z/speeds.luau"));
}

static void an_instance_from_before_a_restore_stays_dead_when_c_adds_first(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_load_script(fixture, "keeper.luau",
                        "local Keeper, first = Component.define('keeper', {}), nil\n"
                        "function Keeper:Awake()\n"
                        "    assert(not Component.isAlive(first))\n"
                        "    first = self\n"
                        "end");
    instar_type keeper = fixture_type(fixture, "keeper");
    instar_object object = instar_object_create(engine, instar_engine_active_scene(engine), "a");
    instar_snapshot *snapshot = instar_snapshot_take(engine);
    instar_component abandoned = instar_component_add(engine, object, keeper);
    assert_true(instar_snapshot_restore(engine, snapshot));
    instar_snapshot_destroy(engine, snapshot);

    assert_int_equal(instar_component_add(engine, object, keeper).id, abandoned.id);
    assert_int_equal(instar_script_failure_count(engine), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(an_instance_from_before_a_restore_stays_dead_when_c_adds_first),
        SCRIPT_TEST(c_finds_the_schema_with_the_declared_fields),
        SCRIPT_TEST(options_reach_the_schema),
        SCRIPT_TEST(adding_from_c_gives_the_defaults),
        SCRIPT_TEST(awake_sees_the_defaults_and_has_run_when_the_add_returns),
        SCRIPT_TEST(script_reads_what_c_wrote),
        SCRIPT_TEST(other_bare_defaults_fail_the_load_and_register_nothing),
        SCRIPT_TEST(fields_keep_the_order_in_which_they_were_written),
        SCRIPT_TEST(second_script_cannot_define_a_taken_name),
        SCRIPT_TEST(error_in_awake_is_logged_with_a_traceback_and_the_add_returns),
        SCRIPT_TEST(no_callback_runs_in_edit_mode_and_play_catches_up),
        SCRIPT_TEST(frame_runs_its_ticks_and_then_one_update),
        SCRIPT_TEST(destroying_a_scene_says_farewell),
        SCRIPT_TEST(reload_keeps_type_handle_and_id_in_every_scene),
        SCRIPT_TEST(unloading_leaves_the_data_dormant),
        SCRIPT_TEST(define_moves_between_files_whichever_is_saved_first),
        SCRIPT_TEST(require_asks_the_finder_for_a_script_that_is_not_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
