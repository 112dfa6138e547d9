#include "core/errors.h"

#include "base/utf8.h"
#include "core/engine.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Formats through a copy, since the arguments may point into `text`. What is cut off for length
 * ends in an ellipsis, and never in the middle of a character. */
static void format_into(char *text, size_t size, const char *format, va_list arguments) {
    static const char ellipsis[] = "...";
    char line[LAST_ERROR_SIZE] = "";
    int length = vsnprintf(line, size, format, arguments);
    if (length >= (int)size) {
        size_t end = size - sizeof ellipsis;
        while (end > 0 && (line[end] & 0xC0) == 0x80) {
            end--;
        }
        memcpy(line + end, ellipsis, sizeof ellipsis);
    }
    memcpy(text, line, strlen(line) + 1);
}

void log_write(const instar_logger *logger, instar_log_level level, const char *text) {
    static const char *const prefixes[] = {
        [INSTAR_LOG_INFO] = "", [INSTAR_LOG_WARNING] = "warning: ", [INSTAR_LOG_ERROR] = "error: "};
    if (logger->write) {
        logger->write(logger->user, level, text);
    } else {
        (void)fprintf(stderr, "%s%s\n", prefixes[level], text);
    }
}

void engine_log_text(instar_engine *engine, instar_log_level level, const char *text) {
    log_write(&engine->logger, level, text);
}

void engine_log(instar_engine *engine, instar_log_level level, const char *format, ...) {
    char line[LAST_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_into(line, sizeof line, format, arguments);
    va_end(arguments);
    engine_log_text(engine, level, line);
}

bool engine_fail(instar_engine *engine, instar_error code, const char *format, ...) {
    if (!engine) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    format_into(engine->last_error, sizeof engine->last_error, format, arguments);
    va_end(arguments);
    engine->last_error_code = code;
    if (engine->muted_depth != engine->callback_depth + 1 || engine->functions.running_leaf) {
        engine_log_text(engine, INSTAR_LOG_ERROR, engine->last_error);
    }
    return false;
}

bool engine_out_of_memory(instar_engine *engine, const char *action) {
    return engine_fail(engine, INSTAR_ERROR_OUT_OF_MEMORY, "cannot %s: out of memory", action);
}

bool refuse(reason *why, instar_error code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_into(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    why->code = code;
    return false;
}

bool check_reserved(const uint64_t *words, size_t size, reason *why) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size / sizeof *words; i++) {
        bits |= words[i];
    }
    return bits == 0 || refuse(why, INSTAR_ERROR_ARGUMENT,
                               "`reserved` is not zero; zero the whole struct before you fill it "
                               "in, or use a later Instar than " INSTAR_VERSION);
}

void refuse_with_suggestion(reason *why, const char *name) {
    if (name) {
        refuse(why, why->code, "%s; did you mean \"%s\"?", why->text, name);
    }
}

int quoted_length(instar_text text) {
    enum {
        LONGEST_QUOTE = 128
    };
    size_t length = text.length < LONGEST_QUOTE ? text.length : LONGEST_QUOTE;
    return text.data ? (int)utf8_valid_length(text.data, length) : 0;
}

const char *instar_last_error(const instar_engine *engine) {
    return engine ? engine->last_error : "the engine is NULL";
}

instar_error instar_last_error_code(const instar_engine *engine) {
    return engine ? engine->last_error_code : INSTAR_ERROR_ARGUMENT;
}

void instar_clear_error(instar_engine *engine) {
    if (engine) {
        engine->last_error_code = INSTAR_OK;
        engine->last_error[0] = '\0';
    }
}

bool instar_log(instar_engine *engine, instar_log_level level, const char *message) {
    if (!engine_check_pointer(engine, message, "log", "message")) {
        return false;
    }
    if ((uint32_t)level > INSTAR_LOG_ERROR) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot log: there is no level %d",
                           (int)level);
    }
    engine_log_text(engine, level, message);
    return true;
}
