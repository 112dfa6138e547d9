/* Lets an open page follow a game that is started again, although each run has its own token.
 *
 * A run gives a random key to the pages that have its token, and leaves that key in a private file.
 * The next run lays it over its own token, as a pad that is used once, and shows the result to
 * anybody. The page never sends the key, so whoever takes the port in between learns nothing. */
#ifndef INSTAR_INSPECTOR_RESTART_H
#define INSTAR_INSPECTOR_RESTART_H

#include "http/site.h"

typedef struct restart_note {
    uint16_t port; /* zero if there is no note */
    char key[HTTP_TOKEN_SIZE];
} restart_note;

restart_note restart_note_read(const instar_allocator *allocator, const char *path);
bool restart_note_write(const char *path, uint16_t port, const char key[HTTP_TOKEN_SIZE]);

void restart_seal(const restart_note *note, const char token[HTTP_TOKEN_SIZE],
                  char sealed[HTTP_TOKEN_SIZE]);

#endif
