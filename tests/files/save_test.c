#include "files/busy_game.h"

#include "core/engine.h"
#include "files/save_game.h"
#include "support/scratch_folder.h"

#include <math.h>
#include <stdlib.h>

/* What the host does between frames: references into a scene that goes become placeholders, and a
 * write is still owed to the observers. */
static void meddle(const busy_game *game, size_t round) {
    instar_engine *engine = game->engine;
    instar_scene side = instar_scene_find(engine, "side");
    assert_true(side.id ? instar_scene_destroy(engine, side)
                        : instar_scene_create(engine, "side").id != 0);
    const pool *units = &registry_lookup(&engine->types, game->unit)->pool;
    if (units->live_count > 0) {
        fixture_set(game->fixture, pool_handle_at(units, 0), "points",
                    instar_value_integer((int64_t)round + 200));
    }
}

static void resumed_game_goes_on_like_one_that_never_stopped(void **state) {
    (void)state;
    uint32_t placeholders = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        busy_game *steady = busy_game_create(seed, false);
        busy_game *resumed = busy_game_create(seed + 100, true);
        for (size_t round = 0; round < 8; round++) {
            meddle(steady, round);
            placeholders += steady->engine->objects.absent_count;
            saved_game saved = save_of(steady->engine);
            busy_game_step(resumed, round);
            assert_true(load_into(resumed->engine, saved));
            free(saved.bytes);
            assert_same_world(steady->engine, resumed->engine);
            busy_game_step(steady, 40);
            busy_game_step(resumed, 40);
            assert_same_world(steady->engine, resumed->engine);
        }
        assert_true(steady->tally.alarms > 0 && instar_particle_count(steady->engine) > 0);
        assert_string_equal(resumed->fixture->log, "");
        busy_game_destroy(steady);
        busy_game_destroy(resumed);
    }
    assert_true(placeholders > 0);
}

static void world_of_many_blocks_loads_whole(void **state) {
    engine_fixture *fixture = *state;
    instar_type transform = instar_engine_component_type(fixture->engine, INSTAR_TRANSFORM);
    for (size_t i = 0; i < 20000; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%zu", i);
        fixture_set(fixture, fixture_spawn(fixture, name, transform), "position",
                    instar_value_vec3((float)i, 1, 2));
    }
    engine_fixture *other = fixture_create((instar_engine_desc){0});
    saved_game saved = save_of(fixture->engine);
    assert_true(load_into(other->engine, saved));
    assert_same_world(fixture->engine, other->engine);
    assert_true(saved.size < 20000 * (sizeof(instar_uuid) + sizeof(instar_transform) / 2));
    free(saved.bytes);
    fixture_destroy(other);
}

static void slots_that_ran_out_of_generations_stay_retired(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type tag = DEFINE(fixture, .name = "tag");
    fixture_spawn(fixture, "old", tag);
    object_at(&engine->objects, 0)->stamp =
        stamp_of_age(TAG_OBJECT, LAST_GENERATION - 1, engine_salt(engine));
    registry_lookup(&engine->types, tag)->pool.slots.items[0].stamp =
        stamp_of_age(type_tag(tag), LAST_GENERATION - 1, engine_salt(engine));
    assert_true(instar_object_destroy(engine, instar_object_find(engine, "old")));
    saved_game saved = save_of(engine);
    assert_true(load_into(engine, saved));
    instar_component next = fixture_spawn(fixture, "new", tag);
    assert_int_equal(handle_index(next.id), 1);
    assert_int_equal(handle_index(instar_component_object(engine, next).id), 1);
    free(saved.bytes);
}

static void unknown_components_are_kept_through_another_save(void **state) {
    engine_fixture *bare = *state;
    busy_game *game = busy_game_create(3, false);
    busy_game_step(game, 100);
    saved_game first = save_of(game->engine);
    assert_true(load_into(bare->engine, first));
    assert_contains(bare->log, "slot: nothing defines busy.unit, so its ");
    assert_contains(bare->log, "there is no stateful system \"busy\"");
    saved_game second = save_of(bare->engine);
    busy_game *later = busy_game_create(0, true);
    assert_true(load_into(later->engine, second));
    later->tally = game->tally;
    assert_int_equal(instar_engine_checksum(later->engine), instar_engine_checksum(game->engine));
    free(first.bytes);
    free(second.bytes);
    busy_game_destroy(game);
    busy_game_destroy(later);
}

