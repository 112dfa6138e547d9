/* Random batches, drags, undos and reloads, checked against the scene's text after each step. */
#include "edit/editor_fixture.h"
#include "support/seeds.h"

#include "base/array.h"
#include "base/hash.h"

#include <instar/prefab.h>

#include <stdlib.h>

enum {
    SEEDS = 30,
    MOST_STEPS = 70,
    MOST_EDITS = 5,
    MOST_IDS = 512,
    VERSIONS = 4,
};

typedef struct trial {
    editor_fixture *fixture;
    uint64_t random;
    unsigned version;
    instar_uuid ids[MOST_IDS]; /* of every object that may be there */
    size_t id_count;
    char *texts[MOST_STEPS + 1]; /* by the number of steps that can be undone */
} trial;

static const char *const speed_names[VERSIONS] = {"speed", "pace", "pace", "rate"};

static unsigned roll(trial *run, size_t sides) {
    return (unsigned)(hash_mix(++run->random) % sides);
}

/* Each version renames, drops, adds, converts, clamps or reorders something. */
static void define(engine_fixture *world, unsigned version) {
    static const char *const earlier[VERSIONS] = {NULL, "speed", "speed", "pace, speed"};
    static const instar_enum_member moods[] = {
        {.name = "sad"}, {.name = "calm"}, {.name = "angry"}};
    char added[] = {'n', (char)('0' + version), '\0'};
    DEFINE(world, .name = "unit", .migrate_to_defaults = true, REQUIRES(INSTAR_TRANSFORM),
           FIELDS({.name = added, .kind = INSTAR_U8, .default_value = instar_value_number(version)},
                  {.name = speed_names[version],
                   .was = earlier[version],
                   .flags = INSTAR_FIELD_CONVERT,
                   .kind = version < 2 ? INSTAR_I32 : INSTAR_F64,
                   .max = instar_value_number(version < 3 ? 99 : 50)},
                  {.name = "mood",
                   .kind = INSTAR_ENUM,
                   .members = moods + (version < 2),
                   .member_count = version < 2 ? 2 : 3,
                   .default_value = instar_value_string("calm")},
                  {.name = "label", .kind = INSTAR_STRING},
                  {.name = "friends", .kind = INSTAR_OBJECT, .count = 2 + version},
                  {.name = "gear", .kind = INSTAR_COMPONENT}, {.name = "bag", .kind = INSTAR_ANY}));
    DEFINE(world, .name = "likes", .flags = INSTAR_SCHEMA_RELATIONSHIP, .migrate_to_defaults = true,
           FIELDS({.name = speed_names[version], .was = earlier[version], .kind = INSTAR_F32}));
    DEFINE(world, .name = "rides",
           .flags = INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_EXCLUSIVE | INSTAR_SCHEMA_CASCADE);
}

#define HULL "\"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01\""
#define TURRET "\"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e02\""

