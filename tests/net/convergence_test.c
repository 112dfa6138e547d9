/* Whatever the server does and the link does, every client ends equal to the server. */
#include "net/session.h"
#include "support/seeds.h"

#include "base/array.h"
#include "base/hash.h"
#include "core/any_builder.h"
#include "core/field.h"
#include "core/hierarchy.h"

enum {
    SEEDS = 300,
    FRAMES = 150,
    OBJECTS = 24,
    LONG_TEXT = 3000, /* more than a packet holds */
};

typedef struct chaos {
    session *game;
    uint64_t random;
    uint32_t version; /* of the type "reloaded" */
    instar_object objects[OBJECTS];
    instar_scene annex; /* a second scene, which comes and goes */
    uint64_t fog;       /* picks what the host hides; zero for nothing */
} chaos;

static const char *const type_names[] = {"single",         "arrays",         "rounded",
                                         "reloaded",       INSTAR_TRANSFORM, INSTAR_SHAPE,
                                         INSTAR_NETWORKED, "secret",         "hand"};

static uint64_t current_seed;

static uint64_t draw(chaos *run, uint64_t count) {
    return hash_mix(++run->random) % count;
}

/* A client has the fields and members the other way round. */
static void define_every_kind(engine_fixture *fixture, const char *name, uint32_t count,
                              bool is_server) {
    static const instar_enum_member members[] = {{"on", NULL}, {"off", NULL}, {"on", NULL}};
    instar_field_desc fields[INSTAR_ANY];
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        instar_kind kind = (instar_kind)(is_server ? INSTAR_BOOL + i : INSTAR_ANY - i);
        fields[i] = (instar_field_desc){
            .name = instar_kind_name(kind),
            .kind = kind,
            .count =
                kind == INSTAR_ANY || kind == INSTAR_VALUE || kind == INSTAR_STRING ? 0 : count,
            .flags = INSTAR_FIELD_REPLICATED,
            .value_type = kind == INSTAR_VALUE ? INSTAR_NUMBER_SEQUENCE : NULL,
            .members = kind == INSTAR_ENUM ? members + !is_server : NULL,
            .member_count = kind == INSTAR_ENUM ? 2 : 0,
        };
    }
    DEFINE(fixture, .name = name, .fields = fields, .field_count = COUNT_OF(fields));
}

static void define_reloaded(engine_fixture *fixture, uint32_t version) {
    static const char *const names[] = {"first", "second", "third"};
    DEFINE(
        fixture, .name = "reloaded",
        FIELDS(
            {.name = "kept", .kind = INSTAR_I32, .flags = INSTAR_FIELD_REPLICATED},
            {.name = names[version % 3], .kind = INSTAR_STRING, .flags = INSTAR_FIELD_REPLICATED},
            {.name = "changing",
             .kind = version % 2 ? INSTAR_VEC3 : INSTAR_U8,
             .flags = INSTAR_FIELD_REPLICATED}));
}

static void set_up(engine_fixture *fixture, bool is_server) {
    define_every_kind(fixture, is_server ? "single" : "arrays", is_server ? 0 : 3, is_server);
    define_every_kind(fixture, is_server ? "arrays" : "single", is_server ? 3 : 0, is_server);
    define_reloaded(fixture, 0);
    DEFINE(fixture, .name = "rounded",
           FIELDS({.name = "place",
                   .kind = INSTAR_VEC3,
                   .flags = INSTAR_FIELD_REPLICATED,
                   .precision = 0.01},
                  {.name = "angle",
                   .kind = INSTAR_F64,
                   .flags = INSTAR_FIELD_REPLICATED,
                   .precision = 0.5}));
    DEFINE(fixture, .name = "secret", FIELDS({.name = "plan", .kind = INSTAR_I32}));
    DEFINE(fixture, .name = "hand",
           FIELDS({.name = "card", .kind = INSTAR_U32, .flags = INSTAR_FIELD_OWNER_ONLY},
                  {.name = "goal", .kind = INSTAR_OBJECT, .flags = INSTAR_FIELD_OWNER_ONLY}));
    DEFINE(fixture, .name = "likes", .flags = INSTAR_SCHEMA_RELATIONSHIP);
    DEFINE(fixture, .name = "rides",
           .flags = INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_EXCLUSIVE | INSTAR_SCHEMA_CASCADE);
}

