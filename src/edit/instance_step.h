/* The undo step of reverting or applying an override: the texts of an instance and of its prefab,
 * as they were. Texts record their schemas, and so need no care at a reload. Failures are reported.
 */
#ifndef INSTAR_EDIT_INSTANCE_STEP_H
#define INSTAR_EDIT_INSTANCE_STEP_H

#include "base/text_buffer.h"

typedef struct instance_step {
    instar_uuid root;
    text_buffer instance; /* empty if that is gone */
    char *prefab_name;    /* NULL unless the step changed the prefab */
    text_buffer prefab;
    uint64_t later_prefab_hash; /* of the text that the step left it with */
} instance_step;

/* `prefab_name` may be NULL. NULL on failure. */
instance_step *instance_step_begin(instar_engine *engine, instar_uuid root,
                                   const char *prefab_name);

/* Once the change has been made. */
void instance_step_end(instar_engine *engine, instance_step *step);

/* `step` may be NULL. */
void instance_step_destroy(instar_engine *engine, instance_step *step);
size_t instance_step_size(const instance_step *step);

/* Returns the step that does it again, or NULL. It is refused if the prefab has changed since. */
instance_step *instance_step_revert(instar_engine *engine, const instance_step *step);

#endif
