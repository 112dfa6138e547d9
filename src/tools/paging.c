#include "tools/paging.h"

#include "base/number_text.h"

static bool read_cursor(tool_call *call, size_t *position) {
    const char *cursor = tool_text(call, "cursor");
    bool is_negative = false;
    uint64_t number = 0;
    if (cursor && cursor[0] != '\0' &&
        (!number_parse_integer(cursor, strlen(cursor), &is_negative, &number) || is_negative ||
         number > UINT32_MAX)) {
        return tool_fail(call, "that is no cursor; pass the next_cursor of the previous page, or "
                               "leave it out for the first");
    }
    *position = (size_t)number;
    return true;
}

void page_put_cursor(tool_call *call, uint64_t position) {
    char cursor[NUMBER_TEXT_SIZE];
    number_format_unsigned(position, cursor);
    json_put_string(call->result, "next_cursor", cursor);
}

bool page_begin(page *list, tool_call *call) {
    *list = (page){.call = call,
                   .limit = (size_t)tool_count(call, "limit", PAGE_ITEMS),
                   .byte_limit = tool_argument(call, "limit") ? LARGEST_PAGE_BYTES : PAGE_BYTES};
    return read_cursor(call, &list->first);
}

bool page_takes(page *list) {
    bool has_room = list->taken == 0 || (list->taken < list->limit &&
                                         list->call->result->text->length < list->byte_limit);
    bool is_taken = list->seen++ >= list->first && has_room;
    list->taken += is_taken;
    return is_taken;
}

bool page_end(const page *list) {
    json_put_unsigned(list->call->result, "total", list->seen);
    if (list->first + list->taken < list->seen) {
        page_put_cursor(list->call, list->first + list->taken);
    }
    return true;
}

size_t text_cut_length(instar_text text, size_t limit) {
    if (text.length <= limit) {
        return text.length;
    }
    size_t length = limit;
    while (length > 0 && limit - length < 3 && ((unsigned char)text.data[length] & 0xC0) == 0x80) {
        length--;
    }
    return length;
}

static size_t page_length(instar_text rest) {
    size_t length = text_cut_length(rest, PAGE_BYTES);
    for (size_t end = length; length < rest.length && end > length / 2; end--) {
        if (rest.data[end - 1] == '\n') {
            return end;
        }
    }
    return length;
}

bool page_text(tool_call *call, const char *key, instar_text text) {
    size_t start = 0;
    if (!read_cursor(call, &start)) {
        return false;
    }
    start = text_cut_length(text, start);
    size_t length = page_length((instar_text){text.data + start, text.length - start});
    char *piece = memory_duplicate_text(engine_allocator(call->engine), text.data + start, length);
    if (!piece) {
        return tool_fail_out_of_memory(call);
    }
    json_put_string(call->result, key, piece);
    memory_free(engine_allocator(call->engine), piece);
    if (start + length < text.length) {
        json_put_unsigned(call->result, "total_bytes", text.length);
        page_put_cursor(call, start + length);
    }
    return true;
}