/* Mostly a small step, which is what the coding of words is made for. */
static double draw_number(chaos *run, double old) {
    double size = draw(run, 8) == 0 ? (double)(1ULL << draw(run, 40)) : 1;
    return (draw(run, 16) == 0 ? 0 : old) + ((double)draw(run, 2001) - 1000) / 1000 * size;
}

static instar_object draw_object(chaos *run) {
    instar_object object = run->objects[draw(run, OBJECTS)];
    return instar_object_is_alive(run->game->engine, object) ? object : (instar_object){0};
}

static instar_component draw_component(chaos *run, instar_object object) {
    instar_component components[OBJECTS * 2];
    size_t count = object.id != 0 ? instar_object_components(run->game->engine, object, components,
                                                             COUNT_OF(components))
                                  : 0;
    return count > 0 ? components[draw(run, count)] : (instar_component){0};
}

static instar_value draw_text(chaos *run) {
    static char text[LONG_TEXT + 1];
    size_t length = draw(run, draw(run, 10) == 0 ? LONG_TEXT : 8);
    for (size_t i = 0; i < length; i++) {
        text[i] = (char)('a' + draw(run, 26));
    }
    text[length] = 0;
    return instar_value_string(text);
}

static instar_value draw_table(chaos *run) {
    instar_engine *engine = run->game->engine;
    reason why;
    any_builder builder = {.engine = engine, .name = "", .why = &why};
    instar_value items[] = {instar_value_string("text"), draw_text(run), instar_value_number(1),
                            instar_value_object(draw_object(run))};
    assert_true(any_open_table(&builder));
    for (size_t i = 0; i < (items[3].as.object.id != 0 ? 4U : 2U); i++) {
        assert_true(any_put(&builder, &items[i]));
    }
    instar_any stored = {0};
    assert_true(any_close_table(&builder) &&
                any_store(engine, any_result(&builder), &stored, &why));
    any_builder_free(&builder);
    return instar_any_value(engine, stored);
}

static instar_value draw_sequence(chaos *run) {
    const instar_keypoint keypoints[] = {{.time = 0, .value = {(double)draw(run, 5)}}, {.time = 1}};
    return instar_value_sequence(
        instar_sequence_make(run->game->engine, INSTAR_NUMBER_SEQUENCE, keypoints, 2));
}

static instar_value draw_value(chaos *run, const instar_field_info *field, instar_value old) {
    if (field->kind >= INSTAR_I8 && field->kind <= INSTAR_U64) {
        uint64_t step = hash_mix(++run->random) >> (draw(run, 4) == 0 ? draw(run, 64) : 60);
        old.as.unsigned_integer += draw(run, 2) ? step : 0 - step;
    } else if (field->kind == INSTAR_F32 || field->kind == INSTAR_F64) {
        old.as.number = draw_number(run, old.as.number);
    } else if (field->kind >= INSTAR_VEC2 && field->kind <= INSTAR_COLOR) {
        float *part = &old.as.vector[draw(run, field->size / sizeof(float))];
        *part = (float)draw_number(run, *part);
    } else if (field->kind == INSTAR_BOOL) {
        old.as.boolean = !old.as.boolean;
    } else if (field->kind == INSTAR_UUID) {
        old.as.uuid.bytes[draw(run, sizeof old.as.uuid)]++;
    } else if (field->kind == INSTAR_ENUM) {
        return instar_value_string(field->members[draw(run, 2)].name);
    } else if (field->kind == INSTAR_OBJECT) {
        return instar_value_object(draw_object(run));
    } else if (field->kind == INSTAR_COMPONENT) {
        return instar_value_component(draw_component(run, draw_object(run)));
    } else if (field->kind == INSTAR_STRING) {
        return draw_text(run);
    } else {
        return field->kind == INSTAR_VALUE ? draw_sequence(run) : draw_table(run);
    }
    return old;
}

