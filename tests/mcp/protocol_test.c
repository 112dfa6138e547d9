#include "mcp/protocol.h"
#include "tools/tools.h"
#include "tools/tools_fixture.h"

#define REQUEST(method, params)                                                                    \
    "{'jsonrpc': '2.0', 'id': 7, 'method': '" method "', 'params': {" params "}}"
#define VERSION(version) "'io.modelcontextprotocol/protocolVersion': '" version "'"
#define META(version)                                                                              \
    "'_meta': {" VERSION(version) ", 'io.modelcontextprotocol/clientCapabilities': {}}"
#define STATELESS "2026-07-28"
#define STATUS_CALL REQUEST("tools/call", "'name': 'editor_status', " META(STATELESS))

typedef struct example {
    const char *message;
    mcp_headers headers; /* not given unless one is set */
    mcp_outcome outcome;
    const char *part; /* of the answer */
} example;

static void check_examples(tools_fixture *fixture, const example *examples, size_t count) {
    text_buffer answer = {.allocator = tools_allocator(fixture->tools)};
    for (const example *given = examples; given < examples + count; given++) {
        bool has_headers = given->headers.version || given->headers.method;
        mcp_outcome outcome =
            mcp_handle(fixture->tools, instar_value_string(quoted(given->message)).as.text,
                       has_headers ? &given->headers : NULL, &answer);
        assert_contains(text_buffer_text(&answer), quoted(given->part));
        assert_int_equal(outcome, given->outcome);
        assert_int_equal(answer.length == 0, outcome == MCP_NEEDS_NO_ANSWER);
    }
    text_buffer_free(&answer);
}

static bool do_nothing(tool_call *call) {
    (void)call;
    return true;
}

static void messages_follow_json_rpc(void **state) {
    static const example examples[] = {
        {"{'jsonrpc': '2.0', 'id': 12345678901234567890, 'method': 'ping'}",
         {0},
         MCP_ANSWERED,
         "'id': 12345678901234567890, 'result': {}"},
        {"{'method': 'ping', 'id': 'a\\nb', 'jsonrpc': '2.0'}", {0}, MCP_ANSWERED, "'id': 'a\\nb'"},
        {"{'jsonrpc': '2.0', 'method': 'notifications/cancelled'}", {0}, MCP_NEEDS_NO_ANSWER, ""},
        {"{'jsonrpc': '2.0', 'id': 1, 'result': {}}", {0}, MCP_NEEDS_NO_ANSWER, ""},
        {"{'jsonrpc': '2.0', 'id': null, 'method': 'ping'}", {0}, MCP_BAD_REQUEST, "-32600"},
        {"{'id': 1, 'method': 'ping'}", {0}, MCP_BAD_REQUEST, "'id': 1, 'error': {'code': -32600"},
        {"{'id': 1, 'method': ", {0}, MCP_BAD_REQUEST, "'id': null"},
        {"{'a': {'id': 1, 'b': '\\'}\\u0000'}, 'id' : 'x,\\\\' }",
         {0},
         MCP_BAD_REQUEST,
         "'id': 'x,\\\\', 'error'"},
        {"[]", {0}, MCP_BAD_REQUEST, "no batches"},
        {"", {0}, MCP_BAD_REQUEST, "'id': null, 'error': {'code': -32700"},
        {"{'id': 1, 'id': 2}", {0}, MCP_BAD_REQUEST, "duplicate"},
        {REQUEST("ping\\u0000more", ""), {0}, MCP_BAD_REQUEST, "zero character"},
        {REQUEST("resources/list", ""), {0}, MCP_ANSWERED, "-32601"},
        {REQUEST("tools/list", "'cursor': 'x'"), {0}, MCP_ANSWERED, "-32602"},
        {REQUEST("tools/call", ""), {0}, MCP_ANSWERED, "-32602"},
        {REQUEST("tools/call", "'name': 'of_the_page'"), {0}, MCP_ANSWERED, "-32602"},
        {REQUEST("tools/call", "'name': 'play_stop', 'arguments': [1]"),
         {0},
         MCP_ANSWERED,
         "'isError': true"},
    };
    tools_fixture *fixture = *state;
    assert_true(tools_add_for_page(fixture->tools, "of_the_page", do_nothing, NULL));
    check_examples(fixture, examples, COUNT_OF(examples));
}

