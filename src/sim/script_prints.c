#include "sim/script_prints.h"

#include "base/hash.h"
#include "core/engine.h"
#include "sim/sim.h"

#include <stdlib.h>

enum {
    MOST_SCRIPTS_NAMED = 8,
};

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

static void name_script(text_buffer *list, size_t *count, const char *name, const char *remark) {
    if (++*count <= MOST_SCRIPTS_NAMED) {
        text_append_format(list, "%s%s%s", *count > 1 ? ", " : "", name, remark);
    }
}

size_t script_prints_list_changes(const script_prints *before, const script_prints *now,
                                  text_buffer *list) {
    size_t count = 0;
    for (size_t i = 0, j = 0; i < before->all.count || j < now->all.count;) {
        int order = i == before->all.count ? 1
                    : j == now->all.count
                        ? -1
                        : strcmp(before->all.items[i].name, now->all.items[j].name);
        if (order < 0) {
            name_script(list, &count, before->all.items[i].name, " (not loaded)");
        } else if (order > 0 || before->all.items[i].hash != now->all.items[j].hash) {
            name_script(list, &count, now->all.items[j].name, order > 0 ? " (new)" : "");
        }
        i += order <= 0;
        j += order >= 0;
    }
    if (count > MOST_SCRIPTS_NAMED) {
        text_append_format(list, " and %zu more", count - MOST_SCRIPTS_NAMED);
    }
    return count;
}

void script_prints_free(const instar_allocator *allocator, script_prints *prints) {
    for (size_t i = 0; i < prints->all.count; i++) {
        memory_free(allocator, prints->all.items[i].name);
    }
    ARRAY_FREE(allocator, &prints->all);
}
