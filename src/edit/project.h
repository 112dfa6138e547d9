/* What the editor needs of a project, beyond what a host does. */
#ifndef INSTAR_EDIT_PROJECT_H
#define INSTAR_EDIT_PROJECT_H

#include <instar/project.h>

/* instar_project_poll without its pacing, at a time on the scale of platform_clock. */
size_t project_poll_at(instar_project *project, double now);

instar_engine *project_engine(const instar_project *project);

/* A real path. */
const char *project_root(const instar_project *project);
struct script_files *project_scripts(instar_project *project);

/* Empty if the project has no scene. */
const char *project_scene_path(const instar_project *project);

/* Loads another file into the project's scene, all or nothing, and watches that from then on. */
bool project_open_scene(instar_project *project, const char *path);

/* Says that the scene has just been saved as this text. The path is its file from now on. */
void project_note_saved(instar_project *project, const char *path, instar_text text);

/* Whether the scene's file holds a text that the scene has not followed. False if it is missing. */
bool project_scene_differs_on_disk(instar_project *project);

/* Goes up with each change of a scene or prefab file that has been applied. */
uint64_t project_reload_count(const instar_project *project);

/* A restored world lacks what has changed on disk since it was taken. The first of these goes with
 * the earliest world that may come back, and the second applies all changes since then again. */
void project_mark(instar_project *project);
void project_catch_up(instar_project *project);

#endif
