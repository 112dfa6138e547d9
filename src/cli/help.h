/* The tool's help, written from the table of commands. */
#ifndef INSTAR_CLI_HELP_H
#define INSTAR_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void help_write_overview(FILE *stream, const command *const *commands, size_t count);
void help_write_command(FILE *stream, const command *chosen);
void help_write_usage(FILE *stream, const command *chosen);

#endif
