/* The same script on a server, on its clients, and with no network. */
#include "net/session.h"

#include "script/script_fixture.h"

#include <stdio.h>

enum {
    SECOND = FRAMES_PER_SECOND,
    SOURCE_SIZE = 4096,
};

/* Loads the game, with `from` replaced by `to`. */
static void load_game(engine_fixture *fixture, const char *from, const char *to) {
    char source[SOURCE_SIZE] = {0};
    char changed[SOURCE_SIZE * 2];
    FILE *file = fopen(SOURCE_ROOT "/tests/net/script_game.luau", "rb");
    assert_non_null(file);
    assert_in_range(fread(source, 1, sizeof source, file), 1, sizeof source - 1);
    assert_int_equal(fclose(file), 0);
    const char *found = strstr(source, from);
    assert_non_null(found);
    (void)snprintf(changed, sizeof changed, "%.*s%s%s", (int)(found - source), source, to,
                   found + strlen(from));
    fixture_load_script(fixture, "game.luau", changed);
}

static void set_up(engine_fixture *fixture, bool is_server) {
    assert_true(
        instar_input_register_button(fixture->engine, &(instar_button_desc){.name = "fire"}));
    assert_true(instar_input_register_axis(fixture->engine, &(instar_axis_desc){.name = "thrust"}));
    load_game(fixture, "", "");
    if (is_server) {
        fixture_spawn(fixture, "lobby", fixture_type(fixture, "lobby"));
    }
}

static instar_component ship_of(engine_fixture *fixture) {
    return instar_object_component(fixture->engine, instar_object_find(fixture->engine, "ship 1"),
                                   fixture_type(fixture, "ship"));
}

static size_t bullets_of(engine_fixture *fixture) {
    return instar_component_count(fixture->engine, fixture_type(fixture, "bullet"));
}

static void play(instar_engine *engine, bool is_playing) {
    assert_true(instar_input_set_axis(engine, 1, "thrust", is_playing));
    assert_true(instar_input_set_button(engine, 1, "fire", is_playing));
}

static session *open_game(uint64_t seed) {
    session *game = session_open((instar_link_desc){.seed = seed, .conditions = bad_link},
                                 (instar_server_desc){0}, set_up);
    session_join(game, set_up);
    session_join(game, set_up);
    session_run(game, 2 * SECOND);
    return game;
}

static void close_game(session *game) {
    session_finish(game);
    for (size_t i = 0; i < game->guest_count; i++) {
        const engine_fixture *fixture = game->guests[i].fixture;
        assert_up_to_date(game, &game->guests[i]);
        if (fixture->logged[INSTAR_LOG_WARNING] + fixture->logged[INSTAR_LOG_ERROR] > 0) {
            fail_msg("%s", fixture->log);
        }
    }
    session_close(game);
}

static void a_scripted_ship_with_timers_and_tables_needs_no_correction(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 5; seed++) {
        session *game = open_game(seed);
        const guest *pilot = &game->guests[0];
        play(pilot->engine, true);
        session_run(game, 1);
        assert_int_equal(bullets_of(pilot->fixture), 1);
        assert_int_equal(bullets_of(game->fixture), 0);
        session_run(game, 2 * SECOND - 2);
        play(pilot->engine, false);
        session_run(game, 3 * SECOND / 2);
        assert_int_equal(bullets_of(game->fixture), 8);
        assert_int_equal(bullets_of(pilot->fixture), 8);
        assert_int_equal(bullets_of(game->guests[1].fixture), 8);
        assert_int_equal(instar_client_stats(pilot->client).corrections, 0);
        assert_true(fixture_get(game->guests[1].fixture, ship_of(game->guests[1].fixture), "frames")
                        .as.number > SECOND);
        close_game(game);
    }
}

static void a_correction_repeats_neither_a_shot_nor_a_timer(void **state) {
    (void)state;
    session *game = open_game(1);
    const guest *pilot = &game->guests[0];
    play(pilot->engine, true);
    for (int i = 0; i < 4; i++) {
        fixture_set(game->fixture, ship_of(game->fixture), "speed", instar_value_number(i));
        session_run(game, SECOND / 2);
        assert_in_range(bullets_of(pilot->fixture), 2 * i + 1, 2 * i + 3);
    }
    play(pilot->engine, false);
    session_run(game, 3 * SECOND / 2);
    assert_int_equal(instar_client_stats(pilot->client).corrections, 4);
    assert_int_equal(bullets_of(pilot->fixture), 8);
    close_game(game);
}

static void scripts_know_their_side_and_talk_across(void **state) {
    (void)state;
    session *game = open_game(2);
    fixture_exec(game->fixture,
                 "assert(Net.isServer and Net.localPlayer == nil and Net.sender == nil)");
    fixture_exec(game->guests[1].fixture,
                 "assert(not Net.isServer and Net.localPlayer == 2 and #Net.players() == 2)\n"
                 "assert(Net.owner(GameObject.find('ship 1')) == 1)\n"
                 "assert(Net.owner(GameObject.find('lobby')) == nil)\n"
                 "Event.find('chat'):broadcast({ text = 'hello' })");
    session_run(game, 2 * SECOND);
    static const char *const heard[] = {"", "2 of 2: hello"};
    for (size_t i = 0; i < 2; i++) {
        engine_fixture *fixture = game->guests[i].fixture;
        instar_component lobby =
            instar_engine_singleton(fixture->engine, fixture_type(fixture, "lobby"));
        assert_string_equal(fixture_get(fixture, lobby, "heard").as.text.data, heard[i]);
    }
    assert_true(instar_server_kick(game->server, 2, NULL));
    session_run(game, 2 * SECOND);
    assert_false(instar_object_find(game->guests[0].engine, "ship 2").id);
    session_close(game);
}

