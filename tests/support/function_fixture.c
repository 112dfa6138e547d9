#include "support/function_fixture.h"

#include <stdio.h>

static const char *scale(instar_engine *engine, const instar_value *arguments,
                         instar_value *results, void *user) {
    (void)engine, (void)user;
    results[0].as.number = arguments[0].as.number * arguments[1].as.number;
    return NULL;
}

static const char *sound(instar_engine *engine, const instar_value *arguments,
                         instar_value *results, void *fixture) {
    (void)engine, (void)arguments, (void)results;
    ((engine_fixture *)fixture)->logged[INSTAR_LOG_WARNING]++;
    return NULL;
}

static const char *always_fail(instar_engine *engine, const instar_value *arguments,
                               instar_value *results, void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return "no device";
}

static const char *spawn(instar_engine *engine, const instar_value *arguments,
                         instar_value *results, void *user) {
    (void)user;
    instar_type type = instar_engine_component_type(engine, arguments[0].as.text.data);
    results[0].as.object =
        instar_object_spawn(engine, instar_engine_active_scene(engine), "made", &type, 1);
    return results[0].as.object.id != 0 ? NULL : instar_last_error(engine);
}

static const char *echo(instar_engine *engine, const instar_value *arguments, instar_value *results,
                        void *user) {
    (void)engine, (void)user;
    results[0] = arguments[0];
    return NULL;
}

static void register_both(engine_fixture *fixture, instar_function_desc desc) {
    const char *member = desc.name;
    char name[INSTAR_MAX_NAME_BYTES];
    desc.name = name;
    desc.user = fixture;
    (void)snprintf(name, sizeof name, "Plain.%s", member);
    assert_true(instar_function_register(fixture->engine, &desc));
    (void)snprintf(name, sizeof name, "Leaf.%s", member);
    desc.flags |= INSTAR_FUNCTION_LEAF;
    assert_true(instar_function_register(fixture->engine, &desc));
}

#define REGISTER_BOTH(fixture, ...) register_both((fixture), (instar_function_desc){__VA_ARGS__})

static void register_echo(engine_fixture *fixture, instar_kind kind) {
    static const instar_enum_member moods[] = {{.name = "calm"}, {.name = "angry"}};
    instar_field_desc field = {
        .name = "value",
        .kind = kind,
        .members = moods,
        .member_count = kind == INSTAR_ENUM ? 2 : 0,
        .value_type = kind == INSTAR_VALUE ? INSTAR_COLOR_SEQUENCE : NULL,
        .default_value = kind == INSTAR_STRING ? instar_value_string("unsaid") : (instar_value){0},
    };
    REGISTER_BOTH(fixture, .name = instar_kind_name(kind), .call = echo, .arguments = &field,
                  .argument_count = 1, .results = &field, .result_count = 1);
}

void fixture_register_functions(engine_fixture *fixture) {
    instar_value one = instar_value_number(1);
    REGISTER_BOTH(fixture, .name = "scale", .description = "Multiplies.", .call = scale,
                  ARGUMENTS({"value", .kind = INSTAR_F64},
                            {"factor", .kind = INSTAR_F64, .default_value = instar_value_number(2),
                             .min = one, .max = instar_value_number(10)}),
                  RESULTS({"product", .kind = INSTAR_F64, .max = instar_value_number(1000)}));
    REGISTER_BOTH(fixture, .name = "sound", .call = sound, .flags = INSTAR_FUNCTION_SIDE_EFFECT,
                  ARGUMENTS({"volume", .kind = INSTAR_F32, .default_value = one, .max = one}));
    REGISTER_BOTH(fixture, .name = "fail", .call = always_fail);
    REGISTER_BOTH(fixture, .name = "spawn", .call = spawn,
                  ARGUMENTS({"typeName", .kind = INSTAR_STRING}),
                  RESULTS({"object", .kind = INSTAR_OBJECT}));
    REGISTER_BOTH(fixture, .name = "toI8", .call = echo, ARGUMENTS({"number", .kind = INSTAR_F64}),
                  RESULTS({"small", .kind = INSTAR_I8}));
    REGISTER_BOTH(fixture, .name = "toF32", .call = echo, ARGUMENTS({"number", .kind = INSTAR_F64}),
                  RESULTS({"single", .kind = INSTAR_F32}));
    for (instar_kind kind = INSTAR_BOOL; instar_kind_name(kind); kind++) {
        register_echo(fixture, kind);
    }
}
