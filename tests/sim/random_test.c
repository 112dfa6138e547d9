#include "support/engine_fixture.h"

static void same_seed_gives_the_same_draws(void **state) {
    instar_engine *engine = ((engine_fixture *)*state)->engine;
    uint64_t draws[3];
    for (size_t i = 0; i < 3; i++) {
        instar_random_seed(engine, i % 2);
        draws[i] = instar_random_bits(engine);
    }
    assert_true(draws[0] == draws[2] && draws[0] != draws[1]);
}

static void draws_cover_their_range_evenly(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    size_t counts[3] = {0};
    size_t low_units = 0;
    size_t negatives = 0;
    for (int i = 0; i < 6000; i++) {
        int64_t place = instar_random_between(engine, -1, 1) + 1;
        assert_in_range(place, 0, 2);
        counts[place]++;
        double unit = instar_random_unit(engine);
        assert_true(unit >= 0 && unit < 1);
        low_units += unit < 0.5;
        negatives += instar_random_between(engine, INT64_MIN, INT64_MAX) < 0;
    }
    for (size_t i = 0; i < 3; i++) {
        assert_in_range(counts[i], 1800, 2200);
    }
    assert_in_range(low_units, 2800, 3200);
    assert_in_range(negatives, 2800, 3200);
    assert_refused(fixture, instar_random_between(engine, 0, -1), INSTAR_ERROR_ARGUMENT,
                   "`low` is above `high`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(same_seed_gives_the_same_draws),
        ENGINE_TEST(draws_cover_their_range_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
