#include "cli/game.h"

#include "base/array.h"

#include <instar/function.h>
#include <instar/object.h>

static const char *count_sound(instar_engine *engine, const instar_value *given,
                               instar_value *results, void *count) {
    (void)engine, (void)given, (void)results;
    ++*(uint64_t *)count;
    return NULL;
}

static bool offer_sound(game *opened) {
    const instar_field_desc fields[] = {
        {.name = "sound", .kind = INSTAR_STRING, .description = "The sound's name."},
        {.name = "volume",
         .kind = INSTAR_F64,
         .default_value = instar_value_number(1),
         .min = instar_value_number(0),
         .max = instar_value_number(1)},
    };
    return instar_function_register(
        opened->engine, &(instar_function_desc){
                            .name = "playSound",
                            .description = "Plays a sound. The instar tool only counts them.",
                            .arguments = fields,
                            .argument_count = COUNT_OF(fields),
                            .flags = INSTAR_FUNCTION_SIDE_EFFECT | INSTAR_FUNCTION_LEAF,
                            .call = count_sound,
                            .user = &opened->sounds_played,
                        });
}

bool game_open(game *opened, const instar_project_desc *desc, const arguments *given,
               console *output) {
    instar_engine_desc engine_desc = {.logger = console_logger(output)};
    instar_script_desc script_desc = {.no_jit = given->no_jit, .print = console_printer(output)};
    if (desc->content != INSTAR_PROJECT_ON_DEMAND &&
        !instar_project_read_settings(desc->folder, &engine_desc, &script_desc)) {
        return false;
    }
    if (given->seed.is_given) {
        engine_desc.seed = given->seed.value;
    }
    *opened = (game){.engine = instar_engine_create(&engine_desc)};
    if (opened->engine && offer_sound(opened) &&
        instar_script_configure(opened->engine, &script_desc)) {
        opened->project = instar_project_open(opened->engine, desc);
    }
    if (!opened->project) {
        instar_engine_destroy(opened->engine);
    }
    return opened->project != NULL;
}

bool game_close(game *opened) {
    /* The scenes go first, while the engine can still say whether an `OnDestroy` failed. */
    uint64_t failures = instar_script_failure_count(opened->engine);
    instar_scene scene = instar_engine_active_scene(opened->engine);
    while (scene.id != 0 && instar_scene_destroy(opened->engine, scene)) {
        scene = instar_engine_active_scene(opened->engine);
    }
    bool is_clean = instar_script_failure_count(opened->engine) == failures;
    instar_project_close(opened->project);
    instar_engine_destroy(opened->engine);
    return is_clean;
}
