/* Stands in for libFuzzer in the tests: gives a target each file of a folder, once. */
#include "target.h"

#include "base/platform.h"

static const instar_allocator c_library = {0};

static bool replay(const char *folder, const char *name) {
    char path[PLATFORM_PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    (void)fprintf(stderr, "%s\n", path);
    text_buffer content = {.allocator = &c_library};
    /* A block of the exact size lets the sanitizer see a read past the end. */
    uint8_t *input = platform_read_file(path, SIZE_MAX, &content, NULL)
                         ? memory_duplicate(&c_library, content.data, content.length)
                         : NULL;
    bool is_read = input != NULL;
    if (is_read) {
        LLVMFuzzerTestOneInput(input, content.length);
    }
    memory_free(&c_library, input);
    text_buffer_free(&content);
    return is_read;
}

int main(int argument_count, char **arguments) {
    folder_listing names;
    if (argument_count != 2 || !platform_list_folder(&c_library, arguments[1], &names, NULL)) {
        (void)fprintf(stderr, "usage: %s FOLDER-OF-SEEDS\n", arguments[0]);
        return 2;
    }
    bool is_good = names.count > 0;
    for (size_t i = 0; is_good && i < names.count; i++) {
        is_good = replay(arguments[1], names.items[i]);
    }
    folder_listing_free(&c_library, &names);
    return is_good ? 0 : 1;
}
