#include "support/engine_fixture.h"

#include "base/array.h"
#include "builtin/particles.h"

#include <math.h>

static const float tolerance = 1e-4F;

static instar_type type_named(engine_fixture *fixture, const char *name) {
    return instar_engine_component_type(fixture->engine, name);
}

static instar_component spawn_emitter(engine_fixture *fixture) {
    return fixture_spawn(fixture, "sparks", type_named(fixture, INSTAR_PARTICLE_EMITTER));
}

static instar_particle_emitter *settings(engine_fixture *fixture, instar_component emitter) {
    return instar_component_data(fixture->engine, emitter);
}

/* An emitter that fires `count` particles at the next tick, and nothing else. */
static instar_component spawn_burst(engine_fixture *fixture, uint32_t count) {
    instar_component emitter = spawn_emitter(fixture);
    settings(fixture, emitter)->enabled = false;
    settings(fixture, emitter)->bursts = 1;
    settings(fixture, emitter)->burstSize = count;
    return emitter;
}

static instar_particles after_ticks(engine_fixture *fixture, int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_true(instar_engine_step(fixture->engine));
    }
    instar_particles particles;
    assert_true(instar_particles_read(fixture->engine, &particles));
    assert_int_equal(particles.count, instar_particle_count(fixture->engine));
    return particles;
}

static void set_curve(engine_fixture *fixture, instar_component emitter, const char *field,
                      instar_keypoint start, instar_keypoint end) {
    const instar_keypoint ends[] = {start, end};
    const char *type = strcmp(field, "color") == 0 ? INSTAR_COLOR_SEQUENCE : INSTAR_NUMBER_SEQUENCE;
    fixture_set(fixture, emitter, field,
                instar_value_sequence(instar_sequence_make(fixture->engine, type, ends, 2)));
}

static void assert_at(instar_vec3 position, float x, float y, float z) {
    assert_float_equal(position.x, x, tolerance);
    assert_float_equal(position.y, y, tolerance);
    assert_float_equal(position.z, z, tolerance);
}

static void rate_times_lifetime_particles_are_alive(void **state) {
    engine_fixture *fixture = *state;
    instar_component emitter = spawn_emitter(fixture);
    assert_int_equal(after_ticks(fixture, 5).count, 0);
    assert_int_equal(after_ticks(fixture, 1).count, 1);
    assert_int_equal(after_ticks(fixture, 600).count, 10);
    settings(fixture, emitter)->rate = 600;
    settings(fixture, emitter)->lifetime = 0.5;
    assert_int_equal(after_ticks(fixture, 60).count, 300);
    settings(fixture, emitter)->enabled = false;
    assert_int_equal(after_ticks(fixture, 29).count, 10);
    assert_int_equal(after_ticks(fixture, 1).count, 0);
}

static void bursts_fire_at_their_interval_and_are_counted_down(void **state) {
    engine_fixture *fixture = *state;
    instar_component emitter = spawn_burst(fixture, 7);
    settings(fixture, emitter)->bursts = 3;
    assert_int_equal(after_ticks(fixture, 1).count, 21);
    assert_int_equal(settings(fixture, emitter)->bursts, 0);
    settings(fixture, emitter)->bursts = 2;
    settings(fixture, emitter)->burstInterval = 0.1;
    assert_int_equal(after_ticks(fixture, 6).count, 28);
    assert_int_equal(settings(fixture, emitter)->bursts, 1);
    assert_int_equal(after_ticks(fixture, 1).count, 35);
    assert_int_equal(after_ticks(fixture, 20).count, 35);
}

static void particles_start_from_the_world_transform_and_then_go_their_own_way(void **state) {
    engine_fixture *fixture = *state;
    instar_component parent = fixture_spawn(fixture, "ship", type_named(fixture, INSTAR_TRANSFORM));
    instar_component emitter = spawn_burst(fixture, 1);
    instar_object_set_parent(fixture->engine, instar_component_object(fixture->engine, emitter),
                             instar_component_object(fixture->engine, parent));
    fixture_set(fixture, parent, "position", instar_value_vec3(10, 20, 30));
    fixture_set(fixture, parent, "rotation", instar_value_quat(0, 0, 1, 1));
    settings(fixture, emitter)->speed = 4;
    assert_at(after_ticks(fixture, 1).positions[0], 10, 20, 30);
    fixture_set(fixture, parent, "position", instar_value_vec3(0, 0, 0));
    settings(fixture, emitter)->bursts = 1;
    instar_particles particles = after_ticks(fixture, 30);
    assert_at(particles.positions[0], 8, 20, 30);
    assert_at(particles.positions[1], -4 * 29 / 60.0F, 0, 0);
}

