/* A file that the build has put into the program; see cmake/Embed.cmake. */
#ifndef INSTAR_BASE_EMBEDDED_H
#define INSTAR_BASE_EMBEDDED_H

#include <stddef.h>

/* Tables of these are sorted by path, and end with a NULL path. */
typedef struct embedded_file {
    const char *path; /* relative to the embedded folder */
    const char *data; /* followed by a zero */
    size_t length;
} embedded_file;

#endif
