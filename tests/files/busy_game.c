#include "files/busy_game.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "core/engine.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_UNITS = 64,
    ACTIONS_IN_A_TICK = 6,
};

static size_t pick(const busy_game *game, size_t count) {
    return (size_t)instar_random_between(game->engine, 0, (int64_t)count - 1);
}

/* By the order of a loop, so that another order of rows plays another game. */
static instar_component pick_unit(const busy_game *game) {
    size_t count = instar_component_count(game->engine, game->unit);
    size_t wanted = count > 0 ? pick(game, count) : 0;
    const component_type *type = registry_lookup(&game->engine->types, game->unit);
    for (uint32_t row = 0; row < type->pool.links.count; row++) {
        if (!link_is_dead(type->pool.links.items[row]) && wanted-- == 0) {
            return pool_handle_at(&type->pool, row);
        }
    }
    return (instar_component){0};
}

static void set(const busy_game *game, instar_component unit, const char *field,
                instar_value value) {
    fixture_set(game->fixture, unit, field, value);
}

static void spawn(const busy_game *game) {
    instar_engine *engine = game->engine;
    char name[16];
    (void)snprintf(name, sizeof name, "unit %zu", pick(game, 20));
    instar_scene side = instar_scene_find(engine, "side");
    instar_scene scene = side.id && pick(game, 3) == 0 ? side : instar_engine_active_scene(engine);
    instar_object object = instar_object_create(engine, scene, name);
    instar_component unit = instar_component_add(engine, object, game->unit);
    set(game, unit, "points", instar_value_integer(handle_index(unit.id) % 100));
    if (pick(game, 4) == 0) {
        instar_type emitter = instar_engine_component_type(engine, INSTAR_PARTICLE_EMITTER);
        assert_true(instar_component_add(engine, object, emitter).id);
    }
}

static void write_values(const busy_game *game, instar_component unit, instar_component other) {
    instar_engine *engine = game->engine;
    instar_value target = instar_value_object(instar_component_object(engine, other));
    instar_keypoint line[] = {{.time = 0, .value = {(double)pick(game, 5)}}, {.time = 1}};
    instar_value sequence =
        instar_value_sequence(instar_sequence_make(engine, INSTAR_NUMBER_SEQUENCE, line, 2));
    instar_value list[] = {target, instar_value_component(other), sequence,
                           instar_value_number((double)pick(game, 9))};
    instar_value table;
    assert_true(instar_table_make_list(engine, list, COUNT_OF(list), &table));
    set(game, unit, "bag", table);
    set(game, unit, "curve", sequence);
    set(game, unit, "target", target);
    set(game, unit, "partner", instar_value_component(other));
    set(game, unit, "label", instar_value_string(instar_object_name(engine, target.as.object)));
    set(game, unit, "mood", instar_value_string(pick(game, 2) ? "calm" : "angry"));
    assert_true(instar_component_set_element(engine, unit, "weights", pick(game, 3),
                                             instar_value_number(instar_random_unit(engine))));
}

static bool is_within(instar_engine *engine, instar_object object, instar_object ancestor) {
    while (object.id != 0 && object.id != ancestor.id) {
        object = instar_object_parent(engine, object);
    }
    return object.id != 0;
}

static void toggle(instar_engine *engine, instar_component found, instar_component added) {
    assert_true(found.id ? instar_component_remove(engine, found) : added.id != 0);
}

static void act(const busy_game *game, instar_component unit, instar_component other) {
    instar_engine *engine = game->engine;
    instar_object object = instar_component_object(engine, unit);
    instar_object target = instar_component_object(engine, other);
    instar_component found = {0};
    switch (pick(game, 9)) {
    case 0:
        assert_true(instar_object_destroy(engine, object));
        break;
    case 1:
        assert_true(is_within(engine, target, object) || pick(game, 3) > 0 ||
                    instar_object_set_parent(engine, object, target));
        break;
    case 2:
        assert_true(instar_object_set_active(engine, object, pick(game, 3) > 0));
        break;
    case 3:
        found = instar_object_component(engine, object, game->tag);
        toggle(engine, found, found.id ? found : instar_component_add(engine, object, game->tag));
        break;
    case 4:
    case 5:
        found = instar_edge_find(engine, object, game->likes, target);
        if (object.id != target.id) {
            toggle(engine, found,
                   found.id ? found : instar_edge_add(engine, object, game->likes, target));
        }
        break;
    case 6:
        assert_true((pick(game, 2) ? instar_timer_after : instar_timer_every)(
                        engine, unit, instar_random_unit(engine), "Alarm")
                        .id);
        break;
    default:
        write_values(game, unit, other);
    }
}

static void run(instar_engine *engine, double seconds, void *user) {
    (void)seconds;
    busy_game *game = user;
    game->tally.jumps += instar_input_pressed(engine, 1, "jump");
    game->tally.steering += instar_input_axis(engine, 2, "steer") > 0;
    for (size_t i = 0; i < ACTIONS_IN_A_TICK; i++) {
        size_t count = instar_component_count(engine, game->unit);
        if (count == 0 || (count < MOST_UNITS && pick(game, 4) == 0)) {
            spawn(game);
        } else {
            instar_component unit = pick_unit(game);
            act(game, unit, pick_unit(game));
        }
    }
}

/* What is played here depends on the frames' times. */
static void update(instar_engine *engine, double seconds, void *user) {
    const busy_game *game = user;
    instar_component unit = pick_unit(game);
    if (unit.id) {
        set(game, unit, "age", instar_value_number(seconds + instar_input_held(engine, 1, "jump")));
    }
}