/* One "hero" with a component of this schema. */
static saved_game save_with(const instar_schema_desc *desc) {
    engine_fixture *fixture = fixture_create((instar_engine_desc){0});
    fixture_spawn(fixture, "hero", fixture_define(fixture, desc));
    saved_game saved = save_of(fixture->engine);
    fixture_destroy(fixture);
    return saved;
}

#define SAVE_WITH(...) save_with(&(instar_schema_desc){__VA_ARGS__})

static instar_component of_hero(const engine_fixture *fixture, const char *type) {
    instar_engine *engine = fixture->engine;
    return instar_object_component(engine, instar_object_find(engine, "hero"),
                                   instar_engine_component_type(engine, type));
}

static void dormant_type_takes_the_form_of_each_save(void **state) {
    engine_fixture *fixture = *state;
    saved_game saves[] = {
        SAVE_WITH(.name = "mod",
                  FIELDS(
                      {.name = "a", .kind = INSTAR_U8, .default_value = instar_value_integer(1)})),
        SAVE_WITH(.name = "mod",
                  FIELDS(
                      {.name = "b", .kind = INSTAR_F64, .default_value = instar_value_number(2)})),
    };
    assert_true(load_into(fixture->engine, saves[0]) && load_into(fixture->engine, saves[1]));
    DEFINE(fixture, .name = "mod", FIELDS({.name = "b", .kind = INSTAR_F64}));
    assert_true(fixture_get(fixture, of_hero(fixture, "mod"), "b").as.number == 2);
    free(saves[0].bytes);
    free(saves[1].bytes);
}

static const char *carry_foe(instar_migration *migration, void *user) {
    (void)user;
    instar_value foe;
    return instar_migration_get_old(migration, "foe", 0, &foe) &&
                   instar_migration_set(migration, "rival", 0, foe)
               ? NULL
               : "no foe";
}

static void save_opens_after_its_schemas_have_changed(void **state) {
    engine_fixture *old = *state;
    instar_component hero = fixture_spawn(
        old, "hero",
        DEFINE(
            old, .name = "life",
            FIELDS(
                {.name = "health", .kind = INSTAR_I32, .default_value = instar_value_integer(150)},
                {.name = "gone", .kind = INSTAR_BOOL}, {.name = "foe", .kind = INSTAR_OBJECT})));
    fixture_set(old, hero, "foe", instar_value_object(fixture_object(old, "dragon")));
    saved_game saved = save_of(old->engine);

    engine_fixture *now = fixture_create((instar_engine_desc){0});
    DEFINE(
        now, .name = "game.life", .was = "life", .version = 1, .migrate = carry_foe,
        REQUIRES(INSTAR_TRANSFORM),
        FIELDS(
            {.name = "jump", .kind = INSTAR_F64, .default_value = instar_value_number(4.5)},
            {.name = "hp", .kind = INSTAR_I32, .was = "health", .max = instar_value_integer(100)},
            {.name = "rival", .kind = INSTAR_OBJECT}));
    assert_true(load_into(now->engine, saved));
    instar_component life = of_hero(now, "game.life");
    assert_true(fixture_get(now, life, "jump").as.number == 4.5);
    assert_int_equal(fixture_get(now, life, "hp").as.integer, 100);
    assert_same(fixture_get(now, life, "rival").as.object,
                instar_object_find(now->engine, "dragon"));
    assert_same(instar_component_from_id(now->engine, instar_component_id(old->engine, hero)),
                life);
    assert_true(of_hero(now, INSTAR_TRANSFORM).id);
    assert_contains(now->log, "slot: migrated game.life (was life): 1 instance");
    free(saved.bytes);
    fixture_destroy(now);
}

static void later_release_may_add_and_change_components_of_its_own(void **state) {
    engine_fixture *later = *state;
    saved_game saved = SAVE_WITH(.name = "instar.note", .flags = INSTAR_SCHEMA_INTERNAL,
                                 FIELDS({.name = "kept",
                                         .kind = INSTAR_U8,
                                         .default_value = instar_value_integer(3)}));
    DEFINE(later, .name = "Layer", .flags = INSTAR_SCHEMA_REQUIRED);
    DEFINE(later, .name = "instar.note", .flags = INSTAR_SCHEMA_INTERNAL,
           FIELDS({.name = "added", .kind = INSTAR_F64}, {.name = "kept", .kind = INSTAR_U8}));
    assert_true(load_into(later->engine, saved));
    assert_int_equal(fixture_get(later, of_hero(later, "instar.note"), "kept").as.integer, 3);
    assert_true(of_hero(later, "Layer").id);
    free(saved.bytes);
}

