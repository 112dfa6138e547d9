/* The search for hidden state. tests/cli/synctest_test.c has it as the tool uses it. */
#include "script/diagnosis.h"
#include "script/script_fixture.h"

static void state_inside_a_frozen_table_is_found(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "wind.luau",
                        "local module = table.freeze({ memo = { runs = 0 } })\n"
                        "System.define({ name = 'wind', run = function()\n"
                        "    module.memo.runs += 1\n"
                        "end })");
    diagnosis_watch(fixture->engine, DIAGNOSIS_HIDDEN_STATE);
    fixture_step(fixture, 2);
    text_buffer lines = {.allocator = &(instar_allocator){0}};
    diagnosis_list(fixture->engine, DIAGNOSIS_HIDDEN_STATE, &lines);
    assert_contains(text_buffer_text(&lines), "module.memo.runs went from 0 to 2");
    text_buffer_free(&lines);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRIPT_TEST(state_inside_a_frozen_table_is_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
