/* Two threads, each with engines of its own, use every part of the library at once.
 * `make test-threads` runs this under ThreadSanitizer. */
#include "base/platform.h"
#include "edit/arena_fixture.h"
#include "files/busy_game.h"
#include "script/script_fixture.h"
#include "support/scratch_folder.h"

#include <pthread.h>

enum {
    THREADS = 2,
    WAVE_SIZE = 80,
    TICKS = 30,
    MOST_FRAMES_TO_JOIN = 5000,
};

#define FRAME_SECONDS (1.0 / 60)

typedef struct worker {
    pthread_t thread;
    char path[sizeof "0.save"];
    engine_fixture *fixture;
    uint64_t checksum;
} worker;

static void reload_and_rewind(engine_fixture *fixture) {
    instar_engine *engine = fixture->engine;
    assert_true(load_changing_script(engine, 1) && instar_history_start(engine, NULL));
    fixture_spawn(fixture, "changing", fixture_type(fixture, "soak.changing"));
    fixture_step(fixture, TICKS);
    assert_true(load_changing_script(engine, 2));
    assert_true(instar_history_seek(engine, TICKS / 2) && instar_history_replay(engine, TICKS));
}

static void write_and_read_files(engine_fixture *fixture, const char *path) {
    instar_engine *engine = fixture->engine;
    assert_true(instar_scene_save_file(engine, fixture->scene, path) &&
                instar_scene_load_file(engine, fixture->scene, path));
    assert_true(instar_recording_start(engine, &(instar_recording_desc){.path = path}));
    fixture_step(fixture, TICKS);
    assert_true(instar_recording_stop(engine));
    assert_true(instar_game_save_file(engine, path) && instar_game_load_file(engine, path));
    fixture_step(fixture, TICKS);
}

static void *play_alone(void *user) {
    worker *own = user;
    own->fixture = arena_create((instar_script_desc){0}, INSTAR_PROJECT_EVERYTHING, WAVE_SIZE);
    reload_and_rewind(own->fixture);
    write_and_read_files(own->fixture, own->path);
    own->checksum = instar_engine_checksum(own->fixture->engine);
    return NULL;
}

static void serve_over_udp(instar_engine *engine, instar_engine *visitor) {
    instar_join_key key;
    instar_udp_desc address = {.key = &key};
    assert_true(instar_join_key_generate(engine, &key));
    instar_server *server = instar_server_create(
        engine,
        &(instar_server_desc){.transport = instar_udp_listen(engine, &address, &address.port)});
    instar_client *client = instar_client_create(
        visitor, &(instar_client_desc){.transport = instar_udp_connect(visitor, &address)});
    for (int frame = 0, joined = 0; joined < TICKS; frame++) {
        assert_true(frame < MOST_FRAMES_TO_JOIN);
        assert_true(instar_engine_step(engine) && instar_server_update(server, FRAME_SECONDS));
        assert_true(instar_engine_step(visitor) && instar_client_update(client, FRAME_SECONDS));
        joined += instar_object_count(visitor) > 0;
        platform_sleep(0.001);
    }
    instar_client_destroy(client);
    instar_server_destroy(server);
}

static void inspect(instar_engine *engine) {
#if INSTAR_WITH_INSPECTOR
    instar_inspector *inspector = instar_inspector_start(engine, NULL);
    assert_true(
        instar_tools_call(instar_inspector_tools(inspector), "viewport_capture", NULL, NULL));
    assert_true(instar_inspector_poll(inspector));
    instar_inspector_stop(inspector);
#else
    (void)engine;
#endif
}

static void *play_with_others(void *user) {
    worker *own = user;
    engine_fixture *visitor = arena_create((instar_script_desc){0}, INSTAR_PROJECT_SCRIPTS, 0);
    assert_true(load_changing_script(visitor->engine, 2) &&
                instar_history_stop(own->fixture->engine));
    serve_over_udp(own->fixture->engine, visitor->engine);
    inspect(own->fixture->engine);
    fixture_destroy(visitor);
    fixture_destroy(own->fixture);
    return NULL;
}

static void run_side_by_side(worker *workers, void *(*work)(void *)) {
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    }
}

/* The second round has new threads, so each engine also changes hands. */
static void engines_on_two_threads_leave_each_other_alone(void **state) {
    (void)state;
    worker workers[THREADS] = {{.path = "0.save"}, {.path = "1.save"}};
    run_side_by_side(workers, play_alone);
    assert_int_equal(workers[0].checksum, workers[1].checksum);
    run_side_by_side(workers, play_with_others);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_folder_test(engines_on_two_threads_leave_each_other_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
