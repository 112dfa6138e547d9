/* Random edits to instances and to nested prefabs. Whatever they are, the live scene is what
 * loading its file would give, a changed prefab gives what loading under the new one would, and a
 * reloaded scene is what loading its new text would. */
#include "files/prefab_fixture.h"
#include "support/seeds.h"

#include "base/array.h"
#include "base/hash.h"
#include "files/prefab_edit.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SEEDS = 30,
    ROUNDS = 8,
    MOST_OBJECTS = 60,
    LEVELS = 3, /* a prefab may contain those before it */
};

static const char *const prefab_names[LEVELS] = {"tank", "convoy", "army"};
static const instar_allocator allocator = {0};

typedef struct trial {
    prefab_fixture *fixture;
    uint64_t random;
} trial;

static size_t roll(trial *run, size_t count) {
    return (size_t)(hash_mix(++run->random) % count);
}

/* Depth first. */
static instar_object next_object(instar_engine *engine, instar_object object) {
    instar_object next = instar_object_first_child(engine, object);
    for (; next.id == 0 && object.id != 0; object = instar_object_parent(engine, object)) {
        next = instar_object_next_sibling(engine, object);
    }
    return next;
}

static instar_object any_object(trial *run) {
    instar_engine *engine = run->fixture->engine;
    instar_object object = instar_scene_first_root(engine, run->fixture->scene);
    for (size_t steps = roll(run, instar_object_count(engine)); steps > 0; steps--) {
        object = next_object(engine, object);
    }
    return object;
}

static void edit_components(trial *run, instar_object object) {
    prefab_fixture *fixture = run->fixture;
    instar_engine *engine = fixture->engine;
    instar_component unit = unit_of(fixture, object);
    instar_component edge = instar_object_component(engine, object, fixture->follows);
    instar_component armor = instar_object_component(engine, object, fixture->armor);
    instar_object other = any_object(run);
    switch (roll(run, 9)) {
    case 0:
        instar_component_set(engine, unit, "friend", instar_value_object(other));
        break;
    case 1:
        instar_component_set(engine, unit, "peer", instar_value_component(unit_of(fixture, other)));
        break;
    case 2:
        instar_edge_add(engine, object, fixture->follows, other);
        break;
    case 3:
        instar_component_set(engine, edge, "gap", instar_value_number((double)roll(run, 3)));
        break;
    case 4:
        instar_component_add(engine, object, fixture->armor);
        break;
    case 5:
        instar_component_remove(engine, (instar_component[]){unit, edge, armor}[roll(run, 3)]);
        break;
    case 6:
        instar_prefab_add_override(engine, unit, "hp");
        break;
    default:
        instar_component_set(engine, unit, "hp", instar_value_integer((int64_t)roll(run, 4)));
    }
}

/* An edit that is refused counts too. The first root stays the only one of a prefab. */
static void edit(trial *run, size_t level) {
    instar_engine *engine = run->fixture->engine;
    instar_object object = any_object(run);
    bool is_first = object.id == instar_scene_first_root(engine, run->fixture->scene).id;
    bool has_room = instar_object_count(engine) < MOST_OBJECTS / (LEVELS + 1 - level);
    size_t choice = roll(run, 14);
    if (choice == 0 && !is_first) {
        instar_object_destroy(engine, object);
    } else if (choice == 1 && !is_first) {
        instar_object_set_parent(engine, object, any_object(run));
    } else if (choice == 2) {
        instar_object_set_name(engine, object, (const char *[]){"", "gun", "mast"}[roll(run, 3)]);
    } else if (choice == 3) {
        instar_object_set_active(engine, object, roll(run, 2));
    } else if (choice == 4 && has_room) {
        instar_object_set_parent(engine, fixture_object(run->fixture->world, "new"), object);
    } else if (choice <= 6 && has_room && level > 0) {
        assert_true(instar_prefab_instantiate(engine, prefab_names[roll(run, level)],
                                              &(instar_instance_desc){.parent = object})
                        .id);
    } else {
        edit_components(run, object);
    }
}

