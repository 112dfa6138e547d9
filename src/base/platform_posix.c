/* NOLINTNEXTLINE(bugprone-reserved-identifier): this is how POSIX is asked for */
#define _XOPEN_SOURCE 700

#include "base/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

_Static_assert(PLATFORM_PATH_SIZE >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

enum {
    NANOSECONDS_PER_SECOND = 1000000000,
    MAX_SLEEP_SECONDS = 86400,
    MAX_LINKS_FOLLOWED = 40,
    MAX_ENTROPY_BYTES = 256, /* in one call of getentropy */
    READ_CHUNK_BYTES = 4096,
    NEW_FILE_MODE = 0666,
    PRIVATE_FILE_MODE = 0600,
    NEW_FOLDER_MODE = 0777,
    MODE_BITS = 07777,
    DECLINED = -1, /* beside the errno values: the caller changed its mind */
};

/* Turns an errno value, or zero for success, into what the header promises. */
static bool conclude(int code, platform_error *error) {
    if (code == 0 || !error) {
        return code == 0;
    }
    *error = (platform_error){.fault = PLATFORM_FAULT_OTHER};
    if (code == ENOENT) {
        error->fault = PLATFORM_FAULT_MISSING;
    } else if (code == EFBIG) {
        error->fault = PLATFORM_FAULT_TOO_LARGE;
    } else if (code == ENOMEM) {
        error->fault = PLATFORM_FAULT_OUT_OF_MEMORY;
    }
    if (code != DECLINED) {
        (void)strerror_r(code, error->text, sizeof error->text);
    }
    return false;
}

static int read_all(int file, size_t max_bytes, text_buffer *content) {
    struct stat status;
    if (fstat(file, &status) != 0) {
        return errno;
    }
    if (S_ISREG(status.st_mode) && (uint64_t)status.st_size > max_bytes) {
        return EFBIG;
    }
    /* The size is only a hint: a pipe has none, and a file may be growing. */
    size_t wanted = S_ISREG(status.st_mode) ? (size_t)status.st_size + 2 : READ_CHUNK_BYTES;
    for (;;) {
        if (wanted > content->capacity &&
            !array_grow(content->allocator, &content->data, &content->capacity, wanted, 1)) {
            return ENOMEM;
        }
        char *end = content->data + content->length;
        *end = '\0';
        ssize_t count = read(file, end, content->capacity - content->length - 1);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return count == 0 ? 0 : errno;
        }
        content->length += count > 0 ? (size_t)count : 0;
        if (content->length > max_bytes) {
            return EFBIG;
        }
        wanted = content->length + 2;
    }
}

bool platform_read_file(const char *path, size_t max_bytes, text_buffer *content,
                        platform_error *error) {
    text_buffer_clear(content);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return conclude(errno, error);
    }
    int code = read_all(file, max_bytes, content);
    close(file);
    if (code == 0) {
        return true;
    }
    text_buffer_clear(content);
    conclude(code, error);
    if (code == EFBIG && error) {
        (void)snprintf(error->text, sizeof error->text,
                       "the file is larger than the limit, %zu bytes", max_bytes);
    }
    return false;
}

