/* The prefabs that an engine knows, by name. None of this is state. Failures are reported. */
#ifndef INSTAR_FILES_PREFAB_LIBRARY_H
#define INSTAR_FILES_PREFAB_LIBRARY_H

#include "core/stand_ins.h"
#include "files/prefab_link.h"

#include <instar/prefab.h>

/* A prefab as it was at one time, with the prefabs in it expanded. Instances name theirs by its
 * hash, so one that a snapshot or an undo brings back is still compared with the right values. */
typedef struct prefab_version {
    uint64_t hash;
    content objects; /* flat, without links, and fully indexed */
    uint32_t *parents;
    uint32_t root;
    instar_string name;
    uint64_t checked_at; /* the registry's version when its layouts were last looked at */
} prefab_version;

typedef struct prefab {
    char *name, *path;
    text_buffer text;
    ARRAY(prefab_version *) versions; /* oldest first */
    prefab_version *latest;           /* NULL while it is missing or has never been read */
    ARRAY(struct prefab *) contained; /* the prefabs that it has ever had instances of */
    size_t depth;                     /* 1 if it contains none */
    uint64_t read_at;                 /* the registry's version; zero if its text is due */
    uint64_t missed_at;               /* the expansion that last found it missing */
    bool has_text, is_changing;
    prefab_version *replaced; /* while it is changing */
} prefab;

typedef struct prefab_library {
    stand_in_test *is_stand_in; /* first */
    component_type *link_type;
    instar_prefab_store store;
    ARRAY(prefab *) all;
    hash_index by_name;
    prefab *reading[INSTAR_MAX_PREFAB_DEPTH]; /* each contains the next */
    size_t reading_count;
    prefab_version missing; /* just a root */
    uint64_t refreshed_at;  /* the version of the registry that the instances have followed */
    uint64_t expansions;
    size_t type_count; /* the engine's when a version was last read, which may use any of them */
    struct spawning *spare_spawning; /* memory that prefab_spawn.c keeps */
} prefab_library;

/* What a store says if it cannot tell whether it has a prefab. That does not count as missing. */
#define PREFAB_STORE_OUT_OF_MEMORY "out of memory"

bool prefabs_attach(instar_engine *engine);

static inline prefab_library *prefabs_of(const instar_engine *engine) {
    return engine->modules[MODULE_PREFABS].state;
}

/* For messages. */
static inline const char *prefab_label(const prefab *found) {
    return found->path ? found->path : found->name;
}

static inline instar_scene_source prefab_source(const prefab *found) {
    return (instar_scene_source){prefab_label(found), {found->text.data, found->text.length}};
}

/* NULL if nothing has asked for it yet. */
prefab *prefab_known(const instar_engine *engine, const char *name);

/* Whether it takes the place of a missing prefab's root, or of a part that its prefab lacks. */
stand_in_test prefab_is_stand_in;

/* Finds or makes the record, and asks the store if it has no text yet. If that has none either,
 * `absence` says why. */
prefab *prefab_find(instar_engine *engine, const char *name, reason *absence);

/* The version that its text gives under today's schemas. */
const prefab_version *prefab_latest(instar_engine *engine, prefab *found);

/* Refuses a prefab that is being read, and so would contain itself. */
bool prefab_check_no_cycle(instar_engine *engine, const prefab *inner, reason *why);

/* Says that the prefab which is being read, if any, has an instance of this one. */
bool prefab_note_contained(instar_engine *engine, prefab *inner);

/* Both steps, where a missing prefab is a failure to `verb` it. */
prefab *prefab_require(instar_engine *engine, const char *name, const char *verb);

/* The version with this hash, in today's layouts. One that is not known any more, as in a save game
 * from before the prefab changed, gives the latest. Versions are valid until schemas change. */
const prefab_version *prefab_version_for(instar_engine *engine, const char *name, uint64_t hash);

/* Migrates every version now. `was` may name just the step before, so do it after each change. */
void prefabs_follow_schemas(instar_engine *engine);

/* A change of text, which also gives new versions to the prefabs that contain this one. They are
 * all `is_changing` until the end, which undoes the change unless it is kept. */
typedef struct prefab_change {
    prefab *changed;
    text_buffer old_text;
    bool had_text;
} prefab_change;
bool prefab_change_begin(instar_engine *engine, const char *name, instar_scene_source source,
                         prefab_change *change);
void prefab_change_end(instar_engine *engine, prefab_change *change, bool is_kept);

#endif
