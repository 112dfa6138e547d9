#include "files/prefab_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_SIZE = 1 << 18,
    TEXTS = 4,
};

static const instar_allocator plain_allocator = {0};

static const char *check_unit(const instar_engine *engine, const void *data, void *user) {
    (void)engine;
    const prefab_fixture *fixture = user;
    int32_t values[2] = {0};
    for (size_t i = 0; fixture->unit.id != 0 && i < 2; i++) {
        size_t offset = instar_schema(fixture->engine, fixture->unit)->fields[i].offset;
        memcpy(&values[i], (const char *)data + offset, sizeof *values);
    }
    return values[0] > values[1] ? "hp is above max" : NULL;
}

static void define_types(prefab_fixture *fixture) {
    fixture->unit = (instar_type){0};
    fixture->unit = DEFINE(
        fixture->world, .name = "unit", .validate = check_unit, .user = fixture,
        FIELDS({.name = "hp", .kind = INSTAR_I32, .default_value = instar_value_integer(10)},
               {.name = "max", .kind = INSTAR_I32, .default_value = instar_value_integer(100)},
               {.name = "label", .kind = INSTAR_STRING}, {.name = "friend", .kind = INSTAR_OBJECT},
               {.name = "peer", .kind = INSTAR_COMPONENT}, {.name = "bag", .kind = INSTAR_ANY},
               {.name = "fade", .kind = INSTAR_VALUE, .value_type = INSTAR_NUMBER_SEQUENCE}));
    fixture->follows =
        DEFINE(fixture->world, .name = "follows", .flags = INSTAR_SCHEMA_RELATIONSHIP,
               FIELDS({.name = "gap", .kind = INSTAR_F64}));
    fixture->armor = DEFINE(fixture->world, .name = "armor", REQUIRES("unit"),
                            FIELDS({.name = "plates", .kind = INSTAR_I32}));
}

static stored_prefab *slot_for(prefab_fixture *fixture, const char *name) {
    stored_prefab *slot = fixture->stored;
    while (slot->name[0] != '\0' && strcmp(slot->name, name) != 0) {
        assert_true(++slot < fixture->stored + MOST_STORED_PREFABS);
    }
    (void)snprintf(slot->name, sizeof slot->name, "%s", name);
    slot->text.allocator = &plain_allocator;
    return slot;
}

static const char *find(void *user, const char *name, instar_scene_source *source) {
    const stored_prefab *slot = slot_for(user, name);
    source->text = (instar_text){slot->text.data, slot->text.length};
    return slot->text.length > 0 ? NULL : "it is not in the store";
}

static const char *save(void *user, const char *name, instar_text text) {
    prefab_fixture *fixture = user;
    if (!fixture->save_problem) {
        text_buffer_clear(&slot_for(fixture, name)->text);
        text_append_bytes(&slot_for(fixture, name)->text, text.data, text.length);
    }
    return fixture->save_problem;
}

void prefab_restart(prefab_fixture *fixture) {
    if (fixture->world) {
        fixture_destroy(fixture->world);
    }
    fixture->world = fixture_create((instar_engine_desc){0});
    fixture->engine = fixture->world->engine;
    fixture->scene = fixture->world->scene;
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT));
    assert_true(instar_prefab_set_store(
        fixture->engine, (instar_prefab_store){.find = find, .save = save, .user = fixture}));
    define_types(fixture);
}

int prefab_set_up(void **state) {
    prefab_fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    prefab_restart(fixture);
    store_prefab(fixture, "tank", TANK);
    *state = fixture;
    return 0;
}

int prefab_tear_down(void **state) {
    prefab_fixture *fixture = *state;
    fixture_destroy(fixture->world);
    for (size_t i = 0; i < MOST_STORED_PREFABS && fixture->stored[i].name[0] != '\0'; i++) {
        text_buffer_free(&fixture->stored[i].text);
    }
    free(fixture);
    return 0;
}

#define ID_START "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e0"

