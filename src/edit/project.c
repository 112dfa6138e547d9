#include "edit/project.h"

#include "core/engine.h"
#include "core/errors.h"
#include "edit/paths.h"
#include "edit/prefab_files.h"
#include "edit/scene_files.h"
#include "edit/script_reload.h"
#include "edit/settings.h"
#include "files/prefab_update.h"

#include <instar/scene_file.h>
#include <instar/sim.h>

#include <math.h>

#define LOOK_INTERVAL_SECONDS 0.04

/* A large project, or one on a slow disk, is looked at less often, down to once a second. */
#define MAX_LOOK_SHARE 0.02
#define MAX_LOOK_INTERVAL_SECONDS 1.0

struct instar_project {
    instar_engine *engine;
    instar_project_content content;
    char root[PLATFORM_PATH_SIZE]; /* the real path */
    script_files scripts;
    scene_files scenes;
    prefab_files prefabs;
    uint64_t reload_count;
    double look_seconds; /* how long the latest look at the scripts took */
    double next_look_at;
};

static bool holds(const char *folder, const char *name) {
    char path[PLATFORM_PATH_SIZE];
    file_status status;
    return path_join(path, folder, name) && platform_file_status(path, &status, NULL);
}

static bool find_root(instar_project *project, const instar_project_desc *desc) {
    file_status status;
    platform_error error;
    const char *problem = NULL;
    if (!platform_real_path(desc->folder, project->root, &error) ||
        !platform_file_status(project->root, &status, &error)) {
        problem = error.text;
    } else if (status.kind != FILE_KIND_FOLDER) {
        problem = "it is a file, and a project is a folder";
    } else if (desc->content != INSTAR_PROJECT_ON_DEMAND && !desc->scene &&
               !holds(project->root, SCRIPTS_FOLDER) && !holds(project->root, SETTINGS_FILE) &&
               !holds(project->root, DEFAULT_SCENE_FILE)) {
        problem = "it has no " SCRIPTS_FOLDER " folder, " DEFAULT_SCENE_FILE " or " SETTINGS_FILE
                  "; `instar new` makes a project";
    }
    return !problem || engine_fail(project->engine, INSTAR_ERROR_FILE,
                                   "cannot open the project \"%s\": %s", desc->folder, problem);
}

static bool read_settings(instar_engine *engine, const instar_project_desc *desc,
                          project_settings *settings) {
    text_buffer problem = {.allocator = engine_allocator(engine)};
    bool is_read = settings_read(desc->folder, settings, &problem);
    if (!is_read && desc->ignores_wrong_settings && !problem.failed) {
        *settings = (project_settings){0};
        is_read = true;
    }
    if (!is_read && problem.failed) {
        engine_out_of_memory(engine, "read " SETTINGS_FILE);
    } else if (!is_read) {
        engine_fail(engine, INSTAR_ERROR_FILE, "%s", problem.data);
    }
    text_buffer_free(&problem);
    return is_read && settings_define_input(engine, settings);
}

/* An engine's rate is fixed when it is created, and a VM's limits when it starts. */
static bool apply_settings(instar_engine *engine, const project_settings *settings) {
    double rate = settings->engine.ticks_per_second;
    if (rate != 0 && 1 / rate != instar_engine_time(engine).tick_seconds) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   SETTINGS_FILE
                   ": \"ticksPerSecond\" is not the engine's rate, and has no effect; "
                   "call instar_project_read_settings before instar_engine_create");
    }
    bool has_limits = settings->script.step_budget != 0 || settings->script.memory_cap != 0;
    bool has_started = engine->modules[MODULE_SCRIPT].state != NULL;
    return !has_limits || has_started || instar_script_configure(engine, &settings->script);
}

static bool follow_settings(instar_project *project, const instar_project_desc *desc) {
    project_settings settings = {0};
    if (desc->content == INSTAR_PROJECT_ON_DEMAND) {
        return true;
    }
    if (!read_settings(project->engine, desc, &settings) ||
        !apply_settings(project->engine, &settings)) {
        return false;
    }
    if (desc->content != INSTAR_PROJECT_EVERYTHING) {
        return true;
    }
    bool is_named = desc->scene || settings.scene[0] != '\0';
    char *path = project->scenes.own.path;
    bool does_fit =
        desc->scene ? path_join(path, "", desc->scene)
                    : path_join(path, desc->folder, is_named ? settings.scene : DEFAULT_SCENE_FILE);
    if (!does_fit) {
        return engine_fail(project->engine, INSTAR_ERROR_LIMIT,
                           "cannot open the scene: a path may have %d bytes",
                           PLATFORM_PATH_SIZE - 1);
    }
    file_status status;
    platform_error error;
    return !is_named || platform_file_status(path, &status, &error) ||
           engine_fail(project->engine, INSTAR_ERROR_FILE, "cannot open the scene \"%s\": %s", path,
                       error.text);
}

static bool load_content(instar_project *project) {
    if (project->content == INSTAR_PROJECT_ON_DEMAND) {
        return true;
    }
    double now = platform_clock();
    if (!script_files_look(&project->scripts, true, now) ||
        !script_reload_first(&project->scripts, now)) {
        return engine_out_of_memory(project->engine, "open the project");
    }
    return project->content != INSTAR_PROJECT_EVERYTHING ||
           scene_files_load_own(&project->scenes, now);
}

