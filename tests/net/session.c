#include "net/session.h"

#include "core/engine.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/value_bytes.h"

#include <instar/join_key.h>

#include <math.h>
#include <stdlib.h>

enum {
    MOST_FRAMES_TO_WAIT = 30 * FRAMES_PER_SECOND,
    MOST_COMPONENTS = 64,
    SEEDS_FOR_A_KEY = 7,
};

static const double frame_seconds = 1.0 / FRAMES_PER_SECOND;

const instar_link_conditions bad_link = {
    .loss = 0.2, .duplication = 0.05, .delay = 0.2, .jitter = 0.03};

static instar_transport secured(const session *game, instar_engine *engine,
                                instar_transport plain) {
    instar_side side = engine == game->engine ? INSTAR_SIDE_SERVER : INSTAR_SIDE_CLIENT;
    return game->has_key ? instar_transport_with_key(engine, plain, side, &(instar_join_key){{1}})
                         : plain;
}

session *session_open(instar_link_desc link, instar_server_desc desc, game_setup *setup) {
    session *game = calloc(1, sizeof *game);
    assert_non_null(game);
    game->link = instar_link_create(&link);
    game->fixture = fixture_create((instar_engine_desc){.seed = link.seed});
    game->engine = game->fixture->engine;
    if (setup) {
        setup(game->fixture, true);
    }
    game->has_key = link.seed % SEEDS_FOR_A_KEY == SEEDS_FOR_A_KEY - 1;
    desc.transport = secured(game, game->engine, instar_link_listen(game->link));
    game->server = instar_server_create(game->engine, &desc);
    assert_non_null(game->server);
    return game;
}

void session_close(session *game) {
    for (size_t i = 0; i < game->guest_count; i++) {
        fixture_destroy(game->guests[i].fixture);
    }
    fixture_destroy(game->fixture);
    instar_link_destroy(game->link);
    free(game);
}

void session_connect(session *game, guest *visitor) {
    instar_transport transport = secured(game, visitor->engine, instar_link_connect(game->link));
    visitor->client =
        instar_client_create(visitor->engine, &(instar_client_desc){.transport = transport});
    assert_non_null(visitor->client);
}

guest *session_invite(session *game, game_setup *setup) {
    assert_true(game->guest_count < MOST_GUESTS);
    guest *visitor = &game->guests[game->guest_count++];
    visitor->fixture = fixture_create((instar_engine_desc){0});
    visitor->engine = visitor->fixture->engine;
    if (setup) {
        setup(visitor->fixture, false);
    }
    session_connect(game, visitor);
    return visitor;
}

guest *session_join(session *game, game_setup *setup) {
    guest *visitor = session_invite(game, setup);
    for (size_t i = 0; !instar_net_has_player(game->engine, instar_client_player(visitor->client));
         i++) {
        assert_string_equal(instar_client_failure(visitor->client), "");
        assert_true(i < MOST_FRAMES_TO_WAIT);
        session_run(game, 1);
    }
    return visitor;
}

static void run_frame(session *game, bool server_steps) {
    instar_link_advance(game->link, frame_seconds);
    assert_true(!server_steps || instar_engine_step(game->engine));
    assert_true(instar_server_update(game->server, frame_seconds));
    for (size_t i = 0; i < game->guest_count; i++) {
        const guest *visitor = &game->guests[i];
        if (visitor->client && instar_client_get_state(visitor->client) <= INSTAR_CLIENT_JOINED) {
            assert_true(instar_engine_step(visitor->engine));
            assert_true(instar_client_update(visitor->client, frame_seconds));
        }
    }
}

void session_run(session *game, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        run_frame(game, true);
    }
}

