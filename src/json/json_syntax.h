/* Says what is wrong where the parser stopped, in terms of what people typed. */
#ifndef INSTAR_JSON_JSON_SYNTAX_H
#define INSTAR_JSON_JSON_SYNTAX_H

#include "json/json_reader.h"

/* How far the text was good. */
typedef struct json_progress {
    size_t end;     /* of the last token */
    json_kind last; /* JSON_END before the first */
    size_t depth;
    bool is_object[JSON_MAX_DEPTH]; /* for each open container */
} json_progress;

/* Fails the reader with the place and the cause. */
bool json_syntax_explain(json_reader *reader, instar_text text, const json_progress *progress);

/* Whether a string, as written, escapes one half of a surrogate pair without the other. yajl would
 * quietly change such a string. */
bool json_syntax_has_half_pair(instar_text written);

#endif