static void an_emitter_without_a_parent_follows_its_own_transform(void **state) {
    engine_fixture *fixture = *state;
    instar_object object = instar_component_object(fixture->engine, spawn_burst(fixture, 1));
    instar_type type = type_named(fixture, INSTAR_TRANSFORM);
    instar_transform *transform = instar_component_data(
        fixture->engine, instar_object_component(fixture->engine, object, type));
    *transform = (instar_transform){{1, 2, 3}, {3, 0, 0, 3}, {5, 5, 5}};
    assert_at(after_ticks(fixture, 31).positions[0], 1, 2, 3.5F);
}

static void acceleration_pulls_on_particles(void **state) {
    engine_fixture *fixture = *state;
    instar_component emitter = spawn_burst(fixture, 1);
    settings(fixture, emitter)->acceleration = (instar_vec3){0, 0, -36};
    assert_at(after_ticks(fixture, 4).positions[0], 0, 0.05F, -0.06F);
}

static void spread_fills_a_cone_or_a_flat_fan(void **state) {
    enum {
        COUNT = 2000
    };
    engine_fixture *fixture = *state;
    for (int is_flat = 0; is_flat < 2; is_flat++) {
        instar_particle_emitter *emitter = settings(fixture, spawn_burst(fixture, COUNT));
        emitter->spread = 120;
        emitter->speed = 60;
        emitter->flat = is_flat;
    }
    instar_particles particles = after_ticks(fixture, 2);
    assert_int_equal(particles.batch_count, 2);
    for (size_t is_flat = 0; is_flat < 2; is_flat++) {
        float lowest = 1;
        float deepest = 0;
        float lean = 0;
        for (size_t i = 0; i < COUNT; i++) {
            instar_vec3 at = particles.positions[particles.batches[is_flat].first + i];
            assert_float_equal(at.x * at.x + at.y * at.y + at.z * at.z, 1, tolerance);
            lowest = fminf(lowest, at.y);
            deepest = fmaxf(deepest, fabsf(at.z));
            lean += at.x / COUNT;
        }
        assert_true(lowest > 0.5F - tolerance && lowest < 0.51F);
        assert_true(is_flat ? deepest == 0 : deepest > 0.8F);
        assert_true(fabsf(lean) < 0.05F);
    }
}

static void the_sequences_run_over_each_particles_life(void **state) {
    engine_fixture *fixture = *state;
    instar_component emitter = spawn_burst(fixture, 1);
    instar_particles particles = after_ticks(fixture, 1);
    assert_memory_equal(particles.colors, (&(instar_color){1, 1, 1, 1}), sizeof(instar_color));
    assert_memory_equal(particles.sizes, (&(instar_vec2){1, 1}), sizeof(instar_vec2));
    set_curve(fixture, emitter, "color", (instar_keypoint){0, {1, 0, 0, 1}, 0},
              (instar_keypoint){1, {0, 0, 1, 1}, 0});
    set_curve(fixture, emitter, "size", (instar_keypoint){0, {2}, 0}, (instar_keypoint){1, {6}, 0});
    set_curve(fixture, emitter, "transparency", (instar_keypoint){0}, (instar_keypoint){1, {1}, 0});
    set_curve(fixture, emitter, "squash", (instar_keypoint){0, {-1}, 0},
              (instar_keypoint){1, {3}, 0});
    after_ticks(fixture, 29);
    settings(fixture, emitter)->bursts = 1;
    particles = after_ticks(fixture, 1);
    const instar_color colors[] = {{0.5F, 0, 0.5F, 0.5F}, {1, 0, 0, 1}};
    const instar_vec2 sizes[] = {{2, 8}, {4, 1}};
    assert_memory_equal(particles.colors, colors, sizeof colors);
    assert_memory_equal(particles.sizes, sizes, sizeof sizes);
    assert_same(particles.batches[0].emitter, emitter);
}

