/* Where an object went before a replay, and where it goes in it. */
#ifndef INSTAR_TOOLS_REPLAY_PATHS_H
#define INSTAR_TOOLS_REPLAY_PATHS_H

#include "tools/tool_call.h"

typedef struct trace {
    tool_call *call;
    instar_uuid object; /* none if no path is wanted */
    uint64_t from, to, stride;
} trace;

/* Replays from the present, which is `from`, and writes both paths. A tick at which the object does
 * not exist gives null. */
bool replay_with_paths(trace *path);

#endif
