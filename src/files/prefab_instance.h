/* One instance while it is expanded, for the files that share that job. */
#ifndef INSTAR_FILES_PREFAB_INSTANCE_H
#define INSTAR_FILES_PREFAB_INSTANCE_H

#include "files/content_copy.h"
#include "files/prefab_expand.h"

/* One of the prefab's objects or, after those, a stand-in: an empty object that takes the place of
 * a part which the prefab lacks, so that what was added to that part has a place. */
typedef struct instance_part {
    uint32_t entry; /* in the source, or NO_INDEX */
    instar_uuid id, part;
    bool is_absent;
    bool *is_used; /* for each of its entry's components */
} instance_part;

typedef struct expanding_instance {
    expansion *run;
    uint32_t entry;
    const prefab_version *base;
    content scratch; /* owns the arrays */
    instance_part *parts;
    uint32_t *parents;
    uint32_t count;
    uint32_t *matches; /* for each of the prefab's components, one of the source's or NO_INDEX */
    id_map map;
} expanding_instance;

/* Works out which parts and components the instance has, and their ids. False if memory ran out. */
bool instance_match(expanding_instance *work);

/* Whether the part gets this one of its entry's components in addition to the prefab's. */
bool instance_adds(const expanding_instance *work, uint32_t part, uint32_t position);

/* Stores the overrides that match nothing, as text. Failures are reported. */
bool instance_keep_unused(expanding_instance *work, instar_string *text);

static inline const content_object *instance_entry(const expanding_instance *work, uint32_t entry) {
    return entry != NO_INDEX ? &work->run->source->objects.items[entry] : NULL;
}

/* The fields of an unparsed type are not known, so its override counts as unused. */
static inline bool instance_passes_over(const expanding_instance *work,
                                        const content_component *component) {
    return (component->is_unused && work->run->is_as_live) ||
           (component->role == ROLE_OVERRIDE &&
            type_has_flag(component->type, INSTAR_SCHEMA_UNPARSED));
}

static inline bool instance_is_stand_in(const expanding_instance *work, uint32_t part) {
    return part >= work->base->objects.objects.count || work->base->hash == PREFAB_MISSING;
}

#endif
