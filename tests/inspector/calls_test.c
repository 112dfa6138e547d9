/* The sweep of the inspector. */
#include "hardening/sweep.h"

static void inspector_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_editor *foreign = instar_editor_create(run->twin.engine, NULL);
    assert_refused(
        run->own.fixture,
        instar_inspector_start(run->own.engine, &(instar_inspector_desc){.editor = foreign}),
        INSTAR_ERROR_ARGUMENT, "another engine");
    instar_editor_destroy(foreign);
    instar_inspector *inspector = NULL;
    REFUSES((inspector = instar_inspector_start(ENGINE, NULL)));
    SURVIVES(instar_inspector_poll(OWNER(inspector)));
    ANSWERS(*instar_inspector_link(OWNER(inspector)));
    ANSWERS(instar_inspector_tools(OWNER(inspector)));
    SURVIVES(instar_inspector_stop(OWNER(inspector)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SWEEP_TEST(inspector_calls_refuse_bad_arguments),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
