/* A host may set a locale in which the C library reads and writes "1,5". */
#include "base/text_buffer.h"
#include "files/scene_fixture.h"
#include "support/scratch_folder.h"

#include <locale.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Few machines have such a locale installed, so it is compiled here. */
static void enter_comma_locale(void) {
    text_buffer characters = {.allocator = &(instar_allocator){0}};
    text_append(&characters, "<code_set_name> ASCII\nCHARMAP\n");
    for (unsigned code = 0; code <= '~'; code++) {
        text_append_format(&characters, "<U%04X> \\x%02x\n", code, code);
    }
    text_append(&characters, "END CHARMAP\n");
    scratch_write("ascii", text_buffer_text(&characters));
    text_buffer_free(&characters);
    scratch_write(
        "source",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    char *words[] = {"localedef", "--quiet",  "--force", "-f", "./ascii",
                     "-i",        "./source", "./comma", NULL};
    pid_t child = 0;
    assert_int_equal(posix_spawnp(&child, words[0], NULL, NULL, words, (char *[]){NULL}), 0);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(setenv("LOCPATH", ".", 1), 0);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
}

/* The long number is beyond the quick ways of reading one. */
static void a_decimal_comma_changes_nothing(void **state) {
    static const char text[] = SCENE_OF(
        "{'id': '" ID_1 "', 'name': 'a', 'components': {'game.kinds': {'f32': 0.1, 'i32': 1234567,"
        "'f64': 1.50000000000000000000000000001e-300, 'vec2': [1.5, "
        "2.50000000000000000000000001]}}}");
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene, text);
    char *expected = fixture_save(fixture, fixture->scene);
    assert_contains(expected, "\"f64\": 1.5e-300");
    enter_comma_locale();
    fixture_load(fixture, fixture->scene, text);
    assert_saves_as(fixture, fixture->scene, expected);
    instar_free(fixture->engine, expected);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

static void *folder;

static int enter_folder(void **state) {
    (void)state;
    return scratch_folder_enter(&folder);
}

static int leave_folder(void **state) {
    (void)state;
    return scratch_folder_leave(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