static int write_all(int file, const char *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t count = write(file, bytes + done, length - done);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

static int close_written(int file, int code) {
    return close(file) != 0 && code == 0 ? errno : code;
}

/* Puts `name` in the place of the path's last part, or of all of it if `name` is absolute. */
static int replace_name(char path[PLATFORM_PATH_SIZE], const char *name) {
    const char *slash = strrchr(path, '/');
    size_t kept = slash && name[0] != '/' ? (size_t)(slash - path) + 1 : 0;
    size_t length = strlen(name);
    if (kept + length >= PLATFORM_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    memcpy(path + kept, name, length + 1);
    return 0;
}

static int copy_path(char copy[PLATFORM_PATH_SIZE], const char *path) {
    copy[0] = '\0';
    return replace_name(copy, path);
}

/* Unlike realpath, this also follows a link whose target does not exist yet. */
static int follow_links(const char *path, char target[PLATFORM_PATH_SIZE]) {
    int code = copy_path(target, path);
    for (int followed = 0; code == 0; followed++) {
        char link[PLATFORM_PATH_SIZE];
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) {
            break;
        }
        link[length] = '\0';
        code = followed < MAX_LINKS_FOLLOWED ? replace_name(target, link) : ELOOP;
    }
    return code;
}

static int temporary_path_beside(const char *target, char path[PLATFORM_PATH_SIZE]) {
    uint64_t random = 0;
    if (!platform_random_bytes(&random, sizeof random)) {
        return EIO;
    }
    char name[sizeof ".instar-0123456789abcdef.tmp"];
    (void)snprintf(name, sizeof name, ".instar-%016" PRIx64 ".tmp", random);
    int code = copy_path(path, target);
    return code != 0 ? code : replace_name(path, name);
}

/* Makes a rename last through a power cut. The file is whole either way, so a failure is no loss.
 */
static void flush_folder_of(char path[PLATFORM_PATH_SIZE]) {
    int folder = replace_name(path, ".") == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static int fill_new_file(int file, const struct stat *old, const void *bytes, size_t length) {
    if (old) {
        /* Not every user and file system may do this, and the content matters more. */
        (void)!fchown(file, old->st_uid, old->st_gid);
        (void)fchmod(file, old->st_mode & MODE_BITS);
    }
    int code = write_all(file, bytes, length);
    return code == 0 && fsync(file) != 0 ? errno : code;
}

typedef struct replacement {
    const void *bytes;
    size_t length;
    mode_t mode;                 /* of a file that does not exist yet */
    bool (*confirm)(void *user); /* may be NULL */
    void *user;
} replacement;

static int ask_to_confirm(const replacement *content) {
    return !content->confirm || content->confirm(content->user) ? 0 : DECLINED;
}

static int write_and_rename(const char *path, const struct stat *old, const replacement *content) {
    char target[PLATFORM_PATH_SIZE];
    char temporary[PLATFORM_PATH_SIZE];
    int code = follow_links(path, target);
    code = code != 0 ? code : temporary_path_beside(target, temporary);
    if (code != 0) {
        return code;
    }
    mode_t mode = old ? old->st_mode & NEW_FILE_MODE : content->mode;
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) {
        return errno;
    }
    code = close_written(file, fill_new_file(file, old, content->bytes, content->length));
    code = code != 0 ? code : ask_to_confirm(content);
    if (code == 0 && rename(temporary, target) != 0) {
        code = errno;
    }
    if (code != 0) {
        unlink(temporary);
        return code;
    }
    flush_folder_of(target);
    return 0;
}

static int replace_file(const char *path, const replacement *content) {
    struct stat old;
    if (stat(path, &old) != 0) {
        return errno == ENOENT ? write_and_rename(path, NULL, content) : errno;
    }
    if (S_ISREG(old.st_mode)) {
        return access(path, W_OK) == 0 ? write_and_rename(path, &old, content) : errno;
    }
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    int code = ask_to_confirm(content);
    return close_written(file, code != 0 ? code : write_all(file, content->bytes, content->length));
}

bool platform_replace_file(const char *path, const void *bytes, size_t length,
                           platform_error *error) {
    return platform_replace_file_if(path, bytes, length, NULL, NULL, error);
}

bool platform_replace_private_file(const char *path, const void *bytes, size_t length,
                                   platform_error *error) {
    replacement content = {.bytes = bytes, .length = length, .mode = PRIVATE_FILE_MODE};
    return conclude(replace_file(path, &content), error);
}

bool platform_replace_file_if(const char *path, const void *bytes, size_t length,
                              bool (*confirm)(void *user), void *user, platform_error *error) {
    return conclude(replace_file(path, &(replacement){bytes, length, NEW_FILE_MODE, confirm, user}),
                    error);
}

bool platform_begin_file(const char *path, growing_file *file, platform_error *error) {
    file->handle = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, NEW_FILE_MODE);
    return file->handle >= 0 || conclude(errno, error);
}

bool platform_append_to_file(growing_file file, const void *bytes, size_t length,
                             platform_error *error) {
    return conclude(write_all((int)file.handle, bytes, length), error);
}

bool platform_end_file(growing_file file, platform_error *error) {
    return conclude(close_written((int)file.handle, 0), error);
}

