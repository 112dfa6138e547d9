/* An engine with a project open in it, set up from instar.json and the command line. */
#ifndef INSTAR_CLI_GAME_H
#define INSTAR_CLI_GAME_H

#include "cli/command.h"

#include <instar/editor.h>

/* The engine points to it, so it may not move while it is open. */
typedef struct game {
    instar_engine *engine;
    instar_project *project;
    instar_editor *editor; /* owns the project; NULL unless the game is edited or inspected */
    console *output;
    uint64_t seed; /* that the engine began with */
    uint64_t sounds_played;
    bool prints_once; /* set it to drop what scripts print during a re-simulation */
    bool is_printing;
} game;

/* `--scene` takes the place of the descriptor's. Wrong settings are logged, also if it ignores
 * them. After a failure the reason has been logged, and there is nothing to close. */
bool game_open(game *opened, const instar_project_desc *desc, const arguments *given,
               console *output);

/* The same, but in edit mode. */
bool game_open_to_edit(game *opened, const instar_project_desc *desc, const arguments *given,
                       console *output);

/* False, with a message, if the scene did not load. */
bool game_check_scene(const game *opened);

/* False, with a count of each kind in the log, if a script or a change of scene has failed. */
bool game_check_scripts(const game *opened);

void game_print_indented(const game *opened, const char *lines);

/* False if a script failed on the way out. */
bool game_close(game *opened);

#endif
