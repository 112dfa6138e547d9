/* The parser pushes tokens and the caller pulls them. So the text is parsed a piece at a time, into
 * a short queue, and a fault in the text is told only once the tokens before it have been read. */
#include "json/json_reader.h"

#include "base/array.h"
#include "json/json_parser.h"
#include "json/json_source.h"
#include "json/json_syntax.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    PIECE_BYTES = 8192,
};

typedef enum reader_state {
    READER_PARSING,
    READER_FINISHED,
    READER_BAD_SYNTAX,
    READER_TOO_DEEP,
    READER_HALF_PAIR,
    READER_OUT_OF_MEMORY,
} reader_state;

struct json_reader {
    const instar_allocator *allocator;
    json_source source;
    json_parser parser;
    json_progress progress;
    reader_state state;      /* what comes after the queue */
    size_t stop_offset;      /* of the token that was refused */
    ARRAY(json_token) queue; /* text without data is the next in `decoded` */
    size_t next_token;
    text_buffer decoded; /* the queue's strings that have escapes */
    size_t next_decoded;
    size_t depth;
    bool is_after_key;
    size_t placed_offset;
    json_place placed;
    json_problem_handler *handle;
    void *user;
    json_problem problem;
};

static bool stop(json_reader *reader, reader_state state, size_t offset) {
    reader->state = state;
    reader->stop_offset = offset;
    return false;
}

/* Inside a string every quote follows a backslash, and the opening one never does. */
static size_t opening_quote(const char *source, size_t end) {
    size_t at = end - 2;
    while (source[at] != '"' || (at > 0 && source[at - 1] == '\\')) {
        at--;
    }
    return at;
}

static bool place_string(json_reader *reader, instar_text text, size_t end, json_token *token) {
    const char *source = reader->source.text.data;
    const char *content = source + end - 1 - text.length;
    token->offset = text.data == content ? end - text.length - 2 : opening_quote(source, end);
    instar_text written = {source + token->offset + 1, end - token->offset - 2};
    if (written.length == text.length) {
        token->text = written;
        return true;
    }
    if (json_syntax_has_half_pair(written)) {
        return stop(reader, READER_HALF_PAIR, token->offset);
    }
    token->text.data = NULL;
    text_append_bytes(&reader->decoded, text.data, text.length);
    return !reader->decoded.failed || stop(reader, READER_OUT_OF_MEMORY, 0);
}

static bool enqueue(void *user, json_kind kind, instar_text text, size_t end) {
    json_reader *reader = user;
    json_progress *progress = &reader->progress;
    if (!ARRAY_RESERVE(reader->allocator, &reader->queue, reader->queue.count + 1)) {
        return stop(reader, READER_OUT_OF_MEMORY, 0);
    }
    json_token *token = &reader->queue.items[reader->queue.count];
    token->kind = kind;
    token->offset = end - text.length;
    token->text = (instar_text){reader->source.text.data + token->offset, text.length};
    if (kind == JSON_STRING || kind == JSON_KEY) {
        if (!place_string(reader, text, end, token)) {
            return false;
        }
    } else if (kind == JSON_OBJECT || kind == JSON_ARRAY) {
        if (progress->depth == JSON_MAX_DEPTH) {
            return stop(reader, READER_TOO_DEEP, token->offset);
        }
        progress->is_object[progress->depth++] = kind == JSON_OBJECT;
    } else if (kind == JSON_CLOSE) {
        progress->depth--;
    }
    progress->last = kind;
    progress->end = end;
    reader->queue.count++;
    return true;
}

static void parse_piece(json_reader *reader, size_t wanted) {
    instar_text text = reader->source.text;
    size_t left = text.length - reader->parser.fed;
    json_outcome outcome = json_parser_feed(&reader->parser, text.data + reader->parser.fed,
                                            wanted < left ? wanted : left);
    if (outcome == JSON_OUTCOME_OUT_OF_MEMORY) {
        reader->state = READER_OUT_OF_MEMORY;
    } else if (outcome == JSON_OUTCOME_BAD_SYNTAX) {
        reader->state = READER_BAD_SYNTAX;
    } else if (outcome == JSON_OUTCOME_GOOD && left == 0) {
        /* yajl overlooks an unfinished token after the last value. */
        bool is_all_read = json_source_skip_blanks(text, reader->progress.end) == text.length;
        reader->state = is_all_read ? READER_FINISHED : READER_BAD_SYNTAX;
    }
}

static void refill(json_reader *reader) {
    reader->queue.count = reader->next_token = reader->next_decoded = 0;
    text_buffer_clear(&reader->decoded);
    /* yajl reads an unfinished token again with each piece. Doubling keeps that linear. */
    for (size_t wanted = PIECE_BYTES;
         reader->queue.count == 0 && reader->state == READER_PARSING && !reader->source.fault;
         wanted *= 2) {
        parse_piece(reader, wanted);
    }
}

