/* The text under a reader: turned into what yajl can parse, with every position kept. */
#ifndef INSTAR_JSON_JSON_SOURCE_H
#define INSTAR_JSON_JSON_SOURCE_H

#include "json/json_reader.h"

/* Start one as `{.copy.allocator = allocator}`, and free `copy` afterwards. */
typedef struct json_source {
    instar_text text;  /* UTF-8 without a byte-order mark, trailing commas or lone CRs */
    text_buffer copy;  /* holds `text` if the original needed a change */
    const char *fault; /* why the original cannot be read past the end of `text`; NULL if it can */
} json_source;

/* False if there is no memory. */
bool json_source_prepare(json_source *source, const char *text, size_t length);

/* The place of `offset`, counted from that of `start`. */
json_place json_source_place(instar_text text, size_t start, json_place place, size_t offset);

/* The first offset from `at` on that is neither white space nor in a finished comment. */
size_t json_source_skip_blanks(instar_text text, size_t at);

bool json_source_has_comments(instar_text text);

#endif
