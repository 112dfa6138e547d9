#include "cli/game.h"

#include "base/array.h"
#include "core/errors.h"
#include "edit/paths.h"

#include <instar/function.h>
#include <instar/object.h>
#include <instar/scene_request.h>
#include <inttypes.h>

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

static void write_message(void *user, instar_log_level level, const char *message) {
    const game *opened = user;
    instar_logger stream = (opened->is_printing ? console_printer : console_logger)(opened->output);
    log_write(&stream, level, message);
}

/* A print goes by way of the engine's log, so that an editor has it too. */
static void print(void *user, instar_log_level level, const char *message) {
    game *opened = user;
    if (!opened->prints_once || !instar_engine_is_resimulating(opened->engine)) {
        opened->is_printing = true;
        engine_log_text(opened->engine, level, message);
        opened->is_printing = false;
    }
}

/* People name a scene from where they stand, or from the project. */
static const char *locate_scene(const arguments *given, char in_project[PLATFORM_PATH_SIZE]) {
    file_status status;
    bool is_in_project = given->scene && !platform_file_status(given->scene, &status, NULL) &&
                         path_join(in_project, given->operand, given->scene) &&
                         platform_file_status(in_project, &status, NULL);
    return is_in_project ? in_project : given->scene;
}

typedef enum game_purpose {
    TO_PLAY,
    TO_EDIT,
} game_purpose;

static void open_project(game *opened, instar_project_desc desc, const arguments *given,
                         game_purpose purpose) {
    char scene[PLATFORM_PATH_SIZE];
    desc.scene = given->scene ? locate_scene(given, scene) : desc.scene;
    if (purpose != TO_EDIT && !given->inspect.is_given) {
        opened->project = instar_project_open(opened->engine, &desc);
        return;
    }
    instar_engine_set_mode(opened->engine,
                           purpose == TO_EDIT ? INSTAR_MODE_EDIT : INSTAR_MODE_PLAY);
    instar_editor_desc editor_desc = {.no_history = given->connect != NULL};
    opened->editor = instar_editor_create(opened->engine, &editor_desc);
    if (opened->editor && instar_editor_open_project(opened->editor, &desc)) {
        opened->project = instar_editor_project(opened->editor);
    }
}

static bool open_game(game *opened, const instar_project_desc *desc, const arguments *given,
                      console *output, game_purpose purpose) {
    *opened = (game){.output = output};
    instar_engine_desc engine_desc = {.logger = {write_message, opened}};
    instar_script_desc script_desc = {.no_jit = given->no_jit, .print = {print, opened}};
    if (desc->content != INSTAR_PROJECT_ON_DEMAND &&
        !instar_project_read_settings(desc->folder, &engine_desc, &script_desc) &&
        !desc->ignores_wrong_settings) {
        return false;
    }
    opened->seed = engine_desc.seed = given->seed.is_given ? given->seed.value : engine_desc.seed;
    opened->engine = instar_engine_create(&engine_desc);
    if (instar_scene_set_file_options(opened->engine, console_scene_options(output)) &&
        offer_sound(opened) && instar_script_configure(opened->engine, &script_desc)) {
        open_project(opened, *desc, given, purpose);
    }
    if (!opened->project) {
        instar_editor_destroy(opened->editor);
        instar_engine_destroy(opened->engine);
    }
    return opened->project != NULL;
}

bool game_open(game *opened, const instar_project_desc *desc, const arguments *given,
               console *output) {
    return open_game(opened, desc, given, output, TO_PLAY);
}

bool game_open_to_edit(game *opened, const instar_project_desc *desc, const arguments *given,
                       console *output) {
    return open_game(opened, desc, given, output, TO_EDIT);
}

bool game_check_scene(const game *opened) {
    bool has_failed = instar_project_get_status(opened->project).is_scene_failed;
    if (has_failed) {
        console_log(opened->output, INSTAR_LOG_ERROR, "the scene did not load, so nothing was run");
    }
    return !has_failed;
}

bool game_check_scripts(const game *opened) {
    size_t not_loaded = instar_project_get_status(opened->project).failed_scripts;
    uint64_t errors = instar_script_failure_count(opened->engine);
    if (not_loaded > 0) {
        console_log(opened->output, INSTAR_LOG_ERROR, "%zu script%s did not load", not_loaded,
                    not_loaded == 1 ? "" : "s");
    }
    if (errors > 0) {
        console_log(opened->output, INSTAR_LOG_ERROR, "%" PRIu64 " callback%s raised an error",
                    errors, errors == 1 ? "" : "s");
    }
    uint64_t requests = instar_scene_request_failure_count(opened->engine);
    if (requests > 0) {
        console_log(opened->output, INSTAR_LOG_ERROR, "%" PRIu64 " change%s of scene failed",
                    requests, requests == 1 ? "" : "s");
    }
    return not_loaded == 0 && errors == 0 && requests == 0;
}

void game_print_indented(const game *opened, const char *lines) {
    while (*lines != '\0') {
        size_t length = strcspn(lines, "\n");
        console_print(opened->output, "  %.*s", (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

bool game_close(game *opened) {
    /* The scenes go first, while the engine can still say whether an `OnDestroy` failed. */
    uint64_t failures = instar_script_failure_count(opened->engine);
    instar_scene scene = instar_engine_active_scene(opened->engine);
    while (scene.id != 0 && instar_scene_destroy(opened->engine, scene)) {
        scene = instar_engine_active_scene(opened->engine);
    }
    bool is_clean = instar_script_failure_count(opened->engine) == failures;
    instar_project_close(opened->editor ? NULL : opened->project);
    instar_editor_destroy(opened->editor);
    instar_engine_destroy(opened->engine);
    return is_clean;
}
