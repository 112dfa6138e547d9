/* `--save FILE`, for every command that has it: a scene if the name ends in .json, else a save
 * game.
 */
#ifndef INSTAR_CLI_SAVING_H
#define INSTAR_CLI_SAVING_H

#include "cli/command.h"

#include <instar/engine.h>

#define SAVE_FLAG                                                                                  \
    {                                                                                              \
        "--save", "FILE", "write at exit: the active scene to a .json name, else a save game",     \
            FLAG_TEXT, offsetof(arguments, save)                                                   \
    }

/* Both do nothing without a path, and log their failures. The first finds a mistake in the path
 * now, and not when the game that was to be saved is over. */
bool saving_check_path(const char *path, console *output);
bool saving_write(instar_engine *engine, const char *path, console *output);

/* False, with a message, if writing to `written` would replace `kept`. Either may be NULL. */
bool saving_check_apart(const char *written, const char *kept, const char *what_is_kept,
                        console *output);

#endif
