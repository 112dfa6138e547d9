#include "mcp/http.h"

#include "mcp/protocol.h"

void mcp_http_serve(void *tools, const http_request *request, http_response *response) {
    static const unsigned statuses[] = {
        [MCP_ANSWERED] = HTTP_OK,
        [MCP_NEEDS_NO_ANSWER] = HTTP_ACCEPTED,
        [MCP_BAD_REQUEST] = HTTP_BAD_REQUEST,
        [MCP_NO_SUCH_METHOD] = HTTP_NOT_FOUND,
    };
    if (!http_require_method(request, response, "POST")) {
        return;
    }
    mcp_headers headers = {
        .version = http_request_header(request, "MCP-Protocol-Version"),
        .method = http_request_header(request, "Mcp-Method"),
        .name = http_request_header(request, "Mcp-Name"),
    };
    mcp_outcome outcome = mcp_handle(tools, request->body, &headers, &response->body);
    response->status = statuses[outcome];
    response->content_type = outcome == MCP_NEEDS_NO_ANSWER ? NULL : HTTP_JSON;
}
