/* The example game. */
#include "base/platform.h"
#include "cli/tool_process.h"

#include <stdlib.h>

static const char arena[] = SOURCE_ROOT "/examples/arena";
static const char rollback_test[] = SOURCE_ROOT "/examples/arena/tests/rollback_test.luau";

static long await_number(tool_process *tool, const char *before) {
    return strtol(tool_await(tool, &tool->output, before), NULL, 10);
}

static void arena_plays_the_same_with_and_without_the_jit(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "run", arena, "--ticks", "600");
    char compiled[BUFSIZ];
    (void)snprintf(compiled, sizeof compiled, "%s", tool_output(tool));
    long score = 0;
    for (int reports = 0; reports < 4; reports++) {
        score = await_number(tool, "score ");
    }
    assert_true(score > 0);
    assert_true(await_number(tool, "objects, ") > 1000);
    assert_tool_exits(tool, 0, "run", arena, "--ticks", "600", "--no-jit");
    assert_string_equal(tool_output(tool), compiled);
}

/* Copies a folder, with the first `from` in each file replaced by `to`. */
static void copy_edited(const char *from_folder, const char *to_folder, const char *from,
                        const char *to) {
    const instar_allocator allocator = {0};
    folder_listing names;
    assert_true(platform_list_folder(&allocator, from_folder, &names, NULL));
    for (size_t i = 0; i < names.count; i++) {
        char source[PLATFORM_PATH_SIZE];
        char target[PLATFORM_PATH_SIZE];
        (void)snprintf(source, sizeof source, "%s/%s", from_folder, names.items[i]);
        (void)snprintf(target, sizeof target, "%s/%s", to_folder, names.items[i]);
        text_buffer text = {.allocator = &allocator};
        text_buffer edited = text;
        if (platform_read_file(source, SIZE_MAX, &text, NULL)) {
            const char *found = strstr(text.data, from);
            text_append_bytes(&edited, text.data,
                              found ? (size_t)(found - text.data) : text.length);
            text_append_format(&edited, "%s%s", found ? to : "", found ? found + strlen(from) : "");
            scratch_write(target, text_buffer_text(&edited));
        } else {
            copy_edited(source, target, from, to);
        }
        text_buffer_free(&text);
        text_buffer_free(&edited);
    }
    folder_listing_free(&allocator, &names);
}

static void suggested_edit_shows_in_the_running_arena(void **state) {
    tool_process *tool = *state;
    copy_edited(arena, "arena", "reportEvery = Field.f64(2,", "reportEvery = Field.f64(0.1,");
    TOOL_START(tool, "run", "arena");
    tool_await(tool, &tool->output, "scripts/ship.luau, change `barrels` from 5 to 50");
    assert_int_equal(await_number(tool, "barrels "), 5);
    copy_edited("arena/scripts", "arena/scripts", "barrels = Field.i32(5,",
                "barrels = Field.i32(50,");
    tool_await(tool, &tool->output, "barrels  50");
    tool_check_exit(tool, tool_interrupt(tool), 0);
    assert_null(strstr(tool_log(tool), "error"));
}

static void arena_keeps_no_state_in_the_vm(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "exec", rollback_test, "--project", arena);
    assert_contains(tool_output(tool), "plays out the same");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(arena_plays_the_same_with_and_without_the_jit),
        TOOL_TEST(suggested_edit_shows_in_the_running_arena),
        TOOL_TEST(arena_keeps_no_state_in_the_vm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
