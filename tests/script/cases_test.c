/* Runs the files of cases in tests/script/cases: all, or those whose name holds the argument. */
#include "base/platform.h"
#include "script/script_fixture.h"

#define FOLDER "tests/script/cases"

int main(int argument_count, char **arguments) {
    instar_allocator allocator = {0};
    folder_listing names;
    assert_true(platform_list_folder(&allocator, SOURCE_ROOT "/" FOLDER, &names, NULL));
    int failed = 0;
    size_t files_run = 0;
    for (size_t index = 0; index < names.count; index++) {
        if (argument_count < 2 || strstr(names.items[index], arguments[1])) {
            char path[PLATFORM_PATH_SIZE];
            (void)snprintf(path, sizeof path, FOLDER "/%s", names.items[index]);
            failed += fixture_run_cases(path, NULL);
            files_run++;
        }
    }
    folder_listing_free(&allocator, &names);
    return failed > 0 || files_run == 0;
}