/* Some values are out of range, and are refused as anywhere. */
static void write_field(chaos *run, instar_object object) {
    instar_engine *engine = run->game->engine;
    instar_component component = draw_component(run, object);
    const instar_schema_info *info =
        component.id != 0 ? instar_schema(engine, instar_component_type(engine, component)) : NULL;
    if (!info || info->field_count == 0) {
        return;
    }
    const instar_field_info *field = &info->fields[draw(run, info->field_count)];
    size_t element = draw(run, field_element_count(field));
    instar_value old;
    assert_true(instar_component_get_element(engine, component, field->name, element, &old));
    instar_value value = strcmp(field->name, "owner") == 0 ? instar_value_unsigned(draw(run, 4))
                                                           : draw_value(run, field, old);
    instar_component_set_element(engine, component, field->name, element, value);
}

static instar_type draw_type(chaos *run) {
    return type_named(run->game->fixture, type_names[draw(run, COUNT_OF(type_names))]);
}

/* Its elder siblings go behind it, as when an editor drags it to the top. */
static void put_first(instar_engine *engine, instar_object object) {
    object_table *objects = &engine->objects;
    const object_record *record = object_lookup(objects, object);
    for (;;) {
        uint32_t first = record->parent != NO_INDEX
                             ? object_at(objects, record->parent)->first_child
                             : objects->scenes.items[record->scene].first_root;
        if (first == handle_index(object.id)) {
            return;
        }
        hierarchy_unlink(objects, first);
        hierarchy_link(objects, first, record->parent);
    }
}

static void change_shape(chaos *run, instar_object object) {
    instar_engine *engine = run->game->engine;
    instar_type type = draw_type(run);
    uint64_t choice = draw(run, 14);
    if (choice == 0) {
        instar_object_destroy(engine, object);
    } else if (choice == 1) {
        instar_object_set_name(engine, object, draw_text(run).as.text.data);
    } else if (choice == 2) {
        instar_object_set_parent(engine, object, draw_object(run));
    } else if (choice == 3) {
        instar_object_set_active(engine, object, draw(run, 2));
    } else if (choice <= 5) {
        instar_edge_add(engine, object,
                        type_named(run->game->fixture, choice == 4 ? "likes" : "rides"),
                        draw_object(run));
    } else if (choice <= 7) {
        instar_component_remove(engine, draw_component(run, object));
    } else if (choice == 8) {
        put_first(engine, object);
    } else if (choice == 9) {
        instar_object_set_scene(engine, object, run->annex);
    } else {
        instar_component_remove(engine, instar_object_component(engine, object, type));
        instar_component_add(engine, object, type);
    }
}

static void act(chaos *run) {
    instar_engine *engine = run->game->engine;
    instar_object *object = &run->objects[draw(run, OBJECTS)];
    if (!instar_object_is_alive(engine, *object)) {
        *object = fixture_object(run->game->fixture, "thing");
        instar_component_add(engine, *object, draw_type(run));
    } else if (draw(run, 12) == 0) {
        change_shape(run, *object);
    } else {
        write_field(run, *object);
    }
}

/* A client's own code may spoil its copy, too. */
static void meddle(chaos *run, const guest *visitor) {
    instar_object object = draw_object(run);
    instar_object copy = object.id != 0 ? guest_object(run->game, visitor, object) : object;
    instar_component component = copy.id != 0 ? draw_component(run, object) : (instar_component){0};
    component = component.id != 0 ? guest_component(run->game, visitor, component) : component;
    uint64_t choice = component.id != 0 ? draw(run, 5) : 5;
    if (choice == 0) {
        instar_object_destroy(visitor->engine, copy);
    } else if (choice == 1) {
        instar_component_remove(visitor->engine, component);
    } else if (choice == 2) {
        instar_object_set_name(visitor->engine, copy, "spoilt");
    } else if (choice == 3) {
        instar_component_set(visitor->engine, component, "i32", instar_value_integer(-1));
    } else if (choice == 4) {
        put_first(visitor->engine, copy);
    }
}

