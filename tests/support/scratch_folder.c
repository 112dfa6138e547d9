#include "support/scratch_folder.h"

#include "base/platform.h"
#include "support/testing.h"

#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_OPEN_FOLDERS = 16,
};

typedef struct scratch_folder {
    char path[PLATFORM_PATH_SIZE];
    char previous[PLATFORM_PATH_SIZE];
} scratch_folder;

int scratch_folder_enter(void **state) {
    scratch_folder *folder = calloc(1, sizeof *folder);
    *state = folder;
    if (!folder || !getcwd(folder->previous, sizeof folder->previous)) {
        return -1;
    }
    const char *base = getenv("TMPDIR");
    (void)snprintf(folder->path, sizeof folder->path, "%s/instar-XXXXXX", base ? base : "/tmp");
    return mkdtemp(folder->path) ? chdir(folder->path) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int scratch_folder_leave(void **state) {
    scratch_folder *folder = *state;
    int result = chdir(folder->previous);
    result |= nftw(folder->path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(folder);
    return result;
}

void scratch_write(const char *path, const char *text) {
    const char *slash = strrchr(path, '/');
    if (slash) {
        char folder[PLATFORM_PATH_SIZE];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        assert_true(platform_make_folders(folder, NULL));
    }
    assert_true(platform_replace_file(path, text, strlen(text), NULL));
}

void assert_file_holds(const char *path, const char *text) {
    text_buffer content = {.allocator = &(instar_allocator){0}};
    assert_true(platform_read_file(path, SIZE_MAX, &content, NULL));
    assert_string_equal(text_buffer_text(&content), text);
    text_buffer_free(&content);
}
