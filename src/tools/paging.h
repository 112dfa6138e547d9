/* Long results, a page at a time. A cursor counts the items or bytes before its page. */
#ifndef INSTAR_TOOLS_PAGING_H
#define INSTAR_TOOLS_PAGING_H

#include "tools/tool_call.h"

enum {
    PAGE_ITEMS = 100,
    PAGE_BYTES = 24 << 10,
    LARGEST_PAGE_BYTES = 4 << 20, /* where the caller gives a limit */
};

typedef struct page {
    tool_call *call;
    size_t first, limit, byte_limit;
    size_t seen, taken;
} page;

/* Reads the arguments "cursor" and "limit". */
bool page_begin(page *list, tool_call *call);

/* Counts the next item, and says whether to write it. */
bool page_takes(page *list);

/* Writes "total", and "next_cursor" if there is more. Returns true. */
bool page_end(const page *list);

void page_put_cursor(tool_call *call, uint64_t position);

/* Writes a page of the text as the member `key`, cut after a line if it can be. */
bool page_text(tool_call *call, const char *key, instar_text text);

/* The length of the longest start of `text` that has whole characters and at most `limit` bytes. */
size_t text_cut_length(instar_text text, size_t limit);

#endif
