/* Loading, unloading and switching scenes from within a running game. A request may be made at any
 * time, and is carried out between ticks, in the order of asking. Waiting requests are state:
 * snapshots and the checksum hold them. */
#ifndef INSTAR_SCENE_REQUEST_H
#define INSTAR_SCENE_REQUEST_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_SCENE_REQUESTS = 1024, /* waiting at once */
};

typedef enum instar_scene_action {
    INSTAR_SCENE_LOAD,   /* beside the others; nothing happens if one of that name is loaded */
    INSTAR_SCENE_UNLOAD, /* as instar_scene_destroy */
    INSTAR_SCENE_SWITCH, /* the active scene keeps its handle, and takes this name and content */
} instar_scene_action;

typedef struct instar_scene_source {
    const char *path; /* for messages; NULL means the scene's name */
    instar_text text; /* of a scene file */
} instar_scene_source;

/* `find` fills in `source` and returns NULL, or returns why there is no such scene. It may not
 * change the engine. What it gives must stay valid until its next call, or the frame's end. */
typedef struct instar_scene_finder {
    const char *(*find)(void *user, const char *name, instar_scene_source *source);
    void *user;
} instar_scene_finder;

/* A zeroed finder removes the current one. An open project sets its own. */
INSTAR_API bool instar_scene_set_finder(instar_engine *engine, instar_scene_finder finder);

/* `name` has at most INSTAR_MAX_NAME_BYTES. Asking again for what is already waiting adds nothing.
 * A request that fails when its turn comes is logged, and leaves all the scenes as they were. */
INSTAR_API bool instar_scene_request(instar_engine *engine, instar_scene_action action,
                                     const char *name);

/* How many requests are waiting, and how many have failed since the engine was made. */
INSTAR_API size_t instar_scene_request_count(const instar_engine *engine);
INSTAR_API uint64_t instar_scene_request_failure_count(const instar_engine *engine);

#ifdef __cplusplus
}
#endif

#endif
