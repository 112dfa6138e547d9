/* Runs the `instar` tool as a user would, in a scratch folder, and reads what it writes. */
#ifndef INSTAR_TESTS_TOOL_PROCESS_H
#define INSTAR_TESTS_TOOL_PROCESS_H

#include "base/text_buffer.h"
#include "support/scratch_folder.h"
#include "support/testing.h"

#include <sys/types.h>

typedef struct tool_stream {
    int descriptor; /* below zero once it has ended */
    text_buffer text;
    size_t awaited; /* how much of the text earlier waits have passed over */
} tool_stream;

typedef struct tool_process {
    pid_t id; /* zero while none is running */
    tool_stream output, log;
    bool use_terminal; /* both streams go to one terminal, which is read as `output` */
    void *scratch;
} tool_process;

/* A test whose `*state` is a tool_process. One that is left running is killed. */
#define TOOL_TEST(test) cmocka_unit_test_setup_teardown(test, tool_set_up, tool_tear_down)
int tool_set_up(void **state);
int tool_tear_down(void **state);

#define TOOL_START(tool, ...) tool_start((tool), (const char *const[]){"instar", __VA_ARGS__, NULL})
void tool_start(tool_process *tool, const char *const *words);

/* Waits until `text` has been written, after what was last awaited on that stream. Returns the
 * rest of its line and whatever has followed, valid until the next call. */
const char *tool_await(tool_process *tool, tool_stream *stream, const char *text);

/* Each waits for the end, and returns the exit code. The second presses Ctrl-C first. */
int tool_finish(tool_process *tool);
int tool_interrupt(tool_process *tool);

void tool_check_exit(const tool_process *tool, int code, int expected);

#define assert_tool_exits(tool, expected, ...)                                                     \
    (TOOL_START((tool), __VA_ARGS__), tool_check_exit((tool), tool_finish(tool), (expected)))

static inline const char *tool_output(const tool_process *tool) {
    return text_buffer_text(&tool->output.text);
}

static inline const char *tool_log(const tool_process *tool) {
    return text_buffer_text(&tool->log.text);
}

#endif
