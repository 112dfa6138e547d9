#include "sim/input_names.h"

#include "base/array.h"
#include "base/suggestion.h"
#include "base/utf8.h"
#include "core/schema.h"

#include <math.h>

#define KEY_SEPARATOR ","

_Static_assert(INSTAR_MAX_INPUT_KEYS <= 8, "key_list_match has a bit for each key");

static const named_input *inputs_of(const input_names *names, input_kind kind, uint32_t *count) {
    *count = kind == INPUT_BUTTON ? names->button_count : names->axis_count;
    return kind == INPUT_BUTTON ? names->buttons : names->axes;
}

static bool look_up(const input_names *names, input_kind kind, const char *name, uint32_t *index) {
    uint32_t count = 0;
    const named_input *inputs = inputs_of(names, kind, &count);
    for (*index = 0; *index < count; ++*index) {
        if (strcmp(inputs[*index].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool refuse_other_kind(const input_names *names, input_kind kind, const char *name,
                              reason *why) {
    uint32_t index = 0;
    if (!look_up(names, kind == INPUT_BUTTON ? INPUT_AXIS : INPUT_BUTTON, name, &index)) {
        return false;
    }
    refuse(why, INSTAR_ERROR_ARGUMENT, "\"%s\" is %s", name,
           kind == INPUT_BUTTON ? "an axis, not a button" : "a button, not an axis");
    return true;
}

bool input_names_find(const input_names *names, input_kind kind, const char *name, uint32_t *index,
                      reason *why) {
    if (!name) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "the name is NULL");
    }
    if (look_up(names, kind, name, index)) {
        return true;
    }
    if (refuse_other_kind(names, kind, name, why)) {
        return false;
    }
    uint32_t count = 0;
    const named_input *inputs = inputs_of(names, kind, &count);
    suggestion search = {.typed = {name, strlen(name)}};
    for (uint32_t i = 0; i < count; i++) {
        suggestion_offer(&search, inputs[i].name);
    }
    refuse(why, INSTAR_ERROR_ARGUMENT, "there is no %s \"%.*s\"%s",
           kind == INPUT_BUTTON ? "button" : "axis", QUOTED_TEXT(search.typed),
           search.best ? "" : "; \"input\" in instar.json names them, or else the host");
    refuse_with_suggestion(why, search.best);
    return false;
}

static bool copy_keys(char copy[INSTAR_MAX_KEY_LIST_BYTES + 1], const char *keys, reason *why) {
    size_t length = keys ? strlen(keys) : 0;
    size_t count = 1;
    for (size_t i = 0; i < length; i++) {
        count += keys[i] == KEY_SEPARATOR[0];
    }
    if (length > INSTAR_MAX_KEY_LIST_BYTES || count > INSTAR_MAX_INPUT_KEYS) {
        return refuse(why, INSTAR_ERROR_LIMIT, "a list holds at most %d keys in %d bytes",
                      INSTAR_MAX_INPUT_KEYS, INSTAR_MAX_KEY_LIST_BYTES);
    }
    if (utf8_valid_length(keys, length) != length) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "the keys are not valid UTF-8");
    }
    memcpy(copy, keys ? keys : "", length + 1);
    return true;
}

static bool add(input_names *names, input_kind kind, const char *name, named_input *input,
                reason *why) {
    if (!name_check(name, "its name", why) || refuse_other_kind(names, kind, name, why)) {
        return false;
    }
    if (strlen(name) > INSTAR_MAX_INPUT_NAME_BYTES) {
        return refuse(why, INSTAR_ERROR_LIMIT, "its name is longer than %d bytes",
                      INSTAR_MAX_INPUT_NAME_BYTES);
    }
    bool is_button = kind == INPUT_BUTTON;
    uint32_t limit = is_button ? INSTAR_MAX_BUTTONS : INSTAR_MAX_AXES;
    uint32_t index = 0;
    if (!look_up(names, kind, name, &index)) {
        if (index == limit) {
            return refuse(why, INSTAR_ERROR_LIMIT, "there can be at most %u %s", limit,
                          is_button ? "buttons" : "axes");
        }
        ++*(is_button ? &names->button_count : &names->axis_count);
    }
    memcpy(input->name, name, strlen(name) + 1);
    (is_button ? names->buttons : names->axes)[index] = *input;
    return true;
}

