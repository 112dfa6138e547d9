/* yajl uses what it allocates without a check, so a failed allocation must never return to it. It
 * jumps out instead, past yajl's own frames only. Memory is all that yajl holds, and each block is
 * listed here, so it can be freed whatever state yajl was left in. */
#include "json/json_parser.h"

#include "base/memory.h"

#include <yajl/yajl_parse.h>

/* The entry that holds `block`, which for NULL is a free one. */
static void **find_block(json_parser *parser, const void *block) {
    for (size_t i = 0; i < JSON_PARSER_MAX_BLOCKS; i++) {
        if (parser->blocks[i] == block) {
            return &parser->blocks[i];
        }
    }
    return NULL;
}

static void *resize_block(void *user, void *block, size_t size) {
    json_parser *parser = user;
    void **entry = find_block(parser, block);
    void *resized = entry ? memory_resize(parser->allocator, block, size) : NULL;
    if (!resized) {
        longjmp(parser->out_of_memory, 1);
    }
    *entry = resized;
    return resized;
}

static void *allocate_block(void *user, size_t size) {
    return resize_block(user, NULL, size);
}

static void free_block(void *user, void *block) {
    json_parser *parser = user;
    void **entry = find_block(parser, block);
    if (entry) {
        memory_free(parser->allocator, block);
        *entry = NULL;
    }
}

static int hand_over(void *user, json_kind kind, const void *text, size_t length) {
    const json_parser *parser = user;
    size_t end = parser->fed + yajl_get_bytes_consumed(parser->yajl);
    return parser->handler(parser->user, kind, (instar_text){text, length}, end);
}

static int on_null(void *user) {
    return hand_over(user, JSON_NULL, NULL, sizeof "null" - 1);
}

static int on_boolean(void *user, int is_true) {
    return is_true ? hand_over(user, JSON_TRUE, NULL, sizeof "true" - 1)
                   : hand_over(user, JSON_FALSE, NULL, sizeof "false" - 1);
}

static int on_number(void *user, const char *text, size_t length) {
    (void)text;
    return hand_over(user, JSON_NUMBER, NULL, length);
}

static int on_string(void *user, const unsigned char *text, size_t length) {
    return hand_over(user, JSON_STRING, text, length);
}

static int on_key(void *user, const unsigned char *text, size_t length) {
    return hand_over(user, JSON_KEY, text, length);
}

static int on_object(void *user) {
    return hand_over(user, JSON_OBJECT, NULL, 1);
}

static int on_array(void *user) {
    return hand_over(user, JSON_ARRAY, NULL, 1);
}

static int on_close(void *user) {
    return hand_over(user, JSON_CLOSE, NULL, 1);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_map_key = on_key,
    .yajl_start_map = on_object,
    .yajl_end_map = on_close,
    .yajl_start_array = on_array,
    .yajl_end_array = on_close,
};

static json_outcome feed(json_parser *parser, const char *piece, size_t length) {
    if (!parser->yajl) {
        yajl_alloc_funcs memory = {allocate_block, resize_block, free_block, parser};
        parser->yajl = yajl_alloc(&callbacks, &memory, parser);
        yajl_config(parser->yajl, yajl_allow_comments, 1);
        /* The whole text has been checked already, and more strictly. */
        yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
    }
    yajl_status status = length > 0 ? yajl_parse(parser->yajl, (const unsigned char *)piece, length)
                                    : yajl_complete_parse(parser->yajl);
    parser->fed += length;
    if (status == yajl_status_client_canceled) {
        return JSON_OUTCOME_STOPPED;
    }
    return status == yajl_status_ok ? JSON_OUTCOME_GOOD : JSON_OUTCOME_BAD_SYNTAX;
}

json_outcome json_parser_feed(json_parser *parser, const char *piece, size_t length) {
    if (setjmp(parser->out_of_memory) != 0) {
        return JSON_OUTCOME_OUT_OF_MEMORY;
    }
    return feed(parser, piece, length);
}

void json_parser_reset(json_parser *parser) {
    for (size_t i = 0; i < JSON_PARSER_MAX_BLOCKS; i++) {
        memory_free(parser->allocator, parser->blocks[i]);
        parser->blocks[i] = NULL;
    }
    parser->yajl = NULL;
    parser->fed = 0;
}
