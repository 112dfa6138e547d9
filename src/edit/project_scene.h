/* A project's scene. It is loaded once: at the start, or as soon after as it can be. */
#ifndef INSTAR_EDIT_PROJECT_SCENE_H
#define INSTAR_EDIT_PROJECT_SCENE_H

#include "edit/file_watch.h"
#include "edit/held_errors.h"

#define DEFAULT_SCENE_FILE "scenes/main.scene.json"

typedef enum scene_state {
    SCENE_WITHOUT_FILE,
    SCENE_FAILED,
    SCENE_LOADED,
} scene_state;

typedef struct project_scene {
    instar_scene handle;
    scene_state state;
    char path[PLATFORM_PATH_SIZE];
    file_watch watch;
    held_errors errors;
} project_scene;

/* Makes the scene and tries the file at `scene->path`. False if no scene could be made. */
bool project_scene_start(project_scene *scene, instar_engine *engine, const char *name, double now);
void project_scene_poll(project_scene *scene, instar_engine *engine, bool have_scripts_changed,
                        double now);
void project_scene_free(project_scene *scene);

#endif