static void type_renamed_during_the_saved_run_keeps_its_ids(void **state) {
    engine_fixture *renamed = *state;
    instar_component hero = fixture_spawn(renamed, "hero", DEFINE(renamed, .name = "old"));
    DEFINE(renamed, .name = "new", .was = "old");
    saved_game saved = save_of(renamed->engine);
    for (int has_snapshot = 0; has_snapshot < 2; has_snapshot++) {
        engine_fixture *fresh = fixture_create((instar_engine_desc){0});
        DEFINE(fresh, .name = "new", .was = "old");
        assert_true(!has_snapshot || instar_snapshot_take(fresh->engine));
        assert_true(load_into(fresh->engine, saved));
        assert_same(
            instar_component_from_id(fresh->engine, instar_component_id(renamed->engine, hero)),
            of_hero(fresh, "new"));
        if (!has_snapshot) {
            assert_same_world(renamed->engine, fresh->engine);
        }
        fixture_destroy(fresh);
    }
    free(saved.bytes);
}

static const char *refuse_seven(const instar_engine *engine, const void *data, void *user) {
    (void)engine, (void)user;
    return *(const uint8_t *)data == 7 ? "seven is unlucky" : NULL;
}

static void save_that_the_schemas_refuse_changes_nothing(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component kept = fixture_spawn(fixture, "kept",
                                          DEFINE(fixture, .name = "luck", .validate = refuse_seven,
                                                 FIELDS({.name = "n", .kind = INSTAR_U8})));
    DEFINE(fixture, .name = "link", .flags = INSTAR_SCHEMA_RELATIONSHIP);
    DEFINE(fixture, .name = "life", .version = 1, .migrate = carry_foe);
    const struct {
        saved_game saved;
        const char *cause;
    } cases[] = {
        {SAVE_WITH(.name = "luck",
                   FIELDS(
                       {.name = "n", .kind = INSTAR_U8, .default_value = instar_value_integer(7)})),
         "\"hero\" luck: seven is unlucky"},
        {SAVE_WITH(.name = "luck", .version = 2), "it was saved by a newer game"},
        {SAVE_WITH(.name = "link"), "cannot become a relationship"},
        {SAVE_WITH(.name = "life"), "\"hero\" life: `migrate` failed: no foe"},
    };
    uint64_t before = instar_engine_checksum(engine);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(fixture, load_into(engine, cases[i].saved), INSTAR_ERROR_FILE,
                       cases[i].cause);
        assert_int_equal(instar_engine_checksum(engine), before);
        assert_true(instar_component_is_alive(engine, kept));
        free(cases[i].saved.bytes);
    }
    assert_int_equal(instar_engine_restore_count(engine), 0);
}

typedef struct voice {
    int32_t volume;
    int *handle; /* the host's own */
} voice;

static void open_voice(instar_engine *engine, instar_component component, void *open_count) {
    voice *data = instar_component_data(engine, component);
    assert_null(data->handle);
    data->handle = open_count;
    ++*data->handle;
}

static void close_voice(instar_engine *engine, instar_component component, void *user) {
    (void)user;
    --*((const voice *)instar_component_read(engine, component))->handle;
}

static void count_load(instar_engine *engine, instar_component component, void *counts) {
    (void)engine, (void)component;
    ((int *)counts)[1]++;
}

static void hooks_rebuild_what_is_in_no_file(void **state) {
    (void)state;
    engine_fixture *fixture = fixture_create((instar_engine_desc){0});
    int counts[2] = {0};
    instar_type type =
        DEFINE(fixture, .name = "voice", .size = sizeof(voice), .align = _Alignof(voice),
               FIELDS({INSTAR_FIELD(voice, volume)}), .on_add = open_voice,
               .on_remove = close_voice, .after_load = count_load, .user = counts);
    instar_type cache = DEFINE(fixture, .name = "cache", .flags = INSTAR_SCHEMA_INTERNAL);
    fixture_set(fixture, fixture_spawn(fixture, "hero", type), "volume", instar_value_integer(9));
    fixture_spawn(fixture, "cached", cache);
    saved_game saved = save_of(fixture->engine);
    fixture_spawn(fixture, "later", type);
    assert_true(load_into(fixture->engine, saved));
    assert_int_equal(counts[0], 1);
    assert_int_equal(counts[1], 1);
    assert_int_equal(fixture_get(fixture, of_hero(fixture, "voice"), "volume").as.integer, 9);
    assert_int_equal(instar_component_count(fixture->engine, cache), 0);
    assert_int_equal(instar_engine_restore_count(fixture->engine), 1);
    free(saved.bytes);
    fixture_destroy(fixture);
    assert_int_equal(counts[0], 0);
}