static bool conclude(json_reader *reader, json_token *token) {
    instar_text text = reader->source.text;
    *token = (json_token){JSON_END, {"", 0}, text.length};
    switch (reader->state) {
    case READER_FINISHED:
        return true;
    case READER_OUT_OF_MEMORY:
        return json_fail_out_of_memory(reader);
    case READER_PARSING:
        json_fail(reader, text.length, "%s", reader->source.fault);
        break;
    case READER_BAD_SYNTAX:
        json_syntax_explain(reader, text, &reader->progress);
        break;
    case READER_TOO_DEEP:
        json_fail(reader, reader->stop_offset, "brackets nest deeper than the limit, %d",
                  JSON_MAX_DEPTH);
        break;
    case READER_HALF_PAIR:
        json_fail(reader, reader->stop_offset, "this string escapes half of a surrogate pair");
        break;
    }
    reader->problem.is_syntax = true;
    return false;
}

bool json_next(json_reader *reader, json_token *token) {
    if (reader->next_token == reader->queue.count) {
        refill(reader);
        if (reader->queue.count == 0) {
            return conclude(reader, token);
        }
    }
    *token = reader->queue.items[reader->next_token++];
    if (!token->text.data) {
        token->text.data = reader->decoded.data + reader->next_decoded;
        reader->next_decoded += token->text.length;
    }
    reader->depth += token->kind == JSON_OBJECT || token->kind == JSON_ARRAY;
    reader->depth -= token->kind == JSON_CLOSE;
    reader->is_after_key = token->kind == JSON_KEY;
    return true;
}

size_t json_depth(const json_reader *reader) {
    return reader->depth;
}

bool json_finish_member(json_reader *reader, size_t depth) {
    json_token token;
    while (reader->depth > depth || reader->is_after_key) {
        if (!json_next(reader, &token)) {
            return false;
        }
    }
    return true;
}

void json_reader_set_handler(json_reader *reader, json_problem_handler *handle, void *user) {
    reader->handle = handle;
    reader->user = user;
}

bool json_recover(json_reader *reader, size_t depth) {
    if (!reader->handle || reader->problem.is_syntax || reader->problem.is_out_of_memory) {
        return false;
    }
    reader->handle(reader->user, reader);
    return json_finish_member(reader, depth);
}

json_reader *json_reader_open(const instar_allocator *allocator, const char *text, size_t length) {
    json_reader *reader = memory_allocate(allocator, sizeof *reader);
    if (!reader) {
        return NULL;
    }
    *reader = (json_reader){
        .allocator = allocator,
        .source.copy.allocator = allocator,
        .parser = {.allocator = allocator, .handler = enqueue, .user = reader},
        .decoded.allocator = allocator,
        .placed = {1, 1},
    };
    if (!json_source_prepare(&reader->source, text, length)) {
        json_reader_close(reader);
        return NULL;
    }
    return reader;
}

json_reader *json_reader_fork(const json_reader *reader) {
    json_reader *fork = json_reader_open(reader->allocator, NULL, 0);
    if (fork) {
        fork->source.text = reader->source.text;
        fork->source.fault = reader->source.fault;
    }
    return fork;
}

void json_reader_close(json_reader *reader) {
    if (reader) {
        json_parser_reset(&reader->parser);
        text_buffer_free(&reader->source.copy);
        text_buffer_free(&reader->decoded);
        ARRAY_FREE(reader->allocator, &reader->queue);
        memory_free(reader->allocator, reader);
    }
}

void json_reader_rewind(json_reader *reader) {
    json_reader_seek(reader, 0);
}

void json_reader_seek(json_reader *reader, size_t offset) {
    json_parser_reset(&reader->parser);
    reader->parser.fed = offset;
    reader->progress = (json_progress){.end = offset};
    reader->depth = 0;
    reader->is_after_key = false;
    reader->state = READER_PARSING;
    reader->queue.count = reader->next_token = 0;
}

bool json_fail(json_reader *reader, size_t offset, const char *format, ...) {
    reader->problem = (json_problem){.offset = offset};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reader->problem.text, sizeof reader->problem.text, format, arguments);
    va_end(arguments);
    return false;
}

bool json_fail_out_of_memory(json_reader *reader) {
    json_fail(reader, 0, "out of memory");
    reader->problem.is_out_of_memory = true;
    return false;
}

bool json_fail_like(json_reader *reader, const json_reader *fork) {
    reader->problem = fork->problem;
    return false;
}

const json_problem *json_reader_problem(const json_reader *reader) {
    return &reader->problem;
}

json_place json_reader_place(json_reader *reader, size_t offset) {
    reader->placed =
        json_source_place(reader->source.text, reader->placed_offset, reader->placed, offset);
    reader->placed_offset = offset;
    return reader->placed;
}

instar_text json_reader_text(const json_reader *reader) {
    return reader->source.text;
}

bool json_reader_has_comments(const json_reader *reader) {
    return json_source_has_comments(reader->source.text);
}

const instar_allocator *json_reader_allocator(const json_reader *reader) {
    return reader->allocator;
}
