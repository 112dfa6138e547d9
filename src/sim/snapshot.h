/* A snapshot is a world image with the simulation's state attached. The history keeps such images
 * without the handles that a host gets. */
#ifndef INSTAR_SIM_SNAPSHOT_H
#define INSTAR_SIM_SNAPSHOT_H

#include "core/errors.h"
#include "sim/timers.h"

#include <instar/sim.h>

/* The attachment that holds the timers. The others have their systems' names, which are not empty.
 */
#define TIMERS_ATTACHMENT ""

struct world_image;

/* Memory that taking and restoring use again each time. */
typedef struct snapshot_scratch snapshot_scratch;

/* Once the snapshots are gone: frees the scratch, which may be NULL, and what core has kept. */
void snapshot_scratch_free(instar_engine *engine, snapshot_scratch *scratch);

/* These two need an idle engine, and on failure change nothing. */
struct world_image *snapshot_capture(instar_engine *engine, reason *why);
bool snapshot_apply(instar_engine *engine, struct world_image *image, reason *why);

/* On failure these two give NULL, and report "cannot <action>". The first retains the image. */
instar_snapshot *snapshot_wrap(instar_engine *engine, struct world_image *image,
                               const char *action);
struct world_image *snapshot_resolve(instar_engine *engine, const instar_snapshot *snapshot,
                                     const char *action);

const struct sim_state *snapshot_state(const struct world_image *image);

/* Replaces the contents of `timers`. Some may be of components that have gone. */
bool snapshot_list_timers(const instar_allocator *allocator, const struct world_image *image,
                          timer_image *timers);

#endif
