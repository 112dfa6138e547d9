#include "edit/project_scene.h"

#include "core/errors.h"

#include <instar/object.h>
#include <instar/scene_file.h>

static void load(project_scene *scene, instar_engine *engine) {
    file_watch_accept(&scene->watch);
    held_errors_begin(&scene->errors, engine);
    bool is_loaded = instar_scene_load_file(engine, scene->handle, scene->path);
    held_errors_end(&scene->errors, engine);
    scene->state = is_loaded ? SCENE_LOADED : SCENE_FAILED;
    if (is_loaded) {
        held_errors_report(&scene->errors, engine); /* those of `Awake` */
    }
}

bool project_scene_start(project_scene *scene, instar_engine *engine, const char *name,
                         double now) {
    scene->errors.lines.allocator = engine_allocator(engine);
    scene->handle = instar_scene_create(engine, name);
    if (scene->handle.id == 0) {
        return false;
    }
    file_watch_look(&scene->watch, scene->path, now);
    if (scene->watch.is_present) {
        load(scene, engine);
        held_errors_report(&scene->errors, engine);
    } else {
        engine_log(engine, INSTAR_LOG_WARNING, "there is no %s, so the scene is empty",
                   scene->path);
    }
    return true;
}

void project_scene_poll(project_scene *scene, instar_engine *engine, bool have_scripts_changed,
                        double now) {
    file_watch *watch = &scene->watch;
    if (!instar_scene_is_alive(engine, scene->handle)) {
        return; /* the game has unloaded it */
    }
    file_watch_look(watch, scene->path, now);
    bool is_saved = watch->is_present && file_watch_is_due(watch, now);
    if (scene->state == SCENE_LOADED) {
        if (is_saved) {
            file_watch_accept(watch);
            engine_log(engine, INSTAR_LOG_INFO,
                       "%s has changed; the running game keeps its objects until it is restarted",
                       scene->path);
        }
        return;
    }
    if (is_saved || (have_scripts_changed && watch->is_present && !watch->is_changed)) {
        load(scene, engine);
    }
    if (scene->state == SCENE_LOADED) {
        engine_log(engine, INSTAR_LOG_INFO, "loaded %s", scene->path);
    } else if (file_watch_is_at_rest(watch, now)) {
        held_errors_report(&scene->errors, engine);
    }
}

void project_scene_free(project_scene *scene) {
    text_buffer_free(&scene->errors.lines);
}
