/* The sweep of the table of tools. */
#include "hardening/sweep.h"

static void tool_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_editor *editor = instar_editor_create(run->own.engine, NULL);
    instar_tools *tools = NULL;
    REFUSES((tools = instar_tools_create(OWNER(editor))));
    REFUSES(instar_tools_register(OWNER(tools),
                                  POINTER((&(instar_tool_desc){.name = POINTER("idle"),
                                                               .description = "Does nothing.",
                                                               .call = FUNCTION(ignore_call)}))));
    SURVIVES(instar_tools_set_read_only(OWNER(tools), false));
    ANSWERS(instar_tools_call(OWNER(tools), POINTER("idle"), NULL, NULL));
    SURVIVES(instar_tools_destroy(OWNER(tools)));
    instar_editor_destroy(editor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SWEEP_TEST(tool_calls_refuse_bad_arguments),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
