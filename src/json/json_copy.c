#include "json/json_copy.h"

#include "base/memory.h"
#include "json/json_keys.h"

#include <string.h>

static bool copy_text(json_reader *reader, const json_token *token, json_writer *writer) {
    if (memchr(token->text.data, '\0', token->text.length)) {
        return json_fail(reader, token->offset, "a string cannot hold a zero character");
    }
    const instar_allocator *allocator = json_reader_allocator(reader);
    char *text = memory_duplicate_text(allocator, token->text.data, token->text.length);
    if (!text) {
        return json_fail_out_of_memory(reader);
    }
    (token->kind == JSON_KEY ? json_write_key : json_write_string)(writer, text);
    memory_free(allocator, text);
    return true;
}

bool json_copy_member(json_reader *reader, const json_token *key, json_writer *writer) {
    json_token first;
    return copy_text(reader, key, writer) && json_next(reader, &first) &&
           json_copy(reader, &first, writer);
}

/* The recursion ends at JSON_MAX_DEPTH. */
static bool copy_items(json_reader *reader, const json_token *opening, json_writer *writer) {
    json_token token;
    if (!json_next(reader, &token)) {
        return false;
    }
    const char *start = json_reader_text(reader).data + opening->offset;
    size_t gap = token.offset - opening->offset;
    if (!memchr(start, '\n', gap)) {
        json_keep_on_one_line(writer);
    }
    json_key_set keys = {0};
    bool is_good = true;
    while (is_good && token.kind != JSON_CLOSE) {
        is_good = token.kind == JSON_KEY ? json_key_set_add(reader, &keys, &token) &&
                                               json_copy_member(reader, &token, writer)
                                         : json_copy(reader, &token, writer);
        is_good = is_good && json_next(reader, &token);
    }
    json_key_set_free(&keys);
    return is_good;
}

bool json_copy(json_reader *reader, const json_token *first, json_writer *writer) {
    if (first->kind == JSON_STRING) {
        return copy_text(reader, first, writer);
    }
    if (first->kind != JSON_OBJECT && first->kind != JSON_ARRAY) {
        json_write_raw(writer, first->text);
        return true;
    }
    (first->kind == JSON_OBJECT ? json_begin_object : json_begin_array)(writer);
    bool is_copied = copy_items(reader, first, writer);
    (first->kind == JSON_OBJECT ? json_end_object : json_end_array)(writer);
    return is_copied;
}
