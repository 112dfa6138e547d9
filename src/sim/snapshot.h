/* What the history and the diff need of snapshots. */
#ifndef INSTAR_SIM_SNAPSHOT_H
#define INSTAR_SIM_SNAPSHOT_H

#include "core/errors.h"

/* Memory that taking and restoring use again each time. */
typedef struct snapshot_scratch snapshot_scratch;

/* It may be NULL. */
void snapshot_scratch_free(instar_engine *engine, snapshot_scratch *scratch);

#endif
