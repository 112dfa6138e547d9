/* The Model Context Protocol, for a host that carries the messages itself. The inspector serves it
 * over HTTP without this. Present when the library is built with INSTAR_MCP. */
#ifndef INSTAR_MCP_H
#define INSTAR_MCP_H

#include <instar/tools.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Answers one JSON-RPC message, of either revision. The answer is one line without a newline, or is
 * empty if the message needs none. It is valid until the next call with these tools. NULL only if
 * `tools` is. Call it between frames. */
INSTAR_API const char *instar_mcp_answer(instar_tools *tools, const char *message, size_t length);

#ifdef __cplusplus
}
#endif

#endif