static void each_revision_keeps_its_own_rules(void **state) {
    static const example examples[] = {
        {REQUEST("initialize", "'protocolVersion': '2025-06-18'"),
         {0},
         MCP_ANSWERED,
         "'protocolVersion': '2025-06-18'"},
        {REQUEST("initialize", "'protocolVersion': '2026-07-28'"),
         {0},
         MCP_ANSWERED,
         "'protocolVersion': '2025-11-25'"},
        {REQUEST("tools/list", ""), {0}, MCP_ANSWERED, "'openWorldHint': false}}]}}"},
        {REQUEST("tools/list", META(STATELESS)),
         {0},
         MCP_ANSWERED,
         "'cacheScope': 'private', 'resultType': 'complete'"},
        {REQUEST("server/discover", META(STATELESS)),
         {0},
         MCP_ANSWERED,
         "'supportedVersions': ['2026-07-28', '2025-11-25'"},
        {REQUEST("server/discover", ""), {0}, MCP_BAD_REQUEST, "-32602"},
        {REQUEST("tools/list", "'_meta': {" VERSION(STATELESS) "}"),
         {0},
         MCP_BAD_REQUEST,
         "-32602"},
        {REQUEST("tools/list", META("2030-01-01")),
         {0},
         MCP_BAD_REQUEST,
         "'2025-06-18'], 'requested': '2030-01-01'"},
        {REQUEST("ping", META(STATELESS)), {0}, MCP_NO_SUCH_METHOD, "-32601"},
    };
    check_examples(*state, examples, COUNT_OF(examples));
}

static void headers_have_to_match_the_body(void **state) {
    static const example examples[] = {
        {STATUS_CALL, {STATELESS, "tools/call", "editor_status"}, MCP_ANSWERED, "'mode': 'edit'"},
        {STATUS_CALL,
         {STATELESS, "tools/call", "=?base64?ZWRpdG9yX3N0YXR1cw==?="},
         MCP_ANSWERED,
         "'mode': 'edit'"},
        {STATUS_CALL, {STATELESS, "tools/call", "play_stop"}, MCP_BAD_REQUEST, "-32020"},
        {STATUS_CALL, {STATELESS, "tools/call", NULL}, MCP_BAD_REQUEST, "Mcp-Name is missing"},
        {STATUS_CALL, {STATELESS, NULL, "editor_status"}, MCP_BAD_REQUEST, "Mcp-Method is missing"},
        {STATUS_CALL, {NULL, "tools/call", "editor_status"}, MCP_BAD_REQUEST, "-32020"},
        {STATUS_CALL, {"2025-11-25", "tools/call", "editor_status"}, MCP_BAD_REQUEST, "-32020"},
        {REQUEST("ping", ""), {"2025-11-25", NULL, NULL}, MCP_ANSWERED, "'result': {}"},
        {REQUEST("ping", ""), {STATELESS, "ping", NULL}, MCP_BAD_REQUEST, "-32602"},
    };
    check_examples(*state, examples, COUNT_OF(examples));
}

static void there_is_an_answer_without_memory(void **state) {
    tools_fixture *fixture = *state;
    const char *message = quoted(STATUS_CALL);
    fixture->world->memory.keep_failing = true;
    bool has_run_out = true;
    for (size_t nth = 1; has_run_out; nth++) {
        counting_allocator_fail_nth(&fixture->world->memory, nth);
        const char *answer = instar_mcp_answer(fixture->tools, message, strlen(message));
        has_run_out = counting_allocator_recover(&fixture->world->memory);
        assert_contains(answer, has_run_out ? "out of memory" : "structuredContent");
    }
    assert_null(instar_mcp_answer(NULL, message, strlen(message)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOLS_TEST(messages_follow_json_rpc),
        TOOLS_TEST(each_revision_keeps_its_own_rules),
        TOOLS_TEST(headers_have_to_match_the_body),
        TOOLS_TEST(there_is_an_answer_without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