static void what_is_drawn_agrees_with_evaluating_the_sequences(void **state) {
    engine_fixture *fixture = *state;
    const instar_keypoint sizes[] = {{0, {1}, 0}, {0.3, {4}, 0}, {0.3, {9}, 0}, {1, {2}, 0}};
    const instar_keypoint colors[] = {{0, {0}, 0}, {0.55, {1}, 0}, {1, {0.2}, 0}};
    instar_particle_emitter *emitter = settings(fixture, spawn_emitter(fixture));
    emitter->rate = 60;
    emitter->size = instar_sequence_make(fixture->engine, INSTAR_NUMBER_SEQUENCE, sizes, 4);
    emitter->color = instar_sequence_make(fixture->engine, INSTAR_COLOR_SEQUENCE, colors, 3);
    instar_particles particles = after_ticks(fixture, 90);
    assert_int_equal(particles.count, 60);
    for (size_t i = 0; i < particles.count; i++) {
        instar_keypoint size;
        instar_keypoint color;
        instar_sequence_evaluate(fixture->engine, emitter->size, (double)(59 - i) / 60, &size);
        instar_sequence_evaluate(fixture->engine, emitter->color, (double)(59 - i) / 60, &color);
        assert_float_equal(particles.sizes[i].x, size.value[0], tolerance);
        assert_float_equal(particles.colors[i].r, color.value[0], tolerance);
    }
}

static void an_envelope_varies_particles_and_each_keeps_its_place_in_it(void **state) {
    enum {
        COUNT = 500
    };
    engine_fixture *fixture = *state;
    set_curve(fixture, spawn_burst(fixture, COUNT), "size", (instar_keypoint){0, {5}, 2},
              (instar_keypoint){1, {5}, 2});
    instar_vec2 sizes[COUNT];
    memcpy(sizes, after_ticks(fixture, 1).sizes, sizeof sizes);
    float least = 5;
    float most = 5;
    for (size_t i = 0; i < COUNT; i++) {
        least = fminf(least, sizes[i].x);
        most = fmaxf(most, sizes[i].x);
    }
    assert_true(least >= 3 && least < 3.1F && most <= 7 && most > 6.9F);
    assert_memory_equal(after_ticks(fixture, 10).sizes, sizes, sizeof sizes);
}

static void particles_go_with_their_emitter_and_a_successor_starts_empty(void **state) {
    engine_fixture *fixture = *state;
    instar_component doomed = spawn_burst(fixture, 3);
    instar_component kept = spawn_burst(fixture, 5);
    assert_int_equal(after_ticks(fixture, 1).count, 8);
    assert_true(instar_component_remove(fixture->engine, doomed));
    spawn_burst(fixture, 1);
    assert_int_equal(after_ticks(fixture, 0).count, 5);
    assert_same(after_ticks(fixture, 0).batches[0].emitter, kept);
    assert_int_equal(after_ticks(fixture, 1).count, 6);
}

static void an_inactive_emitter_shows_nothing_and_starts_afresh(void **state) {
    engine_fixture *fixture = *state;
    instar_component emitter = spawn_burst(fixture, 3);
    instar_object object = instar_component_object(fixture->engine, emitter);
    after_ticks(fixture, 1);
    instar_object_set_active(fixture->engine, object, false);
    settings(fixture, emitter)->bursts = 1;
    assert_int_equal(after_ticks(fixture, 0).count, 0);
    assert_int_equal(after_ticks(fixture, 1).count, 0);
    instar_object_set_active(fixture->engine, object, true);
    assert_int_equal(after_ticks(fixture, 1).count, 3);
}

static void past_the_limit_nothing_is_emitted_and_the_log_says_so_once(void **state) {
    engine_fixture *fixture = *state;
    spawn_burst(fixture, INSTAR_MAX_PARTICLES - 5);
    settings(fixture, spawn_emitter(fixture))->rate = 600;
    assert_int_equal(after_ticks(fixture, 3).count, INSTAR_MAX_PARTICLES);
    assert_contains(fixture->log, "\"sparks\" ParticleEmitter: 1048576 particles are alive");
    assert_int_equal(fixture->logged[INSTAR_LOG_WARNING], 1);
}

