#include "mcp/revisions.h"

#include "tools/base64.h"
#include "tools/json_members.h"

#define STATELESS_REVISION "2026-07-28"
#define VERSION_KEY "io.modelcontextprotocol/protocolVersion"
#define CAPABILITIES_KEY "io.modelcontextprotocol/clientCapabilities"
#define VERSION_HEADER "MCP-Protocol-Version"

/* Newest first. They do not differ in anything that is served here. */
static const char *const handshake_revisions[] = {"2025-11-25", "2025-06-18"};

const char *revision_agree(const char *wanted) {
    for (size_t i = 0; i < COUNT_OF(handshake_revisions); i++) {
        if (strcmp(wanted, handshake_revisions[i]) == 0) {
            return handshake_revisions[i];
        }
    }
    return handshake_revisions[0];
}

void revisions_write(json_writer *json, const char *key) {
    json_put_array(json, key);
    json_write_string(json, STATELESS_REVISION);
    for (size_t i = 0; i < COUNT_OF(handshake_revisions); i++) {
        json_write_string(json, handshake_revisions[i]);
    }
    json_end_array(json);
}

static bool check_supported(mcp_exchange *exchange, const char *version) {
    if (strcmp(version, STATELESS_REVISION) == 0 || strcmp(version, revision_agree(version)) == 0) {
        return true;
    }
    exchange_begin_error(exchange, MCP_ERROR_VERSION, "Unsupported protocol version");
    json_put_object(&exchange->json, "data");
    revisions_write(&exchange->json, "supported");
    json_put_string(&exchange->json, "requested", version);
    json_end_object(&exchange->json);
    exchange_end_error(exchange);
    return false;
}

static bool check_header(mcp_exchange *exchange, const char *name, const char *header,
                         const char *body) {
    if (!header) {
        return exchange_fail(exchange, MCP_ERROR_HEADER,
                             "the header %s is missing; send \"%.128s\"", name, body);
    }
    return strcmp(header, body) == 0 ||
           exchange_fail(exchange, MCP_ERROR_HEADER,
                         "the header %s says \"%.128s\", but the body says \"%.128s\"", name,
                         header, body);
}

/* A client may wrap any name so, and has to if it is not plain ASCII. */
static bool is_encoded_form(const instar_allocator *allocator, const char *header,
                            const char *name) {
    text_buffer encoded = {.allocator = allocator};
    text_append(&encoded, "=?base64?");
    base64_append(&encoded, name, strlen(name));
    text_append(&encoded, "?=");
    bool is_same = header && !encoded.failed && strcmp(header, encoded.data) == 0;
    text_buffer_free(&encoded);
    return is_same;
}

static bool check_routing(mcp_exchange *exchange, const mcp_headers *headers) {
    const char *name = json_string_or(json_member(exchange->params, "name"), NULL);
    return check_header(exchange, "Mcp-Method", headers->method, exchange->method) &&
           (!name || strcmp(exchange->method, "tools/call") != 0 ||
            is_encoded_form(exchange->json.text->allocator, headers->name, name) ||
            check_header(exchange, "Mcp-Name", headers->name, name));
}

static bool fail_without_meta(mcp_exchange *exchange) {
    return exchange_fail(exchange, MCP_ERROR_PARAMS,
                         "params._meta needs \"" VERSION_KEY "\": \"" STATELESS_REVISION
                         "\" and \"" CAPABILITIES_KEY "\": {}");
}

static bool identify_without_meta(mcp_exchange *exchange, const char *header) {
    if (strcmp(exchange->method, "initialize") == 0) {
        return true;
    }
    if (strcmp(exchange->method, "server/discover") == 0 ||
        (header && strcmp(header, STATELESS_REVISION) == 0)) {
        return fail_without_meta(exchange);
    }
    return !header || check_supported(exchange, header);
}

bool revision_identify(mcp_exchange *exchange, const mcp_headers *headers) {
    const json_node *meta = json_member(exchange->params, "_meta");
    const json_node *version = json_member(meta, VERSION_KEY);
    if (!version) {
        return identify_without_meta(exchange, headers ? headers->version : NULL);
    }
    if (version->kind != JSON_STRING) {
        return fail_without_meta(exchange);
    }
    if ((headers && !check_header(exchange, VERSION_HEADER, headers->version, version->text)) ||
        !check_supported(exchange, version->text)) {
        return false;
    }
    exchange->is_stateless = strcmp(version->text, STATELESS_REVISION) == 0;
    if (!exchange->is_stateless) {
        return true;
    }
    return (json_is(json_member(meta, CAPABILITIES_KEY), JSON_OBJECT) ||
            fail_without_meta(exchange)) &&
           (!headers || check_routing(exchange, headers));
}
