/* A project folder: its settings, scripts, prefabs and scenes, reloaded as they are saved.
 * Present when the library is built with INSTAR_SCRIPT. */
#ifndef INSTAR_PROJECT_H
#define INSTAR_PROJECT_H

#include <instar/engine.h>
#include <instar/script.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_PROJECT_SCRIPTS = 65536,
    INSTAR_MAX_PROJECT_DEPTH = 32, /* folders within folders */
    INSTAR_MAX_SCRIPT_FILE_BYTES = 64 << 20,
};

typedef struct instar_project instar_project;

typedef enum instar_project_content {
    INSTAR_PROJECT_EVERYTHING,
    INSTAR_PROJECT_SCRIPTS,   /* no scene is made or loaded */
    INSTAR_PROJECT_ON_DEMAND, /* nor any script until it is required; any folder will do */
} instar_project_content;

/* Zeroed members mean the default. The paths are copied. */
typedef struct instar_project_desc {
    const char *folder; /* the current folder */
    const char *scene;  /* the file that instar.json names, or else scenes/main.scene.json */
    instar_project_content content;
    bool ignores_wrong_settings; /* opens as if there were no such instar.json, and says nothing */
    uint64_t reserved[8];
} instar_project_desc;

typedef struct instar_project_status {
    size_t loaded_scripts; /* those that have a version running */
    size_t failed_scripts; /* those whose latest text could not be read or loaded */
    instar_scene scene;    /* the scene that the project made */
    bool is_scene_failed;  /* its file did not load, so it is empty: do not save it */
    uint64_t reserved[8];
} instar_project_status;

/* Copies what the folder's instar.json sets into the two descriptors, for instar_engine_create and
 * instar_script_configure, and leaves their other members alone. The file is optional. Memory and
 * the log are those of `engine_desc`. On failure neither descriptor changes. `script_desc` may be
 * NULL: unless the VM has started by then, opening the project starts it with the file's limits. */
INSTAR_API bool instar_project_read_settings(const char *folder, instar_engine_desc *engine_desc,
                                             instar_script_desc *script_desc);

struct instar_server_desc;

/* The same for what "server" in instar.json sets. */
INSTAR_API bool instar_project_read_server_settings(instar_engine *engine, const char *folder,
                                                    struct instar_server_desc *desc);

/* Loads the scripts in order of path, and then the scene, and becomes the engine's finder of both
 * and its store of prefabs. A script or scene that does not load is logged, shows in the status and
 * is tried again by later polls. Returns NULL if the folder is no project, its settings are wrong,
 * a scene file that was asked for is missing, or memory runs out. Refused inside a callback or a
 * loop. */
INSTAR_API instar_project *instar_project_open(instar_engine *engine,
                                               const instar_project_desc *desc);

/* Stops watching. Scripts and scene stay loaded. Call it before the engine is destroyed. */
INSTAR_API void instar_project_close(instar_project *project);

/* Applies what has changed on disk in scripts, prefabs and loaded scenes, and returns in how many
 * files. Call it between frames, as often as you like: most calls only read the clock. */
INSTAR_API size_t instar_project_poll(instar_project *project);

INSTAR_API instar_project_status instar_project_get_status(const instar_project *project);

#ifdef __cplusplus
}
#endif

#endif
