/* `--inspect PORT`, for every command that takes it. */
#ifndef INSTAR_CLI_INSPECTION_H
#define INSTAR_CLI_INSPECTION_H

#include "cli/game.h"

#define INSPECT_FLAG                                                                               \
    {                                                                                              \
        "--inspect", "PORT", "serve the inspector and MCP on this machine; 0 picks a free port",   \
            FLAG_NUMBER, offsetof(arguments, inspect)                                              \
    }

enum {
    INSPECTION_READ_ONLY = 1 << 0,   /* the page looks and plays, and cannot edit */
    INSPECTION_LINK_IN_LOG = 1 << 1, /* standard output is spoken for */
};

/* Stays zeroed without the flag. */
typedef struct inspection {
    struct instar_inspector *inspector;
} inspection;

/* Starts the inspector if it was asked for, and prints its link. It uses the game's editor if there
 * is one. After a failure the reason has been logged. */
bool inspection_start(inspection *started, const game *opened, const arguments *given,
                      uint32_t flags);

/* Takes the place of instar_project_poll before each frame, and says whether that frame is to run.
 * Without an inspector it only polls the project, and says yes. */
bool inspection_poll(const inspection *started, const game *opened);

/* Call it before game_close. */
void inspection_stop(inspection *started);

#endif
