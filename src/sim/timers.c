#include "sim/timers.h"

#include "base/hash.h"
#include "core/ids.h"
#include "core/lifecycle.h"
#include "sim/players.h"
#include "sim/sim.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_TO_SWEEP = 64,
};

static timer_table *timers_of(const instar_engine *engine) {
    return &sim_of(engine)->timers;
}

static bool is_waiting(const instar_engine *engine, const timer *queued) {
    return queued && component_lookup(engine, queued->component).type;
}

static void sweep(instar_engine *engine) {
    timer_table *timers = timers_of(engine);
    for (const timer *each = NULL; (each = timer_queue_next(&timers->queue, each)) != NULL;) {
        if (!is_waiting(engine, each)) {
            timer_queue_remove(&timers->queue, each);
        }
    }
    timers->kept_by_sweep = timers->queue.heap.count;
}

static bool make_room(instar_engine *engine, reason *why) {
    timer_table *timers = timers_of(engine);
    size_t count = timers->queue.heap.count;
    /* A sweep walks the free entries too, so it waits until it has enough timers to look at. */
    bool has_doubled = count >= timers->kept_by_sweep * 2 + FEWEST_TO_SWEEP &&
                       count >= timers->queue.entries.count / 2;
    if (has_doubled || count >= INSTAR_MAX_TIMERS) {
        sweep(engine);
    }
    if (timers->queue.heap.count >= INSTAR_MAX_TIMERS) {
        return refuse(why, INSTAR_ERROR_LIMIT, "%d are waiting, which is the limit",
                      INSTAR_MAX_TIMERS);
    }
    return timer_queue_reserve(&engine->allocator, &timers->queue, timers->queue.heap.count + 1) ||
           refuse_out_of_memory(why);
}

static bool check_seconds(double seconds, reason *why) {
    return (seconds >= 0 && seconds <= INSTAR_MAX_TIMER_SECONDS) ||
           refuse(why, INSTAR_ERROR_ARGUMENT, "the seconds must be a number from 0 to %d",
                  INSTAR_MAX_TIMER_SECONDS);
}

static instar_timer set_timer(instar_engine *engine, instar_component component, double seconds,
                              const char *method, bool repeats) {
    static const char action[] = "set a timer";
    const component_type *type = component_resolve(engine, component, action).type;
    if (!type || !engine_check_unsealed(engine, action)) {
        return (instar_timer){0};
    }
    timer added = {.component = component};
    reason why;
    if (!check_seconds(seconds, &why) || !method_find(engine, type, method, &added.method, &why) ||
        !make_room(engine, &why)) {
        engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
        return (instar_timer){0};
    }
    instar_time now = instar_engine_time(engine);
    uint64_t ticks = (uint64_t)fmax(round(seconds / now.tick_seconds), 1);
    added.id = ++timers_of(engine)->last_id;
    added.due = now.tick + ticks;
    added.period = repeats ? ticks : 0;
    timer_queue_insert(&timers_of(engine)->queue, added);
    return (instar_timer){added.id};
}

instar_timer instar_timer_after(instar_engine *engine, instar_component component, double seconds,
                                const char *method) {
    return set_timer(engine, component, seconds, method, false);
}

instar_timer instar_timer_every(instar_engine *engine, instar_component component, double seconds,
                                const char *method) {
    return set_timer(engine, component, seconds, method, true);
}

instar_component timers_component(const instar_engine *engine, instar_timer handle) {
    const timer *queued = timer_queue_find(&timers_of(engine)->queue, handle.id);
    return is_waiting(engine, queued) ? queued->component : (instar_component){0};
}

bool instar_timer_is_waiting(const instar_engine *engine, instar_timer handle) {
    return engine && timers_component(engine, handle).id != 0;
}

bool instar_timer_cancel(instar_engine *engine, instar_timer handle) {
    if (!engine_check_unsealed(engine, "cancel a timer") ||
        !instar_timer_is_waiting(engine, handle)) {
        return false;
    }
    timer_queue *queue = &timers_of(engine)->queue;
    timer_queue_remove(queue, timer_queue_find(queue, handle.id));
    return true;
}

size_t instar_timer_cancel_method(instar_engine *engine, instar_component component,
                                  const char *method) {
    static const char action[] = "cancel a timer";
    instar_string name;
    if (!component_resolve(engine, component, action).type ||
        !engine_check_unsealed(engine, action) ||
        !engine_check_pointer(engine, method, action, "method") ||
        !strings_find(&sim_of(engine)->methods.names, instar_value_string(method).as.text, &name)) {
        return 0;
    }
    timer_queue *queue = &timers_of(engine)->queue;
    size_t count = 0;
    for (const timer *each; (each = timer_queue_find_method(queue, component, name)); count++) {
        timer_queue_remove(queue, each);
    }
    return count;
}

static void report_missing(instar_engine *engine, const component_type *type, instar_string name) {
    timer_table *timers = timers_of(engine);
    for (size_t i = 0; i < timers->reported.count; i++) {
        const missing_method *known = &timers->reported.items[i];
        if (known->tag == type->tag && known->name.id == name.id) {
            return;
        }
    }
    /* Without memory to remember it, it is said again. */
    (void)ARRAY_PUSH(&engine->allocator, &timers->reported, ((missing_method){type->tag, name}));
    engine_log(engine, INSTAR_LOG_WARNING,
               "%s has no method \"%s\" any more, so its timers for that are cancelled as they "
               "fall due; if it was renamed, set them again in OnReload",
               type_name(type), method_name(engine, name));
}

