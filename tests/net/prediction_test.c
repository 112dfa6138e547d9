/* A ship that a client predicts, moved by a system that both sides have. */
#include "net/session.h"
#include "support/seeds.h"

#include "base/hash.h"

#include <math.h>

enum {
    SEEDS = 200,
    SECOND = FRAMES_PER_SECOND,
};

typedef struct ship {
    instar_vec3 velocity;
    uint32_t shots;
    uint32_t ticks; /* not replicated */
} ship;

static void fly(instar_engine *engine, double seconds, void *user) {
    (void)user;
    instar_object object = instar_object_find(engine, "ship");
    uint32_t player = object.id != 0 ? instar_net_owner(engine, object) : 0;
    if (player == 0) {
        return;
    }
    instar_type types[] = {instar_engine_component_type(engine, "ship"),
                           instar_engine_component_type(engine, INSTAR_TRANSFORM)};
    ship *state = instar_component_data(engine, instar_object_component(engine, object, types[0]));
    instar_transform *transform =
        instar_component_data(engine, instar_object_component(engine, object, types[1]));
    state->velocity.x = state->velocity.x * 0.97F + instar_input_axis(engine, player, "thrust");
    state->shots += instar_input_pressed(engine, player, "fire");
    state->ticks++;
    transform->position.x += state->velocity.x * (float)seconds;
}

/* The client has a button more, and first. */
static void set_up(engine_fixture *fixture, bool is_server) {
    instar_engine *engine = fixture->engine;
    DEFINE(fixture, .name = "ship", .size = sizeof(ship), .align = _Alignof(ship),
           FIELDS({INSTAR_FIELD(ship, velocity), .flags = INSTAR_FIELD_OWNER_ONLY},
                  {INSTAR_FIELD(ship, shots), .flags = INSTAR_FIELD_REPLICATED},
                  {INSTAR_FIELD(ship, ticks)}),
           REQUIRES(INSTAR_TRANSFORM, INSTAR_NETWORKED));
    assert_true(is_server ||
                instar_input_register_button(engine, &(instar_button_desc){.name = "menu"}));
    assert_true(instar_input_register_button(engine, &(instar_button_desc){.name = "fire"}));
    assert_true(instar_input_register_axis(engine, &(instar_axis_desc){.name = "thrust"}));
    assert_true(instar_system_add(engine, &(instar_system_desc){.name = "fly", .run = fly}).id);
}

typedef struct flight {
    session *game;
    guest *pilot;
    instar_object object;
} flight;

static flight take_off(uint64_t seed, instar_link_conditions conditions) {
    flight trip = {.game = session_open((instar_link_desc){.seed = seed, .conditions = conditions},
                                        (instar_server_desc){.position_precision = 0.01}, set_up)};
    if (seed % 2 == 1) {
        session_join(trip.game, set_up);
    }
    trip.pilot = session_join(trip.game, set_up);
    engine_fixture *server = trip.game->fixture;
    trip.object = instar_component_object(
        server->engine, fixture_spawn(server, "ship", type_named(server, "ship")));
    networked_of(server, trip.object)->owner = (uint16_t)instar_client_player(trip.pilot->client);
    return trip;
}

static void *data_of(engine_fixture *fixture, const char *type) {
    instar_engine *engine = fixture->engine;
    void *data = instar_component_data(
        engine, instar_object_component(engine, instar_object_find(engine, "ship"),
                                        type_named(fixture, type)));
    assert_non_null(data);
    return data;
}

static float x_of(engine_fixture *fixture) {
    return ((instar_transform *)data_of(fixture, INSTAR_TRANSFORM))->position.x;
}

/* Returns how often it fired. */
static uint32_t steer(const flight *trip, uint64_t seed, size_t frames) {
    uint32_t shots = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        uint64_t bits = hash_mix(seed << 20 | frame);
        assert_true(instar_input_set_axis(trip->pilot->engine, 1, "thrust",
                                          (double)(bits % 201) / 100 - 1));
        if (frame % 7 == 0) {
            assert_true(instar_input_set_button(trip->pilot->engine, 1, "fire", true));
            assert_true(instar_input_set_button(trip->pilot->engine, 1, "fire", false));
            shots++;
        }
        session_run(trip->game, 1);
    }
    return shots;
}

