#include "edit/settings.h"

#include "base/number_text.h"
#include "core/engine.h"
#include "edit/paths.h"
#include "edit/settings_input.h"
#include "edit/settings_object.h"
#include "edit/settings_server.h"
#include "sim/sim.h"

enum {
    FORMAT_VERSION = 1,
    MIN_MEMORY_CAP = 1 << 20, /* a smaller number was surely meant as megabytes */
    MAX_TICKS_PER_SECOND = 10000,
};

static bool read_whole_number(const json_token *value, uint64_t minimum, uint64_t *number) {
    bool is_negative = false;
    return value->kind == JSON_NUMBER &&
           number_parse_integer(value->text.data, value->text.length, &is_negative, number) &&
           !is_negative && *number >= minimum;
}

static bool read_version(json_reader *reader, const json_token *value, void *target) {
    (void)target;
    uint64_t version = 0;
    if (!read_whole_number(value, 1, &version)) {
        return json_fail_expected(reader, value, "a whole number from 1 up for \"version\"");
    }
    return version <= FORMAT_VERSION || json_fail(reader, value->offset,
                                                  "these settings are newer than this Instar, "
                                                  "which reads up to version %d; update Instar",
                                                  FORMAT_VERSION);
}

static bool read_seed(json_reader *reader, const json_token *value, void *target) {
    project_settings *settings = target;
    return read_whole_number(value, 0, &settings->engine.seed) ||
           json_fail_expected(reader, value, "a whole number from 0 to 2^64 - 1 for \"seed\"");
}

static bool read_tick_rate(json_reader *reader, const json_token *value, void *target) {
    project_settings *settings = target;
    double *rate = &settings->engine.ticks_per_second;
    return (value->kind == JSON_NUMBER &&
            number_parse_double(value->text.data, value->text.length, rate) && *rate >= 1 &&
            *rate <= MAX_TICKS_PER_SECOND) ||
           json_fail_expected(reader, value, "a number from 1 to 10000 for \"ticksPerSecond\"");
}

static bool read_scene(json_reader *reader, const json_token *value, void *target) {
    project_settings *settings = target;
    instar_text path = value->text;
    if (value->kind != JSON_STRING || path.length == 0 || path.length >= sizeof settings->scene ||
        path.data[0] == '/' || memchr(path.data, '\0', path.length)) {
        return json_fail_expected(reader, value, "a path relative to the project for \"scene\"");
    }
    memcpy(settings->scene, path.data, path.length);
    settings->scene[path.length] = '\0';
    /* A project that was written on Windows should run elsewhere too. */
    for (char *slash = settings->scene; (slash = strchr(slash, '\\')) != NULL;) {
        *slash = '/';
    }
    return true;
}

static bool read_step_budget(json_reader *reader, const json_token *value, void *target) {
    project_settings *settings = target;
    return read_whole_number(value, 1, &settings->script.step_budget) ||
           json_fail_expected(reader, value, "a whole number above 0 for \"stepBudget\"");
}

static bool read_memory_cap(json_reader *reader, const json_token *value, void *target) {
    project_settings *settings = target;
    uint64_t bytes = 0;
    if (!read_whole_number(value, MIN_MEMORY_CAP, &bytes)) {
        return json_fail_expected(reader, value,
                                  "a number of bytes, at least 1048576, for \"memoryCap\"");
    }
    settings->script.memory_cap = bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
    return true;
}

static bool read_input(json_reader *reader, const json_token *value, void *target) {
    return settings_read_input(reader, value, &((project_settings *)target)->input);
}

static bool read_server(json_reader *reader, const json_token *value, void *target) {
    return settings_read_server(reader, value, &((project_settings *)target)->server);
}

static const setting_key keys[] = {
    {"seed", read_seed},
    {"ticksPerSecond", read_tick_rate},
    {"scene", read_scene},
    {"input", read_input},
    {"server", read_server},
    {"stepBudget", read_step_budget},
    {"memoryCap", read_memory_cap},
    {"version", read_version},
};

static bool read_document(json_reader *reader, project_settings *settings) {
    json_token token;
    if (!json_next(reader, &token)) {
        return false;
    }
    if (token.kind != JSON_OBJECT) {
        return json_fail_expected(reader, &token, "an object of settings, such as {\"seed\": 1}");
    }
    return settings_read_object(reader, keys, COUNT_OF(keys), settings) &&
           json_next(reader, &token); /* which refuses anything after the object */
}

