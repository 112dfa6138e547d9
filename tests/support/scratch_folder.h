/* A folder for one test's files. The test runs inside it, so plain names are enough. */
#ifndef INSTAR_TESTS_SCRATCH_FOLDER_H
#define INSTAR_TESTS_SCRATCH_FOLDER_H

/* A cmocka setup and teardown: the first makes the folder, the second removes it. */
int scratch_folder_enter(void **state);
int scratch_folder_leave(void **state);

#define scratch_folder_test(test)                                                                  \
    cmocka_unit_test_setup_teardown(test, scratch_folder_enter, scratch_folder_leave)

/* Makes the folders above the file too. */
void scratch_write(const char *path, const char *text);
void assert_file_holds(const char *path, const char *text);

#endif
