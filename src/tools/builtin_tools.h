/* The built-in tools come in groups. Each has a C file, and a file of definitions in data/. */
#ifndef INSTAR_TOOLS_BUILTIN_TOOLS_H
#define INSTAR_TOOLS_BUILTIN_TOOLS_H

#include "tools/tool_call.h"

typedef struct builtin_tool {
    const char *name;
    tool_body *run;
} builtin_tool;

/* Each ends with a NULL name. */
extern const builtin_tool type_tools[];
extern const builtin_tool scene_tools[];
extern const builtin_tool file_tools[];
extern const builtin_tool search_tools[];
extern const builtin_tool reading_tools[];
extern const builtin_tool object_tools[];
extern const builtin_tool component_tools[];
extern const builtin_tool prefab_tools[];
extern const builtin_tool undo_tools[];
extern const builtin_tool play_tools[];
extern const builtin_tool input_tools[];
extern const builtin_tool history_tools[];
extern const builtin_tool script_tools[];
extern const builtin_tool settings_tools[];
extern const builtin_tool log_tools[];
extern const builtin_tool viewport_tools[];

/* What the groups lend one another. Each writes members of the result. */

/* "mode", "paused", "tick" and "history". Returns true. */
bool tool_put_play_state(tool_call *call);

/* Pauses and steps, for no longer than the argument "max_seconds". It writes nothing. */
bool tool_run_ticks(tool_call *call, uint32_t ticks);

/* "input": the names of the buttons and axes. */
void tool_put_input_names(tool_call *call);

/* "log": the start of what has been logged after that entry, if anything has. */
void tool_put_log_since(tool_call *call, uint64_t after);

/* "prefab": the instance that the object is a part of, if any, and the object's overrides. */
bool tool_put_prefab(tool_call *call, instar_object object);

/* "world_position", if the object has a Transform. */
void tool_put_position(tool_call *call, instar_object object);

/* "path" */
void tool_put_path(tool_call *call, instar_object object);

#endif
