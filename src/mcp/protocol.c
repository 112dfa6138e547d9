#include "mcp/protocol.h"

#include "mcp/revisions.h"
#include "tools/base64.h"
#include "tools/json_members.h"
#include "tools/tools.h"

enum {
    LIST_LIFETIME_MILLISECONDS = 60 * 1000,
};

static void write_abilities(json_writer *json) {
    json_put_object(json, "capabilities");
    json_put_object(json, "tools");
    json_end_object(json);
    json_end_object(json);
    json_put_string(json, "instructions", tool_data_text("instructions.txt").data);
}

static void write_caching(mcp_exchange *exchange) {
    if (exchange->is_stateless) {
        json_put_unsigned(&exchange->json, "ttlMs", LIST_LIFETIME_MILLISECONDS);
        json_put_string(&exchange->json, "cacheScope", "private");
    }
}

static bool initialize(mcp_exchange *exchange) {
    const char *wanted = json_string_or(json_member(exchange->params, "protocolVersion"), NULL);
    if (!wanted) {
        return exchange_fail(exchange, MCP_ERROR_PARAMS, "params.protocolVersion is missing");
    }
    json_put_string(&exchange->json, "protocolVersion", revision_agree(wanted));
    exchange_write_server_info(exchange, "serverInfo");
    write_abilities(&exchange->json);
    return true;
}

static bool discover(mcp_exchange *exchange) {
    revisions_write(&exchange->json, "supportedVersions");
    write_abilities(&exchange->json);
    write_caching(exchange);
    return true;
}

static bool ping(mcp_exchange *exchange) {
    (void)exchange;
    return true;
}

static bool list_tools(mcp_exchange *exchange) {
    if (json_string_or(json_member(exchange->params, "cursor"), "")[0] != '\0') {
        return exchange_fail(exchange, MCP_ERROR_PARAMS,
                             "the tools are all on the first page; leave out the cursor");
    }
    json_write_key(&exchange->json, "tools");
    tools_write_list(exchange->tools, &exchange->json);
    write_caching(exchange);
    return true;
}

static void write_image(json_writer *json, const text_buffer *png) {
    text_buffer encoded = {.allocator = png->allocator};
    base64_append(&encoded, png->data, png->length);
    json_begin_object(json);
    json_put_string(json, "type", "image");
    json_put_string(json, "mimeType", "image/png");
    json_put_string(json, "data", text_buffer_text(&encoded));
    json_end_object(json);
    json->text->failed |= encoded.failed;
    text_buffer_free(&encoded);
}

static void write_tool_result(json_writer *json, const tool_reply *reply, bool is_done) {
    json_put_array(json, "content");
    if (reply->png.length > 0) {
        write_image(json, &reply->png);
    }
    json_begin_object(json);
    json_put_string(json, "type", "text");
    json_put_string(json, "text", tool_reply_text(reply));
    json_end_object(json);
    json_end_array(json);
    /* Some clients show only the structured form when there is one, and would drop a picture. */
    if (is_done && reply->png.length == 0) {
        json_write_key(json, "structuredContent");
        json_write_raw(json, (instar_text){reply->json.data, reply->json.length});
    }
    json_put_flag(json, "isError", !is_done);
}

static bool call_tool(mcp_exchange *exchange) {
    const char *name = json_string_or(json_member(exchange->params, "name"), NULL);
    if (!name) {
        return exchange_fail(exchange, MCP_ERROR_PARAMS, "params.name must be the name of a tool");
    }
    reason why;
    const tool *chosen = tools_find(exchange->tools, name, false, &why);
    if (!chosen) {
        return exchange_fail(exchange, MCP_ERROR_PARAMS, "%s", why.text);
    }
    const instar_allocator *allocator = exchange->json.text->allocator;
    tool_reply reply = {.json.allocator = allocator, .png.allocator = allocator};
    bool is_done =
        tools_run(exchange->tools, chosen, json_member(exchange->params, "arguments"), &reply);
    write_tool_result(&exchange->json, &reply, is_done);
    text_buffer_free(&reply.json);
    text_buffer_free(&reply.png);
    return true;
}

static const struct {
    const char *name;
    bool with_handshake, without_handshake;
    bool (*answer)(mcp_exchange *exchange);
} methods[] = {
    {"initialize", true, false, initialize},    {"ping", true, false, ping},
    {"server/discover", false, true, discover}, {"tools/list", true, true, list_tools},
    {"tools/call", true, true, call_tool},
};

