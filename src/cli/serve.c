/* `instar serve`: plays a project in real time, for the clients that join it. */
#include "base/platform.h"
#include "cli/frame_meter.h"
#include "cli/inspection.h"
#include "cli/net_options.h"
#include "cli/real_time.h"
#include "cli/saving.h"
#include "edit/settings.h"

#include <instar/sim.h>
#include <instar/udp.h>
#include <math.h>

typedef struct service {
    const arguments *given;
    game opened;
    inspection inspected;
    instar_server *server;
    frame_meter meter;
} service;

static bool start_server(service *current) {
    const arguments *given = current->given;
    instar_engine *engine = current->opened.engine;
    console *output = current->opened.output;
    instar_join_key key;
    instar_server_desc desc = {0};
    if (!instar_project_read_server_settings(engine, given->operand, &desc) ||
        (given->key_file && !net_read_or_make_key(engine, given->key_file, &key, output))) {
        return false;
    }
    instar_udp_desc place = {.host = given->listen ? given->listen : "127.0.0.1",
                             .port = (uint16_t)given->port.value,
                             .key = given->key_file ? &key : NULL};
    desc.transport = instar_udp_listen(engine, &place, &place.port);
    if (!desc.transport.user && given->listen && !given->key_file) {
        console_log(output, INSTAR_LOG_INFO, "--key-file FILE gives a server a join key");
    }
    current->server = desc.transport.user ? instar_server_create(engine, &desc) : NULL;
    if (current->server) {
        console_print(output, "listening on %s:%u", place.host, place.port);
    }
    return current->server != NULL;
}

/* How long the game has left to run. */
static double seconds_left(const service *current) {
    instar_time time = instar_engine_time(current->opened.engine);
    optional_number last = current->given->ticks;
    if (!last.is_given) {
        return INFINITY;
    }
    return time.tick < last.value
               ? (double)(last.value - time.tick) * time.tick_seconds - time.unspent
               : 0;
}

static void show_status(service *current, double now) {
    char line[CONSOLE_STATUS_SIZE];
    size_t clients = instar_server_client_count(current->server);
    (void)snprintf(line, sizeof line, "%s | %zu client%s",
                   frame_meter_figures(&current->meter, current->opened.engine, now), clients,
                   clients == 1 ? "" : "s");
    console_show_status(current->opened.output, line);
}

static bool serve(service *current) {
    instar_engine *engine = current->opened.engine;
    real_time clock = real_time_start(engine);
    while (!current->opened.output->is_stop_requested && seconds_left(current) > 0) {
        bool is_playing = inspection_poll(&current->inspected, &current->opened);
        double seconds = real_time_begin_frame(&clock);
        if ((is_playing && !instar_engine_advance(engine, fmin(seconds, seconds_left(current)))) ||
            !instar_server_update(current->server, seconds)) {
            return false;
        }
        double end = platform_clock();
        frame_meter_add(&current->meter, engine, end - clock.frame_began_at);
        show_status(current, end);
        platform_sleep(real_time_until_next_frame(&clock));
    }
    return true;
}

/* The server's timeout ends the wait for a client that has died. */
static bool let_clients_go(const service *current) {
    real_time clock = real_time_start(current->opened.engine);
    bool is_sound = instar_server_finish(current->server);
    while (is_sound && instar_server_client_count(current->server) > 0) {
        is_sound = instar_server_update(current->server, real_time_begin_frame(&clock));
        platform_sleep(real_time_until_next_frame(&clock));
    }
    return is_sound;
}

static bool play(service *current) {
    const arguments *given = current->given;
    game *opened = &current->opened;
    if (!game_check_scene(opened) || !start_server(current) ||
        !inspection_start(&current->inspected, opened, given, 0)) {
        return false;
    }
    bool has_served = serve(current);
    /* Saved first, since a second Ctrl-C may cut the wait short. */
    bool is_saved = saving_write(opened->engine, given->save, opened->output);
    has_served = has_served && let_clients_go(current);
    frame_meter_summarise(&current->meter, opened->engine, opened->output);
    return (!given->ticks.is_given || game_check_scripts(opened)) && has_served && is_saved;
}

static exit_code serve_project(const arguments *given, console *output) {
    if (!given->port.is_given || given->port.value > UINT16_MAX) {
        console_log(output, INSTAR_LOG_ERROR,
                    "`instar serve` needs --port N, from 1 to 65535, or 0 to pick a free one");
        return EXIT_CODE_USAGE;
    }
    service current = {.given = given};
    platform_catch_stop_requests(&output->is_stop_requested);
    if (!saving_check_path(given->save, output) ||
        !game_open(&current.opened, &(instar_project_desc){.folder = given->operand}, given,
                   output)) {
        return EXIT_CODE_FAILURE;
    }
    bool has_succeeded = play(&current);
    inspection_stop(&current.inspected);
    instar_server_destroy(current.server);
    has_succeeded &= game_close(&current.opened) || !given->ticks.is_given;
    return has_succeeded ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    {"--port", "N", "the UDP port; 0 picks a free one", FLAG_NUMBER, offsetof(arguments, port)},
    {"--listen", "ADDRESS", "listen here, in place of 127.0.0.1; needs --key-file", FLAG_TEXT,
     offsetof(arguments, listen)},
    {"--key-file", "FILE", "the join key; a missing file is made, with a new key", FLAG_TEXT,
     offsetof(arguments, key_file)},
    SCENE_FLAG,
    {"--ticks", "N", "end after N ticks, and exit with 1 if a script failed", FLAG_NUMBER,
     offsetof(arguments, ticks)},
    SEED_FLAG,
    SAVE_FLAG,
    INSPECT_FLAG,
    NO_JIT_FLAG,
};

const command serve_command = {
    .name = "serve",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .summary = "play a project as a server",
    .details = "Plays a project in real time for the clients that join, and reloads its files as\n"
               "they are saved. At the end it brings the clients up to date and lets them exit.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .required_flag_count = 1,
    .run = serve_project,
};
