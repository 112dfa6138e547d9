/* Matching of Lua's string patterns. LuaJIT has its own matcher, but that one cannot be stopped,
 * and a short pattern can backtrack for years. This one charges the step budget as it goes. */
#ifndef INSTAR_SCRIPT_LIBRARY_PATTERN_H
#define INSTAR_SCRIPT_LIBRARY_PATTERN_H

#include "script/vm.h"

enum {
    PATTERN_MAX_CAPTURES = 32,
};

typedef struct pattern_capture {
    const char *start;
    const char *end;  /* NULL while it is open */
    bool is_position; /* written "()" */
} pattern_capture;

/* The counts start at zero. */
typedef struct pattern_matcher {
    lua_State *lua;
    const char *subject, *subject_end;
    const char *pattern, *pattern_end; /* without an anchor at the start */
    size_t unpaid_work;
    int depth;
    int capture_count;
    pattern_capture captures[PATTERN_MAX_CAPTURES];
} pattern_matcher;

/* Where a match that starts exactly at `start` ends, or NULL. Raises if the pattern is malformed or
 * the budget runs out. */
const char *pattern_match(pattern_matcher *matcher, const char *start);

/* Counts bytes looked at against the budget. */
void pattern_spend(pattern_matcher *matcher, size_t work);

#endif