void session_finish(session *game) {
    assert_true(instar_server_finish(game->server));
    for (size_t i = 0; instar_server_client_count(game->server) > 0; i++) {
        assert_true(i < MOST_FRAMES_TO_WAIT);
        run_frame(game, false);
    }
    for (size_t i = 0; i < game->guest_count; i++) {
        const instar_client *client = game->guests[i].client;
        if (client) {
            assert_string_equal(instar_client_failure(client), "");
            assert_int_equal(instar_client_get_state(client), INSTAR_CLIENT_FINISHED);
        }
    }
}

instar_object guest_object(const session *game, const guest *visitor, instar_object object) {
    return instar_object_from_id(visitor->engine, instar_object_id(game->engine, object));
}

instar_component guest_component(const session *game, const guest *visitor,
                                 instar_component component) {
    return instar_component_from_id(visitor->engine, instar_component_id(game->engine, component));
}

instar_type type_named(const engine_fixture *fixture, const char *name) {
    instar_type type = instar_engine_component_type(fixture->engine, name);
    assert_true(type.id);
    return type;
}

instar_networked *networked_of(engine_fixture *fixture, instar_object object) {
    instar_type type = type_named(fixture, INSTAR_NETWORKED);
    instar_component mark = instar_object_component(fixture->engine, object, type);
    mark = mark.id != 0 ? mark : instar_component_add(fixture->engine, object, type);
    return instar_component_data(fixture->engine, mark);
}

static bool is_sent(instar_engine *engine, instar_object object) {
    instar_component components[MOST_COMPONENTS];
    size_t count = instar_object_components(engine, object, components, MOST_COMPONENTS);
    assert_true(count <= MOST_COMPONENTS);
    for (size_t i = 0; i < count; i++) {
        const instar_schema_info *info =
            instar_schema(engine, instar_component_type(engine, components[i]));
        for (size_t j = 0; j < info->field_count; j++) {
            if (info->fields[j].flags & INSTAR_FIELD_REPLICATED) {
                return true;
            }
        }
    }
    return false;
}

/* The client's handle for a target of the server's, which is none if that is not sent. */
static uint64_t expected_target(const session *game, const guest *visitor, instar_value target) {
    if (target.as.object.id == 0) {
        return 0;
    }
    return target.kind == INSTAR_OBJECT ? guest_object(game, visitor, target.as.object).id
                                        : guest_component(game, visitor, target.as.component).id;
}

static void assert_near(const instar_field_info *field, instar_value own, instar_value copied) {
    bool is_vector = kind_family_of(field->kind) == FAMILY_VECTOR;
    for (size_t i = 0; i < (is_vector ? field->size / sizeof(float) : 1); i++) {
        double expected = is_vector ? own.as.vector[i] : own.as.number;
        double actual = is_vector ? copied.as.vector[i] : copied.as.number;
        assert_true(fabs(expected - actual) <= field->precision / 2 + fabs(expected) * 1e-6);
    }
}

static void assert_same_bytes(const session *game, const guest *visitor,
                              const instar_field_info *fields[2], const char *elements[2]) {
    const instar_allocator allocator = {0};
    byte_writer own = {.allocator = &allocator};
    byte_writer copied = own;
    element_write(game->engine, &own, fields[0], elements[0]);
    element_write(visitor->engine, &copied, fields[1], elements[1]);
    if (own.length != copied.length || memcmp(own.data, copied.data, own.length) != 0) {
        fail_msg("the field %s differs", fields[0]->name);
    }
    byte_writer_free(&own);
    byte_writer_free(&copied);
}

static void assert_same_field(const session *game, const guest *visitor,
                              const instar_field_info *fields[2], const char *rows[2]) {
    for (size_t i = 0; i < field_element_count(fields[0]); i++) {
        const char *elements[] = {rows[0] + field_element_offset(fields[0], i),
                                  rows[1] + field_element_offset(fields[1], i)};
        instar_value own = field_decode(game->engine, fields[0], elements[0]);
        instar_value copied = field_decode(visitor->engine, fields[1], elements[1]);
        if (kind_family_of(own.kind) == FAMILY_REFERENCE) {
            assert_int_equal(copied.as.object.id, expected_target(game, visitor, own));
        } else if (own.kind == INSTAR_ENUM) {
            assert_string_equal(copied.as.text.data, own.as.text.data);
        } else if (fields[0]->precision > 0) {
            assert_near(fields[0], own, copied);
        } else {
            assert_same_bytes(game, visitor, fields, elements);
        }
    }
}