static size_t save_tally(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    if (capacity >= sizeof(busy_tally)) {
        memcpy(bytes, &((busy_game *)user)->tally, sizeof(busy_tally));
        bytes_reorder(bytes, sizeof(busy_tally), sizeof(uint32_t));
    }
    return sizeof(busy_tally);
}

static void restore_tally(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine;
    byte_reader reader = byte_reader_of(bytes, size);
    read_numbers(&reader, &((busy_game *)user)->tally, sizeof(busy_tally), sizeof(uint32_t));
}

static uint64_t hash_tally(const instar_engine *engine, void *user) {
    (void)engine;
    return hash_bytes(&((busy_game *)user)->tally, sizeof(busy_tally), 0);
}

#define COUNTER(member)                                                                            \
    static void count_##member(instar_engine *engine, instar_component unit, void *user) {         \
        (void)engine, (void)unit;                                                                  \
        ((busy_game *)user)->tally.member++;                                                       \
    }
COUNTER(added)
COUNTER(changed)
COUNTER(removed)
COUNTER(alarms)

static void define_unit(busy_game *game) {
    static const instar_enum_member moods[] = {{.name = "calm"}, {.name = "angry"}};
    game->unit = DEFINE(
        game->fixture, .name = "busy.unit", REQUIRES(INSTAR_TRANSFORM),
        FIELDS({.name = "points", .kind = INSTAR_I16, .min = instar_value_integer(-5)},
               {.name = "age", .kind = INSTAR_F64},
               {.name = "weights", .kind = INSTAR_F32, .count = 3},
               {.name = "mood", .kind = INSTAR_ENUM, .members = moods, .member_count = 2},
               {.name = "label", .kind = INSTAR_STRING}, {.name = "target", .kind = INSTAR_OBJECT},
               {.name = "partner", .kind = INSTAR_COMPONENT},
               {.name = "curve", .kind = INSTAR_VALUE, .value_type = INSTAR_NUMBER_SEQUENCE},
               {.name = "bag", .kind = INSTAR_ANY}));
}

static void define_inputs(instar_engine *engine, const char *button, const char *axis) {
    assert_true(instar_input_register_button(engine, &(instar_button_desc){.name = button}));
    assert_true(instar_input_register_axis(engine, &(instar_axis_desc){.name = axis}));
}

busy_game *busy_game_create(uint64_t seed, bool is_shuffled) {
    busy_game *game = calloc(1, sizeof *game);
    assert_non_null(game);
    game->fixture = fixture_create((instar_engine_desc){.seed = seed});
    instar_engine *engine = game->engine = game->fixture->engine;
    if (is_shuffled) {
        DEFINE(game->fixture, .name = "busy.unused");
        define_inputs(engine, "duck", "lean");
        define_unit(game);
    }
    game->tag = DEFINE(game->fixture, .name = "busy.tag");
    game->likes = DEFINE(game->fixture, .name = "busy.likes", .flags = INSTAR_SCHEMA_RELATIONSHIP,
                         FIELDS({.name = "much", .kind = INSTAR_BOOL}));
    if (!is_shuffled) {
        define_unit(game);
    }
    define_inputs(engine, "jump", "steer");
    assert_true(instar_engine_group_types(engine, (instar_type[]){game->unit, game->tag}, 2));
    assert_true(instar_method_register(
        engine, &(instar_method_desc){
                    .type = game->unit, .name = "Alarm", .run = count_alarms, .user = game}));
    instar_observer_desc observer = {.name = "tally",
                                     .type = game->unit,
                                     .added = count_added,
                                     .removed = count_removed,
                                     .changed = count_changed,
                                     .user = game};
    assert_true(instar_observer_add(engine, &observer).id);
    instar_system_desc systems[] = {
        {"busy", .run = run, .user = game, .save = save_tally, .restore = restore_tally,
         .checksum = hash_tally},
        {"busy.update", INSTAR_PHASE_UPDATE, .run = update, .user = game},
    };
    assert_true(instar_system_add(engine, &systems[0]).id);
    assert_true(instar_system_add(engine, &systems[1]).id);
    return game;
}

void busy_game_destroy(busy_game *game) {
    fixture_destroy(game->fixture);
    free(game);
}

void busy_game_step(const busy_game *game, size_t ticks) {
    for (size_t i = 0; i < ticks; i++) {
        assert_true(instar_engine_step(game->engine));
    }
}

saved_game save_of(instar_engine *engine) {
    saved_game saved = {0};
    void *bytes = instar_game_save_bytes(engine, &saved.size);
    assert_string_equal(bytes ? "" : instar_last_error(engine), "");
    saved.bytes = memory_duplicate(&(instar_allocator){0}, bytes, saved.size);
    instar_free(engine, bytes);
    return saved;
}

bool load_into(instar_engine *engine, saved_game saved) {
    return instar_game_load_bytes(engine, "slot", saved.bytes, saved.size);
}

void assert_same_world(instar_engine *first, instar_engine *second) {
    assert_int_equal(instar_engine_checksum(first), instar_engine_checksum(second));
    saved_game saves[] = {save_of(first), save_of(second)};
    assert_int_equal(saves[0].size, saves[1].size);
    assert_true(memcmp(saves[0].bytes, saves[1].bytes, saves[0].size) == 0);
    free(saves[0].bytes);
    free(saves[1].bytes);
}
