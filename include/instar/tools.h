/* The tools that agents and the inspector's page call: JSON in, JSON out, on top of an editor.
 * Present when the library is built with INSTAR_MCP or INSTAR_INSPECTOR. */
#ifndef INSTAR_TOOLS_H
#define INSTAR_TOOLS_H

#include <instar/editor.h>
#include <instar/function.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_TOOLS = 1024,
    INSTAR_MAX_TOOL_NAME_BYTES = 64,
    INSTAR_MAX_TOOL_REQUEST_BYTES = 8 << 20,
};

typedef struct instar_tools instar_tools;

/* What a client is told of a tool, so that it can decide whether to ask its user first. */
typedef enum instar_tool_effect {
    INSTAR_TOOL_DESTROYS, /* it may change what no undo brings back */
    INSTAR_TOOL_CHANGES,
    INSTAR_TOOL_READS,
} instar_tool_effect;

/* A host's own tool, declared as a host function is. Its JSON Schemas follow from the fields.
 * `call` runs between frames and outside any callback, so it may use the editor and run frames.
 * Registration copies everything but `user`. */
typedef struct instar_tool_desc {
    const char *name; /* letters, digits and underscores */
    const char *description;
    const instar_field_desc *arguments;
    size_t argument_count;
    const instar_field_desc *results;
    size_t result_count;
    instar_tool_effect effect;
    instar_function_body *call;
    void *user;
    uint64_t reserved[8];
} instar_tool_desc;

/* A table with the built-in tools. NULL on failure. Destroy it before the editor. */
INSTAR_API instar_tools *instar_tools_create(instar_editor *editor);
INSTAR_API void instar_tools_destroy(instar_tools *tools);

/* A name is taken once. Clients list the tools when they connect, so register it before. */
INSTAR_API bool instar_tools_register(instar_tools *tools, const instar_tool_desc *desc);

/* While it is set, the tools read the game and send input, and refuse everything else. */
INSTAR_API void instar_tools_set_read_only(instar_tools *tools, bool is_read_only);

/* Calls a tool with a JSON object, or NULL for no arguments. `*result`, if given, becomes a JSON
 * object, which after a failure has the member "error". It is valid until the next call. Refused
 * inside a callback or a loop. */
INSTAR_API bool instar_tools_call(instar_tools *tools, const char *name, const char *arguments,
                                  const char **result);

#ifdef __cplusplus
}
#endif

#endif