static void junk_written_through_the_data_pointer_does_no_harm(void **state) {
    engine_fixture *fixture = *state;
    const double junk[] = {NAN, -1, -INFINITY, 0};
    for (size_t i = 0; i < COUNT_OF(junk); i++) {
        instar_particle_emitter *emitter = settings(fixture, spawn_burst(fixture, 1));
        emitter->enabled = true;
        emitter->rate = emitter->lifetime = emitter->burstInterval = junk[i];
    }
    instar_particle_emitter *odd = settings(fixture, spawn_burst(fixture, 1));
    odd->spread = NAN;
    odd->color = odd->size;
    odd->squash = (instar_sequence){12345};
    instar_particles particles = after_ticks(fixture, 2);
    assert_int_equal(particles.count, 1);
    assert_at(particles.positions[0], 0, 1 / 60.0F, 0);
    assert_true(particles.colors[0].g == 1 && particles.sizes[0].x == 1);
}

static instar_component spawn_fountain(engine_fixture *fixture) {
    instar_component emitter = spawn_emitter(fixture);
    settings(fixture, emitter)->rate = 100;
    settings(fixture, emitter)->spread = 90;
    return emitter;
}

static float first_x_with_seed(uint64_t seed) {
    engine_fixture *fixture = fixture_create((instar_engine_desc){.seed = seed});
    spawn_fountain(fixture);
    float x = after_ticks(fixture, 9).positions[0].x;
    fixture_destroy(fixture);
    return x;
}

static void the_seed_decides_the_particles(void **state) {
    (void)state;
    float first = first_x_with_seed(1);
    assert_true(first_x_with_seed(1) == first);
    assert_true(first_x_with_seed(2) != first);
}

static void emitters_differ_and_leave_the_engines_generator_alone(void **state) {
    engine_fixture *fixture = *state;
    uint64_t expected = instar_random_bits(fixture->engine);
    instar_random_seed(fixture->engine, 0);
    spawn_fountain(fixture);
    spawn_fountain(fixture);
    instar_particles particles = after_ticks(fixture, 9);
    assert_true(particles.positions[0].x != particles.positions[particles.batches[1].first].x);
    assert_int_equal(instar_random_bits(fixture->engine), expected);
}

static void a_restore_brings_the_particles_back_and_they_replay_exactly(void **state) {
    enum {
        COUNT = 50
    };
    engine_fixture *fixture = *state;
    instar_snapshot *empty = instar_snapshot_take(fixture->engine);
    instar_component emitter = spawn_fountain(fixture);
    after_ticks(fixture, 10);
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    instar_vec3 positions[COUNT];
    memcpy(positions, after_ticks(fixture, 20).positions, sizeof positions);
    uint64_t checksum = instar_engine_checksum(fixture->engine);
    instar_component_remove(fixture->engine, emitter);
    spawn_burst(fixture, 9);
    after_ticks(fixture, 3);
    assert_true(instar_snapshot_restore(fixture->engine, snapshot));
    assert_memory_equal(after_ticks(fixture, 20).positions, positions, sizeof positions);
    assert_int_equal(instar_engine_checksum(fixture->engine), checksum);
    assert_true(instar_snapshot_restore(fixture->engine, empty));
    assert_same(spawn_fountain(fixture), emitter);
    assert_int_equal(after_ticks(fixture, 0).count, 0);
}

static void the_checksum_sees_particles_that_no_field_shows(void **state) {
    engine_fixture *fixture = *state;
    instar_component emitter = spawn_fountain(fixture);
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    uint64_t checksums[2];
    for (size_t run = 0; run < 2; run++) {
        assert_true(instar_snapshot_restore(fixture->engine, snapshot));
        settings(fixture, emitter)->speed = (double)run;
        after_ticks(fixture, 1);
        settings(fixture, emitter)->speed = 1;
        checksums[run] = instar_engine_checksum(fixture->engine);
    }
    assert_int_not_equal(checksums[0], checksums[1]);
}

static void a_saved_state_that_is_cut_short_is_refused(void **state) {
    engine_fixture *fixture = *state;
    spawn_burst(fixture, 2);
    after_ticks(fixture, 1);
    void *system = fixture->engine->modules[MODULE_PARTICLES].state;
    char bytes[256];
    size_t size = particles_save(fixture->engine, bytes, sizeof bytes, system);
    assert_int_equal(particles_prepare_restore(fixture->engine, bytes, size, system), INSTAR_OK);
    while (--size > 0) {
        assert_int_equal(particles_prepare_restore(fixture->engine, bytes, size, system),
                         INSTAR_ERROR_VALUE);
    }
}

