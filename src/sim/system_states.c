#include "sim/system_states.h"

#include "base/hash.h"
#include "core/engine.h"

static size_t call_save(instar_engine *engine, const instar_system_desc *system,
                        const state_bytes *bytes) {
    engine->seal_depth++;
    size_t size = system->save(engine, bytes->items, bytes->capacity, system->user);
    engine->seal_depth--;
    return size;
}

bool system_state_save(instar_engine *engine, const instar_system_desc *system, state_bytes *bytes,
                       reason *why) {
    size_t size = system->save ? call_save(engine, system, bytes) : 0;
    bool is_written = size <= bytes->capacity;
    if (!ARRAY_RESERVE(&engine->allocator, bytes, size)) {
        return refuse_out_of_memory(why);
    }
    bytes->count = size;
    return is_written || call_save(engine, system, bytes) == size ||
           refuse(why, INSTAR_ERROR_REFUSED, "the `save` of system \"%s\" gave two different sizes",
                  system->name);
}

static bool add_state(instar_engine *engine, const system_record *record, system_states *states,
                      reason *why) {
    const instar_system_desc *system = &record->desc;
    state_bytes bytes = {0};
    bool is_saved =
        system_state_save(engine, system, &bytes, why) &&
        (ARRAY_RESERVE(&engine->allocator, states, states->count + 1) || refuse_out_of_memory(why));
    if (!is_saved || bytes.count == 0) {
        ARRAY_FREE(&engine->allocator, &bytes);
        return is_saved;
    }
    if (record->is_scripted) { /* what it saves means something only to this engine */
        bytes.items[0] = 1;
        bytes.count = STOPPED_STATE_SIZE;
    }
    system_state *state = &states->items[states->count++];
    *state = (system_state){.bytes = bytes.items, .size = bytes.count};
    memcpy(state->name, system->name, strlen(system->name) + 1);
    return true;
}

bool system_states_save(instar_engine *engine, system_states *states, reason *why) {
    const sim *simulation = sim_of(engine);
    bool is_saved = true;
    for (size_t i = 0; is_saved && i < simulation->systems.count; i++) {
        is_saved = add_state(engine, &simulation->systems.items[i], states, why);
    }
    return is_saved;
}

const system_record *stateful_system_find(const instar_engine *engine, const char *name) {
    const sim *simulation = sim_of(engine);
    for (size_t i = 0; i < simulation->systems.count; i++) {
        const system_record *system = &simulation->systems.items[i];
        if (system->desc.restore && strcmp(system->desc.name, name) == 0) {
            return system;
        }
    }
    return NULL;
}

static const system_state *state_of(const system_states *states, const instar_system_desc *system) {
    static const system_state nothing = {0};
    for (size_t i = 0; i < states->count; i++) {
        if (strcmp(states->items[i].name, system->name) == 0) {
            return &states->items[i];
        }
    }
    return &nothing;
}

static bool prepare_state(instar_engine *engine, const instar_system_desc *system,
                          const system_state *state, reason *why) {
    instar_error code = system->prepare_restore(engine, state->bytes, state->size, system->user);
    return code == INSTAR_OK ||
           refuse(why, code, "system \"%s\": %s", system->name,
                  code == INSTAR_ERROR_OUT_OF_MEMORY ? "out of memory"
                                                     : "it refused the state that was saved");
}

bool system_states_prepare(instar_engine *engine, const system_states *states, reason *why) {
    const sim *simulation = sim_of(engine);
    bool is_prepared = true;
    engine->seal_depth++;
    for (size_t i = 0; is_prepared && i < simulation->systems.count; i++) {
        const instar_system_desc *system = &simulation->systems.items[i].desc;
        is_prepared = !system->prepare_restore ||
                      prepare_state(engine, system, state_of(states, system), why);
    }
    engine->seal_depth--;
    return is_prepared;
}

void system_states_restore(instar_engine *engine, const system_states *states) {
    const sim *simulation = sim_of(engine);
    engine->seal_depth++;
    for (size_t i = 0; i < simulation->systems.count; i++) {
        const instar_system_desc *system = &simulation->systems.items[i].desc;
        if (system->restore) {
            const system_state *state = state_of(states, system);
            system->restore(engine, state->bytes, state->size, system->user);
        }
    }
    engine->seal_depth--;
}

void system_states_free(const instar_allocator *allocator, system_states *states) {
    for (size_t i = 0; i < states->count; i++) {
        memory_free(allocator, states->items[i].bytes);
    }
    ARRAY_FREE(allocator, states);
}

uint64_t system_states_checksum(const instar_engine *engine, uint64_t hash) {
    const sim *simulation = sim_of(engine);
    for (size_t i = 0; i < simulation->systems.count; i++) {
        const instar_system_desc *system = &simulation->systems.items[i].desc;
        uint64_t own = system->checksum ? system->checksum(engine, system->user) : 0;
        if (own != 0) {
            hash = hash_combine(hash_bytes(system->name, strlen(system->name), hash), own);
        }
    }
    return hash;
}
