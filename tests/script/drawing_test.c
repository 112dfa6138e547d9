#include "script/script_fixture.h"

static float drawn_x(engine_fixture *fixture, const char *name) {
    instar_transform world;
    assert_true(
        instar_transform_drawn(fixture->engine, instar_object_find(fixture->engine, name), &world));
    return world.position.x;
}

static void a_script_says_which_moves_are_jumps(void **state) {
    engine_fixture *fixture = *state;
    assert_true(instar_engine_set_interpolation(fixture->engine, true));
    fixture_load_script(
        fixture, "mover.luau",
        "local Mover = Component.define('mover', {}, { requires = { Transform } })\n"
        "function Mover:FixedUpdate()\n"
        "    local object = self.gameObject\n"
        "    object:get(Transform).position = vector.create(8, 0, 0)\n"
        "    if object.name == 'jumper' then World.teleport(object) end\n"
        "end");
    fixture_exec(fixture, "GameObject.spawn('walker', Component.find('mover'))\n"
                          "GameObject.spawn('jumper', Component.find('mover'))");
    assert_true(instar_engine_advance(fixture->engine, 1.25 / 60));
    assert_float_equal(drawn_x(fixture, "walker"), 2, 1e-4);
    assert_float_equal(drawn_x(fixture, "jumper"), 8, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRIPT_TEST(a_script_says_which_moves_are_jumps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
