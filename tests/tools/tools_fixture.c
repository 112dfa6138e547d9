#include "tools/tools_fixture.h"

#include <stdlib.h>

int tools_set_up(void **state) {
    tools_fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    fixture->world = fixture_create((instar_engine_desc){0});
    assert_true(instar_engine_set_mode(fixture->world->engine, INSTAR_MODE_EDIT));
    fixture->editor = instar_editor_create(fixture->world->engine, NULL);
    fixture->tools = instar_tools_create(fixture->editor);
    assert_non_null(fixture->tools);
    *state = fixture;
    return 0;
}

int tools_tear_down(void **state) {
    tools_fixture *fixture = *state;
    instar_tools_destroy(fixture->tools);
    instar_editor_destroy(fixture->editor);
    fixture_destroy(fixture->world);
    free(fixture);
    return 0;
}

const char *quoted(const char *json) {
    static char text[4096];
    assert_true(strlen(json) < sizeof text);
    memcpy(text, json, strlen(json) + 1);
    for (char *mark = text; (mark = strchr(mark, '\'')) != NULL;) {
        *mark = '"';
    }
    return text;
}
