#include "cli/arguments.h"

#include "base/number_text.h"
#include "base/suggestion.h"
#include "base/text_compare.h"

#include <string.h>

#define END_OF_FLAGS "--"

bool is_help_flag(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

bool arguments_ask_for_help(char *const *words) {
    for (; *words && strcmp(*words, END_OF_FLAGS) != 0; words++) {
        if (is_help_flag(*words)) {
            return true;
        }
    }
    return false;
}

static const command_flag *find_flag(const command *chosen, instar_text typed, console *output) {
    suggestion search = {.typed = typed};
    suggestion_offer(&search, "--help");
    for (size_t i = 0; i < chosen->flag_count; i++) {
        const char *name = chosen->flags[i].name;
        if (text_is(typed, name)) {
            return &chosen->flags[i];
        }
        suggestion_offer(&search, name);
    }
    if (search.best) {
        console_log(output, INSTAR_LOG_ERROR, "`instar %s` has no flag %.*s; did you mean %s?",
                    chosen->name, (int)typed.length, typed.data, search.best);
    } else {
        console_log(output, INSTAR_LOG_ERROR, "`instar %s` has no flag %.*s", chosen->name,
                    (int)typed.length, typed.data);
    }
    return NULL;
}

static bool store_number(const command_flag *flag, const char *value, optional_number *number,
                         console *output) {
    bool is_negative = false;
    number->is_given =
        number_parse_integer(value, strlen(value), &is_negative, &number->value) && !is_negative;
    if (!number->is_given) {
        console_log(output, INSTAR_LOG_ERROR,
                    "%s needs a whole number from 0 to 2^64 - 1, and \"%s\" is not one", flag->name,
                    value);
    }
    return number->is_given;
}

/* `value` is NULL if there is none. */
static bool store(const command_flag *flag, const char *value, arguments *given, console *output) {
    void *member = (char *)given + flag->offset;
    if (flag->kind == FLAG_SWITCH && value) {
        console_log(output, INSTAR_LOG_ERROR, "%s takes no value", flag->name);
        return false;
    }
    if (flag->kind == FLAG_SWITCH) {
        *(bool *)member = true;
        return true;
    }
    if (!value || value[0] == '\0') {
        console_log(output, INSTAR_LOG_ERROR, "%s needs a value: %s %s", flag->name, flag->name,
                    flag->value_name);
        return false;
    }
    if (flag->kind == FLAG_NUMBER) {
        return store_number(flag, value, member, output);
    }
    *(const char **)member = value;
    return true;
}

/* Reads "--name", "--name value" or "--name=value". Returns the words it took: none on failure. */
static size_t parse_flag(const command *chosen, char *const *words, arguments *given,
                         console *output) {
    size_t length = strcspn(words[0], "=");
    const command_flag *flag = find_flag(chosen, (instar_text){words[0], length}, output);
    if (!flag) {
        return 0;
    }
    if (words[0][length] == '=') {
        return store(flag, words[0] + length + 1, given, output) ? 1 : 0;
    }
    if (flag->kind != FLAG_SWITCH && words[1] && strncmp(words[1], "--", 2) != 0) {
        return store(flag, words[1], given, output) ? 2 : 0;
    }
    return store(flag, NULL, given, output) ? 1 : 0;
}

static bool store_operand(const command *chosen, const char *word, arguments *given,
                          console *output) {
    if (!given->operand) {
        given->operand = word;
    } else if (!chosen->second_operand_name) {
        console_log(output, INSTAR_LOG_ERROR, "`instar %s` takes one %s, but got \"%s\" and \"%s\"",
                    chosen->name, chosen->operand_name, given->operand, word);
        return false;
    } else if (given->second_operand) {
        console_log(output, INSTAR_LOG_ERROR, "`instar %s` takes %s and %s, but also got \"%s\"",
                    chosen->name, chosen->operand_name, chosen->second_operand_name, word);
        return false;
    } else {
        given->second_operand = word;
    }
    return true;
}

static bool check_operand(const command *chosen, const char *value, const char *name,
                          const char *meaning, console *output) {
    bool is_missing = name && (!value || value[0] == '\0');
    if (is_missing) {
        console_log(output, INSTAR_LOG_ERROR, "`instar %s` needs %s, %s", chosen->name, name,
                    meaning);
    }
    return !is_missing;
}

bool arguments_parse(const command *chosen, char *const *words, arguments *given, console *output) {
    bool are_flags_over = false;
    for (size_t taken = 1; *words && taken > 0; words += taken) {
        taken = 1;
        if (!are_flags_over && strcmp(*words, END_OF_FLAGS) == 0) {
            are_flags_over = true;
        } else if (!are_flags_over && (*words)[0] == '-') {
            taken = parse_flag(chosen, words, given, output);
        } else if (!store_operand(chosen, *words, given, output)) {
            taken = 0;
        }
    }
    return !*words &&
           check_operand(chosen, given->operand, chosen->operand_name, chosen->operand_meaning,
                         output) &&
           check_operand(chosen, given->second_operand, chosen->second_operand_name,
                         chosen->second_operand_meaning, output);
}
