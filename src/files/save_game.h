/* Save games for the library's own use. The engine has to be idle. */
#ifndef INSTAR_FILES_SAVE_GAME_H
#define INSTAR_FILES_SAVE_GAME_H

#include "files/blocks.h"

/* Fills `file`, which need not have been started. After a failure there is nothing to free. */
bool save_game_write(instar_engine *engine, block_style style, byte_writer *file, reason *why);

bool save_game_load(instar_engine *engine, const char *name, const void *bytes, size_t size,
                    reason *why);

#endif
