#include "base/platform.h"
#include "support/counting_allocator.h"
#include "support/scratch_folder.h"
#include "support/testing.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const instar_allocator c_library = {0};

static void reading_stops_at_the_limit(void **state) {
    (void)state;
    scratch_write("five", "12345");
    text_buffer content = {.allocator = &c_library};
    platform_error error;
    assert_true(platform_read_file("five", 5, &content, &error));
    assert_string_equal(content.data, "12345");
    assert_false(platform_read_file("five", 4, &content, &error));
    assert_contains(error.text, "limit, 4 bytes");
    assert_false(platform_read_file("/dev/zero", 100000, &content, &error));
    assert_int_equal(error.fault, PLATFORM_FAULT_TOO_LARGE);
    assert_false(platform_read_file("absent", 5, &content, &error));
    assert_int_equal(error.fault, PLATFORM_FAULT_MISSING);
    assert_false(platform_read_file(".", 5, &content, &error));
    assert_contains(error.text, "directory");
    text_buffer_free(&content);
}

static void replacing_keeps_the_mode_and_links(void **state) {
    (void)state;
    assert_true(platform_make_folders("links", NULL));
    assert_int_equal(symlink("../target", "links/link"), 0);
    scratch_write("links/link", "first");
    assert_int_equal(chmod("target", 0751), 0);
    scratch_write("links/link", "second");
    assert_file_holds("target", "second");
    struct stat status;
    assert_int_equal(stat("target", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0751);
}

static void a_write_that_fails_midway_leaves_only_the_old_file(void **state) {
    (void)state;
    scratch_write("scene", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    bool is_replaced = platform_replace_file("scene", "much longer", 11, NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_false(is_replaced);
    assert_file_holds("scene", "old");
    folder_listing names;
    assert_true(platform_list_folder(&c_library, ".", &names, NULL));
    assert_int_equal(names.count, 1);
    folder_listing_free(&c_library, &names);
}

static void a_listing_is_sorted_and_survives_failed_allocations(void **state) {
    (void)state;
    scratch_write("b", "");
    scratch_write("c/d", "");
    scratch_write("a", "");
    counting_allocator counter = {0};
    instar_allocator allocator = counting_allocator_interface(&counter);
    folder_listing names;
    platform_error error;
    size_t nth = 1;
    counting_allocator_fail_nth(&counter, nth);
    while (!platform_list_folder(&allocator, ".", &names, &error)) {
        assert_int_equal(error.fault, PLATFORM_FAULT_OUT_OF_MEMORY);
        assert_int_equal(counter.live_blocks, 0);
        counting_allocator_fail_nth(&counter, ++nth);
    }
    assert_int_equal(names.count, 3);
    assert_string_equal(names.items[0], "a");
    assert_string_equal(names.items[2], "c");
    folder_listing_free(&allocator, &names);
}

static void status_tells_a_replaced_file_from_the_old_one(void **state) {
    (void)state;
    file_status before;
    file_status after;
    scratch_write("a/b/file", "one");
    assert_true(platform_file_status("a/b/file", &before, NULL));
    scratch_write("a/b/file", "three");
    assert_true(platform_file_status("a/b/file", &after, NULL));
    assert_int_equal(after.kind, FILE_KIND_REGULAR);
    assert_int_equal(after.size, 5);
    assert_int_not_equal(after.inode, before.inode);
    assert_true(platform_file_status("a", &after, NULL));
    assert_int_equal(after.kind, FILE_KIND_FOLDER);
    assert_false(platform_make_folders("a/b/file/c", NULL));
    char real[PLATFORM_PATH_SIZE];
    assert_true(platform_real_path("a/../a/./b/file", real, NULL));
    assert_contains(real, "/a/b/file");
}

static void sleeping_moves_the_clock(void **state) {
    (void)state;
    double start = platform_clock();
    platform_sleep(0.002);
    assert_true(platform_clock() - start >= 0.0019);
}

static void random_bytes_fill_a_long_buffer(void **state) {
    (void)state;
    uint64_t words[100] = {0};
    assert_true(platform_random_bytes(words, sizeof words));
    assert_int_not_equal(words[98], words[99]);
}

static void a_stop_request_sets_the_flag(void **state) {
    (void)state;
    const int requests[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        volatile sig_atomic_t flag = 0;
        platform_catch_stop_requests(&flag);
        assert_int_equal(raise(requests[i]), 0);
        platform_catch_stop_requests(NULL);
        assert_int_equal(flag, 1);
    }
}

static bool answer(void *says_yes) {
    assert_file_holds("file", "old");
    return *(const bool *)says_yes;
}

static void a_replacement_can_be_called_off(void **state) {
    (void)state;
    scratch_write("file", "old");
    platform_error error;
    assert_false(platform_replace_file_if("file", "new", 3, answer, &(bool){false}, &error));
    assert_string_equal(error.text, "");
    assert_true(platform_replace_file_if("file", "new", 3, answer, &(bool){true}, &error));
    assert_file_holds("file", "new");
}

static void only_its_owner_reads_a_private_file(void **state) {
    (void)state;
    assert_true(platform_replace_private_file("key", "k", 1, NULL));
    struct stat status;
    assert_int_equal(stat("key", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_folder_test(reading_stops_at_the_limit),
        scratch_folder_test(replacing_keeps_the_mode_and_links),
        scratch_folder_test(a_write_that_fails_midway_leaves_only_the_old_file),
        scratch_folder_test(a_listing_is_sorted_and_survives_failed_allocations),
        scratch_folder_test(status_tells_a_replaced_file_from_the_old_one),
        scratch_folder_test(a_replacement_can_be_called_off),
        scratch_folder_test(only_its_owner_reads_a_private_file),
        cmocka_unit_test(sleeping_moves_the_clock),
        cmocka_unit_test(random_bytes_fill_a_long_buffer),
        cmocka_unit_test(a_stop_request_sets_the_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
