#include "support/testing.h"
#include "support/vm_fixture.h"

static void global_functions_and_coroutines_behave_as_in_luau(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/library/base.luau");
}

static void tables_behave_as_in_luau(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/library/table.luau");
}

static void strings_behave_as_in_luau(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/library/string.luau");
}

static void bit32_and_buffers_behave_as_in_luau(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/library/bits.luau");
}

static void math_behaves_as_in_luau(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/library/math.luau");
}

static void values_compute_and_cannot_be_changed(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/library/values.luau");
}

static void patterns_match_as_luajits_own_do(void **state) {
    (void)state;
    vm_assert_internal_file_passes("tests/script/library/patterns.lua");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_functions_and_coroutines_behave_as_in_luau),
        cmocka_unit_test(tables_behave_as_in_luau),
        cmocka_unit_test(strings_behave_as_in_luau),
        cmocka_unit_test(bit32_and_buffers_behave_as_in_luau),
        cmocka_unit_test(math_behaves_as_in_luau),
        cmocka_unit_test(values_compute_and_cannot_be_changed),
        cmocka_unit_test(patterns_match_as_luajits_own_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
