/* `--profile`: where a run's time went. */
#ifndef INSTAR_CLI_PROFILE_H
#define INSTAR_CLI_PROFILE_H

#include "base/array.h"
#include "cli/game.h"

#include <instar/schema.h>

#define PROFILE_FLAG                                                                               \
    {                                                                                              \
        "--profile", NULL,                                                                         \
            "show the time of each class and system, and what the JIT could not compile",          \
            FLAG_SWITCH, offsetof(arguments, profile)                                              \
    }

typedef struct profile_entry {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    bool is_class;
    double seconds, slowest_seconds;
} profile_entry;

/* Stays zeroed without the flag. It may not move once it has started. */
typedef struct profile {
    const game *opened;
    ARRAY(profile_entry) entries;
    size_t latest;
    uint64_t first_frame;
} profile;

void profile_start(profile *measured, const game *opened, const arguments *given);

/* Prints the report, and frees the profile. */
void profile_finish(profile *measured, const arguments *given);

#endif
