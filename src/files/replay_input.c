#include "files/replay_input.h"

#include "core/engine.h"
#include "sim/sim.h"

#include <math.h>

static uint8_t find_input(instar_engine *engine, input_kind kind, instar_text recorded,
                          const char *recording) {
    char name[INSTAR_MAX_INPUT_NAME_BYTES + 1] = "";
    memcpy(name, recorded.data, recorded.length);
    uint32_t index = 0;
    if (input_names_find(&sim_of(engine)->input.names, kind, name, &index, &(reason){0})) {
        return (uint8_t)(index + 1);
    }
    engine_log(engine, INSTAR_LOG_WARNING,
               "%s: the game has no %s \"%.*s\" any more, so its input is left out", recording,
               kind == INPUT_AXIS ? "axis" : "button", QUOTED_TEXT(recorded));
    return 0;
}

void input_map_update(input_map *map, instar_engine *engine, const recording_entry *entry,
                      const char *name) {
    for (size_t i = 0; i < entry->as.names.button_count; i++) {
        map->buttons[i] = find_input(engine, INPUT_BUTTON, entry->as.names.buttons[i], name);
    }
    for (size_t i = 0; i < entry->as.names.axis_count; i++) {
        map->axes[i] = find_input(engine, INPUT_AXIS, entry->as.names.axes[i], name);
    }
}

static uint64_t map_buttons(const input_map *map, uint64_t recorded) {
    uint64_t mapped = 0;
    for (size_t i = 0; recorded != 0; i++, recorded >>= 1) {
        mapped |= map->buttons[i] != 0 ? (recorded & 1) << (map->buttons[i] - 1) : 0;
    }
    return mapped;
}

instar_input_command input_map_apply(const input_map *map, const instar_engine *engine,
                                     const instar_input_command *recorded) {
    instar_input_command mapped = {.held = map_buttons(map, recorded->held),
                                   .pressed = map_buttons(map, recorded->pressed),
                                   .released = map_buttons(map, recorded->released),
                                   .is_present = recorded->is_present};
    for (size_t i = 0; i < INSTAR_MAX_AXES; i++) {
        if (map->axes[i] != 0) {
            size_t axis = map->axes[i] - 1U;
            float range = instar_input_axis_at(engine, axis).range;
            mapped.axes[axis] = fminf(fmaxf(recorded->axes[i], -range), range);
        }
    }
    return mapped;
}
