/* Input: named buttons and axes, which each tick reads as one command for each player. */
#ifndef INSTAR_INPUT_H
#define INSTAR_INPUT_H

#include <instar/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_PLAYERS = 256, /* they count from 1 */
    INSTAR_MAX_BUTTONS = 64,
    INSTAR_MAX_AXES = 16,
    INSTAR_MAX_INPUT_NAME_BYTES = 63,
    INSTAR_MAX_INPUT_KEYS = 8, /* for a button, or for one direction of an axis */
    INSTAR_MAX_KEY_LIST_BYTES = 127,
};

/* A list of keys is optional, and has commas between its names: "Space, Enter". */
typedef struct instar_button_desc {
    const char *name;
    const char *keys;
    uint64_t reserved[4];
} instar_button_desc;

typedef struct instar_axis_desc {
    const char *name;
    const char *negative_keys, *positive_keys;
    float range; /* 1; values are clamped to between minus and plus this */
    uint64_t reserved[4];
} instar_axis_desc;

/* What one player does in one tick. Buttons are bits and axes are items, in order of definition. */
typedef struct instar_input_command {
    uint64_t held, pressed, released;
    float axes[INSTAR_MAX_AXES];
    bool is_present; /* somebody is giving input as this player */
} instar_input_command;

/* The texts are copied. A name that is registered again keeps its place and takes the new keys. */
INSTAR_API bool instar_input_register_button(instar_engine *engine, const instar_button_desc *desc);
INSTAR_API bool instar_input_register_axis(instar_engine *engine, const instar_axis_desc *desc);

/* Past the last one the name is NULL. The texts last as long as the engine. */
INSTAR_API instar_button_desc instar_input_button_at(const instar_engine *engine, size_t index);
INSTAR_API instar_axis_desc instar_input_axis_at(const instar_engine *engine, size_t index);

/* The host reports what happens, and the next tick reads it: a button that goes down and up before
 * then shows as pressed and released. The first report makes the player present. All of these are
 * refused inside a callback. */
INSTAR_API bool instar_input_set_button(instar_engine *engine, uint32_t player, const char *name,
                                        bool is_down);
INSTAR_API bool instar_input_set_axis(instar_engine *engine, uint32_t player, const char *name,
                                      double value);

/* Sets the buttons and axes that list this key, and does nothing if none does. Case and spaces do
 * not count, nor does a leading "Key", "Digit" or "Arrow", so SDL's and browsers' names match. */
INSTAR_API bool instar_input_set_key(instar_engine *engine, uint32_t player, const char *key,
                                     bool is_down);

/* Replaces all that has been reported for the next tick. Later ticks keep `held` and the axes. */
INSTAR_API bool instar_input_set_command(instar_engine *engine, uint32_t player,
                                         const instar_input_command *command);

/* Releases everything, and makes the player absent. */
INSTAR_API bool instar_input_leave(instar_engine *engine, uint32_t player);

/* What the simulation reads: the running tick's command. In UPDATE and LATE_UPDATE it is the latest
 * tick's, with the presses and releases of all of this frame's ticks. An absent player's is zero,
 * and so is the result for an unknown name, which is also an error. */
INSTAR_API instar_input_command instar_input_get_command(instar_engine *engine, uint32_t player);
INSTAR_API bool instar_input_held(instar_engine *engine, uint32_t player, const char *button);
INSTAR_API bool instar_input_pressed(instar_engine *engine, uint32_t player, const char *button);
INSTAR_API bool instar_input_released(instar_engine *engine, uint32_t player, const char *button);
INSTAR_API float instar_input_axis(instar_engine *engine, uint32_t player, const char *axis);

#ifdef __cplusplus
}
#endif

#endif
