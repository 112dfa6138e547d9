#include "luau/scopes.h"

#include "base/hash.h"

#include <string.h>

/* Symbols are numbered from one; zero if the name has none. */
static uint32_t find_symbol(const luau_scopes *scopes, instar_text name, uint64_t hash) {
    hash_probe probe = hash_index_probe(&scopes->by_name, hash);
    for (uint32_t symbol; (symbol = hash_index_next(&scopes->by_name, &probe)) != 0;) {
        instar_text known = scopes->symbols.items[symbol - 1].name;
        if (known.length == name.length && memcmp(known.data, name.data, name.length) == 0) {
            return symbol;
        }
    }
    return 0;
}

bool luau_scopes_declare(luau_scopes *scopes, variable *local) {
    uint64_t hash = hash_bytes(local->name.data, local->name.length, 0);
    local->symbol = find_symbol(scopes, local->name, hash);
    if (local->symbol == 0) {
        if (!hash_index_reserve(scopes->allocator, &scopes->by_name, scopes->symbols.count + 1) ||
            !ARRAY_PUSH(scopes->allocator, &scopes->symbols, (scope_symbol){.name = local->name})) {
            return false;
        }
        local->symbol = (uint32_t)scopes->symbols.count;
        hash_index_insert(&scopes->by_name, hash, local->symbol);
    }
    if (!ARRAY_PUSH(scopes->allocator, &scopes->visible, local)) {
        return false;
    }
    scope_symbol *symbol = &scopes->symbols.items[local->symbol - 1];
    local->shadowed = symbol->meaning;
    symbol->meaning = local;
    return true;
}

variable *luau_scopes_find(const luau_scopes *scopes, instar_text name) {
    uint32_t symbol = find_symbol(scopes, name, hash_bytes(name.data, name.length, 0));
    return symbol != 0 ? scopes->symbols.items[symbol - 1].meaning : NULL;
}

void luau_scopes_close(luau_scopes *scopes, size_t count) {
    while (scopes->visible.count > count) {
        const variable *local = scopes->visible.items[--scopes->visible.count];
        scopes->symbols.items[local->symbol - 1].meaning = local->shadowed;
    }
}

void luau_scopes_free(luau_scopes *scopes) {
    ARRAY_FREE(scopes->allocator, &scopes->symbols);
    ARRAY_FREE(scopes->allocator, &scopes->visible);
    hash_index_free(scopes->allocator, &scopes->by_name);
}
