#include "sim/script_prints.h"

#include "base/hash.h"
#include "core/engine.h"
#include "sim/sim.h"

#include <stdlib.h>

bool script_prints_add(const instar_allocator *allocator, script_prints *prints, instar_text name,
                       uint64_t hash) {
    script_print added = {memory_duplicate_text(allocator, name.data, name.length), hash};
    if (!added.name || !ARRAY_PUSH(allocator, &prints->all, added)) {
        memory_free(allocator, added.name);
        return false;
    }
    return true;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const script_print *)first)->name, ((const script_print *)second)->name);
}

bool script_prints_take(instar_engine *engine, script_prints *prints) {
    const sim *simulation = sim_of(engine);
    if (simulation->list_scripts && !simulation->list_scripts(engine, prints)) {
        return false;
    }
    if (prints->all.count > 1) {
        qsort(prints->all.items, prints->all.count, sizeof(script_print), compare_names);
    }
    return true;
}

uint64_t script_prints_hash(const script_prints *prints) {
    uint64_t hash = 0;
    for (size_t i = 0; i < prints->all.count; i++) {
        const script_print *print = &prints->all.items[i];
        hash = hash_bytes(print->name, strlen(print->name), hash_combine(hash, print->hash));
    }
    return hash;
}

bool script_prints_total(instar_engine *engine, uint64_t *hash) {
    script_prints prints = {0};
    bool is_taken = script_prints_take(engine, &prints);
    *hash = script_prints_hash(&prints);
    script_prints_free(&engine->allocator, &prints);
    return is_taken;
}

void script_prints_free(const instar_allocator *allocator, script_prints *prints) {
    for (size_t i = 0; i < prints->all.count; i++) {
        memory_free(allocator, prints->all.items[i].name);
    }
    ARRAY_FREE(allocator, &prints->all);
}
