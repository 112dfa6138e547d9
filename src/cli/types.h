#ifndef INSTAR_CLI_TYPES_H
#define INSTAR_CLI_TYPES_H

#include "cli/command.h"

/* Writes the project's definitions, and whichever editor settings it lacks, and lists the files.
 * After a failure the reason has been logged. */
bool types_write(const arguments *given, console *output);

#endif
