#include <instar/synctest.h>

#include "base/hash.h"
#include "core/engine.h"
#include "sim/sim.h"

enum {
    LONGEST_ROLLBACK = 8,
    TICKS_OF_ONE_INPUT = 7,
    TICKS_OF_ONE_TURN = 100, /* the player is there for two turns, and away for one */
    LISTED_DIFFERENCES = 20,
};

/* The world before each tick of the first run, and after its last. */
typedef struct first_run {
    instar_snapshot *snapshots[LONGEST_ROLLBACK + 1];
    uint64_t checksums[LONGEST_ROLLBACK + 1];
    size_t count;
} first_run;

static instar_input_command held_during(const input_names *names, uint64_t tick) {
    instar_input_command command = {0};
    if (tick == 0 || tick / TICKS_OF_ONE_TURN % 3 == 2 ||
        names->button_count + names->axis_count == 0) {
        return command;
    }
    command.is_present = true;
    command.held = hash_combine(1, tick / TICKS_OF_ONE_INPUT);
    for (uint32_t i = 0; i < names->axis_count; i++) {
        int halves = (int)(hash_combine(command.held, i) % 5) - 2;
        command.axes[i] = names->axes[i].range * ((float)halves / 2);
    }
    return command;
}

/* The input follows from the tick, so both runs get the same. */
static bool step(instar_engine *engine) {
    const input_names *names = &sim_of(engine)->input.names;
    uint64_t tick = instar_engine_time(engine).tick;
    uint64_t before = held_during(names, tick).held;
    instar_input_command command = held_during(names, tick + 1);
    command.pressed = command.held & ~before;
    command.released = before & ~command.held;
    return instar_input_set_command(engine, 1, &command) && instar_engine_step(engine);
}

static bool keep_moment(instar_engine *engine, first_run *run) {
    run->checksums[run->count] = instar_engine_checksum(engine);
    run->snapshots[run->count] = instar_snapshot_take(engine);
    return run->snapshots[run->count++] != NULL;
}

static bool describe(instar_engine *engine, const instar_snapshot *first, instar_desync *found) {
    instar_snapshot *second = instar_snapshot_take(engine);
    found->tick = instar_engine_time(engine).tick;
    found->diff = second ? instar_snapshot_diff(engine, first, second, LISTED_DIFFERENCES) : NULL;
    instar_snapshot_destroy(engine, second);
    return found->diff != NULL;
}

static bool run_again(instar_engine *engine, const first_run *run, instar_desync *found) {
    bool was_resimulating = engine->functions.is_resimulating;
    engine->functions.is_resimulating = true;
    bool has_run = true;
    for (size_t i = 0; has_run && !found->diff && i < run->count; i++) {
        has_run = (i == 0 ? instar_snapshot_restore(engine, run->snapshots[0]) : step(engine)) &&
                  (instar_engine_checksum(engine) == run->checksums[i] ||
                   describe(engine, run->snapshots[i], found));
    }
    engine->functions.is_resimulating = was_resimulating;
    return has_run;
}

static bool run_twice(instar_engine *engine, uint64_t ticks, instar_desync *found) {
    first_run run = {0};
    bool has_run = keep_moment(engine, &run);
    while (has_run && run.count <= ticks) {
        has_run = step(engine) && keep_moment(engine, &run);
    }
    has_run = has_run && run_again(engine, &run, found);
    for (size_t i = 0; i < run.count; i++) {
        instar_snapshot_destroy(engine, run.snapshots[i]);
    }
    return has_run;
}

bool instar_engine_synctest(instar_engine *engine, uint64_t ticks, instar_desync *found) {
    static const char action[] = "look for a desync";
    if (!engine_check_idle(engine, action) ||
        !engine_check_pointer(engine, found, action, "found")) {
        return false;
    }
    *found = (instar_desync){0};
    if (engine->mode != INSTAR_MODE_PLAY) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s in edit mode", action);
    }
    bool has_run = true;
    /* The lengths vary, or a hidden counter that matters only modulo the length would get by. */
    for (uint64_t length = 1; has_run && ticks > 0 && !found->diff;
         length = length % LONGEST_ROLLBACK + 1) {
        length = length < ticks ? length : ticks;
        has_run = run_twice(engine, length, found);
        ticks -= length;
    }
    instar_input_set_command(engine, 1, &(instar_input_command){0});
    return has_run;
}
