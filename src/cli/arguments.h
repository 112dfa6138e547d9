/* Reads the words that follow a command's name. */
#ifndef INSTAR_CLI_ARGUMENTS_H
#define INSTAR_CLI_ARGUMENTS_H

#include "cli/command.h"

/* `words` ends with NULL. After a failure the mistake has been logged. */
bool arguments_parse(const command *chosen, char *const *words, arguments *given, console *output);

bool is_help_flag(const char *word);
bool arguments_ask_for_help(char *const *words);

#endif