static int compare_lines(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static void add_id(text_buffer *line, instar_uuid id) {
    char text[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(id, text);
    text_append_format(line, " %s", text);
}

static void describe_component(prefab_fixture *fixture, instar_component component,
                               text_buffer *line) {
    instar_engine *engine = fixture->engine;
    instar_type type = instar_component_type(engine, component);
    text_append_format(line, " %s", instar_schema(engine, type)->name);
    if (type.id == fixture->follows.id) {
        add_id(line, instar_edge_target_id(engine, component));
        text_append_format(line, " %g", fixture_get(fixture->world, component, "gap").as.number);
    } else if (type.id == fixture->unit.id) {
        instar_object friend = fixture_get(fixture->world, component, "friend").as.object;
        instar_component peer = fixture_get(fixture->world, component, "peer").as.component;
        text_append_format(line, " %d",
                           (int)fixture_get(fixture->world, component, "hp").as.integer);
        add_id(line, friend.id != 0 ? instar_object_id(engine, friend) : (instar_uuid){{0}});
        add_id(line, peer.id != 0 ? instar_component_id(engine, peer) : (instar_uuid){{0}});
    }
}

/* A sorted line for each object and component, from the public interface alone. */
static char *describe(prefab_fixture *fixture) {
    instar_engine *engine = fixture->engine;
    ARRAY(char *) lines = {0};
    for (instar_object object = instar_scene_first_root(engine, fixture->scene); object.id != 0;
         object = next_object(engine, object)) {
        instar_component components[4 * MOST_OBJECTS];
        size_t count = instar_object_components(engine, object, components, COUNT_OF(components));
        instar_object parent = instar_object_parent(engine, object);
        for (size_t i = 0; i <= count; i++) {
            instar_type type =
                i < count ? instar_component_type(engine, components[i]) : fixture->unit;
            if ((instar_schema(engine, type)->flags & INSTAR_SCHEMA_INTERNAL) ||
                (type.id == fixture->follows.id &&
                 instar_edge_target(engine, components[i]).id == 0)) {
                continue;
            }
            text_buffer line = {.allocator = &allocator};
            add_id(&line, instar_object_id(engine, object));
            if (i < count) {
                describe_component(fixture, components[i], &line);
            } else {
                text_append_format(&line, " '%s' %d", instar_object_name(engine, object),
                                   instar_object_is_active(engine, object));
                add_id(&line,
                       parent.id != 0 ? instar_object_id(engine, parent) : (instar_uuid){{0}});
            }
            assert_true(ARRAY_PUSH(&allocator, &lines, line.data));
        }
    }
    qsort(lines.items, lines.count, sizeof(char *), compare_lines);
    text_buffer all = {.allocator = &allocator};
    for (size_t i = 0; i < lines.count; i++) {
        text_append_format(&all, "%s\n", lines.items[i]);
        free(lines.items[i]);
    }
    ARRAY_FREE(&allocator, &lines);
    return all.data;
}

static char *keep(const char *text) {
    return memory_duplicate_text(&allocator, text, strlen(text));
}

/* A second engine with the same prefabs. */
static prefab_fixture *open_twin(prefab_fixture *fixture, const char *text) {
    void *state = NULL;
    prefab_set_up(&state);
    for (size_t i = 0; i < LEVELS; i++) {
        store_prefab(state, prefab_names[i], stored_text(fixture, prefab_names[i]));
    }
    open_scene(state, text);
    return state;
}

static void assert_is_as_loaded(prefab_fixture *fixture, const char *text, const char *what) {
    void *twin = open_twin(fixture, text);
    char *live = describe(fixture);
    char *loaded = describe(twin);
    size_t line = 0;
    size_t at = 0;
    for (; live[at] != '\0' && live[at] == loaded[at]; at++) {
        line = live[at] == '\n' ? at + 1 : line;
    }
    if (live[at] != loaded[at]) {
        fail_msg("after %s the scene has\n%.*s\nwhere a load gives\n%.*s", what,
                 (int)strcspn(live + line, "\n"), live + line, (int)strcspn(loaded + line, "\n"),
                 loaded + line);
    }
    free(live);
    free(loaded);
    prefab_tear_down(&twin);
}

/* Edits the text in an engine of its own, whose new ids are unlike any other's. */
static char *edited(trial *run, const char *text, size_t level, size_t edits) {
    void *twin = open_twin(run->fixture, text);
    char salt[32];
    (void)snprintf(salt, sizeof salt, "%zu", roll(run, SIZE_MAX));
    trial other = {twin, hash_mix(run->random)};
    instar_scene_create(other.fixture->engine, salt);
    for (size_t i = 0; i < edits; i++) {
        edit(&other, level);
    }
    char *result = keep(saved_scene(twin));
    prefab_tear_down(&twin);
    return result;
}

/* A load leaves out one of these once nothing is left on it. */
static void destroy_stand_ins(prefab_fixture *fixture) {
    instar_engine *engine = fixture->engine;
    instar_object first = instar_scene_first_root(engine, fixture->scene);
    for (instar_object object = first; object.id != 0;) {
        bool is_destroyed =
            instar_prefab_is_missing(engine, object) && instar_object_destroy(engine, object);
        object = is_destroyed ? first : next_object(engine, object);
    }
}

static void change_a_prefab(trial *run, const char *scene) {
    size_t level = roll(run, LEVELS);
    char *text = edited(run, stored_text(run->fixture, prefab_names[level]), level, 4);
    if (!change_prefab(run->fixture, prefab_names[level], text)) {
        fail_msg("%s", instar_last_error(run->fixture->engine));
    }
    free(text);
    assert_is_as_loaded(run->fixture, scene, "a change of prefab");
    destroy_stand_ins(run->fixture);
}

static void reload_the_scene(trial *run, const char *scene) {
    char *text = edited(run, scene, LEVELS, 6);
    assert_true(change_scene(run->fixture, scene, text));
    assert_is_as_loaded(run->fixture, text, "a reload");
    free(text);
}

/* Reverting takes the override away, and restoring brings back the scene. */
static void revert_and_restore(trial *run) {
    instar_engine *engine = run->fixture->engine;
    instar_object root = instar_prefab_root(engine, any_object(run));
    text_buffer before = {.allocator = &allocator};
    if (root.id == 0) {
        return;
    }
    assert_true(prefab_text_from_object(engine, root, &before));
    assert_true(instar_prefab_revert(engine, root, NULL));
    instar_override left[2];
    size_t count = instar_prefab_overrides(engine, root, left, COUNT_OF(left));
    assert_true(count == 0 || (count == 1 && left[0].kind == INSTAR_OVERRIDE_NAME));
    assert_true(prefab_restore_object(engine, root, (instar_text){before.data, before.length}));
    text_buffer after = {.allocator = &allocator};
    assert_true(prefab_text_from_object(engine, root, &after));
    assert_string_equal(after.data, before.data);
    text_buffer_free(&before);
    text_buffer_free(&after);
}

/* Applying changes the prefab, and not the instance that it came from. */
static void apply_to_a_prefab(trial *run) {
    prefab_fixture *fixture = run->fixture;
    size_t level = roll(run, LEVELS);
    char text[256];
    (void)snprintf(text, sizeof text, FILE_OF("{'prefab': '%s'}"), prefab_names[level]);
    void *twin = open_twin(fixture, text);
    trial other = {twin, hash_mix(run->random)};
    for (int i = 0; i < 8; i++) {
        edit(&other, level);
    }
    instar_engine *engine = other.fixture->engine;
    instar_object root = instar_scene_first_root(engine, other.fixture->scene);
    char *before = describe(twin);
    if (!instar_prefab_apply(engine, root, NULL)) {
        fail_msg("%s", instar_last_error(engine));
    }
    char *after = describe(twin);
    assert_string_equal(after, before);
    assert_in_range(instar_prefab_overrides(engine, root, NULL, 0), 0, 1);
    free(before);
    free(after);
    prefab_tear_down(&twin);
}

static void run_trial(uint64_t seed) {
    void *state = NULL;
    prefab_set_up(&state);
    trial run = {state, hash_mix(seed)};
    for (size_t level = 0; level < LEVELS; level++) {
        char *text = edited(&run, level == 0 ? TANK : FILE_OF("{'name': 'top'}"), level, 10);
        store_prefab(state, prefab_names[level], text);
        free(text);
    }
    open_scene(state, FILE_OF("{'name': 'level'}"));
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 10; i++) {
            edit(&run, LEVELS);
        }
        char *scene = keep(saved_scene(state));
        assert_is_as_loaded(state, scene, "edits");
        void *twin = open_twin(state, scene);
        assert_string_equal(saved_scene(twin), scene);
        prefab_tear_down(&twin);
        switch (roll(&run, 4)) {
        case 0:
            change_a_prefab(&run, scene);
            break;
        case 1:
            reload_the_scene(&run, scene);
            break;
        case 2:
            revert_and_restore(&run);
            break;
        default:
            apply_to_a_prefab(&run);
        }
        free(scene);
    }
    prefab_tear_down(&state);
}

static void live_instances_agree_with_their_files(void **state) {
    (void)state;
    for (uint64_t seed = 0; next_seed(&seed, SEEDS);) {
        run_trial(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(live_instances_agree_with_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