static void define_prefab(engine_fixture *world) {
    static const char text[] =
        "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": ["
        "{\"id\": " HULL ", \"name\": \"tank\", \"components\": {"
        "  \"unit\": {\"label\": \"t\"}, \"likes\": [{\"target\": " TURRET "}]}},"
        "{\"id\": " TURRET ", \"parent\": " HULL ", \"components\": {\"unit\": {}}}]}";
    assert_true(instar_prefab_load_text(world->engine, "tank", text, sizeof text - 1));
}

/* Mostly of one that is there. */
static instar_uuid some_id(trial *run) {
    instar_uuid id = {{0}};
    for (int tries = 0; tries < 8 && run->id_count > 0; tries++) {
        id = run->ids[run->id_count - 1 - roll(run, 1 + roll(run, run->id_count))];
        if (instar_object_from_id(run->fixture->engine, id).id != 0) {
            break;
        }
    }
    instar_engine *engine = run->fixture->engine;
    instar_object found = instar_object_from_id(engine, id);
    instar_object child = found.id != 0 ? instar_object_first_child(engine, found) : found;
    return child.id != 0 && roll(run, 3) == 0 ? instar_object_id(engine, child) : id;
}

static instar_uuid new_id(trial *run) {
    instar_uuid id = {{0}};
    uint64_t bits = hash_mix(++run->random);
    memcpy(id.bytes, &bits, sizeof bits);
    if (run->id_count < MOST_IDS) {
        run->ids[run->id_count++] = id;
    }
    return id;
}

static instar_uuid owner_of(trial *run, const char *type) {
    instar_uuid id = some_id(run);
    for (int tries = 0; tries < 8 && editor_component(run->fixture, id, type).id == 0; tries++) {
        id = some_id(run);
    }
    return id;
}

static instar_uuid some_component(trial *run, const char *type) {
    instar_engine *engine = run->fixture->engine;
    instar_component found = editor_component(run->fixture, owner_of(run, type), type);
    bool is_edge = strcmp(type, "likes") == 0;
    while (found.id != 0 && is_edge && roll(run, 2) && instar_edge_next_from(engine, found).id) {
        found = instar_edge_next_from(engine, found);
    }
    return found.id != 0 ? instar_component_id(engine, found) : (instar_uuid){{0}};
}

static const char *some_type(trial *run) {
    static const char *const types[] = {"unit",  "unit",  "likes", "likes",
                                        "likes", "rides", "Shape", "Transform"};
    return types[roll(run, COUNT_OF(types))];
}

static const char *some_text(trial *run) {
    static const char *const texts[] = {"", "ant", "bée", "cat"};
    return texts[roll(run, COUNT_OF(texts))];
}

static instar_value some_table(trial *run) {
    instar_engine *engine = run->fixture->engine;
    instar_table_entry entries[] = {
        {instar_value_string("n"), instar_value_number(roll(run, 9))},
        {instar_value_string("who"),
         instar_value_object(instar_object_from_id(engine, some_id(run)))}};
    instar_value table;
    assert_true(instar_table_make(engine, entries, COUNT_OF(entries), &table));
    return table;
}

static instar_edit some_set(trial *run) {
    instar_uuid id = owner_of(run, "unit");
    const char *speed = speed_names[run->version];
    instar_edit edit = SET_OF(id, "unit", "friends", instar_value_uuid(some_id(run)));
    switch (roll(run, 7)) {
    case 0:
        return SET_OF(id, "unit", speed, instar_value_number(roll(run, 110)));
    case 1:
        return SET_OF(id, "unit", "mood", instar_value_string(roll(run, 2) ? "calm" : "angry"));
    case 2:
        return SET_OF(id, "unit", "label", instar_value_string(some_text(run)));
    case 3:
        return SET_OF(id, "unit", "gear", instar_value_uuid(some_component(run, some_type(run))));
    case 4:
        return SET_OF(id, "unit", "bag", some_table(run));
    case 5:
        return EDIT_OF(SET, .component = some_component(run, "likes"), .field = speed,
                       .value = instar_value_number(roll(run, 9)));
    default:
        edit.element = roll(run, 2);
        return edit;
    }
}

/* In front of some object, or at the end of its children, or among the roots. */
static instar_edit somewhere(trial *run, instar_edit edit) {
    instar_engine *engine = run->fixture->engine;
    instar_uuid id = some_id(run);
    instar_object object = instar_object_from_id(engine, id);
    unsigned choice = object.id != 0 ? roll(run, 3) : 0;
    instar_object parent = choice == 1 ? instar_object_parent(engine, object) : object;
    edit.before = choice == 1 ? id : edit.before;
    edit.parent = choice != 0 && parent.id != 0 ? instar_object_id(engine, parent) : edit.parent;
    return edit;
}

static instar_edit some_edit(trial *run) {
    instar_uuid id = some_id(run);
    const char *type = some_type(run);
    bool is_edge = type[0] == 'l' || type[0] == 'r';
    unsigned choice = roll(run, 20);
    if (choice < 3 || instar_object_count(run->fixture->engine) < 3) {
        instar_edit edit = somewhere(run, EDIT_OF(CREATE, .name = some_text(run)));
        edit.new_id = new_id(run);
        edit.prefab = "tank";
        edit.action = choice == 0 ? INSTAR_EDIT_INSTANTIATE : edit.action;
        return edit;
    }
    switch (choice) {
    case 3:
        return EDIT_OF(DUPLICATE, .object = id, .new_id = new_id(run));
    case 4:
        return EDIT_OF(DELETE, .object = id);
    case 5:
        return EDIT_OF(RENAME, .object = id, .name = some_text(run));
    case 6:
    case 7:
        return somewhere(run, EDIT_OF(SET_PARENT, .object = id));
    case 8:
        return EDIT_OF(SET_ACTIVE, .object = id, .active = roll(run, 2));
    case 19:
        return EDIT_OF(REVERT, .object = id, .type = roll(run, 2) ? type : NULL);
    case 9:
    case 10:
        return EDIT_OF(REMOVE, .component = some_component(run, type));
    default:
        return choice < 16 ? EDIT_OF(ADD, .object = id, .type = type,
                                     .target = is_edge ? some_id(run) : (instar_uuid){{0}})
                           : some_set(run);
    }
}

static size_t steps_of(const trial *run) {
    return editor_status(run->fixture).undo_count;
}

/* A text from before a reload goes through the migration of files, in an engine of its own. */
static void bring_texts_up_to_date(trial *run) {
    engine_fixture *other = fixture_create((instar_engine_desc){0});
    define(other, run->version);
    define_prefab(other);
    for (size_t i = 0; i <= MOST_STEPS; i++) {
        if (!run->texts[i]) {
            continue;
        }
        if (!instar_scene_load_text(other->engine, other->scene, "old", run->texts[i],
                                    strlen(run->texts[i]))) {
            fail_msg("%s", instar_last_error(other->engine));
        }
        char *text = instar_scene_save_text(other->engine, other->scene, NULL);
        free(run->texts[i]);
        run->texts[i] = strdup(text);
        instar_free(other->engine, text);
    }
    fixture_destroy(other);
}

typedef bool attempt(trial *run, const instar_batch_desc *batch);

static bool try_batch(trial *run, const instar_batch_desc *batch) {
    return instar_editor_apply_batch(run->fixture->editor, batch);
}

static bool try_undo(trial *run, const instar_batch_desc *batch) {
    (void)batch;
    return instar_editor_undo(run->fixture->editor);
}

static bool try_redo(trial *run, const instar_batch_desc *batch) {
    (void)batch;
    return instar_editor_redo(run->fixture->editor);
}

/* Snapshots copy only what is marked as changed, so this finds a write without its mark. */
static void check_snapshots_follow(editor_fixture *fixture, instar_snapshot *before,
                                   uint64_t checksum_before) {
    instar_engine *engine = fixture->engine;
    uint64_t checksum = instar_engine_checksum(engine);
    instar_snapshot *after = instar_snapshot_take(engine);
    assert_true(instar_snapshot_restore(engine, before));
    assert_int_equal(instar_engine_checksum(engine), checksum_before);
    assert_true(instar_snapshot_restore(engine, after));
    assert_int_equal(instar_engine_checksum(engine), checksum);
    instar_snapshot_destroy(engine, before);
    instar_snapshot_destroy(engine, after);
}

/* Now and then memory runs out first, for good, at each allocation in turn. */
static bool try_whole_or_not_at_all(trial *run, attempt *act, const instar_batch_desc *batch) {
    editor_fixture *fixture = run->fixture;
    size_t steps = steps_of(run);
    uint64_t checksum = instar_engine_checksum(fixture->engine);
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    /* The next try then finishes it, which the caller checks. */
    bool may_stop_halfway = act == try_undo && strncmp(editor_status(fixture).undo_label, "Revert",
                                                       strlen("Revert")) == 0;
    bool is_starved = roll(run, 8) == 0;
    for (size_t nth = 1;; nth++) {
        if (is_starved) {
            counting_allocator_fail_nth(&fixture->world->memory, nth);
            fixture->world->memory.keep_failing = true;
        }
        bool is_done = act(run, batch);
        bool ran_out = counting_allocator_recover(&fixture->world->memory);
        if (is_done) {
            check_snapshots_follow(fixture, snapshot, checksum);
            return true;
        }
        assert_int_equal(steps_of(run), steps);
        if (ran_out && may_stop_halfway) {
            continue;
        }
        assert_int_equal(instar_engine_checksum(fixture->engine), checksum);
        if (!ran_out || nth % 4 == 0) {
            assert_scene_is(fixture, run->texts[steps]);
        }
        if (!ran_out) {
            check_snapshots_follow(fixture, snapshot, checksum);
            return false;
        }
    }
}

static void travel(trial *run, attempt *direction, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_done(run->fixture, try_whole_or_not_at_all(run, direction, NULL));
        assert_scene_is(run->fixture, run->texts[steps_of(run)]);
    }
}

