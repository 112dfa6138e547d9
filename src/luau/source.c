#include "luau/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    BYTES_PER_MEBIBYTE = 1024 * 1024,
};

static bool has_prefix(const char *start, const char *end, const char *prefix) {
    size_t length = strlen(prefix);
    return (size_t)(end - start) >= length && memcmp(start, prefix, length) == 0;
}

/* Lua's and LuaJIT's bytecode starts with an escape, and Luau's with a small version number. */
static bool is_bytecode(const luau_source *source) {
    return has_prefix(source->start, source->end, "\033L") ||
           (source->start < source->end && source->start[0] > '\0' && source->start[0] < '\t');
}

bool luau_source_open(luau_source *source, const char *text, size_t length, luau_problem *problem) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *start = length > 0 ? text : "";
    *problem = (luau_problem){0};
    *source = (luau_source){.start = start, .end = start + length, .problem = problem};
    if (length > LUAU_MAX_SOURCE_BYTES) {
        luau_source_fail(source, start,
                         "the script is %zu bytes, and the limit is %d MiB; split it into modules",
                         length, LUAU_MAX_SOURCE_BYTES / BYTES_PER_MEBIBYTE);
    } else if (is_bytecode(source)) {
        luau_source_fail(source, start, "this is compiled bytecode; load the script's source text");
    } else if (has_prefix(start, source->end, byte_order_mark)) {
        source->start += strlen(byte_order_mark);
    }
    return !source->failed;
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

void luau_source_fail(luau_source *source, const char *place, const char *format, ...) {
    if (source->failed) {
        return;
    }
    source->failed = true;
    luau_problem *problem = source->problem;
    problem->line = problem->column = 1;
    for (const char *byte = source->start; byte < place; byte++) {
        if (*byte == '\n') {
            problem->line++;
            problem->column = 1;
        } else if (!continues_character(*byte)) {
            problem->column++;
        }
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->message, sizeof problem->message, format, arguments);
    va_end(arguments);
}

void luau_source_fail_long_chain(luau_source *source, const char *place) {
    luau_source_fail(source, place,
                     "this expression is too long: the limit is %d operators, fields and calls in "
                     "a chain; move a part into a local",
                     LUAU_MAX_CHAIN);
}

void luau_source_out_of_memory(luau_source *source) {
    if (!source->failed) {
        luau_source_fail(source, source->start, "out of memory");
        source->problem->out_of_memory = true;
    }
}

void luau_source_blame_merge_conflict(luau_source *source) {
    const char *line = source->problem->out_of_memory ? NULL : source->start;
    while (line) {
        if (has_prefix(line, source->end, "<<<<<<< ") ||
            has_prefix(line, source->end, ">>>>>>> ")) {
            source->failed = false;
            luau_source_fail(source, line,
                             "the file has an unresolved merge conflict; keep one side and "
                             "remove the markers");
            return;
        }
        const char *line_end = memchr(line, '\n', (size_t)(source->end - line));
        line = line_end ? line_end + 1 : NULL;
    }
}
