/* What a draft holds, for the files that fill, check and commit it. */
#ifndef INSTAR_CORE_SCENE_DRAFT_PARTS_H
#define INSTAR_CORE_SCENE_DRAFT_PARTS_H

#include "core/engine.h"
#include "core/scene_draft.h"

typedef struct draft_component {
    uint32_t tag;
    uint32_t object;
    uint32_t row; /* in the draft's rows of that type */
    uint32_t id;  /* a position in `ids`, or NO_INDEX */
} draft_component;

typedef struct draft_reference {
    uint32_t component;
    uint32_t offset; /* NO_INDEX for one inside a table, which stays an id */
    instar_kind kind;
    instar_uuid target;
    const instar_field_info *limited; /* its field, if that has `refers_to` */
} draft_reference;

typedef struct draft_edge {
    uint32_t component;
    instar_uuid target;
    uint64_t handle; /* the target's or its placeholder's, which the commit works out */
    uint32_t slot;   /* NO_INDEX unless it is placed */
} draft_edge;

typedef struct draft_rows {
    row_pages rows;
    uint32_t count;
    uint32_t own_id_count;
    uint32_t latest_object; /* the latest with a row here, plus one */
} draft_rows;

struct scene_draft {
    instar_engine *engine;
    instar_string scene_name; /* empty: it keeps its own */
    ARRAY(draft_object) objects;
    ARRAY(draft_component) components;
    ARRAY(draft_reference) references;
    ARRAY(draft_edge) edges; /* one for each component that is a relationship, in order */
    ARRAY(instar_uuid) ids;
    ARRAY(draft_rows) rows;        /* by tag */
    size_t first_of_latest_object; /* a position in `components` */
    ARRAY(uint32_t) repeated;      /* the positions of components that an object had already */

    /* Worked out by the check. */
    hash_index objects_by_id;
    uint32_t *parents;
    id_source id_source; /* the engine's, as it will be after the commit */
};

/* Adds what the latest object requires and lacks. */
bool scene_draft_finish_object(scene_draft *draft);

/* Everything that can be wrong with a draft. It changes nothing in the engine. */
bool scene_draft_check(scene_draft *draft, uint32_t scene, draft_problem *problem);

/* The position of the object with the id, or NO_INDEX. */
uint32_t scene_draft_find_object(const scene_draft *draft, instar_uuid id);

static inline component_type *draft_type(const scene_draft *draft, const draft_component *part) {
    return draft->engine->types.by_tag.items[part->tag - 1];
}

static inline char *draft_bytes(const scene_draft *draft, const draft_component *part) {
    return rows_at(&draft->rows.items[part->tag].rows, part->row);
}

#endif
