#include "mcp/lines.h"

#include "tools/tools.h"

mcp_lines mcp_lines_start(instar_tools *tools) {
    const instar_allocator *allocator = tools_allocator(tools);
    return (mcp_lines){.tools = tools, .line.allocator = allocator, .answer.allocator = allocator};
}

instar_text mcp_lines_answer(const mcp_lines *lines) {
    static const char failure[] = MCP_OUT_OF_MEMORY_ANSWER "\n";
    return lines->answer.failed ? (instar_text){failure, sizeof failure - 1}
                                : (instar_text){lines->answer.data, lines->answer.length};
}

static void answer_line(mcp_lines *lines) {
    const char *line = text_buffer_text(&lines->line);
    if (lines->is_too_long) {
        mcp_refuse_too_long(&lines->scan, &lines->answer);
    } else if (lines->line.failed) {
        lines->answer.failed = true;
    } else if (strspn(line, " \t\r") < lines->line.length) {
        mcp_handle(lines->tools, (instar_text){line, lines->line.length}, NULL, &lines->answer);
    }
    if (lines->answer.length > 0) {
        text_append(&lines->answer, "\n");
    }
    text_buffer_clear(&lines->line);
    lines->is_too_long = false;
    lines->scan = (id_scan){0};
}

size_t mcp_lines_take(mcp_lines *lines, instar_text bytes) {
    text_buffer_clear(&lines->answer);
    const char *end = memchr(bytes.data, '\n', bytes.length);
    size_t length = end ? (size_t)(end - bytes.data) : bytes.length;
    lines->is_too_long |= length > INSTAR_MAX_TOOL_REQUEST_BYTES - lines->line.length;
    id_scan_feed(&lines->scan, (instar_text){bytes.data, length});
    if (!lines->is_too_long) {
        text_append_bytes(&lines->line, bytes.data, length);
    }
    if (!end) {
        return length;
    }
    answer_line(lines);
    return length + 1;
}

void mcp_lines_free(mcp_lines *lines) {
    text_buffer_free(&lines->line);
    text_buffer_free(&lines->answer);
}
