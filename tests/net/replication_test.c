/* What is sent, to whom, and how the two sides' types are matched. */
#include "net/session.h"

#include "base/array.h"
#include "core/hierarchy.h"

#include <math.h>

enum {
    SECOND = FRAMES_PER_SECOND,
    REPLICATED = INSTAR_FIELD_REPLICATED,
};

static const instar_link_desc perfect = {0};

static void count_call(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component;
    ++*(int *)user;
}

static int adds_and_removes;

static void set_up(engine_fixture *fixture, bool is_server) {
    DEFINE(fixture, .name = "unit", .on_add = is_server ? NULL : count_call,
           .on_remove = is_server ? NULL : count_call, .user = &adds_and_removes,
           FIELDS({.name = "hp",
                   .kind = INSTAR_I32,
                   .flags = REPLICATED,
                   .max = instar_value_number(100000)},
                  {.name = "goal", .kind = INSTAR_OBJECT, .flags = REPLICATED},
                  {.name = "story", .kind = INSTAR_STRING, .flags = REPLICATED},
                  {.name = "hand", .kind = INSTAR_STRING, .flags = INSTAR_FIELD_OWNER_ONLY},
                  {.name = "load",
                   .kind = INSTAR_F64,
                   .flags = REPLICATED,
                   .precision = 0.3,
                   .max = instar_value_number(1.1)},
                  {.name = is_server ? "hiddenPlan" : "mood", .kind = INSTAR_STRING}));
    DEFINE(fixture, .name = "tag");
}

static instar_component spawn_unit(session *game) {
    return fixture_spawn(game->fixture, "unit", type_named(game->fixture, "unit"));
}

static instar_object object_of(const session *game, instar_component component) {
    return instar_component_object(game->engine, component);
}

static instar_value seen(const session *game, const guest *visitor, instar_component component,
                         const char *field) {
    return fixture_get(visitor->fixture, guest_component(game, visitor, component), field);
}

static instar_net_stats stats_of(const session *game, uint32_t player) {
    instar_net_stats stats;
    assert_true(instar_server_stats(game->server, player, &stats));
    return stats;
}

static void (*link_send)(void *user, uint32_t peer, const void *bytes, size_t size);
static size_t times_overheard[3];
static const char *const overheard[] = {"attack at dawn", "hiddenPlan", "once upon a time"};

static void eavesdrop(void *user, uint32_t peer, const void *bytes, size_t size) {
    for (size_t i = 0; i < COUNT_OF(overheard); i++) {
        size_t length = strlen(overheard[i]);
        for (size_t start = 0; start + length <= size; start++) {
            times_overheard[i] += memcmp((const char *)bytes + start, overheard[i], length) == 0;
        }
    }
    assert_true(size <= INSTAR_MAX_PACKET_BYTES);
    link_send(user, peer, bytes, size);
}

static void a_field_without_the_flag_never_leaves_the_server(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    instar_server_destroy(game->server);
    instar_transport transport = instar_link_listen(game->link);
    link_send = transport.send;
    transport.send = eavesdrop;
    game->server =
        instar_server_create(game->engine, &(instar_server_desc){.transport = transport});
    const guest *visitor = session_join(game, NULL);
    instar_component unit = spawn_unit(game);
    fixture_set(game->fixture, unit, "hiddenPlan", instar_value_string(overheard[0]));
    fixture_set(game->fixture, unit, "hand", instar_value_string(overheard[0]));
    fixture_set(game->fixture, unit, "story", instar_value_string(overheard[2]));
    session_run(game, SECOND);
    assert_int_equal(times_overheard[0] + times_overheard[1], 0);
    assert_int_equal(times_overheard[2], 1);
    assert_null(
        instar_schema_field(visitor->engine, type_named(visitor->fixture, "unit"), "hiddenPlan"));
    session_close(game);
}

