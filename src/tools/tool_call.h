/* What the body of a tool works with. */
#ifndef INSTAR_TOOLS_TOOL_CALL_H
#define INSTAR_TOOLS_TOOL_CALL_H

#include "core/errors.h"
#include "tools/json_members.h"
#include "tools/json_tree.h"

#include <instar/tools.h>

typedef struct tool_failure {
    text_buffer message;
    const char *flag; /* a member to set, so that a program can tell this failure; NULL for none */
    /* Of a refused value. */
    char field[INSTAR_MAX_NAME_BYTES + 1];
    reason why;
} tool_failure;

typedef struct tool_call {
    instar_tools *tools;
    instar_editor *editor;
    instar_engine *engine;
    const json_node *arguments; /* they fit the tool's schema; NULL if there are none */
    json_writer *result;        /* inside the result's object; a failure discards what it got */
    text_buffer *png;
    tool_failure *failure;
    struct name_index *names;
    bool is_read_only; /* the table is */
    void *user;
} tool_call;

typedef bool tool_body(tool_call *call);

/* These return false. A message says how to correct the call. */
bool tool_fail(tool_call *call, const char *format, ...) PRINTF_LIKE(2);
bool tool_fail_as_engine(tool_call *call); /* with its last error */
bool tool_fail_out_of_memory(tool_call *call);

/* The engine's error, and where that is a refusal that the caller can lift, a flag and the way. */
bool tool_fail_unless_asked(tool_call *call, const char *flag, const char *advice);

/* Add to the message of a failure, and return false. */
bool tool_advise(tool_call *call, const char *advice);
bool tool_fail_within(tool_call *call, const char *format, ...) PRINTF_LIKE(2); /* in front */

/* NULL if it is missing or null. */
const json_node *tool_argument(const tool_call *call, const char *name);
const char *tool_text(const tool_call *call, const char *name);

bool tool_flag(const tool_call *call, const char *name);
uint64_t tool_count(const tool_call *call, const char *name, uint64_t fallback);

/* The members "id" and "name". */
void tool_put_identity(tool_call *call, instar_object object);
void tool_put_id(tool_call *call, const char *key, instar_uuid id);

/* The project's real path. NULL, as a failure, if the editor has none. */
const char *tool_project_root(tool_call *call);

#endif