static uint64_t corrections(const flight *trip) {
    return instar_client_stats(trip->pilot->client).corrections;
}

static void an_undisturbed_ship_needs_no_correction(void **state) {
    (void)state;
    for (uint64_t seed = 0; next_seed(&seed, SEEDS);) {
        flight trip = take_off(seed, bad_link);
        session_run(trip.game, SECOND);
        uint32_t shots = steer(&trip, seed, 10 * SECOND);
        session_run(trip.game, SECOND);
        if (corrections(&trip) != 0) {
            fail_msg("seed %d needed a correction", (int)seed);
        }
        assert_int_equal(((ship *)data_of(trip.game->fixture, "ship"))->shots, shots);
        session_finish(trip.game);
        assert_true(x_of(trip.pilot->fixture) != 0);
        assert_up_to_date(trip.game, trip.pilot);
        assert_int_equal(trip.pilot->fixture->logged[INSTAR_LOG_WARNING], 0);
        session_close(trip.game);
    }
}

static void input_shows_in_the_same_frame(void **state) {
    (void)state;
    flight trip = take_off(1, bad_link);
    session_run(trip.game, 2 * SECOND);
    assert_true(instar_input_set_axis(trip.pilot->engine, 1, "thrust", 1));
    session_run(trip.game, 1);
    assert_true(x_of(trip.pilot->fixture) > 0);
    assert_true(x_of(trip.game->fixture) == 0);
    session_close(trip.game);
}

static void a_push_on_the_server_is_corrected_once(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        flight trip = take_off(seed, bad_link);
        steer(&trip, seed, 3 * SECOND);
        ((ship *)data_of(trip.game->fixture, "ship"))->velocity.x += 100;
        steer(&trip, seed, 2 * SECOND);
        assert_int_equal(corrections(&trip), 1);

        float predicted = x_of(trip.pilot->fixture);
        uint32_t ticks = ((ship *)data_of(trip.pilot->fixture, "ship"))->ticks;
        uint64_t tick = instar_engine_time(trip.pilot->engine).tick;
        session_run(trip.game, tick - instar_engine_time(trip.game->engine).tick);
        assert_true(x_of(trip.game->fixture) == predicted);
        /* The client's count began when it got the ship, and no tick that ran again counts twice.
         */
        assert_in_range(((ship *)data_of(trip.game->fixture, "ship"))->ticks - ticks, 0,
                        2 * SECOND);
        session_close(trip.game);
    }
}

static void a_move_that_the_server_never_made_is_taken_back(void **state) {
    (void)state;
    flight trip = take_off(2, bad_link);
    session_run(trip.game, 2 * SECOND);
    ((instar_transform *)data_of(trip.pilot->fixture, INSTAR_TRANSFORM))->position.x = 9;
    session_run(trip.game, 2 * SECOND);
    assert_true(x_of(trip.pilot->fixture) == 0);
    assert_int_equal(corrections(&trip), 1);
    assert_contains(trip.pilot->fixture->log,
                    "Transform.position of \"ship\" is predicted, but was written outside a tick");
    session_close(trip.game);
}

static uint64_t lead_of(const flight *trip) {
    return instar_engine_time(trip->pilot->engine).tick -
           instar_engine_time(trip->game->engine).tick;
}

static void the_lead_follows_the_link(void **state) {
    (void)state;
    flight trip = take_off(2, (instar_link_conditions){.delay = 0.02});
    steer(&trip, 1, 20 * SECOND);
    assert_in_range(lead_of(&trip), 2, 7);
    assert_int_equal(corrections(&trip), 0);

    instar_link_set_conditions(trip.game->link, (instar_link_conditions){.delay = 0.3});
    steer(&trip, 2, 5 * SECOND);
    uint64_t so_far = corrections(&trip);
    assert_true(so_far > 0);
    uint32_t shots =
        ((ship *)data_of(trip.pilot->fixture, "ship"))->shots + steer(&trip, 3, 20 * SECOND);
    session_run(trip.game, SECOND);
    assert_int_equal(corrections(&trip), so_far);
    assert_in_range(lead_of(&trip), 19, 26);
    assert_int_equal(((ship *)data_of(trip.game->fixture, "ship"))->shots, shots);
    session_close(trip.game);
}

