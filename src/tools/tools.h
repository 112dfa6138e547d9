/* The table of tools. What a built-in one is for and takes stands in src/tools/data. */
#ifndef INSTAR_TOOLS_TOOLS_H
#define INSTAR_TOOLS_TOOLS_H

#include "tools/tool_call.h"

typedef struct tool tool;

/* Start one with its buffers' allocator. */
typedef struct tool_reply {
    text_buffer json; /* one object on one line; after a failure it has "error" */
    text_buffer png;  /* empty unless the tool made a picture */
} tool_reply;

typedef enum tool_outcome {
    TOOL_DONE,
    TOOL_FAILED,
    TOOL_UNKNOWN,
} tool_outcome;

/* Parses, finds and runs. Empty `arguments` are none. `result` becomes the reply's object, with a
 * picture as the member "png", in base 64. The page's own tools can be called. */
tool_outcome tools_call(instar_tools *tools, const char *name, instar_text arguments,
                        text_buffer *result);

/* Adds a tool that no agent sees, and whose arguments are not checked. It counts as one that only
 * reads. `name` is static text. */
bool tools_add_for_page(instar_tools *tools, const char *name, tool_body *run, void *user);

/* NULL if there is none, and then `why` says so. */
const tool *tools_find(const instar_tools *tools, const char *name, bool is_for_page, reason *why);

/* `arguments` may be NULL. */
bool tools_run(instar_tools *tools, const tool *chosen, const json_node *arguments,
               tool_reply *reply);

/* If `json` has failed, an error that says so. */
const char *tool_reply_text(const tool_reply *reply);

/* The list that MCP's tools/list gives. */
void tools_write_list(const instar_tools *tools, json_writer *json);

/* editor_status passes it on, for a user who sees nothing but the agent. The text is borrowed. */
void tools_set_inspector_link(instar_tools *tools, const char *link);

const instar_allocator *tools_allocator(const instar_tools *tools);

/* Takes over a text that a public function returns, and frees the one before. */
void tools_keep_reply(instar_tools *tools, text_buffer reply);

/* A file of src/tools/data, which has to exist. */
instar_text tool_data_text(const char *path);

#endif