static mcp_outcome dispatch(mcp_exchange *exchange) {
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        bool is_offered =
            exchange->is_stateless ? methods[i].without_handshake : methods[i].with_handshake;
        if (is_offered && strcmp(methods[i].name, exchange->method) == 0) {
            exchange_begin_result(exchange);
            if (methods[i].answer(exchange)) {
                exchange_end_result(exchange);
            }
            return MCP_ANSWERED;
        }
    }
    exchange_fail(exchange, MCP_ERROR_METHOD,
                  "there is no method \"%.128s\"; this server has tools/list and tools/call",
                  exchange->method);
    return exchange->is_stateless ? MCP_NO_SUCH_METHOD : MCP_ANSWERED;
}

static const json_node *as_id(const json_node *node) {
    return json_is(node, JSON_STRING) || json_is(node, JSON_NUMBER) ? node : NULL;
}

/* NULL if the message is well formed. */
static const char *find_flaw(const json_node *message) {
    if (message->kind != JSON_OBJECT) {
        return "a message is one JSON object; there are no batches";
    }
    if (strcmp(json_string_or(json_member(message, "jsonrpc"), ""), "2.0") != 0) {
        return "\"jsonrpc\" must be \"2.0\"";
    }
    if (!json_is(json_member(message, "method"), JSON_STRING)) {
        return "\"method\" must be a string";
    }
    const json_node *id = json_member(message, "id");
    if (id && !as_id(id)) {
        return "\"id\" must be a string or a number";
    }
    const json_node *params = json_member(message, "params");
    bool is_good = !params || params->kind == JSON_OBJECT || params->kind == JSON_NULL;
    return is_good ? NULL : "\"params\" must be an object";
}

static mcp_outcome handle_message(mcp_exchange *exchange, const json_node *message,
                                  const mcp_headers *headers) {
    exchange->method = json_string_or(json_member(message, "method"), NULL);
    if (!exchange->method && (json_member(message, "result") || json_member(message, "error"))) {
        return MCP_NEEDS_NO_ANSWER;
    }
    exchange->id = as_id(json_member(message, "id"));
    exchange->params = json_member(message, "params");
    const char *flaw = find_flaw(message);
    if (flaw) {
        exchange_fail(exchange, MCP_ERROR_REQUEST, "%s", flaw);
        return MCP_BAD_REQUEST;
    }
    if (!exchange->id) {
        return MCP_NEEDS_NO_ANSWER;
    }
    return revision_identify(exchange, headers) ? dispatch(exchange) : MCP_BAD_REQUEST;
}

static void refuse_unread(const id_scan *scan, const reason *why, mcp_error code,
                          text_buffer *answer) {
    json_tree tree;
    json_problem problem;
    const json_node *id = json_tree_parse(&tree, answer->allocator, id_scan_result(scan), &problem);
    exchange_fail(&(mcp_exchange){.id = as_id(id), .json.text = answer}, code, "%s", why->text);
    json_tree_free(&tree);
}

void mcp_refuse_too_long(const id_scan *scan, text_buffer *answer) {
    reason why;
    refuse(&why, INSTAR_ERROR_LIMIT, "the message is longer than the limit, %d bytes",
           INSTAR_MAX_TOOL_REQUEST_BYTES);
    refuse_unread(scan, &why, MCP_ERROR_REQUEST, answer);
}

mcp_outcome mcp_handle(instar_tools *tools, instar_text message, const mcp_headers *headers,
                       text_buffer *answer) {
    text_buffer_clear(answer);
    id_scan scan = {0};
    if (message.length > INSTAR_MAX_TOOL_REQUEST_BYTES) {
        id_scan_feed(&scan, message);
        mcp_refuse_too_long(&scan, answer);
        return MCP_BAD_REQUEST;
    }
    mcp_exchange exchange = {.tools = tools, .json.text = answer};
    mcp_outcome outcome = MCP_BAD_REQUEST;
    json_tree tree;
    json_problem problem;
    const json_node *root = json_tree_parse(&tree, answer->allocator, message, &problem);
    if (root) {
        outcome = handle_message(&exchange, root, headers);
    } else {
        reason why;
        refuse(&why, INSTAR_ERROR_ARGUMENT, "at byte %zu: %s", problem.offset, problem.text);
        id_scan_feed(&scan, message);
        refuse_unread(&scan, &why, problem.is_out_of_memory ? MCP_ERROR_INTERNAL : MCP_ERROR_PARSE,
                      answer);
    }
    if (answer->failed) {
        exchange_fail(&exchange, MCP_ERROR_INTERNAL,
                      "out of memory for the answer; the call may have taken effect");
    }
    json_tree_free(&tree);
    return outcome;
}

const char *instar_mcp_answer(instar_tools *tools, const char *message, size_t length) {
    if (!tools) {
        return NULL;
    }
    text_buffer answer = {.allocator = tools_allocator(tools)};
    mcp_handle(tools, message ? (instar_text){message, length} : (instar_text){"", 0}, NULL,
               &answer);
    tools_keep_reply(tools, answer);
    return answer.failed ? MCP_OUT_OF_MEMORY_ANSWER : text_buffer_text(&answer);
}
