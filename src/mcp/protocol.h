/* MCP's messages, apart from how they travel. No state is kept between them: a request that has a
 * version in its `_meta` is of the 2026 revision, and any other is of the handshake revisions. */
#ifndef INSTAR_MCP_PROTOCOL_H
#define INSTAR_MCP_PROTOCOL_H

#include "base/text_buffer.h"
#include "mcp/id_scan.h"

#include <instar/mcp.h>

/* What HTTP repeats of a request. A missing header is NULL. */
typedef struct mcp_headers {
    const char *version, *method, *name;
} mcp_headers;

typedef enum mcp_outcome {
    MCP_ANSWERED, /* with a result, or with an error of the method's own */
    MCP_NEEDS_NO_ANSWER,
    MCP_BAD_REQUEST,
    MCP_NO_SUCH_METHOD, /* in the 2026 revision; the others count this as answered */
} mcp_outcome;

/* Replaces what `answer` holds. `headers` is NULL on a transport that has none. */
mcp_outcome mcp_handle(instar_tools *tools, instar_text message, const mcp_headers *headers,
                       text_buffer *answer);

/* What mcp_handle answers to a message that is longer than INSTAR_MAX_TOOL_REQUEST_BYTES. */
void mcp_refuse_too_long(const id_scan *scan, text_buffer *answer);

/* What to send in place of an answer that has failed. */
#define MCP_OUT_OF_MEMORY_ANSWER                                                                   \
    "{\"jsonrpc\": \"2.0\", \"id\": null, "                                                        \
    "\"error\": {\"code\": -32603, \"message\": \"out of memory\"}}"

#endif
