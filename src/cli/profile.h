/* `--profile`: where a run's time went. */
#ifndef INSTAR_CLI_PROFILE_H
#define INSTAR_CLI_PROFILE_H

#include "cli/game.h"
#include "edit/timings.h"

#define PROFILE_FLAG                                                                               \
    {                                                                                              \
        "--profile", NULL,                                                                         \
            "show the time of each class and system, and what the JIT could not compile",          \
            FLAG_SWITCH, offsetof(arguments, profile)                                              \
    }

/* Stays zeroed without the flag. It may not move once it has started. */
typedef struct profile {
    const game *opened;
    timings *times; /* the editor's if there is one, and otherwise `own` */
    timings own;
} profile;

void profile_start(profile *measured, const game *opened, const arguments *given);

/* Prints the report, and frees the profile. */
void profile_finish(profile *measured, const arguments *given);

#endif