static void value_that_would_not_load_is_not_saved_over_the_old_file(void **state) {
    (void)state;
    static const instar_enum_member only[] = {{.name = "only"}};
    const struct {
        instar_field_desc field;
        instar_value raw;
        const char *cause;
    } cases[] = {
        {{.name = "x", .kind = INSTAR_F64},
         {.as.number = NAN},
         "\"hero\" raw.x: NaN is not a finite number"},
        {{.name = "x", .kind = INSTAR_VEC2}, {.as.vec2 = {0, INFINITY}}, "is not a finite number"},
        {{.name = "x", .kind = INSTAR_F32, .max = instar_value_number(1)},
         {.as.vector = {2}},
         "above the maximum"},
        {{.name = "x", .kind = INSTAR_QUAT}, {.as.vector = {0, -0.0F}}, "is no rotation"},
        {{.name = "x", .kind = INSTAR_I8, .min = instar_value_integer(0)},
         {.as.integer = -1},
         "below the minimum"},
        {{.name = "x", .kind = INSTAR_U64, .max = instar_value_integer(9)},
         {.as.integer = -1},
         "above the maximum"},
        {{.name = "x", .kind = INSTAR_BOOL}, {.as.integer = -1}, "255 is no boolean"},
        {{.name = "x", .kind = INSTAR_ENUM, .members = only, .member_count = 1},
         {.as.integer = -1},
         "no member"},
    };
    scratch_write("slot.save", "old");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        engine_fixture *fixture = fixture_create((instar_engine_desc){0});
        instar_type type =
            DEFINE(fixture, .name = "raw", .fields = &cases[i].field, .field_count = 1);
        memcpy(instar_component_data(fixture->engine, fixture_spawn(fixture, "hero", type)),
               &cases[i].raw.as, instar_schema(fixture->engine, type)->size);
        assert_refused(fixture, instar_game_save_file(fixture->engine, "slot.save"),
                       INSTAR_ERROR_VALUE, cases[i].cause);
        fixture_destroy(fixture);
    }
    assert_file_holds("slot.save", "old");
}

static void truncated_or_damaged_save_is_refused_with_the_cause(void **state) {
    (void)state;
    busy_game *game = busy_game_create(5, false);
    busy_game_step(game, 10);
    saved_game saved = save_of(game->engine);
    busy_game_step(game, 10);
    uint64_t before = instar_engine_checksum(game->engine);
    for (size_t at = 1; at < saved.size; at++) {
        assert_refused(game->fixture, load_into(game->engine, (saved_game){saved.bytes, at}),
                       INSTAR_ERROR_FILE, "cannot load slot: it is truncated");
        saved.bytes[at] ^= (uint8_t)(1U << at % 8);
        assert_refused(game->fixture, load_into(game->engine, saved), INSTAR_ERROR_FILE, "damaged");
        saved.bytes[at] ^= (uint8_t)(1U << at % 8);
    }
    static const char *const others[][2] = {
        {"", "it is empty"},
        {"\xEF\xBB\xBF\n{}", "it is JSON, perhaps a scene"},
        {"\x89PLAY\r\n\n", "it is a recording, not a save game"},
        {"\x89SAVE\n\n and on", "copied or saved it as text"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        saved_game other = {(uint8_t *)others[i][0], strlen(others[i][0])};
        assert_refused(game->fixture, load_into(game->engine, other), INSTAR_ERROR_FILE,
                       others[i][1]);
    }
    saved.bytes[8]++;
    block_file_reseal(saved.bytes, saved.size);
    assert_refused(game->fixture, load_into(game->engine, saved), INSTAR_ERROR_FILE,
                   "format version 2");
    assert_int_equal(instar_engine_checksum(game->engine), before);
    free(saved.bytes);
    busy_game_destroy(game);
}

static void running_out_of_memory_changes_nothing(void **state) {
    engine_fixture *fixture = *state;
    busy_game *game = busy_game_create(8, false);
    busy_game_step(game, 30);
    size_t size = 0;
    for (size_t nth = 1; size == 0; nth++) {
        counting_allocator_fail_nth(&game->fixture->memory, nth);
        void *bytes = instar_game_save_bytes(game->engine, &size);
        assert_int_equal(counting_allocator_recover(&game->fixture->memory), bytes == NULL);
        instar_free(game->engine, bytes);
    }
    saved_game saved = save_of(game->engine);
    DEFINE(fixture, .name = "busy.unit", REQUIRES(INSTAR_SHAPE),
           FIELDS({.name = "age", .kind = INSTAR_F64}));
    fixture_object(fixture, "kept");
    uint64_t before = instar_engine_checksum(fixture->engine);
    size_t type_count = instar_type_count(fixture->engine);
    for (size_t nth = 1;; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool is_loaded = load_into(fixture->engine, saved);
        bool has_failed = counting_allocator_recover(&fixture->memory);
        if (is_loaded) {
            break;
        }
        assert_true(has_failed);
        assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
        assert_int_equal(instar_engine_checksum(fixture->engine), before);
        assert_int_equal(instar_type_count(fixture->engine), type_count);
    }
    assert_int_equal(instar_object_count(fixture->engine), instar_object_count(game->engine));
    free(saved.bytes);
    busy_game_destroy(game);
}

static void mistakes_of_the_caller_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    assert_false(instar_game_save_file(NULL, "a") || instar_game_load_file(NULL, "a") ||
                 instar_game_load_bytes(NULL, NULL, "", 0) || instar_game_save_bytes(NULL, NULL));
    assert_refused(fixture, instar_game_save_file(engine, NULL), INSTAR_ERROR_ARGUMENT, "path");
    assert_refused(fixture, instar_game_save_bytes(engine, NULL), INSTAR_ERROR_ARGUMENT, "size");
    assert_refused(fixture, instar_game_load_bytes(engine, NULL, NULL, 1), INSTAR_ERROR_ARGUMENT,
                   "bytes");
    assert_refused(fixture, instar_game_load_file(engine, SOURCE_ROOT "/no.save"),
                   INSTAR_ERROR_FILE, "no.save: No such file");
}

