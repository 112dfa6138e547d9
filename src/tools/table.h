/* The inside of the table, for the files that fill it and list it. */
#ifndef INSTAR_TOOLS_TABLE_H
#define INSTAR_TOOLS_TABLE_H

#include "core/functions.h"
#include "tools/tools.h"

typedef enum tool_effect {
    EFFECT_READ,
    EFFECT_INPUT, /* allowed where the tools are read-only */
    EFFECT_EDIT,  /* runs inside a batch, and so can be a part of edit_batch */
    EFFECT_CHANGE,
    EFFECT_DESTROY,
} tool_effect;

struct tool {
    const char *name;
    tool_effect effect;
    /* Has "description" and "arguments", and may have "title", "required" and "results". NULL for
     * one of the page's. */
    const json_node *definition;
    tool_body *run;
    void *user;
};

struct instar_tools {
    instar_editor *editor;
    instar_engine *engine;
    ARRAY(tool) all;
    ARRAY(json_tree) definitions;
    const json_node *shared_arguments;
    ARRAY(host_function *) functions;
    text_buffer kept_reply;
    const char *inspector_link; /* NULL if there is none to tell of */
    bool is_read_only;
    bool is_running; /* a tool is, so `all` may not move */
};

/* The table keeps the tree. NULL on failure. */
const json_node *table_parse(instar_tools *tools, instar_text text, reason *why);

bool table_add(instar_tools *tools, tool added, reason *why);

/* builtin_tools.c */
bool table_add_builtin(instar_tools *tools, reason *why);

/* Follows a shared argument's name to its schema. */
const json_node *table_argument_schema(const instar_tools *tools, const json_node *argument);

/* argument_check.c. A scalar of the wrong type whose meaning is plain, such as "5" for 5, is
 * mended in place. */
bool tool_check_arguments(tool_call *call, const tool *chosen);

#endif