typedef struct problem_list {
    const char *path;
    text_buffer *lines;
    size_t count;
} problem_list;

static void note_problem(void *user, json_reader *reader) {
    problem_list *list = user;
    const json_problem *found = json_reader_problem(reader);
    json_place place = json_reader_place(reader, found->offset);
    text_append_format(list->lines, "%s%s:%zu:%zu: %s", list->count++ > 0 ? "\n" : "", list->path,
                       place.line, place.column, found->text);
    list->lines->failed |= found->is_out_of_memory;
}

static void log_lines(const instar_logger *logger, char *lines) {
    for (char *end; (end = strchr(lines, '\n')) != NULL; lines = end + 1) {
        *end = '\0';
        log_write(logger, INSTAR_LOG_ERROR, lines);
    }
    log_write(logger, INSTAR_LOG_ERROR, lines);
}

bool settings_read_text(const char *path, const text_buffer *text, project_settings *settings,
                        text_buffer *problem) {
    json_reader *reader = json_reader_open(text->allocator, text_buffer_text(text), text->length);
    if (!reader) {
        problem->failed = true;
        return false;
    }
    problem_list list = {path, problem, 0};
    json_reader_set_handler(reader, note_problem, &list);
    if (!read_document(reader, settings)) {
        note_problem(&list, reader);
    }
    json_reader_close(reader);
    return list.count == 0;
}

bool settings_read(const char *folder, project_settings *settings, text_buffer *problem) {
    char path[PLATFORM_PATH_SIZE];
    file_status status;
    if (!path_join(path, folder, SETTINGS_FILE) || !platform_file_status(path, &status, NULL)) {
        return true; /* whatever is wrong with the folder, opening it will say so */
    }
    text_buffer text = {.allocator = problem->allocator};
    platform_error error;
    bool is_read = platform_read_file(path, MAX_SETTINGS_BYTES, &text, &error);
    if (is_read) {
        is_read = settings_read_text(path, &text, settings, problem);
    } else {
        text_append_format(problem, "%s: %s", path, error.text);
        problem->failed |= error.fault == PLATFORM_FAULT_OUT_OF_MEMORY;
    }
    text_buffer_free(&text);
    return is_read;
}

bool settings_define_input(instar_engine *engine, const project_settings *settings) {
    reason why;
    return input_names_add_all(&sim_of(engine)->input.names, &settings->input, &why) ||
           engine_fail(engine, why.code, "cannot define the input of " SETTINGS_FILE ": %s",
                       why.text);
}

static bool read_and_log(const char *folder, project_settings *settings) {
    const instar_engine_desc host = settings->engine;
    text_buffer problem = {.allocator = &host.allocator};
    bool is_read = settings_read(folder ? folder : ".", settings, &problem);
    if (!is_read && problem.failed) {
        log_write(&host.logger, INSTAR_LOG_ERROR, "cannot read " SETTINGS_FILE ": out of memory");
    } else if (!is_read) {
        log_lines(&host.logger, problem.data);
    }
    text_buffer_free(&problem);
    return is_read;
}

bool instar_project_read_settings(const char *folder, instar_engine_desc *engine_desc,
                                  instar_script_desc *script_desc) {
    if (!engine_desc) {
        log_write(&(instar_logger){0}, INSTAR_LOG_ERROR,
                  "cannot read a project's settings: `engine_desc` is NULL");
        return false;
    }
    instar_script_desc unwanted = {0};
    script_desc = script_desc ? script_desc : &unwanted;
    project_settings settings = {.engine = *engine_desc, .script = *script_desc};
    if (!read_and_log(folder, &settings)) {
        return false;
    }
    *engine_desc = settings.engine;
    *script_desc = settings.script;
    return true;
}

bool instar_project_read_server_settings(instar_engine *engine, const char *folder,
                                         instar_server_desc *desc) {
    if (!engine_check_pointer(engine, desc, "read a server's settings", "desc")) {
        return false;
    }
    project_settings settings = {
        .engine = {.allocator = engine->allocator, .logger = engine->logger}, .server = *desc};
    if (!read_and_log(folder, &settings)) {
        return engine_fail(engine, INSTAR_ERROR_FILE, "cannot read the settings in " SETTINGS_FILE);
    }
    *desc = settings.server;
    return true;
}
