#include "solver_memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(solver_memory *memory, size_t count) {
    if (count > memory->capacity) {
        solver_note *notes = realloc(memory->notes, 2 * count * sizeof *notes);
        if (!notes) {
            return false;
        }
        memory->notes = notes;
        memory->capacity = 2 * count;
    }
    return true;
}

bool solver_memory_add(solver_memory *memory, solver_note note) {
    if (!reserve(memory, memory->count + 1)) {
        return false;
    }
    memory->notes[memory->count++] = note;
    return true;
}

static int compare_keys(const void *first, const void *second) {
    return memcmp(first, second, sizeof(solver_key));
}

void solver_memory_sort(solver_memory *memory) {
    if (memory->count > 0) {
        qsort(memory->notes, memory->count, sizeof(solver_note), compare_keys);
    }
}

solver_note solver_memory_find(const solver_memory *memory, solver_key key) {
    const solver_note *found =
        memory->count > 0 ? bsearch(&key, memory->notes, memory->count, sizeof *found, compare_keys)
                          : NULL;
    return found ? *found : (solver_note){0};
}

static size_t save(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    const solver_memory *memory = user;
    size_t size = memory->count * sizeof(solver_note);
    if (size > 0 && size <= capacity) {
        memcpy(bytes, memory->notes, size);
    }
    return size;
}

/* The bytes may come from a save game, so they are checked. */
static instar_error prepare_restore(instar_engine *engine, const void *bytes, size_t size,
                                    void *user) {
    (void)engine;
    if (size % sizeof(solver_note) != 0) {
        return INSTAR_ERROR_VALUE;
    }
    for (size_t at = 0; at < size; at += sizeof(solver_note)) {
        solver_note note;
        memcpy(&note, (const char *)bytes + at, sizeof note);
        if (!isfinite(note.x + note.y + note.turn)) {
            return INSTAR_ERROR_VALUE;
        }
    }
    return reserve(user, size / sizeof(solver_note)) ? INSTAR_OK : INSTAR_ERROR_OUT_OF_MEMORY;
}

static void restore(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine;
    solver_memory *memory = user;
    memory->count = size / sizeof(solver_note);
    if (size > 0) {
        memcpy(memory->notes, bytes, size);
    }
}

static uint64_t checksum(const instar_engine *engine, void *user) {
    (void)engine;
    const solver_memory *memory = user;
    const uint64_t odd_multiplier = 0x9E3779B97F4A7C15;
    uint64_t hash = memory->count;
    for (size_t i = 0; i < memory->count * sizeof(solver_note); i++) {
        hash = (hash + ((const unsigned char *)memory->notes)[i]) * odd_multiplier;
    }
    return hash;
}

void solver_memory_join_snapshots(instar_system_desc *system) {
    system->save = save;
    system->prepare_restore = prepare_restore;
    system->restore = restore;
    system->checksum = checksum;
}
