/* Every function in include/instar has to be called by some sweep; see sweep.h. */
#include "base/platform.h"
#include "support/testing.h"

#include <ctype.h>

enum {
    LARGEST_FILE = 1 << 20,
    FEWEST_FUNCTIONS = 300, /* fewer would mean that the headers are being misread */
};

static const instar_allocator allocator = {0};

static bool ends_with(const char *name, const char *ending) {
    return strlen(name) >= strlen(ending) &&
           strcmp(name + strlen(name) - strlen(ending), ending) == 0;
}

/* Appends each file below `path` whose name has the ending. */
static void append_files(text_buffer *text, const char *path, const char *ending) {
    folder_listing names;
    if (ends_with(path, ending)) {
        text_buffer content = {.allocator = &allocator};
        assert_true(platform_read_file(path, LARGEST_FILE, &content, NULL));
        text_append(text, text_buffer_text(&content));
        text_buffer_free(&content);
    } else if (platform_list_folder(&allocator, path, &names, NULL)) {
        for (size_t i = 0; i < names.count; i++) {
            char inner[PLATFORM_PATH_SIZE];
            (void)snprintf(inner, sizeof inner, "%s/%s", path, names.items[i]);
            append_files(text, inner, ending);
        }
        folder_listing_free(&allocator, &names);
    }
}

/* Appends what stands in the brackets of each use of the macro. */
static void append_uses(text_buffer *calls, const char *sources, const char *macro) {
    for (const char *at = sources; (at = strstr(at, macro)) != NULL;) {
        const char *start = at += strlen(macro) - 1;
        for (int depth = 0; *at != '\0' && (at == start || depth > 0); at++) {
            depth += (*at == '(') - (*at == ')');
        }
        text_append_bytes(calls, start, (size_t)(at - start));
    }
}

static void every_public_function_is_swept(void **state) {
    (void)state;
    text_buffer headers = {.allocator = &allocator};
    text_buffer sources = {.allocator = &allocator};
    text_buffer calls = {.allocator = &allocator};
    append_files(&headers, SOURCE_ROOT "/include/instar", ".h");
    append_files(&sources, SOURCE_ROOT "/tests", "calls_test.c");
    append_uses(&calls, sources.data, "REFUSES(");
    append_uses(&calls, sources.data, "ANSWERS(");
    append_uses(&calls, sources.data, "SURVIVES(");
    size_t count = 0;
    size_t missing = 0;
    for (const char *at = headers.data; (at = strstr(at, "\nINSTAR_API")) != NULL; count++) {
        const char *name = at = strchr(at, '(');
        while (isalnum((unsigned char)name[-1]) || name[-1] == '_') {
            name--;
        }
        char call[PLATFORM_PATH_SIZE];
        (void)snprintf(call, sizeof call, "%.*s(", (int)(at - name), name);
        if (!strstr(calls.data, call)) {
            print_error("%s) is in no sweep; tests/hardening/sweep.h shows how to add it\n", call);
            missing++;
        }
    }
    text_buffer_free(&headers);
    text_buffer_free(&sources);
    text_buffer_free(&calls);
    assert_true(count >= FEWEST_FUNCTIONS);
    assert_int_equal(missing, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_public_function_is_swept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
