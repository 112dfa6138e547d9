/* What Instar asks of the operating system, with platform_memory.h and platform_streams.h. A port
 * supplies one file for each. Paths are UTF-8, with slashes. */
#ifndef INSTAR_BASE_PLATFORM_H
#define INSTAR_BASE_PLATFORM_H

#include "base/array.h"
#include "base/text_buffer.h"

#include <signal.h>
#include <stdio.h>

enum {
    PLATFORM_PATH_SIZE = 4096,
    PLATFORM_ERROR_SIZE = 128,
};

typedef enum platform_fault {
    PLATFORM_FAULT_OTHER,
    PLATFORM_FAULT_MISSING,
    PLATFORM_FAULT_TOO_LARGE,
    PLATFORM_FAULT_OUT_OF_MEMORY,
} platform_fault;

/* Filled in by a call that returns false. Pass NULL if the cause does not matter. */
typedef struct platform_error {
    platform_fault fault;
    char text[PLATFORM_ERROR_SIZE]; /* the cause without the path: "Permission denied" */
} platform_error;

typedef enum file_kind {
    FILE_KIND_REGULAR,
    FILE_KIND_FOLDER,
    FILE_KIND_OTHER, /* a pipe, a device or a socket */
} file_kind;

typedef struct file_status {
    file_kind kind;
    uint64_t size;
    int64_t modified_nanoseconds;
    uint64_t device, inode; /* together they tell one file from every other */
} file_status;

typedef ARRAY(char *) folder_listing;

/* Replaces what `content` holds with the file's bytes. The caller frees it, also after a failure.
 * A pipe is read to its end. */
bool platform_read_file(const char *path, size_t max_bytes, text_buffer *content,
                        platform_error *error);

/* Creates or replaces a file so that a failure or a crash leaves the old one whole. It keeps its
 * mode, a symbolic link to it stays a link, and a read-only file is refused. A pipe or a device is
 * simply written to. */
bool platform_replace_file(const char *path, const void *bytes, size_t length,
                           platform_error *error);

/* The same, but only this user may read a file that it creates. */
bool platform_replace_private_file(const char *path, const void *bytes, size_t length,
                                   platform_error *error);

/* The same, but it asks `confirm` once the new bytes are safely on disk beside the file. If that
 * says no, the file stays as it is, and this returns false with an empty `error`. */
bool platform_replace_file_if(const char *path, const void *bytes, size_t length,
                              bool (*confirm)(void *user), void *user, platform_error *error);

/* A file that is written bit by bit. What has been appended outlasts a crash of the process. */
typedef struct growing_file {
    intptr_t handle;
} growing_file;

/* Creates the file, or empties it. */
bool platform_begin_file(const char *path, growing_file *file, platform_error *error);
bool platform_append_to_file(growing_file file, const void *bytes, size_t length,
                             platform_error *error);
bool platform_end_file(growing_file file, platform_error *error);

/* Follows symbolic links. */
bool platform_file_status(const char *path, file_status *status, platform_error *error);

/* Gives the names in a folder, sorted by their bytes, without "." and "..". After a failure there
 * is nothing to free. */
bool platform_list_folder(const instar_allocator *allocator, const char *path,
                          folder_listing *names, platform_error *error);
void folder_listing_free(const instar_allocator *allocator, folder_listing *names);

/* The absolute path, without links, of something that exists. */
bool platform_real_path(const char *path, char real[PLATFORM_PATH_SIZE], platform_error *error);

/* Makes the folder and those above it. It is fine if they exist. */
bool platform_make_folders(const char *path, platform_error *error);

/* Seconds since some fixed moment. It never runs backwards. */
double platform_clock(void);

/* Returns early when a stop request arrives. */
void platform_sleep(double seconds);

bool platform_random_bytes(void *bytes, size_t length);

bool platform_is_terminal(FILE *stream);

/* In characters; zero if it is not known. */
size_t platform_terminal_width(FILE *stream);

/* From now on, Ctrl-C or a request to terminate sets `*flag` to one; a second Ctrl-C ends the
 * process. The flag must last until NULL puts the default back, or the process has ended. This
 * concerns the whole process, so only a program calls it. */
void platform_catch_stop_requests(volatile sig_atomic_t *flag);

#endif
