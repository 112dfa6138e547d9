/* Brings the engine's scripts into line with their files, and decides when an error is real. */
#ifndef INSTAR_EDIT_SCRIPT_RELOAD_H
#define INSTAR_EDIT_SCRIPT_RELOAD_H

#include "edit/script_files.h"

/* Loads every file that has been seen, in order of path, and logs what failed. False if memory ran
 * out before anything was tried. */
bool script_reload_first(script_files *files, double now);

/* Deals with the changes that are due. Returns how many scripts it loaded or unloaded. */
size_t script_reload_changes(script_files *files, double now);

/* Tries the scripts that have failed once more. Returns how many loaded. */
size_t script_reload_retry(script_files *files);

#endif