static void disturb(chaos *run, size_t frame, instar_snapshot **snapshot) {
    session *game = run->game;
    if (frame == FRAMES / 3) {
        session_invite(game, NULL);
        *snapshot = instar_snapshot_take(game->engine);
    } else if (frame == FRAMES * 2 / 3) {
        instar_client_destroy(game->guests[1].client);
        session_connect(game, &game->guests[1]);
    } else if (draw(run, 100) == 0) {
        define_reloaded(game->fixture, ++run->version);
    } else if (*snapshot && draw(run, 300) == 0) {
        assert_true(instar_snapshot_restore(game->engine, *snapshot));
    } else if (draw(run, 100) == 0) {
        instar_scene_destroy(game->engine, run->annex);
        run->annex = instar_scene_create(game->engine, "annex");
    } else if (draw(run, 60) == 0) {
        instar_engine_set_mode(game->engine, draw(run, 2) ? INSTAR_MODE_EDIT : INSTAR_MODE_PLAY);
    } else if (draw(run, 20) == 0) {
        run->fog = draw(run, 1000);
    } else if (draw(run, 10) == 0) {
        meddle(run, &game->guests[0]);
    }
}

static bool is_out_of_fog(instar_engine *engine, uint32_t player, instar_object object,
                          void *user) {
    (void)engine;
    uint64_t fog = ((const chaos *)user)->fog;
    return fog == 0 || hash_combine(hash_combine(fog, player), handle_index(object.id)) % 3 != 0;
}

static void assert_same_roots(const guest *first, const guest *second) {
    instar_engine *engines[] = {first->engine, second->engine};
    instar_object roots[2];
    for (size_t i = 0; i < 2; i++) {
        roots[i] = instar_scene_first_root(engines[i], instar_engine_active_scene(engines[i]));
    }
    while (roots[0].id != 0) {
        assert_true(instar_uuid_equal(instar_object_id(engines[0], roots[0]),
                                      instar_object_id(engines[1], roots[1])));
        for (size_t i = 0; i < 2; i++) {
            roots[i] = instar_object_next_sibling(engines[i], roots[i]);
        }
    }
}

static void run_seed(uint64_t seed) {
    chaos run = {.random = seed << 32};
    instar_server_desc desc = {.ticks_per_update = seed % 5 == 0 ? 3 : 1,
                               .bytes_per_second = seed % 3 == 0 ? 12000 : 0,
                               .is_visible = seed % 4 == 0 ? is_out_of_fog : NULL,
                               .user = &run};
    session *game = run.game =
        session_open((instar_link_desc){.seed = seed, .conditions = bad_link}, desc, set_up);
    run.annex = instar_scene_create(game->engine, "annex");
    session_invite(game, set_up);
    session_join(game, set_up);
    instar_snapshot *snapshot = NULL;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (uint64_t i = draw(&run, 2 * OBJECTS); i > 0; i--) {
            act(&run);
        }
        disturb(&run, frame, &snapshot);
        session_run(game, 1);
    }
    run.fog = 0;
    while (instar_client_get_state(game->guests[1].client) == INSTAR_CLIENT_CONNECTING) {
        session_run(game, 1);
    }
    if (desc.bytes_per_second == 0) {
        session_run(game, 4 * FRAMES_PER_SECOND);
        assert_up_to_date(game, &game->guests[2]);
    }
    session_finish(game);
    for (size_t i = 0; i < game->guest_count; i++) {
        assert_up_to_date(game, &game->guests[i]);
        assert_same_roots(&game->guests[i], &game->guests[0]);
    }
    assert_int_equal(game->guests[2].fixture->logged[INSTAR_LOG_ERROR], 0);
    session_close(game);
}

static void every_client_ends_equal_to_the_server(void **state) {
    (void)state;
    while (next_seed(&current_seed, SEEDS)) {
        run_seed(current_seed);
    }
    current_seed = 0;
}

static int name_failed_seed(void **state) {
    (void)state;
    if (current_seed != 0) {
        print_error("the seed was %d\n", (int)current_seed);
    }
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_client_ends_equal_to_the_server, name_failed_seed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
