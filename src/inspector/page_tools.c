#include "inspector/page_tools.h"

#include "base/utf8.h"
#include "tools/tools.h"

#include <instar/object.h>
#include <instar/scene_file.h>

#include <math.h>

enum {
    LOG_ENTRIES_AT_ONCE = 200, /* further behind than this, the page skips ahead */
    MOST_SERIES = 8,
};

instar_object page_object(instar_engine *engine, const json_node *id) {
    const char *text = json_string_or(id, "");
    instar_uuid parsed;
    return instar_uuid_parse(text, strlen(text), &parsed) ? instar_object_from_id(engine, parsed)
                                                          : (instar_object){0};
}

static bool page_pulse(tool_call *call) {
    const service *serving = call->user;
    json_put_string(call->result, "run", serving->run);
    json_put_string(call->result, "restart_key", serving->restart_key);
    json_put_unsigned(call->result, "types_version", call->engine->types.version);
    return true;
}

static void write_log_entry(json_writer *json, const instar_log_entry *entry) {
    static const char *const levels[] = {
        [INSTAR_LOG_INFO] = "info", [INSTAR_LOG_WARNING] = "warning", [INSTAR_LOG_ERROR] = "error"};
    json_begin_object(json);
    json_put_unsigned(json, "sequence", entry->number);
    json_put_unsigned(json, "tick", entry->tick);
    json_put_string(json, "level", levels[entry->level]);
    json_put_text(json, "kind", entry->topic == INSTAR_TOPIC_MIGRATION ? "migration" : NULL);
    json_put_string(json, "text", entry->text);
    json_end_object(json);
}

/* Of a flood it gives the latest lines, and the errors and reports among the earlier ones. */
static bool page_log(tool_call *call) {
    uint64_t last = instar_editor_log_count(call->editor);
    instar_log_entry entry = {.number = tool_count(call, "after", 0)};
    size_t earlier = 0;
    json_put_array(call->result, "entries");
    while (instar_editor_next_log(call->editor, entry.number, &entry)) {
        bool matters = entry.level != INSTAR_LOG_INFO || entry.topic != INSTAR_TOPIC_GENERAL;
        if (last - entry.number < LOG_ENTRIES_AT_ONCE ||
            (matters && earlier++ < LOG_ENTRIES_AT_ONCE)) {
            write_log_entry(call->result, &entry);
        }
    }
    json_end_array(call->result);
    return true;
}

static double mean_of(const instar_timing *timing) {
    double sum = 0;
    for (size_t i = 0; i < timing->frame_count; i++) {
        sum += timing->seconds[i];
    }
    return sum / fmax((double)timing->frame_count, 1);
}

static void write_series(json_writer *json, const instar_timing *timing, bool is_plotted) {
    json_begin_object(json);
    json_put_string(json, "name", timing->name);
    json_put_string(json, "kind", timing->is_class ? "class" : "system");
    json_put_float(json, "mean", mean_of(timing) * 1e6);
    if (is_plotted) {
        json_put_array(json, "nanoseconds");
        for (size_t i = 0; i < timing->frame_count; i++) {
            json_write_unsigned(json, (uint64_t)(fmax(timing->seconds[i], 0) * 1e9));
        }
        json_end_array(json);
    }
    json_end_object(json);
}

/* The mean that a series needs to be among the dearest few. */
static double plotting_threshold(const instar_editor *editor) {
    double dearest[MOST_SERIES] = {0}; /* descending */
    instar_timing timing;
    for (size_t i = 0; instar_editor_timing_at(editor, i, &timing); i++) {
        double mean = mean_of(&timing);
        for (size_t rank = 0; rank < MOST_SERIES; rank++) {
            double higher = fmax(mean, dearest[rank]);
            mean = fmin(mean, dearest[rank]);
            dearest[rank] = higher;
        }
    }
    return dearest[MOST_SERIES - 1];
}

/* Every mean, in microseconds, and each frame's time for the dearest. The first call starts the
 * clocks. */
static bool page_timings(tool_call *call) {
    if (!instar_editor_set_timing(call->editor, true)) {
        return tool_fail_as_engine(call);
    }
    double threshold = plotting_threshold(call->editor);
    instar_timing timing;
    json_put_array(call->result, "series");
    for (size_t i = 0; instar_editor_timing_at(call->editor, i, &timing); i++) {
        double mean = mean_of(&timing);
        if (mean > 0) {
            write_series(call->result, &timing, mean >= threshold);
        }
    }
    json_end_array(call->result);
    return true;
}

/* The whole text, where `script_read` gives a page of it. */
static bool page_script(tool_call *call) {
    const char *path = json_string_or(tool_argument(call, "path"), "");
    size_t length = 0;
    char *source = instar_editor_read_script(call->editor, path, &length);
    if (!source) {
        return tool_fail_as_engine(call);
    }
    bool is_text = strlen(source) == length && utf8_valid_length(source, length) == length;
    if (is_text) {
        json_put_string(call->result, "source", source);
    }
    instar_free(call->engine, source);
    return is_text || tool_fail(call, "%s is not UTF-8, so saving it here would change it", path);
}

bool page_tools_add(service *serving) {
    static const struct {
        const char *name;
        tool_body *run;
    } all[] = {
        {"page_log", page_log},         {"page_owner", page_owner},
        {"page_pick", page_pick},       {"page_place", page_place},
        {"page_pulse", page_pulse},     {"page_rows", page_rows},
        {"page_script", page_script},   {"page_targets", page_targets},
        {"page_timings", page_timings},
    };
    bool is_added = true;
    for (size_t i = 0; is_added && i < COUNT_OF(all); i++) {
        is_added = tools_add_for_page(serving->tools, all[i].name, all[i].run, serving);
    }
    return is_added;
}
