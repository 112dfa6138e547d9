/* Comparing two worlds that stand beside the engine's and have today's schemas. */
#ifndef INSTAR_CORE_WORLD_DIFF_H
#define INSTAR_CORE_WORLD_DIFF_H

#include "core/diff_report.h"
#include "core/world_parts.h"

typedef enum diff_side {
    SIDE_FIRST,
    SIDE_SECOND,
    SIDE_COUNT,
} diff_side;

typedef struct world_diff {
    instar_engine *engine;
    world_parts worlds[SIDE_COUNT];
    diff_report report;
} world_diff;

/* Scenes, objects, components and their values. */
void world_diff_contents(world_diff *diff);

/* Order, handles and the id generator, which nearly every other difference drags along. Only for
 * worlds with the same contents. */
void world_diff_arrangement(world_diff *diff);

/* Compares two rows of the type, field by field. */
void world_diff_fields(world_diff *diff, const diff_subject *subject,
                       const instar_schema_info *info, const char *const rows[SIDE_COUNT]);

/* What a stored reference names in one of the worlds. The id is none if its target is gone. */
typedef struct diff_target {
    instar_uuid id;
    uint32_t object;            /* NO_INDEX unless it is there */
    const component_type *type; /* NULL unless it is a component that is there */
} diff_target;

diff_target world_diff_target(const world_diff *diff, diff_side side, uint64_t handle);
diff_text world_diff_describe(const world_diff *diff, diff_side side, diff_target target);

#endif