static void set_up_squads(engine_fixture *fixture, bool is_server) {
    (void)is_server;
    fixture_load_script(
        fixture, "squads.luau",
        "local Formed = Event.define('formed', { squad = Field.table({}) }, { to = 'clients' })\n"
        "local Radio = Component.define('radio', { heard = Field.string() }, { requires = { "
        "Networked } })\n"
        "function Radio:OnFormed(event) self.heard = event.squad.members[1].name end");
}

static void an_event_comes_after_the_objects_in_its_tables(void **state) {
    (void)state;
    session *game = session_open((instar_link_desc){0}, (instar_server_desc){0}, set_up_squads);
    const guest *visitor = session_join(game, set_up_squads);
    fixture_exec(game->fixture, "GameObject.spawn('radio', Component.find('radio'))");
    session_run(game, 5);
    fixture_exec(game->fixture,
                 "local members = { GameObject.spawn('scout', Transform) }\n"
                 "Event.find('formed'):broadcast({ squad = { members = members } })");
    session_run(game, 5);
    fixture_exec(visitor->fixture,
                 "assert(World.singleton(Component.find('radio')).heard == 'scout')");
    close_game(game);
}

static void a_client_leaves_switches_and_predicted_loads_to_the_server(void **state) {
    (void)state;
    session *game = open_game(1);
    engine_fixture *pilot = game->guests[0].fixture;
    load_game(pilot, "self.heat *= 0.99", "Scene.load('cave')");
    fixture_exec(pilot, "Scene.switch('cave')");
    session_run(game, SECOND);
    assert_int_equal(instar_scene_request_failure_count(pilot->engine), 0);
    fixture_exec(pilot, "Scene.load('menu')");
    assert_int_equal(instar_scene_request_count(pilot->engine), 1);
    session_close(game);
}

static void either_side_may_reload_first(void **state) {
    (void)state;
    static const char added[] = "armour = Field.u8(9, { replicated = true }), frames = 0,";
    session *game = open_game(3);
    const guest *pilot = &game->guests[0];
    play(pilot->engine, true);
    load_game(game->guests[1].fixture, "frames = 0,", added);
    session_run(game, SECOND);
    load_game(game->fixture, "frames = 0,", added);
    fixture_set(game->fixture, ship_of(game->fixture), "armour", instar_value_number(4));
    session_run(game, 2 * SECOND);
    fixture_exec(pilot->fixture,
                 "assert(GameObject.find('ship 1'):get(Component.find('ship')).armour == 4)");
    load_game(pilot->fixture, "frames = 0,", "frames = 0, extra = 1,");
    session_run(game, 2 * SECOND);
    uint64_t corrections = instar_client_stats(pilot->client).corrections;
    assert_int_equal(fixture_get(pilot->fixture, ship_of(pilot->fixture), "armour").as.integer, 4);
    load_game(game->fixture, "", "");
    session_run(game, 4 * SECOND);
    assert_int_equal(fixture_get(pilot->fixture, ship_of(pilot->fixture), "armour").as.integer, 9);
    assert_in_range(instar_client_stats(pilot->client).corrections, 0, corrections);
    close_game(game);
}

static void the_game_runs_unchanged_without_a_network(void **state) {
    engine_fixture *fixture = *state;
    set_up(fixture, true);
    play(fixture->engine, true);
    fixture_step(fixture, SECOND);
    assert_int_equal(bullets_of(fixture), 4);
    fixture_exec(fixture,
                 "assert(Net.isServer and Net.localPlayer == 1)\n"
                 "Event.find('chat'):broadcast({ text = 'alone' })\n"
                 "assert(World.singleton(Component.find('lobby')).heard == '1 of 1: alone')\n"
                 "local function fails(text, ...)\n"
                 "    assert(string.find(select(2, pcall(...)), text, 1, true))\n"
                 "end\n"
                 "fails('did you mean \"isServer\"', function() return Net.isserver end)\n"
                 "fails('expects an object, got nil', Net.owner, nil)\n"
                 "fails('not defined as an event for clients', function()\n"
                 "    Event.find('chat'):sendTo(1)\n"
                 "end)\n"
                 "fails('\"server\" or \"clients\"', Event.define, 'e', {}, { to = 'all' })");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scripted_ship_with_timers_and_tables_needs_no_correction),
        cmocka_unit_test(a_correction_repeats_neither_a_shot_nor_a_timer),
        cmocka_unit_test(scripts_know_their_side_and_talk_across),
        cmocka_unit_test(an_event_comes_after_the_objects_in_its_tables),
        cmocka_unit_test(a_client_leaves_switches_and_predicted_loads_to_the_server),
        cmocka_unit_test(either_side_may_reload_first),
        SCRIPT_TEST(the_game_runs_unchanged_without_a_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
