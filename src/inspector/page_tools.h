/* The tools that only the page calls. All of them only read, and give just what one panel shows. */
#ifndef INSTAR_INSPECTOR_PAGE_TOOLS_H
#define INSTAR_INSPECTOR_PAGE_TOOLS_H

#include "inspector/service.h"
#include "tools/tool_call.h"

bool page_tools_add(service *serving);

/* The live object whose id the node holds, or none; that is not an error. */
instar_object page_object(instar_engine *engine, const json_node *id);

bool page_log(tool_call *call);
bool page_timings(tool_call *call);
bool page_rows(tool_call *call);
bool page_place(tool_call *call);
bool page_targets(tool_call *call);
bool page_owner(tool_call *call);
bool page_pick(tool_call *call);

#endif