/* Every later build has to read this file. */
static void format_version_1_loads(void **state) {
    (void)state;
    busy_game *game = busy_game_create(0, true);
    instar_engine *engine = game->engine;
    assert_true(instar_game_load_file(engine, SOURCE_ROOT "/tests/files/formats/version_1.save"));
    instar_object dragon = instar_object_find(engine, "dragon");
    instar_component hero = of_hero(game->fixture, "busy.unit");
    assert_int_equal(instar_engine_time(engine).tick, 120);
    assert_int_equal(fixture_get(game->fixture, hero, "points").as.integer, -3);
    assert_true(fixture_get(game->fixture, hero, "age").as.number == 0.1);
    assert_string_equal(fixture_get(game->fixture, hero, "label").as.text.data, "h\xC3\xA9ros");
    assert_string_equal(fixture_get(game->fixture, hero, "mood").as.text.data, "angry");
    assert_same(fixture_get(game->fixture, hero, "target").as.object, dragon);
    assert_int_equal(instar_table_count(fixture_get(game->fixture, hero, "bag")), 2);
    assert_true(
        instar_edge_find(engine, instar_object_parent(engine, dragon), game->likes, dragon).id);
    assert_false(instar_object_is_active(engine, dragon));
    assert_int_equal(instar_object_count(engine), 40);
    assert_int_equal(instar_particle_count(engine), 59);
    assert_int_equal(game->tally.alarms, 77);
    assert_int_equal(instar_random_bits(engine), 0xF30460ADDC35C2CDU);
    busy_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resumed_game_goes_on_like_one_that_never_stopped),
        ENGINE_TEST(world_of_many_blocks_loads_whole),
        ENGINE_TEST(slots_that_ran_out_of_generations_stay_retired),
        ENGINE_TEST(unknown_components_are_kept_through_another_save),
        ENGINE_TEST(dormant_type_takes_the_form_of_each_save),
        ENGINE_TEST(save_opens_after_its_schemas_have_changed),
        ENGINE_TEST(later_release_may_add_and_change_components_of_its_own),
        ENGINE_TEST(type_renamed_during_the_saved_run_keeps_its_ids),
        ENGINE_TEST(save_that_the_schemas_refuse_changes_nothing),
        cmocka_unit_test(hooks_rebuild_what_is_in_no_file),
        scratch_folder_test(value_that_would_not_load_is_not_saved_over_the_old_file),
        cmocka_unit_test(truncated_or_damaged_save_is_refused_with_the_cause),
        ENGINE_TEST(running_out_of_memory_changes_nothing),
        ENGINE_TEST(mistakes_of_the_caller_are_refused),
        cmocka_unit_test(format_version_1_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
