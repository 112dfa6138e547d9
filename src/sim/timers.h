/* The engine's timers. Removing a component does not look for its timers: they count as ended from
 * then on, and are dropped when they fall due or when the queue has doubled. */
#ifndef INSTAR_SIM_TIMERS_H
#define INSTAR_SIM_TIMERS_H

#include "sim/timer_queue.h"

#include <instar/timer.h>

/* The due tick of a timer that waits for a reload. */
#define TIMER_HELD UINT64_MAX

typedef struct missing_method {
    uint32_t tag;
    instar_string name;
} missing_method;

/* A zeroed one is empty. */
typedef struct timer_table {
    timer_queue queue;
    uint64_t last_id;
    size_t kept_by_sweep;
    ARRAY(missing_method) reported; /* since the latest reload */
} timer_table;

/* What a snapshot keeps of them. */
typedef struct timer_image {
    ARRAY(timer) timers;
    uint64_t last_id;
} timer_image;

/* The component that a timer is waiting for; none if it has ended. */
instar_component timers_component(const instar_engine *engine, instar_timer handle);

/* Fires those that are due in this tick. */
void timers_fire(instar_engine *engine);

/* After a reload: those that fell due while their component could not run are due again. */
void timers_resume(instar_engine *engine);

bool timers_save(instar_engine *engine, timer_image *image);
/* Puts them in the order that they were set. */
void timer_image_sort(timer_image *image);
/* Reserving can fail, and changes no state. Restoring after it cannot fail. */
bool timers_reserve_restore(instar_engine *engine, const timer_image *image);
void timers_restore(instar_engine *engine, const timer_image *image);

/* Leaves `hash` as it is in an engine that never had a timer. */
uint64_t timers_checksum(const instar_engine *engine, uint64_t hash);

void timer_table_free(const instar_allocator *allocator, timer_table *timers);

#endif
