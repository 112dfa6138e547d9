/* Writes a syntax tree as Lua. Shared by emitter.c and the emit_*.c files.
 *
 * The tree is written in source order, and line breaks are added to catch up with each node, so
 * LuaJIT's line numbers are the user's. Expressions stay expressions: what Lua lacks becomes a call
 * to src/script/lua/operators.lua, which the JIT inlines. That keeps the order of evaluation. */
#ifndef INSTAR_LUAU_EMITTER_H
#define INSTAR_LUAU_EMITTER_H

#include "luau/syntax_tree.h"

#include <string.h>

/* Starts each name that the emitter makes up. LuaJIT allows this middle dot in a name and Luau does
 * not, so no script can write one. Alone, it names the table of operators. */
#define HIDDEN "\xC2\xB7"

/* Start one with its source, to which a failure goes, and its output. */
typedef struct luau_emitter {
    luau_source *source;
    text_buffer *lua;
    uint32_t line;
    uint32_t depth;
    uint32_t open_bodies;  /* of functions and loops: code outside them all runs only once */
    bool shares_top_level; /* the file's top-level locals live in a table, to save upvalues */
} luau_emitter;

/* What stands before and after the file's statements. */
void luau_emit_start(luau_emitter *emitter);
void luau_emit_finish(luau_emitter *emitter);

/* Text: emitter.c. Most pieces are a byte or two, which inlined is a single store. */
static inline void emit_text(luau_emitter *emitter, instar_text text) {
    text_buffer *lua = emitter->lua;
    if (text.length < lua->capacity - lua->length) {
        memcpy(lua->data + lua->length, text.data, text.length);
        lua->length += text.length;
        lua->data[lua->length] = '\0';
    } else {
        text_append_bytes(lua, text.data, text.length);
    }
}

static inline void emit(luau_emitter *emitter, const char *text) {
    emit_text(emitter, (instar_text){text, strlen(text)});
}

void emit_budget_check(luau_emitter *emitter);
void emit_reach_line(luau_emitter *emitter, uint32_t line);
void emit_number(luau_emitter *emitter, double number);
void emit_string(luau_emitter *emitter, instar_text text);
void emit_variable(luau_emitter *emitter, const variable *local);

/* emit_expressions.c */
void emit_expression(luau_emitter *emitter, const expression *node);
void emit_expressions(luau_emitter *emitter, const expression *list); /* with all their values */
void emit_values(luau_emitter *emitter, const expression *list, unsigned wanted); /* not empty */
void emit_key(luau_emitter *emitter, const expression *key);

/* emit_operators.c */
void emit_unary(luau_emitter *emitter, const expression *node);
void emit_binary(luau_emitter *emitter, const expression *node);
void emit_if_expression(luau_emitter *emitter, const expression *node);
void emit_interpolation(luau_emitter *emitter, const expression *node);
bool expression_is_number(const expression *node);

/* emit_assignments.c */
void emit_assignment(luau_emitter *emitter, const statement *node);
void emit_compound_assignment(luau_emitter *emitter, const statement *node);
void emit_held_target(luau_emitter *emitter, const expression *target, unsigned number);

/* emit_statements.c */
void emit_statement(luau_emitter *emitter, const statement *node);
void emit_function(luau_emitter *emitter, const function_body *function); /* from its parameters */

#endif
