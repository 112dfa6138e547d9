/* The log and the timings. */
#include "tools/builtin_tools.h"
#include "tools/paging.h"
#include "tools/text_search.h"

#include <math.h>

enum {
    LINES_IN_A_RESULT = 12,
    BYTES_IN_A_RESULT = 4096,
};

static const char *const levels[] = {
    [INSTAR_LOG_INFO] = "info", [INSTAR_LOG_WARNING] = "warning", [INSTAR_LOG_ERROR] = "error"};

static const char *const topics[] = {[INSTAR_TOPIC_GENERAL] = "",
                                     [INSTAR_TOPIC_SCRIPT_ERROR] = "script_error",
                                     [INSTAR_TOPIC_MIGRATION] = "migration"};

static void write_line(json_writer *json, const instar_log_entry *entry) {
    text_buffer line = {.allocator = json->text->allocator};
    if (entry->level != INSTAR_LOG_INFO) {
        text_append_format(&line, "%s: ", levels[entry->level]);
    }
    text_append(&line, entry->text);
    json_write_string(json, text_buffer_text(&line));
    text_buffer_free(&line);
}

void tool_put_log_since(tool_call *call, uint64_t after) {
    json_writer *json = call->result;
    const char *error = text_buffer_text(&call->failure->message);
    size_t start = json->text->length;
    size_t shown = 0;
    size_t left_out = 0;
    size_t problems = 0;
    for (instar_log_entry entry; instar_editor_next_log(call->editor, after, &entry);
         after = entry.number) {
        if (entry.level == INSTAR_LOG_ERROR && strstr(error, entry.text)) {
            continue;
        }
        /* A game that prints on every tick does not crowd out its first errors. */
        bool is_problem = entry.level != INSTAR_LOG_INFO;
        bool has_room = is_problem ? problems++ < LINES_IN_A_RESULT : shown < LINES_IN_A_RESULT;
        if (!has_room || json->text->length - start > (is_problem ? 2 : 1) * BYTES_IN_A_RESULT) {
            left_out++;
            continue;
        }
        if (shown++ == 0) {
            json_put_array(json, "log");
        }
        write_line(json, &entry);
    }
    if (shown > 0) {
        json_end_array(json);
    }
    json_put_count(json, "log_left_out", left_out);
}

static bool is_wanted(const tool_call *call, const instar_log_entry *entry) {
    const char *least = tool_text(call, "level");
    const char *search = tool_text(call, "search");
    for (size_t level = entry->level + 1; least && level < COUNT_OF(levels); level++) {
        if (strcmp(levels[level], least) == 0) {
            return false;
        }
    }
    return !search || text_contains(instar_value_string(entry->text).as.text, search);
}

static void write_entry(json_writer *json, const instar_log_entry *entry) {
    json_begin_object(json);
    json_put_unsigned(json, "sequence", entry->number);
    json_put_string(json, "level", levels[entry->level]);
    json_put_text(json, "topic", topics[entry->topic]);
    json_put_unsigned(json, "tick", entry->tick);
    json_put_string(json, "text", entry->text);
    json_end_object(json);
}

/* The number of the entry after which the latest `count` wanted ones come. */
static uint64_t start_of_latest(const tool_call *call, size_t count) {
    uint64_t after = instar_editor_log_count(call->editor);
    instar_log_entry entry;
    for (; count > 0 && after > 0 && instar_editor_next_log(call->editor, after - 1, &entry) &&
           entry.number == after;
         after--) {
        count -= is_wanted(call, &entry);
    }
    return after;
}

/* Entries come and go, so the cursor here is an entry's number and not a position. */
static bool log_read(tool_call *call) {
    page list;
    if (!page_begin(&list, call)) {
        return false;
    }
    uint64_t after = list.first;
    if (after == 0) {
        after = tool_argument(call, "after") ? tool_count(call, "after", 0)
                                             : start_of_latest(call, list.limit);
    }
    list.first = 0;
    bool has_more = false;
    json_put_array(call->result, "entries");
    for (instar_log_entry entry; instar_editor_next_log(call->editor, after, &entry);
         after = entry.number) {
        if (!is_wanted(call, &entry)) {
            continue;
        }
        if (!page_takes(&list)) {
            has_more = true;
            break;
        }
        write_entry(call->result, &entry);
    }
    json_end_array(call->result);
    json_put_unsigned(call->result, "last",
                      has_more ? after : instar_editor_log_count(call->editor));
    if (has_more) {
        page_put_cursor(call, after);
    }
    return true;
}

static void write_timing(json_writer *json, const instar_timing *timing) {
    double sum = 0;
    double longest = 0;
    for (size_t i = 0; i < timing->frame_count; i++) {
        sum += timing->seconds[i];
        longest = fmax(longest, timing->seconds[i]);
    }
    json_begin_object(json);
    json_put_string(json, "name", timing->name);
    json_put_string(json, "kind", timing->is_class ? "class" : "system");
    json_put_float(json, "mean_ms", round(sum / fmax(1, (double)timing->frame_count) * 1e7) / 1e4);
    json_put_float(json, "max_ms", round(longest * 1e7) / 1e4);
    json_end_object(json);
}

static bool profile_read(tool_call *call) {
    page list;
    if (!page_begin(&list, call)) {
        return false;
    }
    if (!instar_editor_set_timing(call->editor, true)) {
        return tool_fail_as_engine(call);
    }
    size_t frames = 0;
    json_put_array(call->result, "rows");
    instar_timing timing;
    for (size_t i = 0; instar_editor_timing_at(call->editor, i, &timing); i++) {
        frames = timing.frame_count;
        if (page_takes(&list)) {
            write_timing(call->result, &timing);
        }
    }
    json_end_array(call->result);
    json_put_unsigned(call->result, "frames", frames);
    json_put_text(call->result, "note",
                  frames == 0 ? "timing is on now; run some ticks and call again" : NULL);
    return page_end(&list);
}

const builtin_tool log_tools[] = {
    {"log_read", log_read},
    {"profile_read", profile_read},
    {NULL, NULL},
};
