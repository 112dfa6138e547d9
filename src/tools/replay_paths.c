#include "tools/replay_paths.h"

#include "sim/history.h"

#include <instar/builtin.h>
#include <instar/object.h>

typedef struct waypoint {
    uint64_t tick;
    bool exists;
    float at[2];
} waypoint;

static waypoint present_waypoint(const trace *path) {
    instar_engine *engine = path->call->engine;
    instar_object object = instar_object_from_id(engine, path->object);
    instar_transform world = {0};
    bool exists = object.id != 0 && instar_transform_world(engine, object, &world);
    return (waypoint){
        instar_engine_time(engine).tick, exists, {world.position.x, world.position.y}};
}

static void write_waypoint(const trace *path, waypoint point) {
    if (point.exists) {
        json_write_floats(path->call->result, point.at, COUNT_OF(point.at));
    } else {
        json_write_null(path->call->result);
    }
}

static void write_point(instar_engine *engine, void *user) {
    const trace *path = user;
    uint64_t tick = instar_engine_time(engine).tick;
    if ((tick - path->from) % path->stride == 0 || tick == path->to) {
        write_waypoint(path, present_waypoint(path));
    }
}

/* Moves `known` to the two ticks around `tick` whose positions the history has. A seek to one that
 * it passed over would run the new code, which is what the old path is to be compared with. */
static bool bracket(const trace *path, uint64_t tick, waypoint known[2]) {
    instar_engine *engine = path->call->engine;
    uint64_t ends[2] = {tick, tick};
    while (ends[0] > path->from && history_passed_over(engine, ends[0])) {
        ends[0]--;
    }
    while (ends[1] > path->from && ends[1] < path->to && history_passed_over(engine, ends[1])) {
        ends[1]++;
    }
    for (size_t i = 0; i < 2; i++) {
        if (known[1 - i].tick == ends[i]) {
            known[i] = known[1 - i];
        } else if (known[i].tick != ends[i]) {
            if (!instar_history_seek(engine, ends[i])) {
                return false;
            }
            known[i] = present_waypoint(path);
        }
    }
    return true;
}

static waypoint point_between(const waypoint known[2], uint64_t tick) {
    waypoint point = known[0];
    point.exists &= known[1].exists;
    for (size_t i = 0; tick > known[0].tick && i < COUNT_OF(point.at); i++) {
        float share = (float)(tick - known[0].tick) / (float)(known[1].tick - known[0].tick);
        point.at[i] += (known[1].at[i] - point.at[i]) * share;
    }
    return point;
}

/* Begins and ends at the first tick, and keeps any value that has been tuned there. */
static bool put_old_path(trace *path) {
    tool_call *call = path->call;
    waypoint known[2] = {present_waypoint(path), present_waypoint(path)};
    if (!history_passed_over(call->engine, path->from)) {
        known[0].tick = known[1].tick = UINT64_MAX; /* the history has it as it was before tuning */
    }
    instar_snapshot *start = instar_snapshot_take(call->engine);
    bool is_good = start != NULL;
    json_put_array(call->result, "old_path");
    for (uint64_t next = path->from; is_good && next < path->to + path->stride;
         next += path->stride) {
        uint64_t tick = next < path->to ? next : path->to;
        is_good = bracket(path, tick, known);
        write_waypoint(path, point_between(known, tick));
    }
    json_end_array(call->result);
    is_good = start && instar_snapshot_restore(call->engine, start) && is_good;
    instar_snapshot_destroy(call->engine, start);
    return is_good;
}

bool replay_with_paths(trace *path) {
    tool_call *call = path->call;
    json_put_unsigned(call->result, "ticks_per_point", path->stride);
    if (!put_old_path(path)) {
        return false;
    }
    json_put_array(call->result, "new_path");
    write_point(call->engine, path);
    bool is_done = instar_editor_replay(call->editor, path->to, write_point, path);
    json_end_array(call->result);
    return is_done;
}
