/* An engine with a project open in it, set up from instar.json and the command line. */
#ifndef INSTAR_CLI_GAME_H
#define INSTAR_CLI_GAME_H

#include "cli/command.h"

#include <instar/project.h>

typedef struct game {
    instar_engine *engine;
    instar_project *project;
    uint64_t sounds_played; /* the engine points to it, so an open game may not move */
} game;

/* After a failure the reason has been logged, and there is nothing to close. */
bool game_open(game *opened, const instar_project_desc *desc, const arguments *given,
               console *output);

/* False if a script failed on the way out. */
bool game_close(game *opened);

#endif
