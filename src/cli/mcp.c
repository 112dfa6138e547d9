/* `instar mcp`: serves a project to an agent, over standard input and output. */
#include "base/platform.h"
#include "base/platform_streams.h"
#include "cli/inspection.h"
#include "cli/real_time.h"
#include "mcp/lines.h"
#include "tools/tools.h"

#include <instar/inspector.h>

enum {
    INPUT_BYTES = 64 << 10,
};

typedef struct server {
    game opened;
    inspection inspected;
    mcp_lines lines;
    char input[INPUT_BYTES];
    size_t input_taken, input_length;
    instar_text unsent; /* of the latest answer */
    bool is_input_over;
} server;

static void take_input(server *serving) {
    mcp_lines *lines = &serving->lines;
    serving->input_taken +=
        mcp_lines_take(lines, (instar_text){serving->input + serving->input_taken,
                                            serving->input_length - serving->input_taken});
    serving->unsent = mcp_lines_answer(lines);
}

/* Does one thing, and waits no longer than `seconds` for it. Nothing more is read until an answer
 * has been sent, so a client that stops reading holds up only itself. False once it has gone. */
static bool serve_some(server *serving, double seconds) {
    if (serving->unsent.length > 0) {
        size_t sent = 0;
        bool is_open = platform_write_some(stdout, serving->unsent.data, serving->unsent.length,
                                           seconds, &sent);
        serving->unsent = (instar_text){serving->unsent.data + sent, serving->unsent.length - sent};
        return is_open;
    }
    if (serving->input_taken < serving->input_length) {
        take_input(serving);
        return true;
    }
    if (serving->is_input_over) {
        return false;
    }
    serving->input_taken = 0;
    if (!platform_read_some(stdin, serving->input, sizeof serving->input, seconds,
                            &serving->input_length)) {
        /* The last message may lack its newline. */
        serving->is_input_over = true;
        serving->input[0] = '\n';
        serving->input_length = 1;
    }
    return true;
}

static void serve(server *serving, const console *output) {
    real_time clock = real_time_start(serving->opened.engine);
    while (!output->is_stop_requested) {
        if (serving->inspected.inspector) {
            inspection_poll(&serving->inspected, &serving->opened);
        }
        /* A failed frame is in the log, where the agent can read it. */
        instar_editor_advance(serving->opened.editor, real_time_begin_frame(&clock));
        do {
            if (!serve_some(serving, real_time_until_next_frame(&clock))) {
                return;
            }
        } while (real_time_until_next_frame(&clock) > 0 && !output->is_stop_requested);
    }
}

static bool serve_with_tools(server *serving, console *output) {
    instar_tools *tools = instar_tools_create(serving->opened.editor);
    if (!tools) {
        return false;
    }
#if INSTAR_WITH_INSPECTOR
    if (serving->inspected.inspector) {
        tools_set_inspector_link(tools, instar_inspector_link(serving->inspected.inspector));
    }
#endif
    serving->lines = mcp_lines_start(tools);
    serve(serving, output);
    mcp_lines_free(&serving->lines);
    instar_tools_destroy(tools);
    if (instar_editor_get_status(serving->opened.editor).has_unsaved_edits) {
        console_log(output, INSTAR_LOG_WARNING, "the scene's latest edits were not saved");
    }
    return true;
}

static exit_code run_server(const arguments *given, console *output) {
    server serving = {0};
    platform_catch_stop_requests(&output->is_stop_requested);
    platform_survive_closed_pipes();
    output->is_serving = true;
    if (!game_open_to_edit(&serving.opened, &(instar_project_desc){.folder = given->operand}, given,
                           output)) {
        return EXIT_CODE_FAILURE;
    }
    bool has_served =
        inspection_start(&serving.inspected, &serving.opened, given, INSPECTION_LINK_IN_LOG) &&
        serve_with_tools(&serving, output);
    inspection_stop(&serving.inspected);
    game_close(&serving.opened);
    return has_served ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    SCENE_FLAG,
    SEED_FLAG,
    INSPECT_FLAG,
    NO_JIT_FLAG,
};

const command mcp_command = {
    .name = "mcp",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .summary = "let an AI agent edit and play a project, over MCP",
    .details = "Serves the Model Context Protocol on standard input and output, for a client to\n"
               "start. The project opens in edit mode, and its files reload as they are saved.\n"
               "The log and scripts' prints go to standard error.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run_server,
};
