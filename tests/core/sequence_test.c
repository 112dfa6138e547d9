#include "support/engine_fixture.h"

#include "base/array.h"
#include "base/hash.h"

#include <math.h>

static instar_sequence try_line(engine_fixture *fixture, double start, double end) {
    const instar_keypoint ends[] = {{.time = 0, .value = {start}}, {.time = 1, .value = {end}}};
    return instar_sequence_make(fixture->engine, INSTAR_NUMBER_SEQUENCE, ends, COUNT_OF(ends));
}

static instar_keypoint evaluate(engine_fixture *fixture, instar_sequence sequence, double time) {
    instar_keypoint result;
    assert_true(instar_sequence_evaluate(fixture->engine, sequence, time, &result));
    return result;
}

static void equal_curves_share_one_entry(void **state) {
    engine_fixture *fixture = *state;
    size_t before = instar_sequence_count(fixture->engine);
    instar_sequence line = try_line(fixture, 0, 2);
    const instar_keypoint untidy[] = {{-0.0, {-0.0, 7, NAN}, -0.0}, {1, {2, 0, 0, 9}, 0}};
    assert_same(instar_sequence_make(fixture->engine, INSTAR_NUMBER_SEQUENCE, untidy, 2), line);
    assert_int_not_equal(try_line(fixture, 0, 3).id, line.id);
    assert_int_equal(instar_sequence_count(fixture->engine), before + 2);
}

static void value_and_envelope_are_interpolated_and_clamped(void **state) {
    engine_fixture *fixture = *state;
    const instar_keypoint keypoints[] = {{0, {0}, 0}, {0.5, {8}, 2}, {1, {4}, 0}};
    instar_sequence hill =
        instar_sequence_make(fixture->engine, INSTAR_NUMBER_SEQUENCE, keypoints, 3);
    assert_true(evaluate(fixture, hill, 0.25).value[0] == 4);
    assert_true(evaluate(fixture, hill, 0.25).envelope == 1);
    assert_true(evaluate(fixture, hill, -1).value[0] == 0);
    assert_true(evaluate(fixture, hill, 2).value[0] == 4);
    assert_true(evaluate(fixture, hill, NAN).value[0] == 0);
}

static double scan(const instar_keypoint *keypoints, size_t count, double time) {
    size_t last = 0;
    while (last + 1 < count && keypoints[last + 1].time <= time) {
        last++;
    }
    const instar_keypoint *from = &keypoints[last];
    if (last + 1 == count) {
        return from->value[0];
    }
    double share = (time - from->time) / (from[1].time - from->time);
    return from->value[0] + (from[1].value[0] - from->value[0]) * share;
}

static void random_curves_with_steps_agree_with_a_plain_scan(void **state) {
    enum {
        CURVES = 300,
        MOST_KEYPOINTS = 20,
        GRID = 16
    };
    engine_fixture *fixture = *state;
    uint64_t draws = 1;
    for (size_t round = 0; round < CURVES; round++) {
        instar_keypoint keypoints[MOST_KEYPOINTS] = {0};
        size_t count = 2 + round % (MOST_KEYPOINTS - 1);
        for (size_t i = 1; i < count; i++) {
            double time = keypoints[i - 1].time + (double)(hash_mix(draws++) % 3) / GRID;
            keypoints[i].time = i + 1 == count ? 1 : fmin(time, 1);
            keypoints[i].value[0] = (double)(hash_mix(draws++) % 100);
        }
        instar_sequence line =
            instar_sequence_make(fixture->engine, INSTAR_NUMBER_SEQUENCE, keypoints, count);
        for (int step = 0; step <= 2 * GRID; step++) {
            double time = step / (2.0 * GRID);
            assert_true(evaluate(fixture, line, time).value[0] == scan(keypoints, count, time));
        }
    }
}

static void bad_arguments_are_refused_with_the_cause(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    const instar_keypoint ends[] = {{.time = 0, .envelope = 1}, {.time = 1}};
    instar_keypoint result;
    assert_refused(fixture, instar_sequence_make(engine, "NumberSequnce", ends, 2).id,
                   INSTAR_ERROR_ARGUMENT, "did you mean \"NumberSequence\"?");
    assert_refused(fixture, instar_sequence_make(engine, NULL, ends, 2).id, INSTAR_ERROR_ARGUMENT,
                   "`type` is NULL");
    assert_refused(fixture, instar_sequence_make(engine, INSTAR_NUMBER_SEQUENCE, NULL, 2).id,
                   INSTAR_ERROR_ARGUMENT, "`keypoints` is NULL");
    assert_refused(fixture, instar_sequence_make(engine, INSTAR_COLOR_SEQUENCE, ends, 2).id,
                   INSTAR_ERROR_VALUE, "keypoint 1: a ColorSequence has no envelope");
    assert_refused(fixture, try_line(fixture, 0, NAN).id, INSTAR_ERROR_VALUE, "keypoint 2");
    assert_refused(fixture, instar_sequence_evaluate(engine, (instar_sequence){999}, 0, &result),
                   INSTAR_ERROR_HANDLE, "not one of this engine's");
    assert_refused(fixture, instar_sequence_read(engine, (instar_sequence){0}).type,
                   INSTAR_ERROR_HANDLE, "it is none");
    assert_null(instar_sequence_read(NULL, (instar_sequence){1}).type);
    assert_false(instar_sequence_make(NULL, INSTAR_NUMBER_SEQUENCE, ends, 2).id);
}

