/* The diff of two snapshots: core compares the worlds, and this file what the simulation adds. */
#include "base/hash.h"
#include "core/world_diff.h"
#include "core/world_image.h"
#include "sim/sim.h"
#include "sim/snapshot.h"
#include "sim/system_states.h"

#include <inttypes.h>

enum {
    DEFAULT_LIMIT = 100,
};

typedef struct snapshot_diff {
    world_diff worlds;
    const world_image *images[SIDE_COUNT];
    timer_image timers[SIDE_COUNT];
} snapshot_diff;

static const diff_subject engine_subject = {.kind = INSTAR_DIFFERENCE_ENGINE};

static void compare_numbers(snapshot_diff *diff, const char *what, double first, double second) {
    if (first != second) {
        DIFF_ADD(&diff->worlds.report, &engine_subject, what, diff_number(first),
                 diff_number(second));
    }
}

static diff_text describe_generator(const random_state *random) {
    return diff_format("state %016" PRIx64, hash_bytes(random->words, sizeof random->words, 0));
}

static void compare_states(snapshot_diff *diff) {
    const sim_state *first = snapshot_state(diff->images[0]);
    const sim_state *second = snapshot_state(diff->images[1]);
    compare_numbers(diff, "the tick", (double)first->time.tick, (double)second->time.tick);
    compare_numbers(diff, "the frame", (double)first->time.frame, (double)second->time.frame);
    compare_numbers(diff, "the frame's seconds", first->time.frame_seconds,
                    second->time.frame_seconds);
    compare_numbers(diff, "unspent seconds", first->time.unspent, second->time.unspent);
    if (memcmp(&first->random, &second->random, sizeof first->random) != 0) {
        DIFF_ADD(&diff->worlds.report, &engine_subject, "the random generator",
                 describe_generator(&first->random), describe_generator(&second->random));
    }
}

static diff_target timer_target(const snapshot_diff *diff, diff_side side, const timer *each) {
    return world_diff_target(&diff->worlds, side, each ? each->component.id : 0);
}

/* Leaves those whose component is there, in the order that they were set. */
static bool list_timers(snapshot_diff *diff, diff_side side) {
    timer_image *list = &diff->timers[side];
    if (!snapshot_list_timers(&diff->worlds.engine->allocator, diff->images[side], list)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->timers.count; i++) {
        if (timer_target(diff, side, &list->timers.items[i]).type) {
            list->timers.items[kept++] = list->timers.items[i];
        }
    }
    list->timers.count = kept;
    timer_image_sort(list);
    return true;
}

static diff_text describe_timer(const snapshot_diff *diff, diff_side side, const timer *each) {
    if (!each) {
        return diff_format("none");
    }
    diff_text period = diff_format(" and every %" PRIu64, each->period);
    diff_text due = each->due == TIMER_HELD ? diff_format("after a reload")
                                            : diff_format("at tick %" PRIu64, each->due);
    return diff_format(
        "%s of %s %s%s", method_name(diff->worlds.engine, each->method),
        world_diff_describe(&diff->worlds, side, timer_target(diff, side, each)).text, due.text,
        each->period > 0 ? period.text : "");
}

static void compare_timer(snapshot_diff *diff, const timer *first, const timer *second) {
    if (first && second && first->due == second->due && first->period == second->period &&
        first->method.id == second->method.id &&
        instar_uuid_equal(timer_target(diff, SIDE_FIRST, first).id,
                          timer_target(diff, SIDE_SECOND, second).id)) {
        return;
    }
    DIFF_ADD(&diff->worlds.report, &engine_subject, "a timer",
             describe_timer(diff, SIDE_FIRST, first), describe_timer(diff, SIDE_SECOND, second));
}

static const timer *timer_at(const timer_image *list, size_t position) {
    return position < list->timers.count ? &list->timers.items[position] : NULL;
}

