#include "tools/text_change.h"

bool text_change_is_partial(const tool_call *call) {
    return !tool_argument(call, "source") && tool_argument(call, "old") &&
           tool_argument(call, "new");
}

/* Callers type bare newlines, also for a file that was saved on Windows. */
static void append_with_ending(text_buffer *text, const char *lines, bool has_returns) {
    for (const char *at = lines; *at != '\0';) {
        size_t length = strcspn(at, "\n");
        text_append_bytes(text, at, length);
        if (at[length] == '\n') {
            text_append(text,
                        has_returns && (length == 0 || at[length - 1] != '\r') ? "\r\n" : "\n");
            length++;
        }
        at += length;
    }
}

static bool replace(tool_call *call, const char *current, const text_buffer *old, bool has_returns,
                    text_buffer *changed) {
    if (old->failed) {
        return tool_fail_out_of_memory(call);
    }
    const char *found = old->length > 0 ? strstr(current, old->data) : NULL;
    if (!found) {
        return tool_fail(call, "\"old\" is not in the file; read the file again, and copy the text "
                               "with its spaces exactly");
    }
    if (strstr(found + 1, old->data)) {
        return tool_fail(call, "\"old\" is in the file more than once; take in more of the text "
                               "around it");
    }
    text_append_bytes(changed, current, (size_t)(found - current));
    append_with_ending(changed, tool_text(call, "new"), has_returns);
    text_append(changed, found + old->length);
    return true;
}

bool text_change_make(tool_call *call, const char *current, text_buffer *changed) {
    bool is_made = true;
    if (text_change_is_partial(call)) {
        text_buffer old = {.allocator = changed->allocator};
        bool has_returns = strstr(current, "\r\n") && !strstr(current, tool_text(call, "old"));
        const char *first_end = strchr(current, '\n');
        append_with_ending(&old, tool_text(call, "old"), has_returns);
        has_returns |= first_end && first_end > current && first_end[-1] == '\r';
        is_made = replace(call, current, &old, has_returns, changed);
        text_buffer_free(&old);
    } else if (!tool_argument(call, "source") || tool_argument(call, "old") ||
               tool_argument(call, "new")) {
        return tool_fail(call, "give either \"source\", the whole text, or \"old\" and \"new\"");
    } else {
        text_append(changed, tool_text(call, "source"));
    }
    return is_made && (!changed->failed || tool_fail_out_of_memory(call));
}