/* The queue is brought up to date first, so that the method may set and cancel as it likes. */
static void fire(instar_engine *engine, const timer *queued) {
    timer_queue *queue = &timers_of(engine)->queue;
    timer fired = *queued;
    component_place place = component_lookup(engine, fired.component);
    if (place.type && !engine_simulates(engine, component_link(place)->owner)) {
        timer_queue_remove(queue, queued);
        return;
    }
    if (place.type && !method_can_run(engine, place, fired.method)) {
        timer_queue_reschedule(queue, queued, TIMER_HELD);
        return;
    }
    if (place.type && fired.period > 0) {
        timer_queue_reschedule(queue, queued, fired.due + fired.period);
    } else {
        timer_queue_remove(queue, queued);
    }
    if (place.type && !method_call(engine, place, fired.method)) {
        instar_timer_cancel(engine, (instar_timer){fired.id});
        report_missing(engine, place.type, fired.method);
    }
    storage_close_loops(engine);
}

static const timer *next_due(const sim *simulation) {
    const timer *first = timer_queue_first(&simulation->timers.queue);
    return first && first->due <= simulation->state.time.tick ? first : NULL;
}

void timers_fire(instar_engine *engine) {
    const sim *simulation = sim_of(engine);
    if (next_due(simulation)) {
        lifecycle_start(engine);
    }
    for (const timer *queued; (queued = next_due(simulation)) != NULL;) {
        fire(engine, queued);
    }
}

void timers_resume(instar_engine *engine) {
    timer_table *timers = timers_of(engine);
    timers->reported.count = 0;
    for (const timer *each = NULL; (each = timer_queue_next(&timers->queue, each)) != NULL;) {
        if (each->due == TIMER_HELD) {
            timer_queue_reschedule(&timers->queue, each, instar_engine_time(engine).tick + 1);
        }
    }
}

bool timers_save(instar_engine *engine, timer_image *image) {
    const timer_table *timers = timers_of(engine);
    *image = (timer_image){.last_id = timers->last_id};
    if (!ARRAY_RESERVE(&engine->allocator, &image->timers, timers->queue.heap.count)) {
        return false;
    }
    for (const timer *each = NULL; (each = timer_queue_next(&timers->queue, each)) != NULL;) {
        if (is_waiting(engine, each)) {
            image->timers.items[image->timers.count++] = *each;
        }
    }
    return true;
}

static int compare_ids(const void *first, const void *second) {
    uint64_t first_id = ((const timer *)first)->id;
    uint64_t second_id = ((const timer *)second)->id;
    return (first_id > second_id) - (first_id < second_id);
}

void timer_image_sort(timer_image *image) {
    if (image->timers.count > 1) {
        qsort(image->timers.items, image->timers.count, sizeof(timer), compare_ids);
    }
}

bool timers_reserve_restore(instar_engine *engine, const timer_image *image) {
    return timer_queue_reserve(&engine->allocator, &timers_of(engine)->queue, image->timers.count);
}

/* The reload that a timer was waiting for may have come since the snapshot. */
static timer resumed_if_able(const instar_engine *engine, timer saved) {
    if (saved.due == TIMER_HELD) {
        component_place place = component_lookup(engine, saved.component);
        if (place.type && method_can_run(engine, place, saved.method)) {
            saved.due = instar_engine_time(engine).tick + 1;
        }
    }
    return saved;
}

void timers_restore(instar_engine *engine, const timer_image *image) {
    timer_table *timers = timers_of(engine);
    timer_queue_clear(&timers->queue);
    for (size_t i = 0; i < image->timers.count; i++) {
        timer_queue_insert(&timers->queue, resumed_if_able(engine, image->timers.items[i]));
    }
    timers->last_id = image->last_id;
    timers->kept_by_sweep = image->timers.count;
}

static uint64_t hash_timer(const instar_engine *engine, const timer *queued) {
    instar_uuid component = component_id_at(engine, component_lookup(engine, queued->component));
    const char *method = method_name(engine, queued->method);
    uint64_t hash = hash_combine(hash_combine(queued->id, queued->due), queued->period);
    return hash_bytes(method, strlen(method), hash_bytes(&component, sizeof component, hash));
}

uint64_t timers_checksum(const instar_engine *engine, uint64_t hash) {
    const timer_table *timers = timers_of(engine);
    uint64_t sum = timers->last_id; /* a sum, since the walk has no fixed order */
    for (const timer *each = NULL; (each = timer_queue_next(&timers->queue, each)) != NULL;) {
        sum += is_waiting(engine, each) ? hash_timer(engine, each) : 0;
    }
    return timers->last_id != 0 ? hash_combine(hash, sum) : hash;
}

void timer_table_free(const instar_allocator *allocator, timer_table *timers) {
    timer_queue_free(allocator, &timers->queue);
    ARRAY_FREE(allocator, &timers->reported);
}
