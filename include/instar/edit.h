/* The commands that tools change a world with. An editor (editor.h) applies them, and can undo
 * them. Present when the library is built with INSTAR_SCRIPT. */
#ifndef INSTAR_EDIT_H
#define INSTAR_EDIT_H

#include <instar/value.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_BATCH_EDITS = 1 << 20,
    INSTAR_MAX_UNDO_STEPS = 10000,
};

/* Each comment names the members of instar_edit that the action reads. "Place" is `parent`,
 * `before` and `scene`; "component" is `object`, `type` and `target`, or else `component`. */
typedef enum instar_edit_action {
    INSTAR_EDIT_NONE,
    INSTAR_EDIT_CREATE,      /* `name`, `new_id`, place */
    INSTAR_EDIT_DUPLICATE,   /* `object`, `name`, `new_id`; the copy follows its original */
    INSTAR_EDIT_DELETE,      /* `object`, with its descendants and whatever cascades from them */
    INSTAR_EDIT_RENAME,      /* `object`, `name` */
    INSTAR_EDIT_SET_PARENT,  /* `object`, place */
    INSTAR_EDIT_SET_ACTIVE,  /* `object`, `active` */
    INSTAR_EDIT_ADD,         /* `object`, `type`, and `target` for a relationship */
    INSTAR_EDIT_SET,         /* component, `field`, `element`, `value` */
    INSTAR_EDIT_REMOVE,      /* component */
    INSTAR_EDIT_INSTANTIATE, /* `prefab`, `name`, `new_id`, place */
    /* These two end an override, and come alone in their batch. Without `field` they cover the
     * component, and without a component the whole instance that `object` is a part of. */
    INSTAR_EDIT_REVERT, /* component, `field`: the instance takes the prefab's value */
    INSTAR_EDIT_APPLY,  /* the same, the other way; it writes the prefab's file, in edit mode */
} instar_edit_action;

/* Zeroed members mean the default. Nothing that it points to is kept. */
typedef struct instar_edit {
    instar_edit_action action;
    instar_uuid object;

    /* Of the new object. Left none, the editor makes one. Later edits of the same batch can refer
     * to one from instar_editor_new_id. */
    instar_uuid new_id;
    const char *name; /* a copy and an instance have their original's */
    const char *prefab;
    bool active;

    instar_uuid parent; /* none for a root */
    instar_uuid before; /* the sibling that it goes in front of; none for the end */
    const char *scene;  /* of a root: the scene that it is in already, or else the active one */

    const char *type;
    instar_uuid target;    /* of an edge; it may be left out if the object has just one */
    instar_uuid component; /* a component's own id */

    const char *field;
    size_t element;
    instar_value value; /* a reference is its target's id, of kind INSTAR_UUID, or a handle */
    uint64_t reserved[8];
} instar_edit;

/* Zeroed members mean the default. */
typedef struct instar_batch_desc {
    const instar_edit *edits;
    size_t count;
    const char *label; /* for the undo menu; the first edit gives one */
    /* Batches that follow one another with the same key, other than zero, are one undo step, up to
     * the first that removes something. Take a new key for each drag. */
    uint64_t merge_key;

    /* Both are optional. `ids` has room for `count`, and gets the id of the object or component
     * that each edit made or changed. `failed` gets the position of the edit that was refused, or
     * SIZE_MAX if no one edit is to blame. */
    instar_uuid *ids;
    size_t *failed;
    uint64_t reserved[4];
} instar_batch_desc;

#ifdef __cplusplus
}
#endif

#endif
