/* A session that was recorded under version 1 of the protocol still means the same. */
#include "support/testing.h"

#include "../../fuzz/net_feed.h"

#include <stdio.h>

static instar_value field_of(instar_engine *engine, const char *name, const char *type,
                             const char *field) {
    instar_value value;
    instar_component component = instar_object_component(
        engine, instar_object_find(engine, name), instar_engine_component_type(engine, type));
    assert_true(instar_component_get(engine, component, field, &value));
    return value;
}

static void a_client_reads_a_recorded_session(void **state) {
    (void)state;
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(SOURCE_ROOT "/fuzz/seeds/net_client/version_1_packets", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    instar_engine *engine = create_game();
    feed source;
    instar_client *client = instar_client_create(
        engine, &(instar_client_desc){.transport = feed_open(&source, bytes, size)});
    for (int frame = 0; frame < MOST_FRAMES; frame++) {
        assert_true(instar_engine_step(engine) && instar_client_update(client, 1.0 / 60));
    }
    assert_string_equal(instar_client_failure(client), "");
    assert_int_equal(instar_client_get_state(client), INSTAR_CLIENT_FINISHED);
    assert_int_equal(instar_object_count(engine), 62);
    instar_vec3 position = field_of(engine, "thing", INSTAR_TRANSFORM, "position").as.vec3;
    assert_true(position.x == 3.75F && position.y == -15);
    assert_string_equal(field_of(engine, "thing", "all", "string").as.text.data, "hello");
    assert_int_equal(field_of(engine, "thing", "more", "b").kind, INSTAR_I32);
    assert_int_equal(field_of(engine, "ship", "all", "u8").as.integer, 15);
    assert_int_equal(field_of(engine, "ship", "all", "string").as.text.length, 999);
    instar_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_client_reads_a_recorded_session)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
