/* Going back in time, comparing two ticks, and replaying under new code. */
#include "tools/builtin_tools.h"
#include "tools/lookup.h"
#include "tools/paging.h"
#include "tools/replay_paths.h"

#include <instar/history.h>

#include <inttypes.h>

enum {
    MAX_DIFFERENCES = 1 << 18, /* that can be paged through, or searched */
    PATH_POINTS = 60,
};

static bool read_range(tool_call *call, instar_editor_status *status) {
    *status = instar_editor_get_status(call->editor);
    if (status->state == INSTAR_EDITOR_EDITING) {
        return tool_fail(call, "there is a history only in play; call play_step or play_start");
    }
    return status->has_history || tool_fail(call, "this game keeps no history");
}

static bool read_tick(tool_call *call, const instar_editor_status *status, const char *name,
                      uint64_t fallback, uint64_t *tick) {
    *tick = tool_count(call, name, fallback);
    return (*tick >= status->first_tick && *tick <= status->last_tick) ||
           tool_fail(call,
                     "\"%s\" is %" PRIu64 ", but the history holds ticks %" PRIu64 " to %" PRIu64,
                     name, *tick, status->first_tick, status->last_tick);
}

static bool seek(tool_call *call) {
    instar_editor_status status;
    if (!read_range(call, &status)) {
        return false;
    }
    if (!tool_argument(call, "tick") == !tool_argument(call, "back")) {
        return tool_fail(call, "give either \"tick\" or \"back\"");
    }
    uint64_t back = tool_count(call, "back", 0);
    uint64_t reach = status.tick - status.first_tick;
    uint64_t tick = 0;
    return read_tick(call, &status, "tick", status.tick - (back < reach ? back : reach), &tick) &&
           (instar_editor_seek(call->editor, tick) || tool_fail_as_engine(call)) &&
           tool_put_play_state(call);
}

/* The present may hold edits that the history has not seen. */
static instar_snapshot *snapshot_at(tool_call *call, uint64_t tick, bool is_present) {
    return is_present ? instar_snapshot_take(call->engine)
                      : instar_history_snapshot(call->engine, tick);
}

/* What is left zeroed lets everything through. */
typedef struct diff_filter {
    instar_uuid id;
    const char *name, *type;
} diff_filter;

/* An object may exist only in the past, so an id or a bare name is not looked up. */
static bool read_filter(tool_call *call, diff_filter *filter) {
    const char *object = tool_text(call, "object");
    const char *wanted = tool_text(call, "type");
    const component_type *type = wanted ? lookup_type(call, wanted) : NULL;
    *filter = (diff_filter){.type = type ? type_name(type) : NULL};
    if (wanted && !type) {
        return false;
    }
    if (object && strchr(object, '/')) {
        return lookup_argument_id(call, "object", &filter->id);
    }
    filter->name =
        object && !instar_uuid_parse(object, strlen(object), &filter->id) ? object : NULL;
    return true;
}

static bool passes(const diff_filter *filter, const instar_difference *found) {
    return (instar_uuid_is_none(filter->id) || instar_uuid_equal(filter->id, found->object_id)) &&
           (!filter->name || strcmp(filter->name, found->object) == 0) &&
           (!filter->type || strcmp(filter->type, found->component) == 0);
}

static void write_difference(tool_call *call, const instar_difference *found) {
    json_writer *json = call->result;
    json_begin_object(json);
    if (found->kind != INSTAR_DIFFERENCE_ENGINE) {
        tool_put_id(call, "object", found->object_id);
    }
    json_put_text(json, "name", found->object);
    json_put_text(json, "type", found->component);
    json_put_text(json, "field", found->field);
    json_put_string(json, "from", found->first);
    json_put_string(json, "to", found->second);
    json_end_object(json);
}

static bool put_differences(tool_call *call, const instar_snapshot *from,
                            const instar_snapshot *to) {
    page list;
    diff_filter filter;
    if (!page_begin(&list, call) || !read_filter(call, &filter)) {
        return false;
    }
    bool is_search = tool_argument(call, "object") || tool_argument(call, "type");
    size_t needed = is_search || list.first >= MAX_DIFFERENCES - list.limit
                        ? MAX_DIFFERENCES
                        : list.first + list.limit;
    instar_diff *diff = instar_snapshot_diff(call->engine, from, to, needed);
    if (!diff) {
        return tool_fail_as_engine(call);
    }
    json_put_array(call->result, "changes");
    for (size_t i = 0; i < diff->count; i++) {
        if (passes(&filter, &diff->differences[i]) && page_takes(&list)) {
            write_difference(call, &diff->differences[i]);
        }
    }
    json_end_array(call->result);
    size_t reachable = diff->total < MAX_DIFFERENCES ? diff->total : MAX_DIFFERENCES;
    list.seen = is_search ? list.seen : reachable;
    json_put_count(call->result, "changes_left_out", diff->total - reachable);
    instar_diff_destroy(call->engine, diff);
    return (list.seen > 0 || !filter.name || lookup_is_name(call, filter.name)) && page_end(&list);
}

static bool compare(tool_call *call) {
    instar_editor_status status;
    uint64_t from = 0;
    uint64_t to = 0;
    if (!read_range(call, &status) || !read_tick(call, &status, "from", 0, &from) ||
        !read_tick(call, &status, "to", status.tick, &to)) {
        return false;
    }
    json_put_unsigned(call->result, "from", from);
    json_put_unsigned(call->result, "to", to);
    instar_snapshot *first = snapshot_at(call, from, false);
    instar_snapshot *second = first ? snapshot_at(call, to, !tool_argument(call, "to")) : NULL;
    bool is_done = second ? put_differences(call, first, second) : tool_fail_as_engine(call);
    instar_snapshot_destroy(call->engine, second);
    instar_snapshot_destroy(call->engine, first);
    return is_done;
}

static bool read_traced(tool_call *call, instar_uuid *id) {
    const char *address = tool_text(call, "object");
    return (address && instar_uuid_parse(address, strlen(address), id)) ||
           lookup_argument_id(call, "object", id);
}

static bool replay(tool_call *call) {
    instar_editor_status status;
    trace path = {.call = call};
    if (!read_range(call, &status) || !read_traced(call, &path.object) ||
        !read_tick(call, &status, "to", status.last_tick, &path.to) ||
        !read_tick(call, &status, "from", status.tick < path.to ? status.tick : status.first_tick,
                   &path.from)) {
        return false;
    }
    if (path.from >= path.to) {
        return tool_fail(call, "there is nothing to replay from tick %" PRIu64 " to tick %" PRIu64,
                         path.from, path.to);
    }
    uint64_t gaps = tool_count(call, "points", PATH_POINTS) - 1;
    path.stride = (path.to - path.from + gaps - 1) / gaps;
    json_put_unsigned(call->result, "from", path.from);
    bool is_done =
        (path.from == status.tick || instar_editor_seek(call->editor, path.from)) &&
        (instar_uuid_is_none(path.object) ? instar_editor_replay(call->editor, path.to, NULL, NULL)
                                          : replay_with_paths(&path));
    return is_done ? tool_put_play_state(call) : tool_fail_as_engine(call);
}

const builtin_tool history_tools[] = {
    {"history_seek", seek},
    {"history_diff", compare},
    {"history_replay", replay},
    {NULL, NULL},
};
