/* What Chipmunk carries from one step to the next and no component holds. */
#ifndef SOLVER_MEMORY_H
#define SOLVER_MEMORY_H

#include <instar/instar.h>

/* Ids, and no pointers or padding, so that it can be saved and hashed as bytes. */
typedef struct solver_key {
    instar_uuid first, second; /* for a body's own note, the second is zero */
    uint64_t contact;
} solver_key;

typedef struct solver_note {
    solver_key key;
    double x, y, turn; /* a contact's impulses in `x` and `y`, or a body's push out of overlap */
} solver_note;

typedef struct solver_memory {
    solver_note *notes; /* in order of key */
    size_t count, capacity;
} solver_memory;

/* Sort before looking anything up. What is not found is zero. */
bool solver_memory_add(solver_memory *memory, solver_note note);
void solver_memory_sort(solver_memory *memory);
solver_note solver_memory_find(const solver_memory *memory, solver_key key);

/* Gives `system` the functions that put its memory in snapshots. Its `user` has to point to a
 * struct that begins with a solver_memory. */
void solver_memory_join_snapshots(instar_system_desc *system);

#endif
