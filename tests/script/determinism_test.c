#include "support/testing.h"
#include "support/vm_fixture.h"

static void keys_are_visited_in_one_order(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/determinism/iteration.luau");
}

static void maths_gives_the_same_bits_with_the_jit_on_and_off(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/determinism/maths.luau");
}

static void handles_are_visited_in_their_declared_order(void **state) {
    (void)state;
    vm_assert_internal_file_passes("tests/script/determinism/handles.lua");
}

static void compiled_code_avoids_the_faults_of_luajit(void **state) {
    (void)state;
    vm_assert_file_passes_eagerly("tests/script/determinism/compiler_faults.luau");
}

static void no_module_or_translation_cuts_varargs_to_a_fixed_number(void **state) {
    (void)state;
    vm_assert_internal_file_passes("tests/script/determinism/varargs.lua");
}

static void generated_programs_give_the_same_results_with_the_jit_on_and_off(void **state) {
    (void)state;
    vm_assert_internal_file_passes("tests/script/determinism/programs.lua");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_visited_in_one_order),
        cmocka_unit_test(maths_gives_the_same_bits_with_the_jit_on_and_off),
        cmocka_unit_test(handles_are_visited_in_their_declared_order),
        cmocka_unit_test(compiled_code_avoids_the_faults_of_luajit),
        cmocka_unit_test(no_module_or_translation_cuts_varargs_to_a_fixed_number),
        cmocka_unit_test(generated_programs_give_the_same_results_with_the_jit_on_and_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
