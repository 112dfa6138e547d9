/* The overrides of one live instance, one by one. Failures are reported. */
#ifndef INSTAR_FILES_OVERRIDE_LIST_H
#define INSTAR_FILES_OVERRIDE_LIST_H

#include "files/prefab_library.h"

typedef struct listed_override {
    instar_override what;
    uint32_t object, component; /* positions in the collapsed content */
    uint32_t extent;            /* a field's position, or the end of an added object's subtree */
    bool is_chosen;
} listed_override;

typedef ARRAY(listed_override) override_list;

/* The root of the instance that the object is a part of, or NO_INDEX as a failure to `action`. */
uint32_t instance_resolve(instar_engine *engine, instar_object object, const char *action);

/* `source` is collapsed, and has the instance among its objects. The caller frees the list. */
bool override_list_make(const content *source, uint32_t root, override_list *list);

/* Chooses as instar_prefab_revert says. */
bool override_list_choose(instar_engine *engine, override_list *list, uint32_t root,
                          const instar_override *wanted, const char *action);

/* Takes the chosen ones out of the source, or else the others. */
void override_list_drop(content *source, const override_list *list, bool drops_chosen);

/* After a drop: a part that is to come back gets another id if an object that has left the instance
 * still has its own. */
void override_list_spare_ids(content *source, const override_list *list, uint32_t root);

#endif