static void without_memory_a_snapshot_or_a_restore_changes_nothing(void **state) {
    engine_fixture *fixture = *state;
    instar_component emitter = spawn_fountain(fixture);
    spawn_fountain(fixture);
    after_ticks(fixture, 30);
    uint64_t saved = instar_engine_checksum(fixture->engine);
    instar_snapshot *snapshot = NULL;
    for (size_t nth = 1; !snapshot; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        snapshot = instar_snapshot_take(fixture->engine);
        assert_int_equal(snapshot == NULL, counting_allocator_recover(&fixture->memory));
    }
    instar_component_remove(fixture->engine, emitter);
    size_t count = after_ticks(fixture, 1).count;
    uint64_t later = instar_engine_checksum(fixture->engine);
    bool is_restored = false;
    for (size_t nth = 1; !is_restored; nth++) {
        assert_int_equal(instar_engine_checksum(fixture->engine), later);
        assert_int_equal(instar_particle_count(fixture->engine), count);
        counting_allocator_fail_nth(&fixture->memory, nth);
        is_restored = instar_snapshot_restore(fixture->engine, snapshot);
        counting_allocator_recover(&fixture->memory);
    }
    assert_int_equal(instar_engine_checksum(fixture->engine), saved);
}

static void without_memory_a_burst_waits_and_reading_fails_cleanly(void **state) {
    engine_fixture *fixture = *state;
    instar_component emitter = spawn_burst(fixture, 100);
    for (size_t nth = 1; nth <= 2; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        instar_engine_step(fixture->engine);
        assert_true(counting_allocator_recover(&fixture->memory));
        assert_int_equal(fixture->logged[INSTAR_LOG_ERROR], nth);
        assert_int_equal(settings(fixture, emitter)->bursts, 1);
    }
    instar_engine_step(fixture->engine);
    instar_particles particles;
    counting_allocator_fail_nth(&fixture->memory, 2);
    assert_refused(fixture, instar_particles_read(fixture->engine, &particles),
                   INSTAR_ERROR_OUT_OF_MEMORY, "cannot read the particles");
    assert_int_equal(particles.count, 0);
    counting_allocator_recover(&fixture->memory);
    assert_int_equal(after_ticks(fixture, 0).count, 100);
}

static void neither_no_emitter_nor_a_steady_one_allocates(void **state) {
    engine_fixture *fixture = *state;
    for (int round = 0; round < 2; round++) {
        size_t requests = fixture->memory.requests;
        after_ticks(fixture, 100);
        assert_int_equal(fixture->memory.requests, requests);
        spawn_fountain(fixture);
        after_ticks(fixture, 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(rate_times_lifetime_particles_are_alive),
        ENGINE_TEST(bursts_fire_at_their_interval_and_are_counted_down),
        ENGINE_TEST(particles_start_from_the_world_transform_and_then_go_their_own_way),
        ENGINE_TEST(an_emitter_without_a_parent_follows_its_own_transform),
        ENGINE_TEST(acceleration_pulls_on_particles),
        ENGINE_TEST(spread_fills_a_cone_or_a_flat_fan),
        ENGINE_TEST(the_sequences_run_over_each_particles_life),
        ENGINE_TEST(what_is_drawn_agrees_with_evaluating_the_sequences),
        ENGINE_TEST(an_envelope_varies_particles_and_each_keeps_its_place_in_it),
        ENGINE_TEST(particles_go_with_their_emitter_and_a_successor_starts_empty),
        ENGINE_TEST(an_inactive_emitter_shows_nothing_and_starts_afresh),
        ENGINE_TEST(past_the_limit_nothing_is_emitted_and_the_log_says_so_once),
        ENGINE_TEST(junk_written_through_the_data_pointer_does_no_harm),
        cmocka_unit_test(the_seed_decides_the_particles),
        ENGINE_TEST(emitters_differ_and_leave_the_engines_generator_alone),
        ENGINE_TEST(a_restore_brings_the_particles_back_and_they_replay_exactly),
        ENGINE_TEST(the_checksum_sees_particles_that_no_field_shows),
        ENGINE_TEST(a_saved_state_that_is_cut_short_is_refused),
        ENGINE_TEST(without_memory_a_snapshot_or_a_restore_changes_nothing),
        ENGINE_TEST(without_memory_a_burst_waits_and_reading_fails_cleanly),
        ENGINE_TEST(neither_no_emitter_nor_a_steady_one_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
