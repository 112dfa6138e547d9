#include "cli/tool_process.h"

#include "base/platform.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 200, /* only a test that fails waits this long */
    POLL_MILLISECONDS = 1000,
    EXIT_NOT_STARTED = 127,
};

static const instar_allocator allocator = {0};

static void stream_reset(tool_stream *stream, int descriptor) {
    if (stream->descriptor >= 0) {
        close(stream->descriptor);
    }
    text_buffer_free(&stream->text);
    *stream = (tool_stream){.descriptor = descriptor, .text.allocator = &allocator};
}

int tool_set_up(void **state) {
    tool_process *tool = calloc(1, sizeof *tool);
    *state = tool;
    if (!tool) {
        return -1;
    }
    tool->output = tool->log = (tool_stream){.descriptor = -1, .text.allocator = &allocator};
    return scratch_folder_enter(&tool->scratch);
}

int tool_tear_down(void **state) {
    tool_process *tool = *state;
    if (tool->id > 0) {
        kill(tool->id, SIGKILL);
        waitpid(tool->id, NULL, 0);
    }
    stream_reset(&tool->output, -1);
    stream_reset(&tool->log, -1);
    int result = scratch_folder_leave(&tool->scratch);
    free(tool);
    return result;
}

/* The first end is read by the test, and the second is written by the tool. */
static void open_channel(bool is_terminal, int ends[2]) {
    if (!is_terminal) {
        assert_int_equal(pipe(ends), 0);
        return;
    }
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(ends[0] >= 0 && grantpt(ends[0]) == 0 && unlockpt(ends[0]) == 0);
    ends[1] = open(ptsname(ends[0]), O_WRONLY | O_NOCTTY);
    assert_true(ends[1] >= 0);
}

void tool_start(tool_process *tool, const char *const *words) {
    int output[2];
    int log[2];
    open_channel(tool->use_terminal, output);
    open_channel(false, log);
    tool->id = fork();
    assert_true(tool->id >= 0);
    if (tool->id == 0) {
        dup2(output[1], STDOUT_FILENO);
        dup2(tool->use_terminal ? output[1] : log[1], STDERR_FILENO);
        close(output[0]);
        close(log[0]);
        setenv("TERM", "xterm", 1);
        setenv("NO_COLOR", "1", 1);
        execv(INSTAR_TOOL, (char *const *)words);
        _exit(EXIT_NOT_STARTED);
    }
    close(output[1]);
    close(log[1]);
    stream_reset(&tool->output, output[0]);
    stream_reset(&tool->log, log[0]);
}

/* False once both streams have ended, or the time is up. */
static bool read_more(tool_process *tool, double deadline) {
    tool_stream *streams[] = {&tool->output, &tool->log};
    struct pollfd waits[] = {{.fd = tool->output.descriptor, .events = POLLIN},
                             {.fd = tool->log.descriptor, .events = POLLIN}};
    if ((waits[0].fd < 0 && waits[1].fd < 0) || platform_clock() > deadline) {
        return false;
    }
    poll(waits, COUNT_OF(waits), POLL_MILLISECONDS);
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        char bytes[BUFSIZ];
        ssize_t count = waits[i].revents ? read(waits[i].fd, bytes, sizeof bytes) : 0;
        if (count > 0) {
            text_append_bytes(&streams[i]->text, bytes, (size_t)count);
        } else if (waits[i].revents) {
            close(waits[i].fd);
            streams[i]->descriptor = -1;
        }
    }
    return true;
}

const char *tool_await(tool_process *tool, tool_stream *stream, const char *text) {
    double deadline = platform_clock() + PATIENCE_SECONDS / 10.0;
    do {
        const char *whole = text_buffer_text(&stream->text);
        const char *found = strstr(whole + stream->awaited, text);
        if (found && strpbrk(found + strlen(text), "\r\n")) {
            stream->awaited = (size_t)(found - whole) + strlen(text);
            return whole + stream->awaited;
        }
    } while (read_more(tool, deadline));
    fail_msg("\"%s\" never came. The log:\n%s", text, tool_log(tool));
    return "";
}

/* A long run on a loaded machine gets more time for as long as it prints. */
int tool_finish(tool_process *tool) {
    double deadline = platform_clock() + PATIENCE_SECONDS;
    for (size_t heard = tool->output.text.length; read_more(tool, deadline);) {
        if (tool->output.text.length > heard) {
            heard = tool->output.text.length;
            deadline = platform_clock() + PATIENCE_SECONDS;
        }
    }
    assert_true(tool->output.descriptor < 0);
    int status = 0;
    assert_int_equal(waitpid(tool->id, &status, 0), tool->id);
    tool->id = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

int tool_interrupt(tool_process *tool) {
    assert_true(tool->id > 0);
    assert_int_equal(kill(tool->id, SIGINT), 0);
    return tool_finish(tool);
}

void tool_check_exit(const tool_process *tool, int code, int expected) {
    if (code != expected) {
        fail_msg("the tool exited with %d, not %d. The log:\n%s", code, expected, tool_log(tool));
    }
}
