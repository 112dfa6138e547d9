#include "script/script_fixture.h"
#include "support/function_fixture.h"

#define BOOM_ID "0b000000-0000-4000-8000-000000000000"

typedef struct library {
    instar_engine *engine;
    int times_played;
} library;

static void *resolve(void *user, instar_uuid id) {
    library *sounds = user;
    assert_false(instar_uuid_is_none(id));
    assert_false(instar_engine_step(sounds->engine));
    return id.bytes[0] == 0x0b ? &sounds->times_played : NULL;
}

static const char *name_of(void *user, instar_uuid id) {
    return resolve(user, id) ? "boom.wav" : NULL;
}

static const char *play(instar_engine *engine, const instar_value *arguments, instar_value *results,
                        void *user) {
    (void)results, (void)user;
    int *times_played = instar_asset_resolve(engine, arguments[0].as.uuid);
    if (!times_played) {
        return "no such sound";
    }
    ++*times_played;
    return NULL;
}

static void the_host_resolves_and_names_ids(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    library sounds = {.engine = engine};
    instar_uuid boom = {{0x0b}};
    assert_null(instar_asset_resolve(engine, boom));
    assert_null(instar_asset_name(engine, boom));
    assert_true(instar_asset_set_resolver(
        engine, (instar_asset_resolver){.resolve = resolve, .name = name_of, .user = &sounds}));
    assert_ptr_equal(instar_asset_resolve(engine, boom), &sounds.times_played);
    assert_string_equal(instar_asset_name(engine, boom), "boom.wav");
    assert_null(instar_asset_name(engine, (instar_uuid){{1}}));
    assert_null(instar_asset_name(engine, (instar_uuid){{0}}));
    assert_null(instar_asset_resolve(engine, (instar_uuid){{0}}));
}

static void a_script_passes_a_fields_asset_to_the_host(void **state) {
    engine_fixture *fixture = *state;
    library sounds = {.engine = fixture->engine};
    assert_true(instar_asset_set_resolver(
        fixture->engine, (instar_asset_resolver){.resolve = resolve, .user = &sounds}));
    REGISTER(fixture, .name = "play", .call = play, .flags = INSTAR_FUNCTION_LEAF,
             ARGUMENTS({"sound", .kind = INSTAR_UUID}));
    fixture_exec(fixture,
                 "local Gun = Component.define('gun', { shot = Field.uuid('" BOOM_ID "') })\n"
                 "local gun = GameObject.spawn('gun'):add(Gun)\n"
                 "for _ = 1, 200 do play(gun.shot) end\n"
                 "gun.shot = nil\n"
                 "expectError(function() play(gun.shot) end, 'play: no such sound')");
    assert_int_equal(sounds.times_played, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(the_host_resolves_and_names_ids),
        SCRIPT_TEST(a_script_passes_a_fields_asset_to_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
