/* NOLINTNEXTLINE(bugprone-reserved-identifier): this is how POSIX is asked for */
#define _XOPEN_SOURCE 700

#include "base/platform_streams.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static bool wait_for(FILE *stream, short event, double seconds) {
    struct pollfd watched = {.fd = fileno(stream), .events = event};
    return poll(&watched, 1, (int)ceil(fmin(fmax(seconds, 0) * 1000, INT_MAX))) > 0;
}

static bool is_passing(int code) {
    return code == EINTR || code == EAGAIN;
}

bool platform_read_some(FILE *stream, void *bytes, size_t capacity, double seconds, size_t *count) {
    *count = 0;
    if (!wait_for(stream, POLLIN, seconds)) {
        return true;
    }
    ssize_t got = read(fileno(stream), bytes, capacity);
    *count = got > 0 ? (size_t)got : 0;
    return got > 0 || (got < 0 && is_passing(errno));
}

bool platform_write_some(FILE *stream, const void *bytes, size_t length, double seconds,
                         size_t *count) {
    *count = 0;
    while (*count < length && wait_for(stream, POLLOUT, *count == 0 ? seconds : 0)) {
        /* A pipe that is ready takes this much without blocking. */
        size_t piece = length - *count < PIPE_BUF ? length - *count : PIPE_BUF;
        ssize_t put = write(fileno(stream), (const char *)bytes + *count, piece);
        if (put <= 0) {
            return put == 0 || is_passing(errno);
        }
        *count += (size_t)put;
    }
    return true;
}

void platform_survive_closed_pipes(void) {
    (void)signal(SIGPIPE, SIG_IGN);
}
