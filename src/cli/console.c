#include "cli/console.h"

#include "base/platform.h"
#include "base/platform_streams.h"
#include "base/utf8.h"
#include "json/json_reader.h"

#include <instar/value.h>

#include <stdarg.h>
#include <stdlib.h>

#define ERASE_LINE "\r\033[K"
#define ERASE_REST_OF_LINE "\033[K"
#define RED "\033[1;31m"
#define YELLOW "\033[1;33m"
#define CYAN "\033[36m"
#define PLAIN "\033[0m"

#define SECONDS_BEFORE_PROGRESS 0.1

enum {
    ASSUMED_WIDTH = 80,
    LONGEST_OFFERED_LINE = 4096,
    STATUS_MARGIN = 3, /* room for the echo of Ctrl-C, which must not wrap the line */
};

void console_start(console *output) {
    const char *terminal = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    output->is_terminal = platform_is_terminal(stderr) && !(terminal && !strcmp(terminal, "dumb"));
    output->has_colour = output->is_terminal && !(no_colour && no_colour[0] != '\0');
}

static void erase_status(console *output) {
    if (output->status[0] != '\0') {
        (void)fputs(ERASE_LINE, stderr);
        output->status[0] = '\0';
    }
}

bool console_finish(console *output) {
    erase_status(output);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        console_log(output, INSTAR_LOG_ERROR, "could not write to standard output");
        return false;
    }
    return true;
}

static const char *label(const console *output, instar_log_level level) {
    switch (level) {
    case INSTAR_LOG_WARNING:
        return output->has_colour ? YELLOW "warning:" PLAIN " " : "warning: ";
    case INSTAR_LOG_ERROR:
        return output->has_colour ? RED "error:" PLAIN " " : "error: ";
    case INSTAR_LOG_INFO:
        break;
    }
    return "";
}

/* What the reader has no room for is dropped, and so is the end of a very long line. */
static void offer_line(const char *prefix, const char *format, va_list values) {
    char line[LONGEST_OFFERED_LINE];
    size_t head = (size_t)snprintf(line, sizeof line, "%s", prefix);
    (void)vsnprintf(line + head, sizeof line - head, format, values);
    size_t length = strlen(line);
    line[length] = '\n';
    platform_write_some(stderr, line, length + 1, 0, &length);
}

static void write_line(console *output, FILE *stream, const char *prefix, const char *format,
                       va_list values) {
    if (output->is_serving) {
        offer_line(prefix, format, values);
        return;
    }
    erase_status(output);
    (void)fputs(prefix, stream);
    (void)vfprintf(stream, format, values);
    (void)fputc('\n', stream);
    (void)fflush(stream);
}

void console_log(console *output, instar_log_level level, const char *format, ...) {
    va_list values;
    va_start(values, format);
    output->logged[level]++;
    write_line(output, stderr, label(output, level), format, values);
    va_end(values);
}

void console_print(console *output, const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_line(output, stdout, "", format, values);
    va_end(values);
}

static void write_log(void *user, instar_log_level level, const char *message) {
    console_log(user, level, "%s", message);
}

static void write_print(void *user, instar_log_level level, const char *message) {
    (void)level;
    console_print(user, "%s", message);
}

instar_logger console_logger(console *output) {
    return (instar_logger){write_log, output};
}

instar_logger console_printer(console *output) {
    return (instar_logger){write_print, output};
}

void console_show_status(console *output, const char *text) {
    if (!output->is_terminal || strcmp(output->status, text) == 0) {
        return;
    }
    (void)snprintf(output->status, sizeof output->status, "%s", text);
    size_t width = platform_terminal_width(stderr);
    width = width > STATUS_MARGIN ? width : ASSUMED_WIDTH;
    size_t length = strlen(output->status);
    length = length < width - STATUS_MARGIN ? length : width - STATUS_MARGIN;
    /* Writing over the old text, and erasing only what is left of it, does not flicker. */
    (void)fprintf(stderr, "\r%s%.*s%s" ERASE_REST_OF_LINE, output->has_colour ? CYAN : "",
                  (int)utf8_valid_length(output->status, length), output->status,
                  output->has_colour ? PLAIN : "");
}

static void show_progress(void *user, const char *name, bool is_saving, double fraction) {
    console *output = user;
    double now = platform_clock();
    if (fraction >= 1) {
        output->busy_since = 0;
        erase_status(output);
    } else if (output->busy_since == 0) {
        output->busy_since = now;
    } else if (now - output->busy_since >= SECONDS_BEFORE_PROGRESS) {
        char excerpt[JSON_EXCERPT_SIZE];
        char text[2 * CONSOLE_STATUS_SIZE];
        (void)snprintf(text, sizeof text, "%s %2d%% %s", is_saving ? "writing" : "loading",
                       (int)(fraction * 100),
                       json_excerpt(instar_value_string(name).as.text, excerpt));
        console_show_status(output, text);
    }
}

instar_scene_file_options console_scene_options(console *output) {
    return (instar_scene_file_options){.progress = show_progress, .user = output};
}