bool input_names_add_button(input_names *names, const instar_button_desc *desc, reason *why) {
    named_input button = {0};
    return copy_keys(button.keys, desc->keys, why) &&
           add(names, INPUT_BUTTON, desc->name, &button, why);
}

bool input_names_add_axis(input_names *names, const instar_axis_desc *desc, reason *why) {
    named_input axis = {.range = desc->range != 0 ? desc->range : 1};
    if (!isfinite(axis.range) || axis.range < 0) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "its range has to be finite and above zero");
    }
    return copy_keys(axis.keys, desc->positive_keys, why) &&
           copy_keys(axis.negative_keys, desc->negative_keys, why) &&
           add(names, INPUT_AXIS, desc->name, &axis, why);
}

bool input_names_add_all(input_names *names, const input_names *added, reason *why) {
    input_names merged = *names;
    for (uint32_t i = 0; i < added->button_count; i++) {
        instar_button_desc button = input_names_button(added, i);
        if (!input_names_add_button(&merged, &button, why)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < added->axis_count; i++) {
        instar_axis_desc axis = input_names_axis(added, i);
        if (!input_names_add_axis(&merged, &axis, why)) {
            return false;
        }
    }
    *names = merged;
    return true;
}

instar_button_desc input_names_button(const input_names *names, size_t index) {
    if (index >= names->button_count) {
        return (instar_button_desc){0};
    }
    return (instar_button_desc){.name = names->buttons[index].name,
                                .keys = names->buttons[index].keys};
}

instar_axis_desc input_names_axis(const input_names *names, size_t index) {
    if (index >= names->axis_count) {
        return (instar_axis_desc){0};
    }
    const named_input *axis = &names->axes[index];
    return (instar_axis_desc){.name = axis->name,
                              .negative_keys = axis->negative_keys,
                              .positive_keys = axis->keys,
                              .range = axis->range};
}

/* The form in which two names of a key compare. It points into `buffer`. */
static const char *plain_key(const char *key, size_t length,
                             char buffer[INSTAR_MAX_KEY_LIST_BYTES + 1]) {
    static const char *const prefixes[] = {"key", "digit", "arrow"};
    size_t kept = 0;
    for (size_t i = 0; i < length && kept < INSTAR_MAX_KEY_LIST_BYTES; i++) {
        if (key[i] != ' ') {
            buffer[kept++] = (char)(key[i] >= 'A' && key[i] <= 'Z' ? key[i] - 'A' + 'a' : key[i]);
        }
    }
    buffer[kept] = '\0';
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        size_t prefix_length = strlen(prefixes[i]);
        if (kept > prefix_length && memcmp(buffer, prefixes[i], prefix_length) == 0) {
            return buffer + prefix_length;
        }
    }
    return buffer;
}

uint8_t key_list_match(const char *list, const char *key) {
    char wanted_buffer[INSTAR_MAX_KEY_LIST_BYTES + 1];
    char listed_buffer[INSTAR_MAX_KEY_LIST_BYTES + 1];
    const char *wanted = plain_key(key, strlen(key), wanted_buffer);
    unsigned places = 0;
    for (unsigned bit = 1; *list != '\0' && *wanted != '\0'; bit <<= 1) {
        size_t length = strcspn(list, KEY_SEPARATOR);
        places |= strcmp(plain_key(list, length, listed_buffer), wanted) == 0 ? bit : 0;
        list += length + (list[length] != '\0');
    }
    return (uint8_t)places;
}
