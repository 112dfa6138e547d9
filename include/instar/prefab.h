/* Prefabs: scene files with one root, which scenes, scripts and C instantiate. An instance stays
 * linked to its prefab, follows changes to it, and is saved as its overrides. */
#ifndef INSTAR_PREFAB_H
#define INSTAR_PREFAB_H

#include <instar/scene_file.h>
#include <instar/scene_request.h>
#include <instar/schema.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_PREFAB_DEPTH = 32,        /* prefabs within prefabs */
    INSTAR_MAX_PREFAB_OBJECTS = 1 << 20, /* in one prefab, with those of the prefabs in it */
};

/* Where prefabs come from. An open project sets its own. */
typedef struct instar_prefab_store {
    /* As in instar_scene_finder. It is asked for a name when that is needed, until it has it. */
    const char *(*find)(void *user, const char *name, instar_scene_source *source);
    /* Keeps the text that instar_prefab_apply made, and returns NULL, or else why it could not.
     * Left NULL, the prefab changes in memory only. */
    const char *(*save)(void *user, const char *name, instar_text text);
    void *user;
    uint64_t reserved[4];
} instar_prefab_store;

/* A zeroed store removes the current one. */
INSTAR_API bool instar_prefab_set_store(instar_engine *engine, instar_prefab_store store);

/* Gives a name this text, all or nothing. Its instances, and those of prefabs that contain it, take
 * each changed value where they still hold the old one. Refused inside a callback or a loop. */
INSTAR_API bool instar_prefab_load_text(instar_engine *engine, const char *name, const char *text,
                                        size_t length);

/* The prefab's text, valid until it changes. `data` is NULL on failure. */
INSTAR_API instar_text instar_prefab_text(instar_engine *engine, const char *name);

/* Brings up to date the instances of earlier versions, such as a restored snapshot may hold.
 * Refused inside a callback or a loop. */
INSTAR_API bool instar_prefab_update_instances(instar_engine *engine);

/* A value for a component of an instance's root, which is added if the prefab has none. */
typedef struct instar_prefab_value {
    instar_type type;
    const char *field; /* NULL only to add the component */
    size_t element;
    instar_value value;
} instar_prefab_value;

/* Zeroed members mean the default. */
typedef struct instar_instance_desc {
    const char *name;     /* that of the prefab's root */
    instar_scene scene;   /* the parent's, or else the active one */
    instar_object parent; /* none */
    const instar_prefab_value *values;
    size_t value_count;
    uint64_t reserved[4];
} instar_instance_desc;

/* Makes an instance, all or nothing, and returns its root. Every value is set and every reference
 * resolved before the first hook runs. Safe inside a callback or a loop. `desc` may be NULL. */
INSTAR_API instar_object instar_prefab_instantiate(instar_engine *engine, const char *name,
                                                   const instar_instance_desc *desc);

/* The root of the instance that the object is a part of, or none; that is not an error. */
INSTAR_API instar_object instar_prefab_root(instar_engine *engine, instar_object object);

/* The name of that instance's prefab, or NULL. Valid at least until the frame ends. */
INSTAR_API const char *instar_prefab_name(instar_engine *engine, instar_object object);

/* Whether the object stands in for a prefab that could not be found, or for a part that its
 * prefab has lost. */
INSTAR_API bool instar_prefab_is_missing(instar_engine *engine, instar_object object);

/* Ends the link of the instance that the object is a part of. Its objects stay as they are. */
INSTAR_API bool instar_prefab_unpack(instar_engine *engine, instar_object object);

typedef enum instar_override_kind {
    INSTAR_OVERRIDE_FIELD,
    INSTAR_OVERRIDE_NAME,
    INSTAR_OVERRIDE_ACTIVE,
    INSTAR_OVERRIDE_PARENT,
    INSTAR_OVERRIDE_ADDED_COMPONENT,
    INSTAR_OVERRIDE_REMOVED_COMPONENT,
    INSTAR_OVERRIDE_ADDED_OBJECT,
    INSTAR_OVERRIDE_REMOVED_OBJECT,
} instar_override_kind;

/* One way in which an instance departs from its prefab. */
typedef struct instar_override {
    instar_override_kind kind;
    instar_object object; /* for a removed one, the part that it was a child of */
    instar_type type;     /* of a field or a component */
    const char *field; /* valid until the schema is replaced; given as NULL, it means every one */
    /* An edge's target, or the id that a removed object has in the prefab. */
    instar_uuid id;
    uint64_t reserved[4];
} instar_override;

/* Lists the overrides of the instance that the object is a part of. Writes at most `capacity` of
 * them, and returns how many there are. */
INSTAR_API size_t instar_prefab_overrides(instar_engine *engine, instar_object object,
                                          instar_override *overrides, size_t capacity);

/* Makes a field an override even while the prefab has the same value. One that differs from the
 * prefab's is an override without this. */
INSTAR_API bool instar_prefab_add_override(instar_engine *engine, instar_component component,
                                           const char *field);

/* Reverting gives the instance what the prefab has. Applying gives the prefab what the instance
 * has, saves it to the store, and updates its other instances. `override` is one of the instance's,
 * or NULL for all but the root's name and Transform, which say where the instance stands. Both are
 * all or nothing, and are refused inside a callback or a loop. */
INSTAR_API bool instar_prefab_revert(instar_engine *engine, instar_object object,
                                     const instar_override *override);
INSTAR_API bool instar_prefab_apply(instar_engine *engine, instar_object object,
                                    const instar_override *override);

#ifdef __cplusplus
}
#endif

#endif
