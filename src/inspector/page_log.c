/* The console's lines. */
#include "inspector/page_tools.h"

enum {
    LOG_ENTRIES_AT_ONCE = 200, /* further behind than this, the page skips ahead */
};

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
bool page_log(tool_call *call) {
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
