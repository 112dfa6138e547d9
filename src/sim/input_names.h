/* The names of buttons and axes, and the keys that work them. Names are only ever added, so an
 * index stays good. */
#ifndef INSTAR_SIM_INPUT_NAMES_H
#define INSTAR_SIM_INPUT_NAMES_H

#include "core/errors.h"

#include <instar/input.h>

typedef enum input_kind {
    INPUT_BUTTON,
    INPUT_AXIS,
} input_kind;

typedef struct named_input {
    char name[INSTAR_MAX_INPUT_NAME_BYTES + 1];
    char keys[INSTAR_MAX_KEY_LIST_BYTES + 1];          /* for an axis, the positive ones */
    char negative_keys[INSTAR_MAX_KEY_LIST_BYTES + 1]; /* only for an axis */
    float range;                                       /* only for an axis */
} named_input;

/* Zeroed, it is empty. */
typedef struct input_names {
    named_input buttons[INSTAR_MAX_BUTTONS];
    named_input axes[INSTAR_MAX_AXES];
    uint32_t button_count, axis_count;
} input_names;

bool input_names_add_button(input_names *names, const instar_button_desc *desc, reason *why);
bool input_names_add_axis(input_names *names, const instar_axis_desc *desc, reason *why);

/* All or nothing. */
bool input_names_add_all(input_names *names, const input_names *added, reason *why);

instar_button_desc input_names_button(const input_names *names, size_t index);
instar_axis_desc input_names_axis(const input_names *names, size_t index);

bool input_names_find(const input_names *names, input_kind kind, const char *name, uint32_t *index,
                      reason *why);

/* A bit for each place in the list at which the key stands. */
uint8_t key_list_match(const char *list, const char *key);

#endif
