#include "luau/translate.h"

#include "luau/emitter.h"
#include "luau/parser.h"

/* False if it stopped because some function needs the top-level locals to be shared. */
static bool translate_file(const instar_allocator *allocator, luau_emitter emitter) {
    luau_parser parser;
    luau_parser_open(&parser, allocator, emitter.source);
    luau_emit_start(&emitter);
    bool fits = true;
    for (const statement *node; fits && (node = luau_parse_next(&parser)) != NULL;) {
        fits = emitter.shares_top_level || parser.most_captures <= LUAU_MAX_CAPTURES;
        emit_statement(&emitter, node);
    }
    luau_emit_finish(&emitter);
    luau_parser_close(&parser);
    return fits || emitter.source->failed;
}

bool luau_translate(const instar_allocator *allocator, const char *source, size_t length,
                    text_buffer *lua, luau_problem *problem) {
    luau_source file;
    if (!luau_source_open(&file, source, length, problem)) {
        return false;
    }
    luau_emitter emitter = {.source = &file, .lua = lua};
    if (!translate_file(allocator, emitter)) {
        emitter.shares_top_level = true;
        translate_file(allocator, emitter);
    }
    if (file.failed) {
        luau_source_blame_merge_conflict(&file);
    }
    return !file.failed;
}
