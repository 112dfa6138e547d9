/* The text that a tool is to write to a file: all of it, or a change to what is there. */
#ifndef INSTAR_TOOLS_TEXT_CHANGE_H
#define INSTAR_TOOLS_TEXT_CHANGE_H

#include "tools/tool_call.h"

/* Whether the call gives "old" and "new", and so needs the current text. */
bool text_change_is_partial(const tool_call *call);

/* Reads the arguments "source", "old" and "new", and appends the outcome to `changed`. */
bool text_change_make(tool_call *call, const char *current, text_buffer *changed);

#endif
