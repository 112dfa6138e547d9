/* Which revision a request is of, and whether it keeps that revision's rules. */
#ifndef INSTAR_MCP_REVISIONS_H
#define INSTAR_MCP_REVISIONS_H

#include "mcp/exchange.h"

/* Sets `is_stateless`, or fails the exchange. */
bool revision_identify(mcp_exchange *exchange, const mcp_headers *headers);

/* The answer to a handshake that asks for `wanted`. */
const char *revision_agree(const char *wanted);

void revisions_write(json_writer *json, const char *key);

#endif
