#include "cli/help.h"

enum {
    FIRST_COLUMN_WIDTH = 23,
    OPERANDS_SIZE = 32,
};

/* `second` may be NULL. */
static void write_row(FILE *stream, const char *first, const char *second, const char *meaning) {
    int width = fprintf(stream, "  %s %s", first, second ? second : "");
    (void)fprintf(stream, "%*s%s\n", width < FIRST_COLUMN_WIDTH ? FIRST_COLUMN_WIDTH - width : 1,
                  "", meaning);
}

static const char *name_operands(const command *chosen, char names[OPERANDS_SIZE]) {
    const char *second = chosen->second_operand_name;
    (void)snprintf(names, OPERANDS_SIZE, "%s%s%s", chosen->operand_name, second ? " " : "",
                   second ? second : "");
    return names;
}

void help_write_overview(FILE *stream, const command *const *commands, size_t count) {
    (void)fputs("Instar runs scripted games, and reloads them without losing their state.\n\n"
                "usage: instar COMMAND ...\n\n",
                stream);
    for (size_t i = 0; i < count; i++) {
        char names[OPERANDS_SIZE];
        write_row(stream, commands[i]->name, name_operands(commands[i], names),
                  commands[i]->summary);
    }
    (void)fputc('\n', stream);
    write_row(stream, "--help", NULL, "show this, or after a command, its own help");
    write_row(stream, "--version", NULL, "show the version");
    (void)fputs("\nThe exit code is 0 for success, 1 for a failure and 2 for wrong usage.\n",
                stream);
}

void help_write_usage(FILE *stream, const command *chosen) {
    char names[OPERANDS_SIZE];
    (void)fprintf(stream, "usage: instar %s %s", chosen->name, name_operands(chosen, names));
    for (size_t i = 0; i < chosen->flag_count; i++) {
        const command_flag *flag = &chosen->flags[i];
        if (i < chosen->required_flag_count) {
            (void)fprintf(stream, " %s %s", flag->name, flag->value_name);
        } else if (flag->value_name) {
            (void)fprintf(stream, " [%s %s]", flag->name, flag->value_name);
        } else {
            (void)fprintf(stream, " [%s]", flag->name);
        }
    }
    (void)fputc('\n', stream);
}

void help_write_command(FILE *stream, const command *chosen) {
    help_write_usage(stream, chosen);
    (void)fprintf(stream, "\n%s\n\n", chosen->details);
    write_row(stream, chosen->operand_name, NULL, chosen->operand_meaning);
    if (chosen->second_operand_name) {
        write_row(stream, chosen->second_operand_name, NULL, chosen->second_operand_meaning);
    }
    for (size_t i = 0; i < chosen->flag_count; i++) {
        const command_flag *flag = &chosen->flags[i];
        write_row(stream, flag->name, flag->value_name, flag->help);
    }
}