static void a_paused_server_holds_its_clients(void **state) {
    (void)state;
    flight trip = take_off(2, (instar_link_conditions){.delay = 0.05});
    steer(&trip, 1, 2 * SECOND);
    assert_true(instar_engine_set_mode(trip.game->engine, INSTAR_MODE_EDIT));
    steer(&trip, 2, 12 * SECOND);
    assert_in_range(lead_of(&trip), 1, SECOND / 2);
    assert_true(instar_engine_set_mode(trip.game->engine, INSTAR_MODE_PLAY));
    steer(&trip, 3, 3 * SECOND);
    uint64_t so_far = corrections(&trip);
    steer(&trip, 4, 3 * SECOND);
    assert_int_equal(corrections(&trip), so_far);
    session_close(trip.game);
}

static void a_ship_given_back_during_a_pause_is_as_the_server_has_it(void **state) {
    (void)state;
    flight trip = take_off(2, (instar_link_conditions){.delay = 0.05});
    engine_fixture *server = trip.game->fixture;
    session_run(trip.game, 2 * SECOND);
    assert_true(instar_engine_set_mode(server->engine, INSTAR_MODE_EDIT));
    uint16_t player = networked_of(server, trip.object)->owner;
    for (int turn = 0; turn < 2; turn++) {
        session_run(trip.game, SECOND);
        networked_of(server, trip.object)->owner = turn == 0 ? 0 : player;
    }
    session_run(trip.game, SECOND);
    assert_up_to_date(trip.game, trip.pilot);
    session_close(trip.game);
}

/* Packets come in bursts and with gaps, and the ship moves one unit in each tick. */
static void others_see_the_ship_move_evenly(void **state) {
    (void)state;
    flight trip = take_off(1, bad_link);
    engine_fixture *watcher = trip.game->guests[0].fixture;
    float last = 0;
    for (size_t frame = 0; frame < 8 * SECOND; frame++) {
        ((instar_transform *)data_of(trip.game->fixture, INSTAR_TRANSFORM))->position.x += 1;
        session_run(trip.game, 1);
        float x = frame >= 3 * SECOND ? x_of(watcher) : 0;
        assert_true(frame <= 3 * SECOND || fabsf(x - last - 1) < 0.25F);
        assert_true(x < x_of(trip.game->fixture));
        last = x;
    }
    session_run(trip.game, 2 * SECOND);
    assert_true(x_of(watcher) == x_of(trip.game->fixture));
    session_close(trip.game);
}

static void count_tick(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds;
    ++*(uint64_t *)user;
}

static size_t save_count(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    if (capacity >= sizeof(uint64_t)) {
        memcpy(bytes, user, sizeof(uint64_t));
    }
    return sizeof(uint64_t);
}

static void restore_count(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine;
    memcpy(user, bytes, size);
}

static uint64_t hash_count(const instar_engine *engine, void *user) {
    (void)engine;
    return *(uint64_t *)user;
}

static void a_system_with_state_is_rolled_back_too(void **state) {
    (void)state;
    flight trip = take_off(2, bad_link);
    session_run(trip.game, 2 * SECOND);
    uint64_t count = instar_engine_time(trip.pilot->engine).tick;
    const instar_system_desc counter = {.name = "counter",
                                        .run = count_tick,
                                        .user = &count,
                                        .save = save_count,
                                        .restore = restore_count,
                                        .checksum = hash_count};
    assert_true(instar_system_add(trip.pilot->engine, &counter).id);
    session_run(trip.game, 2 * SECOND);
    ((ship *)data_of(trip.game->fixture, "ship"))->shots++;
    session_run(trip.game, 2 * SECOND);
    assert_int_equal(corrections(&trip), 1);
    assert_int_equal(count, instar_engine_time(trip.pilot->engine).tick);
    session_close(trip.game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_undisturbed_ship_needs_no_correction),
        cmocka_unit_test(input_shows_in_the_same_frame),
        cmocka_unit_test(a_push_on_the_server_is_corrected_once),
        cmocka_unit_test(a_move_that_the_server_never_made_is_taken_back),
        cmocka_unit_test(the_lead_follows_the_link),
        cmocka_unit_test(a_paused_server_holds_its_clients),
        cmocka_unit_test(a_ship_given_back_during_a_pause_is_as_the_server_has_it),
        cmocka_unit_test(others_see_the_ship_move_evenly),
        cmocka_unit_test(a_system_with_state_is_rolled_back_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
