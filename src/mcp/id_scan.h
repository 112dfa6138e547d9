/* Finds the id of a request that will not be parsed, such as one past a limit. Over stdio a client
 * waits for an answer with its id, and takes no notice of one without. */
#ifndef INSTAR_MCP_ID_SCAN_H
#define INSTAR_MCP_ID_SCAN_H

#include <instar/base.h>

enum {
    ID_SCAN_MEMBER_SIZE = 256,
};

/* A zeroed one is at the start of a message. */
typedef struct id_scan {
    size_t depth;
    bool is_in_string, is_escaped, is_found;
    /* The current member of the outermost object, without the spaces around its tokens. */
    char member[ID_SCAN_MEMBER_SIZE];
    size_t length;
} id_scan;

void id_scan_feed(id_scan *scan, instar_text bytes);

/* The id as it was written, unchecked. Empty if there is none, or the brackets do not match. */
instar_text id_scan_result(const id_scan *scan);

#endif