/* False for an edge to an object that is not sent, which the client cannot have. */
static bool assert_same_component(const session *game, const guest *visitor,
                                  instar_component component) {
    instar_engine *engine = game->engine;
    const instar_schema_info *info =
        instar_schema(engine, instar_component_type(engine, component));
    instar_component copy = guest_component(game, visitor, component);
    if (info->flags & INSTAR_SCHEMA_RELATIONSHIP) {
        instar_object target = guest_object(game, visitor, instar_edge_target(engine, component));
        if (target.id == 0) {
            return false;
        }
        assert_same(instar_edge_target(visitor->engine, copy), target);
    }
    assert_true(copy.id);
    instar_type type = instar_component_type(visitor->engine, copy);
    const char *rows[] = {instar_component_read(engine, component),
                          instar_component_read(visitor->engine, copy)};
    bool is_owner = instar_net_owner(engine, instar_component_object(engine, component)) ==
                    instar_client_player(visitor->client);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *fields[] = {
            &info->fields[i], instar_schema_field(visitor->engine, type, info->fields[i].name)};
        if ((fields[0]->flags & INSTAR_FIELD_REPLICATED) &&
            (is_owner || !(fields[0]->flags & INSTAR_FIELD_OWNER_ONLY))) {
            assert_non_null(fields[1]);
            assert_same_field(game, visitor, fields, rows);
        }
    }
    return true;
}

static void assert_same_object(const session *game, const guest *visitor, instar_object object) {
    instar_engine *engine = game->engine;
    instar_object copy = guest_object(game, visitor, object);
    assert_true(copy.id);
    assert_string_equal(instar_object_name(visitor->engine, copy),
                        instar_object_name(engine, object));
    assert_int_equal(instar_object_is_active(visitor->engine, copy),
                     instar_object_is_active(engine, object));
    assert_int_equal(
        instar_object_parent(visitor->engine, copy).id,
        expected_target(game, visitor, instar_value_object(instar_object_parent(engine, object))));
    instar_component components[MOST_COMPONENTS];
    size_t count = instar_object_components(engine, object, components, MOST_COMPONENTS);
    size_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        copied += assert_same_component(game, visitor, components[i]);
    }
    assert_int_equal(instar_object_components(visitor->engine, copy, NULL, 0), copied);
}

/* The next of an object's siblings that is sent. */
static instar_object next_sent(instar_engine *engine, instar_object object) {
    do {
        object = instar_object_next_sibling(engine, object);
    } while (object.id != 0 && !is_sent(engine, object));
    return object;
}

/* Among the client's roots are also those whose parents are not sent. */
static void assert_same_order(const session *game, const guest *visitor, instar_object object) {
    instar_object next = next_sent(game->engine, object);
    instar_object copy = guest_object(game, visitor, object);
    instar_object wanted = next.id != 0 ? guest_object(game, visitor, next) : copy;
    while (copy.id != wanted.id) {
        copy = instar_object_next_sibling(visitor->engine, copy);
        assert_true(copy.id);
    }
}

void assert_up_to_date(const session *game, const guest *visitor) {
    const object_table *objects = &game->engine->objects;
    size_t sent = 0;
    for (uint32_t index = 0; index < objects->records.count; index++) {
        instar_object object = object_handle(objects, index);
        if (object_is_live(object_at(objects, index)) && is_sent(game->engine, object)) {
            assert_same_object(game, visitor, object);
            assert_same_order(game, visitor, object);
            sent++;
        }
    }
    assert_int_equal(instar_object_count(visitor->engine), sent);
}