static void zero_stands_for_the_types_default(void **state) {
    engine_fixture *fixture = *state;
    instar_sequence white =
        instar_sequence_or_default(fixture->engine, INSTAR_COLOR_SEQUENCE, (instar_sequence){0});
    assert_true(evaluate(fixture, white, 0.5).value[1] == 1);
    instar_sequence line = try_line(fixture, 1, 2);
    assert_same(instar_sequence_or_default(fixture->engine, INSTAR_NUMBER_SEQUENCE, line), line);
    assert_same(instar_sequence_or_default(fixture->engine, INSTAR_COLOR_SEQUENCE, line), white);
}

static void a_sequence_outlives_a_restore_and_is_not_state(void **state) {
    engine_fixture *fixture = *state;
    uint64_t before = instar_engine_checksum(fixture->engine);
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    instar_sequence line = try_line(fixture, 1, 3);
    assert_int_equal(instar_engine_checksum(fixture->engine), before);
    assert_true(instar_snapshot_restore(fixture->engine, snapshot));
    assert_true(evaluate(fixture, line, 0.5).value[0] == 2);
}

static void a_full_registry_refuses_new_curves_and_serves_old_ones(void **state) {
    engine_fixture *fixture = *state;
    for (int i = 0; instar_sequence_count(fixture->engine) < INSTAR_MAX_SEQUENCES; i++) {
        assert_true(try_line(fixture, 0, i).id);
    }
    assert_refused(fixture, try_line(fixture, 0, -1).id, INSTAR_ERROR_LIMIT,
                   "262144 different sequences, which is the limit");
    assert_true(try_line(fixture, 0, 7).id);
}

static void the_keypoints_of_all_curves_have_a_limit_too(void **state) {
    enum {
        FITTING = INSTAR_MAX_ENGINE_KEYPOINTS / INSTAR_MAX_KEYPOINTS - 1
    };
    engine_fixture *fixture = *state;
    instar_keypoint keypoints[INSTAR_MAX_KEYPOINTS] = {[INSTAR_MAX_KEYPOINTS - 1].time = 1};
    while (instar_sequence_make(fixture->engine, INSTAR_NUMBER_SEQUENCE, keypoints,
                                INSTAR_MAX_KEYPOINTS)
               .id) {
        keypoints[0].value[0]++;
    }
    assert_true(keypoints[0].value[0] == FITTING);
    assert_contains(fixture->log, "limit of 1048576 keypoints in all");
}

static void a_host_registers_a_value_type(void **state) {
    engine_fixture *fixture = *state;
    char name[] = "Path";
    instar_value_type desc = {.name = name, .kind = INSTAR_VEC3, .default_value = {0, 5, 0}};
    assert_true(instar_value_type_register(fixture->engine, &desc));
    name[0] = 'B';
    instar_sequence flat =
        instar_sequence_or_default(fixture->engine, "Path", (instar_sequence){0});
    instar_sequence_info info = instar_sequence_read(fixture->engine, flat);
    assert_ptr_equal(info.type, instar_value_type_find(fixture->engine, "Path"));
    assert_int_equal(info.keypoint_count, 2);
    assert_true(info.keypoints[1].value[1] == 5);
}

static void a_bad_value_type_is_refused(void **state) {
    static const struct {
        instar_value_type desc;
        instar_error code;
        const char *part;
    } cases[] = {
        {{.kind = INSTAR_F64}, INSTAR_ERROR_ARGUMENT, "its name is missing"},
        {{.name = "my.curve", .kind = INSTAR_F64}, INSTAR_ERROR_ARGUMENT, "letters, digits"},
        {{.name = "ColorSequence", .kind = INSTAR_F64}, INSTAR_ERROR_REFUSED, "already"},
        {{.name = "Turn", .kind = INSTAR_QUAT}, INSTAR_ERROR_ARGUMENT, "must be INSTAR_F64"},
        {{.name = "Far", .kind = INSTAR_F64, .default_value = {INFINITY}},
         INSTAR_ERROR_VALUE,
         "must be finite"},
    };
    engine_fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(fixture, instar_value_type_register(fixture->engine, &cases[i].desc),
                       cases[i].code, cases[i].part);
    }
}

static void without_memory_nothing_is_registered(void **state) {
    enum {
        TYPES = 20
    };
    engine_fixture *fixture = *state;
    size_t failures = 0;
    for (int i = 0; i < TYPES; i++) {
        const char name[] = {'T', (char)('a' + i), 0};
        const instar_value_type desc = {.name = name, .kind = INSTAR_F64};
        size_t before = instar_sequence_count(fixture->engine);
        for (size_t nth = 1; !instar_value_type_find(fixture->engine, name); nth++) {
            assert_int_equal(instar_sequence_count(fixture->engine), before);
            counting_allocator_fail_nth(&fixture->memory, nth);
            bool is_registered = instar_value_type_register(fixture->engine, &desc);
            assert_int_not_equal(is_registered, counting_allocator_recover(&fixture->memory));
            failures += !is_registered;
        }
    }
    assert_true(failures >= 2 * (size_t)TYPES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(equal_curves_share_one_entry),
        ENGINE_TEST(value_and_envelope_are_interpolated_and_clamped),
        ENGINE_TEST(random_curves_with_steps_agree_with_a_plain_scan),
        ENGINE_TEST(bad_arguments_are_refused_with_the_cause),
        ENGINE_TEST(zero_stands_for_the_types_default),
        ENGINE_TEST(a_sequence_outlives_a_restore_and_is_not_state),
        ENGINE_TEST(a_full_registry_refuses_new_curves_and_serves_old_ones),
        ENGINE_TEST(the_keypoints_of_all_curves_have_a_limit_too),
        ENGINE_TEST(a_host_registers_a_value_type),
        ENGINE_TEST(a_bad_value_type_is_refused),
        ENGINE_TEST(without_memory_nothing_is_registered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
