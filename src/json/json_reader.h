/* Reads JSON a token at a time, as people really save it: with comments, trailing commas, any line
 * ending, a byte-order mark, or in UTF-16. The reader keeps one problem, its own or its caller's,
 * and a function that returns false has set it. */
#ifndef INSTAR_JSON_JSON_READER_H
#define INSTAR_JSON_JSON_READER_H

#include "base/text_buffer.h"

enum {
    JSON_MAX_DEPTH = 256,
    JSON_PROBLEM_SIZE = 640,
    JSON_EXCERPT_SIZE = 160,
};

typedef struct json_reader json_reader;

typedef enum json_kind {
    JSON_END, /* of the text */
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_KEY,
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_CLOSE, /* of an object or an array */
} json_kind;

typedef struct json_token {
    json_kind kind;
    instar_text text; /* as written, but a string is decoded; valid until the next token is read */
    size_t offset;    /* where it starts, for json_fail */
} json_token;

typedef struct json_problem {
    bool is_out_of_memory;
    bool is_syntax; /* the text is not JSON */
    size_t offset;
    char text[JSON_PROBLEM_SIZE];
} json_problem;

/* Both count from one; a column is a character. */
typedef struct json_place {
    size_t line, column;
} json_place;

/* Borrows `text`. NULL if there is no memory. */
json_reader *json_reader_open(const instar_allocator *allocator, const char *text, size_t length);
void json_reader_close(json_reader *reader);

/* A second reader of the same text, with the same offsets. Close it before the first. */
json_reader *json_reader_fork(const json_reader *reader);

/* Starts again from the first token, also after a failure. */
void json_reader_rewind(json_reader *reader);

/* Starts again at a value's offset. Nothing may be read past the end of that value. */
void json_reader_seek(json_reader *reader, size_t offset);

bool json_next(json_reader *reader, json_token *token);

/* How many brackets are open after the latest token. */
size_t json_depth(const json_reader *reader);

/* Passes over the rest of a member or an item of the container at `depth`. */
bool json_finish_member(json_reader *reader, size_t depth);

/* Lets a reader go on after a problem that is not one of syntax or memory. */
typedef void json_problem_handler(void *user, json_reader *reader);
void json_reader_set_handler(json_reader *reader, json_problem_handler *handle, void *user);

/* For a failure in a member of the container at `depth`. If the reader can go on, it hands the
 * problem over, passes over the member and returns true. */
bool json_recover(json_reader *reader, size_t depth);

/* Passes over the value that begins with `first`, and refuses a duplicate key in it. Where the
 * caller reads the keys itself, it also refuses the duplicates. */
bool json_skip(json_reader *reader, const json_token *first);
/* For a first look at text that is checked later. */
bool json_skip_unchecked(json_reader *reader, const json_token *first);

bool json_fail(json_reader *reader, size_t offset, const char *format, ...) PRINTF_LIKE(3);
bool json_fail_expected(json_reader *reader, const json_token *found, const char *expected);
bool json_fail_duplicate(json_reader *reader, const json_token *key);
bool json_fail_out_of_memory(json_reader *reader);
bool json_fail_like(json_reader *reader, const json_reader *fork);

const json_problem *json_reader_problem(const json_reader *reader);

/* It counts from the previous answer, so asking for many places in turn takes linear time. */
json_place json_reader_place(json_reader *reader, size_t offset);

/* The text that offsets count in: UTF-8, whatever the original was. */
instar_text json_reader_text(const json_reader *reader);
bool json_reader_has_comments(const json_reader *reader);
const instar_allocator *json_reader_allocator(const json_reader *reader);

/* Text from the file, made fit for a message: cut short, and on one line. Returns `excerpt`. */
const char *json_excerpt(instar_text text, char excerpt[JSON_EXCERPT_SIZE]);

#endif
