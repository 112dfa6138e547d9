/* Translates Luau into Lua that LuaJIT loads. This module is text to text and knows no VM.
 *
 * The result keeps every statement and call on its source line. It is a chunk that takes the table
 * of src/script/lua/operators.lua as its one argument, and returns the script's main function. */
#ifndef INSTAR_LUAU_TRANSLATE_H
#define INSTAR_LUAU_TRANSLATE_H

#include "base/text_buffer.h"

enum {
    LUAU_MAX_SOURCE_BYTES = 16 * 1024 * 1024,
    LUAU_MAX_NESTING = 160, /* blocks, expressions and types inside one another */
    LUAU_MAX_CHAIN = 1000,  /* operators, fields and calls that follow one another */
    LUAU_MAX_CAPTURES = 48, /* outer locals that always fit in a function, top-level ones aside */
    LUAU_MESSAGE_SIZE = 256,
};

typedef struct luau_problem {
    uint32_t line, column; /* from one; the column counts characters */
    char message[LUAU_MESSAGE_SIZE];
    bool out_of_memory;
} luau_problem;

/* Replaces the text in `lua`. After a failure, `problem` says why and that text is of no use. */
bool luau_translate(const instar_allocator *allocator, const char *source, size_t length,
                    text_buffer *lua, luau_problem *problem);

#endif
