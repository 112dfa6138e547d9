/* MCP's Streamable HTTP transport, with plain JSON answers and no sessions. */
#ifndef INSTAR_MCP_HTTP_H
#define INSTAR_MCP_HTTP_H

#include "http/message.h"

/* An http_handler for an instar_tools. The caller has checked the host, origin and token. */
void mcp_http_serve(void *tools, const http_request *request, http_response *response);

#endif
