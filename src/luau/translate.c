#include "luau/translate.h"

#include "luau/emitter.h"
#include "luau/parser.h"

bool luau_translate(const instar_allocator *allocator, const char *source, size_t length,
                    text_buffer *lua, luau_problem *problem) {
    luau_source file;
    if (!luau_source_open(&file, source, length, problem)) {
        return false;
    }
    syntax_tree tree = {.allocator = allocator};
    if (luau_parse(&file, &tree)) {
        luau_emit(&file, &tree, lua);
    } else {
        luau_source_blame_merge_conflict(&file);
    }
    syntax_tree_free(&tree);
    return !file.failed;
}