instar_text spelled(const char *text) {
    static char texts[TEXTS][TEXT_SIZE];
    static size_t turn;
    char *start = texts[turn++ % TEXTS];
    char *end = start;
    for (; *text != '\0'; text++) {
        assert_true(end + sizeof ID_START < start + TEXT_SIZE);
        if (*text == '#') {
            memcpy(end, ID_START, sizeof ID_START);
            end += strlen(ID_START);
        } else {
            *end++ = (char)(*text == '\'' ? '"' : *text);
        }
    }
    *end = '\0';
    return (instar_text){start, (size_t)(end - start)};
}

instar_uuid id_number(int number) {
    instar_text text = spelled((char[]){'#', (char)('0' + number), '\0'});
    instar_uuid id;
    assert_true(instar_uuid_parse(text.data, text.length, &id));
    return id;
}

void store_prefab(prefab_fixture *fixture, const char *name, const char *text) {
    assert_null(save(fixture, name, spelled(text ? text : "")));
}

bool change_prefab(prefab_fixture *fixture, const char *name, const char *text) {
    instar_text real = spelled(text);
    return instar_prefab_load_text(fixture->engine, name, real.data, real.length) &&
           !save(fixture, name, real);
}

const char *stored_text(prefab_fixture *fixture, const char *name) {
    return text_buffer_text(&slot_for(fixture, name)->text);
}

bool try_scene(prefab_fixture *fixture, const char *text) {
    instar_text real = spelled(text);
    return instar_scene_load_text(fixture->engine, fixture->scene, "main", real.data, real.length);
}

void open_scene(prefab_fixture *fixture, const char *text) {
    if (!try_scene(fixture, text)) {
        fail_msg("%s", instar_last_error(fixture->engine));
    }
}

bool change_scene(prefab_fixture *fixture, const char *old_text, const char *new_text) {
    return instar_scene_apply_change(fixture->engine, fixture->scene, "main", spelled(old_text),
                                     spelled(new_text));
}

const char *saved_scene(prefab_fixture *fixture) {
    char *text = instar_scene_save_text(fixture->engine, fixture->scene, NULL);
    if (!text) {
        fail_msg("%s", instar_last_error(fixture->engine));
        return "";
    }
    const char *copy = spelled(text).data;
    instar_free(fixture->engine, text);
    return copy;
}

const char *saved_objects(prefab_fixture *fixture) {
    char *start = strstr(saved_scene(fixture), "\"objects\"");
    char *end = start;
    for (const char *at = start; *at != '\0'; at++) {
        if (strncmp(at, ID_START, strlen(ID_START)) == 0) {
            *end++ = '#';
            at += strlen(ID_START) - 1;
        } else if (*at != ' ' && *at != '\n') {
            *end++ = (char)(*at == '"' ? '\'' : *at);
        }
    }
    *end = '\0';
    return start;
}

void reopen_scene(prefab_fixture *fixture) {
    const char *text = saved_scene(fixture);
    prefab_restart(fixture);
    open_scene(fixture, text);
    assert_string_equal(saved_scene(fixture), text);
}

instar_object named(prefab_fixture *fixture, const char *name) {
    instar_object object = instar_object_find(fixture->engine, name);
    if (object.id == 0) {
        fail_msg("no object is named %s", name);
    }
    return object;
}

instar_object child_named(prefab_fixture *fixture, instar_object parent, const char *name) {
    instar_object child = instar_object_first_child(fixture->engine, parent);
    while (child.id != 0 && strcmp(instar_object_name(fixture->engine, child), name) != 0) {
        child = instar_object_next_sibling(fixture->engine, child);
    }
    return child;
}

instar_component unit_of(prefab_fixture *fixture, instar_object object) {
    return instar_object_component(fixture->engine, object, fixture->unit);
}

instar_value unit_value(prefab_fixture *fixture, instar_object object, const char *field) {
    return fixture_get(fixture->world, unit_of(fixture, object), field);
}

int64_t hp_of(prefab_fixture *fixture, instar_object object) {
    return unit_value(fixture, object, "hp").as.integer;
}

void set_hp(prefab_fixture *fixture, instar_object object, int64_t hp) {
    fixture_set(fixture->world, unit_of(fixture, object), "hp", instar_value_integer(hp));
}
