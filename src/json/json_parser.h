/* yajl, made safe against failed allocations. Nothing else sees yajl. */
#ifndef INSTAR_JSON_JSON_PARSER_H
#define INSTAR_JSON_JSON_PARSER_H

#include "json/json_reader.h"

#include <setjmp.h>

enum {
    JSON_PARSER_MAX_BLOCKS = 16, /* yajl holds seven */
};

/* Gets each token and the offset at which it ends. Only for a string or a key does `text` have
 * data, which is decoded and valid during the call; for the others it gives the length. False stops
 * the parser. */
typedef bool json_token_handler(void *user, json_kind kind, instar_text text, size_t end);

/* Start one with its first three members. */
typedef struct json_parser {
    const instar_allocator *allocator;
    json_token_handler *handler;
    void *user;
    size_t fed; /* bytes so far */
    struct yajl_handle_t *yajl;
    void *blocks[JSON_PARSER_MAX_BLOCKS];
    jmp_buf out_of_memory;
} json_parser;

typedef enum json_outcome {
    JSON_OUTCOME_GOOD,
    JSON_OUTCOME_STOPPED, /* by the handler */
    JSON_OUTCOME_BAD_SYNTAX,
    JSON_OUTCOME_OUT_OF_MEMORY,
} json_outcome;

/* Parses the next piece of the text, which may end anywhere. An empty piece ends the text. After
 * any outcome but the good one, only a reset is allowed. */
json_outcome json_parser_feed(json_parser *parser, const char *piece, size_t length);

/* Frees everything. The parser can then take a new text. */
void json_parser_reset(json_parser *parser);

#endif
