/* The file being translated, and the first thing found wrong with it. */
#ifndef INSTAR_LUAU_SOURCE_H
#define INSTAR_LUAU_SOURCE_H

#include "luau/translate.h"

typedef struct luau_source {
    const char *start; /* after any byte-order mark */
    const char *end;
    luau_problem *problem;
    bool failed;
} luau_source;

/* False if the file is too large, or is not text that a script can be written in. */
bool luau_source_open(luau_source *source, const char *text, size_t length, luau_problem *problem);

/* Only the first failure is kept. `place` points into the text. */
void luau_source_fail(luau_source *source, const char *place, const char *format, ...)
    PRINTF_LIKE(3);
void luau_source_fail_long_chain(luau_source *source, const char *place);
void luau_source_out_of_memory(luau_source *source);

/* Replaces a syntax error with its likely cause, if the file holds a merge conflict. */
void luau_source_blame_merge_conflict(luau_source *source);

#endif
