/* Scenes and the objects in them. Every change here is safe inside a callback or a loop. */
#ifndef INSTAR_OBJECT_H
#define INSTAR_OBJECT_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_SCENES = 65535,
    INSTAR_MAX_OBJECTS = (1 << 25) - 1,
    INSTAR_MAX_CALLBACK_DEPTH = 200, /* callbacks that cause callbacks */
};

/* `name` may be NULL. The first scene becomes the active one. */
INSTAR_API instar_scene instar_scene_create(instar_engine *engine, const char *name);

/* Unloads a scene with its objects. References into it from other scenes read as none, remember
 * their target's id, and come alive when an object or component with that id is loaded. Refused
 * inside a callback. */
INSTAR_API bool instar_scene_destroy(instar_engine *engine, instar_scene scene);

INSTAR_API bool instar_scene_is_alive(const instar_engine *engine, instar_scene scene);

/* NULL if the scene is dead. Valid at least until the frame ends. */
INSTAR_API const char *instar_scene_name(instar_engine *engine, instar_scene scene);

/* In one scene, and in all of them. Inactive objects count. */
INSTAR_API size_t instar_scene_object_count(instar_engine *engine, instar_scene scene);
INSTAR_API size_t instar_object_count(const instar_engine *engine);

/* The first scene of that name, or none; that is not an error. */
INSTAR_API instar_scene instar_scene_find(const instar_engine *engine, const char *name);

/* The first object without a parent; instar_object_next_sibling gives the others. */
INSTAR_API instar_object instar_scene_first_root(instar_engine *engine, instar_scene scene);

/* Lists the scenes: pass none to get the first. Returns none after the last. */
INSTAR_API instar_scene instar_scene_next(const instar_engine *engine, instar_scene after);

/* The scene that scripts spawn into. When it is destroyed, another scene takes its place. */
INSTAR_API instar_scene instar_engine_active_scene(const instar_engine *engine);
INSTAR_API bool instar_engine_set_active_scene(instar_engine *engine, instar_scene scene);

/* An active object with no parent. `name` may be NULL, and need not be unique. */
INSTAR_API instar_object instar_object_create(instar_engine *engine, instar_scene scene,
                                              const char *name);

/* Creates an object with components, all or none. All are there before the first hook runs. */
INSTAR_API instar_object instar_object_spawn(instar_engine *engine, instar_scene scene,
                                             const char *name, const instar_type *types,
                                             size_t type_count);

/* Spawns `count` such objects, all or none, and much faster. Unless `objects` is NULL it gets their
 * handles. All of them are there before the first hook runs; the hooks then go object by object. */
INSTAR_API bool instar_object_spawn_many(instar_engine *engine, instar_scene scene,
                                         const char *name, const instar_type *types,
                                         size_t type_count, instar_object *objects, size_t count);

/* Destroys the object and its descendants at once. Their callbacks run first, parents before
 * children, while all of them can still be read. The edges that point at them go too, and the
 * owners of cascading ones; only listing those can run out of memory. */
INSTAR_API bool instar_object_destroy(instar_engine *engine, instar_object object);

/* `is_alive`, here and for scenes and components, takes any handle and never fails. */
INSTAR_API bool instar_object_is_alive(const instar_engine *engine, instar_object object);
INSTAR_API instar_uuid instar_object_id(instar_engine *engine, instar_object object);
INSTAR_API instar_scene instar_object_scene(instar_engine *engine, instar_object object);

/* NULL if the object is dead. Valid at least until the frame ends. */
INSTAR_API const char *instar_object_name(instar_engine *engine, instar_object object);
INSTAR_API bool instar_object_set_name(instar_engine *engine, instar_object object,
                                       const char *name);

/* These give none when nothing matches; that is not an error. A search by name looks at every
 * object, and gives the same one on every run. */
INSTAR_API instar_object instar_object_find(const instar_engine *engine, const char *name);
INSTAR_API instar_object instar_object_from_id(instar_engine *engine, instar_uuid id);

/* Makes the object the last child of `parent`, in that one's scene, or a root if `parent` is none.
 * Its local transform stays as it is. A cycle is refused. */
INSTAR_API bool instar_object_set_parent(instar_engine *engine, instar_object object,
                                         instar_object parent);

/* These give none where the tree ends; that is not an error. */
INSTAR_API instar_object instar_object_parent(instar_engine *engine, instar_object object);
INSTAR_API instar_object instar_object_first_child(instar_engine *engine, instar_object object);
INSTAR_API instar_object instar_object_next_sibling(instar_engine *engine, instar_object object);

/* Moves the object, with its descendants, to the end of another scene's roots. It keeps its handle,
 * id and local transform. In its own scene it stays where it is. */
INSTAR_API bool instar_object_set_scene(instar_engine *engine, instar_object object,
                                        instar_scene scene);

/* An object is active when its own flag and those of all its ancestors are set. Queries and
 * per-frame callbacks skip the others. */
INSTAR_API bool instar_object_set_active(instar_engine *engine, instar_object object, bool active);
INSTAR_API bool instar_object_is_active(instar_engine *engine, instar_object object);
INSTAR_API bool instar_object_is_active_self(instar_engine *engine, instar_object object);

#ifdef __cplusplus
}
#endif

#endif
