/* Which variable each name means at the point that the parser has reached. */
#ifndef INSTAR_LUAU_SCOPES_H
#define INSTAR_LUAU_SCOPES_H

#include "base/array.h"
#include "base/hash_index.h"
#include "luau/syntax_tree.h"

typedef struct scope_symbol {
    instar_text name;
    variable *meaning; /* NULL while the name is a global */
} scope_symbol;

/* Start one as `{.allocator = allocator}`. */
typedef struct luau_scopes {
    const instar_allocator *allocator;
    ARRAY(scope_symbol) symbols;
    hash_index by_name;
    ARRAY(variable *) visible; /* in order of declaration */
} luau_scopes;

/* False if there was no memory. */
bool luau_scopes_declare(luau_scopes *scopes, variable *local);

/* NULL for a global. */
variable *luau_scopes_find(const luau_scopes *scopes, instar_text name);

/* Forgets all but the first `count` visible variables. */
void luau_scopes_close(luau_scopes *scopes, size_t count);

void luau_scopes_free(luau_scopes *scopes);

#endif