static void compare_timers(snapshot_diff *diff) {
    size_t places[SIDE_COUNT] = {0};
    for (;;) {
        const timer *first = timer_at(&diff->timers[0], places[0]);
        const timer *second = timer_at(&diff->timers[1], places[1]);
        if (!first && !second) {
            return;
        }
        bool takes_first = first && (!second || first->id <= second->id);
        bool takes_second = second && (!first || second->id <= first->id);
        compare_timer(diff, takes_first ? first : NULL, takes_second ? second : NULL);
        places[0] += takes_first;
        places[1] += takes_second;
    }
}

static diff_text describe_state(const system_record *system, const frozen_table *state) {
    if (system && system->is_scripted) {
        return diff_format("%s", state->size > 0 ? "stopped by an error" : "running");
    }
    return state->size > 0
               ? diff_format("%zu bytes with hash %016" PRIx64, state->size, frozen_hash(state))
               : diff_format("none");
}

/* The second side adds only the systems that the first lacks. */
static void compare_systems(snapshot_diff *diff, diff_side side) {
    const image_attachment *attached = NULL;
    for (size_t i = 0; (attached = world_image_attachment(diff->images[side], i)) != NULL; i++) {
        const frozen_table *first = world_image_find(diff->images[0], attached->name);
        const frozen_table *second = world_image_find(diff->images[1], attached->name);
        if (strcmp(attached->name, TIMERS_ATTACHMENT) != 0 &&
            (side == SIDE_FIRST || first->size == 0) && frozen_hash(first) != frozen_hash(second)) {
            const system_record *system = stateful_system_find(diff->worlds.engine, attached->name);
            DIFF_ADD(&diff->worlds.report, &engine_subject,
                     diff_format("the state of system \"%s\"", attached->name).text,
                     describe_state(system, first), describe_state(system, second));
        }
    }
}

static void compare(snapshot_diff *diff) {
    compare_states(diff);
    size_t before = diff->worlds.report.total;
    world_diff_contents(&diff->worlds);
    if (diff->worlds.report.total == before) {
        world_diff_arrangement(&diff->worlds);
    }
    before = diff->worlds.report.total;
    compare_timers(diff);
    if (diff->worlds.report.total == before) {
        compare_numbers(diff, "timers set", (double)diff->timers[0].last_id,
                        (double)diff->timers[1].last_id);
    }
    compare_systems(diff, SIDE_FIRST);
    compare_systems(diff, SIDE_SECOND);
}

static instar_diff *make_diff(snapshot_diff *diff, size_t limit, reason *why) {
    instar_engine *engine = diff->worlds.engine;
    for (diff_side side = 0; side < SIDE_COUNT; side++) {
        if (!world_image_thaw(engine, diff->images[side], &diff->worlds.worlds[side], why) ||
            !(list_timers(diff, side) || refuse_out_of_memory(why))) {
            return NULL;
        }
    }
    diff->worlds.report = diff_report_begin(&engine->allocator, limit);
    compare(diff);
    instar_diff *made = diff_report_finish(&diff->worlds.report);
    if (!made) {
        refuse_out_of_memory(why);
    }
    return made;
}

instar_diff *instar_snapshot_diff(instar_engine *engine, const instar_snapshot *first,
                                  const instar_snapshot *second, size_t limit) {
    static const char action[] = "compare snapshots";
    snapshot_diff diff = {.worlds.engine = engine};
    diff.images[0] =
        engine_check_idle(engine, action) ? snapshot_resolve(engine, first, action) : NULL;
    diff.images[1] = diff.images[0] ? snapshot_resolve(engine, second, action) : NULL;
    if (!diff.images[1]) {
        return NULL;
    }
    reason why;
    instar_diff *made = make_diff(&diff, limit != 0 ? limit : DEFAULT_LIMIT, &why);
    for (diff_side side = 0; side < SIDE_COUNT; side++) {
        world_parts_free(&engine->allocator, &diff.worlds.worlds[side]);
        ARRAY_FREE(&engine->allocator, &diff.timers[side].timers);
    }
    if (!made) {
        engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
    }
    return made;
}

void instar_diff_destroy(instar_engine *engine, instar_diff *diff) {
    if (engine) {
        memory_free(&engine->allocator, diff);
    }
}
