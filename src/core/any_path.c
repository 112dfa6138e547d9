#include "core/any_path.h"

#include "base/identifier.h"
#include "base/number_text.h"
#include "base/utf8.h"
#include "core/kind.h"

#include <stdio.h>

enum {
    KEYS_AT_THE_START = 8,
    KEYS_AT_THE_END = 4,
    LONGEST_KEY = 40,
    STEP_SIZE = LONGEST_KEY + sizeof "[\"...\"]",
};

static void format_name(instar_text name, bool is_first, char step[STEP_SIZE]) {
    bool is_whole = name.length <= LONGEST_KEY;
    int shown = (int)utf8_valid_length(name.data, is_whole ? name.length : LONGEST_KEY);
    if (is_whole && is_identifier(name.data)) {
        (void)snprintf(step, STEP_SIZE, "%s%.*s", is_first ? "" : ".", shown, name.data);
        return;
    }
    (void)snprintf(step, STEP_SIZE, "[\"%.*s%s\"]", shown, name.data, is_whole ? "" : "...");
    for (char *character = step; *character; character++) {
        if ((unsigned char)*character < ' ') {
            *character = ' ';
        }
    }
}

static void format_step(const any_item *key, bool is_first, char step[STEP_SIZE]) {
    char number[NUMBER_TEXT_SIZE];
    const char *text = kind_traits_of(any_kind(key))->noun;
    if (any_tag_of(key) == ANY_STRING) {
        format_name(any_text(key), is_first, step);
        return;
    }
    if (any_tag_of(key) == ANY_NUMBER) {
        number_format_double(any_number(key), number);
        text = number;
    } else if (any_kind(key) == INSTAR_BOOL) {
        text = any_tag_of(key) == ANY_TRUE ? "true" : "false";
    }
    (void)snprintf(step, STEP_SIZE, "[%s]", text);
}

void any_path_format(const char *name, const any_item *const *keys, size_t count,
                     char path[ANY_PATH_SIZE]) {
    static const char gap[] = " ... ";
    (void)snprintf(path, ANY_PATH_SIZE, "%s", name);
    size_t length = strlen(path);
    for (size_t i = 0; i < count; i++) {
        char step[STEP_SIZE];
        if (i == KEYS_AT_THE_START && count > KEYS_AT_THE_START + KEYS_AT_THE_END) {
            memcpy(step, gap, sizeof gap);
            i = count - KEYS_AT_THE_END - 1;
        } else {
            format_step(keys[i], length == 0, step);
        }
        if (length + strlen(step) >= ANY_PATH_SIZE) {
            return;
        }
        memcpy(path + length, step, strlen(step) + 1);
        length += strlen(step);
    }
}
