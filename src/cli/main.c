/* The `instar` tool: picks a command and runs it. */
#include "base/array.h"
#include "base/suggestion.h"
#include "cli/arguments.h"
#include "cli/help.h"

#include <instar/engine.h>

static const command *const commands[] = {
    &new_command,     &run_command,   &exec_command,   &check_command,
    &migrate_command, &types_command, &replay_command, &synctest_command,
#if INSTAR_WITH_NET
    &serve_command,   &join_command,
#endif
#if INSTAR_WITH_MCP
    &mcp_command,
#endif
};

static const command *find_command(const char *word, console *output) {
    suggestion search = {.typed = {word, strlen(word)}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, word) == 0) {
            return commands[i];
        }
        suggestion_offer(&search, commands[i]->name);
    }
    suggestion_offer(&search, "--help");
    suggestion_offer(&search, "--version");
    if (search.best) {
        console_log(output, INSTAR_LOG_ERROR, "\"%s\" is not a command; did you mean \"%s\"?", word,
                    search.best);
    } else {
        console_log(output, INSTAR_LOG_ERROR, "\"%s\" is not a command; `instar --help` lists them",
                    word);
    }
    return NULL;
}

/* `words` ends with NULL. */
static exit_code dispatch(char *const *words, console *output) {
    if (!words[0]) {
        help_write_overview(stderr, commands, COUNT_OF(commands));
        return EXIT_CODE_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        console_print(output, "instar %s", instar_version());
        return EXIT_CODE_SUCCESS;
    }
    bool is_help_first = is_help_flag(words[0]) || strcmp(words[0], "help") == 0;
    if (is_help_first && !words[1]) {
        help_write_overview(stdout, commands, COUNT_OF(commands));
        return EXIT_CODE_SUCCESS;
    }
    const command *chosen = find_command(words[is_help_first ? 1 : 0], output);
    if (!chosen) {
        return EXIT_CODE_USAGE;
    }
    if (arguments_ask_for_help(words) || is_help_first) {
        help_write_command(stdout, chosen);
        return EXIT_CODE_SUCCESS;
    }
    arguments given = {0};
    exit_code code = arguments_parse(chosen, words + 1, &given, output)
                         ? chosen->run(&given, output)
                         : EXIT_CODE_USAGE;
    if (code == EXIT_CODE_USAGE) {
        help_write_usage(stderr, chosen);
    }
    return code;
}

int main(int count, char **words) {
    static console output; /* a signal may set its flag after main has returned */
    console_start(&output);
    exit_code code = dispatch(count > 0 ? words + 1 : words, &output);
    return (int)(console_finish(&output) ? code : EXIT_CODE_FAILURE);
}
