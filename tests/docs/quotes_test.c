/* The code in docs/components.md is quoted from examples/health, which other tests run. */
#include "base/platform.h"
#include "support/testing.h"

enum {
    LARGEST_FILE = 1 << 20,
};

static const instar_allocator allocator = {0};

static void append_file(text_buffer *text, const char *path) {
    text_buffer content = {.allocator = &allocator};
    assert_true(platform_read_file(path, LARGEST_FILE, &content, NULL));
    text_append(text, text_buffer_text(&content));
    text_buffer_free(&content);
}

static void the_walkthrough_quotes_its_example(void **state) {
    (void)state;
    text_buffer page = {.allocator = &allocator};
    text_buffer example = {.allocator = &allocator};
    append_file(&page, SOURCE_ROOT "/docs/components.md");
    append_file(&example, SOURCE_ROOT "/examples/health/health.c");
    append_file(&example, SOURCE_ROOT "/examples/health/scripts/health.luau");
    append_file(&example, SOURCE_ROOT "/examples/health/tests/health_test.luau");
    size_t quotes = 0;
    for (char *fence = strstr(page.data, "```"); fence; quotes++) {
        char *code = strchr(fence, '\n');
        char *end = strstr(code, "```");
        assert_non_null(end);
        *end = '\0';
        assert_contains(example.data, code);
        fence = strstr(end + 1, "```");
    }
    assert_true(quotes > 0);
    text_buffer_free(&page);
    text_buffer_free(&example);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_walkthrough_quotes_its_example)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
