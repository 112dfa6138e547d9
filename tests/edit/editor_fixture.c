#include "edit/editor_fixture.h"

#include "base/platform.h"
#include "edit/project.h"

#include <stdlib.h>

int editor_set_up(void **state) {
    editor_fixture *fixture = calloc(1, sizeof *fixture);
    *state = fixture;
    if (!fixture) {
        return -1;
    }
    fixture->world = fixture_create((instar_engine_desc){0});
    fixture->engine = fixture->world->engine;
    instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT);
    editor_restart(fixture, (instar_editor_desc){0});
    return scratch_folder_enter(&fixture->scratch);
}

int editor_tear_down(void **state) {
    editor_fixture *fixture = *state;
    instar_editor_destroy(fixture->editor);
    fixture_destroy(fixture->world);
    int result = scratch_folder_leave(&fixture->scratch);
    free(fixture);
    return result;
}

void editor_restart(editor_fixture *fixture, instar_editor_desc desc) {
    instar_editor_destroy(fixture->editor);
    fixture->editor = instar_editor_create(fixture->engine, &desc);
    assert_non_null(fixture->editor);
}

void editor_expect(const editor_fixture *fixture, bool is_done, const char *file, int line) {
    if (!is_done) {
        fail_msg("%s:%d: %s", file, line, instar_last_error(fixture->engine));
    }
}

bool editor_tries(editor_fixture *fixture, instar_edit edit) {
    return !instar_uuid_is_none(instar_editor_apply(fixture->editor, &edit));
}

instar_uuid editor_does(editor_fixture *fixture, instar_edit edit) {
    instar_uuid id = instar_editor_apply(fixture->editor, &edit);
    assert_done(fixture, !instar_uuid_is_none(id));
    return id;
}

void editor_loads(editor_fixture *fixture, const char *source) {
    assert_done(fixture, instar_script_load(fixture->engine, "game.luau", source, strlen(source)));
    instar_editor_poll(fixture->editor);
}

void editor_lets_files_settle(editor_fixture *fixture) {
    static double now;
    for (int i = 0; i < 4; i++) {
        now = (now > platform_clock() ? now : platform_clock()) + 1;
        project_poll_at(instar_editor_project(fixture->editor), now);
    }
}

instar_uuid editor_spawns(editor_fixture *fixture, const char *name, const char *type) {
    instar_uuid id = editor_does(fixture, EDIT_OF(CREATE, .name = name));
    if (type) {
        editor_does(fixture, EDIT_OF(ADD, .object = id, .type = type));
    }
    return id;
}

instar_component editor_component(editor_fixture *fixture, instar_uuid object, const char *type) {
    instar_engine *engine = fixture->engine;
    instar_object owner = instar_object_from_id(engine, object);
    return owner.id != 0
               ? instar_object_component(engine, owner, instar_engine_component_type(engine, type))
               : (instar_component){0};
}

instar_value editor_reads(editor_fixture *fixture, instar_uuid object, const char *type,
                          const char *field) {
    return fixture_get(fixture->world, editor_component(fixture, object, type), field);
}

instar_editor_status editor_status(const editor_fixture *fixture) {
    return instar_editor_get_status(fixture->editor);
}

char *editor_scene_text(editor_fixture *fixture) {
    char *text = instar_scene_save_text(fixture->engine, editor_status(fixture).scene, NULL);
    assert_done(fixture, text != NULL);
    char *copy = strdup(text ? text : "");
    instar_free(fixture->engine, text);
    return copy;
}

void assert_scene_is(editor_fixture *fixture, const char *text) {
    char *now = editor_scene_text(fixture);
    size_t same = 0;
    while (now[same] != '\0' && now[same] == text[same]) {
        same++;
    }
    if (now[same] != text[same]) {
        size_t start = same > 300 ? same - 300 : 0;
        print_error("the scene has\n%.700s\n", now + start);
        fail_msg("in place of\n%.700s", text + start);
    }
    free(now);
}
