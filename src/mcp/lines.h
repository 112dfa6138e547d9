/* MCP's stdio transport: one message a line, in and out. */
#ifndef INSTAR_MCP_LINES_H
#define INSTAR_MCP_LINES_H

#include "mcp/protocol.h"

typedef struct mcp_lines {
    instar_tools *tools;
    text_buffer line;   /* the unfinished one */
    text_buffer answer; /* with its newline */
    bool is_too_long;   /* the rest of the line is passed over */
    id_scan scan;       /* of that line */
} mcp_lines;

mcp_lines mcp_lines_start(instar_tools *tools);

/* Takes bytes up to the first newline, and returns how many. */
size_t mcp_lines_take(mcp_lines *lines, instar_text bytes);

/* What to send after the latest take, which may be nothing. Valid until the next one. */
instar_text mcp_lines_answer(const mcp_lines *lines);

void mcp_lines_free(mcp_lines *lines);

#endif