bool platform_file_status(const char *path, file_status *status, platform_error *error) {
    struct stat found;
    if (stat(path, &found) != 0) {
        return conclude(errno, error);
    }
    file_kind kind = S_ISREG(found.st_mode) ? FILE_KIND_REGULAR : FILE_KIND_OTHER;
    *status = (file_status){
        .kind = S_ISDIR(found.st_mode) ? FILE_KIND_FOLDER : kind,
        .size = (uint64_t)found.st_size,
        .modified_nanoseconds = (int64_t)((uint64_t)found.st_mtim.tv_sec * NANOSECONDS_PER_SECOND +
                                          (uint64_t)found.st_mtim.tv_nsec),
        .device = found.st_dev,
        .inode = found.st_ino,
    };
    return true;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static int gather_names(const instar_allocator *allocator, DIR *folder, folder_listing *names) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            return errno;
        }
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) {
            continue;
        }
        char *name = memory_duplicate_text(allocator, entry->d_name, strlen(entry->d_name));
        if (!name || !ARRAY_PUSH(allocator, names, name)) {
            memory_free(allocator, name);
            return ENOMEM;
        }
    }
}

bool platform_list_folder(const instar_allocator *allocator, const char *path,
                          folder_listing *names, platform_error *error) {
    *names = (folder_listing){0};
    DIR *folder = opendir(path);
    if (!folder) {
        return conclude(errno, error);
    }
    int code = gather_names(allocator, folder, names);
    closedir(folder);
    if (code != 0) {
        folder_listing_free(allocator, names);
    } else if (names->count > 1) {
        qsort(names->items, names->count, sizeof(char *), compare_names);
    }
    return conclude(code, error);
}

void folder_listing_free(const instar_allocator *allocator, folder_listing *names) {
    for (size_t i = 0; i < names->count; i++) {
        memory_free(allocator, names->items[i]);
    }
    ARRAY_FREE(allocator, names);
}

bool platform_real_path(const char *path, char real[PLATFORM_PATH_SIZE], platform_error *error) {
    return realpath(path, real) || conclude(errno, error);
}

static int make_folder(const char *path) {
    if (mkdir(path, NEW_FOLDER_MODE) == 0) {
        return 0;
    }
    int code = errno;
    struct stat status;
    if (stat(path, &status) != 0) {
        return code;
    }
    return S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
}

bool platform_make_folders(const char *path, platform_error *error) {
    char partial[PLATFORM_PATH_SIZE];
    int code = copy_path(partial, path);
    for (size_t i = 0; code == 0 && path[i] != '\0'; i++) {
        if (i > 0 && path[i] == '/') {
            partial[i] = '\0';
            code = make_folder(partial);
            partial[i] = '/';
        }
    }
    return conclude(code != 0 ? code : make_folder(path), error);
}

double platform_clock(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

void platform_sleep(double seconds) {
    if (seconds > 0) {
        double bounded = seconds < MAX_SLEEP_SECONDS ? seconds : MAX_SLEEP_SECONDS;
        struct timespec duration = {.tv_sec = (time_t)bounded};
        duration.tv_nsec = (long)((bounded - (double)duration.tv_sec) * NANOSECONDS_PER_SECOND);
        nanosleep(&duration, NULL);
    }
}

bool platform_random_bytes(void *bytes, size_t length) {
    for (size_t done = 0; done < length; done += MAX_ENTROPY_BYTES) {
        size_t count = length - done < MAX_ENTROPY_BYTES ? length - done : MAX_ENTROPY_BYTES;
        if (getentropy((char *)bytes + done, count) != 0) {
            return false;
        }
    }
    return true;
}

bool platform_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) == 1;
}

size_t platform_terminal_width(FILE *stream) {
    struct winsize size = {0};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

/* A signal handler takes no argument, so this one pointer has to be global. */
static volatile sig_atomic_t *_Atomic stop_flag;

static void on_stop_request(int signal_number) {
    (void)signal_number;
    volatile sig_atomic_t *flag = stop_flag;
    if (flag) {
        *flag = 1;
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the handler writes through it */
void platform_catch_stop_requests(volatile sig_atomic_t *flag) {
    stop_flag = flag;
    struct sigaction action = {.sa_handler = flag ? on_stop_request : SIG_DFL,
                               .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGTERM, &action, NULL);
    action.sa_flags |= (int)SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}
