/* The sweep of the MCP server. */
#include "hardening/sweep.h"

static void answering_survives_bad_arguments(void **state) {
    static const char ping[] = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}";
    sweep *run = *state;
    instar_editor *editor = instar_editor_create(run->own.engine, NULL);
    instar_tools *tools = instar_tools_create(editor);
    const char *answer = NULL;
    ANSWERS((answer = instar_mcp_answer(OWNER(tools), POINTER(ping), sizeof ping - 1)) &&
            strstr(answer, "\"result\""));
    instar_tools_destroy(tools);
    instar_editor_destroy(editor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SWEEP_TEST(answering_survives_bad_arguments),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