instar_project *instar_project_open(instar_engine *engine, const instar_project_desc *desc) {
    if (!engine_check_idle(engine, "open a project") ||
        (desc && !ENGINE_CHECK_DESC(engine, desc, "open a project"))) {
        return NULL;
    }
    instar_project_desc filled = desc ? *desc : (instar_project_desc){0};
    filled.folder = filled.folder ? filled.folder : ".";
    instar_project *project = memory_allocate_zeroed(engine_allocator(engine), 1, sizeof *project);
    if (!project) {
        engine_out_of_memory(engine, "open the project");
        return NULL;
    }
    project->engine = engine;
    project->content = filled.content;
    if (!find_root(project, &filled) || !follow_settings(project, &filled)) {
        memory_free(engine_allocator(engine), project);
        return NULL;
    }
    scene_files_start(&project->scenes, engine, project->root);
    prefab_files_start(&project->prefabs, engine, project->root);
    if (!script_files_start(&project->scripts, engine, project->root) || !load_content(project)) {
        instar_project_close(project);
        return NULL;
    }
    return project;
}

void instar_project_close(instar_project *project) {
    if (project) {
        prefab_files_free(&project->prefabs);
        scene_files_free(&project->scenes);
        script_files_free(&project->scripts);
        memory_free(engine_allocator(project->engine), project);
    }
}

static void follow_schemas(instar_project *project) {
    prefabs_refresh(project->engine);
    scene_files_follow_schemas(&project->scenes);
}

size_t project_poll_at(instar_project *project, double now) {
    if (!engine_check_idle(project->engine, "look for changed files")) {
        return 0;
    }
    double start = platform_clock();
    /* What a lack of memory hides from this look, the next one finds. */
    script_files_look(&project->scripts, project->content != INSTAR_PROJECT_ON_DEMAND, now);
    project->look_seconds = platform_clock() - start;
    follow_schemas(project);
    size_t scripts = script_reload_changes(&project->scripts, now);
    follow_schemas(project);
    size_t files = prefab_files_poll(&project->prefabs, scripts > 0, now);
    files += scene_files_poll(&project->scenes, scripts + files > 0, now);
    project->reload_count += files;
    /* A script is refused while the dormant components that it would take over do not fit it. */
    return scripts + files + (files > 0 ? script_reload_retry(&project->scripts) : 0);
}

size_t instar_project_poll(instar_project *project) {
    double now = platform_clock();
    if (!project || now < project->next_look_at) {
        return 0;
    }
    size_t changes = project_poll_at(project, now);
    double interval = fmax(LOOK_INTERVAL_SECONDS, project->look_seconds / MAX_LOOK_SHARE);
    project->next_look_at = now + fmin(interval, MAX_LOOK_INTERVAL_SECONDS);
    return changes;
}

instar_project_status instar_project_get_status(const instar_project *project) {
    if (!project) {
        return (instar_project_status){0};
    }
    const scene_file *own = &project->scenes.own;
    instar_project_status status = {
        .scene = own->handle,
        .is_scene_failed = own->watched.is_failed && own->watched.hash == 0,
    };
    for (size_t i = 0; i < project->scripts.all.count; i++) {
        const script_file *file = project->scripts.all.items[i];
        status.loaded_scripts += file->loaded_hash != 0;
        status.failed_scripts += file->state == SCRIPT_FAILED || file->state == SCRIPT_UNREADABLE;
    }
    return status;
}

instar_engine *project_engine(const instar_project *project) {
    return project->engine;
}

const char *project_root(const instar_project *project) {
    return project->root;
}

script_files *project_scripts(instar_project *project) {
    return &project->scripts;
}

const char *project_scene_path(const instar_project *project) {
    return project->scenes.own.path;
}

bool project_open_scene(instar_project *project, const char *path) {
    instar_engine *engine = project->engine;
    text_buffer text = {.allocator = engine_allocator(engine)};
    bool is_loaded =
        watched_file_read(engine, path, path, &text) &&
        instar_scene_load_text(engine, project->scenes.own.handle, path, text.data, text.length);
    if (is_loaded) {
        project_note_saved(project, path, (instar_text){text.data, text.length});
    }
    text_buffer_free(&text);
    return is_loaded;
}

void project_note_saved(instar_project *project, const char *path, instar_text text) {
    scene_files_note_own(&project->scenes, path, text);
}

bool project_scene_differs_on_disk(instar_project *project) {
    const scene_file *own = &project->scenes.own;
    text_buffer text = {.allocator = engine_allocator(project->engine)};
    platform_error error;
    bool differs = platform_read_file(own->path, SIZE_MAX, &text, &error)
                       ? !watched_file_has(&own->watched, (instar_text){text.data, text.length})
                       : error.fault != PLATFORM_FAULT_MISSING;
    text_buffer_free(&text);
    return differs;
}

uint64_t project_reload_count(const instar_project *project) {
    return project->reload_count;
}

void project_mark(instar_project *project) {
    scene_files_mark(&project->scenes);
}

void project_catch_up(instar_project *project) {
    instar_prefab_update_instances(project->engine);
    scene_files_catch_up(&project->scenes);
}
