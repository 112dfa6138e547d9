/* `instar serve` and `instar join`, as processes on loopback. */
#include "base/platform.h"
#include "cli/tool_process.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    SERVER,
    STAYER,
    VICTIM,
    LATECOMER,
    PROCESS_COUNT,
};

/* Each process has a scratch folder, and all run in the last one. */
static int set_up(void **state) {
    static void *tools[PROCESS_COUNT];
    int result = 0;
    for (int i = 0; i < PROCESS_COUNT; i++) {
        result |= tool_set_up(&tools[i]);
    }
    *state = tools;
    return result;
}

static int tear_down(void **state) {
    int result = 0;
    for (int i = PROCESS_COUNT; i-- > 0;) {
        result |= tool_tear_down(&((void **)*state)[i]);
    }
    return result;
}

#define COUNTER(fields, body)                                                                      \
    "local Counter = Component.define('counter', {\n"                                              \
    "    total = Field.i32(0, { replicated = true }), secret = 0, " fields " })\n"                 \
    "function Counter:FixedUpdate() self.total += 1 self.secret = 4242 " body " end\n"             \
    "function Counter:OnPlayerJoined(event) print(`player {event.player} came`) end\n"             \
    "function Counter:OnPlayerLeft(event) print(`player {event.player} went`) end\n"

static void write_project(void) {
    scratch_write("client/scripts/counter.luau", COUNTER("", ""));
    scratch_write("game/scripts/counter.luau", COUNTER("", ""));
    scratch_write("game/instar.json", "{\"server\": {\"timeout\": 4}}");
    scratch_write("game/scenes/main.scene.json",
                  "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"name\": "
                  "\"tally\", \"id\": \"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01\", "
                  "\"components\": {\"counter\": {}}}]}");
}

static const char *await_address(tool_process *server) {
    static char address[32];
    const char *rest = tool_await(server, &server->output, "listening on 127.0.0.1:");
    (void)snprintf(address, sizeof address, "127.0.0.1:%ld", strtol(rest, NULL, 10));
    return address;
}

static long saved_number(const char *path, const char *key) {
    text_buffer text = {.allocator = &(instar_allocator){0}};
    assert_true(platform_read_file(path, SIZE_MAX, &text, NULL));
    const char *objects = strstr(text.data, "\"components\"");
    assert_non_null(objects);
    assert_contains(objects, key);
    long number = strtol(strstr(objects, key) + strlen(key), NULL, 10);
    text_buffer_free(&text);
    return number;
}

static void clients_end_equal_after_a_death_and_a_reload(void **state) {
    tool_process **tools = *state;
    tool_process *server = tools[SERVER];
    write_project();
    TOOL_START(server, "serve", "game", "--port", "0", "--key-file", "key", "--save",
               "server.json");
    const char *address = await_address(server);
    struct stat key;
    assert_true(stat("key", &key) == 0 && (key.st_mode & 077) == 0);

    TOOL_START(tools[STAYER], "join", "client", "--connect", address, "--key-file", "key", "--save",
               "stayer.json");
    tool_await(server, &server->output, "player 1 came");
    TOOL_START(tools[VICTIM], "join", "client", "--connect", address, "--key-file", "key");
    tool_await(server, &server->output, "player 2 came");
    assert_int_equal(kill(tools[VICTIM]->id, SIGKILL), 0);
    tool_await(server, &server->output, "player 2 went");

    scratch_write("game/scripts/counter.luau",
                  COUNTER("bonus = Field.i32(0, { replicated = true })",
                          "if self.bonus == 0 then self.bonus = 77 print('bonus paid') end"));
    tool_await(server, &server->output, "bonus paid");
    TOOL_START(tools[LATECOMER], "join", "client", "--connect", address, "--key-file", "key",
               "--save", "latecomer.json");
    tool_await(server, &server->output, " came");
    tool_check_exit(server, tool_interrupt(server), 0);

    long total = saved_number("server.json", "\"total\":");
    assert_true(total > 60);
    assert_int_equal(saved_number("server.json", "\"secret\":"), 4242);
    for (int i = STAYER; i <= LATECOMER; i += LATECOMER - STAYER) {
        const char *path = i == STAYER ? "stayer.json" : "latecomer.json";
        tool_check_exit(tools[i], tool_finish(tools[i]), 0);
        assert_contains(tool_output(tools[i]), "the server has finished: 1 object,");
        assert_int_equal(saved_number(path, "\"total\":"), total);
        assert_int_equal(saved_number(path, "\"bonus\":"), 77);
        assert_int_equal(saved_number(path, "\"secret\":"), 0);
    }
}

static void server_ends_at_exactly_its_last_tick(void **state) {
    tool_process *server = ((tool_process **)*state)[SERVER];
    write_project();
    assert_tool_exits(server, 0, "serve", "game", "--port", "0", "--ticks", "17", "--save",
                      "end.json");
    assert_int_equal(saved_number("end.json", "\"total\":"), 17);
}

static void refusals_name_their_cause_and_save_nothing(void **state) {
    tool_process *server = ((tool_process **)*state)[SERVER];
    tool_process *client = ((tool_process **)*state)[STAYER];
    write_project();
    assert_tool_exits(server, 2, "serve", "game");
    assert_contains(tool_log(server), "usage: instar serve DIR --port N [");
    assert_tool_exits(server, 1, "serve", "game", "--port", "0", "--listen", "0.0.0.0");
    assert_contains(tool_log(server), "needs a join key");
    scratch_write("password", "hunter2\n");
    assert_tool_exits(server, 1, "serve", "game", "--port", "0", "--key-file", "password");
    assert_contains(tool_log(server), "a password will not do");
    assert_file_holds("password", "hunter2\n");
    assert_tool_exits(client, 2, "join", "client", "--connect", "localhost");
    assert_contains(tool_log(client), "a colon and a port");

    TOOL_START(server, "serve", "game", "--port", "0", "--key-file", "key");
    scratch_write("kept.json", "kept");
    assert_tool_exits(client, 1, "join", "client", "--connect", await_address(server), "--save",
                      "kept.json");
    assert_contains(tool_log(client), "the server needs a join key");
    assert_file_holds("kept.json", "kept");
    tool_check_exit(server, tool_interrupt(server), 0);

    scratch_write("game/instar.json", "{\"server\": {\"maxClient\": 4}}");
    assert_tool_exits(server, 1, "serve", "game", "--port", "0");
    assert_contains(tool_log(server), "1:13: \"maxClient\" is not a setting; did you mean");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(clients_end_equal_after_a_death_and_a_reload, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(server_ends_at_exactly_its_last_tick, set_up, tear_down),
        cmocka_unit_test_setup_teardown(refusals_name_their_cause_and_save_nothing, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
