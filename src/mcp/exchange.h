/* One request and the answer that is being written to it. */
#ifndef INSTAR_MCP_EXCHANGE_H
#define INSTAR_MCP_EXCHANGE_H

#include "mcp/protocol.h"
#include "tools/json_tree.h"

typedef enum mcp_error {
    MCP_ERROR_PARSE = -32700,
    MCP_ERROR_REQUEST = -32600,
    MCP_ERROR_METHOD = -32601,
    MCP_ERROR_PARAMS = -32602,
    MCP_ERROR_INTERNAL = -32603,
    MCP_ERROR_HEADER = -32020,
    MCP_ERROR_VERSION = -32022,
} mcp_error;

typedef struct mcp_exchange {
    instar_tools *tools;
    const json_node *id, *params; /* NULL if missing */
    const char *method;
    bool is_stateless; /* the 2026 revision */
    json_writer json;
} mcp_exchange;

/* Between these two, write the members of the result. */
void exchange_begin_result(mcp_exchange *exchange);
void exchange_end_result(mcp_exchange *exchange);

/* Replaces the answer with an error, and returns false. */
bool exchange_fail(mcp_exchange *exchange, mcp_error code, const char *format, ...) PRINTF_LIKE(3);

/* The same in two steps, between which the error can get more members. */
void exchange_begin_error(mcp_exchange *exchange, mcp_error code, const char *message);
void exchange_end_error(mcp_exchange *exchange);

void exchange_write_server_info(mcp_exchange *exchange, const char *key);

#endif
