/* An engine in edit mode, with an editor that has no project, and its tools. */
#ifndef INSTAR_TESTS_TOOLS_FIXTURE_H
#define INSTAR_TESTS_TOOLS_FIXTURE_H

#include "support/engine_fixture.h"

typedef struct tools_fixture {
    engine_fixture *world;
    instar_editor *editor;
    instar_tools *tools;
} tools_fixture;

#define TOOLS_TEST(test) cmocka_unit_test_setup_teardown(test, tools_set_up, tools_tear_down)
int tools_set_up(void **state);
int tools_tear_down(void **state);

/* JSON with apostrophes for its quotes, as it is easier to type. Valid until the next call. */
const char *quoted(const char *json);

#endif
