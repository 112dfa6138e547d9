#include "edit/arena_fixture.h"

#include "base/platform.h"

enum {
    LARGEST_FILE = 1 << 16,
};

static const char *play_no_sound(instar_engine *engine, const instar_value *arguments,
                                 instar_value *results, void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return NULL;
}

static void offer_sound(instar_engine *engine) {
    const instar_field_desc arguments[] = {
        {.name = "sound", .kind = INSTAR_STRING},
        {.name = "volume", .kind = INSTAR_F64, .default_value = instar_value_number(1)},
    };
    assert_true(instar_function_register(engine, &(instar_function_desc){
                                                     .name = "playSound",
                                                     .arguments = arguments,
                                                     .argument_count = COUNT_OF(arguments),
                                                     .flags = INSTAR_FUNCTION_LEAF,
                                                     .call = play_no_sound,
                                                 }));
}

engine_fixture *arena_create(instar_script_desc desc, instar_project_content content,
                             int wave_size) {
    engine_fixture *fixture = fixture_create((instar_engine_desc){.seed = 1});
    instar_engine *engine = fixture->engine;
    assert_true(instar_scene_destroy(engine, fixture->scene));
    offer_sound(engine);
    assert_true(instar_script_configure(engine, &desc));
    instar_project *project =
        instar_project_open(engine, &(instar_project_desc){.folder = SOURCE_ROOT "/examples/arena",
                                                           .content = content});
    assert_non_null(project);
    /* Prefabs that have been asked for outlast the project. */
    assert_true(instar_prefab_text(engine, "drone").data &&
                instar_prefab_text(engine, "darter").data &&
                instar_prefab_text(engine, "brute").data);
    instar_project_close(project);
    fixture->scene = instar_engine_active_scene(engine);
    instar_component waves =
        instar_engine_find_singleton(engine, instar_engine_component_type(engine, "arena.waves"));
    if (waves.id != 0) {
        fixture_set(fixture, waves, "firstSize", instar_value_integer(wave_size));
        fixture_set(fixture, waves, "growth", instar_value_integer(0));
    }
    assert_int_equal(fixture->logged[INSTAR_LOG_ERROR], 0);
    return fixture;
}

bool load_changing_script(instar_engine *engine, size_t version) {
    text_buffer source = {.allocator = &(instar_allocator){0}};
    assert_true(
        platform_read_file(SOURCE_ROOT "/bench/changing.luau", LARGEST_FILE, &source, NULL));
    char digits[sizeof "00000"];
    (void)snprintf(digits, sizeof digits, "%05zu", version % 100000);
    for (char *at = source.data; (at = strstr(at, "00000")) != NULL; at += sizeof digits - 1) {
        memcpy(at, digits, sizeof digits - 1);
    }
    bool is_loaded = instar_script_load(engine, "changing.luau", source.data, source.length);
    text_buffer_free(&source);
    return is_loaded;
}