static void an_object_is_sent_for_a_replicated_field_or_a_mark(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_component tag = fixture_spawn(game->fixture, "tagged", type_named(game->fixture, "tag"));
    session_run(game, 5);
    assert_int_equal(instar_object_count(visitor->engine), 0);
    networked_of(game->fixture, object_of(game, tag));
    session_run(game, 5);
    assert_true(guest_component(game, visitor, tag).id);
    networked_of(game->fixture, object_of(game, tag))->audience = INSTAR_AUDIENCE_NOBODY;
    session_run(game, 5);
    assert_int_equal(instar_object_count(visitor->engine), 0);
    session_close(game);
}

static void a_remove_and_an_add_arrive_as_both(void **state) {
    (void)state;
    session *game =
        session_open((instar_link_desc){.conditions = bad_link}, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_component unit = spawn_unit(game);
    instar_object object = object_of(game, unit);
    session_run(game, 2 * SECOND);
    instar_component first = guest_component(game, visitor, unit);
    fixture_set(visitor->fixture, first, "mood", instar_value_string("old"));
    adds_and_removes = 0;
    assert_true(instar_component_remove(game->engine, unit));
    unit = instar_component_add(game->engine, object, type_named(game->fixture, "unit"));
    session_run(game, 2 * SECOND);
    assert_int_equal(adds_and_removes, 2);
    assert_false(instar_component_is_alive(visitor->engine, first));
    assert_string_equal(seen(game, visitor, unit, "mood").as.text.data, "");
    session_close(game);
}

static void a_reference_is_nil_until_its_target_comes(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_component unit = spawn_unit(game);
    instar_object goal = fixture_object(game->fixture, "goal");
    fixture_set(game->fixture, unit, "goal", instar_value_object(goal));
    for (int round = 0; round < 2; round++) {
        networked_of(game->fixture, goal)->audience = INSTAR_AUDIENCE_NOBODY;
        session_run(game, 5);
        spawn_unit(game);
        session_run(game, 5);
        assert_false(seen(game, visitor, unit, "goal").as.object.id);
        networked_of(game->fixture, goal)->audience = INSTAR_AUDIENCE_EVERYONE;
        session_run(game, 5);
        assert_string_equal(
            instar_object_name(visitor->engine, seen(game, visitor, unit, "goal").as.object),
            "goal");
    }
    assert_true(instar_object_destroy(game->engine, goal));
    spawn_unit(game);
    session_run(game, 5);
    assert_false(seen(game, visitor, unit, "goal").as.object.id);
    session_close(game);
}

/* Both engines have the same seed, and a scene of the same name. */
static void a_clients_own_objects_stay_its_own(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    spawn_unit(game);
    const guest *visitor = session_invite(game, set_up);
    instar_object camera = fixture_object(visitor->fixture, "camera");
    session_run(game, SECOND);
    assert_string_equal(instar_object_name(visitor->engine, camera), "camera");
    assert_int_equal(instar_object_count(visitor->engine), 2);
    session_close(game);
}

static void set_up_with_camera(engine_fixture *fixture, bool is_server) {
    set_up(fixture, is_server);
    fixture_object(fixture, "camera");
}

static void an_older_object_with_a_servers_id_is_reported(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    spawn_unit(game);
    const guest *visitor = session_join(game, set_up_with_camera);
    session_run(game, 5);
    assert_contains(visitor->fixture->log, "\"camera\" has the id of one of the server's objects");
    assert_up_to_date(game, visitor);
    session_close(game);
}

static void the_owner_alone_gets_its_fields_and_exact_numbers(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *owner = session_join(game, set_up);
    const guest *other = session_join(game, set_up);
    instar_component unit = spawn_unit(game);
    networked_of(game->fixture, object_of(game, unit))->owner = 1;
    fixture_set(game->fixture, unit, "hand", instar_value_string("ace"));
    fixture_set(game->fixture, unit, "load", instar_value_number(0.7));
    session_run(game, SECOND);
    assert_string_equal(seen(game, owner, unit, "hand").as.text.data, "ace");
    assert_string_equal(seen(game, other, unit, "hand").as.text.data, "");
    assert_true(seen(game, owner, unit, "load").as.number == 0.7);
    assert_true(fabs(seen(game, other, unit, "load").as.number - 0.6) < 1e-9);

    networked_of(game->fixture, object_of(game, unit))->owner = 2;
    fixture_set(game->fixture, unit, "hand", instar_value_string("king"));
    fixture_set(game->fixture, unit, "load", instar_value_number(1.1));
    session_run(game, SECOND);
    assert_string_equal(seen(game, owner, unit, "hand").as.text.data, "");
    assert_string_equal(seen(game, other, unit, "hand").as.text.data, "king");
    /* The nearest multiple, 1.2, is past the limit. */
    assert_true(seen(game, owner, unit, "load").as.number == 1.1);
    session_close(game);
}

static void a_value_that_fails_the_checks_is_not_taken(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_component unit = spawn_unit(game);
    fixture_set(game->fixture, unit, "hp", instar_value_integer(5));
    session_run(game, 5);
    *(int32_t *)instar_component_data(game->engine, unit) = INT32_MAX;
    session_run(game, 5);
    assert_int_equal(seen(game, visitor, unit, "hp").as.integer, 5);
    assert_contains(visitor->fixture->log, "unit.hp: 2147483647 is above the maximum, 100000");
    fixture_set(game->fixture, unit, "hp", instar_value_integer(6));
    session_run(game, 5);
    assert_int_equal(seen(game, visitor, unit, "hp").as.integer, 6);
    session_close(game);
}

static void a_value_of_megabytes_arrives(void **state) {
    (void)state;
    static char story[2 << 20];
    for (size_t i = 0; i + 1 < sizeof story; i++) {
        story[i] = (char)('a' + (i * i * i >> 9) % 26);
    }
    session *game =
        session_open((instar_link_desc){.conditions = bad_link}, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_component unit = spawn_unit(game);
    session_run(game, SECOND);
    fixture_set(game->fixture, unit, "story", instar_value_string(story));
    session_finish(game);
    assert_up_to_date(game, visitor);
    session_close(game);
}

static void a_value_that_packs_too_well_goes_unpacked(void **state) {
    (void)state;
    static char story[100000];
    memset(story, 'a', sizeof story - 1);
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    fixture_set(game->fixture, spawn_unit(game), "story", instar_value_string(story));
    session_finish(game);
    assert_up_to_date(game, visitor);
    session_close(game);
}

static void clients_migrate_when_the_server_reloads(void **state) {
    (void)state;
    session *game =
        session_open((instar_link_desc){.conditions = bad_link}, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_component unit = spawn_unit(game);
    fixture_set(game->fixture, unit, "hp", instar_value_integer(7));
    session_run(game, 2 * SECOND);
    instar_component copy = guest_component(game, visitor, unit);
    fixture_set(visitor->fixture, copy, "mood", instar_value_string("calm"));
    DEFINE(game->fixture, .name = "soldier", .was = "unit", .migrate_to_defaults = true,
           FIELDS({.name = "mana",
                   .kind = INSTAR_U8,
                   .flags = REPLICATED,
                   .default_value = instar_value_number(3)},
                  {.name = "health", .was = "hp", .kind = INSTAR_I32, .flags = REPLICATED},
                  {.name = "story", .kind = INSTAR_BOOL, .flags = REPLICATED}));
    session_run(game, 2 * SECOND);
    instar_type type = type_named(visitor->fixture, "soldier");
    assert_same(instar_component_type(visitor->engine, copy), type);
    assert_int_equal(fixture_get(visitor->fixture, copy, "health").as.integer, 7);
    assert_int_equal(fixture_get(visitor->fixture, copy, "mana").as.integer, 3);
    assert_string_equal(fixture_get(visitor->fixture, copy, "mood").as.text.data, "calm");
    assert_null(instar_schema_field(visitor->engine, type, "goal"));
    fixture_set(game->fixture, unit, "health", instar_value_integer(INT32_MAX));
    const guest *late = session_join(game, set_up);
    session_finish(game);
    assert_up_to_date(game, visitor);
    assert_up_to_date(game, late);
    session_close(game);
}

typedef struct narrow_unit {
    int16_t hp;
} narrow_unit;

static void set_up_narrow(engine_fixture *fixture, bool is_server) {
    (void)is_server;
    DEFINE(fixture, .name = "unit", .size = sizeof(narrow_unit), .align = _Alignof(narrow_unit),
           FIELDS({INSTAR_FIELD(narrow_unit, hp), .flags = REPLICATED}));
}

static void a_struct_that_cannot_match_is_refused_by_name(void **state) {
    (void)state;
    static const char problem[] =
        "unit.hp does not match: it is of kind i32 on the server and i16 here";
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    spawn_unit(game);
    const guest *visitor = session_invite(game, set_up_narrow);
    session_run(game, 10);
    assert_int_equal(instar_client_get_state(visitor->client), INSTAR_CLIENT_FAILED);
    assert_contains(instar_client_failure(visitor->client), problem);
    assert_contains(game->fixture->log, problem);
    assert_int_equal(instar_object_count(visitor->engine), 0);
    assert_int_equal(instar_server_client_count(game->server), 0);
    session_close(game);
}

static void an_unchanged_world_costs_a_keep_alive(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    session_join(game, set_up);
    instar_component unit = {0};
    for (int i = 0; i < 3000; i++) {
        unit = spawn_unit(game);
    }
    session_run(game, 2 * SECOND);
    instar_net_stats before = stats_of(game, 1);
    assert_int_equal(before.objects, 3000);
    fixture_set(game->fixture, unit, "hiddenPlan", instar_value_string("not sent"));
    set_up(game->fixture, true);
    session_run(game, SECOND);
    assert_int_equal(stats_of(game, 1).packets_sent - before.packets_sent, SECOND);
    assert_in_range(stats_of(game, 1).bytes_sent - before.bytes_sent, 1, 20 * SECOND);
    session_close(game);
}

static void moving_one_sibling_does_not_send_the_others(void **state) {
    (void)state;
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_object elder = object_of(game, spawn_unit(game));
    for (int i = 0; i < 2000; i++) {
        spawn_unit(game);
    }
    session_run(game, SECOND);
    uint64_t bytes_before = stats_of(game, 1).bytes_sent;
    object_table *objects = &game->engine->objects;
    for (int i = 0; i < 5; i++) {
        uint32_t newcomer = handle_index(object_of(game, spawn_unit(game)).id);
        while (object_at(objects, newcomer)->previous_sibling != handle_index(elder.id)) {
            uint32_t second = object_at(objects, handle_index(elder.id))->next_sibling;
            hierarchy_unlink(objects, second);
            hierarchy_link(objects, second, NO_INDEX);
        }
        session_run(game, 5);
    }
    assert_in_range(stats_of(game, 1).bytes_sent - bytes_before, 1, 2000);
    assert_up_to_date(game, visitor);
    session_close(game);
}

static instar_object place(session *game, const char *name, float x) {
    instar_object object = instar_object_find(game->engine, name);
    instar_type type = type_named(game->fixture, INSTAR_TRANSFORM);
    object = object.id != 0 ? object : object_of(game, fixture_spawn(game->fixture, name, type));
    assert_true(instar_transform_set_world_position(game->engine, object, (instar_vec3){x, 0, 0}));
    return object;
}

/* `expected` has the first letters of the names. */
static void assert_sees(session *game, const guest *visitor, const char *expected) {
    static const char *const names[] = {"avatar", "bush", "castle", "door", "sun"};
    char letters[COUNT_OF(names) + 1] = {0};
    session_run(game, SECOND / 2);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (instar_object_find(visitor->engine, names[i]).id != 0) {
            letters[strlen(letters)] = names[i][0];
        }
    }
    assert_string_equal(letters, expected);
}

static bool is_not_hidden(instar_engine *engine, uint32_t player, instar_object object,
                          void *user) {
    assert_int_equal(player, 1);
    return strcmp(instar_object_name(engine, object), *(const char **)user) != 0;
}

static void interest_follows_distance_and_the_hosts_rule(void **state) {
    (void)state;
    const char *hidden = "";
    session *game =
        session_open(perfect,
                     (instar_server_desc){
                         .view_distance = 10, .is_visible = is_not_hidden, .user = (void *)&hidden},
                     NULL);
    const guest *visitor = session_join(game, NULL);
    networked_of(game->fixture, place(game, "avatar", 0))->owner = 1;
    place(game, "bush", 9);
    assert_true(
        instar_object_set_parent(game->engine, place(game, "door", 0), place(game, "castle", 100)));
    networked_of(game->fixture, place(game, "sun", 1e6F))->audience = INSTAR_AUDIENCE_EVERYONE;
    assert_sees(game, visitor, "abs");
    place(game, "bush", 10.5F);
    assert_sees(game, visitor, "abs");
    place(game, "avatar", 95);
    assert_sees(game, visitor, "acds");
    hidden = "sun";
    assert_sees(game, visitor, "acd");
    networked_of(game->fixture, place(game, "castle", 100))->audience = INSTAR_AUDIENCE_OWNER;
    assert_sees(game, visitor, "a");
    assert_true(instar_server_set_viewpoint(game->server, 1, place(game, "bush", 11)));
    assert_sees(game, visitor, "ab");
    session_close(game);
}

static void the_budget_holds_and_nothing_starves(void **state) {
    (void)state;
    enum {
        UNITS = 400,
        BUDGET = 8000,
        SECONDS = 20
    };
    static const float priorities[] = {10, 1, 0.1F};
    session *game = session_open(perfect, (instar_server_desc){0}, set_up);
    const guest *visitor = session_join(game, set_up);
    instar_component units[UNITS];
    for (size_t i = 0; i < UNITS; i++) {
        units[i] = spawn_unit(game);
        networked_of(game->fixture, object_of(game, units[i]))->priority =
            priorities[i < 3 ? i : 1];
    }
    session_run(game, SECOND);
    assert_true(instar_server_set_budget(game->server, 1, BUDGET));
    uint64_t bytes_before = stats_of(game, 1).bytes_sent;
    int64_t worst_delays[UNITS] = {0};
    for (int64_t frame = 1; frame <= (int64_t)SECONDS * SECOND; frame++) {
        for (size_t i = 0; i < UNITS; i++) {
            fixture_set(game->fixture, units[i], "hp", instar_value_integer(frame));
            int64_t delay = frame - seen(game, visitor, units[i], "hp").as.integer;
            worst_delays[i] = delay > worst_delays[i] ? delay : worst_delays[i];
        }
        session_run(game, 1);
    }
    assert_in_range(stats_of(game, 1).bytes_sent - bytes_before, BUDGET * (SECONDS - 1),
                    BUDGET * (SECONDS + 1));
    assert_true(worst_delays[0] * 2 < worst_delays[1] && worst_delays[1] * 2 < worst_delays[2]);
    for (size_t i = 0; i < UNITS; i++) {
        assert_in_range(worst_delays[i], 1, i == 2 ? 5 * SECOND : SECOND);
    }
    session_finish(game);
    assert_up_to_date(game, visitor);
    session_close(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_without_the_flag_never_leaves_the_server),
        cmocka_unit_test(an_object_is_sent_for_a_replicated_field_or_a_mark),
        cmocka_unit_test(a_remove_and_an_add_arrive_as_both),
        cmocka_unit_test(a_reference_is_nil_until_its_target_comes),
        cmocka_unit_test(a_clients_own_objects_stay_its_own),
        cmocka_unit_test(an_older_object_with_a_servers_id_is_reported),
        cmocka_unit_test(the_owner_alone_gets_its_fields_and_exact_numbers),
        cmocka_unit_test(a_value_that_fails_the_checks_is_not_taken),
        cmocka_unit_test(a_value_of_megabytes_arrives),
        cmocka_unit_test(a_value_that_packs_too_well_goes_unpacked),
        cmocka_unit_test(clients_migrate_when_the_server_reloads),
        cmocka_unit_test(a_struct_that_cannot_match_is_refused_by_name),
        cmocka_unit_test(an_unchanged_world_costs_a_keep_alive),
        cmocka_unit_test(moving_one_sibling_does_not_send_the_others),
        cmocka_unit_test(interest_follows_distance_and_the_hosts_rule),
        cmocka_unit_test(the_budget_holds_and_nothing_starves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
