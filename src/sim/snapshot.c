#include "sim/snapshot.h"

#include "base/hash.h"
#include "core/checksum.h"
#include "core/world_image.h"
#include "sim/sim.h"
#include "sim/system_states.h"

enum {
    STATE_BLOCK_BYTES = 4096,
};

struct instar_snapshot {
    world_image *image;
};

struct snapshot_scratch {
    state_bytes bytes;
    system_states states; /* which point into `bytes` */
    timer_image timers;
};

typedef struct snapshot_note {
    sim_state state;
    uint64_t last_timer_id;
} snapshot_note;

static snapshot_scratch *scratch_of(instar_engine *engine) {
    sim *simulation = sim_of(engine);
    if (!simulation->snapshot_scratch) {
        simulation->snapshot_scratch =
            memory_allocate_zeroed(&engine->allocator, 1, sizeof(snapshot_scratch));
    }
    return simulation->snapshot_scratch;
}

void snapshot_scratch_free(instar_engine *engine, snapshot_scratch *scratch) {
    world_images_trim(engine);
    if (scratch) {
        ARRAY_FREE(&engine->allocator, &scratch->bytes);
        ARRAY_FREE(&engine->allocator, &scratch->states);
        ARRAY_FREE(&engine->allocator, &scratch->timers.timers);
        memory_free(&engine->allocator, scratch);
    }
}

static const snapshot_note *note_of(const world_image *image) {
    return world_image_note(image);
}

const sim_state *snapshot_state(const world_image *image) {
    return &note_of(image)->state;
}

static live_table state_table(void *bytes, size_t size) {
    return (live_table){.items = bytes, .size = size, .block_size = STATE_BLOCK_BYTES};
}

static bool attach_states(instar_engine *engine, world_image *image, state_bytes *bytes,
                          reason *why) {
    const sim *simulation = sim_of(engine);
    for (size_t i = 0; i < simulation->systems.count; i++) {
        const instar_system_desc *system = &simulation->systems.items[i].desc;
        if (!system_state_save(engine, system, bytes, why)) {
            return false;
        }
        if (bytes->count > 0 && !world_image_attach(engine, image, system->name,
                                                    state_table(bytes->items, bytes->count))) {
            return refuse_out_of_memory(why);
        }
    }
    return true;
}

world_image *snapshot_capture(instar_engine *engine, reason *why) {
    const sim *simulation = sim_of(engine);
    const timer_queue *queue = &simulation->timers.queue;
    snapshot_note note = {simulation->state, simulation->timers.last_id};
    size_t attachments = 1;
    for (size_t i = 0; i < simulation->systems.count; i++) {
        attachments += simulation->systems.items[i].desc.save != NULL;
    }
    snapshot_scratch *scratch = scratch_of(engine);
    world_image *image =
        scratch ? world_image_begin(engine, attachments, &note, sizeof note) : NULL;
    bool is_whole = image && world_image_attach(engine, image, TIMERS_ATTACHMENT,
                                                LIVE_ARRAY(&queue->entries, &queue->dirty))
                        ? attach_states(engine, image, &scratch->bytes, why)
                        : refuse_out_of_memory(why);
    if (!is_whole) {
        world_image_release(engine, image);
        return NULL;
    }
    marks_clear(&queue->dirty, DIRTY_FOR_SNAPSHOTS);
    world_image_finish(engine, image);
    return image;
}

static bool thaw_states(instar_engine *engine, const world_image *image,
                        snapshot_scratch *scratch) {
    const image_attachment *attached = NULL;
    size_t count = 0;
    size_t size = 0;
    for (; (attached = world_image_attachment(image, count + 1)) != NULL; count++) {
        size += align_up(attached->table.size, _Alignof(max_align_t));
    }
    if (!ARRAY_RESERVE(&engine->allocator, &scratch->bytes, size) ||
        !ARRAY_RESERVE(&engine->allocator, &scratch->states, count)) {
        return false;
    }
    scratch->states.count = count;
    char *next = scratch->bytes.items;
    for (size_t i = 0; i < count; i++) {
        attached = world_image_attachment(image, i + 1); /* after the timers */
        system_state *state = &scratch->states.items[i];
        memcpy(state->name, attached->name, strlen(attached->name) + 1);
        state->bytes = next;
        state->size = attached->table.size;
        frozen_thaw(&attached->table, state_table(next, state->size));
        next += align_up(state->size, _Alignof(max_align_t));
    }
    return true;
}