static void edit_at_random(trial *run) {
    instar_edit edits[MOST_EDITS];
    instar_batch_desc batch = {.edits = edits, .merge_key = roll(run, 2)};
    batch.count = roll(run, 2) ? 1 : 1 + roll(run, MOST_EDITS);
    for (size_t i = 0; i < batch.count; i++) {
        edits[i] = some_edit(run);
    }
    if (try_whole_or_not_at_all(run, try_batch, &batch)) {
        char **text = &run->texts[steps_of(run)];
        free(*text);
        *text = editor_scene_text(run->fixture);
    }
}

static void reload_sometimes(trial *run, size_t odds) {
    if (run->version + 1 < VERSIONS && roll(run, odds) == 0) {
        define(run->fixture->world, ++run->version);
        instar_editor_poll(run->fixture->editor);
        bring_texts_up_to_date(run);
    }
}

static void run_trial(editor_fixture *fixture, uint64_t seed) {
    trial run = {.fixture = fixture, .random = seed << 32};
    define(fixture->world, 0);
    define_prefab(fixture->world);
    instar_type grouped[] = {instar_engine_component_type(fixture->engine, "unit"),
                             instar_engine_component_type(fixture->engine, INSTAR_TRANSFORM)};
    assert_true(instar_engine_group_types(fixture->engine, grouped, COUNT_OF(grouped)));
    run.texts[0] = editor_scene_text(fixture);
    while (steps_of(&run) < MOST_STEPS) {
        edit_at_random(&run);
        reload_sometimes(&run, 120);
        if (roll(&run, 12) == 0) {
            size_t back = roll(&run, 1 + (steps_of(&run) < 6 ? steps_of(&run) : 6));
            travel(&run, try_undo, back);
            travel(&run, try_redo, back - (back > 0 && roll(&run, 2)));
        }
    }
    travel(&run, try_undo, MOST_STEPS);
    assert_int_equal(instar_object_count(fixture->engine), 0);
    reload_sometimes(&run, 1);
    travel(&run, try_redo, MOST_STEPS);
    for (size_t i = 0; i <= MOST_STEPS; i++) {
        free(run.texts[i]);
    }
}

static void undo_and_redo_pass_through_the_same_texts(void **state) {
    for (uint64_t seed = 0; next_seed(&seed, SEEDS);) {
        assert_int_equal(editor_set_up(state), 0);
        run_trial(*state, seed);
        assert_int_equal(editor_tear_down(state), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(undo_and_redo_pass_through_the_same_texts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
