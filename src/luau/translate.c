#include "luau/translate.h"

#include "base/utf16.h"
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

static bool translate_utf8(const instar_allocator *allocator, const char *source, size_t length,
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

bool luau_translate(const instar_allocator *allocator, const char *source, size_t length,
                    text_buffer *lua, luau_problem *problem) {
    instar_text text = {source, length};
    if (length > LUAU_MAX_SOURCE_BYTES || !is_utf16(text)) {
        return translate_utf8(allocator, source, length, lua, problem);
    }
    text_buffer converted = {.allocator = allocator};
    bool is_whole = utf16_convert(text, &converted);
    luau_source file;
    bool is_translated = false;
    if (converted.failed) {
        *problem = (luau_problem){1, 1, "out of memory", true};
    } else if (is_whole) {
        is_translated = translate_utf8(allocator, converted.data, converted.length, lua, problem);
    } else if (luau_source_open(&file, converted.data, converted.length, problem)) {
        luau_source_fail(&file, file.end, "the file is UTF-16, and has half a character here");
    }
    text_buffer_free(&converted);
    return is_translated;
}