bool snapshot_list_timers(const instar_allocator *allocator, const world_image *image,
                          timer_image *timers) {
    const frozen_table *entries = world_image_find(image, TIMERS_ATTACHMENT);
    size_t count = frozen_count(entries);
    timers->timers.count = 0;
    timers->last_id = note_of(image)->last_timer_id;
    if (!ARRAY_RESERVE(allocator, &timers->timers, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const timer_entry *entry = frozen_item(entries, i);
        if (entry->timer.id != 0) {
            timers->timers.items[timers->timers.count++] = entry->timer;
        }
    }
    return true;
}

static bool timers_differ(const instar_engine *engine, const world_image *image) {
    const timer_queue *queue = &sim_of(engine)->timers.queue;
    const frozen_table *saved = world_image_find(image, TIMERS_ATTACHMENT);
    size_t block = 0;
    return saved->root != world_image_find(world_image_base(engine), TIMERS_ATTACHMENT)->root ||
           frozen_count(saved) != queue->entries.count ||
           marks_find(&queue->dirty, &block, DIRTY_FOR_SNAPSHOTS);
}

bool snapshot_apply(instar_engine *engine, world_image *image, reason *why) {
    snapshot_scratch *scratch = scratch_of(engine);
    bool has_other_timers = timers_differ(engine, image);
    if (!thaw_states(engine, image, scratch) ||
        (has_other_timers && !(snapshot_list_timers(&engine->allocator, image, &scratch->timers) &&
                               timers_reserve_restore(engine, &scratch->timers)))) {
        return refuse_out_of_memory(why);
    }
    if (!system_states_prepare(engine, &scratch->states, why) ||
        !world_image_restore(engine, image, why)) {
        return false;
    }
    sim_of(engine)->state = note_of(image)->state;
    sim_of(engine)->timers.last_id = note_of(image)->last_timer_id;
    if (has_other_timers) {
        timers_restore(engine, &scratch->timers);
    }
    system_states_restore(engine, &scratch->states);
    return true;
}

instar_snapshot *snapshot_wrap(instar_engine *engine, world_image *image, const char *action) {
    instar_snapshot *snapshot = memory_allocate(&engine->allocator, sizeof *snapshot);
    if (!snapshot || !ARRAY_PUSH(&engine->allocator, &sim_of(engine)->snapshots, snapshot)) {
        memory_free(&engine->allocator, snapshot);
        engine_out_of_memory(engine, action);
        return NULL;
    }
    snapshot->image = world_image_retain(image);
    return snapshot;
}

instar_snapshot *instar_snapshot_take(instar_engine *engine) {
    static const char action[] = "take a snapshot";
    if (!engine_check_idle(engine, action)) {
        return NULL;
    }
    reason why;
    world_image *image = snapshot_capture(engine, &why);
    if (!image) {
        engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
        return NULL;
    }
    instar_snapshot *snapshot = snapshot_wrap(engine, image, action);
    world_image_release(engine, image);
    return snapshot;
}

/* The pointer is only compared, so one that is freed or another engine's is refused unread. */
static instar_snapshot **find_snapshot(instar_engine *engine, const instar_snapshot *snapshot,
                                       const char *action) {
    sim *simulation = sim_of(engine);
    for (size_t i = simulation ? simulation->snapshots.count : 0; i-- > 0;) {
        if (simulation->snapshots.items[i] == snapshot) {
            return &simulation->snapshots.items[i];
        }
    }
    engine_fail(engine, INSTAR_ERROR_HANDLE,
                "cannot %s: it is NULL, destroyed, or not one of this engine's", action);
    return NULL;
}

world_image *snapshot_resolve(instar_engine *engine, const instar_snapshot *snapshot,
                              const char *action) {
    return find_snapshot(engine, snapshot, action) ? snapshot->image : NULL;
}

bool instar_snapshot_restore(instar_engine *engine, const instar_snapshot *snapshot) {
    static const char action[] = "restore a snapshot";
    reason why;
    return engine_check_idle(engine, action) && find_snapshot(engine, snapshot, action) &&
           (snapshot_apply(engine, snapshot->image, &why) ||
            engine_fail(engine, why.code, "cannot %s: %s", action, why.text));
}

bool instar_snapshot_check_writes(instar_engine *engine) {
    if (!engine_check_idle(engine, "check writes")) {
        return false;
    }
    component_place place = world_images_find_unmarked_write(engine);
    return !place.type ||
           engine_fail(engine, INSTAR_ERROR_REFUSED,
                       "\"%s\" %s was written through a pointer from before the latest snapshot or "
                       "restore, so snapshots miss the change; ask for the pointer again",
                       object_label(engine, component_link(place)->owner), type_name(place.type));
}

void instar_snapshot_destroy(instar_engine *engine, instar_snapshot *snapshot) {
    static const char action[] = "destroy a snapshot";
    instar_snapshot **entry = snapshot ? find_snapshot(engine, snapshot, action) : NULL;
    if (entry && engine_check_unsealed(engine, action)) {
        sim *simulation = sim_of(engine);
        *entry = simulation->snapshots.items[--simulation->snapshots.count];
        world_image_release(engine, snapshot->image);
        memory_free(&engine->allocator, snapshot);
    }
}

uint64_t instar_engine_restore_count(const instar_engine *engine) {
    return engine ? engine->restore_count : 0;
}

uint64_t instar_engine_checksum(const instar_engine *engine) {
    if (!engine) {
        return 0;
    }
    const sim_state *state = &sim_of(engine)->state;
    uint64_t hash = hash_combine(world_checksum(engine), state->time.tick);
    hash = hash_bytes(state->random.words, sizeof state->random.words, hash);
    return system_states_checksum(engine, timers_checksum(engine, hash));
}
