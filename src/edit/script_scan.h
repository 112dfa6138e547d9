/* Finds the script files in a project's scripts folder. */
#ifndef INSTAR_EDIT_SCRIPT_SCAN_H
#define INSTAR_EDIT_SCRIPT_SCAN_H

#include "base/platform.h"

/* `name` is relative to the project: "scripts/enemy.luau". Returns false if memory ran out. */
typedef bool script_visitor(void *user, const char *name, const file_status *status);

/* `root` is the project's real path. A folder that cannot be entered is logged as an error and
 * passed over. False if memory ran out, or the visitor failed. */
bool script_scan(instar_engine *engine, const char *root, script_visitor *visit, void *user);

/* The same for other files, in another folder of the project. */
bool folder_scan(instar_engine *engine, const char *root, const char *folder,
                 bool (*is_wanted)(const char *name), script_visitor *visit, void *user);

bool has_script_extension(const char *name);

/* Whether a file or folder of this name is a backup, is hidden, or holds type definitions. */
bool script_scan_ignores(const char *name);

#endif
