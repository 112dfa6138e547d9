/* `instar join`: runs a project's scripts as a client of a server. */
#include "base/platform.h"
#include "cli/inspection.h"
#include "cli/net_options.h"
#include "cli/real_time.h"
#include "cli/saving.h"

#include <instar/net.h>
#include <instar/sim.h>
#include <instar/udp.h>
#include <inttypes.h>

enum {
    MILLISECONDS = 1000,
};

typedef struct visit {
    const arguments *given;
    server_address address;
    game opened;
    inspection inspected;
    instar_client *client;
    bool has_joined;
} visit;

static bool start_client(visit *current) {
    instar_engine *engine = current->opened.engine;
    const char *key_file = current->given->key_file;
    instar_join_key key;
    if (key_file && !net_read_key(engine, key_file, &key, current->opened.output)) {
        return false;
    }
    instar_udp_desc place = {.host = current->address.host,
                             .port = current->address.port,
                             .key = key_file ? &key : NULL};
    instar_client_desc desc = {.transport = instar_udp_connect(engine, &place)};
    current->client = desc.transport.user ? instar_client_create(engine, &desc) : NULL;
    return current->client != NULL;
}

static void show_progress(visit *current) {
    console *output = current->opened.output;
    uint32_t player = instar_client_player(current->client);
    if (player != 0 && !current->has_joined) {
        current->has_joined = true;
        console_print(output, "joined %s as player %" PRIu32, current->given->connect, player);
    }
    instar_net_stats stats = instar_client_stats(current->client);
    char line[CONSOLE_STATUS_SIZE];
    (void)snprintf(line, sizeof line, "player %" PRIu32 " | %zu objects | %.0f ms there and back",
                   player, stats.objects, stats.round_trip * MILLISECONDS);
    console_show_status(output, current->has_joined ? line : "connecting");
}

static bool is_connected(const visit *current) {
    instar_client_state state = instar_client_get_state(current->client);
    return state == INSTAR_CLIENT_CONNECTING || state == INSTAR_CLIENT_JOINED;
}

static bool follow(visit *current) {
    instar_engine *engine = current->opened.engine;
    real_time clock = real_time_start(engine);
    while (!current->opened.output->is_stop_requested && is_connected(current)) {
        inspection_poll(&current->inspected, &current->opened);
        double seconds = real_time_begin_frame(&clock);
        if (!instar_engine_advance(engine, seconds) ||
            !instar_client_update(current->client, seconds)) {
            return false;
        }
        show_progress(current);
        platform_sleep(real_time_until_next_frame(&clock));
    }
    return instar_client_get_state(current->client) != INSTAR_CLIENT_FAILED;
}

static bool play(visit *current) {
    game *opened = &current->opened;
    opened->prints_once = true;
    if (!start_client(current) ||
        !inspection_start(&current->inspected, opened, current->given, INSPECTION_READ_ONLY)) {
        return false;
    }
    bool has_followed = follow(current);
    if (!has_followed || !current->has_joined) {
        /* A world that may be partial must not replace a good file. */
        if (current->given->save) {
            console_log(opened->output, INSTAR_LOG_WARNING, "nothing was saved");
        }
        return has_followed && !current->given->save;
    }
    instar_net_stats stats = instar_client_stats(current->client);
    bool is_over = instar_client_get_state(current->client) == INSTAR_CLIENT_FINISHED;
    console_print(opened->output, "%s: %zu object%s, %" PRIu64 " correction%s",
                  is_over ? "the server has finished" : "left the server", stats.objects,
                  stats.objects == 1 ? "" : "s", stats.corrections,
                  stats.corrections == 1 ? "" : "s");
    return saving_write(opened->engine, current->given->save, opened->output);
}

static exit_code join_server(const arguments *given, console *output) {
    visit current = {.given = given};
    if (!given->connect) {
        console_log(output, INSTAR_LOG_ERROR, "`instar join` needs --connect HOST:PORT");
        return EXIT_CODE_USAGE;
    }
    if (!net_parse_address(given->connect, &current.address, output)) {
        return EXIT_CODE_USAGE;
    }
    instar_project_desc desc = {.folder = given->operand, .content = INSTAR_PROJECT_SCRIPTS};
    platform_catch_stop_requests(&output->is_stop_requested);
    if (!saving_check_path(given->save, output) ||
        !game_open(&current.opened, &desc, given, output)) {
        return EXIT_CODE_FAILURE;
    }
    bool has_succeeded = play(&current);
    inspection_stop(&current.inspected);
    instar_client_destroy(current.client);
    game_close(&current.opened);
    return has_succeeded ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    {"--connect", "HOST:PORT", "the server", FLAG_TEXT, offsetof(arguments, connect)},
    {"--key-file", "FILE", "a copy of the server's join key", FLAG_TEXT,
     offsetof(arguments, key_file)},
    SAVE_FLAG,
    INSPECT_FLAG,
    NO_JIT_FLAG,
};

const command join_command = {
    .name = "join",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .summary = "join a server as a player",
    .details = "Runs the project's scripts as a client, until the server ends or Ctrl-C. The\n"
               "objects come from the server. With --inspect, the keyboard plays in the page.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .required_flag_count = 1,
    .run = join_server,
};
