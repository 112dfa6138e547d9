/* The tool's two streams. Results and scripts' prints go to standard output, logs to standard
 * error. At a terminal a status line stays below both. */
#ifndef INSTAR_CLI_CONSOLE_H
#define INSTAR_CLI_CONSOLE_H

#include "base/text_buffer.h"

#include <instar/scene_file.h>

#include <signal.h>

enum {
    CONSOLE_STATUS_SIZE = 160,
};

typedef struct console {
    bool is_terminal; /* standard error is one, and takes escape codes */
    bool has_colour;
    bool is_serving; /* standard output is a protocol's, and the log may have no reader */
    char status[CONSOLE_STATUS_SIZE];    /* what is on the screen now */
    size_t logged[INSTAR_LOG_ERROR + 1]; /* lines of each level */
    double busy_since; /* when the load or save that is under way first reported; else zero */
    volatile sig_atomic_t is_stop_requested;
} console;

void console_start(console *output);

/* False, with a message, if something could not be written to standard output. */
bool console_finish(console *output);

instar_logger console_logger(console *output);
instar_logger console_printer(console *output);

/* Each writes one line, and flushes it. */
void console_log(console *output, instar_log_level level, const char *format, ...) PRINTF_LIKE(3);
void console_print(console *output, const char *format, ...) PRINTF_LIKE(2);

/* Shows `text` as the status line, until the next line is written. It does nothing away from
 * a terminal, or if the text is there already. */
void console_show_status(console *output, const char *text);

/* Options that show a load or a save in the status line, once it has taken a moment. */
instar_scene_file_options console_scene_options(console *output);

#endif
